#include "engine/compare/pairing.h"

#include "engine/assess/assessment.h"
#include "engine/assess/verdict.h"
#include "engine/base/each.h"
#include "engine/compare/changes.h"
#include "engine/compare/differences.h"

/* A bit for each operation that a label names. */
static guint find_operations(const char *label)
{
    static const char *const patterns[] = {
        "reads?|rd|loads?", "writes?|wr|stores?", "copy|cp|memcpy", "triad", "scale", "add",
        "h2d|htod",         "d2h|dtoh",           "d2d|dtod"};
    guint found = 0;

    for (guint i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autofree char *word = g_strdup_printf("(?<![a-z])(%s)(?![a-z])", patterns[i]);

        found |= (guint)g_regex_match_simple(word, label, G_REGEX_CASELESS, 0) << i;
    }
    return found;
}

static guint find_series_operations(const MsRun *run, const MsSeries *series)
{
    guint own = find_operations(series->label);

    return own ? own : find_operations(run->label);
}

static gboolean has_label(const MsRun *run, const char *label)
{
    for (guint i = 0; i < run->series->len; i++)
        if (g_str_equal(((const MsSeries *)run->series->pdata[i])->label, label))
            return TRUE;
    return FALSE;
}

const MsSeries *ms_find_same_series(const MsRun *baseline, const MsRun *run, const MsSeries *series)
{
    const MsSeries *found = ms_find_counterpart(baseline, run, series);
    guint old, new;

    if (!found || (found->key && series->key && g_str_equal(found->key, series->key)))
        return found;
    /* Its place alone has matched it, which holds only if neither has a namesake elsewhere. */
    if (!g_str_equal(found->label, series->label) &&
        (baseline->series->len != run->series->len || has_label(run, found->label) ||
         has_label(baseline, series->label)))
        return NULL;
    if (!ms_run_is_imported(run))
        return found;
    old = find_series_operations(baseline, found);
    new = find_series_operations(run, series);
    return old && new && !(old & new) ? NULL : found;
}

/* Points may have been rounded on their way through another format. */
static gboolean is_copy(const MsRun *a, const MsRun *b)
{
    if (!g_str_equal(a->id, b->id) || a->series->len != b->series->len)
        return FALSE;
    for (guint i = 0; i < a->series->len; i++) {
        g_autoptr(GArray) changes = ms_changes_between(a->series->pdata[i], b->series->pdata[i]);

        for (guint j = 0; j < changes->len; j++)
            if (ABS(g_array_index(changes, MsChange, j).percent) > 0.01)
                return FALSE;
    }
    return TRUE;
}

static gboolean has_copy(const GPtrArray *runs, const MsRun *run)
{
    for (guint i = 0; i < runs->len; i++)
        if (is_copy(runs->pdata[i], run))
            return TRUE;
    return FALSE;
}

static gboolean shares_positions(const MsRun *baseline, const MsRun *run)
{
    MS_EACH_IN (const MsSeries, series, run->series) {
        const MsSeries *old = ms_find_same_series(baseline, run, series);
        g_autoptr(GArray) changes = old ? ms_changes_between(old, series) : NULL;

        if (changes && changes->len > 0)
            return TRUE;
    }
    return FALSE;
}

/* Higher is fitter, and 0 is unfit. A run's own copy is a last resort, as it proves nothing. */
static guint rate_as_baseline(const MsRun *baseline, const MsRun *run)
{
    MsLikeness likeness = ms_runs_likeness(baseline, run);
    guint rating = 1;

    if (likeness == MS_UNLIKE)
        return 0;

    /* Figures are figures, whatever was found beside them. */
    const MsState state = baseline->errors ? ms_run_state(baseline) : MS_STATE_FINE;
    const gboolean merits[] = {
        run->errors || shares_positions(baseline, run),
        ms_run_reach(baseline) != MS_REACH_NOTHING,
        ms_run_reach(baseline) == MS_REACH_WHOLE,
        !ms_methods_differ(baseline, run),
        likeness == MS_ALIKE_AS_RUN,
        state < MS_STATE_FAULTY,
        state < MS_STATE_ATTENTION,
        !baseline->errors || !ms_run_tested_sliver(baseline),
        !is_copy(baseline, run),
    };

    for (gsize i = 0; i < G_N_ELEMENTS(merits); i++)
        rating = 2 * rating + (merits[i] != FALSE);
    return rating;
}

/* Whether runs that are unlike each other are all like `run`, which has only a label to go by. */
static gboolean label_is_ambiguous(const MsRun *run, const GPtrArray *others)
{
    const MsRun *first = NULL;

    for (guint i = 0; !ms_run_has_options(run) && i < others->len; i++) {
        const MsRun *other = others->pdata[i];

        if (!ms_run_has_options(other) || ms_runs_likeness(other, run) == MS_UNLIKE)
            continue;
        if (first && ms_runs_likeness(first, other) == MS_UNLIKE)
            return TRUE;
        first = first ? first : other;
    }
    return FALSE;
}

GPtrArray *ms_find_repeats(const GPtrArray *baselines, const GPtrArray *runs, const MsRun *run)
{
    GPtrArray *repeats = g_ptr_array_new();
    gboolean ambiguous = label_is_ambiguous(run, baselines);
    guint best = 1;

    for (guint i = 0; i < baselines->len; i++) {
        const MsRun *baseline = baselines->pdata[i];
        guint rating = rate_as_baseline(baseline, run);

        if ((ambiguous || label_is_ambiguous(baseline, runs)) &&
            !g_str_equal(baseline->id, run->id))
            continue;
        if (rating > best)
            g_ptr_array_set_size(repeats, 0);
        best = MAX(best, rating);
        if (rating == best && !has_copy(repeats, baseline))
            g_ptr_array_add(repeats, baselines->pdata[i]);
    }
    return repeats;
}
