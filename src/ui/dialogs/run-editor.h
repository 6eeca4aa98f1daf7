/* What the user can do to a saved result, wherever it is listed. */
#pragma once

#include "ui/models/history.h"
#include "ui/models/suite-item.h"

#include <gtk/gtk.h>

/* Asks for a run's name and comment, and gives them to ms_history_annotate() with `path`. */
void ms_run_editor_show(GtkWidget *from, const MsRun *run, const char *path);

/* Asks for the name and note of a finished suite that has runs, and gives them to the item and the
 * history. */
void ms_suite_editor_show(GtkWidget *from, MsSuiteItem *suite);

/* An MsHistoryFunc for ms_history_delete(). It says what has gone, in a toast with Undo. */
void ms_offer_undo(gpointer widget, const MsHistoryAnswer *answer);
