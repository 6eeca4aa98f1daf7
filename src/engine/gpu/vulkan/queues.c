#include "engine/gpu/vulkan/queues.h"

#include "engine/base/each.h"

#include <glib/gi18n.h>

#define STAGES (VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT)
#define WRITES (VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT)
#define READS (VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT)

/* The receipt has a page to itself, so that staged data is aligned. */
#define RECEIPT_BYTES (4 * MS_KIB)

/* Enough for the host to fill one staging buffer while the device empties another. */
#define MOST_SENT 3

static void submission_free(MsSubmission *submission)
{
    VkDevice device = submission->context->device;

    ms_vk.DestroyCommandPool(device, submission->pool, NULL);
    ms_vk.DestroyFence(device, submission->fence, NULL);
    ms_vk.DestroyQueryPool(device, submission->times, NULL);
    g_clear_pointer(&submission->staging, ms_vulkan_free_buffer);
    g_array_unref(submission->deliveries);
    g_free(submission);
}

static gboolean create_parts(MsSubmission *self, gboolean timed, GError **error)
{
    VkDevice device = self->context->device;
    VkCommandPoolCreateInfo pool = {MS_VK_TYPE(COMMAND_POOL_CREATE_INFO),
                                    .queueFamilyIndex = self->context->family};
    VkCommandBufferAllocateInfo commands = {MS_VK_TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                            .commandBufferCount = 1};
    VkFenceCreateInfo fence = {MS_VK_TYPE(FENCE_CREATE_INFO)};
    VkQueryPoolCreateInfo times = {MS_VK_TYPE(QUERY_POOL_CREATE_INFO),
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = 2 * MS_SUBMISSION_MARKS};

    if (!MS_VK(error, CreateCommandPool, device, &pool, NULL, &self->pool))
        return FALSE;
    commands.commandPool = self->pool;
    return MS_VK(error, AllocateCommandBuffers, device, &commands, &self->commands) &&
           MS_VK(error, CreateFence, device, &fence, NULL, &self->fence) &&
           (!timed || MS_VK(error, CreateQueryPool, device, &times, NULL, &self->times));
}

static MsSubmission *submission_new(MsGpuContext *context, gboolean timed, GError **error)
{
    MsSubmission *self = g_new(MsSubmission, 1);

    /* All its queries count as used, since they must be reset before their first use too. */
    *self = (MsSubmission){context, .deliveries = g_array_new(FALSE, FALSE, sizeof(MsDelivery)),
                           .n_marks = MS_SUBMISSION_MARKS};
    if (!create_parts(self, timed, error))
        g_clear_pointer(&self, submission_free);
    return self;
}

/* It must be neither pending nor have marks. */
static gboolean submission_begin(MsSubmission *submission, GError **error)
{
    VkDevice device = submission->context->device;
    VkCommandBufferBeginInfo info = {MS_VK_TYPE(COMMAND_BUFFER_BEGIN_INFO),
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};

    if (submission->times && submission->n_marks > 0)
        ms_vk.ResetQueryPool(device, submission->times, 0, 2 * submission->n_marks);
    submission->n_marks = 0;
    submission->staged_bytes = 0;
    g_array_set_size(submission->deliveries, 0);
    submission->is_pending = MS_VK(error, ResetFences, device, 1, &submission->fence) &&
                             MS_VK(error, ResetCommandPool, device, submission->pool, 0) &&
                             MS_VK(error, BeginCommandBuffer, submission->commands, &info);
    return submission->is_pending;
}

static void add_barrier(MsSubmission *self, VkPipelineStageFlags stages, VkAccessFlags accesses)
{
    VkMemoryBarrier barrier = {MS_VK_TYPE(MEMORY_BARRIER), .srcAccessMask = WRITES,
                               .dstAccessMask = accesses};

    ms_vk.CmdPipelineBarrier(self->commands, STAGES, stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

/* Makes the next command wait for all earlier ones on the queue, and see what they wrote. */
static void submission_add_barrier(MsSubmission *submission)
{
    add_barrier(submission, STAGES, READS | WRITES);
}

gboolean ms_submission_expect_copy(MsSubmission *submission, GError **error)
{
    if (!submission->staging)
        submission->staging = ms_vulkan_new_staging(submission->context, MS_STAGING_BYTES, error);
    if (submission->staging)
        submission->staged_bytes = MAX(submission->staged_bytes, RECEIPT_BYTES);
    return submission->staging != NULL;
}

/* A lost device's fences may succeed. Kernels prove their own work, but copies need this. */
static void ask_for_receipt(MsSubmission *self)
{
    *(guint32 *)self->staging->data = self->receipt++;
    submission_add_barrier(self);
    ms_vk.CmdFillBuffer(self->commands, self->staging->handle, 0, sizeof self->receipt,
                        self->receipt);
    add_barrier(self, VK_PIPELINE_STAGE_HOST_BIT,
                VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
}

static gboolean submission_send(MsSubmission *submission, MsVulkanLane *lane, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lane->mutex);
    VkSubmitInfo info = {MS_VK_TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                         .pCommandBuffers = &submission->commands};

    if (submission->staged_bytes > 0)
        ask_for_receipt(submission);
    submission->is_pending = MS_VK(error, EndCommandBuffer, submission->commands) &&
                             MS_VK(error, QueueSubmit, lane->handle, 1, &info, submission->fence);
    return submission->is_pending;
}

/* If it has ended, hands over what it read and clears `is_pending`; so does a failure. */
static gboolean submission_settle(MsSubmission *submission, MsGpuWait wait, GError **error)
{
    VkDevice device = submission->context->device;
    VkResult result = wait == MS_GPU_WAIT
                          ? ms_vk.WaitForFences(device, 1, &submission->fence, VK_TRUE, G_MAXUINT64)
                          : ms_vk.GetFenceStatus(device, submission->fence);

    if (result == VK_NOT_READY)
        return TRUE;
    submission->is_pending = FALSE;
    if (!ms_vk_check(result, _("A command on the device"), error))
        return FALSE;
    if (submission->staged_bytes > 0 &&
        *(guint32 *)submission->staging->data != submission->receipt) {
        g_set_error(error, MS_GPU_ERROR, MS_GPU_ERROR_LOST,
                    _("The driver reported copies as done that never ran"));
        return FALSE;
    }
    MS_EACH (MsDelivery, delivery, submission->deliveries)
        memcpy(delivery->into, submission->staging->data + delivery->offset, delivery->size_bytes);
    return TRUE;
}

/* It ends with its submission. */
struct MsGpuMark {
    MsGpuQueue *queue;
    MsSubmission *submission;
    guint32 first_query;
};

MsGpuQueue *ms_vulkan_new_queue(MsGpuContext *context, gboolean timed, G_GNUC_UNUSED GError **error)
{
    MsGpuQueue *queue = g_new(MsGpuQueue, 1);

    *queue = (MsGpuQueue){context, &context->lanes[context->n_queues_made++ % context->n_lanes],
                          timed && context->timestamp_bits > 0,
                          .submissions =
                              g_ptr_array_new_with_free_func((GDestroyNotify)submission_free)};
    return queue;
}

void ms_vulkan_free_queue(MsGpuQueue *queue)
{
    g_queue_clear(&queue->sent);
    g_ptr_array_unref(queue->submissions);
    g_free(queue);
}

/* After a failure, the caller may free the memory that later reads were meant for. */
static void cancel_deliveries(MsGpuQueue *self)
{
    for (guint i = 0; i < self->submissions->len; i++)
        g_array_set_size(((MsSubmission *)self->submissions->pdata[i])->deliveries, 0);
}

static gboolean settle_oldest(MsGpuQueue *self, MsGpuWait wait, GError **error)
{
    MsSubmission *oldest = g_queue_peek_head(&self->sent);
    gboolean succeeded = submission_settle(oldest, wait, error);

    if (!oldest->is_pending)
        g_queue_pop_head(&self->sent);
    if (!succeeded)
        cancel_deliveries(self);
    return succeeded;
}

static MsSubmission *find_unused(MsGpuQueue *self, GError **error)
{
    MsSubmission *submission;

    for (guint i = 0; i < self->submissions->len; i++) {
        submission = self->submissions->pdata[i];
        if (!submission->is_pending && submission->n_held_marks == 0)
            return submission;
    }
    submission = submission_new(self->context, self->is_timed, error);
    if (submission)
        g_ptr_array_add(self->submissions, submission);
    return submission;
}

static gboolean open_submission(MsGpuQueue *self, GError **error)
{
    MsSubmission *submission;

    if (self->sent.length == MOST_SENT && !settle_oldest(self, MS_GPU_WAIT, error))
        return FALSE;
    submission = find_unused(self, error);
    if (submission && submission_begin(submission, error))
        self->open = submission;
    else
        cancel_deliveries(self);
    return self->open != NULL;
}

MsSubmission *ms_vulkan_next_command(MsGpuQueue *queue, GError **error)
{
    gboolean is_full = queue->open && (queue->open->n_marks == MS_SUBMISSION_MARKS ||
                                       queue->open->staged_bytes == MS_STAGING_BYTES);

    if ((is_full && !ms_vulkan_submit(queue, error)) ||
        (!queue->open && !open_submission(queue, error)))
        return NULL;
    submission_add_barrier(queue->open);
    return queue->open;
}

gboolean ms_vulkan_submit(MsGpuQueue *queue, GError **error)
{
    MsSubmission *submission = g_steal_pointer(&queue->open);

    if (!submission)
        return TRUE;
    if (!submission_send(submission, queue->lane, error)) {
        cancel_deliveries(queue);
        return FALSE;
    }
    g_queue_push_tail(&queue->sent, submission);
    return TRUE;
}

gboolean ms_vulkan_finish(MsGpuQueue *queue, GError **error)
{
    gboolean succeeded = ms_vulkan_submit(queue, error);

    while (succeeded && queue->sent.length > 0)
        succeeded = settle_oldest(queue, MS_GPU_WAIT, error);
    return succeeded;
}

/* At the bottom of the pipe, so that even the start waits for the commands before it. */
static void write_time(const MsGpuMark *mark, guint32 query)
{
    if (mark->submission->times)
        ms_vk.CmdWriteTimestamp(mark->submission->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                mark->submission->times, query);
}

MsGpuMark *ms_vulkan_start_mark(MsGpuQueue *queue)
{
    MsGpuMark *mark = g_rc_box_new(MsGpuMark);

    *mark = (MsGpuMark){queue, queue->open, 2 * queue->open->n_marks++};
    queue->open->n_held_marks++;
    write_time(mark, mark->first_query);
    return mark;
}

void ms_vulkan_end_mark(MsGpuMark *mark)
{
    write_time(mark, mark->first_query + 1);
}

gboolean ms_vulkan_poll_mark(MsGpuMark *mark, gboolean *ended, GError **error)
{
    GQueue *sent = &mark->queue->sent;

    for (guint before = G_MAXUINT;
         mark->submission->is_pending && sent->length > 0 && sent->length < before;) {
        before = sent->length;
        if (!settle_oldest(mark->queue, MS_GPU_NO_WAIT, error))
            return FALSE;
    }
    *ended = !mark->submission->is_pending;
    return TRUE;
}

static gboolean read_time(const MsGpuMark *mark, guint32 query, guint64 *ticks)
{
    return mark->submission->times &&
           ms_vk.GetQueryPoolResults(mark->queue->context->device, mark->submission->times, query,
                                     1, sizeof *ticks, ticks, sizeof *ticks,
                                     VK_QUERY_RESULT_64_BIT) == VK_SUCCESS;
}

double ms_vulkan_span_ns(MsGpuMark *first, MsGpuMark *last)
{
    const MsGpuContext *context = first->queue->context;
    guint64 start, end;

    if (!read_time(first, first->first_query, &start) ||
        !read_time(last, last->first_query + 1, &end))
        return 0;
    /* The counter may be narrow, and wrap. */
    return (double)((end - start) & G_MAXUINT64 >> (64 - context->timestamp_bits)) *
           context->limits.timestampPeriod;
}

MsGpuMark *ms_vulkan_share_mark(MsGpuMark *mark)
{
    mark->submission->n_held_marks++;
    return g_rc_box_acquire(mark);
}

void ms_vulkan_release_mark(MsGpuMark *mark)
{
    mark->submission->n_held_marks--;
    g_rc_box_release(mark);
}
