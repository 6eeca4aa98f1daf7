/* A report in a window of its own, which opens at once and fills when the report is ready. */
#pragma once

#include "ui/models/document.h"

#include <adwaita.h>

#define MS_TYPE_REPORT_WINDOW (ms_report_window_get_type())
G_DECLARE_FINAL_TYPE(MsReportWindow, ms_report_window, MS, REPORT_WINDOW, AdwWindow)

/* Runs in a thread of its own. It is cancelled if the window closes. */
typedef MsDocument *(*MsMakeDocumentFunc)(gpointer data, GCancellable *cancellable, GError **error);

/*
 * Takes `data`. The window is lent. Signals: "show-run" (MsRun), when a figure is clicked, and
 * "show-result" (its id), when a row is opened among results side by side.
 */
MsReportWindow *ms_report_window_show(GtkWindow *parent, const char *title, MsMakeDocumentFunc make,
                                      gpointer data, GDestroyNotify free_data);

/* Puts another document in its place, as soon as that is made. */
void ms_report_window_remake(MsReportWindow *window, MsMakeDocumentFunc make, gpointer data,
                             GDestroyNotify free_data);

/* Shows why there can be none. */
void ms_report_window_refuse(MsReportWindow *window, const GError *error);

/* A button with that label unfolds them above the report. */
void ms_report_window_add_options(MsReportWindow *window, const char *label, GtkWidget *options);
