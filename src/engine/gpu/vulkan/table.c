/* Vulkan 1.2 behind the interface to a GPU. */
#include "engine/gpu/api.h"
#include "engine/gpu/vulkan/drivers.h"
#include "engine/gpu/vulkan/kernels.h"
#include "engine/gpu/vulkan/queues.h"

#define STAGING_ALIGNMENT 256

static MsSubmission *next_copy(MsGpuQueue *queue, GError **error)
{
    MsSubmission *submission = ms_vulkan_next_command(queue, error);

    return submission && ms_submission_expect_copy(submission, error) ? submission : NULL;
}

static gboolean copy_part(MsGpuQueue *queue, MsGpuBuffer *from, MsGpuBuffer *to, VkBufferCopy part,
                          GError **error)
{
    MsSubmission *submission = next_copy(queue, error);

    if (submission)
        ms_vk.CmdCopyBuffer(submission->commands, from->handle, to->handle, 1, &part);
    return submission != NULL;
}

/* Returns how much of `wanted_bytes` there is room for, at `*offset`. */
static gsize reserve_staging(MsSubmission *submission, gsize wanted_bytes, gsize *offset)
{
    gsize size_bytes = MIN(wanted_bytes, MS_STAGING_BYTES - submission->staged_bytes);

    *offset = submission->staged_bytes;
    submission->staged_bytes += ms_round_up(size_bytes, STAGING_ALIGNMENT);
    return size_bytes;
}

static gboolean write_staged(MsGpuQueue *queue, MsGpuBuffer *buffer, guint64 offset,
                             gsize size_bytes, const guint8 *from, GError **error)
{
    for (gsize done = 0, staged_at, part; done < size_bytes; done += part) {
        MsSubmission *submission = next_copy(queue, error);

        if (!submission)
            return FALSE;
        part = reserve_staging(submission, size_bytes - done, &staged_at);
        memcpy(submission->staging->data + staged_at, from + done, part);
        ms_vk.CmdCopyBuffer(submission->commands, submission->staging->handle, buffer->handle, 1,
                            &(VkBufferCopy){staged_at, offset + done, part});
    }
    return TRUE;
}

static gboolean read_staged(MsGpuQueue *queue, MsGpuBuffer *buffer, guint64 offset,
                            gsize size_bytes, gpointer into, GError **error)
{
    for (gsize done = 0, staged_at, part; done < size_bytes; done += part) {
        MsSubmission *submission = next_copy(queue, error);

        if (!submission)
            return FALSE;
        part = reserve_staging(submission, size_bytes - done, &staged_at);
        ms_vk.CmdCopyBuffer(submission->commands, buffer->handle, submission->staging->handle, 1,
                            &(VkBufferCopy){offset + done, staged_at, part});
        g_array_append_vals(submission->deliveries,
                            &(MsDelivery){(guint8 *)into + done, staged_at, part}, 1);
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

    return is_queued && (wait == MS_GPU_NO_WAIT || ms_vulkan_finish(queue, error));
}

/* Its own submission ends here, so that the mark does not wait for later commands. */
static gboolean mark_end(MsGpuQueue *queue, MsGpuMark **mark, GError **error)
{
    if (!ms_vulkan_next_command(queue, error))
        return FALSE;
    *mark = ms_vulkan_start_mark(queue);
    ms_vulkan_end_mark(*mark);
    if (ms_vulkan_submit(queue, error))
        return TRUE;
    g_clear_pointer(mark, ms_vulkan_release_mark);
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
           (wait == MS_GPU_NO_WAIT || ms_vulkan_finish(queue, error));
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
    MsSubmission *submission = next_copy(queue, error);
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
        return ms_vulkan_finish(queue, error) ? buffer->data : NULL;
    if (!buffer->shadow)
        buffer->shadow = ms_vulkan_new_staging(queue->context, buffer->size_bytes, error);
    if (!buffer->shadow || (access != MS_GPU_MAP_OVERWRITE &&
                            !vulkan_copy(queue, buffer, buffer->shadow, size_bytes, error)))
        return NULL;
    buffer->shadow_bytes_to_return = access == MS_GPU_MAP_READ ? 0 : size_bytes;
    return ms_vulkan_finish(queue, error) ? buffer->shadow->data : NULL;
}

static gboolean unmap(MsGpuQueue *queue, MsGpuBuffer *buffer, G_GNUC_UNUSED gpointer memory,
                      GError **error)
{
    return (buffer->shadow_bytes_to_return == 0 ||
            vulkan_copy(queue, buffer->shadow, buffer, buffer->shadow_bytes_to_return, error)) &&
           ms_vulkan_finish(queue, error);
}

/* Unlike OpenCL, Vulkan keeps nothing alive for the commands that still use it. */
static void release(MsGpuObjectKind kind, gpointer object)
{
    switch (kind) {
    case MS_GPU_QUEUE:
        ms_vk.DeviceWaitIdle(((MsGpuQueue *)object)->context->device);
        ms_vulkan_free_queue(object);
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
        ms_vulkan_release_mark(object);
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
    .new_queue = ms_vulkan_new_queue,
    .new_buffer = ms_vulkan_new_buffer,
    .new_image = ms_vulkan_new_image,
    .build = ms_vulkan_build,
    .new_kernel = ms_vulkan_new_kernel,
    .release = release,
    .largest_group = ms_vulkan_largest_group,
    .own_local_bytes = ms_vulkan_own_local_bytes,
    .set_arguments = ms_vulkan_set_arguments,
    .launch = ms_vulkan_launch,
    .write = vulkan_write,
    .read = vulkan_read,
    .copy = vulkan_copy,
    .set = vulkan_set,
    .map = vulkan_map,
    .unmap = unmap,
    .submit = ms_vulkan_submit,
    .finish = ms_vulkan_finish,
    .poll_mark = ms_vulkan_poll_mark,
    .span_ns = ms_vulkan_span_ns,
    .share_mark = ms_vulkan_share_mark,
};
