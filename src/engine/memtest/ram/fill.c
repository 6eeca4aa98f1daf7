#include "engine/memtest/ram/fill.h"

#include "engine/base/clock.h"
#include "engine/base/quantity.h"

#include <glib/gi18n.h>
#include <stdatomic.h>

#define SLICE_NS (25 * MS_MILLISECOND)
#define SMALLEST_PAGE_BYTES (4 * MS_KIB)

const MsOption ms_option_fill_within = {
    .name = "fill-within",
    .title = N_("Fill within"),
    .help = N_("Leaves out memory that comes slower"),
    .type = MS_OPTION_DURATION,
    .fallback = "forever",
    .keyword = "forever",
    .max = 366 * 86400,
    .incidental = TRUE,
    .rare = TRUE,
};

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
