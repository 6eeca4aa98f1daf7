#include "engine/report/node-table.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/fleet-remarks.h"

#include <glib/gi18n.h>

#define MOST_FIGURE_COLUMNS 4
#define SHORTEST_NAME 16
#define COLUMN_GAP 2

static const struct {
    const char *title;
    const MsUnit *unit; /* NULL if each cell gives its own */
} topics[MS_N_TOPICS] = {
    [MS_TOPIC_RAM_LATENCY] = {N_("RAM latency"), &ms_unit_nanoseconds},
    [MS_TOPIC_RAM_BANDWIDTH] = {N_("RAM bandwidth"), &ms_unit_gb_per_second},
    [MS_TOPIC_GPU_BANDWIDTH] = {N_("GPU memory"), &ms_unit_gb_per_second},
    [MS_TOPIC_LINK] = {N_("Link"), &ms_unit_gb_per_second},
    [MS_TOPIC_GPU_LATENCY] = {N_("GPU latency"), &ms_unit_nanoseconds},
    [MS_TOPIC_OTHER] = {N_("Figure"), NULL},
};

static const MsTone state_tones[MS_N_NODE_STATES] = {
    [MS_NODE_ERRORS] = MS_TONE_BAD,         [MS_NODE_PROBLEM] = MS_TONE_BAD,
    [MS_NODE_UNFINISHED] = MS_TONE_BAD,     [MS_NODE_ODD] = MS_TONE_BAD,
    [MS_NODE_UNREADABLE] = MS_TONE_WARNING, [MS_NODE_WARNING] = MS_TONE_WARNING,
    [MS_NODE_IN_DOUBT] = MS_TONE_WARNING,   [MS_NODE_FINE] = MS_TONE_GOOD,
    [MS_NODE_LEFT_OUT] = MS_TONE_QUIET,
};

typedef struct {
    gboolean has_topic[MS_N_TOPICS];
    gboolean has_verdict;
} Columns;

static gsize measure_shared_folder(const GPtrArray *nodes)
{
    const char *first = nodes->len > 0 ? ((const MsNode *)nodes->pdata[0])->file : "";
    gsize length = strlen(first);

    for (guint i = 0; i < nodes->len; i++) {
        const char *file = ((const MsNode *)nodes->pdata[i])->file;

        while (length > 0 &&
               (first[length - 1] != '/' || strncmp(first, file, length) != 0 || !file[length]))
            length--;
    }
    return length;
}

GStrv ms_fleet_name_nodes(const MsFleet *fleet)
{
    gsize shared = measure_shared_folder(fleet->nodes);
    GStrv names = g_new0(char *, fleet->nodes->len + 1);

    for (guint i = 0; i < fleet->nodes->len; i++) {
        const MsNode *node = fleet->nodes->pdata[i];
        const char *file = node->file + shared;
        g_autofree char *name = strstr(file, node->label)
                                    ? g_strdup(file)
                                    : g_strdup_printf("%s (%s)", file, node->label);

        names[i] = ms_one_line(name);
    }
    return names;
}

static Columns choose_columns(const MsFleet *fleet)
{
    Columns columns = {0};
    guint count = 0;

    MS_EACH_IN (const MsNode, node, fleet->nodes) {
        columns.has_verdict |= ms_node_find_verdict(node) != NULL;
        MS_EACH (MsKeyFigure, figure, node->figures)
            columns.has_topic[figure->topic] = TRUE;
    }
    for (MsTopic topic = 0; topic < MS_N_TOPICS; topic++)
        if (columns.has_topic[topic] && ++count > MOST_FIGURE_COLUMNS)
            columns.has_topic[topic] = FALSE;
    return columns;
}

static void add_figure(MsTable *table, const MsNode *node, MsTopic topic)
{
    const MsKeyFigure *shown = ms_node_find_telling_figure(node, topic);
    g_autoptr(GString) text = g_string_new(NULL);
    MsCell *cell;

    if (!shown) {
        ms_table_add(table, node->refusal ? "" : "–");
        return;
    }
    g_string_printf(text, "%s%s%s", shown->standing == MS_STANDING_ODD ? "! " : "",
                    ms_format_figure(shown->value).text, shown->uncertain ? "?" : "");
    if (!topics[topic].unit)
        ms_join(text, " ", shown->unit);
    if (shown->peers.count >= MS_LEAST_PEERS)
        g_string_append_printf(text, " %4s", ms_key_figure_format_percent(shown).text);
    cell = ms_table_add_detailed(table, text->str, "", NULL);
    cell->uncertain = shown->uncertain;
    cell->tone = shown->standing == MS_STANDING_ODD        ? MS_TONE_BAD
                 : shown->standing == MS_STANDING_IN_DOUBT ? MS_TONE_WARNING
                                                           : MS_TONE_PLAIN;
}

static void add_word(MsTable *table, const char *word, MsTone tone)
{
    ms_table_add_detailed(table, word, "", NULL)->tone = tone;
}

static void add_verdict(MsTable *table, const MsNode *node)
{
    const MsNodeOutcome *worst = ms_node_find_verdict(node);

    if (!worst)
        ms_table_add(table, node->refusal ? "" : "–");
    else if (worst->verdict == MS_VERDICT_ERRORS)
        add_word(table, _("errors"), MS_TONE_BAD);
    else if (worst->verdict != MS_VERDICT_PASS)
        add_word(table, _("no verdict"), MS_TONE_WARNING);
    else if (worst->is_sliver || worst->is_unfinished)
        add_word(table, _("pass, in part"), MS_TONE_PLAIN);
    else
        add_word(table, _("pass"), MS_TONE_GOOD);
}

static void add_headings(MsTable *table, const Columns *columns)
{
    ms_table_add_row(table);
    ms_table_add(table, _("Node"));
    ms_table_add(table, _("State"));
    if (columns->has_verdict)
        ms_table_add(table, _("Error test"));
    table->left_columns = table->n_columns;
    for (MsTopic topic = 0; topic < MS_N_TOPICS; topic++)
        if (columns->has_topic[topic])
            ms_table_add_detailed(table, _(topics[topic].title),
                                  topics[topic].unit ? topics[topic].unit->symbol : "", NULL);
}

static glong find_room_for_names(const MsTable *table, guint width)
{
    glong room = width;

    for (guint column = 1; column < table->n_columns; column++) {
        glong widest = 0;

        for (guint row = 0; row < table->rows->len; row++)
            widest = MAX(widest, g_utf8_strlen(ms_table_cell(table, row, column)->text, -1));
        room -= widest + COLUMN_GAP;
    }
    return MAX(room, SHORTEST_NAME);
}

/* Names tend to differ at their end, or else at their start. */
static void shorten_names(MsTable *table, glong room)
{
    for (guint row = 1; row < table->rows->len; row++) {
        MsCell *cell = &g_array_index((GArray *)table->rows->pdata[row], MsCell, 0);
        glong length = g_utf8_strlen(cell->text, -1), n_first = room / 4,
              n_last = room - n_first - 1;
        g_autofree char *start = NULL, *whole = NULL;

        if (length <= room)
            continue;
        whole = cell->text;
        start = g_utf8_substring(whole, 0, n_first);
        cell->text =
            g_strconcat(start, "…", g_utf8_offset_to_pointer(whole, length - n_last), NULL);
    }
}

MsTable *ms_fleet_tabulate_nodes(const MsFleet *fleet, char **names, guint width)
{
    Columns columns = choose_columns(fleet);
    MsTable *table = ms_table_new(1);

    add_headings(table, &columns);
    for (guint i = 0; i < fleet->nodes->len; i++) {
        const MsNode *node = fleet->nodes->pdata[i];

        ms_table_add_row(table);
        ms_table_add(table, names[i]);
        add_word(table, _(ms_node_states[node->state].title), state_tones[node->state]);
        if (columns.has_verdict)
            add_verdict(table, node);
        for (MsTopic topic = 0; topic < MS_N_TOPICS; topic++)
            if (columns.has_topic[topic])
                add_figure(table, node, topic);
    }
    if (width > 0)
        shorten_names(table, find_room_for_names(table, width));
    return table;
}
