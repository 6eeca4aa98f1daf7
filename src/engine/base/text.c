#include "engine/base/text.h"

#include <glib/gi18n.h>

#define REPLACEMENT_CHARACTER 0xfffd

void ms_join(GString *list, const char *separator, const char *item)
{
    if (list->len)
        g_string_append(list, separator);
    g_string_append(list, item);
}

char *ms_join_all(const char *separator, const char *const *items, gsize count)
{
    GString *list = g_string_new(NULL);

    for (gsize i = 0; i < count; i++)
        if (items[i] && *items[i])
            ms_join(list, separator, items[i]);
    return g_string_free(list, FALSE);
}

GPtrArray *ms_texts_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void ms_texts_take_distinct(GPtrArray *texts, char *text)
{
    if (*text && !g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, text);
    else
        g_free(text);
}

gboolean ms_matches(const char *pattern, const char *text)
{
    return text && g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

char *ms_find_group(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *group =
        g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;

    return group ? g_ascii_strup(group, -1) : NULL;
}

char *ms_read_system_file(const char *path)
{
    char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

gboolean ms_is_control(gunichar character)
{
    return character < 0x20 || (character >= 0x7f && character <= 0x9f) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

static gboolean is_noncharacter(gunichar character)
{
    return (character >= 0xfdd0 && character <= 0xfdef) || (character & 0xfffe) == 0xfffe;
}

/* With NULL for the controls that are `kept`, noncharacters go too. */
static char *blank_controls(const char *text, const char *kept)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *result = g_string_new(NULL);

    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        if (ms_is_control(character) && !(kept && strchr(kept, *at)))
            character = ' ';
        else if (!kept && is_noncharacter(character))
            character = REPLACEMENT_CHARACTER;
        g_string_append_unichar(result, character);
    }
    return g_string_free(result, FALSE);
}

char *ms_one_line(const char *text)
{
    return blank_controls(text, NULL);
}

char *ms_printable(const char *text)
{
    return blank_controls(text, "\n\t");
}

char *ms_printable_message(const char *message)
{
    char *text = blank_controls(message, "\n");
    const char *first_quote = strstr(text, _("“"));
    const char *last_quote = g_strrstr(text, _("”"));

    for (char *at = text; first_quote && last_quote && at < last_quote; at++)
        if (at > first_quote && *at == '\n')
            *at = ' ';
    return text;
}

char *ms_shorten(const char *text, guint most_characters)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *result = g_string_new(valid);

    if (g_utf8_strlen(valid, -1) > most_characters) {
        g_string_truncate(result,
                          g_utf8_offset_to_pointer(valid, MAX(most_characters, 1) - 1) - valid);
        g_string_append(result, "…");
    }
    return g_string_free(result, FALSE);
}

/* Matches the folders of a path. (*SKIP)(*FAIL) passes over what must stay. */
static const char folders_pattern[] =
    "(?(DEFINE)(?<root>(file://|~[\\w.-]*|\\.\\.?)?/)(?<file>[^/\\s]*\\.[a-zA-Z]))"
    "\\b(?!file:)\\w++://\\S*(*SKIP)(*FAIL)"
    "|(?<![\\w/.~])/(dev(?!/shm/)|proc|sys)/[^\\s:”«\"']*(*SKIP)(*FAIL)"
    /* A home's own name is its user's. */
    "|(?<=[“»])/(?<kept>home)/[^/”«\\n]++/?(?=[”«])"
    /* In Memscope's quotes a folder may hold anything, and an extension marks a relative path. */
    "|(?<=[“»])((?&root)[^“”»«\\n]*/|[^“”»«\\n:]*/(?=[^/”«\\n]*\\.[a-zA-Z]\\w*[”«]))"
    /* The same in a library's quotes, for absolute paths. */
    "|(?<=(?<!\\w)\")(?&root)[^\"\\n]*/(?=[^\"/\\n]*\")"
    "|(?<=(?<!\\w)')(?&root)[^'\\n]*/(?=[^'/\\n]*')"
    /* Without quotes, a folder's name has spaces only if a file's name follows. */
    "|(?<![^\\s\"'`‘(\\[<=:,;])(?&root)"
    "([^/\\s:,;]++/++|[^/\\s.:,;]++( [^/\\s:,;]++){1,3}/(?=([^/:,;\\n]++/)*(?&file)))++";

char *ms_without_folders(const char *text)
{
    static GRegex *folders;
    char *valid = g_utf8_make_valid(text, -1), *result;

    if (!strchr(valid, '/'))
        return valid;
    if (g_once_init_enter(&folders))
        g_once_init_leave(&folders, g_regex_new(folders_pattern, 0, 0, NULL));
    result = g_regex_replace(folders, valid, -1, 0, "\\g<kept>", 0, NULL);
    g_free(valid);
    /* Matching gives up on a path of many thousand folders. */
    return result ? result : g_strdup("…");
}

char *ms_public_line(const char *text)
{
    g_autofree char *line = ms_one_line(text);

    return ms_without_folders(line);
}

char *ms_trimmed_or_null(const char *text)
{
    g_autofree char *trimmed = g_strstrip(g_utf8_make_valid(text ? text : "", -1));

    return *trimmed ? g_steal_pointer(&trimmed) : NULL;
}

void ms_set_text(char **field, const char *text)
{
    char *copy = g_utf8_make_valid(text, -1);

    g_free(*field);
    *field = copy;
}

GStrv ms_split_lines(const char *text)
{
    g_autoptr(GString) plain = g_string_new(text);
    char *end = plain->str;

    for (const char *next = plain->str; *next; next++)
        if (next[0] != '\r' || next[1] != '\n')
            *end++ = *next;
    *end = 0;
    return g_strsplit_set(plain->str, "\r\n", -1);
}

char *ms_public_markup(const char *text)
{
    g_autofree char *line = ms_public_line(text);

    return g_markup_escape_text(line, -1);
}
