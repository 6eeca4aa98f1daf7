#include "engine/compare/fleet/figures.h"

#include "engine/base/each.h"
#include "engine/base/statistics.h"
#include "engine/base/text.h"
#include "engine/curves/levels.h"
#include "engine/model/resolved.h"

#include <glib/gi18n.h>

/* A curve that gets this far, and well past its reported caches, ends in memory. */
#define SURELY_MEMORY_BYTES (512 * MS_MIB)
#define PAST_A_CACHE 2

/* Where on a curve the figure was taken. */
typedef struct {
    MsPoint point;
    const char *level; /* NULL unless it is that of memory */
    MsText place;      /* otherwise */
    gboolean uncertain;
} Pick;

static void clear_figure(gpointer data)
{
    MsKeyFigure *figure = data;

    g_free(figure->key);
    g_free(figure->title);
    g_free(figure->machine);
    g_free(figure->test);
    g_free(figure->unit);
}

GArray *ms_key_figures_new(void)
{
    GArray *figures = g_array_new(FALSE, FALSE, sizeof(MsKeyFigure));

    g_array_set_clear_func(figures, clear_figure);
    return figures;
}

double ms_key_figure_percent(const MsKeyFigure *figure)
{
    return 100 * (figure->value / figure->peers.median - 1);
}

char *ms_machine_name_class(const MsMachine *machine)
{
    /* Not the RAM: a machine that has lost a module must stay among its peers. */
    const MsMachine processor = {
        .cpu = machine->cpu, .architecture = machine->architecture, .cores = machine->cores};

    return machine->cpu || machine->architecture ? ms_machine_summary(&processor) : NULL;
}

static char *name_hardware(const MsMachine *machine)
{
    g_autofree char *processor = ms_machine_name_class(machine);
    const char *device = machine->device ? machine->device->name : NULL;

    return processor ? g_strjoin(", ", processor, device, NULL) : NULL;
}

static gboolean ends_in_memory(const MsSeries *series, const MsPoint *last)
{
    MS_EACH (MsMark, cache, series->marks)
        if (last->x < PAST_A_CACHE * cache->x)
            return FALSE;
    return last->x >= SURELY_MEMORY_BYTES;
}

static Pick pick_from_sweep(const MsRun *run, const MsTest *test, const MsSeries *series)
{
    const MsPoint *last = ms_series_point(series, series->points->len - 1);
    const MsDevice *device = run->machine->device;
    const char *memory =
        device && device->type != MS_DEVICE_CPU ? MS_LEVEL_DEVICE_MEMORY : MS_LEVEL_RAM;
    const MsLevel *level = ms_series_find_level(series, memory);

    if (level)
        return (Pick){level->typical, memory, .uncertain = level->uncertain};
    /* A fault may have blurred the level, and must not take the machine from its peers. */
    if (test->hierarchy && ends_in_memory(series, last))
        return (Pick){*last, memory, .uncertain = TRUE};
    return (Pick){*last, .place = ms_format_size(last->x)};
}

static double median_of_member(const MsSeries *series, gsize offset)
{
    g_autofree double *values = g_new(double, series->points->len);

    for (guint i = 0; i < series->points->len; i++)
        values[i] = G_STRUCT_MEMBER(double, ms_series_point(series, i), offset);
    return ms_median(values, series->points->len);
}

static Pick pick_median(const MsSeries *series)
{
    Pick pick = {.point = {.figures = {median_of_member(series, offsetof(MsPoint, figures))},
                           .low = median_of_member(series, offsetof(MsPoint, low)),
                           .high = median_of_member(series, offsetof(MsPoint, high))}};

    g_snprintf(pick.place.text, sizeof pick.place.text, _("median of %u"), series->points->len);
    return pick;
}

/* Release 0.2.0 wrote no keys, but its English labels spell them. */
static char *identify_series(const MsSeries *series)
{
    return series->key ? g_strdup(series->key)
                       : g_strdelimit(g_ascii_strdown(series->label, -1), " ", '-');
}

/* The options that change what is measured, where they are not the defaults. */
static void append_defining_flags(GString *title, const MsTest *test, const MsRun *run)
{
    for (const MsOption *const *each = test->options; *each; each++) {
        const MsOption *option = *each;
        g_autoptr(GVariant) asked = g_variant_lookup_value(run->options, option->name, NULL);
        g_autoptr(GVariant) fallback = NULL;
        g_autofree char *text = NULL, *usual = NULL;

        if (!asked || !option->defining || option->names_devices)
            continue;
        fallback = ms_option_parse(option, option->fallback, NULL);
        text = ms_option_format(option, asked);
        usual = ms_option_format(option, fallback);
        if (g_strcmp0(text, usual) != 0)
            g_string_append_printf(title, " --%s %s", option->name, text ? text : "");
    }
}

static MsTopic find_topic(const MsRun *run, const MsTest *test, const MsSeries *series,
                          const char *series_key, const char *level)
{
    g_autoptr(MsOptions) options = test->bus ? ms_run_load_options(run) : NULL;
    MsBus bus = options ? test->bus(options, series_key).bus : MS_BUS_NONE;
    const MsUnit *unit = ms_unit_find(series->unit);

    if (unit == &ms_unit_gb_per_second && bus == MS_BUS_LINK)
        return MS_TOPIC_LINK;
    if (level && unit == &ms_unit_gb_per_second)
        return run->machine->device ? MS_TOPIC_GPU_BANDWIDTH : MS_TOPIC_RAM_BANDWIDTH;
    if (level && unit == &ms_unit_nanoseconds)
        return run->machine->device ? MS_TOPIC_GPU_LATENCY : MS_TOPIC_RAM_LATENCY;
    return MS_TOPIC_OTHER;
}

static void name_figure(MsKeyFigure *figure, const MsRun *run, const MsTest *test,
                        const MsSeries *series, const Pick *pick)
{
    g_autofree char *series_key = identify_series(series);
    const char *kind = ms_run_core_kind(run);
    g_autofree char *kind_title = kind ? ms_core_kind_title(kind) : NULL;
    gboolean is_sole = run->series->len == 1 && test->hierarchy;
    GString *title = g_string_new(_(test->title));

    append_defining_flags(title, test, run);
    if (kind_title)
        ms_join(title, ", ", kind_title);
    ms_join(title, ", ", pick->level ? ms_level_title(pick->level) : pick->place.text);
    figure->key =
        g_strdup_printf("%s\n%u\n%s\n%s\n%s\n%s", run->test, run->method, title->str, series->unit,
                        is_sole ? "" : series_key, figure->machine ? figure->machine : "");
    if (!is_sole && *series->label)
        ms_join(title, ", ", series->label);
    figure->title = g_string_free(title, FALSE);
    figure->topic = find_topic(run, test, series, series_key, pick->level);
}

static void put(GArray *figures, const MsKeyFigure *figure)
{
    for (guint i = figures->len; i-- > 0;) {
        const MsKeyFigure *old = &g_array_index(figures, MsKeyFigure, i);

        if (old->device_index == figure->device_index && g_str_equal(old->key, figure->key))
            g_array_remove_index(figures, i);
    }
    g_array_append_vals(figures, figure, 1);
}

static void add_series(GArray *figures, const MsRun *run, const MsTest *test,
                       const MsSeries *series)
{
    gboolean is_sweep =
        !series->y_unit && ms_unit_find(series->x_unit)->quantity == MS_QUANTITY_BYTES;
    Pick pick = is_sweep ? pick_from_sweep(run, test, series) : pick_median(series);
    double value = pick.point.figures[MS_FIGURE_VALUE];
    g_autoptr(GArray) cpus = ms_run_list_cpus(run);
    MsKeyFigure figure;

    if (value <= 0)
        return;
    figure = (MsKeyFigure){
        .machine = name_hardware(run->machine),
        .test = g_strdup(run->test),
        .unit = g_strdup(series->unit),
        .method = run->method,
        .n_cpus = cpus->len,
        .device_index = run->machine->device ? (gint64)run->machine->device->index : -1,
        .value = value,
        .low = pick.point.low > 0 ? MIN(pick.point.low, value) : value,
        .high = MAX(pick.point.high, value),
        .uncertain = pick.uncertain || ms_run_find_remark(run, MS_NOTE_BAD_TIMING),
        .standing = MS_STANDING_NOT_JUDGED,
    };
    name_figure(&figure, run, test, series, &pick);
    put(figures, &figure);
}

void ms_key_figures_add(GArray *figures, const MsRun *run)
{
    const MsTest *test = ms_run_find_test(run);

    for (guint i = 0; test && i < run->series->len; i++) {
        const MsSeries *series = run->series->pdata[i];

        if (series->points->len > 0 && ms_unit_find(series->unit)->better != MS_BETTER_UNKNOWN)
            add_series(figures, run, test, series);
    }
}
