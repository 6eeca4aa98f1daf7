#include "engine/gpu/chase.h"

#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/gpu/choice.h"
#include "engine/gpu/quirks.h"
#include "kernels/gpu-shared.h"

#include <glib/gi18n.h>

#define USUAL_LINE_BYTES 64
#define SAMPLES_PER_VISIT 2
#define MOST_TRIES 12
/* Launches stay far too short for a desktop's watchdog to reset the GPU. */
#define SAMPLE_NS (1.5 * MS_MILLISECOND)
#define LINKS_PER_LAUNCH (512 * MS_KIB)
#define RUN_UP_NODES_PER_LAUNCH (128 * MS_KIB)
#define RUN_UP_BYTES (128 * MS_MIB)
/* More than any cache holds that a driver may empty. Those behind it lie at the memory's side. */
#define EMPTIED_CACHE_BYTES (32 * MS_MIB)
#define MOST_PIECES 4096
/* More than any first-level cache holds, and the most steps spent on filling one. */
#define FIRST_LEVEL_LINES 8192
#define LEAST_STEPS 256

/* From this many nodes on, a sample of the link's latency is over before the cycle is. */
#define LEAST_NODES_FOR_LINK 4096
/* Beyond this, misses in the GPU's TLB add to it. */
#define MOST_BYTES_FOR_LINK (32 * MS_MIB)

/* What the compiler keeps of constant memory for itself. */
#define COMPILERS_CONSTANT_BYTES MS_KIB

static gboolean check_path(const MsOptions *options, guint path, GError **error)
{
    return (path == MS_PATH_VECTOR || ms_check_not_on_host(options, error)) &&
           (path != MS_PATH_TEXTURE || ms_check_images(options, error));
}

const MsOption ms_option_chase_path = {
    MS_OPTION(CHOICE, "path", N_("Path"), N_("Which of the GPU’s ways of reading memory to time"),
              "vector"),
    .choices =
        MS_CHOICES({"vector", N_("Vector")}, {"scalar", N_("Scalar")}, {"constant", N_("Constant")},
                   {"texture", N_("Texture")}, {"local", N_("Local")}),
    .check_choice = check_path, .defining = TRUE};

const MsOption ms_option_chase_addressing = {
    MS_OPTION(CHOICE, "addressing", N_("Addressing"),
              N_("An index costs one more addition than a pointer"), "pointer"),
    .choices = MS_CHOICES({"pointer", N_("Pointer")}, {"index", N_("Index")}), .defining = TRUE,
    .resolved_as = "addressing", .rare = TRUE};

const MsOption ms_option_chase_stride = {
    MS_KEYWORD_OPTION(SIZE, "stride", N_("Stride"),
                      N_("Bytes between loads; by default, one cache line"), "auto"),
    .min = 8,
    .max = 64 * MS_MIB,
    .defining = TRUE,
    .resolved_as = "stride",
    .rare = TRUE,
};

gboolean ms_chase_check(const MsOptions *options, GError **error)
{
    return ms_check_device(options, error) && ms_sizes_check_stride(options, error) &&
           ms_sizes_check(options, error);
}

guint64 ms_chase_stride(const MsChase *chase)
{
    guint64 line = chase->gpu.device->line;

    return ms_options_number(chase->gpu.job->options, "stride",
                             line >= 32 && line % 8 == 0 ? line : USUAL_LINE_BYTES);
}

void ms_chase_describe(const MsOptions *options, const char *subject, GString *label)
{
    guint64 stride = ms_options_number(options, "stride", 0);

    ms_describe_devices(options, label);
    ms_join(label, ", ", subject);
    ms_describe_memory(options, label);
    if (!ms_options_is_default(options, "path"))
        ms_join(label, ", ", ms_options_choice_title(options, "path"));
    if (!ms_options_is_default(options, "addressing"))
        ms_join(label, ", ", _("by index"));
    if (stride)
        g_string_append_printf(label, _(", %s stride"), ms_format_size((double)stride).text);
}

static gboolean has_table(const MsChase *self)
{
    return self->path == MS_PATH_CONSTANT &&
           ms_device_needs_constants_compiled_in(self->gpu.device);
}

/* A pointer may then lead from one buffer into another. */
static gboolean has_pieces(const MsChase *self)
{
    return self->pointers && self->gpu.api->address;
}

/* `table` may be NULL. */
static gboolean build_kernels(MsChase *self, const GArray *table, GError **error)
{
    MsGpuWorkload workload = {MS_WORKLOAD_CHASE, .chase = {self->path, self->pointers, table}};

    return ms_gpu_load(&self->gpu, &workload, self->kernels, MS_N_CHASE_KERNELS, error);
}

/* Returns their list, which vulkan/chase.comp explains. */
static MsGpuBuffer *allocate_pieces(MsGpu *gpu, guint64 size_bytes, GError **error)
{
    guint64 piece_bytes = (guint64)1 << (g_bit_storage(gpu->device->max_buffer) - 1);
    guint64 n_pieces = ms_round_up(size_bytes, piece_bytes) / piece_bytes;
    gsize list_bytes = (2 + n_pieces) * sizeof(guint64);
    g_autofree guint64 *entries = g_malloc(list_bytes);
    MsGpuBuffer *list;

    entries[0] = piece_bytes / sizeof(guint32);
    entries[1] = n_pieces;
    for (guint64 i = 0; i < n_pieces; i++) {
        MsGpuBuffer *piece = ms_gpu_new_data(gpu, MIN(piece_bytes, size_bytes - i * piece_bytes),
                                             (guint32)gpu->job->seed, error);

        if (!piece)
            return NULL;
        entries[2 + i] = gpu->api->address(piece);
    }
    list = ms_gpu_new_buffer(gpu, list_bytes, error);
    return list && gpu->api->write(gpu->queue, list, list_bytes, entries, MS_GPU_WAIT, error)
               ? list
               : NULL;
}

static gboolean allocate(gpointer state, guint64 largest_bytes, GError **error)
{
    MsChase *self = state;
    MsGpu *gpu = &self->gpu;

    largest_bytes = ms_round_up(largest_bytes, MS_GPU_VECTOR_BYTES);
    self->buffer = has_pieces(self)
                       ? allocate_pieces(gpu, largest_bytes, error)
                       : ms_gpu_new_data(gpu, largest_bytes, (guint32)gpu->job->seed, error);
    if (!self->buffer)
        return FALSE;
    self->nodes = MS_BUFFER(self->buffer);
    if (self->path != MS_PATH_TEXTURE)
        return TRUE;
    self->nodes = MS_IMAGE(ms_gpu_new_image(gpu, self->buffer, largest_bytes, 1, error));
    return self->nodes.image != NULL;
}

static guint32 find_word(const MsChase *self, guint64 place)
{
    guint32 node = ms_node_at((guint32)(place % self->n_nodes), self->n_nodes,
                              g_bit_storage(self->n_nodes - 1), self->key);

    return ms_node_word(node, self->spacing_bytes / 4, self->skew_bytes / 4);
}

/* A size always gets the same cycle, so that the driver's cache spares most of the compiling. */
static gboolean compile_nodes(MsChase *self, GError **error)
{
    g_autoptr(GArray) table = g_array_new(FALSE, TRUE, sizeof(guint32));

    self->key = ms_mix(self->n_nodes);
    g_array_set_size(table, (guint)(self->n_nodes * self->spacing_bytes / 4));
    for (guint32 place = 0; place < self->n_nodes; place++)
        g_array_index(table, guint32, find_word(self, place)) =
            find_word(self, place + 1) * (self->pointers ? 4 : 1);
    ms_gpu_release_since(&self->gpu, self->n_objects_before_kernels);
    return build_kernels(self, table, error);
}

#define CHAIN_ARGUMENTS(self)                                                                      \
    MS_BUFFER((self)->report), MS_U32((self)->n_nodes),                                            \
        MS_U32(g_bit_storage((self)->n_nodes - 1)), MS_U32((self)->key),                           \
        MS_U32((self)->spacing_bytes / 4), MS_U32((self)->skew_bytes / 4)

static gboolean link_nodes(MsChase *self, guint32 n_nodes, GError **error)
{
    gsize group_size;

    self->n_nodes = n_nodes;
    self->key = ms_mix((self->key + 1) ^ (guint32)self->gpu.job->seed);
    self->cursor = 0;
    if (has_table(self))
        return compile_nodes(self, error);
    group_size = ms_gpu_fit_group(&self->gpu, self->kernels[MS_CHASE_LINK], 256);
    for (guint64 first = 0; first < n_nodes; first += LINKS_PER_LAUNCH) {
        MsLaunch launch = {
            self->kernels[MS_CHASE_LINK], MIN(n_nodes - first, LINKS_PER_LAUNCH), group_size,
            MS_ARGUMENTS(MS_BUFFER(self->buffer), CHAIN_ARGUMENTS(self), MS_U32(first))};

        if (g_cancellable_set_error_if_cancelled(self->gpu.job->cancellable, error) ||
            !ms_gpu_run(&self->gpu, &launch, NULL, error))
            return FALSE;
    }
    return TRUE;
}

/* Loads the next `n_before` nodes side by side, chases on from there, and checks where it ends. */
static gboolean advance(MsChase *self, guint64 n_before, guint64 steps, double *ns, GError **error)
{
    MsGpuKernel *kernel = self->kernels[MS_CHASE_FOLLOW];
    gsize group_size = ms_gpu_is_serial(&self->gpu) ? 1 : ms_gpu_fit_group(&self->gpu, kernel, 256);
    gsize local_bytes = self->path == MS_PATH_LOCAL ? self->n_nodes * self->spacing_bytes : 0;
    guint32 ticket = ms_mix(++self->n_launches);
    guint64 first = (self->cursor + n_before) % self->n_nodes, reached;
    MsLaunch launch = {kernel, group_size, group_size,
                       MS_ARGUMENTS(self->nodes, CHAIN_ARGUMENTS(self), MS_U32(first),
                                    MS_U32(n_before), MS_U32(1), MS_U32(steps), MS_U32(ticket),
                                    MS_LOCAL(local_bytes))};

    if (!ms_gpu_run(&self->gpu, &launch, ns, error) ||
        !ms_gpu_read(&self->gpu, self->report, 0, sizeof reached, &reached, error))
        return FALSE;
    self->cursor = (guint32)((first + steps) % self->n_nodes);
    if (reached == ms_chase_report(find_word(self, self->cursor), ticket))
        return TRUE;
    if (reached == G_MAXUINT64 && self->pointers)
        return ms_fail(
            error, MS_ERROR_FAILED,
            _("The driver moved the buffer, so pointers into it broke; use index addressing"));
    return ms_gpu_fail(error, MS_GPU_ERROR_WRONG_RESULT, _("The chase ended at the wrong node"));
}

static guint64 count_lines(const MsChase *self, guint64 size_bytes)
{
    return size_bytes / MIN(ms_chase_stride(self), 128);
}

/*
 * A GPU may cache the host's memory, but only for one launch, as the host is free to change it
 * between two. So if no launch meets a node twice, every load crosses the link.
 */
static gboolean stays_cold(const MsChase *self)
{
    return ms_gpu_works_across_link(&self->gpu) && self->n_nodes >= LEAST_NODES_FOR_LINK;
}

/*
 * Mesa's drivers for AMD empty the L2 at each submission. So a cycle that might fit in such a cache
 * gets a whole lap within each launch, which is also what fills local memory.
 */
static gboolean laps_in_launch(const MsChase *self)
{
    return !stays_cold(self) && self->n_nodes <= (ms_device_is_llvmpipe(self->gpu.device)
                                                      ? MS_LLVMPIPE_LOOP_LIMIT
                                                      : count_lines(self, EMPTIED_CACHE_BYTES));
}

static gboolean chase(MsChase *self, guint64 steps, double *ns, GError **error)
{
    return advance(self, laps_in_launch(self) ? self->n_nodes : 0, steps, ns, error);
}

/* Loads what a long chase would have met last, which leaves the caches as that chase would. */
static gboolean run_up(MsChase *self, GError **error)
{
    guint64 count = MIN(2 * (guint64)self->n_nodes, count_lines(self, RUN_UP_BYTES));
    guint64 each = MIN(self->n_nodes, RUN_UP_NODES_PER_LAUNCH);

    for (guint64 done = 0; done < count; done += each)
        if (!advance(self, each, 0, NULL, error))
            return FALSE;
    return TRUE;
}

static gboolean try_out(MsChase *self, GError **error)
{
    return (has_table(self) || build_kernels(self, NULL, error)) && link_nodes(self, 2, error) &&
           chase(self, MS_CHASE_UNROLL, NULL, error) && chase(self, MS_CHASE_UNROLL, NULL, error);
}

static gboolean may_have_pointers(const MsChase *self)
{
    switch (self->path) {
    case MS_PATH_VECTOR:
        return TRUE;
    case MS_PATH_SCALAR:
        return ms_device_has_scalar_pointers(self->gpu.device);
    case MS_PATH_LOCAL:
        return self->gpu.device->api == MS_API_OPENCL;
    default:
        return has_table(self);
    }
}

static gboolean wants_pointers(const MsChase *self)
{
    return ms_options_is_default(self->gpu.job->options, "addressing");
}

/* Only where buffers may move are pointers in doubt. If indices fail too, they were not to blame.
 */
static gboolean settle_addressing(MsChase *self, GError **error)
{
    MsJob *job = self->gpu.job;
    gboolean is_in_doubt = self->pointers && !has_pieces(self);

    self->n_objects_before_kernels = ms_gpu_count_objects(&self->gpu);
    if (!try_out(self, is_in_doubt ? NULL : error)) {
        self->pointers = FALSE;
        if (!is_in_doubt || !try_out(self, error))
            return FALSE;
    }
    ms_run_resolve_text(job->run, "addressing", self->pointers ? "pointer" : "index");
    if (wants_pointers(self) && !self->pointers)
        ms_job_remark(
            job, MS_NOTE_INDEX_ADDRESSING,
            _("Pointers do not work on this path and device, so the chase follows indices, "
              "which adds an address calculation to each load."));
    return TRUE;
}

static gboolean heed_path_limit(MsChase *self, MsSizeRules *rules, GError **error)
{
    const MsGpu *gpu = &self->gpu;

    ms_rules_tighten(rules, 16 * MS_GIB - MS_MIB, _("a 32-bit word index reaches"));
    if (ms_wants_host_memory(gpu->job->options)) {
        rules->default_min = LEAST_NODES_FOR_LINK * self->spacing_bytes;
        rules->default_max = MOST_BYTES_FOR_LINK;
        rules->steps_per_octave = 1;
    }
    if (self->wanted_bytes > 0)
        rules->default_max = MIN(self->wanted_bytes, rules->limit);
    if (self->path == MS_PATH_CONSTANT)
        ms_rules_end_at(
            rules, gpu->device->max_constant - (has_table(self) ? COMPILERS_CONSTANT_BYTES : 0),
            _("the device’s constant memory"));
    if (self->path == MS_PATH_SCALAR && !self->pointers && gpu->device->max_binding > 0)
        ms_rules_end_at(rules, gpu->device->max_binding, _("the device’s largest binding"));
    if (self->path == MS_PATH_TEXTURE)
        ms_rules_end_at(rules, sizeof(guint32) * MIN(gpu->device->max_image_pixels, G_MAXINT),
                        _("the device’s largest image"));
    if (self->path != MS_PATH_LOCAL)
        return TRUE;
    if (!build_kernels(self, NULL, error))
        return FALSE;
    ms_rules_end_at(rules, ms_gpu_local_room(gpu, self->kernels[MS_CHASE_FOLLOW]),
                    _("the device’s local memory"));
    return TRUE;
}

gboolean ms_chase_prepare(MsChase *chase, GError **error)
{
    MsJob *job = chase->gpu.job;
    MsSizeRules rules;

    chase->path = ms_options_choice(job->options, "path");
    chase->pointers = wants_pointers(chase) && may_have_pointers(chase);
    rules = ms_gpu_size_rules(&chase->gpu, has_pieces(chase) ? MOST_PIECES : 1);
    chase->steps = LEAST_STEPS;
    rules.granule = chase->spacing_bytes;
    rules.smallest = 2 * chase->spacing_bytes;
    rules.default_min = MAX(rules.default_min, rules.smallest);
    ms_job_add_sole_series(job);
    ms_run_resolve_count(job->run, "stride", ms_chase_stride(chase));
    chase->report = ms_gpu_new_buffer(&chase->gpu, 3 * sizeof(guint64), error);
    if (!chase->report || !heed_path_limit(chase, &rules, error))
        return FALSE;
    chase->positions = ms_gpu_plan_sizes(&chase->gpu, rules, ms_sizes_plan, allocate, chase, error);
    if (!chase->positions)
        return FALSE;
    ms_gpu_note_if_cached(&chase->gpu, ms_sizes_largest(chase->positions),
                          LEAST_NODES_FOR_LINK * chase->spacing_bytes);
    for (guint i = 0; i < chase->positions->len; i++)
        g_array_index(chase->positions, guint64, i) /= chase->bytes_per_x;
    return settle_addressing(chase, error);
}

/*
 * Every launch starts with a cold first-level cache. Both of a pair take the steps that fill it,
 * and the longer one then takes some more, so their difference is those alone.
 */
static gboolean take_sample(MsChase *self, guint64 warm_steps, double *ns_per_step, GError **error)
{
    guint64 most = ms_device_is_llvmpipe(self->gpu.device)
                       ? MS_LLVMPIPE_LOOP_LIMIT / 2 * MS_CHASE_UNROLL
                       : G_MAXINT;
    double extra_ns = 0;

    if (stays_cold(self))
        most = MIN(most, ms_round_down(self->n_nodes - warm_steps, MS_CHASE_UNROLL));
    for (int i = 0; i < MOST_TRIES && extra_ns < SAMPLE_NS / 3; i++) {
        guint64 steps = ms_round_up(CLAMP(self->steps, warm_steps / 2, most), MS_CHASE_UNROLL);
        double short_ns, long_ns;

        if (!chase(self, warm_steps, &short_ns, error) ||
            !chase(self, warm_steps + steps, &long_ns, error))
            return FALSE;
        extra_ns = long_ns - short_ns;
        *ns_per_step = extra_ns / (double)steps;
        self->steps = ms_scale_amount(steps, MAX(extra_ns, long_ns / 4), MAX(SAMPLE_NS, short_ns));
    }
    return TRUE;
}

static guint64 count_warm_steps(const MsChase *self)
{
    guint64 lines = self->n_nodes * MIN(self->spacing_bytes, USUAL_LINE_BYTES) / USUAL_LINE_BYTES;

    if (lines > FIRST_LEVEL_LINES || stays_cold(self))
        return LEAST_STEPS;
    return ms_round_up(MIN(2 * (guint64)self->n_nodes, FIRST_LEVEL_LINES), LEAST_STEPS);
}

static gboolean needs_run_up(const MsChase *self)
{
    return !laps_in_launch(self) && !stays_cold(self);
}

static gboolean visit(MsSweep *sweep, guint64 x, gpointer state, GError **error)
{
    MsChase *self = state;
    guint64 n_nodes = x * self->bytes_per_x / self->spacing_bytes;
    guint64 warm_steps;
    double ns;

    if (!link_nodes(self, (guint32)n_nodes, error) || (needs_run_up(self) && !run_up(self, error)))
        return FALSE;
    warm_steps = count_warm_steps(self);
    if (!chase(self, warm_steps, &ns, error))
        return FALSE;
    /* A size may be far slower than the one before, and must not make a launch long. */
    self->steps = MIN(self->steps, (guint64)(4 * SAMPLE_NS / ns * (double)warm_steps));
    for (int i = 0; i < SAMPLES_PER_VISIT; i++) {
        MsSample sample = {0};

        if (!take_sample(self, warm_steps, &sample.figures[MS_FIGURE_VALUE], error))
            return FALSE;
        ms_sweep_add(sweep, 0, &sample);
    }
    return TRUE;
}

gboolean ms_chase_measure(MsJob *job, gpointer chase, GError **error)
{
    return ms_sweep_run(job, ((MsChase *)chase)->positions, visit, chase, error);
}
