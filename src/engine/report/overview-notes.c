#include "engine/report/overview-notes.h"

#include "engine/base/each.h"
#include "engine/report/findings.h"
#include "engine/report/shares.h"
#include "engine/suites/overview.h"

GPtrArray *ms_overview_list_findings(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) findings = g_ptr_array_new();

    MS_EACH_IN (const MsRun, run, runs)
        for (guint j = 0; j < run->findings->len; j++)
            if (!ms_findings_hold(findings, run->findings->pdata[j]))
                g_ptr_array_add(findings, run->findings->pdata[j]);
    return ms_findings_rank(findings);
}

/* `run` may be NULL. */
static void add_share(GStrvBuilder *texts, const MsRun *run)
{
    MsShare share = run ? ms_run_find_share(run) : (MsShare){0};
    g_autofree char *words = ms_share_describe(share);
    g_autofree char *text =
        words ? g_strdup_printf("%s. %s", words, ms_share_describe_usual(share)) : NULL;

    if (text)
        g_strv_builder_add(texts, text);
}

GStrv ms_overview_list_shares(const GPtrArray *runs)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    g_autoptr(MsOverview) overview = ms_overview_arrange(runs);

    add_share(texts, overview->all_cores[MS_OVERVIEW_READ]);
    MS_EACH (MsOverviewGpu, gpu, overview->gpus) {
        add_share(texts, gpu->read);
        add_share(texts, gpu->transfer);
    }
    return g_strv_builder_end(texts);
}

GStrv ms_overview_list_notes(const GPtrArray *runs)
{
    g_autoptr(GHashTable) codes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    g_auto(GStrv) shares = ms_overview_list_shares(runs);

    g_strv_builder_addv(texts, (const char **)shares);
    MS_EACH_IN (const MsRun, run, runs) {
        MS_EACH_IN (const MsRemark, note, run->notes) {
            gboolean is_particular = (ms_code_find(note->code) == MS_NOTE_FAILED) ||
                                     (ms_code_find(note->code) == MS_NOTE_WIDE_SPREAD);
            g_autofree char *text = is_particular
                                        ? g_strdup_printf("%s: %s", run->label, note->text)
                                        : g_strdup(note->text);

            if (g_hash_table_add(codes, note->code) || (ms_code_find(note->code) == MS_NOTE_FAILED))
                g_strv_builder_add(texts, text);
        }
    }
    return g_strv_builder_end(texts);
}
