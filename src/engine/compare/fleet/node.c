#include "engine/compare/fleet/node.h"

#include "engine/assess/fittings.h"
#include "engine/assess/verdict.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/suites/result.h"

#include <glib/gi18n.h>
#include <math.h>

const MsStateInfo ms_node_states[MS_N_NODE_STATES] = {
    [MS_NODE_ERRORS] = {"errors", N_("errors"), MS_TONE_BAD},
    [MS_NODE_PROBLEM] = {"problem", N_("problem"), MS_TONE_BAD},
    [MS_NODE_MISSING] = {"missing", N_("missing"), MS_TONE_WARNING},
    [MS_NODE_STALE] = {"stale", N_("stale"), MS_TONE_WARNING},
    [MS_NODE_UNFINISHED] = {"unfinished", N_("unfinished"), MS_TONE_WARNING},
    [MS_NODE_ODD] = {"odd", N_("odd"), MS_TONE_BAD},
    [MS_NODE_UNDECIDED] = {"undecided", N_("undecided"), MS_TONE_WARNING},
    [MS_NODE_UNREADABLE] = {"unreadable", N_("unreadable"), MS_TONE_WARNING},
    [MS_NODE_WARNING] = {"warning", N_("warning"), MS_TONE_WARNING},
    [MS_NODE_IN_DOUBT] = {"in-doubt", N_("in doubt"), MS_TONE_WARNING},
    [MS_NODE_NOT_JUDGED] = {"not-judged", N_("not judged"), MS_TONE_PLAIN},
    [MS_NODE_DIFFERS] = {"differs", N_("differs"), MS_TONE_PLAIN},
    [MS_NODE_FINE] = {"fine", N_("fine"), MS_TONE_GOOD},
    [MS_NODE_LEFT_OUT] = {"left-out", N_("left out"), MS_TONE_QUIET},
};

const MsTopicInfo ms_topics[MS_N_TOPICS] = {
    [MS_TOPIC_RAM_LATENCY] = {"ram_latency", "ram.latency", "ram.latency", N_("RAM latency")},
    [MS_TOPIC_RAM_BANDWIDTH] = {"ram_bandwidth", "ram.", "ram.read", N_("RAM read")},
    [MS_TOPIC_GPU_BANDWIDTH] = {"gpu_bandwidth", "gpu.memory.", "gpu.memory.read", N_("GPU read")},
    [MS_TOPIC_LINK] = {"link", "link.", "link.to-device", N_("To device")},
    [MS_TOPIC_GPU_LATENCY] = {"gpu_latency", "gpu.memory.latency", "gpu.memory.latency",
                              N_("GPU latency")},
    [MS_TOPIC_OTHER] = {"other", "", "", NULL},
};

MsTopic ms_topic_of(const MsKeyFigure *figure)
{
    MsTopic found = MS_TOPIC_OTHER;

    for (MsTopic topic = 0; topic < MS_N_TOPICS; topic++)
        if (g_str_has_prefix(figure->key, ms_topics[topic].prefix) &&
            strlen(ms_topics[topic].prefix) > strlen(ms_topics[found].prefix))
            found = topic;
    return found;
}

static void clear_outcome(gpointer outcome)
{
    g_free(((MsNodeOutcome *)outcome)->text);
}

static void clear_part(gpointer part)
{
    g_free(((MsNodePart *)part)->reasons);
}

MsNode *ms_node_new(const char *path)
{
    MsNode *node = g_new(MsNode, 1);

    *node = (MsNode){.path = g_strdup(path),
                     .file = g_filename_display_name(path),
                     .label = g_strdup(""),
                     .state = MS_NODE_NOT_JUDGED,
                     .devices = ms_records_new(),
                     .figures = ms_peer_figures_new(),
                     .readings = g_array_new(FALSE, FALSE, sizeof(MsReading)),
                     .fittings = g_array_new(FALSE, FALSE, sizeof(MsReading)),
                     .parts = g_array_new(FALSE, FALSE, sizeof(MsNodePart)),
                     .checks = ms_limit_checks_new(),
                     .outcomes = g_array_new(FALSE, FALSE, sizeof(MsNodeOutcome)),
                     .remarks = ms_records_new(),
                     .differences = ms_machine_changes_new()};
    g_array_set_clear_func(node->outcomes, clear_outcome);
    g_array_set_clear_func(node->parts, clear_part);
    return node;
}

void ms_node_free(MsNode *node)
{
    g_free(node->path);
    g_free(node->file);
    g_free(node->label);
    g_free(node->name);
    g_free(node->refusal);
    g_clear_pointer(&node->machine, ms_record_free);
    g_ptr_array_unref(node->devices);
    g_array_unref(node->figures);
    g_array_unref(node->readings);
    g_array_unref(node->fittings);
    g_array_unref(node->parts);
    g_array_unref(node->checks);
    g_array_unref(node->outcomes);
    g_ptr_array_unref(node->remarks);
    g_array_unref(node->differences);
    g_free(node);
}

void ms_node_refuse(MsNode *node, MsNodeState state, char *reason)
{
    node->state = state;
    node->refusal = reason;
}

/* `verdict` is NULL unless the run tests for errors. */
static void add_outcome(MsNode *node, const MsRun *run, const MsTestVerdict *verdict)
{
    const MsTest *test = ms_run_find_test(run);
    const MsRemark *failure = ms_run_find_remark(run, MS_NOTE_FAILED);
    int index = ms_run_device_index(run);
    g_autofree char *gpu = index >= 0 ? ms_name_gpu(index, run->machine->device) : NULL;
    const char *words[] = {test ? _(test->title) : run->test, gpu,
                           verdict   ? verdict->headline
                           : failure ? _("The run failed")
                                     : _("The run did not finish")};
    g_autofree char *sentence = ms_join_all(": ", words, G_N_ELEMENTS(words));
    MsNodeOutcome outcome = {
        g_intern_string(run->test),
        verdict ? ms_verdict_names[run->errors->verdict] : NULL,
        g_strconcat(sentence, ".", failure ? " " : NULL, failure ? failure->text : NULL, NULL),
        verdict ? verdict->part->part : MS_PART_NONE,
        verdict ? verdict->state : MS_STATE_NOT_CHECKED,
        ms_run_reach(run) != MS_REACH_WHOLE};

    node->has_bad_bits |= ms_run_found_errors(run);
    g_array_append_val(node->outcomes, outcome);
}

/* An outcome tells of its own run, and more briefly. */
static void add_remark(MsNode *node, const MsRemark *remark)
{
    gboolean is_finding = ms_remark_is_finding(remark);
    gboolean is_in_outcome = !is_finding && remark->run &&
                             (remark->run->errors || ms_run_reach(remark->run) != MS_REACH_WHOLE);
    MsCode code = ms_code_find(remark->code);
    MsRemark *copy;

    node->is_unchecked |= remark->state == MS_STATE_NOT_CHECKED && code != MS_OUTCOME_TOO_CLOSE &&
                          code != MS_OUTCOME_LIMIT_UNCHECKED;
    if (!is_finding && (remark->state < MS_STATE_ATTENTION || is_in_outcome))
        return;
    /* Beside a fault, a close call is no news. */
    if (code == MS_OUTCOME_TOO_CLOSE && remark->about && remark->about->state == MS_STATE_FAULTY)
        return;
    copy = ms_record_copy(remark);
    copy->tone = remark->tone;
    copy->state = remark->state;
    copy->is_outweighed = remark->is_outweighed;
    if (remark->about && (remark->about->index >= 0 || !is_finding) &&
        !g_str_has_prefix(remark->text, remark->about->name)) {
        g_free(copy->text);
        copy->text = g_strjoin(": ", remark->about->name, remark->text, NULL);
    }
    MS_EACH_IN (const MsRemark, known, node->remarks) {
        if (g_str_equal(known->text, copy->text)) {
            ms_record_free(copy);
            return;
        }
    }
    g_ptr_array_add(node->remarks, copy);
}

static gboolean is_same_device(gconstpointer a, gconstpointer b)
{
    return ((const MsDevice *)a)->index == ((const MsDevice *)b)->index;
}

static void add_hardware(MsNode *node, const MsAssessment *assessment)
{
    MS_EACH_IN (const MsPartState, part, assessment->parts)
        if (part->device && part->device->name &&
            !g_ptr_array_find_with_equal_func(node->devices, part->device, is_same_device, NULL))
            g_ptr_array_add(node->devices, ms_record_copy(part->device));
    MS_EACH_IN (const MsRun, run, assessment->result.runs) {
        if (!node->machine && (run->machine->cpu || run->machine->architecture)) {
            node->machine = ms_record_copy(run->machine);
            g_clear_pointer(&node->machine->device, ms_record_free);
        }
    }
}

static void add_time(MsNode *node, const MsResult *result)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    gint64 start_s = 0, end_s = 0;

    MS_EACH_IN (const MsRun, run, result->runs) {
        g_autoptr(GDateTime) started = g_date_time_new_from_iso8601(run->started, utc);
        gint64 own_s = started ? g_date_time_to_unix(started) : 0;

        start_s = start_s ? start_s : own_s;
        if (started)
            end_s = MAX(end_s, own_s + (gint64)CLAMP(run->seconds, 0, G_MAXINT));
    }
    if (!node->suite || end_s < node->end_s) {
        node->start_s = start_s;
        node->end_s = end_s;
    }
    if (!node->suite)
        node->suite = g_intern_string(result->name ? result->name
                                                   : ((const MsRun *)result->runs->pdata[0])->test);
}

static MsNodePart *get_part(MsNode *node, const MsPartState *part)
{
    MS_EACH (MsNodePart, known, node->parts)
        if (known->part == part->part && known->device == part->index)
            return (MsNodePart *)known;
    g_array_append_vals(node->parts,
                        &(MsNodePart){part->part, part->index, .reasons = g_strdup("")}, 1);
    return &g_array_index(node->parts, MsNodePart, node->parts->len - 1);
}

static void add_part(MsNode *node, const MsAssessment *assessment, const MsPartState *part)
{
    MsNodePart *own = get_part(node, part);
    g_autoptr(GString) reasons = g_string_new(NULL);

    if (part->state < own->state)
        return;
    MS_EACH_IN (const MsRemark, remark, assessment->remarks)
        if (remark->about == part && !remark->is_outweighed && part->state != MS_STATE_FINE &&
            remark->state >= MIN(part->state, MS_STATE_ATTENTION))
            ms_join(reasons, " ", remark->text);
    own->state = part->state;
    ms_set_text(&own->reasons, reasons->str);
}

static MsLimitCheck copy_check(const MsLimitCheck *check)
{
    MsLimitCheck copy = *check;

    copy.text = g_strdup(check->text);
    return copy;
}

static void add_check(MsNode *node, const MsLimitCheck *check)
{
    for (guint i = 0; i < node->checks->len; i++) {
        MsLimitCheck *known = &g_array_index(node->checks, MsLimitCheck, i);

        if (known->key == check->key && known->bound == check->bound &&
            known->device == check->device) {
            if (check->state > known->state) {
                g_free(known->text);
                *known = copy_check(check);
            }
            return;
        }
    }
    g_array_append_vals(node->checks, (MsLimitCheck[]){copy_check(check)}, 1);
}

static void put_reading(GArray *readings, MsReading reading)
{
    MS_EACH (MsReading, known, readings) {
        if (known->key == reading.key && known->device == reading.device) {
            *(MsReading *)known = reading;
            return;
        }
    }
    g_array_append_val(readings, reading);
}

/* So that no node votes twice. */
static void put_figure(GArray *figures, MsPeerFigure each)
{
    each.figure.run = NULL;
    each.figure.series = NULL;
    each.figure.level = NULL;
    each.figure.detail = NULL;
    for (guint i = figures->len; i-- > 0;)
        if (g_array_index(figures, MsPeerFigure, i).set == each.set &&
            g_array_index(figures, MsPeerFigure, i).figure.device == each.figure.device)
            g_array_remove_index(figures, i);
    g_array_append_val(figures, each);
}

static void add_figures(MsNode *node, const MsAssessment *assessment)
{
    g_autoptr(GArray) placed = ms_peer_figures_new();
    g_autoptr(GArray) fittings = g_array_new(FALSE, FALSE, sizeof(MsReading));

    ms_peer_figures_add(placed, assessment->figures);
    MS_EACH (MsPeerFigure, each, placed)
        put_figure(node->figures, *each);
    MS_EACH (MsKeyFigure, figure, assessment->figures)
        put_reading(node->readings,
                    (MsReading){figure->key, figure->unit, figure->device, figure->value,
                                ms_key_figure_low(figure), ms_key_figure_high(figure)});
    ms_fittings_read(assessment, fittings);
    MS_EACH (MsReading, fitting, fittings)
        put_reading(node->fittings, *fitting);
}

void ms_node_add(MsNode *node, const MsAssessment *assessment)
{
    const MsResult *result = &assessment->result;

    node->health = MAX(node->health, assessment->state);
    if (ms_result_lacks_runs(result))
        g_array_append_vals(
            node->outcomes,
            &(MsNodeOutcome){g_intern_string(result->name),
                             .text = g_strdup(_("Some of the suite’s runs are missing.")),
                             .is_unfinished = TRUE},
            1);
    else if (result->overview->len > 0 || g_strcmp0(result->name, MS_SUITE_OVERVIEW) == 0)
        node->has_overview = TRUE;
    if (!*node->label)
        ms_set_text(&node->label, ms_result_given_label(result));
    MS_EACH (MsTestVerdict, verdict, assessment->verdicts)
        add_outcome(node, verdict->run, verdict);
    MS_EACH_IN (const MsRun, run, result->runs)
        if (!run->errors && ms_run_reach(run) != MS_REACH_WHOLE)
            add_outcome(node, run, NULL);
    MS_EACH_IN (const MsRemark, remark, assessment->remarks)
        add_remark(node, remark);
    add_hardware(node, assessment);
    add_time(node, result);
    MS_EACH_IN (const MsPartState, part, assessment->parts)
        add_part(node, assessment, part);
    MS_EACH (MsLimitCheck, check, assessment->checks)
        add_check(node, check);
    add_figures(node, assessment);
}

char *ms_node_name_kind(const MsNode *node)
{
    g_autofree char *processor = node->machine ? ms_machine_name_class(node->machine) : NULL;
    const MsDevice *gpu = node->devices->len > 0 ? node->devices->pdata[0] : NULL;

    return processor ? g_strjoin(", ", processor, gpu ? gpu->name : NULL, NULL) : NULL;
}

gboolean ms_node_has_limit_on_figure(const MsNode *node)
{
    MS_EACH (MsLimitCheck, check, node->checks)
        if (!ms_fitting_find(check->key))
            return TRUE;
    return FALSE;
}

gboolean ms_node_remarks_tell_of(const MsNode *node, const MsKeyFigure *figure)
{
    MS_EACH (MsLimitCheck, check, node->checks)
        if (check->state == MS_STATE_FAULTY && check->device == figure->device &&
            !ms_fitting_find(check->key) &&
            (figure->is_of_cache || g_ascii_strcasecmp(check->key, figure->key) == 0))
            return TRUE;
    return figure->odd_percent != 0;
}

gboolean ms_node_limits_tell_of_loss(const MsNode *node, const MsMachineChange *change)
{
    static const struct {
        const char *fitting, *difference;
        gboolean is_loss;
    } pairs[] = {
        {MS_LIMIT_GPUS, "gpus", TRUE}, {"ram", "ram", TRUE}, {"link-lanes", "link_width", FALSE}};

    MS_EACH (MsLimitCheck, check, node->checks)
        for (gsize i = 0; check->state == MS_STATE_FAULTY && i < G_N_ELEMENTS(pairs); i++)
            if (g_str_equal(check->key, pairs[i].fitting) &&
                (change ? g_str_equal(change->key, pairs[i].difference) : pairs[i].is_loss))
                return TRUE;
    return FALSE;
}

static gboolean has_standing(const MsNode *node, MsStanding standing)
{
    MS_EACH (MsPeerFigure, figure, node->figures)
        if (figure->standing == standing)
            return TRUE;
    return FALSE;
}

gboolean ms_node_is_judged(const MsNode *node)
{
    const MsNodeOutcome *worst = ms_node_find_verdict(node);

    MS_EACH (MsLimitCheck, check, node->checks)
        if (check->is_given)
            return TRUE;
    MS_EACH (MsPeerFigure, figure, node->figures)
        if (figure->standing != MS_STANDING_NOT_JUDGED)
            return TRUE;
    return node->figures->len == 0 && worst &&
           worst->verdict != ms_verdict_names[MS_VERDICT_NOT_TESTED];
}

gboolean ms_node_is_odd(const MsNode *node)
{
    return node->has_lost_hardware || has_standing(node, MS_STANDING_ODD);
}

const MsPeerFigure *ms_node_find_figure(const MsNode *node, const char *key)
{
    const MsPeerFigure *found = NULL;

    MS_EACH (MsPeerFigure, each, node->figures)
        if (each->figure.key == key && (!found || (each->figure.value < found->figure.value) ==
                                                      (each->figure.better == MS_BETTER_HIGHER)))
            found = each;
    return found;
}

const MsNodeOutcome *ms_node_find_verdict(const MsNode *node)
{
    const MsNodeOutcome *worst = NULL;

    MS_EACH (MsNodeOutcome, outcome, node->outcomes)
        if (outcome->verdict && (!worst || outcome->state > worst->state ||
                                 outcome->verdict == ms_verdict_names[MS_VERDICT_ERRORS]))
            worst = outcome;
    return worst;
}

static gboolean has_unfinished_run(const MsNode *node)
{
    MS_EACH (MsNodeOutcome, outcome, node->outcomes)
        if (outcome->is_unfinished)
            return TRUE;
    return FALSE;
}

MsState ms_node_standing(const MsNode *node)
{
    if (ms_node_is_odd(node))
        return MS_STATE_FAULTY;
    if (node->refusal || node->is_stale || node->lacks_test ||
        (has_unfinished_run(node) && !node->is_unchecked))
        return MS_STATE_NOT_CHECKED;
    return ms_node_is_judged(node) ? MS_STATE_FINE : MS_STATE_ABSENT;
}

/* One noisy figure of several on a topic leaves no gap; one without peers does. */
static gboolean has_gap(const MsNode *node)
{
    guint topics = 0, judged_topics = 0;

    MS_EACH (MsPeerFigure, figure, node->figures) {
        if (figure->figure.is_of_cache)
            continue;
        if (figure->peers->count < MS_LEAST_PEERS)
            return TRUE;
        topics |= 1U << ms_topic_of(&figure->figure);
        if (figure->standing != MS_STANDING_NOT_JUDGED)
            judged_topics |= 1U << ms_topic_of(&figure->figure);
    }
    return topics != judged_topics;
}

void ms_node_settle(MsNode *node)
{
    const gboolean applies[MS_N_NODE_STATES] = {
        [MS_NODE_ERRORS] = node->has_bad_bits,
        [MS_NODE_PROBLEM] = node->health == MS_STATE_FAULTY,
        [MS_NODE_STALE] = node->is_stale,
        [MS_NODE_UNFINISHED] = node->is_unchecked || has_unfinished_run(node) || node->lacks_test,
        [MS_NODE_ODD] = ms_node_is_odd(node),
        [MS_NODE_UNDECIDED] = node->health == MS_STATE_NOT_CHECKED,
        [MS_NODE_WARNING] = node->health == MS_STATE_ATTENTION,
        [MS_NODE_IN_DOUBT] = has_standing(node, MS_STANDING_IN_DOUBT),
        [MS_NODE_NOT_JUDGED] =
            !ms_node_is_judged(node) || (has_gap(node) && node->checks->len == 0),
        [MS_NODE_DIFFERS] = node->differences->len > 0,
        [MS_NODE_FINE] = TRUE,
    };

    if (node->refusal)
        return;
    node->state = MS_NODE_ERRORS;
    while (!applies[node->state])
        node->state++;
    MS_EACH (MsPeerFigure, figure, node->figures)
        if (figure->standing <= MS_STANDING_IN_DOUBT)
            node->shortfall =
                MAX(node->shortfall, fabs(log(figure->figure.value / figure->peers->median)));
}
