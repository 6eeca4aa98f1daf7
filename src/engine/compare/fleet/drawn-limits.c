#include "engine/compare/fleet/drawn-limits.h"

#include "engine/assess/figure-keys.h"
#include "engine/assess/fittings.h"
#include "engine/base/each.h"
#include "engine/base/error.h"

#include <glib/gi18n.h>
#include <math.h>

#define DIGITS 3
/* Results that lie further apart than this factor are hardly all good, which the file says. */
#define WIDEST_AGREEMENT 1.5

static double round_away(double value, gboolean is_upwards)
{
    double step = pow(10, floor(log10(value)) - (DIGITS - 1));

    return ms_round_significant((is_upwards ? ceil(value / step) : floor(value / step)) * step,
                                DIGITS + 1);
}

static void observe(MsDrawnLimit *limit, double value)
{
    limit->least = fmin(limit->least, value);
    limit->most = fmax(limit->most, value);
}

/* Only what every machine tells, and what all agree on if the number must be exact. */
static void draw_fitting(MsDrawnLimits *drawn, const MsFitting *fitting)
{
    MsDrawnLimit limit = {MS_BOUND_EXPECT, fitting->key, fitting->unit, _(fitting->title),
                          .least = INFINITY};

    MS_EACH_IN (const MsNode, node, drawn->good) {
        guint count = 0;

        MS_EACH (MsReading, reading, node->fittings) {
            if (reading->key == fitting->key && isfinite(reading->high)) {
                observe(&limit, reading->value);
                count++;
            }
        }
        if (count < (fitting->is_of_each_gpu ? MAX(node->devices->len, 1) : 1))
            return;
    }
    limit.value = limit.least;
    if (ms_unit_is_size(fitting->unit))
        limit.value = (double)ms_round_down((guint64)limit.least,
                                            limit.least >= 16 * MS_GIB ? MS_GIB : MS_MIB);
    limit.is_optional = fitting->is_exact && limit.least != limit.most;
    g_array_append_val(drawn->limits, limit);
}

/*
 * A repeat lies within one margin of a result, and is itself judged by the far end of its own. So
 * the limit is two margins beyond the middle of them all, and at least one beyond each.
 */
static double find_reach(const MsPeerFigure *each, double sign)
{
    const MsKeyFigure *figure = &each->figure;
    double doubt = figure->is_in_doubt ? log(MS_FACTOR_IF_IN_DOUBT) : 0;

    return doubt + fmax(sign * log(figure->value) + figure->margin,
                        sign * log(each->peers->median) + 2 * each->peers->margin);
}

static void draw_figure(MsDrawnLimits *drawn, const MsKeyFigure *first)
{
    gboolean is_ceiling = first->better == MS_BETTER_LOWER;
    double sign = is_ceiling ? 1 : -1, reach = -INFINITY;
    MsDrawnLimit limit = {is_ceiling ? MS_BOUND_AT_MOST : MS_BOUND_AT_LEAST,
                          first->key,
                          first->unit,
                          first->title,
                          .least = INFINITY,
                          .is_optional = first->is_of_cache};

    MS_EACH_IN (const MsNode, node, drawn->good) {
        guint count = 0;

        MS_EACH (MsPeerFigure, each, node->figures) {
            if (each->figure.key == first->key) {
                observe(&limit, each->figure.value);
                reach = fmax(reach, find_reach(each, sign));
                count++;
            }
        }
        if (count == 0)
            return;
        /* A card that was not measured would leave the limit unchecked. */
        limit.is_optional |= first->device >= 0 && count < node->devices->len;
    }
    limit.is_in_doubt = !first->is_of_cache && limit.most > WIDEST_AGREEMENT * limit.least;
    limit.value = exp(sign * reach) * (1 + sign * drawn->tolerance_percent / 100);
    limit.value = limit.value > 0 ? round_away(limit.value, is_ceiling) : 0;
    g_array_append_val(drawn->limits, limit);
}

static gboolean is_good(const MsNode *node)
{
    return !node->refusal && node->machine && node->state > MS_NODE_UNDECIDED &&
           node->state != MS_NODE_IN_DOUBT;
}

static gboolean sort_out(MsDrawnLimits *drawn, const MsFleet *fleet, GError **error)
{
    MS_EACH_IN (MsNode, node, fleet->nodes) {
        g_autofree char *kind = is_good(node) ? ms_node_name_kind(node) : NULL;

        if (node->state == MS_NODE_UNREADABLE)
            return ms_fail(error, MS_ERROR_BAD_FILE, "%s", node->refusal);
        if (kind && drawn->kind && !g_str_equal(kind, drawn->kind))
            return ms_fail(error, MS_ERROR_USAGE,
                           _("These results are of unlike machines, such as “%s” and “%s”; draw a "
                             "file for each kind"),
                           drawn->kind, kind);
        if (node->state != MS_NODE_LEFT_OUT)
            g_ptr_array_add(kind ? drawn->good : drawn->bad, node);
        if (!drawn->kind)
            drawn->kind = g_steal_pointer(&kind);
    }
    return drawn->good->len > 0 || ms_fail(error, MS_ERROR_USAGE,
                                           _("No result here is whole, free of faults and saved as "
                                             "JSON; “memscope-cli fleet” says why"));
}

MsDrawnLimits *ms_limits_draw(const MsFleet *fleet, GError **error)
{
    g_autoptr(MsDrawnLimits) drawn = g_new(MsDrawnLimits, 1);
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);

    *drawn = (MsDrawnLimits){NULL, fleet->tolerance_percent, g_ptr_array_new(), g_ptr_array_new(),
                             g_array_new(FALSE, FALSE, sizeof(MsDrawnLimit))};
    if (!sort_out(drawn, fleet, error))
        return NULL;
    for (const MsFitting *fitting = ms_fittings; fitting->key; fitting++)
        draw_fitting(drawn, fitting);
    MS_EACH (MsPeerFigure, each, ((const MsNode *)drawn->good->pdata[0])->figures)
        if (g_hash_table_add(keys, (gpointer)each->figure.key) &&
            ms_tests_foresee_figure(each->figure.key).unit)
            draw_figure(drawn, &each->figure);
    return g_steal_pointer(&drawn);
}

void ms_drawn_limits_free(MsDrawnLimits *drawn)
{
    g_free(drawn->kind);
    g_ptr_array_unref(drawn->good);
    g_ptr_array_unref(drawn->bad);
    g_array_unref(drawn->limits);
    g_free(drawn);
}
