#include "engine/compare/differences.h"

#include "engine/assess/verdict.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/compare/machine-changes.h"
#include "engine/curves/peaks.h"
#include "engine/model/resolved.h"

#define TELLING_PAGE_SHARE 0.3

static void add_if_different(GStrvBuilder *lines, const char *name, const char *old,
                             const char *new)
{
    g_autofree char *line =
        g_strdup_printf("%s: %s → %s", name, old && *old ? old : "–", new &&*new ? new : "–");
    g_autofree char *clean = ms_one_line(line);

    if (g_strcmp0(old, new) != 0)
        g_strv_builder_add(lines, clean);
}

static gboolean leaves_choice_open(const char *value)
{
    return !value || !*value || g_str_equal(value, "auto") || g_str_equal(value, "all");
}

static MsLikeness compare_option(const MsOption *option, const MsRun *baseline, const MsRun *run)
{
    g_autofree char *old = ms_run_format_option(baseline, option),
                    *new = ms_run_format_option(run, option);
    g_autoptr(GVariant) old_outcome = ms_run_option_came_to(baseline, option);
    g_autoptr(GVariant) new_outcome = ms_run_option_came_to(run, option);
    gboolean both_say = old_outcome && new_outcome;
    /* A run that broke before it chose might have come to what the other did. */
    gboolean never_chose = (option->names_devices || option->resolved_as) && !new_outcome &&
                           ms_run_reach(run) == MS_REACH_NOTHING;

    if (both_say && g_variant_equal(old_outcome, new_outcome))
        return MS_ALIKE_AS_RUN;
    if (g_strcmp0(old, new) != 0)
        return never_chose && (leaves_choice_open(old) || leaves_choice_open(new))
                   ? MS_ALIKE_AS_ASKED
                   : MS_UNLIKE;
    return both_say ? MS_ALIKE_AS_ASKED : MS_ALIKE_AS_RUN;
}

static void compare_outcomes(GStrvBuilder *lines, const MsOption *option, const MsRun *baseline,
                             const MsRun *run)
{
    g_autoptr(GVariant) old = ms_run_option_came_to(baseline, option);
    g_autoptr(GVariant) new = ms_run_option_came_to(run, option);

    if (old && new &&g_variant_is_of_type(old, G_VARIANT_TYPE_STRING) &&
        g_variant_is_of_type(new, G_VARIANT_TYPE_STRING))
        add_if_different(lines, option->name, g_variant_get_string(old, NULL),
                         g_variant_get_string(new, NULL));
}

static void compare_options(GStrvBuilder *lines, const MsRun *baseline, const MsRun *run)
{
    const MsTest *test = ms_run_find_test(run);

    for (const MsOption *const *option = test ? test->options : NULL; option && *option; option++) {
        g_autofree char *old = ms_run_format_option(baseline, *option);
        g_autofree char *new = ms_run_format_option(run, *option);

        if (!(*option)->incidental && compare_option(*option, baseline, run) == MS_UNLIKE)
            add_if_different(lines, (*option)->name, old, new);
        else if ((*option)->names_api)
            compare_outcomes(lines, *option, baseline, run);
    }
}

static void compare_machines(GStrvBuilder *lines, const MsRun *baseline, const MsRun *run)
{
    g_autoptr(GArray) changes = ms_machine_changes_new();

    ms_machine_changes_add(changes, baseline->machine, run->machine);
    MS_EACH (MsMachineChange, change, changes) {
        g_autofree char *name = g_strjoin(" ", change->key, change->slot, NULL);

        add_if_different(lines, name, change->old, change->new);
    }
}

gboolean ms_methods_differ(const MsRun *baseline, const MsRun *run)
{
    return baseline->method && run->method && baseline->method != run->method;
}

/* Both asked for the same pages, but the system may have granted others. */
static void compare_pages(GStrvBuilder *lines, const MsRun *baseline, const MsRun *run)
{
    double old = ms_run_huge_page_share(baseline), new = ms_run_huge_page_share(run);
    g_autofree char *before = g_strdup_printf("%.0f%%", 100 * old);
    g_autofree char *after = g_strdup_printf("%.0f%%", 100 * new);

    if (old >= 0 && new >= 0 && ABS(new - old) > TELLING_PAGE_SHARE)
        add_if_different(lines, "huge_page_share", before, after);
}

static void compare_setups(GStrvBuilder *lines, const MsRun *baseline, const MsRun *run)
{
    g_autofree char *old_method = g_strdup_printf("%u", baseline->method);
    g_autofree char *new_method = g_strdup_printf("%u", run->method);
    gboolean same_test = g_str_equal(baseline->test, run->test);

    add_if_different(lines, "test", baseline->test, run->test);
    if (same_test && ms_methods_differ(baseline, run))
        add_if_different(lines, "method", old_method, new_method);
    if (same_test && ms_run_has_options(baseline) && ms_run_has_options(run))
        compare_options(lines, baseline, run);
    compare_pages(lines, baseline, run);
    if (ms_run_core_kind(baseline) && ms_run_core_kind(run))
        add_if_different(lines, "core_kind", ms_run_core_kind(baseline), ms_run_core_kind(run));
}

GStrv ms_list_setup_differences(const MsRun *baseline, const MsRun *run)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();

    compare_setups(lines, baseline, run);
    return g_strv_builder_end(lines);
}

GStrv ms_list_differences(const MsRun *baseline, const MsRun *run)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();

    compare_setups(lines, baseline, run);
    compare_machines(lines, baseline, run);
    return g_strv_builder_end(lines);
}

static gboolean has_peak(const MsRun *run)
{
    for (guint i = 0; i < run->series->len; i++)
        if (ms_series_find_share(run, run->series->pdata[i]).peak > 0)
            return TRUE;
    return FALSE;
}

/* Whether the run knew what such a finding is drawn from. */
static gboolean could_raise(const MsRun *run, MsNeeds needs)
{
    const MsDevice *device = run->machine->device;

    switch (needs) {
    case MS_NEEDS_MODULES:
        return run->machine->modules->len > 0;
    case MS_NEEDS_SENSORS:
        return run->traces->len > 0;
    case MS_NEEDS_PEAK:
        return has_peak(run);
    case MS_NEEDS_LINK:
        return device && device->link_peak > 0;
    case MS_NEEDS_LOADED_LINK:
        return device && device->link_under_load;
    case MS_NEEDS_NOTHING:
        break;
    }
    return TRUE;
}

gboolean ms_finding_is_news(const MsRemark *finding, const MsRun *baseline)
{
    MS_EACH_IN (const MsRemark, old, baseline->findings)
        if (g_strcmp0(old->code, finding->code) == 0)
            return ms_remark_state(old) < ms_remark_state(finding);
    return could_raise(baseline, ms_remark_info(finding)->needs);
}

MsLikeness ms_runs_likeness(const MsRun *baseline, const MsRun *run)
{
    const MsTest *test = ms_run_find_test(run);
    MsLikeness likeness = MS_ALIKE_AS_RUN;

    if (!g_str_equal(baseline->test, run->test))
        return MS_UNLIKE;
    /* Without options there is only the label, which by default spells them out. */
    if (!test || !ms_run_has_options(baseline) || !ms_run_has_options(run))
        return ms_run_is_imported(run) || g_str_equal(baseline->label, run->label) ? likeness
                                                                                   : MS_UNLIKE;
    for (const MsOption *const *option = test->options; *option && likeness != MS_UNLIKE;
         option++) {
        MsLikeness own = (*option)->defining ? compare_option(*option, baseline, run) : likeness;

        likeness = MIN(likeness, own);
    }
    return likeness;
}

GStrv ms_list_unlike_options(const MsRun *baseline, const MsRun *run)
{
    const MsTest *test = ms_run_find_test(run);
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();

    if (!test || !ms_run_has_options(baseline) || !ms_run_has_options(run))
        return g_strv_builder_end(lines);
    for (const MsOption *const *option = test->options; *option; option++) {
        g_autofree char *old = ms_run_format_option(baseline, *option),
                        *new = ms_run_format_option(run, *option);

        if ((*option)->defining && compare_option(*option, baseline, run) == MS_UNLIKE)
            add_if_different(lines, (*option)->name, old, new);
    }
    return g_strv_builder_end(lines);
}
