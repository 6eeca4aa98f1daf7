#include "engine/formats/csv-write.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/curves/levels.h"
#include "engine/formats/json-write.h"
#include "engine/model/unit.h"

void ms_csv_append_text(GString *row, const char *text)
{
    g_autofree char *line = ms_one_line(text);
    g_autoptr(GString) cell = g_string_new(line);
    char first = line[strspn(line, " ")];

    if (first && strchr(MS_SPREADSHEET_TRIGGERS, first))
        g_string_prepend_c(cell, '\'');
    if (strpbrk(line, ",;\"") || *line == ' ' || g_str_has_suffix(line, " ")) {
        g_string_replace(cell, "\"", "\"\"", 0);
        g_string_append_printf(row, "\"%s\"", cell->str);
    } else {
        g_string_append(row, cell->str);
    }
}

/* Their sizes, innermost first, with spaces between them. */
static char *list_caches(const MsSeries *series)
{
    GString *sizes = g_string_new(NULL);

    if (ms_unit_find(series->x_unit) == &ms_unit_bytes)
        MS_EACH (MsMark, mark, series->marks)
            ms_join(sizes, " ", ms_format_number(mark->x).text);
    return g_string_free(sizes, FALSE);
}

/* "warning:hot info:below-rated" */
static char *list_findings(const MsRun *run)
{
    GString *list = g_string_new(NULL);

    MS_EACH_IN (const MsRemark, finding, run->findings) {
        ms_join(list, " ", ms_severity_names[finding->severity]);
        g_string_append_printf(list, ":%s", finding->code ? finding->code : "");
    }
    return g_string_free(list, FALSE);
}

/* The cells that describe the whole run, and that each of its rows repeats. */
static char *describe_outcome(const MsRun *run)
{
    const MsDevice *device = run->machine->device;
    const MsErrors *errors = run->errors;
    const MsRemark *failure = ms_run_find_remark(run, MS_NOTE_FAILED);
    g_autofree char *findings = list_findings(run);
    GString *cells = g_string_new(NULL);

    g_string_printf(
        cells, "%s,%s,",
        ms_run_find_remark(run, MS_NOTE_STATUS_UNKNOWN) ? "" : ms_status_names[run->status],
        device && device->type != MS_DEVICE_UNKNOWN ? ms_device_type_names[device->type] : "");
    if (errors)
        g_string_append_printf(cells, "%s,%s,%s,%s,%s,%d,", ms_verdict_names[errors->verdict],
                               ms_format_number((double)errors->bad_bits).text,
                               ms_format_number((double)errors->bytes_tested).text,
                               ms_format_number(errors->share).text,
                               ms_format_number((double)errors->iterations).text,
                               errors->injected ? 1 : 0);
    else
        g_string_append(cells, ",,,,,,");
    ms_csv_append_text(cells, failure ? failure->text : "");
    g_string_append_printf(cells, ",%s,", errors ? ms_memory_kind_names[errors->memory] : "");
    ms_csv_append_text(cells, findings);
    return g_string_free(cells, FALSE);
}

/*
 * Three cells, as in "18,3,stuck:0x40:0x80". An incomplete list of faults is left
 * out, since a reader could not tell it from a complete one.
 */
static char *describe_depth_and_faults(const MsErrors *errors)
{
    g_autoptr(GString) faults = g_string_new(NULL);

    if (!errors || errors->patterns == 0)
        return g_strdup(",,");
    if (ms_errors_list_all_faults(errors))
        MS_EACH_IN (const MsFault, fault, errors->faults) {
            ms_join(faults, " ", ms_fault_names[fault->kind]);
            g_string_append_printf(faults, ":0x%" G_GINT64_MODIFIER "x:0x%" G_GINT64_MODIFIER "x",
                                   fault->offset, fault->bits);
        }
    return g_strjoin(",", ms_format_number((double)errors->patterns).text,
                     ms_format_number((double)errors->patterns_done).text, faults->str, NULL);
}

/* With the comma before it. */
static void append_cell(GString *csv, const char *text)
{
    ms_csv_append_text(g_string_append_c(csv, ','), text ? text : "");
}

static void start_row(GString *csv, const MsRun *run, const char *name)
{
    ms_csv_append_text(csv, run->id);
    append_cell(csv, run->test);
    append_cell(csv, name);
}

static void append_series(GString *csv, const MsRun *run, const MsSeries *series,
                          const char *outcome, const char *ending)
{
    g_autofree char *name = ms_run_name_series(run, series);
    g_autofree char *caches = list_caches(series);

    MS_EACH (MsPoint, point, series->points) {
        const MsLevel *level = ms_levels_at(series->levels, point->x);
        g_autofree char *level_name =
            level ? g_strconcat(level->name, level->uncertain ? MS_CSV_DOUBT : "", NULL) : NULL;

        start_row(csv, run, name);
        g_string_append_printf(csv, ",%s", ms_format_number(point->x).text);
        append_cell(csv, series->x_unit);
        g_string_append_printf(csv, ",%s,%s", series->y_unit ? ms_format_number(point->y).text : "",
                               ms_format_number(point->figures[MS_FIGURE_VALUE]).text);
        append_cell(csv, series->unit);
        g_string_append_printf(csv, ",%s,%s,%u", ms_format_number(point->low).text,
                               ms_format_number(point->high).text, point->samples);
        append_cell(csv, series->y_unit);
        append_cell(csv, level_name);
        g_string_append_printf(
            csv, ",%s,%s,%u,%s,%s\n", caches, outcome, point->rounds,
            ms_format_number(ms_round_significant(point->margin, MS_MARGIN_DIGITS)).text, ending);
    }
}

static char *describe_origin(const MsRun *run)
{
    GString *cells = g_string_new(
        run->machine->device ? ms_format_number((double)run->machine->device->index).text : "");

    for (MsOrigin origin = 0; origin < MS_N_ORIGINS; origin++)
        append_cell(cells, run->origin ? run->origin[origin] : NULL);
    return g_string_free(cells, FALSE);
}

char *ms_runs_to_csv(const GPtrArray *runs)
{
    GString *csv = g_string_new(MS_CSV_HEADER "\n");

    MS_EACH_IN (const MsRun, run, runs) {
        g_autofree char *outcome = describe_outcome(run);
        g_autofree char *depth = describe_depth_and_faults(run->errors);
        g_autofree char *origin = describe_origin(run);
        g_autofree char *ending = g_strjoin(",", depth, origin, NULL);

        for (guint j = 0; j < run->series->len; j++)
            append_series(csv, run, run->series->pdata[j], outcome, ending);
        if (ms_run_count_points(run) == 0) {
            start_row(csv, run, run->label);
            g_string_append_printf(csv, ",,,,,,,,,,,,%s,,,%s\n", outcome, ending);
        }
    }
    return g_string_free(csv, FALSE);
}
