#include "engine/compare/comparison.h"

#include "engine/assess/verdict.h"
#include "engine/base/each.h"
#include "engine/compare/differences.h"
#include "engine/compare/pairing.h"
#include "engine/compare/regressions.h"
#include "engine/curves/levels.h"

#include <glib/gi18n.h>

/* Counts of rare events scatter, and a longer test sees more of them. */
#define TELLING_GROWTH_FACTOR 3
#define TELLING_GROWTH_COUNT 10

const MsBreakageInfo ms_breakages[MS_N_BREAKAGES] = {
    [MS_BREAKAGE_NEW_ERRORS] = {"new-errors", N_("New memory errors")},
    [MS_BREAKAGE_MORE_ERRORS] = {"more-errors", N_("More memory errors")},
    [MS_BREAKAGE_FAULTY] = {"faulty", N_("A part is faulty")},
    [MS_BREAKAGE_NEW_ECC_ERRORS] = {"new-ecc-errors", N_("New ECC errors")},
    [MS_BREAKAGE_MORE_ECC_ERRORS] = {"more-ecc-errors", N_("More ECC errors")},
    [MS_BREAKAGE_FAILED] = {"failed", N_("The run failed")},
    [MS_BREAKAGE_CUT_SHORT] = {"cut-short", N_("The run was cut short")},
    [MS_BREAKAGE_NOT_TESTED] = {"not-tested", N_("The memory was not tested")},
    [MS_BREAKAGE_LESS_TESTED] = {"less-tested", N_("Less of the memory was tested")},
};

static void clear_pair(gpointer pair)
{
    g_array_unref(((MsPair *)pair)->changes);
    g_array_unref(((MsPair *)pair)->levels);
    g_array_unref(((MsPair *)pair)->summary);
}

static void clear_news(gpointer news)
{
    g_ptr_array_unref(((MsFileNews *)news)->runs);
    g_ptr_array_unref(((MsFileNews *)news)->unpaired);
    g_array_unref(((MsFileNews *)news)->machine_changes);
    g_ptr_array_unref(((MsFileNews *)news)->findings);
    g_ptr_array_unref(((MsFileNews *)news)->assessments);
}

MsComparison *ms_comparison_new(const GPtrArray *baselines, MsRules rules)
{
    MsComparison *comparison = g_new(MsComparison, 1);

    *comparison = (MsComparison){rules,
                                 baselines,
                                 baselines ? ms_assess_runs(baselines) : g_ptr_array_new(),
                                 g_array_new(FALSE, FALSE, sizeof(MsPair)),
                                 g_array_new(FALSE, FALSE, sizeof(MsMissing)),
                                 g_array_new(FALSE, FALSE, sizeof(MsFileNews))};
    g_array_set_clear_func(comparison->news, clear_news);
    g_array_set_clear_func(comparison->pairs, clear_pair);
    return comparison;
}

void ms_comparison_free(MsComparison *comparison)
{
    g_array_unref(comparison->pairs);
    g_array_unref(comparison->missing);
    g_array_unref(comparison->news);
    g_ptr_array_unref(comparison->assessments);
    g_free(comparison);
}

/* Where the baseline is a sliver too, only a much thinner one says less. A check-up chooses its own
 * sizes, and its assessment says whether they were enough. */
static gboolean tested_less(const MsRun *baseline, const MsRun *run)
{
    return baseline->errors && !ms_run_found_errors(baseline) && run->errors &&
           !ms_run_is_of_checkup(run) && ms_run_tested_sliver(run) &&
           run->errors->bytes_tested <
               baseline->errors->bytes_tested / (ms_run_tested_sliver(baseline) ? 2 : 1);
}

static gboolean has_grown(const MsRun *baseline, const MsRun *run, const MsRemark *old,
                          const MsRemark *now)
{
    double before = baseline->errors ? baseline->errors->seconds : 0;
    double longer = before > 0 && run->errors ? MAX(run->errors->seconds / before, 1) : 1;

    return old->count > 0 &&
           (double)now->count >
               TELLING_GROWTH_FACTOR * longer * (double)old->count + TELLING_GROWTH_COUNT;
}

/* A fault fails whatever the baseline says, which only tells how new it is. It may be NULL. */
static MsBreakage find_fault(const MsRun *baseline, const MsRun *run)
{
    const MsRemark *corrected = ms_run_find_remark(run, MS_FINDING_CORRECTED_ERRORS);
    const MsRemark *before =
        baseline ? ms_run_find_remark(baseline, MS_FINDING_CORRECTED_ERRORS) : NULL;

    if (ms_run_found_errors(run)) {
        if (!baseline || !ms_run_found_errors(baseline))
            return MS_BREAKAGE_NEW_ERRORS;
        if (run->errors->bad_bits > baseline->errors->bad_bits)
            return MS_BREAKAGE_MORE_ERRORS;
    }
    if (ms_run_find_remark(run, MS_FINDING_UNCORRECTED_ERRORS) &&
        !(baseline && ms_run_find_remark(baseline, MS_FINDING_UNCORRECTED_ERRORS)))
        return MS_BREAKAGE_NEW_ECC_ERRORS;
    if (ms_run_state(run) == MS_STATE_FAULTY)
        return MS_BREAKAGE_FAULTY;
    if (corrected && !before)
        return baseline && ms_run_find_remark(baseline, MS_FINDING_UNCORRECTED_ERRORS)
                   ? MS_BREAKAGE_NONE
                   : MS_BREAKAGE_NEW_ECC_ERRORS;
    return corrected && has_grown(baseline, run, before, corrected) ? MS_BREAKAGE_MORE_ECC_ERRORS
                                                                    : MS_BREAKAGE_NONE;
}

static MsBreakage find_shortfall(const MsRun *baseline, const MsRun *run)
{
    if (!baseline || ms_run_reach(baseline) == MS_REACH_NOTHING)
        return MS_BREAKAGE_NONE;
    if (baseline->errors && !run->errors && run->status != MS_STATUS_FAILED)
        return MS_BREAKAGE_NOT_TESTED;
    if (ms_run_reach(run) <= ms_run_reach(baseline))
        return tested_less(baseline, run) ? MS_BREAKAGE_LESS_TESTED : MS_BREAKAGE_NONE;
    if (ms_run_reach(run) == MS_REACH_CUT_SHORT || run->status == MS_STATUS_CANCELLED ||
        run->status == MS_STATUS_RUNNING)
        return MS_BREAKAGE_CUT_SHORT;
    return run->errors && run->status != MS_STATUS_FAILED ? MS_BREAKAGE_NOT_TESTED
                                                          : MS_BREAKAGE_FAILED;
}

/* Verdicts always pair; other runs as a whole only to say what broke. */
static void add_whole_run(MsPair pair, GArray *pairs)
{
    pair.breakage = find_fault(pair.baseline, pair.run);
    if (!pair.breakage)
        pair.breakage = find_shortfall(pair.baseline, pair.run);
    if (!pair.breakage && !(pair.baseline && pair.baseline->errors && pair.run->errors))
        return;
    pair.changes = g_array_new(FALSE, FALSE, sizeof(MsChange));
    pair.levels = g_array_new(FALSE, FALSE, sizeof(MsLevelChange));
    pair.summary = g_array_new(FALSE, FALSE, sizeof(MsSummaryChange));
    g_array_append_val(pairs, pair);
}

static void add_series(MsPair pair, const GPtrArray *repeats, GArray *pairs)
{
    g_autoptr(GPtrArray) counterparts = g_ptr_array_new(), baselines = g_ptr_array_new();

    for (guint i = 0; i < repeats->len; i++) {
        const MsSeries *found = ms_find_same_series(repeats->pdata[i], pair.run, pair.series);
        g_autoptr(GArray) changes = found ? ms_changes_between(found, pair.series) : NULL;

        if (!changes || changes->len == 0)
            continue;
        g_ptr_array_add(counterparts, (gpointer)found);
        g_ptr_array_add(baselines, repeats->pdata[i]);
        pair.baseline = repeats->pdata[i];
        pair.counterpart = found;
    }
    if (counterparts->len == 0)
        return;
    pair.repeats = counterparts->len;
    pair.changes = ms_changes_against(counterparts, pair.series,
                                      pair.rules.by == MS_BY_POINTS ? MS_NOISE_OF_SAMPLES
                                                                    : MS_NOISE_OF_MARGINS);
    pair.levels = pair.rules.by == MS_BY_POINTS
                      ? ms_level_changes_by_name(pair.counterpart, pair.series)
                      : ms_level_changes_against(counterparts, pair.series);
    pair.summary = ms_summary_changes_against(baselines, counterparts, pair.run, pair.series);
    ms_pair_judge(&pair);
    g_array_append_val(pairs, pair);
}

/* FALSE if the baseline has nothing for it. */
static gboolean add_run(MsComparison *comparison, const GPtrArray *runs, const MsRun *run,
                        const char *file)
{
    g_autoptr(GPtrArray) repeats = ms_find_repeats(comparison->baselines, runs, run);
    MsPair pair = {file, comparison->rules, .run = run};
    guint before = comparison->pairs->len;

    if (comparison->rules.last_counts && repeats->len > 1)
        g_ptr_array_remove_range(repeats, 0, repeats->len - 1);
    pair.repeats = repeats->len;
    pair.baseline = repeats->len > 0 ? repeats->pdata[repeats->len - 1] : NULL;
    add_whole_run(pair, comparison->pairs);
    /* A verdict's curves run over time, where positions mean nothing to another run. */
    for (guint i = 0;
         pair.baseline && !(pair.baseline->errors && run->errors) && i < run->series->len; i++) {
        pair.series = run->series->pdata[i];
        add_series(pair, repeats, comparison->pairs);
    }
    return comparison->pairs->len > before;
}

/* Whether `run` stands for `series` of `baseline`, or for any of it if that is NULL. */
static gboolean stands_for(const MsRun *run, const MsSeries *own, const MsRun *baseline,
                           const MsSeries *series)
{
    const MsSeries *found = own ? ms_find_same_series(baseline, run, own) : NULL;

    return ms_runs_likeness(baseline, run) != MS_UNLIKE &&
           (!own || (found && (!series || found == series)));
}

static gboolean reaches(const MsSeries *series, const MsLevel *level)
{
    const MsLevel *own = ms_series_find_level(series, level->name);

    return (own && !own->uncertain) || (ms_series_point(series, 0)->x <= level->to &&
                                        ms_series_last_point(series)->x >= level->from);
}

static gboolean is_paired(const MsComparison *comparison, MsMissing part)
{
    MS_EACH (MsPair, pair, comparison->pairs)
        if (pair->file == part.file && pair->baseline && (pair->series || !part.series) &&
            stands_for(pair->run, pair->series, part.run, part.series) &&
            (!part.level || reaches(pair->series, part.level)))
            return TRUE;
    return FALSE;
}

static const char *name_level(const MsMissing *missing)
{
    return missing->level ? missing->level->name : NULL;
}

/* Whether `part` is missing. It is listed once, however often the baseline repeats it. */
static gboolean list_if_missing(MsComparison *comparison, MsMissing part)
{
    if (is_paired(comparison, part))
        return FALSE;
    MS_EACH (MsMissing, known, comparison->missing)
        if (known->file == part.file && !known->series == !part.series &&
            g_strcmp0(name_level(known), name_level(&part)) == 0 &&
            stands_for(known->run, known->series, part.run, part.series))
            return TRUE;
    g_array_append_val(comparison->missing, part);
    return TRUE;
}

static void list_missing(MsComparison *comparison, const MsRun *baseline, const char *file)
{
    if (ms_run_reach(baseline) == MS_REACH_NOTHING ||
        list_if_missing(comparison, (MsMissing){file, baseline, NULL, NULL}))
        return;
    for (guint i = 0; !baseline->errors && i < baseline->series->len; i++) {
        const MsSeries *series = baseline->series->pdata[i];

        if (series->points->len == 0 ||
            list_if_missing(comparison, (MsMissing){file, baseline, series, NULL}))
            continue;
        MS_EACH (MsLevel, level, series->levels)
            if (!level->uncertain)
                list_if_missing(comparison, (MsMissing){file, baseline, series, level});
    }
}

/* `known` are the file's new findings so far. */
static gboolean is_news(const MsComparison *comparison, const GPtrArray *known,
                        const MsRemark *finding)
{
    MS_EACH_IN (const MsRemark, other, known)
        if (g_str_equal(other->text, finding->text) && finding->about &&
            other->about->index == finding->about->index)
            return FALSE;
    if (!ms_remark_is_finding(finding) || finding->state < MS_STATE_ATTENTION)
        return FALSE;
    MS_EACH_IN (const MsRun, baseline, comparison->baselines)
        if (finding->run && !ms_finding_is_news(finding, baseline) &&
            ms_runs_likeness(baseline, finding->run) != MS_UNLIKE)
            return FALSE;
    MS_EACH_IN (const MsAssessment, baseline, comparison->assessments)
        MS_EACH_IN (const MsRemark, old, baseline->remarks)
            if (!finding->run && !old->run && g_str_equal(old->code, finding->code) &&
                old->about->index == finding->about->index)
                return FALSE;
    return TRUE;
}

/* Takes `unpaired`. */
static void add_news(MsComparison *comparison, const GPtrArray *runs, const char *file,
                     GPtrArray *unpaired)
{
    MsFileNews news = {file,
                       g_ptr_array_new(),
                       unpaired,
                       ms_machine_changes_new(),
                       ms_assess_runs(runs),
                       g_ptr_array_new()};

    g_ptr_array_extend(news.runs, (GPtrArray *)runs, NULL, NULL);
    MS_EACH (MsPair, pair, comparison->pairs)
        if (pair->file == file && pair->baseline)
            ms_machine_changes_add(news.machine_changes, pair->baseline->machine,
                                   pair->run->machine);
    MS_EACH_IN (const MsAssessment, assessment, news.assessments)
        MS_EACH_IN (MsRemark, remark, assessment->remarks)
            if (is_news(comparison, news.findings, remark))
                g_ptr_array_add(news.findings, remark);
    g_array_append_val(comparison->news, news);
}

const MsFileNews *ms_comparison_add(MsComparison *comparison, const GPtrArray *runs,
                                    const char *file)
{
    GPtrArray *unpaired = g_ptr_array_new();

    for (guint i = 0; i < runs->len; i++)
        if (!add_run(comparison, runs, runs->pdata[i], file))
            g_ptr_array_add(unpaired, runs->pdata[i]);
    for (guint i = 0; i < comparison->baselines->len; i++)
        list_missing(comparison, comparison->baselines->pdata[i], file);
    add_news(comparison, runs, file, unpaired);
    return &g_array_index(comparison->news, MsFileNews, comparison->news->len - 1);
}

gboolean ms_pair_methods_differ(const MsPair *pair)
{
    return pair->baseline && ms_methods_differ(pair->baseline, pair->run);
}

gboolean ms_pair_was_disturbed(const MsPair *pair)
{
    return ms_run_find_remark(pair->run, MS_NOTE_OTHER_LOAD) ||
           (pair->baseline && ms_run_find_remark(pair->baseline, MS_NOTE_OTHER_LOAD));
}

gboolean ms_pair_summary_regressed(const MsPair *pair)
{
    MS_EACH (MsSummaryChange, figure, pair->summary)
        if (figure->change.regression)
            return TRUE;
    return FALSE;
}

/* Whether any of its points, levels, caches' sizes or summary's figures is so. */
static gboolean has_any(const MsPair *pair, gboolean (*is_so)(const MsChange *change))
{
    gboolean found = FALSE;

    MS_EACH (MsChange, change, pair->changes)
        found |= is_so(change);
    MS_EACH (MsLevelChange, level, pair->levels)
        found |= is_so(&level->change) || is_so(&level->capacity);
    MS_EACH (MsSummaryChange, figure, pair->summary)
        found |= is_so(&figure->change);
    return found;
}

static gboolean is_regression(const MsChange *change)
{
    return change->regression;
}

gboolean ms_pair_is_regression(const MsPair *pair)
{
    return has_any(pair, is_regression) || pair->breakage ||
           (pair->rules.strict && ms_pair_methods_differ(pair));
}

gboolean ms_pair_has_changed(const MsPair *pair)
{
    return has_any(pair, ms_change_is_real);
}

guint ms_comparison_count_regressions(const MsComparison *comparison)
{
    guint count = 0;

    MS_EACH (MsPair, pair, comparison->pairs)
        count += ms_pair_is_regression(pair) != FALSE;
    return count;
}

MsState ms_comparison_state(const MsComparison *comparison)
{
    MsState worst = MS_STATE_FINE;

    if (ms_comparison_count_regressions(comparison) > 0 ||
        (comparison->rules.strict && comparison->missing->len > 0))
        return MS_STATE_FAULTY;
    MS_EACH (MsFileNews, news, comparison->news)
        worst = MAX(worst, ms_assessments_state(news->assessments));
    return worst;
}

MsTone ms_comparison_tone(const MsComparison *comparison)
{
    MsState state = ms_comparison_state(comparison);

    return state == MS_STATE_IN_PART ? MS_TONE_GOOD : ms_states[state].tone;
}

static char *name_part(const MsRun *run, const MsSeries *series)
{
    return series ? ms_run_name_series(run, series) : g_strdup(run->label);
}

char *ms_pair_name(const MsPair *pair)
{
    return name_part(pair->run, pair->series);
}

char *ms_missing_name(const MsMissing *missing)
{
    g_autofree char *name = name_part(missing->run, missing->series);

    return g_strjoin(": ", name, name_level(missing), NULL);
}
