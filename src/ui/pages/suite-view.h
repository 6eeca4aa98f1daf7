/* One suite under its name: live if it is still going on, and else as its report. */
#pragma once

#include "ui/models/suite-item.h"

#include <gtk/gtk.h>

#define MS_TYPE_SUITE_VIEW (ms_suite_view_get_type())
G_DECLARE_FINAL_TYPE(MsSuiteView, ms_suite_view, MS, SUITE_VIEW, GtkBox)

/* A figure or a run activates "result.show-run" with the run's id. */
GtkWidget *ms_suite_view_new(MsSuiteItem *suite);
/* Whether it has a verdict in large type, and its figures are folded away. */
gboolean ms_suite_view_leads_with_answer(MsSuiteView *view);
