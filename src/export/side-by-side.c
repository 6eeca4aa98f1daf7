#include "export/side-by-side.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/formats/csv-write.h"
#include "engine/formats/folder.h"
#include "engine/formats/json.h"
#include "engine/report/side-by-side.h"
#include "plot/ranking.h"

#define FORMAT_VERSION 1
#define DIGITS 6

static json_t *figure_to_json(const MsFigureColumn *column, guint row)
{
    const MsKeyFigure *figure = column->cells->pdata[row];
    g_autofree char *key = ms_figure_column_spell(column);

    if (column->is_fact)
        return json_pack("{ss sf ss}", "key", key, "value", figure->value, "unit", figure->unit);
    return json_pack("{ss sf ss sf sf sb sb}", "key", key, "value", figure->value, "unit",
                     figure->unit, "low", ms_round_significant(ms_key_figure_low(figure), DIGITS),
                     "high", ms_round_significant(ms_key_figure_high(figure), DIGITS), "uncertain",
                     figure->uncertain, "within_margins", ms_figure_column_is_tied(column, row));
}

static json_t *row_to_json(const MsSideBySide *self, guint row)
{
    const MsEntrant *entrant = self->rows->pdata[row];
    json_t *figures = json_array();

    MS_EACH_IN (const MsFigureColumn, column, self->columns)
        if (column->cells->pdata[row])
            json_array_append_new(figures, figure_to_json(column, row));
    return json_pack("{ss ss ss ss ss sb ss ss ss* so}", "result", entrant->id, "name",
                     entrant->name, "started", entrant->started, "state",
                     ms_states[entrant->state].name, "stability", ms_proof_names[entrant->proof],
                     "best", entrant == self->best, "machine", entrant->machine, "note",
                     entrant->note, "mishap", entrant->mishap, "figures", figures);
}

static char *to_json(gconstpointer subject)
{
    const MsSideBySide *self = subject;
    json_t *rows = json_array();
    g_autoptr(json_t) root = json_pack("{ss si so}", "format", MS_TABLE_FORMAT_NAME, "version",
                                       FORMAT_VERSION, "rows", rows);

    for (guint row = 0; row < self->rows->len; row++)
        json_array_append_new(rows, row_to_json(self, row));
    return ms_json_to_text(root, TRUE);
}

static void append_headings(GString *out, const MsFigureColumn *column)
{
    static const char *const endings[] = {"", ".low", ".high"};
    g_autofree char *key = ms_figure_column_spell(column);

    for (gsize i = 0; i < (column->is_fact ? 1 : G_N_ELEMENTS(endings)); i++) {
        g_autofree char *heading = g_strconcat(key, endings[i], NULL);

        ms_csv_append_text(g_string_append_c(out, ','), heading);
    }
}

static void append_figure(GString *out, const MsFigureColumn *column, const MsKeyFigure *figure)
{
    if (!figure) {
        g_string_append(out, column->is_fact ? "," : ",,,");
        return;
    }
    g_string_append_printf(out, ",%s", ms_format_number(figure->value).text);
    if (!column->is_fact)
        g_string_append_printf(
            out, ",%s,%s",
            ms_format_number(ms_round_significant(ms_key_figure_low(figure), DIGITS)).text,
            ms_format_number(ms_round_significant(ms_key_figure_high(figure), DIGITS)).text);
}

static void append_row(GString *out, const MsSideBySide *self, guint row)
{
    const MsEntrant *entrant = self->rows->pdata[row];
    const char *texts[] = {entrant->name,
                           entrant->started,
                           ms_states[entrant->state].name,
                           ms_proof_names[entrant->proof],
                           entrant == self->best ? "true" : "false",
                           entrant->machine,
                           entrant->note};

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        ms_csv_append_text(g_string_append(out, i ? "," : ""), texts[i]);
    MS_EACH_IN (const MsFigureColumn, column, self->columns)
        append_figure(out, column, column->cells->pdata[row]);
    g_string_append_c(out, '\n');
}

static char *to_csv(gconstpointer subject)
{
    const MsSideBySide *self = subject;
    GString *out = g_string_new(MS_TABLE_CSV_START "best,machine,note");

    MS_EACH_IN (const MsFigureColumn, column, self->columns)
        append_headings(out, column);
    g_string_append_c(out, '\n');
    for (guint row = 0; row < self->rows->len; row++)
        append_row(out, self, row);
    return g_string_free(out, FALSE);
}

static GBytes *to_picture(gconstpointer side_by_side, const MsOptions *options,
                          MsPictureFormat format, GError **error)
{
    return ms_picture_render_rankings(side_by_side, options, format, error);
}

const MsExportable ms_side_by_side_exportable = {
    .to_screen = (MsToScreen)ms_side_by_side_to_screen,
    .to_json = to_json,
    .to_csv = to_csv,
    .to_report = (MsToReport)ms_report_of_side_by_side,
    .to_picture = to_picture,
    .has_no_axes = TRUE,
};
