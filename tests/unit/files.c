/* Seeded round trips through the file formats, and the history's promises. */
#include "engine/base/dict.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/benchmarks/table.h"
#include "engine/curves/margins.h"
#include "engine/formats/csv-write.h"
#include "engine/formats/json-write.h"
#include "engine/formats/load.h"
#include "engine/history/store.h"
#include "engine/memtest/throughput.h"
#include "engine/model/resolved.h"
#include "fake-root.h"

#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>

static char *invent_text(GRand *random)
{
    static const char *const pieces[] = {"a",  " ",  ",", ";",   "\"", "'",  "=", "-1",     "@",
                                         "\n", "\t", "µ", "<b>", "&",  "\\", "{", "x_unit", ": "};
    GString *text = g_string_new(NULL);

    for (int i = g_rand_int_range(random, 1, 8); i > 0; i--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(text, FALSE);
}

static void invent_series(GRand *random, MsRun *run)
{
    g_autofree char *text = invent_text(random);
    g_autofree char *label = g_strdup_printf("%s%u", text, run->series->len);
    MsSeries *series = ms_run_add_series(run, label, "B", g_rand_boolean(random) ? "µs" : "GB/s");

    series->key = g_strdup(label);
    if (g_rand_int_range(random, 0, 4) == 0)
        series->y_unit = g_strdup("B");
    ms_series_add_mark(series, text, 4096);
    for (int i = g_rand_int_range(random, 1, 30); i > 0; i--) {
        double value = exp(g_rand_double_range(random, -12, 12));

        ms_series_put(series, &(MsPoint){floor(exp(g_rand_double_range(random, 0, 30))),
                                         series->y_unit ? g_rand_int_range(random, 0, 4) : 0,
                                         {value, value * 3},
                                         value * 0.9,
                                         value * 1.2,
                                         .samples = (guint)i});
    }
}

static GPtrArray *invent_runs(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GPtrArray *runs = ms_runs_new();

    for (int i = g_rand_int_range(random, 1, 4); i > 0; i--) {
        g_autofree char *text = invent_text(random);
        MsRun *run = ms_run_new("cpu-bandwidth");

        run->status = g_rand_int_range(random, MS_STATUS_COMPLETE, MS_N_STATUSES);
        ms_set_text(&run->label, text);
        ms_set_text(&run->comment, text);
        ms_run_put_remark(run, ms_remark_new(MS_NOTE_ECC, "%s", text));
        ms_set_text(&run->machine->cpu, text);
        ms_run_resolve_text(run, text, text);
        ms_dict_set_count(&run->options, "seed", g_rand_int(random));
        for (int j = g_rand_int_range(random, 1, 4); j > 0; j--)
            invent_series(random, run);
        ms_run_read_curves(run);
        g_ptr_array_add(runs, run);
    }
    return runs;
}

static GPtrArray *load_text(const char *text, gsize length, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, length);

    return ms_load_bytes(bytes, "sample", NULL, error);
}

static void test_round_trip(gconstpointer writer)
{
    char *(*write)(const GPtrArray *) = (char *(*)(const GPtrArray *))writer;

    for (guint32 seed = 0; seed < 300; seed++) {
        g_autoptr(GPtrArray) runs = invent_runs(seed);
        g_autofree char *text = write(runs);
        g_autoptr(GError) error = NULL;
        g_autoptr(GPtrArray) back = load_text(text, strlen(text), &error);
        g_autofree char *again = NULL;

        g_assert_no_error(error);
        again = write(back);
        g_assert_cmpstr(again, ==, text);
    }
}

static void test_every_truncation_is_refused(void)
{
    g_autoptr(GPtrArray) runs = invent_runs(1);
    g_autofree char *text = ms_runs_to_json(runs);

    for (gsize length = 1; length < strlen(text) - 1; length += 7) {
        g_autoptr(GError) error = NULL;

        g_assert_null(load_text(text, length, &error));
        g_assert_nonnull(strstr(error->message, "cut short"));
    }
}

/* The file-size limit kills the child in the middle of its write. */
static void die_while_saving(const MsRun *run, const char *annotated_path)
{
    pid_t child = fork();
    int status;

    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, 200});
        _exit(annotated_path ? ms_store_annotate(annotated_path, run, NULL)
                             : ms_store_add(run, NULL));
    }
    waitpid(child, &status, 0);
    g_assert_true(WIFSIGNALED(status));
}

static void assert_saved_as(const char *path, const char *label)
{
    g_autoptr(GPtrArray) runs = ms_load_file(path, NULL, NULL);

    g_assert_cmpstr(((MsRun *)runs->pdata[0])->label, ==, label);
}

static void test_history(void)
{
    g_autoptr(GPtrArray) first = invent_runs(1);
    g_autoptr(GPtrArray) second = invent_runs(2);
    MsRun *kept = first->pdata[0], *other = second->pdata[0];
    g_autoptr(GPtrArray) paths = NULL;
    g_autofree char *path = NULL;
    g_autofree char *contents = NULL;

    g_setenv("XDG_DATA_HOME", fake_root, TRUE);
    ms_set_text(&kept->id, "../../escape");
    ms_set_text(&kept->label, "before");
    g_assert_true(ms_store_add(kept, NULL));
    path = ms_store_path(kept);
    ms_set_text(&kept->label, "after");
    die_while_saving(other, NULL);
    die_while_saving(kept, path);
    paths = ms_store_list();
    g_assert_cmpuint(paths->len, ==, 1);
    assert_saved_as(paths->pdata[0], "before");
    g_assert_true(ms_store_annotate(path, kept, NULL));
    assert_saved_as(path, "after");

    ms_set_text(&other->id, kept->id);
    other->source = g_strdup("folder/other.json");
    g_assert_true(ms_store_import(other, NULL));
    g_assert_false(ms_store_import(kept, NULL));
    g_assert_cmpstr(other->id, !=, kept->id);
    g_assert_cmpstr(other->opened_from, ==, "other.json");
    ms_set_text(&other->id, kept->id);
    g_assert_false(ms_store_import(other, NULL));
    g_assert_cmpstr(kept->id, ==, "../../escape");

    g_assert_true(g_file_set_contents(path, "{ damaged", -1, NULL));
    g_assert_false(ms_store_annotate(path, kept, NULL));
    ms_store_add(kept, NULL);
    g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    g_assert_cmpstr(contents, ==, "{ damaged");
}

#define DAY_SECONDS (24 * 3600)
#define ODD_SECOND 7777
#define N_SENSORS 15

/* Keeps a second run from the events alone, as the worker's parent and the window do. */
static void follow(const MsEvent *event, gpointer data)
{
    MsRun *copy = data;

    if (event->kind == MS_EVENT_POINT)
        ms_series_put(copy->series->pdata[event->series], event->point);
    else if (event->kind == MS_EVENT_WITHDRAW)
        ms_series_remove(copy->series->pdata[event->series], event->point->x, 0);
    else if (event->kind == MS_EVENT_TRACE)
        ms_trace_put(
            ms_run_ensure_trace(copy, event->trace->key, event->trace->label, event->trace->unit),
            event->reading);
}

static void soak_for_a_day(MsJob *job, MsThroughput *throughput)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int second = 1; second <= DAY_SECONDS; second++) {
        double rate = second == ODD_SECOND ? 3 : g_rand_double_range(random, 50, 52);
        MsPatternFamily family = second == ODD_SECOND
                                     ? MS_FAMILY_PLAIN
                                     : ms_pattern_family((guint)second % MS_N_PATTERNS);

        ms_throughput_add(throughput, family, (MsTraffic){.bytes = rate * 1.01e9, .ns = 1.01e9},
                          second * 1e9);
        for (int sensor = 0; sensor < N_SENSORS; sensor++) {
            double value = second == ODD_SECOND       ? 105
                           : second == ODD_SECOND + 1 ? -5
                                                      : g_rand_double_range(random, 60, 70);

            ms_job_add_trace_point(job, (char[]){(char)('a' + sensor), 0}, "Sensor",
                                   &ms_unit_celsius, second + 0.013, value);
        }
    }
}

static void assert_keeps_extremes(const MsRun *run)
{
    const MsSeries *series = ms_run_find_series(run, "plain");
    const MsPoint *dip = ms_series_point(series, ms_series_find_place(series, ODD_SECOND, 0));

    g_assert_cmpfloat(dip->low, ==, 3);
    g_assert_cmpfloat(dip->x, <, ODD_SECOND + DAY_SECONDS / 64.0);
    g_assert_cmpfloat_with_epsilon(dip->figures[MS_FIGURE_VALUE], 51, 1);
    g_assert_cmpuint(run->traces->len, ==, N_SENSORS);
    for (guint i = 0; i < N_SENSORS; i++) {
        const MsTrace *trace = run->traces->pdata[i];
        gboolean is_exact;
        double value;

        g_assert_cmpuint(trace->points->len, <=, MS_MOST_TRACE_POINTS);
        g_assert_true(ms_trace_read_at(trace, 7777.013, &value, &is_exact) && is_exact &&
                      value == 105);
        g_assert_true(ms_trace_read_at(trace, 7778.013, &value, &is_exact) && is_exact &&
                      value == -5);
        g_assert_cmpfloat(ms_trace_point(trace, 0)->x, <, 2);
        g_assert_cmpfloat(ms_trace_point(trace, trace->points->len - 1)->x, >, DAY_SECONDS);
    }
}

static char *write_alone(MsRun *run)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();

    g_ptr_array_add(runs, run);
    return ms_runs_to_json(runs);
}

static void test_a_day_long_soak_stays_small(void)
{
    g_autoptr(MsOptions) options = ms_options_new(ms_test_find("gpu-errors", NULL));
    g_autoptr(MsRun) run = ms_run_new("gpu-errors");
    g_autoptr(MsRun) copy = NULL;
    g_autofree char *text = NULL;
    g_autofree char *copy_text = NULL;
    MsJob job = {.options = options, .run = run, .on_event = follow, .started = TRUE};
    MsThroughput throughput;

    ms_throughput_prepare(&throughput, &job, G_MAXUINT32);
    job.user_data = copy = ms_run_copy(run);
    soak_for_a_day(&job, &throughput);
    assert_keeps_extremes(run);
    text = write_alone(run);
    copy_text = write_alone(copy);
    g_test_message("%zu bytes", strlen(text));
    g_assert_cmpuint(strlen(text), <, 700000);
    g_assert_true(g_str_equal(text, copy_text));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ms_register_benchmarks();
    g_test_add_data_func("/files/json-round-trip", (gconstpointer)ms_runs_to_json, test_round_trip);
    g_test_add_data_func("/files/csv-round-trip", (gconstpointer)ms_runs_to_csv, test_round_trip);
    g_test_add_func("/files/every-truncation-is-refused", test_every_truncation_is_refused);
    g_test_add_func("/files/a-day-long-soak-stays-small", test_a_day_long_soak_stays_small);
    add_test_in_fake_root("/files/history", test_history);
    return g_test_run();
}
