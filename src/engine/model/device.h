/* A GPU, or what a driver offers in place of one. docs/file-format.md explains each field. */
#pragma once

#include "engine/base/record.h"

typedef enum {
    MS_DEVICE_UNKNOWN,
    MS_DEVICE_GPU,
    MS_DEVICE_CPU,
    MS_DEVICE_ACCELERATOR,
} MsDeviceType;

/* As files spell them; ends with NULL. */
extern const char *const ms_device_type_names[];

typedef enum {
    MS_API_OPENCL,
    MS_API_VULKAN,
    MS_N_APIS,
} MsApi;

/* As files spell them, and as people do; both end with NULL. */
extern const char *const ms_api_names[], *const ms_api_titles[];

/* Of AMD's GPUs only. CDNA counts as GCN. */
typedef enum {
    MS_ARCHITECTURE_UNKNOWN,
    MS_ARCHITECTURE_GCN,
    MS_ARCHITECTURE_RDNA,
} MsArchitecture;

/* From a card's own records. All is zero if it keeps none. */
typedef struct {
    guint64 uncorrectable; /* errors since its driver was loaded */
    guint64 lifetime_uncorrectable;
    guint64 retired; /* rows or pages of its memory */
    gboolean retirement_pending, retirement_failed;
} MsGpuPast;

/* Sizes are bytes. A device of this machine has a name, a platform and a driver. */
typedef struct {
    MsRecord record;
    guint64 index;
    char *name;
    MsDeviceType type;
    guint apis; /* a bit for each MsApi that reaches it */
    MsApi api;  /* the one whose driver and limits these are */
    char *platform, *vendor, *driver, *opencl, *vulkan;
    guint64 vendor_id;
    MsArchitecture architecture;
    guint64 compute_units, clock_mhz;
    guint64 memory, cache, line;
    guint64 max_buffer, max_constant, max_local, max_image_pixels, max_group;
    guint64
        max_binding; /* of a buffer that is not reached by its address; 0 if there is no limit */
    char *pci;
    guint64 link_generation, link_width;
    gboolean link_under_load;      /* whether those two were seen during copies */
    double memory_peak, link_peak; /* GB/s, the link's in each direction; 0 if not known */
    gboolean ecc, shares_ram;
    MsGpuPast past;
    guint64 twin; /* how many like it come before */

    /* These serve to find it again, and are never in a result. */
    char *icd;              /* its driver's file, if that must be loaded alone */
    char *full_name, *uuid; /* as its driver gives them */
    guint64 place;          /* among those of its driver with that name */
} MsDevice;

extern const MsRecordType ms_device_type;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsDevice, ms_record_free)

/* In the order in which people mean them by "the GPU". */
typedef enum {
    MS_CLASS_CARD,
    MS_CLASS_INTEGRATED,
    MS_CLASS_ACCELERATOR,
    MS_CLASS_SOFTWARE,
    MS_N_DEVICE_CLASSES,
} MsDeviceClass;

MsDeviceClass ms_device_class(const MsDevice *device);

/* Without what only serves to find it. The caller owns the copy. */
MsDevice *ms_device_copy_public(const MsDevice *device);
