#include "engine/machine/conditions.h"

#include "engine/base/clock.h"
#include "engine/base/text.h"

#include <math.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

char *ms_read_attribute(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = ms_read_system_file(path);

    return text ? text : g_strdup("");
}

double ms_read_attribute_number(const char *folder, const char *name)
{
    g_autofree char *text = ms_read_attribute(folder, name);

    return g_ascii_strtod(text, NULL);
}

const char *ms_intern(char *text)
{
    g_autofree char *taken = text;

    return g_intern_string(taken);
}

int ms_compare_addresses(const char *a, const char *b)
{
    int longer = (int)strlen(a) - (int)strlen(b);

    return longer ? longer : strcmp(a, b);
}

static void add_ancestry(GStrvBuilder *folders, const char *root, const char *mount, char *group)
{
    for (char *cut = group + strlen(group); cut; cut = strrchr(group, '/')) {
        g_autofree char *folder = NULL;

        *cut = 0;
        folder = g_build_filename(root, "sys/fs/cgroup", mount, group, NULL);
        g_strv_builder_add(folders, folder);
    }
}

GStrv ms_cgroup_folders(const char *root, const char *controller)
{
    g_autofree char *text = ms_read_attribute(root, "proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        g_auto(GStrv) controllers =
            g_strv_length(fields) == 3 ? g_strsplit(fields[1], ",", -1) : NULL;

        if (controllers &&
            (!*controllers || g_strv_contains((const char *const *)controllers, controller)))
            add_ancestry(folders, root, *controllers ? controller : "", fields[2]);
    }
    return g_strv_builder_end(folders);
}

static const struct {
    const char *name, *cpuid_signature;
    const char *firmware_maker; /* DMI's sys_vendor */
    guint bridge_maker;         /* a PCI vendor ID */
} hypervisors[] = {
    {"KVM", "KVMKVMKVM", NULL, 0},
    {"Hyper-V", "Microsoft Hv", NULL, 0},
    {"VMware", "VMwareVMware", NULL, 0x15ad},
    {"Xen", "XenVMMXenVMM", "Xen", 0},
    {"VirtualBox", "VBoxVBoxVBox", NULL, 0},
    {"QEMU", "TCGTCGTCGTCG", "QEMU", 0x1b36},
    {"KVM", NULL, "Google", 0},
    {"KVM", NULL, "Amazon EC2", 0},
};

char *ms_find_hypervisor(void)
{
#if defined(__x86_64__)
    unsigned eax, ebx, ecx, edx, signature[4] = {0};

    __cpuid(1, eax, ebx, ecx, edx);
    if (!(ecx >> 31))
        return NULL;
    __cpuid(0x40000000, eax, signature[0], signature[1], signature[2]);
    for (gsize i = 0; i < G_N_ELEMENTS(hypervisors); i++)
        if (g_strcmp0((const char *)signature, hypervisors[i].cpuid_signature) == 0)
            return g_strdup(hypervisors[i].name);
    return g_strdup("unknown");
#else
    return ms_read_system_file("/sys/hypervisor/type");
#endif
}

gboolean ms_board_is_virtual(guint bridge_maker)
{
    g_autofree char *maker = ms_read_system_file("/sys/class/dmi/id/sys_vendor");

    for (gsize i = 0; i < G_N_ELEMENTS(hypervisors); i++)
        if ((maker && g_strcmp0(maker, hypervisors[i].firmware_maker) == 0) ||
            (bridge_maker && bridge_maker == hypervisors[i].bridge_maker))
            return TRUE;
    return FALSE;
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
    g_autofree char *text = ms_read_attribute(root, "proc/stat");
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

MsCpuTimes ms_cpu_times_since(const char *root, MsCpuTimes before)
{
    MsCpuTimes now = ms_cpu_times(root);

    return (MsCpuTimes){now.others - before.others, now.stolen - before.stolen};
}

/* With a preference, the governor called "powersave" is the usual one and boosts as any other. */
char *ms_find_power_saving(const char *root, int cpu)
{
    g_autofree char *folder = g_strdup_printf("%s/sys/devices/system/cpu/cpu%d/cpufreq", root, cpu);
    g_autofree char *governor = ms_read_attribute(folder, "scaling_governor");
    g_autofree char *preference = ms_read_attribute(folder, "energy_performance_preference");

    if (*preference)
        return g_str_has_suffix(preference, "power") ? g_steal_pointer(&preference) : NULL;
    return g_str_equal(governor, "powersave") || g_str_equal(governor, "conservative")
               ? g_steal_pointer(&governor)
               : NULL;
}

/*
 * A mouse's supply has the scope "Device", and a USB-C port that powers a disk is "Discharging"
 * too. A battery also drains beside a weak charger, but the clocks then stay those for the mains.
 */
gboolean ms_is_on_battery(const char *root)
{
    g_autofree char *path = g_build_filename(root, "sys/class/power_supply", NULL);
    g_autoptr(GDir) supplies = g_dir_open(path, 0, NULL);
    gboolean is_draining = FALSE, is_plugged_in = FALSE;
    const char *name;

    while (supplies && (name = g_dir_read_name(supplies))) {
        g_autofree char *folder = g_build_filename(path, name, NULL);
        g_autofree char *type = ms_read_attribute(folder, "type");
        g_autofree char *scope = ms_read_attribute(folder, "scope");
        gboolean is_battery = g_str_equal(type, "Battery");
        g_autofree char *state = ms_read_attribute(folder, is_battery ? "status" : "online");

        if (g_str_equal(scope, "Device"))
            continue;
        is_draining |= is_battery && g_str_equal(state, "Discharging");
        is_plugged_in |= !is_battery && g_ascii_strtod(state, NULL) > 0;
    }
    return is_draining && !is_plugged_in;
}

double ms_cpu_quota(const char *root)
{
    g_auto(GStrv) folders = ms_cgroup_folders(root, "cpu");
    double least = INFINITY;

    for (char **folder = folders; *folder; folder++) {
        g_autofree char *both = ms_read_attribute(*folder, "cpu.max");
        g_autofree char *quota = ms_read_attribute(*folder, "cpu.cfs_quota_us");
        g_autofree char *period = ms_read_attribute(*folder, "cpu.cfs_period_us");
        double cpus = g_ascii_strtod(*both ? both : quota, NULL) /
                      g_ascii_strtod(*both ? both + strcspn(both, " ") : period, NULL);

        if (cpus > 0)
            least = MIN(least, cpus);
    }
    return least;
}
