#include "export/limits-text.h"

#include "engine/assess/limits.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/formats/folder.h"
#include "engine/report/table-text.h"

#include <glib/gi18n.h>

/* Takes `text`. */
static void add_comment(GString *out, const char *start, char *text)
{
    g_autofree char *taken = text;

    ms_append_line(out, start, taken);
}

/* The unit is left to the comment, so that any reader of key files gets a plain number. */
static void add_limit(GString *out, const MsDrawnLimit *limit)
{
    gboolean is_size = ms_unit_is_size(limit->unit);
    g_autofree char *least = ms_limit_format(ms_round_significant(limit->least, 4), limit->unit);
    g_autofree char *most = ms_limit_format(ms_round_significant(limit->most, 4), limit->unit);

    add_comment(out, "# ",
                g_str_equal(least, most)
                    ? g_strdup_printf("%s: %s", limit->title, least)
                    : g_strdup_printf(_("%s: from %s to %s"), limit->title, least, most));
    if (limit->is_in_doubt)
        ms_append_line(out, "# ",
                       _("These lie far apart, so see that every result is a good one."));
    g_string_append_printf(out, "%s%s = %s\n", limit->is_optional ? "#" : "", limit->key,
                           is_size ? ms_format_size_exactly((guint64)limit->value).text
                                   : ms_format_number(limit->value).text);
}

static void add_section(GString *out, const MsDrawnLimits *drawn, MsBound bound)
{
    gboolean has_optional = FALSE;

    g_string_append_printf(out, "\n[%s]\n", ms_bound_names[bound]);
    MS_EACH (MsDrawnLimit, limit, drawn->limits)
        if (limit->bound == bound && !limit->is_optional)
            add_limit(out, limit);
    MS_EACH (MsDrawnLimit, limit, drawn->limits) {
        if (limit->bound != bound || !limit->is_optional)
            continue;
        if (!has_optional)
            ms_append_line(
                out, "\n# ",
                _("These vary more between healthy machines. To use one, remove its #."));
        has_optional = TRUE;
        add_limit(out, limit);
    }
}

char *ms_drawn_limits_to_text(const MsDrawnLimits *drawn)
{
    GString *out = g_string_new(NULL);
    guint count = drawn->good->len;

    add_comment(
        out, MS_LIMITS_START,
        g_strdup_printf(
            ngettext("limits drawn from %u result", "limits drawn from %u results", count), count));
    ms_append_line(out, "# ", drawn->kind);
    add_comment(out, "# ",
                g_strdup_printf(_("Each leaves room for the figure’s margin, and %s%% more. The "
                                  "comments give what was measured."),
                                ms_format_number(drawn->tolerance_percent).text));
    MS_EACH_IN (const MsNode, node, drawn->bad)
        add_comment(out, "# ",
                    g_strdup_printf(_("Left out: %s (%s)"), node->name,
                                    _(ms_node_states[node->state].title)));
    for (MsBound bound = 0; bound < MS_N_BOUNDS; bound++)
        add_section(out, drawn, bound);
    return g_string_free(out, FALSE);
}
