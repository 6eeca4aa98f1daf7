/* Reports that draw on more than one result. Each opens in a window of its own. */
#include "ui/app/window.h"

#include "engine/base/each.h"
#include "engine/compare/comparison.h"
#include "ui/dialogs/compat.h"
#include "ui/dialogs/fleet-window.h"
#include "ui/dialogs/report-window.h"
#include "ui/models/overlays.h"
#include "ui/models/signals.h"
#include "ui/widgets/result-list.h"

#include <glib/gi18n.h>

typedef struct {
    GPtrArray *entries; /* MsHistoryEntry */
    GPtrArray *runs;    /* NULL if the newest entries are the later side */
} Sides;

static void free_sides(gpointer data)
{
    Sides *sides = data;

    g_ptr_array_unref(sides->entries);
    g_clear_pointer(&sides->runs, g_ptr_array_unref);
    g_free(sides);
}

static gboolean has_counterpart(const GPtrArray *baselines, const GPtrArray *runs)
{
    g_autoptr(MsComparison) comparison = ms_comparison_new(baselines, (MsRules){.by = MS_BY_AUTO});

    return ms_comparison_add(comparison, runs, "")->unpaired->len < runs->len;
}

/* Whether one of the `later` runs is to be held against this result: a suite only by its like. */
static gboolean is_baseline(const MsHistoryEntry *entry, const GPtrArray *runs,
                            const GPtrArray *later)
{
    g_autoptr(GPtrArray) alike = g_ptr_array_new();

    MS_EACH_IN (MsRun, run, later)
        if (!entry->suite_name ||
            (run->suite && g_strcmp0(run->suite->name, entry->suite_name) == 0))
            g_ptr_array_add(alike, run);
    return has_counterpart(runs, alike);
}

/* Takes `runs`. */
static void prepend(GPtrArray **side, GPtrArray *runs)
{
    g_ptr_array_extend_and_steal(runs, *side);
    *side = runs;
}

/*
 * The newest result of each kind is held against the earlier ones. One that is alone of its kind
 * stands with the newest, where the report says if nothing is like it.
 */
static gboolean take_sides(const GPtrArray *entries, GPtrArray **baselines, GPtrArray **later,
                           GCancellable *cancellable, GError **error)
{
    guint n_newest = 0;

    for (guint i = entries->len; i-- > 0;) {
        const MsHistoryEntry *entry = entries->pdata[i];
        GPtrArray *runs = g_cancellable_set_error_if_cancelled(cancellable, error)
                              ? NULL
                              : ms_saved_result_load(entry->paths, error);

        if (!runs)
            return FALSE;
        n_newest = n_newest ? n_newest : runs->len;
        prepend(is_baseline(entry, runs, *later) ? baselines : later, runs);
    }
    /* Results of different kinds, such as an overview and a check-up, may still share runs. */
    if ((*baselines)->len == 0)
        while ((*later)->len > n_newest)
            g_ptr_array_add(*baselines, g_ptr_array_steal_index(*later, 0));
    return TRUE;
}

/* A lone run is not expected to have all that a suite in the baseline has. */
static void trim_suites(GPtrArray *baselines, const MsRun *run)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(baselines);

    MS_EACH_IN (const MsResult, result, results) {
        g_autoptr(GPtrArray) unlike = g_ptr_array_new();

        MS_EACH_IN (MsRun, each, result->runs)
            if (ms_run_find_home(each) != ms_run_find_home(run))
                g_ptr_array_add(unlike, each);
        for (guint i = 0; unlike->len < result->runs->len && i < unlike->len; i++)
            g_ptr_array_remove(baselines, unlike->pdata[i]);
    }
}

static MsDocument *compare(gpointer data, GCancellable *cancellable, GError **error)
{
    const Sides *sides = data;
    g_autoptr(GPtrArray) later = sides->runs ? g_ptr_array_ref(sides->runs) : ms_runs_new();
    g_autoptr(GPtrArray) baselines =
        sides->runs ? ms_history_entries_load(sides->entries, cancellable, error) : ms_runs_new();

    if (!baselines ||
        (!sides->runs && !take_sides(sides->entries, &baselines, &later, cancellable, error)))
        return NULL;
    if (later->len == 1)
        trim_suites(baselines, later->pdata[0]);
    return ms_document_new_comparing(g_steal_pointer(&baselines), g_steal_pointer(&later), error);
}

/* `runs` may be NULL. */
static void show_comparison(GtkWindow *window, GPtrArray *entries, gpointer runs)
{
    Sides *sides = g_new(Sides, 1);

    *sides = (Sides){g_ptr_array_ref(entries), runs ? g_ptr_array_ref(runs) : NULL};
    ms_listen(ms_report_window_show(window, _("Comparison"), compare, sides, free_sides),
              "show-run", ms_window_show_run, window);
}

static gboolean can_be_baseline(const MsHistoryEntry *entry, gconstpointer data)
{
    const GPtrArray *runs = data;
    const MsRun *first = runs->pdata[0];

    if (g_ptr_array_find_with_equal_func(entry->run_ids, first->id, g_str_equal, NULL))
        return FALSE;
    return runs->len > 1 ? entry->suite_name != NULL
                         : g_ptr_array_find(entry->homes, ms_run_find_home(first), NULL);
}

void ms_compare_with_saved(MsWindow *window, GPtrArray *runs)
{
    ms_pick_results(
        GTK_WINDOW(window),
        (MsPick){_("Compare With"),
                 _("Tick the baseline. Several results together also show how much runs "
                   "differ by chance."),
                 _("Compare"), can_be_baseline, show_comparison, runs,
                 (GDestroyNotify)g_ptr_array_unref});
}

void ms_compare_entries(MsWindow *window, GPtrArray *entries)
{
    show_comparison(GTK_WINDOW(window), entries, NULL);
}

static MsDocument *gather(gpointer entries, GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) runs = ms_history_entries_load(entries, cancellable, error);

    return runs ? ms_document_new_for_runs(runs) : NULL;
}

void ms_report_entries(MsWindow *window, GPtrArray *entries)
{
    ms_listen(ms_report_window_show(GTK_WINDOW(window), _("Report"), gather,
                                    g_ptr_array_ref(entries), (GDestroyNotify)g_ptr_array_unref),
              "show-run", ms_window_show_run, window);
}

static void on_folder_chosen(gpointer window, const char *folder)
{
    ms_fleet_window_show(window, folder);
}

void ms_screen_fleet(MsWindow *window)
{
    ms_choose(GTK_WIDGET(window), MS_CHOOSE_FOLDER, _("Folder of Results"), NULL, on_folder_chosen);
}
