/* Bringing results onto the pages: files that are opened or dropped, and curves to overlay. */
#include "ui/app/window.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/formats/load.h"
#include "engine/history/store.h"
#include "ui/dialogs/compat.h"
#include "ui/dialogs/table-question.h"
#include "ui/models/history.h"
#include "ui/models/overlays.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/result-list.h"

#include <glib/gi18n.h>

#define LINE_KEY "opening-line"
#define MISREADING_SECONDS 10
/* Few enough that a run that ends meanwhile is soon saved. */
#define RUNS_PER_BATCH 100

/* A file on its way into the history. */
typedef struct {
    MsWindow *window; /* a reference, while the history's thread has the import */
    char *path;
    GBytes *contents; /* kept for a question, since a pipe cannot be read again */
    MsHints hints;    /* with static texts */
    gboolean is_answered;
    char *misread;   /* the history's file of a first reading that this one replaces, or NULL */
    GPtrArray *runs; /* NULL until it is read */
    guint n_stored;  /* the first so many have their final ids */
    guint n_new;     /* of those, the ones that the history lacked */
    GError *read_error, *save_error;
} Import;

/* What the files that were opened together have brought. */
typedef struct {
    guint n_files, n_runs, n_new;
    guint n_empty;    /* with nothing in them to keep */
    guint n_overlaid; /* on a test's plot */
    gboolean is_unsaved;
} Arrivals;

/* The files that wait for their turn. The first belongs to the thread that is at work on it. */
typedef struct {
    GQueue imports;
    Arrivals arrivals;
    char *last_path;
} Line;

/* Those of `runs` that suit the page. The caller owns the array, whose runs are lent. */
static GPtrArray *pick_overlays(MsTestPage *page, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    GPtrArray *picked = g_ptr_array_new();

    MS_EACH_IN (const MsResult, result, results)
        g_ptr_array_extend_and_steal(
            picked, ms_result_pick_overlays(result, ms_test_page_get_options(page)));
    return picked;
}

void ms_overlay_runs(MsTestPage *page, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) items = ms_run_items_new_finished(runs);

    ms_run_list_show(ms_test_page_get_runs(page), (MsRunItem **)items->pdata, items->len);
}

static gboolean has_like_axes(const MsHistoryEntry *entry, gconstpointer page)
{
    const MsTest *test = ms_test_page_get_options((MsTestPage *)page)->test;

    MS_EACH_IN (const MsTest, home, entry->homes)
        if (ms_tests_share_axes(home, test))
            return TRUE;
    return FALSE;
}

static void on_opened(gpointer page, const MsHistoryAnswer *answer)
{
    g_autoptr(GPtrArray) picked = pick_overlays(page, answer->runs);

    ms_overlay_runs(page, picked);
}

static void on_picked(G_GNUC_UNUSED GtkWindow *window, GPtrArray *entries, gpointer page)
{
    ms_history_open(entries, page, on_opened, NULL);
}

static void show_opened(gpointer window, const MsHistoryAnswer *answer)
{
    ms_window_show_runs(window, answer->runs);
}

void ms_overlay_entries(MsWindow *window, GPtrArray *entries)
{
    const MsHistoryEntry *leader = NULL;
    const MsTest *home;

    MS_EACH_IN (const MsHistoryEntry, entry, entries)
        if (entry->is_readable && (!leader || (leader->suite_name && !entry->suite_name)))
            leader = entry;
    home = leader ? leader->homes->pdata[0] : NULL;
    /* Tests for errors share no plot. */
    if (home && home->shape == MS_SHAPE_VERDICT)
        ms_history_open(entries, window, show_opened, NULL);
    else if (home)
        on_picked(GTK_WINDOW(window), entries, ms_window_turn_to(window, home->id));
}

void ms_overlay_saved(MsTestPage *page)
{
    ms_pick_results(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(page))),
                    (MsPick){_("Add Curves"),
                             _("A suite adds the curves that are most like this page’s."),
                             _("Add to Plot"), has_like_axes, on_picked, page, NULL});
}

static Import *new_import(const char *path)
{
    Import *import = g_new0(Import, 1);

    import->path = g_strdup(path);
    return import;
}

static void free_import(gpointer data)
{
    Import *import = data;

    g_clear_pointer(&import->runs, g_ptr_array_unref);
    g_clear_pointer(&import->contents, g_bytes_unref);
    g_clear_error(&import->read_error);
    g_clear_error(&import->save_error);
    g_free(import->misread);
    g_free(import->path);
    g_free(import);
}

/* One run of a suite is what a test's page exports, so it goes back there. */
static gboolean is_suite(const MsResult *result)
{
    return result->name && (result->runs->len > 1 || ms_result_skipped(result));
}

/* The test on whose plot all the results can stand; or NULL. */
static const MsTest *find_common_home(const GPtrArray *results)
{
    const MsTest *common = NULL;

    MS_EACH_IN (const MsResult, result, results) {
        const MsTest *home = ms_run_find_home(result->runs->pdata[0]);

        common = common ? common : home;
        if (is_suite(result) || !ms_tests_share_axes(home, common))
            return NULL;
    }
    return common;
}

/* Returns how many of them are on a test's plot. */
static guint show_elsewhere(MsWindow *window, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    const MsTest *home = find_common_home(results);
    g_autoptr(MsSuiteItem) suite =
        !home && results->len == 1 ? ms_suite_item_new_finished(runs) : NULL;

    if (home && home->shape != MS_SHAPE_VERDICT)
        ms_overlay_runs(MS_TEST_PAGE(ms_window_turn_to(window, home->id)), runs);
    else if (home)
        ms_window_show_runs(window, runs);
    else if (suite)
        ms_window_show_suite(window, suite);
    else
        ms_window_turn_to(window, MS_PAGE_RESULTS);
    return home ? runs->len : 0;
}

/* A verdict must be seen whole, and not as one curve among others. */
static gboolean has_verdict(const GPtrArray *runs)
{
    MS_EACH_IN (const MsRun, run, runs)
        if (run->errors)
            return TRUE;
    return FALSE;
}

/* Shows the file's runs in one place, and counts them. */
static void show_arrivals(Arrivals *arrivals, MsWindow *window, const Import *import)
{
    MsTestPage *page = has_verdict(import->runs) ? NULL : ms_window_get_test_page(window);
    g_autoptr(GPtrArray) suiting = page ? pick_overlays(page, import->runs) : g_ptr_array_new();

    if (suiting->len > 0)
        ms_overlay_runs(page, suiting);
    else
        arrivals->n_overlaid += show_elsewhere(window, import->runs);
    for (guint i = 0; i < import->runs->len; i++)
        arrivals->n_empty += !ms_store_wants(import->runs->pdata[i]);
    arrivals->n_files++;
    arrivals->n_runs += import->runs->len;
    arrivals->n_new += import->n_new;
    arrivals->n_overlaid += suiting->len;
}

static char *describe_arrivals(const Arrivals *arrivals, const char *last_path)
{
    g_autofree char *name = g_filename_display_basename(last_path);
    g_autofree char *source =
        arrivals->n_files == 1 ? g_strdup_printf(_("“%s”"), name)
                               : g_strdup_printf(ngettext("%u file", "%u files", arrivals->n_files),
                                                 arrivals->n_files);

    if (arrivals->n_overlaid > 0 && arrivals->n_overlaid < arrivals->n_runs)
        return g_strdup_printf(_("%s: plotted %u of %u runs; all are in Results"), source,
                               arrivals->n_overlaid, arrivals->n_runs);
    if (arrivals->n_empty == arrivals->n_runs)
        return g_strdup_printf(_("%s: no figures to keep"), source);
    if (arrivals->n_new == 0)
        return g_strdup_printf(_("%s: already in Results"), source);
    return g_strdup_printf(
        ngettext("%s: %u run added to Results", "%s: %u runs added to Results", arrivals->n_new),
        source, arrivals->n_new);
}

static void free_line(gpointer data)
{
    Line *line = data;

    g_queue_clear_full(&line->imports, free_import);
    g_free(line->last_path);
    g_free(line);
}

static Line *get_line(MsWindow *window)
{
    if (!g_object_get_data(G_OBJECT(window), LINE_KEY))
        g_object_set_data_full(G_OBJECT(window), LINE_KEY, g_new0(Line, 1), free_line);
    return g_object_get_data(G_OBJECT(window), LINE_KEY);
}

static void start_reading(MsWindow *window);

/* Takes `import`. */
static void join_line(MsWindow *window, Import *import)
{
    g_queue_push_tail(&get_line(window)->imports, import);
    if (get_line(window)->imports.length == 1)
        start_reading(window);
}

static void on_answer(GtkWindow *window, const char *path, GBytes *contents, const MsHints *hints)
{
    Import *import = new_import(path);

    import->contents = g_bytes_ref(contents);
    import->hints = *hints;
    import->is_answered = TRUE;
    join_line(MS_WINDOW(window), import);
}

static gboolean holds_latencies(const MsRun *run)
{
    const MsSeries *series = run->series->pdata[0];

    return ms_unit_find(series->unit)->quantity == MS_QUANTITY_TIME;
}

static void on_reread(GObject *toast, MsWindow *window)
{
    const MsRun *run = g_object_get_data(toast, "run");
    Import *import = new_import(run->source);

    ms_window_remove_run(window, run);
    import->misread = ms_store_path(run);
    import->contents = g_bytes_ref(g_object_get_data(toast, "contents"));
    import->hints.as = holds_latencies(run) ? MS_KIND_BANDWIDTH : MS_KIND_LATENCY;
    import->is_answered = TRUE;
    join_line(window, import);
}

/* One tool heads its link bandwidths "Latency", so a heading is never the last word. */
static void offer_other_kind(MsWindow *window, const Import *import)
{
    const MsRun *run = import->runs->pdata[0];
    g_autofree char *name = g_filename_display_basename(run->source);
    g_autofree char *text = g_strdup_printf(holds_latencies(run) ? _("“%s” was read as latency")
                                                                 : _("“%s” was read as bandwidth"),
                                            name);
    AdwToast *toast = ms_toast(GTK_WIDGET(window), text);

    adw_toast_set_timeout(toast, MISREADING_SECONDS);
    adw_toast_set_button_label(toast,
                               holds_latencies(run) ? _("It Is Bandwidth") : _("It Is Latency"));
    g_object_set_data_full(G_OBJECT(toast), "run", ms_run_copy(run), (GDestroyNotify)ms_run_free);
    g_object_set_data_full(G_OBJECT(toast), "contents", g_bytes_ref(import->contents),
                           (GDestroyNotify)g_bytes_unref);
    g_signal_connect_object(toast, "button-clicked", G_CALLBACK(on_reread), window, 0);
}

static gboolean may_be_misread(const Import *import)
{
    const MsRun *first = import->runs->pdata[0];

    return !import->is_answered && import->n_new > 0 && first->series->len > 0 &&
           !*first->app_version && ms_run_find_remark(first, MS_NOTE_FROM_ANOTHER_TOOL) &&
           !ms_run_find_remark(first, MS_NOTE_KNOWN_TOOL);
}

static void conclude(MsWindow *window, Line *line, Import *import)
{
    const GError *error = import->read_error;

    if (import->save_error) {
        g_prefix_error(&import->save_error, "%s",
                       _("The run is not in the history, so export it to keep it. "));
        ms_history_warn(import->save_error->message);
        line->arrivals.is_unsaved = TRUE;
    }
    if (g_error_matches(error, MS_ERROR, MS_ERROR_UNCLEAR_TABLE) && !import->is_answered) {
        ms_ask_about_table(GTK_WINDOW(window), import->path, import->contents, on_answer);
    } else if (error) {
        ms_tell(GTK_WINDOW(window), _("Could Not Open"), error->message);
    } else if (import->runs) {
        show_arrivals(&line->arrivals, window, import);
        g_free(line->last_path);
        line->last_path = g_strdup(import->path);
        if (may_be_misread(import))
            offer_other_kind(window, import);
    }
}

/* Where saving has failed, that has been told instead. */
static void tell_of_arrivals(MsWindow *window, Line *line)
{
    g_autofree char *text = line->arrivals.n_files > 0 && !line->arrivals.is_unsaved
                                ? describe_arrivals(&line->arrivals, line->last_path)
                                : NULL;

    if (text)
        ms_toast(GTK_WIDGET(window), text);
    line->arrivals = (Arrivals){0};
    ms_window_resume(window);
}

/* This one runs in the history's thread. */
static void store_batch(gpointer data)
{
    Import *import = data;
    g_autoptr(GHashTable) deleted = ms_store_deleted_new();

    if (import->n_stored == 0 && import->misread)
        ms_store_delete((char *[]){import->misread, NULL}, deleted, NULL);
    if (import->n_stored == 0)
        ms_store_keep_suites_apart(import->runs);
    for (int i = 0; i < RUNS_PER_BATCH && import->n_stored < import->runs->len; i++)
        import->n_new += ms_store_import(import->runs->pdata[import->n_stored++],
                                         import->save_error ? NULL : &import->save_error);
}

/* After the reading, and after each batch. */
static void carry_on(gpointer data)
{
    Import *import = data;
    g_autoptr(MsWindow) window = g_steal_pointer(&import->window);
    Line *line = get_line(window);

    if (!gtk_window_get_application(GTK_WINDOW(window)))
        return;
    if (import->runs && import->n_stored < import->runs->len) {
        import->window = g_steal_pointer(&window);
        ms_history_write(store_batch, carry_on, import);
        return;
    }
    conclude(window, line, import);
    free_import(g_queue_pop_head(&line->imports));
    if (line->imports.length > 0)
        start_reading(window);
    else
        tell_of_arrivals(window, line);
}

/* In a thread of its own, since a pipe may keep it waiting. */
static void read_file(GTask *task, G_GNUC_UNUSED gpointer window, gpointer data,
                      G_GNUC_UNUSED GCancellable *cancellable)
{
    Import *import = data;

    if (!import->contents)
        import->contents = ms_read_result_file(import->path, &import->read_error);
    if (import->contents)
        import->runs =
            ms_load_bytes(import->contents, import->path, &import->hints, &import->read_error);
    g_task_return_boolean(task, TRUE);
}

static void on_read(G_GNUC_UNUSED GObject *window, G_GNUC_UNUSED GAsyncResult *result,
                    gpointer import)
{
    carry_on(import);
}

static void start_reading(MsWindow *window)
{
    Import *import = g_queue_peek_head(&get_line(window)->imports);
    g_autoptr(GTask) task = g_task_new(window, NULL, on_read, import);

    import->window = g_object_ref(window);
    g_task_set_task_data(task, import, NULL);
    g_task_run_in_thread(task, read_file);
}

void ms_open_file(MsWindow *window, const char *path)
{
    join_line(window, new_import(path));
}

void ms_open_gfile(MsWindow *window, GFile *file)
{
    g_autofree char *name = g_file_get_parse_name(file);

    ms_open_file(window, g_file_peek_path(file) ? g_file_peek_path(file) : name);
}

static gboolean on_drop(MsWindow *window, const GValue *value)
{
    for (GSList *file = g_value_get_boxed(value); file; file = file->next)
        ms_open_gfile(window, file->data);
    return TRUE;
}

void ms_accept_dropped_files(MsWindow *window)
{
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), window);
    gtk_widget_add_controller(GTK_WIDGET(window), GTK_EVENT_CONTROLLER(target));
}
