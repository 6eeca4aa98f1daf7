#include "ui/models/suite-item.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/suites/suite-file.h"
#include "ui/models/signals.h"

struct _MsSuiteItem {
    GObject parent_instance;

    MsSuite *suite;
    MsItemState state;
    MsSuiteProgress progress;
    GError *error;
    GPtrArray *runs;
    GPtrArray *results; /* what was last lent */
};

G_DEFINE_FINAL_TYPE(MsSuiteItem, ms_suite_item, G_TYPE_OBJECT)

static GParamSpec *state_property;
static guint added_signal, progressed_signal, named_signal;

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
    for (guint i = 0; i < runs->len; i++)
        g_ptr_array_add(item->runs, ms_run_item_new_finished(ms_run_copy(runs->pdata[i])));
    return item;
}

const MsSuite *ms_suite_item_get_suite(MsSuiteItem *item)
{
    return item->suite;
}

const char *ms_suite_item_get_name(MsSuiteItem *item)
{
    return item->suite ? item->suite->name : ms_suite_item_get_result(item)->name;
}

MsItemState ms_suite_item_get_state(MsSuiteItem *item)
{
    return item->state;
}

MsSuiteProgress ms_suite_item_get_progress(MsSuiteItem *item)
{
    return item->progress;
}

const GError *ms_suite_item_get_error(MsSuiteItem *item)
{
    return item->error;
}

const GPtrArray *ms_suite_item_get_runs(MsSuiteItem *item)
{
    return item->runs;
}

MsRunItem *ms_suite_item_find_run(MsSuiteItem *item, const char *id)
{
    for (guint i = 0; i < item->runs->len; i++)
        if (g_str_equal(ms_run_item_get_run(item->runs->pdata[i])->id, id))
            return item->runs->pdata[i];
    return NULL;
}

const MsResult *ms_suite_item_get_result(MsSuiteItem *item)
{
    g_autoptr(GPtrArray) started = g_ptr_array_new();

    for (guint i = 0; i < item->runs->len; i++) {
        const MsRun *run = ms_run_item_get_run(item->runs->pdata[i]);

        if (run->suite || !item->suite)
            g_ptr_array_add(started, (gpointer)run);
    }
    g_clear_pointer(&item->results, g_ptr_array_unref);
    item->results = ms_results_from_runs(started);
    return item->results->len > 0 ? item->results->pdata[0] : NULL;
}

MsSuite *ms_suite_item_plan_again(MsSuiteItem *item)
{
    return item->suite ? ms_suite_copy(item->suite)
                       : ms_suite_new_repeating(ms_suite_item_get_result(item));
}

void ms_suite_item_set_label(MsSuiteItem *item, const char *label)
{
    /* The text may be that of one of the runs. */
    g_autofree char *own_label = g_strdup(label);
    const GPtrArray *runs = ms_suite_item_get_result(item)->runs;

    MS_EACH_IN (MsRun, run, runs)
        ms_set_text(&run->suite->label, own_label);
    g_signal_emit(item, named_signal, 0);
}

void ms_suite_item_set_state(MsSuiteItem *item, MsItemState state)
{
    item->state = state;
    g_object_notify_by_pspec(G_OBJECT(item), state_property);
}

void ms_suite_item_add_run(MsSuiteItem *item, MsRunItem *run)
{
    g_ptr_array_add(item->runs, g_object_ref(run));
    g_signal_emit(item, added_signal, 0, run);
}

void ms_suite_item_set_progress(MsSuiteItem *item, MsSuiteProgress progress)
{
    item->progress = progress;
    g_signal_emit(item, progressed_signal, 0);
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

static void get_property(GObject *object, G_GNUC_UNUSED guint id, GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec)
{
    g_value_set_uint(value, MS_SUITE_ITEM(object)->state);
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
    GObjectClass *object_class = G_OBJECT_CLASS(class);

    object_class->get_property = get_property;
    object_class->finalize = finalize;
    state_property = g_param_spec_uint("state", NULL, NULL, MS_ITEM_QUEUED, MS_ITEM_FINISHED,
                                       MS_ITEM_QUEUED, MS_READ_ONLY);
    g_object_class_install_property(object_class, 1, state_property);
    added_signal = ms_signal_new(class, "run-added", MS_TYPE_RUN_ITEM);
    progressed_signal = ms_signal_new(class, "progressed", G_TYPE_NONE);
    named_signal = ms_signal_new(class, "named", G_TYPE_NONE);
}

static void ms_suite_item_init(MsSuiteItem *self)
{
    self->runs = g_ptr_array_new_with_free_func(g_object_unref);
    self->progress.seconds_left = -1;
}
