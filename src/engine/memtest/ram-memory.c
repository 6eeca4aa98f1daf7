/* The machine's RAM as a memory under test. The job's options choose its CPUs. */
#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/cpu/setup.h"
#include "engine/machine/modules/modules.h"
#include "engine/machine/modules/slots.h"
#include "engine/memtest/ram-region.h"
#include "engine/memtest/ram-steps.h"
#include "engine/memtest/rhythm.h"
#include "engine/sensors/edac.h"
#include "kernels/flush.h"

#include <stdatomic.h>

/* Threads work for so long at a time, after which the soak can report or stop. */
#define SLICE_NS (25 * MS_MILLISECOND)
/* A slice that took this long was stopped, or its machine slept, and says nothing of speed. */
#define LONGEST_TIMED_SLICE_NS (500 * MS_MILLISECOND)

/* Caches hold an eighth at most of anything larger, and lose that before it is read again. */
#define CACHE_MULTIPLE 8
#define LEAST_UNFLUSHED_BYTES (512 * MS_MIB)

/* So few steps that they are still in the writer's own cache when they are fetched. */
#define INBOX_STEPS 2

/* One thread puts in the steps that it has written, and one other takes them out. */
typedef struct {
    _Atomic guint n_put, n_taken;
    guint64 starts[INBOX_STEPS];
} Inbox;

typedef struct {
    MsRamShare share;
    _Atomic guint64 next_step; /* others take steps too, once they have run out */
    MsRamReader reader;
    Inbox inbox, *outbox;
} Member;

typedef struct {
    MsRamRegion region; /* first, for ms_ram_paging */
    MsTeam *team;
    Member *members;
    Member **neighbours; /* the same, with those that share a core, a die or a socket together */
    guint n_members, run_bits;
    guint64 uncached_words;
    MsRamWork work;
    gint64 slice_end_ns, rhythm_ns;
    _Atomic gboolean has_no_steps_left;
    _Atomic guint64 words_done, bytes_moved; /* in this slice */
    MsTraffic traffic;
} Ram;

static guint64 count_uncached_bytes(const GArray *cpus)
{
    g_autoptr(GArray) caches = ms_topology_caches(ms_topology_get(NULL), cpus, FALSE);
    guint64 cache_bytes = 0;

    MS_EACH (MsCacheLevel, level, caches)
        cache_bytes += level->total_bytes;
    return MAX(CACHE_MULTIPLE * cache_bytes, LEAST_UNFLUSHED_BYTES);
}

static void add_members(Ram *self, MsJob *job, GArray *cpus)
{
    g_autoptr(GArray) sorted = g_array_copy(cpus);

    ms_topology_sort(ms_topology_get(NULL), sorted);
    self->n_members = cpus->len;
    self->members = ms_job_new0(job, Member, cpus->len);
    self->neighbours = ms_job_new0(job, Member *, cpus->len);
    for (guint i = 0; i < cpus->len; i++) {
        MsRamReader *reader = &self->members[i].reader;

        reader->cpu = g_array_index(cpus, guint, i);
        reader->wrong.examples = ms_job_own_array(
            job, g_array_sized_new(FALSE, FALSE, sizeof(MsWrongWord), MS_KEPT_WRONG_WORDS));
        for (guint place = 0; place < cpus->len; place++)
            if (g_array_index(sorted, guint, place) == reader->cpu)
                self->neighbours[place] = &self->members[i];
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
    guint64 size_bytes, reserved_bytes = ms_count_graphics_bytes();

    tell_what_is_hidden(job);
    self->team = cpus ? ms_start_threads(job, error) : NULL;
    if (!self->team || !ms_ram_choose_size(asked_bytes, cpus->len, &size_bytes, error) ||
        !ms_ram_region_map(&self->region, job, size_bytes, error))
        return FALSE;
    add_members(self, job, cpus);
    /* A thread owns whole huge pages, if there are enough to go round. */
    if (size_bytes >= cpus->len * MS_HUGE_PAGE_BYTES)
        self->run_bits = g_bit_storage(MS_HUGE_PAGE_BYTES / MS_RAM_STEP_BYTES) - 1;
    self->uncached_words = count_uncached_bytes(cpus) / 4;
    self->work = (MsRamWork){
        .verifier = ms_verifier_best(),
        .words = (guint32 *)self->region.buffer.data,
        .cell_words = ms_map_cell_words(size_bytes / 4),
    };
    ms_run_resolve_text(job->run, "isa", self->work.verifier->name);
    *extent = (MsMemoryExtent){
        .n_words = size_bytes / 4,
        .granule_words = MS_RAM_STEP_WORDS,
        .uncached_words = self->uncached_words,
        .chunk_words = size_bytes / 4,
        .device_bytes = MAX(job->run->machine->ram, size_bytes) + reserved_bytes,
        .reserved_bytes = reserved_bytes,
        .traffic = &self->traffic,
    };
    return TRUE;
}

static void empty_inbox(guint index, gpointer data)
{
    Ram *self = data;
    Member *member = &self->members[index];

    for (Inbox *inbox = &member->inbox; inbox->n_taken != inbox->n_put; inbox->n_taken++)
        ms_ram_take_over(&self->work, inbox->starts[inbox->n_taken % INBOX_STEPS], &member->reader);
}

/* Its receiver stops when the slice or the pass is over, and so must this thread then. */
static gboolean await_outbox(Ram *self, guint index)
{
    const Inbox *outbox = self->members[index].outbox;

    for (empty_inbox(index, self); outbox->n_put - outbox->n_taken == INBOX_STEPS;
         empty_inbox(index, self))
        if (self->has_no_steps_left || ms_now_ns() >= self->slice_end_ns)
            return FALSE;
    return TRUE;
}

static gboolean await_load(const Ram *self)
{
    gint64 left_ns = self->slice_end_ns - ms_now_ns();

    if (ms_rhythm_await_load(self->work.rhythm_origin_ns, left_ns))
        return TRUE;
    g_usleep((gulong)(MAX(left_ns, 0) / MS_MICROSECOND));
    return FALSE;
}

/* FALSE if the thread is to take no further step in this slice. */
static gboolean await_turn(Ram *self, guint index)
{
    if (self->work.pass.kind == MS_PASS_HAND_OVER)
        return await_outbox(self, index);
    return self->work.pass.kind != MS_PASS_STEP_LOAD || await_load(self);
}

/*
 * A thread that has finished its share helps with the others', so that slow cores keep no fast one
 * waiting. Not in a pass that fills, though, which decides the node that each page lies on.
 */
static void work_for_a_slice(guint index, gpointer data)
{
    Ram *self = data;
    Member *member = &self->members[index];
    guint n_shares = self->work.pass.fills ? 1 : self->n_members, i = 0;
    guint64 words = 0, bytes = 0;

    while (i < n_shares && (words == 0 || ms_now_ns() < self->slice_end_ns) &&
           await_turn(self, index)) {
        Member *owner = &self->members[(index + i) % self->n_members];
        guint64 step = atomic_fetch_add(&owner->next_step, 1);

        if (step >= owner->share.n_steps) {
            i++;
            continue;
        }
        bytes += ms_ram_do_step(&self->work, &owner->share, step, &member->reader);
        words += MS_RAM_STEP_WORDS;
        if (self->work.pass.kind == MS_PASS_HAND_OVER) {
            member->outbox->starts[member->outbox->n_put % INBOX_STEPS] =
                ms_ram_step_start(&owner->share, step);
            member->outbox->n_put++;
        }
    }
    if (i == self->n_members)
        self->has_no_steps_left = TRUE;
    self->words_done += words;
    self->bytes_moved += bytes;
}

/* First to the thread that is farthest away, on another socket or die; then to any other. */
static void choose_receivers(Ram *self, const MsPass *pass)
{
    guint count = self->n_members;
    guint distance = pass->turn == 0 ? count / 2 : 1 + pass->order % MAX(count - 1, 1);

    for (guint i = 0; i < count; i++)
        self->neighbours[i]->outbox = &self->neighbours[(i + distance) % count]->inbox;
}

/* Only a write of new words relies on the pass before, which may have had another range. */
static MsContent find_held(const MsRamWork *work, const MsPass *pass)
{
    gboolean keeps = pass->kind == MS_PASS_CHECK || pass->kind == MS_PASS_EXCHANGE;

    if (pass->kind == MS_PASS_WRITE || pass->kind == MS_PASS_BURST)
        return work->next;
    return ms_content_new(pass->form, pass->value, keeps ? pass->inversion : ~pass->inversion);
}

static void begin_pass(Ram *self, const MsPass *pass)
{
    MsRamWork *work = &self->work;

    work->pass = *pass;
    work->held = find_held(work, pass);
    work->next = ms_content_new(pass->form, pass->value, pass->inversion);
    work->fits_caches = ms_range_words(pass->range) < self->uncached_words;
    self->has_no_steps_left = FALSE;
    for (guint i = 0; i < self->n_members; i++) {
        self->members[i].share = ms_ram_share_of(pass->range, i, self->n_members, self->run_bits);
        self->members[i].next_step = 0;
    }
    choose_receivers(self, pass);
}

static gboolean advance(gpointer state, const MsPass *pass, guint64 *done,
                        G_GNUC_UNUSED GError **error)
{
    Ram *self = state;
    gint64 start_ns = ms_now_ns(), elapsed_ns;

    if (pass->ticket != self->work.pass.ticket)
        begin_pass(self, pass);
    self->slice_end_ns = start_ns + SLICE_NS;
    /* The rhythm stands still in other passes, so that even short ones come to all of its beats. */
    self->work.rhythm_origin_ns = start_ns - self->rhythm_ns;
    self->words_done = self->bytes_moved = 0;
    ms_team_run(self->team, work_for_a_slice, self);
    if (pass->kind == MS_PASS_HAND_OVER)
        ms_team_run(self->team, empty_inbox, self);
    elapsed_ns = ms_now_ns() - start_ns;
    if (pass->kind == MS_PASS_STEP_LOAD)
        self->rhythm_ns += elapsed_ns;
    /* Filling runs at the speed at which the kernel finds pages. */
    if (!pass->fills && elapsed_ns < LONGEST_TIMED_SLICE_NS) {
        self->traffic.bytes += (double)self->bytes_moved;
        self->traffic.ns += (double)elapsed_ns;
    }
    *done += self->words_done;
    if (pass->fills && *done == ms_range_words(pass->range))
        ms_ram_region_end_renewal(&self->region);
    return TRUE;
}

static gboolean alter(gpointer state, const MsAlteration *alteration, G_GNUC_UNUSED guint32 stamp,
                      G_GNUC_UNUSED GError **error)
{
    guint32 *words = ((Ram *)state)->work.words;

    words[alteration->word] =
        (words[alteration->source_word] & alteration->keep) ^ alteration->toggle;
    ms_flush_lines(words + ms_round_down(alteration->word, MS_LINE_WORDS), sizeof *words);
    return TRUE;
}

/* Another word's read may have brought its line into the caches. */
static gboolean read_word(gpointer state, guint64 word, guint32 *value,
                          G_GNUC_UNUSED GError **error)
{
    guint32 *words = ((Ram *)state)->work.words;

    ms_flush_lines(words + ms_round_down(word, MS_LINE_WORDS), sizeof *words);
    *value = ((volatile guint32 *)words)[word];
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
    .alter = alter,
    .read_word = read_word,
    .has_wrong_words = has_wrong_words,
    .collect = collect,
    .paging = &ms_ram_paging,
};
