#include "export/limits-text.h"

#include "engine/assess/limits.h"
#include "engine/base/each.h"
#include "engine/formats/folder.h"

#include <glib/gi18n.h>

/* Takes `text`. */
static void add_comment(MsScreen *screen, const char *start, char *text)
{
    g_autofree char *taken = text;

    ms_screen_add(screen, (MsParagraph){start, "# ", .text = taken});
}

/* The unit is left to the comment, so that any reader of key files gets a plain number. */
static void add_limit(MsScreen *screen, const MsDrawnLimit *limit)
{
    gboolean is_size = ms_unit_is_size(limit->unit);
    g_autofree char *least = ms_limit_format(ms_round_significant(limit->least, 4), limit->unit);
    g_autofree char *most = ms_limit_format(ms_round_significant(limit->most, 4), limit->unit);
    g_autofree char *line =
        g_strdup_printf("%s%s = %s\n", limit->is_optional ? "#" : "", limit->key,
                        is_size ? ms_format_size_exactly((guint64)limit->value).text
                                : ms_format_number(limit->value).text);

    add_comment(screen, "# ",
                g_str_equal(least, most)
                    ? g_strdup_printf("%s: %s", limit->title, least)
                    : g_strdup_printf(_("%s: from %s to %s"), limit->title, least, most));
    if (limit->is_in_doubt)
        add_comment(screen, "# ",
                    g_strdup(_("These lie far apart, so see that every result is a good one.")));
    ms_screen_add_verbatim(screen, line);
}

static void add_section(MsScreen *screen, const MsDrawnLimits *drawn, MsBound bound)
{
    gboolean has_optional = FALSE;
    g_autofree char *heading = g_strdup_printf("\n[%s]\n", ms_bound_names[bound]);

    ms_screen_add_verbatim(screen, heading);
    MS_EACH (MsDrawnLimit, limit, drawn->limits)
        if (limit->bound == bound && !limit->is_optional)
            add_limit(screen, limit);
    MS_EACH (MsDrawnLimit, limit, drawn->limits) {
        if (limit->bound != bound || !limit->is_optional)
            continue;
        if (!has_optional) {
            ms_screen_add_gap(screen);
            add_comment(
                screen, "# ",
                g_strdup(_("These vary more between healthy machines. To use one, remove its #.")));
        }
        has_optional = TRUE;
        add_limit(screen, limit);
    }
}

void ms_drawn_limits_to_screen(const MsDrawnLimits *drawn, MsScreen *screen)
{
    guint count = drawn->good->len;

    add_comment(
        screen, MS_LIMITS_START,
        g_strdup_printf(
            ngettext("limits drawn from %u result", "limits drawn from %u results", count), count));
    add_comment(screen, "# ", g_strdup(drawn->kind));
    add_comment(screen, "# ",
                g_strdup_printf(_("Each leaves room for the figure’s margin, and %s%% more. The "
                                  "comments give what was measured."),
                                ms_format_number(drawn->tolerance_percent).text));
    MS_EACH_IN (const MsNode, node, drawn->bad)
        add_comment(screen, "# ",
                    g_strdup_printf(_("Left out: %s (%s)"), node->name,
                                    _(ms_node_states[node->state].title)));
    for (MsBound bound = 0; bound < MS_N_BOUNDS; bound++)
        add_section(screen, drawn, bound);
}

char *ms_drawn_limits_to_text(const MsDrawnLimits *drawn)
{
    MsScreen screen = {0};

    ms_drawn_limits_to_screen(drawn, &screen);
    return ms_screen_take_text(&screen);
}
