#include "engine/report/fleet-spreads.h"

#include "engine/base/each.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>
#include <math.h>

/* Each takes a tenth of a second to draw. */
#define MOST_KINDS 20

typedef struct {
    char *name;
    GPtrArray *nodes;
} Kind;

static void free_kind(gpointer data)
{
    Kind *kind = data;

    g_free(kind->name);
    g_ptr_array_unref(kind->nodes);
    g_free(kind);
}

static int put_commonest_first(gconstpointer a, gconstpointer b)
{
    return (int)(*(Kind *const *)b)->nodes->len - (int)(*(Kind *const *)a)->nodes->len;
}

static GPtrArray *list_kinds(const MsFleet *fleet)
{
    GPtrArray *kinds = g_ptr_array_new_with_free_func(free_kind);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

    MS_EACH_IN (MsNode, node, fleet->nodes) {
        g_autofree char *name = node->figures->len > 0 ? ms_node_name_kind(node) : NULL;
        Kind *kind = name ? g_hash_table_lookup(by_name, name) : NULL;

        if (name && !kind) {
            kind = g_new(Kind, 1);
            *kind = (Kind){g_steal_pointer(&name), g_ptr_array_new()};
            g_hash_table_insert(by_name, kind->name, kind);
            g_ptr_array_add(kinds, kind);
        }
        if (kind)
            g_ptr_array_add(kind->nodes, node);
    }
    g_ptr_array_sort(kinds, put_commonest_first);
    return kinds;
}

static void clear_outlier(gpointer outlier)
{
    g_free(((MsOutlier *)outlier)->name);
}

static void free_spread(gpointer data)
{
    MsSpread *spread = data;

    g_free(spread->title);
    g_free(spread->in_words);
    g_array_unref(spread->values);
    g_array_unref(spread->outliers);
    g_free(spread);
}

static MsSpread *new_spread(const MsFleet *fleet, const MsPeerFigure *each)
{
    MsSpread *spread = g_new(MsSpread, 1);

    *spread = (MsSpread){
        g_strdup_printf("%s, %s", each->figure.title, _(each->figure.unit)),
        NULL,
        g_array_new(FALSE, FALSE, sizeof(double)),
        g_array_new(FALSE, FALSE, sizeof(MsOutlier)),
        each->peers->median,
        NAN,
        NAN,
        each->peers->are_enough ? ms_peer_figure_limit(each, fleet->tolerance_percent) : NAN};
    g_array_set_clear_func(spread->outliers, clear_outlier);
    return spread;
}

static void add_value(MsSpread *spread, const MsNode *node, const MsPeerFigure *each)
{
    gboolean is_out = each->standing == MS_STANDING_ODD;

    MS_EACH (MsLimitCheck, check, node->checks) {
        if (check->device != each->figure.device ||
            g_ascii_strcasecmp(check->key, each->figure.key) != 0)
            continue;
        *(check->bound == MS_BOUND_AT_MOST ? &spread->ceiling : &spread->floor) = check->limit;
        is_out |= check->state == MS_STATE_FAULTY;
    }
    if (is_out)
        g_array_append_vals(spread->outliers,
                            &(MsOutlier){each->figure.value, ms_public_line(node->name)}, 1);
    else
        g_array_append_val(spread->values, each->figure.value);
}

static int put_furthest_first(gconstpointer a, gconstpointer b, gpointer median)
{
    double one = fabs(((const MsOutlier *)a)->value - *(double *)median);
    double other = fabs(((const MsOutlier *)b)->value - *(double *)median);

    return (one < other) - (one > other);
}

static void finish(MsSpread *spread)
{
    g_array_sort_with_data(spread->outliers, put_furthest_first, &spread->median);
    spread->in_words =
        g_strdup_printf(_("%s. Median: %s. Odd or beyond a limit: %u of %u."), spread->title,
                        ms_format_figure(spread->median).text, spread->outliers->len,
                        spread->outliers->len + spread->values->len);
}

/* The memories come before the caches. A cache's size is no key figure. */
static GPtrArray *list_spreads(const MsFleet *fleet, const Kind *kind)
{
    GPtrArray *spreads = g_ptr_array_new_with_free_func(free_spread);
    GPtrArray *of_caches = g_ptr_array_new();
    g_autoptr(GHashTable) by_set = g_hash_table_new(NULL, NULL);

    MS_EACH_IN (const MsNode, node, kind->nodes) {
        MS_EACH (MsPeerFigure, each, node->figures) {
            MsSpread *spread = g_hash_table_lookup(by_set, each->set);

            if (!each->hardware || (!spread && ms_unit_find(each->figure.unit) == &ms_unit_bytes))
                continue;
            if (!spread) {
                spread = new_spread(fleet, each);
                g_hash_table_insert(by_set, (gpointer)each->set, spread);
                g_ptr_array_add(each->figure.is_of_cache ? of_caches : spreads, spread);
            }
            add_value(spread, node, each);
        }
    }
    g_ptr_array_extend_and_steal(spreads, of_caches);
    MS_EACH_IN (MsSpread, spread, spreads)
        finish(spread);
    return spreads;
}

void ms_report_add_spreads(MsReport *report, const MsFleet *fleet)
{
    g_autoptr(GPtrArray) kinds = list_kinds(fleet);

    if (kinds->len > 0)
        ms_report_add_text(
            report, MS_SECTION_PLOTS,
            _("Bars count the machines, or their GPUs, at each value. Beyond an amber line one is "
              "odd, and beyond a red line it breaks a limit. Each that does is a red dot."));
    for (guint i = 0; i < MIN(kinds->len, MOST_KINDS); i++) {
        const Kind *kind = kinds->pdata[i];
        g_autofree char *heading =
            g_strdup_printf(ngettext("%s (%u node)", "%s (%u nodes)", kind->nodes->len), kind->name,
                            kind->nodes->len);

        ms_report_add_heading(report, MS_SECTION_PLOTS, heading);
        ms_report_take_spreads(report, list_spreads(fleet, kind));
    }
    if (kinds->len > MOST_KINDS)
        ms_report_add_text(report, MS_SECTION_PLOTS,
                           _("The rarer kinds of machine are not drawn."));
}
