/* One open device: the objects made on it, sizes that it can hold, and its timed launches.
 * For workers only. */
#pragma once

#include "engine/gpu/api.h"
#include "engine/gpu/host-side.h"
#include "engine/machine/memory.h"
#include "engine/run/job.h"
#include "engine/run/sizes.h"

/* The unit in which buffers are filled and allocated. */
#define MS_GPU_VECTOR_BYTES 16

typedef struct {
    MsJob *job;
    const MsDevice *device; /* lent by the inventory */
    const MsGpuApi *api;
    MsGpuContext *context;
    MsHostSide host_side;
    guint64 free_bytes; /* of its memory when it was opened; G_MAXUINT64 if nothing tells */
    MsGpuQueue *queue;  /* timed, if the driver can do that */
    MsGpuKernel *basics[MS_N_BASICS_KERNELS];
    gboolean trusts_device_timer; /* else the host's clock times launches */
    double empty_launch_ns;       /* by whichever clock that is */
    double longest_launch_ns;
    GArray *objects;
} MsGpu;

/* `gpu` starts zeroed. The job closes it. */
gboolean ms_gpu_open(MsGpu *gpu, MsJob *job, const MsDevice *device, GError **error);

/* Opens the device that the job's options choose, and readies its basic kernels and its timer. */
gboolean ms_gpu_open_chosen(MsGpu *gpu, MsJob *job, GError **error);

gboolean ms_gpu_is_cpu(const MsGpu *gpu);

/* Whether it runs a group's items one after another, so that each should take much. */
gboolean ms_gpu_is_serial(const MsGpu *gpu);

/* Whether its kernels work on the host's memory, and have a link to cross for that. */
gboolean ms_gpu_works_across_link(const MsGpu *gpu);

/* Notes that a test across the link has only sizes under `least_bytes`, if it has. */
void ms_gpu_note_if_cached(const MsGpu *gpu, guint64 largest_bytes, guint64 least_bytes);

/* How much memory a test may take in all, with room left for the display or the system. */
MsMemoryRoom ms_gpu_room(const MsGpu *gpu);

/* Everything made below belongs to `gpu`. */

MsGpuQueue *ms_gpu_new_queue(MsGpu *gpu, MsQueueUse use, GError **error);
MsGpuBuffer *ms_gpu_new_buffer(MsGpu *gpu, guint64 size_bytes, GError **error);
MsGpuBuffer *ms_gpu_new_pinned_buffer(MsGpu *gpu, guint64 size_bytes, GError **error);

/* What a test measures: filled as by ms_gpu_fill(), and on the host if its options say so. */
MsGpuBuffer *ms_gpu_new_data(MsGpu *gpu, guint64 size_bytes, guint32 key, GError **error);

/* A read-only image of one or four 32-bit channels over the start of `buffer`. */
MsGpuImage *ms_gpu_new_image(MsGpu *gpu, MsGpuBuffer *buffer, guint64 size_bytes, guint channels,
                             GError **error);

/* Compiles a workload with the user's build options, and makes its first `n_kernels`. */
gboolean ms_gpu_load(MsGpu *gpu, const MsGpuWorkload *workload, MsGpuKernel **kernels,
                     guint n_kernels, GError **error);

/* Note the count, and later release every object that was made since. */
guint ms_gpu_count_objects(const MsGpu *gpu);
void ms_gpu_release_since(MsGpu *gpu, guint count);

/* The largest group of at most `wanted` items that the kernel can run. */
gsize ms_gpu_fit_group(const MsGpu *gpu, MsGpuKernel *kernel, gsize wanted);

typedef struct {
    MsGpuKernel *kernel;
    gsize items; /* rounded up to whole groups */
    gsize group_size;
    const MsArgument *arguments; /* NULL if it takes none */
} MsLaunch;

/* The caller owns `*mark`, unless `mark` is NULL. */
gboolean ms_gpu_enqueue(MsGpu *gpu, const MsLaunch *launch, MsGpuMark **mark, GError **error);

/* Sleeps until the marked command has ended. Takes `mark`. */
gboolean ms_gpu_await(MsGpu *gpu, MsGpuMark *mark, GError **error);

/* Launches and waits. `ns` (or NULL) gets the time less that of an empty launch, at least 1. */
gboolean ms_gpu_run(MsGpu *gpu, const MsLaunch *launch, double *ns, GError **error);

/* Waits for the data. */
gboolean ms_gpu_read(MsGpu *gpu, MsGpuBuffer *buffer, guint64 offset, gsize size, gpointer into,
                     GError **error);

/* Sets word i to ms_fill_word(key, i), which also makes a lazy driver allocate the memory. */
gboolean ms_gpu_fill(MsGpu *gpu, MsGpuBuffer *buffer, guint64 size_bytes, guint32 key,
                     GError **error);

/* How much work should take `target_ns`, given that `amount` took `ns`. It grows cautiously. */
guint64 ms_scale_amount(guint64 amount, double ns, double target_ns);

typedef GArray *(*MsPlanFunc)(MsJob *job, const MsSizeRules *rules, GError **error);
typedef gboolean (*MsAllocateFunc)(gpointer state, guint64 largest_bytes, GError **error);

/* Lowers the limit of `rules` to `limit` if that is tighter. `name` completes "more than …". */
void ms_rules_tighten(MsSizeRules *rules, guint64 limit, const char *name);

/* Default sizes up to 1 GiB, within the safe memory and `n_buffers` of the largest buffer. */
MsSizeRules ms_gpu_size_rules(const MsGpu *gpu, guint n_buffers);

/* Tightens to a path's own limit, which default sizes then run right up to. */
void ms_rules_end_at(MsSizeRules *rules, guint64 limit, const char *name);

/* The local memory left for a kernel's argument. */
guint64 ms_gpu_local_room(const MsGpu *gpu, MsGpuKernel *kernel);

/*
 * Plans the sizes and has `allocate` make and fill the buffers. Drivers promise more than they
 * have, so when that runs out of memory it starts over with half as much. The job owns the sizes.
 */
GArray *ms_gpu_plan_sizes(MsGpu *gpu, MsSizeRules rules, MsPlanFunc plan, MsAllocateFunc allocate,
                          gpointer state, GError **error);
