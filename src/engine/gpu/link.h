/* One device's end of a transfer: its buffers, and copies between them, alone or at once. */
#pragma once

#include "engine/cpu/buffer.h"
#include "engine/gpu/gpu.h"

typedef enum {
    MS_TO_DEVICE,
    MS_TO_HOST,
    MS_ON_DEVICE,
    MS_N_ROUTES
} MsRoute;

typedef struct {
    MsGpu gpu;
    gboolean pinned, mapped;
    char *place; /* "GPU 3 (0000:41:00.0)" if the run has several devices, and else NULL */

    /* Both sources hold the same random data. */
    guint8 *host_source, *host_target;
    MsGpuBuffer *device_source, *device_target;
    MsGpuQueue *queues[MS_N_ROUTES]; /* one each, so that routes can run at the same time */
    MsGpuBuffer *pinned_buffers[2];
    MsBuffer pageable_buffers[2];
} MsLink;

/* A run records one device, so these say which of several a text or a failure is about. */
char *ms_link_say(const MsLink *link, const char *text);
gboolean ms_link_blame(const MsLink *link, GError **error); /* returns FALSE */

/* The test opens the device and sets the first group of fields beforehand. */
gboolean ms_link_allocate(MsLink *link, guint64 size_bytes, GError **error);

/* Before the job does so, to try again. The device's goes with the objects of `link->gpu`. */
void ms_link_free_host_memory(MsLink *link);

/* Makes `count` copies and waits for them. Different routes may run in different threads. */
gboolean ms_link_copy(MsLink *link, MsRoute route, gsize size_bytes, guint count, GError **error);

/* Spoils the route's target, and checks that it holds the source's data again. */
gboolean ms_link_poison(MsLink *link, MsRoute route, gsize size_bytes, GError **error);
gboolean ms_link_verify(MsLink *link, MsRoute route, gsize size_bytes, GError **error);

/* Whether mapping hands out the device's own memory rather than a copy of it. */
gboolean ms_link_find_zero_copy(MsLink *link, gboolean *zero_copy, GError **error);

#define MS_FLOW_SAMPLES 2

typedef struct {
    MsLink *link;
    MsRoute route;
    double bytes_per_ns[MS_FLOW_SAMPLES]; /* a copy on the device counts twice */
} MsFlow;

/* Runs the copies at the same time, and times each only while all of them do. */
gboolean ms_flows_sample(MsFlow *flows, guint n_flows, gsize size_bytes, GError **error);
