/* Memory to measure: aligned to a huge page, of the page size asked for, and touched on demand. */
#pragma once

#include "engine/base/quantity.h"

#include <gio/gio.h>

#define MS_HUGE_PAGE_BYTES (2 * MS_MIB)

/* The most address space that a buffer takes beyond its size. */
#define MS_BUFFER_OVERHEAD_BYTES (2 * MS_HUGE_PAGE_BYTES)

typedef struct {
    guint8 *data;
    gsize size_bytes; /* a multiple of MS_HUGE_PAGE_BYTES */
    gsize filled_bytes;
    gpointer mapping;
    gsize mapping_bytes;
} MsBuffer;

gboolean ms_buffer_map(MsBuffer *buffer, gsize size_bytes, gboolean huge_pages, GError **error);

/* Whether it is from the pool of reserved huge pages, which needs no slack to be aligned. */
static inline gboolean ms_buffer_is_pooled(const MsBuffer *buffer)
{
    return buffer->data == buffer->mapping;
}

/* Does nothing to a zeroed or already unmapped buffer. */
void ms_buffer_unmap(MsBuffer *buffer);

/*
 * Extends the random data to at least `size_bytes`. Call it from the thread that will use the
 * memory, so that it lands on that thread's node. FALSE if cancelled.
 */
gboolean ms_buffer_fill(MsBuffer *buffer, gsize size_bytes, guint64 seed, gboolean doubles,
                        GCancellable *cancellable);

/* The share of the touched memory that is in huge pages, or -1 if the kernel does not say. */
double ms_buffers_huge_share(const MsBuffer *buffers, guint count);

guint64 ms_buffer_swapped_bytes(const MsBuffer *buffer);

/*
 * The arena is memory that one brief sweep leaves to the next, since touching it first takes longer
 * than measuring it. It is for the thread that runs the tests, and keeps nothing unless it is open.
 */
void ms_arena_open(void);
void ms_arena_close(void);

/* Frees what is kept unless `room_bytes` is so much more that no sweep could miss it. */
void ms_arena_yield(guint64 room_bytes);

/*
 * Fills in a buffer of huge pages for each of `cpus` (OS indices, guint). What is already filled
 * holds any data. FALSE if it has none to lend.
 */
gboolean ms_arena_lend(MsBuffer *buffers, const GArray *cpus, gsize each_bytes,
                       gboolean is_one_node);

/* Learns how far they have been filled, and zeroes them. */
void ms_arena_take_back(MsBuffer *buffers, guint count);
