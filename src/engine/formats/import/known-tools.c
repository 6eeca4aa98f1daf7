#include "engine/formats/import/known-tools.h"

#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/formats/import/gather.h"
#include "engine/formats/import/headings.h"
#include "engine/formats/import/peer-blocks.h"

#include <glib/gi18n.h>
#include <math.h>

/* The CSV mode of NVIDIA's bandwidthTest samples, whose MB is 2²⁰ bytes and whose GB is 10⁹. */
static void read_bandwidth_test(const char *text, MsRun *run)
{
    g_autoptr(GRegex) result =
        g_regex_new("bandwidthTest-([\\w-]{1,60})[\",;\\t ]+Bandwidth = ([\\d.,]{1,30}) "
                    "([MG])B/s.{1,80}?Size = (\\d{1,18}) Bytes",
                    G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) lines = ms_gather_lines(text);

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = ms_gather_match(result, *line);
        double scale, size;

        if (!parts)
            continue;
        scale = g_ascii_toupper(*parts[3]) == 'M' ? (double)MS_MIB / 1e9 : 1;
        size = ms_gather_number(parts[4]);
        if (size > 0)
            ms_gather_point(run, ms_gather_find_curve(run, parts[1], MS_KIND_BANDWIDTH), size, 0,
                            ms_round_significant(ms_gather_number(parts[2]) * scale, 9));
    }
}

/* NULL if the run has far too many series. */
static MsSeries *add_cpu_matrix(MsRun *run)
{
    MsSeries *series = ms_gather_series(run, _("Latency"), "CPU", MS_KIND_LATENCY);

    if (series)
        series->y_unit = g_strdup("CPU");
    return series;
}

/* The CSV of core-to-core-latency: ns below the diagonal of a matrix, and no headings. */

static gboolean is_figure_or_gap(const char *cell)
{
    return ms_looks_numeric(cell) || ms_cell_is_missing(cell);
}

/* Titles go, so that the second CPU's row comes first: the first CPU's is empty. */
static void drop_titles(GArray *rows)
{
    guint count = 0;

    while (count < rows->len && !is_figure_or_gap(g_array_index(rows, MsRow, count).cells[0]))
        count++;
    g_array_remove_range(rows, 0, count);
}

static gboolean is_triangle(const GArray *rows)
{
    for (guint i = 0; i < rows->len; i++) {
        const MsRow *row = &g_array_index(rows, MsRow, i);

        if (row->n_cells != i + 1)
            return FALSE;
        for (guint j = 0; j < row->n_cells; j++)
            if (!is_figure_or_gap(row->cells[j]))
                return FALSE;
    }
    return rows->len > 0;
}

static void read_core_to_core_latency(const char *text, MsRun *run)
{
    const char *separator = strpbrk(text, ";\t");
    g_autoptr(GArray) rows = ms_sheet_split(text, separator ? *separator : ',', NULL);
    MsSeries *series;

    if (rows)
        drop_titles(rows);
    /* Two short rows could be anything, unless the empty one is there too. */
    if (!rows || !is_triangle(rows) || (rows->len < 3 && !strchr(",;\t", *text)))
        return;
    series = add_cpu_matrix(run);
    for (guint cpu = 1; cpu <= rows->len; cpu++) {
        for (guint other = 0; other < cpu; other++) {
            double ns = ms_gather_number(g_array_index(rows, MsRow, cpu - 1).cells[other]);

            /* It timed round trips, so the figure holds both ways. */
            ms_gather_point(run, series, other, cpu, ns);
            ms_gather_point(run, series, cpu, other, ns);
        }
    }
}

/* The table that core-to-core-latency prints: a row of CPUs, then each CPU's cells, as "52±6". */

static char *strip_colours_and_spreads(const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new("\\x1b\\[[\\d;]*m|±[\\d.]*", G_REGEX_RAW, 0, NULL);

    return g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);
}

/* The cells after the CPU's number; NULL unless the line is that CPU's row and has `count`. */
static GArray *read_cpu_row(const char *line, double cpu, guint count)
{
    g_autoptr(GArray) figures = line ? ms_gather_figures(line) : NULL;

    if (!figures || figures->len != count + 1 || g_array_index(figures, double, 0) != cpu)
        return NULL;
    return g_array_remove_index(g_steal_pointer(&figures), 0);
}

/* A test of round trips fills only the lower half; the others fill all but the diagonal. */
static guint read_cpu_table(const GArray *columns, char **rows, gboolean is_half, MsRun *run)
{
    const double *cpus = (const double *)columns->data;
    MsSeries *series = NULL;

    for (guint row = 0; row < columns->len; row++) {
        g_autoptr(GArray) cells =
            read_cpu_row(rows[row], cpus[row], is_half ? row : columns->len - 1);

        if (!cells) {
            if (series)
                ms_gather_note_gap(run);
            return row;
        }
        if (!series && cells->len > 0 && !(series = add_cpu_matrix(run)))
            return row;
        for (guint i = 0; i < cells->len; i++) {
            double other = cpus[i + (i >= row)], ns = g_array_index(cells, double, i);

            ms_gather_point(run, series, other, cpus[row], ns);
            if (is_half)
                ms_gather_point(run, series, cpus[row], other, ns);
        }
    }
    return columns->len;
}

static void read_core_to_core_printed(const char *text, MsRun *run)
{
    g_autofree char *plain = strip_colours_and_spreads(text);
    g_auto(GStrv) lines = ms_gather_lines(plain);

    for (char **line = lines; *line; line++) {
        g_autoptr(GArray) columns = ms_gather_figures(*line);
        guint n_rows;

        if (!columns || columns->len < 2)
            continue;
        n_rows = read_cpu_table(columns, line + 1, TRUE, run);
        line += n_rows > 0 ? n_rows : read_cpu_table(columns, line + 1, FALSE, run);
    }
}

/* lmbench. Its lat_mem_rd counts megabytes of 2²⁰ bytes, and its bw_mem those of 10⁶. */

/* Five decimals of a MiB are exact to about 10 bytes, and every size is a multiple of this. */
#define SIZE_STEP_BYTES 16

static void read_lat_mem_rd(const char *text, MsRun *run)
{
    g_autoptr(GRegex) start = g_regex_new("^\"?stride=(\\d{1,12})\"?$", G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) lines = ms_gather_lines(text);
    MsSeries *series = NULL;

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) stride = ms_gather_match(start, *line);
        g_autoptr(GArray) row = ms_gather_figures(*line);

        if (stride) {
            g_autofree char *label = g_strdup_printf(_("Stride %s B"), stride[1]);

            series = ms_gather_series(run, label, "B", MS_KIND_LATENCY);
        } else if (series && row && row->len == 2) {
            double steps = round(g_array_index(row, double, 0) * MS_MIB / SIZE_STEP_BYTES);

            ms_gather_point(run, series, steps * SIZE_STEP_BYTES, 0, g_array_index(row, double, 1));
        } else if (series && row) {
            ms_gather_note_gap(run);
        } else {
            series = NULL; /* in a whole lmbench report, another benchmark follows */
        }
    }
}

/* bw_mem prints only the figures. Scripts that call it put the operation before them. */
static void read_bw_mem(const char *text, MsRun *run)
{
    g_autoptr(GRegex) result =
        g_regex_new("^(f?rd|f?wr|rdwr|f?cp|bzero|bcopy)\\s+(\\d+[.,]\\d+)\\s+(\\S+)$",
                    G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) lines = ms_gather_lines(text);

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = ms_gather_match(result, *line);

        if (parts)
            ms_gather_point(run, ms_gather_find_curve(run, parts[1], MS_KIND_BANDWIDTH),
                            round(ms_gather_number(parts[2]) * 1e6), 0,
                            ms_gather_number(parts[3]) / 1e3);
    }
}

/* Intel's Memory Latency Checker: a whole log, or any of its parts. Its MB is 10⁶ bytes. */

/* Rows of delay, latency and bandwidth, after the rest of the header. */
static void read_mlc_loaded_latency(char **lines, MsRun *run)
{
    MsSeries *series = ms_gather_series(run, _("Loaded latency"), "GB/s", MS_KIND_LATENCY);

    while (*lines && (**lines == '=' || g_ascii_strncasecmp(*lines, "Delay", 5) == 0))
        lines++;
    for (; *lines; lines++) {
        g_autoptr(GArray) row = ms_gather_figures(*lines);

        if (!row)
            return;
        if (row->len == 3)
            ms_gather_point(run, series,
                            ms_round_significant(g_array_index(row, double, 2) / 1e3, 12), 0,
                            g_array_index(row, double, 1));
        else
            ms_gather_note_gap(run);
    }
}

/* `part` is the line that announced the matrix. */
static void read_mlc_matrix(const char *part, const char *header, char **lines, MsRun *run)
{
    MsMatrixLayout layout = {_("Latency"), "memory node", "CPU node", MS_KIND_LATENCY, 1};

    if (ms_heading_has(part, "bandwidths?"))
        layout =
            (MsMatrixLayout){_("Bandwidth"), "memory node", "CPU node", MS_KIND_BANDWIDTH, 1e-3};
    else if (ms_heading_has(part, "HITM?"))
        layout = (MsMatrixLayout){part, "reader node", "writer node", MS_KIND_LATENCY, 1};
    else if (!ms_heading_has(part, "in ns"))
        return;
    ms_gather_matrix(run, &layout, header, lines);
}

static void read_mlc(const char *text, MsRun *run)
{
    g_autoptr(GRegex) announcement =
        g_regex_new("^(Measuring|Remote Socket) ", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) matrix =
        g_regex_new("^(?:Writer )?(?:Numa node|Socket)((?:\\s+\\d+)+)$", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) loaded =
        g_regex_new("^Inject\\s+Latency\\s+Bandwidth$", G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) lines = ms_gather_lines(text);
    const char *part = "";
    gboolean has_single_figures = FALSE;

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) header = ms_gather_match(matrix, *line);

        if (header)
            read_mlc_matrix(part, header[1], line + 1, run);
        else if (g_regex_match(loaded, *line, 0, NULL))
            read_mlc_loaded_latency(line + 1, run);
        else if (g_regex_match(announcement, *line, 0, NULL))
            part = *line;
        has_single_figures |= ms_heading_has(*line, "^(ALL Reads|Local Socket)");
    }
    if (has_single_figures && run->series->len > 0)
        ms_run_remark(run, MS_NOTE_PARTS_LEFT_OUT,
                      _("Single figures, such as the peak bandwidths, were left out."));
}

/* ramlat, alone or within an sbc-bench log, which runs it on a core of each kind. */

static void read_ramlat_table(const char *header, char **lines, const char *core, MsRun *run)
{
    g_autoptr(GRegex) result = g_regex_new("^(\\d{1,12})k:(.*)$", G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) names = g_regex_split_simple("\\s+", header, 0, 0);
    g_autoptr(GPtrArray) columns = g_ptr_array_new();

    for (char **name = names; *name; name++) {
        g_autofree char *label = g_strconcat(core, *core ? ", " : "", *name, NULL);

        g_ptr_array_add(columns, ms_gather_series(run, label, "B", MS_KIND_LATENCY));
    }
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = ms_gather_match(result, *line);
        g_autoptr(GArray) row = parts ? ms_gather_figures(parts[2]) : NULL;

        if (!parts)
            return;
        if (!row || row->len != columns->len) {
            ms_gather_note_gap(run);
            continue;
        }
        for (guint i = 0; i < columns->len; i++)
            ms_gather_point(run, columns->pdata[i], ms_gather_number(parts[1]) * MS_KIB, 0,
                            g_array_index(row, double, i));
    }
}

static void read_ramlat(const char *text, MsRun *run)
{
    g_autoptr(GRegex) title =
        g_regex_new("^Executing ramlat on (.{1,80}), results in ns", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) header =
        g_regex_new("^size:\\s+(\\d+x\\w+(?:\\s+\\d+x\\w+)*)$", G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) lines = ms_gather_lines(text);
    guint n_tables = 0;

    for (char **line = lines; *line; line++)
        n_tables += g_regex_match(header, *line, 0, NULL) != FALSE;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) names = ms_gather_match(header, *line);
        g_auto(GStrv) core =
            names && n_tables > 1 && line > lines ? ms_gather_match(title, line[-1]) : NULL;

        if (names)
            read_ramlat_table(names[1], line + 1, core ? core[1] : "", run);
    }
}

/* AMD's rocm-bandwidth-test: a table over sizes for each pair of devices, or matrices of peaks. */

/* The figures after a row's size. */
enum {
    AVERAGE_TIME,
    AVERAGE_RATE,
    LEAST_TIME,
    PEAK_RATE,
    N_FIGURES
};

static void read_rocm_table(const char *route, char **lines, MsRun *run)
{
    g_autoptr(GRegex) result =
        g_regex_new("^(\\d+ *(?:[KMG]B|Bytes))\\s(.*)$", G_REGEX_CASELESS, 0, NULL);
    g_autofree char *average_label = g_strconcat(route, *route ? ", " : "", "Avg BW", NULL);
    g_autofree char *peak_label = g_strconcat(route, *route ? ", " : "", "Peak BW", NULL);
    MsSeries *average = NULL, *peak = NULL;

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = ms_gather_match(result, *line);
        g_autoptr(GArray) row = parts ? ms_gather_figures(parts[2]) : NULL;
        guint64 size;

        if (!parts)
            return;
        if (!row || row->len != N_FIGURES || !ms_parse_size(parts[1], &size, NULL)) {
            ms_gather_note_gap(run);
            continue;
        }
        if (!average) {
            average = ms_gather_series(run, average_label, "B", MS_KIND_BANDWIDTH);
            peak = ms_gather_series(run, peak_label, "B", MS_KIND_BANDWIDTH);
        }
        ms_gather_point(run, average, (double)size, 0, g_array_index(row, double, AVERAGE_RATE));
        ms_gather_point(run, peak, (double)size, 0, g_array_index(row, double, PEAK_RATE));
    }
}

static void read_rocm_bandwidth_test(const char *text, MsRun *run)
{
    g_autoptr(GRegex) device =
        g_regex_new("(Src|Dst) Device Id: (\\d+) \\w+ Device Type: (\\w+)", 0, 0, NULL);
    g_auto(GStrv) lines = ms_gather_lines(text);
    g_autoptr(GString) route = g_string_new(NULL);
    gboolean is_both_ways = FALSE;

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) end = ms_gather_match(device, *line);

        if (ms_heading_has(*line, "Benchmark Result"))
            is_both_ways = ms_heading_has(*line, "Bidirectional");
        if (end && (route->len == 0 || strstr(route->str, "→") || strstr(route->str, "↔"))) {
            g_string_printf(route, "%s %s", end[3], end[2]);
        } else if (end) {
            g_string_append_printf(route, " %s %s %s", is_both_ways ? "↔" : "→", end[3], end[2]);
        } else if (ms_heading_has(*line, "^Data Size +Avg Time\\(us\\) +Avg BW\\(GB/s\\) +Min "
                                         "Time\\(us\\) +Peak BW\\(GB/s\\)")) {
            read_rocm_table(route->str, line + 1, run);
        } else if (ms_heading_has(*line, "copy peak bandwidth GB/s") && line[1] &&
                   g_str_has_prefix(line[1], "D/D")) {
            MsMatrixLayout layout = {ms_heading_has(*line, "Unidirectional") ? "Unidirectional"
                                                                             : "Bidirectional",
                                     "to device", "from device", MS_KIND_BANDWIDTH, 1};

            ms_gather_matrix(run, &layout, line[1] + strlen("D/D"), line + 2);
        }
    }
}

typedef struct {
    const char *name;
    const char *sign; /* a regular expression that its output matches somewhere */
    /* Adds a series for each of the tool's tables in the text, which may have none. */
    void (*read)(const char *text, MsRun *run);
} Tool;

static const Tool tools[] = {
    {"bandwidthTest", "bandwidthTest-", read_bandwidth_test},
    {"ramlat", "size:\\s+\\d+x(32|64|PTR)", read_ramlat},
    {"Intel MLC", "^\\s*(Measuring|Inject\\s+Latency)\\s", read_mlc},
    {"rocm-bandwidth-test", "Avg BW\\(GB/s\\)|copy peak bandwidth GB/s", read_rocm_bandwidth_test},
    {"lmbench lat_mem_rd", "^\\s*\"?stride=\\d", read_lat_mem_rd},
    {"lmbench bw_mem", "^\\s*(f?rd|f?wr|rdwr|f?cp|bzero|bcopy)\\s+\\d", read_bw_mem},
    {"core-to-core-latency", "^\"?[\\d.,]+\"?[,;\\t][,;\\t \"]*\\r?$", read_core_to_core_latency},
    {"core-to-core-latency", "^\\h*Num cores: \\d", read_core_to_core_printed},
    {NULL, NULL, NULL},
};

static gboolean bears_sign(const Tool *tool, const char *text)
{
    return g_regex_match_simple(tool->sign, text, G_REGEX_MULTILINE | G_REGEX_CASELESS, 0);
}

gboolean ms_known_tools_read(const char *text, MsRun *run)
{
    for (const Tool *tool = tools; tool->name; tool++) {
        guint n_before = run->series->len;

        if (bears_sign(tool, text))
            tool->read(text, run);
        if (run->series->len > n_before)
            ms_run_remark(run, MS_NOTE_KNOWN_TOOL, _("It was read as the output of %s."),
                          tool->name);
    }
    return run->series->len > 0;
}

static gboolean is_foreign_header(const char *line)
{
    if (g_ascii_isdigit(*line) || !ms_heading_has(line, "\\pL*sizes?|region|bytes|[km]i?b(?!/)") ||
        !ms_heading_kind(line))
        return FALSE;
    for (const Tool *tool = tools; tool->name; tool++)
        if (bears_sign(tool, line))
            return FALSE;
    return TRUE;
}

/* The known tools' readers pass over a table of any other tool, which would be lost unseen. */
static gboolean check_no_other_table(const char *text, GError **error)
{
    g_autoptr(GRegex) csv_row = g_regex_new("^\\d[\\d.]*+(?:[,;] ?\\d[\\d.]*+)++$", 0, 0, NULL);
    g_auto(GStrv) lines = ms_gather_lines(text);

    for (char **line = lines; line[0] && line[1]; line++) {
        g_autofree char *start = NULL;

        if (!g_ascii_isdigit(*line[1]) ||
            !(is_foreign_header(line[0]) || (g_regex_match(csv_row, line[0], 0, NULL) &&
                                             g_regex_match(csv_row, line[1], 0, NULL))))
            continue;
        start = ms_one_line(line[0]);
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("it holds a known tool’s output and also another table, at “%s”; put each "
                         "in a file of its own"),
                       start);
    }
    return TRUE;
}

gboolean ms_known_tools_conclude(const char *text, const MsHints *hints, MsRun *run, GError **error)
{
    /* No error, as the hints may be meant for another file of the same command. */
    if (hints->as || hints->x_column || hints->value_column || hints->size_unit ||
        hints->value_unit)
        ms_run_remark(run, MS_NOTE_FLAGS_IGNORED,
                      _("The columns, units or kind that were named do not apply to a known "
                        "tool’s output and were ignored."));
    for (guint i = run->series->len; i-- > 0;)
        if (((MsSeries *)run->series->pdata[i])->points->len == 0)
            g_ptr_array_remove_index(run->series, i);
    return check_no_other_table(text, error) &&
           (run->series->len > 0 ||
            ms_fail(error, MS_ERROR_BAD_FILE,
                    _("it starts like a known tool’s output, but no measurement follows in that "
                      "tool’s layout; save the output whole and unchanged")));
}
