#include "plot/spread.h"

#include "engine/base/each.h"
#include "plot/scale.h"

#include <glib/gi18n.h>
#include <math.h>

#define BAR_WIDTH 5
#define LEAST_BAR_HEIGHT 5
#define DOT_RADIUS 4
#define GAP 4
#define LEAST_TICK_GAP 56
#define WIDEST_NAME 110
#define MOST_NAMES_TRIED 50
/* Of the span, on each side, and the least span as a share of the median. */
#define AIR 0.08
#define LEAST_SPAN 0.04

typedef struct {
    MsCanvas *canvas;
    MsScale scale;
    MsRect area;
    GArray *texts; /* MsRect */
} Drawing;

static MsScale choose_scale(const MsSpread *spread)
{
    double marks[] = {spread->floor, spread->ceiling, spread->odd_beyond};
    double least = spread->median * (1 - LEAST_SPAN / 2),
           most = spread->median * (1 + LEAST_SPAN / 2);

    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        least = fmin(least, marks[i]);
        most = fmax(most, marks[i]);
    }
    MS_EACH (double, value, spread->values) {
        least = fmin(least, *value);
        most = fmax(most, *value);
    }
    MS_EACH (MsOutlier, outlier, spread->outliers) {
        least = fmin(least, outlier->value);
        most = fmax(most, outlier->value);
    }
    return (MsScale){MS_SCALE_LINEAR, least - AIR * (most - least), most + AIR * (most - least)};
}

static double place(const Drawing *self, double value)
{
    return self->area.x + self->area.width * ms_scale_fraction(&self->scale, value);
}

/* Centred on its place but kept within the sides. FALSE if an earlier text is in the way. */
static gboolean write_if_free(const Drawing *self, MsLabel label)
{
    MsRect box;

    label.style = MS_TEXT_SMALL;
    label.max_width = WIDEST_NAME;
    box = ms_canvas_measure(self->canvas, &label);
    label.x = box.x =
        fmax(fmin(label.x - box.width / 2, ms_rect_right(self->area) - box.width), self->area.x);
    MS_EACH (MsRect, other, self->texts)
        if (box.x < ms_rect_right(*other) + GAP && other->x < ms_rect_right(box) + GAP &&
            box.y < ms_rect_bottom(*other) - 1 && other->y < ms_rect_bottom(box) - 1)
            return FALSE;
    ms_canvas_write(self->canvas, &label);
    g_array_append_val(self->texts, box);
    return TRUE;
}

static void draw_axis(const Drawing *self)
{
    g_autoptr(GArray) ticks = ms_scale_ticks(&self->scale, LEAST_TICK_GAP / self->area.width);
    double y = ms_rect_bottom(self->area);
    MsColour colour = self->canvas->theme.axis;

    ms_canvas_rule(self->canvas, self->area.x, y, ms_rect_right(self->area), y, colour);
    MS_EACH (double, tick, ticks) {
        MsText number = ms_format_number(ms_round_significant(*tick, 6));

        if (*tick >= 0 &&
            write_if_free(self, (MsLabel){number.text, .x = place(self, *tick), .y = y + GAP}))
            ms_canvas_rule(self->canvas, place(self, *tick), y, place(self, *tick), y + GAP,
                           colour);
    }
}

static void draw_bars(const Drawing *self, const GArray *values)
{
    guint n_bars = (guint)(self->area.width / BAR_WIDTH) + 1, most = 0;
    g_autofree guint *counts = g_new0(guint, n_bars);

    MS_EACH (double, value, values) {
        guint bar =
            (guint)fmin(fmax((place(self, *value) - self->area.x) / BAR_WIDTH, 0), n_bars - 1);

        counts[bar]++;
        most = MAX(most, counts[bar]);
    }
    for (guint i = 0; i < n_bars; i++) {
        double height = fmax(self->area.height * counts[i] / MAX(most, 3), LEAST_BAR_HEIGHT);

        if (counts[i] > 0)
            ms_canvas_fill(self->canvas,
                           (MsRect){self->area.x + i * BAR_WIDTH,
                                    ms_rect_bottom(self->area) - height, BAR_WIDTH - 1, height},
                           self->canvas->theme.curves[0], 1);
    }
}

/* `value` may be NaN. */
static void draw_line(const Drawing *self, double value, const char *name, MsColour colour)
{
    g_autofree char *text =
        isfinite(value) ? g_strjoin(" ", name, ms_format_number(value).text, NULL) : NULL;
    double x = place(self, value);

    if (!text)
        return;
    ms_canvas_fill(self->canvas,
                   (MsRect){x - 0.75, self->area.y - GAP / 2.0, 1.5, self->area.height + GAP / 2.0},
                   colour, 1);
    write_if_free(self, (MsLabel){text, .x = x, .y = self->area.y - GAP / 2.0, .anchor_y = 1,
                                  .colour = &colour});
}

/* Dots that would cover each other are drawn once. A name tries two heights. */
static void draw_outliers(const Drawing *self, const GArray *outliers)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    MsColour colour = self->canvas->theme.bad;
    double y = ms_rect_bottom(self->area) - DOT_RADIUS - 1;

    MS_EACH (MsOutlier, outlier, outliers) {
        double x = place(self, outlier->value);
        MsLabel name = {outlier->name, .x = x, .y = y - DOT_RADIUS - 1, .anchor_y = 1,
                        .colour = &colour};

        if (g_hash_table_add(taken, GINT_TO_POINTER((int)(x / DOT_RADIUS))))
            ms_canvas_fill_rounded(
                self->canvas,
                (MsRect){x - DOT_RADIUS, y - DOT_RADIUS, 2 * DOT_RADIUS, 2 * DOT_RADIUS},
                DOT_RADIUS, colour, 1);
        if (outlier - (const MsOutlier *)outliers->data < MOST_NAMES_TRIED &&
            !write_if_free(self, name)) {
            name.y -= ms_canvas_line_height(self->canvas, MS_TEXT_SMALL);
            write_if_free(self, name);
        }
    }
}

void ms_spread_draw(const MsSpread *spread, MsCanvas *canvas, MsRect bounds)
{
    g_autoptr(GArray) texts = g_array_new(FALSE, FALSE, sizeof(MsRect));
    double room = ms_canvas_line_height(canvas, MS_TEXT_SMALL) + GAP;
    Drawing self = {canvas,
                    choose_scale(spread),
                    {bounds.x + 1, bounds.y + room, bounds.width - 2, bounds.height - 2 * room},
                    texts};

    if (self.area.width < LEAST_TICK_GAP || !isfinite(self.scale.max - self.scale.min))
        return;
    draw_axis(&self);
    draw_bars(&self, spread->values);
    draw_line(&self, spread->floor, _("at least"), canvas->theme.bad);
    draw_line(&self, spread->ceiling, _("at most"), canvas->theme.bad);
    draw_line(&self, ms_round_significant(spread->odd_beyond, 3), _("odd beyond"),
              canvas->theme.warning);
    draw_outliers(&self, spread->outliers);
}
