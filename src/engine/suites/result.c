#include "engine/suites/result.h"

#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/base/file.h"
#include "engine/suites/overview.h"

#include <glib/gi18n.h>

static void free_result(gpointer data)
{
    MsResult *result = data;

    g_ptr_array_unref(result->runs);
    g_ptr_array_unref(result->overview);
    g_free(result);
}

static MsResult *add_result(GPtrArray *results, const MsRun *first)
{
    const MsMembership *suite = first->suite && first->suite->id ? first->suite : NULL;
    MsResult *result = g_new(MsResult, 1);

    *result = (MsResult){first->id, NULL, "", g_ptr_array_new(), g_ptr_array_new()};
    if (suite) {
        result->id = suite->id;
        result->name = suite->name ? suite->name : "";
        result->label = suite->label ? suite->label : "";
    }
    g_ptr_array_add(results, result);
    return result;
}

static gboolean holds_run(const MsResult *result, const MsRun *run)
{
    for (guint i = 0; i < result->runs->len; i++)
        if (g_str_equal(((const MsRun *)result->runs->pdata[i])->id, run->id))
            return TRUE;
    return FALSE;
}

/* Of runs that were made at once, the RAM's comes first and the cards' by index, whichever ended
 * first. */
static gboolean belongs_before(const MsRun *run, const MsRun *other)
{
    const MsDevice *device = run->machine->device, *other_device = other->machine->device;

    return run->ensemble && g_strcmp0(run->ensemble, other->ensemble) == 0 && other_device &&
           (!device || device->index < other_device->index);
}

/* A file that is named twice gives its suite twice. */
static void add_member(GPtrArray *results, GHashTable *suites, const MsRun *run)
{
    MsResult *result = g_hash_table_lookup(suites, run->suite->id);
    guint place;

    if (!result || holds_run(result, run)) {
        result = add_result(results, run);
        g_hash_table_insert(suites, run->suite->id, result);
    }
    place = result->runs->len;
    while (place > 0 && belongs_before(run, result->runs->pdata[place - 1]))
        place--;
    g_ptr_array_insert(result->runs, (int)place, (gpointer)run);
    if (g_strcmp0(run->suite->part, MS_SUITE_PART_OVERVIEW) == 0)
        g_ptr_array_add(result->overview, (gpointer)run);
}

GPtrArray *ms_results_from_runs(const GPtrArray *runs)
{
    GPtrArray *results = g_ptr_array_new_with_free_func(free_result);
    g_autoptr(GHashTable) suites = g_hash_table_new(g_str_hash, g_str_equal);

    MS_EACH_IN (const MsRun, run, runs) {
        if (run->suite && run->suite->id)
            add_member(results, suites, run);
        else
            g_ptr_array_add(add_result(results, run)->runs, (gpointer)run);
    }
    for (guint i = 0; i < results->len; i++)
        ms_overview_drop_unplaced(((MsResult *)results->pdata[i])->overview);
    return results;
}

const char *ms_suite_title(const char *name)
{
    static const char *const titles[][2] = {{MS_SUITE_OVERVIEW, N_("Overview")},
                                            {MS_SUITE_CHECK, N_("Check-up")},
                                            {MS_SUITE_REVIEW, N_("Review")},
                                            {MS_SUITE_TRIAL, N_("Trial")},
                                            {MS_SUITE_SEVERAL_GPUS, N_("Test of several GPUs")},
                                            {"", N_("Suite")}};

    for (gsize i = 0; i < G_N_ELEMENTS(titles); i++)
        if (g_str_equal(name, titles[i][0]))
            return _(titles[i][1]);
    return name;
}

char *ms_result_title(const MsResult *result)
{
    if (!result->name)
        return g_strdup(((const MsRun *)result->runs->pdata[0])->label);
    return g_strjoin(": ", ms_suite_title(result->name), *result->label ? result->label : NULL,
                     NULL);
}

/* A run's default label only spells out its options. */
const char *ms_result_given_label(const MsResult *result)
{
    const MsRun *first = result->runs->pdata[0];
    const char *asked = ms_dict_text(first->options, "label", "");

    return *ms_run_machine_label(first) || !*asked ? ms_run_machine_label(first) : first->label;
}

char *ms_result_name_machine(const MsResult *result)
{
    const MsRun *first = result->runs->pdata[0];

    if (*ms_result_given_label(result))
        return g_strdup(ms_result_given_label(result));
    if (first->origin && *first->origin[MS_ORIGIN_MACHINE])
        return g_strdup(first->origin[MS_ORIGIN_MACHINE]);
    return first->source ? ms_file_stem(first->source)
                         : g_strdup(first->machine->cpu ? first->machine->cpu : "");
}

const GPtrArray *ms_result_skipped(const MsResult *result)
{
    const MsRun *first = result->runs->pdata[0];

    return first->suite && first->suite->skipped->len > 0 ? first->suite->skipped : NULL;
}

gboolean ms_result_lacks_runs(const MsResult *result)
{
    const MsRun *last = result->runs->pdata[result->runs->len - 1];

    return last->suite && last->suite->planned > result->runs->len;
}
