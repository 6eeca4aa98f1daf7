#include "engine/machine/memory.h"

#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/machine/conditions.h"

#include <glib/gi18n.h>
#include <sys/resource.h>
#include <unistd.h>

#define FIXED_MARGIN (32 * MS_MIB)

gboolean ms_find_field(const char *text, const char *key, guint64 *value)
{
    for (const char *line = text; line; line = strchr(line, '\n')) {
        const char *number;
        char *end;

        line += *line == '\n';
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        number = line + strlen(key);
        *value = g_ascii_strtoull(number, &end, 10);
        if (strncmp(end, " kB", 3) == 0)
            *value *= MS_KIB;
        return end != number;
    }
    return FALSE;
}

guint64 ms_read_field(const char *folder, const char *name, const char *key, guint64 otherwise)
{
    g_autofree char *text = ms_read_attribute(folder, name);
    guint64 value;

    return ms_find_field(text, key, &value) ? value : otherwise;
}

static void tighten(MsMemoryRoom *room, guint64 limit, guint64 used, const char *name)
{
    guint64 left = limit - MIN(used, limit);

    if (left < room->bytes)
        *room = (MsMemoryRoom){left, name};
}

/* The two versions of control groups name their files differently; only one set exists. */
static void heed_cgroups(MsMemoryRoom *room, const char *root)
{
    static const char *const limits[] = {"memory.max", "memory.high", "memory.limit_in_bytes"};
    g_auto(GStrv) folders = ms_cgroup_folders(root, "memory");

    for (char **folder = folders; *folder; folder++) {
        guint64 used = ms_read_field(*folder, "memory.current", "",
                                     ms_read_field(*folder, "memory.usage_in_bytes", "", 0));
        guint64 reclaimable =
            ms_read_field(*folder, "memory.stat", "total_inactive_file ",
                          ms_read_field(*folder, "memory.stat", "inactive_file ", 0));

        for (gsize i = 0; i < G_N_ELEMENTS(limits); i++)
            tighten(room, ms_read_field(*folder, limits[i], "", G_MAXUINT64),
                    used - MIN(used, reclaimable), _("the control group’s memory limit leaves"));
    }
}

static void heed_rlimit(MsMemoryRoom *room, int resource, guint64 used, const char *name)
{
    struct rlimit limit;

    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        tighten(room, limit.rlim_cur, used, name);
}

static MsMemoryRoom heed_process_limits(MsMemoryRoom room, const char *root)
{
    heed_rlimit(&room, RLIMIT_AS, ms_read_field(root, "proc/self/status", "VmSize:", 0),
                _("the address-space limit (ulimit -v) leaves"));
    heed_rlimit(&room, RLIMIT_DATA, ms_read_field(root, "proc/self/status", "VmData:", 0),
                _("the data limit (ulimit -d) leaves"));
    tighten(&room, G_MAXSIZE / 2, 0, _("a 32-bit process can address"));
    return room;
}

static MsMemoryRoom find_available(const char *root)
{
    guint64 unused = (guint64)sysconf(_SC_AVPHYS_PAGES) * (guint64)sysconf(_SC_PAGESIZE);
    MsMemoryRoom room = {ms_read_field(root, "proc/meminfo", "MemAvailable:", unused),
                         _("the free memory")};

    heed_cgroups(&room, root);
    return room;
}

guint64 ms_memory_available_bytes(const char *root)
{
    guint64 bytes = find_available(root).bytes;

    return bytes - MIN(bytes, FIXED_MARGIN);
}

MsMemoryRoom ms_memory_room(const char *root)
{
    MsMemoryRoom room = heed_process_limits(find_available(root), root);

    /* What is called available is an estimate, and taking all of it would start swapping. */
    room.bytes -= MIN(room.bytes, room.bytes / 16 + FIXED_MARGIN);
    room.bytes = ms_round_down(room.bytes, MS_MIB);
    return room;
}

gboolean ms_memory_check_process_limits(guint64 bytes, GError **error)
{
    MsMemoryRoom room = heed_process_limits((MsMemoryRoom){G_MAXUINT64, NULL}, "/");

    return bytes <= room.bytes ||
           ms_fail(error, MS_ERROR_UNAVAILABLE, _("%s is more than %s; raise the limit"),
                   ms_format_size((double)bytes).text, room.name);
}

char *ms_memory_describe_process_limit(void)
{
    struct rlimit space, data;

    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    if (space.rlim_cur == RLIM_INFINITY && data.rlim_cur == RLIM_INFINITY)
        return NULL;
    return g_strdup_printf(_("“ulimit %s” allows only %s, which may be too little for a GPU "
                             "driver; try without that limit"),
                           space.rlim_cur < data.rlim_cur ? "-v" : "-d",
                           ms_format_size((double)MIN(space.rlim_cur, data.rlim_cur)).text);
}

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
