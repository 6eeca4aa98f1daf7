/*
 * What a run's options came to. A test records what it likes under keys of its own; the few that
 * shared code reads back have functions, so that each key is spelt once.
 */
#pragma once

#include "engine/model/run.h"

void ms_run_resolve_count(MsRun *run, const char *key, guint64 count);
void ms_run_resolve_number(MsRun *run, const char *key, double number);

/* NULL or empty text leaves the key out. */
void ms_run_resolve_text(MsRun *run, const char *key, const char *text);

/* What the option came to; NULL if it declares nothing, or the run does not say. The caller owns
 * the value. */
GVariant *ms_run_option_came_to(const MsRun *run, const MsOption *option);

/* Where a sweep's first and last points will lie; both are 0 if that is not known. */
typedef struct {
    double first_x, last_x;
} MsPlannedRange;

void ms_run_resolve_range(MsRun *run, guint64 first_x, guint64 last_x);
MsPlannedRange ms_run_planned_range(const MsRun *run);

/* OS indices (guint) of the CPUs that it used, in order. The caller owns the array. */
void ms_run_resolve_cpus(MsRun *run, const GArray *cpus);
GArray *ms_run_list_cpus(const MsRun *run);

/* The number (guint) of the NUMA node of each of those, in any order. Empty if the run does not
 * say. The caller owns the array. */
void ms_run_resolve_cpus_nodes(MsRun *run, const GArray *nodes);
GArray *ms_run_list_cpus_nodes(const MsRun *run);

/*
 * The MsCoreKinds of those CPUs, and the text for hwloc's kinds, which may be NULL. Reading gives
 * the MsCoreKind's name if there was only one, lent, or NULL.
 */
void ms_run_resolve_core_kinds(MsRun *run, const GPtrArray *kinds, const char *hwloc_kinds);
const char *ms_run_core_kind(const MsRun *run);

/* The memory that a test of one size used; 0 for any other. */
void ms_run_resolve_size(MsRun *run, guint64 size_bytes);
double ms_run_size_bytes(const MsRun *run);

/* Of its memory; negative if the run does not say. */
void ms_run_resolve_huge_page_share(MsRun *run, double share);
double ms_run_huge_page_share(const MsRun *run);

/* For a record that is saved in mid-test: since which start the system has been up. Unless that is
 * `is_known`, the run forgets it. */
void ms_run_resolve_boot(MsRun *run, gboolean is_known);
/* Whether the run records a start, and the system has since had another. */
gboolean ms_run_is_of_earlier_boot(const MsRun *run);

/* From the inside out, as they usually lie. */
typedef enum {
    MS_SHARING_CORE,
    MS_SHARING_L2,
    MS_SHARING_L3,
    MS_SHARING_DIE,
    MS_SHARING_SOCKET,
    MS_N_SHARINGS,
} MsSharing;

/* `numbers` (guint) says for each of ms_run_list_cpus() in which such part it lies. */
void ms_run_resolve_sharing(MsRun *run, MsSharing part, const GArray *numbers);

/* Empty if the run does not say. The caller owns the array. */
GArray *ms_run_list_sharing(const MsRun *run, MsSharing part);
