#include "engine/report/fleet-remarks.h"

#include "engine/assess/peers.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/compare/machine-changes.h"

#include <glib/gi18n.h>
#include <math.h>

static void add(GPtrArray *remarks, MsTone tone, const char *text, const char *advice)
{
    MsRemark *remark = ms_record_new(&ms_note_type);

    remark->tone = tone;
    remark->text = g_strdup(text);
    remark->advice = g_strdup(advice);
    g_ptr_array_add(remarks, remark);
}

static const MsDevice *find_device(const MsNode *node, int index)
{
    MS_EACH_IN (const MsDevice, device, node->devices)
        if ((int)device->index == index)
            return device;
    return NULL;
}

/* The figures of one standing, and what is said of them. */
typedef struct {
    MsStanding standing;
    MsTone tone;
    const char *opening, *advice;
    gboolean stands_alone; /* its own remarks are not told beside it */
} Telling;

static gboolean is_news(const MsNode *node, const MsPeerFigure *each, const Telling *telling)
{
    return each->standing == telling->standing &&
           (telling->stands_alone || !ms_node_remarks_tell_of(node, &each->figure));
}

/* A remark for the host, and one for each GPU. */
static void add_figures(GPtrArray *remarks, const MsNode *node, Telling telling)
{
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);

    MS_EACH (MsPeerFigure, first, node->figures) {
        int index = first->figure.device;
        g_autoptr(GPtrArray) figures = NULL;
        g_autofree char *gpu = NULL, *words = NULL, *text = NULL;

        if (!is_news(node, first, &telling) || !g_hash_table_add(told, GINT_TO_POINTER(index)))
            continue;
        figures = g_ptr_array_new();
        MS_EACH (MsPeerFigure, each, node->figures)
            if (is_news(node, each, &telling) && each->figure.device == index)
                g_ptr_array_add(figures, (gpointer)each);
        gpu = index >= 0 ? ms_name_gpu(index, find_device(node, index)) : g_strdup("");
        words = ms_peer_figures_describe(figures);
        text = g_strdup_printf("%s%s%s %s", gpu, *gpu ? ": " : "", telling.opening, words);
        add(remarks, telling.tone, text, telling.advice);
    }
}

static void add_assessed(GPtrArray *remarks, const MsNode *node, MsState state)
{
    MS_EACH (MsNodeOutcome, outcome, node->outcomes)
        if (state >= MS_STATE_NOT_CHECKED &&
            MAX(outcome->state, outcome->is_unfinished ? MS_STATE_NOT_CHECKED : 0) == state)
            add(remarks, ms_states[state].tone, outcome->text, NULL);
    MS_EACH_IN (const MsRemark, remark, node->remarks)
        if (remark->state == state && !remark->is_outweighed)
            add(remarks, remark->tone, remark->text, remark->advice);
}

static void add_why_not_judged(GPtrArray *remarks, const MsNode *node)
{
    gboolean lacks_machine = FALSE, lacks_peers = FALSE;

    MS_EACH (MsPeerFigure, figure, node->figures) {
        lacks_machine |= !figure->hardware;
        lacks_peers |= figure->hardware && !figure->figure.is_of_cache &&
                       figure->peers->count < MS_LEAST_PEERS;
    }
    if (lacks_machine)
        add(remarks, MS_TONE_PLAIN, _("The file does not say which machine it is from."),
            _("Save results as JSON."));
    else if (lacks_peers && !ms_node_has_limit_on_figure(node))
        add(remarks, MS_TONE_PLAIN,
            ms_node_is_judged(node) ? _("Too few like machines to judge some of the figures.")
                                    : _("Too few like machines to judge the figures."),
            _("It takes three with the same processor, GPU, options and method version."));
    else if (node->figures->len == 0 && node->outcomes->len == 0 && node->checks->len == 0)
        add(remarks, MS_TONE_PLAIN, _("The file holds no figure that this release can judge."),
            NULL);
}

static void add_disagreement(GPtrArray *remarks, const MsNode *node)
{
    g_autoptr(GString) titles = g_string_new(NULL);
    g_autofree char *text = NULL;

    MS_EACH (MsPeerFigure, figure, node->figures)
        if (ms_peers_disagree(figure->peers) && !figure->figure.is_of_cache &&
            !strstr(titles->str, figure->figure.title))
            ms_join(titles, "; ", figure->figure.title);
    if (titles->len == 0)
        return;
    text = g_strdup_printf(_("Like machines vary so widely that half the speed would pass in: %s."),
                           titles->str);
    add(remarks, MS_TONE_PLAIN, text, _("Measure again while they are idle, or add more of them."));
}

static void add_age(GPtrArray *remarks, const MsFleet *fleet, const MsNode *node)
{
    g_autoptr(GDateTime) end = node->end_s ? g_date_time_new_from_unix_local(node->end_s) : NULL;
    g_autofree char *date = end ? g_date_time_format(end, "%F %R") : NULL;
    g_autofree char *text =
        !date ? g_strdup(_("The result does not say when it was made."))
        : node->end_s > fleet->now_s
            ? g_strdup_printf(
                  _("The result is dated %s, which is yet to come, so a clock is wrong."), date)
            : g_strdup_printf(_("The result is from %s, which is too long ago."), date);

    add(remarks, MS_TONE_WARNING, text, _("Run the check-up on it."));
}

static void add_lacks(GPtrArray *remarks, const MsFleet *fleet, const MsNode *node,
                      gboolean stands_alone)
{
    if (node->refusal)
        add(remarks, ms_node_states[node->state].tone, node->refusal, NULL);
    if (node->is_stale)
        add_age(remarks, fleet, node);
    if (node->lacks_test)
        add(remarks, MS_TONE_WARNING,
            _("Its memory was not tested for errors, as that of the others was."),
            _("Run the check-up on it."));
    if (node->has_lost_hardware && (stands_alone || !ms_node_limits_tell_of_loss(node, NULL)))
        add(remarks, MS_TONE_BAD,
            _("It has fewer GPUs, fewer sockets or less RAM than like machines."), NULL);
    add_figures(remarks, node,
                (Telling){MS_STANDING_ODD, MS_TONE_BAD, _("Slower than like machines."),
                          .stands_alone = stands_alone});
}

static void add_differences(GPtrArray *remarks, const MsNode *node, gboolean stands_alone)
{
    MS_EACH (MsMachineChange, change, node->differences) {
        g_autofree char *words = ms_machine_change_describe(change);
        g_autofree char *text = g_strdup_printf(_("Differs from the rest. %s"), words);

        if (stands_alone || !ms_node_limits_tell_of_loss(node, change))
            add(remarks, MS_TONE_PLAIN, text, NULL);
    }
}

GPtrArray *ms_node_list_standing(const MsFleet *fleet, const MsNode *node)
{
    GPtrArray *remarks = ms_records_new();

    add_lacks(remarks, fleet, node, TRUE);
    if (node->has_lost_hardware)
        add_differences(remarks, node, TRUE);
    if (remarks->len == 0 && ms_node_standing(node) == MS_STATE_NOT_CHECKED)
        add_assessed(remarks, node, MS_STATE_NOT_CHECKED);
    if (remarks->len == 0)
        add_why_not_judged(remarks, node);
    return remarks;
}

GPtrArray *ms_node_list_remarks(const MsFleet *fleet, const MsNode *node)
{
    GPtrArray *remarks = ms_records_new();

    add_assessed(remarks, node, MS_STATE_FAULTY);
    add_assessed(remarks, node, MS_STATE_NOT_CHECKED);
    add_lacks(remarks, fleet, node, FALSE);
    if (node->refusal)
        return remarks;
    add_assessed(remarks, node, MS_STATE_ATTENTION);
    add_figures(remarks, node,
                (Telling){MS_STANDING_IN_DOUBT, MS_TONE_WARNING,
                          _("Perhaps slower than like machines, but too unsteady to tell."),
                          .advice = _("Measure it again while it is idle.")});
    add_why_not_judged(remarks, node);
    add_disagreement(remarks, node);
    add_differences(remarks, node, FALSE);
    if (node->is_unlisted)
        add(remarks, MS_TONE_PLAIN, _("The list of nodes does not have it."), NULL);
    add_figures(remarks, node,
                (Telling){MS_STANDING_SLOWER, MS_TONE_PLAIN,
                          _("A little slower than like machines."), .advice = NULL});
    add_figures(remarks, node,
                (Telling){MS_STANDING_FASTER, MS_TONE_QUIET, _("Faster than like machines."),
                          .advice = NULL});
    return remarks;
}

/* Limits judge a node without its like, and then nothing is known of whether it is odd. */
static const char *word_all_well(const MsFleet *fleet)
{
    gboolean have_limits = TRUE, have_peers = TRUE;

    MS_EACH_IN (const MsNode, node, fleet->nodes)
        have_limits &= node->state == MS_NODE_LEFT_OUT || node->checks->len > 0;
    MS_EACH_IN (const MsPeerFigure, figure, fleet->measures)
        have_peers &= figure->peers->are_enough || figure->figure.is_of_cache;
    if (!have_limits)
        return _("No node is odd.");
    return have_peers ? _("Every limit is kept, and no node is odd.") : _("Every limit is kept.");
}

static const char *find_conclusion(const MsFleet *fleet)
{
    if (ms_fleet_state(fleet) >= MS_STATE_NOT_CHECKED)
        return _("Some nodes need attention.");
    if (fleet->n_judged == 0)
        return _("No node could be judged.");
    if (fleet->counts[MS_NODE_UNREADABLE] + fleet->counts[MS_NODE_NOT_JUDGED] +
            fleet->counts[MS_NODE_IN_DOUBT] >
        0)
        return _("No odd node was found, but not all could be judged.");
    return word_all_well(fleet);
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
