#include "ui/models/selection.h"

#include "ui/models/history.h"
#include "ui/models/signals.h"

struct _MsSelection {
    GObject parent_instance;

    GHashTable *paths; /* of each result's first file */
};

G_DEFINE_FINAL_TYPE(MsSelection, ms_selection, G_TYPE_OBJECT)

static guint changed_signal;

MsSelection *ms_selection_new(void)
{
    return g_object_new(MS_TYPE_SELECTION, NULL);
}

gboolean ms_selection_holds(MsSelection *selection, const MsHistoryEntry *entry)
{
    return g_hash_table_contains(selection->paths, entry->paths[0]);
}

void ms_selection_set(MsSelection *selection, const MsHistoryEntry *entry, gboolean is_ticked)
{
    const char *path = entry->paths[0];

    if (is_ticked ? g_hash_table_add(selection->paths, g_strdup(path))
                  : g_hash_table_remove(selection->paths, path))
        g_signal_emit(selection, changed_signal, 0);
}

void ms_selection_replace(MsSelection *selection, GListModel *entries)
{
    g_hash_table_remove_all(selection->paths);
    for (guint i = 0; entries && i < g_list_model_get_n_items(entries); i++) {
        g_autoptr(MsHistoryEntry) entry = g_list_model_get_item(entries, i);

        g_hash_table_add(selection->paths, g_strdup(entry->paths[0]));
    }
    g_signal_emit(selection, changed_signal, 0);
}

GPtrArray *ms_selection_list(MsSelection *selection)
{
    GListModel *all = ms_history_entries(ms_history_get());
    GPtrArray *ticked = g_ptr_array_new_with_free_func(g_object_unref);

    for (guint i = g_list_model_get_n_items(all); i-- > 0;) {
        g_autoptr(MsHistoryEntry) entry = g_list_model_get_item(all, i);

        if (ms_selection_holds(selection, entry))
            g_ptr_array_add(ticked, g_steal_pointer(&entry));
    }
    return ticked;
}

static void on_history_changed(MsSelection *self)
{
    if (g_hash_table_size(self->paths) > 0)
        g_signal_emit(self, changed_signal, 0);
}

static void finalize(GObject *object)
{
    g_hash_table_unref(MS_SELECTION(object)->paths);
    G_OBJECT_CLASS(ms_selection_parent_class)->finalize(object);
}

static void ms_selection_class_init(MsSelectionClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = ms_signal_new(class, "changed", G_TYPE_NONE);
}

static void ms_selection_init(MsSelection *self)
{
    self->paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ms_listen(ms_history_entries(ms_history_get()), "items-changed", on_history_changed, self);
}
