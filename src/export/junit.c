#include "export/junit.h"

#include "engine/assess/limits.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/fleet-remarks.h"

typedef struct {
    GString *xml;
    guint n_cases, counts[MS_N_STATES];
} Cases;

/* Takes `name`, which is the same in every language. What exits with 0 passes. */
static void add_case(Cases *cases, const MsNode *node, char *name, int device, MsState state,
                     const char *reason)
{
    static const char *const tags[MS_N_STATES] = {[MS_STATE_ABSENT] = "skipped",
                                                  [MS_STATE_NOT_CHECKED] = "error",
                                                  [MS_STATE_FAULTY] = "failure"};
    g_autofree char *taken = name, *title = ms_public_markup(taken),
                    *machine = ms_public_markup(node->name),
                    *text = ms_public_markup(reason ? reason : "");

    cases->n_cases++;
    cases->counts[state]++;
    g_string_append_printf(cases->xml, "    <testcase classname=\"%s\" name=\"%s", machine, title);
    if (device >= 0)
        g_string_append_printf(cases->xml, " [%d]", device);
    g_string_append(cases->xml, "\">");
    if (state == MS_STATE_ABSENT)
        g_string_append_printf(cases->xml, "<skipped message=\"%s\"/>", text);
    else if (tags[state])
        g_string_append_printf(cases->xml, "<%s type=\"%s\" message=\"%s\">%s</%s>", tags[state],
                               ms_states[state].name, text, text, tags[state]);
    else if (*text)
        g_string_append_printf(cases->xml, "<system-out>%s: %s</system-out>", ms_states[state].name,
                               text);
    g_string_append(cases->xml, "</testcase>\n");
}

static void add_limit(Cases *cases, const MsNode *node, const MsLimitCheck *check)
{
    g_autofree char *limit = ms_limit_format(check->limit, check->unit);

    add_case(cases, node, g_strjoin(" ", check->key, ms_bound_names[check->bound], limit, NULL),
             check->device, check->state, check->text);
}

/* What only the fleet can tell: that it is there, fresh, and like the others. A fleet in which
 * nothing could be judged does not pass. */
static void add_standing(Cases *cases, const MsFleet *fleet, const MsNode *node)
{
    g_autoptr(GPtrArray) remarks = ms_node_list_standing(fleet, node);
    g_autoptr(GString) text = g_string_new(NULL);

    MS_EACH_IN (const MsRemark, remark, remarks)
        ms_join(text, " ", remark->text);
    add_case(cases, node, g_strdup("fleet"), -1,
             fleet->n_judged == 0 ? MAX(ms_node_standing(node), MS_STATE_NOT_CHECKED)
                                  : ms_node_standing(node),
             text->str);
}

static void append_counts(GString *out, const Cases *cases)
{
    g_string_append_printf(out, " tests=\"%u\" failures=\"%u\" errors=\"%u\"", cases->n_cases,
                           cases->counts[MS_STATE_FAULTY], cases->counts[MS_STATE_NOT_CHECKED]);
}

static void add_node(Cases *all, const MsFleet *fleet, const MsNode *node)
{
    g_autoptr(GString) xml = g_string_new(NULL);
    g_autoptr(GDateTime) start =
        node->start_s ? g_date_time_new_from_unix_utc(node->start_s) : NULL;
    g_autofree char *timestamp = start ? g_date_time_format(start, "%FT%T") : NULL;
    g_autofree char *name = ms_public_markup(node->name);
    Cases own = {.xml = xml};

    if (fleet->is_compared)
        add_standing(&own, fleet, node);
    MS_EACH (MsNodePart, part, node->parts)
        add_case(&own, node, g_strdup(ms_part_names[part->part]), part->device, part->state,
                 part->reasons);
    MS_EACH (MsLimitCheck, check, node->checks)
        add_limit(&own, node, check);
    g_string_append_printf(all->xml, "  <testsuite name=\"%s\"", name);
    append_counts(all->xml, &own);
    g_string_append_printf(all->xml, " skipped=\"%u\"", own.counts[MS_STATE_ABSENT]);
    if (timestamp)
        g_string_append_printf(all->xml, " timestamp=\"%s\" time=\"%" G_GINT64_FORMAT "\"",
                               timestamp, node->end_s - node->start_s);
    g_string_append_printf(all->xml, ">\n%s  </testsuite>\n", xml->str);
    all->n_cases += own.n_cases;
    for (MsState state = 0; state < MS_N_STATES; state++)
        all->counts[state] += own.counts[state];
}

char *ms_fleet_to_junit(const MsFleet *fleet)
{
    g_autoptr(GString) head =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"memscope\"");
    Cases all = {.xml = g_string_new(NULL)};

    MS_EACH_IN (const MsNode, node, fleet->nodes)
        if (node->state != MS_NODE_LEFT_OUT)
            add_node(&all, fleet, node);
    append_counts(head, &all);
    g_string_prepend(all.xml, g_string_append(head, ">\n")->str);
    return g_string_free(g_string_append(all.xml, "</testsuites>\n"), FALSE);
}
