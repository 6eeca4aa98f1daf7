#include "engine/memtest/ram/region.h"

#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/formats/json-write.h"
#include "engine/machine/memory.h"
#include "engine/run/child.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>

#define DESKTOP_RESERVE_BYTES MS_GIB
#define BYTES_PER_THREAD MS_MIB

#define SLICE_NS (25 * MS_MILLISECOND)
#define SMALLEST_PAGE_BYTES (4 * MS_KIB)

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
static void report_bus_errors(const MsRamRegion *region)
{
    g_autoptr(MsRemark) finding =
        ms_remark_new(MS_FINDING_BUS_ERROR, _("A bus error ended the test: the tested RAM lost "
                                              "data that its error correction could not repair."));

    guarded.buffer = &region->buffer;
    guarded.finding_line = ms_event_to_json_line(
        &(MsEvent){.kind = MS_EVENT_FINDING, .run = region->job->run, .remark = finding});
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
              NULL);
}

gboolean ms_ram_region_map(MsRamRegion *region, MsJob *job, guint64 size_bytes, GError **error)
{
    *region = (MsRamRegion){.job = job, .size_bytes = size_bytes};
    if (!ms_buffer_map(&region->buffer, size_bytes, TRUE, error))
        return FALSE;
    volunteer_for_killing();
    report_bus_errors(region);
    /* A crash must not write all of it to the disk. */
    madvise(region->buffer.data, region->buffer.size_bytes, MADV_DONTDUMP);
    region->may_be_swapped =
        mlock2(region->buffer.data, region->buffer.size_bytes, MLOCK_ONFAULT) != 0;
    ms_run_resolve_count(job->run, "locked_size", region->may_be_swapped ? 0 : size_bytes);
    return TRUE;
}

/* Giving back a server's memory at once would take long enough to pass for a hang. */
void ms_ram_region_unmap(MsRamRegion *region)
{
    MsBuffer *buffer = &region->buffer;

    signal(SIGBUS, SIG_DFL);
    g_clear_pointer(&guarded.finding_line, g_free);
    for (gsize left = buffer->size_bytes; left > MS_GIB; left -= MS_GIB) {
        gsize kept_bytes = (gsize)(buffer->data - (guint8 *)buffer->mapping) + left - MS_GIB;

        munmap((guint8 *)buffer->mapping + kept_bytes, buffer->mapping_bytes - kept_bytes);
        buffer->mapping_bytes = kept_bytes;
        ms_job_keep_alive(region->job);
    }
    ms_buffer_unmap(buffer);
}

MsRamShare ms_ram_region_share(const MsRamRegion *region, guint thread, guint n_threads)
{
    guint64 n_steps = region->size_bytes / MS_RAM_STEP_BYTES;
    guint64 first = n_steps * thread / n_threads, end = n_steps * (thread + 1) / n_threads;

    return (MsRamShare){first, end - first};
}

gboolean ms_ram_check_room(guint64 untouched_bytes, GError **error)
{
    if (untouched_bytes <= ms_memory_available_bytes("/"))
        return TRUE;
    return ms_fail(error, MS_ERROR_UNAVAILABLE,
                   _("Other programs took memory while the test was starting, and it stopped so as "
                     "not to exhaust it; run it again, or choose a smaller size"));
}

/* The process's total is quick to read; the region's own share takes a walk through its pages. */
static guint64 count_swapped_bytes(const MsRamRegion *region)
{
    g_autofree char *status = ms_read_system_file("/proc/self/status");
    guint64 of_process = 0;

    ms_find_field(status, "VmSwap:", &of_process);
    return of_process > 0 ? ms_buffer_swapped_bytes(&region->buffer) : 0;
}

void ms_ram_region_look_for_swap(MsRamRegion *region)
{
    guint64 swapped_bytes;

    if (!region->may_be_swapped || ms_now_ns() - region->swap_seen_ns < MS_SECOND)
        return;
    swapped_bytes = count_swapped_bytes(region);
    region->swap_seen_ns = ms_now_ns();
    if (swapped_bytes == 0)
        return;
    region->may_be_swapped = FALSE;
    ms_job_remark(region->job, MS_NOTE_SWAPPED,
                  _("At least %s of the tested memory was swapped out, so less RAM was tested, and "
                    "an error may be the disk’s."),
                  ms_format_size((double)swapped_bytes).text);
}

const MsOption ms_option_fill_within = {
    MS_OPTION(DURATION, "fill-within", N_("Fill within"), N_("Leaves out memory that comes slower"),
              "forever"),
    .keyword = "forever", .max = 366 * 86400, .incidental = TRUE, .rare = TRUE};

typedef struct {
    const MsRamRegion *region;
    guint n_threads;
    guint64 *steps_done; /* by each thread */
    _Atomic guint64 bytes_done;
    gint64 slice_end_ns;
} Fill;

static void touch_for_a_slice(guint index, gpointer data)
{
    Fill *self = data;
    MsRamShare share = ms_ram_region_share(self->region, index, self->n_threads);

    for (guint64 *done = &self->steps_done[index]; *done < share.n_steps;) {
        guint8 *step = self->region->buffer.data + (share.first_step + *done) * MS_RAM_STEP_BYTES;

        for (gsize offset = 0; offset < MS_RAM_STEP_BYTES; offset += SMALLEST_PAGE_BYTES)
            step[offset] = 1;
        ++*done;
        self->bytes_done += MS_RAM_STEP_BYTES;
        if (ms_now_ns() >= self->slice_end_ns)
            return;
    }
}

/* The parts have gaps between them. The kernel hands out first the pages that it got back last. */
static gboolean shrink(MsRamRegion *region, guint64 size_bytes, GError **error)
{
    MsJob *job = region->job;

    ms_job_remark(
        job, MS_NOTE_SLOW_PAGES,
        _("The system handed out memory so slowly that only %s of %s is tested. A virtual "
          "machine is often slow with memory that it has not used before."),
        ms_format_size((double)size_bytes).text, ms_format_size((double)region->size_bytes).text);
    ms_ram_region_unmap(region);
    return ms_ram_region_map(region, job, size_bytes, error);
}

gboolean ms_ram_fill_in_time(MsRamRegion *region, MsTeam *team, guint n_threads, GError **error)
{
    g_autofree guint64 *steps_done = g_new0(guint64, n_threads);
    Fill fill = {region, n_threads, .steps_done = steps_done};
    double seconds = ms_options_seconds(region->job->options, ms_option_fill_within.name, -1);
    gint64 start_ns = ms_now_ns();

    while (seconds >= 0 && fill.bytes_done < region->size_bytes &&
           !ms_job_is_cancelled(region->job)) {
        if (fill.bytes_done > 0 && ms_seconds_since(start_ns) >= seconds)
            return shrink(region, fill.bytes_done, error);
        fill.slice_end_ns = ms_now_ns() + SLICE_NS;
        ms_team_run(team, touch_for_a_slice, &fill);
        ms_job_keep_alive(region->job);
        if (!ms_ram_check_room(region->size_bytes - fill.bytes_done, error))
            return FALSE;
    }
    return TRUE;
}
