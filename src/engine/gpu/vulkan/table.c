/* Vulkan 1.2 behind the interface to a GPU: queues that run their commands strictly in order. */
#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/gpu/api.h"
#include "engine/gpu/vulkan/context.h"
#include "engine/gpu/vulkan/drivers.h"

#include <glib/gi18n.h>

/* What the commands of a family do. */
static const struct {
    VkPipelineStageFlags stages;
    VkAccessFlags writes, reads;
} work[MS_N_FAMILIES] = {
    [MS_FAMILY_COMPUTE] = {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                           VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                           VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT |
                               VK_ACCESS_TRANSFER_READ_BIT},
    [MS_FAMILY_COPY] = {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                        VK_ACCESS_TRANSFER_READ_BIT},
};

/* The receipt has a page to itself, so that staged data is aligned. */
#define RECEIPT_BYTES (4 * MS_KIB)

/* What each item of the copying kernel moves. */
#define VECTOR_BYTES 16

/* Enough for the host to fill one staging buffer while the device empties another. */
#define MOST_SENT 3
#define MOST_MARKS 64
#define LONGEST_SPIN_NS (10 * MS_MILLISECOND)
#define STAGING_BYTES (4 * MS_MIB)

#define STAGING_ALIGNMENT 256

/* What a read has left in the staging buffer, for memory that the device cannot reach. */
typedef struct {
    gpointer into;
    gsize offset, size_bytes;
} Delivery;

/* Commands that go to the device together, with all that they need until they have ended. */
typedef struct {
    MsGpuContext *context;
    guint family;
    gboolean is_awaited_eagerly;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    VkQueryPool times;    /* two for each mark; null on a queue that is not timed */
    MsGpuBuffer *staging; /* NULL until a copy needs it; its first word is the receipt */
    GArray *deliveries;   /* Delivery */
    gsize staged_bytes;   /* 0 unless it copies */
    guint32 receipt;
    guint n_marks, n_held_marks;
    gboolean is_pending; /* from its beginning until it is seen to have ended */
} Submission;

struct MsGpuQueue {
    MsGpuContext *context;
    guint family;
    MsVulkanLane *lane;
    gboolean is_timed;
    gboolean is_awaited_eagerly; /* the host times it, and has no part in its work */
    MsGpuKernel *copier;         /* NULL if the driver does its copies */
    GPtrArray *submissions;      /* all that it has made */
    Submission *open;            /* the one that takes commands, or NULL */
    GQueue sent;                 /* those that have yet to end, oldest first */
};

static void submission_free(Submission *submission)
{
    VkDevice device = submission->context->device;

    ms_vk.DestroyCommandPool(device, submission->pool, NULL);
    ms_vk.DestroyFence(device, submission->fence, NULL);
    ms_vk.DestroyQueryPool(device, submission->times, NULL);
    g_clear_pointer(&submission->staging, ms_vulkan_free_buffer);
    g_array_unref(submission->deliveries);
    g_free(submission);
}

static gboolean create_parts(Submission *self, gboolean timed, GError **error)
{
    VkDevice device = self->context->device;
    VkCommandPoolCreateInfo pool = {MS_VK_TYPE(COMMAND_POOL_CREATE_INFO),
                                    .queueFamilyIndex =
                                        self->context->families[self->family].index};
    VkCommandBufferAllocateInfo commands = {MS_VK_TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                            .commandBufferCount = 1};
    VkFenceCreateInfo fence = {MS_VK_TYPE(FENCE_CREATE_INFO)};
    VkQueryPoolCreateInfo times = {MS_VK_TYPE(QUERY_POOL_CREATE_INFO),
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = 2 * MOST_MARKS};

    if (!MS_VK(error, CreateCommandPool, device, &pool, NULL, &self->pool))
        return FALSE;
    commands.commandPool = self->pool;
    return MS_VK(error, AllocateCommandBuffers, device, &commands, &self->commands) &&
           MS_VK(error, CreateFence, device, &fence, NULL, &self->fence) &&
           (!timed || MS_VK(error, CreateQueryPool, device, &times, NULL, &self->times));
}

static Submission *submission_new(const MsGpuQueue *queue, GError **error)
{
    Submission *self = g_new(Submission, 1);

    /* All its queries count as used, since they must be reset before their first use too. */
    *self = (Submission){queue->context, queue->family, queue->is_awaited_eagerly,
                         .deliveries = g_array_new(FALSE, FALSE, sizeof(Delivery)),
                         .n_marks = MOST_MARKS};
    if (!create_parts(self, queue->is_timed, error))
        g_clear_pointer(&self, submission_free);
    return self;
}

/* It must be neither pending nor have marks. */
static gboolean submission_begin(Submission *submission, GError **error)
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

static void add_barrier(Submission *self, VkPipelineStageFlags stages, VkAccessFlags accesses)
{
    VkMemoryBarrier barrier = {MS_VK_TYPE(MEMORY_BARRIER),
                               .srcAccessMask = work[self->family].writes,
                               .dstAccessMask = accesses};

    ms_vk.CmdPipelineBarrier(self->commands, work[self->family].stages, stages, 0, 1, &barrier, 0,
                             NULL, 0, NULL);
}

/* Makes the next command wait for all earlier ones on the queue, and see what they wrote. */
static void submission_add_barrier(Submission *submission)
{
    guint family = submission->family;

    add_barrier(submission, work[family].stages, work[family].reads | work[family].writes);
}

/* Within the open submission, behind a barrier. What a kernel cannot take is left to the driver. */
static void record_copy(MsGpuQueue *queue, const MsGpuBuffer *from, const MsGpuBuffer *to,
                        VkBufferCopy part)
{
    VkCommandBuffer commands = queue->open->commands;
    gboolean is_aligned = (part.srcOffset | part.dstOffset) % VECTOR_BYTES == 0;
    guint64 by_kernel = queue->copier && is_aligned ? ms_round_down(part.size, VECTOR_BYTES) : 0;
    VkBufferCopy rest = {part.srcOffset + by_kernel, part.dstOffset + by_kernel,
                         part.size - by_kernel};

    if (by_kernel > 0)
        ms_vulkan_record_copy(queue->copier, commands, from->address + part.srcOffset,
                              to->address + part.dstOffset, by_kernel / VECTOR_BYTES);
    if (rest.size > 0)
        ms_vk.CmdCopyBuffer(commands, from->handle, to->handle, 1, &rest);
}

/* A lost device's fences may succeed. Kernels prove their own work, but copies need this. */
static void ask_for_receipt(MsGpuQueue *queue)
{
    Submission *self = queue->open;

    *(guint32 *)self->staging->data = self->receipt++;
    *(guint32 *)(self->staging->data + VECTOR_BYTES) = self->receipt;
    /* The barrier would add a tenth to a round trip. What a kernel copies is only timed, so there
     * it is enough that the submission ran. */
    if (!queue->copier)
        submission_add_barrier(self);
    record_copy(queue, self->staging, self->staging, (VkBufferCopy){VECTOR_BYTES, 0, VECTOR_BYTES});
    add_barrier(self, VK_PIPELINE_STAGE_HOST_BIT,
                VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
}

static gboolean submission_send(Submission *submission, MsVulkanLane *lane, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lane->mutex);
    VkSubmitInfo info = {MS_VK_TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                         .pCommandBuffers = &submission->commands};

    submission->is_pending = MS_VK(error, EndCommandBuffer, submission->commands) &&
                             MS_VK(error, QueueSubmit, lane->handle, 1, &info, submission->fence);
    return submission->is_pending;
}

/* A thread that sleeps on a fence wakes 25 µs late, which is as long as a whole round trip. */
static VkResult await_fence(const Submission *submission)
{
    VkDevice device = submission->context->device;
    gint64 until_ns = ms_now_ns() + (submission->is_awaited_eagerly ? LONGEST_SPIN_NS : 0);
    VkResult result = VK_NOT_READY;

    while (result == VK_NOT_READY && ms_now_ns() < until_ns)
        result = ms_vk.GetFenceStatus(device, submission->fence);
    return result == VK_NOT_READY
               ? ms_vk.WaitForFences(device, 1, &submission->fence, VK_TRUE, G_MAXUINT64)
               : result;
}

/* If it has ended, hands over what it read and clears `is_pending`; so does a failure. */
static gboolean submission_settle(Submission *submission, MsGpuWait wait, GError **error)
{
    VkDevice device = submission->context->device;
    VkResult result = wait == MS_GPU_WAIT ? await_fence(submission)
                                          : ms_vk.GetFenceStatus(device, submission->fence);

    if (result == VK_NOT_READY)
        return TRUE;
    submission->is_pending = FALSE;
    if (!ms_vk_check(result, _("A command on the device"), error))
        return FALSE;
    if (submission->staged_bytes > 0 &&
        *(guint32 *)submission->staging->data != submission->receipt)
        return ms_gpu_fail(error, MS_GPU_ERROR_LOST,
                           _("The driver reported copies as done that never ran"));
    MS_EACH (Delivery, delivery, submission->deliveries)
        memcpy(delivery->into, submission->staging->data + delivery->offset, delivery->size_bytes);
    return TRUE;
}

/* It ends with its submission. */
struct MsGpuMark {
    MsGpuQueue *queue;
    Submission *submission;
    guint32 first_query;
};

/* Where there is a single copy engine, it can serve only one of the two directions. */
static guint choose_family(MsGpuContext *context, MsQueueUse use)
{
    return use == MS_QUEUE_LINK &&
                   context->n_link_queues_made++ % 2 < context->families[MS_FAMILY_COPY].n_lanes
               ? MS_FAMILY_COPY
               : MS_FAMILY_COMPUTE;
}

/*
 * A driver may give every copy to a copy engine. That is made for the link: an H100's moves a
 * quarter of what its memory can, and each change between it and a kernel takes 10 µs.
 */
static gboolean copies_by_kernel(const MsGpuContext *context, MsQueueUse use)
{
    return use == MS_QUEUE_UNTIMED && context->facts->type != MS_DEVICE_CPU;
}

static MsGpuQueue *new_queue(MsGpuContext *context, MsQueueUse use, GError **error)
{
    guint kind = choose_family(context, use);
    MsVulkanFamily *family = &context->families[kind];
    MsGpuQueue queue = {context, kind, &family->lanes[family->n_queues_made++ % family->n_lanes],
                        .is_timed = use == MS_QUEUE_TIMED && family->timestamp_bits > 0,
                        .is_awaited_eagerly =
                            use != MS_QUEUE_TIMED && context->facts->type != MS_DEVICE_CPU};

    if (copies_by_kernel(context, use) && !(queue.copier = ms_vulkan_new_copier(context, error)))
        return NULL;
    queue.submissions = g_ptr_array_new_with_free_func((GDestroyNotify)submission_free);
    return g_memdup2(&queue, sizeof queue);
}

static void free_queue(MsGpuQueue *queue)
{
    g_clear_pointer(&queue->copier, ms_vulkan_free_kernel);
    g_queue_clear(&queue->sent);
    g_ptr_array_unref(queue->submissions);
    g_free(queue);
}

/* After a failure, the caller may free the memory that later reads were meant for. */
static void cancel_deliveries(MsGpuQueue *self)
{
    MS_EACH_IN (Submission, submission, self->submissions)
        g_array_set_size(submission->deliveries, 0);
}

static gboolean settle_oldest(MsGpuQueue *self, MsGpuWait wait, GError **error)
{
    Submission *oldest = g_queue_peek_head(&self->sent);
    gboolean succeeded = submission_settle(oldest, wait, error);

    if (!oldest->is_pending)
        g_queue_pop_head(&self->sent);
    if (!succeeded)
        cancel_deliveries(self);
    return succeeded;
}

static Submission *find_unused(MsGpuQueue *self, GError **error)
{
    Submission *submission;

    MS_EACH_IN (Submission, made, self->submissions)
        if (!made->is_pending && made->n_held_marks == 0)
            return made;
    submission = submission_new(self, error);
    if (submission)
        g_ptr_array_add(self->submissions, submission);
    return submission;
}

static gboolean open_submission(MsGpuQueue *self, GError **error)
{
    Submission *submission;

    if (self->sent.length == MOST_SENT && !settle_oldest(self, MS_GPU_WAIT, error))
        return FALSE;
    submission = find_unused(self, error);
    if (submission && submission_begin(submission, error))
        self->open = submission;
    else
        cancel_deliveries(self);
    return self->open != NULL;
}

static gboolean submit(MsGpuQueue *queue, GError **error)
{
    Submission *submission = queue->open;

    if (!submission)
        return TRUE;
    if (submission->staged_bytes > 0)
        ask_for_receipt(queue);
    queue->open = NULL;
    if (!submission_send(submission, queue->lane, error)) {
        cancel_deliveries(queue);
        return FALSE;
    }
    g_queue_push_tail(&queue->sent, submission);
    return TRUE;
}

VkCommandBuffer ms_vulkan_next_command(MsGpuQueue *queue, GError **error)
{
    gboolean is_full = queue->open && (queue->open->n_marks == MOST_MARKS ||
                                       queue->open->staged_bytes == STAGING_BYTES);

    if ((is_full && !submit(queue, error)) || (!queue->open && !open_submission(queue, error)))
        return NULL;
    submission_add_barrier(queue->open);
    return queue->open->commands;
}

static gboolean finish(MsGpuQueue *queue, GError **error)
{
    gboolean succeeded = submit(queue, error);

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

static gboolean poll_mark(MsGpuMark *mark, gboolean *ended, GError **error)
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

static double span_ns(MsGpuMark *first, MsGpuMark *last)
{
    const MsGpuContext *context = first->queue->context;
    guint64 start, end;

    if (!read_time(first, first->first_query, &start) ||
        !read_time(last, last->first_query + 1, &end))
        return 0;
    /* The counter may be narrow, and wrap. */
    return (double)((end - start) &
                    G_MAXUINT64 >> (64 - context->families[MS_FAMILY_COMPUTE].timestamp_bits)) *
           context->limits.timestampPeriod;
}

static MsGpuMark *share_mark(MsGpuMark *mark)
{
    mark->submission->n_held_marks++;
    return g_rc_box_acquire(mark);
}

static void release_mark(MsGpuMark *mark)
{
    mark->submission->n_held_marks--;
    g_rc_box_release(mark);
}

/* Comes before each copy. Readies the staging buffer, and a proof that the copies ran. */
static Submission *next_copy(MsGpuQueue *queue, GError **error)
{
    Submission *submission = ms_vulkan_next_command(queue, error) ? queue->open : NULL;

    if (submission && !submission->staging)
        submission->staging = ms_vulkan_new_staging(queue->context, STAGING_BYTES, error);
    if (!submission || !submission->staging)
        return NULL;
    submission->staged_bytes = MAX(submission->staged_bytes, RECEIPT_BYTES);
    return submission;
}

static gboolean copy_part(MsGpuQueue *queue, MsGpuBuffer *from, MsGpuBuffer *to, VkBufferCopy part,
                          GError **error)
{
    Submission *submission = next_copy(queue, error);

    if (submission)
        record_copy(queue, from, to, part);
    return submission != NULL;
}

/* Returns how much of `wanted_bytes` there is room for, at `*offset`. */
static gsize reserve_staging(Submission *submission, gsize wanted_bytes, gsize *offset)
{
    gsize size_bytes = MIN(wanted_bytes, STAGING_BYTES - submission->staged_bytes);

    *offset = submission->staged_bytes;
    submission->staged_bytes += ms_round_up(size_bytes, STAGING_ALIGNMENT);
    return size_bytes;
}

static gboolean write_staged(MsGpuQueue *queue, MsGpuBuffer *buffer, guint64 offset,
                             gsize size_bytes, const guint8 *from, GError **error)
{
    for (gsize done = 0, staged_at, part; done < size_bytes; done += part) {
        Submission *submission = next_copy(queue, error);

        if (!submission)
            return FALSE;
        part = reserve_staging(submission, size_bytes - done, &staged_at);
        memcpy(submission->staging->data + staged_at, from + done, part);
        record_copy(queue, submission->staging, buffer,
                    (VkBufferCopy){staged_at, offset + done, part});
    }
    return TRUE;
}

static gboolean read_staged(MsGpuQueue *queue, MsGpuBuffer *buffer, guint64 offset,
                            gsize size_bytes, gpointer into, GError **error)
{
    for (gsize done = 0, staged_at, part; done < size_bytes; done += part) {
        Submission *submission = next_copy(queue, error);

        if (!submission)
            return FALSE;
        part = reserve_staging(submission, size_bytes - done, &staged_at);
        record_copy(queue, buffer, submission->staging,
                    (VkBufferCopy){offset + done, staged_at, part});
        g_array_append_vals(submission->deliveries,
                            &(Delivery){(guint8 *)into + done, staged_at, part}, 1);
    }
    return TRUE;
}

static gboolean vulkan_write(MsGpuQueue *queue, MsGpuBuffer *buffer, gsize size_bytes,
                             gconstpointer from, MsGpuWait wait, GError **error)
{
    MsGpuBuffer *pinned = ms_vulkan_find_pinned(queue->context, from, size_bytes);
    gboolean is_queued =
        pinned
            ? copy_part(queue, pinned, buffer,
                        (VkBufferCopy){(const guint8 *)from - pinned->data, 0, size_bytes}, error)
            : write_staged(queue, buffer, 0, size_bytes, from, error);

    return is_queued && (wait == MS_GPU_NO_WAIT || finish(queue, error));
}

/* Its own submission ends here, so that the mark does not wait for later commands. */
static gboolean mark_end(MsGpuQueue *queue, MsGpuMark **mark, GError **error)
{
    if (!ms_vulkan_next_command(queue, error))
        return FALSE;
    *mark = ms_vulkan_start_mark(queue);
    ms_vulkan_end_mark(*mark);
    if (submit(queue, error))
        return TRUE;
    g_clear_pointer(mark, release_mark);
    return FALSE;
}

static gboolean vulkan_read(MsGpuQueue *queue, MsGpuBuffer *buffer, guint64 offset,
                            gsize size_bytes, gpointer into, MsGpuWait wait, MsGpuMark **mark,
                            GError **error)
{
    MsGpuBuffer *pinned = ms_vulkan_find_pinned(queue->context, into, size_bytes);
    gboolean is_queued =
        pinned ? copy_part(queue, buffer, pinned,
                           (VkBufferCopy){offset, (guint8 *)into - pinned->data, size_bytes}, error)
               : read_staged(queue, buffer, offset, size_bytes, into, error);

    return is_queued && (!mark || mark_end(queue, mark, error)) &&
           (wait == MS_GPU_NO_WAIT || finish(queue, error));
}

static gboolean vulkan_copy(MsGpuQueue *queue, MsGpuBuffer *from, MsGpuBuffer *to, gsize size_bytes,
                            GError **error)
{
    return copy_part(queue, from, to, (VkBufferCopy){.size = size_bytes}, error);
}

/* Vulkan fills whole words only. */
static gboolean vulkan_set(MsGpuQueue *queue, MsGpuBuffer *buffer, gsize size_bytes,
                           gconstpointer value, gsize value_bytes, GError **error)
{
    Submission *submission = next_copy(queue, error);
    gsize whole_bytes = ms_round_down(size_bytes, sizeof(guint32));
    guint32 word;

    if (!submission)
        return FALSE;
    for (gsize i = 0; i < sizeof word; i += value_bytes)
        memcpy((guint8 *)&word + i, value, value_bytes);
    if (whole_bytes > 0)
        ms_vk.CmdFillBuffer(submission->commands, buffer->handle, 0, whole_bytes, word);
    return write_staged(queue, buffer, whole_bytes, size_bytes - whole_bytes, (const guint8 *)&word,
                        error);
}

static gpointer vulkan_map(MsGpuQueue *queue, MsGpuBuffer *buffer, gsize size_bytes,
                           MsGpuAccess access, GError **error)
{
    if (buffer->data)
        return finish(queue, error) ? buffer->data : NULL;
    if (!buffer->shadow)
        buffer->shadow = ms_vulkan_new_staging(queue->context, buffer->size_bytes, error);
    if (!buffer->shadow || (access != MS_GPU_MAP_OVERWRITE &&
                            !vulkan_copy(queue, buffer, buffer->shadow, size_bytes, error)))
        return NULL;
    buffer->shadow_bytes_to_return = access == MS_GPU_MAP_READ ? 0 : size_bytes;
    return finish(queue, error) ? buffer->shadow->data : NULL;
}

static gboolean unmap(MsGpuQueue *queue, MsGpuBuffer *buffer, G_GNUC_UNUSED gpointer memory,
                      GError **error)
{
    return (buffer->shadow_bytes_to_return == 0 ||
            vulkan_copy(queue, buffer->shadow, buffer, buffer->shadow_bytes_to_return, error)) &&
           finish(queue, error);
}

static guint64 find_address(MsGpuBuffer *buffer)
{
    return buffer->address;
}

/* Unlike OpenCL, Vulkan keeps nothing alive for the commands that still use it. */
static void release(MsGpuObjectKind kind, gpointer object)
{
    switch (kind) {
    case MS_GPU_QUEUE:
        ms_vk.DeviceWaitIdle(((MsGpuQueue *)object)->context->device);
        free_queue(object);
        break;
    case MS_GPU_BUFFER:
        ms_vk.DeviceWaitIdle(((MsGpuBuffer *)object)->context->device);
        ms_vulkan_free_buffer(object);
        break;
    case MS_GPU_IMAGE:
        ms_vk.DeviceWaitIdle(((MsGpuImage *)object)->context->device);
        ms_vulkan_free_image(object);
        break;
    case MS_GPU_PROGRAM:
        g_free(object);
        break;
    case MS_GPU_KERNEL:
        ms_vulkan_free_kernel(object);
        break;
    case MS_GPU_MARK:
        release_mark(object);
        break;
    }
}

const MsGpuApi ms_vulkan_api = {
    .list_drivers = ms_vulkan_list_drivers,
    .ready_worker = ms_vulkan_ready_worker,
    .probe = ms_vulkan_probe,
    .open = ms_vulkan_open,
    .close = ms_vulkan_close,
    .free_bytes = ms_vulkan_free_bytes,
    .new_queue = new_queue,
    .new_buffer = ms_vulkan_new_buffer,
    .new_image = ms_vulkan_new_image,
    .build = ms_vulkan_build,
    .new_kernel = ms_vulkan_new_kernel,
    .release = release,
    .address = find_address,
    .largest_group = ms_vulkan_largest_group,
    .own_local_bytes = ms_vulkan_own_local_bytes,
    .ready_launch = ms_vulkan_ready_launch,
    .set_arguments = ms_vulkan_set_arguments,
    .launch = ms_vulkan_launch,
    .write = vulkan_write,
    .read = vulkan_read,
    .copy = vulkan_copy,
    .set = vulkan_set,
    .map = vulkan_map,
    .unmap = unmap,
    .submit = submit,
    .finish = finish,
    .poll_mark = poll_mark,
    .span_ns = span_ns,
    .share_mark = share_mark,
};
