#include "engine/compare/entrant.h"

#include "engine/assess/verdict.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/suites/run-words.h"

#include <glib/gi18n.h>
#include <math.h>

const char *const ms_proof_names[MS_N_PROOFS] = {"none",    "stable", "in-part",   "running",
                                                 "stopped", "failed", "corrected", "cut-off",
                                                 "froze",   "errors"};

static MsProof judge_run(const MsRun *run)
{
    if (ms_run_found_errors(run))
        return MS_PROOF_ERRORS;
    if (run->status == MS_STATUS_RUNNING)
        return MS_PROOF_RUNNING;
    if (ms_run_find_remark(run, MS_FINDING_CORRECTED_ERRORS))
        return MS_PROOF_CORRECTED;
    if (run->status == MS_STATUS_FAILED || ms_run_find_remark(run, MS_NOTE_OVERHEATED))
        return MS_PROOF_FAILED;
    if (ms_run_reach(run) != MS_REACH_WHOLE)
        return run->status == MS_STATUS_CANCELLED ? MS_PROOF_STOPPED : MS_PROOF_FAILED;
    if (!run->errors)
        return MS_PROOF_NONE;
    return ms_run_tested_sliver(run) ? MS_PROOF_IN_PART : MS_PROOF_STABLE;
}

static MsProof judge(const MsAssessment *assessment, gboolean is_trial)
{
    MsProof proof = MS_PROOF_NONE;

    MS_EACH_IN (const MsRun, run, assessment->result.runs)
        proof = MAX(proof, judge_run(run));
    if (assessment->cut_off)
        return MAX(proof, assessment->saw_machine_stop ? MS_PROOF_FROZE : MS_PROOF_CUT_OFF);
    if (proof > MS_PROOF_IN_PART || (proof == MS_PROOF_NONE && !is_trial))
        return proof;

    return assessment->state >= MS_STATE_NOT_CHECKED || proof == MS_PROOF_NONE ? MS_PROOF_FAILED
                                                                               : proof;
}

static char *describe_mishap(const MsAssessment *assessment, MsProof proof)
{
    if (assessment->cut_off)
        return g_strdup(assessment->cut_off);
    if (proof == MS_PROOF_FAILED && assessment->remarks->len > 0)
        return g_strdup(((const MsRemark *)assessment->remarks->pdata[0])->text);
    return NULL;
}

/* The verdict of a test that passed, but on too little memory, with too few patterns or with a
 * warning. */
static char *find_caveat(const MsAssessment *assessment)
{
    MS_EACH (MsTestVerdict, verdict, assessment->verdicts)
        if (verdict->state != MS_STATE_FINE || ms_errors_lack_patterns(verdict->run->errors))
            return g_strdup(verdict->headline);
    return NULL;
}

static char *choose_name(const MsResult *result)
{
    const MsRun *first = result->runs->pdata[0];
    g_autofree char *file = ms_run_name_file(first), *title = ms_result_title(result);
    g_autofree char *time = ms_run_format_start(first, "%F %R");

    if (*ms_result_given_label(result))
        return g_strdup(ms_result_given_label(result));
    if (first->origin && *first->origin[MS_ORIGIN_MACHINE])
        return g_strdup(first->origin[MS_ORIGIN_MACHINE]);
    return file ? g_steal_pointer(&file) : ms_join_all(", ", (const char *[]){title, time}, 2);
}

static char *name_machine(const MsAssessment *assessment)
{
    g_autoptr(GPtrArray) gpus = ms_assessment_list_gpus(assessment);
    const char *names[] = {((const MsRun *)assessment->result.runs->pdata[0])->machine->cpu,
                           gpus->len ? ((const MsPartState *)gpus->pdata[0])->device->name : NULL};
    g_autofree char *both = ms_join_all(", ", names, G_N_ELEMENTS(names));

    return ms_one_line(both);
}

static void add_fact(GArray *figures, const char *key, const char *unit, MsBetter better,
                     double value)
{
    MsKeyFigure fact = {key, key, key, unit, .value = value, .device = -1, .better = better};

    if (isfinite(value))
        g_array_append_val(figures, fact);
}

static double find_hottest_module(const MsRun *run)
{
    double hottest = NAN, lowest, highest;

    MS_EACH_IN (const MsTrace, trace, run->traces)
        if (trace->key && g_str_has_prefix(trace->key, "module-") &&
            ms_trace_find_extremes(trace, &lowest, &highest))
            hottest = fmax(hottest, highest);
    return hottest;
}

/* Of several tests, the time is the shortest: every memory has had that much. */
static void add_tests(GArray *figures, const MsAssessment *assessment)
{
    double errors = NAN, seconds = NAN, hottest = NAN;

    MS_EACH (MsTestVerdict, verdict, assessment->verdicts) {
        const MsErrors *found = verdict->run->errors;

        if (found->seconds <= 0 && found->verdict == MS_VERDICT_NOT_TESTED)
            continue;
        errors = fmax(errors, 0) + (double)ms_errors_count_bad_words(found);
        seconds = fmin(seconds, found->seconds > 0 ? floor(found->seconds) : NAN);
        hottest = fmax(hottest, find_hottest_module(verdict->run));
    }
    add_fact(figures, MS_FACT_ERRORS, "words", MS_BETTER_LOWER, errors);
    add_fact(figures, MS_FACT_TESTED, ms_unit_seconds.symbol, MS_BETTER_HIGHER, seconds);
    add_fact(figures, MS_FACT_TEMPERATURE, ms_unit_celsius.symbol, MS_BETTER_LOWER, hottest);
}

/* One machine's only card may have another index than the next one's. */
static int find_place(const MsAssessment *assessment, int device)
{
    g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);

    MS_EACH (MsKeyFigure, figure, assessment->figures)
        if (figure->device >= 0 && figure->device < device)
            g_hash_table_add(earlier, GINT_TO_POINTER(figure->device));
    return (int)g_hash_table_size(earlier);
}

static GArray *list_figures(const MsAssessment *assessment)
{
    const MsRun *first = assessment->result.runs->pdata[0];
    guint64 speed = ms_find_memory_speed(first->machine);
    GArray *figures = g_array_new(FALSE, FALSE, sizeof(MsKeyFigure));

    add_fact(figures, MS_FACT_SPEED, "MT/s", MS_BETTER_HIGHER, speed ? (double)speed : NAN);
    MS_EACH (MsKeyFigure, figure, assessment->figures) {
        MsKeyFigure own = *figure;

        own.device = own.device < 0 ? -1 : find_place(assessment, own.device);
        own.run = NULL;
        own.series = NULL;
        own.level = NULL;
        own.detail = NULL;
        g_array_append_val(figures, own);
    }
    add_tests(figures, assessment);
    return figures;
}

MsEntrant *ms_entrant_new(const MsAssessment *assessment)
{
    const MsResult *result = &assessment->result;
    const MsRun *first = result->runs->pdata[0];
    g_autoptr(GDateTime) start = g_date_time_new_from_iso8601(first->started, NULL);
    g_autofree char *name = choose_name(result);
    MsEntrant *self = g_atomic_rc_box_new0(MsEntrant);

    self->id = g_strdup(result->id);
    self->name = ms_one_line(name);
    self->note = g_strdup(result->name && first->suite->note ? first->suite->note : first->comment);
    self->machine = name_machine(assessment);
    self->started = g_strdup(first->started);
    if (start)
        self->unix_microseconds =
            g_date_time_to_unix(start) * G_USEC_PER_SEC + g_date_time_get_microsecond(start);
    self->has_label = *ms_result_given_label(result) != 0;
    self->is_trial = ms_result_is_trial(result);
    self->state = assessment->state;
    self->standing = assessment->standing;
    self->proof = judge(assessment, self->is_trial);
    self->mishap = describe_mishap(assessment, self->proof);
    self->caveat =
        self->is_trial && (self->proof == MS_PROOF_STABLE || self->proof == MS_PROOF_IN_PART)
            ? find_caveat(assessment)
            : NULL;
    self->figures = list_figures(assessment);
    return self;
}

MsEntrant *ms_entrant_ref(MsEntrant *entrant)
{
    return g_atomic_rc_box_acquire(entrant);
}

static void clear_entrant(gpointer data)
{
    MsEntrant *self = data;

    g_free(self->id);
    g_free(self->name);
    g_free(self->note);
    g_free(self->machine);
    g_free(self->started);
    g_free(self->mishap);
    g_free(self->caveat);
    g_array_unref(self->figures);
}

void ms_entrant_unref(MsEntrant *entrant)
{
    g_atomic_rc_box_release_full(entrant, clear_entrant);
}

GPtrArray *ms_entrants_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)ms_entrant_unref);
}
