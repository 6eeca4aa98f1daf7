#include "ui/models/suite-item.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/suites/suite-file.h"
#include "ui/models/signals.h"

G_DEFINE_FINAL_TYPE(MsSuiteItem, ms_suite_item, G_TYPE_OBJECT)

MsSuiteItem *ms_suite_item_new(MsSuite *suite)
{
    MsSuiteItem *item = g_object_new(MS_TYPE_SUITE_ITEM, NULL);

    item->suite = suite;
    return item;
}

MsSuiteItem *ms_suite_item_new_finished(const GPtrArray *runs)
{
    MsSuiteItem *item = g_object_new(MS_TYPE_SUITE_ITEM, NULL);

    item->state = MS_ITEM_FINISHED;
    g_ptr_array_extend_and_steal(item->runs, ms_run_items_new_finished(runs));
    return item;
}

const char *ms_suite_item_get_name(MsSuiteItem *item)
{
    return item->suite ? item->suite->name : ms_suite_item_get_result(item)->name;
}

MsRunItem *ms_suite_item_find_run(MsSuiteItem *item, const char *id)
{
    MS_EACH_IN (MsRunItem, run, item->runs)
        if (g_str_equal(run->run->id, id))
            return run;
    return NULL;
}

const MsResult *ms_suite_item_get_result(MsSuiteItem *item)
{
    g_autoptr(GPtrArray) started = g_ptr_array_new();

    MS_EACH_IN (const MsRunItem, run, item->runs)
        if (run->run->suite || !item->suite)
            g_ptr_array_add(started, run->run);
    g_clear_pointer(&item->results, g_ptr_array_unref);
    item->results = ms_results_from_runs(started);
    return item->results->len > 0 ? item->results->pdata[0] : NULL;
}

MsSuite *ms_suite_item_plan_again(MsSuiteItem *item)
{
    const MsResult *result = ms_suite_item_get_result(item);
    MsSuite *suite = item->suite ? ms_suite_copy(item->suite) : ms_suite_new_repeating(result);

    /* A trial's name and note are those of the setting, which is tried again. */
    if (result && ms_result_is_trial(result)) {
        const MsRun *first = result->runs->pdata[0];

        ms_set_text(&suite->label, result->label);
        ms_set_text(&suite->note, first->suite->note ? first->suite->note : "");
    }
    return suite;
}

void ms_suite_item_set_names(MsSuiteItem *item, const char *label, const char *note)
{
    /* The texts may be those of one of the runs. */
    g_autofree char *own_label = g_strdup(label), *own_note = g_strdup(note);
    const GPtrArray *runs = ms_suite_item_get_result(item)->runs;

    MS_EACH_IN (MsRun, run, runs) {
        ms_set_text(&run->suite->label, own_label);
        g_free(run->suite->note);
        run->suite->note = ms_trimmed_or_null(own_note);
    }
    g_signal_emit_by_name(item, "named");
}

void ms_suite_item_set_state(MsSuiteItem *item, MsItemState state)
{
    item->state = state;
    g_signal_emit_by_name(item, "state-changed");
}

void ms_suite_item_add_run(MsSuiteItem *item, MsRunItem *run)
{
    g_ptr_array_add(item->runs, g_object_ref(run));
    g_signal_emit_by_name(item, "run-added", run);
}

void ms_suite_item_set_progress(MsSuiteItem *item, MsSuiteProgress progress)
{
    item->progress = progress;
    g_signal_emit_by_name(item, "progressed");
}

void ms_suite_item_finish(MsSuiteItem *item, const GPtrArray *ended, GError *error)
{
    for (guint i = 0; ended && i < ended->len; i++) {
        MsRunItem *run = ms_suite_item_find_run(item, ((const MsRun *)ended->pdata[i])->id);
        guint position;

        if (g_ptr_array_find(item->runs, run, &position))
            g_ptr_array_add(item->runs, g_ptr_array_steal_index(item->runs, position));
    }
    item->error = error;
    ms_suite_item_set_state(item, MS_ITEM_FINISHED);
}

static void finalize(GObject *object)
{
    MsSuiteItem *self = MS_SUITE_ITEM(object);

    g_clear_pointer(&self->suite, ms_suite_free);
    g_clear_pointer(&self->results, g_ptr_array_unref);
    g_clear_error(&self->error);
    g_ptr_array_unref(self->runs);
    G_OBJECT_CLASS(ms_suite_item_parent_class)->finalize(object);
}

static void ms_suite_item_class_init(MsSuiteItemClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    ms_signal_new(class, "state-changed", G_TYPE_NONE);
    ms_signal_new(class, "run-added", MS_TYPE_RUN_ITEM);
    ms_signal_new(class, "progressed", G_TYPE_NONE);
    ms_signal_new(class, "named", G_TYPE_NONE);
}

static void ms_suite_item_init(MsSuiteItem *self)
{
    self->runs = g_ptr_array_new_with_free_func(g_object_unref);
    self->progress.seconds_left = -1;
}
