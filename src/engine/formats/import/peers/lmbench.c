/* lmbench. Its lat_mem_rd counts megabytes of 2²⁰ bytes, and its bw_mem those of 10⁶. */
#include "engine/base/quantity.h"
#include "engine/formats/import/peers/gather.h"
#include "engine/formats/import/peers/table.h"

#include <glib/gi18n.h>
#include <math.h>

/* Five decimals of a MiB are exact to about 10 bytes, and every size is a multiple of this. */
#define SIZE_STEP_BYTES 16

void ms_read_lat_mem_rd(const char *text, MsRun *run)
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
void ms_read_bw_mem(const char *text, MsRun *run)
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
