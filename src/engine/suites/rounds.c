#include "engine/suites/rounds.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/curves/levels.h"
#include "engine/run/trust.h"

/* Rounds that a level gets even when the time is up, and how many a run may add for that. */
#define FEWEST_OF_A_LEVEL 2
#define MOST_OVERTIME_ROUNDS 3

/* Beyond these, a margin narrows too slowly to decide a limit. */
#define MOST_ROUNDS_FOR_LIMITS 4

/* Between runs, rounds keep this far apart, and to this share of the time. */
#define EARLY_INTERVAL_NS (2 * MS_SECOND)
#define EARLY_SHARE 0.25

/* The kernel counts the time of other programs in ticks, which says little about less. */
#define LEAST_LOAD_SECONDS 0.5

/* What is usual, for the time left. A GPU's round has to start a worker. */
#define CPU_RUNS 7
#define CPU_CURVES_SECONDS 5.1
#define DEVICE_ROUND_SECONDS 0.6

/* Rounds are counted after the one that gave the curve. */
typedef struct {
    const char *name;
    guint fewest;       /* of a CPU's run, whatever they take */
    guint of_trial;     /* the same in a trial, whose margins have to tell settings apart */
    guint of_device;    /* of a GPU's */
    double cpu_seconds; /* for the CPU's curves and rounds together */
} Effort;

static const Effort efforts[] = {{"normal", 2, 15, 2, 9.1},
                                 {"brief", 1, 2, 0, 5.5},
                                 {"quick", 2, 6, 1, 6.5},
                                 {"thorough", 24, 48, 8, 45}};

/* A run that takes rounds. */
typedef struct {
    MsRun *run;
    GPtrArray *readings; /* for each series, a GArray with an MsPoint for each size and round */
    guint n_rounds, n_overtime, n_for_limits;
    gboolean is_of_overview, has_given_up;
    gint64 last_ns;
    double last_seconds, seconds; /* of its last round, and of all */
    MsCpuTimes load;              /* during all of them */
} Entry;

struct MsRounds {
    const MsSuite *suite;
    const Effort *effort;
    GArray *entries;
    double curve_seconds, round_seconds; /* that the CPU's runs have taken */
};

static const Effort *find_effort(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(efforts); i++)
        if (g_strcmp0(efforts[i].name, name) == 0)
            return &efforts[i];
    return &efforts[0];
}

const char *ms_rounds_spell_effort(const char *effort)
{
    return find_effort(effort) == efforts ? NULL : find_effort(effort)->name;
}

double ms_step_expect_rounds(const MsStep *step, const char *effort)
{
    if (!step->part)
        return 0;
    return step->options->test->device
               ? DEVICE_ROUND_SECONDS * find_effort(effort)->of_device
               : (find_effort(effort)->cpu_seconds - CPU_CURVES_SECONDS) / CPU_RUNS;
}

static void clear_entry(gpointer entry)
{
    g_ptr_array_unref(((Entry *)entry)->readings);
}

MsRounds *ms_rounds_new(const MsSuite *suite)
{
    MsRounds *rounds = g_new(MsRounds, 1);

    *rounds = (MsRounds){suite, find_effort(suite->effort),
                         .entries = g_array_new(FALSE, FALSE, sizeof(Entry))};
    g_array_set_clear_func(rounds->entries, clear_entry);
    return rounds;
}

void ms_rounds_free(MsRounds *rounds)
{
    g_array_unref(rounds->entries);
    g_free(rounds);
}

static gboolean is_of_device(const Entry *entry)
{
    return ms_run_find_test(entry->run)->device != NULL;
}

void ms_rounds_add(MsRounds *rounds, MsRun *run, gboolean is_of_overview)
{
    Entry entry = {run, g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                   .is_of_overview = is_of_overview,
                   .has_given_up = run->status != MS_STATUS_COMPLETE, .last_ns = ms_now_ns()};

    MS_EACH_IN (const MsSeries, series, run->series)
        g_ptr_array_add(entry.readings, g_array_copy(series->points));
    if (!is_of_device(&entry) && is_of_overview)
        rounds->curve_seconds += run->seconds;
    g_array_append_val(rounds->entries, entry);
}

/* A level may come to lie off the size that stood for it, and then has to start again. */
static gboolean has_level_without_rounds(const MsRun *run, guint wanted)
{
    MS_EACH_IN (const MsSeries, series, run->series)
        MS_EACH (MsLevel, level, series->levels)
            if (level->typical.rounds <= MIN(wanted, FEWEST_OF_A_LEVEL))
                return TRUE;
    return FALSE;
}

static gboolean is_due(const MsRounds *rounds, const Entry *entry, gboolean has_all_runs)
{
    const Effort *effort = rounds->effort;
    double seconds = rounds->round_seconds + entry->last_seconds;

    if (entry->has_given_up || !entry->is_of_overview ||
        (!has_all_runs && ms_now_ns() - entry->last_ns < EARLY_INTERVAL_NS))
        return FALSE;
    if (is_of_device(entry))
        return entry->n_rounds < effort->of_device;
    if (!has_all_runs)
        return seconds < EARLY_SHARE * effort->cpu_seconds;
    if (g_strcmp0(rounds->suite->name, MS_SUITE_TRIAL) == 0 && entry->n_rounds < effort->of_trial)
        return TRUE;
    return entry->n_rounds < effort->fewest ||
           rounds->curve_seconds + seconds < effort->cpu_seconds ||
           (entry->n_overtime < MOST_OVERTIME_ROUNDS &&
            has_level_without_rounds(entry->run, effort->fewest));
}

/* The first that a limit needs measured again, counted as taken; or NULL. */
static Entry *take_close_call(const MsRounds *rounds)
{
    const MsSuite *suite = rounds->suite;

    for (guint i = 0; suite->is_too_close && i < rounds->entries->len; i++) {
        Entry *entry = &g_array_index(rounds->entries, Entry, i);

        if (!entry->has_given_up && entry->n_for_limits < MOST_ROUNDS_FOR_LIMITS &&
            suite->is_too_close(entry->run, suite->limits)) {
            entry->n_for_limits++;
            return entry;
        }
    }
    return NULL;
}

static void add_size(GString *sizes, double size)
{
    ms_join(sizes, ",", ms_format_size_exactly((guint64)size).text);
}

/* One size stands for each level. A curve that shows no memory is known by its end. */
static char *list_key_sizes(const MsRun *run)
{
    GString *sizes = g_string_new(NULL);

    MS_EACH_IN (const MsSeries, series, run->series) {
        gboolean shows_memory = FALSE;

        MS_EACH (MsLevel, level, series->levels) {
            add_size(sizes, level->typical.x);
            shows_memory |= ms_level_is_memory(level->name);
        }
        if (!shows_memory && series->points->len > 0)
            add_size(sizes, ms_series_last_point(series)->x);
    }
    return g_string_free(sizes, FALSE);
}

/* NULL if the run has no sizes to go back to. */
static MsOptions *plan_round(const Entry *entry)
{
    g_autoptr(MsOptions) options = ms_run_load_options(entry->run);
    g_autofree char *sizes = list_key_sizes(entry->run);

    if (!ms_options_find(options, "sizes") || !ms_options_set(options, "sizes", sizes, NULL))
        return NULL;
    ms_options_set(options, "effort", "brief", NULL);
    ms_options_set(options, "repeats", "auto", NULL);
    ms_options_set(options, "seed", "random", NULL);
    options->round = entry->n_rounds + 1;
    return g_steal_pointer(&options);
}

/* Samples of one round share its moment and its luck, so each round counts as one. */
static MsPoint sum_up(const GArray *readings, double x)
{
    g_autoptr(GArray) here = g_array_new(FALSE, FALSE, sizeof(MsPoint));
    MsPoint point;

    MS_EACH (MsPoint, reading, readings)
        if (reading->x == x)
            g_array_append_val(here, *reading);
    point = ms_points_sum_up((const MsPoint *)here->data, here->len);
    point.rounds = here->len;
    return point;
}

static void take_points(const Entry *entry, const MsRun *round)
{
    for (guint i = 0; i < MIN(round->series->len, entry->run->series->len); i++) {
        const MsSeries *measured = round->series->pdata[i];
        GArray *readings = entry->readings->pdata[i];

        g_array_append_vals(readings, measured->points->data, measured->points->len);
        MS_EACH (MsPoint, reading, measured->points) {
            MsPoint point = sum_up(readings, reading->x);

            ms_series_put(entry->run->series->pdata[i], &point);
        }
    }
}

/* Memory that has run short ends the rounds, but takes nothing from what was measured. */
static void take_failure(Entry *entry, GError *failure, GError **error)
{
    entry->has_given_up = TRUE;
    if (!is_of_device(entry) && g_error_matches(failure, MS_ERROR, MS_ERROR_UNAVAILABLE))
        return;
    ms_run_remark(entry->run, MS_NOTE_FAILED, "%s", failure->message);
    entry->run->status = MS_STATUS_FAILED;
    g_propagate_error(error, g_error_copy(failure));
}

/* A worker would count as another program, and has taken its own count. */
static void note_load(Entry *entry, MsCpuTimes before)
{
    MsCpuTimes load = ms_cpu_times_since("/", before);

    entry->load.others += load.others;
    entry->load.stolen += load.stolen;
    if (!is_of_device(entry) && entry->seconds >= LEAST_LOAD_SECONDS &&
        !ms_run_find_remark(entry->run, MS_NOTE_OTHER_LOAD))
        ms_run_note_load(entry->run, entry->load, entry->seconds);
}

static void take_round(Entry *entry, const MsOptions *options, GCancellable *cancellable,
                       GError **error)
{
    MsCpuTimes before = ms_cpu_times("/");
    g_autoptr(GError) failure = NULL;
    g_autoptr(MsRun) round = NULL;

    ms_run_test(options, cancellable, NULL, NULL, &round, &failure);
    entry->n_rounds++;
    entry->last_ns = ms_now_ns();
    entry->last_seconds = round->seconds;
    entry->seconds += round->seconds;
    entry->run->seconds = ms_round_significant(entry->run->seconds + round->seconds, 4);
    note_load(entry, before);
    /* A CPU's are about the modules, which the run has judged already. */
    if (is_of_device(entry))
        MS_EACH_IN (const MsRemark, finding, round->findings)
            ms_run_put_remark(entry->run, ms_record_copy(finding));
    if (failure)
        take_failure(entry, failure, error);
    else
        take_points(entry, round);
    ms_run_conclude(entry->run);
}

/* The run that has waited longest goes first. */
const MsRun *ms_rounds_take(MsRounds *rounds, gboolean has_all_runs, GCancellable *cancellable,
                            GError **error)
{
    g_autoptr(MsOptions) options = NULL;
    Entry *next = NULL;

    for (guint i = 0; i < rounds->entries->len; i++) {
        Entry *entry = &g_array_index(rounds->entries, Entry, i);

        if (is_due(rounds, entry, has_all_runs) && (!next || entry->last_ns < next->last_ns))
            next = entry;
    }
    if (!next && has_all_runs)
        next = take_close_call(rounds);
    if (!next || g_cancellable_is_cancelled(cancellable))
        return NULL;
    options = plan_round(next);
    if (!options) {
        next->has_given_up = TRUE;
        return next->run;
    }
    take_round(next, options, cancellable, error);
    if (!is_of_device(next))
        rounds->round_seconds += next->last_seconds;
    next->n_overtime += rounds->curve_seconds + rounds->round_seconds > rounds->effort->cpu_seconds;
    return next->run;
}
