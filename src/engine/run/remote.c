#include "engine/run/remote.h"

#include "engine/base/dict.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/formats/json-read.h"
#include "engine/formats/json-write.h"
#include "engine/machine/modules/spd.h"
#include "engine/run/marks.h"

#include <glib/gi18n.h>

/* A healthy worker is silent for longest while a driver compiles a kernel. */
#define SILENCE_SECONDS 30

/* The keys of a request. */
#define TEST "test"
#define OPTIONS "options"
#define HANDED_OVER "handed-over"

static gboolean start_worker(const MsOptions *options, MsChild *child, GError **error)
{
    const MsDeviceHooks *device = options->test->device;
    g_autoptr(GVariant) handed_over =
        device ? device->ready_worker(options, child, error) : ms_dict_new();
    g_autoptr(GVariant) values = ms_options_to_dict(options);
    g_autoptr(GVariant) request = ms_dict_new();
    g_autofree char *text = NULL;

    if (!handed_over)
        return FALSE;
    ms_dict_set_text(&request, TEST, options->test->id);
    ms_dict_set(&request, OPTIONS, values);
    ms_dict_set(&request, HANDED_OVER, handed_over);
    text = g_variant_print(request, TRUE);
    return ms_child_start(child, MS_RUN_TASK, text, error);
}

/* The run keeps its place in memory, its identity, and the EEPROMs, which no worker reads. */
static gboolean adopt_run(MsJob *job, json_t *event, GError **error)
{
    g_autoptr(MsRun) reported = ms_run_from_json(ms_json_child(event, "run"), error);
    MsRun own = *job->run;

    if (!reported)
        return FALSE;
    ms_set_text(&reported->id, own.id);
    g_free(reported->ensemble);
    reported->ensemble = g_steal_pointer(&own.ensemble);
    if (job->options->has_siblings)
        ms_set_text(&reported->label, own.label);
    g_clear_pointer(&reported->suite, ms_record_free);
    reported->suite = g_steal_pointer(&own.suite);
    ms_spd_add_loaded(reported->machine->spd);
    *job->run = *reported;
    *reported = own;
    return TRUE;
}

/* The index of that member's text among `names`, or `count`. */
static guint find_name(json_t *object, const char *key, const char *const *names, guint count)
{
    guint index = 0;

    while (index < count && !g_str_equal(ms_json_text(object, key, ""), names[index]))
        index++;
    return index;
}

static gboolean pass_on_point(MsJob *job, json_t *event, MsEventKind kind, GError **error)
{
    double series = ms_json_number(event, "series", -1);
    MsPoint point;

    if (series < 0 || series >= job->run->series->len)
        return TRUE;
    if (kind == MS_EVENT_WITHDRAW)
        ms_job_withdraw_point(job, (guint)series, ms_json_number(event, "x", -1));
    else if (ms_point_from_json(event, &point, error))
        ms_job_put_point(job, (guint)series, &point);
    else
        return FALSE;
    return TRUE;
}

static void pass_on_reading(MsJob *job, json_t *event)
{
    ms_job_add_trace_point(job, ms_json_text(event, "key", ""), ms_json_text(event, "label", ""),
                           &(MsUnit){.symbol = ms_json_text(event, "unit", "")},
                           ms_json_number(event, "x", -1), ms_json_number(event, "value", 0));
}

static gboolean pass_on_end(MsJob *job, json_t *event, GError **error)
{
    json_t *failure = ms_json_child(event, "error");

    if (!adopt_run(job, event, error))
        return FALSE;
    if (failure)
        return ms_fail(error, find_name(failure, "code", ms_error_names, MS_ERROR_FAILED), "%s",
                       ms_json_text(failure, "text", ""));
    if (job->run->status == MS_STATUS_CANCELLED && !ms_job_is_cancelled(job))
        return ms_fail(error, MS_ERROR_FAILED,
                       _("Another program ended the worker process; run the test again"));
    return TRUE;
}

static gboolean pass_on(MsJob *job, json_t *event, MsEventKind kind, GError **error)
{

    switch (kind) {
    case MS_EVENT_START:
    case MS_EVENT_REVISED:
        if (!adopt_run(job, event, error))
            return FALSE;
        ms_job_announce(job, kind);
        break;
    case MS_EVENT_POINT:
    case MS_EVENT_WITHDRAW:
        return pass_on_point(job, event, kind, error);
    case MS_EVENT_PROGRESS:
        ms_job_progress(job, ms_json_number(event, "fraction", 0),
                        ms_json_number(event, "seconds_left", -1));
        break;
    case MS_EVENT_NOTE:
        json_object_del(event, "event");
        ms_job_put_remark(job, ms_json_to_record(&ms_note_type, event));
        break;
    case MS_EVENT_ERRORS:
        ms_job_put_errors(job, ms_json_to_record(&ms_errors_type, ms_json_child(event, "errors")));
        break;
    case MS_EVENT_TRACE:
        pass_on_reading(job, event);
        break;
    case MS_EVENT_FINDING:
        ms_job_put_remark(job,
                          ms_json_to_record(&ms_finding_type, ms_json_child(event, "finding")));
        break;
    case MS_EVENT_END:
        return pass_on_end(job, event, error);
    case MS_EVENT_ROUND:
    case MS_N_EVENT_KINDS:
        break;
    }
    return TRUE;
}

static gboolean follow_worker(MsJob *job, MsChild *child, GError **error)
{
    for (MsEventKind kind = MS_EVENT_START; kind != MS_EVENT_END;) {
        g_autoptr(json_t) event = ms_child_read(child, SILENCE_SECONDS, job->cancellable, error);

        if (!event)
            return FALSE;
        kind = find_name(event, "event", ms_event_names, MS_N_EVENT_KINDS);
        if (!pass_on(job, event, kind, error))
            return FALSE;
        /* A mark from before the start is no step's. */
        if (job->options->test->has_steps && ms_marks_take() && kind != MS_EVENT_START &&
            job->started)
            ms_child_send_signal(child, MS_WORKER_MARK_SIGNAL);
    }
    return TRUE;
}

gboolean ms_remote_execute(MsJob *job, GError **error)
{
    const MsDeviceHooks *device = job->options->test->device;
    const char *advice = job->options->test->mishap_advice;
    g_autoptr(MsChild) child = ms_child_new();
    g_autoptr(GError) cause = NULL;

    if (start_worker(job->options, child, &cause) && follow_worker(job, child, &cause))
        return TRUE;
    if (device)
        device->explain(job->options, &cause);
    if (cause && g_error_matches(cause, MS_ERROR, MS_ERROR_MISHAP))
        return ms_fail(error, MS_ERROR_FAILED, _("The worker process %s. %s"), cause->message,
                       advice ? _(advice) : _("Run the test again"));
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

static void send_event(const MsEvent *event, G_GNUC_UNUSED gpointer data)
{
    ms_worker_answer(ms_event_to_json_line(event));
}

gboolean ms_remote_serve(GVariant *request, GCancellable *cancellable, GError **error)
{
    g_autoptr(GVariant) values = ms_dict_child(request, OPTIONS);
    g_autoptr(GVariant) handed_over = ms_dict_child(request, HANDED_OVER);
    g_autoptr(MsOptions) options = NULL;
    g_autoptr(MsRun) run = NULL;
    const char *id = ms_dict_text(request, TEST, "");
    const MsTest *test;

    test = ms_test_find(id, error);
    if (!test)
        return FALSE;
    options = ms_options_new(test);
    ms_options_load(options, values);
    if (test->device)
        test->device->adopt(handed_over);
    /* A script that signals the program by its name reaches the worker too. */
    signal(SIGUSR1, SIG_IGN);
    ms_marks_listen(MS_WORKER_MARK_SIGNAL);
    ms_run_test(options, cancellable, send_event, NULL, &run, NULL);
    return TRUE;
}
