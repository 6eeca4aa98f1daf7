/* cpu-forwarding: the cycles for a store and a load, at each offset of the one and of the other. */
#include "engine/base/error.h"
#include "engine/cpu/rig.h"
#include "engine/curves/forwarding.h"
#include "kernels/forwarding.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define N_TRIES 4
#define PAIRS_PER_TRY 4096
/* An even line, so that cores with 128-byte lines have a boundary here too. */
#define LINE_BOUNDARY_BYTES 256

typedef struct {
    MsTeam *team;
    MsBuffer buffer;
    MsForwardingFunc *kernel;
    guint8 *origin; /* of the offsets */

    guint store_offset, load_offset;
    double cycles;
} Forwarding;

/* Each is twice the one before. */
static const MsChoice widths[] = {{"1", "1"}, {"2", "2"},   {"4", "4"},
                                  {"8", "8"}, {"16", "16"}, {NULL, NULL}};

static const MsOption store_option = {
    MS_OPTION(CHOICE, "store-bytes", N_("Store bytes"), N_("How many bytes are written"), "8"),
    .choices = widths, .defining = TRUE};

static const MsOption load_option = {
    MS_OPTION(CHOICE, "load-bytes", N_("Load bytes"), N_("How many bytes are read back"), "4"),
    .choices = widths, .defining = TRUE};

static const MsOption across_option = {
    MS_OPTION(CHOICE, "across", N_("Boundary"),
              N_("The edge that the last loads and stores straddle"), "line"),
    .choices = MS_CHOICES({"line", N_("Cache line")}, {"page", N_("Page")}), .defining = TRUE};

static MsForwardingSetup read_setup(const MsOptions *options)
{
    return (MsForwardingSetup){1U << ms_options_choice(options, store_option.name),
                               1U << ms_options_choice(options, load_option.name),
                               !ms_options_is_default(options, across_option.name)};
}

static gboolean available(GError **error)
{
    return ms_forwarding_find(1, 1) ||
           ms_fail(error, MS_ERROR_UNAVAILABLE,
                   _("This test needs an x86-64 or aarch64 CPU; use cpu-latency"));
}

static gboolean check(const MsOptions *options, GError **error)
{
    MsForwardingSetup setup = read_setup(options);

    if (!ms_forwarding_find(setup.store_bytes, setup.load_bytes))
        return ms_fail(error, MS_ERROR_USAGE,
                       _("16 bytes take a vector register, which moves no fewer than 4; use 4, 8 "
                         "or 16 bytes for the other access"));
    return ms_rig_check(options, error);
}

static char *describe_setup(MsForwardingSetup setup, gboolean in_english)
{
    const char *format = setup.ends_at_page ? N_("%u-byte store, %u-byte load, across a page")
                                            : N_("%u-byte store, %u-byte load");

    return g_strdup_printf(in_english ? format : _(format), setup.store_bytes, setup.load_bytes);
}

static void describe(const MsOptions *options, GString *label)
{
    g_autofree char *setup = describe_setup(read_setup(options), FALSE);

    g_string_append(label, setup);
    ms_rig_describe(options, label);
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    Forwarding *self = state;
    MsForwardingSetup setup = read_setup(job->options);
    gsize page_bytes = (gsize)sysconf(_SC_PAGESIZE);

    ms_job_add_sole_series(job);
    self->kernel = ms_forwarding_find(setup.store_bytes, setup.load_bytes);
    self->team = ms_start_threads(job, error);
    if (!self->team || !ms_job_map(job, &self->buffer, 2 * page_bytes, FALSE, error))
        return FALSE;
    memset(self->buffer.data, 1, 2 * page_bytes);
    self->origin = self->buffer.data + (setup.ends_at_page ? page_bytes : LINE_BOUNDARY_BYTES) -
                   MS_FORWARDING_OFFSETS;
    return TRUE;
}

static gint64 time_pairs(const Forwarding *self, guint64 pairs)
{
    gint64 start_ns = ms_now_ns();

    self->kernel(self->origin + self->store_offset, self->origin + self->load_offset, pairs);
    return ms_now_ns() - start_ns;
}

/*
 * The first try retrains the core's guess of whether the load depends on the store, and others may
 * be interrupted, so the fastest counts. A short call tells what the timer and the call cost.
 */
static void time_cell(G_GNUC_UNUSED guint member, gpointer state)
{
    Forwarding *self = state;
    gint64 long_ns = G_MAXINT64, short_ns = G_MAXINT64;

    for (int i = 0; i < N_TRIES; i++) {
        gint64 all_ns = time_pairs(self, MS_FORWARDING_UNROLL + PAIRS_PER_TRY);
        gint64 few_ns = time_pairs(self, MS_FORWARDING_UNROLL);

        long_ns = MIN(long_ns, all_ns);
        short_ns = MIN(short_ns, few_ns);
    }
    self->cycles = (double)(long_ns - short_ns) * ms_measure_clock_ghz() / PAIRS_PER_TRY;
}

static gboolean visit(MsSweep *sweep, guint64 cell, gpointer state, G_GNUC_UNUSED GError **error)
{
    Forwarding *self = state;

    self->store_offset = (guint)(cell / MS_FORWARDING_OFFSETS);
    self->load_offset = (guint)(cell % MS_FORWARDING_OFFSETS);
    ms_team_run(self->team, time_cell, self);
    ms_sweep_add(
        sweep, 0,
        &(MsSample){
            {self->cycles}, .placed = TRUE, .x = self->store_offset, .y = self->load_offset});
    return TRUE;
}

static gboolean measure(MsJob *job, gpointer state, GError **error)
{
    g_autoptr(GArray) cells = ms_positions_from(0, MS_FORWARDING_OFFSETS * MS_FORWARDING_OFFSETS);

    return ms_sweep_run(job, cells, visit, state, error);
}

static gboolean label_names(const char *label, MsForwardingSetup setup)
{
    g_autofree char *english = describe_setup(setup, TRUE), *own = describe_setup(setup, FALSE);

    return g_str_has_prefix(label, english) || g_str_has_prefix(label, own);
}

/* CSV has no options, but a default label spells them out. */
static gboolean find_setup(const MsRun *run, MsForwardingSetup *setup)
{
    g_autoptr(MsOptions) options = ms_run_load_options(run);
    const guint n_widths = G_N_ELEMENTS(widths) - 1;

    if (options && g_variant_lookup(run->options, store_option.name, "*", NULL)) {
        *setup = read_setup(options);
        return TRUE;
    }
    for (guint i = 0; i < n_widths * n_widths; i++) {
        *setup = (MsForwardingSetup){1U << (i / n_widths), 1U << (i % n_widths), TRUE};
        if (label_names(run->label, *setup))
            return TRUE;
        setup->ends_at_page = FALSE;
        if (label_names(run->label, *setup))
            return TRUE;
    }
    return FALSE;
}

static void summarise(const MsRun *run, MsSeries *series, MsSummary *summary)
{
    MsForwardingSetup setup;

    if (find_setup(run, &setup))
        ms_forwarding_summarise(series, setup, summary);
    else
        ms_summary_remark(summary,
                          _("This file does not give the widths of the store and the load, so the "
                            "cases cannot be told apart. A JSON result does."));
}

const MsTest ms_test_cpu_forwarding = {
    .id = "cpu-forwarding",
    .title = N_("Store forwarding"),
    .help = N_("Shows how many cycles a load takes to get what a store has just written, at every "
               "offset of the two. The band along the diagonal is where they overlap, and lower is "
               "faster."),
    .shape = MS_SHAPE_MATRIX,
    .x = {N_("Store offset"), &(const MsUnit){.symbol = "store offset"}},
    .y = {N_("Load offset"), &(const MsUnit){.symbol = "load offset"}},
    .value = {N_("Time"),
              &(const MsUnit){"cycles", MS_QUANTITY_TIME, MS_BETTER_LOWER, .base = "cycles", 1}},
    .part = MS_PART_CPU,
    .figure_keys = MS_FIGURE_KEYS(
        {.keys = "same-address|forwarded|within-store|failed|partial-overlap|independent|"
                 "across|split-store|split-load|main"}),
    .method = 1,
    .options = (const MsOption *const[]){&store_option, &load_option, &across_option,
                                         &ms_option_cpus, MS_PASS_OPTIONS, NULL},
    .available = available,
    .check = check,
    .summarise = summarise,
    .describe = describe,
    .state_size = sizeof(Forwarding),
    .heap_bytes = 16 * MS_MIB, /* its 4096 points, as JSON */
    .prepare = prepare,
    .measure = measure,
};
