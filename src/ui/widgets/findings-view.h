/* Findings as a list of rows, each with its advice. It hides while there are none. */
#pragma once

#include <gtk/gtk.h>

#define MS_TYPE_FINDINGS_VIEW (ms_findings_view_get_type())
G_DECLARE_FINAL_TYPE(MsFindingsView, ms_findings_view, MS, FINDINGS_VIEW, GtkBox)

void ms_findings_view_set(MsFindingsView *view, const GPtrArray *remarks);
