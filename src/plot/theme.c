#include "plot/theme.h"

#include <glib/gi18n.h>
#include <math.h>

#define LINE_WIDTH 2

const char *const ms_curve_colour_names[MS_N_CURVE_COLOURS] = {
    N_("Blue"),  N_("Vermilion"), N_("Green"), N_("Pink"),
    N_("Amber"), N_("Sky blue"),  N_("Grey"),  N_("Olive"),
};

static MsColour from_hex(guint32 rgb, double alpha)
{
    return (MsColour){(rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0, alpha};
}

/* The hues are Okabe and Ito's, which stay apart under the common colour-vision deficiencies. */
MsTheme ms_theme(gboolean dark, gboolean high_contrast)
{
    static const guint32 palettes[2][MS_N_CURVE_COLOURS] = {
        {0x0072b2, 0xd55e00, 0x009e73, 0xc2629a, 0xdb9600, 0x46a8e0, 0x4d4d4d, 0x8f8500},
        {0x4a9fe8, 0xf57a33, 0x2cc79a, 0xe594c1, 0xf2b636, 0xa0dcff, 0xcccccc, 0xd9d14a},
    };
    guint32 ink = dark ? 0xffffff : 0x000000;
    MsTheme theme = {
        .background = from_hex(dark ? 0x1e1e1e : 0xffffff, 1),
        .text = from_hex(ink, high_contrast ? 1 : 0.85),
        .dim_text = from_hex(ink, high_contrast ? 1 : 0.62),
        .grid = from_hex(ink, high_contrast ? 0.3 : 0.08),
        .axis = from_hex(ink, high_contrast ? 0.9 : 0.3),
        .good = from_hex(dark ? 0x8ff0a4 : 0x1b8553, 1),
        .warning = from_hex(dark ? 0xf8e45c : 0x905400, 1),
        .bad = from_hex(dark ? 0xff7b63 : 0xc01c28, 1),
    };

    for (int i = 0; i < MS_N_CURVE_COLOURS; i++)
        theme.curves[i] = from_hex(palettes[dark != FALSE][i], 1);
    return theme;
}

MsColour ms_tone_colour(const MsTheme *theme, MsTone tone)
{
    const MsColour colours[MS_N_TONES] = {[MS_TONE_PLAIN] = theme->dim_text,
                                          [MS_TONE_QUIET] = theme->dim_text,
                                          [MS_TONE_GOOD] = theme->good,
                                          [MS_TONE_WARNING] = theme->warning,
                                          [MS_TONE_BAD] = theme->bad};

    return colours[tone];
}

void ms_set_colour(cairo_t *cr, MsColour colour, double opacity)
{
    cairo_set_source_rgba(cr, colour.red, colour.green, colour.blue, colour.alpha * opacity);
}

MsColour ms_style_colour(const MsTheme *theme, guint style)
{
    return theme->curves[style % MS_N_CURVE_COLOURS];
}

void ms_style_stroke(cairo_t *cr, const MsTheme *theme, guint style)
{
    ms_style_stroke_with(cr, theme, style, LINE_WIDTH);
}

void ms_style_stroke_with(cairo_t *cr, const MsTheme *theme, guint style, double line_width)
{
    static const double dashes[][2] = {{6, 5}, {0.5, 4}};
    guint round = style / MS_N_CURVE_COLOURS % 3;

    cairo_save(cr);
    if (round > 0)
        cairo_set_dash(cr, dashes[round - 1], 2, 0);
    cairo_set_line_width(cr, line_width);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    ms_set_colour(cr, ms_style_colour(theme, style), 1);
    cairo_stroke(cr);
    cairo_restore(cr);
}

static void trace_marker(cairo_t *cr, guint shape, double x, double y, double radius)
{
    static const struct {
        int corners;
        double turn, reach;
    } polygons[] = {{4, 0.5, 1.27}, {3, 0, 1.5}, {4, 0, 1.33}};

    cairo_new_path(cr);
    if (shape == 0) {
        cairo_arc(cr, x, y, radius, 0, 2 * G_PI);
        return;
    }
    for (int corner = 0; corner < polygons[shape - 1].corners; corner++) {
        double angle = 2 * G_PI * (corner + polygons[shape - 1].turn) / polygons[shape - 1].corners;
        double reach = radius * polygons[shape - 1].reach;

        cairo_line_to(cr, x + reach * sin(angle), y - reach * cos(angle));
    }
    cairo_close_path(cr);
}

/* Four shapes, filled and then hollow. A swatch is too short to show its dashes, so a dashed or
 * dotted curve gets another marker than the solid one of its colour. */
void ms_style_draw_marker(cairo_t *cr, const MsTheme *theme, guint style, double x, double y,
                          double radius)
{
    guint round = style / MS_N_CURVE_COLOURS, shape = (style + round / 2) % 4;

    trace_marker(cr, shape, x, y, radius);
    ms_set_colour(cr, ms_style_colour(theme, style), 1);
    cairo_fill(cr);
    if ((style % MS_N_CURVE_COLOURS >= 4) != (round > 0)) {
        trace_marker(cr, shape, x, y, radius * 0.5);
        ms_set_colour(cr, theme->background, 1);
        cairo_fill(cr);
    }
}

void ms_style_draw_swatch(cairo_t *cr, const MsTheme *theme, guint style, double left,
                          double middle)
{
    cairo_move_to(cr, left + 1, middle);
    cairo_line_to(cr, left + MS_SWATCH_WIDTH - 1, middle);
    ms_style_stroke(cr, theme, style);
    ms_style_draw_marker(cr, theme, style, left + MS_SWATCH_WIDTH / 2.0, middle, 4);
}
