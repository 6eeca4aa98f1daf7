/* Tests for memory errors that were made at the same time: their verdict, and their live figures.
 */
#pragma once

#include "ui/models/run-item.h"

#include <adwaita.h>

#define MS_TYPE_SOAK_VIEW (ms_soak_view_get_type())
G_DECLARE_FINAL_TYPE(MsSoakView, ms_soak_view, MS, SOAK_VIEW, GtkBox)

/* It starts with one item, and follows each for as long as it lives. */
MsSoakView *ms_soak_view_new(MsRunItem *item);
void ms_soak_view_add(MsSoakView *view, MsRunItem *item);

/* The item of the run with this id, lent; or NULL. */
MsRunItem *ms_soak_view_find(MsSoakView *view, const char *id);
/* The runs that have begun, the RAM's first. The caller owns the array, whose runs are lent. */
GPtrArray *ms_soak_view_list_runs(MsSoakView *view);
gboolean ms_soak_view_is_finished(MsSoakView *view);
