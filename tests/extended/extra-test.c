/* A test as a newcomer would write it, in one file: its own unit, in the worker, with no device. */
#include "engine/run/job.h"

#include <signal.h>
#include <unistd.h>

static const MsUnit widgets = {"widgets", MS_QUANTITY_RATE, .better = MS_BETTER_HIGHER};

static const MsOption value_option = {
    .name = "value",
    .title = "Value",
    .help = "What to report",
    .type = MS_OPTION_COUNT,
    .fallback = "100",
    .min = 1,
};

static const MsOption crash_option = {
    .name = "crash",
    .title = "Crash",
    .help = "After the points",
    .type = MS_OPTION_FLAG,
    .fallback = "false",
};

static const MsOption sensor_option = {
    .name = "sensor",
    .title = "Sensor",
    .help = "A trace and a finding too",
    .type = MS_OPTION_FLAG,
    .fallback = "false",
};

static void report_a_sensor(MsJob *job)
{
    for (int second = 0; second < 1000; second++)
        ms_job_add_trace_point(job, "case", "Case", &ms_unit_celsius, second,
                               second == 77 ? 90 : -(second % 3));
    ms_job_put_remark(job, ms_finding_new(MS_FINDING_HOT, MS_SEVERITY_WARNING, "It reached 80 °C.",
                                          "Add a fan."));
    ms_job_put_remark(job, ms_finding_new(MS_FINDING_HOT, MS_SEVERITY_WARNING, "It reached 90 °C.",
                                          "Add a fan."));
}

static gboolean prepare(MsJob *job, G_GNUC_UNUSED gpointer state, G_GNUC_UNUSED GError **error)
{
    ms_job_add_sole_series(job);
    ms_run_resolve_count(job->run, "process", (guint64)getpid());
    return TRUE;
}

static gboolean measure(MsJob *job, G_GNUC_UNUSED gpointer state, G_GNUC_UNUSED GError **error)
{
    double value = (double)ms_options_number(job->options, "value", 0);

    ms_job_put_point(job, 0, &(MsPoint){1, 0, {value}, value, value, .samples = 1});
    ms_job_withdraw_point(job, 0, 1);
    ms_job_put_point(job, 0, &(MsPoint){2, 0, {value}, value, value, .samples = 1});
    ms_run_resolve_count(job->run, "late", 1);
    ms_job_announce(job, MS_EVENT_REVISED);
    if (ms_options_flag(job->options, "sensor"))
        report_a_sensor(job);
    if (ms_options_flag(job->options, "crash"))
        raise(SIGBUS);
    return TRUE;
}

static const MsTest extra_test = {
    .id = "extra",
    .title = "Extra",
    .help = "Measures nothing.",
    .x = {"Time", &ms_unit_seconds},
    .value = {"Output", &widgets},
    .method = 1,
    .options = (const MsOption *const[]){&value_option, &crash_option, &sensor_option, NULL},
    .runs_in_worker = TRUE,
    .prepare = prepare,
    .measure = measure,
};

/* The linker puts this in the table's place, which is how the test gets its row. */
void __real_ms_register_benchmarks(void);
void __wrap_ms_register_benchmarks(void);

void __wrap_ms_register_benchmarks(void)
{
    __real_ms_register_benchmarks();
    ms_tests_add(&extra_test);
}
