/* The options of a test for memory errors, among them the fault to inject. */
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/memtest/soak.h"

#include <glib/gi18n.h>
#include <math.h>

#define HIGHEST_ADDRESS_BIT 47

static gboolean parse_offset(const char *text, guint64 *offset)
{
    return g_str_has_prefix(text, "0x") ? ms_parse_hex(text, MS_LARGEST_EXACT, offset)
                                        : ms_parse_size(text, offset, NULL);
}

static gboolean parse_fault(const char *text, MsAlteration *fault, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_auto(GStrv) parts = g_regex_split_simple("\\s*:\\s*", lower, 0, 0);
    gboolean complete = g_strv_length(parts) == 3,
             alias = complete && g_str_equal(parts[0], "alias");
    guint64 offset, bit;

    if (!complete ||
        !g_strv_contains((const char *const[]){"stuck-0", "stuck-1", "flip", "alias", NULL},
                         parts[0]) ||
        !parse_offset(parts[1], &offset) ||
        !g_ascii_string_to_unsigned(parts[2], 10, alias ? 2 : 0, alias ? HIGHEST_ADDRESS_BIT : 31,
                                    &bit, NULL))
        return ms_fail(error, MS_ERROR_USAGE,
                       _("“%s” is not a fault; write KIND:OFFSET:BIT, such as flip:1M:7, with "
                         "stuck-0, stuck-1 or "
                         "flip and a bit from 0 to 31, or alias and an address bit from 2 up"),
                       text);
    *fault = (MsAlteration){offset / 4, offset / 4, G_MAXUINT32, 0};
    if (alias)
        fault->source_word ^= (guint64)1 << (bit - 2);
    if (g_str_has_prefix(parts[0], "stuck"))
        fault->keep ^= 1U << bit;
    if (!alias && !g_str_equal(parts[0], "stuck-0"))
        fault->toggle = 1U << bit;
    return TRUE;
}

static gboolean check_fault(const char *text, GError **error)
{
    return parse_fault(text, &(MsAlteration){0}, error);
}

const MsOption ms_option_inject_fault = {
    MS_KEYWORD_OPTION(TEXT, "inject-fault", N_("Inject a fault"),
                      N_("Fakes an error, to try the test: KIND:OFFSET:BIT, as in flip:1M:7"),
                      "none"),
    .check_text = check_fault,
    .defining = TRUE,
    .rare = TRUE,
    .fleeting = TRUE,
};

gboolean ms_injection_from_options(MsInjection *injection, const MsOptions *options,
                                   guint64 n_words, GError **error)
{
    const char *text = ms_options_text(options, "inject-fault");
    MsAlteration *fault = &injection->alteration;

    *injection = (MsInjection){.wanted = text != NULL};
    if (text && !parse_fault(text, fault, error))
        return FALSE;
    if (MAX(fault->word, fault->source_word) >= n_words)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("The fault, or its alias, lies beyond the %s under test; choose a lower "
                         "offset or bit, or a larger size"),
                       ms_format_size((double)n_words * 4).text);
    return TRUE;
}

static void suggest_durations(GPtrArray *offers)
{
    ms_offers_add(offers, "5 min", _("5 minutes"), NULL);
    ms_offers_add(offers, "1 h", _("1 hour"), NULL);
    ms_offers_add(offers, "8 h", _("8 hours"), NULL);
    ms_offers_add(offers, "forever", _("Until stopped"), NULL);
}

const MsOption ms_option_soak_duration = {
    MS_KEYWORD_OPTION(DURATION, "duration", N_("Duration"),
                      N_("A quick test runs each pattern once"), "auto"),
    .other_keyword = "forever", .max = 366 * 86400, .suggest = suggest_durations};

/* Other memory testers count in megabytes, so a small size needs its unit. */
const MsOption ms_option_soak_size = {
    MS_KEYWORD_OPTION(SIZE, "size", N_("Size"),
                      N_("Such as 4 GiB; otherwise all that is safe to take"), "auto"),
    .min = 4 * MS_KIB, .small_needs_unit = TRUE};

const MsOption ms_option_iterations = {
    MS_KEYWORD_OPTION(COUNT, "iterations", N_("Iterations"),
                      N_("How many times to run all the patterns"), "auto"),
    .min = 1,
    .max = G_MAXINT,
    .rare = TRUE,
};

const MsOption ms_option_stop_after = {MS_KEYWORD_OPTION(COUNT, "stop-after", N_("Stop after"),
                                                         N_("How many wrong words end the test"),
                                                         "never"),
                                       .min = 1, .max = G_MAXINT, .rare = TRUE};

const MsOption ms_option_retention = {
    MS_OPTION(DURATION, "retention", N_("Retention"),
              N_("How long data must hold while it is left alone"), "2s"),
    .max = 86400, .defining = TRUE, .rare = TRUE};

/* Long enough for a GeForce or Radeon to go down to its lowest clocks. */
const MsOption ms_option_rest = {
    MS_OPTION(DURATION, "rest", N_("Rest"),
              N_("How long a GPU now and then idles, so that its clocks drop"), "15s"),
    .max = 86400, .incidental = TRUE, .rare = TRUE};

const MsOption ms_option_fill_within = {
    MS_KEYWORD_OPTION(DURATION, "fill-within", N_("Fill within"),
                      N_("Time allowed for taking the memory, such as 30 s"), "forever"),
    .max = 366 * 86400, .incidental = TRUE, .rare = TRUE};

const MsOption ms_option_modulus = {MS_OPTION(COUNT, "modulus", N_("Modulus"),
                                              N_("The modulo pattern guards one word in this many"),
                                              "20"),
                                    .min = 2, .max = 1024, .defining = TRUE, .rare = TRUE};

const MsOption ms_option_overwrites = {
    MS_OPTION(COUNT, "overwrites", N_("Overwrites"),
              N_("How often the modulo pattern overwrites the other words"), "2"),
    .min = 1, .max = 100, .defining = TRUE, .rare = TRUE};

const MsOption ms_option_lcg_period = {
    MS_OPTION(COUNT, "lcg-period", N_("Logic period"),
              N_("Steps of arithmetic in the logic patterns; a power of two"), "1024"),
    .min = 2, .max = 65536, .defining = TRUE, .rare = TRUE};

/* A test has no verdict until its first pattern is through. */
static gboolean check_duration(const MsOptions *options, GError **error)
{
    MsPatternSettings settings = {.memory = options->test->part == MS_PART_RAM ? MS_MEMORY_RAM
                                                                               : MS_MEMORY_DEVICE,
                                  .retention_seconds = ms_options_seconds(options, "retention", 0),
                                  .modulus = 2,
                                  .n_words = 2,
                                  .granule_words = 1};
    guint first = (guint)g_bit_nth_lsf(ms_patterns_chosen(options, settings.memory), -1);
    g_autoptr(GArray) passes = ms_pattern_passes(first, &settings);
    double waits = ms_pattern_count_waits(passes);

    return waits == 0 || ms_options_seconds(options, "duration", INFINITY) > waits ||
           ms_fail(error, MS_ERROR_USAGE,
                   _("The pattern “%s” waits for %s in all; choose a longer duration"),
                   ms_pattern_name(first), ms_format_duration(waits).text);
}

gboolean ms_soak_check(const MsOptions *options, GError **error)
{
    guint64 period = ms_options_number(options, "lcg-period", 0);
    guint64 most_words = ms_options_number(options, "size", G_MAXUINT64) / 4;

    if (period & (period - 1))
        return ms_fail(error, MS_ERROR_USAGE,
                       _("The generator’s period is a power of two, such as 1024"));
    return check_duration(options, error) &&
           ms_injection_from_options(&(MsInjection){0}, options, most_words, error);
}

void ms_soak_describe(const MsOptions *options, GString *label)
{
    gboolean has_chosen = !options->test->has_steps && !ms_options_is_default(options, "patterns");
    g_auto(GStrv) names =
        g_strsplit_set(has_chosen ? ms_options_text(options, "patterns") : "", ",; ", -1);

    for (char **name = names; *name; name++)
        if (**name)
            ms_join(label, ", ", ms_pattern_title(*name));
    if (ms_options_text(options, "inject-fault"))
        ms_join(label, ", ", _("fault injected"));
}
