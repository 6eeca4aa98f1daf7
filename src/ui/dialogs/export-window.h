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
