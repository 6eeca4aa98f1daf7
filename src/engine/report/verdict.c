#include "engine/report/verdict.h"

#include "engine/assess/outcome.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>
#include <math.h>

/* How far the run got, if it was cut short; else NULL. The caller owns it. */
static char *describe_early_end(const MsRun *run)
{
    MsExtent seconds = ms_run_tested_seconds(run), iterations = ms_run_tested_iterations(run);
    const char *duration = "";

    if (ms_run_outcome(run) == MS_OUTCOME_WHOLE)
        return NULL;
    if (seconds.done < seconds.wanted)
        return g_strdup_printf(_("cut short at %s of %s"),
                               ms_format_duration(floor(seconds.done)).text,
                               ms_format_duration(seconds.wanted).text);
    if (iterations.done < iterations.wanted)
        return g_strdup_printf(_("cut short at %s of %s iterations"),
                               ms_format_number(iterations.done).text,
                               ms_format_number(iterations.wanted).text);
    /* Stopping is the only way to end such a run. */
    g_variant_lookup(run->options, "duration", "&s", &duration);
    return g_str_equal(duration, "forever") ? NULL : g_strdup(_("cut short"));
}

static char *describe_pass(const MsRun *run)
{
    g_autofree char *early_end = describe_early_end(run);
    GString *text = g_string_new(_("Pass: no errors"));

    if (ms_run_tested_sliver(run))
        g_string_append_printf(text, _(" in only %s"),
                               ms_format_size((double)run->errors->bytes_tested).text);
    if (early_end)
        ms_join(text, ", ", early_end);
    return g_string_free(text, FALSE);
}

static char *describe_cut_off(const MsRun *run)
{
    MsExtent seconds = ms_run_tested_seconds(run);
    MsText done = ms_format_duration(floor(seconds.done));

    /* CSV keeps no time. */
    if (seconds.done == 0)
        return g_strdup(_(", cut off"));
    if (seconds.done < 1)
        return g_strdup(_(", cut off in its first seconds"));
    if (seconds.done < seconds.wanted)
        return g_strdup_printf(_(", cut off at %s of %s"), done.text,
                               ms_format_duration(seconds.wanted).text);
    return g_strdup_printf(_(", cut off at %s"), done.text);
}

char *ms_verdict_headline(const MsRun *run)
{
    guint64 bits = run->errors->bad_bits;
    g_autofree char *finding = NULL;
    g_autofree char *cut_off = NULL;

    if (run->errors->verdict == MS_VERDICT_ERRORS)
        finding = g_strdup_printf(ngettext("Errors: %s bad bit", "Errors: %s bad bits", bits),
                                  ms_format_number((double)bits).text);
    else if (ms_run_was_cut_off(run))
        finding = g_strdup(_("No verdict"));
    else if (run->status == MS_STATUS_RUNNING)
        finding = g_strdup(_("No errors so far"));
    else if (run->errors->verdict == MS_VERDICT_PASS)
        finding = describe_pass(run);
    else
        finding = g_strdup(_("Not tested"));
    if (ms_run_was_cut_off(run))
        cut_off = describe_cut_off(run);
    return g_strconcat(finding, cut_off ? cut_off : "",
                       bits == 0 && ms_run_saw_ecc_errors(run) ? _(", but ECC counted errors") : "",
                       run->errors->injected ? _(" (fault injected)") : "", NULL);
}

char *ms_verdict_details(const MsRun *run)
{
    const MsDevice *device = run->machine->device;
    guint64 iterations = run->errors->iterations;
    double percent = ms_round_significant(100 * run->errors->share, 3);
    GString *text = g_string_new(NULL);

    if (run->errors->bytes_tested == 0 && run->status == MS_STATUS_FAILED)
        return g_string_free(text, FALSE);
    g_string_printf(text,
                    run->errors->memory == MS_MEMORY_RAM
                        ? _("%s checked, %s%% of the RAM")
                        : _("%s checked, %s%% of the device’s memory"),
                    ms_format_size((double)run->errors->bytes_tested).text,
                    percent > 0 && percent < 0.01 ? "<0.01" : ms_format_number(percent).text);
    g_string_append_printf(
        text, ngettext(" · %s iteration completed", " · %s iterations completed", iterations),
        ms_format_number((double)iterations).text);
    if (run->errors->seconds >= 1)
        ms_join(text, " · ", ms_format_duration(floor(run->errors->seconds)).text);
    if (run->errors->stopped_after > 0)
        g_string_append(text, _(" · stopped at the limit on errors"));
    if (device && device->ecc)
        g_string_append(text, _(" · ECC on"));
    return g_string_free(text, FALSE);
}

MsTable *ms_verdict_tabulate_patterns(const MsRun *run)
{
    return ms_table_of_records(&ms_pattern_count_type, run->errors->by_pattern);
}

MsTable *ms_verdict_tabulate_first(const MsRun *run)
{
    return ms_table_of_records(&ms_bad_word_type, run->errors->first);
}

char *ms_verdict_describe_first(const MsRun *run)
{
    const MsBadWord *word = run->errors->first->len > 0 ? run->errors->first->pdata[0] : NULL;
    g_autofree char *offset = word ? ms_record_show_member(word, &word->offset) : NULL;
    g_autofree char *expected = word ? ms_record_show_member(word, &word->expected) : NULL;
    g_autofree char *actual = word ? ms_record_show_member(word, &word->actual) : NULL;

    return word ? g_strdup_printf(_("Memory error at %s in %s: expected %s, read %s"), offset,
                                  word->pattern ? word->pattern : "", expected, actual)
                : NULL;
}
