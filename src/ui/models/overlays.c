#include "ui/models/overlays.h"

#include "engine/base/each.h"
#include "engine/formats/load.h"

#include <gio/gio.h>

#define REFERENCES_FOLDER "/org/memscope/Memscope/references/"

typedef enum {
    UNLIKE,
    SAME_AXES,
    SAME_TEST,
    SAME_OPTIONS,
} Likeness;

static int count_like_axes(const MsTest *test, const MsSeries *series)
{
    const MsUnit *unit = ms_unit_find(series->unit);

    return ((test->y.unit != NULL) == (series->y_unit != NULL)) +
           (test->x.unit == ms_unit_find(series->x_unit)) + (test->value.unit == unit) +
           (test->value.unit->quantity == unit->quantity);
}

const MsTest *ms_run_find_home(const MsRun *run)
{
    const MsTest *home = ms_run_find_test(run);

    if (home && (home->shape == MS_SHAPE_VERDICT || !run->errors))
        return home;
    home = NULL;
    for (const MsTest *const *test = ms_tests(); *test; test++)
        if (((*test)->shape == MS_SHAPE_VERDICT) == (run->errors != NULL) && !(*test)->has_steps &&
            (!home || (run->series->len > 0 && count_like_axes(*test, run->series->pdata[0]) >
                                                   count_like_axes(home, run->series->pdata[0]))))
            home = *test;
    return home;
}

gboolean ms_tests_share_axes(const MsTest *a, const MsTest *b)
{
    return a->x.unit == b->x.unit && a->y.unit == b->y.unit && a->value.unit == b->value.unit;
}

static gboolean measures_the_same(const MsRun *run, const MsOptions *options)
{
    g_autoptr(MsOptions) own = ms_run_load_options(run);

    for (const MsOption *const *option = options->set.options; own && *option; option++)
        if ((*option)->defining && !g_variant_equal(ms_options_value(own, (*option)->name),
                                                    ms_options_value(options, (*option)->name)))
            return FALSE;
    return own != NULL;
}

static Likeness judge(const MsRun *run, const MsOptions *options)
{
    const MsTest *home = ms_run_find_home(run);

    if (home != options->test)
        return ms_tests_share_axes(home, options->test) ? SAME_AXES : UNLIKE;
    return measures_the_same(run, options) ? SAME_OPTIONS : SAME_TEST;
}

GPtrArray *ms_result_pick_overlays(const MsResult *result, const MsOptions *options)
{
    GPtrArray *picked = g_ptr_array_new();
    Likeness best = SAME_AXES;

    for (guint i = 0; i < result->runs->len; i++) {
        Likeness likeness = judge(result->runs->pdata[i], options);

        if (likeness > best)
            g_ptr_array_set_size(picked, 0);
        best = MAX(best, likeness);
        if (likeness == best)
            g_ptr_array_add(picked, result->runs->pdata[i]);
    }
    return picked;
}

static int compare_labels(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const MsRun *const *)a)->label, (*(const MsRun *const *)b)->label);
}

static const GPtrArray *get_references(void)
{
    static GPtrArray *runs;
    g_auto(GStrv) names = runs ? NULL : g_resources_enumerate_children(REFERENCES_FOLDER, 0, NULL);

    if (runs)
        return runs;
    runs = ms_runs_new();
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_strconcat(REFERENCES_FOLDER, *name, NULL);
        g_autoptr(GBytes) bytes = g_resources_lookup_data(path, 0, NULL);

        g_ptr_array_extend_and_steal(runs, ms_load_bytes(bytes, *name, NULL, NULL));
    }
    g_ptr_array_sort(runs, compare_labels);
    return runs;
}

GMenuModel *ms_references_menu(const MsTest *test)
{
    GMenu *menu = g_menu_new();

    MS_EACH_IN (const MsRun, run, get_references()) {
        g_autofree char *action = g_strconcat("win.reference::", run->id, NULL);

        if (ms_tests_share_axes(ms_run_find_test(run), test))
            g_menu_append(menu, run->label, action);
    }
    return G_MENU_MODEL(menu);
}

const MsRun *ms_references_find(const char *id)
{
    MS_EACH_IN (const MsRun, run, get_references())
        if (g_str_equal(run->id, id))
            return run;
    return NULL;
}
