#include "engine/memtest/ram-region.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/formats/json-write.h"
#include "engine/machine/memory.h"
#include "engine/memtest/ram-steps.h"
#include "engine/run/child.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

/* By default a quarter of the room stays free, up to this, so that the desktop keeps going. */
#define DESKTOP_RESERVE_BYTES MS_GIB
#define BYTES_PER_THREAD MS_MIB

/* Half of the sixteenth that even the largest test leaves free, and well before any swapping. */
#define SHORTAGE_DIVISOR 32
#define SHORTAGE_BYTES (256 * MS_MIB)

#define PAGEMAP_PRESENT (G_GUINT64_CONSTANT(1) << 63)
#define PAGEMAP_FRAME ((G_GUINT64_CONSTANT(1) << 55) - 1)

gboolean ms_ram_choose_size(guint64 asked_bytes, guint n_threads, guint64 *size_bytes,
                            GError **error)
{
    MsMemoryRoom room = ms_memory_room("/");
    guint64 overhead = MS_BUFFER_OVERHEAD_BYTES + n_threads * BYTES_PER_THREAD;
    guint64 most = room.bytes - MIN(overhead, room.bytes);
    guint64 safe = ms_round_down(most - MIN(most / 4, DESKTOP_RESERVE_BYTES), MS_HUGE_PAGE_BYTES);
    guint64 wanted = asked_bytes ? asked_bytes : MAX(safe, MS_HUGE_PAGE_BYTES);

    *size_bytes = ms_round_down(wanted, MS_RAM_STEP_BYTES);
    if (*size_bytes == 0)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("RAM is tested in steps of %s, so choose a larger size, such as 512M"),
                       ms_format_size(MS_RAM_STEP_BYTES).text);
    return *size_bytes <= most ||
           ms_fail(error, MS_ERROR_UNAVAILABLE,
                   _("%s is more than %s (%s); choose a smaller size, or close other programs"),
                   ms_format_size((double)wanted).text, room.name,
                   ms_format_size((double)most).text);
}

/* If other programs grow until the kernel must kill one, it should be this worker. */
static void volunteer_for_killing(void)
{
    g_file_set_contents_full("/proc/self/oom_score_adj", "1000", -1, G_FILE_SET_CONTENTS_NONE, 0,
                             NULL);
}

/* What the handler of bus errors needs, made ready beforehand. A worker has one region. */
static struct {
    const MsBuffer *buffer;
    char *finding_line;
} guarded;

/* The kernel gives no address for a machine check that it could not recover from. */
static gboolean is_in_region(const siginfo_t *info)
{
    const MsBuffer *buffer = guarded.buffer;
    gboolean has_address = info->si_code > 0 && info->si_code != SI_KERNEL;

    /* Such a one only says that a control group allows no more of the pool's pages. */
    if (info->si_code == BUS_ADRERR && ms_buffer_is_pooled(buffer))
        return FALSE;
    return !has_address || (guintptr)info->si_addr - (guintptr)buffer->data < buffer->size_bytes;
}

static void on_bus_error(int number, siginfo_t *info, G_GNUC_UNUSED void *context)
{
    if (is_in_region(info))
        ms_worker_answer_in_handler(guarded.finding_line);
    signal(number, SIG_DFL);
    raise(number);
}

/* That is how an error shows that ECC could not correct. It still ends the worker. */
static void report_bus_errors(const MsRamRegion *self)
{
    g_autoptr(MsRemark) finding =
        ms_remark_new(MS_FINDING_BUS_ERROR, _("A bus error ended the test: the tested RAM lost "
                                              "data that its error correction could not repair."));

    guarded.buffer = &self->buffer;
    guarded.finding_line = ms_event_to_json_line(
        &(MsEvent){.kind = MS_EVENT_FINDING, .run = self->job->run, .remark = finding});
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
              NULL);
}

/* Giving back a server's memory at once would take long enough to pass for a hang. */
static void unmap_in_pieces(MsJob *job, guint8 *start, gsize size_bytes)
{
    for (gsize done = 0; done < size_bytes; done += MS_GIB) {
        munmap(start + done, MIN(size_bytes - done, MS_GIB));
        ms_stopwatch_read(&job->stopwatch);
        ms_job_keep_alive(job);
    }
}

void ms_ram_region_end_renewal(MsRamRegion *self)
{
    if (self->set_aside)
        unmap_in_pieces(self->job, g_steal_pointer(&self->set_aside), self->set_aside_bytes);
}

static void give_back_after(gpointer state, guint64 n_words)
{
    MsRamRegion *self = state;
    MsBuffer *buffer = &self->buffer;
    gsize kept_bytes = MAX(ms_round_up(4 * n_words, MS_HUGE_PAGE_BYTES), MS_HUGE_PAGE_BYTES);
    gsize mapping_bytes = (gsize)(buffer->data - (guint8 *)buffer->mapping) + kept_bytes;

    ms_ram_region_end_renewal(self);
    unmap_in_pieces(self->job, buffer->data + kept_bytes, buffer->mapping_bytes - mapping_bytes);
    buffer->size_bytes = kept_bytes;
    buffer->mapping_bytes = mapping_bytes;
}

static void unmap(MsRamRegion *self)
{
    signal(SIGBUS, SIG_DFL);
    g_clear_pointer(&guarded.finding_line, g_free);
    give_back_after(self, 0);
    ms_buffer_unmap(&self->buffer);
}

gboolean ms_ram_region_map(MsRamRegion *self, MsJob *job, guint64 size_bytes, GError **error)
{
    guint64 available = ms_memory_available_bytes("/");
    guint64 left_free = available - MIN(size_bytes, available);

    self->job = job;
    /* A test that is small, or was told to leave little, has no reason to give way so soon. */
    self->least_free_bytes =
        MIN(MAX(size_bytes / SHORTAGE_DIVISOR, SHORTAGE_BYTES), MIN(size_bytes, left_free) / 2);
    if (!ms_buffer_map(&self->buffer, size_bytes, TRUE, error))
        return FALSE;
    ms_job_own(job, self, unmap);
    volunteer_for_killing();
    report_bus_errors(self);
    /* A crash must not write all of it to the disk. */
    madvise(self->buffer.data, self->buffer.size_bytes, MADV_DONTDUMP);
    self->is_locked = mlock2(self->buffer.data, self->buffer.size_bytes, MLOCK_ONFAULT) == 0;
    self->may_be_swapped = !self->is_locked;
    ms_run_resolve_count(job->run, "locked_size", self->is_locked ? size_bytes : 0);
    return TRUE;
}

/* Each line has a path, a type, a size and what is used. Swap in zram stays in the RAM. */
static gboolean swaps_to_disk(void)
{
    g_autofree char *areas = ms_read_system_file("/proc/swaps");

    return ms_matches("\\n(?!\\S*/zram\\d)\\S+\\s+\\S+\\s+\\d+\\s+[1-9]", areas);
}

/* Adds a note the first time that any of it is found swapped out. That takes a walk of its pages.
 */
static void look_for_swap(MsRamRegion *self)
{
    guint64 swapped_bytes;

    if (!self->may_be_swapped || ms_now_ns() - self->swap_seen_ns < MS_SECOND)
        return;
    swapped_bytes = ms_buffer_swapped_bytes(&self->buffer);
    self->swap_seen_ns = ms_now_ns();
    if (swapped_bytes == 0)
        return;
    self->may_be_swapped = FALSE;
    ms_job_remark(
        self->job, MS_NOTE_SWAPPED,
        swaps_to_disk()
            ? _("At least %s of the tested memory was swapped out, so less RAM was tested, and an "
                "error may be the disk’s.")
            : _("At least %s of the tested memory was swapped out, so less RAM was tested."),
        ms_format_size((double)swapped_bytes).text);
}

/* What has been swapped out will need its room again. */
static gint64 count_spare_words(gpointer state)
{
    MsRamRegion *self = state;
    guint64 swapped_bytes = ms_read_field("/proc/self", "status", "VmSwap:", 0);

    if (swapped_bytes > 0)
        look_for_swap(self);
    return ((gint64)ms_memory_available_bytes("/") -
            (gint64)(swapped_bytes + self->least_free_bytes)) /
           4;
}

/*
 * The kernel hands out first the pages that it got back last, so the old ones are only moved aside
 * until the new ones have come. Kernels before 5.7 cannot do that, and the range is then empty.
 */
static MsWordRange start_renewal(gpointer state, guint64 n_words)
{
    MsRamRegion *self = state;
    guint64 spare_words = (guint64)MAX(count_spare_words(self), 0);
    gsize size_bytes = ms_round_down(4 * MIN(n_words, spare_words) / 2, MS_HUGE_PAGE_BYTES);
    gsize offset =
        self->next_renewal_offset + size_bytes <= 4 * n_words ? self->next_renewal_offset : 0;
    guint8 *start = self->buffer.data + offset;
    gpointer moved;

    if (size_bytes == 0 || ms_buffer_is_pooled(&self->buffer))
        return (MsWordRange){0};
    munlock(start, size_bytes);
    moved = mremap(start, size_bytes, size_bytes, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, NULL);
    if (self->is_locked)
        mlock2(start, size_bytes, MLOCK_ONFAULT);
    if (moved == MAP_FAILED)
        return (MsWordRange){0};
    self->set_aside = moved;
    self->set_aside_bytes = size_bytes;
    self->next_renewal_offset = offset + size_bytes;
    return (MsWordRange){offset / 4, (offset + size_bytes) / 4};
}

/* The kernel shows anyone but root a frame of 0. */
static guint64 find_physical_address(gpointer state, guint64 word)
{
    guintptr address = (guintptr)((MsRamRegion *)state)->buffer.data + 4 * word;
    guint64 page_bytes = (guint64)sysconf(_SC_PAGESIZE), entry = 0;
    int pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    gssize n_read;

    if (pagemap < 0)
        return 0;
    n_read = pread(pagemap, &entry, sizeof entry, (off_t)(address / page_bytes * sizeof entry));
    close(pagemap);
    if (n_read != sizeof entry || !(entry & PAGEMAP_PRESENT) || !(entry & PAGEMAP_FRAME))
        return 0;
    return (entry & PAGEMAP_FRAME) * page_bytes + address % page_bytes;
}

const MsPaging ms_ram_paging = {count_spare_words, give_back_after, start_renewal,
                                find_physical_address};
