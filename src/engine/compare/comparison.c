#include "engine/compare/comparison.h"

#include "engine/assess/outcome.h"
#include "engine/base/each.h"
#include "engine/compare/differences.h"
#include "engine/compare/pairing.h"
#include "engine/compare/regressions.h"
#include "engine/curves/levels.h"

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
}

MsComparison *ms_comparison_new(const GPtrArray *baselines, MsRules rules)
{
    MsComparison *comparison = g_new(MsComparison, 1);

    *comparison = (MsComparison){rules, baselines, g_array_new(FALSE, FALSE, sizeof(MsPair)),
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
    g_free(comparison);
}

/* Where the baseline is a sliver too, only a much thinner one says less. */
static gboolean tested_less(const MsRun *baseline, const MsRun *run)
{
    return baseline->errors && !ms_run_found_errors(baseline) && run->errors &&
           ms_run_tested_sliver(run) &&
           run->errors->bytes_tested <
               baseline->errors->bytes_tested / (ms_run_tested_sliver(baseline) ? 2 : 1);
}

MsBreakage ms_find_breakage(const MsRun *baseline, const MsRun *run)
{
    if (ms_run_found_errors(run)) {
        if (!baseline || !ms_run_found_errors(baseline))
            return MS_BREAKAGE_NEW_ERRORS;
        if (run->errors->bad_bits > baseline->errors->bad_bits)
            return MS_BREAKAGE_MORE_ERRORS;
    }
    if (ms_run_saw_ecc_errors(run) && !(baseline && ms_run_saw_ecc_errors(baseline)))
        return MS_BREAKAGE_NEW_ECC_ERRORS;
    if (!baseline || ms_run_outcome(baseline) == MS_OUTCOME_NOTHING)
        return MS_BREAKAGE_NONE;
    if (baseline->errors && !run->errors && run->status != MS_STATUS_FAILED)
        return MS_BREAKAGE_NOT_TESTED;
    if (ms_run_outcome(run) <= ms_run_outcome(baseline))
        return tested_less(baseline, run) ? MS_BREAKAGE_LESS_TESTED : MS_BREAKAGE_NONE;
    if (ms_run_outcome(run) == MS_OUTCOME_CUT_SHORT || run->status == MS_STATUS_CANCELLED ||
        run->status == MS_STATUS_RUNNING)
        return MS_BREAKAGE_CUT_SHORT;
    return run->errors && run->status != MS_STATUS_FAILED ? MS_BREAKAGE_NOT_TESTED
                                                          : MS_BREAKAGE_FAILED;
}

/* Verdicts always pair; other runs as a whole only to say what broke. */
static void add_whole_run(MsPair pair, GArray *pairs)
{
    pair.breakage = ms_find_breakage(pair.baseline, pair.run);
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
    pair.changes = ms_changes_against(counterparts, pair.series);
    pair.levels = pair.rules.by == MS_BY_POINTS
                      ? ms_level_changes_by_name(pair.counterpart, pair.series)
                      : ms_level_changes_against(counterparts, pair.series);
    pair.summary = ms_summary_changes_against(baselines, counterparts, pair.run, pair.series);
    pair.basis = ms_pair_choose_basis(&pair);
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

    return (own && !own->uncertain) ||
           (ms_series_point(series, 0)->x <= level->to &&
            ms_series_point(series, series->points->len - 1)->x >= level->from);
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
    if (ms_run_outcome(baseline) == MS_OUTCOME_NOTHING ||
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

static void add_new_findings(GPtrArray *findings, const MsPair *pair, const GPtrArray *baselines)
{
    MS_EACH_IN (MsRemark, finding, pair->run->findings) {
        gboolean is_news = finding->severity >= MS_SEVERITY_WARNING &&
                           !ms_remarks_find(findings, ms_code_find(finding->code));

        for (guint j = 0; is_news && j < baselines->len; j++)
            is_news = ms_finding_is_news(finding, baselines->pdata[j]) ||
                      ms_runs_likeness(baselines->pdata[j], pair->run) == MS_UNLIKE;
        if (is_news)
            g_ptr_array_add(findings, finding);
    }
}

/* Takes `unpaired`. */
static void add_news(MsComparison *comparison, const GPtrArray *runs, const char *file,
                     GPtrArray *unpaired)
{
    MsFileNews news = {file, g_ptr_array_new(), unpaired, ms_machine_changes_new(),
                       g_ptr_array_new()};

    g_ptr_array_extend(news.runs, (GPtrArray *)runs, NULL, NULL);
    MS_EACH (MsPair, pair, comparison->pairs) {
        if (pair->file != file)
            continue;
        if (pair->baseline)
            ms_machine_changes_add(news.machine_changes, pair->baseline->machine,
                                   pair->run->machine);
        add_new_findings(news.findings, pair, comparison->baselines);
    }
    g_array_append_val(comparison->news, news);
}

const MsFileNews *ms_comparison_add(MsComparison *comparison, const GPtrArray *runs,
                                    const char *file)
{
    GPtrArray *unpaired = g_ptr_array_new();
    GArray *pairs = comparison->pairs;
    guint before = pairs->len;

    for (guint i = 0; i < runs->len; i++)
        if (!add_run(comparison, runs, runs->pdata[i], file))
            g_ptr_array_add(unpaired, runs->pdata[i]);
    if (pairs->len > before)
        ms_pairs_judge(&g_array_index(pairs, MsPair, before), pairs->len - before);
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

gboolean ms_pair_is_regression(const MsPair *pair)
{
    MS_EACH (MsChange, change, pair->changes)
        if (change->regression)
            return TRUE;
    MS_EACH (MsLevelChange, level, pair->levels)
        if (level->change.regression)
            return TRUE;
    return pair->breakage || ms_pair_summary_regressed(pair) ||
           (pair->rules.strict && ms_pair_methods_differ(pair));
}

gboolean ms_pair_has_improvement(const MsPair *pair)
{
    MS_EACH (MsChange, change, pair->changes)
        if (change->improvement)
            return TRUE;
    MS_EACH (MsLevelChange, level, pair->levels)
        if (level->change.improvement)
            return TRUE;
    MS_EACH (MsSummaryChange, figure, pair->summary)
        if (figure->change.improvement)
            return TRUE;
    return FALSE;
}

guint ms_comparison_count_regressions(const MsComparison *comparison)
{
    guint count = 0;

    MS_EACH (MsPair, pair, comparison->pairs)
        count += ms_pair_is_regression(pair) != FALSE;
    return count;
}

gboolean ms_comparison_fails(const MsComparison *comparison)
{
    return ms_comparison_count_regressions(comparison) > 0 ||
           (comparison->rules.strict && comparison->missing->len > 0);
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
