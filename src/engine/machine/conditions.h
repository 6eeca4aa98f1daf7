/* States of the machine that bend figures. `root` is "/" except in tests. */
#pragma once

#include <glib.h>

/* The trimmed text of a small system file; empty if it cannot be read. The caller owns it. */
char *ms_read_attribute(const char *folder, const char *name);

/* The number that such a file starts with, as in "16.0 GT/s PCIe" or "0x1002"; else 0. */
double ms_read_attribute_number(const char *folder, const char *name);

/* Takes `text`, which may be NULL, and lends it for good. For the few names that a machine has. */
const char *ms_intern(char *text);

/* Orders the names of devices on one bus, whose numbers may be hexadecimal. */
int ms_compare_addresses(const char *a, const char *b);

/*
 * The folders of this process's control groups for `controller`, of either version, and of their
 * ancestors, whose limits bind too. In a container only some of them exist.
 */
GStrv ms_cgroup_folders(const char *root, const char *controller);

/* The hypervisor's name, "unknown", or NULL on bare metal. The caller owns the text. */
char *ms_find_hypervisor(void);

/*
 * Whether the firmware, or a PCI bridge with this vendor ID, is a hypervisor's. A host can run
 * under one too, as with Xen, and yet see the real board.
 */
gboolean ms_board_is_virtual(guint bridge_maker);

/* Seconds of CPU time since boot, summed over all CPUs. */
typedef struct {
    double others; /* used by other processes */
    double stolen; /* kept back by a hypervisor */
} MsCpuTimes;

MsCpuTimes ms_cpu_times(const char *root);
MsCpuTimes ms_cpu_times_since(const char *root, MsCpuTimes before);

/* The governor or preference that holds the clock of `cpu` down, or NULL. */
char *ms_find_power_saving(const char *root, int cpu);
gboolean ms_is_on_battery(const char *root);

/* How many CPUs' worth of time the control groups allow; infinite without a quota. */
double ms_cpu_quota(const char *root);
