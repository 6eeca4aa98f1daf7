#include "ui/app/opening.h"

#include "engine/base/error.h"
#include "engine/history/store.h"
#include "ui/app/arrivals.h"
#include "ui/dialogs/compat.h"
#include "ui/dialogs/table-question.h"
#include "ui/models/history.h"
#include "ui/widgets/toast.h"

#include <glib/gi18n.h>

#define LINE_KEY "opening-line"
#define MISREADING_SECONDS 10

/* The files that wait for their turn. The first belongs to the thread of its current batch. */
typedef struct {
    GQueue imports;
    guint n_listed; /* of the first one's runs, in the history's list */
    MsArrivals arrivals;
    char *last_path;
} Line;

static void free_line(gpointer data)
{
    Line *line = data;

    g_queue_clear_full(&line->imports, (GDestroyNotify)ms_import_free);
    g_free(line->last_path);
    g_free(line);
}

static Line *get_line(MsWindow *window)
{
    if (!g_object_get_data(G_OBJECT(window), LINE_KEY))
        g_object_set_data_full(G_OBJECT(window), LINE_KEY, g_new0(Line, 1), free_line);
    return g_object_get_data(G_OBJECT(window), LINE_KEY);
}

static void start_batch(MsWindow *window);

/* Takes `import`. */
static void join_line(MsWindow *window, MsImport *import)
{
    g_queue_push_tail(&get_line(window)->imports, import);
    if (get_line(window)->imports.length == 1)
        start_batch(window);
}

static void on_answer(GtkWindow *window, const char *path, GBytes *contents, const MsHints *hints)
{
    MsImport *import = ms_import_new(path);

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
    MsImport *import = ms_import_new(run->source);
    g_autofree char *saved = ms_store_path(run);
    G_GNUC_UNUSED g_autoptr(GBytes) contents = ms_history_delete(ms_history_get(), saved);

    ms_window_remove_run(window, run);
    import->contents = g_bytes_ref(g_object_get_data(toast, "contents"));
    import->hints.as = holds_latencies(run) ? MS_KIND_BANDWIDTH : MS_KIND_LATENCY;
    import->is_answered = TRUE;
    join_line(window, import);
}

/* One tool heads its link bandwidths "Latency", so a heading is never the last word. */
static void offer_other_kind(MsWindow *window, const MsImport *import)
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

static gboolean may_be_misread(const MsImport *import)
{
    const MsRun *first = import->runs->pdata[0];

    return !import->is_answered && import->n_new > 0 && first->series->len > 0 &&
           !*first->app_version && ms_run_find_remark(first, MS_NOTE_FROM_ANOTHER_TOOL) &&
           !ms_run_find_remark(first, MS_NOTE_KNOWN_TOOL);
}

/* `error` is NULL if all its runs are stored. */
static void conclude(MsWindow *window, Line *line, const MsImport *import, const GError *error)
{
    if (g_error_matches(error, MS_ERROR, MS_ERROR_UNCLEAR_TABLE) && !import->is_answered) {
        ms_ask_about_table(GTK_WINDOW(window), import->path, import->contents, on_answer);
    } else if (error) {
        ms_tell(GTK_WINDOW(window), _("Could Not Open"), error->message);
    } else {
        ms_arrivals_add(&line->arrivals, window, import);
        g_free(line->last_path);
        line->last_path = g_strdup(import->path);
        if (may_be_misread(import))
            offer_other_kind(window, import);
    }
}

/* Where saving has failed, that has been told instead. */
static void tell_of_arrivals(MsWindow *window, Line *line)
{
    g_autofree char *text = line->arrivals.n_files > 0 && !ms_history_lacks_runs(ms_history_get())
                                ? ms_arrivals_describe(&line->arrivals, line->last_path)
                                : NULL;

    if (text)
        ms_toast(GTK_WIDGET(window), text);
    line->arrivals = (MsArrivals){0};
    ms_window_resume(window);
}

static void on_batch_stored(GObject *source, GAsyncResult *result, G_GNUC_UNUSED gpointer data)
{
    MsWindow *window = MS_WINDOW(source);
    Line *line = get_line(window);
    MsImport *import = g_queue_peek_head(&line->imports);
    g_autoptr(GError) error = NULL;
    gboolean is_read = g_task_propagate_boolean(G_TASK(result), &error);

    if (!gtk_window_get_application(GTK_WINDOW(window)))
        return;
    while (line->n_listed < import->n_stored)
        ms_history_add(ms_history_get(), import->runs->pdata[line->n_listed++]);
    if (!is_read || import->n_stored == import->runs->len) {
        conclude(window, line, import, error);
        ms_import_free(g_queue_pop_head(&line->imports));
        line->n_listed = 0;
    }
    if (line->imports.length > 0)
        start_batch(window);
    else
        tell_of_arrivals(window, line);
}

static void store_batch(GTask *task, G_GNUC_UNUSED gpointer window, gpointer import,
                        G_GNUC_UNUSED GCancellable *cancellable)
{
    GError *error = NULL;

    if (ms_import_advance(import, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

/* The batch arrives after any drawing that is due. */
static void start_batch(MsWindow *window)
{
    g_autoptr(GTask) task = g_task_new(window, NULL, on_batch_stored, NULL);

    g_task_set_priority(task, G_PRIORITY_DEFAULT_IDLE);
    g_task_set_task_data(task, g_queue_peek_head(&get_line(window)->imports), NULL);
    g_task_run_in_thread(task, store_batch);
}

void ms_open_file(MsWindow *window, const char *path)
{
    join_line(window, ms_import_new(path));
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
