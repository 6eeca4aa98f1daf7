/* gpu-bandwidth: the rate of all compute units together, by working-set size. */
#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/gpu/choice.h"
#include "engine/gpu/hooks.h"
#include "engine/gpu/stream.h"
#include "engine/run/sweep.h"

#include <glib/gi18n.h>

#define SAMPLES_PER_VISIT 2
#define SAMPLE_NS (6.0 * MS_MILLISECOND)
#define WARM_NS (1.0 * MS_MILLISECOND)
#define MOST_WARM_LAUNCHES 12
#define WARM_BYTES (256 * MS_MIB)
#define USUAL_GROUP_SIZE 256

typedef struct {
    MsGpuStream stream;
    GArray *sizes;
    double bytes_per_ns; /* of the last launch, from which the next is sized */
} Bandwidth;

static const MsOption op_option = {
    .name = "op",
    .title = N_("Operation"),
    .help = N_("Every read and write counts"),
    .type = MS_OPTION_CHOICE,
    .fallback = "read",
    .choices = (const MsChoice[]){{"read", N_("Read")},
                                  {"write", N_("Write")},
                                  {"copy", N_("Copy")},
                                  {"triad", N_("Triad")},
                                  {NULL, NULL}},
    .defining = TRUE,
};

static gboolean check_path(const MsOptions *options, guint path, GError **error)
{
    if (path != MS_STREAM_GLOBAL && ms_options_choice(options, "op") != MS_STREAM_READ)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("Local memory and textures are only read; use read, or the global path"));
    return path != MS_STREAM_TEXTURE || ms_check_images(options, error);
}

static const MsOption path_option = {
    .name = "path",
    .title = N_("Path"),
    .help = N_("The kind of memory"),
    .type = MS_OPTION_CHOICE,
    .fallback = "global",
    .choices = (const MsChoice[]){{"global", N_("Global")},
                                  {"local", N_("Local")},
                                  {"texture", N_("Texture")},
                                  {NULL, NULL}},
    .check_choice = check_path,
    .defining = TRUE,
};

static const MsOption group_size_option = {
    .name = "group-size",
    .title = N_("Group size"),
    .help = N_("Items in a work-group"),
    .type = MS_OPTION_COUNT,
    .fallback = "auto",
    .keyword = "auto",
    .min = 1,
    .max = 8192,
    .defining = TRUE,
    .resolved_as = "group_size",
    .rare = TRUE,
};

static const MsOption groups_option = {
    .name = "groups",
    .title = N_("Groups"),
    .help = N_("Auto keeps every unit full"),
    .type = MS_OPTION_COUNT,
    .fallback = "auto",
    .keyword = "auto",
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
    if (ms_options_choice(options, "path") == MS_STREAM_LOCAL)
        return MS_HIERARCHY_NONE;
    return ms_options_choice(options, "op") == MS_STREAM_READ ? MS_HIERARCHY_GPU
                                                              : MS_HIERARCHY_GPU_FROM_L2;
}

static MsBusUse bus(const MsOptions *options, G_GNUC_UNUSED const char *series_key)
{
    guint path = ms_options_choice(options, "path");

    return (MsBusUse){
        .bus = path == MS_STREAM_LOCAL ? MS_BUS_NONE : MS_BUS_DEVICE_MEMORY,
        .is_flat_out = path == MS_STREAM_GLOBAL && ms_options_is_default(options, "op") &&
                       ms_options_is_default(options, "groups") &&
                       ms_options_is_default(options, "group-size"),
    };
}

static char *describe(const MsOptions *options)
{
    GString *label = ms_describe_devices(options);
    guint group_size = (guint)ms_options_number(options, "group-size", 0);
    guint groups = (guint)ms_options_number(options, "groups", 0);

    ms_join(label, ", ", ms_options_choice_title(options, "op"));
    if (!ms_options_is_default(options, "path"))
        ms_join(label, ", ", ms_options_choice_title(options, "path"));
    if (groups)
        g_string_append_printf(label, ngettext(", %u group", ", %u groups", groups), groups);
    if (group_size)
        g_string_append_printf(label, _(", group size %u"), group_size);
    return g_string_free(label, FALSE);
}

/* A GPU wants neighbouring items to load neighbouring bytes; a CPU wants one item to. */
static void choose_group_shape(MsGpuStream *stream)
{
    const MsGpu *gpu = &stream->gpu;
    guint64 usual = ms_gpu_is_serial(gpu)
                        ? 1
                        : ms_gpu_fit_group(gpu, gpu->basics[MS_BASICS_FILL], USUAL_GROUP_SIZE);

    stream->group_size = ms_options_number(gpu->job->options, "group-size", usual);
    stream->item_vectors =
        ms_gpu_is_serial(gpu) ? MAX(USUAL_GROUP_SIZE / stream->group_size, 1) : 1;
}

/* A full GPU copies fastest when its groups are all at work on one narrow stretch of memory. */
static void choose_burst(MsGpuStream *stream)
{
    gboolean fills_gpu = !ms_gpu_is_serial(&stream->gpu) && stream->groups == 0 &&
                         stream->group_size >= USUAL_GROUP_SIZE;
    gboolean reads_and_writes = stream->op == MS_STREAM_COPY || stream->op == MS_STREAM_TRIAD;

    stream->burst_rows = fills_gpu && reads_and_writes ? 1 : 4;
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    Bandwidth *self = state;
    MsGpuStream *stream = &self->stream;

    if (!ms_gpu_open_chosen(&stream->gpu, job, error))
        return FALSE;
    stream->op = ms_options_choice(job->options, "op");
    stream->path = ms_options_choice(job->options, "path");
    choose_group_shape(stream);
    stream->groups = ms_options_number(job->options, "groups", 0);
    choose_burst(stream);
    ms_run_resolve_count(job->run, "group_size", stream->group_size);
    ms_job_add_sole_series(job);
    self->sizes = ms_gpu_stream_prepare(stream, error);
    return self->sizes != NULL;
}

/* Launches about `target_ns` of work, in the same number of turns for every compute unit. */
static gboolean launch(Bandwidth *self, guint64 turn_bytes, double target_ns, double *ns,
                       GError **error)
{
    guint64 units = MAX(self->stream.gpu.device->compute_units, 1);
    double wanted = self->bytes_per_ns * target_ns / (double)turn_bytes;
    guint64 most = MIN(G_MAXINT / MAX(self->stream.group_size, 8) - units,
                       ms_gpu_stream_most_turns(&self->stream));
    guint64 turns = ms_round_up((guint64)CLAMP(wanted, 1, (double)most), units);

    if (!ms_gpu_stream_run(&self->stream, turns, ns, error))
        return FALSE;
    self->bytes_per_ns = (double)(turns * turn_bytes) / MAX(*ns, target_ns / 16);
    return TRUE;
}

/* Short launches fill the caches and find the rate, which may be far from the last size's. */
static gboolean warm(Bandwidth *self, guint64 size_bytes, guint64 turn_bytes, GError **error)
{
    double bytes = 0, ns = 0;

    for (int i = 0; i < MOST_WARM_LAUNCHES; i++) {
        if (!launch(self, turn_bytes, WARM_NS, &ns, error))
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
    guint64 turn_bytes = ms_gpu_stream_resize(&self->stream, size_bytes);
    double ns;

    if (!warm(self, size_bytes, turn_bytes, error))
        return FALSE;
    for (int i = 0; i < SAMPLES_PER_VISIT; i++) {
        if (!launch(self, turn_bytes, SAMPLE_NS, &ns, error))
            return FALSE;
        ms_sweep_add(sweep, 0,
                     &(MsSample){.figures = {ns < SAMPLE_NS / 16 ? 0 : self->bytes_per_ns}});
    }
    return TRUE;
}

static gboolean measure(MsJob *job, gpointer state, GError **error)
{
    return ms_sweep_run(job, ((Bandwidth *)state)->sizes, visit, state, error);
}

static void release(gpointer state)
{
    Bandwidth *self = state;

    g_clear_pointer(&self->sizes, g_array_unref);
    ms_gpu_close(&self->stream.gpu);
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
    .options =
        (const MsOption *const[]){&ms_option_device, &op_option, &path_option, &group_size_option,
                                  &groups_option, MS_SWEEP_OPTIONS, MS_DRIVER_OPTIONS, NULL},
    MS_GPU_TEST,
    .check = check,
    .hierarchy = hierarchy,
    .bus = bus,
    .describe = describe,
    .state_size = sizeof(Bandwidth),
    .prepare = prepare,
    .measure = measure,
    .release = release,
};
