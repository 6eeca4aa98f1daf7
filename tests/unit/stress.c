/* Each pattern's stress, from a trace of its accesses to a simulated memory. */
#include "simulation.h"

#include "engine/base/each.h"
#include "engine/machine/topology.h"

#include <sched.h>

#define LINE_WORDS 16
#define ROW_WORDS 2048 /* 8 KiB, the longest that a module has */

typedef struct {
    guint64 line;
    gint64 ns;
    guint32 words[VECTOR_WORDS]; /* its first */
    int cpu;
    gboolean is_store, streams;
} Access;

static GArray *trace;
static GMutex mutex;

static void record(guint64 first, const guint32 *words, gboolean is_store, gboolean streams)
{
    Access access = {first / LINE_WORDS, .is_store = is_store, .streams = streams};

    if (first % LINE_WORDS != 0)
        return;
    access.ns = simulated_ns();
    access.cpu = sched_getcpu();
    memcpy(access.words, words, sizeof access.words);
    g_mutex_lock(&mutex);
    g_array_append_val(trace, access);
    g_mutex_unlock(&mutex);
}

static void after_load(G_GNUC_UNUSED guint32 *words, guint64 first, guint32 *loaded,
                       gboolean streams)
{
    record(first, loaded, FALSE, streams);
}

static void store(guint32 *words, guint64 first, const guint32 *stored, gboolean streams)
{
    memcpy(words + first, stored, sizeof(guint32[VECTOR_WORDS]));
    record(first, stored, TRUE, streams);
}

static void take_trace(MsMemoryKind memory, gint64 access_ns, const char *request)
{
    g_autoptr(MsRun) run = NULL;

    g_array_set_size(trace, 0);
    run = simulate(memory, &(Simulation){after_load, store, .access_ns = access_ns}, request);
    g_assert_cmpint(run->errors->verdict, ==, MS_VERDICT_PASS);
}

static const Access *at(guint index)
{
    return &g_array_index(trace, Access, index);
}

/* Whether all lanes of a bus of so many bits switch from each beat to the next. */
static gboolean switches_every_lane(const Access *access, guint bits)
{
    const guint8 *bytes = (const guint8 *)access->words;

    for (guint i = bits / 8; i < sizeof access->words; i++)
        if ((bytes[i] ^ bytes[i - bits / 8]) != 0xff)
            return FALSE;
    return TRUE;
}

static void test_bursts(void)
{
    guint n_lines = 1024 * 1024 / 64, n_by_width[3] = {0}, n_loads = 0, length = 0;
    guint32 lengths_seen = 0; /* a bit for each power of two */

    take_trace(MS_MEMORY_RAM, 1, "size 1M patterns bursts seed 1");
    MS_EACH (Access, access, trace) {
        n_loads += access->streams && !access->is_store;
        if (access->streams && access->is_store) {
            for (guint i = 0; i < 3; i++)
                n_by_width[i] += switches_every_lane(access, 16U << i);
            length++;
        } else if (length > 0) {
            lengths_seen |= 1U << g_bit_nth_msf(length, -1);
            length = 0;
        }
    }
    g_assert_cmpuint(n_loads, ==, 3 * n_lines);
    for (guint i = 0; i < 3; i++)
        g_assert_cmpuint(n_by_width[i], ==, n_lines);
    g_assert_cmphex(lengths_seen & 0x1ff, ==, 0x1ff);
}

/* The share of a pass's loads whose row none of the 128 before has touched. */
static double measure_new_rows(const char *request, guint pass_start, guint n_lines)
{
    g_autofree guint *last_seen = g_new0(guint, n_lines);
    guint n_loads = 0, n_new = 0;

    take_trace(MS_MEMORY_RAM, 1, request);
    for (guint i = pass_start; n_loads < n_lines; i++) {
        guint *seen = &last_seen[at(i)->line * LINE_WORDS / ROW_WORDS];

        if (at(i)->is_store)
            continue;
        n_loads++;
        n_new += *seen == 0 || n_loads - *seen > 128;
        *seen = n_loads;
    }
    return (double)n_new / n_lines;
}

static void test_strides(void)
{
    guint n_lines = 32 * MS_MIB / 64;

    g_assert_cmpfloat(measure_new_rows("size 32M patterns strides", n_lines, n_lines), ==, 1);
    g_assert_cmpfloat(measure_new_rows("size 32M patterns own-address", n_lines, n_lines), <, 0.01);
}

static void test_hand_over(void)
{
    enum {
        N_LINES = 4 * MS_MIB / 64
    };
    static guint written_at[N_LINES];
    guint n_handed_over = 0;

    if (hwloc_bitmap_weight(ms_topology_get(NULL)->allowed) < 2) {
        g_test_skip("it takes two CPUs");
        return;
    }
    take_trace(MS_MEMORY_RAM, 0, "size 4M patterns hand-over threads 2");
    for (guint i = N_LINES; i < trace->len; i++) {
        guint *written = &written_at[at(i)->line];

        /* Within 2 MiB of accesses by both, the writer has touched no more than its cache holds. */
        if (!at(i)->is_store && *written > 0)
            n_handed_over += at(*written)->cpu != at(i)->cpu && i - *written < 2 * MS_MIB / 64;
        *written = at(i)->is_store ? i : 0;
    }
    g_assert_cmpuint(n_handed_over, >=, 2 * N_LINES * 9 / 10);
}

/* How often nothing was accessed for this long, give or take a fifth. */
static guint count_gaps(double seconds)
{
    guint count = 0;

    for (guint i = 1; i < trace->len; i++)
        count += ABS((double)(at(i)->ns - at(i - 1)->ns) / MS_SECOND / seconds - 1) < 0.2;
    return count;
}

/* The rhythm follows from the clock alone, so what one thread does, all do. */
static void test_load_steps_in_ram(void)
{
    const double steps[] = {50e-6, 100e-6, 200e-6, 500e-6, 1e-3, 2e-3, 5e-3, 0.01, 0.02, 0.05, 0.1};

    take_trace(MS_MEMORY_RAM, 10, "size 4M patterns load-steps iterations 28");
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++)
        g_assert_cmpuint(count_gaps(steps[i]), >=, MAX((guint)(0.005 / steps[i]), 1));
}

static void test_a_gpu_rests_now_and_then(void)
{
    take_trace(MS_MEMORY_DEVICE, 1000, "size 8K patterns load-steps duration 59s");
    g_assert_cmpuint(count_gaps(0.1), >, 300);
    g_assert_cmpuint(count_gaps(15), ==, 0);
    take_trace(MS_MEMORY_DEVICE, 1000, "size 8K patterns load-steps duration 15m");
    g_assert_cmpuint(count_gaps(15), ==, 3);
}

static void test_retention(gconstpointer memory)
{
    enum {
        N_LINES = 256 * MS_KIB / 64
    };
    guint touched_at[N_LINES] = {0}, n_held = 0;
    guint32 first_held[N_LINES] = {0};

    take_trace(GPOINTER_TO_UINT(memory), 1000, "size 256K patterns retention retention 0.2s");
    for (guint i = 0; i < trace->len; i++) {
        guint line = (guint)at(i)->line, before = touched_at[line];

        touched_at[line] = i;
        if (i < N_LINES || at(i)->ns - at(before)->ns < 200 * MS_MILLISECOND)
            continue;
        /* An access takes 4 µs for each line, so the other half was busy nearly all the time. */
        g_assert_cmpint((gint64)(i - before) * 4000, >, 180 * MS_MILLISECOND);
        if (first_held[line] != 0)
            n_held += at(i)->words[0] == ~first_held[line];
        else
            first_held[line] = at(i)->words[0];
    }
    g_assert_cmpuint(n_held, ==, N_LINES);
}

static void test_a_gpu_shuffles_and_descends(void)
{
    guint n_lines = 256 * MS_KIB / 64, n_moved = 0, n_descending = 0;

    take_trace(MS_MEMORY_DEVICE, 1, "size 256K patterns copy");
    for (guint i = n_lines; i < 3 * n_lines; i++)
        n_moved += at(i)->is_store && at(i)->words[0] != at((guint)at(i)->line)->words[0];
    g_assert_cmpuint(n_moved, ==, n_lines);
    take_trace(MS_MEMORY_DEVICE, 1, "size 256K patterns march");
    for (guint i = 1; i < trace->len; i++)
        n_descending += at(i)->line + 1 == at(i - 1)->line;
    g_assert_cmpuint(n_descending, ==, 2 * (n_lines - 1));
}

static void test_no_line_is_overwritten_unchecked(void)
{
    enum {
        N_LINES = 640 * MS_KIB / 64
    };
    gboolean is_unread[N_LINES] = {0};

    take_trace(MS_MEMORY_RAM, 100, "size 640K retention 10ms iterations 2");
    MS_EACH (Access, access, trace) {
        g_assert_false(access->is_store && is_unread[access->line]);
        is_unread[access->line] = access->is_store;
    }
    for (guint line = 0; line < N_LINES; line++)
        g_assert_false(is_unread[line]);
}

/* Hammering takes tens of thousands of openings of one row between two of its refreshes. */
static void test_no_row_is_hammered(void)
{
    enum {
        N_ROWS = 256 * MS_KIB / 4 / ROW_WORDS
    };
    guint n_openings[N_ROWS] = {0};

    take_trace(MS_MEMORY_RAM, 1, "size 256K retention 64ms");
    for (guint i = 1, window_start = 0; i < trace->len; i++) {
        guint64 row = at(i)->line * LINE_WORDS / ROW_WORDS;

        if (at(i)->ns - at(window_start)->ns > 64 * MS_MILLISECOND) {
            window_start = i;
            memset(n_openings, 0, sizeof n_openings);
        }
        n_openings[row] += row != at(i - 1)->line * LINE_WORDS / ROW_WORDS;
        g_assert_cmpuint(n_openings[row], <, 4000);
    }
}

int main(int argc, char **argv)
{
    g_autoptr(GArray) accesses = g_array_new(FALSE, FALSE, sizeof(Access));

    trace = accesses;
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stress/bursts", test_bursts);
    g_test_add_func("/stress/strides", test_strides);
    g_test_add_func("/stress/hand-over", test_hand_over);
    g_test_add_func("/stress/load-steps-in-ram", test_load_steps_in_ram);
    g_test_add_func("/stress/a-gpu-rests-now-and-then", test_a_gpu_rests_now_and_then);
    g_test_add_data_func("/stress/retention-in-ram", GUINT_TO_POINTER(MS_MEMORY_RAM),
                         test_retention);
    g_test_add_data_func("/stress/retention-on-a-gpu", GUINT_TO_POINTER(MS_MEMORY_DEVICE),
                         test_retention);
    g_test_add_func("/stress/a-gpu-shuffles-and-descends", test_a_gpu_shuffles_and_descends);
    g_test_add_func("/stress/no-line-is-overwritten-unchecked",
                    test_no_line_is_overwritten_unchecked);
    g_test_add_func("/stress/no-row-is-hammered", test_no_row_is_hammered);
    return g_test_run();
}
