/* gpu-bandwidth: the rate of all compute units together, by working-set size. */
#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/curves/peaks.h"
#include "engine/gpu/card.h"
#include "engine/gpu/choice.h"
#include "engine/gpu/gpu.h"
#include "engine/gpu/quirks.h"
#include "engine/run/sweep.h"
#include "kernels/gpu-shared.h"

#include <glib/gi18n.h>

/* Where caches serve a burst faster than groups can be started, a turn takes several. */
#define SEVERAL_BURSTS_BELOW (8 * MS_MIB)
#define MOST_BURSTS 64
#define LOCAL_BURSTS 512
#define REPORT_BYTES 16

#define SAMPLES_PER_VISIT 2
#define SAMPLE_NS (6.0 * MS_MILLISECOND)
#define SHORTEST_NS (20.0 * MS_MICROSECOND)
#define WARM_NS (1.0 * MS_MILLISECOND)
#define MOST_WARM_LAUNCHES 12
#define WARM_BYTES (256 * MS_MIB)
#define USUAL_GROUP_SIZE 256

/* From this size on, one pass across the link is long enough to time. */
#define LEAST_BYTES_FOR_LINK (16 * MS_MIB)
#define MOST_BYTES_FOR_LINK (256 * MS_MIB)

typedef struct {
    MsGpu gpu;
    MsStreamOp op;
    MsStreamPath path;
    guint64 group_size;
    guint64 item_vectors; /* that each item takes from a row */
    guint32 burst_rows;   /* that are loaded before any is used */
    guint64 groups;       /* 0: a new group for each turn */

    MsGpuKernel *kernel;
    MsArgument source;   /* a buffer, or an image over one */
    MsGpuBuffer *scaled; /* the triad's second source */
    MsGpuBuffer *target, *report;
    guint32 n_rows, next_row, bursts, key;
    GArray *sizes;
    guint64 turns_in_one_pass; /* if a launch must take no more; else G_MAXUINT64 */
    double bytes_per_ns;       /* of the last launch, from which the next is sized */
    gboolean is_resolved;      /* it took long enough for that to be a figure */
} Bandwidth;

static guint64 row_bytes(const Bandwidth *self)
{
    return self->group_size * self->item_vectors * MS_GPU_VECTOR_BYTES;
}

static guint count_buffers(const Bandwidth *self)
{
    static const guint counts[] = {
        [MS_STREAM_READ] = 1, [MS_STREAM_WRITE] = 1, [MS_STREAM_COPY] = 2, [MS_STREAM_TRIAD] = 3};

    return counts[self->op];
}

/* It differs from the source's key, so that a triad that read one buffer twice would be caught. */
static guint32 scaled_key(const Bandwidth *self)
{
    return ms_mix((guint32)self->gpu.job->seed + 1);
}

/* A buffer that the operation does not use is a token. */
static gboolean allocate(gpointer state, guint64 largest_bytes, GError **error)
{
    Bandwidth *self = state;
    MsGpu *gpu = &self->gpu;
    guint64 each = largest_bytes / count_buffers(self);
    guint32 key = (guint32)gpu->job->seed;
    MsGpuBuffer *source =
        ms_gpu_new_data(gpu, self->op == MS_STREAM_WRITE ? REPORT_BYTES : each, key, error);

    if (!source)
        return FALSE;
    self->source = MS_BUFFER(source);
    if (self->path == MS_STREAM_TEXTURE) {
        self->source = MS_IMAGE(ms_gpu_new_image(gpu, source, each, 4, error));
        if (!self->source.image)
            return FALSE;
    }
    self->scaled = ms_gpu_new_data(gpu, self->op == MS_STREAM_TRIAD ? each : REPORT_BYTES,
                                   scaled_key(self), error);
    if (!self->scaled)
        return FALSE;
    self->target =
        ms_gpu_new_data(gpu, self->op == MS_STREAM_READ ? REPORT_BYTES : each, ~key, error);
    return self->target != NULL;
}

static gboolean build_kernel(Bandwidth *self, GError **error)
{
    MsStreamConstants constants = {
        .op = self->op,
        .path = self->path,
        .group_size = (guint)self->group_size,
        .item_vectors = (guint)self->item_vectors,
        .burst_rows = self->burst_rows,
        .fixed_groups = self->groups > 0,
    };

    return ms_gpu_load(&self->gpu, &(MsGpuWorkload){MS_WORKLOAD_STREAM, .stream = constants},
                       &self->kernel, 1, error);
}

static GArray *plan_sizes(Bandwidth *self, GError **error)
{
    MsGpu *gpu = &self->gpu;
    MsSizeRules rules = ms_gpu_size_rules(gpu, count_buffers(self));

    self->report = ms_gpu_new_buffer(gpu, REPORT_BYTES, error);
    if (!self->report || !build_kernel(self, error))
        return NULL;
    rules.granule = rules.smallest = row_bytes(self) * count_buffers(self);
    rules.default_min = MAX(4 * MS_KIB, rules.smallest);
    if (ms_wants_host_memory(gpu->job->options)) {
        rules.default_min = LEAST_BYTES_FOR_LINK;
        rules.default_max = MOST_BYTES_FOR_LINK;
        rules.steps_per_octave = 1;
    }
    ms_rules_tighten(&rules, 16 * MS_GIB * count_buffers(self), _("the kernels can address"));
    if (self->path == MS_STREAM_LOCAL)
        ms_rules_end_at(&rules, ms_gpu_local_room(gpu, self->kernel),
                        _("the device’s local memory"));
    if (self->path == MS_STREAM_TEXTURE)
        ms_rules_end_at(&rules, MS_GPU_VECTOR_BYTES * gpu->device->max_image_pixels,
                        _("the device’s largest image"));
    return ms_gpu_plan_sizes(gpu, rules, ms_sizes_plan, allocate, self, error);
}

/* Sizes are rounded down to whole rows. */
static guint64 find_least_for_link(const Bandwidth *self)
{
    return ms_round_down(LEAST_BYTES_FOR_LINK, row_bytes(self) * count_buffers(self));
}

/* Makes the launches that follow pass over `size_bytes`. Returns the bytes that a turn counts. */
static guint64 resize(Bandwidth *self, guint64 size_bytes)
{
    /* A GPU may cache the host's memory within a launch, though not from one to the next. */
    gboolean stays_cold =
        ms_gpu_works_across_link(&self->gpu) && size_bytes >= find_least_for_link(self);

    self->n_rows = (guint32)(size_bytes / count_buffers(self) / row_bytes(self));
    self->next_row %= self->n_rows;
    self->bursts = self->path == MS_STREAM_LOCAL
                       ? MAX(LOCAL_BURSTS, 8 * self->n_rows)
                       : (guint32)CLAMP(SEVERAL_BURSTS_BELOW / size_bytes, 1, MOST_BURSTS);
    self->turns_in_one_pass = stays_cold ? self->n_rows / self->burst_rows : G_MAXUINT64;
    return row_bytes(self) * self->burst_rows * self->bursts * count_buffers(self);
}

/* One of the fixed groups may get all the tickets.
 * How many turns a launch may take, where a driver ends long loops. */
static guint64 count_most_turns(const Bandwidth *self)
{
    guint64 loops_per_turn = (guint64)self->bursts * 4 * (self->burst_rows + 1);

    return self->groups && ms_device_is_llvmpipe(self->gpu.device)
               ? MAX(MS_LLVMPIPE_LOOP_LIMIT / loops_per_turn, 1)
               : G_MAXUINT64;
}

static guint64 first_row_of(const Bandwidth *self, guint32 turn)
{
    return (self->next_row + (guint64)turn * self->burst_rows) % self->n_rows;
}

static guint32 source_word(const Bandwidth *self, guint64 row, guint lane)
{
    return ms_fill_word((guint32)self->gpu.job->seed, row * row_bytes(self) / 4 + lane);
}

static guint32 expected_sum(const Bandwidth *self, guint32 turn)
{
    guint64 row = first_row_of(self, turn);
    guint32 sum = 0;

    for (guint32 burst = 0; burst < self->bursts; burst++) {
        for (guint i = 0; i < self->burst_rows; i++)
            for (guint lane = 0; lane < 4 * self->item_vectors; lane++)
                sum += source_word(self, (row + i) % self->n_rows, lane);
        row += self->burst_rows + ms_rows_skipped(turn, self->n_rows);
    }
    return sum;
}

static guint32 expected_first_word(const Bandwidth *self, guint64 row)
{
    guint64 word = row * row_bytes(self) / sizeof(guint32);

    if (self->op == MS_STREAM_COPY)
        return source_word(self, row, 0) ^ self->key;
    if (self->op == MS_STREAM_TRIAD)
        return source_word(self, row, 0) + self->key * ms_fill_word(scaled_key(self), word);
    return ((guint32)(row * row_bytes(self) / MS_GPU_VECTOR_BYTES) + self->key) * 0x9e3779b1U;
}

/* The key is new for every launch, so what an earlier one left behind cannot pass. */
static gboolean check_turn(Bandwidth *self, guint32 turn, GError **error)
{
    guint64 row = first_row_of(self, turn);
    gboolean reads = self->op == MS_STREAM_READ;
    guint32 expected = reads ? expected_sum(self, turn) : expected_first_word(self, row);
    guint32 found;

    if (!ms_gpu_read(&self->gpu, reads ? self->report : self->target,
                     reads ? 0 : row * row_bytes(self), sizeof found, &found, error))
        return FALSE;
    return found == expected ||
           ms_gpu_fail(error, MS_GPU_ERROR_WRONG_RESULT, _("A kernel gave a wrong result"));
}

/* Takes `turns`, going on from where the last launch ended. */
static gboolean take_turns(Bandwidth *self, guint64 turns, double *ns, GError **error)
{
    static const guint32 no_tickets[2];
    guint32 key = self->key = ms_mix(self->key + 1), probed_turn = (guint32)(key % turns);
    gsize local_bytes = self->path == MS_STREAM_LOCAL ? self->n_rows * row_bytes(self) : 0;
    MsLaunch launch = {self->kernel, (self->groups ? self->groups : turns) * self->group_size,
                       self->group_size,
                       MS_ARGUMENTS(self->source, MS_BUFFER(self->scaled), MS_BUFFER(self->target),
                                    MS_BUFFER(self->report), MS_U32(self->n_rows),
                                    MS_U32(self->next_row), MS_U32(turns), MS_U32(self->bursts),
                                    MS_U32(probed_turn), MS_U32(key), MS_LOCAL(local_bytes))};

    if (g_cancellable_set_error_if_cancelled(self->gpu.job->cancellable, error) ||
        !self->gpu.api->write(self->gpu.queue, self->report, sizeof no_tickets, no_tickets,
                              MS_GPU_WAIT, error) ||
        !ms_gpu_run(&self->gpu, &launch, ns, error) || !check_turn(self, probed_turn, error))
        return FALSE;
    self->next_row = (guint32)first_row_of(self, (guint32)turns);
    return TRUE;
}

static const MsOption op_option = {
    MS_OPTION(CHOICE, "op", N_("Operation"), N_("Bytes read and bytes written both count"), "read"),
    .choices = MS_CHOICES({"read", N_("Read")}, {"write", N_("Write")}, {"copy", N_("Copy")},
                          {"triad", N_("Triad")}),
    .defining = TRUE};

static gboolean check_path(const MsOptions *options, guint path, GError **error)
{
    if (path != MS_STREAM_GLOBAL && ms_options_choice(options, "op") != MS_STREAM_READ)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("Local memory and textures are only read; use read, or the global path"));
    return (path == MS_STREAM_GLOBAL || ms_check_not_on_host(options, error)) &&
           (path != MS_STREAM_TEXTURE || ms_check_images(options, error));
}

static const MsOption path_option = {
    MS_OPTION(CHOICE, "path", N_("Path"),
              N_("Global is the card’s memory; local is a small one on the chip"), "global"),
    .choices =
        MS_CHOICES({"global", N_("Global")}, {"local", N_("Local")}, {"texture", N_("Texture")}),
    .check_choice = check_path, .defining = TRUE};

static const MsOption group_size_option = {
    MS_KEYWORD_OPTION(COUNT, "group-size", N_("Group size"),
                      N_("How many threads make a work-group"), "auto"),
    .min = 1,
    .max = 8192,
    .defining = TRUE,
    .resolved_as = "group_size",
    .rare = TRUE,
};

static const MsOption groups_option = {
    MS_KEYWORD_OPTION(COUNT, "groups", N_("Groups"),
                      N_("Work-groups; by default, enough to fill the GPU"), "auto"),
    .min = 1,
    .max = 65536,
    .defining = TRUE,
    .rare = TRUE,
};

static gboolean check(const MsOptions *options, GError **error)
{
    const MsDevice *device = ms_choose_device(options, error);
    guint64 most = device ? device->max_group : 0;

    if (device && ms_options_number(options, "group-size", 0) > most)
        return ms_fail(error, MS_ERROR_UNAVAILABLE,
                       _("This device cannot run groups that large; choose at most %d"), (int)most);
    return device && ms_sizes_check(options, error);
}

static MsHierarchy hierarchy(const MsOptions *options, G_GNUC_UNUSED const MsMachine *machine)
{
    if (ms_options_choice(options, "path") == MS_STREAM_LOCAL || ms_wants_host_memory(options))
        return MS_HIERARCHY_NONE;
    return ms_options_choice(options, "op") == MS_STREAM_READ ? MS_HIERARCHY_GPU
                                                              : MS_HIERARCHY_GPU_FROM_L2;
}

static MsBusUse bus(const MsOptions *options, G_GNUC_UNUSED const char *series_key)
{
    guint path = ms_options_choice(options, "path"), op = ms_options_choice(options, "op");

    if (ms_wants_host_memory(options))
        return (MsBusUse){MS_BUS_LINK,
                          .is_both_ways = op == MS_STREAM_COPY || op == MS_STREAM_TRIAD};
    return (MsBusUse){
        .bus = path == MS_STREAM_LOCAL ? MS_BUS_NONE : MS_BUS_DEVICE_MEMORY,
        .only_reads = op == MS_STREAM_READ,
        .is_flat_out = path == MS_STREAM_GLOBAL && ms_options_is_default(options, "op") &&
                       ms_options_is_default(options, "groups") &&
                       ms_options_is_default(options, "group-size"),
    };
}

static void describe(const MsOptions *options, GString *label)
{
    guint group_size = (guint)ms_options_number(options, "group-size", 0);
    guint groups = (guint)ms_options_number(options, "groups", 0);

    ms_describe_devices(options, label);
    ms_join(label, ", ", ms_options_choice_title(options, "op"));
    ms_describe_memory(options, label);
    if (!ms_options_is_default(options, "path"))
        ms_join(label, ", ", ms_options_choice_title(options, "path"));
    if (groups)
        g_string_append_printf(label, ngettext(", %u group", ", %u groups", groups), groups);
    if (group_size)
        g_string_append_printf(label, _(", group size %u"), group_size);
}

/* A GPU wants neighbouring items to load neighbouring bytes; a CPU wants one item to. */
static void choose_group_shape(Bandwidth *self)
{
    const MsGpu *gpu = &self->gpu;
    guint64 usual = ms_gpu_is_serial(gpu)
                        ? 1
                        : ms_gpu_fit_group(gpu, gpu->basics[MS_BASICS_FILL], USUAL_GROUP_SIZE);

    self->group_size = ms_options_number(gpu->job->options, "group-size", usual);
    self->item_vectors = ms_gpu_is_serial(gpu) ? MAX(USUAL_GROUP_SIZE / self->group_size, 1) : 1;
}

/* A full GPU copies fastest when its groups are all at work on one narrow stretch of memory. */
static void choose_burst(Bandwidth *self)
{
    gboolean fills_gpu =
        !ms_gpu_is_serial(&self->gpu) && self->groups == 0 && self->group_size >= USUAL_GROUP_SIZE;
    gboolean reads_and_writes = self->op == MS_STREAM_COPY || self->op == MS_STREAM_TRIAD;

    self->burst_rows = fills_gpu && reads_and_writes ? 1 : 4;
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    Bandwidth *self = state;

    if (!ms_gpu_open_chosen(&self->gpu, job, error))
        return FALSE;
    self->op = ms_options_choice(job->options, "op");
    self->path = ms_options_choice(job->options, "path");
    choose_group_shape(self);
    self->groups = ms_options_number(job->options, "groups", 0);
    choose_burst(self);
    ms_run_resolve_count(job->run, "group_size", self->group_size);
    ms_job_add_sole_series(job);
    self->sizes = plan_sizes(self, error);
    if (self->sizes)
        ms_gpu_note_if_cached(&self->gpu, ms_sizes_largest(self->sizes), find_least_for_link(self));
    return self->sizes != NULL;
}

/* Launches about `target_ns` of work, in the same number of turns for every compute unit. */
static gboolean launch_for(Bandwidth *self, guint64 turn_bytes, double target_ns, double *ns,
                           GError **error)
{
    guint64 units = MAX(self->gpu.device->compute_units, 1);
    double wanted = self->bytes_per_ns * target_ns / (double)turn_bytes;
    guint64 most = MIN(G_MAXINT / MAX(self->group_size, 8) - units, count_most_turns(self));
    guint64 turns =
        MIN(ms_round_up((guint64)CLAMP(wanted, 1, (double)most), units), self->turns_in_one_pass);
    /* A launch that is far shorter than it was meant to be says little of the rate. */
    double least_ns = turns == self->turns_in_one_pass ? SHORTEST_NS : target_ns / 16;

    if (!take_turns(self, turns, ns, error))
        return FALSE;
    self->bytes_per_ns = (double)(turns * turn_bytes) / MAX(*ns, least_ns);
    self->is_resolved = *ns >= least_ns;
    return TRUE;
}

/* Short launches fill the caches and find the rate, which may be far from the last size's. */
static gboolean warm(Bandwidth *self, guint64 size_bytes, guint64 turn_bytes, GError **error)
{
    double bytes = 0, ns = 0;

    for (int i = 0; i < MOST_WARM_LAUNCHES; i++) {
        if (!launch_for(self, turn_bytes, WARM_NS, &ns, error))
            return FALSE;
        bytes += self->bytes_per_ns * ns;
        if (ns > WARM_NS / 2 && bytes >= (double)MIN(2 * size_bytes, WARM_BYTES))
            break;
    }
    return TRUE;
}

static gboolean visit(MsSweep *sweep, guint64 size_bytes, gpointer state, GError **error)
{
    Bandwidth *self = state;
    guint64 turn_bytes = resize(self, size_bytes);
    double ns;

    if (!warm(self, size_bytes, turn_bytes, error))
        return FALSE;
    for (int i = 0; i < SAMPLES_PER_VISIT; i++) {
        if (!launch_for(self, turn_bytes, SAMPLE_NS, &ns, error))
            return FALSE;
        ms_sweep_add(sweep, 0,
                     &(MsSample){.figures = {self->is_resolved ? self->bytes_per_ns : 0}});
    }
    return TRUE;
}

/* The window lists its devices once, and the card may have been overclocked since. */
static void follow_overclock(MsRun *run)
{
    MsShare share = ms_series_find_share(run, run->series->pdata[0]);

    if (share.use.bus == MS_BUS_DEVICE_MEMORY && share.measured > share.peak)
        ms_device_ask_card(run->machine->device);
}

static gboolean measure(MsJob *job, gpointer state, GError **error)
{
    if (!ms_sweep_run(job, ((Bandwidth *)state)->sizes, visit, state, error))
        return FALSE;
    follow_overclock(job->run);
    return TRUE;
}

const MsTest ms_test_gpu_bandwidth = {
    .id = "gpu-bandwidth",
    .title = N_("GPU bandwidth"),
    .help = N_("Shows how many bytes a second a whole GPU moves as the data outgrows each cache "
               "and spills into device memory. The last plateau is the figure to hold against the "
               "datasheet."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Size"), &ms_unit_bytes},
    .value = {N_("Bandwidth"), &ms_unit_gb_per_second},
    .part = MS_PART_GPU,
    .figure_name = "op",
    .method = 2,
    .options = (const MsOption *const[]){&ms_option_device, &ms_option_gpu_memory, &op_option,
                                         &path_option, &group_size_option, &groups_option,
                                         MS_SWEEP_OPTIONS, MS_DRIVER_OPTIONS, NULL},
    MS_GPU_TEST,
    .check = check,
    .hierarchy = hierarchy,
    .bus = bus,
    .describe = describe,
    .state_size = sizeof(Bandwidth),
    .prepare = prepare,
    .measure = measure,
};
