#include "engine/report/steps.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/curves/tuning.h"
#include "engine/report/gauges.h"
#include "engine/sensors/sensors.h"

#include <glib/gi18n.h>
#include <math.h>

static MsText format_bandwidth(double bandwidth)
{
    return bandwidth > 0 ? ms_format_figure(bandwidth) : (MsText){MS_NO_READING};
}

static MsText format_clock(double megahertz)
{
    return megahertz > 0 ? ms_format_number(round(megahertz)) : (MsText){MS_NO_READING};
}

static char *count_errors(guint64 bad_words)
{
    return bad_words == 0 ? g_strdup(_("no errors"))
                          : g_strdup_printf(ngettext("%s error", "%s errors", bad_words),
                                            ms_format_number((double)bad_words).text);
}

static void add_toned(MsTable *table, const char *text, const char *detail, MsTone tone)
{
    ms_table_add_detailed(table, text, detail, NULL)->tone = tone;
}

static void add_outcome(MsTable *table, const GPtrArray *steps, const MsTuningStep *step)
{
    const MsTuningStep *better = ms_steps_find_better(steps, step);
    g_autofree char *slower =
        better ? g_strdup_printf(_("slower than step %u"), (guint)better->number) : NULL;

    if (step->bad_words > 0)
        add_toned(table, _("unstable"), "", MS_TONE_BAD);
    else if (step->broke_off)
        add_toned(table, _("broke off"), "", MS_TONE_WARNING);
    else if (better)
        add_toned(table, slower, "", step->clock > 0 ? MS_TONE_WARNING : MS_TONE_QUIET);
    else
        add_toned(table, steps->len > 1 && step == ms_steps_find_best(steps) ? _("best") : "", "",
                  MS_TONE_GOOD);
}

/* Grey within the noise of the two. */
static void add_gain(MsTable *table, const MsTuningStep *first, const MsTuningStep *step)
{
    double ratio = step != first && first->bandwidth > 0 ? step->bandwidth / first->bandwidth : 0;
    guint tenths = (guint)fmin(round(1000 * fabs(ratio - 1)), G_MAXINT);
    g_autofree char *gain =
        g_strdup_printf("%s%u.%u%%", ratio >= 1 ? "+" : "−", tenths / 10, tenths % 10);

    add_toned(table, ratio > 0 ? gain : "", "",
              fabs(log(ratio)) > first->noise + step->noise ? MS_TONE_PLAIN : MS_TONE_QUIET);
}

static double find_clock_now(const MsRun *run)
{
    MS_EACH_IN (const MsTrace, trace, run->traces)
        if (g_strcmp0(trace->key, MS_GPU_MEMORY_CLOCK_KEY) == 0 && trace->points->len > 0)
            return ms_trace_point(trace, trace->points->len - 1)->value;
    return 0;
}

MsTable *ms_tabulate_steps(const MsRun *run)
{
    const GPtrArray *steps = run->errors ? run->errors->steps : NULL;
    const char *headings[] = {_("Step"),   "MHz",     "GB/s", _("Over step 1"),
                              _("Errors"), _("Time"), ""};
    gboolean has_clock = FALSE;
    MsTable *table;

    if (!steps || steps->len == 0)
        return NULL;
    MS_EACH_IN (const MsTuningStep, step, steps)
        has_clock |= step->clock > 0;
    table = ms_table_new(1);
    ms_table_add_row(table);
    for (gsize i = 0; i < G_N_ELEMENTS(headings); i++)
        if (has_clock || i != 1)
            ms_table_add(table, headings[i]);
    MS_EACH_IN (const MsTuningStep, step, steps) {
        ms_table_add_row(table);
        ms_table_add(table, ms_format_number((double)step->number).text);
        if (has_clock)
            ms_table_add(table, format_clock(step->clock).text);
        ms_table_add(table, format_bandwidth(step->bandwidth).text);
        add_gain(table, steps->pdata[0], step);
        add_toned(table, ms_format_number((double)step->bad_words).text, "",
                  step->bad_words > 0 ? MS_TONE_BAD : MS_TONE_PLAIN);
        ms_table_add(table, ms_format_duration(round(step->seconds)).text);
        add_outcome(table, steps, step);
    }
    if (!has_clock && find_clock_now(run) == 0 && run->errors->seconds >= 3)
        table->remark = g_strdup(
            _("No sensor tells this GPU’s memory clock, so only a mark begins a new step."));
    return table;
}

static double find_bandwidth_now(const MsRun *run)
{
    const MsSeries *series = run->series->len > 0 ? run->series->pdata[0] : NULL;

    return series && series->points->len > 0
               ? ms_series_last_point(series)->figures[MS_FIGURE_VALUE]
               : 0;
}

static void add_gauge(MsTable *table, const char *name, MsText figure, const char *detail,
                      MsTone tone)
{
    ms_table_add_gauge(table, name, figure.text, detail)->tone =
        g_str_equal(figure.text, MS_NO_READING) ? MS_TONE_QUIET : tone;
}

static void add_best_gauge(MsTable *table, const MsTuningStep *best)
{
    g_autofree char *where = !best ? g_strdup("")
                             : best->clock > 0
                                 ? g_strdup_printf(_("at %s MHz"), format_clock(best->clock).text)
                                 : g_strdup_printf(_("in step %u"), (guint)best->number);

    add_gauge(table, _("GB/s at best"), format_bandwidth(best ? best->bandwidth : 0), where,
              MS_TONE_PLAIN);
}

/* A tuner who has backed the clock off wants to know whether the errors have stopped. */
static void add_error_gauge(MsTable *table, const MsRun *run, const MsTuningStep *last)
{
    guint64 count = last ? ms_errors_count_bad_words(run->errors) : 0;
    g_autofree char *recent =
        count > 0 && run->errors->steps->len > 1
            ? g_strdup_printf(_("%s in step %u"), ms_format_number((double)last->bad_words).text,
                              (guint)last->number)
            : NULL;

    if (last)
        ms_table_add_error_gauge(table, run, recent);
    else
        add_gauge(table, _("Errors"), (MsText){MS_NO_READING}, "", MS_TONE_PLAIN);
}

MsTable *ms_tabulate_tuning_gauges(const MsRun *run)
{
    const GPtrArray *steps = run && run->errors ? run->errors->steps : NULL;
    const MsTuningStep *last = run ? ms_errors_last_step(run->errors) : NULL;
    gboolean has_ended = last && (run->status != MS_STATUS_RUNNING || ms_run_was_cut_off(run));
    MsTable *table = ms_table_new(1);

    add_gauge(table, has_ended ? _("GB/s at the end") : _("GB/s now"),
              format_bandwidth(last ? find_bandwidth_now(run) : 0), "",
              last && last->clock > 0 && ms_steps_find_better(steps, last) ? MS_TONE_WARNING
                                                                           : MS_TONE_PLAIN);
    add_best_gauge(table, last ? ms_steps_find_best(steps) : NULL);
    add_gauge(table, _("Clock in MHz"),
              format_clock(!last       ? 0
                           : has_ended ? last->clock
                                       : find_clock_now(run)),
              "", MS_TONE_PLAIN);
    add_error_gauge(table, run, last);
    return table;
}

static void join_clock(GString *line, double megahertz)
{
    if (megahertz > 0)
        g_string_append_printf(line, "%s MHz, ", format_clock(megahertz).text);
}

char *ms_tuning_describe_now(const MsRun *run)
{
    const GPtrArray *steps = run->errors->steps;
    const MsTuningStep *best = ms_steps_find_best(steps), *last = ms_errors_last_step(run->errors);
    g_autofree char *errors = count_errors(ms_errors_count_bad_words(run->errors));
    GString *line = g_string_new(NULL);

    g_string_printf(line, _("Step %u: "), (guint)last->number);
    join_clock(line, find_clock_now(run));
    g_string_append_printf(line, _("%s GB/s now, %s at best"),
                           format_bandwidth(find_bandwidth_now(run)).text,
                           format_bandwidth(best ? best->bandwidth : 0).text);
    ms_join(line, ", ", errors);
    return g_string_free(line, FALSE);
}

char *ms_step_describe(const MsTuningStep *step)
{
    g_autofree char *errors = count_errors(step->bad_words);
    GString *line = g_string_new(NULL);

    g_string_printf(line, _("Step %u: "), (guint)step->number);
    join_clock(line, step->clock);
    g_string_append_printf(line, "%s GB/s, %s, %s", format_bandwidth(step->bandwidth).text,
                           ms_format_duration(round(step->seconds)).text, errors);
    return g_string_free(line, FALSE);
}
