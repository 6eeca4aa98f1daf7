/* Shows any report: the verdict first, and the machine and the method folded away. */
#pragma once

#include "ui/models/document.h"

#include <gtk/gtk.h>

/* A figure activates "result.show-run" with its run's id. The title is left to the caller. */
GtkWidget *ms_report_view_new(MsDocument *document);
/* The same under an answer, where the verdict in full is folded away too. */
GtkWidget *ms_report_view_new_evidence(MsDocument *document, gboolean has_plots);
