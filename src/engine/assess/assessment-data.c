#include "engine/assess/assessment-data.h"

#include "engine/base/dict.h"
#include "engine/base/each.h"

#define DIGITS 6

static void set_device(GVariant **entry, int index)
{
    if (index >= 0)
        ms_dict_set_count(entry, "device", (guint64)index);
}

/* `part` may be NULL. */
static GVariant *start_entry(const MsPartState *part)
{
    GVariant *entry = ms_dict_new();

    ms_dict_set_text(&entry, "part", part ? ms_part_names[part->part] : NULL);
    set_device(&entry, part ? part->index : -1);
    return entry;
}

static GVariant *part_to_dict(const MsAssessment *assessment, const MsPartState *part)
{
    g_autoptr(GPtrArray) codes = g_ptr_array_new();
    GVariant *entry = start_entry(part);

    MS_EACH_IN (const MsRemark, remark, assessment->remarks)
        if (remark->about == part && remark->code &&
            !g_ptr_array_find_with_equal_func(codes, remark->code, g_str_equal, NULL))
            g_ptr_array_add(codes, remark->code);
    ms_dict_set_text(&entry, "pci", part->device ? part->device->pci : NULL);
    ms_dict_set_text(&entry, "state", ms_states[part->state].name);
    ms_dict_set(&entry, "remarks",
                g_variant_new_strv((const char *const *)codes->pdata, codes->len));
    return entry;
}

static GVariant *remark_to_dict(const MsRemark *remark)
{
    GVariant *entry = start_entry(remark->about);

    ms_dict_set_text(&entry, "code", remark->code);
    ms_dict_set_text(&entry, "state", remark->state ? ms_states[remark->state].name : NULL);
    ms_dict_set_text(&entry, "text", remark->text);
    ms_dict_set_text(&entry, "advice", remark->advice);
    return entry;
}

static GVariant *figure_to_dict(const MsKeyFigure *figure)
{
    GVariant *entry = ms_dict_new();

    ms_dict_set_text(&entry, "key", figure->key);
    set_device(&entry, figure->device);
    ms_dict_set(&entry, "value", g_variant_new_double(figure->value));
    ms_dict_set_text(&entry, "unit", figure->unit);
    ms_dict_set(&entry, "low",
                g_variant_new_double(ms_round_significant(ms_key_figure_low(figure), DIGITS)));
    ms_dict_set(&entry, "high",
                g_variant_new_double(ms_round_significant(ms_key_figure_high(figure), DIGITS)));
    ms_dict_set(&entry, "uncertain", g_variant_new_boolean(figure->uncertain));
    return entry;
}

static GVariant *check_to_dict(const MsLimitCheck *check)
{
    GVariant *entry = start_entry(&(MsPartState){.part = check->part, .index = check->device});

    ms_dict_set_text(&entry, "key", check->key);
    ms_dict_set_text(&entry, "bound", ms_bound_names[check->bound]);
    ms_dict_set(&entry, "limit", g_variant_new_double(check->limit));
    ms_dict_set_text(&entry, "unit", check->unit);
    ms_dict_set_text(&entry, "state", ms_states[check->state].name);
    ms_dict_set_text(&entry, "text", check->text);
    return entry;
}

GVariant *ms_limit_checks_to_list(const GArray *checks)
{
    g_autoptr(GPtrArray) list = ms_values_new();

    MS_EACH (MsLimitCheck, check, checks)
        g_ptr_array_add(list, check_to_dict(check));
    return ms_list_new(list);
}

static GVariant *assessment_to_dict(const MsAssessment *assessment)
{
    g_autoptr(GPtrArray) parts = ms_values_new(), remarks = ms_values_new(),
                         figures = ms_values_new();
    GVariant *entry = ms_dict_new();

    MS_EACH_IN (const MsPartState, part, assessment->parts)
        g_ptr_array_add(parts, part_to_dict(assessment, part));
    MS_EACH_IN (const MsRemark, remark, assessment->remarks)
        g_ptr_array_add(remarks, remark_to_dict(remark));
    MS_EACH (MsKeyFigure, figure, assessment->figures)
        g_ptr_array_add(figures, figure_to_dict(figure));
    ms_dict_set_text(&entry, "result", assessment->result.id);
    ms_dict_set_text(&entry, "state", ms_states[assessment->state].name);
    ms_dict_set(&entry, "parts", ms_list_new(parts));
    ms_dict_set(&entry, "remarks", ms_list_new(remarks));
    ms_dict_set(&entry, "figures", ms_list_new(figures));
    if (assessment->checks->len > 0)
        ms_dict_set(&entry, "limits", ms_limit_checks_to_list(assessment->checks));
    return entry;
}

GVariant *ms_assessments_to_list(const GPtrArray *assessments)
{
    g_autoptr(GPtrArray) list = ms_values_new();

    MS_EACH_IN (const MsAssessment, assessment, assessments)
        g_ptr_array_add(list, assessment_to_dict(assessment));
    return ms_list_new(list);
}

/* Its own run; else the last of its part, or of any. A broken limit on a test for errors would read
 * as that test's fault, so a measurement is preferred. */
static MsRun *find_bearer(const MsAssessment *assessment, const MsRemark *remark)
{
    MsRun *best = NULL;
    int best_rank = 0;

    MS_EACH_IN (MsRun, run, assessment->result.runs) {
        gboolean is_of_part = ms_run_part(run) == remark->about->part &&
                              ms_run_device_index(run) == remark->about->index;
        int rank = run == remark->run ? 4 : 2 * is_of_part + !run->errors;

        if (rank >= best_rank) {
            best = run;
            best_rank = rank;
        }
    }
    return best;
}

void ms_runs_record_what_suites_tell(GPtrArray *runs)
{
    g_autoptr(GPtrArray) assessments = ms_assess_runs(runs);

    MS_EACH_IN (const MsAssessment, assessment, assessments) {
        MS_EACH_IN (const MsRemark, remark, assessment->remarks) {
            MsRemark *finding;

            if (remark->state < MS_STATE_ATTENTION ||
                (remark->run && ms_code_find(remark->code) != MS_OUTCOME_BARELY_TESTED))
                continue;
            finding = ms_record_new(&ms_finding_type);
            finding->code = g_strdup(remark->code);
            finding->severity = MS_SEVERITY_WARNING;
            ms_run_put_remark(find_bearer(assessment, remark), finding);
        }
    }
}
