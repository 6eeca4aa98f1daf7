#include "engine/machine/conditions.h"

#include "engine/base/clock.h"
#include "engine/base/text.h"
#include "engine/machine/cgroup.h"

#include <math.h>
#include <unistd.h>

static char *read_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = ms_read_system_file(path);

    return text ? text : g_strdup("");
}

MsCpuTimes ms_cpu_times(const char *root)
{
    enum {
        USER,
        NICE,
        SYSTEM,
        IDLE,
        IO_WAIT,
        IRQ,
        SOFT_IRQ,
        STEAL,
        N_FIELDS
    };
    g_autofree char *text = read_file(root, "proc/stat");
    char *at = text + strcspn(text, " ");
    double seconds[N_FIELDS];
    struct timespec own;

    for (int i = 0; i < N_FIELDS; i++)
        seconds[i] = g_ascii_strtod(at, &at) / (double)sysconf(_SC_CLK_TCK);
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
    return (MsCpuTimes){seconds[USER] + seconds[NICE] + seconds[SYSTEM] - (double)own.tv_sec -
                            (double)own.tv_nsec / MS_SECOND,
                        seconds[STEAL]};
}

/* With a preference, the governor called "powersave" is the usual one and boosts as any other. */
char *ms_find_power_saving(const char *root, int cpu)
{
    g_autofree char *folder = g_strdup_printf("%s/sys/devices/system/cpu/cpu%d/cpufreq", root, cpu);
    g_autofree char *governor = read_file(folder, "scaling_governor");
    g_autofree char *preference = read_file(folder, "energy_performance_preference");

    if (*preference)
        return g_str_has_suffix(preference, "power") ? g_steal_pointer(&preference) : NULL;
    return g_str_equal(governor, "powersave") || g_str_equal(governor, "conservative")
               ? g_steal_pointer(&governor)
               : NULL;
}

/* The battery of a mouse has the scope "Device". */
gboolean ms_is_on_battery(const char *root)
{
    g_autofree char *path = g_build_filename(root, "sys/class/power_supply", NULL);
    g_autoptr(GDir) supplies = g_dir_open(path, 0, NULL);
    const char *name;

    while (supplies && (name = g_dir_read_name(supplies))) {
        g_autofree char *folder = g_build_filename(path, name, NULL);
        g_autofree char *status = read_file(folder, "status");
        g_autofree char *scope = read_file(folder, "scope");

        if (g_str_equal(status, "Discharging") && !g_str_equal(scope, "Device"))
            return TRUE;
    }
    return FALSE;
}

double ms_cpu_quota(const char *root)
{
    g_auto(GStrv) folders = ms_cgroup_folders(root, "cpu");
    double least = INFINITY;

    for (char **folder = folders; *folder; folder++) {
        g_autofree char *both = read_file(*folder, "cpu.max");
        g_autofree char *quota = read_file(*folder, "cpu.cfs_quota_us");
        g_autofree char *period = read_file(*folder, "cpu.cfs_period_us");
        double cpus = g_ascii_strtod(*both ? both : quota, NULL) /
                      g_ascii_strtod(*both ? both + strcspn(both, " ") : period, NULL);

        if (cpus > 0)
            least = MIN(least, cpus);
    }
    return least;
}
