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
