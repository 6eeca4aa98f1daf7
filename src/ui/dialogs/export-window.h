#pragma once

#include "ui/models/document.h"

#include <gtk/gtk.h>

/* Saves or copies the document, with a preview. */
void ms_export_window_show(GtkWindow *parent, MsDocument *document);

/* These put a document on the clipboard, and say so. NULL `options` are the last export's. */
void ms_copy_picture(GtkWidget *widget, MsDocument *document, const MsOptions *options);
void ms_copy_table(GtkWidget *widget, MsDocument *document);

/* As Markdown. */
void ms_copy_report(GtkWidget *widget, MsDocument *document);

/* In any format of ms_document_to_text(). It says `done`. */
void ms_copy_text(GtkWidget *widget, MsDocument *document, const char *format, const char *done);

/* As ms_document_save(), and says so if that works. */
gboolean ms_save_document(GtkWidget *widget, MsDocument *document, const char *path,
                          const MsOptions *options, GError **error);
