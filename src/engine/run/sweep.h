/* Sampling in passes: the whole curve appears after the first, and each later one sharpens it. */
#pragma once

#include "engine/run/sizes.h"

extern const MsOption ms_option_effort, ms_option_repeats;

#define MS_PASS_OPTIONS &ms_option_effort, &ms_option_repeats, &ms_option_seed, &ms_option_label
#define MS_SWEEP_OPTIONS                                                                           \
    &ms_option_sizes, &ms_option_min_size, &ms_option_max_size, &ms_option_steps, MS_PASS_OPTIONS

/* A brief sweep makes one pass, warms only as much cache as it has found usable, and may reuse
 * memory. */
gboolean ms_effort_is_brief(const MsOptions *options);

typedef struct MsSweep MsSweep;

/* Figures that do not apply stay 0. */
typedef struct {
    double figures[MS_N_FIGURES];
    gboolean placed;   /* it belongs at x and y, not at the position being visited */
    gboolean mirrored; /* and at y and x too */
    double x, y;       /* a point's x is the median of its samples' */
} MsSample;

/* Takes a few samples at `x`. When the job is cancelled it returns TRUE without them. */
typedef gboolean (*MsVisitFunc)(MsSweep *sweep, guint64 x, gpointer state, GError **error);

/* Each pass visits `positions` (guint64) in order. The job's series must all be declared. */
gboolean ms_sweep_run(MsJob *job, const GArray *positions, MsVisitFunc visit, gpointer state,
                      GError **error);

/* The same for positions that may be very many: it makes only one pass if no more fit its time. */
gboolean ms_sweep_run_in_time(MsJob *job, const GArray *positions, MsVisitFunc visit,
                              gpointer state, GError **error);

/* A value that is not a positive number is dropped, with a note. */
void ms_sweep_add(MsSweep *sweep, guint series, const MsSample *sample);

/* The index among the positions of the one being visited. */
guint ms_sweep_position(const MsSweep *sweep);

/* Positions that simply count up. */
GArray *ms_positions_from(guint64 first, guint count);
