#include "engine/base/wrap.h"

#include "engine/base/text.h"

#include <glib/gi18n.h>
#include <limits.h>

/* Bytes. */
#define LONGEST_UNIT 12

guint ms_count_cells(const char *text, gssize length)
{
    const char *end = text + (length < 0 ? strlen(text) : (gsize)length);
    guint count = 0;

    for (const char *at = text; at < end; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        if (character < 0x80)
            count++;
        else if (!g_unichar_iszerowidth(character))
            count += g_unichar_iswide(character) ? 2 : 1;
    }
    return count;
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " ");
}

/* A path in quotes is one word, whatever spaces it holds. */
static const char *end_word(const char *word)
{
    const char *closing = (guchar)*word >= 0x80 && g_str_has_prefix(word, _("“"))
                              ? g_strstr_len(word, PATH_MAX, _("”"))
                              : NULL;

    if (closing && word + strcspn(word, "/.") < closing)
        word = closing;
    return word + strcspn(word, " ");
}

static gboolean starts_with_one_of(const char *word, const char *characters)
{
    return *word && g_utf8_strchr(characters, -1, g_utf8_get_char(word));
}

static gboolean is_number(const char *word, const char *end)
{
    return !g_ascii_isalpha(*word) &&
           g_ascii_isdigit(end[end[-1] == '?' && end - word > 1 ? -2 : -1]);
}

/* Whether the word from `word` to `end` stays on a line with the `next`. */
static gboolean holds_on(const char *word, const char *end, const char *next)
{
    gboolean is_sign = g_utf8_next_char(word) == end && starts_with_one_of(word, "≈!?±×");
    gboolean is_acronym = word + strspn(word, G_CSET_A_2_Z) == end;

    if (is_sign || starts_with_one_of(next, "±×→·%"))
        return TRUE;
    if (g_str_has_prefix(word, "--") && g_ascii_isalpha(end[-1]))
        return *next != '-';
    if (g_ascii_isdigit(*next))
        return is_acronym;
    return is_number(word, end) && *next != '(' && strcspn(next, " ") <= LONGEST_UNIT;
}

static const char *end_phrase(const char *word)
{
    const char *end = end_word(word);

    for (const char *next; *(next = skip_spaces(end)) && holds_on(word, end, next); word = next)
        end = end_word(next);
    return end;
}

guint ms_count_unbroken_cells(const char *text)
{
    guint most = 0;

    for (const char *at = skip_spaces(text), *end; *at; at = skip_spaces(end)) {
        guint cells = ms_count_cells(at, (end = end_phrase(at)) - at);

        most = MAX(most, cells);
    }
    return most;
}

static gboolean is_to_be_copied(const char *phrase, const char *end)
{
    g_autofree char *copy = end - phrase < PATH_MAX ? g_strndup(phrase, end - phrase) : NULL;

    return ms_matches("/(?!s\\b)|\\w=\\S|\\w\\.[a-z]{2,5}\\W*$", copy);
}

/* Where a phrase that is wider than a whole line is cut; `end` if the rest fits. */
static const char *find_cut(const char *phrase, const char *end, guint room)
{
    const char *seam = NULL;
    guint used = 0;

    for (const char *at = phrase; at < end; at = g_utf8_next_char(at)) {
        used += ms_count_cells(at, 1);
        if (used > room && at > phrase)
            return seam ? seam : at;
        if (at > phrase && strchr(" |,", *at))
            seam = at + (*at != ' ');
    }
    return end;
}

GArray *ms_wrap(const char *text, guint first_room, guint later_room)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(MsLineSpan));
    const char *start = text, *end = text;
    guint room = first_room, used = 0;

    for (const char *phrase; *(phrase = skip_spaces(end));) {
        const char *next_end = end_phrase(phrase), *cut;

        used += ms_count_cells(end, next_end - end);
        if (used > room && end > start) {
            g_array_append_vals(lines, &(MsLineSpan){start - text, end - text}, 1);
            start = phrase;
            room = later_room;
            used = ms_count_cells(start, next_end - start);
        }
        end = next_end;
        if (used <= room || is_to_be_copied(phrase, end))
            continue;
        for (; (cut = find_cut(start, end, room)) < end; room = later_room) {
            g_array_append_vals(lines, &(MsLineSpan){start - text, cut - text}, 1);
            start = skip_spaces(cut);
        }
        used = ms_count_cells(start, end - start);
    }
    return g_array_append_vals(lines, &(MsLineSpan){start - text, end - text}, 1);
}
