#include "plot/matrix.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/statistics.h"
#include "engine/model/resolved.h"
#include "engine/model/test.h"
#include "plot/scale.h"

#include <glib/gi18n.h>
#include <math.h>

#define GAP 6
#define TICK_LENGTH 3
#define LEAST_AREA 24
#define TALLEST_CELL 200
/* Two columns fill a picture. */
#define WIDEST_CELL 480
#define SMALLEST_SEAMED_CELL 14
#define MOST_SHAPES 1024
#define LARGEST_IMAGE 2048
/* Viewers of SVG and PDF blur an image that they enlarge, so it comes enlarged to about this. */
#define SHARP_IMAGE 1024
#define BAR_WIDTH 14
#define N_STOPS 4
/* This share of the cells at either end is left off the scale if it lies that many times out. */
#define OUTLYING_SHARE 0.02
#define FAR_OUT 2
/* Such cells must still stand out from the rest. */
#define HEADROOM 1.25
/* A narrower scale would make a pattern of mere noise. */
#define LEAST_RATIO 1.25

/* Dark blue through teal to yellow: lightness rises all the way, so it reads without colour. */
static const double stops[N_STOPS][3] = {
    {0.15, 0.10, 0.40}, {0.17, 0.42, 0.57}, {0.22, 0.70, 0.48}, {0.98, 0.90, 0.20}};

MsRange ms_colour_scale_fit(const MsSeries *series)
{
    guint count = series->points->len;
    g_autofree double *values = g_new(double, count);
    double low, high, widening;
    MsRange range;

    if (count == 0)
        return (MsRange){0};
    for (guint i = 0; i < count; i++)
        values[i] = ms_series_point(series, i)->figures[MS_FIGURE_VALUE];
    ms_sort_doubles(values, count);
    low = ms_quantile(values, count, OUTLYING_SHARE);
    high = ms_quantile(values, count, 1 - OUTLYING_SHARE);
    /* A few low cells take little of a scale that reaches far above the next ones anyway. */
    range.min = values[0] * FAR_OUT < low && low * FAR_OUT > high
                    ? ms_round_significant(low / HEADROOM, 2)
                    : values[0];
    range.max = values[count - 1] > high * FAR_OUT ? ms_round_significant(high * HEADROOM, 2)
                                                   : values[count - 1];
    widening = sqrt(MAX(LEAST_RATIO * range.min / range.max, 1));
    return (MsRange){range.min / widening, range.max * widening};
}

static double fraction_of(MsRange range, double value)
{
    return (value - range.min) / (range.max - range.min);
}

static MsColour shade_of(MsRange range, double value)
{
    double position = CLAMP(fraction_of(range, value), 0, 0.9999) * (N_STOPS - 1);
    double share = position - floor(position);
    const double *from = stops[(int)position], *to = stops[(int)position + 1];

    return (MsColour){from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1]),
                      from[2] + share * (to[2] - from[2]), 1};
}

/* For text on that shade. */
static MsColour ink_on(MsRange range, double value)
{
    return fraction_of(range, value) > 0.55 ? (MsColour){0, 0, 0, 0.85} : (MsColour){1, 1, 1, 1};
}

static char *format_end(const char *sign, double value)
{
    return g_strconcat(sign, ms_format_number(ms_round_significant(value, 3)).text, NULL);
}

static double measure_colour_scale(MsRange range, MsCanvas *canvas)
{
    g_autofree char *low = format_end("≤ ", range.min);
    g_autofree char *high = format_end("≥ ", range.max);

    return 3 * GAP + BAR_WIDTH +
           MAX(ms_canvas_text_width(canvas, low, MS_TEXT_SMALL),
               ms_canvas_text_width(canvas, high, MS_TEXT_SMALL));
}

static void draw_bar(MsCanvas *canvas, MsRect bar)
{
    cairo_pattern_t *gradient = cairo_pattern_create_linear(0, ms_rect_bottom(bar), 0, bar.y);

    for (int i = 0; i < N_STOPS; i++)
        cairo_pattern_add_color_stop_rgb(gradient, i / (N_STOPS - 1.0), stops[i][0], stops[i][1],
                                         stops[i][2]);
    cairo_set_source(canvas->cr, gradient);
    cairo_rectangle(canvas->cr, bar.x, bar.y, bar.width, bar.height);
    cairo_fill(canvas->cr);
    cairo_pattern_destroy(gradient);
}

static void write_ends(MsRange range, const MsSeries *series, MsCanvas *canvas, MsRect bar)
{
    gboolean has_lower = FALSE, has_higher = FALSE;
    g_autofree char *low = NULL, *high = NULL;
    double x = ms_rect_right(bar) + GAP;

    MS_EACH (MsPoint, point, series->points) {
        has_lower |= point->figures[MS_FIGURE_VALUE] < range.min;
        has_higher |= point->figures[MS_FIGURE_VALUE] > range.max;
    }
    low = format_end(has_lower ? "≤ " : "", range.min);
    high = format_end(has_higher ? "≥ " : "", range.max);
    ms_canvas_write(canvas, &(MsLabel){high, MS_TEXT_SMALL, x, bar.y, .anchor_y = 0});
    ms_canvas_write(canvas, &(MsLabel){low, MS_TEXT_SMALL, x, ms_rect_bottom(bar), .anchor_y = 1});
}

static void write_ticks(MsRange range, MsCanvas *canvas, MsRect bar)
{
    double line = ms_canvas_line_height(canvas, MS_TEXT_SMALL), right = ms_rect_right(bar);
    g_autoptr(GArray) ticks =
        ms_scale_ticks(&(MsScale){MS_SCALE_LINEAR, range.min, range.max}, 2.5 * line / bar.height);

    MS_EACH (double, tick, ticks) {
        double y = ms_rect_bottom(bar) - fraction_of(range, *tick) * bar.height;

        if (MIN(y - bar.y, ms_rect_bottom(bar) - y) < 1.6 * line)
            continue;
        ms_canvas_rule(canvas, right, y, right + TICK_LENGTH, y, canvas->theme.dim_text);
        ms_canvas_write(canvas, &(MsLabel){ms_format_number(ms_round_significant(*tick, 6)).text,
                                           MS_TEXT_SMALL, right + GAP, y, .anchor_y = 0.5});
    }
}

/* Draws it to the right of `cells`. An end beyond which the series has values says so. */
static void draw_colour_scale(MsRange range, const MsSeries *series, MsCanvas *canvas, MsRect cells)
{
    MsRect bar = {ms_rect_right(cells) + 2 * GAP, cells.y, BAR_WIDTH, cells.height};

    draw_bar(canvas, bar);
    write_ends(range, series, canvas, bar);
    write_ticks(range, canvas, bar);
}

typedef struct {
    const MsSeries *series;
    GArray *columns, *rows; /* the distinct positions, in the order shown */
    GHashTable *places[2];  /* from a position to its column, and to its row */
    MsRange values;
    MsRect area;
} Map;

/* CPUs stand in the topology's order, which the run records, so that neighbours form blocks. */
static GArray *list_positions(const MsCurve *curve, gboolean rows)
{
    g_autoptr(GArray) cpus = ms_run_list_cpus(curve->run);
    GArray *positions = g_array_new(FALSE, FALSE, sizeof(double));

    if (cpus->len > 0 && ms_unit_find(curve->series->x_unit) == &ms_unit_cpus)
        MS_EACH (guint, cpu, cpus)
            g_array_append_vals(positions, &(double){*cpu}, 1);
    else
        MS_EACH (MsPoint, point, curve->series->points)
            ms_distinct_add(positions, rows ? point->y : point->x);
    return positions;
}

static GHashTable *index_places(const GArray *positions)
{
    GHashTable *places = g_hash_table_new(g_double_hash, g_double_equal);

    for (guint i = 0; i < positions->len; i++)
        g_hash_table_insert(places, &g_array_index(positions, double, i), GUINT_TO_POINTER(i));
    return places;
}

/* Both axes may have the same unit, which then does not tell their titles apart. */
static const char *title_axis(const MsCurve *curve, gboolean rows)
{
    const MsTest *test = ms_run_find_test(curve->run);
    const char *symbol = rows ? curve->series->y_unit : curve->series->x_unit;

    if (test) {
        const MsAxis *axis = rows ? &test->y : &test->x;

        if (axis->unit && g_str_equal(axis->unit->symbol, symbol))
            return _(axis->title);
    }
    return ms_axis_title(curve->run->test, symbol);
}

/* FALSE if the run does not list the point's CPUs. */
static gboolean find_cell(const Map *map, const MsPoint *point, guint *column, guint *row)
{
    gpointer across, down;

    if (!g_hash_table_lookup_extended(map->places[0], &point->x, NULL, &across) ||
        !g_hash_table_lookup_extended(map->places[1], &point->y, NULL, &down))
        return FALSE;
    *column = GPOINTER_TO_UINT(across);
    *row = GPOINTER_TO_UINT(down);
    return TRUE;
}

/* Three digits, as the fourth would be noise and the room is scarce. */
static MsText format_cell(double value)
{
    double rounded = ms_round_significant(value, 3);
    MsText text = ms_format_figure(rounded);

    if (rounded >= 100)
        return ms_format_number(round(value));
    /* That has four digits, of which the last is now 0. */
    text.text[strlen(text.text) - 1] = '\0';
    return text;
}

static gboolean has_seams(const Map *map)
{
    return MIN(map->area.width / map->columns->len, map->area.height / map->rows->len) >=
           SMALLEST_SEAMED_CELL;
}

static void draw_cell(const Map *map, MsCanvas *canvas, const MsPoint *point, gboolean with_value)
{
    double width = map->area.width / map->columns->len, height = map->area.height / map->rows->len;
    double value = point->figures[MS_FIGURE_VALUE], x, y;
    double seam = has_seams(map);
    MsColour ink = ink_on(map->values, value);
    guint column, row;

    if (!find_cell(map, point, &column, &row))
        return;
    x = map->area.x + width * column;
    y = map->area.y + height * row;
    ms_canvas_fill(canvas,
                   (MsRect){floor(x), floor(y), floor(x + width) - floor(x) - seam,
                            MAX(floor(y + height) - floor(y) - seam, 1)},
                   shade_of(map->values, value), 1);
    if (with_value)
        ms_canvas_write(canvas, &(MsLabel){format_cell(value).text, MS_TEXT_SMALL, x + width / 2,
                                           y + height / 2, 0.5, 0.5, width, .colour = &ink});
}

static guint32 pack_pixel(MsColour colour)
{
    return 0xff000000U | (guint32)(colour.red * 255) << 16 | (guint32)(colour.green * 255) << 8 |
           (guint32)(colour.blue * 255);
}

/* Each cell is a square of `side` pixels. */
static cairo_surface_t *render_cells(const Map *map, guint side)
{
    cairo_surface_t *image = cairo_image_surface_create(
        CAIRO_FORMAT_ARGB32, (int)(map->columns->len * side), (int)(map->rows->len * side));
    guint32 *pixels = (guint32 *)cairo_image_surface_get_data(image);
    gsize stride = (gsize)cairo_image_surface_get_stride(image) / sizeof *pixels;
    guint column, row;

    MS_EACH (MsPoint, point, map->series->points) {
        guint32 pixel = pack_pixel(shade_of(map->values, point->figures[MS_FIGURE_VALUE]));

        if (!pixels || !find_cell(map, point, &column, &row))
            continue;
        for (gsize i = 0; i < (gsize)side * side; i++)
            pixels[((gsize)row * side + i / side) * stride + (gsize)column * side + i % side] =
                pixel;
    }
    cairo_surface_mark_dirty(image);
    return image;
}

/* A page that saves bytes tells the browser itself not to blur. */
static gboolean may_be_blurred(const MsCanvas *canvas)
{
    cairo_surface_type_t type = cairo_surface_get_type(cairo_get_target(canvas->cr));

    return !canvas->saves_bytes &&
           (type == CAIRO_SURFACE_TYPE_SVG || type == CAIRO_SURFACE_TYPE_PDF);
}

/* One image, where a shape for each cell would take megabytes and stall the window. */
static void paint_cells(const Map *map, MsCanvas *canvas)
{
    guint longer = MAX(map->columns->len, map->rows->len);
    guint side = may_be_blurred(canvas) ? MAX(SHARP_IMAGE / longer, 1) : 1;
    cairo_surface_t *image = render_cells(map, side);
    double width = map->area.width / map->columns->len, height = map->area.height / map->rows->len;

    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, map->area.x, map->area.y);
    cairo_scale(canvas->cr, width / side, height / side);
    cairo_set_source_surface(canvas->cr, image, 0, 0);
    /* Cells smaller than a pixel must blend, or whole rows would vanish. */
    if (MIN(width, height) >= 1)
        cairo_pattern_set_filter(cairo_get_source(canvas->cr), CAIRO_FILTER_NEAREST);
    cairo_paint(canvas->cr);
    cairo_restore(canvas->cr);
    cairo_surface_destroy(image);
}

static gboolean has_room_for_values(const Map *map, MsCanvas *canvas)
{
    MsText widest = format_cell(map->values.max);
    double needed = MAX(ms_canvas_text_width(canvas, widest.text, MS_TEXT_SMALL),
                        ms_canvas_text_width(canvas, "88.8", MS_TEXT_SMALL));

    return map->area.width / map->columns->len > needed + GAP &&
           map->area.height / map->rows->len > ms_canvas_line_height(canvas, MS_TEXT_SMALL);
}

static void draw_cells(const Map *map, MsCanvas *canvas)
{
    gboolean with_values = has_room_for_values(map, canvas);

    if (!with_values && (!has_seams(map) || map->series->points->len > MOST_SHAPES) &&
        MAX(map->columns->len, map->rows->len) <= LARGEST_IMAGE) {
        paint_cells(map, canvas);
        return;
    }
    MS_EACH (MsPoint, point, map->series->points)
        draw_cell(map, canvas, point, with_values);
}

/* Every `step`th position gets a label. Those that skip some get air around them, and a tick. */
static guint choose_step(double pitch, double room)
{
    guint step = 1;

    while (step * pitch < (step > 1 ? 1.4 * room : room))
        step *= 2;
    return step;
}

static void write_positions(const Map *map, MsCanvas *canvas, gboolean rows, guint step)
{
    const GArray *positions = rows ? map->rows : map->columns;
    double pitch = (rows ? map->area.height : map->area.width) / positions->len;
    double left = map->area.x, bottom = ms_rect_bottom(map->area);

    for (guint i = 0; i < positions->len; i += step) {
        MsText text = ms_format_position(g_array_index(positions, double, i),
                                         rows ? map->series->y_unit : map->series->x_unit);
        double x = left + (i + 0.5) * pitch, y = map->area.y + (i + 0.5) * pitch;
        MsLabel beside = {text.text, MS_TEXT_SMALL, left - GAP, y, 1, .anchor_y = 0.5};
        MsLabel below = {text.text, MS_TEXT_SMALL, x, bottom + TICK_LENGTH, .anchor_x = 0.5};

        ms_canvas_write(canvas, rows ? &beside : &below);
        if (step > 1 && rows)
            ms_canvas_rule(canvas, left - TICK_LENGTH, y, left, y, canvas->theme.dim_text);
        else if (step > 1)
            ms_canvas_rule(canvas, x, bottom, x, bottom + TICK_LENGTH, canvas->theme.dim_text);
    }
}

/* In the order of the topology, the last position need not be the largest. */
static double width_of_largest(MsCanvas *canvas, const GArray *positions, const char *unit)
{
    double largest = 0;

    MS_EACH (double, position, positions)
        largest = MAX(largest, *position);
    return ms_canvas_text_width(canvas, ms_format_position(largest, unit).text, MS_TEXT_SMALL);
}

/* A square map has the same labels on both axes, so that its diagonal can be followed. */
static void write_axes(const Map *map, const MsCurve *curve, MsCanvas *canvas, double left)
{
    double line = ms_canvas_line_height(canvas, MS_TEXT_SMALL);
    guint down = choose_step(map->area.height / map->rows->len, line);
    guint across = choose_step(map->area.width / map->columns->len,
                               width_of_largest(canvas, map->columns, map->series->x_unit) + GAP);

    if (map->rows->len == map->columns->len)
        down = across = MAX(down, across);
    write_positions(map, canvas, TRUE, down);
    write_positions(map, canvas, FALSE, across);
    ms_canvas_write(canvas, &(MsLabel){title_axis(curve, FALSE), MS_TEXT_SMALL,
                                       map->area.x + map->area.width / 2,
                                       ms_rect_bottom(map->area) + 2 * line + GAP, 0.5, 1,
                                       .max_width = map->area.width});
    ms_canvas_write(canvas, &(MsLabel){title_axis(curve, TRUE), MS_TEXT_SMALL, left,
                                       map->area.y + map->area.height / 2, 0.5, 0, map->area.height,
                                       .upright = TRUE});
}

MsRect ms_matrix_draw(const MsCurve *curve, MsRange values, MsCanvas *canvas, MsRect bounds)
{
    const MsSeries *series = curve->series;
    g_autoptr(GArray) columns = list_positions(curve, FALSE);
    g_autoptr(GArray) rows = list_positions(curve, TRUE);
    g_autoptr(GHashTable) column_places = index_places(columns);
    g_autoptr(GHashTable) row_places = index_places(rows);
    g_autofree char *name = g_strdup_printf("%s (%s)", curve->name, series->unit);
    double line = ms_canvas_line_height(canvas, MS_TEXT_SMALL), left;
    Map map = {series,
               columns,
               rows,
               {column_places, row_places},
               values.max > values.min ? values : ms_colour_scale_fit(series),
               bounds};

    ms_canvas_write_at_top(canvas, (MsLabel){name, .style = MS_TEXT_BODY}, 2 * GAP, &map.area);
    if (series->points->len == 0)
        return (MsRect){0};
    left = line + 2 * GAP + width_of_largest(canvas, rows, series->y_unit);
    map.area = (MsRect){bounds.x + left, map.area.y,
                        bounds.width - left - measure_colour_scale(map.values, canvas),
                        floor(map.area.height - 2 * line - GAP)};
    map.area.width = MIN(map.area.width, columns->len * WIDEST_CELL);
    map.area.height = MIN(map.area.height, rows->len * TALLEST_CELL);
    if (map.area.width < LEAST_AREA || map.area.height < 2 * line)
        return (MsRect){0};
    draw_cells(&map, canvas);
    write_axes(&map, curve, canvas, bounds.x);
    draw_colour_scale(map.values, series, canvas, map.area);
    return map.area;
}

void ms_matrix_draw_readout(const MsCurve *curve, MsCanvas *canvas, MsRect cells, double x,
                            double y)
{
    g_autoptr(GArray) columns = list_positions(curve, FALSE);
    g_autoptr(GArray) rows = list_positions(curve, TRUE);
    double width = cells.width / columns->len, height = cells.height / rows->len;
    double column = floor((x - cells.x) / width), row = floor((y - cells.y) / height);
    const MsSeries *series = curve->series;
    g_autofree char *text = NULL;
    const MsPoint *point;
    MsLabel label = {.style = MS_TEXT_BODY,
                     .x = x,
                     .y = y + (row * 2 < rows->len ? 30 : -24),
                     .anchor_x = (x - cells.x) / cells.width,
                     .anchor_y = 0.5};
    MsRect box;

    if (!(column >= 0 && column < columns->len && row >= 0 && row < rows->len))
        return;
    point = ms_series_find(series, g_array_index(columns, double, (guint)column),
                           g_array_index(rows, double, (guint)row));
    if (!point)
        return;
    label.text = text = g_strdup_printf(
        "%s %s – %s %s:  %s %s  (%s–%s)", title_axis(curve, TRUE), ms_format_number(point->y).text,
        title_axis(curve, FALSE), ms_format_number(point->x).text,
        ms_format_figure(point->figures[MS_FIGURE_VALUE]).text, series->unit,
        ms_format_figure(point->low).text, ms_format_figure(point->high).text);
    box = ms_canvas_measure(canvas, &label);
    cairo_rectangle(canvas->cr, cells.x + column * width, cells.y + row * height, width, height);
    cairo_set_line_width(canvas->cr, 2);
    ms_set_colour(canvas->cr, canvas->theme.text, 1);
    cairo_stroke(canvas->cr);
    ms_canvas_fill_rounded(
        canvas, (MsRect){box.x - GAP, box.y - GAP, box.width + 2 * GAP, box.height + 2 * GAP}, GAP,
        canvas->theme.background, 0.95);
    ms_canvas_write(canvas, &label);
}
