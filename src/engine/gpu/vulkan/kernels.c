/* Which shaders a workload comes to, and their launches. */

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/gpu/vulkan/context.h"
#include "kernels/vulkan/vulkan-sources.h"

#define TICKET_BYTES 16

#define MOST_ARGUMENTS 20
#define USUAL_GROUP_SIZE 128
#define COPY_GROUP_SIZE 256
#define MOST_CONSTANTS 7

/* How a kernel reads its first argument, if not by its address. */
typedef enum {
    BINDING_NONE,
    BINDING_CONSTANT,
    BINDING_STORAGE,
    BINDING_TEXTURE,
} Binding;

struct MsGpuProgram {
    MsGpuContext *context;
    Binding binding;
    guint32 constants[MOST_CONSTANTS]; /* the shaders' own, from id 2 on */
    guint64 own_local_bytes;
};

static MsGpuProgram specialise_chase(const MsChaseConstants *chase)
{
    /* AMD's compiler makes scalar loads only of memory that it knows to be constant. */
    static const Binding bindings[MS_PATH_LOCAL + 1] = {[MS_PATH_SCALAR] = BINDING_STORAGE,
                                                        [MS_PATH_CONSTANT] = BINDING_CONSTANT,
                                                        [MS_PATH_TEXTURE] = BINDING_TEXTURE};

    return (MsGpuProgram){
        .binding = chase->pointers ? BINDING_NONE : bindings[chase->path],
        .constants = {chase->pointers,
                      chase->path == MS_PATH_SCALAR || chase->path == MS_PATH_CONSTANT,
                      chase->path == MS_PATH_LOCAL}};
}

static MsGpuProgram specialise_stream(const MsStreamConstants *stream)
{
    return (MsGpuProgram){
        .binding = stream->path == MS_STREAM_TEXTURE ? BINDING_TEXTURE : BINDING_NONE,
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
                              G_GNUC_UNUSED const char *user_flags, G_GNUC_UNUSED GError **error)
{
    MsGpuProgram program = specialise(workload);

    program.context = context;
    return g_memdup2(&program, sizeof program);
}

/* The kernel's SPIR-V, which the caller owns, and its binding. */
static GBytes *find_shader(const MsGpuProgram *program, MsGpuWorkloadKind workload, guint kernel,
                           Binding *binding)
{
    static const char *const suffixes[] = {"", "-constant", "-storage", "-texture"};
    gboolean writes_nodes = workload == MS_WORKLOAD_CHASE && kernel == MS_CHASE_LINK;
    g_autofree char *path = NULL;

    *binding = writes_nodes ? BINDING_NONE : program->binding;
    path = g_strconcat("/vulkan/", ms_workload_kernel_name(workload, kernel), suffixes[*binding],
                       ".spv", NULL);
    return g_resource_lookup_data(ms_vulkan_get_resource(), path, 0, NULL);
}

/* The shaders' constants 0 and 1. */
typedef struct {
    guint32 group_size, local_bytes;
} Shape;

typedef struct {
    Shape shape;
    VkPipeline handle;
} Pipeline;

/* As ARGUMENTS() lays them out in launch.glsl. Every device takes this much. */
typedef struct {
    guint32 first_group, width;
    guint8 arguments[120];
} PushConstants;

struct MsGpuKernel {
    MsGpuProgram program;
    Binding binding;
    VkShaderModule shader;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set; /* null without a binding */
    VkPipelineLayout layout;
    GArray *pipelines;
    MsArgument arguments[MOST_ARGUMENTS];
    guint64 bound_serial;
};

static const VkDescriptorType descriptor_types[] = {
    [BINDING_CONSTANT] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [BINDING_STORAGE] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [BINDING_TEXTURE] = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
};

static gboolean create_set(MsGpuKernel *self, VkDevice device, GError **error)
{
    VkDescriptorType type = descriptor_types[self->binding];
    VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo layout = {MS_VK_TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                              .bindingCount = 1, .pBindings = &binding};
    VkDescriptorPoolCreateInfo pool = {MS_VK_TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                       .poolSizeCount = 1,
                                       .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    VkDescriptorSetAllocateInfo set = {MS_VK_TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                       .descriptorSetCount = 1, .pSetLayouts = &self->set_layout};

    if (!MS_VK(error, CreateDescriptorSetLayout, device, &layout, NULL, &self->set_layout) ||
        !MS_VK(error, CreateDescriptorPool, device, &pool, NULL, &self->pool))
        return FALSE;
    set.descriptorPool = self->pool;
    return MS_VK(error, AllocateDescriptorSets, device, &set, &self->set);
}

static gboolean create_parts(MsGpuKernel *self, GBytes *code, GError **error)
{
    VkDevice device = self->program.context->device;
    VkShaderModuleCreateInfo shader = {MS_VK_TYPE(SHADER_MODULE_CREATE_INFO),
                                       .codeSize = g_bytes_get_size(code),
                                       .pCode = g_bytes_get_data(code, NULL)};
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(PushConstants)};
    VkPipelineLayoutCreateInfo layout = {
        MS_VK_TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = self->binding != BINDING_NONE,
        .pSetLayouts = &self->set_layout, .pushConstantRangeCount = 1,
        .pPushConstantRanges = &range};

    return MS_VK(error, CreateShaderModule, device, &shader, NULL, &self->shader) &&
           (self->binding == BINDING_NONE || create_set(self, device, error)) &&
           MS_VK(error, CreatePipelineLayout, device, &layout, NULL, &self->layout);
}

MsGpuKernel *ms_vulkan_new_kernel(MsGpuProgram *program, MsGpuWorkloadKind workload, guint kernel,
                                  GError **error)
{
    MsGpuKernel *self = g_new0(MsGpuKernel, 1);
    g_autoptr(GBytes) code = find_shader(program, workload, kernel, &self->binding);

    self->program = *program;
    self->pipelines = g_array_new(FALSE, FALSE, sizeof(Pipeline));
    if (!create_parts(self, code, error))
        g_clear_pointer(&self, ms_vulkan_free_kernel);
    return self;
}

void ms_vulkan_free_kernel(MsGpuKernel *kernel)
{
    VkDevice device = kernel->program.context->device;

    ms_vk.DeviceWaitIdle(device);
    MS_EACH (Pipeline, pipeline, kernel->pipelines)
        ms_vk.DestroyPipeline(device, pipeline->handle, NULL);
    ms_vk.DestroyPipelineLayout(device, kernel->layout, NULL);
    ms_vk.DestroyDescriptorPool(device, kernel->pool, NULL);
    ms_vk.DestroyDescriptorSetLayout(device, kernel->set_layout, NULL);
    ms_vk.DestroyShaderModule(device, kernel->shader, NULL);
    g_array_unref(kernel->pipelines);
    g_free(kernel);
}

gsize ms_vulkan_largest_group(MsGpuContext *context, G_GNUC_UNUSED MsGpuKernel *kernel)
{
    return context->facts->max_group;
}

guint64 ms_vulkan_own_local_bytes(G_GNUC_UNUSED MsGpuContext *context, MsGpuKernel *kernel)
{
    return kernel->program.own_local_bytes;
}

static void bind_first(MsGpuKernel *self, const MsArgument *argument)
{
    const MsGpuContext *context = self->program.context;
    gboolean is_image = argument->kind == MS_ARGUMENT_IMAGE;
    guint64 serial = is_image ? argument->image->serial : argument->buffer->serial;
    guint64 most_bytes = self->binding == BINDING_STORAGE ? context->facts->max_binding
                                                          : context->facts->max_constant;
    VkWriteDescriptorSet write = {MS_VK_TYPE(WRITE_DESCRIPTOR_SET), .dstSet = self->set,
                                  .descriptorCount = 1,
                                  .descriptorType = descriptor_types[self->binding]};
    VkDescriptorBufferInfo range;

    if (serial == self->bound_serial)
        return;
    self->bound_serial = serial;
    if (is_image) {
        write.pTexelBufferView = &argument->image->view;
    } else {
        range = (VkDescriptorBufferInfo){argument->buffer->handle, 0,
                                         MIN(argument->buffer->size_bytes, most_bytes)};
        write.pBufferInfo = &range;
    }
    ms_vk.UpdateDescriptorSets(context->device, 1, &write, 0, NULL);
}

gboolean ms_vulkan_set_arguments(MsGpuKernel *kernel, guint first, const MsArgument *arguments,
                                 G_GNUC_UNUSED GError **error)
{
    for (guint i = 0; arguments[i].kind != MS_ARGUMENT_END; i++)
        kernel->arguments[first + i] = arguments[i];
    if (first == 0 && kernel->set)
        bind_first(kernel, arguments);
    return TRUE;
}

/* Returns the offset behind the value, which is aligned to its size. */
static gsize pack(PushConstants *constants, gsize offset, gconstpointer value, gsize size_bytes)
{
    offset = ms_round_up(offset, size_bytes);
    memcpy(constants->arguments + offset, value, size_bytes);
    return offset + size_bytes;
}

/* An image leaves a gap, so that all variants of a shader have their arguments in one place. */
static void pack_arguments(const MsGpuKernel *self, PushConstants *constants, Shape *shape)
{
    gsize offset = 0;

    for (const MsArgument *each = self->arguments; each->kind != MS_ARGUMENT_END; each++) {
        guint64 wide = each->kind == MS_ARGUMENT_BUFFER ? each->buffer->address
                       : each->kind == MS_ARGUMENT_U64  ? each->u64
                                                        : 0;

        if (each->kind == MS_ARGUMENT_LOCAL)
            shape->local_bytes = (guint32)each->local_bytes;
        else if (each->kind == MS_ARGUMENT_U32)
            offset = pack(constants, offset, &each->u32, sizeof each->u32);
        else
            offset = pack(constants, offset, &wide, sizeof wide);
    }
}

static gboolean compile(const MsGpuKernel *self, Pipeline *pipeline, GError **error)
{
    guint32 values[2 + MOST_CONSTANTS] = {pipeline->shape.group_size, pipeline->shape.local_bytes};
    VkSpecializationMapEntry entries[G_N_ELEMENTS(values)];
    VkSpecializationInfo constants = {G_N_ELEMENTS(values), entries, sizeof values, values};
    VkComputePipelineCreateInfo info = {MS_VK_TYPE(COMPUTE_PIPELINE_CREATE_INFO),
                                        .stage = {MS_VK_TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .module = self->shader, .pName = "main",
                                                  .pSpecializationInfo = &constants},
                                        .layout = self->layout};

    memcpy(values + 2, self->program.constants, sizeof self->program.constants);
    for (guint32 id = 0; id < G_N_ELEMENTS(values); id++)
        entries[id] = (VkSpecializationMapEntry){id, id * sizeof *values, sizeof *values};
    return MS_VK(error, CreateComputePipelines, self->program.context->device, VK_NULL_HANDLE, 1,
                 &info, NULL, &pipeline->handle);
}

static VkPipeline find_pipeline(MsGpuKernel *self, Shape shape, GError **error)
{
    Pipeline made = {shape, VK_NULL_HANDLE};

    MS_EACH (Pipeline, pipeline, self->pipelines)
        if (memcmp(&pipeline->shape, &shape, sizeof shape) == 0)
            return pipeline->handle;
    if (!compile(self, &made, error))
        return VK_NULL_HANDLE;
    g_array_append_val(self->pipelines, made);
    return made.handle;
}

gboolean ms_vulkan_ready_launch(MsGpuKernel *kernel, gsize group_size, gsize local_bytes,
                                GError **error)
{
    return find_pipeline(kernel, (Shape){(guint32)group_size, (guint32)local_bytes}, error) !=
           VK_NULL_HANDLE;
}

/* One dispatch may be limited to 65,535 groups across. */
static void dispatch(const MsGpuKernel *self, VkCommandBuffer commands, PushConstants *constants,
                     guint64 n_groups, guint32 height)
{
    guint64 most = self->program.context->limits.maxComputeWorkGroupCount[0];

    for (guint64 first = 0; first < n_groups; first += most) {
        constants->first_group = (guint32)first;
        ms_vk.CmdPushConstants(commands, self->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               sizeof *constants, constants);
        ms_vk.CmdDispatch(commands, (guint32)MIN(n_groups - first, most), height, 1);
    }
}

gboolean ms_vulkan_launch(MsGpuQueue *queue, MsGpuKernel *kernel, const MsGpuGrid *grid,
                          MsGpuMark **mark, GError **error)
{
    Shape shape = {.group_size = grid->group_size ? (guint32)grid->group_size : USUAL_GROUP_SIZE};
    PushConstants constants = {.width = (guint32)grid->width};
    VkCommandBuffer commands;
    VkPipeline pipeline;

    pack_arguments(kernel, &constants, &shape);
    pipeline = find_pipeline(kernel, shape, error);
    commands = pipeline ? ms_vulkan_next_command(queue, error) : NULL;
    if (!commands)
        return FALSE;
    ms_vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    if (kernel->set)
        ms_vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->layout, 0, 1,
                                    &kernel->set, 0, NULL);
    if (mark)
        *mark = ms_vulkan_start_mark(queue);
    dispatch(kernel, commands, &constants,
             ms_round_up(grid->width, shape.group_size) / shape.group_size,
             (guint32)MAX(grid->height, 1));
    if (mark)
        ms_vulkan_end_mark(*mark);
    return TRUE;
}

MsGpuKernel *ms_vulkan_new_copier(MsGpuContext *context, GError **error)
{
    MsGpuKernel *copier =
        ms_vulkan_new_kernel(&(MsGpuProgram){.context = context}, MS_WORKLOAD_ROUND_TRIP, 0, error);
    Shape shape = {.group_size = (guint32)MIN(COPY_GROUP_SIZE, context->facts->max_group)};

    if (copier && !find_pipeline(copier, shape, error))
        g_clear_pointer(&copier, ms_vulkan_free_kernel);
    return copier;
}

void ms_vulkan_record_copy(MsGpuKernel *copier, VkCommandBuffer commands, VkDeviceAddress from,
                           VkDeviceAddress to, guint64 n_vectors)
{
    const Pipeline *pipeline = &g_array_index(copier->pipelines, Pipeline, 0);
    PushConstants constants = {.width = (guint32)n_vectors};
    guint32 group_size = pipeline->shape.group_size;

    pack(&constants, pack(&constants, 0, &from, sizeof from), &to, sizeof to);
    ms_vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    dispatch(copier, commands, &constants, ms_round_up(n_vectors, group_size) / group_size, 1);
}
