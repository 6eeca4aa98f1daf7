#include "engine/report/findings.h"

#include "engine/base/each.h"
#include "engine/report/table-text.h"

#include <glib/gi18n.h>

const char *ms_severity_title(MsSeverity severity)
{
    static const char *const titles[MS_N_SEVERITIES] = {
        [MS_SEVERITY_INFO] = N_("Finding"),
        [MS_SEVERITY_WARNING] = N_("Warning"),
        [MS_SEVERITY_PROBLEM] = N_("Problem"),
    };

    return _(titles[severity]);
}

char *ms_finding_describe_briefly(const MsRemark *finding)
{
    const char *text = finding->text ? finding->text : finding->code;

    return g_strdup_printf("%s: %s", ms_severity_title(finding->severity), text ? text : "");
}

char *ms_finding_describe(const MsRemark *finding)
{
    g_autofree char *brief = ms_finding_describe_briefly(finding);

    return g_strjoin(" ", brief, finding->advice && *finding->advice ? finding->advice : NULL,
                     NULL);
}

gboolean ms_findings_hold(const GPtrArray *findings, const MsRemark *finding)
{
    MS_EACH_IN (const MsRemark, known, findings)
        if (g_strcmp0(known->code, finding->code) == 0 &&
            g_strcmp0(known->text, finding->text) == 0)
            return TRUE;
    return FALSE;
}

GPtrArray *ms_findings_rank(const GPtrArray *findings)
{
    GPtrArray *ranked = g_ptr_array_new();

    for (guint severity = MS_N_SEVERITIES; severity-- > 0;)
        for (guint i = 0; i < findings->len; i++)
            if (((const MsRemark *)findings->pdata[i])->severity == severity)
                g_ptr_array_add(ranked, findings->pdata[i]);
    return ranked;
}

void ms_findings_append_text(const GPtrArray *findings, GString *out)
{
    g_autoptr(GPtrArray) ranked = ms_findings_rank(findings);

    for (guint i = 0; i < ranked->len; i++) {
        g_autofree char *words = ms_finding_describe(ranked->pdata[i]);

        ms_append_line(out, "", words);
    }
}

MsText ms_format_reading(double value)
{
    return ms_format_number(ms_round_significant(value, 4));
}

MsTable *ms_run_tabulate_traces(const MsRun *run)
{
    MsTable *table = ms_table_new(1);

    ms_table_add_row(table);
    ms_table_add(table, _("Sensor"));
    ms_table_add(table, _("Lowest"));
    ms_table_add(table, _("Highest"));
    MS_EACH_IN (const MsTrace, trace, run->traces) {
        double lowest, highest;

        if (!ms_trace_find_extremes(trace, &lowest, &highest))
            continue;
        ms_table_add_row(table);
        ms_table_add(table, trace->label);
        ms_table_take(table, g_strjoin(" ", ms_format_reading(lowest).text, trace->unit, NULL));
        ms_table_take(table, g_strjoin(" ", ms_format_reading(highest).text, trace->unit, NULL));
    }
    return table;
}
