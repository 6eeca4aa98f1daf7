#include "engine/suites/suite.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/run/ensemble.h"

#define USUAL_SECONDS 6

static void clear_step(gpointer step)
{
    ms_options_free(((MsStep *)step)->options);
}

MsSuite *ms_suite_new(const char *name)
{
    MsSuite *suite = g_new(MsSuite, 1);

    *suite = (MsSuite){g_utf8_make_valid(name, -1),
                       g_strdup(""),
                       g_strdup(""),
                       g_array_new(FALSE, FALSE, sizeof(MsStep)),
                       .skipped = ms_records_new(),
                       .limits = ms_records_new()};
    g_array_set_clear_func(suite->steps, clear_step);
    return suite;
}

MsSuite *ms_suite_copy(const MsSuite *suite)
{
    MsSuite *copy = ms_suite_new(suite->name);

    ms_set_text(&copy->label, suite->label);
    ms_set_text(&copy->note, suite->note);
    MS_EACH (MsStep, step, suite->steps) {
        MsStep own = *step;

        own.options = ms_options_copy(step->options);
        g_array_append_val(copy->steps, own);
    }
    ms_records_add_copies(copy->skipped, suite->skipped);
    ms_records_add_copies(copy->limits, suite->limits);
    copy->is_too_close = suite->is_too_close;
    copy->plan_devices = suite->plan_devices;
    copy->gpu_test = suite->gpu_test;
    copy->starts_before_devices = suite->starts_before_devices;
    copy->effort = suite->effort;
    copy->seconds = suite->seconds;
    copy->planned_seconds = suite->planned_seconds;
    return copy;
}

void ms_suite_free(MsSuite *suite)
{
    g_free(suite->name);
    g_free(suite->label);
    g_free(suite->note);
    g_array_unref(suite->steps);
    g_ptr_array_unref(suite->skipped);
    g_ptr_array_unref(suite->limits);
    g_free(suite);
}

MsStep *ms_suite_add(MsSuite *suite, MsOptions *options)
{
    MsStep step = {options, .seconds = ms_options_seconds(options, "duration", USUAL_SECONDS)};
    g_autoptr(MsOptions) companion = ms_plan_companion(options);
    const MsTest *test = companion ? companion->test : options->test;

    if (test->device && !suite->gpu_test)
        suite->gpu_test = test->id;
    g_array_append_val(suite->steps, step);
    return &g_array_index(suite->steps, MsStep, suite->steps->len - 1);
}

MsStep *ms_suite_add_test(MsSuite *suite, const char *test, ...)
{
    MsOptions *options = ms_options_new(ms_test_find(test, NULL));
    va_list settings;

    va_start(settings, test);
    for (const char *name; (name = va_arg(settings, const char *));)
        if (!ms_options_set(options, name, va_arg(settings, const char *), NULL))
            g_critical("The suite %s gives %s an invalid %s", suite->name, test, name);
    va_end(settings);
    return ms_suite_add(suite, options);
}

MsSkip *ms_suite_skip(MsSuite *suite, const char *test, const char *reason)
{
    MsSkip *skip = ms_record_new(&ms_skip_type);

    skip->test = g_strdup(test);
    skip->reason = g_strdup(reason);
    g_ptr_array_add(suite->skipped, skip);
    return skip;
}
