#include "engine/formats/csv-write.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/formats/csv-levels.h"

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

static void start_row(GString *csv, const MsRun *run, const char *name)
{
    ms_csv_append_text(csv, run->id);
    g_string_append_c(csv, ',');
    ms_csv_append_text(csv, run->test);
    g_string_append_c(csv, ',');
    ms_csv_append_text(csv, name);
}

static void append_series(GString *csv, const MsRun *run, const MsSeries *series,
                          const char *outcome)
{
    g_autofree char *name = ms_run_name_series(run, series);
    g_autofree char *caches = ms_csv_caches_write(series);

    for (guint i = 0; i < series->points->len; i++) {
        const MsPoint *point = ms_series_point(series, i);
        g_autofree char *level = ms_csv_level_write(series, point);

        start_row(csv, run, name);
        g_string_append_printf(csv, ",%s,", ms_format_number(point->x).text);
        ms_csv_append_text(csv, series->x_unit);
        g_string_append_printf(csv, ",%s,%s,",
                               series->y_unit ? ms_format_number(point->y).text : "",
                               ms_format_number(point->figures[MS_FIGURE_VALUE]).text);
        ms_csv_append_text(csv, series->unit);
        g_string_append_printf(csv, ",%s,%s,%u,", ms_format_number(point->low).text,
                               ms_format_number(point->high).text, point->samples);
        ms_csv_append_text(csv, series->y_unit ? series->y_unit : "");
        g_string_append_c(csv, ',');
        ms_csv_append_text(csv, level);
        g_string_append_printf(csv, ",%s,%s\n", caches, outcome);
    }
}

char *ms_runs_to_csv(const GPtrArray *runs)
{
    GString *csv = g_string_new(MS_CSV_HEADER "\n");

    MS_EACH_IN (const MsRun, run, runs) {
        g_autofree char *outcome = ms_csv_outcome_write(run);

        for (guint j = 0; j < run->series->len; j++)
            append_series(csv, run, run->series->pdata[j], outcome);
        if (ms_run_count_points(run) == 0) {
            start_row(csv, run, run->label);
            g_string_append_printf(csv, ",,,,,,,,,,,,%s\n", outcome);
        }
    }
    return g_string_free(csv, FALSE);
}
