#include "engine/cpu/buffer.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/machine/memory.h"
#include "kernels/random.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <linux/mman.h>
#include <sys/mman.h>
#include <sys/utsname.h>

#define FILL_CHUNK_BYTES (256 * MS_KIB)
#define READ_WRITE (PROT_READ | PROT_WRITE)
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)

static gpointer map_pool_pages(gsize size_bytes)
{
    return mmap(NULL, size_bytes, READ_WRITE, ANONYMOUS | MAP_HUGETLB | MAP_HUGE_2MB, -1, 0);
}

/*
 * A control group may forbid the pool, which a plain write would only learn from SIGBUS. The page
 * tried is mapped apart, since before Linux 5.18 only munmap() gives one back.
 */
static gboolean may_use_pool(void)
{
    gpointer page = map_pool_pages(MS_HUGE_PAGE_BYTES);
    gboolean is_writable;

    if (page == MAP_FAILED)
        return FALSE;
    /* Before Linux 5.14 this advice is unknown, but any call that writes there fails as safely. */
    is_writable = madvise(page, MS_HUGE_PAGE_BYTES, MADV_POPULATE_WRITE) == 0 ||
                  (errno == EINVAL && uname(page) == 0);
    munmap(page, MS_HUGE_PAGE_BYTES);
    return is_writable;
}

static gboolean map_from_pool(MsBuffer *buffer)
{
    gpointer mapping = may_use_pool() ? map_pool_pages(buffer->size_bytes) : MAP_FAILED;

    if (mapping == MAP_FAILED)
        return FALSE;
    buffer->data = buffer->mapping = mapping;
    buffer->mapping_bytes = buffer->size_bytes;
    return TRUE;
}

/* The slack stays inaccessible, which also gives the buffer its own entry in smaps. */
static gboolean map_aligned(MsBuffer *buffer, gboolean huge_pages)
{
    gsize mapping_bytes = buffer->size_bytes + MS_HUGE_PAGE_BYTES;
    guint8 *mapping = mmap(NULL, mapping_bytes, PROT_NONE, ANONYMOUS, -1, 0);

    if (mapping == MAP_FAILED)
        return FALSE;
    buffer->mapping = mapping;
    buffer->mapping_bytes = mapping_bytes;
    buffer->data = mapping + MS_HUGE_PAGE_BYTES - (guintptr)mapping % MS_HUGE_PAGE_BYTES;
    madvise(buffer->data, buffer->size_bytes, huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return mprotect(buffer->data, buffer->size_bytes, READ_WRITE) == 0;
}

gboolean ms_buffer_map(MsBuffer *buffer, gsize size_bytes, gboolean huge_pages, GError **error)
{
    *buffer = (MsBuffer){.size_bytes = ms_round_up(size_bytes, MS_HUGE_PAGE_BYTES)};
    if ((huge_pages && map_from_pool(buffer)) || map_aligned(buffer, huge_pages))
        return TRUE;
    g_set_error(error, MS_ERROR, MS_ERROR_UNAVAILABLE,
                _("The system refused %s of memory (%s); choose a smaller size"),
                ms_format_size((double)size_bytes).text, g_strerror(errno));
    ms_buffer_unmap(buffer);
    return FALSE;
}

void ms_buffer_unmap(MsBuffer *buffer)
{
    if (buffer->mapping)
        munmap(buffer->mapping, buffer->mapping_bytes);
    *buffer = (MsBuffer){0};
}

gboolean ms_buffer_fill(MsBuffer *buffer, gsize size_bytes, guint64 seed, gboolean doubles,
                        GCancellable *cancellable)
{
    /* A slice of the arena leaves no gap before the next. */
    if (!buffer->mapping && size_bytes + MS_HUGE_PAGE_BYTES > buffer->size_bytes)
        size_bytes = buffer->size_bytes;
    for (; buffer->filled_bytes < size_bytes; buffer->filled_bytes += FILL_CHUNK_BYTES) {
        guint8 *chunk = buffer->data + buffer->filled_bytes;

        if (g_cancellable_is_cancelled(cancellable))
            return FALSE;
        ms_random_fill(chunk, FILL_CHUNK_BYTES, ms_random_at(seed, buffer->filled_bytes));
        if (doubles)
            ms_random_to_doubles(chunk, FILL_CHUNK_BYTES);
    }
    return TRUE;
}

static gboolean starts_inside(const char *line, const MsBuffer *buffers, guint count)
{
    char *end;
    guint64 start = g_ascii_strtoull(line, &end, 16);

    for (guint i = 0; *end == '-' && i < count; i++)
        if (start - (guintptr)buffers[i].data < buffers[i].size_bytes)
            return TRUE;
    return FALSE;
}

static guint64 sum_field(char **smaps, const MsBuffer *buffers, guint count, const char *key)
{
    guint64 sum = 0, bytes;
    gboolean ours = FALSE;

    for (char **line = smaps; *line; line++) {
        if (!g_ascii_isupper(**line))
            ours = starts_inside(*line, buffers, count);
        else if (ours && ms_find_field(*line, key, &bytes))
            sum += bytes;
    }
    return sum;
}

static GStrv read_smaps(void)
{
    g_autofree char *smaps = ms_read_system_file("/proc/self/smaps");

    return g_strsplit(smaps ? smaps : "", "\n", -1);
}

double ms_buffers_huge_share(const MsBuffer *buffers, guint count)
{
    g_auto(GStrv) smaps = read_smaps();
    guint64 resident = sum_field(smaps, buffers, count, "Rss:");
    guint64 transparent = sum_field(smaps, buffers, count, "AnonHugePages:");
    guint64 pooled = sum_field(smaps, buffers, count, "Private_Hugetlb:");

    return resident + pooled ? (double)(transparent + pooled) / (double)(resident + pooled) : -1;
}

guint64 ms_buffer_swapped_bytes(const MsBuffer *buffer)
{
    g_auto(GStrv) smaps = read_smaps();

    return sum_field(smaps, buffer, 1, "Swap:");
}
