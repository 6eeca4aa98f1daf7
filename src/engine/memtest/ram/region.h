/* The RAM under test: how much is safe, its mapping, and whether it stays in RAM. */
#pragma once

#include "engine/cpu/buffer.h"
#include "engine/cpu/team.h"
#include "engine/run/job.h"

/* Copies move whole blocks, and a thread takes two blocks' worth of work at a time. */
#define MS_RAM_BLOCK_BYTES (64 * MS_KIB)
#define MS_RAM_STEP_BYTES (2 * MS_RAM_BLOCK_BYTES)

typedef struct {
    MsJob *job;
    MsBuffer buffer;
    guint64 size_bytes; /* a multiple of MS_RAM_STEP_BYTES */
    gboolean may_be_swapped;
    gint64 swap_seen_ns;
} MsRamRegion;

/* The steps that belong to one thread. Random places are drawn among them. */
typedef struct {
    guint64 first_step, n_steps;
} MsRamShare;

/* What `asked_bytes` comes to; 0 asks for all that is safe. Fails if too much or too little. */
gboolean ms_ram_choose_size(guint64 asked_bytes, guint n_threads, guint64 *size_bytes,
                            GError **error);

/* Touches nothing, so that each page lands on the node of the thread that writes it first. */
gboolean ms_ram_region_map(MsRamRegion *region, MsJob *job, guint64 size_bytes, GError **error);
void ms_ram_region_unmap(MsRamRegion *region);

MsRamShare ms_ram_region_share(const MsRamRegion *region, guint thread, guint n_threads);

/* Call it while pages are being touched. Fails if others have taken the memory meanwhile. */
gboolean ms_ram_check_room(guint64 untouched_bytes, GError **error);

/* Adds a note the first time that any of it is found swapped out. Cheap enough to call often. */
void ms_ram_region_look_for_swap(MsRamRegion *region);

extern const MsOption ms_option_fill_within;

/*
 * Does nothing unless the region's job has set that option. Each of the team's `n_threads` touches
 * an equal part. If time runs out, the region shrinks to as much as they got, and a note says so.
 */
gboolean ms_ram_fill_in_time(MsRamRegion *region, MsTeam *team, guint n_threads, GError **error);
