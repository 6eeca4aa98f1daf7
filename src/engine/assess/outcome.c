#include "engine/assess/outcome.h"

#include <glib/gi18n.h>

/* Memory that was left out may hold any number of faults. */
#define LEAST_TELLING_SHARE 0.5

MsExtent ms_run_tested_seconds(const MsRun *run)
{
    g_autoptr(MsOptions) options = ms_run_load_options(run);
    /* Earlier releases kept only the time of the whole run. */
    double seconds = run->errors->seconds > 0 ? run->errors->seconds : run->seconds * 1.001;

    return (MsExtent){seconds, options ? ms_options_seconds(options, "duration", 0) : 0};
}

MsExtent ms_run_tested_iterations(const MsRun *run)
{
    g_autoptr(MsOptions) options = ms_run_load_options(run);

    return (MsExtent){(double)run->errors->iterations,
                      options ? (double)ms_options_number(options, "iterations", 0) : 0};
}

gboolean ms_run_tested_sliver(const MsRun *run)
{
    return run->errors->share < LEAST_TELLING_SHARE;
}

MsOutcome ms_run_outcome(const MsRun *run)
{
    gboolean empty =
        run->errors ? run->errors->verdict == MS_VERDICT_NOT_TESTED : ms_run_count_points(run) == 0;
    MsExtent seconds = run->errors ? ms_run_tested_seconds(run) : (MsExtent){0};

    if (run->status == MS_STATUS_FAILED || empty)
        return MS_OUTCOME_NOTHING;
    return run->status == MS_STATUS_COMPLETE && seconds.done >= seconds.wanted
               ? MS_OUTCOME_WHOLE
               : MS_OUTCOME_CUT_SHORT;
}

gboolean ms_run_has_problem(const MsRun *run)
{
    for (guint i = 0; i < run->findings->len; i++)
        if (((const MsRemark *)run->findings->pdata[i])->severity == MS_SEVERITY_PROBLEM)
            return TRUE;
    return FALSE;
}

gboolean ms_run_saw_ecc_errors(const MsRun *run)
{
    return ms_remarks_find(run->findings, MS_FINDING_CORRECTED_ERRORS) ||
           ms_remarks_find(run->findings, MS_FINDING_UNCORRECTED_ERRORS);
}
