#include "engine/assess/limits.h"

#include "engine/assess/figure-keys.h"
#include "engine/assess/fittings.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/gpu/inventory.h"
#include "engine/suites/overview.h"

#include <glib/gi18n.h>
#include <math.h>

char *ms_limit_format(double value, const char *unit)
{
    if (ms_unit_is_size(unit))
        return g_strdup(ms_format_size(value).text);
    return g_strjoin(" ", ms_format_number(ms_round_significant(value, 7)).text, unit, NULL);
}

/* Only a range that lies wholly on one side of the limit decides. */
static MsState compare_range(const MsLimit *limit, double low, double high)
{
    gboolean is_floor = limit->bound != MS_BOUND_AT_MOST;

    if (is_floor ? low >= limit->value : high <= limit->value)
        return MS_STATE_FINE;
    return (is_floor ? high < limit->value : low > limit->value) ? MS_STATE_FAULTY
                                                                 : MS_STATE_NOT_CHECKED;
}

static MsState judge_figure(const MsLimit *limit, const MsKeyFigure *figure)
{
    double doubt = figure->is_in_doubt ? MS_FACTOR_IF_IN_DOUBT : 1;

    return compare_range(limit, ms_key_figure_low(figure) / doubt,
                         ms_key_figure_high(figure) * doubt);
}

static MsState judge_fitting(const MsLimit *limit, const MsFitting *fitting,
                             const MsReading *reading)
{
    gboolean must_equal = limit->bound == MS_BOUND_EXPECT && fitting->is_exact;

    if (isinf(reading->high) && !(must_equal && reading->value > limit->value))
        return compare_range(limit, reading->low, reading->high);
    if (must_equal)
        return reading->value == limit->value ? MS_STATE_FINE : MS_STATE_FAULTY;
    /* A size is sold as anything in its range, so the ends are swapped and the kinder one counts.
     */
    return compare_range(limit, reading->high, reading->low);
}

static gboolean is_about(const MsLimit *limit, const MsKeyFigure *figure)
{
    return g_ascii_strcasecmp(limit->key, figure->key) == 0 &&
           g_strcmp0(limit->unit, figure->unit) == 0;
}

/* Lent until the next is added. */
static MsLimitCheck *add_check(MsAssessment *assessment, const MsLimit *limit, int device,
                               MsState state, gboolean is_given)
{
    MsLimitCheck check = {limit->bound, g_intern_string(limit->key),   g_intern_string(limit->unit),
                          limit->value, MAX(limit->part, MS_PART_RAM), device,
                          state,        .is_given = is_given};

    g_array_append_val(assessment->checks, check);
    return &g_array_index(assessment->checks, MsLimitCheck, assessment->checks->len - 1);
}

/* For one that is not fine. Takes `shown`, which is the value for people. */
static void explain(MsLimitCheck *check, const char *title, double value, char *shown)
{
    g_autofree char *taken = shown, *limit = ms_limit_format(check->limit, check->unit);

    check->text =
        g_strdup_printf(check->state != MS_STATE_FAULTY
                            ? _("%s is %s, too close to call against the limit of %s (%s).")
                        : check->bound == MS_BOUND_EXPECT ? _("%s is %s, not the expected %s (%s).")
                        : value < check->limit ? _("%s is %s, below the limit of %s (%s).")
                                               : _("%s is %s, above the limit of %s (%s)."),
                        title, taken, limit, check->key);
}

static void check_fitting(const MsLimit *limit, const MsFitting *fitting, MsAssessment *assessment)
{
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(MsReading));

    ms_fittings_read(assessment, readings);
    MS_EACH (MsReading, reading, readings) {
        MsLimitCheck *check;
        MsState state;

        if (reading->key != fitting->key)
            continue;
        state = judge_fitting(limit, fitting, reading);
        if (state == MS_STATE_NOT_CHECKED)
            continue;
        check = add_check(assessment, limit, reading->device, state, TRUE);
        if (state != MS_STATE_FINE)
            explain(check, _(fitting->title), reading->value,
                    ms_limit_format(reading->value, reading->unit));
    }
}

/* The RAM's latency is that of one NUMA node, and must not pass for a slow other. Bandwidths add up
 * instead. A node is measured too briefly for its close calls to count. */
static gboolean is_broken_by_node(const MsLimit *limit, const MsKeyFigure *figure)
{
    return figure->kin && figure->better == MS_BETTER_LOWER &&
           g_str_has_prefix(figure->key, limit->key) &&
           g_str_has_prefix(figure->key + strlen(limit->key), MS_KEY_OF_NODE) &&
           judge_figure(limit, figure) == MS_STATE_FAULTY;
}

static void check_figure(const MsLimit *limit, MsAssessment *assessment)
{
    MS_EACH (MsKeyFigure, figure, assessment->figures) {
        MsLimitCheck *check;

        if (!is_about(limit, figure) && !is_broken_by_node(limit, figure))
            continue;
        check = add_check(assessment, limit, figure->device, judge_figure(limit, figure), TRUE);
        if (check->state != MS_STATE_FINE)
            explain(check, figure->title, figure->value,
                    g_strjoin(" ", ms_key_figure_format(figure).text, _(figure->unit), NULL));
    }
}

static void add_gap(const MsLimit *limit, MsAssessment *assessment, int device)
{
    g_autofree char *value = ms_limit_format(limit->value, limit->unit);

    add_check(assessment, limit, device, MS_STATE_NOT_CHECKED, FALSE)->text = g_strdup_printf(
        _("The result gives no “%s” to hold against the limit of %s."), limit->key, value);
}

/* One card's pass must not stand for another that gave no figure. `covered` holds indices. */
static void add_gaps(const MsLimit *limit, MsAssessment *assessment, GHashTable *covered)
{
    const MsFitting *fitting = ms_fitting_find(limit->key);
    g_autoptr(GPtrArray) gpus = NULL;

    if (limit->part < MS_PART_GPU || (fitting && !fitting->is_of_each_gpu) ||
        g_hash_table_contains(covered, GINT_TO_POINTER(-1)))
        return;
    gpus = ms_assessment_list_gpus(assessment);
    MS_EACH_IN (const MsPartState, gpu, gpus)
        if (!(limit->part == MS_PART_LINK && gpu->device->shares_ram) &&
            g_hash_table_add(covered, GINT_TO_POINTER(gpu->index)))
            add_gap(limit, assessment, gpu->index);
}

static void check_limit(const MsLimit *limit, MsAssessment **assessments, guint count)
{
    const MsFitting *fitting = ms_fitting_find(limit->key);
    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < count; i++) {
        const GArray *checks = assessments[i]->checks;
        guint first = checks->len;

        if (fitting)
            check_fitting(limit, fitting, assessments[i]);
        else
            check_figure(limit, assessments[i]);
        for (guint j = first; j < checks->len; j++)
            g_hash_table_add(covered,
                             GINT_TO_POINTER(g_array_index(checks, MsLimitCheck, j).device));
    }
    for (guint i = 0; i < count; i++)
        add_gaps(limit, assessments[i], covered);
    if (g_hash_table_size(covered) == 0)
        add_gap(limit, assessments[count - 1], -1);
}

void ms_limits_check(const GPtrArray *limits, MsAssessment **assessments, guint count)
{
    MS_EACH_IN (const MsLimit, limit, limits)
        if (limit->key)
            check_limit(limit, assessments, count);
}

static gboolean is_too_close(const MsRun *run, const GPtrArray *limits)
{
    g_autoptr(GArray) figures = g_array_new(FALSE, FALSE, sizeof(MsKeyFigure));

    ms_key_figures_add(figures, run);
    MS_EACH_IN (const MsLimit, limit, limits)
        MS_EACH (MsKeyFigure, figure, figures)
            if (is_about(limit, figure) && judge_figure(limit, figure) == MS_STATE_NOT_CHECKED)
                return TRUE;
    return FALSE;
}

static gboolean plans_figure(const MsSuite *plan, const MsLimit *limit)
{
    MS_EACH (MsStep, step, plan->steps)
        if (ms_options_foresee_figure(step->options, limit->key).unit)
            return TRUE;
    return FALSE;
}

/* A machine that has lost its GPUs or a socket is no mistake in the file, and gets its result. */
static gboolean may_lack_hardware(const MsSuite *suite, const MsLimit *limit)
{
    g_autoptr(GPtrArray) gpus = suite->plan_devices ? ms_overview_list_gpus() : NULL;

    return limit->part >= MS_PART_GPU ? gpus && gpus->len == 0
                                      : strstr(limit->key, MS_KEY_OF_NODE) != NULL;
}

gboolean ms_suite_set_limits(MsSuite *suite, const GPtrArray *limits, GCancellable *cancellable,
                             GError **error)
{
    g_autoptr(MsSuite) plan = ms_suite_copy(suite);

    if (plan->plan_devices) {
        if (!ms_inventory_load(cancellable))
            return TRUE;
        plan->plan_devices(plan);
    }
    MS_EACH_IN (const MsLimit, limit, limits) {
        if (!ms_fitting_find(limit->key) && !plans_figure(plan, limit) &&
            !may_lack_hardware(suite, limit))
            return ms_fail(error, MS_ERROR_USAGE,
                           _("line %u: this suite does not measure “%s”; remove the line, or run a "
                             "suite that does"),
                           (guint)limit->line, limit->key);
        g_ptr_array_add(suite->limits, ms_record_copy(limit));
    }
    suite->is_too_close = is_too_close;
    return TRUE;
}
