#include "engine/formats/import/peer-blocks.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/formats/import/headings.h"

#include <glib/gi18n.h>

#define MOST_TITLE_ROWS 8
#define MOST_LEADING_WORDS 3
#define NO_FIGURES (MOST_LEADING_WORDS + 1)
#define MOST_BLOCKS 256

/* One way to take a text apart. */
typedef struct {
    GArray *rows;
    char separator;
    gboolean is_padded; /* a row does not show which of its cells are empty */
    GStringChunk *lines;
    guint lead; /* the number of cells before a row's figures */
} Layout;

const char *ms_cell_unit(const char *cell)
{
    const char *unit = cell + strlen(cell);

    while (unit > cell && !g_ascii_isdigit(unit[-1]) && unit[-1] != '.' && unit[-1] != ',')
        unit--;
    return unit + strspn(unit, " ");
}

MsText ms_cell_number(const char *cell)
{
    MsText number = {""};
    gsize length = (gsize)(ms_cell_unit(cell) - cell);

    memcpy(number.text, cell, length < sizeof number.text ? length : 0);
    g_strchomp(number.text);
    return number;
}

static gboolean is_unit(const char *text)
{
    MsStatedUnit unit;

    if (!*text || strlen(text) > 16 || g_ascii_isdigit(*text))
        return FALSE;
    unit = ms_parse_value_unit(text);
    return unit.kind || unit.state == MS_UNIT_CYCLES || g_str_equal(text, "%") ||
           ms_parse_size_unit(text).state == MS_UNIT_KNOWN;
}

gboolean ms_cell_is_figure(const char *cell)
{
    return ms_looks_numeric(ms_cell_number(cell).text) &&
           (!*ms_cell_unit(cell) || is_unit(ms_cell_unit(cell)));
}

gboolean ms_cell_is_missing(const char *cell)
{
    static const char *const words[] = {"",   "nan",  "nan(ind)", "inf",  "infinity", "n/a",
                                        "na", "#n/a", "null",     "none", "∞"};

    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(cell + strspn(cell, "+- "), words[i]) == 0)
            return TRUE;
    return FALSE;
}

static MsRow *row_at(const Layout *layout, guint index)
{
    return &g_array_index(layout->rows, MsRow, index);
}

/* Where the row's figures start. Between blanks the second follows at once, or it is prose. */
static guint find_lead(const Layout *layout, const MsRow *row)
{
    for (guint lead = 0; lead < NO_FIGURES && lead + 1 < row->n_cells; lead++)
        for (guint i = ms_cell_is_figure(row->cells[lead]) ? lead + 1 : row->n_cells;
             i < row->n_cells; i++)
            if ((ms_cell_is_figure(row->cells[i]) || ms_cell_is_missing(row->cells[i])) &&
                (layout->separator != ' ' || i == lead + 1))
                return lead;
    return NO_FIGURES;
}

static gboolean holds_data(const Layout *layout, guint index)
{
    const MsRow *row = index < layout->rows->len ? row_at(layout, index) : NULL;

    if (row && layout->separator == ' ')
        return find_lead(layout, row) == layout->lead;
    if (!row || row->n_cells <= layout->lead + 1)
        return FALSE;
    /* Of tables side by side, the first may be the shorter. */
    if (!*row->cells[layout->lead] && !*row->cells[layout->lead + 1])
        return ms_cell_is_figure(row->cells[row->n_cells - 2]);
    return ms_cell_is_figure(row->cells[layout->lead]);
}

/* Drops what only parts cells, as in "16K: 1.1 / 2.2", and joins a number to its unit. */
static void close_up(MsRow *row)
{
    guint kept = 0;

    for (char **cell = row->cells; *cell; cell++) {
        g_autofree char *text = *cell, *number = NULL;

        if (cell[1] && g_str_has_suffix(text, ":"))
            text[strlen(text) - 1] = 0;
        if (!text[strspn(text, ":/|")] && (kept > 0 || cell[1]))
            continue;
        if (kept > 0 && ms_looks_numeric(row->cells[kept - 1]) && is_unit(text))
            number = row->cells[--kept];
        row->cells[kept++] = number ? g_strconcat(number, " ", text, NULL) : g_steal_pointer(&text);
    }
    row->cells[row->n_cells = kept] = NULL;
}

/* Tabs pad if some row has more cells than any row fills. Otherwise an empty cell is a gap. */
static gboolean do_tabs_pad(const GArray *rows)
{
    guint most_cells = 0, most_filled = 0;

    MS_EACH (MsRow, row, rows) {
        guint filled = 0;

        for (char **cell = row->cells; *cell; cell++)
            filled += **cell != 0;
        most_cells = MAX(most_cells, filled > 1 ? row->n_cells : 0);
        most_filled = MAX(most_filled, filled);
    }
    return most_cells > most_filled;
}

/* Takes the lead that makes the most rows data, and returns how many. */
static guint fit_layout(Layout *layout)
{
    guint counts[NO_FIGURES + 1] = {0};

    layout->is_padded =
        layout->separator == ' ' || (layout->separator == '\t' && do_tabs_pad(layout->rows));
    for (guint i = 0; layout->is_padded && i < layout->rows->len; i++)
        close_up(row_at(layout, i));
    for (guint i = 0; i < layout->rows->len; i++)
        counts[find_lead(layout, row_at(layout, i))]++;
    for (guint lead = 1; lead < NO_FIGURES; lead++)
        if (counts[lead] > MAX(counts[layout->lead], 1))
            layout->lead = lead;
    return counts[layout->lead];
}

static gboolean ask_for_columns(GError **error)
{
    return ms_fail(
        error, MS_ERROR_BAD_FILE,
        _("its sizes are not in a column; write one size on each line, followed by its values"));
}

gboolean ms_blocks_refuse(const char *text, GError **error)
{
    /* A line with a size and a time or rate, or with several sizes. */
    if (g_regex_match_simple("^(?=.*(?<![a-z])(?:[nuµm]s|[kmgt]i?b/s)\\b)"
                             ".*(?:\\d ?(?:[kmg]i?b?|bytes)\\b(?!/)|size\\D{1,12}+\\d)|"
                             "size\\D{1,20}+(?:\\d++ ?[kmgib]*+[,;\\h]++){2}\\d",
                             text, G_REGEX_MULTILINE | G_REGEX_CASELESS, 0))
        return ask_for_columns(error);
    return ms_fail(error, MS_ERROR_BAD_FILE,
                   _("it has no sizes with a value beside them; Memscope reads its own results, "
                     "and tables of latency or bandwidth by size"));
}

/* The one under which most lines are figures. A comma comes late, as it may be a decimal mark. */
static gboolean choose_layout(const char *text, Layout *best, GError **error)
{
    g_autoptr(GError) failure = NULL;
    guint most = 0;

    for (const char *separator = ";\t|, "; *separator; separator++) {
        g_autoptr(GArray) rows = strchr(text, *separator)
                                     ? ms_sheet_split(text, *separator, failure ? NULL : &failure)
                                     : NULL;
        Layout layout = {rows, *separator, .lines = best->lines};
        guint count = rows ? fit_layout(&layout) : 0;

        if (count > most) {
            most = count;
            g_clear_pointer(&best->rows, g_array_unref);
            *best = layout;
            g_array_ref(rows);
        }
    }
    if (best->rows || !failure)
        return best->rows || ms_blocks_refuse(text, error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

/* Lent by the layout. */
static const char *text_at(const Layout *layout, guint index)
{
    g_autofree char *line = g_strjoinv(" ", row_at(layout, index)->cells);

    return g_string_chunk_insert(layout->lines, line);
}

/* With blanks for separators, a header's words need not be its columns. NULL if nothing fits. */
static GStrv split_header(const MsRow *row, guint n_columns)
{
    /* Wide gaps, all but those before a unit, those after a unit, and those before a kind. */
    static const char *const gaps[] = {
        "(?<!\\s)(?:\\s++[:/|]\\s|\\t|\\s\\s)\\s*+(?![(\\[])",
        "(?<! in|\\s)\\s++(?![(\\[]|in\\s)",
        "(?<=[)\\]])\\s+",
        "(?<!\\s)\\s++(?=(?i)latenc|latenz|bandw|bandbr|throughput|time)",
    };
    const char *start = row->source + strspn(row->source, "#% \t");
    g_autofree char *line = g_strchomp(g_strndup(start, strcspn(start, "\r\n")));

    for (gsize i = 0; i < G_N_ELEMENTS(gaps); i++) {
        g_auto(GStrv) headings = g_regex_split_simple(gaps[i], line, 0, 0);

        if (g_strv_length(headings) == n_columns)
            return g_steal_pointer(&headings);
    }
    return NULL;
}

/* No rule, no prose that starts with a number, no value without a size, no title with a colon. */
static gboolean could_be_header(const MsRow *row)
{
    return row->n_cells > 1 && !g_ascii_isdigit(*row->cells[0]) &&
           (!ms_looks_numeric(row->cells[1]) || ms_heading_mentions_size(row->cells[0])) &&
           (!*row->cells[0] || strspn(row->cells[0], "-=:+") < strlen(row->cells[0])) &&
           !g_str_has_suffix(row->cells[row->n_cells - 1], ":");
}

/* A second row of a header may hold only units, such as "KiB,ns". */
static void put_names_before_units(GStrv headings, const MsRow *names)
{
    for (char **heading = headings; *heading; heading++) {
        g_autofree char *bare = g_strstrip(g_strdelimit(g_strdup(*heading), "()[]", ' '));

        if (*bare && !is_unit(bare))
            return;
    }
    for (guint i = 0; names->n_cells == g_strv_length(headings) && headings[i]; i++) {
        g_autofree char *unit = headings[i];

        headings[i] = g_strdup_printf(strpbrk(unit, "([") || !*unit ? "%s %s" : "%s (%s)",
                                      names->cells[i], unit);
    }
}

/* The rows from `top` to just above `first` are no data. */
static void read_header(const Layout *layout, guint top, guint first, MsTextBlock *block)
{
    gboolean is_found = FALSE;

    for (guint i = first; i-- > top;) {
        const MsRow *row = row_at(layout, i);
        const char *line = first - i <= MOST_TITLE_ROWS ? text_at(layout, i) : "";

        if (!is_found && could_be_header(row)) {
            is_found = TRUE;
            block->headings = layout->separator == ' ' ? split_header(row, block->n_columns)
                                                       : g_strdupv(row->cells);
            if (block->headings && i > top && could_be_header(row - 1))
                put_names_before_units(block->headings, row - 1);
            if (block->headings)
                continue;
            if (ms_heading_mentions_size(line) || ms_heading_is_aside(line))
                block->jumble = line;
        }
        if (!*block->title && ms_heading_kind(line))
            block->title = line;
    }
}

/* After a line such as "Using 2 threads", a table goes on under the header that it had. */
static MsTextBlock *new_block(const Layout *layout, guint top, guint first,
                              const MsTextBlock *previous)
{
    MsTextBlock block = {.jumble = "", "", "", layout->separator};
    const char *line = text_at(layout, top);
    gboolean goes_on = previous && top + 1 == first && !ms_heading_kind(line) &&
                       (layout->separator == ' ' ? !ms_heading_has(line, "size")
                                                 : !could_be_header(row_at(layout, top)));

    if (goes_on) {
        block = *previous;
        block.headings = g_strdupv(previous->headings);
        block.caption = line;
    }
    block.rows = g_ptr_array_new();
    block.n_columns = row_at(layout, first)->n_cells;
    read_header(layout, goes_on ? first : top, first, &block);
    return g_memdup2(&block, sizeof block);
}

/* Words above figures start a new table if they name a kind, or if the sizes start again. */
static gboolean ends_block(const Layout *layout, const MsTextBlock *block, guint index)
{
    const MsRow *row = row_at(layout, index);

    return holds_data(layout, index + 1) &&
           (g_str_equal(row[1].cells[layout->lead], ms_block_cell(block, 0, layout->lead)) ||
            (!g_ascii_isdigit(*row->cells[0]) && ms_heading_kind(text_at(layout, index))));
}

static void gather_blocks(const Layout *layout, MsBlocks *found)
{
    MsTextBlock *block = NULL;
    gboolean is_open = FALSE;

    for (guint i = 0, top = 0; i < layout->rows->len && found->blocks->len <= MOST_BLOCKS; i++) {
        MsRow *row = row_at(layout, i);

        if (!holds_data(layout, i)) {
            is_open = is_open && !ends_block(layout, block, i);
            if (is_open ||
                (!layout->is_padded && holds_data(layout, i + 1) && !could_be_header(row)))
                found->has_broken_rows |= ms_cell_is_figure(row->cells[0]) ||
                                          (row->n_cells > 1 && ms_looks_numeric(row->cells[1]));
            continue;
        }
        if (!is_open)
            g_ptr_array_add(found->blocks, block = new_block(layout, top, i, block));
        if (layout->is_padded && row->n_cells < block->n_columns)
            found->has_broken_rows = TRUE;
        else
            g_ptr_array_add(block->rows, row);
        if (!layout->is_padded)
            block->n_columns = MAX(block->n_columns, row->n_cells);
        is_open = TRUE;
        top = i + 1;
    }
}

static gboolean shows_sizes(const Layout *layout, guint index)
{
    const MsRow *row = row_at(layout, index);

    return ms_heading_mentions_size(text_at(layout, index)) ||
           ms_parse_size_unit(ms_cell_unit(row->cells[row->n_cells - 1])).state == MS_UNIT_KNOWN;
}

/* Whether the first figures are a row of sizes, with as many values in the row below. */
static gboolean do_sizes_run_across(const Layout *layout)
{
    for (guint i = 0; i + 1 < layout->rows->len; i++) {
        const MsRow *row = row_at(layout, i);
        guint lead = find_lead(layout, row), below = find_lead(layout, row + 1);

        if (lead < NO_FIGURES && holds_data(layout, i + 1))
            return (lead > 0) == (below > 0) && row->n_cells - lead > 2 &&
                   row->n_cells - lead == row[1].n_cells - below && shows_sizes(layout, i) &&
                   !shows_sizes(layout, i + 1);
    }
    return FALSE;
}

static void free_block(gpointer data)
{
    MsTextBlock *block = data;

    g_ptr_array_unref(block->rows);
    g_strfreev(block->headings);
    g_free(block);
}

MsBlocks *ms_blocks_find(const char *text, GError **error)
{
    Layout layout = {.lines = g_string_chunk_new(1024)};
    gboolean has_rows = choose_layout(text, &layout, error);
    g_autoptr(MsBlocks) found = g_new(MsBlocks, 1);

    *found =
        (MsBlocks){layout.rows, layout.lines, .blocks = g_ptr_array_new_with_free_func(free_block)};
    if (!has_rows || (do_sizes_run_across(&layout) && !ask_for_columns(error)))
        return NULL;
    gather_blocks(&layout, found);
    if (found->blocks->len <= MOST_BLOCKS)
        return g_steal_pointer(&found);
    g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE, _("it has far more cells than a result does"));
    return NULL;
}

void ms_blocks_free(MsBlocks *blocks)
{
    g_ptr_array_unref(blocks->blocks);
    g_clear_pointer(&blocks->rows, g_array_unref);
    g_string_chunk_free(blocks->lines);
    g_free(blocks);
}

const char *ms_block_heading(const MsTextBlock *block, guint column)
{
    return block->headings && column < g_strv_length(block->headings) ? block->headings[column]
                                                                      : "";
}

const char *ms_block_cell(const MsTextBlock *block, guint row, guint column)
{
    const MsRow *cells = block->rows->pdata[row];

    return column < cells->n_cells ? cells->cells[column] : "";
}
