/* OpenCL 1.2 behind the interface to a GPU. */
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/gpu/api.h"
#include "engine/gpu/opencl/drivers.h"
#include "engine/gpu/quirks.h"
#include "engine/opencl-sources.h"

#include <glib/gi18n.h>
#include <stdio.h>

#define MOST_LOG_CHARACTERS 4000

/* Intel's driver keeps it out of the public headers. */
#define MEM_UNCOMPRESSED_HINT_INTEL (1U << 22)

/* Of the extension cl_nv_create_buffer. */
#define MEM_LOCATION_HOST_NV 1
typedef cl_mem(CL_API_CALL *CreateBufferNv)(cl_context context, cl_mem_flags flags,
                                            cl_bitfield nv_flags, size_t size, void *host,
                                            cl_int *status);

/* Every other opaque object of the interface is OpenCL's own handle, cast. */
struct MsGpuContext {
    cl_device_id device;
    cl_context context;
    cl_mem_flags uncompressed;       /* the flag that asks for that, or 0 */
    CreateBufferNv create_buffer_nv; /* or NULL */
};

static char *define_constants(const MsGpuWorkload *workload)
{
    static const char *const chase_paths[] = {"VECTOR", "SCALAR", "CONSTANT", "TEXTURE", "LOCAL"};
    static const char *const stream_paths[] = {"GLOBAL", "LOCAL", "TEXTURE"};
    static const char *const ops[] = {"READ", "WRITE", "COPY", "TRIAD"};
    const MsStreamConstants *stream = &workload->stream;

    switch (workload->kind) {
    case MS_WORKLOAD_CHASE:
        return g_strdup_printf("-DPATH_%s%s", chase_paths[workload->chase.path],
                               workload->chase.pointers ? " -DPOINTERS" : "");
    case MS_WORKLOAD_STREAM:
        return g_strdup_printf(
            "-DGROUP_SIZE=%u -DITEM_VECTORS=%u -DBURST_ROWS=%u -DOP_%s -DPATH_%s%s",
            stream->group_size, stream->item_vectors, stream->burst_rows, ops[stream->op],
            stream_paths[stream->path], stream->fixed_groups ? " -DTICKETS" : "");
    case MS_WORKLOAD_ERRORS:
        return g_strdup_printf("-DMODULUS=%uU -DITEM_VECTORS=%uU", workload->errors.modulus,
                               workload->errors.item_vectors);
    case MS_WORKLOAD_ATOMICS:
        return g_strdup(workload->atomics.is_local ? "-DPATH_LOCAL" : "-DPATH_GLOBAL");
    default:
        return g_strdup("");
    }
}

static const char *const source_files[MS_N_WORKLOADS] = {
    [MS_WORKLOAD_BASICS] = "common.cl",
    [MS_WORKLOAD_CHASE] = "chase.cl",
    [MS_WORKLOAD_STREAM] = "stream.cl",
    [MS_WORKLOAD_ROUND_TRIP] = "round-trip.cl",
    [MS_WORKLOAD_ERRORS] = "word-forms.h proof.h gpu-error-log.h errors.cl",
    [MS_WORKLOAD_ATOMICS] = "gpu-atomics.h atomics.cl",
};

/* The texts live as long as the process does. */
static GPtrArray *find_texts(const char *files)
{
    g_autofree char *all = g_strconcat("gpu-shared.h ", files, NULL);
    g_auto(GStrv) names = g_strsplit(all, " ", -1);
    GPtrArray *texts = g_ptr_array_new();

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_strconcat("/opencl/", *name, NULL);
        g_autoptr(GBytes) bytes = g_resource_lookup_data(ms_opencl_get_resource(), path, 0, NULL);

        g_ptr_array_add(texts, (gpointer)g_bytes_get_data(bytes, NULL));
    }
    return texts;
}

/* Too long for the compiler's flags. Empty if the workload has no table. */
static char *define_table(const MsGpuWorkload *workload)
{
    GString *text = g_string_new(NULL);

    if (workload->kind == MS_WORKLOAD_CHASE && workload->chase.table) {
        g_string_append(text, "#define TABLE ");
        MS_EACH (guint32, word, workload->chase.table)
            g_string_append_printf(text, "%u,", *word);
    }
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}

static char *read_build_log(cl_device_id device, cl_program program)
{
    g_autofree char *log = NULL;
    size_t size = 0;

    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    log = g_malloc0(size + 1);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return g_strstrip(g_utf8_make_valid(log, -1));
}

static void log_build(const char *files, const char *flags, cl_int status, const char *log)
{
    g_autofree char *line = ms_one_line(flags);
    g_autofree char *lines = ms_printable(log);

    fprintf(stderr, "Building %s with “%s”: status %d\n%s%s", files, line, status, lines,
            *lines ? "\n" : "");
}

static MsGpuProgram *opencl_build(MsGpuContext *context, const MsGpuWorkload *workload,
                                  const char *user_flags, GError **error)
{
    g_autoptr(GPtrArray) texts = find_texts(source_files[workload->kind]);
    g_autofree char *defines = define_constants(workload);
    g_autofree char *flags = g_strstrip(g_strjoin(" ", defines, user_flags, NULL));
    g_autofree char *log = NULL;
    g_autofree char *start = NULL;
    g_autofree char *table = define_table(workload);
    cl_program program;
    cl_int status;

    g_ptr_array_insert(texts, 0, table);
    program = clCreateProgramWithSource(context->context, texts->len, (const char **)texts->pdata,
                                        NULL, &status);
    if (!ms_cl_check(status, "clCreateProgramWithSource", error))
        return NULL;
    status = clBuildProgram(program, 1, &context->device, flags, NULL, NULL);
    log = read_build_log(context->device, program);
    log_build(source_files[workload->kind], flags, status, log);
    if (status == CL_SUCCESS)
        return (MsGpuProgram *)program;
    clReleaseProgram(program);
    start = g_utf8_substring(log, 0, MIN(g_utf8_strlen(log, -1), MOST_LOG_CHARACTERS));
    g_set_error(error, MS_ERROR, user_flags && *user_flags ? MS_ERROR_USAGE : MS_ERROR_FAILED,
                _("The driver could not build the kernels (OpenCL error %d); check the build "
                  "options, or update the driver. Its log:\n%s"),
                status, start);
    return NULL;
}

static MsGpuKernel *new_kernel(MsGpuProgram *program, MsGpuWorkloadKind workload, guint kernel,
                               GError **error)
{
    cl_int status;
    cl_kernel made =
        clCreateKernel((cl_program)program, ms_workload_kernel_name(workload, kernel), &status);

    return ms_cl_check(status, "clCreateKernel", error) ? (MsGpuKernel *)made : NULL;
}

/* A worker's standard error is discarded unless the run is verbose. */
static void CL_CALLBACK log_complaint(const char *text, G_GNUC_UNUSED const void *details,
                                      G_GNUC_UNUSED size_t size, G_GNUC_UNUSED void *data)
{
    fprintf(stderr, "OpenCL: %s\n", text);
}

static MsGpuContext *open_device(const MsDevice *device, gpointer handle, GError **error)
{
    gboolean compresses = ms_device_may_compress(device) && ms_device_is_makers_opencl(device);
    MsGpuContext opened = {handle, NULL,
                           .uncompressed = compresses ? MEM_UNCOMPRESSED_HINT_INTEL : 0};
    cl_platform_id platform = NULL;
    cl_int status;

    clGetDeviceInfo(handle, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    opened.create_buffer_nv =
        (CreateBufferNv)clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV");
    opened.context = clCreateContext(NULL, 1, &opened.device, log_complaint, NULL, &status);
    return ms_cl_check(status, "clCreateContext", error) ? g_memdup2(&opened, sizeof opened) : NULL;
}

static void close_device(MsGpuContext *context)
{
    clReleaseContext(context->context);
    g_free(context);
}

static MsGpuQueue *new_queue(MsGpuContext *context, MsQueueUse use, GError **error)
{
    cl_int status;
    cl_command_queue queue =
        clCreateCommandQueue(context->context, context->device,
                             use == MS_QUEUE_TIMED ? CL_QUEUE_PROFILING_ENABLE : 0, &status);

    return ms_cl_check(status, "clCreateCommandQueue", error) ? (MsGpuQueue *)queue : NULL;
}

/*
 * OpenCL has no call for pinned memory; drivers pin what they map from a buffer on the host.
 * NVIDIA's moves such a buffer to the card for a kernel, unless it is told not to.
 */
static MsGpuBuffer *new_buffer(MsGpuContext *context, MsGpuPlace place, guint64 size_bytes,
                               GError **error)
{
    cl_mem_flags flags =
        CL_MEM_READ_WRITE | (place == MS_GPU_DEVICE_MEMORY ? 0 : CL_MEM_ALLOC_HOST_PTR);
    cl_int status;
    cl_mem buffer = place == MS_GPU_HOST_MEMORY && context->create_buffer_nv
                        ? context->create_buffer_nv(context->context, CL_MEM_READ_WRITE,
                                                    MEM_LOCATION_HOST_NV, size_bytes, NULL, &status)
                        : clCreateBuffer(context->context, flags | context->uncompressed,
                                         size_bytes, NULL, &status);

    /* A driver that is too old to know the flag compresses nothing. */
    if (status == CL_INVALID_VALUE && context->uncompressed)
        buffer = clCreateBuffer(context->context, flags, size_bytes, NULL, &status);
    return ms_cl_check(status, "clCreateBuffer", error) ? (MsGpuBuffer *)buffer : NULL;
}

static MsGpuImage *new_image(MsGpuContext *context, MsGpuBuffer *buffer, guint64 size_bytes,
                             guint channels, GError **error)
{
    cl_image_format format = {channels == 1 ? CL_R : CL_RGBA, CL_UNSIGNED_INT32};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER,
                           .image_width = size_bytes / sizeof(cl_uint) / channels,
                           .buffer = (cl_mem)buffer};
    cl_int status;
    cl_mem image =
        clCreateImage(context->context, CL_MEM_READ_ONLY, &format, &shape, NULL, &status);

    return ms_cl_check(status, "clCreateImage", error) ? (MsGpuImage *)image : NULL;
}

static void release(MsGpuObjectKind kind, gpointer object)
{
    switch (kind) {
    case MS_GPU_QUEUE:
        clReleaseCommandQueue(object);
        break;
    case MS_GPU_BUFFER:
    case MS_GPU_IMAGE:
        clReleaseMemObject(object);
        break;
    case MS_GPU_PROGRAM:
        clReleaseProgram(object);
        break;
    case MS_GPU_KERNEL:
        clReleaseKernel(object);
        break;
    case MS_GPU_MARK:
        clReleaseEvent(object);
        break;
    }
}

static gsize largest_group(MsGpuContext *context, MsGpuKernel *kernel)
{
    size_t most = 1;

    clGetKernelWorkGroupInfo((cl_kernel)kernel, context->device, CL_KERNEL_WORK_GROUP_SIZE,
                             sizeof most, &most, NULL);
    return MAX(most, 1);
}

static guint64 own_local_bytes(MsGpuContext *context, MsGpuKernel *kernel)
{
    cl_ulong own = 0;

    clGetKernelWorkGroupInfo((cl_kernel)kernel, context->device, CL_KERNEL_LOCAL_MEM_SIZE,
                             sizeof own, &own, NULL);
    return own;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, const MsArgument *argument)
{
    switch (argument->kind) {
    case MS_ARGUMENT_BUFFER:
        return clSetKernelArg(kernel, index, sizeof(cl_mem), &(cl_mem){(cl_mem)argument->buffer});
    case MS_ARGUMENT_IMAGE:
        return clSetKernelArg(kernel, index, sizeof(cl_mem), &(cl_mem){(cl_mem)argument->image});
    case MS_ARGUMENT_U32:
        return clSetKernelArg(kernel, index, sizeof argument->u32, &argument->u32);
    case MS_ARGUMENT_U64:
        return clSetKernelArg(kernel, index, sizeof argument->u64, &argument->u64);
    default:
        return argument->local_bytes ? clSetKernelArg(kernel, index, argument->local_bytes, NULL)
                                     : CL_SUCCESS;
    }
}

static gboolean set_arguments(MsGpuKernel *kernel, guint first, const MsArgument *arguments,
                              GError **error)
{
    for (guint i = 0; arguments[i].kind != MS_ARGUMENT_END; i++)
        if (!ms_cl_check(set_argument((cl_kernel)kernel, first + i, &arguments[i]),
                         "clSetKernelArg", error))
            return FALSE;
    return TRUE;
}

static gboolean launch(MsGpuQueue *queue, MsGpuKernel *kernel, const MsGpuGrid *grid,
                       MsGpuMark **mark, GError **error)
{
    size_t items[] = {grid->width, grid->height}, group[] = {grid->group_size, 1};

    return MS_CL(error, clEnqueueNDRangeKernel, (cl_command_queue)queue, (cl_kernel)kernel,
                 grid->height ? 2 : 1, NULL, items, grid->group_size ? group : NULL, 0, NULL,
                 (cl_event *)mark);
}

static gboolean write_buffer(MsGpuQueue *queue, MsGpuBuffer *buffer, gsize size_bytes,
                             gconstpointer from, MsGpuWait wait, GError **error)
{
    return MS_CL(error, clEnqueueWriteBuffer, (cl_command_queue)queue, (cl_mem)buffer,
                 wait == MS_GPU_WAIT, 0, size_bytes, from, 0, NULL, NULL);
}

static gboolean read_buffer(MsGpuQueue *queue, MsGpuBuffer *buffer, guint64 offset,
                            gsize size_bytes, gpointer into, MsGpuWait wait, MsGpuMark **mark,
                            GError **error)
{
    return MS_CL(error, clEnqueueReadBuffer, (cl_command_queue)queue, (cl_mem)buffer,
                 wait == MS_GPU_WAIT, offset, size_bytes, into, 0, NULL, (cl_event *)mark);
}

static gboolean copy_buffer(MsGpuQueue *queue, MsGpuBuffer *from, MsGpuBuffer *to, gsize size_bytes,
                            GError **error)
{
    return MS_CL(error, clEnqueueCopyBuffer, (cl_command_queue)queue, (cl_mem)from, (cl_mem)to, 0,
                 0, size_bytes, 0, NULL, NULL);
}

static gboolean set_buffer(MsGpuQueue *queue, MsGpuBuffer *buffer, gsize size_bytes,
                           gconstpointer value, gsize value_bytes, GError **error)
{
    return MS_CL(error, clEnqueueFillBuffer, (cl_command_queue)queue, (cl_mem)buffer, value,
                 value_bytes, 0, size_bytes, 0, NULL, NULL);
}

static gboolean submit(MsGpuQueue *queue, GError **error)
{
    return MS_CL(error, clFlush, (cl_command_queue)queue);
}

static gboolean finish(MsGpuQueue *queue, GError **error)
{
    return MS_CL(error, clFinish, (cl_command_queue)queue);
}

static gpointer map(MsGpuQueue *queue, MsGpuBuffer *buffer, gsize size_bytes, MsGpuAccess access,
                    GError **error)
{
    static const cl_map_flags flags[] = {
        [MS_GPU_MAP_READ] = CL_MAP_READ,
        [MS_GPU_MAP_OVERWRITE] = CL_MAP_WRITE_INVALIDATE_REGION,
        [MS_GPU_MAP_READ_WRITE] = CL_MAP_READ | CL_MAP_WRITE,
    };
    cl_int status;
    gpointer memory = clEnqueueMapBuffer((cl_command_queue)queue, (cl_mem)buffer, CL_TRUE,
                                         flags[access], 0, size_bytes, 0, NULL, NULL, &status);

    return ms_cl_check(status, "clEnqueueMapBuffer", error) ? memory : NULL;
}

static gboolean unmap(MsGpuQueue *queue, MsGpuBuffer *buffer, gpointer memory, GError **error)
{
    return MS_CL(error, clEnqueueUnmapMemObject, (cl_command_queue)queue, (cl_mem)buffer, memory, 0,
                 NULL, NULL) &&
           finish(queue, error);
}

static gboolean poll_mark(MsGpuMark *mark, gboolean *ended, GError **error)
{
    cl_int state = CL_QUEUED;

    if (!MS_CL(error, clGetEventInfo, (cl_event)mark, CL_EVENT_COMMAND_EXECUTION_STATUS,
               sizeof state, &state, NULL))
        return FALSE;
    *ended = state <= CL_COMPLETE;
    return !*ended || ms_cl_check(state, _("A command on the device"), error);
}

static double span_ns(MsGpuMark *first, MsGpuMark *last)
{
    cl_ulong start = 0, end = 0;

    clGetEventProfilingInfo((cl_event)first, CL_PROFILING_COMMAND_START, sizeof start, &start,
                            NULL);
    clGetEventProfilingInfo((cl_event)last, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    return end > start ? (double)(end - start) : 0;
}

static MsGpuMark *share_mark(MsGpuMark *mark)
{
    clRetainEvent((cl_event)mark);
    return mark;
}

const MsGpuApi ms_opencl_api = {
    .list_drivers = ms_opencl_list_drivers,
    .ready_worker = ms_opencl_ready_worker,
    .probe = ms_opencl_probe,
    .open = open_device,
    .close = close_device,
    .new_queue = new_queue,
    .new_buffer = new_buffer,
    .new_image = new_image,
    .build = opencl_build,
    .new_kernel = new_kernel,
    .release = release,
    .largest_group = largest_group,
    .own_local_bytes = own_local_bytes,
    .set_arguments = set_arguments,
    .launch = launch,
    .write = write_buffer,
    .read = read_buffer,
    .copy = copy_buffer,
    .set = set_buffer,
    .map = map,
    .unmap = unmap,
    .submit = submit,
    .finish = finish,
    .poll_mark = poll_mark,
    .span_ns = span_ns,
    .share_mark = share_mark,
};
