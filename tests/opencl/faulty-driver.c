/*
 * An OpenCL driver with the fault that $FAULT names. It loads the real driver $FAULT_WRAPS and
 * replaces entries of its dispatch table. $POSE_AS_VENDOR and $POSE_ON_BUS make it a card,
 * and $POSE_AS_DISCRETE a GPU with memory of its own, behind a link of at most 1 GB/s.
 * $POSE_AS_RUSTICL makes it that driver's AMD GPU of that name, and $POSE_UUID gives it a UUID.
 * $POSE_AS_INTEGRATED lets that GPU share the RAM, and $POSE_AS_NVIDIA makes it NVIDIA's.
 * $POSE_MEMORY_MIB sets its memory, and $FAULT_ON_DEVICE keeps the fault to the device of that
 * index. With $POSE_RATE, the error test's launches seem to move the GB/s that this file holds.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HEALTHY_LAUNCHES 150
#define REAL_MEMORY_BYTES (6 << 20)
#define PAGE_BYTES 4096
#define POSED_LAUNCHES 65536
#define FIRST_ARGUMENT 4
#define END_ARGUMENT 5
#define INVERSION_ARGUMENT 9
#define NODES_ARGUMENT 2
#define BEFORE_ARGUMENT 8
#define STEPS_ARGUMENT 10
#define UNCOMPRESSED_HINT_INTEL (1U << 22)
#define DEVICE_UUID 0x106A
#define DEVICE_PCI_BUS_INFO 0x410F

static cl_icd_dispatch real;
static void *(*real_lookup)(const char *name);
static size_t largest_live_buffer, allocated_bytes; /* since one was last released */
static cl_command_queue kernel_queue;
static bool has_checked;
static long opened_index = -1;

/* The latest launches' made-up times. */
static struct {
    cl_event event;
    double start_ns, end_ns;
} posed[POSED_LAUNCHES];
static size_t n_posed;
static cl_uint slice_first, slice_end;

static bool has(const char *fault)
{
    const char *chosen = getenv("FAULT"), *only = getenv("FAULT_ON_DEVICE");

    return chosen && strcmp(chosen, fault) == 0 &&
           (!only || strtol(only, NULL, 10) == opened_index);
}

/* Where a real driver would spin or mismeasure, this one aborts, so that a test can tell. */
static void forbid(const char *fault, bool happened)
{
    if (has(fault) && happened)
        abort();
}

static void crash_or_hang(const char *crash, const char *hang)
{
    if (has(crash)) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    while (has(hang))
        pause();
}

static void pose_limits(cl_device_info name, void *value)
{
    const char *mib = getenv("POSE_MEMORY_MIB");

    if (name == CL_DEVICE_GLOBAL_MEM_SIZE && mib)
        *(cl_ulong *)value = strtoull(mib, NULL, 10) << 20;
    if (name == CL_DEVICE_VENDOR_ID && getenv("POSE_AS_NVIDIA"))
        *(cl_uint *)value = 0x10de;
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                              size_t *size_out)
{
    cl_int status = real.clGetDeviceInfo(device, name, size, value, size_out);
    const char *vendor = getenv("POSE_AS_VENDOR"), *bus = getenv("POSE_ON_BUS");
    const char *mesa_name = getenv("POSE_AS_RUSTICL"), *uuid = getenv("POSE_UUID");

    if (value)
        pose_limits(name, value);
    if (value && name == CL_DEVICE_NAME && mesa_name)
        snprintf(value, size, "%s", mesa_name);
    if (value && name == CL_DEVICE_VENDOR_ID && mesa_name)
        *(cl_uint *)value = 0x1002;
    if (value && name == CL_DEVICE_VENDOR_ID && (has("compresses") || has("old-intel")))
        *(cl_uint *)value = 0x8086;
    if (value && name == CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE && mesa_name)
        *(cl_uint *)value = 0;
    if (value && name == DEVICE_UUID && uuid) {
        memset(value, *uuid, size);
        return CL_SUCCESS;
    }
    if (value && name == CL_DEVICE_VENDOR && vendor)
        snprintf(value, size, "%s", vendor);
    if (value && name == DEVICE_PCI_BUS_INFO && bus) {
        memcpy(value, (cl_uint[]){0, (cl_uint)strtoul(bus, NULL, 16), 0, 0}, 4 * sizeof(cl_uint));
        return CL_SUCCESS;
    }
    if (value && name == CL_DEVICE_TYPE && getenv("POSE_AS_DISCRETE"))
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (value && name == CL_DEVICE_HOST_UNIFIED_MEMORY && getenv("POSE_AS_DISCRETE"))
        *(cl_bool *)value = getenv("POSE_AS_INTEGRATED") != NULL;
    if (value && name == CL_DEVICE_IMAGE_SUPPORT && has("no-images"))
        *(cl_bool *)value = CL_FALSE;
    if (value && name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && has("small-buffers"))
        *(cl_ulong *)value = 1 << 20;
    if (value && name == CL_DEVICE_GLOBAL_MEM_SIZE && has("full-memory"))
        *(cl_ulong *)value = 64 << 20;
    if (value && name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && has("full-memory"))
        *(cl_ulong *)value = 2 << 20;
    if (value && name == CL_DEVICE_ERROR_CORRECTION_SUPPORT && has("ecc"))
        *(cl_bool *)value = CL_TRUE;
    return status;
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t size,
                                void *value, size_t *size_out)
{
    cl_int status = real.clGetPlatformInfo(platform, name, size, value, size_out);

    if (value && name == CL_PLATFORM_NAME && getenv("POSE_AS_RUSTICL"))
        snprintf(value, size, "rusticl");
    return status;
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                           cl_device_id *devices, cl_uint *count)
{
    const char *enabled = getenv("RUSTICL_ENABLE");

    if (getenv("POSE_AS_RUSTICL") && !(enabled && strstr(enabled, "radeonsi")))
        return CL_DEVICE_NOT_FOUND;
    return real.clGetDeviceIDs(platform, type, room, devices, count);
}

static long find_index(cl_device_id device)
{
    cl_device_id all[16];
    cl_platform_id platform = NULL;
    cl_uint count = 0;

    real.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 16, all, &count);
    for (cl_uint i = 0; i < count; i++)
        if (all[i] == device)
            return i;
    return -1;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *status)
{
    opened_index = find_index(device);
    crash_or_hang("crash-opening", "hang-opening");
    if (!(has("no-profiling") && (properties & CL_QUEUE_PROFILING_ENABLE)))
        return real.clCreateCommandQueue(context, device, properties, status);
    *status = CL_INVALID_QUEUE_PROPERTIES;
    return NULL;
}

static cl_int get_event_time(cl_event event, cl_profiling_info name, size_t size, void *value,
                             size_t *size_out)
{
    cl_int status = real.clGetEventProfilingInfo(event, name, size, value, size_out);

    if (has("wrong-times"))
        *(cl_ulong *)value /= 1000;
    for (size_t age = 1; age <= n_posed && age <= POSED_LAUNCHES; age++) {
        size_t i = (n_posed - age) % POSED_LAUNCHES;

        if (posed[i].event != event)
            continue;
        *(cl_ulong *)value =
            (cl_ulong)(name == CL_PROFILING_COMMAND_END ? posed[i].end_ns : posed[i].start_ns);
        break;
    }
    return status;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *status)
{
    if (has("compresses") && !(flags & UNCOMPRESSED_HINT_INTEL))
        abort();
    if (has("compresses"))
        flags &= ~(cl_mem_flags)UNCOMPRESSED_HINT_INTEL;
    if (flags & UNCOMPRESSED_HINT_INTEL) {
        *status = CL_INVALID_VALUE;
        return NULL;
    }
    allocated_bytes += size;
    largest_live_buffer = size > largest_live_buffer ? size : largest_live_buffer;
    return real.clCreateBuffer(context, flags, size, host, status);
}

static cl_int release_buffer(cl_mem buffer)
{
    largest_live_buffer = allocated_bytes = 0;
    return real.clReleaseMemObject(buffer);
}

static bool runs_out(void)
{
    return (has("late-allocation") && largest_live_buffer > REAL_MEMORY_BYTES) ||
           (has("full-memory") && allocated_bytes > REAL_MEMORY_BYTES);
}

static cl_program create_program(cl_context context, cl_uint count, const char **sources,
                                 const size_t *lengths, cl_int *status)
{
    const char *broken = "#error this compiler is broken\n";

    /* NVIDIA's reads a constant argument as global memory. */
    forbid("hides-constant-cache",
           strstr(sources[count - 1], "kernel void chase(") && !strstr(sources[0], "TABLE"));
    return has("bad-build")
               ? real.clCreateProgramWithSource(context, 1, &broken, NULL, status)
               : real.clCreateProgramWithSource(context, count, sources, lengths, status);
}

static bool is_named(cl_kernel kernel, const char *wanted)
{
    char name[64] = "";

    real.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
    return strcmp(name, wanted) == 0;
}

/* Whether this is launch number $FAULT_AT, from 0, of the kernel $FAULT_KERNEL. */
static bool is_chosen_launch(cl_kernel kernel)
{
    static long seen;
    const char *name = getenv("FAULT_KERNEL"), *at = getenv("FAULT_AT");

    return name && at && is_named(kernel, name) && seen++ == strtol(at, NULL, 10);
}

/* With an L2 that each launch finds empty, a chase must have had a whole lap of its own. */
static void follow_chase(cl_uint index, const cl_uint *value)
{
    static cl_uint n_nodes, n_before;

    n_nodes = index == NODES_ARGUMENT ? *value : n_nodes;
    n_before = index == BEFORE_ARGUMENT ? *value : n_before;
    forbid("empties-l2", index == STEPS_ARGUMENT && *value > 0 && n_before < n_nodes);
    forbid("caches-host",
           index == STEPS_ARGUMENT && n_nodes > 2 && *value > 0 && n_before + *value > n_nodes);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (is_named(kernel, "chase") && value && size == sizeof(cl_uint))
        follow_chase(index, value);
    if (value && size == sizeof(cl_uint) && (index == FIRST_ARGUMENT || index == END_ARGUMENT))
        *(index == FIRST_ARGUMENT ? &slice_first : &slice_end) = *(const cl_uint *)value;
    if (has("stuck-high") && is_named(kernel, "write_words") && index == INVERSION_ARGUMENT)
        return real.clSetKernelArg(kernel, index, size, &(cl_uint){0});
    /* Each write and check then repeats the first, and they agree with each other. */
    if (has("stale-arguments") && has_checked &&
        (is_named(kernel, "write_words") || is_named(kernel, "check_words")))
        return CL_SUCCESS;
    return real.clSetKernelArg(kernel, index, size, value);
}

static void pose_times(cl_event event)
{
    static double now_ns = 1e6;
    FILE *file = fopen(getenv("POSE_RATE"), "r");
    char rate[32] = "";
    size_t i = n_posed++ % POSED_LAUNCHES;

    if (!file || !fgets(rate, sizeof rate, file))
        abort();
    fclose(file);
    posed[i].event = event;
    posed[i].start_ns = now_ns;
    now_ns += 16.0 * (slice_end - slice_first) / strtod(rate, NULL);
    posed[i].end_ns = now_ns;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *items, const size_t *group,
                     cl_uint n_waits, const cl_event *waits, cl_event *event)
{
    static int launches, writes;
    bool chosen = is_chosen_launch(kernel);
    size_t fewer_items;
    cl_int status;

    has_checked |= is_named(kernel, "check_words");
    if (has("runs-nothing") || (chosen && has("drops-launch")))
        return real.clEnqueueMarkerWithWaitList(queue, n_waits, waits, event);
    if (chosen && has("drops-group")) {
        fewer_items = *items - *group;
        items = &fewer_items;
    }
    if (++launches > HEALTHY_LAUNCHES) {
        crash_or_hang("crash-later", "hang-later");
        if (has("reset"))
            return CL_OUT_OF_RESOURCES;
        if (has("loses-queue"))
            return CL_INVALID_COMMAND_QUEUE;
        if (has("bus-error")) {
            signal(SIGBUS, SIG_DFL);
            raise(SIGBUS);
        }
        if (has("skips-kernels"))
            return real.clEnqueueMarkerWithWaitList(queue, n_waits, waits, event);
    }
    if (has("drops-writes") && is_named(kernel, "write_words") && writes++ > 0)
        return real.clEnqueueMarkerWithWaitList(queue, n_waits, waits, event);
    if (has("chatters"))
        printf("{\"event\": \"end\"}\n");
    if (runs_out())
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    kernel_queue = queue;
    status = real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, n_waits,
                                         waits, event);
    if (getenv("POSE_RATE") && event &&
        (is_named(kernel, "write_words") || is_named(kernel, "check_words") ||
         is_named(kernel, "evict")))
        pose_times(*event);
    return status;
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                             size_t *size_out)
{
    cl_int status = real.clGetEventInfo(event, name, size, value, size_out);

    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && *(cl_int *)value == CL_COMPLETE)
        kernel_queue = NULL;
    return status;
}

static cl_int finish(cl_command_queue queue)
{
    forbid("spins", queue == kernel_queue);
    return real.clFinish(queue);
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    forbid("spins", true);
    return real.clWaitForEvents(count, events);
}

static bool is_kept_to(const char *cpu)
{
    cpu_set_t allowed;

    return cpu && sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) == 1 &&
           CPU_ISSET(strtoul(cpu, NULL, 10), &allowed);
}

static void cross_link(size_t size)
{
    forbid("wants-one-cpu", !is_kept_to(getenv("FAULT_CPU")));
    if (getenv("POSE_AS_DISCRETE"))
        usleep((useconds_t)(size / 1000));
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, const void *host, cl_uint n_waits, const cl_event *waits,
                           cl_event *event)
{
    cross_link(size);
    forbid("picky", size > 64 && memcmp(host, (const char *)host + 8, size - 8) == 0);
    if (runs_out())
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return real.clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, host, n_waits, waits,
                                     event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t size, void *host, cl_uint n_waits, const cl_event *waits,
                          cl_event *event)
{
    static int small_reads;
    cl_int status;

    cross_link(size);
    forbid("spins", blocks && queue == kernel_queue);
    forbid("picky", size > 64 && (uintptr_t)host % PAGE_BYTES != 0);
    status = real.clEnqueueReadBuffer(queue, buffer, blocks || has("corrupts"), offset, size, host,
                                      n_waits, waits, event);
    if (has("corrupts") && size > PAGE_BYTES)
        ((char *)host)[size - 1] ^= 1;
    if (has("corrupts-first-byte") && blocks && size > PAGE_BYTES)
        *(char *)host ^= 1;
    /* What a chase reports when its buffer has moved. */
    if (has("moves-buffers") && size == sizeof(cl_ulong) && small_reads++ == 0)
        *(cl_ulong *)host = CL_ULONG_MAX;
    return status;
}

/* A driver that keeps the buffer on the card hands out a copy of it. */
static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                        size_t offset, size_t size, cl_uint n_waits, const cl_event *waits,
                        cl_event *event, cl_int *status)
{
    if (!has("moves-host-memory"))
        return real.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, n_waits, waits,
                                       event, status);
    *status = CL_SUCCESS;
    return calloc(1, size);
}

static cl_int unmap_buffer(cl_command_queue queue, cl_mem buffer, void *memory, cl_uint n_waits,
                           const cl_event *waits, cl_event *event)
{
    if (!has("moves-host-memory"))
        return real.clEnqueueUnmapMemObject(queue, buffer, memory, n_waits, waits, event);
    free(memory);
    return CL_SUCCESS;
}

static void take_over(cl_icd_dispatch *table)
{
    uintptr_t into_page = (uintptr_t)table % (uintptr_t)getpagesize();

    mprotect((char *)table - into_page, into_page + sizeof *table, PROT_READ | PROT_WRITE);
    real = *table;
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceIDs = list_devices;
    table->clGetDeviceInfo = get_device_info;
    table->clCreateCommandQueue = create_queue;
    table->clGetEventProfilingInfo = get_event_time;
    table->clCreateBuffer = create_buffer;
    table->clReleaseMemObject = release_buffer;
    table->clCreateProgramWithSource = create_program;
    table->clSetKernelArg = set_argument;
    table->clEnqueueNDRangeKernel = launch;
    table->clGetEventInfo = get_event_info;
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueUnmapMemObject = unmap_buffer;
}

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    cl_api_clGetPlatformIDs real_list = real_lookup("clIcdGetPlatformIDsKHR");
    cl_int status;

    crash_or_hang("crash-listing", "hang-listing");
    status = real_list(room, platforms, count);
    if (platforms && !real.clFinish)
        take_over(*(cl_icd_dispatch **)platforms[0]);
    return status;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    if (!real_lookup)
        real_lookup =
            dlsym(dlopen(getenv("FAULT_WRAPS"), RTLD_NOW), "clGetExtensionFunctionAddress");
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)list_platforms : real_lookup(name);
}
