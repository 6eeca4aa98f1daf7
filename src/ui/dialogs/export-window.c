#include "ui/dialogs/export-window.h"

#include "engine/base/each.h"
#include "plot/picture.h"
#include "ui/dialogs/compat.h"
#include "ui/models/document.h"
#include "ui/models/history.h"
#include "ui/models/settings.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/options-panel.h"
#include "ui/widgets/preview.h"
#include "ui/widgets/report-view.h"

#include <glib/gi18n.h>

#define MS_TYPE_EXPORT_WINDOW (ms_export_window_get_type())
G_DECLARE_FINAL_TYPE(MsExportWindow, ms_export_window, MS, EXPORT_WINDOW, AdwWindow)

/* Only so that the format is remembered, by its extension. */
static const MsOptionSet export_options = {
    .name = "export",
    .options =
        (const MsOption *const[]){
            &(const MsOption){.name = "format", .type = MS_OPTION_TEXT, .fallback = ".png"}, NULL},
};

struct _MsExportWindow {
    AdwWindow parent_instance;

    MsDocument *document;
    GPtrArray *formats; /* MsFormat, as the drop-down lists them */
    MsOptionsPanel *panel;

    GtkWidget *sidebar;
    AdwBin *panel_bin;
    GtkStack *previews;
    MsPreview *preview;
    AdwBin *report;
    GtkDropDown *format;
    GtkLabel *problem;
    GtkWidget *actions, *copy_picture, *save;
};

G_DEFINE_FINAL_TYPE(MsExportWindow, ms_export_window, ADW_TYPE_WINDOW)

void ms_copy_picture(GtkWidget *widget, MsDocument *document, const MsOptions *options)
{
    g_autoptr(MsOptions) last = ms_options_new_for_set(&ms_picture_options);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) png = NULL;
    g_autoptr(GdkContentProvider) content = NULL;

    ms_settings_load_options(last);
    png = ms_document_to_png(document, options ? options : last, &error);
    content = png ? gdk_content_provider_new_for_bytes("image/png", png) : NULL;
    if (content)
        gdk_clipboard_set_content(gtk_widget_get_clipboard(widget), content);
    ms_toast(widget, error ? error->message : _("Picture copied"));
}

void ms_copy_text(GtkWidget *widget, MsDocument *document, const char *format, const char *done)
{
    g_autofree char *text = ms_document_to_text(document, format);

    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    ms_toast(widget, done);
}

void ms_copy_table(GtkWidget *widget, MsDocument *document)
{
    ms_copy_text(widget, document, "table", _("Table copied"));
}

void ms_copy_report(GtkWidget *widget, MsDocument *document)
{
    ms_copy_text(widget, document, "markdown", _("Report copied as Markdown"));
}

gboolean ms_save_document(GtkWidget *widget, MsDocument *document, const char *path,
                          const MsOptions *options, GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *text = g_strdup_printf(_("Saved “%s”"), name);

    if (!ms_document_save(document, path, options, error))
        return FALSE;
    if (document->exportable->is_read_back && g_str_has_suffix(path, ".json"))
        ms_history_note_export(document->runs);
    ms_toast(widget, text);
    return TRUE;
}

static const MsFormat *get_format(const MsExportWindow *self)
{
    return self->formats->pdata[gtk_drop_down_get_selected(self->format)];
}

static void show_problem(MsExportWindow *self, const GError *problem)
{
    ms_label_show(self->problem, problem ? problem->message : NULL);
}

static void update(MsExportWindow *self)
{
    gboolean shows_report =
        get_format(self)->content == MS_CONTENT_REPORT || !self->document->exportable->to_picture;
    const MsOptions *options = ms_options_panel_options(self->panel);
    g_autoptr(GError) problem = NULL;
    gboolean is_valid = shows_report || ms_options_panel_check(self->panel, &problem);

    gtk_widget_set_sensitive(self->actions, is_valid);
    gtk_widget_set_sensitive(self->save, is_valid);
    show_problem(self, problem);
    if (shows_report && !adw_bin_get_child(self->report))
        adw_bin_set_child(self->report, ms_report_view_new(self->document));
    ms_options_panel_suit_picture(self->panel,
                                  ms_document_picture_content(self->document, options));
    ms_preview_show(self->preview, self->document, options);
    gtk_widget_set_visible(self->sidebar, !shows_report);
    gtk_stack_set_visible_child_name(self->previews, shows_report ? "report" : "picture");
}

/* After a failure the window stays, so that another place can be tried. */
static void save_to(gpointer data, const char *path)
{
    MsExportWindow *self = data;
    g_autoptr(GError) error = NULL;

    if (ms_save_document(GTK_WIDGET(self), self->document, path,
                         ms_options_panel_options(self->panel), &error))
        gtk_window_close(GTK_WINDOW(self));
    else
        show_problem(self, error);
}

static void on_save(MsExportWindow *self)
{
    g_autofree char *name =
        g_strconcat(self->document->file_stem, get_format(self)->extension, NULL);

    ms_choose(GTK_WIDGET(self), MS_CHOOSE_TARGET, _("Save"), name, save_to);
}

static void on_copy_picture(MsExportWindow *self)
{
    ms_copy_picture(GTK_WIDGET(self), self->document, ms_options_panel_options(self->panel));
    gtk_window_close(GTK_WINDOW(self));
}

static void on_copy_table(MsExportWindow *self)
{
    ms_copy_table(GTK_WIDGET(self), self->document);
    gtk_window_close(GTK_WINDOW(self));
}

static void on_copy_report(MsExportWindow *self)
{
    ms_copy_report(GTK_WIDGET(self), self->document);
    gtk_window_close(GTK_WINDOW(self));
}

static void on_format_chosen(MsExportWindow *self)
{
    g_autoptr(MsOptions) remembered = ms_options_new_for_set(&export_options);

    ms_options_set(remembered, "format", get_format(self)->extension, NULL);
    ms_settings_save_options(remembered);
    update(self);
}

/* The one that was last chosen is selected. */
static void offer_formats(MsExportWindow *self)
{
    g_autoptr(GPtrArray) offered = ms_formats_list(self->document->exportable);
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    g_autoptr(MsOptions) remembered = ms_options_new_for_set(&export_options);
    guint selected = 0;

    ms_settings_load_options(remembered);
    for (MsFormatContent content = 0; content < MS_N_CONTENTS; content++)
        MS_EACH_IN (MsFormat, format, offered) {
            if (format->content != content || !format->extension)
                continue;
            if (g_strcmp0(format->extension, ms_options_text(remembered, "format")) == 0)
                selected = self->formats->len;
            g_ptr_array_add(self->formats, format);
            gtk_string_list_append(titles, format->title);
        }
    gtk_drop_down_set_model(self->format, G_LIST_MODEL(titles));
    gtk_drop_down_set_selected(self->format, selected);
    gtk_widget_set_visible(self->copy_picture, self->document->exportable->to_picture != NULL);
}

void ms_export_window_show(GtkWindow *parent, MsDocument *document)
{
    MsExportWindow *self = g_object_new(MS_TYPE_EXPORT_WINDOW, "transient-for", parent, NULL);

    self->document = g_object_ref(document);
    offer_formats(self);
    update(self);
    ms_preview_window_fit(GTK_WINDOW(self), self->sidebar);
    ms_listen(self->format, "notify::selected", on_format_chosen, self);
    ms_listen(self->panel, "changed", update, self);
    gtk_window_present(GTK_WINDOW(self));
}

static void finalize(GObject *object)
{
    g_object_unref(MS_EXPORT_WINDOW(object)->document);
    g_ptr_array_unref(MS_EXPORT_WINDOW(object)->formats);
    G_OBJECT_CLASS(ms_export_window_parent_class)->finalize(object);
}

static void ms_export_window_class_init(MsExportWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                MS_UI_RESOURCE("dialogs/export-window"));
    gtk_widget_class_bind_template_child(widget_class, MsExportWindow, panel_bin);
    gtk_widget_class_bind_template_child(widget_class, MsExportWindow, preview);
    gtk_widget_class_bind_template_child(widget_class, MsExportWindow, format);
    gtk_widget_class_bind_template_child(widget_class, MsExportWindow, problem);
    gtk_widget_class_bind_template_child(widget_class, MsExportWindow, actions);
    gtk_widget_class_bind_template_child(widget_class, MsExportWindow, copy_picture);
    gtk_widget_class_bind_template_child(widget_class, MsExportWindow, save);
    gtk_widget_class_bind_template_child(widget_class, MsExportWindow, sidebar);
    gtk_widget_class_bind_template_child(widget_class, MsExportWindow, previews);
    gtk_widget_class_bind_template_child(widget_class, MsExportWindow, report);
    gtk_widget_class_bind_template_callback(widget_class, on_save);
    gtk_widget_class_bind_template_callback(widget_class, on_copy_picture);
    gtk_widget_class_bind_template_callback(widget_class, on_copy_table);
    gtk_widget_class_bind_template_callback(widget_class, on_copy_report);
}

static void ms_export_window_init(MsExportWindow *self)
{
    g_type_ensure(MS_TYPE_PREVIEW);
    gtk_widget_init_template(GTK_WIDGET(self));
    self->formats = g_ptr_array_new();
    self->panel = ms_options_panel_new(ms_options_new_for_set(&ms_picture_options));
    adw_bin_set_child(self->panel_bin, GTK_WIDGET(self->panel));
    ms_mute_while_hidden(self->preview);
    ms_mute_while_hidden(gtk_stack_get_child_by_name(self->previews, "report"));
}
