#include "engine/model/run.h"

#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

static void init_lists(MsRun *run)
{
    run->notes = ms_records_new();
    run->series = g_ptr_array_new_with_free_func((GDestroyNotify)ms_series_free);
    run->traces = g_ptr_array_new_with_free_func((GDestroyNotify)ms_trace_free);
    run->findings = ms_records_new();
}

MsRun *ms_run_new(const char *test)
{
    MsRun *run = g_new0(MsRun, 1);

    run->id = g_uuid_string_random();
    run->test = g_strdup(test);
    run->app_version = g_strdup("");
    run->started = g_strdup("");
    run->label = g_strdup("");
    run->comment = g_strdup("");
    run->options = ms_dict_new();
    run->resolved = ms_dict_new();
    run->machine = ms_record_new(&ms_machine_type);
    run->summary = ms_summary_new();
    init_lists(run);
    return run;
}

MsRun *ms_run_copy(const MsRun *run)
{
    MsRun *copy = g_memdup2(run, sizeof *run);

    copy->id = g_strdup(run->id);
    copy->test = g_strdup(run->test);
    copy->app_version = g_strdup(run->app_version);
    copy->started = g_strdup(run->started);
    copy->label = g_strdup(run->label);
    copy->comment = g_strdup(run->comment);
    copy->ensemble = g_strdup(run->ensemble);
    copy->source = g_strdup(run->source);
    copy->origin = g_strdupv(run->origin);
    copy->opened_from = g_strdup(run->opened_from);
    copy->machine_label = g_strdup(run->machine_label);
    g_variant_ref(copy->options);
    g_variant_ref(copy->resolved);
    copy->machine = ms_record_copy(run->machine);
    copy->suite = run->suite ? ms_record_copy(run->suite) : NULL;
    copy->errors = run->errors ? ms_record_copy(run->errors) : NULL;
    copy->summary = ms_summary_copy(run->summary);
    if (copy->unknown)
        g_hash_table_ref(copy->unknown);
    init_lists(copy);
    ms_records_add_copies(copy->notes, run->notes);
    for (guint i = 0; i < run->series->len; i++)
        g_ptr_array_add(copy->series, ms_series_copy(run->series->pdata[i]));
    for (guint i = 0; i < run->traces->len; i++)
        g_ptr_array_add(copy->traces, ms_trace_copy(run->traces->pdata[i]));
    ms_records_add_copies(copy->findings, run->findings);
    return copy;
}

void ms_run_free(MsRun *run)
{
    g_free(run->id);
    g_free(run->test);
    g_strfreev(run->origin);
    g_free(run->app_version);
    g_free(run->started);
    g_free(run->label);
    g_free(run->comment);
    g_free(run->source);
    g_free(run->opened_from);
    g_free(run->machine_label);
    g_free(run->ensemble);
    g_variant_unref(run->options);
    g_variant_unref(run->resolved);
    ms_record_free(run->machine);
    g_clear_pointer(&run->suite, ms_record_free);
    g_clear_pointer(&run->errors, ms_record_free);
    g_clear_pointer(&run->unknown, g_hash_table_unref);
    ms_summary_free(run->summary);
    g_ptr_array_unref(run->notes);
    g_ptr_array_unref(run->series);
    g_ptr_array_unref(run->traces);
    g_ptr_array_unref(run->findings);
    g_free(run);
}

const MsTest *ms_run_find_test(const MsRun *run)
{
    return ms_test_find(run->test, NULL);
}

const char *ms_run_machine_label(const MsRun *run)
{
    if (run->suite && run->suite->label && *run->suite->label)
        return run->suite->label;
    return run->machine_label ? run->machine_label : "";
}

typedef struct {
    GVariant *stored; /* held, so that no other dictionary gets its address */
    MsOptions *options;
} LoadedOptions;

static void free_loaded_options(gpointer data)
{
    LoadedOptions *loaded = data;

    g_variant_unref(loaded->stored);
    ms_options_free(loaded->options);
    g_free(loaded);
}

/* Parsing is slow, and rule after rule asks about one run, so each thread keeps its latest. */
MsOptions *ms_run_load_options(const MsRun *run)
{
    static GPrivate latest = G_PRIVATE_INIT(free_loaded_options);
    const MsTest *test = ms_run_find_test(run);
    LoadedOptions *loaded = g_private_get(&latest);

    if (!test)
        return NULL;
    if (!loaded || loaded->stored != run->options || loaded->options->test != test) {
        loaded = g_new(LoadedOptions, 1);
        *loaded = (LoadedOptions){g_variant_ref(run->options), ms_options_new(test)};
        ms_options_load(loaded->options, run->options);
        g_private_replace(&latest, loaded);
    }
    return ms_options_copy(loaded->options);
}

/* An option that a run does not mention came later than it, and so had its default. */
char *ms_run_format_option(const MsRun *run, const MsOption *option)
{
    g_autoptr(GVariant) value = g_variant_lookup_value(run->options, option->name, NULL);

    if (!value)
        value = ms_option_parse(option, option->fallback, NULL);
    return ms_option_format(option, value);
}

MsPart ms_run_part(const MsRun *run)
{
    const MsTest *test = ms_run_find_test(run);

    if (!test)
        return MS_PART_OF_RUN;
    for (const MsOption *const *option = test->options; *option; option++) {
        g_autofree char *value =
            (*option)->crosses_link ? ms_run_format_option(run, *option) : NULL;

        if (value && !g_str_equal(value, (*option)->fallback))
            return MS_PART_LINK;
    }
    return test->part;
}

char *ms_run_format_start(const MsRun *run, const char *format)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) start =
        ms_run_is_imported(run) ? NULL : g_date_time_new_from_iso8601(run->started, utc);
    g_autoptr(GDateTime) local = start ? g_date_time_to_local(start) : NULL;

    return local ? g_date_time_format(local, format) : g_strdup("");
}

static gboolean has_axes_of(const MsSeries *series, const MsTest *test)
{
    return g_str_equal(series->x_unit, test->x.unit->symbol) &&
           g_strcmp0(series->y_unit, test->y.unit ? test->y.unit->symbol : NULL) == 0 &&
           (g_str_equal(series->unit, test->value.unit->symbol) ||
            (test->other_value.unit && g_str_equal(series->unit, test->other_value.unit->symbol)));
}

/* Of several like series in an import, nothing says which one the figures should be of. */
static gboolean can_summarise(const MsTest *test, const MsRun *run)
{
    guint count = 0;

    if (!test->summarise)
        return FALSE;
    if (!ms_run_is_imported(run))
        return g_str_equal(run->test, test->id);
    for (guint i = 0; i < run->series->len; i++)
        count += has_axes_of(run->series->pdata[i], test) != FALSE;
    return count == 1;
}

static void summarise_series(MsRun *run, guint index, const MsTest *test)
{
    MsSeries *series = run->series->pdata[index];
    GArray *figures = run->summary->figures;
    guint first = figures->len;
    gboolean was_empty = first == 0 && !run->summary->remark;

    if (series->points->len > 0 && has_axes_of(series, test))
        test->summarise(run, series, run->summary);
    for (guint i = first; i < figures->len; i++)
        g_array_index(figures, MsSummaryFigure, i).series = index;
    if (was_empty && (figures->len > 0 || run->summary->remark))
        run->summary->series = index;
}

void ms_run_summarise(MsRun *run)
{
    const MsTest *const *test = ms_tests();

    ms_summary_free(run->summary);
    run->summary = ms_summary_new();
    while (*test && !can_summarise(*test, run))
        test++;
    for (guint i = 0; *test && i < run->series->len; i++)
        summarise_series(run, i, *test);
}

gboolean ms_run_figure_is_of(const MsRun *run, const MsSummaryFigure *figure,
                             const MsSeries *series)
{
    return figure->series < run->series->len && run->series->pdata[figure->series] == series;
}

gboolean ms_run_is_imported(const MsRun *run)
{
    return g_str_equal(run->test, MS_IMPORTED);
}

GPtrArray *ms_runs_copy(const GPtrArray *runs)
{
    GPtrArray *copies = ms_runs_new();

    for (guint i = 0; i < runs->len; i++)
        g_ptr_array_add(copies, ms_run_copy(runs->pdata[i]));
    return copies;
}

GPtrArray *ms_runs_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)ms_run_free);
}

MsSeries *ms_run_add_series(MsRun *run, const char *label, const char *x_unit, const char *unit)
{
    MsSeries *series = ms_series_new(label, x_unit, unit);

    g_ptr_array_add(run->series, series);
    return series;
}

const MsSeries *ms_run_find_series(const MsRun *run, const char *key)
{
    for (guint i = 0; i < run->series->len; i++)
        if (g_strcmp0(((const MsSeries *)run->series->pdata[i])->key, key) == 0)
            return run->series->pdata[i];
    return NULL;
}

MsTrace *ms_run_ensure_trace(MsRun *run, const char *key, const char *label, const char *unit)
{
    for (guint i = 0; i < run->traces->len; i++)
        if (g_strcmp0(((const MsTrace *)run->traces->pdata[i])->key, key) == 0)
            return run->traces->pdata[i];
    g_ptr_array_add(run->traces, ms_trace_new(key, label, unit));
    return run->traces->pdata[run->traces->len - 1];
}

const MsRemark *ms_run_put_remark(MsRun *run, MsRemark *remark)
{
    return ms_remarks_put(ms_remark_is_finding(remark) ? run->findings : run->notes, remark);
}

const MsRemark *ms_run_find_remark(const MsRun *run, MsCode code)
{
    return ms_remarks_find(ms_codes[code].kind == MS_KIND_OF_NOTE ? run->notes : run->findings,
                           code);
}

guint ms_run_count_points(const MsRun *run)
{
    guint count = 0;

    for (guint i = 0; i < run->series->len; i++)
        count += ((const MsSeries *)run->series->pdata[i])->points->len;
    return count;
}

char *ms_run_name_series(const MsRun *run, const MsSeries *series)
{
    if (!*run->label)
        return g_strdup(series->label);
    if (run->series->len == 1 || !*series->label)
        return g_strdup(run->label);
    return g_strdup_printf("%s: %s", run->label, series->label);
}

MsRun *ms_run_copy_alone(const MsRun *run)
{
    MsRun *copy = ms_run_copy(run);

    g_free(copy->machine_label);
    copy->machine_label = ms_trimmed_or_null(ms_run_machine_label(run));
    g_clear_pointer(&copy->suite, ms_record_free);
    return copy;
}

gboolean ms_run_is_step_of_suite(const MsRun *run)
{
    return run->suite && g_strcmp0(run->suite->name, MS_SUITE_SEVERAL_GPUS) != 0;
}

void ms_run_copy_names(MsRun *run, const MsRun *named)
{
    ms_set_text(&run->label, named->label);
    ms_set_text(&run->comment, named->comment);
    if (!run->suite || !named->suite)
        return;
    if (named->suite->label)
        ms_set_text(&run->suite->label, named->suite->label);
    g_free(run->suite->note);
    run->suite->note = g_strdup(named->suite->note);
}

gboolean ms_run_found_errors(const MsRun *run)
{
    return run->errors && run->errors->verdict == MS_VERDICT_ERRORS;
}

gboolean ms_run_was_cut_off(const MsRun *run)
{
    return run->errors && run->status == MS_STATUS_RUNNING &&
           ms_run_find_remark(run, MS_NOTE_CUT_OFF);
}

void ms_run_mark_cut_off(MsRun *run)
{
    if (!run->errors || run->status != MS_STATUS_RUNNING)
        return;
    ms_errors_break_off(run->errors);
    if (!ms_run_was_cut_off(run))
        ms_run_remark(run, MS_NOTE_CUT_OFF,
                      _("This record was saved in mid-test. Unless the test is still running, it "
                        "was killed or the machine went down within about 10 s of that. A freeze "
                        "or a restart under this load is itself a sign of instability."));
}
