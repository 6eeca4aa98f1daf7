#include "engine/report/fleet-remarks.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/compare/fleet/peers.h"
#include "engine/compare/machine-changes.h"
#include "engine/report/before-after.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_FIGURES_TOLD 3

static void clear_remark(gpointer data)
{
    MsNodeRemark *remark = data;

    g_free(remark->text);
    g_free(remark->advice);
}

static void add(GArray *remarks, MsTone tone, const char *text, const char *advice)
{
    g_array_append_vals(remarks, &(MsNodeRemark){tone, g_strdup(text), g_strdup(advice)}, 1);
}

MsText ms_key_figure_format_percent(const MsKeyFigure *figure)
{
    double percent = round(ms_key_figure_percent(figure));
    MsText text;

    g_snprintf(text.text, sizeof text.text, "%c%.0f%%", percent < 0 ? '-' : '+', fabs(percent));
    return text;
}

static int compare_distances(gconstpointer a, gconstpointer b)
{
    double first = fabs(ms_key_figure_percent(*(MsKeyFigure *const *)a));
    double second = fabs(ms_key_figure_percent(*(MsKeyFigure *const *)b));

    return (first < second) - (first > second);
}

static void append_figure(GString *text, const MsNode *node, const MsKeyFigure *figure)
{
    g_string_append_printf(text, " %s", figure->title);
    if (figure->device_index >= 0 && node->devices->len > 1)
        g_string_append_printf(text, " (#%" G_GINT64_FORMAT ")", figure->device_index);
    g_string_append_printf(
        text, _(": %s %s against %s (%s)."), ms_format_figure(figure->value).text, figure->unit,
        ms_format_figure(figure->peers.median).text, ms_key_figure_format_percent(figure).text);
}

static void add_figures(GArray *remarks, const MsNode *node, MsStanding standing, MsTone tone,
                        const char *opening, const char *advice)
{
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(opening);

    MS_EACH (MsKeyFigure, figure, node->figures)
        if (figure->standing == standing)
            g_ptr_array_add(figures, (gpointer)figure);
    g_ptr_array_sort(figures, compare_distances);
    for (guint i = 0; i < MIN(figures->len, MOST_FIGURES_TOLD); i++)
        append_figure(text, node, figures->pdata[i]);
    if (figures->len > MOST_FIGURES_TOLD) {
        guint more = figures->len - MOST_FIGURES_TOLD;

        g_string_append_printf(
            text, ngettext(" So is %u more figure.", " So are %u more figures.", more), more);
    }
    if (figures->len > 0)
        add(remarks, tone, text->str, advice);
}

static void add_findings(GArray *remarks, const MsNode *node, MsSeverity severity, MsTone tone)
{
    MS_EACH_IN (const MsRemark, finding, node->findings) {
        const char *text = finding->text ? finding->text : finding->code;

        if (finding->severity == severity && text)
            add(remarks, tone, text, finding->advice);
    }
}

static void add_why_not_judged(GArray *remarks, const MsNode *node)
{
    gboolean lacks_machine = FALSE, lacks_peers = FALSE;

    MS_EACH (MsKeyFigure, figure, node->figures) {
        lacks_machine |= !figure->machine;
        lacks_peers |= figure->machine && figure->peers.count < MS_LEAST_PEERS;
    }
    if (lacks_machine)
        add(remarks, MS_TONE_PLAIN, _("The file does not say which machine it is from."),
            _("Save results as JSON."));
    else if (lacks_peers)
        add(remarks, MS_TONE_PLAIN,
            ms_node_is_judged(node) ? _("Too few like machines to judge some of the figures.")
                                    : _("Too few like machines to judge the figures."),
            _("It takes three with the same processor, GPU, options and method version."));
    else if (node->figures->len == 0 && node->outcomes->len == 0)
        add(remarks, MS_TONE_PLAIN, _("The file holds no figure that this release can judge."),
            NULL);
}

static void add_disagreement(GArray *remarks, const MsNode *node)
{
    g_autoptr(GString) titles = g_string_new(NULL);
    g_autofree char *text = NULL;

    MS_EACH (MsKeyFigure, figure, node->figures)
        if (ms_peers_disagree(&figure->peers) && !strstr(titles->str, figure->title))
            ms_join(titles, "; ", figure->title);
    if (titles->len == 0)
        return;
    text = g_strdup_printf(
        _("Like machines disagree so widely that half the speed would pass in: %s."), titles->str);
    add(remarks, MS_TONE_PLAIN, text, _("Measure again while they are idle, or add more of them."));
}

GArray *ms_node_list_remarks(const MsNode *node)
{
    GArray *remarks = g_array_new(FALSE, FALSE, sizeof(MsNodeRemark));

    g_array_set_clear_func(remarks, clear_remark);
    if (node->refusal) {
        add(remarks, node->state == MS_NODE_LEFT_OUT ? MS_TONE_QUIET : MS_TONE_WARNING,
            node->refusal, NULL);
        return remarks;
    }
    MS_EACH (MsNodeOutcome, outcome, node->outcomes)
        if (outcome->verdict == MS_VERDICT_ERRORS || outcome->is_unfinished)
            add(remarks, MS_TONE_BAD, outcome->text, NULL);
    add_findings(remarks, node, MS_SEVERITY_PROBLEM, MS_TONE_BAD);
    add_figures(remarks, node, MS_STANDING_ODD, MS_TONE_BAD, _("Slower than like machines."), NULL);
    add_findings(remarks, node, MS_SEVERITY_WARNING, MS_TONE_WARNING);
    add_figures(remarks, node, MS_STANDING_IN_DOUBT, MS_TONE_WARNING,
                _("Perhaps slower than like machines, but too unsteady to tell."),
                _("Measure it again while it is idle."));
    add_why_not_judged(remarks, node);
    add_disagreement(remarks, node);
    MS_EACH (MsMachineChange, change, node->differences) {
        g_autofree char *words = ms_machine_change_describe(change);
        g_autofree char *text = g_strdup_printf(_("Differs from the rest. %s"), words);

        add(remarks, MS_TONE_PLAIN, text, NULL);
    }
    add_figures(remarks, node, MS_STANDING_FASTER, MS_TONE_QUIET, _("Faster than like machines."),
                NULL);
    return remarks;
}

static const char *find_conclusion(const MsFleet *fleet)
{
    if (ms_fleet_fails(fleet) || fleet->counts[MS_NODE_UNFINISHED] > 0)
        return _("Some nodes need attention.");
    if (fleet->n_judged == 0)
        return _("No node could be judged.");
    if (fleet->counts[MS_NODE_UNREADABLE] + fleet->counts[MS_NODE_NOT_JUDGED] +
            fleet->counts[MS_NODE_IN_DOUBT] >
        0)
        return _("No odd node was found, but not all could be judged.");
    return _("No node is odd.");
}

char *ms_fleet_answer(const MsFleet *fleet)
{
    g_autoptr(GString) tally = g_string_new(NULL);
    guint n_nodes = fleet->nodes->len - fleet->counts[MS_NODE_LEFT_OUT];

    for (MsNodeState state = 0; state < MS_NODE_LEFT_OUT; state++) {
        if (fleet->counts[state] == 0)
            continue;
        ms_join(tally, ", ", _(ms_node_states[state].title));
        g_string_append_printf(tally, " %u", fleet->counts[state]);
    }
    if (n_nodes == 0)
        return g_strdup(find_conclusion(fleet));
    return g_strdup_printf(_("%s Of %u: %s."), find_conclusion(fleet), n_nodes, tally->str);
}
