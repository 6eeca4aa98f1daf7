#include "engine/machine/numa-maps.h"

double ms_numa_share(const char *numa_maps, gconstpointer start, guint node)
{
    g_autofree char *pattern = g_strdup_printf("^0*%" G_GINTPTR_MODIFIER "x .*", (guintptr)start);
    g_autoptr(GRegex) mapping = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *line =
        g_regex_match(mapping, numa_maps, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
    double there = 0, all = 0;

    for (char *at = line ? strstr(line, " N") : NULL; at; at = strstr(at, " N")) {
        guint64 index = g_ascii_strtoull(at + 2, &at, 10);
        double pages = *at == '=' ? g_ascii_strtod(at + 1, NULL) : 0;

        there += index == node ? pages : 0;
        all += pages;
    }
    return all > 0 ? there / all : -1;
}
