/* The machine's RAM as a memory under test. The job's options choose its CPUs. */
#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/cpu/setup.h"
#include "engine/formats/json-write.h"
#include "engine/machine/memory.h"
#include "engine/machine/modules/modules.h"
#include "engine/machine/modules/slots.h"
#include "engine/memtest/memory.h"
#include "engine/memtest/ram-steps.h"
#include "engine/run/child.h"
#include "engine/sensors/edac.h"
#include "kernels/flush.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>

#define DESKTOP_RESERVE_BYTES MS_GIB
/* Half of the sixteenth that even the largest test leaves free. */
#define SHORTAGE_DIVISOR 32
#define BYTES_PER_THREAD MS_MIB
#define SMALLEST_PAGE_BYTES (4 * MS_KIB)

#define SLICE_NS (25 * MS_MILLISECOND)
/* A slice that took this long was stopped, or its machine slept, and says nothing of speed. */
#define LONGEST_TIMED_SLICE_NS (500 * MS_MILLISECOND)

/* Caches hold an eighth at most of anything larger, and lose that before it is read again. */
#define CACHE_MULTIPLE 8
#define LEAST_UNFLUSHED_BYTES (512 * MS_MIB)

typedef struct {
    MsRamShare share;
    _Atomic guint64 next_step; /* others take steps too, once they have run out */
    MsRamReader reader;
} Member;

typedef struct {
    MsJob *job;
    MsTeam *team;
    Member *members;
    guint n_members;
    MsBuffer buffer;
    guint64 size_bytes; /* a multiple of MS_RAM_STEP_BYTES */
    gboolean has_its_pages, may_be_swapped;
    gint64 system_seen_ns;
    MsRamWork work;
    gint64 slice_end_ns;
    _Atomic guint64 words_done, bytes_moved; /* in this pass, and in this slice */
    MsTraffic traffic;
} Ram;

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
static void report_bus_errors(const Ram *self)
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

/* Touches nothing, so that each page lands on the node of the thread that writes it first. */
static gboolean map_region(Ram *self, guint64 size_bytes, GError **error)
{
    self->size_bytes = size_bytes;
    if (!ms_buffer_map(&self->buffer, size_bytes, TRUE, error))
        return FALSE;
    volunteer_for_killing();
    report_bus_errors(self);
    /* A crash must not write all of it to the disk. */
    madvise(self->buffer.data, self->buffer.size_bytes, MADV_DONTDUMP);
    self->may_be_swapped = mlock2(self->buffer.data, self->buffer.size_bytes, MLOCK_ONFAULT) != 0;
    ms_run_resolve_count(self->job->run, "locked_size", self->may_be_swapped ? 0 : size_bytes);
    return TRUE;
}

/* Giving back a server's memory at once would take long enough to pass for a hang. */
static void unmap_region(Ram *self)
{
    MsBuffer *buffer = &self->buffer;

    signal(SIGBUS, SIG_DFL);
    g_clear_pointer(&guarded.finding_line, g_free);
    for (gsize left = buffer->size_bytes; left > MS_GIB; left -= MS_GIB) {
        gsize kept_bytes = (gsize)(buffer->data - (guint8 *)buffer->mapping) + left - MS_GIB;

        munmap((guint8 *)buffer->mapping + kept_bytes, buffer->mapping_bytes - kept_bytes);
        buffer->mapping_bytes = kept_bytes;
        ms_job_keep_alive(self->job);
    }
    ms_buffer_unmap(buffer);
}

static MsRamShare share_of(const Ram *self, guint thread)
{
    guint64 n_steps = self->size_bytes / MS_RAM_STEP_BYTES;
    guint64 first = n_steps * thread / self->n_members,
            end = n_steps * (thread + 1) / self->n_members;

    return (MsRamShare){first, end - first};
}

/* Call it while pages are being touched. Fails if others have taken the memory meanwhile. */
static gboolean check_room(guint64 untouched_bytes, GError **error)
{
    if (untouched_bytes <= ms_memory_available_bytes("/"))
        return TRUE;
    return ms_fail(error, MS_ERROR_UNAVAILABLE,
                   _("Other programs took memory while the test was starting, and it stopped so as "
                     "not to exhaust it; run it again, or choose a smaller size"));
}

/* The process's total is quick to read; the region's own share takes a walk through its pages. */
static guint64 count_swapped_bytes(const Ram *self)
{
    guint64 of_process = ms_read_field("/proc/self", "status", "VmSwap:", 0);

    return of_process > 0 ? ms_buffer_swapped_bytes(&self->buffer) : 0;
}

/* Each line has a path, a type, a size and what is used. Swap in zram stays in the RAM. */
static gboolean swaps_to_disk(void)
{
    g_autofree char *areas = ms_read_system_file("/proc/swaps");

    return ms_matches("\\n(?!\\S*/zram\\d)\\S+\\s+\\S+\\s+\\d+\\s+[1-9]", areas);
}

/* Adds a note the first time that any of it is found swapped out. */
static void look_for_swap(Ram *self)
{
    guint64 swapped_bytes = self->may_be_swapped ? count_swapped_bytes(self) : 0;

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

/* Cheap enough to call often. Fails if the test should give its memory up. */
static gboolean mind_the_system(Ram *self, GError **error)
{
    if (ms_now_ns() - self->system_seen_ns < MS_SECOND)
        return TRUE;
    look_for_swap(self);
    self->system_seen_ns = ms_now_ns();
    return !ms_memory_is_thrashing("/", self->size_bytes / SHORTAGE_DIVISOR) ||
           ms_fail(error, MS_ERROR_UNAVAILABLE,
                   _("Other programs needed the memory, and the test stopped before the system "
                     "would kill any; close them, or choose a smaller size"));
}

const MsOption ms_option_fill_within = {
    MS_KEYWORD_OPTION(DURATION, "fill-within", N_("Fill within"),
                      N_("Leaves out memory that comes slower"), "forever"),
    .max = 366 * 86400, .incidental = TRUE, .rare = TRUE};

typedef struct {
    const Ram *ram;
    guint64 *steps_done; /* by each thread */
    _Atomic guint64 bytes_done;
    gint64 slice_end_ns;
} Fill;

static void touch_for_a_slice(guint index, gpointer data)
{
    Fill *self = data;
    MsRamShare share = share_of(self->ram, index);

    for (guint64 *done = &self->steps_done[index]; *done < share.n_steps;) {
        guint8 *step = self->ram->buffer.data + (share.first_step + *done) * MS_RAM_STEP_BYTES;

        for (gsize offset = 0; offset < MS_RAM_STEP_BYTES; offset += SMALLEST_PAGE_BYTES)
            step[offset] = 1;
        ++*done;
        self->bytes_done += MS_RAM_STEP_BYTES;
        if (ms_now_ns() >= self->slice_end_ns)
            return;
    }
}

/* The parts have gaps between them. The kernel hands out first the pages that it got back last. */
static gboolean shrink(Ram *self, guint64 size_bytes, GError **error)
{
    ms_job_remark(
        self->job, MS_NOTE_SLOW_PAGES,
        _("The system handed out memory so slowly that only %s of %s is tested. A virtual "
          "machine is often slow with memory that it has not used before."),
        ms_format_size((double)size_bytes).text, ms_format_size((double)self->size_bytes).text);
    unmap_region(self);
    return map_region(self, size_bytes, error);
}

/*
 * Does nothing unless that option is set. Each thread touches an equal part. If time runs out, the
 * region shrinks to as much as they got, and a note says so.
 */
static gboolean fill_in_time(Ram *self, GError **error)
{
    g_autofree guint64 *steps_done = g_new0(guint64, self->n_members);
    Fill fill = {self, .steps_done = steps_done};
    double seconds = ms_options_seconds(self->job->options, ms_option_fill_within.name, -1);
    gint64 start_ns = ms_now_ns();

    while (seconds >= 0 && fill.bytes_done < self->size_bytes && !ms_job_is_cancelled(self->job)) {
        if (fill.bytes_done > 0 && ms_seconds_since(start_ns) >= seconds)
            return shrink(self, fill.bytes_done, error);
        fill.slice_end_ns = ms_now_ns() + SLICE_NS;
        ms_team_run(self->team, touch_for_a_slice, &fill);
        ms_job_keep_alive(self->job);
        if (!check_room(self->size_bytes - fill.bytes_done, error))
            return FALSE;
    }
    self->has_its_pages = fill.bytes_done == self->size_bytes;
    return TRUE;
}

static gboolean fits_caches(const GArray *cpus, guint64 size_bytes)
{
    g_autoptr(GArray) caches = ms_topology_caches(ms_topology_get(NULL), cpus, FALSE);
    guint64 cache_bytes = 0;

    MS_EACH (MsCacheLevel, level, caches)
        cache_bytes += level->total_bytes;
    return size_bytes < MAX(CACHE_MULTIPLE * cache_bytes, LEAST_UNFLUSHED_BYTES);
}

static void share_out(Ram *self, const GArray *cpus)
{
    self->members = ms_job_new0(self->job, Member, cpus->len);
    for (guint i = 0; i < cpus->len; i++) {
        Member *member = &self->members[i];

        member->share = share_of(self, i);
        member->reader.cpu = g_array_index(cpus, guint, i);
        member->reader.wrong.examples = ms_job_own_array(
            self->job, g_array_sized_new(FALSE, FALSE, sizeof(MsWrongWord), MS_KEPT_WRONG_WORDS));
    }
}

static void tell_what_is_hidden(MsJob *job)
{
    g_autoptr(GArray) slots = ms_slots_read();
    MsRemark *remarks[] = {ms_find_missing_memory(job->run->machine, slots),
                           ms_note_ecc_of_ram(slots)};

    for (gsize i = 0; i < G_N_ELEMENTS(remarks); i++)
        if (remarks[i])
            ms_job_put_remark(job, remarks[i]);
}

static gboolean open_ram(gpointer state, MsJob *job, guint64 asked_bytes,
                         G_GNUC_UNUSED const MsPatternSettings *settings, MsMemoryExtent *extent,
                         GError **error)
{
    g_autoptr(GArray) cpus = ms_place_threads(job->options, error);
    Ram *self = state;
    guint64 size_bytes;

    self->job = job;
    tell_what_is_hidden(job);
    self->team = cpus ? ms_start_threads(job, error) : NULL;
    if (!self->team || !ms_ram_choose_size(asked_bytes, cpus->len, &size_bytes, error))
        return FALSE;
    self->n_members = cpus->len;
    ms_job_own(job, self, unmap_region);
    if (!map_region(self, size_bytes, error) || !fill_in_time(self, error))
        return FALSE;
    size_bytes = self->size_bytes;
    share_out(self, cpus);
    self->work = (MsRamWork){
        .verifier = ms_verifier_best(),
        .words = (guint32 *)self->buffer.data,
        .cell_words = ms_map_cell_words(size_bytes / 4),
        .fits_caches = fits_caches(cpus, size_bytes),
    };
    ms_run_resolve_text(job->run, "isa", self->work.verifier->name);
    *extent = (MsMemoryExtent){size_bytes / 4, size_bytes / 4,
                               MAX(job->run->machine->ram, size_bytes), &self->traffic};
    return TRUE;
}

/*
 * A thread that has finished its share helps with the others', so that slow cores keep no fast one
 * waiting. Not in the first pass, though, which decides the node that each page lies on.
 */
static void work_for_a_slice(guint index, gpointer data)
{
    Ram *self = data;
    guint n_shares = self->work.is_filled ? self->n_members : 1;
    guint64 words = 0, bytes = 0;

    for (guint i = 0; i < n_shares && (words == 0 || ms_now_ns() < self->slice_end_ns);) {
        Member *owner = &self->members[(index + i) % self->n_members];
        guint64 step = atomic_fetch_add(&owner->next_step, 1);

        if (step >= owner->share.n_steps) {
            i++;
            continue;
        }
        bytes += ms_ram_do_step(&self->work, owner->share, step, &self->members[index].reader);
        words += MS_RAM_STEP_WORDS;
    }
    self->words_done += words;
    self->bytes_moved += bytes;
}

static void begin_pass(Ram *self, const MsPass *pass)
{
    self->work.pass = *pass;
    self->work.next = ms_content_new(pass->form, pass->value, pass->inversion);
    self->words_done = 0;
    for (guint i = 0; i < self->n_members; i++)
        self->members[i].next_step = 0;
}

static gboolean advance(gpointer state, const MsPass *pass, guint64 *word, GError **error)
{
    Ram *self = state;
    gint64 start_ns = ms_now_ns(), elapsed_ns;
    guint64 bytes_left;

    if (*word == 0)
        begin_pass(self, pass);
    self->slice_end_ns = start_ns + SLICE_NS;
    self->bytes_moved = 0;
    ms_team_run(self->team, work_for_a_slice, self);
    elapsed_ns = ms_now_ns() - start_ns;
    /* The first pass runs at the speed at which the kernel finds pages. */
    if (self->work.is_filled && elapsed_ns < LONGEST_TIMED_SLICE_NS) {
        self->traffic.bytes += (double)self->bytes_moved;
        self->traffic.ns += (double)elapsed_ns;
    }
    *word = self->words_done;
    bytes_left = self->size_bytes - 4 * *word;
    if (bytes_left == 0) {
        self->work.held = self->work.next;
        self->work.is_filled = self->has_its_pages = TRUE;
    }
    return mind_the_system(self, error) && (self->has_its_pages || check_room(bytes_left, error));
}

static gboolean inject_fault(gpointer state, const MsFault *fault, G_GNUC_UNUSED guint32 stamp,
                             G_GNUC_UNUSED GError **error)
{
    Ram *self = state;
    guint32 *words = self->work.words;

    words[fault->word] = (words[fault->source_word] & fault->keep) ^ fault->toggle;
    ms_flush_lines(words + ms_round_down(fault->word, MS_LINE_WORDS), sizeof *words);
    return TRUE;
}

static gboolean has_wrong_words(gpointer state)
{
    const Ram *self = state;

    for (guint i = 0; i < self->n_members; i++)
        if (self->members[i].reader.wrong.examples->len > 0)
            return TRUE;
    return FALSE;
}

/* One from each thread in turn, so that a list which is cut short points at no CPU by chance. */
static void pick_examples(const Ram *self, GArray *picked)
{
    for (guint turn = 0; turn < MS_KEPT_WRONG_WORDS; turn++) {
        for (guint i = 0; i < self->n_members && picked->len < MS_KEPT_WRONG_WORDS; i++) {
            const GArray *examples = self->members[i].reader.wrong.examples;

            if (turn < examples->len)
                g_array_append_val(picked, g_array_index(examples, MsWrongWord, turn));
        }
    }
}

static void move_counts(MsWrongWords *to, MsWrongWords *from)
{
    for (guint bit = 0; bit < 32; bit++)
        to->by_bit[bit] += from->by_bit[bit];
    for (guint cell = 0; cell < MS_MAP_CELLS; cell++)
        to->by_cell[cell] += from->by_cell[cell];
    *from = (MsWrongWords){.examples = g_array_set_size(from->examples, 0)};
}

static gboolean collect(gpointer state, MsWrongWords *wrong, G_GNUC_UNUSED guint32 *proof,
                        G_GNUC_UNUSED GError **error)
{
    Ram *self = state;

    pick_examples(self, wrong->examples);
    for (guint i = 0; i < self->n_members; i++)
        move_counts(wrong, &self->members[i].reader.wrong);
    return TRUE;
}

const MsMemoryUnderTest ms_ram_memory = {
    .kind = MS_MEMORY_RAM,
    .state_size = sizeof(Ram),
    .needs_no_proof = TRUE,
    .open = open_ram,
    .advance = advance,
    .inject_fault = inject_fault,
    .has_wrong_words = has_wrong_words,
    .collect = collect,
};
