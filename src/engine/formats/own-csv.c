#include "engine/formats/own-csv.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/curves/levels.h"
#include "engine/formats/csv-levels.h"
#include "engine/formats/csv-write.h"
#include "engine/formats/outcome.h"
#include "engine/formats/sheet.h"

#include <glib/gi18n.h>
#include <math.h>

/* In the order of MS_CSV_HEADER. */
typedef enum {
    RUN,
    TEST,
    SERIES,
    X,
    X_UNIT,
    Y,
    VALUE,
    UNIT,
    LOW,
    HIGH,
    SAMPLES,
    Y_UNIT,
    LEVEL,
    CACHES,
    OUTCOME, /* the first of several */
    N_COLUMNS = OUTCOME + MS_N_CSV_OUTCOMES
} Column;

static const Column numeric_columns[] = {X, Y, VALUE, LOW, HIGH, SAMPLES, OUTCOME + MS_CSV_SHARE};

typedef struct {
    int places[N_COLUMNS]; /* -1 where absent */
    guint n_headings;
    char mark;
    gboolean names_levels; /* under any header so far */
    GPtrArray *runs;
    GHashTable *known;    /* runs and series, by the cells that name them */
    GHashTable *outcomes; /* for each run, what its first row said about it */
} Reader;

char ms_own_csv_find_separator(const char *text)
{
    g_autoptr(GRegex) heading = g_regex_new(
        "([,;\\t|])[ \"]*x[_ -]unit\\b|\\bx[_ -]unit[ \"]*([,;\\t|])", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *separator = g_regex_match(heading, text, 0, &match)
                                     ? g_match_info_expand_references(match, "\\1\\2", NULL)
                                     : NULL;

    return separator ? *separator : 0;
}

static gboolean take_as_header(Reader *reader, const MsRow *row)
{
    g_auto(GStrv) names = g_strsplit(MS_CSV_HEADER, ",", -1);
    int places[N_COLUMNS];

    for (Column column = 0; column < N_COLUMNS; column++) {
        places[column] = -1;
        for (guint i = 0; i < row->n_cells; i++) {
            g_autofree char *heading = g_strdelimit(g_strstrip(g_strdup(row->cells[i])), " -", '_');

            if (places[column] < 0 && g_ascii_strcasecmp(heading, names[column]) == 0)
                places[column] = (int)i;
        }
    }
    if (places[X] < 0 || places[X_UNIT] < 0 || places[VALUE] < 0 || places[UNIT] < 0)
        return FALSE;
    memcpy(reader->places, places, sizeof places);
    reader->n_headings = row->n_cells;
    reader->names_levels |= places[LEVEL] >= 0;
    return TRUE;
}

/* Without the apostrophe that kept it from being a formula. */
static const char *cell(const Reader *reader, const MsRow *row, Column column)
{
    int place = reader->places[column];
    const char *text = place >= 0 && (guint)place < row->n_cells ? row->cells[place] : "";
    char after = *text == '\'' ? text[1 + strspn(text + 1, " ")] : 0;

    return after && strchr(MS_SPREADSHEET_TRIGGERS, after) ? text + 1 : text;
}

static const char *spell_unit(const char *unit)
{
    static const char *const units[] = {"B", "ns", "GB/s", "s", "pages"};

    for (gsize i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_ascii_strcasecmp(unit, units[i]) == 0)
            return units[i];
    return unit;
}

static MsRun *find_run(Reader *reader, const MsRow *row)
{
    g_autofree char *test = g_ascii_strdown(cell(reader, row, TEST), -1);
    g_autofree char *key = g_strjoin("\n", "run", cell(reader, row, RUN), test, NULL);
    MsRun *run = g_hash_table_lookup(reader->known, key);

    if (!run) {
        run = ms_run_new(*test ? test : MS_IMPORTED);
        if (*cell(reader, row, RUN))
            ms_set_text(&run->id, cell(reader, row, RUN));
        g_ptr_array_add(reader->runs, run);
        g_hash_table_insert(reader->known, g_steal_pointer(&key), run);
    }
    return run;
}

/* Every row of a run must say the same, or one could hide what another has found. */
static gboolean read_outcome(Reader *reader, MsRun *run, const MsRow *row, GError **error)
{
    const char *cells[MS_N_CSV_OUTCOMES + 1] = {NULL};
    const char *first = g_hash_table_lookup(reader->outcomes, run);
    g_autofree char *joined = NULL;

    for (guint i = 0; i < MS_N_CSV_OUTCOMES; i++)
        cells[i] = cell(reader, row, OUTCOME + i);
    joined = g_strjoinv("\n", (char **)cells);
    if (first)
        return g_str_equal(first, joined) ||
               ms_fail(error, MS_ERROR_BAD_FILE,
                       _("the status or verdict differs from that in the run’s earlier lines; get "
                         "a complete, unedited copy"));
    g_hash_table_insert(reader->outcomes, run, g_steal_pointer(&joined));
    return ms_csv_outcome_read(run, cells, reader->mark, error);
}

/* The column may be left out. */
static const char *find_y_unit(const Reader *reader, const MsRun *run, const MsRow *row)
{
    const MsTest *test = ms_run_find_test(run);

    if (*cell(reader, row, Y_UNIT))
        return cell(reader, row, Y_UNIT);
    return test && test->y.unit ? test->y.unit->symbol : spell_unit(cell(reader, row, X_UNIT));
}

static MsSeries *find_series(Reader *reader, MsRun *run, const MsRow *row)
{
    const char *x_unit = spell_unit(cell(reader, row, X_UNIT)),
               *unit = spell_unit(cell(reader, row, UNIT));
    g_autofree char *key = g_strjoin("\n", "series", run->id, run->test, cell(reader, row, SERIES),
                                     x_unit, unit, NULL);
    MsSeries *series = g_hash_table_lookup(reader->known, key);

    if (!series) {
        series = ms_run_add_series(run, cell(reader, row, SERIES), x_unit, unit);
        ms_csv_caches_read(series, cell(reader, row, CACHES));
        g_hash_table_insert(reader->known, g_steal_pointer(&key), series);
    }
    if (*cell(reader, row, Y) && !series->y_unit)
        series->y_unit = g_strdup(find_y_unit(reader, run, row));
    return series;
}

static double number(const Reader *reader, const MsRow *row, Column column, double if_empty)
{
    const char *text = cell(reader, row, column);

    return *text ? ms_read_number(text, reader->mark) : if_empty;
}

static gboolean read_point(Reader *reader, MsRun *run, const MsRow *row, GError **error)
{
    double value = number(reader, row, VALUE, NAN), samples = number(reader, row, SAMPLES, 1);
    MsPoint point = {number(reader, row, X, NAN),
                     number(reader, row, Y, 0),
                     {value},
                     number(reader, row, LOW, value),
                     number(reader, row, HIGH, value),
                     samples >= 1 && samples < G_MAXINT ? (guint)samples : 1};
    MsSeries *series;

    if (!ms_point_check(&point, error))
        return FALSE;
    series = find_series(reader, run, row);
    g_array_append_val(series->points, point);
    ms_csv_level_read(series, &point, cell(reader, row, LEVEL));
    return TRUE;
}

static gboolean check_length(const Reader *reader, const MsRow *row, gboolean has_point,
                             GError **error)
{
    if (row->n_cells > reader->n_headings)
        return ms_fail(
            error, MS_ERROR_BAD_FILE,
            _("line %u has more cells than the header; quote any that hold the separator"),
            row->line);
    if (has_point && (!*cell(reader, row, UNIT) || reader->places[SAMPLES] >= (int)row->n_cells))
        return ms_fail(error, MS_ERROR_BAD_FILE, _("line %u is cut short; get a complete copy"),
                       row->line);
    return TRUE;
}

/* A line of prose, such as a total or a remark, has neither a run's id, a status nor a unit. */
static gboolean read_row(Reader *reader, const MsRow *row, GError **error)
{
    gboolean has_unit = *cell(reader, row, X_UNIT) || *cell(reader, row, UNIT);
    gboolean has_status = *cell(reader, row, OUTCOME + MS_CSV_STATUS) != 0;
    gboolean has_point = has_unit || !has_status || *cell(reader, row, VALUE);
    MsRun *run;

    if (row->cells[0][0] == '{' && (!row->cells[0][1] || row->cells[0][1] == '"'))
        return ms_fail(
            error, MS_ERROR_BAD_FILE,
            _("JSON follows the table in line %u; keep each result in a file of its own"),
            row->line);
    if (!has_unit && !has_status && !g_uuid_string_is_valid(cell(reader, row, RUN)))
        return TRUE;
    if (!check_length(reader, row, has_point, error))
        return FALSE;
    run = find_run(reader, row);
    if (!has_point)
        ms_set_text(&run->label, cell(reader, row, SERIES));
    if (read_outcome(reader, run, row, error) &&
        (!has_point || read_point(reader, run, row, error)))
        return TRUE;
    g_prefix_error(error, _("in line %u, "), row->line);
    return FALSE;
}

/* A series' name is its run's label, followed by its own if the run has several. */
static void restore_labels(MsRun *run)
{
    const char *first = ((MsSeries *)run->series->pdata[0])->label;
    const char *colon = strstr(first, ": ");
    g_autofree char *prefix =
        colon && colon > first ? g_strndup(first, (gsize)(colon - first) + 2) : NULL;
    gboolean shared = prefix && run->series->len > 1;

    if (run->series->len == 1)
        ms_set_text(&run->label, first);
    for (guint i = 0; i < run->series->len; i++) {
        ms_series_settle(run->series->pdata[i]);
        shared = shared && g_str_has_prefix(((MsSeries *)run->series->pdata[i])->label, prefix);
    }
    for (guint i = 0; shared && i < run->series->len; i++) {
        MsSeries *series = run->series->pdata[i];

        ms_set_text(&series->label, series->label + strlen(prefix));
    }
    if (shared) {
        prefix[strlen(prefix) - 2] = 0;
        ms_set_text(&run->label, prefix);
    }
}

static gboolean heads_a_comparison(const MsRow *header)
{
    for (guint i = 0; i < header->n_cells; i++)
        if (g_ascii_strcasecmp(header->cells[i], "regression") == 0)
            return TRUE;
    return FALSE;
}

static void finish_run(const Reader *reader, MsRun *run)
{
    if (run->series->len > 0)
        restore_labels(run);
    if (reader->names_levels)
        ms_csv_levels_settle(run);
    else
        ms_run_find_levels(run);
    ms_csv_outcome_doubt_levels(run);
}

static char find_mark(Reader *reader, const GArray *rows, guint first, char separator,
                      GError **error)
{
    MsMarks marks = {.separator = separator};

    for (guint i = first; i < rows->len; i++)
        for (gsize j = 0; j < G_N_ELEMENTS(numeric_columns); j++)
            ms_marks_observe(&marks,
                             cell(reader, &g_array_index(rows, MsRow, i), numeric_columns[j]),
                             g_array_index(rows, MsRow, i).line);
    return ms_marks_decide(&marks, error);
}

GPtrArray *ms_own_csv_read(const char *text, char separator, GError **error)
{
    g_autoptr(GArray) rows = ms_sheet_split(text, separator, error);
    g_autoptr(GPtrArray) runs = ms_runs_new();
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) outcomes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Reader reader = {.runs = runs, .known = known, .outcomes = outcomes};
    guint first = 0;

    while (rows && first < rows->len &&
           !take_as_header(&reader, &g_array_index(rows, MsRow, first)))
        first++;
    if (rows && first == rows->len)
        g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE,
                    _("its header lacks one of x, x_unit, value and unit"));
    if (!rows || first == rows->len)
        return NULL;
    if (heads_a_comparison(&g_array_index(rows, MsRow, first))) {
        ms_refuse_comparison(error);
        return NULL;
    }
    if (!(reader.mark = find_mark(&reader, rows, first, separator, error)))
        return NULL;
    for (guint i = first + 1; i < rows->len; i++) {
        const MsRow *row = &g_array_index(rows, MsRow, i);
        gboolean is_header =
            !ms_looks_numeric(cell(&reader, row, X)) && take_as_header(&reader, row);

        if (!is_header && !read_row(&reader, row, error))
            return NULL;
    }
    for (guint i = 0; i < runs->len; i++)
        finish_run(&reader, runs->pdata[i]);
    return g_steal_pointer(&runs);
}
