/* Queues that run their commands strictly in order, and marks on those commands. */
#pragma once

#include "engine/base/quantity.h"
#include "engine/gpu/vulkan/context.h"

#define MS_SUBMISSION_MARKS 64
#define MS_STAGING_BYTES (4 * MS_MIB)

/* What a read has left in the staging buffer, for memory that the device cannot reach. */
typedef struct {
    gpointer into;
    gsize offset, size_bytes;
} MsDelivery;

/* Commands that go to the device together, with all that they need until they have ended. */
typedef struct {
    MsGpuContext *context;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    VkQueryPool times;    /* two for each mark; null on a queue that is not timed */
    MsGpuBuffer *staging; /* NULL until a copy needs it; its first word is the receipt */
    GArray *deliveries;   /* MsDelivery */
    gsize staged_bytes;   /* 0 unless it copies */
    guint32 receipt;
    guint n_marks, n_held_marks;
    gboolean is_pending; /* from its beginning until it is seen to have ended */
} MsSubmission;

/* Comes before each copy. Readies the staging buffer, and a proof that the copies ran. */
gboolean ms_submission_expect_copy(MsSubmission *submission, GError **error);

struct MsGpuQueue {
    MsGpuContext *context;
    MsVulkanLane *lane;
    gboolean is_timed;
    GPtrArray *submissions; /* all that it has made */
    MsSubmission *open;     /* the one that takes commands, or NULL */
    GQueue sent;            /* those that have yet to end, oldest first */
};

MsGpuQueue *ms_vulkan_new_queue(MsGpuContext *context, gboolean timed, GError **error);
void ms_vulkan_free_queue(MsGpuQueue *queue);

/* The submission for the next command, with a barrier before that and room for a mark. Lent. */
MsSubmission *ms_vulkan_next_command(MsGpuQueue *queue, GError **error);

gboolean ms_vulkan_submit(MsGpuQueue *queue, GError **error);
gboolean ms_vulkan_finish(MsGpuQueue *queue, GError **error);

/* These two stand on either side of a command. The caller owns the mark. */
MsGpuMark *ms_vulkan_start_mark(MsGpuQueue *queue);
void ms_vulkan_end_mark(MsGpuMark *mark);

gboolean ms_vulkan_poll_mark(MsGpuMark *mark, gboolean *ended, GError **error);
double ms_vulkan_span_ns(MsGpuMark *first, MsGpuMark *last);
MsGpuMark *ms_vulkan_share_mark(MsGpuMark *mark);
void ms_vulkan_release_mark(MsGpuMark *mark);
