/* The pages of a RAM test: how many are safe to take, and giving them back. */
#pragma once

#include "engine/cpu/buffer.h"
#include "engine/memtest/memory.h"

typedef struct {
    MsJob *job;
    MsBuffer buffer;
    gboolean is_locked, may_be_swapped;
    guint64 least_free_bytes; /* that the system must keep */
    gpointer set_aside;       /* the old pages of a renewal, or NULL */
    gsize set_aside_bytes, next_renewal_offset;
    gint64 swap_seen_ns;
} MsRamRegion;

/* What `asked_bytes` comes to; 0 asks for all that is safe. Fails if too much or too little. */
gboolean ms_ram_choose_size(guint64 asked_bytes, guint n_threads, guint64 *size_bytes,
                            GError **error);

/*
 * Touches nothing, so that each page lands on the node of the thread that writes it first. The job
 * unmaps it.
 */
gboolean ms_ram_region_map(MsRamRegion *self, MsJob *job, guint64 size_bytes, GError **error);

/* Follows a pass that has filled pages. */
void ms_ram_region_end_renewal(MsRamRegion *self);

/* For a memory whose state starts with its MsRamRegion. */
extern const MsPaging ms_ram_paging;
