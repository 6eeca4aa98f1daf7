#include "plot/summary-strip.h"

#include "engine/base/each.h"

#include <glib/gi18n.h>

#define LARGEST_SHARE 0.3
#define COLUMN_GAP 26
#define ROW_GAP 6
#define NAMES_SHARE 0.3
#define MOST_REMARK_LINES 2

static double measure_tile(const MsSummaryFigure *figure, MsCanvas *canvas)
{
    g_autofree char *value = ms_summary_figure_to_text(figure);

    return MAX(ms_canvas_text_width(canvas, figure->title, MS_TEXT_SMALL),
               ms_canvas_text_width(canvas, value, MS_TEXT_STRONG));
}

static void write_tile(const MsSummaryFigure *figure, MsCanvas *canvas, MsLabel label)
{
    g_autofree char *value = ms_summary_figure_to_text(figure);

    label.text = figure->title;
    label.y += ms_canvas_write(canvas, &label).height;
    label.text = value;
    label.style = MS_TEXT_STRONG;
    ms_canvas_write(canvas, &label);
}

/* Returns the height taken. */
static double draw_tiles(const MsSummary *summary, MsCanvas *canvas, MsRect room)
{
    double row_height = ms_canvas_line_height(canvas, MS_TEXT_SMALL) +
                        ms_canvas_line_height(canvas, MS_TEXT_STRONG) + ROW_GAP;
    double x = 0, y = 0, taken = 0;

    MS_EACH (MsSummaryFigure, figure, summary->figures) {
        double width = measure_tile(figure, canvas);

        if (x > 0 && x + width > room.width) {
            x = 0;
            y += row_height;
        }
        if (y + row_height > room.height || width > room.width)
            break;
        write_tile(figure, canvas, (MsLabel){.x = room.x + x, .y = room.y + y});
        x += width + COLUMN_GAP;
        taken = y + row_height;
    }
    return taken;
}

static double draw_text(const char *text, int most_lines, MsCanvas *canvas, MsRect room)
{
    MsLabel label = {text, .x = room.x, .y = room.y, .max_width = room.width,
                     .max_lines = most_lines};

    if (ms_canvas_measure(canvas, &label).height > room.height)
        return 0;
    return ms_canvas_write(canvas, &label).height + 2;
}

static gboolean shows_other_runs(const MsPlot *plot, const MsRun *run)
{
    MS_EACH (MsCurve, curve, plot->curves)
        if (curve->run != run)
            return TRUE;
    return FALSE;
}

static void draw_one(const MsPlot *plot, const MsCurve *curve, MsCanvas *canvas, MsRect *room)
{
    const MsSummary *summary = curve->run->summary;

    if (shows_other_runs(plot, curve->run))
        ms_rect_cut_top(room, draw_text(curve->run_name, 1, canvas, *room));
    ms_rect_cut_top(room, draw_tiles(summary, canvas, *room));
    if (summary->remark)
        ms_rect_cut_top(room, draw_text(summary->remark, MOST_REMARK_LINES, canvas, *room));
}

static const MsSummary *summary_at(const GPtrArray *curves, guint index)
{
    return ((const MsCurve *)curves->pdata[index])->run->summary;
}

/* The first MsSummaryFigure of each key. */
static GPtrArray *list_columns(const GPtrArray *curves)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *columns = g_ptr_array_new();

    for (guint i = 0; i < curves->len; i++)
        MS_EACH (MsSummaryFigure, figure, summary_at(curves, i)->figures)
            if (g_hash_table_add(keys, figure->key))
                g_ptr_array_add(columns, (gpointer)figure);
    return columns;
}

/* The figures with that key, or the runs' names for NULL. Returns the width, and draws if `at`. */
static double lay_out_column(const GPtrArray *curves, guint n_rows, const char *key,
                             MsCanvas *canvas, const MsRect *at)
{
    double line = ms_canvas_line_height(canvas, MS_TEXT_STRONG), widest = 0;

    for (guint i = 0; i < n_rows; i++) {
        const MsCurve *curve = curves->pdata[i];
        const MsSummaryFigure *figure = key ? ms_summary_find(curve->run->summary, key) : NULL;
        g_autofree char *text =
            figure ? ms_summary_figure_to_text(figure) : g_strdup(key ? "–" : curve->run_name);
        MsColour colour = ms_style_colour(&canvas->theme, curve->style);
        MsLabel label = {text, key ? MS_TEXT_STRONG : MS_TEXT_BODY, .colour = &colour};

        widest = MAX(widest, ms_canvas_measure(canvas, &label).width);
        if (at) {
            label.x = at->x;
            label.y = at->y + i * line;
            label.max_width = at->width + 1;
            ms_canvas_write(canvas, &label);
        }
    }
    return widest;
}

/* A row for each run, in its colour. */
static void draw_table(const GPtrArray *curves, MsCanvas *canvas, MsRect *room)
{
    g_autoptr(GPtrArray) columns = list_columns(curves);
    double heading = ms_canvas_line_height(canvas, MS_TEXT_SMALL);
    double line = ms_canvas_line_height(canvas, MS_TEXT_STRONG);
    guint n_rows = (guint)CLAMP((room->height - heading) / line, 0, curves->len);
    MsRect at = {room->x, room->y + heading, 0, 0};

    if (n_rows == 0 || columns->len == 0)
        return;
    at.width = MIN(lay_out_column(curves, n_rows, NULL, canvas, NULL), room->width * NAMES_SHARE);
    lay_out_column(curves, n_rows, NULL, canvas, &at);
    MS_EACH_IN (const MsSummaryFigure, column, columns) {
        at.x += at.width + COLUMN_GAP;
        at.width = lay_out_column(curves, n_rows, column->key, canvas, NULL);
        at.width = MAX(at.width, ms_canvas_text_width(canvas, column->title, MS_TEXT_SMALL));
        if (ms_rect_right(at) > ms_rect_right(*room))
            break;
        ms_canvas_write(canvas, &(MsLabel){.text = column->title, .x = at.x, .y = room->y});
        lay_out_column(curves, n_rows, column->key, canvas, &at);
    }
    ms_rect_cut_top(room, heading + n_rows * line + 2);
    if (n_rows < curves->len) {
        g_autofree char *rest = g_strdup_printf(_("and %u more"), curves->len - n_rows);

        ms_rect_cut_top(
            room,
            ms_canvas_write(canvas, &(MsLabel){.text = rest, .x = room->x, .y = room->y}).height);
    }
}

/* A remark that all the runs share is given once. */
static void draw_remarks(const GPtrArray *curves, MsCanvas *canvas, MsRect *room)
{
    gboolean is_shared = TRUE;

    for (guint i = 1; i < curves->len; i++)
        is_shared &= g_strcmp0(summary_at(curves, 0)->remark, summary_at(curves, i)->remark) == 0;
    for (guint i = 0; i < (is_shared ? 1 : curves->len); i++) {
        const MsCurve *curve = curves->pdata[i];
        const char *remark = curve->run->summary->remark;
        g_autofree char *named = g_strjoin(": ", curve->run_name, remark, NULL);

        if (remark)
            ms_rect_cut_top(
                room, draw_text(is_shared ? remark : named, MOST_REMARK_LINES, canvas, *room));
    }
}

void ms_summary_strip_draw(const MsPlot *plot, MsCanvas *canvas, MsRect *bounds)
{
    g_autoptr(GPtrArray) curves = ms_plot_list_remarked(plot);
    MsRect room = {bounds->x, bounds->y, bounds->width, bounds->height * LARGEST_SHARE};

    for (guint i = curves->len; i-- > 0;)
        if (summary_at(curves, i)->figures->len == 0 && !summary_at(curves, i)->remark)
            g_ptr_array_remove_index(curves, i);
    if (curves->len == 0)
        return;
    if (curves->len == 1) {
        draw_one(plot, curves->pdata[0], canvas, &room);
    } else {
        draw_table(curves, canvas, &room);
        draw_remarks(curves, canvas, &room);
    }
    ms_rect_cut_top(bounds, room.y - bounds->y + ROW_GAP);
}
