/* ramlat, alone or within an sbc-bench log, which runs it on a core of each kind. */
#include "engine/base/quantity.h"
#include "engine/formats/import/peers/gather.h"
#include "engine/formats/import/peers/table.h"

static void read_table(const char *header, char **lines, const char *core, MsRun *run)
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

void ms_read_ramlat(const char *text, MsRun *run)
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
            read_table(names[1], line + 1, core ? core[1] : "", run);
    }
}
