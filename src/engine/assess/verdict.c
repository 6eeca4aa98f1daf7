#include "engine/assess/verdict.h"

#include "engine/assess/faults.h"
#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/curves/tuning.h"
#include "engine/model/resolved.h"
#include "engine/model/run.h"
#include "engine/suites/result.h"

#include <glib/gi18n.h>
#include <math.h>

/* Fewer alike than these may be chance. */
#define TELLING_AT_ONE_PLACE 3
#define TELLING_ON_ONE_CPU 6

#define LINE_BYTES 64
#define THOROUGH_SECONDS 3600

/* Memory that was left out may hold any number of faults. */
#define LEAST_TELLING_SHARE 0.5

/* With less, a check-up has not done what it was asked to. */
#define LEAST_CHECKED_SHARE 0.05

/* Nearly every integrated GPU has a little. */
#define LEAST_NOTABLE_SHARE 0.05

typedef struct {
    double done, wanted; /* `wanted` is 0 if the run does not say */
} Extent;

static Extent tested_seconds(const MsRun *run)
{
    g_autoptr(MsOptions) options = ms_run_load_options(run);
    /* Where the test's own time is not recorded, the run's stands in, with its rounding undone. */
    double seconds = run->errors->seconds > 0 ? run->errors->seconds : run->seconds * 1.001;

    return (Extent){seconds, options ? ms_options_seconds(options, "duration", 0) : 0};
}

static Extent tested_iterations(const MsRun *run)
{
    g_autoptr(MsOptions) options = ms_run_load_options(run);

    return (Extent){(double)run->errors->iterations,
                    options ? (double)ms_options_number(options, "iterations", 0) : 0};
}

/* Of the RAM, the share that the firmware keeps for graphics. */
static double find_reserved_share(const MsErrors *errors)
{
    return errors->bytes_tested > 0
               ? MIN(errors->share * (double)errors->reserved / (double)errors->bytes_tested, 0.99)
               : 0;
}

/* A check-up tests the reserved part through the GPU, whose own state then speaks for it. */
static double find_judged_share(const MsRun *run)
{
    return run->errors->share /
           (ms_run_is_of_checkup(run) ? 1 - find_reserved_share(run->errors) : 1);
}

gboolean ms_run_tested_sliver(const MsRun *run)
{
    return find_judged_share(run) < LEAST_TELLING_SHARE;
}

gboolean ms_run_is_of_checkup(const MsRun *run)
{
    return run->suite && g_strcmp0(run->suite->name, MS_SUITE_CHECK) == 0;
}

/* Stopping is the only way to end such a run. */
static gboolean was_to_run_until_stopped(const MsRun *run)
{
    const char *duration = ms_dict_text(run->options, "duration", "");
    Extent iterations = tested_iterations(run);

    return g_str_equal(duration, "forever") && iterations.done >= iterations.wanted &&
           !ms_errors_lack_patterns(run->errors);
}

MsReach ms_run_reach(const MsRun *run)
{
    gboolean is_empty =
        run->errors ? run->errors->verdict == MS_VERDICT_NOT_TESTED : ms_run_count_points(run) == 0;
    Extent seconds = run->errors ? tested_seconds(run) : (Extent){0};

    if (run->status == MS_STATUS_FAILED || is_empty)
        return MS_REACH_NOTHING;
    if (run->status == MS_STATUS_CANCELLED && run->errors && was_to_run_until_stopped(run))
        return MS_REACH_WHOLE;
    return run->status == MS_STATUS_COMPLETE && seconds.done >= seconds.wanted ? MS_REACH_WHOLE
                                                                               : MS_REACH_CUT_SHORT;
}

/* Appends how far the run got, if it was cut short. */
static void append_early_end(GString *text, const MsRun *run)
{
    Extent seconds = tested_seconds(run), iterations = tested_iterations(run);

    if (ms_run_reach(run) == MS_REACH_WHOLE)
        return;
    if (seconds.done < seconds.wanted)
        g_string_append_printf(text, _(", cut short at %s of %s"),
                               ms_format_duration(floor(seconds.done)).text,
                               ms_format_duration(seconds.wanted).text);
    else if (iterations.done < iterations.wanted)
        g_string_append_printf(text, _(", cut short at %s of %s iterations"),
                               ms_format_number(iterations.done).text,
                               ms_format_number(iterations.wanted).text);
    else
        g_string_append(text, _(", cut short"));
}

/* Appends how many of its patterns it got through, if not all. */
static void append_depth(GString *text, const MsErrors *errors)
{
    if (ms_errors_lack_patterns(errors))
        g_string_append_printf(text, _(", with %s of %s patterns"),
                               ms_format_number((double)errors->patterns_done).text,
                               ms_format_number((double)errors->patterns).text);
}

/* Of the last save, in local time; NULL if that is not known. */
static char *tell_last_moment(const MsRun *run)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) start = g_date_time_new_from_iso8601(run->started, utc);
    g_autoptr(GDateTime) end = start && run->seconds > 0
                                   ? g_date_time_add_seconds(start, MIN(run->seconds, G_MAXINT))
                                   : NULL;
    g_autoptr(GDateTime) local = end ? g_date_time_to_local(end) : NULL;

    return local ? g_date_time_format(local, "%H:%M") : NULL;
}

char *ms_run_describe_cut_off(const MsRun *run)
{
    g_autofree char *moment = tell_last_moment(run);
    MsText done = ms_format_duration(MAX(floor(tested_seconds(run).done), 1));

    /* CSV keeps no time. */
    if (!moment)
        return g_strdup(_("The test was cut off"));
    return g_strdup_printf(ms_run_is_of_earlier_boot(run)
                               ? _("The machine stopped at %s, %s into the test")
                               : _("The test was cut off at %s, after %s"),
                           moment, done.text);
}

/* What all the listed words have in common. */
typedef struct {
    gboolean one_place, one_cpu, only_misread;
    guint n_lines;
} Likeness;

static Likeness compare_words(const GPtrArray *words)
{
    const MsBadWord *first = words->pdata[0];
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    Likeness like = {TRUE, TRUE, TRUE, 0};

    MS_EACH_IN (const MsBadWord, word, words) {
        like.one_place &= word->offset == first->offset;
        like.one_cpu &= word->cpu == first->cpu;
        like.only_misread &= word->reread == MS_REREAD_DIFFERS;
        like.n_lines += g_hash_table_add(lines, GSIZE_TO_POINTER(word->offset / LINE_BYTES));
    }
    return like;
}

static gboolean could_be_fenced_as_root(const MsErrors *errors)
{
    return (ms_errors_have_fault(errors, MS_FAULT_STUCK) ||
            ms_errors_have_fault(errors, MS_FAULT_REPEATS)) &&
           ((const MsFault *)errors->faults->pdata[0])->physical == 0;
}

/* No address says which module it lies in. */
static char *advise_on_modules(const MsRun *run, const char *diagnosis)
{
    return g_strjoin(
        " ", diagnosis,
        ms_run_find_remark(run, MS_NOTE_ECC)
            ? _("The kernel’s log (journalctl -k) may name the module; else test one at a time.")
            : _("To find the module, switch off, unplug, take out half of the modules and test "
                "again; go on with whichever half fails. If all fail in one slot, blame the slot."),
        could_be_fenced_as_root(run->errors)
            ? _("Run as root, the test also says how to keep the system from using the bad place.")
            : NULL,
        NULL);
}

static char *advise_on_errors(const MsRun *run)
{
    const GPtrArray *words = run->errors->first;
    const MsBadWord *first = words->pdata[0];
    g_autoptr(GArray) cpus = ms_run_list_cpus(run);
    Likeness like = compare_words(words);
    guint64 n_bad_words = ms_errors_count_bad_words(run->errors);

    if (ms_errors_have_fault(run->errors, MS_FAULT_STUCK) ||
        (!like.only_misread && (ms_errors_have_fault(run->errors, MS_FAULT_REPEATS) ||
                                (like.one_place && n_bad_words >= TELLING_AT_ONE_PLACE))))
        return advise_on_modules(
            run, _("The same place failed again and again. If it also does at default settings, "
                   "without XMP or EXPO, a module is faulty."));
    /* More may have followed the last save. */
    if (n_bad_words == 1 && !ms_run_was_cut_off(run))
        return g_strdup(_("One wrong word cannot tell a stray event from a fault. Test again for "
                          "longer; if another appears, turn off any overclock or memory profile "
                          "(XMP, EXPO) and repeat."));
    if (like.only_misread && like.one_cpu && like.n_lines >= TELLING_ON_ONE_CPU && cpus->len > 1)
        return g_strdup_printf(
            _("Second reads gave other data, and one CPU did all the listed wrong "
              "reads. Test again without CPU %s; if that passes, suspect that "
              "core’s clock or voltage."),
            ms_format_number((double)first->cpu).text);
    if (like.only_misread)
        return g_strdup(_("Second reads gave other data, so reading went wrong. That suggests "
                          "clock, timings or voltage more than a faulty cell. Turn off any "
                          "overclock or memory profile (XMP, EXPO) and test again."));
    return advise_on_modules(
        run, _("Memory held wrong data. Turn off any overclock or memory profile (XMP, EXPO) and "
               "test again; if errors remain, a module is probably faulty."));
}

static gboolean was_narrowed(const MsRun *run)
{
    static const char *const narrowing[] = {"patterns", "threads", "cpus"};
    g_autoptr(MsOptions) options = ms_run_load_options(run);

    for (gsize i = 0; options && i < G_N_ELEMENTS(narrowing); i++)
        if (ms_options_find(options, narrowing[i]) && !ms_options_is_default(options, narrowing[i]))
            return TRUE;
    return FALSE;
}

static char *advise_on_pass(const MsRun *run)
{
    GString *text = g_string_new(_("The test cannot see memory that the system and other programs "
                                   "hold, nor errors that ECC corrects without reporting them."));

    if (run->errors->seconds < THOROUGH_SECONDS)
        ms_join(text, " ", _("Errors that are rare or need heat may take an hour or more."));
    if (was_narrowed(run))
        ms_join(text, " ",
                _("It is strongest with all patterns on all CPUs, and this run chose its own."));
    return g_string_free(text, FALSE);
}

/* For a run that found errors or passed. NULL if there is nothing to say. The caller owns it. */
static char *advise(const MsRun *run)
{
    const MsErrors *errors = run->errors;
    gboolean is_ram = errors->memory == MS_MEMORY_RAM;

    if (errors->injected)
        return NULL;
    if (errors->steps->len > 0)
        return ms_steps_advise(errors->steps);
    if (ms_run_found_errors(run) && !is_ram)
        return g_strdup(_("Remove any overclock, check the cooling, and test again. If errors "
                          "remain, the card needs repair."));
    if (ms_run_found_errors(run))
        return errors->first->len > 0 ? advise_on_errors(run) : NULL;
    /* A check-up says once what no short test can prove. */
    if (ms_run_is_of_checkup(run))
        return ms_run_tested_sliver(run)
                   ? g_strdup(_("Most of it was not tested; a longer check-up covers more."))
                   : NULL;
    return is_ram ? advise_on_pass(run) : NULL;
}

static MsRemark *judge_pass(const MsRun *run)
{
    const MsErrors *errors = run->errors;
    g_autoptr(GString) text = g_string_new(NULL);
    MsCode code = MS_OUTCOME_NO_ERRORS;

    if (ms_run_tested_sliver(run) || ms_run_reach(run) != MS_REACH_WHOLE)
        code = MS_OUTCOME_PARTLY_TESTED;
    if (ms_run_is_of_checkup(run) && find_judged_share(run) < LEAST_CHECKED_SHARE)
        code = MS_OUTCOME_BARELY_TESTED;
    g_string_printf(text,
                    code == MS_OUTCOME_BARELY_TESTED
                        ? _("Only %s, %s%% of the memory, could be tested, in %s")
                        : _("No errors in %s, %s%% of the memory, in %s"),
                    ms_format_size((double)errors->bytes_tested).text,
                    ms_format_number(ms_round_significant(100 * errors->share, 2)).text,
                    ms_format_duration(round(tested_seconds(run).done)).text);
    append_depth(text, errors);
    if (errors->iterations > 0 && errors->patterns_done > 1)
        g_string_append_printf(text, _(", with all %s patterns"),
                               ms_format_number((double)errors->patterns).text);
    append_early_end(text, run);
    if (errors->memory == MS_MEMORY_RAM && ms_run_find_remark(run, MS_NOTE_ECC) &&
        !ms_run_find_remark(run, MS_FINDING_CORRECTED_ERRORS))
        g_string_append(text, _(", though ECC may have corrected some unseen"));
    if (find_reserved_share(errors) >= LEAST_NOTABLE_SHARE)
        g_string_append_printf(text, _("; %s is reserved for the GPU, and left to its test"),
                               ms_format_size((double)errors->reserved).text);
    return ms_remark_new(code, "%s.", text->str);
}

static MsRemark *judge_errors(const MsRun *run)
{
    g_autofree char *count = ms_errors_count_faults(run->errors);

    return ms_remark_new(MS_OUTCOME_MEMORY_ERRORS, "%s%s.", count,
                         run->errors->injected ? _(" (fault injected)") : "");
}

MsRemark *ms_run_judge_end(const MsRun *run)
{
    gboolean has_passed = run->errors && run->errors->verdict == MS_VERDICT_PASS;
    MsRemark *remark;

    if (has_passed ? run->status != MS_STATUS_RUNNING : run->errors && ms_run_found_errors(run)) {
        remark = has_passed ? judge_pass(run) : judge_errors(run);
        if (!remark->advice)
            remark->advice = advise(run);
        return remark;
    }
    if (ms_run_find_remark(run, MS_NOTE_CUT_OFF) || ms_run_find_remark(run, MS_NOTE_FAILED) ||
        ms_run_find_remark(run, MS_NOTE_OVERHEATED))
        return NULL;
    if (run->status == MS_STATUS_FAILED)
        return ms_remark_new(MS_NOTE_FAILED, _("No reason was recorded."));
    if (run->status == MS_STATUS_RUNNING)
        return ms_remark_new(MS_OUTCOME_UNDER_WAY, _("The run has not ended yet."));
    if (run->errors)
        return ms_remark_new(MS_OUTCOME_UNFINISHED,
                             _("The test ended before it had checked the memory."));
    return run->status == MS_STATUS_CANCELLED
               ? ms_remark_new(MS_OUTCOME_UNFINISHED,
                               _("Stopped early; these are the results so far."))
               : NULL;
}

/* What the test itself saw, where nothing graver is known. */
static void append_no_errors(GString *text, const MsRun *run, const MsRemark *gravest)
{
    MsText size = ms_format_size((double)run->errors->bytes_tested);

    if (run->status == MS_STATUS_RUNNING) {
        g_string_append(text, _("No errors so far"));
    } else if (ms_code_find(gravest->code) == MS_NOTE_OVERHEATED) {
        g_string_append_printf(text, "%s: %s", _("No verdict"), ms_remark_clause(gravest));
    } else if (run->errors->verdict != MS_VERDICT_PASS) {
        g_string_append(text, _("Not tested"));
    } else if (ms_code_find(gravest->code) == MS_OUTCOME_BARELY_TESTED) {
        g_string_append_printf(text, _("Not checked: only %s tested"), size.text);
    } else if (gravest->state == MS_STATE_NOT_CHECKED) {
        g_string_append(text, _("No verdict"));
    } else {
        g_string_append(text, _("Pass: no errors"));
        if (ms_run_tested_sliver(run))
            g_string_append_printf(text, _(" in only %s"), size.text);
        append_depth(text, run->errors);
        append_early_end(text, run);
    }
}

static void append_findings(GString *text, const MsRun *run, MsPart part)
{
    guint n_doubts = 0;

    MS_EACH_IN (const MsRemark, finding, run->findings) {
        MsState state = ms_remark_concerns(finding, part) ? ms_remark_state(finding) : 0;

        if (state > MS_STATE_ATTENTION)
            g_string_append_printf(text, ": %s", ms_remark_clause(finding));
        else if (state == MS_STATE_ATTENTION)
            g_string_append_printf(text, n_doubts++ ? ", %s" : _(", but %s"),
                                   ms_remark_clause(finding));
    }
}

char *ms_run_word_verdict(const MsRun *run, MsPart part, const MsRemark *gravest)
{
    g_autofree char *count = ms_run_found_errors(run) ? ms_errors_count_faults(run->errors) : NULL;
    g_autofree char *cut_off = ms_run_was_cut_off(run) ? ms_run_describe_cut_off(run) : NULL;
    GString *text = g_string_new(count);

    if (!count && gravest->state == MS_STATE_FAULTY)
        g_string_printf(text, _("Faulty: %s"), ms_remark_clause(gravest));
    else if (!count && !cut_off)
        append_no_errors(text, run, gravest);
    if (cut_off)
        ms_join(text, ". ", cut_off);
    if (gravest->state < MS_STATE_FAULTY)
        append_findings(text, run, part);
    if (run->errors->injected)
        g_string_append(text, _(" (fault injected)"));
    return g_string_free(text, FALSE);
}
