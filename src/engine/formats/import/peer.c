#include "engine/formats/import/peer.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/formats/import/gather.h"
#include "engine/formats/import/known-tools.h"
#include "engine/formats/import/peer-columns.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_SETTING_COLUMNS 64
#define COLUMN_HINTS (MS_HINT_X_COLUMN | MS_HINT_VALUE_COLUMN)

/* How many different rows there are, going by their groups and these two columns. */
static guint count_distinct(const MsTextBlock *block, GStrv groups, guint column, guint other)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < block->rows->len; i++)
        g_hash_table_add(seen, g_strjoin("\n", groups[i], ms_block_cell(block, i, column),
                                         ms_block_cell(block, i, other), NULL));
    return g_hash_table_size(seen);
}

/* For each row, what sets it apart from others of its size, lest they be merged into a median. A
 * setting, such as an operation or a number of threads, comes back at several sizes. */
static GStrv group_rows(const MsPeerTable *table, const char *caption)
{
    const MsTextBlock *block = table->block;
    guint sizes = table->sizes->index, n_rows = block->rows->len, n_apart;
    guint width = MIN(block->n_columns, MOST_SETTING_COLUMNS);
    GStrv groups = g_new0(char *, n_rows + 1);

    for (guint i = 0; i < n_rows; i++)
        groups[i] = g_strdup(caption);
    n_apart = count_distinct(block, groups, sizes, sizes);
    /* Columns of words have the first turn, and those of figures the second. */
    for (guint turn = 0; turn < 2 * width && n_apart < n_rows; turn++) {
        guint at = turn < width ? turn : turn - width;
        MsColumn *column = &table->columns[at];
        const char *name = column->n_figures ? column->heading : "";

        if ((column->n_figures > 0) != (turn >= width) || column->kind || column->is_used ||
            ms_heading_has(column->heading,
                           "runs?|reps?|repeat|repetition|trial|iter\\w*|samples?|pass") ||
            count_distinct(block, groups, sizes, at) == n_apart ||
            count_distinct(block, groups, at, at) == n_rows)
            continue;
        column->is_used = TRUE;
        for (guint i = 0; i < n_rows; i++) {
            g_autofree char *before = groups[i];

            groups[i] = g_strconcat(before, *before ? ", " : "", name, *name ? " " : "",
                                    ms_block_cell(block, i, at), NULL);
        }
        n_apart = count_distinct(block, groups, sizes, sizes);
    }
    return groups;
}

/* NULL if the run has far too many. */
static MsSeries *add_series(const MsPeerTable *table, const MsColumn *column, const char *group)
{
    g_autofree char *name = ms_heading_name(column->heading), *label = NULL;
    guint n_alike = 0;

    MS_EACH_IN (const MsColumn, other, table->values)
        n_alike += other->unit.kind == column->unit.kind;
    label = ms_join_all(", ", (const char *[]){*group && n_alike == 1 ? "" : name, group}, 2);
    return ms_gather_series(table->run, label, "B", column->unit.kind);
}

static gboolean read_column(const MsPeerTable *table, const MsColumn *column, GStrv groups,
                            GError **error)
{
    g_autoptr(GHashTable) by_group = g_hash_table_new(g_str_hash, g_str_equal);
    const MsTextBlock *block = table->block;

    for (guint i = 0; i < block->rows->len; i++) {
        const char *cell = ms_block_cell(block, i, column->index);
        const char *size_cell = ms_block_cell(block, i, column->sizes->index);
        double size = ms_peer_table_read(table, i, column->sizes);
        double value = ms_peer_table_read(table, i, column);
        MsSeries *series = g_hash_table_lookup(by_group, groups[i]);

        if (ms_cell_is_missing(cell) || ms_cell_is_missing(size_cell) || value == 0 || size == 0) {
            /* A group may have nothing at all in this column, and a table may end early. */
            if ((series || !*groups[i]) && (*cell || *size_cell))
                ms_gather_note_gap(table->run);
            continue;
        }
        if (!series && !(series = add_series(table, column, groups[i])))
            return ms_fail(error, MS_ERROR_BAD_FILE, _("it has far more cells than a result does"));
        g_hash_table_insert(by_group, groups[i], series);
        if (!(size > 0) || !ms_gather_point(table->run, series, round(size), 0, value))
            return ms_fail(error, MS_ERROR_BAD_FILE,
                           _("line %u needs a size and a value above 0, and has “%s” and “%s”; "
                             "correct or remove it"),
                           ((MsRow *)block->rows->pdata[i])->line, size_cell, cell);
    }
    return TRUE;
}

/* A unit in doubt does not stop the reading, which may find a fault that no hint would mend. */
static gboolean read_blocks(const char *text, const MsHints *hints, MsDoubts *doubts, MsRun *run,
                            GError **error)
{
    g_autoptr(MsBlocks) found = ms_blocks_find(text, error);
    gboolean has_sizes = FALSE, has_titles = found && found->blocks->len > 1;

    if (!found)
        return FALSE;
    MS_EACH_IN (const MsTextBlock, block, found->blocks)
        has_titles &= *block->title != 0;
    MS_EACH_IN (MsTextBlock, block, found->blocks) {
        g_auto(MsPeerTable) table = {block, hints, doubts, .run = run};
        g_auto(GStrv) groups = NULL;
        g_autofree char *unused = NULL;

        if (!ms_peer_table_interpret(&table, error))
            return FALSE;
        has_sizes |= table.sizes != NULL;
        if (!table.sizes || found->has_broken_rows)
            ms_gather_note_gap(run);
        if (!table.sizes || doubts->wanted & COLUMN_HINTS)
            continue;
        groups = group_rows(&table, has_titles && !*block->caption ? block->title : block->caption);
        MS_EACH_IN (const MsColumn, column, table.values)
            if (!read_column(&table, column, groups, error))
                return FALSE;
        unused = ms_peer_table_list(&table, TRUE);
        if (*unused && !hints->value_column)
            ms_run_remark(run, MS_NOTE_PARTS_LEFT_OUT, _("Columns left out: %s."), unused);
    }
    if (!has_sizes)
        return ms_blocks_refuse(text, error);
    return run->series->len > 0 || doubts->wanted & COLUMN_HINTS ||
           ms_fail(error, MS_ERROR_BAD_FILE,
                   _("its column of values holds nothing above 0 for any size"));
}

/* "2,1.4 4,1.5 8,1.5" becomes a line for each pair. */
static char *unfold_pairs(const char *text)
{
    g_autoptr(GRegex) gap =
        g_regex_new("(?:^|\\G)[ ]*+\\d[\\d.]*+,(?:\\d++\\.\\d++|\\d++(?= "
                    "\\d++,\\d++\\.)|-?nan|inf)\\K[ ]++(?=\\d[\\d.]*+,[\\dni-])",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    char *unfolded = g_regex_replace_literal(gap, text, -1, 0, "\n", 0, NULL);

    return unfolded ? unfolded : g_strdup(text);
}

static gboolean read_tables(const char *text, const MsHints *hints, MsRun *run, GError **error)
{
    g_autofree char *unfolded = unfold_pairs(text);
    MsDoubts doubts = {0};

    if (!read_blocks(unfolded, hints, &doubts, run, error)) {
        g_clear_error(&doubts.first);
        return FALSE;
    }
    if (hints->wanted)
        *hints->wanted = doubts.wanted;
    if (doubts.first)
        g_propagate_error(error, doubts.first);
    return !doubts.wanted;
}

MsRun *ms_peer_read(const char *text, const char *label, const MsHints *hints, GError **error)
{
    g_autoptr(MsRun) run = ms_run_new(MS_IMPORTED);

    run->status = MS_STATUS_COMPLETE;
    ms_set_text(&run->label, label);
    ms_run_remark(run, MS_NOTE_FROM_ANOTHER_TOOL,
                  _("Another tool measured this, so it has no spread and no machine."));
    if (ms_known_tools_read(text, run) ? !ms_known_tools_conclude(text, hints, run, error)
                                       : !read_tables(text, hints, run, error))
        return NULL;
    MS_EACH_IN (MsSeries, series, run->series)
        ms_series_settle(series);
    return g_steal_pointer(&run);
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
