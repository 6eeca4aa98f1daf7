#include "engine/report/node-table.h"

#include "engine/base/each.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

#define MOST_FIGURE_COLUMNS 4
#define SHORTEST_NAME 16
#define MOST_PARTS_OF_NAME 3
#define COLUMN_GAP 2

typedef struct {
    const MsPeerFigure *topics[MS_N_TOPICS]; /* NULL for one that has no column */
    gboolean has_verdict;
} Columns;

/* The last `count` parts of a path. */
static const char *find_tail(const char *path, guint count)
{
    const char *tail = path + strlen(path);

    while (tail > path && (tail[-1] != '/' || !*tail || --count > 0))
        tail--;
    return tail;
}

/* Folders may be named after people, so only as many are given as tell like files apart. */
static guint count_telling_parts(const GPtrArray *nodes)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    guint count = 0;

    while (g_hash_table_size(names) < nodes->len && count++ < MOST_PARTS_OF_NAME) {
        g_hash_table_remove_all(names);
        MS_EACH_IN (const MsNode, node, nodes)
            g_hash_table_add(names, (gpointer)find_tail(node->file, count));
    }
    return CLAMP(count, 1, MOST_PARTS_OF_NAME);
}

GStrv ms_fleet_name_nodes(const MsFleet *fleet)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    guint count = count_telling_parts(fleet->nodes);

    MS_EACH_IN (const MsNode, node, fleet->nodes) {
        const char *file = find_tail(node->file, count);
        g_autofree char *name = strstr(file, node->label)
                                    ? g_strdup(file)
                                    : g_strdup_printf("%s (%s)", file, node->label);
        g_autofree char *line = ms_one_line(name);

        g_strv_builder_add(names, line);
    }
    return g_strv_builder_end(names);
}

static Columns choose_columns(const MsFleet *fleet)
{
    Columns columns = {0};
    guint count = 0;

    MS_EACH_IN (const MsNode, node, fleet->nodes)
        columns.has_verdict |= ms_node_find_verdict(node) != NULL;
    for (MsTopic topic = 0; topic < MS_N_TOPICS; topic++)
        if (fleet->columns[topic] && ++count <= MOST_FIGURE_COLUMNS)
            columns.topics[topic] = fleet->columns[topic];
    return columns;
}

static void add_figure(MsTable *table, const MsNode *node, const char *key)
{
    const MsPeerFigure *shown = ms_node_find_figure(node, key);
    g_autoptr(GString) text = g_string_new(NULL);
    MsCell *cell;

    if (!shown) {
        ms_table_add(table, node->refusal ? "" : "–");
        return;
    }
    g_string_printf(text, "%s%s%s", shown->standing == MS_STANDING_ODD ? "! " : "",
                    ms_format_figure(shown->figure.value).text, shown->figure.uncertain ? "?" : "");
    if (shown->peers.count >= MS_LEAST_PEERS)
        g_string_append_printf(text, " %4s", ms_peer_figure_format_percent(shown).text);
    cell = ms_table_add_detailed(table, text->str, "", NULL);
    cell->uncertain = shown->figure.uncertain;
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
    static const char *const words[MS_N_STATES] = {[MS_STATE_FINE] = N_("pass"),
                                                   [MS_STATE_IN_PART] = N_("pass, in part"),
                                                   [MS_STATE_ATTENTION] = N_("look at this"),
                                                   [MS_STATE_NOT_CHECKED] = N_("no verdict"),
                                                   [MS_STATE_FAULTY] = N_("errors")};
    const MsNodeOutcome *worst = ms_node_find_verdict(node);

    if (worst)
        add_word(table, _(words[worst->state]), ms_states[worst->state].tone);
    else
        ms_table_add(table, node->refusal ? "" : "–");
}

static void add_headings(MsTable *table, const Columns *columns)
{
    ms_table_add_row(table);
    ms_table_add(table, _("Node"));
    ms_table_add(table, _("State"));
    if (columns->has_verdict)
        ms_table_add(table, _("Error test"));
    table->left_columns = table->n_columns;
    for (MsTopic topic = 0; topic < MS_N_TOPICS; topic++) {
        const MsKeyFigure *figure = columns->topics[topic] ? &columns->topics[topic]->figure : NULL;

        if (figure)
            ms_table_add_detailed(table,
                                  g_str_equal(figure->key, ms_topics[topic].key)
                                      ? _(ms_topics[topic].title)
                                      : figure->title,
                                  figure->unit, NULL);
    }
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
        add_word(table, _(ms_node_states[node->state].title), ms_node_states[node->state].tone);
        if (columns.has_verdict)
            add_verdict(table, node);
        for (MsTopic topic = 0; topic < MS_N_TOPICS; topic++)
            if (columns.topics[topic])
                add_figure(table, node, columns.topics[topic]->figure.key);
    }
    if (width > 0)
        shorten_names(table, find_room_for_names(table, width));
    return table;
}
