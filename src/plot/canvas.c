#include "plot/canvas.h"

#include "engine/base/text.h"

#include <glib/gi18n.h>
#include <math.h>

#define SMALL_PRINT_SCALE 0.78

/* More than fit on a line. Pango lays out all that it is given, however little of it shows. */
#define MOST_LINE_CHARACTERS 400

MsCanvas *ms_canvas_new(cairo_t *cr, MsTheme theme, const char *family, double body_pixels)
{
    MsCanvas *canvas = g_new(MsCanvas, 1);
    PangoAttrList *attributes = pango_attr_list_new();
    cairo_font_options_t *options = cairo_font_options_create();

    *canvas = (MsCanvas){cairo_reference(cr),
                         theme,
                         pango_cairo_create_layout(cr),
                         pango_font_description_new(),
                         body_pixels,
                         NULL,
                         FALSE};
    pango_font_description_set_family(canvas->font,
                                      family ? family : "Adwaita Sans,Cantarell,Sans");
    pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
    pango_layout_set_attributes(canvas->layout, attributes);
    pango_attr_list_unref(attributes);
    pango_layout_set_ellipsize(canvas->layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_wrap(canvas->layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_single_paragraph_mode(canvas->layout, TRUE);
    pango_layout_set_auto_dir(canvas->layout, FALSE);

    /* Pictures are shown on other screens, where colour fringes would be wrong. */
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(pango_layout_get_context(canvas->layout), options);
    pango_context_set_round_glyph_positions(pango_layout_get_context(canvas->layout), FALSE);
    cairo_font_options_destroy(options);
    return canvas;
}

MsCanvas *ms_canvas_new_scratch(double body_pixels)
{
    cairo_surface_t *surface = cairo_recording_surface_create(CAIRO_CONTENT_ALPHA, NULL);
    cairo_t *cr = cairo_create(surface);
    MsCanvas *canvas = ms_canvas_new(cr, ms_theme(FALSE, FALSE), NULL, body_pixels);

    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    return canvas;
}

void ms_canvas_free(MsCanvas *canvas)
{
    cairo_destroy(canvas->cr);
    g_object_unref(canvas->layout);
    pango_font_description_free(canvas->font);
    g_free(canvas);
}

static void set_small_print(PangoLayout *layout, gsize start)
{
    g_autoptr(PangoAttrList) styles = start > 0 ? pango_attr_list_new() : NULL;

    if (styles) {
        PangoAttribute *scale = pango_attr_scale_new(SMALL_PRINT_SCALE);

        scale->start_index = (guint)start;
        pango_attr_list_insert(styles, scale);
    }
    pango_layout_set_attributes(layout, styles);
}

MsRect ms_canvas_measure(MsCanvas *canvas, const MsLabel *label)
{
    static const double scales[] = {0.88, 1, 1, 1.45};
    g_autofree char *whole = ms_public_line(label->text);
    g_autofree char *line = ms_shorten(whole, MOST_LINE_CHARACTERS * MAX(label->max_lines, 1));
    int width, height;

    pango_font_description_set_absolute_size(canvas->font, canvas->body_pixels *
                                                               scales[label->style] * PANGO_SCALE);
    pango_font_description_set_weight(
        canvas->font, label->style >= MS_TEXT_STRONG ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(canvas->layout, canvas->font);
    pango_layout_set_width(
        canvas->layout, label->max_width != 0 ? (int)(MAX(label->max_width, 1) * PANGO_SCALE) : -1);
    pango_layout_set_height(canvas->layout, -MAX(label->max_lines, 1));
    pango_layout_set_text(canvas->layout, line, -1);
    set_small_print(canvas->layout, label->small_from);
    pango_layout_get_pixel_size(canvas->layout, &width, &height);
    if (label->upright)
        return (MsRect){round(label->x - label->anchor_y * height),
                        round(label->y - (1 - label->anchor_x) * width), height, width};
    return (MsRect){round(label->x - label->anchor_x * width),
                    round(label->y - label->anchor_y * height), width, height};
}

MsRect ms_canvas_write(MsCanvas *canvas, const MsLabel *label)
{
    MsRect box = ms_canvas_measure(canvas, label);
    MsColour usual = label->style == MS_TEXT_SMALL ? canvas->theme.dim_text : canvas->theme.text;

    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, box.x, label->upright ? ms_rect_bottom(box) : box.y);
    if (label->upright)
        cairo_rotate(canvas->cr, -G_PI / 2);
    ms_set_colour(canvas->cr, label->colour ? *label->colour : usual, 1);
    cairo_move_to(canvas->cr, 0, 0);
    pango_cairo_show_layout(canvas->cr, canvas->layout);
    cairo_new_path(canvas->cr);
    cairo_restore(canvas->cr);
    if (canvas->text_boxes)
        g_array_append_val(canvas->text_boxes, box);
    return box;
}

void ms_canvas_write_at_top(MsCanvas *canvas, MsLabel label, double gap, MsRect *bounds)
{
    label.x = bounds->x;
    label.y = bounds->y;
    label.max_width = bounds->width;
    ms_rect_cut_top(bounds, ms_canvas_write(canvas, &label).height + gap);
}

MsText ms_format_rest(guint count)
{
    MsText text;

    g_snprintf(text.text, sizeof text.text, _("and %u more"), count);
    return text;
}

double ms_canvas_text_width(MsCanvas *canvas, const char *text, MsTextStyle style)
{
    return ms_canvas_measure(canvas, &(MsLabel){.text = text, .style = style}).width;
}

double ms_canvas_line_height(MsCanvas *canvas, MsTextStyle style)
{
    return ms_canvas_measure(canvas, &(MsLabel){.text = "0", .style = style}).height;
}

double ms_canvas_baseline(MsCanvas *canvas, MsTextStyle style)
{
    ms_canvas_line_height(canvas, style);
    return (double)pango_layout_get_baseline(canvas->layout) / PANGO_SCALE;
}

void ms_canvas_rule(MsCanvas *canvas, double x0, double y0, double x1, double y1, MsColour colour)
{
    cairo_set_line_width(canvas->cr, 1);
    ms_set_colour(canvas->cr, colour, 1);
    cairo_move_to(canvas->cr, floor(x0) + 0.5, floor(y0) + 0.5);
    cairo_line_to(canvas->cr, floor(x1) + 0.5, floor(y1) + 0.5);
    cairo_stroke(canvas->cr);
}

void ms_canvas_fill(MsCanvas *canvas, MsRect box, MsColour colour, double opacity)
{
    ms_set_colour(canvas->cr, colour, opacity);
    cairo_rectangle(canvas->cr, box.x, box.y, MAX(box.width, 1), box.height);
    cairo_fill(canvas->cr);
}

void ms_canvas_draw_dot(MsCanvas *canvas, double x, double y, MsTextStyle style, MsColour colour)
{
    cairo_arc(canvas->cr, x + 5, y + ms_canvas_line_height(canvas, style) / 2, 4, 0, 2 * G_PI);
    ms_set_colour(canvas->cr, colour, 1);
    cairo_fill(canvas->cr);
}

void ms_canvas_trace_rounded(MsCanvas *canvas, MsRect rect, double radius)
{
    double left = rect.x + radius, right = ms_rect_right(rect) - radius;
    double top = rect.y + radius, bottom = ms_rect_bottom(rect) - radius;

    cairo_new_sub_path(canvas->cr);
    cairo_arc(canvas->cr, right, top, radius, -G_PI / 2, 0);
    cairo_arc(canvas->cr, right, bottom, radius, 0, G_PI / 2);
    cairo_arc(canvas->cr, left, bottom, radius, G_PI / 2, G_PI);
    cairo_arc(canvas->cr, left, top, radius, G_PI, 3 * G_PI / 2);
    cairo_close_path(canvas->cr);
}

void ms_canvas_draw_badge(MsCanvas *canvas, MsTone tone, double left, double y)
{
    /* A dash, a tick, an exclamation mark and a cross. */
    static const double strokes[MS_N_TONES][2][4] = {
        [MS_TONE_PLAIN] = {{-7, 0, 0, 0}, {0, 0, 7, 0}},
        [MS_TONE_QUIET] = {{-7, 0, 0, 0}, {0, 0, 7, 0}},
        [MS_TONE_GOOD] = {{-7, 0, -2, 5}, {-2, 5, 7, -5}},
        [MS_TONE_WARNING] = {{0, -8, 0, 2}, {0, 8, 0, 8}},
        [MS_TONE_BAD] = {{-6, -6, 6, 6}, {-6, 6, 6, -6}},
    };
    cairo_t *cr = canvas->cr;
    double x = left + MS_BADGE_SIZE / 2.0;

    cairo_save(cr);
    ms_set_colour(cr, ms_tone_colour(&canvas->theme, tone), 1);
    cairo_arc(cr, x, y, MS_BADGE_SIZE / 2.0, 0, 2 * G_PI);
    cairo_fill(cr);
    for (int i = 0; i < 2; i++) {
        cairo_move_to(cr, x + strokes[tone][i][0], y + strokes[tone][i][1]);
        cairo_line_to(cr, x + strokes[tone][i][2], y + strokes[tone][i][3]);
    }
    ms_set_colour(cr, canvas->theme.background, 1);
    cairo_set_line_width(cr, 3);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_stroke(cr);
    cairo_restore(cr);
}

void ms_canvas_fill_rounded(MsCanvas *canvas, MsRect rect, double radius, MsColour colour,
                            double opacity)
{
    ms_canvas_trace_rounded(canvas, rect, radius);
    ms_set_colour(canvas->cr, colour, opacity);
    cairo_fill(canvas->cr);
}
