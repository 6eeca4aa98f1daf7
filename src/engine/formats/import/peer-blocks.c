#include "engine/formats/import/peer-blocks.h"

#include "engine/base/error.h"
#include "engine/formats/import/headings.h"

#include <glib/gi18n.h>

#define MOST_TITLE_ROWS 8
#define MOST_LEADING_WORDS 3
#define MOST_BLOCKS 256

/* One way to take a text apart. */
typedef struct {
    GArray *rows;
    char separator;
    guint first_figure;
} Layout;

const char *ms_cell_unit(const char *cell)
{
    const char *unit = cell + strlen(cell);

    while (unit > cell && !g_ascii_isdigit(unit[-1]) && unit[-1] != '.' && unit[-1] != ',')
        unit--;
    return unit + strspn(unit, " ");
}

char *ms_cell_number(const char *cell)
{
    return g_strchomp(g_strndup(cell, (gsize)(ms_cell_unit(cell) - cell)));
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
    g_autofree char *number = ms_cell_number(cell);

    return ms_looks_numeric(number) && (!*ms_cell_unit(cell) || is_unit(ms_cell_unit(cell)));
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

/* Between blanks the second figure must follow at once, or prose would count. */
static gboolean has_two_figures(const Layout *layout, const MsRow *row)
{
    guint first = layout->first_figure;

    if (row->n_cells < first + 2 || !ms_cell_is_figure(row->cells[first]) ||
        (first > 0 && ms_cell_is_figure(row->cells[first - 1])))
        return FALSE;
    for (guint i = first + 1; i < (layout->separator == ' ' ? first + 2 : row->n_cells); i++)
        if (ms_cell_is_figure(row->cells[i]) || ms_cell_is_missing(row->cells[i]))
            return TRUE;
    return FALSE;
}

static gboolean holds_data(const Layout *layout, guint index)
{
    const MsRow *row = row_at(layout, index);

    if (layout->separator == ' ')
        return has_two_figures(layout, row);
    return row->n_cells > layout->first_figure + 1 &&
           ms_cell_is_figure(row->cells[layout->first_figure]);
}

/* Blanks part "16 KiB" and "Latency (ns)" too. Returns the number of cells that are left. */
static guint rejoin(GStrv cells, gboolean (*belong_together)(const char *, const char *))
{
    guint kept = 0;

    for (char **cell = cells; *cell; cell++) {
        if (kept > 0 && belong_together(cells[kept - 1], *cell)) {
            char *joined = g_strconcat(cells[kept - 1], " ", *cell, NULL);

            g_free(cells[kept - 1]);
            g_free(*cell);
            cells[kept - 1] = joined;
        } else {
            cells[kept++] = *cell;
        }
    }
    cells[kept] = NULL;
    return kept;
}

static gboolean are_one_figure(const char *number, const char *unit)
{
    return !g_ascii_isdigit(*unit) && ms_looks_numeric(number) && is_unit(unit);
}

static gboolean are_one_heading(const char *name, const char *word)
{
    return *word == '(' || *word == '[' || g_str_equal(word, "in") || g_str_has_suffix(name, " in");
}

/* Sets `first_figure` to what makes the most rows data, and returns how many. */
static guint fit_layout(Layout *layout)
{
    Layout trial = *layout;
    guint most = 0;

    for (guint i = 0; layout->separator == ' ' && i < layout->rows->len; i++)
        row_at(layout, i)->n_cells = rejoin(row_at(layout, i)->cells, are_one_figure);
    for (; trial.first_figure <= MOST_LEADING_WORDS; trial.first_figure++) {
        guint count = 0;

        for (guint i = 0; i < trial.rows->len; i++)
            count += has_two_figures(&trial, row_at(&trial, i)) != FALSE;
        if (count > most && (trial.first_figure == 0 || count > 1)) {
            most = count;
            *layout = trial;
        }
    }
    return most;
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
        Layout layout = {rows, *separator, 0};
        guint count = rows ? fit_layout(&layout) : 0;

        if (count > most) {
            most = count;
            g_clear_pointer(&best->rows, g_array_unref);
            *best = layout;
            g_array_ref(rows);
        }
    }
    if (!best->rows && failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (!best->rows)
        g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE,
                    _("it has no lines of a size and a value; Memscope reads its own JSON and CSV "
                      "and other tools’ tables, saved as UTF-8 text"));
    return best->rows != NULL;
}

static char *text_of(const MsRow *row)
{
    return g_strjoinv(" ", row->cells);
}

static MsKind kind_of_row(const MsRow *row)
{
    g_autofree char *line = text_of(row);

    return ms_heading_kind(line);
}

/* Of two columns, the second's heading starts at the word that names a kind. */
static GStrv cut_in_two(GStrv words)
{
    GStrv headings = g_new0(char *, 3);
    guint cut = 1;

    while (words[cut + 1] && !ms_heading_kind(words[cut]))
        cut++;
    headings[1] = g_strjoinv(" ", words + cut);
    for (char **word = words + cut; *word; word++)
        g_clear_pointer(word, g_free);
    headings[0] = g_strjoinv(" ", words);
    return headings;
}

/* With blanks for separators, a header's words are not its columns. NULL if they do not add up. */
static GStrv split_header(const MsRow *row, guint n_columns)
{
    const char *start = row->source + strspn(row->source, "#% \t");
    g_autofree char *line = g_strchomp(g_strndup(start, strcspn(start, "\r\n")));
    g_auto(GStrv) phrases = g_regex_split_simple("\\s{2,}|\\t", line, 0, 0);
    g_auto(GStrv) words = g_regex_split_simple("\\s+", line, 0, 0);
    guint n_words = rejoin(words, are_one_heading);

    if (rejoin(phrases, are_one_heading) == n_columns)
        return g_steal_pointer(&phrases);
    if (n_words == n_columns)
        return g_steal_pointer(&words);
    return n_columns == 2 && n_words > 2 ? cut_in_two(words) : NULL;
}

/* Neither a rule, nor prose that starts with a number, nor a title that ends in a colon. */
static gboolean could_be_header(const MsRow *row)
{
    return row->n_cells > 1 && !g_ascii_isdigit(*row->cells[0]) &&
           (!*row->cells[0] || strspn(row->cells[0], "-=:+") < strlen(row->cells[0])) &&
           !g_str_has_suffix(row->cells[row->n_cells - 1], ":");
}

/* A second row of a header that holds only units, such as "KiB,ns". */
static gboolean holds_units(const MsRow *row)
{
    for (guint i = 0; i < row->n_cells; i++) {
        g_autofree char *bare = g_strstrip(g_strdelimit(g_strdup(row->cells[i]), "()[]", ' '));

        if (*bare && !is_unit(bare))
            return FALSE;
    }
    return TRUE;
}

static void put_names_before_units(GStrv headings, const MsRow *names)
{
    for (guint i = 0; headings && names->n_cells == g_strv_length(headings) && headings[i]; i++) {
        g_autofree char *unit = headings[i];

        headings[i] = g_strdup_printf(strpbrk(unit, "([") || !*unit ? "%s %s" : "%s (%s)",
                                      names->cells[i], unit);
    }
}

static void read_rows_above(const Layout *layout, guint first, MsTextBlock *block)
{
    for (guint i = first; i > 0 && !holds_data(layout, i - 1); i--) {
        const MsRow *row = row_at(layout, i - 1);

        if (!block->headings && !block->has_unmatched_header && could_be_header(row)) {
            block->headings = layout->separator == ' ' ? split_header(row, block->n_columns)
                                                       : g_strdupv(row->cells);
            block->has_unmatched_header = !block->headings;
            if (i > 1 && holds_units(row) && could_be_header(row_at(layout, i - 2)))
                put_names_before_units(block->headings, row_at(layout, i - 2));
        } else if (!block->title && first - i < MOST_TITLE_ROWS && kind_of_row(row)) {
            block->title = text_of(row);
        }
    }
}

/* After a line such as "Using 2 threads", the table goes on under the header that it had. */
static void continue_from(const MsTextBlock *previous, const MsRow *caption, MsTextBlock *block)
{
    block->headings = g_strdupv(previous->headings);
    block->has_unmatched_header = previous->has_unmatched_header;
    block->title = g_strdup(previous->title);
    block->caption = text_of(caption);
}

/* Words between figures start a new table if they name a kind, or if the sizes start again. */
static gboolean starts_block(const Layout *layout, const MsTextBlock *block, guint index)
{
    guint column = layout->first_figure;

    return index + 1 < layout->rows->len && holds_data(layout, index + 1) &&
           (g_str_equal(row_at(layout, index + 1)->cells[column],
                        ms_block_cell(block, 0, column)) ||
            (!g_ascii_isdigit(*row_at(layout, index)->cells[0]) &&
             kind_of_row(row_at(layout, index))));
}

/* Returns the index after the block. Between blanks, a short row may lack any of its cells. */
static guint take_rows(const Layout *layout, guint index, MsTextBlock *block)
{
    for (; index < layout->rows->len; index++) {
        MsRow *row = row_at(layout, index);
        gboolean is_data = holds_data(layout, index);

        if (is_data && (layout->separator != ' ' || row->n_cells >= block->n_columns)) {
            g_ptr_array_add(block->rows, row);
            if (layout->separator != ' ' || block->n_columns == 0)
                block->n_columns = MAX(block->n_columns, row->n_cells);
        } else if (!is_data && starts_block(layout, block, index)) {
            break;
        } else {
            block->has_broken_rows |= is_data || ms_cell_is_figure(row->cells[0]) ||
                                      (row->n_cells > 1 && ms_looks_numeric(row->cells[1]));
        }
    }
    return index;
}

static void free_block(gpointer data)
{
    MsTextBlock *block = data;

    g_ptr_array_unref(block->rows);
    g_strfreev(block->headings);
    g_free(block->title);
    g_free(block->caption);
    g_free(block);
}

static guint add_block(const Layout *layout, guint first, GPtrArray *blocks)
{
    MsTextBlock *block = g_new(MsTextBlock, 1);
    guint end, above = first;

    *block = (MsTextBlock){.rows = g_ptr_array_new(),
                           .first_figure = layout->first_figure,
                           .separator = layout->separator};
    end = take_rows(layout, first, block);
    while (above > 0 && !holds_data(layout, above - 1) && !kind_of_row(row_at(layout, above - 1)))
        above--;
    if (blocks->len > 0 && holds_data(layout, above - 1) && above + 1 == first &&
        (layout->separator == ' ' || !could_be_header(row_at(layout, above))))
        continue_from(blocks->pdata[blocks->len - 1], row_at(layout, above), block);
    else
        read_rows_above(layout, first, block);
    block->title = block->title ? block->title : g_strdup("");
    block->caption = block->caption ? block->caption : g_strdup("");
    g_ptr_array_add(blocks, block);
    return end;
}

MsBlocks *ms_blocks_find(const char *text, GError **error)
{
    g_autoptr(MsBlocks) found = NULL;
    Layout layout = {0};

    if (!choose_layout(text, &layout, error))
        return NULL;
    found = g_new(MsBlocks, 1);
    *found = (MsBlocks){layout.rows, g_ptr_array_new_with_free_func(free_block)};
    for (guint i = 0; i < layout.rows->len && found->blocks->len <= MOST_BLOCKS;)
        i = holds_data(&layout, i) ? add_block(&layout, i, found->blocks) : i + 1;
    if (found->blocks->len <= MOST_BLOCKS)
        return g_steal_pointer(&found);
    g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE, _("it has far more cells than a result does"));
    return NULL;
}

void ms_blocks_free(MsBlocks *blocks)
{
    g_ptr_array_unref(blocks->blocks);
    g_array_unref(blocks->rows);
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
