#include "ui/models/run-list.h"

#include "engine/base/each.h"
#include "engine/report/comparison.h"
#include "ui/models/history.h"
#include "ui/models/signals.h"

static void init_list_model(GListModelInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE(MsRunList, ms_run_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, init_list_model))

static int count_series(MsRunItem *item)
{
    return (int)item->run->series->len;
}

/* The first `count` styles in a row that no item uses. */
static int find_free_style(const MsRunList *self, int count)
{
    int style = 0;

    for (guint i = self->items->len; i > 0;) {
        MsRunItem *other = self->items->pdata[--i];
        int first = other->style;

        if (first != MS_NO_STYLE && first < style + count && style < first + count_series(other)) {
            style = first + count_series(other);
            i = self->items->len;
        }
    }
    return style;
}

static void give_styles(MsRunList *self)
{
    MS_EACH_IN (MsRunItem, item, self->items)
        if (item->visible && item->style == MS_NO_STYLE && count_series(item) > 0)
            ms_run_item_set_style(item, find_free_style(self, count_series(item)));
}

/* One change leads to others, and the plot is arranged once for them all. */
static void begin_change(MsRunList *self)
{
    self->open_changes++;
}

static void end_change(MsRunList *self)
{
    if (self->open_changes == 1)
        give_styles(self);
    if (--self->open_changes == 0)
        g_signal_emit_by_name(self, "arranged");
}

static void set_focus(MsRunList *self, MsRunItem *item)
{
    if (self->focus == item)
        return;
    self->focus = item;
    g_signal_emit_by_name(self, "focus-moved");
}

static void forget_comparisons(MsRunList *self)
{
    g_hash_table_remove_all(self->comparisons);
    g_signal_emit_by_name(self, "comparisons-changed");
}

static void on_look_changed(MsRunList *self)
{
    begin_change(self);
    end_change(self);
}

/* Labels take part in pairing one run's series with another's. */
static void on_renamed(MsRunList *self)
{
    forget_comparisons(self);
    on_look_changed(self);
}

/* Of a run and its companion, the first. */
static MsRunItem *find_running(const MsRunList *self)
{
    MS_EACH_IN (MsRunItem, item, self->items)
        if (item->state == MS_ITEM_RUNNING)
            return item;
    return NULL;
}

static void on_state_changed(MsRunList *self, MsRunItem *item)
{
    begin_change(self);
    if (item == find_running(self))
        set_focus(self, item);
    end_change(self);
}

static void on_measured(MsRunList *self, MsRunItem *item)
{
    if (item == self->baseline)
        forget_comparisons(self);
    g_signal_emit_by_name(self, "measured", item);
}

static void append(MsRunList *self, MsRunItem *item)
{
    g_ptr_array_add(self->items, g_object_ref(item));
    ms_listen(item, "look-changed", on_look_changed, self);
    ms_listen(item, "renamed", on_renamed, self);
    ms_listen(item, "series-changed", on_look_changed, self);
    ms_listen(item, "state-changed", on_state_changed, self);
    ms_listen(item, "points-changed", on_measured, self);
}

/* Unticks no more runs than were added, so that the user can tick any number by hand. */
static void make_room(MsRunList *self, guint n_added)
{
    guint n_ticked = 0, n_unticked = 0;

    /* An export of the plot is then the only way to keep the runs. */
    if (ms_history_lacks_runs())
        return;

    MS_EACH_IN (const MsRunItem, item, self->items)
        n_ticked += item->visible;
    for (guint i = 0; i + 1 < self->items->len && n_unticked < n_added &&
                      n_ticked - n_unticked > MS_MOST_TICKED_RUNS;
         i++) {
        MsRunItem *item = self->items->pdata[i];

        if (!item->visible || item->state != MS_ITEM_FINISHED || item == self->baseline ||
            item == self->focus)
            continue;
        ms_run_item_set_visible(item, FALSE);
        ms_run_item_set_style(item, MS_NO_STYLE);
        n_unticked++;
    }
    if (n_unticked > 0)
        g_signal_emit_by_name(self, "crowded");
}

static void announce_added(MsRunList *self, guint first)
{
    make_room(self, self->items->len - first);
    if (self->items->len > first)
        g_list_model_items_changed(G_LIST_MODEL(self), first, 0, self->items->len - first);
}

void ms_run_list_add(MsRunList *list, MsRunItem *item)
{
    begin_change(list);
    append(list, item);
    announce_added(list, list->items->len - 1);
    if (!list->focus)
        set_focus(list, item);
    end_change(list);
}

void ms_run_list_show(MsRunList *list, MsRunItem *const *items, guint count)
{
    guint first = list->items->len;
    MsRunItem *shown = list->focus, *gravest = NULL;
    MsState worst = MS_STATE_NOT_CHECKED;

    begin_change(list);
    for (guint i = 0; i < count; i++) {
        MsState state;

        shown = ms_run_list_find(list, items[i]->run->id);
        if (!shown)
            append(list, shown = items[i]);
        ms_run_item_set_visible(shown, TRUE);
        state = ms_run_state(shown->run);
        if (state >= worst) {
            gravest = shown;
            worst = state;
        }
    }
    /* The focus is spared from unticking, but is announced only once the item has its row. */
    list->focus = gravest ? gravest : shown;
    announce_added(list, first);
    g_signal_emit_by_name(list, "focus-moved");
    end_change(list);
}

void ms_run_list_show_only(MsRunList *list, MsRunItem *const *items, guint count)
{
    begin_change(list);
    for (guint i = 0; i < list->items->len; i++)
        ms_run_item_set_visible(list->items->pdata[i], FALSE);
    ms_run_list_show(list, items, count);
    end_change(list);
}

void ms_run_list_remove(MsRunList *list, MsRunItem *item)
{
    g_autoptr(MsRunItem) removed = NULL;
    guint position;

    if (!g_ptr_array_find(list->items, item, &position))
        return;
    begin_change(list);
    removed = g_ptr_array_steal_index(list->items, position);
    g_signal_handlers_disconnect_by_data(removed, list);
    g_hash_table_remove(list->comparisons, removed);
    g_list_model_items_changed(G_LIST_MODEL(list), position, 1, 0);
    if (removed == list->baseline)
        ms_run_list_set_baseline(list, NULL);
    if (removed == list->focus)
        set_focus(list, NULL);
    g_signal_emit_by_name(list, "removed", removed);
    end_change(list);
}

MsRunItem *ms_run_list_find(MsRunList *list, const char *id)
{
    MS_EACH_IN (MsRunItem, item, list->items)
        if (g_str_equal(item->run->id, id))
            return item;
    return NULL;
}

MsRunItem *ms_run_list_get_featured(MsRunList *list)
{
    MsRunItem *item = list->focus;

    for (guint i = list->items->len; !item || !item->visible;) {
        if (i == 0)
            return NULL;
        item = list->items->pdata[--i];
    }
    return item;
}

void ms_run_list_set_baseline(MsRunList *list, MsRunItem *item)
{
    if (item == list->baseline)
        return;
    begin_change(list);
    list->baseline = item;
    forget_comparisons(list);
    end_change(list);
}

const char *ms_run_list_get_comparison(MsRunList *list, MsRunItem *item)
{
    MsRunItem *baseline = list->baseline;

    if (!baseline || item == baseline || item->state != MS_ITEM_FINISHED)
        return NULL;
    if (!g_hash_table_contains(list->comparisons, item))
        g_hash_table_insert(list->comparisons, item,
                            ms_describe_against_baseline(baseline->run, item->run));
    return g_hash_table_lookup(list->comparisons, item);
}

static GType get_item_type(G_GNUC_UNUSED GListModel *model)
{
    return MS_TYPE_RUN_ITEM;
}

static guint get_n_items(GListModel *model)
{
    return MS_RUN_LIST(model)->items->len;
}

static gpointer get_item(GListModel *model, guint position)
{
    const GPtrArray *items = MS_RUN_LIST(model)->items;

    return position < items->len ? g_object_ref(items->pdata[position]) : NULL;
}

static void init_list_model(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(MS_RUN_LIST(object)->items);
    g_hash_table_unref(MS_RUN_LIST(object)->comparisons);
    G_OBJECT_CLASS(ms_run_list_parent_class)->finalize(object);
}

static void ms_run_list_class_init(MsRunListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    ms_signal_new(class, "focus-moved", G_TYPE_NONE);
    ms_signal_new(class, "arranged", G_TYPE_NONE);
    ms_signal_new(class, "measured", MS_TYPE_RUN_ITEM);
    ms_signal_new(class, "comparisons-changed", G_TYPE_NONE);
    ms_signal_new(class, "removed", MS_TYPE_RUN_ITEM);
    ms_signal_new(class, "crowded", G_TYPE_NONE);
}

static void ms_run_list_init(MsRunList *self)
{
    self->items = g_ptr_array_new_with_free_func(g_object_unref);
    self->comparisons = g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

MsRunList *ms_run_list_new(void)
{
    return g_object_new(MS_TYPE_RUN_LIST, NULL);
}
