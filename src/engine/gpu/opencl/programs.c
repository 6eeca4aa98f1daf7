#include "engine/gpu/opencl/programs.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/gpu/opencl/context.h"
#include "engine/opencl-sources.h"

#include <glib/gi18n.h>
#include <stdio.h>

#define MOST_LOG_CHARACTERS 4000

static char *define_chase(const MsGpuWorkload *workload)
{
    static const char *const paths[] = {"VECTOR", "SCALAR", "CONSTANT", "TEXTURE", "LOCAL"};

    return g_strdup_printf("-DPATH_%s%s", paths[workload->chase.path],
                           workload->chase.pointers ? " -DPOINTERS" : "");
}

static char *define_stream(const MsGpuWorkload *workload)
{
    static const char *const ops[] = {"READ", "WRITE", "COPY", "TRIAD"};
    static const char *const paths[] = {"GLOBAL", "LOCAL", "TEXTURE"};
    const MsStreamConstants *stream = &workload->stream;

    return g_strdup_printf("-DGROUP_SIZE=%u -DITEM_VECTORS=%u -DBURST_ROWS=%u -DOP_%s -DPATH_%s%s",
                           stream->group_size, stream->item_vectors, stream->burst_rows,
                           ops[stream->op], paths[stream->path],
                           stream->fixed_groups ? " -DTICKETS" : "");
}

static char *define_errors(const MsGpuWorkload *workload)
{
    return g_strdup_printf("-DMODULUS=%uU -DITEM_VECTORS=%uU", workload->errors.modulus,
                           workload->errors.item_vectors);
}

static char *define_atomics(const MsGpuWorkload *workload)
{
    return g_strdup(workload->atomics.is_local ? "-DPATH_LOCAL" : "-DPATH_GLOBAL");
}

typedef struct {
    const char *files;                              /* separated by spaces */
    char *(*define)(const MsGpuWorkload *workload); /* NULL if it has no constants */
} Source;

static const Source sources[MS_N_WORKLOADS] = {
    [MS_WORKLOAD_BASICS] = {"common.cl", NULL},
    [MS_WORKLOAD_CHASE] = {"chase.cl", define_chase},
    [MS_WORKLOAD_STREAM] = {"stream.cl", define_stream},
    [MS_WORKLOAD_ROUND_TRIP] = {"round-trip.cl", NULL},
    [MS_WORKLOAD_ERRORS] = {"word-forms.h proof.h gpu-error-log.h errors.cl", define_errors},
    [MS_WORKLOAD_ATOMICS] = {"gpu-atomics.h atomics.cl", define_atomics},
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

MsGpuProgram *ms_opencl_build(MsGpuContext *context, const MsGpuWorkload *workload,
                              const char *user_flags, GError **error)
{
    const Source *source = &sources[workload->kind];
    g_autoptr(GPtrArray) texts = find_texts(source->files);
    g_autofree char *defines = source->define ? source->define(workload) : g_strdup("");
    g_autofree char *flags = g_strstrip(g_strjoin(" ", defines, user_flags, NULL));
    g_autofree char *log = NULL;
    g_autofree char *start = NULL;
    cl_int status;
    cl_program program = clCreateProgramWithSource(context->context, texts->len,
                                                   (const char **)texts->pdata, NULL, &status);

    if (!ms_cl_check(status, "clCreateProgramWithSource", error))
        return NULL;
    status = clBuildProgram(program, 1, &context->device, flags, NULL, NULL);
    log = read_build_log(context->device, program);
    log_build(source->files, flags, status, log);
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

MsGpuKernel *ms_opencl_new_kernel(MsGpuProgram *program, MsGpuWorkloadKind workload, guint kernel,
                                  GError **error)
{
    cl_int status;
    cl_kernel made =
        clCreateKernel((cl_program)program, ms_workload_kernel_name(workload, kernel), &status);

    return ms_cl_check(status, "clCreateKernel", error) ? (MsGpuKernel *)made : NULL;
}
