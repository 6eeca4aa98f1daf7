/*
 * The one interface to a GPU: the table of functions that OpenCL and Vulkan each fill in. It makes
 * objects and queues commands; what to run, how to time it and how to check it is decided above.
 */
#pragma once

#include "engine/gpu/inventory.h"
#include "engine/run/child.h"

typedef enum {
    MS_WORKLOAD_BASICS,
    MS_WORKLOAD_CHASE,
    MS_WORKLOAD_STREAM,
    MS_WORKLOAD_ROUND_TRIP,
    MS_WORKLOAD_ERRORS,
    MS_WORKLOAD_ATOMICS,
    MS_N_WORKLOADS,
} MsGpuWorkloadKind;

/* The kernels of each workload. The stream and the round trip have only one. */
enum {
    MS_BASICS_FILL,
    MS_BASICS_IDLE,
    MS_BASICS_BUSY,
    MS_N_BASICS_KERNELS
};
enum {
    MS_CHASE_LINK,
    MS_CHASE_FOLLOW,
    MS_N_CHASE_KERNELS
};
enum {
    MS_ERRORS_WRITE,
    MS_ERRORS_CHECK,
    MS_ERRORS_INVERT,
    MS_ERRORS_EXCHANGE,
    MS_ERRORS_OVERWRITE_REST,
    MS_ERRORS_LOGIC,
    MS_ERRORS_EVICT,
    MS_ERRORS_INJECT_FAULT,
    MS_ERRORS_AUDIT,
    MS_N_ERRORS_KERNELS
};
enum {
    MS_ATOMICS_ADD,
    MS_ATOMICS_HAND_OVER,
    MS_N_ATOMICS_KERNELS
};

typedef enum {
    MS_PATH_VECTOR,
    MS_PATH_SCALAR,
    MS_PATH_CONSTANT,
    MS_PATH_TEXTURE,
    MS_PATH_LOCAL,
} MsPath;

typedef enum {
    MS_STREAM_READ,
    MS_STREAM_WRITE,
    MS_STREAM_COPY,
    MS_STREAM_TRIAD,
} MsStreamOp;

typedef enum {
    MS_STREAM_GLOBAL,
    MS_STREAM_LOCAL,
    MS_STREAM_TEXTURE
} MsStreamPath;

typedef struct {
    MsPath path;
    gboolean pointers;   /* else the links are indices */
    const GArray *table; /* guint32: the nodes, if they are compiled into the kernel; else NULL */
} MsChaseConstants;

typedef struct {
    MsStreamOp op;
    MsStreamPath path;
    guint group_size, item_vectors, burst_rows;
    gboolean fixed_groups; /* they share out the turns; else each turn has a group */
} MsStreamConstants;

typedef struct {
    guint modulus, item_vectors;
} MsErrorsConstants;

typedef struct {
    gboolean is_local; /* else they work on global memory */
} MsAtomicsConstants;

typedef struct {
    MsGpuWorkloadKind kind;
    union {
        MsChaseConstants chase;
        MsStreamConstants stream;
        MsErrorsConstants errors;
        MsAtomicsConstants atomics;
    };
} MsGpuWorkload;

/* The same in the source of every API. */
const char *ms_workload_kernel_name(MsGpuWorkloadKind workload, guint kernel);

/* Only the API that made one of these can look inside it. */
typedef struct MsGpuContext MsGpuContext; /* an open device */
typedef struct MsGpuQueue MsGpuQueue;     /* runs its commands in order, beside other queues */
typedef struct MsGpuBuffer MsGpuBuffer;
typedef struct MsGpuImage MsGpuImage;
typedef struct MsGpuProgram MsGpuProgram; /* a compiled workload */
typedef struct MsGpuKernel MsGpuKernel;
typedef struct MsGpuMark MsGpuMark; /* tells whether one command has ended, and when it ran */

typedef enum {
    MS_GPU_QUEUE,
    MS_GPU_BUFFER,
    MS_GPU_IMAGE,
    MS_GPU_PROGRAM,
    MS_GPU_KERNEL,
    MS_GPU_MARK,
} MsGpuObjectKind;

/* How a device or its driver has failed. The message says what happened, and has no advice. */
#define MS_GPU_ERROR (ms_gpu_error_quark())
typedef enum {
    MS_GPU_ERROR_OUT_OF_MEMORY,    /* less may work; lazy drivers say so only at the first use */
    MS_GPU_ERROR_OUT_OF_RESOURCES, /* the same while buffers are made, but later a reset */
    MS_GPU_ERROR_LOST,
    MS_GPU_ERROR_BUSY,
    MS_GPU_ERROR_GROUP_SIZE,
    MS_GPU_ERROR_REFUSED,
    MS_GPU_ERROR_CORRUPTED_COPY,
    MS_GPU_ERROR_WRONG_RESULT, /* any other data that is read back wrong */
} MsGpuError;

GQuark ms_gpu_error_quark(void);

/* Like ms_fail(). */
#define ms_gpu_fail(error, code, ...)                                                              \
    (g_set_error((error), MS_GPU_ERROR, (code), __VA_ARGS__), FALSE)

/* Whether a smaller allocation may succeed. */
gboolean ms_gpu_error_is_shortage(const GError *error);

typedef enum {
    MS_QUEUE_TIMED, /* its marks have times, which slows its every command */
    MS_QUEUE_UNTIMED,
    MS_QUEUE_LINK, /* only for copies to and from the host; two in a row run side by side */
} MsQueueUse;

typedef enum {
    MS_GPU_DEVICE_MEMORY,
    MS_GPU_PINNED_HOST_MEMORY, /* once mapped, the device can copy to and from it directly */
    MS_GPU_HOST_MEMORY,        /* kernels work on it where it is, across the link */
} MsGpuPlace;

typedef enum {
    MS_GPU_MAP_READ,
    MS_GPU_MAP_OVERWRITE, /* what it held before need not be fetched */
    MS_GPU_MAP_READ_WRITE,
} MsGpuAccess;

typedef enum {
    MS_GPU_NO_WAIT, /* the host's memory must stay as it is until the command has ended */
    MS_GPU_WAIT,
} MsGpuWait;

typedef enum {
    MS_ARGUMENT_END,
    MS_ARGUMENT_BUFFER,
    MS_ARGUMENT_IMAGE,
    MS_ARGUMENT_U32,
    MS_ARGUMENT_U64,
    MS_ARGUMENT_LOCAL, /* local memory for each group; 0 bytes if the kernel takes none */
} MsArgumentKind;

typedef struct {
    MsArgumentKind kind;
    union {
        MsGpuBuffer *buffer;
        MsGpuImage *image;
        guint32 u32;
        guint64 u64;
        gsize local_bytes;
    };
} MsArgument;

#define MS_BUFFER(value) ((MsArgument){MS_ARGUMENT_BUFFER, .buffer = (value)})
#define MS_IMAGE(value) ((MsArgument){MS_ARGUMENT_IMAGE, .image = (value)})
#define MS_U32(value) ((MsArgument){MS_ARGUMENT_U32, .u32 = (guint32)(value)})
#define MS_U64(value) ((MsArgument){MS_ARGUMENT_U64, .u64 = (value)})
#define MS_LOCAL(bytes) ((MsArgument){MS_ARGUMENT_LOCAL, .local_bytes = (bytes)})
#define MS_ARGUMENTS(...) ((const MsArgument[]){__VA_ARGS__, {.kind = MS_ARGUMENT_END}})

/* The items of a launch. */
typedef struct {
    gsize width, height; /* the height is 0 for one dimension */
    gsize group_size;    /* divides the width; 0 leaves it to the API */
} MsGpuGrid;

/*
 * The caller owns every result, and gives objects and marks back through `release`. A `mark`
 * argument may be NULL. Commands for different queues may come from different threads. They are
 * timed from outside, so they do no work that could be done beforehand, except that the first
 * launch of a shape may compile.
 */
typedef struct {
    /* These two load no driver. `drivers` are paths; an empty list lets a worker load all. */
    GPtrArray *(*list_drivers)(void);
    gboolean (*ready_worker)(MsChild *worker, const GPtrArray *drivers, GError **error);

    /* The rest is for workers only. A probe adds devices to `by_api`, and a handle for each. */
    void (*probe)(MsInventory *found, GPtrArray *handles);
    MsGpuContext *(*open)(const MsDevice *device, gpointer handle, GError **error);
    void (*close)(MsGpuContext *context);
    /* Of the device's memory; G_MAXUINT64, or NULL for the function, if the API does not say. */
    guint64 (*free_bytes)(MsGpuContext *context);

    MsGpuQueue *(*new_queue)(MsGpuContext *context, MsQueueUse use, GError **error);
    MsGpuBuffer *(*new_buffer)(MsGpuContext *context, MsGpuPlace place, guint64 size_bytes,
                               GError **error);
    MsGpuImage *(*new_image)(MsGpuContext *context, MsGpuBuffer *buffer, guint64 size_bytes,
                             guint channels, GError **error);
    MsGpuProgram *(*build)(MsGpuContext *context, const MsGpuWorkload *workload,
                           const char *user_flags, GError **error);
    MsGpuKernel *(*new_kernel)(MsGpuProgram *program, MsGpuWorkloadKind workload, guint kernel,
                               GError **error);
    void (*release)(MsGpuObjectKind kind, gpointer object);

    /* Where kernels find the buffer, for good. NULL for the function if buffers may move. */
    guint64 (*address)(MsGpuBuffer *buffer);
    gsize (*largest_group)(MsGpuContext *context, MsGpuKernel *kernel);
    guint64 (*own_local_bytes)(MsGpuContext *context, MsGpuKernel *kernel);

    /* Compiles now what the first launch of that shape would. The function may be NULL. */
    gboolean (*ready_launch)(MsGpuKernel *kernel, gsize group_size, gsize local_bytes,
                             GError **error);

    /* A kernel keeps its arguments, here those from index `first` on, for all later launches. */
    gboolean (*set_arguments)(MsGpuKernel *kernel, guint first, const MsArgument *arguments,
                              GError **error);
    gboolean (*launch)(MsGpuQueue *queue, MsGpuKernel *kernel, const MsGpuGrid *grid,
                       MsGpuMark **mark, GError **error);

    /* Without an offset, these work on the start of a buffer. */
    gboolean (*write)(MsGpuQueue *queue, MsGpuBuffer *buffer, gsize size_bytes, gconstpointer from,
                      MsGpuWait wait, GError **error);
    gboolean (*read)(MsGpuQueue *queue, MsGpuBuffer *buffer, guint64 offset, gsize size_bytes,
                     gpointer into, MsGpuWait wait, MsGpuMark **mark, GError **error);
    gboolean (*copy)(MsGpuQueue *queue, MsGpuBuffer *from, MsGpuBuffer *to, gsize size_bytes,
                     GError **error);
    /* Repeats a value of one or four bytes. */
    gboolean (*set)(MsGpuQueue *queue, MsGpuBuffer *buffer, gsize size_bytes, gconstpointer value,
                    gsize value_bytes, GError **error);

    /* Both wait. The memory is lent from one to the other. */
    gpointer (*map)(MsGpuQueue *queue, MsGpuBuffer *buffer, gsize size_bytes, MsGpuAccess access,
                    GError **error);
    gboolean (*unmap)(MsGpuQueue *queue, MsGpuBuffer *buffer, gpointer memory, GError **error);

    /* `submit` starts what is queued. `finish` also waits for it, and may spin meanwhile. */
    gboolean (*submit)(MsGpuQueue *queue, GError **error);
    gboolean (*finish)(MsGpuQueue *queue, GError **error);

    /* Does not wait. Fails if the marked command did. */
    gboolean (*poll_mark)(MsGpuMark *mark, gboolean *ended, GError **error);
    /* From the start of one command to the end of another, by the device; 0 if it does not say. */
    double (*span_ns)(MsGpuMark *first, MsGpuMark *last);
    /* Adds an owner, who releases it too. */
    MsGpuMark *(*share_mark)(MsGpuMark *mark);
} MsGpuApi;

extern const MsGpuApi ms_opencl_api, ms_vulkan_api;

/* Lent for good. */
const MsGpuApi *ms_gpu_api(MsApi api);
