#include "engine/formats/import/peer.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/formats/import/headings.h"
#include "engine/formats/import/peer-blocks.h"
#include "engine/formats/import/peer-table.h"
#include "engine/formats/import/peers/gather.h"
#include "engine/formats/import/peers/table.h"

#include <glib/gi18n.h>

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

static gboolean bears_sign(const MsPeer *peer, const char *text)
{
    return g_regex_match_simple(peer->sign, text, G_REGEX_MULTILINE | G_REGEX_CASELESS, 0);
}

/* A log may hold several tools' output. FALSE if no reader finds anything of its own. */
static gboolean read_known_tools(const char *text, MsRun *run)
{
    for (const MsPeer *peer = ms_peers; peer->name; peer++) {
        g_autofree char *note = NULL;
        guint n_before = run->series->len;

        if (bears_sign(peer, text))
            peer->read(text, run);
        if (run->series->len == n_before)
            continue;
        note = g_strdup_printf(_("It was read as the output of %s."), peer->name);
        ms_run_put_remark(run, ms_remark_new(MS_NOTE_KNOWN_TOOL, "%s", note));
    }
    return run->series->len > 0;
}

static gboolean is_foreign_header(const char *line)
{
    if (g_ascii_isdigit(*line) || !ms_heading_has(line, "\\pL*sizes?|region|bytes|[km]i?b(?!/)") ||
        !ms_heading_kind(line))
        return FALSE;
    for (const MsPeer *peer = ms_peers; peer->name; peer++)
        if (bears_sign(peer, line))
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

        return ms_peer_table_read(unfolded, hints, run, error);
    }
    /* No error, as the hints may be meant for another file of the same command. */
    if (hints->as || hints->x_column || hints->value_column || hints->size_unit ||
        hints->value_unit)
        ms_run_put_remark(
            run,
            ms_remark_new(MS_NOTE_FLAGS_IGNORED,
                          _("The columns, units or kind that were named do not apply to a known "
                            "tool’s output and were ignored.")));
    return check_no_other_table(text, error);
}

MsRun *ms_peer_read(const char *text, const char *label, const MsHints *hints, GError **error)
{
    g_autoptr(MsRun) run = ms_run_new(MS_IMPORTED);

    run->status = MS_STATUS_COMPLETE;
    ms_set_text(&run->label, label);
    ms_run_put_remark(
        run, ms_remark_new(MS_NOTE_FROM_ANOTHER_TOOL,
                           _("Another tool measured this, so it has no spread and no machine.")));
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
