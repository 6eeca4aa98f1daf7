#include "export/fleet-data.h"

#include "engine/assess/assessment-data.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/compare/machine-changes.h"
#include "engine/formats/csv-write.h"
#include "engine/formats/folder.h"
#include "engine/formats/json-write.h"
#include "engine/report/fleet-remarks.h"

#define FORMAT_VERSION 1
#define DIGITS 6

static const char *const standing_names[MS_N_STANDINGS] = {"odd",    "in-doubt", "not-judged",
                                                           "slower", "usual",    "faster"};

static void put(GVariantBuilder *entry, const char *key, GVariant *value)
{
    g_variant_builder_add(entry, "{sv}", key, value);
}

/* NULL leaves the key out. */
static void put_text(GVariantBuilder *entry, const char *key, const char *text)
{
    if (text)
        put(entry, key, g_variant_new_take_string(g_utf8_make_valid(text, -1)));
}

static void put_number(GVariantBuilder *entry, const char *key, double number)
{
    put(entry, key, g_variant_new_double(ms_round_significant(number, DIGITS)));
}

static GVariant *figure_to_dict(gconstpointer item)
{
    const MsPeerFigure *figure = item;
    GVariantBuilder entry = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);

    put_text(&entry, "key", figure->figure.key);
    put_text(&entry, "name", figure->figure.title);
    put_text(&entry, "topic", ms_topics[ms_topic_of(&figure->figure)].name);
    put_text(&entry, "test", figure->test);
    if (figure->figure.device >= 0)
        put(&entry, "device", g_variant_new_int64(figure->figure.device));
    put_text(&entry, "standing", standing_names[figure->standing]);
    put_number(&entry, "value", figure->figure.value);
    put_number(&entry, "low", ms_key_figure_low(&figure->figure));
    put_number(&entry, "high", ms_key_figure_high(&figure->figure));
    put_text(&entry, "unit", figure->figure.unit);
    put(&entry, "uncertain", g_variant_new_boolean(figure->figure.uncertain));
    put(&entry, "peers", g_variant_new_int64(figure->peers.count));
    if (figure->peers.count >= MS_LEAST_PEERS) {
        put_number(&entry, "median", figure->peers.median);
        put_number(&entry, "percent", ms_peer_figure_percent(figure));
    }
    return g_variant_builder_end(&entry);
}

static GVariant *outcome_to_dict(gconstpointer item)
{
    const MsNodeOutcome *outcome = item;
    GVariantBuilder entry = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);

    put_text(&entry, "test", outcome->test);
    put_text(&entry, "verdict", outcome->verdict);
    put(&entry, "unfinished", g_variant_new_boolean(outcome->is_unfinished));
    put_text(&entry, "text", outcome->text);
    return g_variant_builder_end(&entry);
}

static GVariant *difference_to_dict(gconstpointer item)
{
    const MsMachineChange *change = item;
    GVariantBuilder entry = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);

    put_text(&entry, "key", change->key);
    put_text(&entry, "slot", change->slot);
    put_text(&entry, "device", change->device);
    put_text(&entry, "usual", change->old);
    put_text(&entry, "value", change->new);
    return g_variant_builder_end(&entry);
}

static const char *name_file(const MsNode *node)
{
    return node->state == MS_NODE_MISSING ? "" : node->file;
}

static GVariant *list_items(GArray *items, GVariant *(*to_dict)(gconstpointer))
{
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("av"));

    for (gsize i = 0; i < items->len; i++)
        g_variant_builder_add(&list, "v",
                              to_dict(items->data + i * g_array_get_element_size(items)));
    return g_variant_builder_end(&list);
}

static GVariant *list_odd_figures(const MsNode *node)
{
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("av"));

    MS_EACH (MsPeerFigure, figure, node->figures)
        if (figure->standing == MS_STANDING_ODD)
            g_variant_builder_add(&list, "v", figure_to_dict(figure));
    return g_variant_builder_end(&list);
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

static char *node_to_json(const MsNode *node)
{
    GVariantBuilder entry = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
    g_autofree char *machine = node->machine ? ms_machine_name_class(node->machine) : NULL;
    g_autoptr(GPtrArray) findings = list_findings(node);
    g_autoptr(GVariant) dict = NULL;

    put_text(&entry, "file", name_file(node));
    put_text(&entry, "name", node->name);
    put_text(&entry, "label", node->label);
    put_text(&entry, "state", ms_node_states[node->state].name);
    put_text(&entry, "assessment", node->refusal ? NULL : ms_states[node->health].name);
    put(&entry, "odd", g_variant_new_boolean(ms_node_is_odd(node)));
    put(&entry, "judged", g_variant_new_boolean(ms_node_is_judged(node)));
    put_text(&entry, "error", node->refusal);
    put_text(&entry, "machine", machine);
    put_text(&entry, "verdict", name_verdict(node));
    put(&entry, "odd_figures", list_odd_figures(node));
    put(&entry, "outcomes", list_items(node->outcomes, outcome_to_dict));
    put(&entry, "findings", ms_records_to_list(findings));
    put(&entry, "differences", list_items(node->differences, difference_to_dict));
    if (node->checks->len > 0)
        put(&entry, "limits", ms_limit_checks_to_list(node->checks));
    put(&entry, "figures", list_items(node->figures, figure_to_dict));
    dict = g_variant_ref_sink(g_variant_builder_end(&entry));
    return g_strchomp(ms_dict_to_json(dict, FALSE));
}

/* Node by node, since a tree of them all would take several times the memory of the fleet. */
static void append_nodes(GString *out, const MsFleet *fleet, const char *separator)
{
    for (guint i = 0; i < fleet->nodes->len; i++) {
        g_autofree char *json = node_to_json(fleet->nodes->pdata[i]);

        g_string_append_printf(out, "%s%s\n", json, i + 1 < fleet->nodes->len ? separator : "");
    }
}

char *ms_fleet_to_json(const MsFleet *fleet)
{
    GString *out = g_string_new(NULL);

    g_string_printf(out, "{\"format\":\"%s\",\"version\":%d,\"tolerance\":%s,\"nodes\":[\n",
                    MS_FLEET_FORMAT_NAME, FORMAT_VERSION,
                    ms_format_number(fleet->tolerance_percent).text);
    append_nodes(out, fleet, ",");
    g_string_append(out, "]}\n");
    return g_string_free(out, FALSE);
}

char *ms_fleet_to_json_lines(const MsFleet *fleet)
{
    GString *out = g_string_new(NULL);

    append_nodes(out, fleet, "");
    return g_string_free(out, FALSE);
}

static void append_cell(GString *csv, const char *text)
{
    g_string_append_c(csv, ',');
    ms_csv_append_text(csv, text ? text : "");
}

static void append_topic(GString *csv, const MsNode *node, const MsPeerFigure *column)
{
    const MsPeerFigure *figure = column ? ms_node_find_figure(node, column->figure.key) : NULL;
    gboolean has_peers = figure && figure->peers.count >= MS_LEAST_PEERS;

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
