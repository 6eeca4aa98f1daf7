/* Colours, and the look that tells one curve from another. */
#pragma once

#include "engine/model/codes.h"

#include <cairo.h>
#include <glib.h>

#define MS_N_CURVE_COLOURS 8

typedef struct {
    double red, green, blue, alpha;
} MsColour;

typedef struct {
    MsColour background, text, dim_text, grid, axis, good, warning, bad;
    MsColour curves[MS_N_CURVE_COLOURS];
} MsTheme;

MsTheme ms_theme(gboolean dark, gboolean high_contrast);

/* Untranslated. */
extern const char *const ms_curve_colour_names[MS_N_CURVE_COLOURS];

MsColour ms_tone_colour(const MsTheme *theme, MsTone tone);

void ms_set_colour(cairo_t *cr, MsColour colour, double opacity);

/* A style is any number: it picks a colour and a marker, and a dash once the colours run out. */
MsColour ms_style_colour(const MsTheme *theme, guint style);
void ms_style_stroke(cairo_t *cr, const MsTheme *theme, guint style);
void ms_style_stroke_with(cairo_t *cr, const MsTheme *theme, guint style, double line_width);
void ms_style_draw_marker(cairo_t *cr, const MsTheme *theme, guint style, double x, double y,
                          double radius);

/* A short line with its marker, for legends. */
#define MS_SWATCH_WIDTH 22
void ms_style_draw_swatch(cairo_t *cr, const MsTheme *theme, guint style, double left,
                          double middle);
