#include "plot/parts.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/verdict.h"
#include "plot/plot.h"

#include <math.h>

#define SUMMARIES_SHARE 0.3
#define COLUMN_GAP 26
#define ROW_GAP 6
#define NAMES_SHARE 0.3
#define MOST_REMARK_LINES 2
#define FINDINGS_SHARE 0.25
#define MOST_LINES_EACH 3
#define INDENT 16
#define GAP 3

/* The first curve of each run. A matrix is the featured run's alone. */
static GPtrArray *list_runs(const MsPlot *plot)
{
    const MsCurve *featured = ms_plot_featured_curve(plot);
    gboolean is_sole = featured->series->y_unit != NULL;
    GPtrArray *curves = g_ptr_array_new();
    const MsRun *last = NULL;

    MS_EACH (MsCurve, curve, plot->curves) {
        if (curve->run != last && (!is_sole || curve->run == featured->run))
            g_ptr_array_add(curves, (gpointer)curve);
        last = curve->run;
    }
    return curves;
}

GPtrArray *ms_plot_list_remarked(const MsPlot *plot)
{
    GPtrArray *curves = list_runs(plot);

    for (guint i = curves->len; i-- > 0;)
        if (((const MsCurve *)curves->pdata[i])->has_remarks_elsewhere)
            g_ptr_array_remove_index(curves, i);
    return curves;
}

/* Returns the height taken. */
static double draw_tiles(const MsSummary *summary, MsCanvas *canvas, MsRect room)
{
    double row_height = ms_canvas_line_height(canvas, MS_TEXT_SMALL) +
                        ms_canvas_line_height(canvas, MS_TEXT_STRONG) + ROW_GAP;
    double x = 0, y = 0, taken = 0;

    MS_EACH (MsSummaryFigure, figure, summary->figures) {
        g_autofree char *value = ms_summary_figure_to_text(figure);
        double width = fmax(ms_canvas_text_width(canvas, figure->title, MS_TEXT_SMALL),
                            ms_canvas_text_width(canvas, value, MS_TEXT_STRONG));
        MsRect title;

        if (x > 0 && x + width > room.width) {
            x = 0;
            y += row_height;
        }
        if (y + row_height > room.height || width > room.width)
            break;
        title =
            ms_canvas_write(canvas, &(MsLabel){figure->title, .x = room.x + x, .y = room.y + y});
        ms_canvas_write(
            canvas, &(MsLabel){value, MS_TEXT_STRONG, room.x + x, .y = room.y + y + title.height});
        x += width + COLUMN_GAP;
        taken = y + row_height;
    }
    return taken;
}

static void write_if_room(const char *text, int most_lines, MsCanvas *canvas, MsRect *room)
{
    MsLabel label = {text, .max_width = room->width, .max_lines = most_lines};

    if (text && ms_canvas_measure(canvas, &label).height <= room->height)
        ms_canvas_write_at_top(canvas, label, 2, room);
}

static gboolean shows_other_runs(const MsPlot *plot, const MsRun *run)
{
    MS_EACH (MsCurve, curve, plot->curves)
        if (curve->run != run)
            return TRUE;
    return FALSE;
}

/* What a run's summary says of the series in one plot. */
typedef struct {
    const MsCurve *curve;
    MsSummary *summary;
} Told;

static void free_told(gpointer told)
{
    ms_summary_free(((Told *)told)->summary);
    g_free(told);
}

static gboolean shows_series(const MsPlot *plot, const MsRun *run, guint index)
{
    MS_EACH (MsCurve, curve, plot->curves)
        if (index < run->series->len && curve->series == run->series->pdata[index])
            return TRUE;
    return FALSE;
}

/* A single point has no plot, so its figure goes with the first series that is summed up. */
static MsSummary *narrow_summary(const MsPlot *plot, const MsRun *run)
{
    MsSummary *summary = ms_summary_copy(run->summary);
    gboolean shows_first = shows_series(plot, run, summary->series);

    for (guint i = summary->figures->len; i-- > 0;) {
        guint index = g_array_index(summary->figures, MsSummaryFigure, i).series;

        if (!shows_series(plot, run, index) &&
            !(shows_first && ((const MsSeries *)run->series->pdata[index])->points->len == 1))
            g_array_remove_index(summary->figures, i);
    }
    if (!shows_first)
        g_clear_pointer(&summary->remark, g_free);
    return summary;
}

static GPtrArray *list_summaries(const MsPlot *plot)
{
    g_autoptr(GPtrArray) curves = list_runs(plot);
    GPtrArray *all = g_ptr_array_new_with_free_func(free_told);

    MS_EACH_IN (const MsCurve, curve, curves) {
        g_autoptr(MsSummary) summary = narrow_summary(plot, curve->run);

        if (summary->figures->len > 0 || summary->remark)
            g_ptr_array_add(all,
                            g_memdup2(&(Told){curve, g_steal_pointer(&summary)}, sizeof(Told)));
    }
    return all;
}

static void draw_one(const MsPlot *plot, const Told *told, MsCanvas *canvas, MsRect *room)
{
    if (shows_other_runs(plot, told->curve->run))
        write_if_room(told->curve->run_name, 1, canvas, room);
    ms_rect_cut_top(room, draw_tiles(told->summary, canvas, *room));
    write_if_room(told->summary->remark, MOST_REMARK_LINES, canvas, room);
}

static const MsCurve *curve_at(const GPtrArray *summaries, guint index)
{
    return ((const Told *)summaries->pdata[index])->curve;
}

static const MsSummary *summary_at(const GPtrArray *summaries, guint index)
{
    return ((const Told *)summaries->pdata[index])->summary;
}

/* The first MsSummaryFigure of each key. */
static GPtrArray *list_columns(const GPtrArray *summaries)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *columns = g_ptr_array_new();

    for (guint i = 0; i < summaries->len; i++)
        MS_EACH (MsSummaryFigure, figure, summary_at(summaries, i)->figures)
            if (g_hash_table_add(keys, figure->key))
                g_ptr_array_add(columns, (gpointer)figure);
    return columns;
}

/* The figures with that key, or the runs' names for NULL. Returns the width, and draws if `at`. */
static double lay_out_column(const GPtrArray *summaries, guint n_rows, const char *key,
                             MsCanvas *canvas, const MsRect *at)
{
    double line = ms_canvas_line_height(canvas, MS_TEXT_STRONG), widest = 0;

    for (guint i = 0; i < n_rows; i++) {
        const MsCurve *curve = curve_at(summaries, i);
        const MsSummaryFigure *figure = key ? ms_summary_find(summary_at(summaries, i), key) : NULL;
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
static void draw_table(const GPtrArray *summaries, MsCanvas *canvas, MsRect *room)
{
    g_autoptr(GPtrArray) columns = list_columns(summaries);
    double heading = ms_canvas_line_height(canvas, MS_TEXT_SMALL);
    double line = ms_canvas_line_height(canvas, MS_TEXT_STRONG);
    guint n_rows = (guint)CLAMP((room->height - heading) / line, 0, summaries->len);
    MsRect at = {room->x, room->y + heading, 0, 0};

    if (n_rows == 0 || columns->len == 0)
        return;
    at.width =
        MIN(lay_out_column(summaries, n_rows, NULL, canvas, NULL), room->width * NAMES_SHARE);
    lay_out_column(summaries, n_rows, NULL, canvas, &at);
    MS_EACH_IN (const MsSummaryFigure, column, columns) {
        at.x += at.width + COLUMN_GAP;
        at.width = lay_out_column(summaries, n_rows, column->key, canvas, NULL);
        at.width = MAX(at.width, ms_canvas_text_width(canvas, column->title, MS_TEXT_SMALL));
        if (ms_rect_right(at) > ms_rect_right(*room))
            break;
        ms_canvas_write(canvas, &(MsLabel){.text = column->title, .x = at.x, .y = room->y});
        lay_out_column(summaries, n_rows, column->key, canvas, &at);
    }
    ms_rect_cut_top(room, heading + n_rows * line + 2);
    if (n_rows < summaries->len)
        ms_canvas_write_at_top(
            canvas, (MsLabel){.text = ms_format_rest(summaries->len - n_rows).text}, 0, room);
}

/* A remark that all the runs share is given once. */
static void draw_remarks(const GPtrArray *summaries, MsCanvas *canvas, MsRect *room)
{
    gboolean is_shared = TRUE;

    for (guint i = 1; i < summaries->len; i++)
        is_shared &=
            g_strcmp0(summary_at(summaries, 0)->remark, summary_at(summaries, i)->remark) == 0;
    for (guint i = 0; i < (is_shared ? 1 : summaries->len); i++) {
        const MsCurve *curve = curve_at(summaries, i);
        const char *remark = summary_at(summaries, i)->remark;
        g_autofree char *named = g_strjoin(": ", curve->run_name, remark, NULL);

        if (remark)
            write_if_room(is_shared ? remark : named, MOST_REMARK_LINES, canvas, room);
    }
}

/* A run's key figures in a row, or those of several runs in a table. */
static void draw_summaries(const MsPlot *plot, MsCanvas *canvas, MsRect *bounds)
{
    g_autoptr(GPtrArray) summaries = list_summaries(plot);
    MsRect room = {bounds->x, bounds->y, bounds->width, bounds->height * SUMMARIES_SHARE};

    if (summaries->len == 0)
        return;
    if (summaries->len == 1) {
        draw_one(plot, summaries->pdata[0], canvas, &room);
    } else {
        draw_table(summaries, canvas, &room);
        draw_remarks(summaries, canvas, &room);
    }
    ms_rect_cut_top(bounds, room.y - bounds->y + ROW_GAP);
}

typedef struct {
    MsState state;
    MsTone tone;
    char *text;
    const char *whose; /* lent; NULL if the text says so */
} Line;

static void free_line(gpointer line)
{
    g_free(((Line *)line)->text);
    g_free(line);
}

static int put_gravest_first(gconstpointer a, gconstpointer b)
{
    return (int)(*(Line *const *)b)->state - (int)(*(Line *const *)a)->state;
}

static void add_line(GPtrArray *lines, Line line)
{
    g_ptr_array_add(lines, g_memdup2(&line, sizeof line));
}

/* Only a verdict is incomplete without the advice; beside a curve it would crowd out the plot. */
static void add_lines_of(GPtrArray *lines, const MsPlot *plot, const MsCurve *curve)
{
    g_autoptr(MsAssessment) assessment = ms_assess_run(curve->run);
    gboolean has_panel = curve->run->errors && curve->run == ms_plot_featured_curve(plot)->run;

    MS_EACH (MsTestVerdict, verdict, assessment->verdicts) {
        const char *words[] = {ms_verdict_subject(assessment, verdict), verdict->headline};

        if (!has_panel && !plot->view.hide_verdicts)
            add_line(lines, (Line){verdict->state, verdict->tone, ms_join_all(": ", words, 2),
                                   words[0] ? NULL : curve->run_name});
    }
    MS_EACH_IN (const MsRemark, remark, assessment->remarks)
        if (!plot->view.hide_remarks && !ms_remark_is_in_verdict(remark) &&
            (ms_remark_is_finding(remark) ||
             (remark->state >= MS_STATE_ATTENTION && remark->tone >= MS_TONE_WARNING)))
            add_line(lines, (Line){remark->state, remark->tone,
                                   ms_remark_describe(assessment, remark,
                                                      has_panel && !plot->view.hide_advice),
                                   curve->run_name});
}

/* What all the runs say stands once, and anything else says whose it is. */
static GPtrArray *list_lines(const MsPlot *plot)
{
    g_autoptr(GPtrArray) curves = ms_plot_list_remarked(plot);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(free_line);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *lines = g_ptr_array_new_with_free_func(free_line);

    MS_EACH_IN (const MsCurve, curve, curves)
        add_lines_of(all, plot, curve);
    MS_EACH_IN (const Line, line, all)
        g_hash_table_insert(
            counts, line->text,
            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, line->text)) + 1));
    MS_EACH_IN (const Line, line, all) {
        gboolean is_common =
            GPOINTER_TO_UINT(g_hash_table_lookup(counts, line->text)) >= curves->len;
        const char *words[] = {is_common ? NULL : line->whose, line->text};

        if (!is_common || g_hash_table_add(told, line->text))
            add_line(lines, (Line){line->state, line->tone, ms_join_all(" · ", words, 2), NULL});
    }
    g_ptr_array_sort(lines, put_gravest_first);
    return lines;
}

/* The height of the first `count`, with at most `lines` for each. */
static double measure_findings(const GPtrArray *findings, guint count, int lines, MsCanvas *canvas,
                               double width)
{
    double height = count < findings->len ? ms_canvas_line_height(canvas, MS_TEXT_SMALL) : 0;

    for (guint i = 0; i < count; i++) {
        const char *text = ((const Line *)findings->pdata[i])->text;
        MsLabel label = {.text = text, .max_width = width - INDENT, .max_lines = lines};

        height += ms_canvas_measure(canvas, &label).height + GAP;
    }
    return height;
}

/* Writes the runs' findings along the bottom of `bounds`, the gravest first, and takes that off. */
static void draw_findings(const MsPlot *plot, MsCanvas *canvas, MsRect *bounds)
{
    g_autoptr(GPtrArray) findings = list_lines(plot);
    double room = bounds->height * FINDINGS_SHARE;
    guint count =
        (guint)CLAMP(room / ms_canvas_line_height(canvas, MS_TEXT_SMALL), 0, findings->len);
    MsColour colour;
    MsLabel label = {.colour = &colour,
                     .x = bounds->x + INDENT,
                     .max_width = bounds->width - INDENT,
                     .max_lines = MOST_LINES_EACH};
    guint n_faults = 0;

    MS_EACH_IN (const Line, line, findings)
        n_faults += line->tone == MS_TONE_BAD;
    count = MAX(count, n_faults);
    /* Each is shortened before any is left out, and a fault never is. */
    while (count > 0 &&
           measure_findings(findings, count, label.max_lines, canvas, bounds->width) > room) {
        if (label.max_lines > 1)
            label.max_lines--;
        else if (count > n_faults)
            count--;
        else
            break;
    }
    if (count == 0)
        return;
    label.y = ms_rect_bottom(*bounds) -
              measure_findings(findings, count, label.max_lines, canvas, bounds->width);
    bounds->height = label.y - 2 * GAP - bounds->y;
    for (guint i = 0; i < count; i++) {
        const Line *line = findings->pdata[i];

        colour = ms_tone_colour(&canvas->theme, line->tone);
        label.text = line->text;
        ms_canvas_draw_dot(canvas, bounds->x, label.y, MS_TEXT_SMALL, colour);
        label.y += ms_canvas_write(canvas, &label).height + GAP;
    }
    if (count < findings->len)
        ms_canvas_write(canvas, &(MsLabel){ms_format_rest(findings->len - count).text, .x = label.x,
                                           .y = label.y});
}

void ms_remarks_draw(const MsPlot *plot, MsCanvas *canvas, MsRect *bounds)
{
    if (!plot->view.hide_remarks)
        draw_summaries(plot, canvas, bounds);
    /* No curve of a test for errors may lie under another's verdict without its own. */
    if (!plot->view.hide_remarks || ms_plot_featured_curve(plot)->run->errors)
        draw_findings(plot, canvas, bounds);
}
