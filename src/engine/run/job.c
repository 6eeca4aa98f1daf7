#include "engine/run/job.h"

#include "config.h"
#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/curves/margins.h"
#include "engine/curves/peaks.h"
#include "engine/machine/facts.h"
#include "engine/machine/memory.h"
#include "engine/machine/modules/modules.h"
#include "engine/machine/modules/spd.h"
#include "engine/run/child.h"
#include "engine/run/remote.h"
#include "engine/run/trust.h"

#include <glib/gi18n.h>
#include <math.h>

#define PROGRESS_INTERVAL_NS (50 * MS_MILLISECOND)
#define STORED_DIGITS 6

const MsOption ms_option_seed = {MS_KEYWORD_OPTION(COUNT, "seed", N_("Seed"),
                                                   N_("The same number gives the same random data"),
                                                   "random"),
                                 .incidental = TRUE, .rare = TRUE};

const MsOption ms_option_label = {
    MS_OPTION(TEXT, "label", N_("Label"), N_("A name for this run in charts and results"), ""),
    .incidental = TRUE, .rare = TRUE, .fleeting = TRUE};

typedef struct {
    gpointer thing;
    GDestroyNotify release;
} Owned;

gpointer ms_job_add_owned(MsJob *job, gpointer thing, GDestroyNotify release)
{
    if (thing)
        g_array_prepend_vals(job->owned, &(Owned){thing, release}, 1);
    return thing;
}

static void emit(MsJob *job, MsEvent event)
{
    event.run = job->run;
    /* Start is the first event, and carries any notes made while preparing. */
    job->started |= event.kind == MS_EVENT_START;
    if (job->on_event && (job->started || event.kind == MS_EVENT_END ||
                          (event.kind == MS_EVENT_PROGRESS && ms_worker_is_this_process())))
        job->on_event(&event, job->user_data);
}

static char *describe(const MsOptions *options)
{
    GString *label = g_string_new(options->test->describe ? "" : _(options->test->title));

    if (options->test->describe)
        options->test->describe(options, label);
    return g_string_free(label, FALSE);
}

static MsSeries *add_series(MsJob *job, const char *key, const char *label, const MsAxis *value)
{
    const MsTest *test = job->options->test;
    MsSeries *series =
        ms_run_add_series(job->run, label, test->x.unit->symbol, value->unit->symbol);

    series->key = g_strdup(key);
    series->y_unit = test->y.unit ? g_strdup(test->y.unit->symbol) : NULL;
    return series;
}

MsSeries *ms_job_add_sole_series(MsJob *job)
{
    g_autofree char *description = describe(job->options);

    return ms_job_add_series(job, "main", description);
}

MsSeries *ms_job_add_series(MsJob *job, const char *key, const char *label)
{
    return add_series(job, key, label, &job->options->test->value);
}

MsSeries *ms_job_add_other_series(MsJob *job, const char *key, const char *label)
{
    return add_series(job, key, label, &job->options->test->other_value);
}

void ms_job_announce(MsJob *job, MsEventKind kind)
{
    emit(job, (MsEvent){.kind = kind});
}

void ms_job_put_point(MsJob *job, guint series, const MsPoint *point)
{
    MsPoint rounded = *point;

    for (int figure = 0; figure < MS_N_FIGURES; figure++)
        rounded.figures[figure] = ms_round_significant(point->figures[figure], STORED_DIGITS);
    rounded.low = ms_round_significant(point->low, STORED_DIGITS);
    rounded.high = ms_round_significant(point->high, STORED_DIGITS);
    /* One impossible figure would make the whole file unreadable. */
    if (!ms_point_check(&rounded, NULL))
        return;
    ms_series_put(job->run->series->pdata[series], &rounded);
    emit(job, (MsEvent){.kind = MS_EVENT_POINT, .series = series, .point = &rounded});
}

void ms_job_withdraw_point(MsJob *job, guint series, double x)
{
    ms_series_remove(job->run->series->pdata[series], x, 0);
    emit(job, (MsEvent){.kind = MS_EVENT_WITHDRAW, .series = series, .point = &(MsPoint){.x = x}});
}

void ms_job_add_trace_point(MsJob *job, const char *key, const char *label, const MsUnit *unit,
                            double seconds, double value)
{
    MsTracePoint point = {round(seconds * 1000) / 1000, value};
    MsTrace *trace;

    if (!ms_trace_point_is_plausible(point))
        return;
    point.value = ms_round_significant(value, STORED_DIGITS);
    trace = ms_run_ensure_trace(job->run, key, label, unit->symbol);
    ms_trace_put(trace, point);
    emit(job, (MsEvent){.kind = MS_EVENT_TRACE, .trace = trace, .reading = point});
}

void ms_job_put_remark(MsJob *job, MsRemark *remark)
{
    const MsRemark *known = ms_run_find_remark(job->run, ms_code_find(remark->code));
    MsEvent event = {ms_remark_is_finding(remark) ? MS_EVENT_FINDING : MS_EVENT_NOTE,
                     .is_graver = !known || remark->severity > known->severity};

    event.remark = ms_run_put_remark(job->run, remark);
    if (event.remark)
        emit(job, event);
}

void ms_job_put_errors(MsJob *job, MsErrors *errors)
{
    g_clear_pointer(&job->run->errors, ms_record_free);
    job->run->errors = errors;
    emit(job, (MsEvent){.kind = MS_EVENT_ERRORS});
}

void ms_job_progress(MsJob *job, double fraction, double seconds_left)
{
    gint64 now = ms_now_ns();

    if (now - job->last_progress_ns < PROGRESS_INTERVAL_NS)
        return;
    job->last_progress_ns = now;
    job->fraction = CLAMP(fraction, job->fraction, 1);
    job->seconds_left = seconds_left;
    emit(job, (MsEvent){.kind = MS_EVENT_PROGRESS,
                        .fraction = job->fraction,
                        .seconds_left = seconds_left});
}

void ms_job_keep_alive(MsJob *job)
{
    if (ms_now_ns() - job->last_progress_ns > MS_SECOND / 2)
        ms_job_progress(job, job->fraction, job->seconds_left);
}

char *ms_label_for(const MsOptions *options)
{
    const char *label = ms_options_text(options, "label");

    return label && *label ? g_strdup(label) : describe(options);
}

/* Beside like cards, only its index tells which one it is. */
static char *label_sibling(const MsOptions *options, const MsDevice *device)
{
    g_autofree char *card = g_strdup_printf("GPU %u", (guint)device->index);

    return ms_join_all(", ", (const char *[]){ms_options_text(options, "label"), card}, 2);
}

static MsRun *begin_run(const MsOptions *options)
{
    MsRun *run = ms_run_new(options->test->id);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *started = g_date_time_format_iso8601(now);
    const MsDeviceHooks *hooks = options->test->device;
    const MsDevice *device = hooks ? hooks->choose(options, NULL) : NULL;
    g_autofree char *label =
        options->has_siblings && device ? label_sibling(options, device) : ms_label_for(options);

    run->method = options->test->method;
    ms_set_text(&run->app_version, MS_VERSION);
    ms_set_text(&run->started, started);
    ms_set_text(&run->label, label);
    ms_dict_replace(&run->options, ms_options_to_dict(options));
    run->ensemble = g_strdup(options->ensemble);
    run->suite = options->suite ? ms_record_copy(options->suite) : NULL;
    ms_record_free(run->machine);
    run->machine = ms_machine_facts();
    run->machine->device = device ? ms_device_copy_public(device) : NULL;
    if (options->test->shape == MS_SHAPE_VERDICT)
        run->errors = ms_record_new(&ms_errors_type);
    return run;
}

/* A test that gives a verdict needs no curve; any other has failed without a point. */
static gboolean check_has_result(const MsJob *job, GError **error)
{
    static const MsCode causes[] = {MS_NOTE_BAD_TIMING, MS_NOTE_NOT_PLACED};

    if (job->run->errors || ms_run_count_points(job->run) > 0 || ms_job_is_cancelled(job))
        return TRUE;
    for (guint i = 0; i < G_N_ELEMENTS(causes); i++) {
        const MsRemark *note = ms_run_find_remark(job->run, causes[i]);

        if (note)
            return ms_fail(error, MS_ERROR_FAILED, _("No point could be measured. %s %s"),
                           note->text, note->advice);
    }
    return ms_fail(error, MS_ERROR_FAILED,
                   _("No point could be measured; run the test again, or with other options"));
}

static gboolean execute(MsJob *job, GError **error)
{
    const MsTest *test = job->options->test;
    g_autoptr(GArray) owned = g_array_new(FALSE, FALSE, sizeof(Owned));
    g_autofree gpointer state = NULL;
    gboolean has_prepared, succeeded;

    if (test->runs_in_worker && !ms_worker_is_this_process())
        return ms_remote_execute(job, error);
    if (test->heap_bytes > 0 &&
        !ms_memory_check_process_limits(test->state_size + test->heap_bytes, error))
        return FALSE;
    state = g_malloc0(test->state_size);
    job->owned = owned;
    succeeded = has_prepared = test->prepare(job, state, error);
    if (succeeded) {
        MsCpuTimes before = ms_cpu_times("/");
        gint64 start_ns = ms_now_ns();

        ms_job_announce(job, MS_EVENT_START);
        succeeded = test->measure(job, state, error) && check_has_result(job, error);
        if (succeeded)
            ms_note_what_may_bend(job, "/", before, ms_seconds_since(start_ns));
    }
    /* The signal that cancels also makes a driver's compiler drop its files, and so fail. */
    if (!has_prepared && ms_job_is_cancelled(job))
        g_clear_error(error);
    if (*error && test->device)
        test->device->advise(job, has_prepared, error);
    MS_EACH (Owned, each, owned)
        each->release(each->thing);
    job->owned = NULL;
    return succeeded;
}

/* A worker still tells its parent, which alone knows whether the user stopped it. */
static gboolean was_stopped_early(const MsJob *job)
{
    gboolean is_normal_end = job->options->test->has_steps && !ms_worker_is_this_process() &&
                             ms_options_is_default(job->options, "duration") &&
                             job->run->errors->verdict != MS_VERDICT_NOT_TESTED;

    return ms_job_is_cancelled(job) && !is_normal_end;
}

void ms_run_conclude(MsRun *run)
{
    ms_run_read_curves(run);
    ms_run_judge_by_peaks(run);
}

gboolean ms_run_test(const MsOptions *options, GCancellable *cancellable, MsEventFunc on_event,
                     gpointer user_data, MsRun **run, GError **error)
{
    g_autoptr(MsOptions) seeded = ms_options_copy(options);
    g_autoptr(GError) failure = NULL;
    gint64 start_ns;
    MsJob job = {
        .options = seeded,
        .seed = ms_options_number(options, "seed", g_random_int()),
        .cancellable = cancellable,
        .on_event = on_event,
        .user_data = user_data,
        .seconds_left = -1,
    };

    if (!ms_worker_is_this_process())
        ms_spd_load();
    start_ns = ms_now_ns();
    ms_options_set(seeded, "seed", ms_format_number((double)job.seed).text, NULL);
    if (options->test->device)
        options->test->device->find(cancellable);
    *run = job.run = begin_run(seeded);
    if (!ms_job_is_cancelled(&job) && ms_options_check(seeded, &failure))
        execute(&job, &failure);
    if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        g_clear_error(&failure);

    job.run->seconds = ms_round_significant(ms_seconds_since(start_ns), 4);
    job.run->status = was_stopped_early(&job) ? MS_STATUS_CANCELLED : MS_STATUS_COMPLETE;
    if (failure) {
        job.run->status = MS_STATUS_FAILED;
        ms_run_put_remark(job.run, ms_remark_new(MS_NOTE_FAILED, "%s", failure->message));
        if (job.run->errors)
            ms_errors_break_off(job.run->errors);
    }
    if (ms_run_uses_ram_bus(job.run))
        g_ptr_array_extend_and_steal(job.run->findings, ms_find_module_findings(job.run->machine));
    ms_run_conclude(job.run);
    emit(&job, (MsEvent){.kind = MS_EVENT_END, .error = failure});
    if (!failure)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}
