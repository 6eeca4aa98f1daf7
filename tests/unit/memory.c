#include "engine/machine/memory.h"
#include "engine/base/quantity.h"
#include "engine/cpu/buffer.h"
#include "fake-root.h"

#include <dlfcn.h>
#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    int version; /* 514 is Linux 5.14 */
    gboolean forbids_pool;
} Kernel;

/* While this is set, mmap() and madvise() act as that kernel does with a pool of huge pages. */
static const Kernel *kernel;
static void *last_from_pool;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset)
{
    void *(*real)(void *, size_t, int, int, int, off_t);

    *(void **)&real = dlsym(RTLD_NEXT, "mmap");
    if (!kernel || !(flags & MAP_HUGETLB)) {
        last_from_pool = NULL;
        return real(address, bytes, protection, flags, file, offset);
    }
    last_from_pool = real(address, bytes, kernel->forbids_pool ? PROT_NONE : protection,
                          MAP_PRIVATE | MAP_ANONYMOUS, file, offset);
    return last_from_pool;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int madvise(void *address, size_t bytes, int advice)
{
    if (!kernel || address != last_from_pool)
        return (int)syscall(SYS_madvise, address, bytes, advice);
    if (kernel->version < (advice == MADV_DONTNEED ? 518 : 514))
        errno = EINVAL;
    else if (kernel->forbids_pool)
        errno = EFAULT;
    else
        return 0;
    return -1;
}

static void test_pool_on_every_kernel(void)
{
    static const Kernel kernels[] = {{510, FALSE}, {515, FALSE}, {518, FALSE},
                                     {510, TRUE},  {515, TRUE},  {518, TRUE}};

    for (gsize i = 0; i < G_N_ELEMENTS(kernels); i++) {
        MsBuffer buffer;

        kernel = &kernels[i];
        g_assert_true(ms_buffer_map(&buffer, 2 * MS_HUGE_PAGE_BYTES, TRUE, NULL));
        g_assert_cmpint(buffer.data == last_from_pool, ==, !kernel->forbids_pool);
        /* Nothing is touched yet, so the thread that fills it decides the node. */
        g_assert_cmpuint(buffer.data[0], ==, 0);
        g_assert_true(ms_buffer_fill(&buffer, buffer.size_bytes, 1, FALSE, NULL));
        ms_buffer_unmap(&buffer);
    }
    kernel = NULL;
}

static void assert_room(guint64 left_mib, const char *limit)
{
    MsMemoryRoom room;

    put("proc/meminfo", "MemTotal: 16777216 kB\nMemAvailable:    8388608 kB\n");
    room = ms_memory_room(fake_root);
    g_assert_cmpuint(room.bytes, <, left_mib * MS_MIB);
    g_assert_cmpuint(room.bytes, >, left_mib * MS_MIB * 8 / 10);
    g_assert_nonnull(strstr(room.name, limit));
}

static void test_no_limit(void)
{
    put("proc/self/cgroup", "0::/user\n");
    put("sys/fs/cgroup/user/memory.max", "max\n");
    assert_room(8192, "free memory");
}

static void test_limit_on_an_ancestor(void)
{
    put("proc/self/cgroup", "0::/user/app\n");
    put("sys/fs/cgroup/user/app/memory.max", "max\n");
    put("sys/fs/cgroup/user/memory.max", "2147483648\n");
    put("sys/fs/cgroup/user/memory.current", "1610612736\n");
    put("sys/fs/cgroup/user/memory.stat", "active_file 7\ninactive_file 536870912\n");
    assert_room(1024, "control group");
}

static void test_first_version_in_a_container(void)
{
    put("proc/self/cgroup", "5:cpu:/box\n4:memory:/not/mounted\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912\n");
    assert_room(512, "control group");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_in_fake_root("/memory/no-limit", test_no_limit);
    add_test_in_fake_root("/memory/limit-on-an-ancestor", test_limit_on_an_ancestor);
    add_test_in_fake_root("/memory/first-version-in-a-container",
                          test_first_version_in_a_container);
    g_test_add_func("/memory/pool-on-every-kernel", test_pool_on_every_kernel);
    return g_test_run();
}
