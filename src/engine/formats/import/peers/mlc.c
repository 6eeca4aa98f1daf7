/* Intel's Memory Latency Checker: a whole log, or any of its parts. Its MB is 10⁶ bytes. */
#include "engine/base/quantity.h"
#include "engine/formats/import/headings.h"
#include "engine/formats/import/peers/gather.h"
#include "engine/formats/import/peers/table.h"

#include <glib/gi18n.h>

/* Rows of delay, latency and bandwidth, after the rest of the header. */
static void read_loaded_latency(char **lines, MsRun *run)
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
static void read_matrix(const char *part, const char *header, char **lines, MsRun *run)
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

void ms_read_mlc(const char *text, MsRun *run)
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
            read_matrix(part, header[1], line + 1, run);
        else if (g_regex_match(loaded, *line, 0, NULL))
            read_loaded_latency(line + 1, run);
        else if (g_regex_match(announcement, *line, 0, NULL))
            part = *line;
        has_single_figures |= ms_heading_has(*line, "^(ALL Reads|Local Socket)");
    }
    if (has_single_figures && run->series->len > 0)
        ms_run_put_remark(
            run, ms_remark_new(MS_NOTE_PARTS_LEFT_OUT,
                               _("Single figures, such as the peak bandwidths, were left out.")));
}
