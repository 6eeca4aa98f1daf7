/*
 * How many faults of each kind the error tests find, in a simulated memory. With `-m thorough` it
 * tries 10,240 of each, for the manual's table.
 */
#include "simulation.h"

/* Each has two cells of the errors' map to itself, which tell whether it was reported. */
#define N_FAULTS 128
G_STATIC_ASSERT(2 * N_FAULTS == MS_MAP_CELLS);

#define MOST_VECTORS (512 * 1024 / 16)

/* Longer than any other pause. A pass that reads and writes takes a tenth of it. */
#define RETENTION "0.3s"
#define LEAK_NS (300 * MS_MILLISECOND)

typedef enum {
    STUCK,
    TRANSITION,
    ADDRESS,
    INVERSION_COUPLING,
    IDEMPOTENT_COUPLING,
    STATE_COUPLING,
    READ_DISTURBS,
    WRITE_DISTURBS,
    READ_FLIPS,
    READ_FLIPS_AFTERWARDS,
    WRITE_FLIPS,
    LEAKS_TO_0,
    LEAKS_TO_1,
    N_KINDS
} Kind;

static const char *const kind_names[N_KINDS] = {"stuck",
                                                "transition",
                                                "address",
                                                "inversion-coupling",
                                                "idempotent-coupling",
                                                "state-coupling",
                                                "read-disturbs",
                                                "write-disturbs",
                                                "read-flips",
                                                "read-flips-afterwards",
                                                "write-flips",
                                                "leaks-to-0",
                                                "leaks-to-1"};

typedef struct {
    guint64 word;
    guint bit;
} Cell;

typedef struct {
    Cell victim, other;
    guint trigger; /* the state of the other cell that matters */
    guint value;   /* that the victim is left with */
    gint64 touched_ns;
} Fault;

static Kind kind;
static Fault faults[N_FAULTS], *fault_at[MOST_VECTORS];

static guint get(const guint32 *words, Cell cell)
{
    return words[cell.word] >> cell.bit & 1;
}

static void set(guint32 *words, Cell cell, guint value)
{
    words[cell.word] ^= (get(words, cell) ^ value) << cell.bit;
}

static gboolean lies_at(Cell cell, guint64 first)
{
    return cell.word - first < VECTOR_WORDS;
}

static void before_load(guint32 *words, guint64 first)
{
    Fault *fault = fault_at[first / VECTOR_WORDS];

    if (!fault || !lies_at(fault->victim, first))
        return;
    if (kind == READ_FLIPS || (kind >= LEAKS_TO_0 && simulated_ns() - fault->touched_ns >= LEAK_NS))
        set(words, fault->victim, fault->value);
    fault->touched_ns = simulated_ns();
}

static void after_load(guint32 *words, guint64 first, G_GNUC_UNUSED guint32 *loaded,
                       G_GNUC_UNUSED gboolean streams)
{
    const Fault *fault = fault_at[first / VECTOR_WORDS];

    if (fault && (lies_at(fault->victim, first)
                      ? kind == READ_FLIPS_AFTERWARDS
                      : kind == READ_DISTURBS && get(words, fault->other) == fault->trigger))
        set(words, fault->victim, fault->value);
}

static void after_store_to_victim(guint32 *words, Fault *fault, guint before)
{
    fault->touched_ns = simulated_ns();
    if (kind == ADDRESS)
        words[fault->other.word] = words[fault->victim.word];
    if (kind == STUCK || (kind == TRANSITION && before == fault->value) ||
        (kind == STATE_COUPLING && get(words, fault->other) == fault->trigger) ||
        (kind == WRITE_FLIPS && before == get(words, fault->victim)))
        set(words, fault->victim, fault->value);
}

static void after_store_to_other(guint32 *words, const Fault *fault, guint before)
{
    gboolean has_changed = before != fault->trigger;

    if (kind == ADDRESS)
        words[fault->victim.word] = words[fault->other.word];
    if (get(words, fault->other) != fault->trigger)
        return;
    if (kind == INVERSION_COUPLING && has_changed)
        set(words, fault->victim, !get(words, fault->victim));
    if (kind == STATE_COUPLING || kind == WRITE_DISTURBS ||
        (kind == IDEMPOTENT_COUPLING && has_changed))
        set(words, fault->victim, fault->value);
}

static void store(guint32 *words, guint64 first, const guint32 *stored,
                  G_GNUC_UNUSED gboolean streams)
{
    Fault *fault = fault_at[first / VECTOR_WORDS];
    gboolean is_victim = fault && lies_at(fault->victim, first);
    guint before = fault ? get(words, is_victim ? fault->victim : fault->other) : 0;

    memcpy(words + first, stored, sizeof(guint32[VECTOR_WORDS]));
    if (is_victim)
        after_store_to_victim(words, fault, before);
    else if (fault)
        after_store_to_other(words, fault, before);
}

static Cell pick_cell(GRand *random, guint map_cell, guint64 cell_words)
{
    return (Cell){map_cell * cell_words + g_rand_int(random) % cell_words, g_rand_int(random) % 32};
}

/* Half of the other cells lie near their victim, but none in its line, which is written as one. */
static void place_faults(GRand *random, guint64 cell_words, guint *map_cells)
{
    memset(fault_at, 0, sizeof fault_at);
    for (guint i = 0; i < MS_MAP_CELLS; i++) {
        guint other = g_rand_int(random) % (i + 1);

        map_cells[i] = other == i ? i : map_cells[other];
        map_cells[other] = i;
    }
    for (gsize i = 0; i < N_FAULTS; i++) {
        Fault *fault = &faults[i];

        *fault = (Fault){.victim = pick_cell(random, map_cells[2 * i], cell_words),
                         .trigger = g_rand_boolean(random),
                         .value = kind >= LEAKS_TO_0 ? kind == LEAKS_TO_1 : g_rand_boolean(random)};
        do
            fault->other = pick_cell(random, map_cells[2 * i + i % 2], cell_words);
        while (fault->other.word / 16 == fault->victim.word / 16);
        fault_at[fault->victim.word / VECTOR_WORDS] = fault_at[fault->other.word / VECTOR_WORDS] =
            fault;
    }
}

/* The percentage that one iteration of `patterns` reports. */
static double measure_reach(MsMemoryKind memory, Kind of_faults, const char *patterns, guint n_runs)
{
    guint64 n_vectors = memory == MS_MEMORY_RAM ? MOST_VECTORS : MOST_VECTORS / 16;
    Simulation simulation = {after_load, store, before_load,
                             .access_ns = LEAK_NS / 20 / (gint64)n_vectors};
    g_autoptr(GRand) random = g_rand_new_with_seed(of_faults);
    guint map_cells[MS_MAP_CELLS], n_found = 0;

    kind = of_faults;
    for (guint seed = 0; seed < n_runs; seed++) {
        g_autofree char *request =
            g_strdup_printf("size %uK retention " RETENTION " patterns %s seed %u",
                            (guint)n_vectors / 64, patterns, g_rand_int(random));
        g_autoptr(MsRun) run = NULL;

        place_faults(random, n_vectors * VECTOR_WORDS / MS_MAP_CELLS, map_cells);
        run = simulate(memory, &simulation, request);
        for (gsize i = 0; i < N_FAULTS; i++)
            n_found += g_array_index(run->errors->map, guint64, map_cells[2 * i]) ||
                       g_array_index(run->errors->map, guint64, map_cells[2 * i + 1]);
    }
    return 100.0 * n_found / n_runs / N_FAULTS;
}

static void test_one_iteration_finds_each_kind(gconstpointer data)
{
    Kind of_faults = GPOINTER_TO_UINT(data);
    guint n_runs = g_test_thorough() ? 80 : 5;

    for (MsMemoryKind memory = 0; memory <= MS_MEMORY_RAM; memory++) {
        double opening = measure_reach(memory, of_faults, "own-address", n_runs);
        double all = measure_reach(memory, of_faults, "all", n_runs);

        g_test_message("%s, %s: %.2f%% in the opening, %.2f%% in an iteration",
                       kind_names[of_faults], ms_memory_kind_names[memory], opening, all);
        g_assert_cmpfloat(all, >=, 99);
        if (of_faults <= ADDRESS)
            g_assert_cmpfloat(opening, ==, 100);
    }
}

/* Else the faults could be easier than they are meant to be. */
static void test_a_weaker_test_misses_them(void)
{
    for (MsMemoryKind memory = 0; memory <= MS_MEMORY_RAM; memory++) {
        g_assert_cmpfloat(measure_reach(memory, LEAKS_TO_0, "march,copy,load-steps", 1), ==, 0);
        g_assert_cmpfloat(measure_reach(memory, READ_FLIPS_AFTERWARDS, "own-address", 1), ==, 0);
        g_assert_cmpfloat(measure_reach(memory, IDEMPOTENT_COUPLING, "own-address", 1), <, 80);
        g_assert_cmpfloat(measure_reach(memory, STUCK, "random-blocks", 1), <, 80);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (Kind each = 0; each < N_KINDS; each++) {
        g_autofree char *path = g_strconcat("/reach/", kind_names[each], NULL);

        g_test_add_data_func(path, GUINT_TO_POINTER(each), test_one_iteration_finds_each_kind);
    }
    g_test_add_func("/reach/a-weaker-test-misses-them", test_a_weaker_test_misses_them);
    return g_test_run();
}
