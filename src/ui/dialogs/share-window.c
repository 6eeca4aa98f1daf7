#include "ui/dialogs/share-window.h"

#include "ui/dialogs/compat.h"
#include "ui/dialogs/export-window.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/preview.h"

#include <glib/gi18n.h>

#define MS_TYPE_SHARE_WINDOW (ms_share_window_get_type())
G_DECLARE_FINAL_TYPE(MsShareWindow, ms_share_window, MS, SHARE_WINDOW, AdwWindow)

#define USUAL_WIDTH 720
#define USUAL_HEIGHT 780

struct _MsShareWindow {
    AdwWindow parent_instance;

    MsDocument *document;
    MsOptions *options; /* not those that Export remembers, which are for plots */

    AdwToastOverlay *toasts;
    MsPreview *preview;
    GtkToggleButton *dark;
};

G_DEFINE_FINAL_TYPE(MsShareWindow, ms_share_window, ADW_TYPE_WINDOW)

static void update(MsShareWindow *self)
{
    ms_options_set(self->options, "dark",
                   gtk_toggle_button_get_active(self->dark) ? "true" : "false", NULL);
    ms_preview_show(self->preview, self->document, self->options);
}

static void on_copy_picture(MsShareWindow *self)
{
    ms_copy_picture(GTK_WIDGET(self), self->document, self->options);
}

static void on_copy_text(MsShareWindow *self)
{
    ms_copy_text(GTK_WIDGET(self), self->document, "table", _("Text copied"));
}

static void save_to(gpointer data, const char *path)
{
    MsShareWindow *self = data;
    g_autoptr(GError) error = NULL;

    if (!ms_save_document(GTK_WIDGET(self), self->document, path, self->options, &error))
        ms_tell(GTK_WINDOW(self), _("The card was not saved"), error->message);
}

static void on_save(MsShareWindow *self)
{
    g_autofree char *name = g_strconcat(self->document->file_stem, ".png", NULL);

    ms_choose(GTK_WIDGET(self), MS_CHOOSE_TARGET, _("Save"), name, save_to);
}

void ms_share_window_present(GtkWindow *parent, const GPtrArray *runs)
{
    MsShareWindow *self = g_object_new(MS_TYPE_SHARE_WINDOW, "transient-for", parent, NULL);
    g_autofree char *text = NULL;

    self->document = ms_document_new_for_card(runs);
    text = ms_document_to_text(self->document, "table");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->preview),
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
    gtk_toggle_button_set_active(self->dark,
                                 adw_style_manager_get_dark(adw_style_manager_get_default()));
    update(self);
    gtk_window_set_default_size(GTK_WINDOW(self),
                                MIN(USUAL_WIDTH, gtk_widget_get_width(GTK_WIDGET(parent))),
                                MIN(USUAL_HEIGHT, gtk_widget_get_height(GTK_WIDGET(parent))));
    gtk_window_present(GTK_WINDOW(self));
}

static void finalize(GObject *object)
{
    g_object_unref(MS_SHARE_WINDOW(object)->document);
    ms_options_free(MS_SHARE_WINDOW(object)->options);
    G_OBJECT_CLASS(ms_share_window_parent_class)->finalize(object);
}

static void ms_share_window_class_init(MsShareWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                MS_UI_RESOURCE("dialogs/share-window"));
    gtk_widget_class_bind_template_child(widget_class, MsShareWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, MsShareWindow, preview);
    gtk_widget_class_bind_template_child(widget_class, MsShareWindow, dark);
    gtk_widget_class_bind_template_callback(widget_class, update);
    gtk_widget_class_bind_template_callback(widget_class, on_save);
    gtk_widget_class_bind_template_callback(widget_class, on_copy_picture);
    gtk_widget_class_bind_template_callback(widget_class, on_copy_text);
}

static void ms_share_window_init(MsShareWindow *self)
{
    g_type_ensure(MS_TYPE_PREVIEW);
    gtk_widget_init_template(GTK_WIDGET(self));
    self->options = ms_options_new_for_set(&ms_picture_options);
    ms_window_take_toasts(GTK_WINDOW(self), self->toasts);
}
