/* Names the kinds of core of a processor that has several. */
#pragma once

#include "engine/machine/topology.h"

/*
 * The MsCoreKinds among `cpus` (OS indices, guint), or among all allowed CPUs if that is NULL. The
 * fastest comes first, and each lists only those CPUs. A name does not depend on `cpus`. Empty if
 * the processor's cores are all alike. The caller owns the array.
 */
GPtrArray *ms_list_core_kinds(const MsTopology *topology, const GArray *cpus);

/* The kinds that there is a choice of: as above for all allowed CPUs, but never only one. */
GPtrArray *ms_list_unlike_cores(const MsTopology *topology);

/* The allowed CPUs of a kind, as for taskset. The error lists the kinds. The caller owns it. */
char *ms_list_cpus_of_kind(const MsTopology *topology, const char *name, GError **error);

/* "P-core 0-7, E-core 8-11", a spelling that scripts rely on; NULL if hwloc sees only one kind. */
char *ms_describe_hwloc_kinds(const MsTopology *topology, const GArray *cpus);
