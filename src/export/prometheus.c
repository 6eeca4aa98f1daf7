#include "export/prometheus.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/formats/folder.h"

#define DIGITS 6

typedef struct Writer Writer;

/* All samples of a metric must stand together. Its help is for operators, and not translated. */
typedef struct {
    const char *name, *help;
    void (*write)(Writer *writer, const MsNode *node);
} Metric;

struct Writer {
    const MsFleet *fleet;
    GString *out;
    const Metric *metric;
    gboolean has_heading;
};

static void add_label(GString *out, const char *name, const char *value)
{
    g_autofree char *line = ms_one_line(value ? value : "");

    g_string_append_printf(out, "%s%s=\"", out->str[out->len - 1] == '{' ? "" : ",", name);
    for (const char *next = line; *next; next++) {
        if (*next == '"' || *next == '\\')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *next);
    }
    g_string_append_c(out, '"');
}

/* `labels` are pairs of name and value that end with NULL. `device` is an index, or -1. */
static void add_sample(Writer *writer, const MsNode *node, const char *const *labels, int device,
                       double value)
{
    const Metric *metric = writer->metric;
    char number[G_ASCII_DTOSTR_BUF_SIZE];

    if (!writer->has_heading)
        g_string_append_printf(
            writer->out, "# HELP " MS_METRIC_PREFIX "%s %s\n# TYPE " MS_METRIC_PREFIX "%s gauge\n",
            metric->name, metric->help, metric->name);
    writer->has_heading = TRUE;
    g_string_append_printf(writer->out, MS_METRIC_PREFIX "%s{", metric->name);
    add_label(writer->out, "machine", node->name);
    /* So that a check-up and a prolog can each have a file in one folder. */
    if (!writer->fleet->is_compared)
        add_label(writer->out, "suite", node->suite);
    for (; labels && *labels; labels += 2)
        add_label(writer->out, labels[0], labels[1]);
    if (device >= 0)
        add_label(writer->out, "device", ms_format_number(device).text);
    g_string_append_printf(writer->out, "} %s\n",
                           g_ascii_formatd(number, sizeof number, "%.12g", value));
}

#define LABELS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Every state has a sample, so that no series comes and goes. */
static void write_state(Writer *writer, const MsNode *node)
{
    for (MsState state = 0; !node->refusal && state < MS_N_STATES; state++)
        add_sample(writer, node, LABELS("state", ms_states[state].name), -1, state == node->health);
}

static void write_node_state(Writer *writer, const MsNode *node)
{
    for (MsNodeState state = 0; writer->fleet->is_compared && state < MS_NODE_LEFT_OUT; state++)
        add_sample(writer, node, LABELS("state", ms_node_states[state].name), -1,
                   state == node->state);
}

static void write_part_states(Writer *writer, const MsNode *node)
{
    MS_EACH (MsNodePart, part, node->parts)
        for (MsState state = 0; state < MS_N_STATES; state++)
            add_sample(writer, node,
                       LABELS("part", ms_part_names[part->part], "state", ms_states[state].name),
                       part->device, state == part->state);
}

static void write_start(Writer *writer, const MsNode *node)
{
    if (node->start_s)
        add_sample(writer, node, NULL, -1, (double)node->start_s);
}

static void write_duration(Writer *writer, const MsNode *node)
{
    if (node->start_s)
        add_sample(writer, node, NULL, -1, (double)(node->end_s - node->start_s));
}

static void write_limits(Writer *writer, const MsNode *node)
{
    MS_EACH (MsLimitCheck, check, node->checks)
        add_sample(writer, node, LABELS("key", check->key, "bound", ms_bound_names[check->bound]),
                   check->device, check->state == MS_STATE_FINE);
}

static void write_remarks(Writer *writer, const MsNode *node)
{
    g_autoptr(GHashTable) codes = g_hash_table_new(g_str_hash, g_str_equal);

    MS_EACH_IN (const MsRemark, remark, node->remarks)
        if (ms_remark_is_finding(remark) && remark->code && g_hash_table_add(codes, remark->code))
            add_sample(writer, node, LABELS("code", remark->code), -1, 1);
}

/* Those in the base unit that the metric's name ends in. */
static void write_figures(Writer *writer, const MsNode *node)
{
    const char *base = strchr(writer->metric->name, '_') + 1;

    MS_EACH (MsReading, reading, node->readings) {
        const MsUnit *unit = ms_unit_find(reading->unit);

        if (g_strcmp0(unit->base, base) == 0)
            add_sample(writer, node, LABELS("key", reading->key), reading->device,
                       reading->value * unit->in_base);
    }
}

static void write_margins(Writer *writer, const MsNode *node)
{
    MS_EACH (MsReading, reading, node->readings)
        if (ms_unit_find(reading->unit)->base && reading->value > 0)
            add_sample(writer, node, LABELS("key", reading->key), reading->device,
                       ms_round_significant(reading->high / reading->value - 1, DIGITS));
}

static const Metric metrics[] = {
    {"result_state", "1 for the state that the result is in.", write_state},
    {"node_state", "1 for the state that the node has in its fleet.", write_node_state},
    {"part_state", "1 for the state that the part is in.", write_part_states},
    {"result_timestamp_seconds", "When the result began, as Unix time.", write_start},
    {"result_duration_seconds", "How long it took.", write_duration},
    {"limit_kept", "1 if the limit is kept; 0 if it is broken or undecided.", write_limits},
    {"finding", "1 for each finding about the machine.", write_remarks},
    {"figure_seconds", "A key figure that is a time, such as a latency.", write_figures},
    {"figure_bytes_per_second", "A key figure that is a bandwidth.", write_figures},
    {"figure_operations_per_second", "A key figure that is a rate of operations.", write_figures},
    {"figure_cycles", "A key figure in clock cycles.", write_figures},
    {"figure_ratio", "A key figure that is a share.", write_figures},
    {"margin_ratio", "By what share a repeat may differ from the key figure.", write_margins},
};

char *ms_fleet_to_prometheus(const MsFleet *fleet)
{
    GString *out = g_string_new(NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(metrics); i++) {
        Writer writer = {fleet, out, &metrics[i], FALSE};

        MS_EACH_IN (const MsNode, node, fleet->nodes)
            if (node->state != MS_NODE_LEFT_OUT)
                metrics[i].write(&writer, node);
    }
    return g_string_free(out, FALSE);
}
