#include "export/fleet-data.h"

#include "engine/assess/assessment-data.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/compare/machine-changes.h"
#include "engine/formats/csv-write.h"
#include "engine/formats/folder.h"
#include "engine/formats/json.h"
#include "engine/report/fleet-remarks.h"

#define FORMAT_VERSION 1
#define DIGITS 6

static const char *const standing_names[MS_N_STANDINGS] = {"odd",    "in-doubt", "not-judged",
                                                           "slower", "usual",    "faster"};

static json_t *number(double value)
{
    return json_real(ms_round_significant(value, DIGITS));
}

static json_t *figure_to_json(const MsPeerFigure *each)
{
    const MsKeyFigure *figure = &each->figure;
    gboolean has_peers = each->peers->count >= MS_LEAST_PEERS;

    return json_pack(
        "{ss ss ss ss so* ss so* so* so* ss sb si so* so*}", "key", figure->key, "name",
        figure->title, "topic", ms_topics[ms_topic_of(figure)].name, "test", each->test, "device",
        figure->device >= 0 ? json_integer(figure->device) : NULL, "standing",
        standing_names[each->standing], "value", number(figure->value), "low",
        number(ms_key_figure_low(figure)), "high", number(ms_key_figure_high(figure)), "unit",
        figure->unit, "uncertain", figure->uncertain, "peers", (int)each->peers->count, "median",
        has_peers ? number(each->peers->median) : NULL, "percent",
        has_peers ? number(ms_peer_figure_percent(each)) : NULL);
}

static json_t *list_figures(const MsNode *node, gboolean only_odd)
{
    json_t *list = json_array();

    MS_EACH (MsPeerFigure, figure, node->figures)
        if (!only_odd || figure->standing == MS_STANDING_ODD)
            json_array_append_new(list, figure_to_json(figure));
    return list;
}

static json_t *list_outcomes(const MsNode *node)
{
    json_t *list = json_array();

    MS_EACH (MsNodeOutcome, outcome, node->outcomes)
        json_array_append_new(list, json_pack("{ss* ss* sb ss*}", "test", outcome->test, "verdict",
                                              outcome->verdict, "unfinished",
                                              outcome->is_unfinished, "text", outcome->text));
    return list;
}

static json_t *list_differences(const MsNode *node)
{
    json_t *list = json_array();

    MS_EACH (MsMachineChange, change, node->differences)
        json_array_append_new(list, json_pack("{ss* ss* ss* ss* ss*}", "key", change->key, "slot",
                                              change->slot, "device", change->device, "usual",
                                              change->old, "value", change->new));
    return list;
}

static const char *name_file(const MsNode *node)
{
    return node->state == MS_NODE_MISSING ? "" : node->file;
}

static const char *name_verdict(const MsNode *node)
{
    const MsNodeOutcome *worst = ms_node_find_verdict(node);

    return worst ? worst->verdict : NULL;
}

/* The array borrows them. */
static GPtrArray *list_findings(const MsNode *node)
{
    GPtrArray *findings = g_ptr_array_new();

    MS_EACH_IN (MsRemark, remark, node->remarks)
        if (ms_remark_is_finding(remark))
            g_ptr_array_add(findings, remark);
    return findings;
}

static char *node_to_line(const MsNode *node)
{
    g_autofree char *machine = node->machine ? ms_machine_name_class(node->machine) : NULL;
    g_autoptr(GPtrArray) findings = list_findings(node);
    g_autoptr(json_t) json = json_pack(
        "{ss ss ss ss ss* sb sb ss* ss* ss* so so so so so* so}", "file", name_file(node), "name",
        node->name, "label", node->label, "state", ms_node_states[node->state].name, "assessment",
        node->refusal ? NULL : ms_states[node->health].name, "odd", ms_node_is_odd(node), "judged",
        ms_node_is_judged(node), "error", node->refusal, "machine", machine, "verdict",
        name_verdict(node), "odd_figures", list_figures(node, TRUE), "outcomes",
        list_outcomes(node), "findings", ms_json_take_value(ms_records_to_list(findings)),
        "differences", list_differences(node), "limits",
        node->checks->len > 0 ? ms_json_take_value(ms_limit_checks_to_list(node->checks)) : NULL,
        "figures", list_figures(node, FALSE));

    return ms_json_to_text(json, FALSE);
}

char *ms_fleet_json_line(const MsFleet *fleet, guint index)
{
    return index < fleet->nodes->len ? node_to_line(fleet->nodes->pdata[index]) : NULL;
}

char *ms_fleet_json_piece(const MsFleet *fleet, guint index)
{
    g_autofree char *line = index > 0 ? ms_fleet_json_line(fleet, index - 1) : NULL;

    if (index == 0)
        return g_strdup_printf("{\"format\":\"%s\",\"version\":%d,\"tolerance\":%s,\"nodes\":[\n",
                               MS_FLEET_FORMAT_NAME, FORMAT_VERSION,
                               ms_format_number(fleet->tolerance_percent).text);
    if (line)
        return g_strconcat(g_strchomp(line), index < fleet->nodes->len ? ",\n" : "\n", NULL);
    return index == fleet->nodes->len + 1 ? g_strdup("]}\n") : NULL;
}

static void append_cell(GString *csv, const char *text)
{
    g_string_append_c(csv, ',');
    ms_csv_append_text(csv, text ? text : "");
}

static void append_topic(GString *csv, const MsNode *node, const MsPeerFigure *column)
{
    const MsPeerFigure *figure = column ? ms_node_find_figure(node, column->figure.key) : NULL;
    gboolean has_peers = figure && figure->peers->count >= MS_LEAST_PEERS;

    g_string_append_printf(
        csv, ",%s,%s", figure ? ms_format_number(figure->figure.value).text : "",
        has_peers ? ms_format_number(ms_round_significant(ms_peer_figure_percent(figure), 3)).text
                  : "");
}

static void append_row(GString *csv, const MsFleet *fleet, const MsNode *node)
{
    g_autofree char *machine = node->machine ? ms_machine_name_class(node->machine) : NULL;
    g_autoptr(GPtrArray) remarks = ms_node_list_remarks(fleet, node),
                         findings = list_findings(node);
    g_autoptr(GString) codes = g_string_new(NULL), words = g_string_new(NULL);

    MS_EACH_IN (const MsRemark, finding, findings)
        if (finding->code)
            ms_join(codes, " ", finding->code);
    MS_EACH_IN (const MsRemark, remark, remarks)
        ms_join(words, " | ", remark->text);
    ms_csv_append_text(csv, name_file(node));
    append_cell(csv, node->label);
    append_cell(csv, ms_node_states[node->state].name);
    append_cell(csv, ms_node_is_odd(node) ? "true" : "false");
    append_cell(csv, name_verdict(node));
    append_cell(csv, machine);
    for (MsTopic topic = 0; topic < MS_N_TOPICS; topic++)
        append_topic(csv, node, fleet->columns[topic]);
    append_cell(csv, codes->str);
    append_cell(csv, words->str);
    append_cell(csv, node->name);
    g_string_append_c(csv, '\n');
}

char *ms_fleet_to_csv(const MsFleet *fleet)
{
    GString *csv = g_string_new(MS_FLEET_CSV_START "verdict,machine");

    for (MsTopic topic = 0; topic < MS_N_TOPICS; topic++)
        g_string_append_printf(csv, ",%s,%s_percent", ms_topics[topic].name, ms_topics[topic].name);
    g_string_append(csv, ",findings,remarks,name\n");
    for (guint i = 0; i < fleet->nodes->len; i++)
        append_row(csv, fleet, fleet->nodes->pdata[i]);
    return g_string_free(csv, FALSE);
}

char *ms_fleet_to_figure_rows(const MsFleet *fleet)
{
    GString *csv = g_string_new(MS_FIGURES_CSV_HEADER "\n");

    MS_EACH_IN (const MsNode, node, fleet->nodes) {
        MS_EACH (MsReading, reading, node->readings) {
            ms_csv_append_text(csv, node->name);
            append_cell(csv, reading->key);
            g_string_append_printf(
                csv, ",%s,%s,%s,%s",
                reading->device >= 0 ? ms_format_number(reading->device).text : "",
                ms_format_number(reading->value).text,
                ms_format_number(ms_round_significant(reading->low, DIGITS)).text,
                ms_format_number(ms_round_significant(reading->high, DIGITS)).text);
            append_cell(csv, reading->unit);
            g_string_append_c(csv, '\n');
        }
    }
    return g_string_free(csv, FALSE);
}
