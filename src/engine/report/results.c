#include "engine/report/results.h"

#include "engine/assess/outcome.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/checkup.h"
#include "engine/report/headline.h"
#include "engine/report/overview-grid.h"
#include "engine/report/overview-notes.h"
#include "engine/report/report-text.h"
#include "engine/report/results-machine.h"
#include "engine/report/results-method.h"
#include "engine/report/runs.h"
#include "engine/report/shares.h"
#include "engine/report/table-text.h"
#include "engine/suites/overview.h"

#include <glib/gi18n.h>

typedef struct {
    MsReport *report;
    const MsResult *result;
    gboolean is_for_terminal;
} Draft;

static gboolean is_in_grid(const MsResult *result, const MsRun *run)
{
    return g_ptr_array_find(result->overview, run, NULL);
}

static char *name_run(const MsRun *run)
{
    return g_strdup_printf("%s: %s", run->test, run->label);
}

/* In a suite, the text is led by the run that it is about. */
static char *attribute(const MsResult *result, const MsRun *run, const char *text)
{
    return result->name ? g_strdup_printf("%s: %s", run->label, text) : g_strdup(text);
}

static void add_run_figures(const Draft *draft, const MsRun *run)
{
    const MsResult *result = draft->result;
    gboolean is_alone = !result->name;
    g_autofree char *name = draft->is_for_terminal ? name_run(run) : ms_run_title(run);

    if (!is_alone && !run->errors && ms_run_count_points(run) == 0)
        return;
    if (draft->is_for_terminal && ms_result_is_check(result) && run->errors &&
        !ms_run_found_errors(run))
        return;
    if (!is_alone)
        ms_report_add_heading(draft->report, MS_SECTION_FIGURES, name);
    ms_report_add_text(draft->report, MS_SECTION_FIGURES, run->comment);
    ms_run_add_figures(draft->report, run,
                       is_alone && draft->is_for_terminal ? MS_DEPTH_EVERY_POINT
                                                          : MS_DEPTH_KEY_FIGURES);
}

static void add_figures(const Draft *draft)
{
    const MsResult *result = draft->result;

    if (result->overview->len > 0)
        ms_overview_add_grid(draft->report, result->overview);
    MS_EACH_IN (const MsRun, run, result->overview) {
        g_autofree char *comment = *run->comment ? attribute(result, run, run->comment) : NULL;

        ms_report_add_text(draft->report, MS_SECTION_FIGURES, comment);
    }
    for (guint i = 0; i < result->runs->len; i++)
        if (!is_in_grid(result, result->runs->pdata[i]))
            add_run_figures(draft, result->runs->pdata[i]);
}

static guint count_runs_noting(const MsResult *result, const MsRemark *note)
{
    guint count = 0;

    MS_EACH_IN (const MsRun, run, result->runs) {
        const MsRemark *same = ms_run_find_remark(run, ms_code_find(note->code));
        /* Of the grid's runs only the first is quoted, so its note must speak for them all. */
        gboolean is_spoken_for =
            is_in_grid(result, run) && !(ms_code_find(note->code) == MS_NOTE_WIDE_SPREAD);

        count += same && (is_spoken_for || g_str_equal(same->text, note->text));
    }
    return count;
}

/* Each stands once, and names its run if no other shares it. A grid gets one of each kind. */
static void add_notes(const Draft *draft)
{
    const MsResult *result = draft->result;
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) grid_codes = g_hash_table_new(g_str_hash, g_str_equal);

    MS_EACH_IN (const MsRun, run, result->runs) {
        MS_EACH_IN (const MsRemark, note, run->notes) {
            g_autofree char *text = NULL;

            if ((ms_code_find(note->code) == MS_NOTE_FAILED) ||
                (is_in_grid(result, run) && !g_hash_table_add(grid_codes, note->code)) ||
                !g_hash_table_add(texts, note->text))
                continue;
            text = count_runs_noting(result, note) > 1 ? g_strdup(note->text)
                                                       : attribute(result, run, note->text);
            ms_report_add_remark(draft->report, MS_SECTION_NOTES, MS_TONE_PLAIN,
                                 draft->is_for_terminal ? _("Note") : NULL, text, NULL);
        }
    }
}

static void add_failure(const Draft *draft, MsSection section, const MsRun *run)
{
    const MsRemark *note = ms_run_find_remark(run, MS_NOTE_FAILED);
    g_autofree char *text =
        attribute(draft->result, run, note ? note->text : _("No reason was recorded."));

    if (note || run->status == MS_STATUS_FAILED)
        ms_report_add_remark(draft->report, section, MS_TONE_BAD, _("Failed"), text, NULL);
}

/* What was asked for and is not there. */
static void add_gaps(const Draft *draft, MsSection section)
{
    const GPtrArray *skipped = ms_result_skipped(draft->result);
    gboolean was_stopped = FALSE;

    MS_EACH_IN (const MsRun, run, draft->result->runs) {
        was_stopped |= run->status == MS_STATUS_CANCELLED;
        add_failure(draft, section, run);
    }
    for (guint i = 0; skipped && i < skipped->len; i++) {
        const MsSkip *skip = skipped->pdata[i];
        g_autofree char *text = g_strjoin(": ", skip->test ? skip->test : "?", skip->reason, NULL);

        if (!ms_checkup_tells_of(draft->result, skip))
            ms_report_add_remark(draft->report, section, MS_TONE_QUIET, _("Skipped"), text, NULL);
    }
    if (was_stopped)
        ms_report_add_remark(draft->report, section, MS_TONE_QUIET, NULL,
                             _("Stopped early; these are the results so far."), NULL);
    else if (ms_result_lacks_runs(draft->result))
        ms_report_add_remark(draft->report, section, MS_TONE_WARNING, NULL,
                             _("Some of the suite’s runs are missing."), NULL);
}

static void add_run_share(const Draft *draft, MsSection section, const MsRun *run)
{
    MsShare share = ms_run_find_share(run);
    g_autofree char *words = ms_share_describe(share);
    g_autofree char *sentence = words ? g_strconcat(words, ".", NULL) : NULL;

    ms_report_add_remark(draft->report, section, MS_TONE_PLAIN,
                         draft->result->name ? run->label : NULL, sentence,
                         words ? ms_share_describe_usual(share) : NULL);
}

/* In a terminal, the share under a run's own figures is enough. */
static void add_shares(const Draft *draft, MsSection section)
{
    const MsResult *result = draft->result;
    g_auto(GStrv) shares = ms_overview_list_shares(result->overview);

    for (char **share = shares; *share; share++)
        ms_report_add_remark(draft->report, section, MS_TONE_PLAIN, NULL, *share, NULL);
    for (guint i = 0; !draft->is_for_terminal && i < result->runs->len; i++)
        if (!is_in_grid(result, result->runs->pdata[i]))
            add_run_share(draft, section, result->runs->pdata[i]);
}

static void add_findings_and_headlines(const Draft *draft)
{
    const MsResult *result = draft->result;
    g_autoptr(GPtrArray) findings = ms_overview_list_findings(result->runs);

    MS_EACH_IN (const MsRun, run, result->runs)
        if (run->errors)
            ms_run_add_verdict(draft->report, run, result->name ? run->label : NULL);
    for (guint i = 0; i < findings->len; i++)
        ms_report_add_finding(draft->report, findings->pdata[i]);
}

static int put_remarks_first(gconstpointer a, gconstpointer b)
{
    return (((const MsBlock *)b)->kind == MS_BLOCK_REMARK) -
           (((const MsBlock *)a)->kind == MS_BLOCK_REMARK);
}

/* A terminal is read from its end, but a document from its start. */
static void add_checkup(const Draft *draft)
{
    ms_checkup_add_verdict(draft->report, draft->result);
    if (!draft->is_for_terminal)
        g_array_sort(draft->report->sections[MS_SECTION_VERDICT], put_remarks_first);
}

/* A check-up's verdict is its lines for the parts, and nothing else. */
static void add_result(const Draft *draft)
{
    gboolean is_check = ms_result_is_check(draft->result);
    MsSection section = is_check ? MS_SECTION_NOTES : MS_SECTION_VERDICT;

    add_figures(draft);
    if (is_check)
        add_checkup(draft);
    else
        add_findings_and_headlines(draft);
    add_gaps(draft, section);
    add_shares(draft, section);
    add_notes(draft);
}

GPtrArray *ms_result_pick_plotted(const MsResult *result)
{
    GPtrArray *runs = ms_overview_pick_plotted(result->overview);

    for (guint i = 0; i < result->runs->len; i++)
        if (!is_in_grid(result, result->runs->pdata[i]))
            g_ptr_array_add(runs, result->runs->pdata[i]);
    return runs;
}

/* The runs of one test share their plots. */
static void add_suite_plots(MsReport *report, const MsResult *result)
{
    g_autoptr(GPtrArray) runs = ms_result_pick_plotted(result);
    g_autoptr(GHashTable) tests = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < runs->len; i++) {
        const MsRun *first = runs->pdata[i];
        g_autoptr(GPtrArray) alike = g_ptr_array_new();

        if (!g_hash_table_add(tests, first->test))
            continue;
        for (guint j = i; j < runs->len; j++)
            if (g_str_equal(((const MsRun *)runs->pdata[j])->test, first->test))
                g_ptr_array_add(alike, runs->pdata[j]);
        ms_report_add_plots(report, alike);
    }
}

/* Lone runs share their plots, as in a picture. */
static void add_lone_plots(MsReport *report, const GPtrArray *results)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();

    MS_EACH_IN (const MsResult, result, results)
        if (!result->name)
            g_ptr_array_add(runs, result->runs->pdata[0]);
    if (runs->len > 0)
        ms_report_add_plots(report, runs);
}

static char *make_title(const MsResult *result)
{
    const MsRun *run = result->runs->pdata[0];
    const MsTest *test = ms_run_find_test(run);

    if (result->name || !test || g_str_has_prefix(run->label, _(test->title)))
        return ms_result_title(result);
    return g_strjoin(": ", _(test->title), *run->label ? run->label : NULL, NULL);
}

static char *list_machines(const GPtrArray *runs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GString *list = g_string_new(NULL);

    for (guint i = 0; i < runs->len; i++) {
        char *name = ms_machine_summary(((const MsRun *)runs->pdata[i])->machine);

        if (*name && !g_hash_table_contains(seen, name))
            ms_join(list, " · ", name);
        g_hash_table_add(seen, name);
    }
    return g_string_free(list, FALSE);
}

static MsReport *draft_document(const MsResult *result)
{
    g_autofree char *title = make_title(result);
    g_autofree char *machines = list_machines(result->runs);
    MsReport *report = ms_report_new(title, *machines ? machines : NULL);

    add_result(&(Draft){report, result, FALSE});
    ms_result_add_machine(report, result);
    if (result->name)
        add_suite_plots(report, result);
    ms_result_add_method(report, result);
    return report;
}

/* `numbers` holds, for each machine so far, the number of the first result that it measured. */
static void refer_to_known_machine(MsReport *part, guint number, GHashTable *numbers)
{
    GArray *blocks = part->sections[MS_SECTION_MACHINE];
    g_autoptr(GString) facts = g_string_new(NULL);
    g_autofree char *reference = NULL;
    guint first;

    MS_EACH (MsBlock, block, blocks)
        ms_table_append_text(block->table, "", facts);
    first = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, facts->str));
    if (first == 0 || blocks->len == 0) {
        g_hash_table_insert(numbers, g_strdup(facts->str), GUINT_TO_POINTER(number));
        return;
    }
    reference = g_strdup_printf(_("The same as in result %u."), first);
    g_array_set_size(blocks, 0);
    ms_report_add_text(part, MS_SECTION_MACHINE, reference);
}

static MsReport *draft_collection(const GPtrArray *results, const GPtrArray *runs)
{
    g_autofree char *title =
        g_strdup_printf(ngettext("%u result", "%u results", results->len), results->len);
    g_autofree char *machines = list_machines(runs);
    MsReport *report = ms_report_new(title, *machines ? machines : NULL);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    add_lone_plots(report, results);
    for (guint i = 0; i < results->len; i++) {
        MsReport *part = draft_document(results->pdata[i]);
        /* Numbered, as several may have one title. */
        g_autofree char *heading = g_strdup_printf("%u. %s", i + 1, part->title);

        refer_to_known_machine(part, i + 1, numbers);
        ms_report_take_part(report, heading, part);
    }
    return report;
}

MsReport *ms_report_of_runs(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    MsReport *report;

    if (results->len != 1)
        return draft_collection(results, runs);
    report = draft_document(results->pdata[0]);
    add_lone_plots(report, results);
    return report;
}

static char *write_for_terminal(const MsResult *result)
{
    const MsRun *first = result->runs->pdata[0];
    g_autofree char *title = result->name ? ms_result_title(result) : name_run(first);
    g_autofree char *machines = list_machines(result->runs);
    g_autoptr(MsReport) report = ms_report_new(title, NULL);

    ms_report_add_heading(report, MS_SECTION_FIGURES, title);
    /* A grid names them itself. */
    if (result->overview->len == 0)
        ms_report_add_text(report, MS_SECTION_FIGURES, machines);
    add_result(&(Draft){report, result, TRUE});
    return ms_report_to_text(report);
}

char *ms_runs_to_table(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    GString *out = g_string_new(NULL);

    for (guint i = 0; i < results->len; i++) {
        g_autofree char *text = write_for_terminal(results->pdata[i]);

        ms_join(out, "\n", text);
    }
    return g_string_free(out, FALSE);
}
