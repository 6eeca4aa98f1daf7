/* AMD's rocm-bandwidth-test: a table over sizes for each pair of devices, or matrices of peaks. */
#include "engine/base/quantity.h"
#include "engine/formats/import/headings.h"
#include "engine/formats/import/peers/gather.h"
#include "engine/formats/import/peers/table.h"

/* The figures after a row's size. */
enum {
    AVERAGE_TIME,
    AVERAGE_RATE,
    LEAST_TIME,
    PEAK_RATE,
    N_FIGURES
};

static void read_table(const char *route, char **lines, MsRun *run)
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

void ms_read_rocm_bandwidth_test(const char *text, MsRun *run)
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
            read_table(route->str, line + 1, run);
        } else if (ms_heading_has(*line, "copy peak bandwidth GB/s") && line[1] &&
                   g_str_has_prefix(line[1], "D/D")) {
            MsMatrixLayout layout = {ms_heading_has(*line, "Unidirectional") ? "Unidirectional"
                                                                             : "Bidirectional",
                                     "to device", "from device", MS_KIND_BANDWIDTH, 1};

            ms_gather_matrix(run, &layout, line[1] + strlen("D/D"), line + 2);
        }
    }
}
