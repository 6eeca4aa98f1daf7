#include "engine/memtest/patterns.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "kernels/gpu-shared.h"
#include "kernels/word-forms.h"

#include <glib/gi18n.h>

#define INVERTED 0xffffffffU

/* RAM scrambles its data, which makes a walk's steps much alike, so an iteration does only one. */
#define RAM_WALK_STEPS 1

/* They end the table. */
#define N_CLASSIC 13

#define FOR_GPU (1U << MS_MEMORY_DEVICE)
#define FOR_RAM (1U << MS_MEMORY_RAM)
#define FOR_BOTH (FOR_GPU | FOR_RAM)

typedef struct Pattern Pattern;
struct Pattern {
    const char *name, *title;
    void (*add_passes)(GArray *passes, const Pattern *pattern, const MsPatternSettings *settings);
    guint memories;
    MsPatternFamily family;
    guint32 count, form;
    MsPassKind kind;
    gboolean variant; /* walks: zeros; logic: in local memory */
};

static void add(GArray *passes, MsPass pass, MsPassKind kind)
{
    pass.kind = kind;
    if (kind == MS_PASS_CHECK)
        pass.checks = pass.completes = TRUE;
    g_array_append_val(passes, pass);
}

static void write_and_check(GArray *passes, guint32 form, guint32 value, guint32 inversion)
{
    MsPass pass = {.form = form, .value = value, .inversion = inversion};

    add(passes, pass, MS_PASS_WRITE);
    add(passes, pass, MS_PASS_CHECK);
}

static void both_ways(GArray *passes, guint32 form, guint32 value)
{
    write_and_check(passes, form, value, 0);
    write_and_check(passes, form, value, INVERTED);
}

#define RECIPE(name)                                                                               \
    static void name(GArray *passes, G_GNUC_UNUSED const Pattern *pattern,                         \
                     G_GNUC_UNUSED const MsPatternSettings *settings)

RECIPE(ones_and_zeros)
{
    both_ways(passes, MS_FORM_CONSTANT, INVERTED);
}

RECIPE(keyed_both_ways)
{
    both_ways(passes, MS_FORM_CONSTANT, settings->key);
}

static guint32 count_steps(const Pattern *pattern, const MsPatternSettings *settings)
{
    return settings->memory == MS_MEMORY_RAM ? RAM_WALK_STEPS : pattern->count;
}

/* Each iteration goes on from where the last one ended. */
static guint32 shift_at(const Pattern *pattern, const MsPatternSettings *settings, guint32 step)
{
    return (guint32)((settings->iteration * count_steps(pattern, settings) + step) %
                     pattern->count);
}

RECIPE(bit_in_every_byte)
{
    for (guint32 step = 0; step < count_steps(pattern, settings); step++)
        both_ways(passes, MS_FORM_CONSTANT, 0x01010101U << shift_at(pattern, settings, step));
}

RECIPE(walk)
{
    for (guint32 step = 0; step < count_steps(pattern, settings); step++)
        write_and_check(passes, pattern->form, shift_at(pattern, settings, step),
                        pattern->variant ? INVERTED : 0);
}

RECIPE(random_blocks)
{
    write_and_check(passes, settings->is_for_tuning ? MS_FORM_RANDOM_VECTORS : MS_FORM_RANDOM,
                    settings->key, 0);
}

/*
 * From one offset to the next the word is inverted, as the overwrites have then already put it in
 * its places. A second lap gives each offset the other polarity. The first overwrite of an offset
 * also checks the one before, and one more follows the last offset.
 */
RECIPE(modulo)
{
    for (guint32 lap = 0; lap < 2; lap++) {
        MsPass pass = {.value = settings->key, .inversion = lap ? INVERTED : 0};

        add(passes, pass, MS_PASS_WRITE);
        for (guint32 offset = 0; offset <= settings->modulus; offset++) {
            pass.place = offset % settings->modulus;
            pass.completes = offset == settings->modulus;
            for (guint32 i = 0; i < (pass.completes ? 1 : settings->overwrites); i++) {
                pass.checks = offset > 0 && i == 0;
                add(passes, pass, MS_PASS_OVERWRITE_REST);
            }
            pass.inversion ^= INVERTED;
        }
    }
}

RECIPE(logic)
{
    MsPass pass = {.form = MS_FORM_RANDOM,
                   .value = settings->key,
                   .loops = pattern->count,
                   .in_local = pattern->variant};

    add(passes, pass, MS_PASS_LOGIC);
    add(passes, pass, MS_PASS_CHECK);
}

/* Adds a write of random words, and gives the pass that checks them. */
static MsPass start_random(GArray *passes, const MsPatternSettings *settings)
{
    MsPass pass = {.form = MS_FORM_RANDOM, .value = settings->key};

    add(passes, pass, MS_PASS_WRITE);
    pass.checks = pass.completes = TRUE;
    return pass;
}

static void invert(GArray *passes, MsPass *pass, MsPassKind kind)
{
    pass->inversion ^= INVERTED;
    add(passes, *pass, kind);
}

/* Random words, `count` passes that check them as they go, and a last check. */
RECIPE(disturb)
{
    MsPass pass = start_random(passes, settings);

    for (guint32 i = 0; i < pattern->count; i++) {
        pass.turn = i;
        pass.order = ms_mix(settings->key + i);
        invert(passes, &pass, pattern->kind);
    }
    add(passes, pass, MS_PASS_CHECK);
}

/*
 * In each state, every cell is written again and read twice. It rises and falls both before and
 * after every other.
 */
RECIPE(march)
{
    MsPass pass = start_random(passes, settings);

    for (guint i = 0; i < 2; i++) {
        add(passes, pass, MS_PASS_CHECK);
        write_and_check(passes, pass.form, pass.value, pass.inversion);
        invert(passes, &pass, MS_PASS_INVERT);
    }
    pass.descends = TRUE;
    for (guint i = 0; i < 2; i++)
        invert(passes, &pass, MS_PASS_INVERT);
    pass.descends = FALSE;
    add(passes, pass, MS_PASS_CHECK);
}

RECIPE(copy)
{
    MsPass pass = start_random(passes, settings);

    for (guint32 i = 0; i < pattern->count; i++) {
        pass.returns = i % 2 == 1;
        pass.order = ms_mix(settings->key + i / 2);
        add(passes, pass, MS_PASS_EXCHANGE);
    }
    add(passes, pass, MS_PASS_CHECK);
}

/* No one content switches every lane of all three: DDR4's bus, DDR5's and LPDDR's. */
RECIPE(bursts)
{
    MsPass pass = {.form = MS_FORM_BEATS, .value = 64};

    add(passes, pass, MS_PASS_WRITE);
    pass.checks = pass.completes = TRUE;
    for (guint32 i = 0; i < pattern->count; i++) {
        pass.value = 64U >> i;
        pass.order = ms_mix(settings->key + i);
        invert(passes, &pass, MS_PASS_BURST);
    }
    add(passes, pass, MS_PASS_CHECK);
}

/* A CPU's threads keep their own rhythm within a pass. A GPU stops between passes. */
RECIPE(load_steps)
{
    const double gaps[] = {0.001, 0.003, 0.01, 0.03, 0.1};
    MsPass pass;

    if (settings->memory == MS_MEMORY_RAM) {
        disturb(passes, pattern, settings);
        return;
    }
    pass = start_random(passes, settings);
    for (gsize i = 0; i < G_N_ELEMENTS(gaps); i++) {
        gboolean rests = i == 0 && settings->rest_seconds > 0;

        add(passes, (MsPass){.seconds = rests ? settings->rest_seconds : gaps[i], .is_rest = rests},
            MS_PASS_IDLE);
        invert(passes, &pass, MS_PASS_INVERT);
    }
    add(passes, pass, MS_PASS_CHECK);
}

/* Each half is held in both polarities, while the other is kept busy. */
RECIPE(retention)
{
    guint64 middle = ms_round_down(settings->n_words / 2, settings->granule_words);
    const MsWordRange halves[2] = {{0, middle}, {middle, settings->n_words}};
    MsPass held = start_random(passes, settings);
    MsPass load = {.form = held.form, .value = held.value, .seconds = settings->retention_seconds};

    for (guint half = middle == 0; half < 2; half++) {
        held.range = halves[half];
        load.range = halves[!half];
        for (guint polarity = 0; polarity < 2; polarity++) {
            add(passes, load, middle == 0 ? MS_PASS_IDLE : MS_PASS_KEEP_BUSY);
            invert(passes, &held, MS_PASS_INVERT);
        }
    }
    held.range = (MsWordRange){0};
    add(passes, held, MS_PASS_CHECK);
}

/*
 * A test may be stopped at any moment, so what finds the most for its time comes first: dead cells
 * and wrong addresses, then cells that disturb each other, then what stresses the bus.
 */
static const Pattern patterns[MS_N_PATTERNS] = {
    {"own-address", N_("Own address"), disturb, FOR_BOTH, MS_FAMILY_PLAIN, .count = 2,
     .kind = MS_PASS_INVERT},
    {"march", N_("March up and down"), march, FOR_BOTH, .family = MS_FAMILY_PLAIN},
    {"copy", N_("Block copies"), copy, FOR_BOTH, MS_FAMILY_COPY, .count = 8},
    {"bursts", N_("Bursts on the bus"), bursts, FOR_RAM, MS_FAMILY_BURSTS, .count = 3},
    {"hand-over", N_("Hand-over between cores"), disturb, FOR_RAM, MS_FAMILY_HAND_OVER, .count = 2,
     .kind = MS_PASS_HAND_OVER},
    {"load-steps", N_("Sudden changes of load"), load_steps, FOR_BOTH, MS_FAMILY_LOAD_STEPS,
     .count = 2, .kind = MS_PASS_STEP_LOAD},
    {"strides", N_("Long strides"), disturb, FOR_RAM, MS_FAMILY_STRIDES, .count = 1,
     .kind = MS_PASS_STRIDE},
    {"turnaround", N_("Reads and writes by turns"), disturb, FOR_RAM, MS_FAMILY_TURNAROUND,
     .count = 1, .kind = MS_PASS_TURN},
    {"retention", N_("Data left alone"), retention, FOR_BOTH, .family = MS_FAMILY_PLAIN},
    {"random-access", N_("Random access"), disturb, FOR_RAM, MS_FAMILY_RANDOM_ACCESS, .count = 1,
     .kind = MS_PASS_SCATTER},
    {"inversions", N_("Ones, then zeros"), ones_and_zeros, FOR_BOTH, .family = MS_FAMILY_PLAIN},
    {"inversions-random", N_("Random word, then its inverse"), keyed_both_ways, FOR_BOTH,
     .family = MS_FAMILY_PLAIN},
    {"walking-8", N_("One bit in every byte"), bit_in_every_byte, FOR_BOTH, MS_FAMILY_PLAIN,
     .count = 8},
    {"walking-zeros-8", N_("Walking zeros, 8-bit"), walk, FOR_BOTH, MS_FAMILY_PLAIN, 8,
     MS_FORM_WALK_BYTES, .variant = TRUE},
    {"walking-ones-8", N_("Walking ones, 8-bit"), walk, FOR_BOTH, MS_FAMILY_PLAIN, 8,
     .form = MS_FORM_WALK_BYTES},
    {"walking-zeros-32", N_("Walking zeros, 32-bit"), walk, FOR_BOTH, MS_FAMILY_PLAIN, 32,
     MS_FORM_WALK_WORDS, .variant = TRUE},
    {"walking-ones-32", N_("Walking ones, 32-bit"), walk, FOR_BOTH, MS_FAMILY_PLAIN, 32,
     .form = MS_FORM_WALK_WORDS},
    {"random-blocks", N_("Random data"), random_blocks, FOR_BOTH, .family = MS_FAMILY_PLAIN},
    /* A CPU writes whole lines, which leaves modulo no word to guard; logic tests a GPU's cores. */
    {"modulo", N_("Modulo"), modulo, FOR_GPU, .family = MS_FAMILY_MODULO},
    {"logic-1", N_("Logic, short"), logic, FOR_GPU, MS_FAMILY_LOGIC, .count = 1},
    {"logic-4", N_("Logic, long"), logic, FOR_GPU, MS_FAMILY_LOGIC, .count = 4},
    {"logic-local-1", N_("Logic in local memory, short"), logic, FOR_GPU, MS_FAMILY_LOGIC, 1,
     .variant = TRUE},
    {"logic-local-4", N_("Logic in local memory, long"), logic, FOR_GPU, MS_FAMILY_LOGIC, 4,
     .variant = TRUE},
};

const char *ms_pattern_name(guint pattern)
{
    return patterns[pattern].name;
}

const char *ms_pattern_title(const char *name)
{
    for (guint i = 0; i < MS_N_PATTERNS; i++)
        if (g_strcmp0(patterns[i].name, name) == 0)
            return _(patterns[i].title);
    return name;
}

MsPatternFamily ms_pattern_family(guint pattern)
{
    return patterns[pattern].family;
}

/* A GPU's passes are timed in batches, and so cannot be told apart. */
MsPatternFamily ms_pass_family(guint pattern, const MsPass *pass, MsMemoryKind memory)
{
    gboolean is_plain = pass->kind == MS_PASS_WRITE || pass->kind == MS_PASS_CHECK;

    return is_plain && memory == MS_MEMORY_RAM ? MS_FAMILY_PLAIN : ms_pattern_family(pattern);
}

static gboolean pattern_suits(guint pattern, MsMemoryKind memory)
{
    return (patterns[pattern].memories >> memory & 1) != 0;
}

/* RAM compares what a write replaces, so a check just before a write needs no pass of its own. */
static void fold_checks_into_writes(GArray *passes)
{
    for (guint i = passes->len - 1; i > 0; i--) {
        MsPass *pass = &g_array_index(passes, MsPass, i);

        if (pass->kind == MS_PASS_WRITE && pass[-1].kind == MS_PASS_CHECK) {
            pass->checks = pass->completes = TRUE;
            g_array_remove_index(passes, i - 1);
        }
    }
}

GArray *ms_pattern_passes(guint pattern, const MsPatternSettings *settings)
{
    GArray *passes = g_array_new(FALSE, FALSE, sizeof(MsPass));

    patterns[pattern].add_passes(passes, &patterns[pattern], settings);
    if (settings->memory == MS_MEMORY_RAM)
        fold_checks_into_writes(passes);
    for (guint i = 0; i < passes->len; i++) {
        MsWordRange *range = &g_array_index(passes, MsPass, i).range;

        if (range->end == 0)
            range->end = settings->n_words;
    }
    return passes;
}

double ms_pattern_count_waits(const GArray *passes)
{
    double seconds = 0;

    MS_EACH (MsPass, pass, passes)
        seconds += pass->seconds;
    return seconds;
}

static guint32 find_patterns(const char *name, MsMemoryKind memory)
{
    gboolean all = g_ascii_strcasecmp(name, "all") == 0;
    guint32 found = 0;

    if (memory == MS_MEMORY_DEVICE && g_ascii_strcasecmp(name, "classic") == 0)
        return ((1U << N_CLASSIC) - 1) << (MS_N_PATTERNS - N_CLASSIC);
    for (guint i = 0; i < MS_N_PATTERNS; i++)
        if (pattern_suits(i, memory) && (all || g_ascii_strcasecmp(name, ms_pattern_name(i)) == 0))
            found |= 1U << i;
    return found;
}

/* 0 unless every name is known. */
static guint32 parse_patterns(const char *text, MsMemoryKind memory)
{
    g_auto(GStrv) names = g_strsplit_set(text, ",; ", -1);
    guint32 chosen = 0;

    for (char **name = names; *name; name++) {
        if (**name && !find_patterns(*name, memory))
            return 0;
        chosen |= find_patterns(*name, memory);
    }
    return chosen;
}

static void offer_patterns(GPtrArray *offers, MsMemoryKind memory)
{
    ms_offers_add(offers, "all", _("All"), NULL);
    if (memory == MS_MEMORY_DEVICE)
        ms_offers_add(offers, "classic", _("The 13 classic ones"), NULL);
    for (guint i = 0; i < MS_N_PATTERNS; i++)
        if (pattern_suits(i, memory))
            ms_offers_add(offers, patterns[i].name, _(patterns[i].title), NULL);
}

static gboolean check_patterns(const char *text, MsMemoryKind memory, GError **error)
{
    g_autoptr(GPtrArray) offers = ms_offers_new();
    g_autoptr(GString) known = g_string_new(NULL);

    offer_patterns(offers, memory);
    MS_EACH_IN (const MsOffer, offer, offers)
        ms_join(known, ", ", offer->value);
    return parse_patterns(text, memory) ||
           ms_fail(error, MS_ERROR_USAGE, _("“%s” is not a list of patterns; choose from %s"), text,
                   known->str);
}

#define PATTERNS_OPTION(option, memory)                                                            \
    static gboolean check_##option(const char *text, GError **error)                               \
    {                                                                                              \
        return check_patterns(text, (memory), error);                                              \
    }                                                                                              \
    static void offer_##option(GPtrArray *offers)                                                  \
    {                                                                                              \
        offer_patterns(offers, (memory));                                                          \
    }                                                                                              \
    const MsOption ms_option_##option = {                                                          \
        MS_OPTION(TEXT, "patterns", N_("Patterns"), N_("The data to write and read back"), "all"), \
        .check_text = check_##option, .offer = offer_##option, .defining = TRUE}

PATTERNS_OPTION(device_patterns, MS_MEMORY_DEVICE);
PATTERNS_OPTION(ram_patterns, MS_MEMORY_RAM);

guint32 ms_patterns_chosen(const MsOptions *options, MsMemoryKind memory)
{
    /* Random words cannot be compressed, switch half the lanes at every beat, and are new each lap.
     */
    return parse_patterns(
        options->test->has_steps ? "random-blocks" : ms_options_text(options, "patterns"), memory);
}
