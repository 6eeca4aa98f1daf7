#include "ui/widgets/plot-view.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "plot/matrix.h"
#include "plot/plot.h"
#include "plot/readout.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tone.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 12
#define ZOOM_PER_STEP 1.2
#define PAN_PER_KEY 0.1
#define DRAG_THRESHOLD 4
#define NEARLY_ALL 0.999

struct _MsPlotView {
    GtkDrawingArea parent_instance;

    MsPlot *plot;
    MsFrame frame;         /* as last drawn, or as just zoomed */
    MsFrame gesture_start; /* the frame when a drag or pinch began */
    /* The finished curves, while a run goes on. Redrawing them for each point would disturb it. */
    cairo_surface_t *finished;
    MsFrame finished_frame;
    int finished_scale;
    gboolean hovering;
    double pointer_x, pointer_y;
    double reading_x; /* the position that the keys have come to, or NAN */
};

G_DEFINE_FINAL_TYPE(MsPlotView, ms_plot_view, GTK_TYPE_DRAWING_AREA)

static gboolean is_drawn(const MsPlotView *self)
{
    return self->plot && self->frame.area.width > 0;
}

static gboolean pointer_is_inside(const MsPlotView *self)
{
    MsRect area = ms_frame_extent(&self->frame);

    return self->hovering && is_drawn(self) && self->pointer_x >= area.x &&
           self->pointer_x <= ms_rect_right(area) && self->pointer_y >= area.y &&
           self->pointer_y <= ms_rect_bottom(area);
}

static gboolean is_reading_in_view(const MsPlotView *self)
{
    return is_drawn(self) && self->reading_x >= self->frame.x.min &&
           self->reading_x <= self->frame.x.max;
}

static gboolean mixes_running_and_finished(const MsPlot *plot)
{
    guint n_running = 0;

    for (guint i = 0; i < plot->curves->len; i++)
        n_running += ms_plot_curve(plot, i)->run->status == MS_STATUS_RUNNING;
    return n_running > 0 && n_running < plot->curves->len;
}

static gboolean are_same_scales(const MsScale *a, const MsScale *b)
{
    return a->kind == b->kind && a->min == b->min && a->max == b->max;
}

static gboolean are_same_frames(const MsFrame *a, const MsFrame *b)
{
    return a->figure == b->figure && are_same_scales(&a->x, &b->x) &&
           are_same_scales(&a->y, &b->y) && a->area.x == b->area.x && a->area.y == b->area.y &&
           a->area.width == b->area.width && a->area.height == b->area.height;
}

static cairo_surface_t *draw_finished(const MsPlot *plot, const MsCanvas *like,
                                      const MsFrame *frame, int scale)
{
    cairo_surface_t *image = cairo_image_surface_create(
        CAIRO_FORMAT_ARGB32, (int)ceil(ms_rect_right(frame->area)) * scale,
        (int)ceil(ms_rect_bottom(frame->area)) * scale);
    MsCanvas canvas = *like;

    cairo_surface_set_device_scale(image, scale, scale);
    canvas.cr = cairo_create(image);
    ms_plot_draw_curves(plot, &canvas, frame, MS_CURVES_FINISHED);
    cairo_destroy(canvas.cr);
    return image;
}

static void paint_curves(MsCanvas *canvas, const MsFrame *frame, gpointer data)
{
    MsPlotView *self = data;
    int scale = gtk_widget_get_scale_factor(data);

    if (!mixes_running_and_finished(self->plot)) {
        ms_plot_draw_curves(self->plot, canvas, frame, MS_CURVES_ALL);
        return;
    }
    if (!self->finished || self->finished_scale != scale ||
        !are_same_frames(&self->finished_frame, frame)) {
        g_clear_pointer(&self->finished, cairo_surface_destroy);
        self->finished = draw_finished(self->plot, canvas, frame, scale);
        self->finished_frame = *frame;
        self->finished_scale = scale;
    }
    cairo_set_source_surface(canvas->cr, self->finished, 0, 0);
    cairo_paint(canvas->cr);
    ms_plot_draw_curves(self->plot, canvas, frame, MS_CURVES_RUNNING);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height,
                 G_GNUC_UNUSED gpointer data)
{
    MsPlotView *self = MS_PLOT_VIEW(area);
    const PangoFontDescription *font =
        pango_context_get_font_description(gtk_widget_get_pango_context(GTK_WIDGET(area)));
    double pixels = (double)pango_font_description_get_size(font) / PANGO_SCALE *
                    (pango_font_description_get_size_is_absolute(font) ? 1 : 96.0 / 72);
    g_autoptr(MsCanvas) canvas = ms_canvas_new(
        cr, ms_current_theme(), pango_font_description_get_family(font), pixels * 0.95);

    self->frame = (MsFrame){0};
    if (!self->plot || self->plot->curves->len == 0)
        return;
    self->frame = ms_plot_draw_with(self->plot, canvas,
                                    (MsRect){MARGIN, 2, width - 2 * MARGIN, height - MARGIN},
                                    paint_curves, self);
    if (self->hovering && self->frame.cells.width > 0)
        ms_matrix_draw_readout(ms_plot_featured_curve(self->plot), canvas, self->frame.cells,
                               self->pointer_x, self->pointer_y);
    if (is_reading_in_view(self))
        ms_readout_draw(self->plot, canvas, &self->frame, ms_frame_x(&self->frame, self->reading_x),
                        self->frame.area.y);
    else if (pointer_is_inside(self))
        ms_readout_draw(self->plot, canvas, &self->frame, self->pointer_x, self->pointer_y);
}

static void announce_zoom(MsPlotView *self)
{
    gtk_widget_queue_draw(GTK_WIDGET(self));
    g_signal_emit_by_name(self, "zoomed");
}

/* Shows the part of `start`'s axis between two fractions, moved back within the data. */
static void show_part(MsPlotView *self, const MsFrame *start, gboolean vertical, double from,
                      double to)
{
    double first, last, shift = 0;
    MsScale part;

    if (!is_drawn(self) || start->area.width <= 0)
        return;
    first = ms_scale_fraction(&start->x, start->whole_x.min);
    last = ms_scale_fraction(&start->x, start->whole_x.max);
    if (!vertical && to - from >= (last - first) * NEARLY_ALL) {
        self->frame.x = start->whole_x;
        self->plot->view.x = (MsRange){0};
        announce_zoom(self);
        return;
    }
    if (!vertical)
        shift = fmax(first - from, 0) + fmin(last - to, 0);
    part = ms_scale_part(vertical ? &start->y : &start->x, from + shift, to + shift);
    *(vertical ? &self->frame.y : &self->frame.x) = part;
    *(vertical ? &self->plot->view.y : &self->plot->view.x) = (MsRange){part.min, part.max};
    announce_zoom(self);
}

static void zoom(MsPlotView *self, const MsFrame *start, gboolean vertical, double magnification)
{
    MsRect area = start->area;
    double centre = 0.5;

    if (pointer_is_inside(self) && (!vertical || self->pointer_y <= ms_rect_bottom(area)))
        centre = vertical ? (ms_rect_bottom(area) - self->pointer_y) / area.height
                          : (self->pointer_x - area.x) / area.width;
    show_part(self, start, vertical, centre - centre / magnification,
              centre + (1 - centre) / magnification);
}

void ms_plot_view_reset_zoom(MsPlotView *view)
{
    if (!view->plot)
        return;
    view->plot->view.x = view->plot->view.y = (MsRange){0};
    announce_zoom(view);
}

static void on_motion(MsPlotView *self, double x, double y)
{
    /* GTK also reports a pointer that has not moved. */
    if (x != self->pointer_x || y != self->pointer_y)
        self->reading_x = NAN;
    self->hovering = TRUE;
    self->pointer_x = x;
    self->pointer_y = y;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_leave(MsPlotView *self)
{
    self->hovering = FALSE;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean on_scroll(MsPlotView *self, G_GNUC_UNUSED double dx, double dy,
                          GtkEventControllerScroll *scroll)
{
    gboolean by_wheel = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL;
    GdkModifierType keys =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll));

    zoom(self, &self->frame, (keys & GDK_CONTROL_MASK) != 0,
         pow(ZOOM_PER_STEP, by_wheel ? -dy : -dy / 20));
    return TRUE;
}

static void on_gesture_begin(MsPlotView *self)
{
    self->gesture_start = self->frame;
}

/* The value axis goes on fitting the data until it has been zoomed by hand. */
static void on_drag(MsPlotView *self, double dx, double dy)
{
    const MsFrame *start = &self->gesture_start;

    if (!is_drawn(self) || hypot(dx, dy) < DRAG_THRESHOLD)
        return;
    show_part(self, start, FALSE, -dx / start->area.width, 1 - dx / start->area.width);
    if (self->plot->view.y.max > self->plot->view.y.min)
        show_part(self, start, TRUE, dy / start->area.height, 1 + dy / start->area.height);
}

static void on_pinch(MsPlotView *self, double scale)
{
    zoom(self, &self->gesture_start, FALSE, scale);
}

static void on_click(MsPlotView *self, int presses)
{
    gtk_widget_grab_focus(GTK_WIDGET(self));
    if (presses == 2)
        ms_plot_view_reset_zoom(self);
}

static void pan(MsPlotView *self, double share)
{
    show_part(self, &self->frame, FALSE, share, 1 + share);
}

/* Before GTK 4.14, a screen reader can only be told by a change of the description. */
static void tell_screen_reader(MsPlotView *self, const char *text)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                   -1);
#if GTK_CHECK_VERSION(4, 14, 0)
    if (*text)
        gtk_accessible_announce(GTK_ACCESSIBLE(self), text,
                                GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_MEDIUM);
#endif
}

/* The first key starts at the edge of the view, and a zoomed view follows the reading. */
static void read_next(MsPlotView *self, gboolean rightwards)
{
    double edge = rightwards ? self->frame.x.min : self->frame.x.max, fraction;
    double x =
        ms_readout_step(self->plot, is_reading_in_view(self) ? self->reading_x : edge, rightwards);
    g_autofree char *words = NULL;

    if (isnan(x))
        return;
    self->reading_x = x;
    fraction = ms_scale_fraction(&self->frame.x, x);
    if (!is_reading_in_view(self))
        pan(self, rightwards ? fraction - 1 + PAN_PER_KEY : fraction - PAN_PER_KEY);
    words = ms_readout_describe(self->plot, &self->frame, x);
    tell_screen_reader(self, words);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void stop_reading(MsPlotView *self)
{
    self->reading_x = NAN;
    tell_screen_reader(self, "");
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean on_key(MsPlotView *self, guint key, G_GNUC_UNUSED guint code, GdkModifierType held)
{
    gboolean is_right = key == GDK_KEY_Right || key == GDK_KEY_KP_Right;
    gboolean is_arrow = is_right || key == GDK_KEY_Left || key == GDK_KEY_KP_Left;

    if (!is_drawn(self) || (is_arrow && held & GDK_ALT_MASK))
        return FALSE;
    if (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_KP_Add)
        zoom(self, &self->frame, FALSE, ZOOM_PER_STEP);
    else if (key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract)
        zoom(self, &self->frame, FALSE, 1 / ZOOM_PER_STEP);
    else if (is_arrow && held & GDK_SHIFT_MASK)
        pan(self, is_right ? PAN_PER_KEY : -PAN_PER_KEY);
    else if (is_arrow)
        read_next(self, is_right);
    else if (key == GDK_KEY_Escape && is_reading_in_view(self))
        stop_reading(self);
    else if (key == GDK_KEY_0 || key == GDK_KEY_Home)
        ms_plot_view_reset_zoom(self);
    else
        return FALSE;
    return TRUE;
}

static void draw_afresh(MsPlotView *self)
{
    g_clear_pointer(&self->finished, cairo_surface_destroy);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void ms_plot_view_set_plot(MsPlotView *view, MsPlot *plot)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_autofree char *description = NULL;

    MS_EACH (MsCurve, curve, plot->curves) {
        /* The legend of a lone run may not say whose curves they are. */
        if (names->len == 0 && !g_str_has_prefix(curve->name, curve->run_name))
            g_string_append(names, curve->run_name);
        ms_join(names, "; ", curve->name);
    }
    description = g_strdup_printf(_("Plot of %s"), names->str);
    ms_set_accessible_name(view, description);
    view->plot = plot;
    draw_afresh(view);
}

static gpointer listen_to(MsPlotView *self, gpointer controller, const char *signal,
                          GCallback callback)
{
    gtk_widget_add_controller(GTK_WIDGET(self), controller);
    g_signal_connect_swapped(controller, signal, callback, self);
    return controller;
}

static void ms_plot_view_init(MsPlotView *self)
{
    gpointer motion =
        listen_to(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion));
    gpointer drag = listen_to(self, gtk_gesture_drag_new(), "drag-update", G_CALLBACK(on_drag));
    gpointer pinch = listen_to(self, gtk_gesture_zoom_new(), "scale-changed", G_CALLBACK(on_pinch));

    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
    g_signal_connect_swapped(drag, "begin", G_CALLBACK(on_gesture_begin), self);
    g_signal_connect_swapped(pinch, "begin", G_CALLBACK(on_gesture_begin), self);
    listen_to(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL), "scroll",
              G_CALLBACK(on_scroll));
    listen_to(self, gtk_gesture_click_new(), "pressed", G_CALLBACK(on_click));
    listen_to(self, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key));
    listen_to(self, gtk_event_controller_focus_new(), "leave", G_CALLBACK(stop_reading));
    self->reading_x = NAN;
    gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    ms_listen(adw_style_manager_get_default(), "notify", draw_afresh, self);
}

static void finalize(GObject *object)
{
    g_clear_pointer(&MS_PLOT_VIEW(object)->finished, cairo_surface_destroy);
    G_OBJECT_CLASS(ms_plot_view_parent_class)->finalize(object);
}

static void ms_plot_view_class_init(MsPlotViewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "plot");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
    ms_signal_new(class, "zoomed", G_TYPE_NONE);
}
