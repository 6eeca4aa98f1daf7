#include "engine/compare/fleet/roll.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/base/text.h"
#include "engine/formats/load.h"

#include <glib/gi18n.h>

#define MOST_NAMES 100000
#define LONGEST_NAME 255

#define HEADING "^(node|host|machine|server)?[-_]?(name|list)?s?:?$"
/* Commas within brackets belong to the name. */
#define WORD "(?:[^\\s,;|\"'[]|\\[[^]]*\\]?)+"

static GHashTable *new_text_table(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static gboolean add_names(GPtrArray *names, const char *word, GError **error);

/* `range` is "01-64" or "7", which stands between `before` and `after`. */
static gboolean add_range(GPtrArray *names, const char *before, const char *range,
                          const char *after, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(range, "-", 2);
    guint64 first, last;

    if (!ends[0] ||
        !g_ascii_string_to_unsigned(g_strstrip(ends[0]), 10, 0, G_MAXINT, &first, NULL) ||
        !g_ascii_string_to_unsigned(g_strstrip(ends[ends[1] != NULL]), 10, first, G_MAXINT, &last,
                                    NULL))
        return ms_fail(error, MS_ERROR_USAGE, _("“%s” is no range; write it like node[01-64,70]"),
                       range);
    for (guint64 number = first; number <= last; number++) {
        g_autofree char *word =
            g_strdup_printf("%s%0*u%s", before, (int)strlen(ends[0]), (guint)number, after);

        if (!add_names(names, word, error))
            return FALSE;
    }
    return TRUE;
}

/* Expands ranges as Slurm and pdsh do. */
static gboolean add_names(GPtrArray *names, const char *word, GError **error)
{
    const char *open = strchr(word, '['), *close = open ? strchr(open, ']') : NULL;
    g_autofree char *before = NULL, *inside = NULL;
    g_auto(GStrv) ranges = NULL;

    if (names->len >= MOST_NAMES || strlen(open ? "" : word) > LONGEST_NAME)
        return ms_fail(error, MS_ERROR_USAGE, _("a list holds at most %d names of %d characters"),
                       MOST_NAMES, LONGEST_NAME);
    if (!open) {
        g_ptr_array_add(names, g_strdup(word));
        return TRUE;
    }
    if (!close || close == open + 1 || strlen(close) > LONGEST_NAME)
        return ms_fail(error, MS_ERROR_USAGE, _("“%s” is no range; write it like node[01-64,70]"),
                       open);
    before = g_strndup(word, (gsize)(open - word));
    inside = g_strndup(open + 1, (gsize)(close - open - 1));
    ranges = g_strsplit(inside, ",", -1);
    for (char **range = ranges; *range; range++)
        if (!add_range(names, before, *range, close + 1, error))
            return FALSE;
    return TRUE;
}

/* Without a comment, and what an MPI host file adds to a name: "slots=8" or ":8". */
static GPtrArray *split_words(const GRegex *word, char *line)
{
    GPtrArray *words = ms_texts_new();
    g_autoptr(GMatchInfo) match = NULL;

    line[strcspn(line, "#")] = 0;
    for (g_regex_match(word, line, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 0);

        if (!strchr(text, '=') && *text != ':')
            g_ptr_array_add(words, g_strndup(text, strcspn(text, ":")));
    }
    return words;
}

/* Prose above a list that has one name on each line. */
static gboolean is_title(const GPtrArray *rows, guint place)
{
    const GPtrArray *own = rows->pdata[place];
    gboolean has_plain_word = FALSE;
    guint n_below = 0;

    for (guint i = place + 1; i < rows->len; i++) {
        const GPtrArray *row = rows->pdata[i];

        if (row->len > 1 && !ms_matches(HEADING, row->pdata[0]))
            return FALSE;
        n_below += row->len;
    }
    MS_EACH_IN (const char, word, own)
        has_plain_word |= !strpbrk(word, "0123456789");
    return own->len > 1 && n_below > 1 && has_plain_word;
}

/* Under a heading, only the first column holds names. */
static gboolean read_rows(const GPtrArray *rows, GPtrArray *names, GError **error)
{
    guint most_words = G_MAXUINT, n_skipped = 0;

    for (guint i = 0; i < rows->len; i++) {
        const GPtrArray *words = rows->pdata[i];

        if (words->len > 0 && names->len == 0 && n_skipped < 2 &&
            (ms_matches(HEADING, words->pdata[0]) || is_title(rows, i))) {
            most_words = 1;
            n_skipped++;
            continue;
        }
        for (guint j = 0; j < MIN(words->len, most_words); j++) {
            if (!add_names(names, words->pdata[j], error)) {
                g_prefix_error(error, _("line %u: "), i + 1);
                return FALSE;
            }
        }
    }
    return names->len > 0 ||
           ms_fail(
               error, MS_ERROR_USAGE,
               _("no node is named; write a name, or a range such as node[01-64], on each line"));
}

GStrv ms_roll_load(const char *path, GError **error)
{
    g_autofree char *text = ms_load_typed_file(path, error);
    g_auto(GStrv) lines = text ? ms_split_lines(text) : NULL;
    g_autoptr(GRegex) word = g_regex_new(WORD, G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) names = ms_texts_new();
    g_autoptr(GHashTable) seen = new_text_table();
    g_autoptr(GStrvBuilder) distinct = g_strv_builder_new();

    if (!text)
        return NULL;
    for (char **line = lines; *line; line++)
        g_ptr_array_add(rows, split_words(word, *line));
    if (!read_rows(rows, names, error)) {
        ms_typed_file_blame(path, error);
        return NULL;
    }
    MS_EACH_IN (const char, name, names)
        if (g_hash_table_add(seen, g_utf8_strdown(name, -1)))
            g_strv_builder_add(distinct, name);
    return g_strv_builder_end(distinct);
}

/* "node01" for "Node01.example.org". An address stays whole. */
static char *shorten_host(const char *name)
{
    return g_utf8_strdown(name, g_ascii_isdigit(*name) ? -1 : (gssize)strcspn(name, "."));
}

/* What a file may be called by, the most telling first. rpdcp appends the host to a file's name. */
static GPtrArray *list_callings(const MsNode *node)
{
    GPtrArray *callings = ms_texts_new();
    g_autofree char *base = g_filename_display_basename(node->path);
    g_autofree char *folder = g_path_get_dirname(node->path);
    const char *appended = strstr(base, ".json.");

    ms_texts_take_distinct(callings, g_strstrip(g_strdup(node->label)));
    ms_texts_take_distinct(callings, appended ? g_strdup(appended + strlen(".json."))
                                              : ms_file_stem(node->path));
    ms_texts_take_distinct(callings, g_filename_display_basename(folder));
    return callings;
}

typedef struct {
    GHashTable *whole, *brief; /* from a name in small letters to the expected one */
} Roll;

/* One side may leave out the domain. A brief name that two expected ones share answers neither. */
static const char *find_expected(const Roll *roll, const MsNode *node)
{
    g_autoptr(GPtrArray) callings = list_callings(node);
    const char *found = NULL;

    MS_EACH_IN (const char, calling, callings) {
        g_autofree char *whole = g_utf8_strdown(calling, -1), *brief = shorten_host(calling);

        found = found ? found : g_hash_table_lookup(roll->whole, whole);
        found = found ? found : g_hash_table_lookup(roll->whole, brief);
        found = found ? found : g_hash_table_lookup(roll->brief, whole);
    }
    return found;
}

static void add_missing(GPtrArray *nodes, const char *name)
{
    MsNode *node = ms_node_new(name);

    node->name = g_strdup(name);
    ms_node_refuse(node, MS_NODE_MISSING,
                   g_strdup(_("No result has this name as its label or its file’s name.")));
    g_ptr_array_add(nodes, node);
}

static void call_expected(GPtrArray *nodes, char **expected)
{
    g_autoptr(GHashTable) whole = new_text_table(), brief = new_text_table();
    g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);

    for (char **name = expected; *name; name++) {
        char *host = shorten_host(*name);

        g_hash_table_insert(whole, g_utf8_strdown(*name, -1), *name);
        g_hash_table_insert(brief, host, g_hash_table_contains(brief, host) ? NULL : *name);
    }
    MS_EACH_IN (MsNode, node, nodes) {
        const char *name =
            node->state == MS_NODE_LEFT_OUT ? NULL : find_expected(&(Roll){whole, brief}, node);

        node->name = g_strdup(name);
        node->is_unlisted = !name && !node->refusal;
        g_hash_table_add(present, (gpointer)name);
    }
    for (char **name = expected; *name; name++)
        if (!g_hash_table_contains(present, *name))
            add_missing(nodes, *name);
}

/* A label that many share, such as "nightly", names none of them. Nor does "check.json". */
static void name_by_callings(const GPtrArray *nodes)
{
    g_autoptr(GHashTable) counts = new_text_table();
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    MS_EACH_IN (const MsNode, node, nodes) {
        GPtrArray *callings = list_callings(node);

        for (guint i = 0; node->state != MS_NODE_LEFT_OUT && i < callings->len; i++)
            g_hash_table_insert(
                counts, g_strdup(callings->pdata[i]),
                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, callings->pdata[i])) +
                                 1));
        g_ptr_array_add(lists, callings);
    }
    for (guint i = 0; i < nodes->len; i++) {
        MsNode *node = nodes->pdata[i];
        const GPtrArray *callings = lists->pdata[i];

        MS_EACH_IN (const char, calling, callings)
            if (!node->name && GPOINTER_TO_UINT(g_hash_table_lookup(counts, calling)) <= 1)
                node->name = g_strdup(calling);
        if (!node->name)
            node->name = g_strdup(callings->len > 0 ? callings->pdata[0] : "");
    }
}

static void number_namesakes(const GPtrArray *nodes)
{
    g_autoptr(GHashTable) counts = new_text_table();

    MS_EACH_IN (MsNode, node, nodes) {
        g_autofree char *given = node->name, *line = ms_one_line(given);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, line));

        node->name = g_strdup(line);
        if (node->state == MS_NODE_LEFT_OUT)
            continue;
        while (g_hash_table_contains(counts, node->name)) {
            g_free(node->name);
            node->name = g_strdup_printf("%s (%u)", line, ++count);
        }
        g_hash_table_insert(counts, g_strdup(node->name), GUINT_TO_POINTER(1));
        g_hash_table_insert(counts, g_strdup(line), GUINT_TO_POINTER(MAX(count, 1)));
    }
}

void ms_roll_call(GPtrArray *nodes, char **expected)
{
    if (expected)
        call_expected(nodes, expected);
    name_by_callings(nodes);
    number_namesakes(nodes);
}
