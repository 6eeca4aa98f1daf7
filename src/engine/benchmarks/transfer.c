/* transfer: the rate of copies between the host and its devices, by size. */
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/cpu/setup.h"
#include "engine/gpu/choice.h"
#include "engine/gpu/gpu.h"
#include "engine/gpu/link-watch.h"
#include "engine/gpu/link.h"
#include "engine/gpu/quirks.h"
#include "engine/machine/memory.h"
#include "engine/run/sizes.h"
#include "engine/run/sweep.h"

#include <glib/gi18n.h>

#define MOST_SIZES 4096

/* The first three are the MsRoutes. */
#define BOTH_WAYS MS_N_ROUTES
#define N_DIRECTIONS (MS_N_ROUTES + 1)

enum {
    SWEEP,
    QUICK,
    RANGE,
    SHMOO
};

static const MsOption mode_option = {
    MS_OPTION(CHOICE, "mode", N_("Mode"), N_("Which sizes to copy"), "sweep"),
    .choices = MS_CHOICES({"sweep", N_("Doubling sizes")}, {"quick", N_("32 MiB only")},
                          {"range", N_("Range")}, {"shmoo", N_("Fine steps")})};

static const MsOption start_option = {
    MS_OPTION(SIZE, "start", N_("Range start"), N_("The first size, if the mode is a range"), "1M"),
    .min = 1, .rare = TRUE};
static const MsOption end_option = {
    MS_OPTION(SIZE, "end", N_("Range end"), N_("The last size, if the mode is a range"), "32M"),
    .min = 1, .rare = TRUE};
static const MsOption increment_option = {
    MS_OPTION(SIZE, "increment", N_("Range step"), N_("How much each size of a range adds"), "1M"),
    .min = 1, .rare = TRUE};

static gboolean any_is_set(const MsOptions *options, const char *a, const char *b, const char *c)
{
    return !ms_options_is_default(options, a) || !ms_options_is_default(options, b) ||
           !ms_options_is_default(options, c);
}

static gboolean transfer_sizes_check(const MsOptions *options, GError **error)
{
    guint mode = ms_options_choice(options, "mode");
    guint64 start = ms_options_number(options, "start", 0),
            end = ms_options_number(options, "end", 0);

    if (mode != RANGE && any_is_set(options, "start", "end", "increment"))
        return ms_fail(error, MS_ERROR_USAGE,
                       _("Start, end and increment apply to a range; set the mode to range"));
    if (mode != SWEEP && any_is_set(options, "sizes", "min-size", "max-size"))
        return ms_fail(error, MS_ERROR_USAGE,
                       _("This mode has sizes of its own; set the mode to sweep to choose them"));
    if (start > end)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("The range starts at %s, beyond its end at %s; raise the end"),
                       ms_format_size((double)start).text, ms_format_size((double)end).text);
    if ((end - start) / ms_options_number(options, "increment", 1) >= MOST_SIZES)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("The range has more than %d sizes; raise the increment"), MOST_SIZES);
    return ms_sizes_check(options, error);
}

static void add_range(GArray *sizes, guint64 start, guint64 end, guint64 increment)
{
    for (guint64 size = start; size <= end; size += increment)
        g_array_append_val(sizes, size);
}

/* Closely spaced sizes, to show dips that a sweep would step over: from, to and step. */
static void add_shmoo(GArray *sizes)
{
    static const guint64 stretches_kib[][3] = {
        {1, 20, 1},          {22, 50, 2},          {60, 100, 10},        {200, 1000, 100},
        {1024, 16384, 1024}, {18432, 32768, 2048}, {36864, 65536, 4096},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(stretches_kib); i++)
        add_range(sizes, stretches_kib[i][0] * MS_KIB, stretches_kib[i][1] * MS_KIB,
                  stretches_kib[i][2] * MS_KIB);
}

/* Takes only the limit from `rules`. The job owns the sizes. */
static GArray *transfer_sizes_plan(MsJob *job, const MsSizeRules *rules, GError **error)
{
    MsSizeRules own = {1, 1, MS_KIB, 512 * MS_MIB, 1, rules->limit, rules->limit_name};
    GArray *sizes = ms_job_own_array(job, g_array_new(FALSE, FALSE, sizeof(guint64)));
    const MsOptions *options = job->options;

    switch (ms_options_choice(options, "mode")) {
    case SWEEP:
        return ms_sizes_plan(job, &own, error);
    case QUICK:
        add_range(sizes, 32 * MS_MIB, 32 * MS_MIB, 1);
        break;
    case RANGE:
        add_range(sizes, ms_options_number(options, "start", 0),
                  ms_options_number(options, "end", 0), ms_options_number(options, "increment", 1));
        break;
    default:
        add_shmoo(sizes);
    }
    return ms_sizes_fit(sizes, &own, error) ? sizes : NULL;
}

typedef struct {
    MsJob *job;
    MsLink *links;
    guint n_links;
    guint first_direction, n_directions;
    GArray *sizes;
    guint64 buffer_bytes, verified_up_to;
} Transfer;

static const MsOption direction_option = {
    MS_OPTION(CHOICE, "direction", N_("Direction"),
              N_("The device is the GPU, and the host is the computer’s RAM"), "all"),
    .choices =
        MS_CHOICES({"all", N_("All")}, {"to-device", N_("To device")}, {"to-host", N_("To host")},
                   {"on-device", N_("On device")}, {"both-ways", N_("Both ways")}),
    .defining = TRUE};

static const MsOption memory_option = {
    MS_OPTION(CHOICE, "memory", N_("Host memory"),
              N_("Pinned RAM is locked in place, and so copies faster"), "pinned"),
    .choices = MS_CHOICES({"pinned", N_("Pinned")}, {"pageable", N_("Pageable")}),
    .defining = TRUE};

static const MsOption access_option = {
    MS_OPTION(CHOICE, "access", N_("Access"),
              N_("The driver copies directly, or the CPU through a mapping"), "direct"),
    .choices = MS_CHOICES({"direct", N_("Direct")}, {"mapped", N_("Mapped")}), .defining = TRUE};

static gboolean check(const MsOptions *options, GError **error)
{
    g_autoptr(GPtrArray) devices = ms_choose_devices(options, error);
    g_autoptr(GArray) cpus = devices ? ms_place_all(options, error) : NULL;

    return cpus && transfer_sizes_check(options, error);
}

/* Series of several devices have other keys, and a mapping may move nothing over the link. */
static MsBusUse bus(const MsOptions *options, const char *series_key)
{
    static const char *const over_link[] = {"to-device", "to-host", "both-ways", NULL};

    if (!series_key || !g_strv_contains(over_link, series_key) ||
        !ms_options_is_default(options, "access"))
        return (MsBusUse){MS_BUS_NONE};
    return (MsBusUse){MS_BUS_LINK, .is_both_ways = g_str_equal(series_key, "both-ways")};
}

static void describe(const MsOptions *options, GString *label)
{
    static const char *const names[] = {"direction", "memory", "access"};

    ms_describe_devices(options, label);
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (!ms_options_is_default(options, names[i]))
            ms_join(label, ", ", ms_options_choice_title(options, names[i]));
    ms_describe_cpus(options, NULL, label);
}

static void add_series(Transfer *self, const char *owner_key, const char *owner, gboolean zero_copy)
{
    for (guint i = self->first_direction; i < self->first_direction + self->n_directions; i++) {
        g_autoptr(GString) label = g_string_new(self->n_links > 1 ? owner : "");
        g_autoptr(GString) key = g_string_new(self->n_links > 1 ? owner_key : "");

        ms_join(key, "/", direction_option.choices[i + 1].value);
        ms_join(label, ": ", _(direction_option.choices[i + 1].title));
        if (zero_copy && i != MS_ON_DEVICE)
            g_string_append(label, _(" (zero-copy)"));
        ms_job_add_series(self->job, key->str, label->str);
    }
}

static gboolean open_link(Transfer *self, MsLink *link, const MsDevice *device, GError **error)
{
    g_autofree char *name = ms_device_short_name(device);
    g_autofree char *of_zero_copy = NULL;
    gboolean zero_copy = FALSE;

    if (self->n_links > 1)
        link->place = ms_job_own(self->job,
                                 g_strdup_printf("GPU %u (%s)", (guint)device->index,
                                                 device->pci ? device->pci : device->name),
                                 g_free);
    link->pinned = ms_options_is_default(self->job->options, "memory");
    link->mapped = !ms_options_is_default(self->job->options, "access");
    if (!ms_gpu_open(&link->gpu, self->job, device, error) ||
        (link->mapped && !ms_link_find_zero_copy(link, &zero_copy, error)))
        return ms_link_blame(link, error);
    if (link->pinned && !link->mapped && self->first_direction != MS_ON_DEVICE &&
        ms_device_is_rusticl(device))
        ms_job_remark(
            self->job, MS_NOTE_NOT_PINNED,
            _("Rusticl copies even pinned memory with the CPU, so these figures understate "
              "the link."));
    of_zero_copy = ms_link_say(link, _("Mapping is zero-copy, so the figures are those of the "
                                       "CPU’s own copy into or out of the device’s memory."));
    if (zero_copy)
        ms_job_remark(self->job, MS_NOTE_ZERO_COPY, "%s", of_zero_copy);
    add_series(self, ms_format_number((double)(link - self->links)).text, name, zero_copy);
    return TRUE;
}

/* Every link has two buffers on the device and two on the host, where mapping may make two more. */
static MsSizeRules find_limit(const Transfer *self)
{
    MsMemoryRoom room = ms_memory_room("/");
    MsSizeRules rules = ms_gpu_size_rules(&self->links[0].gpu, 1);
    guint host_buffers = 0;

    for (guint i = 0; i < self->n_links; i++) {
        const MsGpu *gpu = &self->links[i].gpu;
        MsMemoryRoom spare = ms_gpu_room(gpu);
        MsSizeRules own = ms_gpu_size_rules(gpu, 1);

        host_buffers += gpu->device->shares_ram || self->links[i].mapped ? 4 : 2;
        ms_rules_tighten(&rules, own.limit, own.limit_name);
        ms_rules_tighten(&rules, spare.bytes / 2, spare.name);
    }
    ms_rules_tighten(&rules, room.bytes / MAX(host_buffers, 1), room.name);
    return rules;
}

static gboolean allocate(gpointer state, guint64 largest_bytes, GError **error)
{
    Transfer *self = state;
    guint n_objects = ms_gpu_count_objects(&self->links[0].gpu);
    gboolean allocated = TRUE;

    self->buffer_bytes = largest_bytes;
    for (guint i = 0; allocated && i < self->n_links; i++)
        allocated = ms_link_allocate(&self->links[i], largest_bytes, error);
    for (guint i = 0; !allocated && i < self->n_links; i++) {
        ms_link_free_host_memory(&self->links[i]);
        ms_gpu_release_since(&self->links[i].gpu, n_objects);
    }
    return allocated;
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    g_autoptr(GPtrArray) devices = ms_choose_devices(job->options, error);
    guint direction = ms_options_choice(job->options, "direction");
    Transfer *self = state;

    if (!devices)
        return FALSE;
    self->job = job;
    self->n_links = devices->len;
    self->links = ms_job_new0(job, MsLink, devices->len);
    self->first_direction = direction ? direction - 1 : 0;
    self->n_directions = direction ? 1 : N_DIRECTIONS;
    for (guint i = 0; i < devices->len; i++)
        if (!open_link(self, &self->links[i], devices->pdata[i], error))
            return FALSE;
    if (self->n_links > 1)
        add_series(self, "total", _("Total"), FALSE);
    self->sizes = ms_gpu_plan_sizes(&self->links[0].gpu, find_limit(self), transfer_sizes_plan,
                                    allocate, self, error);
    return self->sizes != NULL;
}

static void record(const Transfer *self, MsSweep *sweep, guint series, const MsFlow *flows,
                   guint n_flows)
{
    for (int i = 0; i < MS_FLOW_SAMPLES; i++) {
        MsSample sample = {0};

        for (guint j = 0; j < n_flows; j++)
            sample.figures[MS_FIGURE_VALUE] += flows[j].bytes_per_ns[i];
        ms_sweep_add(sweep, series, &sample);
    }
    ms_job_keep_alive(self->job);
}

static gboolean sample_direction(Transfer *self, MsSweep *sweep, guint index, gsize size_bytes,
                                 GError **error)
{
    guint direction = self->first_direction + index;
    guint per_link = direction == BOTH_WAYS ? 2 : 1, n_flows = per_link * self->n_links;
    gboolean verifies =
        size_bytes > self->verified_up_to && !ms_options_flag(self->job->options, "no-verify");
    g_autofree MsFlow *flows = g_new0(MsFlow, n_flows);

    /* The host's target is checked first, as checking the device's goes through it. */
    for (guint i = 0; i < n_flows; i++) {
        flows[i].link = &self->links[i / per_link];
        flows[i].route = direction != BOTH_WAYS ? direction : i % 2 ? MS_TO_DEVICE : MS_TO_HOST;
        if (verifies && !ms_link_poison(flows[i].link, flows[i].route, size_bytes, error))
            return FALSE;
    }
    if (!ms_flows_sample(flows, n_flows, size_bytes, error))
        return FALSE;
    for (guint i = 0; verifies && i < n_flows; i++)
        if (!ms_link_verify(flows[i].link, flows[i].route, size_bytes, error))
            return FALSE;
    for (guint i = 0; i < self->n_links; i++)
        record(self, sweep, i * self->n_directions + index, &flows[i * per_link], per_link);
    if (self->n_links > 1)
        record(self, sweep, self->n_links * self->n_directions + index, flows, n_flows);
    return TRUE;
}

static gboolean visit(MsSweep *sweep, guint64 size_bytes, gpointer state, GError **error)
{
    Transfer *self = state;

    for (guint i = 0; i < self->n_directions && !ms_job_is_cancelled(self->job); i++)
        if (!sample_direction(self, sweep, i, size_bytes, error))
            return FALSE;
    self->verified_up_to = MAX(self->verified_up_to, size_bytes);
    return TRUE;
}

static gboolean measure(MsJob *job, gpointer state, GError **error)
{
    Transfer *self = state;
    guint n_watches = self->first_direction == MS_ON_DEVICE ? 0 : self->n_links;
    g_autofree MsLinkWatch *watches = g_new0(MsLinkWatch, n_watches);
    gboolean succeeded = TRUE;

    for (guint i = 0; succeeded && i < n_watches; i++)
        succeeded = ms_link_watch_start(&watches[i], &self->links[i], self->buffer_bytes, error);
    succeeded = succeeded && ms_sweep_run(job, self->sizes, visit, state, error);
    /* A bad link may be why the test failed. */
    for (guint i = 0; i < n_watches; i++)
        ms_link_watch_finish(&watches[i]);
    return succeeded;
}

const MsTest ms_test_transfer = {
    .id = "transfer",
    .title = N_("Transfer"),
    .help = N_("Shows how fast data moves between the host and a GPU, and within the GPU, by the "
               "size of each copy. Large pinned copies reveal the speed of the PCIe link."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Size"), &ms_unit_bytes},
    .value = {N_("Bandwidth"), &ms_unit_gb_per_second},
    .part = MS_PART_LINK,
    .figure_name = "direction",
    .method = 2,
    .options =
        (const MsOption *const[]){&ms_option_devices, &direction_option, &memory_option,
                                  &access_option, &ms_option_cpus, &mode_option, &start_option,
                                  &end_option, &increment_option, MS_SWEEP_OPTIONS,
                                  &ms_option_no_verify, MS_DRIVER_OPTIONS, NULL},
    MS_GPU_TEST,
    .check = check,
    .bus = bus,
    .describe = describe,
    .state_size = sizeof(Transfer),
    .prepare = prepare,
    .measure = measure,
};
