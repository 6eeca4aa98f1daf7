/* The overview: which runs it makes, and what each of them contributes. */
#pragma once

#include "engine/suites/suite.h"

void ms_plan_overview(MsSuite *suite);

/* Its two halves, for suites that build on it. The second needs the devices to be known. */
void ms_plan_cpu_overview(MsSuite *suite);
void ms_plan_gpu_overviews(MsSuite *suite);

/* Only the RAM's row of the grid: its latency, and the bandwidth of all cores. */
void ms_plan_ram_overview(MsSuite *suite);

/* The MsDevices that built-in suites measure, once those are known. The caller owns the array. */
GPtrArray *ms_overview_list_gpus(void);

/* Records why there are none, unless the skip of a broken driver says so. */
void ms_overview_skip_for_no_gpu(MsSuite *suite, const char *test);

typedef enum {
    MS_OVERVIEW_READ,
    MS_OVERVIEW_WRITE,
    MS_OVERVIEW_COPY,
    MS_N_OVERVIEW_OPS
} MsOverviewOp;

typedef enum {
    MS_OVERVIEW_TO_DEVICE,
    MS_OVERVIEW_TO_HOST,
    MS_OVERVIEW_BOTH_WAYS,
    MS_N_OVERVIEW_DIRECTIONS
} MsOverviewDirection;

typedef struct {
    const MsRun *latency, *read, *transfer;
    const MsSeries *link[MS_N_OVERVIEW_DIRECTIONS]; /* of `transfer` */
} MsOverviewGpu;

/* The runs on one core. */
typedef struct {
    const MsRun *latency, *bandwidth[MS_N_OVERVIEW_OPS];
} MsOverviewCore;

/* Borrows its runs. Those that have not begun are NULL. */
typedef struct {
    GArray *cores; /* MsOverviewCore, one for each kind of core; each has its `latency` */
    const MsRun *all_cores[MS_N_OVERVIEW_OPS];
    gboolean has_one_cpu; /* and so no runs on all cores */
    GArray *gpus;         /* MsOverviewGpu; each has its `latency` */
} MsOverview;

/* From as many of an overview's runs as there are so far. The caller owns the result. */
MsOverview *ms_overview_arrange(const GPtrArray *runs);
void ms_overview_free(MsOverview *overview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsOverview, ms_overview_free)

/* The runs whose curves stand under the grid: latency, and reading. The array borrows them. */
GPtrArray *ms_overview_pick_plotted(const GPtrArray *runs);

/* Removes the runs that a grid has no place for, as the latency that heads their table is missing.
 */
void ms_overview_drop_unplaced(GPtrArray *runs);
