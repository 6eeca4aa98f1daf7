/* What the window does so that no result is lost. */
#include "ui/app/window.h"

#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/formats/checks.h"
#include "engine/formats/json-write.h"
#include "engine/report/verdict.h"
#include "ui/dialogs/compat.h"
#include "ui/models/history.h"
#include "ui/widgets/controls.h"

#include <glib/gi18n.h>
#include <math.h>

#define RUNS_KEY "runs"

static guint inhibitor, n_running;
static gboolean has_failed_to_save;
static AdwToast *failure_toast; /* a weak pointer */

/* The process outlives a closed window until the engine has stopped and the run is saved. */
static void on_busy_changed(MsRunQueue *queue)
{
    if (ms_run_queue_is_busy(queue))
        g_application_hold(g_application_get_default());
    else
        g_application_release(g_application_get_default());
}

static void on_started(G_GNUC_UNUSED MsRunQueue *queue, MsRunItem *item,
                       GtkApplication *application)
{
    n_running++;
    if (!inhibitor && item->options->test->shape == MS_SHAPE_VERDICT)
        inhibitor =
            gtk_application_inhibit(application, gtk_application_get_active_window(application),
                                    GTK_APPLICATION_INHIBIT_SUSPEND, _("Testing memory"));
}

/* A notification replaces the last with its `id`. */
static void notify(const char *id, const MsAssessment *assessment, const char *details)
{
    g_autofree char *headline = ms_assessment_sum_up(assessment);
    g_autoptr(GNotification) notification = g_notification_new(headline);

    g_notification_set_body(notification, details);
    g_application_send_notification(g_application_get_default(), id, notification);
}

/* A tuning test is complete when the user stops it. */
static gboolean was_stopped(const MsResult *result)
{
    const MsRun *run = result->runs->pdata[result->runs->len - 1];

    return run->status == MS_STATUS_CANCELLED ||
           (run->status == MS_STATUS_COMPLETE && ms_errors_last_step(run->errors));
}

static void announce_suite(MsSuiteItem *suite)
{
    const MsResult *result =
        suite->state == MS_ITEM_FINISHED ? ms_suite_item_get_result(suite) : NULL;
    g_autoptr(MsAssessment) assessment = result ? ms_assess(result) : NULL;

    if (result && assessment->verdicts->len > 0 && !was_stopped(result))
        notify(result->id, assessment, ms_suite_title(result->name));
}

static void on_queue_changed(MsRunQueue *queue)
{
    gpointer item = ms_run_queue_get_current(queue);

    if (MS_IS_SUITE_ITEM(item) && MS_SUITE_ITEM(item)->state == MS_ITEM_QUEUED)
        g_signal_connect(item, "state-changed", G_CALLBACK(announce_suite), NULL);
}

/* One run's pass is no news of its suite, and must not replace the errors of a run beside it. */
static void announce_run(GtkWidget *window, const MsRunItem *item)
{
    const MsRun *run = item->run;
    g_autoptr(MsAssessment) assessment = ms_assess_run(run);
    g_autofree char *verdict = ms_assessment_sum_up(assessment);
    g_autofree char *facts = run->errors ? ms_verdict_details(run) : NULL;
    g_autofree char *name = ms_fit_name(run->label);
    g_autofree char *details =
        ms_join_all(": ", (const char *[]){run->ensemble ? name : NULL, facts}, 2);
    g_autofree char *text = g_strjoin(": ", name, verdict, NULL);

    if (was_stopped(&assessment->result))
        return;
    if (assessment->state >= MS_STATE_NOT_CHECKED)
        ms_toast(window, text);
    if (run->errors && (!ms_run_is_step_of_suite(run) || assessment->state == MS_STATE_FAULTY))
        notify(run->suite || run->ensemble ? run->id : run->test, assessment, details);
}

static void on_finished(G_GNUC_UNUSED MsRunQueue *queue, MsRunItem *item,
                        GtkApplication *application)
{
    ms_history_add(item->run);
    if (--n_running == 0 && inhibitor) {
        gtk_application_uninhibit(application, inhibitor);
        inhibitor = 0;
    }
}

static void on_revised(G_GNUC_UNUSED MsRunQueue *queue, MsRunItem *item)
{
    ms_history_revise(item->run);
}

static void on_history_failed(GtkWindow *window, const char *message)
{
    ms_tell(window, _("Could Not Save"), message);
}

static void on_not_opened(GtkWindow *window, const char *message)
{
    ms_tell(window, _("Could Not Open"), message);
}

/* Where one save fails all do, so only the first takes a dialog. Closing has a question instead. */
static void on_run_not_saved(GtkWindow *window, const char *message)
{
    if (!gtk_widget_get_visible(GTK_WIDGET(window))) {
        g_autofree char *line = ms_one_line(message);

        g_printerr("memscope: %s\n", line);
        return;
    }
    if (!has_failed_to_save)
        on_history_failed(window, message);
    else if (!failure_toast)
        g_set_weak_pointer(&failure_toast,
                           ms_toast(GTK_WIDGET(window), _("Not saved; export the run to keep it")));
    has_failed_to_save = TRUE;
}

/* The one to show first: with errors if there is such a one, and else the newest. */
static int most_telling_last(gconstpointer a, gconstpointer b)
{
    const MsRun *left = *(MsRun *const *)a, *right = *(MsRun *const *)b;
    int by_errors = (int)ms_run_state(left) - (int)ms_run_state(right);

    return by_errors ? by_errors : strcmp(left->started, right->started);
}

static void on_show(AdwToast *toast, MsWindow *window)
{
    ms_window_show_runs(window, g_object_get_data(G_OBJECT(toast), RUNS_KEY));
}

static void point_to_cut_off_runs(gpointer window, const MsHistoryAnswer *answer)
{
    GPtrArray *runs = answer->runs;
    g_autoptr(MsAssessment) assessment = NULL;
    g_autofree char *text = NULL;
    AdwToast *toast;

    if (runs->len == 0)
        return;
    g_ptr_array_sort(runs, most_telling_last);
    assessment = ms_assess_run(runs->pdata[runs->len - 1]);
    text = ms_assessment_sum_up(assessment);
    toast = ms_toast(GTK_WIDGET(window), text);
    adw_toast_set_timeout(toast, 0);
    adw_toast_set_button_label(toast, _("Show Record"));
    g_object_set_data_full(G_OBJECT(toast), RUNS_KEY, g_ptr_array_ref(runs),
                           (GDestroyNotify)g_ptr_array_unref);
    g_signal_connect_object(toast, "button-clicked", G_CALLBACK(on_show), window, 0);
}

static gboolean destroy_window(gpointer window)
{
    gtk_window_destroy(window);
    return G_SOURCE_REMOVE;
}

/* Later, as a dialog still needs its parent while it answers. */
static void call_later(GSourceFunc func, MsWindow *window)
{
    g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, func, g_object_ref(window), g_object_unref);
}

static void on_export_path(gpointer window, const char *path)
{
    g_autofree char *text = ms_runs_to_json(ms_history_unsaved());
    g_autoptr(GError) error = NULL;

    if (ms_write_result_file(path, text, &error))
        call_later(destroy_window, window);
    else
        on_history_failed(window, error->message);
}

static void on_unsaved_answered(MsWindow *window, const char *answer)
{
    if (g_str_equal(answer, "export"))
        ms_choose(GTK_WIDGET(window), MS_CHOOSE_TARGET, _("Save"), "memscope-unsaved.json",
                  on_export_path);
    else if (g_str_equal(answer, "discard"))
        call_later(destroy_window, window);
}

static void ask_about_unsaved(MsWindow *window)
{
    guint count = ms_history_unsaved()->len;
    g_autofree char *body = g_strdup_printf(
        ngettext("%u run could not be saved in Results, and closing loses it. Export it to a JSON "
                 "file, which you can open again.",
                 "%u runs could not be saved in Results, and closing loses them. Export them to a "
                 "JSON file, which you can open again.",
                 count),
        count);

    gtk_window_present(GTK_WINDOW(window));
    ms_listen(ms_ask(GTK_WINDOW(window), _("Keep Unsaved Results?"), body,
                     (const char *[]){"discard", _("_Discard"), "export", _("_Export and Close…")}),
              "response", on_unsaved_answered, window);
}

static gboolean is_at_work(const MsWindow *window)
{
    return ms_run_queue_is_busy(window->queue) || ms_history_is_writing();
}

/* A window that is closing is hidden until it is known that all is saved. A new start shows it. */
static void go_on_closing(MsWindow *window)
{
    if (!gtk_window_get_application(GTK_WINDOW(window)) ||
        gtk_widget_get_visible(GTK_WIDGET(window)) || is_at_work(window))
        return;
    if (ms_history_unsaved()->len > 0)
        ask_about_unsaved(window);
    else
        call_later(destroy_window, window);
}

static gboolean start_closing(gpointer window)
{
    gtk_widget_set_visible(window, FALSE);
    ms_run_queue_withdraw_all(MS_WINDOW(window)->queue);
    go_on_closing(window);
    return G_SOURCE_REMOVE;
}

static void on_stop_answered(MsWindow *window, const char *answer)
{
    if (g_str_equal(answer, "close"))
        call_later(start_closing, window);
}

gboolean ms_window_delay_closing(MsWindow *window)
{
    if (ms_run_queue_is_busy(window->queue))
        ms_listen(ms_ask(GTK_WINDOW(window), _("Stop Measuring?"),
                         _("Closing stops the run. Its results so far are kept."),
                         (const char *[]){"close", _("_Stop and Close"), NULL, NULL}),
                  "response", on_stop_answered, window);
    else if (ms_history_is_writing())
        start_closing(window);
    else if (ms_history_unsaved()->len > 0)
        ask_about_unsaved(window);
    else
        return FALSE;
    return TRUE;
}

void ms_window_keep_results(MsWindow *window)
{
    g_signal_connect(window->queue, "busy-changed", G_CALLBACK(on_busy_changed), NULL);
    g_signal_connect(window->queue, "started", G_CALLBACK(on_started), g_application_get_default());
    g_signal_connect(window->queue, "finished", G_CALLBACK(on_finished),
                     g_application_get_default());
    g_signal_connect(window->queue, "revised", G_CALLBACK(on_revised), NULL);
    g_signal_connect(window->queue, "changed", G_CALLBACK(on_queue_changed), NULL);
    ms_listen(window->queue, "finished", announce_run, window);
    ms_listen(window->queue, "busy-changed", go_on_closing, window);
    ms_listen(ms_history_get(), "written", go_on_closing, window);
    ms_listen(ms_history_get(), "not-saved", on_run_not_saved, window);
    ms_listen(ms_history_get(), "failed", on_history_failed, window);
    ms_listen(ms_history_get(), "not-opened", on_not_opened, window);
    ms_history_list_cut_off(window, point_to_cut_off_runs);
}
