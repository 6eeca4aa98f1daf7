#include "engine/report/cards.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/report/verdict.h"
#include "engine/run/ensemble.h"

#include <glib/gi18n.h>
#include <math.h>

static const MsRun *first_run(const MsAssessment *assessment)
{
    return assessment->result.runs->pdata[0];
}

static gboolean is_lone_verdict(const MsAssessment *assessment)
{
    return !assessment->result.name && assessment->verdicts->len == 1;
}

static gboolean are_together(const MsAssessment *one, const MsAssessment *other)
{
    return is_lone_verdict(one) && is_lone_verdict(other) &&
           ms_runs_are_siblings(first_run(one), first_run(other));
}

guint ms_count_tested_together(const GPtrArray *assessments, guint first)
{
    guint end = first + 1;

    while (end < assessments->len &&
           are_together(assessments->pdata[end - 1], assessments->pdata[end]))
        end++;
    return end - first;
}

gboolean ms_card_needs_only_a_row(const MsAssessment *assessment)
{
    MS_EACH_IN (const MsRemark, remark, assessment->remarks)
        if (ms_remark_is_finding(remark) || remark->tone >= MS_TONE_WARNING)
            return FALSE;
    return assessment->state < MS_STATE_ATTENTION;
}

static void add_row(MsTable *table, const MsAssessment *assessment)
{
    const MsRun *run = first_run(assessment);
    g_autofree char *name = ms_name_gpu(ms_run_device_index(run), run->machine->device);
    g_autofree char *headline = ms_assessment_sum_up(assessment);

    ms_table_add_row(table);
    ms_table_add(table, name);
    ms_table_add_detailed(table, headline, "", NULL)->tone = assessment->tone;
    if (run->errors->bytes_tested == 0)
        return;
    ms_table_add(table, ms_format_size((double)run->errors->bytes_tested).text);
    ms_table_add(table, ms_format_duration(ceil(run->errors->seconds)).text);
}

MsTable *ms_tabulate_tested_cards(const GPtrArray *assessments, guint first, guint count)
{
    static const char *const headings[] = {N_("Device"), N_("Verdict"), N_("Checked"), N_("Time")};
    MsTable *table = ms_table_new(2);

    table->title = g_strdup_printf(_("%u GPUs, tested at the same time"), count);
    ms_table_add_row(table);
    for (gsize i = 0; i < G_N_ELEMENTS(headings); i++)
        ms_table_add(table, _(headings[i]));
    for (guint i = first; i < first + count; i++)
        add_row(table, assessments->pdata[i]);
    return table;
}
