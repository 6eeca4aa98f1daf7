/*
 * Memory that one brief sweep leaves to the next, since touching it first takes longer than
 * measuring it. It is for the thread that runs the tests, and keeps nothing unless it is open.
 */
#pragma once

#include "engine/cpu/buffer.h"

void ms_arena_open(void);
void ms_arena_close(void);

/* Frees what is kept unless `room_bytes` would hold as much again, so that no sweep misses it. */
void ms_arena_yield(guint64 room_bytes);

/*
 * Fills in a buffer of huge pages for each of `cpus` (OS indices, guint), on that CPU's node. What
 * is already filled holds any data. Each `turn` starts on other pages. FALSE if it has none to
 * lend.
 */
gboolean ms_arena_lend(MsBuffer *buffers, const GArray *cpus, gsize each_bytes, guint turn);

/* Learns how far they have been filled, and zeroes them. */
void ms_arena_take_back(MsBuffer *buffers, const GArray *cpus);
