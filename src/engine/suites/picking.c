#include "engine/suites/picking.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/model/arguments.h"
#include "engine/model/resolved.h"
#include "engine/suites/result.h"

#include <glib/gi18n.h>

MsOptions *ms_run_recall_options(const MsRun *run)
{
    g_auto(GStrv) words = NULL;

    if (ms_run_has_options(run))
        return ms_run_load_options(run);
    words = run->origin ? ms_arguments_split(run->origin[MS_ORIGIN_OPTIONS], NULL) : NULL;
    return words && g_str_equal(words[0], run->test) ? ms_arguments_parse_test(words, NULL, NULL)
                                                     : NULL;
}

char *ms_run_spell_setup(const MsRun *run)
{
    g_autoptr(MsOptions) options = ms_run_recall_options(run);

    if (!options)
        return g_strdup(run->test);
    for (const MsOption *const *option = options->set.options; *option; option++)
        if (!(*option)->defining)
            ms_options_set(options, (*option)->name, (*option)->fallback, NULL);
    return ms_arguments_spell(options);
}

/* "0-2" is "0,1,2". */
static gboolean mean_the_same(const char *one, const char *other)
{
    g_autoptr(GArray) these = ms_parse_index_list(one, NULL);
    g_autoptr(GArray) those = ms_parse_index_list(other, NULL);

    if (these && those)
        return these->len == those->len &&
               memcmp(these->data, those->data, these->len * sizeof(guint)) == 0;
    return g_ascii_strcasecmp(one, other) == 0;
}

/* What a word in place of a value stands for on the run's machine: "all" threads, a kind of core,
 * or a part of a device's name. */
static gboolean word_fits(const MsRun *run, const MsOption *option, const char *word,
                          const char *outcome)
{
    const MsMachine *machine = run->machine;
    g_autoptr(GArray) allowed =
        machine->allowed_cpus ? ms_parse_index_list(machine->allowed_cpus, NULL) : NULL;
    g_autofree char *pattern = g_regex_escape_string(word, -1);

    if (option->names_devices)
        return !ms_matches("^\\d+$", word) && ms_matches(pattern, machine->device->name);
    if (option->type == MS_OPTION_COUNT)
        return g_str_equal(word, "all") && allowed &&
               g_str_equal(outcome, ms_format_number(allowed->len).text);
    return g_strcmp0(word, ms_run_core_kind(run)) == 0;
}

static gboolean has_value(const MsRun *run, const MsOptions *asked, const MsOption *option,
                          const char *wanted)
{
    g_autofree char *typed = ms_options_format(asked, option->name);
    g_autoptr(GVariant) came_to = ms_run_option_came_to(run, option);
    g_autofree char *outcome = came_to ? ms_option_format(option, came_to) : NULL;

    return mean_the_same(typed, wanted) ||
           (outcome && (mean_the_same(outcome, wanted) || word_fits(run, option, wanted, outcome)));
}

static gboolean has_options(const MsRun *run, const MsOptions *wanted, const GPtrArray *given)
{
    g_autoptr(MsOptions) asked = ms_run_recall_options(run);

    MS_EACH_IN (const MsOption, option, given) {
        g_autofree char *value = ms_options_format(wanted, option->name);

        if (!asked || !has_value(run, asked, option, value))
            return FALSE;
    }
    return TRUE;
}

/* `varied` gathers "TEST OPTION" for each that some run has changed. Such an option is spelled even
 * at its default, or the words would pick those runs too. */
static char *spell_request(const MsRun *run, GHashTable *varied)
{
    g_autoptr(MsOptions) options = ms_run_recall_options(run);
    g_autofree char *setup = ms_run_spell_setup(run);
    g_autoptr(GString) request = g_string_new(setup);

    for (const MsOption *const *option = options ? options->set.options : NULL; option && *option;
         option++) {
        g_autofree char *key = g_strjoin(" ", run->test, (*option)->name, NULL);

        if (!(*option)->defining || (*option)->type == MS_OPTION_FLAG || !*(*option)->fallback)
            continue;
        if (!ms_options_is_default(options, (*option)->name))
            g_hash_table_add(varied, g_steal_pointer(&key));
        else if (g_hash_table_contains(varied, key))
            g_string_append_printf(request, " --%s %s", (*option)->name, (*option)->fallback);
    }
    return ms_one_line(request->str);
}

/* Of a request that begins with a test's id, as a chart's file name does, only that test is meant.
 */
static gboolean refuse(const GPtrArray *runs, const char *request, GError **error)
{
    g_autoptr(GHashTable) varied = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) meant = g_ptr_array_new(), setups = ms_texts_new();
    g_autofree char *list = NULL;

    MS_EACH_IN (MsRun, run, runs) {
        g_free(spell_request(run, varied));
        if (g_str_has_prefix(request, run->test))
            g_ptr_array_add(meant, run);
    }
    MS_EACH_IN (const MsRun, run, meant->len > 0 ? meant : runs)
        ms_texts_take_distinct(setups, spell_request(run, varied));
    list = ms_texts_join(setups, "\n  ");
    return ms_fail(error, MS_ERROR_USAGE, "%s\n  %s",
                   _("no run matches; give one of these, in quotes:"), list);
}

/* A test's id alone needs no declaration, so it also picks what another tool measured. */
static gboolean add_matches(const GPtrArray *runs, const char *request, GHashTable *picked,
                            GError **error)
{
    gboolean is_blank = ms_matches("^\\s*$", request), has_match = FALSE;
    g_auto(GStrv) words = is_blank ? NULL : ms_arguments_split(request, error);
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    g_autoptr(MsOptions) wanted =
        words && words[1] ? ms_arguments_parse_test(words, given, error) : NULL;

    if (is_blank)
        return refuse(runs, request, error);
    if (!words || (words[1] && !wanted))
        return FALSE;
    MS_EACH_IN (MsRun, run, runs) {
        if (g_ascii_strcasecmp(run->test, words[0]) == 0 && has_options(run, wanted, given)) {
            g_hash_table_add(picked, run);
            has_match = TRUE;
        }
    }
    return has_match || refuse(runs, request, error);
}

GPtrArray *ms_runs_pick(const GPtrArray *runs, char *const *requests, GError **error)
{
    g_autoptr(GHashTable) picked = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    GPtrArray *copies;

    for (; *requests; requests++) {
        if (!add_matches(runs, *requests, picked, error)) {
            g_prefix_error(error, "“%s”: ", *requests);
            return NULL;
        }
    }
    copies = ms_runs_new();
    MS_EACH_IN (const MsResult, result, results) {
        gboolean is_whole = TRUE;

        MS_EACH_IN (const MsRun, run, result->runs)
            is_whole &= g_hash_table_contains(picked, run);
        MS_EACH_IN (const MsRun, run, result->runs)
            if (g_hash_table_contains(picked, run))
                g_ptr_array_add(copies, is_whole ? ms_run_copy(run) : ms_run_copy_alone(run));
    }
    return copies;
}
