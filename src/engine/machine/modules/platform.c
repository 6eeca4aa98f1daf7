#include "engine/machine/modules/platform.h"

#include "engine/base/each.h"
#include "engine/base/text.h"

/* Each die's link carries 32 bytes a clock towards the cores, at about 2 GHz. */
#define DIE_READ_RATE 64

/* The first that matches counts. */
static const struct {
    const char *pattern;
    guint bits;
} buses[] = {
    {"^Intel\\(R\\) N\\d|Core\\(TM\\) (i3-|3 )N\\d|Atom\\(TM\\) x7\\d{3}", 64},
    {"^AMD (PRO )?(E[12]?-|C-|A[469]-9[1-4]\\d\\d|A[468]-(5[0-2]0|[67][0-4]1)0 )", 64},
    {"^AMD .* 7[1-5]20[UC]", 64},
    {"Ryzen AI Max", 256},
    {"Threadripper PRO", 0},
    {"Threadripper|i7-[3-6][89]\\d0[KX ]|i[79]-\\d{4,5}XE?\\b", 256},
    {"i7 CPU +(X )?9\\d\\d", 192},
    {"Ryzen|Athlon|Phenom|^AMD (FX|A\\d)|EPYC 4\\d{3}", 128},
    {"Core\\(TM\\)|Pentium|Celeron|Atom|Xeon.* (E3-|E3\\d{4}|E-2\\d{3}|W-1[23]\\d\\d|D-1)", 128},
};

guint ms_processor_bus_bits(const char *processor)
{
    for (gsize i = 0; i < G_N_ELEMENTS(buses); i++)
        if (ms_matches(buses[i].pattern, processor))
            return buses[i].bits;
    return 0;
}

gboolean ms_processor_is_small(const char *processor)
{
    return ms_matches("Atom|(Celeron|Pentium).* [NJ]\\d{3}", processor);
}

gboolean ms_board_takes_profiles(const char *processor)
{
    g_autofree char *maker = ms_read_system_file("/sys/class/dmi/id/board_vendor");
    g_autofree char *board = ms_read_system_file("/sys/class/dmi/id/board_name");

    if (ms_matches("^(Dell|HP|Hewlett|Lenovo|Acer|Fujitsu|Apple)", maker) ||
        ms_matches("Xeon.* E[35]-", processor))
        return FALSE;
    /* Until the B560, Intel kept faster memory to its Z and X chipsets. */
    return !(ms_matches("Intel", processor) &&
             ms_matches("(?<![a-z])([BH][1-4][1-7][05]|H[5-8]10|Q\\d[57]0|[BH][6-9][1-7])(?!\\d)",
                        board));
}

double ms_machine_die_read_limit(const MsMachine *machine)
{
    guint64 n_dies = 0;

    MS_EACH_IN (const MsCache, cache, machine->caches)
        n_dies += g_strcmp0(cache->name, "L3") == 0 ? cache->count : 0;
    return ms_matches("Ryzen|EPYC", machine->cpu) ? (double)n_dies * DIE_READ_RATE : 0;
}
