#include "engine/report/gpu-verdicts.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/report/runs.h"

#include <glib/gi18n.h>
#include <math.h>

gboolean ms_assessment_tests_several_cards(const MsAssessment *assessment)
{
    int first = -1;

    MS_EACH (MsTestVerdict, verdict, assessment->verdicts) {
        first = first < 0 ? verdict->part->index : first;
        if (verdict->part->index >= 0 && verdict->part->index != first)
            return TRUE;
    }
    return FALSE;
}

/* Of its first curve, which is the plainest work. Failing memory often slows down first. */
static char *describe_rate(const MsRun *run)
{
    const MsSeries *series = run->series->len > 0 ? run->series->pdata[0] : NULL;

    return series && series->points->len > 0
               ? g_strjoin(" ", ms_format_figure(ms_series_find_median(series)).text, series->unit,
                           NULL)
               : NULL;
}

static void add_row(MsTable *table, const MsTestVerdict *verdict)
{
    const MsErrors *errors = verdict->run->errors;

    ms_table_add_row(table);
    ms_table_add(table, verdict->part->name);
    ms_table_add_detailed(table, verdict->headline, "", NULL)->tone = verdict->tone;
    if (errors->bytes_tested == 0)
        return;
    ms_table_add(table, ms_format_size((double)errors->bytes_tested).text);
    ms_table_add(table, ms_format_duration(MAX(floor(errors->seconds), 1)).text);
    ms_table_take(table, describe_rate(verdict->run));
}

MsTable *ms_tabulate_verdicts(const MsAssessment *assessment)
{
    static const char *const headings[] = {N_("Memory"), N_("Verdict"), N_("Checked"), N_("Time"),
                                           N_("Throughput")};
    MsTable *table = ms_table_new(2);

    ms_table_add_row(table);
    for (gsize i = 0; i < G_N_ELEMENTS(headings); i++)
        ms_table_add(table, _(headings[i]));
    MS_EACH_IN (const MsRun, run, assessment->result.runs)
        MS_EACH (MsTestVerdict, verdict, assessment->verdicts)
            if (verdict->run == run)
                add_row(table, verdict);
    return table;
}
