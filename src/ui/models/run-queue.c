#include "ui/models/run-queue.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/history/store.h"
#include "engine/history/unfinished.h"
#include "engine/run/checkpoint.h"
#include "engine/run/ensemble.h"
#include "ui/models/history.h"
#include "ui/models/signals.h"

/* Often enough to look live, seldom enough that drawing does not disturb the measurement. */
#define UPDATE_INTERVAL_MS 100

/* What one run has reported since the main thread last looked. */
typedef struct {
    MsRunUpdate *update;
    MsOptions *options; /* if the run has only now begun */
    MsRun *result;      /* if it has ended */
} News;

/* Each seat of an ensemble has one. */
typedef struct {
    MsRunItem *run; /* the main thread's; NULL between runs */

    /* Shared, under the queue's mutex. */
    GQueue news;
    gboolean is_mid_run;
} Lane;

struct _MsRunQueue {
    GObject parent_instance;

    GQueue waiting;
    gpointer current; /* an MsRunItem or `suite` */
    MsSuiteItem *suite;
    GCancellable *cancellable; /* NULL while idle */
    guint update_source;
    gboolean is_busy;
    GPtrArray *lanes; /* shared; it only grows */
    MsKeeper keeper;  /* the engine's, where saving needs no main loop */
    GMutex mutex;
    MsSuiteProgress progress; /* shared */
    GPtrArray *rounds;        /* shared: MsRuns that had ended, as rounds have since revised them */
    GHashTable *named;  /* shared: a copy of each MsRun that was named while it went, by its id */
    GPtrArray *unsaved; /* the MsRunItems that have been revised, borrowed */
};

G_DEFINE_FINAL_TYPE(MsRunQueue, ms_run_queue, G_TYPE_OBJECT)

/* Any thread may ask. */
static Lane *get_lane(MsRunQueue *self, guint seat)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    while (self->lanes->len <= seat)
        g_ptr_array_add(self->lanes, g_new0(Lane, 1));
    return self->lanes->pdata[seat];
}

static guint count_lanes(MsRunQueue *self)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    return self->lanes->len;
}

/* On the engine's threads. A freeze must not lose the name that a run was given in mid-test. */
static gboolean save_going(gpointer data, const GPtrArray *runs, GError **error)
{
    MsRunQueue *self = data;

    g_mutex_lock(&self->mutex);
    MS_EACH_IN (MsRun, run, runs)
        if (g_hash_table_contains(self->named, run->id))
            ms_run_copy_names(run, g_hash_table_lookup(self->named, run->id));
    g_mutex_unlock(&self->mutex);
    return ms_unfinished_save(NULL, runs, error);
}

/* This and the next four run on the engine's threads. */
static void gather(MsRunQueue *self, Lane *lane, const MsEvent *event)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    News *news = g_queue_peek_tail(&lane->news);

    if (!news || news->result) {
        news = g_new(News, 1);
        *news = (News){.update = ms_run_update_new()};
        news->options = lane->is_mid_run ? NULL : ms_run_load_options(event->run);
        g_queue_push_tail(&lane->news, news);
    }
    lane->is_mid_run = event->kind != MS_EVENT_END;
    if (lane->is_mid_run)
        ms_run_update_add(news->update, event);
    else
        news->result = ms_run_copy(event->run);
}

static void on_event(const MsEvent *event, gpointer data)
{
    MsRunQueue *self = data;

    ms_keeper_follow(&self->keeper, event);
    if (event->kind != MS_EVENT_ROUND)
        gather(self, get_lane(self, event->seat), event);
}

static void on_suite_event(const MsEvent *event, MsSuiteProgress progress, gpointer data)
{
    MsRunQueue *self = data;

    g_mutex_lock(&self->mutex);
    self->progress = progress;
    if (event->kind == MS_EVENT_ROUND)
        g_ptr_array_add(self->rounds, ms_run_copy(event->run));
    g_mutex_unlock(&self->mutex);
    on_event(event, self);
}

/* The end event brings the result, and a failure travels in its status and notes. */
static void do_run(GTask *task, gpointer self, gpointer options, GCancellable *cancellable)
{
    g_ptr_array_unref(ms_run_ensemble(options, cancellable, on_event, self, NULL));
    g_task_return_pointer(task, NULL, NULL);
}

static void do_suite(GTask *task, gpointer self, gpointer suite, GCancellable *cancellable)
{
    GError *error = NULL;
    GPtrArray *runs = ms_suite_run(suite, cancellable, on_suite_event, self, &error);

    if (runs)
        g_task_return_pointer(task, runs, (GDestroyNotify)g_ptr_array_unref);
    else
        g_task_return_error(task, error);
}

static void on_renamed(MsRunQueue *self, const MsRunItem *item)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    MsRun *copy = item->is_named && self->cancellable ? ms_run_copy(item->run) : NULL;

    if (copy)
        g_hash_table_replace(self->named, copy->id, copy);
}

/* Takes `item`. */
static void begin_run(MsRunQueue *self, Lane *lane, MsRunItem *item)
{
    lane->run = item;
    ms_listen(item, "renamed", on_renamed, self);
    ms_run_item_start(item);
    g_signal_emit_by_name(self, "started", item);
}

/* For a run that the engine has started of its own accord. */
static void adopt_run(MsRunQueue *self, Lane *lane, const News *news)
{
    MsRunItem *item = ms_run_item_new_queued(news->options);

    if (self->suite)
        ms_suite_item_add_run(self->suite, item);
    else
        g_signal_emit_by_name(self, "joined", item);
    begin_run(self, lane, item);
}

static void pass_on(MsRunQueue *self, Lane *lane, News *taken)
{
    g_autofree News *news = taken;
    G_GNUC_UNUSED g_autoptr(MsOptions) options = news->options;
    g_autoptr(MsRunItem) finished = NULL;

    if (!lane->run)
        adopt_run(self, lane, news);
    ms_run_item_update(lane->run, news->update);
    if (!news->result)
        return;
    finished = g_steal_pointer(&lane->run);
    ms_run_item_finish(finished, news->result);
    g_signal_emit_by_name(self, "finished", finished);
}

static void pass_on_progress(MsRunQueue *self)
{
    MsSuiteProgress progress;

    g_mutex_lock(&self->mutex);
    progress = self->progress;
    g_mutex_unlock(&self->mutex);
    ms_suite_item_set_progress(self->suite, progress);
}

/* A round, or a later run of the suite, may have changed what this one said at its end. */
static void revise(MsRunQueue *self, const MsRun *run)
{
    MsRunItem *item = ms_suite_item_find_run(self->suite, run->id);
    const MsRun *shown = item ? item->run : run;
    g_autoptr(MsRun) revised = ms_run_copy(run);
    g_autofree char *before = ms_store_spell(shown);
    g_autofree char *after = NULL;

    ms_run_copy_names(revised, shown);
    after = ms_store_spell(revised);
    if (g_str_equal(before, after))
        return;
    ms_run_item_revise(item, g_steal_pointer(&revised));
    if (!g_ptr_array_find(self->unsaved, item, NULL))
        g_ptr_array_add(self->unsaved, item);
}

static gboolean pass_on_news(gpointer data)
{
    MsRunQueue *self = data;
    g_autoptr(GPtrArray) rounds = NULL;

    /* Taken first, so that the end of each of their runs is among the news. */
    g_mutex_lock(&self->mutex);
    rounds = self->rounds;
    self->rounds = ms_runs_new();
    g_mutex_unlock(&self->mutex);
    for (guint seat = 0; seat < count_lanes(self); seat++) {
        Lane *lane = get_lane(self, seat);
        GQueue news;

        g_mutex_lock(&self->mutex);
        news = lane->news;
        g_queue_init(&lane->news);
        g_mutex_unlock(&self->mutex);
        while (!g_queue_is_empty(&news))
            pass_on(self, lane, g_queue_pop_head(&news));
    }
    for (guint i = 0; i < rounds->len; i++)
        revise(self, rounds->pdata[i]);
    if (self->suite)
        pass_on_progress(self);
    g_signal_emit_by_name(self, "progressed");
    return G_SOURCE_CONTINUE;
}

static void finish_suite(MsRunQueue *self, GTask *task)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) runs = g_task_propagate_pointer(task, &error);

    for (guint i = 0; runs && i < runs->len; i++)
        revise(self, runs->pdata[i]);
    /* Only now, as saving after each round would disturb the next. */
    while (self->unsaved->len > 0)
        g_signal_emit_by_name(self, "revised", g_ptr_array_steal_index(self->unsaved, 0));
    ms_suite_item_finish(self->suite, runs, error);
}

gboolean ms_run_queue_is_running_suite(MsRunQueue *queue, const char *id)
{
    const MsResult *result = queue->suite ? ms_suite_item_get_result(queue->suite) : NULL;

    return result && g_strcmp0(result->id, id) == 0;
}

static void start_next(MsRunQueue *self);

static void on_done(GObject *source, GAsyncResult *result, G_GNUC_UNUSED gpointer data)
{
    MsRunQueue *self = MS_RUN_QUEUE(source);

    g_clear_handle_id(&self->update_source, g_source_remove);
    ms_keeper_clear(&self->keeper);
    g_hash_table_remove_all(self->named);
    pass_on_news(self);
    if (self->suite)
        finish_suite(self, G_TASK(result));
    g_clear_object(&self->suite);
    g_clear_object(&self->cancellable);
    start_next(self);
}

static void start_next(MsRunQueue *self)
{
    gpointer item = g_queue_pop_head(&self->waiting);
    g_autoptr(GTask) task = NULL;

    g_set_object(&self->current, item);
    g_signal_emit_by_name(self, "changed");
    if (self->is_busy != (item != NULL)) {
        self->is_busy = item != NULL;
        g_signal_emit_by_name(self, "busy-changed");
    }
    if (!item)
        return;
    self->cancellable = g_cancellable_new();
    self->keeper = (MsKeeper){save_going, self, .warn = ms_history_warn};
    self->update_source = g_timeout_add(UPDATE_INTERVAL_MS, pass_on_news, self);
    task = g_task_new(self, self->cancellable, on_done, NULL);
    if (MS_IS_SUITE_ITEM(item)) {
        self->suite = item;
        self->progress = self->suite->progress;
        g_task_set_check_cancellable(task, FALSE);
        ms_suite_item_set_state(item, MS_ITEM_RUNNING);
        g_task_set_task_data(task, (gpointer)self->suite->suite, NULL);
        g_task_run_in_thread(task, do_suite);
    } else {
        begin_run(self, get_lane(self, 0), item);
        g_task_set_task_data(task, ms_options_copy(MS_RUN_ITEM(item)->options),
                             (GDestroyNotify)ms_options_free);
        g_task_run_in_thread(task, do_run);
    }
}

void ms_run_queue_add(MsRunQueue *queue, gpointer item)
{
    g_queue_push_tail(&queue->waiting, g_object_ref(item));
    if (queue->is_busy)
        g_signal_emit_by_name(queue, "changed");
    else
        start_next(queue);
}

/* Takes `item`. */
static void drop(MsRunQueue *self, gpointer item)
{
    g_signal_emit_by_name(self, "dropped", item);
    g_signal_emit_by_name(self, "changed");
    g_object_unref(item);
}

static gboolean is_in_a_lane(MsRunQueue *self, gconstpointer item)
{
    for (guint seat = 0; seat < count_lanes(self); seat++)
        if (get_lane(self, seat)->run == item)
            return TRUE;
    return FALSE;
}

void ms_run_queue_withdraw(MsRunQueue *queue, gpointer item)
{
    if (item == queue->current || is_in_a_lane(queue, item))
        g_cancellable_cancel(queue->cancellable);
    else if (g_queue_remove(&queue->waiting, item))
        drop(queue, item);
}

void ms_run_queue_withdraw_all(MsRunQueue *queue)
{
    while (!g_queue_is_empty(&queue->waiting))
        drop(queue, g_queue_pop_tail(&queue->waiting));
    g_cancellable_cancel(queue->cancellable);
}

gpointer ms_run_queue_get_current(MsRunQueue *queue)
{
    return queue->current;
}

const GList *ms_run_queue_get_waiting(MsRunQueue *queue)
{
    return queue->waiting.head;
}

gboolean ms_run_queue_is_busy(MsRunQueue *queue)
{
    return queue->is_busy;
}

static void finalize(GObject *object)
{
    g_mutex_clear(&MS_RUN_QUEUE(object)->mutex);
    g_ptr_array_unref(MS_RUN_QUEUE(object)->lanes);
    g_ptr_array_unref(MS_RUN_QUEUE(object)->rounds);
    g_ptr_array_unref(MS_RUN_QUEUE(object)->unsaved);
    g_hash_table_unref(MS_RUN_QUEUE(object)->named);
    G_OBJECT_CLASS(ms_run_queue_parent_class)->finalize(object);
}

static void ms_run_queue_class_init(MsRunQueueClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    ms_signal_new(class, "busy-changed", G_TYPE_NONE);
    ms_signal_new(class, "started", MS_TYPE_RUN_ITEM);
    ms_signal_new(class, "finished", MS_TYPE_RUN_ITEM);
    ms_signal_new(class, "revised", MS_TYPE_RUN_ITEM);
    ms_signal_new(class, "joined", MS_TYPE_RUN_ITEM);
    ms_signal_new(class, "changed", G_TYPE_NONE);
    ms_signal_new(class, "progressed", G_TYPE_NONE);
    ms_signal_new(class, "dropped", G_TYPE_OBJECT);
}

static void ms_run_queue_init(MsRunQueue *self)
{
    g_mutex_init(&self->mutex);
    self->lanes = g_ptr_array_new_with_free_func(g_free);
    self->rounds = ms_runs_new();
    self->unsaved = g_ptr_array_new();
    self->named = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)ms_run_free);
}

MsRunQueue *ms_run_queue_new(void)
{
    return g_object_new(MS_TYPE_RUN_QUEUE, NULL);
}
