#include "engine/report/fleet-report.h"

#include "engine/assess/peers.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/fleet-remarks.h"
#include "engine/report/node-table.h"
#include "engine/report/report-text.h"

#include <glib/gi18n.h>

#define TERMINAL_WIDTH 110
#define MOST_NAMES_TOLD 8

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
        g_autoptr(GPtrArray) remarks = ms_node_list_remarks(fleet->nodes->pdata[i]);

        while (remarks->len > 0)
            share(in_order, by_text, g_ptr_array_steal_index(remarks, 0), names[i]);
    }
    MS_EACH_IN (const SharedRemark, shared, in_order) {
        if (shared->count > MOST_NAMES_TOLD)
            g_string_append_printf(shared->names, _(" and %u more"),
                                   shared->count - MOST_NAMES_TOLD);
        ms_report_add_remark(report, MS_SECTION_VERDICT, shared->remark->tone, shared->names->str,
                             shared->remark->text, shared->remark->advice);
    }
}

static char *describe_limit(const MsPeerFigure *figure, double tolerance_percent)
{
    if (figure->peers.count < MS_LEAST_PEERS)
        return g_strdup("–");
    return g_strdup(ms_format_figure(ms_peer_figure_limit(figure, tolerance_percent)).text);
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
        ms_table_take(table, g_strdup_printf("%u", figure->peers.count));
        ms_table_take(table, g_strjoin(" ", ms_format_figure(figure->peers.median).text,
                                       figure->figure.unit, NULL));
        ms_table_take(table, describe_limit(figure, fleet->tolerance_percent));
    }
    return table;
}

static void add_legend(MsReport *report, const MsFleet *fleet)
{
    if (fleet->measures->len > 0)
        ms_report_add_text(report, MS_SECTION_NOTES,
                           _("Percentages are against the median of like machines. ! marks an odd "
                             "figure, and ? an uncertain one."));
}

static void add_method(MsReport *report, const MsFleet *fleet)
{
    g_autofree char *rule = g_strdup_printf(
        _("Machines are alike if they have the same processor, caches, number of cores and GPU. A "
          "figure is odd if it is worse than their median by more than the tolerance of %s%%, its "
          "own noise and their spread. Of several GPUs, a column shows the slowest."),
        ms_format_number(fleet->tolerance_percent).text);

    if (fleet->measures->len == 0)
        return;
    ms_report_add_text(report, MS_SECTION_METHOD, rule);
    ms_report_take_table(report, MS_SECTION_METHOD, tabulate_measures(fleet));
}

static MsReport *make_report(const MsFleet *fleet, MsSection section_of_answer, guint width)
{
    MsReport *report = ms_report_new(_("Fleet"), NULL);
    g_autofree char *answer = ms_fleet_answer(fleet);
    g_auto(GStrv) names = ms_fleet_name_nodes(fleet);

    report->leads_with_verdict = section_of_answer == MS_SECTION_VERDICT;
    ms_report_add_remark(report, section_of_answer, ms_states[ms_fleet_state(fleet)].tone, NULL,
                         answer, NULL);
    add_remarks(report, fleet, names);
    ms_report_take_table(report, MS_SECTION_FIGURES, ms_fleet_tabulate_nodes(fleet, names, width));
    add_legend(report, fleet);
    add_method(report, fleet);
    return report;
}

MsReport *ms_report_of_fleet(const MsFleet *fleet)
{
    return make_report(fleet, MS_SECTION_VERDICT, 0);
}

/* Breaks at spaces, and indents what follows a break. */
static void append_wrapped(GString *out, const char *line)
{
    const char *indent = "", *space;
    glong room = TERMINAL_WIDTH;

    while (g_utf8_strlen(line, -1) > room &&
           (space = g_strrstr_len(line, g_utf8_offset_to_pointer(line, room + 1) - line, " "))) {
        g_string_append_printf(out, "%s%.*s\n", indent, (int)(space - line), line);
        line = space + 1;
        indent = "  ";
        room = TERMINAL_WIDTH - (glong)strlen(indent);
    }
    g_string_append_printf(out, "%s%s\n", indent, line);
}

char *ms_fleet_to_text(const MsFleet *fleet)
{
    g_autoptr(MsReport) report = make_report(fleet, MS_SECTION_FIGURES, TERMINAL_WIDTH);
    g_autofree char *text = g_strchomp(ms_report_to_text(report));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GString *out = g_string_new(lines[0]);

    /* The answer stays on one line. */
    g_string_append_c(out, '\n');
    for (char **line = lines + 1; *line; line++)
        append_wrapped(out, *line);
    return g_string_free(out, FALSE);
}
