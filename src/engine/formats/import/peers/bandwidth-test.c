/* The CSV mode of NVIDIA's bandwidthTest samples, whose MB is 2²⁰ bytes and whose GB is 10⁹. */
#include "engine/base/quantity.h"
#include "engine/formats/import/peers/gather.h"
#include "engine/formats/import/peers/table.h"

void ms_read_bandwidth_test(const char *text, MsRun *run)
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
