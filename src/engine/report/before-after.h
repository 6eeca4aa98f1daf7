/* What changed, in words. The caller owns each text unless it is const. */
#pragma once

#include "engine/report/grid.h"

/* "XMP off → XMP on": labels, or else file names or dates. */
char *ms_before_after_title(const MsBeforeAfter *change);

/* "RAM latency fell 9%; nothing else changed beyond noise." */
char *ms_before_after_sum_up(const MsBeforeAfter *change, const MsGrid *grid);

/* What can be said of figures that did not move, by themselves or after others that did. */
char *ms_describe_calm(double hidden_percent, gboolean is_alone);

/* Says how many figures could not be compared, if any. */
void ms_join_left_out(GString *sentence, guint count);

/* How far that sentence can be trusted; may be NULL. */
const char *ms_before_after_caution(const MsBeforeAfter *change);

/* The changes that have no cell, and what the grid's signs mean. */
void ms_before_after_add_notes(MsReport *report, MsSection section, const MsBeforeAfter *change,
                               const MsGrid *grid);

/* The largest of the MsMoves, without a full stop; empty if there are none. */
char *ms_moves_describe(GArray *moves);
