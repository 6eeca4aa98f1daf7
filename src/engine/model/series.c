#include "engine/model/series.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/statistics.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>
#include <math.h>

#define KEPT_DIGITS 6

const MsFigureInfo ms_figures[MS_N_FIGURES] = {
    [MS_FIGURE_VALUE] = {"value", NULL},
    [MS_FIGURE_CYCLES] = {"cycles", N_("cycles")},
    [MS_FIGURE_BYTES_PER_CYCLE] = {"bytes_per_cycle", N_("B/cycle")},
    [MS_FIGURE_INSTRUCTIONS_PER_CYCLE] = {"instructions_per_cycle", N_("instr/cycle")},
};

static void clear_mark(gpointer data)
{
    g_free(((MsMark *)data)->name);
}

MsSeries *ms_series_new(const char *label, const char *x_unit, const char *unit)
{
    MsSeries *series = g_new0(MsSeries, 1);

    ms_set_text(&series->label, label);
    ms_set_text(&series->x_unit, x_unit);
    ms_set_text(&series->unit, unit);
    series->points = g_array_new(FALSE, FALSE, sizeof(MsPoint));
    series->marks = g_array_new(FALSE, FALSE, sizeof(MsMark));
    g_array_set_clear_func(series->marks, clear_mark);
    series->levels = g_array_new(FALSE, FALSE, sizeof(MsLevel));
    return series;
}

MsSeries *ms_series_copy(const MsSeries *series)
{
    MsSeries *copy = ms_series_new(series->label, series->x_unit, series->unit);

    copy->key = g_strdup(series->key);
    copy->y_unit = g_strdup(series->y_unit);
    g_array_append_vals(copy->points, series->points->data, series->points->len);
    g_array_append_vals(copy->levels, series->levels->data, series->levels->len);
    MS_EACH (MsMark, mark, series->marks)
        ms_series_add_mark(copy, mark->name, mark->x);
    return copy;
}

void ms_series_free(MsSeries *series)
{
    g_free(series->key);
    g_free(series->label);
    g_free(series->x_unit);
    g_free(series->y_unit);
    g_free(series->unit);
    g_array_unref(series->points);
    g_array_unref(series->marks);
    g_array_unref(series->levels);
    g_free(series);
}

static gboolean is_plausible(double figure)
{
    return figure == 0 || (figure >= 1e-15 && figure <= 1e18);
}

gboolean ms_point_check(const MsPoint *point, GError **error)
{
    gboolean plausible = is_plausible(point->x) && is_plausible(point->y) &&
                         is_plausible(point->low) && is_plausible(point->high) &&
                         point->figures[MS_FIGURE_VALUE] > 0 && point->margin >= 0 &&
                         point->margin <= MS_WIDEST_MARGIN;

    for (MsFigure figure = 0; figure < MS_N_FIGURES; figure++)
        plausible = plausible && is_plausible(point->figures[figure]);
    return plausible || ms_fail(error, MS_ERROR_BAD_FILE,
                                _("a point has a missing, negative or impossible figure"));
}

MsPoint ms_points_sum_up(const MsPoint *points, guint count)
{
    g_autofree double *values = g_new(double, count);
    MsPoint sum = {.x = points[0].x, .y = points[0].y};

    for (guint i = 0; i < count; i++)
        sum.samples += points[i].samples;
    /* The value comes last, and so stays sorted. */
    for (int figure = MS_N_FIGURES; figure-- > 0;) {
        for (guint i = 0; i < count; i++)
            values[i] = points[i].figures[figure];
        sum.figures[figure] = ms_round_significant(ms_median(values, count), KEPT_DIGITS);
    }
    sum.low = ms_round_significant(ms_quantile(values, count, 0.25), KEPT_DIGITS);
    sum.high = ms_round_significant(ms_quantile(values, count, 0.75), KEPT_DIGITS);
    return sum;
}

int ms_point_compare_positions(gconstpointer a, gconstpointer b)
{
    const MsPoint *left = a, *right = b;

    if (left->x != right->x)
        return (left->x > right->x) - (left->x < right->x);
    return (left->y > right->y) - (left->y < right->y);
}

static int compare_positions_then_values(gconstpointer a, gconstpointer b)
{
    double left = ((const MsPoint *)a)->figures[MS_FIGURE_VALUE],
           right = ((const MsPoint *)b)->figures[MS_FIGURE_VALUE];
    int order = ms_point_compare_positions(a, b);

    return order ? order : (left > right) - (left < right);
}

void ms_series_settle(MsSeries *series)
{
    guint kept = 0;

    g_array_sort(series->points, compare_positions_then_values);
    for (guint first = 0, end = 0; first < series->points->len; first = end) {
        MsPoint merged;

        while (end < series->points->len &&
               ms_point_compare_positions(ms_series_point(series, first),
                                          ms_series_point(series, end)) == 0)
            end++;
        merged = *ms_series_point(series, first + (end - first - 1) / 2);
        merged.low = ms_series_point(series, first)->low;
        merged.high = ms_series_point(series, end - 1)->high;
        merged.samples = MAX(merged.samples, end - first);
        *ms_series_point(series, kept++) = merged;
    }
    g_array_set_size(series->points, kept);
}

guint ms_series_find_place(const MsSeries *series, double x, double y)
{
    const MsPoint *point = &(MsPoint){.x = x, .y = y};
    guint first = 0, last = series->points->len;

    while (first < last) {
        guint middle = first + (last - first) / 2;

        if (ms_point_compare_positions(ms_series_point(series, middle), point) < 0)
            first = middle + 1;
        else
            last = middle;
    }
    return first;
}

const MsPoint *ms_series_find(const MsSeries *series, double x, double y)
{
    guint place = ms_series_find_place(series, x, y);
    const MsPoint *point = place < series->points->len ? ms_series_point(series, place) : NULL;

    return point && point->x == x && point->y == y ? point : NULL;
}

void ms_series_put(MsSeries *series, const MsPoint *point)
{
    guint place = ms_series_find_place(series, point->x, point->y);

    if (place < series->points->len &&
        ms_point_compare_positions(ms_series_point(series, place), point) == 0)
        *ms_series_point(series, place) = *point;
    else
        g_array_insert_vals(series->points, place, point, 1);
}

void ms_series_remove(MsSeries *series, double x, double y)
{
    if (ms_series_find(series, x, y))
        g_array_remove_index(series->points, ms_series_find_place(series, x, y));
}

gboolean ms_series_read_at(const MsSeries *series, double x, MsPoint *point)
{
    guint place = ms_series_find_place(series, x, 0);
    const MsPoint *before, *after;
    double share;

    if (place == series->points->len)
        return FALSE;
    after = ms_series_point(series, place);
    *point = *after;
    if (after->x == x || place == 0)
        return after->x == x;
    before = after - 1;
    share = before->x > 0 ? log(x / before->x) / log(after->x / before->x)
                          : (x - before->x) / (after->x - before->x);
    *point = (MsPoint){.x = x,
                       .low = before->low + share * (after->low - before->low),
                       .high = before->high + share * (after->high - before->high),
                       .margin = MAX(before->margin, after->margin)};
    for (int i = 0; i < MS_N_FIGURES; i++)
        point->figures[i] = before->figures[i] + share * (after->figures[i] - before->figures[i]);
    return TRUE;
}

void ms_series_add_mark(MsSeries *series, const char *name, double x)
{
    MsMark mark = {g_utf8_make_valid(name, -1), x};

    g_array_append_val(series->marks, mark);
}

gboolean ms_series_has_figure(const MsSeries *series, MsFigure figure)
{
    return figure == MS_FIGURE_VALUE ||
           (series->points->len > 0 && ms_series_point(series, 0)->figures[figure] > 0);
}

gboolean ms_series_share_axes(const MsSeries *a, const MsSeries *b)
{
    return g_str_equal(a->x_unit, b->x_unit) && g_str_equal(a->unit, b->unit) &&
           g_strcmp0(a->y_unit, b->y_unit) == 0;
}

const char *ms_series_figure_unit(const MsSeries *series, MsFigure figure)
{
    return figure == MS_FIGURE_VALUE ? series->unit : _(ms_figures[figure].unit);
}

void ms_point_spread(const MsPoint *point, MsFigure figure, double *low, double *high)
{
    double scale = point->figures[figure] / point->figures[MS_FIGURE_VALUE];

    *low = point->low * scale;
    *high = point->high * scale;
}
