#include "engine/formats/own-csv.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/curves/levels.h"
#include "engine/formats/checks.h"
#include "engine/formats/csv-write.h"
#include "engine/formats/sheet.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_LEVELS 32
#define MOST_FINDINGS 64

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
    STATUS, /* from here on, all but the rounds and the margin describe the whole run */
    DEVICE_TYPE,
    VERDICT,
    BAD_BITS,
    BYTES_TESTED,
    SHARE,
    ITERATIONS,
    INJECTED,
    FAILURE,
    MEMORY,
    FINDINGS,
    ROUNDS,
    MARGIN,
    PATTERNS,
    PATTERNS_DONE,
    FAULTS,
    DEVICE,
    ORIGIN, /* a column for each MsOrigin, which only passes through */
    N_COLUMNS = ORIGIN + MS_N_ORIGINS
} Column;

static const Column numeric_columns[] = {X, Y, VALUE, LOW, HIGH, SAMPLES, SHARE, MARGIN};
static const Column verdict_counts[] = {BAD_BITS, BYTES_TESTED, SHARE,        ITERATIONS,
                                        INJECTED, PATTERNS,     PATTERNS_DONE};

typedef struct {
    int places[N_COLUMNS]; /* -1 where absent */
    guint n_headings;
    MsMarks marks;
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
        run->origin = g_new0(char *, MS_N_ORIGINS + 1);
        for (guint i = 0; i < MS_N_ORIGINS; i++)
            run->origin[i] = g_strdup(cell(reader, row, ORIGIN + i));
        g_ptr_array_add(reader->runs, run);
        g_hash_table_insert(reader->known, g_steal_pointer(&key), run);
    }
    return run;
}

/* -1 if it is not among them. */
static int find_name(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (g_ascii_strcasecmp(names[i], name) == 0)
            return i;
    return -1;
}

static gboolean read_faults(MsErrors *errors, const char *list, GError **error)
{
    g_auto(GStrv) items = g_strsplit(list, " ", MS_MOST_FAULTS);

    for (char **item = items; *item; item++) {
        g_auto(GStrv) parts = g_strsplit(*item, ":", 3);
        int kind = g_strv_length(parts) == 3 ? find_name(ms_fault_names, parts[0]) : -1;
        MsFault *fault;

        if (!**item)
            continue;
        fault = ms_record_new(&ms_fault_type);
        g_ptr_array_add(errors->faults, fault);
        if (kind < 0 || !ms_parse_hex(parts[1], MS_LARGEST_EXACT, &fault->offset) ||
            !ms_parse_hex(parts[2], G_MAXUINT32, &fault->bits))
            return ms_fail(error, MS_ERROR_BAD_FILE,
                           _("a run has the unknown fault “%s”; get an unedited copy"), *item);
        fault->kind = (MsFaultKind)kind;
    }
    return TRUE;
}

static gboolean read_verdict(MsRun *run, const char *const *cells, char decimal_mark,
                             GError **error)
{
    int verdict = find_name(ms_verdict_names, cells[VERDICT]);
    double numbers[N_COLUMNS];

    if (verdict < 0)
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("a run has the unknown verdict “%s”; get an unedited copy"),
                       cells[VERDICT]);
    for (gsize j = 0; j < G_N_ELEMENTS(verdict_counts); j++) {
        Column i = verdict_counts[j];

        numbers[i] = i >= PATTERNS && !*cells[i] ? 0 : ms_read_number(cells[i], decimal_mark);
        if (!(numbers[i] >= 0 && numbers[i] < (double)G_MAXINT64))
            return ms_fail(error, MS_ERROR_BAD_FILE,
                           _("a verdict lacks one of its counts; get an unedited copy"));
    }
    run->errors = ms_record_new(&ms_errors_type);
    run->errors->verdict = (MsVerdict)verdict;
    run->errors->bad_bits = (guint64)ceil(numbers[BAD_BITS]);
    run->errors->bytes_tested = (guint64)numbers[BYTES_TESTED];
    run->errors->share = numbers[SHARE];
    run->errors->iterations = (guint64)numbers[ITERATIONS];
    run->errors->injected = numbers[INJECTED] > 0;
    run->errors->patterns = (guint64)numbers[PATTERNS];
    run->errors->patterns_done = (guint64)numbers[PATTERNS_DONE];
    if (find_name(ms_memory_kind_names, cells[MEMORY]) == MS_MEMORY_RAM)
        run->errors->memory = MS_MEMORY_RAM;
    return read_faults(run->errors, cells[FAULTS], error);
}

static void read_findings(MsRun *run, const char *list)
{
    g_auto(GStrv) items = g_strsplit(list, " ", MOST_FINDINGS);

    for (char **item = items; *item; item++) {
        g_auto(GStrv) parts = g_strsplit(*item, ":", 2);
        int severity = g_strv_length(parts) == 2 ? find_name(ms_severity_names, parts[0]) : -1;
        MsRemark *finding;

        if (severity < 0)
            continue;
        finding = ms_record_new(&ms_finding_type);
        finding->code = g_strdup(parts[1]);
        finding->severity = (MsSeverity)severity;
        finding->text = g_strdup(parts[1]);
        ms_run_put_remark(run, finding);
    }
}

static void note_what_is_unknown(MsRun *run, gboolean has_status)
{
    const MsTest *test = ms_run_find_test(run);

    if (test && !has_status)
        ms_run_remark(run, MS_NOTE_STATUS_UNKNOWN,
                      _("The CSV file does not say whether this run was completed."));
    if (test && test->shape == MS_SHAPE_VERDICT && !run->errors)
        ms_run_remark(run, MS_NOTE_VERDICT_UNKNOWN,
                      _("The CSV file holds no verdict, so this run may have found errors."));
    if (test && test->device && test->hierarchy && !run->machine->device)
        ms_run_remark(run, MS_NOTE_DEVICE_UNKNOWN,
                      _("The CSV file does not say whether the device was a GPU, so its levels "
                        "are uncertain."));
}

static gboolean take_outcome(MsRun *run, const char *const *cells, char decimal_mark,
                             GError **error)
{
    int device_type = find_name(ms_device_type_names, cells[DEVICE_TYPE]);
    double device = *cells[DEVICE] ? ms_read_number(cells[DEVICE], decimal_mark) : 0;

    if (!(device >= 0 && device <= G_MAXINT))
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("a run has the unknown device “%s”; get an unedited copy"), cells[DEVICE]);
    run->status = MS_STATUS_COMPLETE;
    if (*cells[STATUS] && !ms_status_parse(cells[STATUS], &run->status, error))
        return FALSE;
    if (*cells[VERDICT] && !read_verdict(run, cells, decimal_mark, error))
        return FALSE;
    if (device_type > MS_DEVICE_UNKNOWN) {
        run->machine->device = ms_record_new(&ms_device_type);
        run->machine->device->type = (MsDeviceType)device_type;
        run->machine->device->index = (guint64)device;
    }
    if (*cells[FAILURE])
        ms_run_remark(run, MS_NOTE_FAILED, "%s", cells[FAILURE]);
    read_findings(run, cells[FINDINGS]);
    note_what_is_unknown(run, *cells[STATUS] != 0);
    return ms_run_check_outcome(run, error);
}

/* Every row of a run must say the same, or one could hide what another has found. */
static gboolean read_outcome(Reader *reader, MsRun *run, const MsRow *row, GError **error)
{
    const char *cells[N_COLUMNS + 1] = {NULL};
    const char *first = g_hash_table_lookup(reader->outcomes, run);
    g_autofree char *joined = NULL;

    for (Column column = STATUS; column < ORIGIN; column++)
        cells[column] = column == ROUNDS || column == MARGIN ? "" : cell(reader, row, column);
    joined = g_strjoinv("\n", (char **)cells + STATUS);
    if (first)
        return g_str_equal(first, joined) ||
               ms_fail(error, MS_ERROR_BAD_FILE,
                       _("the status or verdict differs from that in the run’s earlier lines; get "
                         "a complete, unedited copy"));
    g_hash_table_insert(reader->outcomes, run, g_steal_pointer(&joined));
    return take_outcome(run, cells, reader->mark, error);
}

/* The column may be left out. */
static const char *find_y_unit(const Reader *reader, const MsRun *run, const MsRow *row)
{
    const MsTest *test = ms_run_find_test(run);

    if (*cell(reader, row, Y_UNIT))
        return cell(reader, row, Y_UNIT);
    return test && test->y.unit ? test->y.unit->symbol : spell_unit(cell(reader, row, X_UNIT));
}

/* Notes a cell in the series' levels, which have no figures until they are settled. */
static void read_level(MsSeries *series, const MsPoint *point, const char *text)
{
    MsLevel read = {
        .from = point->x, .to = point->x, .uncertain = g_str_has_suffix(text, MS_CSV_DOUBT)};
    gsize length = strlen(text) - read.uncertain;

    if (length == 0 || length >= sizeof read.name || series->levels->len > MOST_LEVELS)
        return;
    memcpy(read.name, text, length);
    for (guint i = 0; i < series->levels->len; i++) {
        MsLevel *level = &g_array_index(series->levels, MsLevel, i);

        if (g_str_equal(level->name, read.name) && level->uncertain == read.uncertain) {
            level->from = fmin(level->from, point->x);
            level->to = fmax(level->to, point->x);
            return;
        }
    }
    g_array_append_val(series->levels, read);
}

static void read_caches(MsSeries *series, const char *text)
{
    g_auto(GStrv) sizes = g_strsplit(text, " ", MOST_LEVELS);
    guint64 bytes;

    for (guint i = 0; sizes[i]; i++) {
        g_autofree char *name = g_strdup_printf("L%u", i + 1);

        if (g_ascii_string_to_unsigned(sizes[i], 10, 1, G_MAXINT64, &bytes, NULL))
            ms_series_add_mark(series, name, (double)bytes);
    }
}

static void keep_what_was_claimed(GArray *found, const GArray *claimed)
{
    const MsLevel *previous = NULL;

    for (guint i = 0; i < found->len;) {
        MsLevel *level = &g_array_index(found, MsLevel, i);
        const MsLevel *claim = ms_levels_at(claimed, sqrt(level->from * level->to));

        if (!claim || claim == previous) {
            g_array_remove_index(found, i);
            continue;
        }
        if (g_ascii_strcasecmp(level->name, claim->name) != 0)
            g_strlcpy(level->name, claim->name, sizeof level->name);
        ms_level_doubt_if(level, claim->uncertain && !level->uncertain);
        previous = claim;
        i++;
    }
}

/* Finds the levels afresh, but claims no more for them than the cells did. */
static void settle_levels(MsRun *run)
{
    g_autoptr(GPtrArray) claims = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    MS_EACH_IN (MsSeries, series, run->series) {
        g_ptr_array_add(claims, g_array_copy(series->levels));
        g_array_set_size(series->levels, 0);
    }
    ms_run_find_levels(run);
    for (guint i = 0; i < run->series->len; i++)
        keep_what_was_claimed(((MsSeries *)run->series->pdata[i])->levels, claims->pdata[i]);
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
        read_caches(series, cell(reader, row, CACHES));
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
    double rounds = number(reader, row, ROUNDS, 0);
    MsPoint point = {number(reader, row, X, NAN),
                     number(reader, row, Y, 0),
                     {value},
                     number(reader, row, LOW, value),
                     number(reader, row, HIGH, value),
                     .samples = samples >= 1 && samples < G_MAXINT ? (guint)samples : 1,
                     .rounds = rounds >= 1 && rounds < G_MAXINT ? (guint)rounds : 0,
                     .margin = number(reader, row, MARGIN, 0)};
    MsSeries *series;

    if (!ms_point_check(&point, error))
        return FALSE;
    series = find_series(reader, run, row);
    g_array_append_val(series->points, point);
    read_level(series, &point, cell(reader, row, LEVEL));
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
    gboolean has_status = *cell(reader, row, STATUS) != 0;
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
        settle_levels(run);
    else
        ms_run_find_levels(run);
    /* No level is sure if the file did not say whether the device was a GPU or the CPU. */
    if (ms_run_find_remark(run, MS_NOTE_DEVICE_UNKNOWN))
        MS_EACH_IN (MsSeries, series, run->series)
            for (guint i = 0; i < series->levels->len; i++)
                ms_level_doubt_if(&g_array_index(series->levels, MsLevel, i), TRUE);
}

static gboolean is_header(Reader *reader, const MsRow *row)
{
    return (reader->n_headings == 0 || !ms_looks_numeric(cell(reader, row, X))) &&
           take_as_header(reader, row);
}

static gboolean observe_row(const MsRow *row, gpointer data, GError **error)
{
    Reader *reader = data;

    if (is_header(reader, row))
        return !heads_a_comparison(row) || ms_refuse_comparison(error);
    for (gsize i = 0; reader->n_headings > 0 && i < G_N_ELEMENTS(numeric_columns); i++)
        ms_marks_observe(&reader->marks, cell(reader, row, numeric_columns[i]), row->line);
    return TRUE;
}

static gboolean take_row(const MsRow *row, gpointer data, GError **error)
{
    Reader *reader = data;

    return is_header(reader, row) || reader->n_headings == 0 || read_row(reader, row, error);
}

/* Twice through the text, as the cells of a million rows would take gigabytes. */
GPtrArray *ms_own_csv_read(const char *text, char separator, GError **error)
{
    g_autoptr(GPtrArray) runs = ms_runs_new();
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) outcomes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Reader reader = {
        .marks = {.separator = separator}, .runs = runs, .known = known, .outcomes = outcomes};

    if (!ms_sheet_scan(text, separator, observe_row, &reader, error))
        return NULL;
    if (reader.n_headings == 0) {
        g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE,
                    _("its header lacks one of x, x_unit, value and unit"));
        return NULL;
    }
    reader.n_headings = 0;
    reader.mark = ms_marks_decide(&reader.marks, error);
    if (!reader.mark || !ms_sheet_scan(text, separator, take_row, &reader, error))
        return NULL;
    for (guint i = 0; i < runs->len; i++)
        finish_run(&reader, runs->pdata[i]);
    return g_steal_pointer(&runs);
}
