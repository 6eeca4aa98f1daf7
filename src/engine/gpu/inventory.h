/* The devices of this machine, found once by workers and then kept until the process ends. */
#pragma once

#include "engine/model/device.h"

#include <gio/gio.h>

typedef struct {
    MsRecord record;
    char *name;
} MsIdlePlatform;

typedef struct {
    MsRecord record;
    char *icd;         /* its file */
    char *text;        /* what is wrong, and what to do; it names no folder */
    gboolean outdated; /* it works, but lacks something that the kernels need */
} MsBrokenDriver;

typedef struct {
    MsRecord record;
    GPtrArray *devices; /* MsDevice: each card once, as its best API describes it */
    GPtrArray *by_api;  /* MsDevice: each card once for each API, with what it takes to open it */
    GPtrArray *idle_platforms; /* MsIdlePlatform: the platforms that have no device */
    GPtrArray *broken_drivers; /* MsBrokenDriver */
    char *no_gpu;              /* why there is no GPU, or NULL if there is one */
    gboolean may_have_gpu;     /* if none was found: one is on the bus, or a driver is broken */
} MsInventory;

extern const MsRecordType ms_idle_platform_type, ms_inventory_type;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsInventory, ms_record_free)

/* Lent for good. Blocks until some thread has loaded it. NULL only if cancelled. */
const MsInventory *ms_inventory_load(GCancellable *cancellable);

/* The same without blocking: NULL until it has been loaded. */
const MsInventory *ms_inventory_peek(void);

/* Takes the inventory of a worker's parent. */
void ms_inventory_adopt(MsInventory *found);

/* Takes `text`, and lends the entry. `driver_file` may be NULL. */
MsBrokenDriver *ms_inventory_add_broken(MsInventory *found, const char *driver_file, char *text);

/* The task of a worker that only lists devices, and its MsTaskFunc. */
#define MS_PROBE_TASK "probe"
gboolean ms_probe_serve(GVariant *request, GCancellable *cancellable, GError **error);

/*
 * Completes an inventory whose devices are known: adds a driver that is denied access to its GPU,
 * and sets `no_gpu` and `may_have_gpu`. `root` is "/" except in tests.
 */
void ms_explain_missing_gpus(MsInventory *found, const char *root, const GPtrArray *driver_files);

/* Whether a driver is broken that could have had a GPU behind it. */
gboolean ms_inventory_may_hide_gpus(const MsInventory *found);
