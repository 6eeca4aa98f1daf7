#include "engine/report/fleet-report.h"

#include "engine/assess/limits.h"
#include "engine/assess/peers.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/compare/fleet/fleet.h"
#include "engine/report/fleet-remarks.h"
#include "engine/report/fleet-spreads.h"
#include "engine/report/report-text.h"
#include "engine/report/table.h"

#include <glib/gi18n.h>

#define MOST_FIGURE_COLUMNS 4
#define LONGEST_LABEL 60
#define MOST_PARTS_OF_NAME 3
#define MOST_NAMES_TOLD 8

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

/* For each node, its file's name, and its label if that says more. */
static GStrv name_nodes(const MsFleet *fleet)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    guint count = count_telling_parts(fleet->nodes);

    MS_EACH_IN (const MsNode, node, fleet->nodes) {
        const char *file =
            node->state == MS_NODE_MISSING ? node->name : find_tail(node->file, count);
        g_autofree char *label = ms_shorten(node->label, LONGEST_LABEL);
        g_autofree char *name =
            strstr(file, node->label) ? g_strdup(file) : g_strdup_printf("%s (%s)", file, label);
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
                    ms_format_to_margin(shown->figure.value, shown->figure.margin).text,
                    shown->figure.is_in_doubt ? "?" : "");
    if (shown->peers->count >= MS_LEAST_PEERS)
        g_string_append_printf(text, " %4s", ms_peer_figure_format_percent(shown).text);
    cell = ms_table_add_detailed(table, text->str, "", NULL);
    cell->uncertain = shown->figure.is_in_doubt;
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
                                                   [MS_STATE_FAULTY] = N_("faulty")};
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

/* The nodes are in order, so these come first. */
static guint count_rows(const MsFleet *fleet)
{
    guint count = 0;

    for (MsNodeState state = 0; state < (fleet->lists_all ? MS_N_NODE_STATES : MS_NODE_NOT_JUDGED);
         state++)
        count += fleet->counts[state];
    return count;
}

/* One that is healthy has no reasons, and shares its remarks with the others. */
static gboolean needs_action(const MsNode *node)
{
    return node->state < MS_NODE_NOT_JUDGED;
}

/* Advice that `given` holds is left out. */
static void add_reasons(MsTable *table, const MsFleet *fleet, const MsNode *node, GHashTable *given)
{
    GPtrArray *remarks = ms_node_list_remarks(fleet, node);

    MS_EACH_IN (MsRemark, remark, remarks)
        if (remark->advice && !g_hash_table_add(given, g_strdup(remark->advice)))
            g_clear_pointer(&remark->advice, g_free);
    ms_table_take_notes(table, remarks);
}

static MsTable *tabulate_nodes(const MsFleet *fleet, char **names)
{
    Columns columns = choose_columns(fleet);
    MsTable *table = ms_table_new(1);
    g_autoptr(GHashTable) advice = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    add_headings(table, &columns);
    for (guint i = 0; i < count_rows(fleet); i++) {
        const MsNode *node = fleet->nodes->pdata[i];

        ms_table_add_row(table);
        ms_table_add_detailed(table, names[i], "", NULL)->is_private = TRUE;
        add_word(table, _(ms_node_states[node->state].title),
                 node->state == MS_NODE_FINE ? ms_states[MAX(node->health, MS_STATE_FINE)].tone
                                             : ms_node_states[node->state].tone);
        if (columns.has_verdict)
            add_verdict(table, node);
        for (MsTopic topic = 0; topic < MS_N_TOPICS; topic++)
            if (columns.topics[topic])
                add_figure(table, node, columns.topics[topic]->figure.key);
        if (needs_action(node))
            add_reasons(table, fleet, node, advice);
    }
    return table;
}

/* A remark, and the nodes that it holds for. */
typedef struct {
    MsRemark *remark;
    GString *names;
    guint count;
} SharedRemark;

static void free_shared(gpointer data)
{
    SharedRemark *shared = data;

    ms_record_free(shared->remark);
    g_string_free(shared->names, TRUE);
    g_free(shared);
}

/* Takes `remark`. */
static void share(GPtrArray *in_order, GHashTable *by_text, MsRemark *remark, const char *name)
{
    SharedRemark *shared = g_hash_table_lookup(by_text, remark->text);

    if (!shared) {
        shared = g_new(SharedRemark, 1);
        *shared = (SharedRemark){remark, g_string_new(NULL), 0};
        g_ptr_array_add(in_order, shared);
        g_hash_table_insert(by_text, remark->text, shared);
    } else {
        ms_record_free(remark);
    }
    if (++shared->count <= MOST_NAMES_TOLD)
        ms_join(shared->names, ", ", name);
}

/* What holds for many nodes is said once. */
static void add_remarks(MsReport *report, const MsFleet *fleet, char **names)
{
    g_autoptr(GPtrArray) in_order = g_ptr_array_new_with_free_func(free_shared);
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < fleet->nodes->len; i++) {
        g_autoptr(GPtrArray) remarks = needs_action(fleet->nodes->pdata[i])
                                           ? NULL
                                           : ms_node_list_remarks(fleet, fleet->nodes->pdata[i]);

        while (remarks && remarks->len > 0)
            share(in_order, by_text, g_ptr_array_steal_index(remarks, 0), names[i]);
    }
    MS_EACH_IN (const SharedRemark, shared, in_order) {
        if (shared->count > MOST_NAMES_TOLD)
            g_string_append_printf(shared->names, _(" and %u more"),
                                   shared->count - MOST_NAMES_TOLD);
        ms_report_add_remark(report, MS_SECTION_NOTES, shared->remark->tone, shared->names->str,
                             shared->remark->text, shared->remark->advice);
    }
}

static char *describe_limit(const MsPeerFigure *figure, double tolerance_percent)
{
    if (figure->peers->count < MS_LEAST_PEERS)
        return g_strdup("–");
    return ms_peer_figure_format(
        figure, ms_round_significant(ms_peer_figure_limit(figure, tolerance_percent), 3), 0);
}

static MsTable *tabulate_measures(const MsFleet *fleet)
{
    const char *headings[] = {_("Figure"), _("Count"), _("Median"), _("Odd beyond")};
    MsTable *table = ms_table_new(1);

    table->title = g_strdup(_("What like machines gave"));
    ms_table_add_row(table);
    for (gsize i = 0; i < G_N_ELEMENTS(headings); i++)
        ms_table_add(table, headings[i]);
    MS_EACH_IN (const MsPeerFigure, figure, fleet->measures) {
        g_autofree char *setting =
            g_strdup_printf(_("%s; method %u"), figure->hardware, figure->method);

        ms_table_add_row(table);
        ms_table_add_detailed(table, figure->figure.title, setting, NULL);
        ms_table_take(table, g_strdup_printf("%u", figure->peers->count));
        ms_table_take(table,
                      ms_peer_figure_format(figure, figure->peers->median, figure->peers->margin));
        ms_table_take(table, describe_limit(figure, fleet->tolerance_percent));
    }
    return table;
}

static void add_legend(MsReport *report, const MsFleet *fleet)
{
    if (fleet->measures->len > 0)
        ms_report_add_text(report, MS_SECTION_FIGURES,
                           _("Percentages are against the median of like machines. ! marks an odd "
                             "figure, and ? an uncertain one."));
}

/* So that a report can stand as the record of an acceptance. */
static void add_limits(MsReport *report, const MsFleet *fleet)
{
    static const char *const bounds[MS_N_BOUNDS] = {N_("expected"), N_("at least"), N_("at most")};
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(MsTable) table = ms_table_new(2);

    MS_EACH_IN (const MsNode, node, fleet->nodes) {
        MS_EACH (MsLimitCheck, check, node->checks) {
            g_autofree char *value = ms_limit_format(check->limit, check->unit);
            g_autofree char *text = g_strjoin(" ", _(bounds[check->bound]), value, NULL);

            if (g_hash_table_add(told, g_strjoin(" ", check->key, text, NULL)))
                ms_table_add_fact(table, check->key, text);
        }
    }
    table->title = g_strdup(_("Limits"));
    if (table->rows->len > 0)
        ms_report_take_facts(report, MS_SECTION_METHOD, g_steal_pointer(&table));
}

static void add_method(MsReport *report, const MsFleet *fleet)
{
    g_autofree char *rule = g_strdup_printf(
        _("Machines are alike if they have the same processor, caches, number of cores and GPU. A "
          "figure is odd if it is worse than their median by more than the tolerance of %s%%, its "
          "own margin and their spread. Of several GPUs, a column shows the slowest."),
        ms_format_number(fleet->tolerance_percent).text);

    if (fleet->measures->len == 0)
        return;
    ms_report_add_text(report, MS_SECTION_METHOD, rule);
    ms_report_take_table(report, MS_SECTION_METHOD, tabulate_measures(fleet));
}

static void add_rest(MsReport *report, const MsFleet *fleet, gboolean is_for_terminal)
{
    guint count = fleet->nodes->len - count_rows(fleet) -
                  (fleet->lists_all ? 0 : fleet->counts[MS_NODE_LEFT_OUT]);
    g_autofree char *text =
        g_strdup_printf(ngettext("%u node shows no fault and is not listed.",
                                 "%u nodes show no fault and are not listed.", count),
                        count);
    g_autofree char *line =
        g_strjoin(" ", text, is_for_terminal ? _("--all lists every one.") : NULL, NULL);

    ms_report_add_text(report, MS_SECTION_FIGURES, count > 0 ? line : NULL);
}

static MsReport *make_report(const MsFleet *fleet, gboolean is_for_terminal)
{
    MsReport *report = ms_report_new(_("Fleet"), NULL);
    g_autofree char *answer = ms_fleet_answer(fleet);
    g_auto(GStrv) names = name_nodes(fleet);

    ms_report_add_headline(report, ms_states[ms_fleet_state(fleet)].tone, NULL, answer, NULL);
    if (count_rows(fleet) > 0) {
        ms_report_take_table(report, MS_SECTION_FIGURES, tabulate_nodes(fleet, names));
        add_legend(report, fleet);
    }
    add_rest(report, fleet, is_for_terminal);
    add_remarks(report, fleet, names);
    return report;
}

MsReport *ms_report_of_fleet(const MsFleet *fleet)
{
    MsReport *report = make_report(fleet, FALSE);

    if (fleet->idle_limit)
        ms_report_add_remark(report, MS_SECTION_VERDICT, MS_TONE_WARNING, _("Limits"),
                             fleet->idle_limit->message, NULL);
    ms_report_add_spreads(report, fleet);
    add_limits(report, fleet);
    add_method(report, fleet);
    return report;
}

void ms_fleet_to_screen(const MsFleet *fleet, MsScreen *screen)
{
    g_autoptr(MsReport) report = make_report(fleet, TRUE);

    ms_screen_add_report(screen, report);
}
