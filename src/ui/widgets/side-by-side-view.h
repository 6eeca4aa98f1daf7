/* Results side by side, as a table that sorts by any column and scrolls by itself. */
#pragma once

#include "engine/compare/side-by-side.h"

#include <adwaita.h>

#define MS_TYPE_SIDE_BY_SIDE_VIEW (ms_side_by_side_view_get_type())
G_DECLARE_FINAL_TYPE(MsSideBySideView, ms_side_by_side_view, MS, SIDE_BY_SIDE_VIEW, AdwBin)

/*
 * Made with g_object_new(), or in a template. Signal: "open" (the id of a row's result).
 * Property: "row-menu", a GMenuModel without sections, whose items get that id as their target.
 */

/* It keeps a reference, and the order that the user has chosen. */
void ms_side_by_side_view_show(MsSideBySideView *view, MsSideBySide *side_by_side);

/* What it shows, in the order in which it does; to export. The caller owns it. */
MsSideBySide *ms_side_by_side_view_copy(MsSideBySideView *view);
