/* One figure of an overview, before and after. The verdicts are those of the comparison. */
#pragma once

#include "engine/compare/comparison.h"
#include "engine/report/table.h"

/* One curve on either side, where it has one. All is borrowed. */
typedef struct {
    const MsRun *old_run, *new_run;
    const MsSeries *old, *new;
    const MsPair *pair; /* NULL unless the two were compared */
} MsCurveChange;

typedef enum {
    MS_SHIFT_NOISE, /* or within the tolerance */
    MS_SHIFT_BETTER,
    MS_SHIFT_WORSE,
    MS_SHIFT_NOT_JUDGED, /* which includes a figure that a side lacks */
} MsShift;

typedef struct {
    double old, new; /* 0 for a side that lacks it */
    MsShift shift;
    gboolean uncertain;
} MsFigureChange;

MsFigureChange ms_figure_change_of_level(const MsCurveChange *curve, const char *name);

/* At the largest size that both planned, where a link is at its best. */
MsFigureChange ms_figure_change_of_link(const MsCurveChange *curve);

MsShift ms_change_shift(const MsChange *change);

/* Without its sign: "9%". */
MsText ms_format_percent_change(double old, double now);

/* The change in the text, as in "-9% better", and both figures in the small print. */
void ms_table_add_figure_change(MsTable *table, MsFigureChange figure, const MsRun *run);
