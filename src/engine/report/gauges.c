#include "engine/report/gauges.h"

#include "engine/assess/assessment.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/runs.h"

#include <glib/gi18n.h>
#include <math.h>

MsCell *ms_table_add_gauge(MsTable *table, const char *name, const char *figure, const char *detail)
{
    ms_table_add_row(table);
    ms_table_add(table, name);
    return ms_table_add_detailed(table, figure, detail ? detail : "", NULL);
}

/* A zero is green only in a pass. */
void ms_table_add_error_gauge(MsTable *table, const MsRun *run, const char *detail)
{
    g_autoptr(MsAssessment) assessment = ms_assess_run(run);
    const MsTestVerdict *verdict = &g_array_index(assessment->verdicts, MsTestVerdict, 0);
    guint64 count = ms_errors_count_bad_words(run->errors);
    gboolean is_unknown =
        count == 0 && (run->errors->bytes_tested == 0 || verdict->state == MS_STATE_FAULTY);

    ms_table_add_gauge(table, _("Errors"),
                       is_unknown ? MS_NO_READING : ms_format_number((double)count).text,
                       detail || count == 0 ? detail : ngettext("wrong word", "wrong words", count))
        ->tone = count > 0 || verdict->state == MS_STATE_FINE ? verdict->tone : MS_TONE_PLAIN;
}

static void add_time(MsTable *table, const MsRun *run)
{
    g_autoptr(MsOptions) options = ms_run_load_options(run);
    double wanted = options ? ms_options_seconds(options, "duration", 0) : 0;
    g_autofree char *detail =
        wanted > 0 ? g_strdup_printf(_("of %s"), ms_format_duration(wanted).text) : NULL;

    ms_table_add_gauge(table, _("Time"), ms_format_duration(floor(run->errors->seconds)).text,
                       detail);
}

MsText ms_format_coverage(const MsErrors *errors)
{
    double tested = (double)errors->bytes_tested;

    return errors->share > 0 ? ms_format_size_out_of(tested, tested / errors->share)
                             : ms_format_size(tested);
}

static void add_coverage(MsTable *table, const MsErrors *errors)
{
    double percent = 100 * errors->share;
    g_autofree char *figure =
        percent > 0 && percent < 1 ? g_strdup("<1%") : g_strdup_printf("%d%%", (int)percent);
    g_autofree char *depth =
        ms_errors_lack_patterns(errors)
            ? g_strdup_printf(_("%u of %u patterns"), (guint)errors->patterns_done,
                              (guint)errors->patterns)
            : g_strdup_printf(ngettext("%s iteration", "%s iterations", errors->iterations),
                              ms_format_number((double)errors->iterations).text);
    g_autofree char *detail =
        g_strjoin("\n", ms_format_coverage(errors).text,
                  errors->iterations || errors->patterns_done ? depth : NULL, NULL);

    ms_table_add_gauge(table, _("Covered"), figure, errors->bytes_tested > 0 ? detail : NULL);
}

/* The kinds of work differ too much in speed for one figure, so it says which it is of. */
static void add_throughput(MsTable *table, const MsRun *run)
{
    gboolean has_ended = run->status != MS_STATUS_RUNNING;
    const MsSeries *shown = NULL;
    g_autofree char *figure = NULL;

    MS_EACH_IN (const MsSeries, series, run->series)
        if (series->points->len > 0 &&
            (!shown ||
             (!has_ended && ms_series_last_point(series)->x > ms_series_last_point(shown)->x)))
            shown = series;
    if (shown) {
        double rate = has_ended ? ms_series_find_median(shown)
                                : ms_series_last_point(shown)->figures[MS_FIGURE_VALUE];

        figure =
            g_strjoin(" ", ms_format_number(ms_round_significant(rate, 3)).text, shown->unit, NULL);
    }
    ms_table_add_gauge(table, _("Throughput"), figure ? figure : MS_NO_READING,
                       shown ? shown->label : NULL);
}

typedef struct {
    const MsTrace *trace;
    double shown, highest;
} Temperature;

/* Modules, and a processor's dies, differ only in the numbers in their keys. */
static gboolean are_like_sensors(const MsTrace *one, const MsTrace *other)
{
    gsize length = one->key && other->key ? strcspn(one->key, "0123456789") : 0;

    return length > 0 && one->key[length] && strncmp(one->key, other->key, length) == 0;
}

static void keep_hottest(GArray *kept, Temperature temperature)
{
    for (guint i = 0; i < kept->len; i++) {
        Temperature *other = &g_array_index(kept, Temperature, i);

        if (are_like_sensors(other->trace, temperature.trace)) {
            *other = temperature.shown > other->shown ? temperature : *other;
            return;
        }
    }
    g_array_append_val(kept, temperature);
}

/* The hottest of each kind of sensor. */
static GArray *list_temperatures(const MsRun *run)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(Temperature));

    MS_EACH_IN (const MsTrace, trace, run->traces) {
        double lowest, highest;

        if (ms_unit_find(trace->unit) == &ms_unit_celsius &&
            ms_trace_find_extremes(trace, &lowest, &highest))
            keep_hottest(kept,
                         (Temperature){trace,
                                       run->status == MS_STATUS_RUNNING
                                           ? ms_trace_point(trace, trace->points->len - 1)->value
                                           : highest,
                                       highest});
    }
    return kept;
}

static MsText format_celsius(double celsius)
{
    MsText text;

    g_snprintf(text.text, sizeof text.text, "%s %s", ms_format_number(round(celsius)).text,
               ms_unit_celsius.symbol);
    return text;
}

static void add_temperatures(MsTable *table, const MsRun *run)
{
    g_autoptr(GArray) temperatures = list_temperatures(run);

    MS_EACH (Temperature, each, temperatures) {
        g_autofree char *highest =
            g_strdup_printf(_("at most %s"), format_celsius(each->highest).text);

        ms_table_add_gauge(table, each->trace->label, format_celsius(each->shown).text,
                           ms_run_was_cut_off(run)            ? _("last reading")
                           : run->status == MS_STATUS_RUNNING ? highest
                                                              : _("highest reading"));
    }
}

char *ms_describe_temperatures(const MsRun *run)
{
    g_autoptr(GArray) temperatures = list_temperatures(run);
    GString *text = g_string_new(NULL);

    MS_EACH (Temperature, each, temperatures) {
        ms_join(text, ", ", each->trace->label);
        ms_join(text, " ", format_celsius(each->shown).text);
    }
    return g_string_free(text, FALSE);
}

MsTable *ms_tabulate_gauges(const MsRun *run)
{
    MsTable *table = ms_table_new(1);

    ms_table_add_error_gauge(table, run, NULL);
    add_time(table, run);
    add_coverage(table, run->errors);
    add_throughput(table, run);
    add_temperatures(table, run);
    return table;
}
