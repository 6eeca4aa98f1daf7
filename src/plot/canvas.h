/* A cairo context with a theme and a font. Text is always plain: markup is never parsed. */
#pragma once

#include "engine/base/quantity.h"
#include "plot/theme.h"

#include <pango/pangocairo.h>

typedef struct {
    double x, y, width, height;
} MsRect;

typedef enum {
    MS_TEXT_SMALL,
    MS_TEXT_BODY,
    MS_TEXT_STRONG,
    MS_TEXT_TITLE
} MsTextStyle;

typedef struct {
    cairo_t *cr;
    MsTheme theme;
    PangoLayout *layout;
    PangoFontDescription *font;
    double body_pixels;
    GArray *text_boxes; /* if set, collects an MsRect for each text, so that tests can check them */
    gboolean saves_bytes; /* very many small shapes may become an image */
} MsCanvas;

/* A NULL `family` is the default one. */
MsCanvas *ms_canvas_new(cairo_t *cr, MsTheme theme, const char *family, double body_pixels);
/* One that shows nothing, to find out how much room something takes. */
MsCanvas *ms_canvas_new_scratch(double body_pixels);
void ms_canvas_free(MsCanvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsCanvas, ms_canvas_free)

typedef struct {
    const char *text;
    MsTextStyle style;
    double x, y;
    double anchor_x, anchor_y; /* the point of the text that lies at x, y: 0 to 1 along each side */
    double max_width;          /* beyond it the text is shortened; 0 is no limit */
    int max_lines;             /* it wraps at `max_width` into this many; 0 is one */
    gboolean upright;          /* reads from the bottom up; the anchors turn with it */
    const MsColour *colour;    /* NULL: dim for small text, else plain */
    gsize small_from;          /* the byte from which the text is in small print, or 0 */
} MsLabel;

MsRect ms_canvas_measure(MsCanvas *canvas, const MsLabel *label);
MsRect ms_canvas_write(MsCanvas *canvas, const MsLabel *label);

/* Writes across the top of `bounds`, and takes the text and `gap` off. */
void ms_canvas_write_at_top(MsCanvas *canvas, MsLabel label, double gap, MsRect *bounds);

/* "and 3 more" */
MsText ms_format_rest(guint count);

double ms_canvas_text_width(MsCanvas *canvas, const char *text, MsTextStyle style);
double ms_canvas_line_height(MsCanvas *canvas, MsTextStyle style);

/* How far below the top of a line its letters stand. */
double ms_canvas_baseline(MsCanvas *canvas, MsTextStyle style);

/* A crisp horizontal or vertical hairline. */
void ms_canvas_rule(MsCanvas *canvas, double x0, double y0, double x1, double y1, MsColour colour);
void ms_canvas_fill(MsCanvas *canvas, MsRect box, MsColour colour, double opacity);
/* A bullet before a line of text whose top left corner is at x, y. */
void ms_canvas_draw_dot(MsCanvas *canvas, double x, double y, MsTextStyle style, MsColour colour);

#define MS_BADGE_SIZE 34
#define MS_BADGE_INDENT (MS_BADGE_SIZE + 12)

/* The disc beside a verdict. `y` is its middle. */
void ms_canvas_draw_badge(MsCanvas *canvas, MsTone tone, double left, double y);

void ms_canvas_trace_rounded(MsCanvas *canvas, MsRect rect, double radius);
void ms_canvas_fill_rounded(MsCanvas *canvas, MsRect rect, double radius, MsColour colour,
                            double opacity);

static inline double ms_rect_right(MsRect rect)
{
    return rect.x + rect.width;
}

static inline double ms_rect_bottom(MsRect rect)
{
    return rect.y + rect.height;
}

/* Takes `height` off the top of `rect`. */
static inline void ms_rect_cut_top(MsRect *rect, double height)
{
    rect->y += height;
    rect->height -= height;
}
