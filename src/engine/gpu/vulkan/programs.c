#include "engine/gpu/vulkan/programs.h"

#include "engine/base/error.h"
#include "kernels/vulkan/vulkan-sources.h"

#include <glib/gi18n.h>

#define TICKET_BYTES 16

static MsGpuProgram specialise_chase(const MsChaseConstants *chase)
{
    /* AMD's compiler makes scalar loads only of memory that it knows to be constant. */
    static const MsBinding bindings[MS_PATH_LOCAL + 1] = {[MS_PATH_SCALAR] = MS_BINDING_STORAGE,
                                                          [MS_PATH_CONSTANT] = MS_BINDING_CONSTANT,
                                                          [MS_PATH_TEXTURE] = MS_BINDING_TEXTURE};

    return (MsGpuProgram){
        .binding = bindings[chase->path],
        .constants = {chase->pointers,
                      chase->path == MS_PATH_SCALAR || chase->path == MS_PATH_CONSTANT,
                      chase->path == MS_PATH_LOCAL}};
}

static MsGpuProgram specialise_stream(const MsStreamConstants *stream)
{
    return (MsGpuProgram){
        .binding = stream->path == MS_STREAM_TEXTURE ? MS_BINDING_TEXTURE : MS_BINDING_NONE,
        .constants = {stream->item_vectors, stream->burst_rows, stream->op != MS_STREAM_WRITE,
                      stream->op != MS_STREAM_READ, stream->path == MS_STREAM_LOCAL,
                      stream->fixed_groups, stream->op == MS_STREAM_TRIAD},
        .own_local_bytes = stream->fixed_groups ? TICKET_BYTES : 0,
    };
}

static MsGpuProgram specialise(const MsGpuWorkload *workload)
{
    switch (workload->kind) {
    case MS_WORKLOAD_CHASE:
        return specialise_chase(&workload->chase);
    case MS_WORKLOAD_STREAM:
        return specialise_stream(&workload->stream);
    case MS_WORKLOAD_ERRORS:
        return (MsGpuProgram){
            .constants = {workload->errors.modulus, workload->errors.item_vectors}};
    case MS_WORKLOAD_ATOMICS:
        return (MsGpuProgram){.constants = {workload->atomics.is_local}};
    default:
        return (MsGpuProgram){0};
    }
}

MsGpuProgram *ms_vulkan_build(MsGpuContext *context, const MsGpuWorkload *workload,
                              G_GNUC_UNUSED const char *user_flags, GError **error)
{
    MsGpuProgram program = specialise(workload);

    if (workload->kind == MS_WORKLOAD_CHASE && workload->chase.pointers &&
        workload->chase.path != MS_PATH_VECTOR) {
        g_set_error(error, MS_ERROR, MS_ERROR_UNAVAILABLE,
                    _("Vulkan has no pointers on this path"));
        return NULL;
    }
    program.context = context;
    return g_memdup2(&program, sizeof program);
}

GBytes *ms_vulkan_find_shader(const MsGpuProgram *program, MsGpuWorkloadKind workload, guint kernel,
                              MsBinding *binding)
{
    static const char *const suffixes[] = {"", "-constant", "-storage", "-texture"};
    gboolean writes_nodes = workload == MS_WORKLOAD_CHASE && kernel == MS_CHASE_LINK;
    g_autofree char *path = NULL;

    *binding = writes_nodes ? MS_BINDING_NONE : program->binding;
    path = g_strconcat("/vulkan/", ms_workload_kernel_name(workload, kernel), suffixes[*binding],
                       ".spv", NULL);
    return g_resource_lookup_data(ms_vulkan_get_resource(), path, 0, NULL);
}
