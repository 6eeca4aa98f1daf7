#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/benchmarks/table.h"
#include "export/file-stem.h"
#include "plot/values.h"

#define XEON "Intel(R) Xeon(R) Gold 6338 CPU"
#define RYZEN "AMD Ryzen 9 7950X 16-Core Processor"
#define NOON "2026-03-01T12:00:00Z"

typedef struct {
    const char *cpu, *started, *suite_label, *label, *stride;
    guint64 cores;
} Facts;

static GPtrArray *invent_runs(const Facts *facts)
{
    GPtrArray *runs = ms_runs_new();

    for (; facts->cpu; facts++) {
        MsRun *run = ms_run_new("cpu-latency");

        ms_series_put(ms_run_add_series(run, "CPU latency", "B", "ns"),
                      &(MsPoint){4096, 0, {1}, 1, 1, .samples = 1});
        ms_set_text(&run->label, facts->label ? facts->label : "CPU latency");
        ms_set_text(&run->started, facts->started ? facts->started : NOON);
        ms_set_text(&run->machine->cpu, facts->cpu);
        run->machine->cores = facts->cores;
        if (facts->stride) {
            g_autoptr(MsOptions) options = ms_options_new(ms_run_find_test(run));

            g_assert_true(ms_options_set(options, "stride", facts->stride, NULL));
            g_variant_unref(run->options);
            run->options = ms_options_to_dict(options);
        }
        if (facts->suite_label) {
            run->suite = ms_record_new(&ms_membership_type);
            run->suite->label = g_strdup(facts->suite_label);
        }
        g_ptr_array_add(runs, run);
    }
    return runs;
}

static MsPlot *overlay(const GPtrArray *runs)
{
    MsPlot *plot = ms_plot_new();

    for (guint i = 0; i < runs->len; i++)
        ms_plot_add(plot, runs->pdata[i], ((MsRun *)runs->pdata[i])->series->pdata[0], i);
    return plot;
}

static const struct {
    Facts runs[4];
    const char *names, *stem;
} cases[] = {
    {{{.cpu = XEON}}, "CPU latency", "cpu-latency-intel-xeon-gold-6338-2026-03-01"},
    {{{.cpu = XEON}, {.cpu = RYZEN}},
     "Intel Xeon Gold 6338|AMD Ryzen 9 7950X",
     "cpu-latency-intel-xeon-gold-6338-vs-amd-ryzen-9-7950x-2026-03-01"},
    {{{"EPYC", .cores = 2}, {"EPYC", .cores = 16}},
     "CPU latency, 2 cores|CPU latency, 16 cores",
     NULL},
    {{{"EPYC", .label = "../Büro <b>"}, {.cpu = RYZEN}},
     "../Büro <b>|AMD Ryzen 9 7950X",
     "cpu-latency-büro-b-vs-amd-ryzen-9-7950x-2026-03-01"},
    {{{XEON, .suite_label = "stock"}, {XEON, .suite_label = "XMP"}},
     "stock|XMP",
     "cpu-latency-stock-vs-xmp-2026-03-01"},
    {{{.cpu = XEON}, {RYZEN, .suite_label = "XMP"}}, "Intel Xeon Gold 6338|XMP", NULL},
    {{{XEON, .label = "Before"}, {.cpu = XEON}}, "Before|CPU latency", NULL},
    {{{XEON, .stride = "128"}, {XEON, .stride = "256"}},
     "CPU latency, Stride 128 B|CPU latency, Stride 256 B",
     NULL},
    {{{.cpu = XEON},
      {XEON, .started = "2026-03-01T12:05:00Z"},
      {XEON, .started = "2026-03-02T09:00:00Z"}},
     "CPU latency, 2026-03-01, 12:00:00|CPU latency, 2026-03-01, 12:05:00|CPU latency, 2026-03-02",
     "cpu-latency-intel-xeon-gold-6338-2026-03-02"},
    {{{.cpu = XEON}, {XEON, .started = "2026-03-01T12:00:09Z"}},
     "CPU latency, 12:00:00|CPU latency, 12:00:09",
     NULL},
    {{{.cpu = XEON}, {.cpu = XEON}}, "CPU latency, 1|CPU latency, 2", NULL},
};

static void test_names_say_what_differs(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) runs = invent_runs(cases[i].runs);
        g_autoptr(MsPlot) plot = overlay(runs);
        g_autoptr(GString) names = g_string_new(NULL);
        g_autofree char *stem = ms_suggest_file_stem(NULL, runs);

        MS_EACH (MsCurve, curve, plot->curves)
            ms_join(names, "|", curve->name);
        g_assert_cmpstr(names->str, ==, cases[i].names);
        if (cases[i].stem)
            g_assert_cmpstr(stem, ==, cases[i].stem);
    }
}

static void test_a_column_without_cycles_keeps_its_unit(void)
{
    g_autoptr(GPtrArray) runs = invent_runs((Facts[]){{.cpu = "A"}, {.cpu = "B"}, {0}});
    g_autoptr(MsPlot) plot = overlay(runs);
    g_autofree char *text = NULL;

    ms_series_point(ms_plot_curve(plot, 0)->series, 0)->figures[MS_FIGURE_CYCLES] = 4;
    plot->view.figure = MS_FIGURE_CYCLES;
    text = ms_plot_to_text(plot);
    g_assert_nonnull(strstr(text, "A (cycles)\tB (ns)"));
    g_assert_nonnull(strstr(text, "4.000\t1.000"));
}

int main(int argc, char **argv)
{
    g_setenv("TZ", "UTC", TRUE);
    g_test_init(&argc, &argv, NULL);
    ms_register_benchmarks();
    g_test_add_func("/plot-names/names-say-what-differs", test_names_say_what_differs);
    g_test_add_func("/plot-names/a-column-without-cycles-keeps-its-unit",
                    test_a_column_without_cycles_keeps_its_unit);
    return g_test_run();
}
