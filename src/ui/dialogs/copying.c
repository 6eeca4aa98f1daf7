#include "ui/dialogs/copying.h"

#include "plot/picture.h"
#include "ui/models/settings.h"
#include "ui/widgets/toast.h"

#include <glib/gi18n.h>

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
    ms_toast(widget, error ? error->message : _("Plot copied"));
}

static void copy_text(GtkWidget *widget, MsDocument *document, const char *format, const char *done)
{
    g_autofree char *text = ms_document_to_text(document, format);

    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    ms_toast(widget, done);
}

void ms_copy_table(GtkWidget *widget, MsDocument *document)
{
    copy_text(widget, document, "table", _("Table copied"));
}

void ms_copy_report(GtkWidget *widget, MsDocument *document)
{
    copy_text(widget, document, "markdown", _("Report copied as Markdown"));
}
