#include "plot/ranking.h"

#include "config.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>
#include <math.h>

#define HEADING_HEIGHT 26
#define LEAST_ROW_HEIGHT 21
#define USUAL_ROW_HEIGHT 26
#define MOST_ROW_HEIGHT 40
#define BAR_SHARE 0.7
#define BAR_RADIUS 3
#define GAP 8
#define MOST_NAME_SHARE 0.32
#define MOST_VERDICT_SHARE 0.26
#define WHISKER_HEIGHT 7
/* A very wide margin must not squeeze every bar. */
#define MOST_OVERSHOOT 1.25
#define UNPROVEN_OPACITY 0.4

/* Larger pictures are one of this area magnified. */
#define NATURAL_AREA (1000.0 * 562)
#define LEAST_ZOOM_SHARE 0.62
#define LEAST_PANEL_WIDTH 400
#define FRAME_HEIGHT 130
#define BODY_PIXELS 14
#define MARGIN 24

/* Where the parts of each row begin. */
typedef struct {
    MsRect bounds;
    double name_width, verdict_width;
    double bar_x, bar_width, end; /* `end` is the value at the full width */
    double row_height;
} RowLayout;

double ms_ranking_height(guint n_bars)
{
    return HEADING_HEIGHT + n_bars * USUAL_ROW_HEIGHT;
}

/* The best trial keeps the last place that there is. */
static GPtrArray *pick_bars(const MsRanking *ranking, guint room)
{
    GPtrArray *shown = g_ptr_array_new();

    MS_EACH (MsRankedBar, bar, ranking->bars) {
        if (shown->len < room)
            g_ptr_array_add(shown, (gpointer)bar);
        else if (bar->is_best && room > 0)
            shown->pdata[room - 1] = (gpointer)bar;
    }
    return shown;
}

static MsLabel label_value(const MsRankedBar *bar)
{
    return (MsLabel){bar->text, bar->is_best ? MS_TEXT_STRONG : MS_TEXT_BODY, .anchor_y = 0.5,
                     .small_from = bar->margin_start};
}

static RowLayout lay_out(const GPtrArray *bars, MsCanvas *canvas, MsRect bounds, guint n_rows)
{
    RowLayout layout = {bounds, .row_height = fmin(floor(bounds.height / n_rows), MOST_ROW_HEIGHT)};
    double value_width = 0, largest = 0;

    MS_EACH_IN (const MsRankedBar, bar, bars) {
        MsLabel value = label_value(bar);

        layout.name_width =
            fmax(layout.name_width, ms_canvas_text_width(canvas, bar->name, value.style) + 1);
        layout.verdict_width = fmax(layout.verdict_width,
                                    ms_canvas_text_width(canvas, bar->verdict, MS_TEXT_SMALL) + 1);
        value_width = fmax(value_width, ms_canvas_measure(canvas, &value).width);
        largest = fmax(largest, bar->value);
        layout.end = fmax(layout.end, bar->high);
    }
    layout.end = largest > 0 ? fmin(layout.end, MOST_OVERSHOOT * largest) : 1;
    layout.name_width = fmin(layout.name_width, MOST_NAME_SHARE * bounds.width);
    layout.verdict_width = fmin(layout.verdict_width, MOST_VERDICT_SHARE * bounds.width);
    layout.bar_x = bounds.x + layout.name_width + GAP;
    layout.bar_width = fmax(
        ms_rect_right(bounds) - layout.bar_x - value_width - layout.verdict_width - 2 * GAP, 1);
    return layout;
}

/* Bars start at zero, as any other start would overstate the differences. */
static double place(const RowLayout *layout, double value)
{
    return layout->bar_x + layout->bar_width * CLAMP(value / layout->end, 0, 1);
}

static void draw_whisker(MsCanvas *canvas, double left, double right, double y)
{
    MsColour colour = canvas->theme.text;

    ms_canvas_fill(canvas, (MsRect){left, y - 0.5, right - left, 1}, colour, 0.8);
    ms_canvas_fill(canvas, (MsRect){left - 0.5, y - WHISKER_HEIGHT / 2.0, 1, WHISKER_HEIGHT},
                   colour, 0.8);
    ms_canvas_fill(canvas, (MsRect){right - 0.5, y - WHISKER_HEIGHT / 2.0, 1, WHISKER_HEIGHT},
                   colour, 0.8);
}

static void draw_bar(const MsRankedBar *bar, MsCanvas *canvas, const RowLayout *layout, double y)
{
    MsColour tone = ms_tone_colour(&canvas->theme, bar->tone);
    double height = round(BAR_SHARE * layout->row_height);
    double width = fmax(place(layout, bar->value) - layout->bar_x, 1);
    MsLabel value = label_value(bar);
    MsRect written;

    ms_canvas_write(canvas, &(MsLabel){bar->name, value.style, layout->bar_x - GAP, y, 1, 0.5,
                                       .max_width = layout->name_width});
    ms_canvas_fill_rounded(canvas, (MsRect){layout->bar_x, y - height / 2, width, height},
                           fmin(BAR_RADIUS, width / 2),
                           bar->tone == MS_TONE_PLAIN ? canvas->theme.curves[0] : tone,
                           bar->tone == MS_TONE_PLAIN || bar->is_best ? 1 : UNPROVEN_OPACITY);
    if (bar->high > bar->low)
        draw_whisker(canvas, place(layout, bar->low), place(layout, bar->high), y);
    value.x = place(layout, bar->high) + GAP;
    value.y = y;
    written = ms_canvas_write(canvas, &value);
    if (*bar->verdict)
        ms_canvas_write(canvas,
                        &(MsLabel){bar->verdict, MS_TEXT_SMALL, ms_rect_right(written) + GAP, y, 0,
                                   0.5, .max_width = layout->verdict_width, .colour = &tone});
}

static void draw_heading(const MsRanking *ranking, MsCanvas *canvas, MsRect *bounds)
{
    g_autofree char *title = ms_one_line(ranking->title);
    g_autofree char *text = g_strconcat(title, "   ", ranking->subtitle, NULL);

    ms_canvas_write(canvas, &(MsLabel){text, MS_TEXT_STRONG, bounds->x, bounds->y,
                                       .max_width = bounds->width, .small_from = strlen(title)});
    ms_rect_cut_top(bounds, HEADING_HEIGHT);
}

void ms_ranking_draw(const MsRanking *ranking, MsCanvas *canvas, MsRect bounds)
{
    guint n_rows =
        (guint)CLAMP((bounds.height - HEADING_HEIGHT) / LEAST_ROW_HEIGHT, 0, ranking->bars->len);
    g_autoptr(GPtrArray) bars =
        pick_bars(ranking, n_rows - (n_rows > 1 && n_rows < ranking->bars->len));
    RowLayout layout;
    double y;

    draw_heading(ranking, canvas, &bounds);
    if (n_rows == 0)
        return;
    layout = lay_out(bars, canvas, bounds, n_rows);
    y = bounds.y + layout.row_height / 2;
    MS_EACH_IN (const MsRankedBar, bar, bars) {
        draw_bar(bar, canvas, &layout, y);
        y += layout.row_height;
    }
    if (bars->len < n_rows)
        ms_canvas_write(canvas, &(MsLabel){ms_format_rest(ranking->bars->len - bars->len).text,
                                           MS_TEXT_SMALL, layout.bar_x, y, .anchor_y = 0.5});
}

static guint count_columns(guint n_panels, double width)
{
    return (guint)CLAMP(floor(width / LEAST_PANEL_WIDTH), 1, n_panels > 4 ? 3 : MIN(n_panels, 2));
}

/* Text shrinks to make room for more bars, but only so far. */
static double choose_zoom(const MsPicture *picture, const GPtrArray *rankings)
{
    double widest = fmin(sqrt((double)picture->width * picture->height / NATURAL_AREA),
                         (double)picture->width / (LEAST_PANEL_WIDTH + 4 * MARGIN));
    guint n_columns = count_columns(rankings->len, picture->width / widest), n_bars = 0;
    double n_lines = ceil((double)rankings->len / n_columns);

    MS_EACH_IN (const MsRanking, ranking, rankings)
        n_bars = MAX(n_bars, ranking->bars->len);
    return CLAMP(picture->height / (FRAME_HEIGHT + n_lines * (ms_ranking_height(n_bars) + MARGIN)),
                 LEAST_ZOOM_SHARE * widest, widest);
}

static void draw_panels(const GPtrArray *rankings, MsCanvas *canvas, MsRect bounds)
{
    guint n_columns = count_columns(rankings->len, bounds.width);
    double width = floor((bounds.width + MARGIN) / n_columns);
    double height = floor((bounds.height + MARGIN) / ceil((double)rankings->len / n_columns));

    for (guint i = 0; i < rankings->len; i++) {
        guint column = i % n_columns, line = i / n_columns;

        ms_ranking_draw(rankings->pdata[i], canvas,
                        (MsRect){bounds.x + column * width, bounds.y + line * height,
                                 width - MARGIN, height - MARGIN});
    }
}

static void draw_picture(const MsPicture *picture, cairo_t *cr)
{
    double zoom = choose_zoom(picture, picture->subject);
    MsRect bounds = {MARGIN, MARGIN, floor(picture->width / zoom) - 2 * MARGIN,
                     floor(picture->height / zoom) - 2 * MARGIN};
    g_autofree char *footer =
        g_strconcat("Memscope " MS_VERSION "  ·  ", _("± holds 19 repeats in 20"), NULL);
    g_autoptr(MsCanvas) canvas = ms_picture_start(picture, cr, zoom, BODY_PIXELS);

    if (!picture->hide_footer)
        bounds.height -= ms_canvas_write(canvas, &(MsLabel){footer, MS_TEXT_SMALL, bounds.x,
                                                            ms_rect_bottom(bounds) + GAP, 0, 1,
                                                            .max_width = bounds.width})
                             .height;
    if (*picture->title)
        ms_canvas_write_at_top(canvas, (MsLabel){picture->title, .style = MS_TEXT_TITLE}, 2,
                               &bounds);
    if (*picture->subtitle)
        ms_canvas_write_at_top(canvas, (MsLabel){picture->subtitle, .max_lines = 1}, 0, &bounds);
    ms_rect_cut_top(&bounds, 2 * GAP);
    draw_panels(picture->subject, canvas, bounds);
}

GBytes *ms_picture_render_rankings(const MsSideBySide *side_by_side, const MsOptions *options,
                                   MsPictureFormat format, GError **error)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(MsReport) report = ms_report_of_side_by_side(side_by_side);
    MsPicture picture = ms_picture_from_options(options, none);

    if (report->rankings->len == 0) {
        g_set_error(
            error, MS_ERROR, MS_ERROR_USAGE,
            _("These results have no figure in common to draw; choose results of one kind"));
        return NULL;
    }
    picture.subject = report->rankings;
    picture.title = picture.title ? picture.title : report->title;
    if (!picture.subtitle)
        picture.subtitle = report->subtitle ? report->subtitle : "";
    return ms_picture_render_with(&picture, draw_picture, format, error);
}
