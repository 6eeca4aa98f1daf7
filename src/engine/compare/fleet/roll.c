#include "engine/compare/fleet/roll.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/base/text.h"
#include "engine/formats/load.h"
#include "engine/formats/sheet.h"

#include <glib/gi18n.h>

#define MOST_NAMES 100000
#define LONGEST_NAME 255

/* The second also heads a count, as in the table of sinfo, so the first is preferred. */
#define SURE_HEADING "^((node|host|machine|server)[-_ ]?(name|list)?|name|(node|host)names):?$"
#define HEADING SURE_HEADING "|^(node|host|machine|server|name)s:?$"
/* Commas within brackets belong to the name. */
#define WORD "(?:[^\\s,;|\"'`[]|\\[[^]]*\\]?)+"
#define MOST_TITLE_LINES 3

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

typedef struct {
    GRegex *word;
    GPtrArray *names;
    int column;     /* that holds the names, under a heading of several; else -1 */
    char separator; /* of those columns */
} Reader;

static GPtrArray *split_words(const Reader *reader, const char *line)
{
    GPtrArray *words = ms_texts_new();
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(reader->word, line, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(words, g_match_info_fetch(match, 0));
    return words;
}

static GStrv split_cells(const char *line, char separator)
{
    g_autoptr(GArray) rows = ms_sheet_split(line, separator, NULL);

    return rows && rows->len > 0 ? g_strdupv(g_array_index(rows, MsRow, 0).cells)
                                 : g_new0(char *, 1);
}

static int find_cell(char **cells, const char *pattern)
{
    for (int i = 0; cells[i]; i++)
        if (ms_matches(pattern, cells[i]))
            return i;
    return -1;
}

static gboolean take_as_heading(Reader *reader, const char *line)
{
    const char *mark = strpbrk(line, ",;\t|");
    char separator = mark ? *mark : ' ';
    g_auto(GStrv) cells = strpbrk(line, "0123456789") ? NULL : split_cells(line, separator);
    int column = cells ? find_cell(cells, SURE_HEADING) : -1;

    column = cells && column < 0 ? find_cell(cells, HEADING) : column;
    if (column < 0 || strchr(line, ':'))
        return FALSE;
    reader->column = cells[1] ? column : -1;
    reader->separator = separator;
    return TRUE;
}

/* What an MPI host file or slurm.conf adds to a name is passed over: "slots=8", ":8", "CPUs=64". */
static gboolean read_line(Reader *reader, const char *line, GError **error)
{
    g_auto(GStrv) cells = reader->column >= 0 ? split_cells(line, reader->separator) : NULL;
    g_autoptr(GPtrArray) words = split_words(
        reader,
        cells && (guint)reader->column < g_strv_length(cells) ? cells[reader->column] : line);

    for (guint i = 0; i < words->len; i++) {
        char *word = words->pdata[i], *value = strchr(word, '=');

        if (value && i == 0)
            word = value + 1;
        else if (value || (i == 0 && g_str_has_suffix(word, ":")))
            continue;
        word[strcspn(word, ":")] = 0;
        if (*word && !add_names(reader->names, word, error))
            return FALSE;
    }
    return TRUE;
}

/* Prose, or names that were typed in another way than those below. Neither may be guessed. */
static gboolean check_no_title(const Reader *reader, char **lines, GError **error)
{
    guint n_below = 0;

    if (!ms_matches("^[^,;=:]*(\\S\\s+\\pL+(\\s|$)|^\\pL+\\s+\\S)[^,;=:]*$", lines[0]))
        return TRUE;
    for (char **line = lines + 1; *line; line++) {
        g_autoptr(GPtrArray) words = split_words(reader, *line);

        if (words->len > 1)
            return TRUE;
        n_below += words->len;
    }
    return n_below == 0 || ms_fail(error, MS_ERROR_USAGE,
                                   _("this may be a title or names; put # before a title, or each "
                                     "name on a line of its own"));
}

/* The first line that can hold names: the one below the heading, if a few lines of title have one.
 */
static guint pass_heading(Reader *reader, char **lines)
{
    for (guint i = 0, n_titles = 0; lines[i] && n_titles <= MOST_TITLE_LINES; i++) {
        if (take_as_heading(reader, lines[i]))
            return i + 1;
        /* One word with a number in it is a name. */
        if (ms_matches("^[^\\s\\d]*\\d\\S*$", lines[i]))
            break;
        n_titles += *lines[i] != 0;
    }
    return 0;
}

static gboolean read_lines(Reader *reader, char **lines, GError **error)
{
    guint first;

    for (char **line = lines; *line; line++) {
        (*line)[strcspn(*line, "#")] = 0;
        g_strchomp(*line);
    }
    first = pass_heading(reader, lines);
    for (guint i = first; lines[i]; i++) {
        gboolean may_be_title = first == 0 && reader->names->len == 0;

        if ((may_be_title && !check_no_title(reader, lines + i, error)) ||
            !read_line(reader, lines[i], error))
            return ms_typed_line_blame(i + 1, error);
    }
    return reader->names->len > 0 ||
           ms_fail(
               error, MS_ERROR_USAGE,
               _("no node is named; write a name, or a range such as node[01-64], on each line"));
}

GStrv ms_roll_load(const char *path, GError **error)
{
    g_autofree char *text = ms_load_typed_file(path, error);
    g_auto(GStrv) lines = text ? ms_split_lines(text) : NULL;
    g_autoptr(GRegex) word = g_regex_new(WORD, G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) names = ms_texts_new();
    g_autoptr(GHashTable) seen = new_text_table();
    g_autoptr(GStrvBuilder) distinct = g_strv_builder_new();

    if (!text)
        return NULL;
    if (!read_lines(&(Reader){word, names, .column = -1}, lines, error)) {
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
