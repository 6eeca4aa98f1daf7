/* A fault to inject, as its option spells it. */
#include "engine/memtest/memory.h"

#include "engine/base/error.h"
#include "engine/base/quantity.h"

#include <glib/gi18n.h>

#define HIGHEST_ADDRESS_BIT 47

static gboolean parse_offset(const char *text, guint64 *offset)
{
    return g_str_has_prefix(text, "0x")
               ? g_ascii_string_to_unsigned(text + 2, 16, 0, MS_LARGEST_EXACT, offset, NULL)
               : ms_parse_size(text, offset, NULL);
}

static gboolean parse_fault(const char *text, MsFault *fault, GError **error)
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
    *fault = (MsFault){TRUE, offset / 4, offset / 4, G_MAXUINT32, 0};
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
    return parse_fault(text, &(MsFault){0}, error);
}

const MsOption ms_option_inject_fault = {
    MS_KEYWORD_OPTION(TEXT, "inject-fault", N_("Inject a fault"),
                      N_("KIND:OFFSET:BIT, such as flip:1M:7"), "none"),
    .check_text = check_fault,
    .defining = TRUE,
    .rare = TRUE,
    .fleeting = TRUE,
};

gboolean ms_fault_from_options(MsFault *fault, const MsOptions *options, guint64 n_words,
                               GError **error)
{
    const char *text = ms_options_text(options, "inject-fault");

    *fault = (MsFault){0};
    if (text && !parse_fault(text, fault, error))
        return FALSE;
    if (MAX(fault->word, fault->source_word) >= n_words)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("The fault, or its alias, lies beyond the %s under test; choose a lower "
                         "offset or bit, or a larger size"),
                       ms_format_size((double)n_words * 4).text);
    return TRUE;
}
