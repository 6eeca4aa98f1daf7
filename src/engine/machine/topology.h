/* The CPUs this process may use, the order threads take them in, and their caches. */
#pragma once

#include "engine/model/resolved.h"

#include <hwloc.h>

typedef struct {
    hwloc_topology_t hwloc;
    hwloc_bitmap_t allowed; /* OS indices; heeds taskset as well as cgroups */
} MsTopology;

typedef struct {
    char name[8];           /* "L1", "L2"... */
    guint64 total_bytes;    /* of all its instances that the CPUs in question use */
    guint64 smallest_bytes; /* of one of them */
} MsCacheLevel;

/* This machine, loaded on first use from a thread that is not pinned. NULL if hwloc fails. */
const MsTopology *ms_topology_get(GError **error);

/* A fresh copy, which follows HWLOC_SYNTHETIC and HWLOC_XMLFILE. */
MsTopology *ms_topology_load(GError **error);
void ms_topology_free(MsTopology *topology);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsTopology, ms_topology_free)

/*
 * The OS indices (guint) for `threads` threads, or for all CPUs if it is 0: one per core before
 * SMT siblings, the fastest kind of core first. `cpu_list` (as for taskset, or NULL) narrows them.
 */
GArray *ms_topology_place(const MsTopology *topology, const char *cpu_list, guint threads,
                          GError **error);

/* MsCacheLevels of `cpus`, innermost first, on the path of data or of instructions. */
GArray *ms_topology_caches(const MsTopology *topology, const GArray *cpus, gboolean instructions);

/* Orders OS indices (guint) so that CPUs which share a core, a cache or a socket are neighbours. */
void ms_topology_sort(const MsTopology *topology, GArray *cpus);
gboolean ms_topology_share_core(const MsTopology *topology, guint a, guint b);

/* For each of `cpus`, the number (guint) of that part of it. NULL if one of them has none. */
GArray *ms_topology_list_parts(const MsTopology *topology, const GArray *cpus, MsSharing part);

guint ms_topology_line_bytes(const MsTopology *topology);
gboolean ms_topology_pin_this_thread(const MsTopology *topology, guint cpu, GError **error);
char *ms_topology_list_allowed(const MsTopology *topology);

/* As for taskset. The caller owns the text. */
char *ms_format_cpu_set(hwloc_const_bitmap_t cpus);
