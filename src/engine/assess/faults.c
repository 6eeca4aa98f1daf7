#include "engine/assess/faults.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

static guint count_bits(const MsErrors *errors, MsFaultKind kind)
{
    guint count = 0;

    MS_EACH_IN (const MsFault, fault, errors->faults)
        count += fault->kind == kind ? (guint)__builtin_popcountll(fault->bits) : 0;
    return count;
}

gboolean ms_errors_have_fault(const MsErrors *errors, MsFaultKind kind)
{
    return count_bits(errors, kind) > 0 && ms_errors_list_all_faults(errors);
}

static char *word_bits(MsFaultKind kind, guint count)
{
    switch (kind) {
    case MS_FAULT_STUCK:
        return g_strdup_printf(ngettext("one bit is stuck", "%u bits are stuck", count), count);
    case MS_FAULT_REPEATS:
        return g_strdup_printf(
            ngettext("one bit fails repeatedly", "%u bits fail repeatedly", count), count);
    default:
        return g_strdup_printf(ngettext("one bit was wrong once", "%u bits were wrong once", count),
                               count);
    }
}

char *ms_errors_count_faults(const MsErrors *errors)
{
    MsText bad_bits = ms_format_number((double)errors->bad_bits);
    g_autoptr(GString) kinds = g_string_new(NULL);

    if (!ms_errors_list_all_faults(errors))
        return g_strdup_printf(
            ngettext("Errors: %s bad bit", "Errors: %s bad bits", errors->bad_bits), bad_bits.text);
    for (MsFaultKind kind = MS_N_FAULT_KINDS; kind-- > 0;) {
        guint count = count_bits(errors, kind);
        g_autofree char *words = count > 0 ? word_bits(kind, count) : NULL;

        if (words)
            ms_join(kinds, ", ", words);
    }
    return g_strdup_printf(_("Errors: %s"), kinds->str);
}

GArray *ms_errors_list_bad_pages(const MsErrors *errors)
{
    GArray *pages = g_array_new(FALSE, FALSE, sizeof(guint64));

    if (!ms_errors_list_all_faults(errors))
        return pages;
    MS_EACH_IN (const MsFault, fault, errors->faults) {
        guint64 page = ms_round_down(fault->physical, MS_BAD_PAGE_BYTES);
        gboolean is_new = page > 0 && fault->kind != MS_FAULT_ONCE;

        MS_EACH (guint64, known, pages)
            is_new &= *known != page;
        if (is_new)
            g_array_append_val(pages, page);
    }
    return pages;
}
