/* numa: latency and bandwidth from the CPUs of each node to the memory of each node. */
#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/cpu/rig.h"
#include "engine/cpu/sampler.h"
#include "engine/machine/memory.h"
#include "kernels/kernels.h"

#include <glib/gi18n.h>

/* With less of its buffer on the node, a cell would mix local and remote memory. */
#define WELL_PLACED_SHARE 0.98
#define SLICE_GRANULE_BYTES (4 * MS_KIB)
#define WARM_CAP_NS (30 * MS_MILLISECOND)

enum {
    LATENCY_SERIES,
    BANDWIDTH_SERIES
};

typedef struct {
    hwloc_obj_t object;
    MsTeam *lone, *all; /* NULL if none of its CPUs may be used */
    MsChaser memory;
    gboolean is_placed;
} Node;

typedef struct {
    gsize offset;
    MsOrder order;
} Reader;

typedef struct {
    MsJob *job;
    Node *nodes;
    guint n_nodes;
    gboolean is_local; /* only each node's own CPUs visit its memory */
    MsTeam *any_team;  /* a node's, lent; it touches the memory of nodes that have no CPU */

    const MsChaser *read; /* by a team of `n_readers`, each in a slice of its own */
    guint n_readers;
    const MsKernel *kernel;
    Reader *readers;
    double *scores; /* for each cell, those of MsVariants */
} Numa;

/* It chooses cells and changes none, so runs pair whatever it is. */
static const MsOption pairs_option = {
    MS_OPTION(CHOICE, "pairs", N_("Pairs"), N_("Every node to all memory, or only to its own"),
              "all"),
    .choices = MS_CHOICES({"all", N_("All")}, {"local", N_("Local")})};

static void describe(const MsOptions *options, GString *label)
{
    g_string_append(label, "NUMA");
    if (!ms_options_is_default(options, "pairs"))
        ms_join(label, ", ", _("local"));
    ms_describe_all_cpus(options, label);
}

/* A node of memory alone lists its neighbour's CPUs too, and they count for the first. */
static gboolean start_teams(MsJob *job, Node *node, GArray *unclaimed, GError **error)
{
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = unclaimed->len; i-- > 0;) {
        if (hwloc_bitmap_isset(node->object->cpuset, g_array_index(unclaimed, guint, i))) {
            g_array_prepend_val(own, g_array_index(unclaimed, guint, i));
            g_array_remove_index(unclaimed, i);
        }
    }
    if (own->len == 0)
        return TRUE;
    node->all = ms_job_start_team(job, own, error);
    node->lone = node->all ? ms_job_start_team(job, g_array_set_size(own, 1), error) : NULL;
    return node->lone != NULL;
}

static gboolean is_visited(const Numa *self, const Node *memory)
{
    return !self->is_local || memory->all;
}

static void record_nodes_of_cpus(const Numa *self)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint));

    for (const Node *node = self->nodes; node < self->nodes + self->n_nodes; node++)
        for (guint i = 0; node->all && i < ms_team_size(node->all); i++)
            g_array_append_val(numbers, node->object->os_index);
    ms_run_resolve_cpus_nodes(self->job->run, numbers);
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    g_autoptr(GArray) cpus = ms_place_all(job->options, error);
    g_autoptr(GArray) unclaimed = NULL;
    Numa *self = state;
    const GArray *size;

    if (!cpus)
        return FALSE;
    self->job = job;
    self->is_local = !ms_options_is_default(job->options, "pairs");
    self->kernel = ms_kernel_widest(MS_OP_READ);
    self->n_nodes =
        (guint)hwloc_get_nbobjs_by_type(ms_topology_get(NULL)->hwloc, HWLOC_OBJ_NUMANODE);
    self->nodes = ms_job_new0(job, Node, self->n_nodes);
    self->readers = ms_job_new0(job, Reader, cpus->len);
    self->scores = ms_job_new0(job, double, (gsize)self->n_nodes * self->n_nodes * MS_N_ORDERS);
    ms_record_cpus(job, cpus);
    ms_job_add_series(job, "latency", _("Latency"));
    ms_job_add_other_series(job, "read", _("Read bandwidth"));
    /* The threads come first, so that their stacks count against the memory limits. */
    unclaimed = g_array_copy(cpus);
    for (guint i = 0; i < self->n_nodes; i++) {
        self->nodes[i].object =
            hwloc_get_obj_by_type(ms_topology_get(NULL)->hwloc, HWLOC_OBJ_NUMANODE, i);
        if (!start_teams(job, &self->nodes[i], unclaimed, error))
            return FALSE;
        if (!self->any_team)
            self->any_team = self->nodes[i].lone;
    }
    if (!self->any_team)
        return ms_fail(error, MS_ERROR_UNAVAILABLE,
                       _("None of the allowed CPUs belongs to an allowed memory node; allow the "
                         "CPUs and the memory of at least one node together"));
    record_nodes_of_cpus(self);
    size = ms_choose_size(job, cpus, self->n_nodes, error);
    for (guint i = 0; size && i < self->n_nodes; i++)
        if (is_visited(self, &self->nodes[i]) &&
            !ms_chaser_map(&self->nodes[i].memory, job, ms_sizes_largest(size), error))
            return FALSE;
    return size != NULL;
}

/*
 * A sandbox may refuse the binding; the pages then go where they are first touched. Either way,
 * only what the kernel says afterwards counts.
 */
static void place_memory(Numa *self, Node *node)
{
    MsBuffer *buffer = &node->memory.buffer;
    MsTeam *toucher = node->lone ? node->lone : self->any_team;
    g_autofree char *maps = NULL;
    double share;

    hwloc_set_area_membind(ms_topology_get(NULL)->hwloc, buffer->data, buffer->size_bytes,
                           node->object->nodeset, HWLOC_MEMBIND_BIND, HWLOC_MEMBIND_BYNODESET);
    if (!ms_chaser_build(&node->memory, toucher))
        return;
    maps = ms_read_system_file("/proc/self/numa_maps");
    share = ms_numa_share(maps ? maps : "", buffer->data, node->object->os_index);
    node->is_placed = share >= WELL_PLACED_SHARE || (share < 0 && self->n_nodes == 1);
    if (!node->is_placed)
        ms_job_remark(self->job, MS_NOTE_NOT_PLACED,
                      _("Only %d%% of the memory for node %u landed there, so it was left out."),
                      (int)(100 * MAX(share, 0)), node->object->os_index);
}

static guint64 read_slice(gpointer state, guint member, guint64 bytes)
{
    Numa *self = state;
    gsize slice = ms_round_down(self->read->size_bytes / self->n_readers, MS_KERNEL_BLOCK_BYTES);
    gsize offset = self->readers[member].offset % slice;

    bytes = MIN(ms_round_up(bytes, SLICE_GRANULE_BYTES), slice - offset);
    self->kernel->run(self->read->buffer.data + member * slice + offset, NULL, bytes, 1,
                      self->readers[member].order);
    self->readers[member].offset = offset + bytes;
    return bytes;
}

static void select_order(gpointer state, guint member, guint order)
{
    ((Numa *)state)->readers[member].order = order;
}

static void sample_cell(Numa *self, MsSweep *sweep, guint series, MsTeam *team,
                        const MsWorkload *workload, MsSample place)
{
    MsSamples reading;

    if (!ms_sample_workload(team, workload, self->job->cancellable, &reading))
        return;
    for (int i = 0; i < MS_SAMPLES_PER_VISIT; i++) {
        place.figures[MS_FIGURE_VALUE] =
            series == LATENCY_SERIES ? 1 / reading.units_per_ns[i] : reading.units_per_ns[i];
        ms_sweep_add(sweep, series, &place);
    }
}

static gboolean visit(MsSweep *sweep, guint64 cell, gpointer state, G_GNUC_UNUSED GError **error)
{
    Numa *self = state;
    Node *memory = &self->nodes[cell / self->n_nodes], *cpus = &self->nodes[cell % self->n_nodes];
    MsSample place = {.placed = TRUE, .x = memory->object->os_index, .y = cpus->object->os_index};
    MsWorkload chase = ms_chaser_workload(&memory->memory), read;
    MsVariants orders = {ms_kernel_count_orders(self->kernel), select_order,
                         .scores = &self->scores[cell * MS_N_ORDERS]};
    guint64 slice;

    if (!cpus->all || !memory->is_placed || (self->is_local && cpus != memory))
        return TRUE;
    self->read = &memory->memory;
    self->n_readers = ms_team_size(cpus->all);
    slice = self->read->size_bytes / self->n_readers;
    sample_cell(self, sweep, LATENCY_SERIES, cpus->lone, &chase, place);
    read = (MsWorkload){read_slice, self, slice, slice / 2, WARM_CAP_NS};
    ms_race_variants(cpus->all, &read, &orders, self->job->cancellable);
    sample_cell(self, sweep, BANDWIDTH_SERIES, cpus->all, &read, place);
    return TRUE;
}

static gboolean measure(MsJob *job, gpointer state, GError **error)
{
    Numa *self = state;
    g_autoptr(GArray) cells = ms_positions_from(0, self->n_nodes * self->n_nodes);

    for (guint i = 0; i < self->n_nodes && !ms_job_is_cancelled(job); i++)
        if (is_visited(self, &self->nodes[i]))
            place_memory(self, &self->nodes[i]);
    return ms_sweep_run(job, cells, visit, state, error);
}

const MsTest ms_test_numa = {
    .id = "numa",
    .title = N_("NUMA"),
    .help = N_("Shows latency and bandwidth from the CPUs of each node to the memory of each node. "
               "Most desktops have one node, and so one cell."),
    .shape = MS_SHAPE_MATRIX,
    .x = {N_("Memory node"), &(const MsUnit){.symbol = "memory node"}},
    .y = {N_("CPU node"), &(const MsUnit){.symbol = "CPU node"}},
    .value = {N_("Latency"), &ms_unit_nanoseconds},
    .other_value = {N_("Bandwidth"), &ms_unit_gb_per_second},
    .part = MS_PART_RAM,
    .figure_keys = MS_FIGURE_KEYS({.keys = "latency"}, {"read", &ms_unit_gb_per_second}),
    .has_nodes = TRUE,
    .method = 2,
    .options = (const MsOption *const[]){&pairs_option, &ms_option_size, MS_PASS_OPTIONS, NULL},
    .describe = describe,
    .state_size = sizeof(Numa),
    .prepare = prepare,
    .measure = measure,
};
