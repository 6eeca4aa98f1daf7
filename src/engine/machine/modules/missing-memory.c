/* A module that the firmware lists, but that gives the system none of its memory. */
#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/machine/conditions.h"
#include "engine/machine/modules/modules.h"
#include "engine/machine/modules/slots.h"

#include <glib/gi18n.h>
#include <math.h>

#define PCI_DEVICES "/sys/bus/pci/devices"

/* The kernel's 64 bytes for each page of 4 KiB are never counted as usable. */
#define KERNEL_SHARE (1.0 / 64)

/* Firmware, Intel's graphics and an old chipset's hole under 4 GiB together keep less than this. */
#define MOST_RESERVED_BYTES (1.75 * MS_GIB)

/* The addresses under 4 GiB that belong to devices, with a margin for the firmware. */
#define MOST_HOLE_BYTES (4.0 * MS_GIB)

/* A kernel with larger pages keeps less, so a little under a module's size counts too. */
#define SHARE_OF_MODULE 0.9

/* AMD's driver shows these only for a card, which has memory of its own. */
static gboolean is_card(const char *folder)
{
    g_autofree char *maker = ms_read_attribute(folder, "mem_info_vram_vendor");
    g_autofree char *load = ms_read_attribute(folder, "mem_busy_percent");

    return *maker || *load;
}

guint64 ms_count_graphics_bytes(void)
{
    g_autoptr(GDir) devices = g_dir_open(PCI_DEVICES, 0, NULL);
    const char *address;
    double bytes = 0;

    while (devices && (address = g_dir_read_name(devices))) {
        g_autofree char *folder = g_build_filename(PCI_DEVICES, address, NULL);
        double own_bytes = ms_read_attribute_number(folder, "mem_info_vram_total");

        bytes += own_bytes > 0 && !is_card(folder) ? own_bytes : 0;
    }
    return (guint64)bytes;
}

/* Xen's first guest sees the real table, and so does a kernel that cannot address all of it. */
static gboolean is_given_only_a_part(const MsMachine *machine)
{
    return ms_matches("^xen$", machine->hypervisor) ||
           ms_matches("^(i.86|arm)", machine->architecture);
}

/* The sum of the sizes, such as 512M or 0x1000, that the pattern's group finds. */
static double add_up_sizes(const char *pattern, const char *arguments)
{
    static const char units[] = "KMGT";
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    double sum = 0;

    for (g_regex_match(regex, arguments, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *size = g_match_info_fetch(match, 1);
        char *end;
        double number = (double)g_ascii_strtoull(size, &end, 0);
        const char *unit = *end ? strchr(units, g_ascii_toupper(*end)) : NULL;

        sum += unit ? ldexp(number, 10 * (int)(unit - units + 1)) : number;
    }
    return sum;
}

/* mem=SIZE limits the addresses, of which some are no RAM. memmap=SIZE$PLACE sets memory aside. */
static double count_withheld_bytes(double fitted, double taken)
{
    g_autofree char *arguments = ms_read_attribute("/proc", "cmdline");
    double limit = add_up_sizes("(?<!\\S)mem(?:map)?=(\\d\\w*)(?!\\S)", arguments);

    if (strstr(arguments, "memmap=exactmap") || (limit > 0 && limit <= taken + MOST_HOLE_BYTES))
        return fitted;
    return add_up_sizes("(?:memmap=|,)(\\d\\w*)[$!]", arguments);
}

/* Of the smallest module that could have come loose; 0 if there is none to suspect. */
static guint64 find_smallest_module(const GArray *slots)
{
    guint64 smallest = 0;

    MS_EACH (MsSlot, slot, slots) {
        /* The RAM may then be only its cache. */
        if (slot->is_persistent)
            return 0;
        if (slot->size > 0 && !slot->is_soldered && (smallest == 0 || slot->size < smallest))
            smallest = slot->size;
    }
    return smallest;
}

/* What is neither usable nor known to be kept for something; at most 0 where that cannot be told.
 */
static double count_unexplained_bytes(const MsMachine *machine, double fitted)
{
    double graphics = (double)ms_count_graphics_bytes();
    double taken = (double)machine->ram * (1 + KERNEL_SHARE) + graphics +
                   ms_read_attribute_number("/sys/kernel", "kexec_crash_size");

    if (is_given_only_a_part(machine) || (graphics == 0 && ms_matches("Radeon", machine->cpu)))
        return 0;
    return fitted - taken - count_withheld_bytes(fitted, taken);
}

MsRemark *ms_find_missing_memory(const MsMachine *machine, const GArray *slots)
{
    double smallest = (double)find_smallest_module(slots), fitted = 0;
    MsRemark *finding;

    MS_EACH (MsSlot, slot, slots)
        fitted += (double)slot->size;
    if (smallest == 0 || smallest == fitted ||
        count_unexplained_bytes(machine, fitted) <
            MAX(SHARE_OF_MODULE * smallest, MOST_RESERVED_BYTES))
        return NULL;
    finding =
        ms_remark_new(MS_FINDING_MISSING_MEMORY,
                      _("%s of memory is fitted, but only %s can be used. A module is probably "
                        "dead, or sits badly in its slot."),
                      ms_format_size(fitted).text, ms_format_size((double)machine->ram).text);
    return ms_finding_set_cost(finding, _("%s usable"),
                               ms_format_size_out_of((double)machine->ram, fitted).text);
}
