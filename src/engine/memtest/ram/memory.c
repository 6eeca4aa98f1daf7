/* The machine's RAM as a memory under test. The job's options choose its CPUs. */
#include "engine/memtest/memory.h"

#include "engine/cpu/setup.h"
#include "engine/memtest/ram/region.h"
#include "engine/memtest/ram/steps.h"
#include "kernels/flush.h"

#include <stdatomic.h>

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
    MsRamRegion region;
    MsRamWork work;
    gint64 slice_end_ns;
    _Atomic guint64 words_done, bytes_moved; /* in this pass, and in this slice */
    MsTraffic traffic;
} Ram;

static gboolean fits_caches(const GArray *cpus, guint64 size_bytes)
{
    g_autoptr(GArray) caches = ms_topology_caches(ms_topology_get(NULL), cpus, FALSE);
    guint64 cache_bytes = 0;

    for (guint i = 0; i < caches->len; i++)
        cache_bytes += g_array_index(caches, MsCacheLevel, i).total_bytes;
    return size_bytes < MAX(CACHE_MULTIPLE * cache_bytes, LEAST_UNFLUSHED_BYTES);
}

static void share_out(Ram *self, const GArray *cpus)
{
    self->n_members = cpus->len;
    self->members = ms_job_new0(self->job, Member, cpus->len);
    for (guint i = 0; i < cpus->len; i++) {
        Member *member = &self->members[i];

        member->share = ms_ram_region_share(&self->region, i, cpus->len);
        member->reader.cpu = g_array_index(cpus, guint, i);
        member->reader.wrong.examples = ms_job_own_array(
            self->job, g_array_sized_new(FALSE, FALSE, sizeof(MsWrongWord), MS_KEPT_WRONG_WORDS));
    }
}

static gboolean open_ram(gpointer state, MsJob *job, guint64 asked_bytes,
                         G_GNUC_UNUSED const MsPatternSettings *settings, MsMemoryExtent *extent,
                         GError **error)
{
    g_autoptr(GArray) cpus = ms_place_threads(job->options, error);
    Ram *self = state;
    guint64 size_bytes;

    self->job = job;
    ms_job_own(job, &self->region, ms_ram_region_unmap);
    if (!cpus || !(self->team = ms_start_threads(job, error)) ||
        !ms_ram_choose_size(asked_bytes, cpus->len, &size_bytes, error) ||
        !ms_ram_region_map(&self->region, job, size_bytes, error) ||
        !ms_ram_fill_in_time(&self->region, self->team, cpus->len, error))
        return FALSE;
    size_bytes = self->region.size_bytes;
    share_out(self, cpus);
    self->work = (MsRamWork){
        .verifier = ms_verifier_best(),
        .words = (guint32 *)self->region.buffer.data,
        .cell_words = ms_map_cell_words(size_bytes / 4),
        .fits_caches = fits_caches(cpus, size_bytes),
    };
    ms_run_resolve_text(job->run, "isa", self->work.verifier->name);
    *extent =
        (MsMemoryExtent){size_bytes / 4, size_bytes / 4, MAX(job->run->machine->ram, size_bytes)};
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
    bytes_left = self->region.size_bytes - 4 * *word;
    if (bytes_left == 0) {
        self->work.held = self->work.next;
        self->work.is_filled = TRUE;
    }
    ms_ram_region_look_for_swap(&self->region);
    return self->work.is_filled || ms_ram_check_room(bytes_left, error);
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

static MsTraffic take_traffic(gpointer state)
{
    Ram *self = state;
    MsTraffic traffic = self->traffic;

    self->traffic = (MsTraffic){0};
    return traffic;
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
    .take_traffic = take_traffic,
};
