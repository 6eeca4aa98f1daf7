#include "ui/widgets/preview.h"

#include "ui/widgets/tone.h"

#include <math.h>

/* From here on a picture only grows finer, so a larger one is previewed at this size. */
#define LONGEST_SIDE_PIXELS 3200
#define USUAL_WIDTH 1100
#define USUAL_HEIGHT 680
#define LEAST_WIDTH_FOR_SIDEBAR 820

struct _MsPreview {
    GtkDrawingArea parent_instance;

    MsDocument *document;
    MsOptions *unrendered; /* until it is next drawn */
    cairo_surface_t *image;
};

G_DEFINE_FINAL_TYPE(MsPreview, ms_preview, GTK_TYPE_DRAWING_AREA)

static void limit_size(MsOptions *options)
{
    g_autoptr(GPtrArray) no_plots = g_ptr_array_new();
    MsPicture picture = ms_picture_from_options(options, no_plots);
    double scale = (double)LONGEST_SIDE_PIXELS / MAX(picture.width, picture.height);
    g_autofree char *size = NULL;

    scale = MAX(scale, (double)MS_PICTURE_LEAST_WIDTH / picture.width);
    scale = MAX(scale, (double)MS_PICTURE_LEAST_HEIGHT / picture.height);
    size = g_strdup_printf("%dx%d", (int)ceil(picture.width * scale),
                           (int)ceil(picture.height * scale));
    if (scale < 1)
        ms_options_set(options, "picture-size", size, NULL);
}

static cairo_status_t read_png(void *stream, unsigned char *data, unsigned int length)
{
    return g_input_stream_read(stream, data, length, NULL, NULL) == (gssize)length
               ? CAIRO_STATUS_SUCCESS
               : CAIRO_STATUS_READ_ERROR;
}

static void render(MsPreview *self)
{
    g_autoptr(MsOptions) options = g_steal_pointer(&self->unrendered);
    g_autoptr(GBytes) png = ms_document_to_png(self->document, options, NULL);
    g_autoptr(GInputStream) stream = png ? g_memory_input_stream_new_from_bytes(png) : NULL;

    g_clear_pointer(&self->image, cairo_surface_destroy);
    self->image = png ? cairo_image_surface_create_from_png_stream(read_png, stream) : NULL;
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height,
                 G_GNUC_UNUSED gpointer data)
{
    MsPreview *self = MS_PREVIEW(area);
    int image_width, image_height;
    double scale;

    if (self->unrendered)
        render(self);
    if (!self->image || cairo_surface_status(self->image) != CAIRO_STATUS_SUCCESS)
        return;
    image_width = cairo_image_surface_get_width(self->image);
    image_height = cairo_image_surface_get_height(self->image);
    scale = MIN((width - 2.0) / image_width, (height - 2.0) / image_height);
    cairo_translate(cr, (width - image_width * scale) / 2, (height - image_height * scale) / 2);
    cairo_scale(cr, scale, scale);
    cairo_rectangle(cr, 0, 0, image_width, image_height);
    cairo_set_line_width(cr, 2 / scale);
    ms_set_colour(cr, ms_current_theme().axis, 1);
    cairo_stroke(cr);
    cairo_set_source_surface(cr, self->image, 0, 0);
    cairo_paint(cr);
}

void ms_preview_show(MsPreview *preview, MsDocument *document, const MsOptions *options)
{
    g_set_object(&preview->document, document);
    g_clear_pointer(&preview->unrendered, ms_options_free);
    preview->unrendered = ms_options_copy(options);
    limit_size(preview->unrendered);
    gtk_widget_queue_draw(GTK_WIDGET(preview));
}

static void arrange(GtkWindow *window, G_GNUC_UNUSED GParamSpec *spec, GtkWidget *sidebar)
{
    GtkWidget *body = gtk_widget_get_parent(sidebar);
    int width, height;
    gboolean is_narrow;

    gtk_window_get_default_size(window, &width, &height);
    is_narrow = width < LEAST_WIDTH_FOR_SIDEBAR && !gtk_window_is_maximized(window);
    gtk_orientable_set_orientation(GTK_ORIENTABLE(body), is_narrow ? GTK_ORIENTATION_VERTICAL
                                                                   : GTK_ORIENTATION_HORIZONTAL);
    gtk_box_reorder_child_after(GTK_BOX(body), sidebar,
                                is_narrow ? gtk_widget_get_last_child(body) : NULL);
}

void ms_preview_window_fit(GtkWindow *window, GtkWidget *sidebar)
{
    GtkWindow *parent = gtk_window_get_transient_for(window);
    int width = USUAL_WIDTH, height = USUAL_HEIGHT;

    g_signal_connect_object(window, "notify::default-width", G_CALLBACK(arrange), sidebar, 0);
    g_signal_connect_object(window, "notify::maximized", G_CALLBACK(arrange), sidebar, 0);
    if (parent && gtk_widget_get_width(GTK_WIDGET(parent)) > 0) {
        width = MIN(width, gtk_widget_get_width(GTK_WIDGET(parent)));
        height = MIN(height, gtk_widget_get_height(GTK_WIDGET(parent)));
    }
    gtk_window_set_default_size(window, width, height);
}

static void finalize(GObject *object)
{
    MsPreview *self = MS_PREVIEW(object);

    g_clear_object(&self->document);
    g_clear_pointer(&self->unrendered, ms_options_free);
    g_clear_pointer(&self->image, cairo_surface_destroy);
    G_OBJECT_CLASS(ms_preview_parent_class)->finalize(object);
}

static void ms_preview_class_init(MsPreviewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void ms_preview_init(MsPreview *self)
{
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
}
