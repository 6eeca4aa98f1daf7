#include "engine/suites/suite-file.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/formats/load.h"
#include "engine/formats/own-csv.h"
#include "engine/model/arguments.h"
#include "engine/run/ensemble.h"
#include "engine/suites/built-in.h"
#include "engine/suites/overview.h"
#include "engine/suites/rounds.h"

#include <glib/gi18n.h>

/* Far beyond any list that someone writes, so more is a wrong file. */
#define MOST_RUNS 1000

/* Someone who pastes a whole command means the same. */
static char **skip_command(char **words)
{
    if (words[0] && words[1] && g_str_has_suffix(words[0], "memscope-cli"))
        words++;
    return words[0] && words[1] && g_ascii_strcasecmp(words[0], "run") == 0 ? words + 1 : words;
}

static gboolean add_run(MsSuite *suite, char **words, guint line, GError **error)
{
    g_autoptr(MsOptions) options = ms_arguments_parse_test(words, NULL, error);

    if (!options)
        return FALSE;
    if (suite->steps->len >= MOST_RUNS)
        return ms_fail(error, MS_ERROR_USAGE, _("a suite holds at most %d runs; split it"),
                       MOST_RUNS);
    ms_suite_add(suite, g_steal_pointer(&options))->line = line;
    return TRUE;
}

static gboolean add_built_in(MsSuite *suite, char **words, GError **error)
{
    if (g_ascii_strcasecmp(words[0], MS_SUITE_OVERVIEW) != 0 || words[1] || suite->plan_devices)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("of the built-in suites only “overview” can be part of another, once and "
                         "without options"));
    ms_plan_cpu_overview(suite);
    suite->plan_devices = ms_plan_gpu_overviews;
    return TRUE;
}

/* `line` is its number, or 0 if it is from no file. The message does not name the line. */
static gboolean suite_add_line(MsSuite *suite, const char *line_text, guint line, GError **error)
{
    g_autofree char *text = g_strstrip(g_strdup(line_text));
    g_auto(GStrv) words = NULL;
    char **request;

    if (!*text || *text == '#')
        return TRUE;
    words = ms_arguments_split(text, error);
    if (!words)
        return FALSE;
    request = skip_command(words);
    return ms_built_in_suite_find(*request) ? add_built_in(suite, request, error)
                                            : add_run(suite, request, line, error);
}

static void add_repeat(MsSuite *suite, const MsResult *result, const MsRun *run, MsOptions *options)
{
    MsStep *step = ms_suite_add(suite, options);

    ms_options_set(options, "seed", "random", NULL);
    step->needs_gpu = run->machine->device && run->machine->device->type == MS_DEVICE_GPU;
    step->ensemble = g_intern_string(run->ensemble);
    step->seconds = run->seconds > 0 ? run->seconds : step->seconds;
    if (g_ptr_array_find(result->overview, run, NULL))
        step->part = MS_SUITE_PART_OVERVIEW;
    /* The run's time included its rounds. */
    step->seconds =
        MAX(step->seconds - ms_step_expect_rounds(step, suite->effort), step->seconds / 10);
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
        else if (!skip->request || !suite_add_line(suite, skip->request, 0, NULL))
            g_ptr_array_add(suite->skipped, ms_record_copy(skip));
    }
}

static void suite_add_repeats(MsSuite *suite, const MsResult *result)
{
    MS_EACH_IN (const MsRun, run, result->runs) {
        const MsTest *test = ms_run_find_test(run);
        g_autoptr(MsOptions) options = test ? ms_options_new(test) : NULL;

        if (!options)
            ms_suite_skip(suite, run->test, _("This release of Memscope has no such test"));
        else if (!ms_run_has_options(run) || !ms_options_load(options, run->options))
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
    const MsMembership *former = ((const MsRun *)result->runs->pdata[0])->suite;
    const char *name = result->name ? result->name : "";
    /* Its runs would leave the same gaps again. */
    gboolean is_planned_afresh =
        ms_built_in_suite_find(name) && (ms_result_lacks_runs(result) || ms_result_skipped(result));
    MsSuite *suite =
        is_planned_afresh ? ms_suite_new_built_in(name, former->duration) : ms_suite_new(name);

    suite->effort = former ? ms_rounds_spell_effort(former->effort) : NULL;
    suite->seconds = former ? former->duration : 0;
    if (!is_planned_afresh)
        suite_add_repeats(suite, result);
    return suite;
}

static gboolean add_lines(MsSuite *suite, const char *text, const char *name, GError **error)
{
    g_auto(GStrv) lines = ms_split_lines(text);
    g_autoptr(GError) problem = NULL;

    for (guint i = 0; lines[i]; i++)
        if (!suite_add_line(suite, lines[i], i + 1, &problem))
            return ms_fail(error, MS_ERROR_USAGE, _("In “%s”, line %u: %s"), name, i + 1,
                           problem->message);
    return suite->steps->len > 0 ||
           ms_fail(error, MS_ERROR_USAGE,
                   _("“%s” names no run; write one on each line, such as “cpu-latency --pages "
                     "small”"),
                   name);
}

static MsSuite *repeat(GBytes *contents, const char *path, MsSuite *suite, GError **error)
{
    g_autoptr(GPtrArray) runs = ms_load_bytes(contents, path, NULL, error);
    g_autoptr(GPtrArray) results = runs ? ms_results_from_runs(runs) : NULL;

    if (!results)
        return NULL;
    if (results->len == 1 && ((const MsResult *)results->pdata[0])->name)
        return ms_suite_new_repeating(results->pdata[0]);
    for (guint i = 0; i < results->len; i++)
        suite_add_repeats(suite, results->pdata[i]);
    return ms_suite_copy(suite);
}

/* Only a built-in suite has such a name in its results. */
static char *name_after_file(const char *path)
{
    g_autofree char *name = g_filename_display_basename(path);

    return g_strconcat(ms_built_in_suite_find(name) ? "./" : "", name, NULL);
}

static gboolean is_result(const char *text)
{
    return text[strspn(text, " \t\r\n")] == '{';
}

MsSuite *ms_suite_load(const char *path, GError **error)
{
    g_autoptr(GBytes) contents = ms_read_result_file(path, error);
    g_autofree char *text = contents ? ms_decode_file(contents, path, error) : NULL;
    g_autofree char *name = name_after_file(path);
    g_autoptr(MsSuite) suite = ms_suite_new(name);

    if (!text)
        return NULL;
    if (is_result(text))
        return repeat(contents, path, suite, error);
    if (ms_own_csv_find_separator(text))
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                    _("“%s” is a result as CSV, which records no options; repeat a JSON result"),
                    name);
    else if (strlen(text) > MS_LARGEST_TYPED_BYTES)
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                    _("“%s” is over 1 MiB, which is too long for a suite"), name);
    else if (add_lines(suite, text, name, error))
        return g_steal_pointer(&suite);
    return NULL;
}
