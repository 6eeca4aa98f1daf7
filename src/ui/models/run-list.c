#include "ui/models/run-list.h"

#include "engine/base/each.h"
#include "engine/report/comparison.h"
#include "ui/models/history.h"
#include "ui/models/signals.h"

enum {
    PROP_FOCUS = 1,
    PROP_BASELINE,
    PROP_RUNNING,
    N_PROPS
};

struct _MsRunList {
    GObject parent_instance;

    GPtrArray *items;
    MsRunItem *roles[N_PROPS]; /* the properties' values, borrowed from the items */
    GHashTable *comparisons;   /* MsRunItem → text */
    guint open_changes;
};

static void init_list_model(GListModelInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE(MsRunList, ms_run_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, init_list_model))

static GParamSpec *properties[N_PROPS];
static guint arranged_signal, measured_signal, comparisons_signal, removed_signal, crowded_signal;

static int count_series(MsRunItem *item)
{
    return (int)ms_run_item_get_run(item)->series->len;
}

/* The first `count` styles in a row that no item uses. */
static int find_free_style(const MsRunList *self, int count)
{
    int style = 0;

    for (guint i = self->items->len; i > 0;) {
        MsRunItem *other = self->items->pdata[--i];
        int first = ms_run_item_get_style(other);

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
        if (ms_run_item_get_visible(item) && ms_run_item_get_style(item) == MS_NO_STYLE &&
            count_series(item) > 0)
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
        g_signal_emit(self, arranged_signal, 0);
}

static void set_role(MsRunList *self, guint role, MsRunItem *item)
{
    if (self->roles[role] == item)
        return;
    self->roles[role] = item;
    g_object_notify_by_pspec(G_OBJECT(self), properties[role]);
}

static void forget_comparisons(MsRunList *self)
{
    g_hash_table_remove_all(self->comparisons);
    g_signal_emit(self, comparisons_signal, 0);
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
    for (guint i = 0; i < self->items->len; i++)
        if (ms_run_item_get_state(self->items->pdata[i]) == MS_ITEM_RUNNING)
            return self->items->pdata[i];
    return NULL;
}

static void on_state_changed(MsRunList *self, G_GNUC_UNUSED GParamSpec *spec, MsRunItem *item)
{
    begin_change(self);
    set_role(self, PROP_RUNNING, find_running(self));
    if (item == self->roles[PROP_RUNNING])
        set_role(self, PROP_FOCUS, item);
    end_change(self);
}

static void on_measured(MsRunList *self, MsRunItem *item)
{
    if (item == self->roles[PROP_BASELINE])
        forget_comparisons(self);
    g_signal_emit(self, measured_signal, 0, item);
}

static void append(MsRunList *self, MsRunItem *item)
{
    g_ptr_array_add(self->items, g_object_ref(item));
    ms_listen(item, "notify::visible", on_look_changed, self);
    ms_listen(item, "notify::style", on_look_changed, self);
    ms_listen(item, "notify::label", on_renamed, self);
    ms_listen(item, "series-changed", on_look_changed, self);
    ms_listen(item, "notify::state", on_state_changed, self);
    ms_listen(item, "points-changed", on_measured, self);
    ms_listen(item, "errors-changed", on_measured, self);
    if (ms_run_item_get_state(item) == MS_ITEM_RUNNING)
        set_role(self, PROP_RUNNING, find_running(self));
}

/* Unticks no more runs than were added, so that the user can tick any number by hand. */
static void make_room(MsRunList *self, guint n_added)
{
    guint n_ticked = 0, n_unticked = 0;

    /* An export of the plot is then the only way to keep the runs. */
    if (ms_history_lacks_runs())
        return;

    for (guint i = 0; i < self->items->len; i++)
        n_ticked += ms_run_item_get_visible(self->items->pdata[i]) != FALSE;
    for (guint i = 0; i + 1 < self->items->len && n_unticked < n_added &&
                      n_ticked - n_unticked > MS_MOST_TICKED_RUNS;
         i++) {
        MsRunItem *item = self->items->pdata[i];

        if (!ms_run_item_get_visible(item) || ms_run_item_get_state(item) != MS_ITEM_FINISHED ||
            item == self->roles[PROP_BASELINE] || item == self->roles[PROP_FOCUS])
            continue;
        ms_run_item_set_visible(item, FALSE);
        ms_run_item_set_style(item, MS_NO_STYLE);
        n_unticked++;
    }
    if (n_unticked > 0)
        g_signal_emit(self, crowded_signal, 0);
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
    if (!list->roles[PROP_FOCUS])
        set_role(list, PROP_FOCUS, item);
    end_change(list);
}

void ms_run_list_show(MsRunList *list, MsRunItem *const *items, guint count)
{
    guint first = list->items->len;
    MsRunItem *shown = list->roles[PROP_FOCUS], *faulty = NULL;

    begin_change(list);
    for (guint i = 0; i < count; i++) {
        shown = ms_run_list_find(list, ms_run_item_get_run(items[i])->id);
        if (!shown)
            append(list, shown = items[i]);
        ms_run_item_set_visible(shown, TRUE);
        if (ms_run_state(ms_run_item_get_run(shown)) == MS_STATE_FAULTY)
            faulty = shown;
    }
    /* The focus is spared from unticking, but is announced only once the item has its row. */
    list->roles[PROP_FOCUS] = faulty ? faulty : shown;
    announce_added(list, first);
    g_object_notify_by_pspec(G_OBJECT(list), properties[PROP_FOCUS]);
    end_change(list);
}

void ms_run_list_show_only(MsRunList *list, const GPtrArray *items)
{
    begin_change(list);
    for (guint i = 0; i < list->items->len; i++)
        ms_run_item_set_visible(list->items->pdata[i], FALSE);
    ms_run_list_show(list, (MsRunItem **)items->pdata, items->len);
    end_change(list);
}

void ms_run_list_remove(MsRunList *list, MsRunItem *item)
{
    g_autoptr(MsRunItem) removed = NULL;
    guint position;

    if (!ms_run_list_locate(list, item, &position))
        return;
    begin_change(list);
    removed = g_ptr_array_steal_index(list->items, position);
    g_signal_handlers_disconnect_by_data(removed, list);
    g_hash_table_remove(list->comparisons, removed);
    g_list_model_items_changed(G_LIST_MODEL(list), position, 1, 0);
    if (removed == list->roles[PROP_BASELINE])
        ms_run_list_set_baseline(list, NULL);
    for (guint role = PROP_FOCUS; role < N_PROPS; role++)
        if (list->roles[role] == removed)
            set_role(list, role, NULL);
    g_signal_emit(list, removed_signal, 0, removed);
    end_change(list);
}

guint ms_run_list_count(MsRunList *list)
{
    return list->items->len;
}

MsRunItem *ms_run_list_get(MsRunList *list, guint position)
{
    return list->items->pdata[position];
}

gboolean ms_run_list_locate(MsRunList *list, MsRunItem *item, guint *position)
{
    return g_ptr_array_find(list->items, item, position);
}

MsRunItem *ms_run_list_find(MsRunList *list, const char *id)
{
    for (guint i = 0; i < list->items->len; i++)
        if (g_str_equal(ms_run_item_get_run(list->items->pdata[i])->id, id))
            return list->items->pdata[i];
    return NULL;
}

MsRunItem *ms_run_list_get_focus(MsRunList *list)
{
    return list->roles[PROP_FOCUS];
}

MsRunItem *ms_run_list_get_featured(MsRunList *list)
{
    MsRunItem *item = list->roles[PROP_FOCUS];

    for (guint i = list->items->len; !item || !ms_run_item_get_visible(item);) {
        if (i == 0)
            return NULL;
        item = list->items->pdata[--i];
    }
    return item;
}

MsRunItem *ms_run_list_get_baseline(MsRunList *list)
{
    return list->roles[PROP_BASELINE];
}

void ms_run_list_set_baseline(MsRunList *list, MsRunItem *item)
{
    if (item == list->roles[PROP_BASELINE])
        return;
    begin_change(list);
    g_hash_table_remove_all(list->comparisons);
    set_role(list, PROP_BASELINE, item);
    g_signal_emit(list, comparisons_signal, 0);
    end_change(list);
}

const char *ms_run_list_get_comparison(MsRunList *list, MsRunItem *item)
{
    MsRunItem *baseline = list->roles[PROP_BASELINE];

    if (!baseline || item == baseline || ms_run_item_get_state(item) != MS_ITEM_FINISHED)
        return NULL;
    if (!g_hash_table_contains(list->comparisons, item))
        g_hash_table_insert(
            list->comparisons, item,
            ms_describe_against_baseline(ms_run_item_get_run(baseline), ms_run_item_get_run(item)));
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

static void get_property(GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
    g_value_set_object(value, MS_RUN_LIST(object)->roles[id]);
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(MS_RUN_LIST(object)->items);
    g_hash_table_unref(MS_RUN_LIST(object)->comparisons);
    G_OBJECT_CLASS(ms_run_list_parent_class)->finalize(object);
}

static void ms_run_list_class_init(MsRunListClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);

    object_class->get_property = get_property;
    object_class->finalize = finalize;
    properties[PROP_FOCUS] =
        g_param_spec_object("focus", NULL, NULL, MS_TYPE_RUN_ITEM, MS_READ_ONLY);
    properties[PROP_BASELINE] =
        g_param_spec_object("baseline", NULL, NULL, MS_TYPE_RUN_ITEM, MS_READ_ONLY);
    properties[PROP_RUNNING] =
        g_param_spec_object("running", NULL, NULL, MS_TYPE_RUN_ITEM, MS_READ_ONLY);
    g_object_class_install_properties(object_class, N_PROPS, properties);
    arranged_signal = ms_signal_new(class, "arranged", G_TYPE_NONE);
    measured_signal = ms_signal_new(class, "measured", MS_TYPE_RUN_ITEM);
    comparisons_signal = ms_signal_new(class, "comparisons-changed", G_TYPE_NONE);
    removed_signal = ms_signal_new(class, "removed", MS_TYPE_RUN_ITEM);
    crowded_signal = ms_signal_new(class, "crowded", G_TYPE_NONE);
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
