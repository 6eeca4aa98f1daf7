#include "engine/curves/levels.h"

#include "engine/base/each.h"
#include "engine/curves/levels/clues.h"

#include <glib/gi18n.h>
#include <math.h>

/* A curve starts to leave a cache before it is full, so this share of it counts as all. */
#define WHOLE_SHARE 0.7
/* Rounds that stray by this factor from a shared cache's plateau have measured another level. */
#define FAR_FROM_PLATEAU 2

/* No CPU takes this long for the sizes of a first level, and no GPU is this quick. */
#define FIRST_LEVEL_BYTES (32.0 * MS_KIB)
#define SLOWEST_CPU_L1_NS 10
#define FASTEST_RAM_GB_PER_SECOND 1300

/* What a curve that lacks those sizes can still be told by. */
#define LARGEST_GPU_L1_BYTES (256.0 * MS_KIB)
#define FASTEST_GPU_MEMORY_NS 170

static double figure_at(const MsProfile *profile, guint index)
{
    return profile->points[index].figures[MS_FIGURE_VALUE];
}

/* A GPU's L2 is as slow as a CPU's RAM, so without an L1 either may pass for the other. */
static gboolean may_be_either(const MsSeries *series, const MsProfile *profile)
{
    double first_size = profile->points[0].x;

    return !profile->is_rate && series->marks->len == 0 && first_size > FIRST_LEVEL_BYTES &&
           figure_at(profile, 0) > SLOWEST_CPU_L1_NS &&
           (first_size <= LARGEST_GPU_L1_BYTES ||
            figure_at(profile, profile->count - 1) > FASTEST_GPU_MEMORY_NS);
}

/* Another tool's curve is taken for a CPU's unless no CPU could have made it. */
static MsHierarchy guess_hierarchy(const MsSeries *series, const MsProfile *profile)
{
    MsPointSpan first_level = {0, profile->count - 1};
    gboolean is_gpu;

    if (profile->is_rate)
        is_gpu = figure_at(profile, profile->count - 1) > FASTEST_RAM_GB_PER_SECOND &&
                 profile->points[profile->count - 1].x >= MS_GIB;
    else if (may_be_either(series, profile))
        is_gpu = figure_at(profile, profile->count - 1) > FASTEST_GPU_MEMORY_NS;
    else
        is_gpu =
            ms_span_narrow(profile, &first_level, 0, FIRST_LEVEL_BYTES) &&
            ms_span_summarise(profile, first_level).figures[MS_FIGURE_VALUE] > SLOWEST_CPU_L1_NS;
    return is_gpu && series->marks->len == 0 ? MS_HIERARCHY_GPU : MS_HIERARCHY_CPU;
}

static MsHierarchy find_hierarchy(const MsRun *run, const MsSeries *series,
                                  const MsProfile *profile)
{
    const MsTest *test = ms_run_find_test(run);
    const MsDevice *device = run->machine->device;
    g_autoptr(MsOptions) options = NULL;
    MsHierarchy hierarchy;

    if (!test)
        return guess_hierarchy(series, profile);
    options = ms_run_load_options(run);
    hierarchy = test->hierarchy(options, run->machine);
    return hierarchy != MS_HIERARCHY_NONE && device && device->type == MS_DEVICE_CPU
               ? MS_HIERARCHY_CPU
               : hierarchy;
}

static gboolean has_sure_level(const MsSeries *series)
{
    MS_EACH (MsLevel, level, series->levels)
        if (!level->uncertain)
            return TRUE;
    return FALSE;
}

static void name_plateaus(const MsRun *run, MsSeries *series, const MsProfile *profile,
                          MsHierarchy hierarchy)
{
    const MsEnvelope *envelope = ms_envelope_for(hierarchy, profile);
    g_autoptr(GArray) plateaus = ms_fit_plateaus(profile, envelope->least_ratio);
    MsLevelClues clues = {profile,
                          envelope,
                          hierarchy,
                          run->machine->device,
                          series->marks,
                          .end_bytes = profile->points[profile->count - 1].x,
                          .plateaus = (const MsPlateau *)plateaus->data,
                          .n_plateaus = plateaus->len};
    gboolean shows_memory;
    MsLevel memory;

    /* With no step and no reported cache, only a curve that is known to outrun the caches tells
     * what its plateau is. */
    if (hierarchy == MS_HIERARCHY_NONE ||
        (plateaus->len < 2 && series->marks->len == 0 &&
         (plateaus->len == 0 || ms_run_is_imported(run) ||
          clues.plateaus[0].end_bytes <= envelope->largest_cache_bytes)))
        return;
    MS_EACH (MsMark, cache, series->marks)
        clues.largest_reported = MAX(clues.largest_reported, cache->x);
    shows_memory = ms_find_memory_level(&clues, &memory);
    if (series->marks->len > 0)
        ms_name_reported_caches(&clues, shows_memory ? &memory : NULL, series->levels);
    else
        ms_name_unreported_caches(&clues, series->levels);
    if (shows_memory)
        g_array_append_val(series->levels, memory);
}

/* A size that was measured in several rounds knows more than all the others, seen at one moment. */
static void prefer_rounds(const MsSeries *series, MsLevel *level)
{
    double middle = level->typical.x, plateau = level->typical.figures[MS_FIGURE_VALUE];

    MS_EACH (MsPoint, point, series->points) {
        gboolean is_nearer = fabs(log(point->x / middle)) < fabs(log(level->typical.x / middle));

        if (point->rounds > 0 && point->x >= level->from && point->x <= level->to &&
            (point->rounds > level->typical.rounds ||
             (point->rounds == level->typical.rounds && is_nearer)))
            level->typical = *point;
    }
    if (level->typical.rounds > 0 && level->is_only_uneven)
        level->uncertain = FALSE;
    /* In some rounds others had emptied it, and what was measured then was the memory. */
    if (level->typical.rounds > 0 && !ms_level_is_inner_cache(level->name) &&
        !ms_level_is_memory(level->name))
        ms_level_doubt_if(level, level->typical.high > FAR_FROM_PLATEAU * plateau ||
                                     level->typical.low < plateau / FAR_FROM_PLATEAU);
}

static void add_levels(const MsRun *run, MsSeries *series, const MsProfile *profile)
{
    MsHierarchy hierarchy = find_hierarchy(run, series, profile);
    gboolean is_prefetched = hierarchy == MS_HIERARCHY_CPU_PREFETCHED;
    gboolean is_ambiguous = ms_run_is_imported(run) && may_be_either(series, profile);
    gboolean is_bypassed = hierarchy == MS_HIERARCHY_CPU_BYPASSED;

    name_plateaus(run, series, profile,
                  is_prefetched || is_bypassed ? MS_HIERARCHY_CPU : hierarchy);
    while (is_bypassed && series->levels->len > 0 &&
           !ms_level_is_memory(ms_series_level(series, 0)->name))
        g_array_remove_index(series->levels, 0);
    for (guint i = 0; i < series->levels->len; i++) {
        MsLevel *level = &g_array_index(series->levels, MsLevel, i);

        ms_level_doubt_if(level,
                          is_ambiguous || (is_prefetched && !ms_level_is_inner_cache(level->name)));
        prefer_rounds(series, level);
    }

    /* Another tool's bandwidth over size may just as well be a link's. */
    if (ms_run_is_imported(run) && profile->is_rate && !has_sure_level(series))
        g_array_set_size(series->levels, 0);
}

static gboolean can_have_levels(const MsSeries *series)
{
    const MsUnit *unit = ms_unit_find(series->unit);

    return ms_unit_find(series->x_unit) == &ms_unit_bytes && !series->y_unit &&
           (unit == &ms_unit_nanoseconds || unit == &ms_unit_gb_per_second);
}

void ms_run_find_levels(MsRun *run)
{
    const MsTest *test = ms_run_find_test(run);

    if (!ms_run_is_imported(run) && !(test && test->hierarchy))
        return;
    MS_EACH_IN (MsSeries, series, run->series) {
        g_autoptr(MsProfile) profile = can_have_levels(series) ? ms_profile_new(series) : NULL;

        g_array_set_size(series->levels, 0);
        if (profile)
            add_levels(run, series, profile);
    }
}

const MsLevel *ms_series_find_level(const MsSeries *series, const char *name)
{
    MS_EACH (MsLevel, level, series->levels)
        if (g_str_equal(level->name, name))
            return level;
    return NULL;
}

const MsLevel *ms_levels_at(const GArray *levels, double size)
{
    MS_EACH (MsLevel, level, levels)
        if (level->from <= size && size <= level->to)
            return level;
    return NULL;
}

gboolean ms_level_is_inner_cache(const char *name)
{
    return g_strv_contains((const char *[]){"L1", MS_LEVEL_INTERMEDIATE, "L2", NULL}, name);
}

gboolean ms_level_is_memory(const char *name)
{
    return g_str_equal(name, MS_LEVEL_RAM) || g_str_equal(name, MS_LEVEL_DEVICE_MEMORY);
}

MsText ms_level_format_figure(const MsLevel *level, MsFigure figure, gboolean marks_doubt)
{
    /* A cache's margin is mostly the clock's drift, which its figure in cycles is free of. */
    return ms_format_with_margin(
        level->typical.figures[figure],
        figure == MS_FIGURE_VALUE || ms_level_is_memory(level->name) ? level->typical.margin : 0,
        marks_doubt && ms_level_is_in_doubt(level) ? "?" : "");
}

const char *ms_level_title(const char *name)
{
    static const char *const words[] = {N_("Device memory"), N_("L2 far"), N_("Cache"), NULL};

    return g_strv_contains(words, name) ? _(name) : name;
}

const char *ms_level_capacity_title(const char *name)
{
    g_autofree char *title = g_strdup_printf(_("Usable %s"), ms_level_title(name));

    return g_intern_string(title);
}

const MsPoint *ms_level_find_next_point(const MsSeries *series, const MsLevel *level)
{
    guint next = ms_series_find_place(series, level->to, 0) + 1;

    return next < series->points->len ? ms_series_point(series, next) : NULL;
}

/* Where the next size is beyond the cache, the sizes are too far apart to tell. */
gboolean ms_level_ends_early(const MsSeries *series, const MsLevel *level)
{
    const MsPoint *next = ms_level_find_next_point(series, level);

    return next && level->to < WHOLE_SHARE * level->reported && next->x <= level->reported;
}

char *ms_level_describe_capacity(const MsSeries *series, const MsLevel *level)
{
    MsText measured = ms_format_size(level->to), reported = ms_format_size(level->reported);

    if (!ms_level_find_next_point(series, level))
        return g_strdup("");
    if (level->reported <= 0)
        return g_strdup_printf(_("up to %s"), measured.text);
    if (level->to >= WHOLE_SHARE * level->reported)
        return g_strdup_printf(_("up to %s of %s"), measured.text, reported.text);
    if (ms_level_ends_early(series, level))
        return g_strdup_printf(_("about %s of %s usable"), measured.text, reported.text);
    return g_strdup_printf(_("at least %s of %s"), measured.text, reported.text);
}
