#include "engine/compare/fleet/node.h"

#include "engine/assess/outcome.h"
#include "engine/base/each.h"
#include "engine/compare/machine-changes.h"
#include "engine/report/findings.h"
#include "engine/report/verdict.h"
#include "engine/suites/result.h"

#include <glib/gi18n.h>
#include <math.h>

const MsNodeStateInfo ms_node_states[MS_N_NODE_STATES] = {
    [MS_NODE_ERRORS] = {"errors", N_("errors")},
    [MS_NODE_PROBLEM] = {"problem", N_("problem")},
    [MS_NODE_UNFINISHED] = {"unfinished", N_("unfinished")},
    [MS_NODE_ODD] = {"odd", N_("odd")},
    [MS_NODE_UNREADABLE] = {"unreadable", N_("unreadable")},
    [MS_NODE_WARNING] = {"warning", N_("warning")},
    [MS_NODE_IN_DOUBT] = {"in-doubt", N_("in doubt")},
    [MS_NODE_NOT_JUDGED] = {"not-judged", N_("not judged")},
    [MS_NODE_DIFFERS] = {"differs", N_("differs")},
    [MS_NODE_FINE] = {"fine", N_("fine")},
    [MS_NODE_LEFT_OUT] = {"left-out", N_("left out")},
};

static void clear_outcome(gpointer data)
{
    MsNodeOutcome *outcome = data;

    g_free(outcome->test);
    g_free(outcome->text);
}

MsNode *ms_node_new(const char *path)
{
    MsNode *node = g_new(MsNode, 1);

    *node = (MsNode){.path = g_strdup(path),
                     .file = g_filename_display_name(path),
                     .label = g_strdup(""),
                     .state = MS_NODE_NOT_JUDGED,
                     .devices = ms_records_new(),
                     .figures = ms_key_figures_new(),
                     .outcomes = g_array_new(FALSE, FALSE, sizeof(MsNodeOutcome)),
                     .findings = ms_records_new(),
                     .differences = ms_machine_changes_new()};
    g_array_set_clear_func(node->outcomes, clear_outcome);
    return node;
}

void ms_node_free(MsNode *node)
{
    g_free(node->path);
    g_free(node->file);
    g_free(node->label);
    g_free(node->refusal);
    g_clear_pointer(&node->machine, ms_record_free);
    g_ptr_array_unref(node->devices);
    g_array_unref(node->figures);
    g_array_unref(node->outcomes);
    g_ptr_array_unref(node->findings);
    g_array_unref(node->differences);
    g_free(node);
}

void ms_node_refuse(MsNode *node, MsNodeState state, char *reason)
{
    node->state = state;
    node->refusal = reason;
}

static gboolean is_unfinished(const MsRun *run)
{
    const char *duration = "";

    /* Stopping is the only way to end such a run. */
    g_variant_lookup(run->options, "duration", "&s", &duration);
    if (run->status == MS_STATUS_CANCELLED && g_str_equal(duration, "forever"))
        return ms_run_outcome(run) == MS_OUTCOME_NOTHING;
    return ms_run_outcome(run) != MS_OUTCOME_WHOLE;
}

static char *describe_outcome(const MsRun *run)
{
    const MsTest *test = ms_run_find_test(run);
    const MsRemark *failure = ms_run_find_remark(run, MS_NOTE_FAILED);
    const MsDevice *device = run->machine->device;
    g_autofree char *headline = run->errors ? ms_verdict_headline(run) : NULL;
    GString *text = g_string_new(test ? _(test->title) : run->test);

    if (device && device->name)
        g_string_append_printf(text, " (%s #%" G_GUINT64_FORMAT ")", device->name, device->index);
    g_string_append_printf(text, ": %s.",
                           headline                          ? headline
                           : run->status == MS_STATUS_FAILED ? _("The run failed")
                                                             : _("The run did not finish"));
    if (failure)
        g_string_append_printf(text, " %s", failure->text);
    return g_string_free(text, FALSE);
}

static void add_outcome(MsNode *node, const MsRun *run)
{
    MsNodeOutcome outcome = {g_strdup(run->test), describe_outcome(run),
                             .is_unfinished = is_unfinished(run)};

    if (run->errors) {
        outcome.has_verdict = TRUE;
        outcome.verdict = run->errors->verdict;
        outcome.is_sliver = ms_run_tested_sliver(run);
    }
    g_array_append_val(node->outcomes, outcome);
}

static void add_gap(MsNode *node, const MsResult *result)
{
    MsNodeOutcome outcome = {g_strdup(result->name),
                             g_strdup(_("Some of the suite’s runs are missing.")),
                             .is_unfinished = TRUE};

    g_array_append_val(node->outcomes, outcome);
}

/* Of the runs on one device, only some see its link under load. */
static void put_device(GPtrArray *devices, const MsDevice *device)
{
    for (guint i = 0; i < devices->len; i++) {
        const MsDevice *known = devices->pdata[i];

        if (known->index != device->index)
            continue;
        if (known->link_under_load && !device->link_under_load)
            return;
        g_ptr_array_remove_index(devices, i);
        break;
    }
    g_ptr_array_add(devices, ms_record_copy(device));
}

static void add_run(MsNode *node, const MsRun *run)
{
    const MsMachine *machine = run->machine;

    if (run->errors || is_unfinished(run))
        add_outcome(node, run);
    else
        ms_key_figures_add(node->figures, run);
    for (guint i = 0; i < run->findings->len; i++)
        if (!ms_findings_hold(node->findings, run->findings->pdata[i]))
            g_ptr_array_add(node->findings, ms_record_copy(run->findings->pdata[i]));
    if (machine->device && machine->device->name)
        put_device(node->devices, machine->device);
    if (!node->machine && (machine->cpu || machine->architecture)) {
        node->machine = ms_record_copy(machine);
        g_clear_pointer(&node->machine->device, ms_record_free);
    }
}

/* A run's default label only spells out its options. */
static const char *find_given_label(const MsResult *result)
{
    const MsRun *first = result->runs->pdata[0];
    const char *asked = "";

    g_variant_lookup(first->options, "label", "&s", &asked);
    return *result->label || !*asked ? result->label : first->label;
}

void ms_node_sum_up(MsNode *node, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);

    MS_EACH_IN (const MsResult, result, results) {
        if (ms_result_lacks_runs(result))
            add_gap(node, result);
        else if (result->overview->len > 0 || g_strcmp0(result->name, MS_SUITE_OVERVIEW) == 0)
            node->has_overview = TRUE;
        if (!*node->label) {
            g_free(node->label);
            node->label = g_strdup(find_given_label(result));
        }
    }
    for (guint i = 0; i < runs->len; i++)
        add_run(node, runs->pdata[i]);
}

gboolean ms_node_has_standing(const MsNode *node, MsStanding standing)
{
    MS_EACH (MsKeyFigure, figure, node->figures)
        if (figure->standing == standing)
            return TRUE;
    return FALSE;
}

gboolean ms_node_is_judged(const MsNode *node)
{
    const MsNodeOutcome *worst = ms_node_find_verdict(node);

    MS_EACH (MsKeyFigure, figure, node->figures)
        if (figure->standing != MS_STANDING_NOT_JUDGED)
            return TRUE;
    return node->figures->len == 0 && worst && worst->verdict != MS_VERDICT_NOT_TESTED;
}

static gboolean is_more_telling(const MsKeyFigure *figure, const MsKeyFigure *other)
{
    MsStanding own = MIN(figure->standing, MS_STANDING_NOT_JUDGED);
    MsStanding others = MIN(other->standing, MS_STANDING_NOT_JUDGED);

    return own != others ? own < others : figure->n_cpus > other->n_cpus;
}

const MsKeyFigure *ms_node_find_telling_figure(const MsNode *node, MsTopic topic)
{
    const MsKeyFigure *found = NULL;

    MS_EACH (MsKeyFigure, figure, node->figures)
        if (figure->topic == topic && (!found || is_more_telling(figure, found)))
            found = figure;
    return found;
}

static int rate_gravity(const MsNodeOutcome *outcome)
{
    if (outcome->verdict == MS_VERDICT_PASS)
        return outcome->is_sliver || outcome->is_unfinished;
    return outcome->verdict == MS_VERDICT_ERRORS ? 3 : 2;
}

const MsNodeOutcome *ms_node_find_verdict(const MsNode *node)
{
    const MsNodeOutcome *worst = NULL;

    MS_EACH (MsNodeOutcome, outcome, node->outcomes)
        if (outcome->has_verdict && (!worst || rate_gravity(outcome) > rate_gravity(worst)))
            worst = outcome;
    return worst;
}

static gboolean has_severity(const MsNode *node, MsSeverity severity)
{
    for (guint i = 0; i < node->findings->len; i++)
        if (((const MsRemark *)node->findings->pdata[i])->severity == severity)
            return TRUE;
    return FALSE;
}

static gboolean has_unfinished_run(const MsNode *node)
{
    MS_EACH (MsNodeOutcome, outcome, node->outcomes)
        if (outcome->is_unfinished)
            return TRUE;
    return FALSE;
}

/* One noisy figure of several on a topic leaves no gap; one without peers does. */
static gboolean has_gap(const MsNode *node)
{
    guint topics = 0, judged_topics = 0;

    MS_EACH (MsKeyFigure, figure, node->figures) {
        if (figure->peers.count < MS_LEAST_PEERS)
            return TRUE;
        topics |= 1U << figure->topic;
        if (figure->standing != MS_STANDING_NOT_JUDGED)
            judged_topics |= 1U << figure->topic;
    }
    return topics != judged_topics;
}

void ms_node_settle(MsNode *node)
{
    const MsNodeOutcome *worst = ms_node_find_verdict(node);
    const gboolean applies[MS_N_NODE_STATES] = {
        [MS_NODE_ERRORS] = worst && worst->verdict == MS_VERDICT_ERRORS,
        [MS_NODE_PROBLEM] = has_severity(node, MS_SEVERITY_PROBLEM),
        [MS_NODE_UNFINISHED] = has_unfinished_run(node),
        [MS_NODE_ODD] = ms_node_has_standing(node, MS_STANDING_ODD),
        [MS_NODE_WARNING] = has_severity(node, MS_SEVERITY_WARNING),
        [MS_NODE_IN_DOUBT] = ms_node_has_standing(node, MS_STANDING_IN_DOUBT),
        [MS_NODE_NOT_JUDGED] = !ms_node_is_judged(node) || has_gap(node),
        [MS_NODE_DIFFERS] = node->differences->len > 0,
        [MS_NODE_FINE] = TRUE,
    };

    if (node->refusal)
        return;
    node->state = MS_NODE_ERRORS;
    while (!applies[node->state])
        node->state++;
    MS_EACH (MsKeyFigure, figure, node->figures)
        if (figure->standing <= MS_STANDING_IN_DOUBT)
            node->shortfall = MAX(node->shortfall, fabs(log(figure->value / figure->peers.median)));
}
