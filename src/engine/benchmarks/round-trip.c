/* round-trip: an upload, a copying kernel and a download, timed as one. */
#include "engine/base/clock.h"
#include "engine/base/text.h"
#include "engine/gpu/choice.h"
#include "engine/gpu/gpu.h"
#include "engine/gpu/link.h"
#include "engine/machine/memory.h"
#include "engine/run/sweep.h"

#include <glib/gi18n.h>
#include <math.h>

#define FEWEST_TICKS 5
#define SAMPLES_PER_VISIT 3
#define EVERY_LENGTH_UP_TO 16

enum {
    TIME_SERIES,
    LAUNCH_SERIES,
    RATE_SERIES
};

typedef struct {
    MsLink link;
    guint dimensions;
    MsGpuKernel *copy;
    GArray *sizes;
    gint64 tick_ns;
} RoundTrip;

static const MsOption shape_option = {
    MS_OPTION(CHOICE, "shape", N_("Shape"),
              N_("A row of n values, or a square of n × n, of 16 bytes each"), "1d"),
    .choices = MS_CHOICES({"1d", N_("1-D")}, {"2d", N_("2-D")}), .defining = TRUE};

static const MsOption max_length_option = {MS_OPTION(COUNT, "max-length", N_("Largest n"),
                                                     N_("How many values the longest row holds"),
                                                     "2048"),
                                           .min = 1, .max = 1 << 24};

static void describe(const MsOptions *options, GString *label)
{
    ms_describe_devices(options, label);
    ms_join(label, ", ", ms_options_choice_title(options, "shape"));
}

static void add_length(GArray *sizes, guint dimensions, guint64 length)
{
    guint64 size = MS_GPU_VECTOR_BYTES * length * (dimensions == 2 ? length : 1);

    g_array_append_val(sizes, size);
}

static GArray *plan_sizes(const RoundTrip *self, GError **error)
{
    const MsGpu *gpu = &self->link.gpu;
    guint64 last = ms_options_number(gpu->job->options, "max-length", 0);
    GArray *sizes = ms_job_own_array(gpu->job, g_array_new(FALSE, FALSE, sizeof(guint64)));
    MsSizeRules rules = ms_gpu_size_rules(gpu, 1);
    MsMemoryRoom room = ms_memory_room("/"), spare = ms_gpu_room(gpu);

    for (guint64 length = 1; length < last;
         length += length < EVERY_LENGTH_UP_TO ? 1 : (guint64)1 << (g_bit_storage(length) - 3))
        add_length(sizes, self->dimensions, length);
    add_length(sizes, self->dimensions, last);
    rules.granule = rules.smallest = MS_GPU_VECTOR_BYTES;
    ms_rules_tighten(&rules, spare.bytes / 2, spare.name);
    ms_rules_tighten(&rules, room.bytes / 4, room.name);
    return ms_sizes_fit(sizes, &rules, error) ? sizes : NULL;
}

/* Floats from 1 to 2, since a device need not copy NaNs or denormals faithfully. */
static void make_floats(guint32 *words, gsize size_bytes)
{
    for (gsize i = 0; i < size_bytes / sizeof *words; i++)
        words[i] = (words[i] >> 9) | 0x3f800000U;
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    RoundTrip *self = state;
    MsLink *link = &self->link;

    /* The first look may come just as the clock steps. */
    self->tick_ns = ms_coarse_tick_ns();
    self->tick_ns = self->tick_ns ? self->tick_ns : ms_coarse_tick_ns();
    self->dimensions = ms_options_choice(job->options, "shape") + 1;
    ms_job_add_series(job, "round-trip", _("Round trip"));
    ms_job_add_series(job, "empty-launch", _("Empty launch"));
    ms_job_add_other_series(job, "rate", _("Rate"));
    if (!ms_gpu_open_chosen(&link->gpu, job, error) ||
        !ms_gpu_load(&link->gpu, &(MsGpuWorkload){.kind = MS_WORKLOAD_ROUND_TRIP}, &self->copy, 1,
                     error))
        return FALSE;
    self->sizes = plan_sizes(self, error);
    if (!self->sizes || !ms_link_allocate(link, ms_sizes_largest(self->sizes), error))
        return FALSE;
    make_floats((guint32 *)link->host_source, ms_sizes_largest(self->sizes));
    return link->gpu.api->set_arguments(
        self->copy, 0, MS_ARGUMENTS(MS_BUFFER(link->device_source), MS_BUFFER(link->device_target)),
        error);
}

/* Every stage's output is spoilt, so that the check fails if any of them is skipped. */
static gboolean poison(MsLink *link, gsize size_bytes, GError **error)
{
    return link->gpu.api->set(link->gpu.queue, link->device_source, size_bytes, &(float){-1},
                              sizeof(float), error) &&
           ms_link_poison(link, MS_ON_DEVICE, size_bytes, error) &&
           ms_link_poison(link, MS_TO_HOST, size_bytes, error);
}

static gboolean time_trip(RoundTrip *self, gsize size_bytes, double *ns, GError **error)
{
    MsLink *link = &self->link;
    const MsGpuApi *api = link->gpu.api;
    MsGpuQueue *queue = link->queues[MS_ON_DEVICE];
    gboolean verifies = !ms_options_flag(link->gpu.job->options, "no-verify");
    gsize count = size_bytes / MS_GPU_VECTOR_BYTES;
    gsize length = self->dimensions == 2 ? (gsize)round(sqrt((double)count)) : count;
    MsGpuGrid grid = {.width = length, .height = self->dimensions == 2 ? length : 0};
    gint64 start_ns;

    if (!poison(link, size_bytes, error))
        return FALSE;
    start_ns = ms_now_ns();
    if (!api->write(queue, link->device_source, size_bytes, link->host_source, MS_GPU_NO_WAIT,
                    error) ||
        !api->launch(queue, self->copy, &grid, NULL, error) ||
        !api->read(queue, link->device_target, 0, size_bytes, link->host_target, MS_GPU_WAIT, NULL,
                   error))
        return FALSE;
    *ns = (double)(ms_now_ns() - start_ns);
    return !verifies || ms_link_verify(link, MS_TO_HOST, size_bytes, error);
}

/* The last of a few counts, as the first has to wake the device. */
static gboolean time_empty_launch(MsLink *link, double *ns, GError **error)
{
    const MsGpuApi *api = link->gpu.api;
    MsGpuQueue *queue = link->queues[MS_ON_DEVICE];

    for (int i = 0; i < 3; i++) {
        gint64 start_ns = ms_now_ns();

        if (!api->launch(queue, link->gpu.basics[MS_BASICS_IDLE], &(MsGpuGrid){.width = 1}, NULL,
                         error) ||
            !api->finish(queue, error))
            return FALSE;
        *ns = (double)(ms_now_ns() - start_ns);
    }
    return TRUE;
}

/* A time of a tick or two says when the clock stepped. The sweep leaves out a zero. */
static double zero_unless_resolved(const RoundTrip *self, double ns)
{
    return ns < FEWEST_TICKS * (double)self->tick_ns ? 0 : ns;
}

static gboolean visit(MsSweep *sweep, guint64 size_bytes, gpointer state, GError **error)
{
    RoundTrip *self = state;

    for (int sample = -1; sample < SAMPLES_PER_VISIT; sample++) {
        double trip_ns, launch_ns;

        if (!time_trip(self, size_bytes, &trip_ns, error) ||
            !time_empty_launch(&self->link, &launch_ns, error))
            return FALSE;
        if (sample < 0)
            continue; /* the warm-up */
        trip_ns = zero_unless_resolved(self, trip_ns);
        launch_ns = zero_unless_resolved(self, launch_ns);
        ms_sweep_add(sweep, TIME_SERIES, &(MsSample){.figures = {trip_ns / MS_MICROSECOND}});
        ms_sweep_add(sweep, LAUNCH_SERIES, &(MsSample){.figures = {launch_ns / MS_MICROSECOND}});
        ms_sweep_add(sweep, RATE_SERIES,
                     &(MsSample){.figures = {2 * (double)size_bytes / trip_ns}});
    }
    return TRUE;
}

static gboolean measure(MsJob *job, gpointer state, GError **error)
{
    return ms_sweep_run(job, ((RoundTrip *)state)->sizes, visit, state, error);
}

const MsTest ms_test_round_trip = {
    .id = "round-trip",
    .title = N_("Round trip"),
    .help = N_("Shows how long it takes to send an array to a GPU, copy it there and fetch it "
               "back. Work that the CPU finishes sooner than this is not worth offloading."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Size"), &ms_unit_bytes},
    .value = {N_("Time"), &ms_unit_microseconds},
    .other_value = {N_("Bandwidth"), &ms_unit_gb_per_second},
    .part = MS_PART_LINK,
    .figure_keys =
        MS_FIGURE_KEYS({.keys = "round-trip|empty-launch"}, {"rate", &ms_unit_gb_per_second}),
    .method = 2,
    .options =
        (const MsOption *const[]){&ms_option_device, &shape_option, &max_length_option,
                                  MS_PASS_OPTIONS, &ms_option_no_verify, MS_DRIVER_OPTIONS, NULL},
    MS_GPU_TEST,
    .check = ms_check_device,
    .describe = describe,
    .state_size = sizeof(RoundTrip),
    .prepare = prepare,
    .measure = measure,
};
