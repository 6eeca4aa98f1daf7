#include "engine/formats/import/peer.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/formats/import/gather.h"
#include "engine/formats/import/peer-columns.h"

#include <glib/gi18n.h>
#include <math.h>

/* A block, once it is known how to read it. */
typedef struct {
    const MsTextBlock *block;
    char mark;
    MsColumn sizes;
    GArray *values; /* MsColumn */
    GStrv groups;   /* for each row, what sets it apart from others of its size, or "" */
} Table;

static void join_pairs(MsRow *row)
{
    guint kept = 1;

    for (guint i = 1; i + 1 < row->n_cells; i += 2) {
        char *joined = g_strconcat(row->cells[i], ".", row->cells[i + 1], NULL);

        g_free(row->cells[i]);
        g_free(row->cells[i + 1]);
        row->cells[kept++] = joined;
    }
    row->cells[row->n_cells = kept] = NULL;
}

static gboolean has_fraction(const char *cell)
{
    const char *mark = strpbrk(cell, ".,");

    return mark && ms_looks_numeric(cell) && mark[1 + strspn(mark + 1, "0")];
}

/* Some tools write "2,1,05" for 1.05 at size 2. That can also be a value and a count. */
static gboolean mend_decimal_commas(MsTextBlock *block, GError **error)
{
    guint whole = block->headings ? g_strv_length(block->headings) : 2, split = 2 * whole - 1;
    gboolean is_sure = FALSE;
    const MsRow *longer = NULL, *odd = NULL;

    if (block->first_figure > 0 || (!block->headings && block->separator != ','))
        return TRUE;
    MS_EACH_IN (const MsRow, row, block->rows) {
        for (guint j = 1; j < row->n_cells; j++)
            if (has_fraction(row->cells[j]))
                return TRUE;
        if (row->n_cells > whole && ms_looks_numeric(row->cells[whole])) {
            longer = longer ? longer : row;
            odd = row->n_cells != split || block->separator != ',' ? row : odd;
            is_sure |= row->cells[2][0] == '0' && row->cells[2][1];
        }
        is_sure |= row->n_cells == whole && !ms_cell_is_missing(row->cells[1]);
    }
    if (longer && (odd || !is_sure))
        return ms_fail(error, MS_ERROR_UNCLEAR_TABLE,
                       _("the extra cells in line %u may be decimals or further columns; give "
                         "every column a heading, or write decimal points"),
                       (odd ? odd : longer)->line);
    for (guint i = 0; longer && i < block->rows->len; i++)
        if (((MsRow *)block->rows->pdata[i])->n_cells == split)
            join_pairs(block->rows->pdata[i]);
    block->n_columns = longer ? whole : block->n_columns;
    return TRUE;
}

static char find_mark(const MsTextBlock *block, GError **error)
{
    MsMarks marks = {.separator = block->separator};

    MS_EACH_IN (const MsRow, row, block->rows) {
        for (guint j = 0; j < row->n_cells; j++) {
            g_autofree char *number = ms_cell_number(row->cells[j]);

            if (ms_cell_is_figure(row->cells[j]))
                ms_marks_observe(&marks, number, row->line);
        }
    }
    return ms_marks_decide(&marks, error);
}

/* How many different rows there are, going by their group and these two columns. */
static guint count_distinct(const Table *table, guint column, guint other_column)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < table->block->rows->len; i++)
        g_hash_table_add(seen,
                         g_strjoin("\n", table->groups[i], ms_block_cell(table->block, i, column),
                                   ms_block_cell(table->block, i, other_column), NULL));
    return g_hash_table_size(seen);
}

/* A setting, such as an operation or a number of threads, comes back at several sizes. */
static gboolean is_setting(const Table *table, guint column, gboolean numeric)
{
    const char *heading = ms_block_heading(table->block, column);
    guint sizes = table->sizes.index;

    for (guint i = 0; i < table->values->len; i++)
        if (g_array_index(table->values, MsColumn, i).index == column)
            return FALSE;
    return ms_cell_is_figure(ms_column_first_cell(table->block, column)) == numeric &&
           !ms_heading_kind(heading) &&
           !ms_heading_has(heading, "runs?|reps?|repeat|repetition|trial|iter\\w*|samples?|pass") &&
           count_distinct(table, sizes, column) > count_distinct(table, sizes, sizes) &&
           count_distinct(table, column, column) < table->block->rows->len;
}

static void add_to_groups(Table *table, guint column, gboolean numeric)
{
    const char *name = numeric ? ms_block_heading(table->block, column) : "";

    for (guint i = 0; i < table->block->rows->len; i++) {
        g_autofree char *before = table->groups[i];

        table->groups[i] = g_strconcat(before, *before ? ", " : "", name, *name ? " " : "",
                                       ms_block_cell(table->block, i, column), NULL);
    }
}

/* Rows of one size under different settings must not be merged into a median. Words go first. */
static void group_rows(Table *table)
{
    const MsTextBlock *block = table->block;

    table->groups = g_new0(char *, block->rows->len + 1);
    for (guint i = 0; i < block->rows->len; i++)
        table->groups[i] = g_strdup(block->caption);
    if (count_distinct(table, table->sizes.index, table->sizes.index) == block->rows->len)
        return;
    for (int numeric = FALSE; numeric <= TRUE; numeric++)
        for (guint column = 0; column < block->n_columns; column++)
            if (is_setting(table, column, numeric))
                add_to_groups(table, column, numeric);
}

/* NaN if the cell is no figure, or carries a unit of another kind than its column. */
static double read_cell(const Table *table, guint row, const MsColumn *column)
{
    const char *cell = ms_block_cell(table->block, row, column->index);
    const char *carried = ms_cell_unit(cell);
    MsStatedUnit unit = !*carried || column->overruled ? column->unit
                        : column->unit.kind            ? ms_parse_value_unit(carried)
                                                       : ms_parse_size_unit(carried);

    return unit.state == MS_UNIT_KNOWN && unit.kind == column->unit.kind
               ? ms_cell_read(cell, table->mark) * unit.scale
               : NAN;
}

static char *name_series(const Table *table, guint row, const MsColumn *column)
{
    g_autofree char *name = ms_heading_name(ms_block_heading(table->block, column->index));
    const char *group = table->groups[row];
    guint n_alike = 0;

    for (guint i = 0; i < table->values->len; i++)
        n_alike += g_array_index(table->values, MsColumn, i).unit.kind == column->unit.kind;
    if (!*group || !*name || n_alike == 1)
        return g_strdup(*group ? group : name);
    return g_strdup_printf("%s, %s", name, group);
}

static gboolean read_column(const Table *table, const MsColumn *column, MsRun *run, GError **error)
{
    g_autoptr(GHashTable) by_group = g_hash_table_new(g_str_hash, g_str_equal);
    const MsTextBlock *block = table->block;

    for (guint i = 0; i < block->rows->len; i++) {
        const char *cell = ms_block_cell(block, i, column->index);
        double size = round(read_cell(table, i, &table->sizes)),
               value = read_cell(table, i, column);
        MsSeries *series = g_hash_table_lookup(by_group, table->groups[i]);

        if (ms_cell_is_missing(cell) || value == 0 ||
            ms_cell_is_missing(ms_block_cell(block, i, table->sizes.index))) {
            /* A group may have nothing at all in this column. */
            if (series || !*table->groups[i])
                ms_gather_note_gap(run);
            continue;
        }
        if (!series) {
            g_autofree char *name = name_series(table, i, column);

            series = ms_gather_series(run, name, "B", column->unit.kind);
            g_hash_table_insert(by_group, table->groups[i], series);
        }
        if (!series)
            return ms_fail(error, MS_ERROR_BAD_FILE, _("it has far more cells than a result does"));
        if (!(size > 0) || !ms_gather_point(run, series, size, 0, value))
            return ms_fail(error, MS_ERROR_BAD_FILE,
                           _("line %u needs a size and a value above 0, and has “%s” and “%s”; "
                             "correct or remove it"),
                           ((MsRow *)block->rows->pdata[i])->line,
                           ms_block_cell(block, i, table->sizes.index), cell);
    }
    if (column->may_be_bits)
        ms_run_remark(run, MS_NOTE_UNIT_ASSUMED,
                      _("The file writes its bandwidths’ unit in small letters; it was read as "
                        "bytes, not bits."));
    if (column->assumed)
        ms_run_remark(run, MS_NOTE_UNIT_ASSUMED, "%s",
                      column->unit.kind == MS_KIND_LATENCY
                          ? _("The file gives its latencies no unit; they were read as ns.")
                          : _("The file gives its bandwidths no unit; they were read as GB/s."));
    return TRUE;
}

static gboolean read_block(MsTextBlock *block, const MsHints *hints, MsRun *run, GError **error)
{
    Table table = {.block = block};
    gboolean is_read = TRUE;

    /* Whoever names a column counts the cells as they stand. */
    if (!mend_decimal_commas(block, hints->value_column ? NULL : error) && !hints->value_column)
        return FALSE;
    table.mark = find_mark(block, error);
    if (!table.mark || !ms_choose_size_column(block, table.mark, hints, &table.sizes, error))
        return FALSE;
    table.values = ms_choose_value_columns(block, table.mark, hints, table.sizes.index, error);
    if (!table.values)
        return FALSE;
    group_rows(&table);
    for (guint i = 0; is_read && i < table.values->len; i++)
        is_read = read_column(&table, &g_array_index(table.values, MsColumn, i), run, error);
    if (table.sizes.assumed)
        ms_run_remark(run, MS_NOTE_UNIT_ASSUMED,
                      _("The file gives its sizes no unit; they were read as KiB."));
    if (block->has_broken_rows)
        ms_gather_note_gap(run);
    g_array_unref(table.values);
    g_strfreev(table.groups);
    return is_read;
}

/* Any other tool's tables: a column of sizes and one or more of latencies or bandwidths. */
static gboolean read_tables(const char *text, const MsHints *hints, MsRun *run, GError **error)
{
    g_autoptr(MsBlocks) found = ms_blocks_find(text, error);

    for (guint i = 0; found && i < found->blocks->len; i++)
        if (!read_block(found->blocks->pdata[i], hints, run, error))
            return FALSE;
    return found != NULL;
}

/* "2,1.4 4,1.5 8,1.5" becomes a line for each pair. */
static char *unfold_pairs(const char *text)
{
    g_autoptr(GRegex) gap =
        g_regex_new("(?:^|\\G)[ ]*+\\d[\\d.]*+,(?:\\d++\\.\\d++|\\d++(?= "
                    "\\d++,\\d++\\.)|-?nan|inf)\\K[ ]++(?=\\d[\\d.]*+,[\\dni-])",
                    G_REGEX_MULTILINE, 0, NULL);
    char *unfolded = g_regex_replace_literal(gap, text, -1, 0, "\n", 0, NULL);

    return unfolded ? unfolded : g_strdup(text);
}

static gboolean bears_sign(const MsKnownTool *tool, const char *text)
{
    return g_regex_match_simple(tool->sign, text, G_REGEX_MULTILINE | G_REGEX_CASELESS, 0);
}

/* A log may hold several tools' output. FALSE if no reader finds anything of its own. */
static gboolean read_known_tools(const char *text, MsRun *run)
{
    for (const MsKnownTool *tool = ms_known_tools; tool->name; tool++) {
        guint n_before = run->series->len;

        if (bears_sign(tool, text))
            tool->read(text, run);
        if (run->series->len > n_before)
            ms_run_remark(run, MS_NOTE_KNOWN_TOOL, _("It was read as the output of %s."),
                          tool->name);
    }
    return run->series->len > 0;
}

static gboolean is_foreign_header(const char *line)
{
    if (g_ascii_isdigit(*line) || !ms_heading_has(line, "\\pL*sizes?|region|bytes|[km]i?b(?!/)") ||
        !ms_heading_kind(line))
        return FALSE;
    for (const MsKnownTool *tool = ms_known_tools; tool->name; tool++)
        if (bears_sign(tool, line))
            return FALSE;
    return TRUE;
}

/* The known tools' readers pass over a table of any other tool, which would be lost unseen. */
static gboolean check_no_other_table(const char *text, GError **error)
{
    g_autoptr(GRegex) csv_row = g_regex_new("^\\d[\\d.]*+(?:[,;] ?\\d[\\d.]*+)++$", 0, 0, NULL);
    g_auto(GStrv) lines = ms_gather_lines(text);

    for (char **line = lines; line[0] && line[1]; line++) {
        g_autofree char *start = NULL;

        if (!g_ascii_isdigit(*line[1]) ||
            !(is_foreign_header(line[0]) || (g_regex_match(csv_row, line[0], 0, NULL) &&
                                             g_regex_match(csv_row, line[1], 0, NULL))))
            continue;
        start = ms_one_line(line[0]);
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("it holds a known tool’s output and also another table, at “%s”; put each "
                         "in a file of its own"),
                       start);
    }
    return TRUE;
}

static gboolean read_series(const char *text, const MsHints *hints, MsRun *run, GError **error)
{
    if (!read_known_tools(text, run)) {
        g_autofree char *unfolded = unfold_pairs(text);

        return read_tables(unfolded, hints, run, error);
    }
    /* No error, as the hints may be meant for another file of the same command. */
    if (hints->as || hints->x_column || hints->value_column || hints->size_unit ||
        hints->value_unit)
        ms_run_remark(run, MS_NOTE_FLAGS_IGNORED,
                      _("The columns, units or kind that were named do not apply to a known "
                        "tool’s output and were ignored."));
    return check_no_other_table(text, error);
}

MsRun *ms_peer_read(const char *text, const char *label, const MsHints *hints, GError **error)
{
    g_autoptr(MsRun) run = ms_run_new(MS_IMPORTED);

    run->status = MS_STATUS_COMPLETE;
    ms_set_text(&run->label, label);
    ms_run_remark(run, MS_NOTE_FROM_ANOTHER_TOOL,
                  _("Another tool measured this, so it has no spread and no machine."));
    if (!read_series(text, hints, run, error))
        return NULL;
    for (guint i = run->series->len; i-- > 0;) {
        MsSeries *series = run->series->pdata[i];

        ms_series_settle(series);
        if (series->points->len == 0)
            g_ptr_array_remove_index(run->series, i);
    }
    if (run->series->len > 0)
        return g_steal_pointer(&run);
    g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE, _("none of its lines has a value"));
    return NULL;
}

GPtrArray *ms_peer_preview(const char *text, guint n_rows)
{
    g_autofree char *unfolded = unfold_pairs(text);
    g_autoptr(MsBlocks) found = ms_blocks_find(unfolded, NULL);
    const MsTextBlock *block = found ? found->blocks->pdata[0] : NULL;
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);

    for (guint i = 0; block && i <= MIN(n_rows, block->rows->len); i++) {
        GStrv cells = g_new0(char *, block->n_columns + 1);

        for (guint j = 0; j < block->n_columns; j++)
            cells[j] =
                ms_one_line(i == 0 ? ms_block_heading(block, j) : ms_block_cell(block, i - 1, j));
        g_ptr_array_add(rows, cells);
    }
    return rows;
}
