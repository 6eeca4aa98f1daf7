#include "export/comparison-data.h"

#include "engine/assess/assessment-data.h"
#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/compare/differences.h"
#include "engine/formats/csv-write.h"
#include "engine/formats/json-write.h"

/* In the order of MsBasis and of MsBreakage. */
static const char *const basis_names[] = {"nothing", "levels", "neighbours", "points", "summary"};

static GVariant *position_value(double position)
{
    return position == (double)(gint64)position ? g_variant_new_int64((gint64)position)
                                                : g_variant_new_double(position);
}

static gboolean is_only_noise(const MsChange *change)
{
    return change->noise && !ms_change_is_real(change);
}

static void add_figures(GVariant **entry, const MsChange *change)
{
    ms_dict_set(entry, "baseline", g_variant_new_double(change->baseline));
    ms_dict_set(entry, "value", g_variant_new_double(change->value));
    ms_dict_set(entry, "percent", g_variant_new_double(ms_round_significant(change->percent, 6)));
    ms_dict_set(entry, "noise", g_variant_new_boolean(is_only_noise(change)));
    ms_dict_set(entry, "margin",
                g_variant_new_double(ms_round_significant(change->margin, MS_MARGIN_DIGITS)));
    ms_dict_set(entry, "changed", g_variant_new_boolean(ms_change_is_real(change)));
    ms_dict_set(entry, "regression", g_variant_new_boolean(change->regression));
}

static GVariant *list_levels(const MsPair *pair)
{
    g_autoptr(GPtrArray) list = ms_values_new();

    MS_EACH (MsLevelChange, level, pair->levels) {
        GVariant *entry = ms_dict_new();

        ms_dict_set_text(&entry, "name", level->name);
        add_figures(&entry, &level->change);
        if (pair->basis == MS_BASIS_LEVELS)
            ms_dict_set(&entry, "uncertain",
                        g_variant_new_boolean(level->evidence != MS_EVIDENCE_FIRM));
        if (level->capacity.value > 0) {
            g_autoptr(GVariant) capacity = ms_dict_new();

            add_figures(&capacity, &level->capacity);
            ms_dict_set(&entry, "capacity", capacity);
            ms_dict_set(
                &entry, "regression",
                g_variant_new_boolean(level->change.regression || level->capacity.regression));
        }
        g_ptr_array_add(list, entry);
    }
    return ms_list_new(list);
}

static GVariant *list_summary(const MsPair *pair)
{
    g_autoptr(GPtrArray) list = ms_values_new();

    MS_EACH (MsSummaryChange, figure, pair->summary) {
        const MsSummaryFigure *named = figure->new ? figure->new : figure->old;
        GVariant *entry = ms_dict_new();

        ms_dict_set_text(&entry, "key", named->key);
        ms_dict_set_text(&entry, "title", named->title);
        ms_dict_set_text(&entry, "unit", named->unit);
        if (figure->old && figure->new)
            add_figures(&entry, &figure->change);
        else
            ms_dict_set(&entry, figure->new ? "value" : "baseline",
                        g_variant_new_double(named->value));
        ms_dict_set(&entry, "judged", g_variant_new_boolean(figure->is_judged));
        ms_dict_set(&entry, "regression", g_variant_new_boolean(figure->change.regression));
        ms_dict_set(&entry, "improvement", g_variant_new_boolean(figure->change.improvement));
        g_ptr_array_add(list, entry);
    }
    return ms_list_new(list);
}

static GVariant *list_changes(const MsPair *pair)
{
    g_autoptr(GPtrArray) list = ms_values_new();

    MS_EACH (MsChange, change, pair->changes) {
        GVariant *entry = ms_dict_new();

        ms_dict_set(&entry, "x", position_value(change->x));
        if (pair->series && pair->series->y_unit)
            ms_dict_set(&entry, "y", position_value(change->y));
        add_figures(&entry, change);
        g_ptr_array_add(list, entry);
    }
    return ms_list_new(list);
}

static void add_verdicts(GVariant **entry, const MsPair *pair)
{
    const MsErrors *old = pair->baseline ? pair->baseline->errors : NULL, *new = pair->run->errors;

    if (old) {
        ms_dict_set_text(entry, "baseline_verdict", ms_verdict_names[old->verdict]);
        ms_dict_set_count(entry, "baseline_bad_bits", old->bad_bits);
    }
    if (new) {
        ms_dict_set_text(entry, "verdict", ms_verdict_names[new->verdict]);
        ms_dict_set_count(entry, "bad_bits", new->bad_bits);
    }
}

static GVariant *pair_to_dict(const MsPair *pair)
{
    g_auto(GStrv) differences =
        pair->baseline ? ms_list_differences(pair->baseline, pair->run) : g_new0(char *, 1);
    g_autofree char *name = ms_pair_name(pair);
    GVariant *entry = ms_dict_new();

    ms_dict_set_text(&entry, "file", pair->file);
    ms_dict_set_text(&entry, "test", pair->run->test);
    ms_dict_set_text(&entry, "series", name);
    ms_dict_set_text(&entry, "baseline_run", pair->baseline ? pair->baseline->id : NULL);
    ms_dict_set_count(&entry, "baseline_runs", pair->repeats);
    ms_dict_set_text(&entry, "run", pair->run->id);
    ms_dict_set(&entry, "differences", g_variant_new_strv((const char *const *)differences, -1));
    ms_dict_set(&entry, "method_differs", g_variant_new_boolean(ms_pair_methods_differ(pair)));
    ms_dict_set(&entry, "regression", g_variant_new_boolean(ms_pair_is_regression(pair)));
    if (pair->series) {
        ms_dict_set(&entry, "changed", g_variant_new_boolean(ms_pair_has_changed(pair)));
        ms_dict_set_text(&entry, "by", basis_names[pair->basis]);
        ms_dict_set_text(&entry, "x_unit", pair->series->x_unit);
        ms_dict_set_text(&entry, "unit", pair->series->unit);
        if (pair->summary->len > 0)
            ms_dict_set(&entry, "summary", list_summary(pair));
        ms_dict_set(&entry, "levels", list_levels(pair));
        ms_dict_set(&entry, "median_percent",
                    g_variant_new_double(
                        ms_round_significant(ms_changes_median_percent(pair->changes), 6)));
    } else {
        ms_dict_set_text(&entry, "broken", ms_breakages[pair->breakage].name);
        add_verdicts(&entry, pair);
    }
    ms_dict_set(&entry, "points", list_changes(pair));
    return entry;
}

static GVariant *missing_to_dict(const MsMissing *missing)
{
    g_autofree char *name = ms_missing_name(missing);
    GVariant *entry = ms_dict_new();

    ms_dict_set_text(&entry, "file", missing->file);
    ms_dict_set_text(&entry, "test", missing->run->test);
    ms_dict_set_text(&entry, "series", name);
    ms_dict_set_text(&entry, "baseline_run", missing->run->id);
    if (missing->level)
        ms_dict_set_text(&entry, "level", missing->level->name);
    ms_dict_set(&entry, "whole_run", g_variant_new_boolean(!missing->series));
    return entry;
}

/* The array owns its dictionaries. */
static GPtrArray *list_machine_changes(const MsComparison *comparison)
{
    GPtrArray *list = ms_values_new();

    MS_EACH (MsFileNews, news, comparison->news) {
        MS_EACH (MsMachineChange, change, news->machine_changes) {
            GVariant *entry = ms_dict_new();

            ms_dict_set_text(&entry, "file", news->file);
            ms_dict_set_text(&entry, "fact", change->key);
            ms_dict_set_text(&entry, "slot", change->slot);
            ms_dict_set_text(&entry, "device", change->device);
            ms_dict_set_text(&entry, "baseline", change->old);
            ms_dict_set_text(&entry, "value", change->new);
            g_ptr_array_add(list, entry);
        }
    }
    return list;
}

/* Likewise. */
static GPtrArray *list_new_findings(const MsComparison *comparison)
{
    GPtrArray *list = ms_values_new();

    MS_EACH (MsFileNews, news, comparison->news) {
        for (guint i = 0; i < news->findings->len; i++) {
            GVariant *entry = ms_record_to_dict(news->findings->pdata[i]);

            ms_dict_set_text(&entry, "file", news->file);
            g_ptr_array_add(list, entry);
        }
    }
    return list;
}

/* Those of the later files. */
static GVariant *list_assessments(const MsComparison *comparison)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();

    MS_EACH (MsFileNews, news, comparison->news)
        g_ptr_array_extend(all, news->assessments, NULL, NULL);
    return ms_assessments_to_list(all);
}

char *ms_comparison_to_json(const MsComparison *comparison)
{
    g_autoptr(GPtrArray) pairs = ms_values_new(), lacks = ms_values_new();
    g_autoptr(GPtrArray) changes = list_machine_changes(comparison);
    g_autoptr(GPtrArray) findings = list_new_findings(comparison);
    g_autoptr(GVariant) root = ms_dict_new();

    MS_EACH (MsPair, pair, comparison->pairs)
        g_ptr_array_add(pairs, pair_to_dict(pair));
    MS_EACH (MsMissing, missing, comparison->missing)
        g_ptr_array_add(lacks, missing_to_dict(missing));
    ms_dict_set_text(&root, "format", MS_COMPARISON_FORMAT_NAME);
    ms_dict_set_count(&root, "version", 1);
    ms_dict_set_count(&root, "regressions", ms_comparison_count_regressions(comparison));
    ms_dict_set(&root, "assessments", list_assessments(comparison));
    ms_dict_set(&root, "machine_changes", ms_list_new(changes));
    ms_dict_set(&root, "new_findings", ms_list_new(findings));
    ms_dict_set(&root, "pairs", ms_list_new(pairs));
    ms_dict_set(&root, "missing", ms_list_new(lacks));
    return ms_dict_to_json(root, TRUE);
}

/* Takes `entry`. */
static void append_event(GString *out, const char *event, GVariant *entry)
{
    g_autofree char *line = NULL;

    ms_dict_set_text(&entry, "event", event);
    line = ms_dict_to_json(entry, FALSE);
    g_string_append(out, line);
    g_variant_unref(entry);
}

char *ms_comparison_to_json_lines(const MsComparison *comparison)
{
    g_autoptr(GPtrArray) changes = list_machine_changes(comparison);
    g_autoptr(GPtrArray) findings = list_new_findings(comparison);
    GString *out = g_string_new(NULL);

    MS_EACH (MsPair, pair, comparison->pairs)
        append_event(out, "pair", pair_to_dict(pair));
    MS_EACH (MsMissing, missing, comparison->missing)
        append_event(out, "missing", missing_to_dict(missing));
    for (guint i = 0; i < changes->len; i++)
        append_event(out, "machine-change", g_variant_ref(changes->pdata[i]));
    for (guint i = 0; i < findings->len; i++)
        append_event(out, "new-finding", g_variant_ref(findings->pdata[i]));
    return g_string_free(out, FALSE);
}

/* The cells of a row up to its unit. */
typedef struct {
    const char *file, *test, *name, *x_unit, *unit;
} RowStart;

static void start_row(GString *csv, RowStart start)
{
    const char *texts[] = {start.file, start.test, start.name, start.x_unit, start.unit};

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        ms_csv_append_text(csv, texts[i]);
        g_string_append_c(csv, ',');
    }
}

static void append_points(GString *csv, const MsPair *pair, const char *name)
{
    MS_EACH (MsChange, change, pair->changes) {
        start_row(csv, (RowStart){pair->file, pair->run->test, name, pair->series->x_unit,
                                  pair->series->unit});
        g_string_append_printf(
            csv, "%s,%s,%s,%s,%s,%d,%d,%d\n", ms_format_number(change->x).text,
            pair->series->y_unit ? ms_format_number(change->y).text : "",
            ms_format_number(change->baseline).text, ms_format_number(change->value).text,
            ms_format_number(ms_round_significant(change->percent, 6)).text, is_only_noise(change),
            change->regression, ms_change_is_real(change));
    }
}

/* A failure that lies at no position has its reason in place of a unit. */
static void append_failure(GString *csv, RowStart start, const MsRun *baseline, const MsRun *run)
{
    const MsErrors *old = baseline ? baseline->errors : NULL, *new = run ? run->errors : NULL;

    start_row(csv, start);
    g_string_append_printf(csv, ",,%s,%s,,0,1,1\n",
                           old ? ms_format_number((double)old->bad_bits).text : "",
                           new ? ms_format_number((double)new->bad_bits).text : "");
}

char *ms_comparison_to_csv(const MsComparison *comparison)
{
    GString *csv = g_string_new(
        "file,test,series,x_unit,unit,x,y,baseline,value,percent,noise,regression,changed\n");

    MS_EACH (MsPair, pair, comparison->pairs) {
        g_autofree char *name = ms_pair_name(pair);
        const char *reason = ms_breakages[pair->breakage].name;

        if (!reason && comparison->rules.strict && ms_pair_methods_differ(pair))
            reason = "other-method";
        if (!reason && ms_pair_summary_regressed(pair))
            reason = "summary";
        append_points(csv, pair, name);
        if (reason)
            append_failure(csv, (RowStart){pair->file, pair->run->test, name, "", reason},
                           pair->baseline, pair->run);
    }
    MS_EACH (MsMissing, missing, comparison->missing) {
        g_autofree char *name = ms_missing_name(missing);

        if (comparison->rules.strict)
            append_failure(csv, (RowStart){missing->file, missing->run->test, name, "", "missing"},
                           NULL, NULL);
    }
    return g_string_free(csv, FALSE);
}
