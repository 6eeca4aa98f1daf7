#include "engine/suites/repeat.h"

#include "engine/base/each.h"
#include "engine/run/companion.h"
#include "engine/suites/built-in.h"
#include "engine/suites/suite-line.h"

#include <glib/gi18n.h>

static void add_repeat(MsSuite *suite, const MsResult *result, const MsRun *run, MsOptions *options)
{
    MsStep *step = ms_suite_add(suite, options);

    ms_options_set(options, "seed", "random", NULL);
    step->seconds = run->seconds > 0 ? run->seconds : step->seconds;
    if (g_ptr_array_find(result->overview, run, NULL))
        step->part = MS_SUITE_PART_OVERVIEW;
}

/* A companion is run again by the test that asks for it, which comes just before it. */
static gboolean is_companion(const MsSuite *suite, const MsOptions *options)
{
    const MsOptions *last = suite->steps->len
                                ? g_array_index(suite->steps, MsStep, suite->steps->len - 1).options
                                : NULL;
    g_autoptr(MsOptions) companion = last ? ms_plan_companion(last) : NULL;

    return companion && companion->test == options->test &&
           g_variant_equal(ms_options_value(companion, "duration"),
                           ms_options_value(options, "duration"));
}

/* This machine may be able to do what that one could not. */
static void retry_skipped(MsSuite *suite, const GPtrArray *skipped)
{
    for (guint i = 0; skipped && i < skipped->len; i++) {
        const MsSkip *skip = skipped->pdata[i];
        const MsTest *test = skip->test ? ms_test_find(skip->test, NULL) : NULL;

        if (test && ms_code_find(skip->code) == MS_FINDING_BROKEN_DRIVER)
            suite->gpu_test = test->id; /* so the drivers are asked again */
        else if (!skip->request || !ms_suite_add_line(suite, skip->request, 0, NULL))
            g_ptr_array_add(suite->skipped, ms_record_copy(skip));
    }
}

void ms_suite_add_repeats(MsSuite *suite, const MsResult *result)
{
    MS_EACH_IN (const MsRun, run, result->runs) {
        const MsTest *test = ms_run_find_test(run);
        g_autoptr(MsOptions) options = test ? ms_options_new(test) : NULL;

        if (!options)
            ms_suite_skip(suite, run->test, _("This release of Memscope has no such test"));
        else if (g_variant_n_children(run->options) == 0 || !ms_options_load(options, run->options))
            ms_suite_skip(suite, run->test,
                          _("Its options are not recorded, or are not valid here"));
        else if (!is_companion(suite, options))
            add_repeat(suite, result, run, g_steal_pointer(&options));
    }
    retry_skipped(suite, ms_result_skipped(result));
    if (ms_result_lacks_runs(result))
        ms_suite_skip(suite, result->name,
                      _("The repeated result lacks some of its runs; run the suite’s own file to "
                        "get them all"));
}

MsSuite *ms_suite_new_repeating(const MsResult *result)
{
    const char *name = result->name ? result->name : "";
    MsSuite *suite;

    /* Its runs would leave the same gaps again. */
    if (ms_built_in_suite_find(name) && (ms_result_lacks_runs(result) || ms_result_skipped(result)))
        return ms_suite_new_built_in(name,
                                     ((const MsRun *)result->runs->pdata[0])->suite->duration);
    suite = ms_suite_new(name);
    ms_suite_add_repeats(suite, result);
    return suite;
}
