/* What a result records about the machine. Never a host name, user name or serial number. */
#pragma once

#include "engine/base/record.h"
#include "engine/model/device.h"
#include "engine/model/spd.h"

/* Further kinds that would share a name are numbered: "balanced-2". */
#define MS_KIND_PERFORMANCE "performance"
#define MS_KIND_BALANCED "balanced"
#define MS_KIND_EFFICIENCY "efficiency"
#define MS_KIND_LOW_POWER "low-power"
#define MS_KIND_LARGE_CACHE "large-cache"
#define MS_KIND_SMALL_CACHE "small-cache"
#define MS_KIND_UNRANKED "type" /* always numbered */

/* In one that was read from a file, either text may be NULL. */
typedef struct {
    MsRecord record;
    char *name;
    char *cpus; /* as for taskset */
} MsCoreKind;

extern const MsRecordType ms_core_kind_type;

/* For people: "Efficiency cores". An unknown name stands for itself. The caller owns the text. */
char *ms_core_kind_title(const char *name);

/* In any letter case; NULL if none of the MsCoreKinds has that name. */
const MsCoreKind *ms_core_kinds_find(const GPtrArray *kinds, const char *name);

/* "performance 0-7, efficiency 8-11"; NULL if there are none. The caller owns the text. */
char *ms_core_kinds_describe(const GPtrArray *kinds);

/* Any text may be NULL, and a number is 0 if it is not known. Speeds are MT/s. */
typedef struct {
    MsRecord record;
    char *slot;
    guint64 size;
    char *type;
    guint64 speed, rated_speed;
    guint64 kit_speed; /* what its part number promises */
    char *channel;
    guint64 rank;
    char *maker, *part;
    char *move_to;         /* the empty slot in which it would use a second channel */
    gboolean wants_module; /* of an empty slot: it is the one to fill */
} MsModule;

extern const MsRecordType ms_module_type;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsModule, ms_record_free)

/* `count` caches that are alike. Sizes are bytes. */
typedef struct {
    MsRecord record;
    char *name;
    guint64 size, count;
    guint64 line, ways; /* 0 if not known */
} MsCache;

/* Any text may be NULL. */
typedef struct {
    MsRecord record;
    char *cpu, *architecture;
    char *mainboard;
    guint64 packages, cores, logical_cpus;
    char *allowed_cpus;
    guint64 numa_nodes, vector_bits, ram;
    char *transparent_huge_pages, *kernel, *governor, *hypervisor;
    GPtrArray *caches;       /* MsCache */
    GPtrArray *core_kinds;   /* MsCoreKind; empty unless the allowed CPUs are of several */
    GPtrArray *modules;      /* MsModule; empty if the firmware's table cannot be had */
    GPtrArray *empty_slots;  /* MsModule, with only a slot and a channel */
    GPtrArray *spd;          /* MsSpd, of those modules whose EEPROM can be read */
    guint64 memory_channels; /* that are filled; 0 if that is not known */
    double memory_peak;      /* GB/s; likewise */
    MsDevice *device;        /* the first that the run used, or NULL */
} MsMachine;

extern const MsRecordType ms_cache_type, ms_machine_type;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsMachine, ms_record_free)

/* One line that names the hardware; empty if nothing is known. The caller owns it. */
char *ms_machine_summary(const MsMachine *machine);

/* Each kit that its EEPROMs name, once; empty if there is none. The caller owns it. */
char *ms_machine_list_kits(const MsMachine *machine);

/* NULL if it has none. The caller owns it. */
char *ms_machine_describe_caches(const MsMachine *machine);

/* "8 × 48 KiB · lines of 64 B · 12 ways", or as much as is known. The caller owns it. */
char *ms_cache_describe(const MsCache *cache);
/* MT/s of the slowest module, at which all of them run; 0 if none is known. */
guint64 ms_find_memory_speed(const MsMachine *machine);
