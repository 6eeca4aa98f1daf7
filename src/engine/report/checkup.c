#include "engine/report/checkup.h"

#include "engine/assess/outcome.h"
#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/report/advice.h"
#include "engine/report/findings.h"
#include "engine/report/overview-notes.h"
#include "engine/report/shares.h"
#include "engine/report/verdict.h"
#include "engine/suites/overview.h"

#include <glib/gi18n.h>
#include <math.h>

/* What the check-up has to go on for one part. It borrows the runs. */
typedef struct {
    GPtrArray *runs;
    const MsRun *error_test, *bandwidth; /* either may be NULL */
} Evidence;

static void clear_evidence(Evidence *evidence)
{
    g_ptr_array_unref(evidence->runs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Evidence, clear_evidence)

static void clear_part(gpointer data)
{
    MsPartHealth *part = data;

    g_free(part->name);
    g_free(part->reason);
    g_free(part->next_step);
}

const char *ms_health_title(MsHealth health)
{
    static const char *const titles[MS_N_HEALTHS] = {[MS_HEALTH_FINE] = N_("fine"),
                                                     [MS_HEALTH_NOT_CHECKED] = N_("not checked"),
                                                     [MS_HEALTH_LOOK] = N_("look at this"),
                                                     [MS_HEALTH_FAULTY] = N_("faulty")};

    return _(titles[health]);
}

MsTone ms_health_tone(MsHealth health)
{
    static const MsTone tones[MS_N_HEALTHS] = {[MS_HEALTH_FINE] = MS_TONE_GOOD,
                                               [MS_HEALTH_NOT_CHECKED] = MS_TONE_QUIET,
                                               [MS_HEALTH_LOOK] = MS_TONE_WARNING,
                                               [MS_HEALTH_FAULTY] = MS_TONE_BAD};

    return tones[health];
}

static void add_sentence(char **text, const char *sentence)
{
    GString *joined;

    if (!sentence || !*sentence || (*text && strstr(*text, sentence)))
        return;
    joined = g_string_new(*text);
    ms_join(joined, " ", sentence);
    if (!g_str_has_suffix(sentence, "."))
        g_string_append_c(joined, '.');
    g_free(*text);
    *text = g_string_free(joined, FALSE);
}

/* A part is as bad as the worst that is known of it. */
static void observe(MsPartHealth *part, MsHealth health, const char *reason, const char *next_step)
{
    part->health = MAX(part->health, health);
    add_sentence(&part->reason, reason);
    add_sentence(&part->next_step, next_step);
}

static void observe_errors(MsPartHealth *part, const MsRun *test)
{
    g_autofree char *headline = ms_verdict_headline(test);
    g_autofree char *advice = ms_verdict_advise(test);

    if (test->errors->memory != MS_MEMORY_RAM && !test->errors->injected)
        ms_set_text(&advice, _("Remove any overclock, check the cooling, and test again. If errors "
                               "remain, the card needs repair."));
    observe(part, MS_HEALTH_FAULTY, headline, advice);
}

static void observe_findings(MsPartHealth *part, const GPtrArray *runs)
{
    for (guint i = 0; i < runs->len; i++) {
        g_autoptr(GPtrArray) findings = ms_findings_rank(((const MsRun *)runs->pdata[i])->findings);

        MS_EACH_IN (const MsRemark, finding, findings)
            if (finding->severity > MS_SEVERITY_INFO)
                observe(part,
                        finding->severity == MS_SEVERITY_PROBLEM ? MS_HEALTH_FAULTY
                                                                 : MS_HEALTH_LOOK,
                        finding->text ? finding->text : finding->code, finding->advice);
    }
}

/* Only the first, since one cause usually fails them all. */
static gboolean observe_failure(MsPartHealth *part, const GPtrArray *runs, MsHealth health)
{
    for (guint i = 0; i < runs->len; i++) {
        const MsRemark *failure = ms_run_find_remark(runs->pdata[i], MS_NOTE_FAILED);

        if (failure) {
            observe(part, health, failure->text, NULL);
            return TRUE;
        }
    }
    return FALSE;
}

static void observe_pass(MsPartHealth *part, const Evidence *evidence)
{
    const MsErrors *errors = evidence->error_test->errors;
    g_autofree char *coverage =
        g_strdup_printf(_("No errors in %s, %s%% of the memory, in %s"),
                        ms_format_size((double)errors->bytes_tested).text,
                        ms_format_number(ms_round_significant(100 * errors->share, 2)).text,
                        ms_format_duration(round(errors->seconds)).text);
    g_autofree char *share =
        evidence->bandwidth ? ms_share_describe(ms_run_find_share(evidence->bandwidth)) : NULL;
    g_autofree char *speed = share ? g_strdup_printf(_("It reads at %s"), share) : NULL;

    observe(part, MS_HEALTH_FINE, coverage,
            ms_run_tested_sliver(evidence->error_test)
                ? _("Most of it was not tested; a longer check-up covers more")
                : NULL);
    observe(part, MS_HEALTH_FINE, speed, NULL);
}

static void observe_unfinished(MsPartHealth *part)
{
    observe(part, MS_HEALTH_NOT_CHECKED, _("The check-up ended before its test did"),
            _("Run it again to the end"));
}

/* `skip` says why a missing error test is missing, and may be NULL. */
static MsPartHealth judge_memory(const char *name, const Evidence *evidence, const MsSkip *skip)
{
    const MsRun *test = evidence->error_test;
    gboolean has_passed = test && test->errors->verdict == MS_VERDICT_PASS;
    MsPartHealth part = {.name = g_strdup(name)};
    gboolean has_failed;

    if (test && ms_run_found_errors(test))
        observe_errors(&part, test);
    observe_findings(&part, evidence->runs);
    if (part.health == MS_HEALTH_FAULTY)
        return part;
    has_failed =
        observe_failure(&part, evidence->runs, has_passed ? MS_HEALTH_LOOK : MS_HEALTH_NOT_CHECKED);
    if (has_passed)
        observe_pass(&part, evidence);
    else if (!test && skip)
        observe(&part, MS_HEALTH_NOT_CHECKED, skip->reason, NULL);
    else if (!has_failed)
        observe_unfinished(&part);
    return part;
}

static void observe_link(MsPartHealth *part, const MsOverviewGpu *gpu)
{
    const MsDevice *device = gpu->transfer->machine->device;
    MsShare best = {0};
    g_autofree char *share = NULL;
    g_autofree char *text = NULL;

    for (MsOverviewDirection way = 0; way < MS_OVERVIEW_BOTH_WAYS; way++) {
        MsShare each = gpu->link[way] ? ms_series_find_share(gpu->transfer, gpu->link[way]) : best;

        best = each.measured > best.measured ? each : best;
    }
    share = ms_share_describe(best);
    if (!share || !device->link_under_load) {
        observe(part, MS_HEALTH_NOT_CHECKED,
                _("Copies work, but the link’s lanes and speed cannot be seen from here"),
                _("Hold the figures above against the card’s datasheet"));
        return;
    }
    text = g_strdup_printf(_("PCIe %d × %d under load; copies reach %s"),
                           (int)device->link_generation, (int)device->link_width, share);
    observe(part, MS_HEALTH_FINE, text, NULL);
}

static MsPartHealth judge_link(const char *gpu_name, const MsOverviewGpu *gpu)
{
    MsPartHealth part = {.name = g_strdup_printf(_("Link of %s"), gpu_name)};
    g_autoptr(GPtrArray) runs = g_ptr_array_new();

    if (gpu->transfer)
        g_ptr_array_add(runs, (gpointer)gpu->transfer);
    observe_findings(&part, runs);
    if (observe_failure(&part, runs, MS_HEALTH_NOT_CHECKED) || part.health != MS_HEALTH_FINE)
        return part;
    if (gpu->transfer && gpu->transfer->status == MS_STATUS_COMPLETE)
        observe_link(&part, gpu);
    else
        observe_unfinished(&part);
    return part;
}

/* What the run was asked to use, which it knows even if it failed at once; NULL for the CPU. */
static const char *find_device_option(const MsRun *run)
{
    const MsTest *test = ms_run_find_test(run);
    const char *device = "";

    g_variant_lookup(run->options, "device", "&s", &device);
    return test && test->device ? device : NULL;
}

static Evidence gather(const MsResult *result, const char *device, const MsRun *bandwidth,
                       const MsRun *left_out)
{
    Evidence evidence = {g_ptr_array_new(), .bandwidth = bandwidth};

    MS_EACH_IN (const MsRun, run, result->runs) {
        if (run == left_out || g_strcmp0(find_device_option(run), device) != 0)
            continue;
        g_ptr_array_add(evidence.runs, (gpointer)run);
        evidence.error_test = run->errors ? run : evidence.error_test;
    }
    return evidence;
}

static const MsSkip *find_skipped_error_test(const MsResult *result, gboolean on_device)
{
    const GPtrArray *skipped = ms_result_skipped(result);

    for (guint i = 0; skipped && i < skipped->len; i++) {
        const MsSkip *skip = skipped->pdata[i];
        const MsTest *test = skip->test ? ms_test_find(skip->test, NULL) : NULL;

        if (test && test->shape == MS_SHAPE_VERDICT && (test->device != NULL) == on_device)
            return skip;
    }
    return NULL;
}

static void add_part(GArray *parts, MsPartHealth part)
{
    g_array_append_val(parts, part);
}

static void add_gpu(GArray *parts, const MsResult *result, const MsOverviewGpu *gpu,
                    gboolean is_numbered)
{
    const MsDevice *device = gpu->latency->machine->device;
    const char *option = find_device_option(gpu->latency);
    g_auto(Evidence) evidence = gather(result, option, gpu->read, gpu->transfer);
    g_autofree char *short_name =
        is_numbered ? g_strdup_printf(_("GPU %s"), option) : g_strdup(_("GPU"));
    g_autofree char *name = device && device->name
                                ? g_strdup_printf("%s (%s)", short_name, device->name)
                                : g_strdup(short_name);

    add_part(parts, judge_memory(name, &evidence, find_skipped_error_test(result, TRUE)));
    if (!device || !device->shares_ram)
        add_part(parts, judge_link(short_name, gpu));
}

GArray *ms_checkup_judge(const MsResult *result)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(MsPartHealth));
    g_autoptr(MsOverview) overview = ms_overview_arrange(result->overview);
    g_auto(Evidence) ram = gather(result, NULL, overview->all_cores[MS_OVERVIEW_READ], NULL);
    g_auto(Evidence) none = {g_ptr_array_new(), NULL, NULL};

    g_array_set_clear_func(parts, clear_part);
    add_part(parts, judge_memory(_("RAM"), &ram, find_skipped_error_test(result, FALSE)));
    MS_EACH (MsOverviewGpu, gpu, overview->gpus)
        add_gpu(parts, result, gpu, overview->gpus->len > 1);
    if (overview->gpus->len == 0)
        add_part(parts, judge_memory(_("GPU"), &none, find_skipped_error_test(result, TRUE)));
    return parts;
}

static void add_minor_findings(MsReport *report, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) findings = ms_overview_list_findings(runs);

    MS_EACH_IN (const MsRemark, finding, findings)
        if (finding->severity == MS_SEVERITY_INFO)
            ms_report_add_remark(report, MS_SECTION_NOTES, MS_TONE_QUIET,
                                 ms_severity_title(finding->severity), finding->text,
                                 finding->advice);
}

gboolean ms_checkup_tells_of(const MsResult *result, const MsSkip *skip)
{
    return ms_result_is_check(result) && (skip == find_skipped_error_test(result, TRUE) ||
                                          skip == find_skipped_error_test(result, FALSE));
}

void ms_checkup_add_verdict(MsReport *report, const MsResult *result)
{
    g_autoptr(GArray) parts = ms_checkup_judge(result);

    add_minor_findings(report, result->runs);
    ms_report_add_text(report, MS_SECTION_VERDICT,
                       _("A short test finds plain faults, but cannot prove that memory is stable. "
                         "Errors that are rare or need heat may take an hour or more, and memory "
                         "that other programs hold is not tested."));
    MS_EACH (MsPartHealth, part, parts) {
        g_autofree char *text = g_strjoin(". ", ms_health_title(part->health), part->reason, NULL);

        ms_report_add_remark(report, MS_SECTION_VERDICT, ms_health_tone(part->health), part->name,
                             text, part->next_step);
    }
}
