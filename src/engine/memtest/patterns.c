#include "engine/memtest/patterns.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "kernels/gpu-shared.h"
#include "kernels/word-forms.h"

#include <glib/gi18n.h>

#define INVERTED 0xffffffffU

/* A pass over all of RAM takes seconds, so an iteration does only this much of each walk. */
#define RAM_WALK_STEPS 2

#define N_CLASSIC 13

typedef struct Pattern Pattern;
struct Pattern {
    const char *name;
    void (*add_passes)(GArray *passes, const Pattern *pattern, const MsPatternSettings *settings);
    MsPatternFamily family;
    guint32 form, count;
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
    both_ways(passes, pattern->form, settings->key);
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
    write_and_check(passes, MS_FORM_RANDOM, settings->key, 0);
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

RECIPE(retention)
{
    MsPass pass = {.form = MS_FORM_RANDOM, .value = settings->key};

    add(passes, pass, MS_PASS_WRITE);
    add(passes, pass, MS_PASS_WAIT);
    add(passes, pass, MS_PASS_CHECK);
}

/* Random words, `count` passes that check them as they go, and a last check. */
RECIPE(disturb)
{
    static const MsPassKind kinds[MS_N_FAMILIES] = {[MS_FAMILY_COPY] = MS_PASS_EXCHANGE,
                                                    [MS_FAMILY_RANDOM_ACCESS] = MS_PASS_SCATTER,
                                                    [MS_FAMILY_TURNAROUND] = MS_PASS_TURN};
    MsPassKind kind = kinds[pattern->family];
    MsPass pass = {.form = MS_FORM_RANDOM, .value = settings->key};

    add(passes, pass, MS_PASS_WRITE);
    pass.checks = pass.completes = TRUE;
    for (guint32 i = 0; i < pattern->count; i++) {
        if (kind == MS_PASS_EXCHANGE)
            pass.returns = i % 2 == 1;
        else
            pass.inversion ^= INVERTED;
        if (!pass.returns)
            pass.order = ms_mix(settings->key + i);
        add(passes, pass, kind);
    }
    add(passes, pass, MS_PASS_CHECK);
}

static const Pattern patterns[MS_N_PATTERNS] = {
    {"inversions", ones_and_zeros, MS_FAMILY_PLAIN, 0, 0, FALSE},
    {"inversions-random", keyed_both_ways, MS_FAMILY_PLAIN, MS_FORM_CONSTANT, 0, FALSE},
    {"walking-8", bit_in_every_byte, MS_FAMILY_PLAIN, 0, 8, FALSE},
    {"walking-zeros-8", walk, MS_FAMILY_PLAIN, MS_FORM_WALK_BYTES, 8, TRUE},
    {"walking-ones-8", walk, MS_FAMILY_PLAIN, MS_FORM_WALK_BYTES, 8, FALSE},
    {"walking-zeros-32", walk, MS_FAMILY_PLAIN, MS_FORM_WALK_WORDS, 32, TRUE},
    {"walking-ones-32", walk, MS_FAMILY_PLAIN, MS_FORM_WALK_WORDS, 32, FALSE},
    {"random-blocks", random_blocks, MS_FAMILY_PLAIN, 0, 0, FALSE},
    {"modulo", modulo, MS_FAMILY_MODULO, 0, 0, FALSE},
    {"logic-1", logic, MS_FAMILY_LOGIC, 0, 1, FALSE},
    {"logic-4", logic, MS_FAMILY_LOGIC, 0, 4, FALSE},
    {"logic-local-1", logic, MS_FAMILY_LOGIC, 0, 1, TRUE},
    {"logic-local-4", logic, MS_FAMILY_LOGIC, 0, 4, TRUE},
    {"own-address", keyed_both_ways, MS_FAMILY_PLAIN, MS_FORM_ADDRESS, 0, FALSE},
    {"retention", retention, MS_FAMILY_PLAIN, 0, 0, FALSE},
    {"copy", disturb, MS_FAMILY_COPY, 0, 12, FALSE},
    {"random-access", disturb, MS_FAMILY_RANDOM_ACCESS, 0, 1, FALSE},
    {"turnaround", disturb, MS_FAMILY_TURNAROUND, 0, 1, FALSE},
};

const char *ms_pattern_name(guint pattern)
{
    return patterns[pattern].name;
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

/* A CPU writes whole lines, which leaves modulo no word to guard; logic tests a GPU's cores. */
static gboolean pattern_suits(guint pattern, MsMemoryKind memory)
{
    switch (patterns[pattern].family) {
    case MS_FAMILY_PLAIN:
        return TRUE;
    case MS_FAMILY_MODULO:
    case MS_FAMILY_LOGIC:
        return memory == MS_MEMORY_DEVICE;
    default:
        return memory == MS_MEMORY_RAM;
    }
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
    return passes;
}

static guint32 find_patterns(const char *name, MsMemoryKind memory)
{
    gboolean all = g_ascii_strcasecmp(name, "all") == 0;
    guint32 found = 0;

    if (memory == MS_MEMORY_DEVICE && g_ascii_strcasecmp(name, "classic") == 0)
        return (1U << N_CLASSIC) - 1;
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
        ms_offers_add(offers, "classic", _("Classic 13"), NULL);
    for (guint i = 0; i < MS_N_PATTERNS; i++)
        if (pattern_suits(i, memory))
            ms_offers_add(offers, ms_pattern_name(i), ms_pattern_name(i), NULL);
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
        MS_OPTION(TEXT, "patterns", N_("Patterns"), N_("What to write"), "all"),                   \
        .check_text = check_##option, .offer = offer_##option, .defining = TRUE}

PATTERNS_OPTION(device_patterns, MS_MEMORY_DEVICE);
PATTERNS_OPTION(ram_patterns, MS_MEMORY_RAM);

guint32 ms_patterns_chosen(const MsOptions *options, MsMemoryKind memory)
{
    return parse_patterns(ms_options_text(options, "patterns"), memory);
}
