#include "engine/report/verdict.h"

#include "engine/assess/faults.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/memtest/patterns.h"
#include "engine/report/answer.h"
#include "engine/report/gauges.h"
#include "engine/report/gpu-verdicts.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_PARTS_NAMED 2
#define FEW_PARTS 4

/* "GPU 6 (…): faulty"; nothing if no part but `told`, which may be NULL, is in that state. */
static void join_parts_in_state(GString *line, const MsAssessment *assessment, MsState state,
                                const MsPartState *told)
{
    g_autoptr(GString) names = g_string_new(NULL);
    guint count = 0;

    MS_EACH_IN (const MsPartState, part, assessment->parts)
        if (part != told && part->state == state && ++count <= MOST_PARTS_NAMED)
            ms_join(names, ", ", part->name);
    if (count > MOST_PARTS_NAMED)
        g_string_append_printf(names, _(" and %u more"), count - MOST_PARTS_NAMED);
    if (count == 0)
        return;
    ms_join(line, " · ", names->str);
    g_string_append_printf(line, ": %s", _(ms_states[state].title));
}

char *ms_assessment_sum_up(const MsAssessment *assessment)
{
    const MsTestVerdict *only = !assessment->result.name && assessment->verdicts->len > 0
                                    ? &g_array_index(assessment->verdicts, MsTestVerdict, 0)
                                    : NULL;
    GString *line;

    if (assessment->state <= MS_STATE_FINE && assessment->verdicts->len == 0)
        return NULL;
    if (!only && assessment->saw_machine_stop && assessment->state == MS_STATE_NOT_CHECKED)
        return g_strdup(assessment->cut_off);
    if (!assessment->result.name && !only)
        return g_strdup(ms_remark_title(assessment->remarks->pdata[0]));
    line = g_string_new(only                                     ? only->headline
                        : assessment->state < MS_STATE_ATTENTION ? _("No fault found")
                                                                 : NULL);
    /* Beside a part that needs a look, those that do not are no news. */
    for (MsState state = assessment->state; state > MS_STATE_FINE; state--)
        if (state >= MS_STATE_ATTENTION || state == assessment->state)
            join_parts_in_state(line, assessment, state, only ? only->part : NULL);
    return g_string_free(line, FALSE);
}

static const char *name_kind(const MsRemark *remark)
{
    static const char *const findings[MS_N_TONES] = {[MS_TONE_QUIET] = N_("Finding"),
                                                     [MS_TONE_WARNING] = N_("Warning"),
                                                     [MS_TONE_BAD] = N_("Problem")};

    if (ms_remark_is_finding(remark))
        return _(findings[remark->tone]);
    return ms_remark_info(remark)->clause ? ms_remark_title(remark) : NULL;
}

/* Software is no GPU, and needs a name only among other parts. `assessment` may be NULL. */
static gboolean needs_name(const MsAssessment *assessment, const MsPartState *part)
{
    gboolean is_software = part && part->device && part->device->type == MS_DEVICE_CPU;

    return part && part->index >= 0 && !(is_software && assessment && !assessment->result.name);
}

char *ms_remark_lead(const MsAssessment *assessment, const MsRemark *remark)
{
    gboolean is_of_one_run = assessment && assessment->result.name && remark->run &&
                             !remark->is_shared && !ms_remark_is_finding(remark);
    const char *words[] = {name_kind(remark), needs_name(assessment, remark->about)
                                                  ? remark->about->name
                                              : is_of_one_run ? remark->run->label
                                                              : NULL};
    g_autofree char *lead = ms_join_all(": ", words, G_N_ELEMENTS(words));

    return ms_trimmed_or_null(lead);
}

char *ms_remark_describe(const MsAssessment *assessment, const MsRemark *remark, gboolean advises)
{
    g_autofree char *lead = ms_remark_lead(assessment, remark);
    g_autoptr(GString) line = g_string_new(lead);

    ms_join(line, ": ", remark->text);
    if (advises && remark->advice && *remark->advice)
        ms_join(line, " ", remark->advice);
    return ms_one_line(line->str);
}

static gboolean is_outcome(const MsRemark *remark)
{
    return !ms_remark_is_finding(remark) && ms_remark_info(remark)->kind == MS_KIND_OF_OUTCOME;
}

gboolean ms_remark_is_in_verdict(const MsRemark *remark)
{
    return is_outcome(remark) && remark->run && remark->run->errors;
}

const char *ms_verdict_subject(const MsAssessment *assessment, const MsTestVerdict *verdict)
{
    if (needs_name(assessment, verdict->part))
        return verdict->part->name;
    return assessment->result.name ? verdict->run->label : NULL;
}

char *ms_verdict_details(const MsRun *run)
{
    const MsDevice *device = run->machine->device;
    guint64 iterations = run->errors->iterations;
    double percent = ms_round_significant(100 * run->errors->share, 3);
    g_autofree char *temperatures = ms_run_was_cut_off(run) ? ms_describe_temperatures(run) : NULL;
    GString *text = g_string_new(NULL);

    if (run->errors->bytes_tested == 0 && run->status != MS_STATUS_RUNNING)
        return g_string_free(text, FALSE);
    g_string_printf(text,
                    run->errors->memory == MS_MEMORY_RAM
                        ? _("%s checked, %s%% of the RAM")
                        : _("%s checked, %s%% of the device’s memory"),
                    ms_format_size((double)run->errors->bytes_tested).text,
                    percent > 0 && percent < 0.01 ? "<0.01" : ms_format_number(percent).text);
    if (run->errors->reserved > 0)
        g_string_append_printf(text, _(" · %s reserved for the GPU"),
                               ms_format_size((double)run->errors->reserved).text);
    if (ms_errors_lack_patterns(run->errors))
        g_string_append_printf(text, _(" · %s of %s patterns completed"),
                               ms_format_number((double)run->errors->patterns_done).text,
                               ms_format_number((double)run->errors->patterns).text);
    else
        g_string_append_printf(
            text, ngettext(" · %s iteration completed", " · %s iterations completed", iterations),
            ms_format_number((double)iterations).text);
    if (run->errors->seconds >= 1)
        ms_join(text, " · ", ms_format_duration(floor(run->errors->seconds)).text);
    if (run->errors->stopped_after > 0)
        g_string_append(text, _(" · stopped at the limit on errors"));
    if (device && device->ecc)
        g_string_append(text, _(" · ECC on"));
    if (temperatures && *temperatures)
        g_string_append_printf(text, _(" · last readings: %s"), temperatures);
    return g_string_free(text, FALSE);
}

char *ms_verdict_describe_first(const MsRun *run)
{
    const MsBadWord *word = run->errors->first->len > 0 ? run->errors->first->pdata[0] : NULL;
    const char *pattern = word && word->pattern ? ms_pattern_title(word->pattern) : "";
    g_autofree char *offset = word ? ms_record_show_member(word, &word->offset) : NULL;
    g_autofree char *expected = word ? ms_record_show_member(word, &word->expected) : NULL;
    g_autofree char *actual = word ? ms_record_show_member(word, &word->actual) : NULL;
    g_autofree char *physical = word ? ms_record_show_member(word, &word->physical) : NULL;
    g_autofree char *gpu =
        run->machine->device ? ms_name_gpu(ms_run_device_index(run), run->machine->device) : NULL;

    if (word && gpu)
        return g_strdup_printf(
            _("Memory error at %s of %s in the pattern “%s”: expected %s, read %s"), offset, gpu,
            pattern, expected, actual);
    if (physical)
        return g_strdup_printf(
            _("Memory error at %s (physical address %s) in the pattern “%s”: expected %s, read %s"),
            offset, physical, pattern, expected, actual);
    return word ? g_strdup_printf(_("Memory error at %s in the pattern “%s”: expected %s, read %s"),
                                  offset, pattern, expected, actual)
                : NULL;
}

/* Whether it is part of the answer, and not only something to know beside that. */
static gboolean is_answer(const MsRemark *remark)
{
    return remark->state != MS_STATE_ABSENT || is_outcome(remark);
}

/* The first of its like if each of several GPUs, or their links, has that note; else NULL. */
static const MsRemark *find_note_of_every_gpu(const MsAssessment *assessment, const MsRemark *note)
{
    const MsRemark *first = NULL;
    guint n_parts = 0, n_notes = 0;

    if (!note->about || note->about->index < 0)
        return NULL;
    MS_EACH_IN (const MsPartState, part, assessment->parts)
        n_parts += part->part == note->about->part && part->index >= 0;
    MS_EACH_IN (const MsRemark, other, assessment->remarks)
        if (other->about && other->about->part == note->about->part &&
            g_str_equal(other->text, note->text) && n_notes++ == 0)
            first = other;
    return n_parts > 1 && n_notes == n_parts ? first : NULL;
}

static void add_note(MsReport *report, const MsAssessment *assessment, const MsRemark *note,
                     MsMedium medium)
{
    const MsRemark *first = find_note_of_every_gpu(assessment, note);
    g_autofree char *subject = first ? g_strdup(_("Every GPU")) : ms_remark_lead(assessment, note);
    const char *words[] = {medium == MS_FOR_TERMINAL ? _("Note") : NULL, subject};
    g_autofree char *lead = ms_join_all(": ", words, G_N_ELEMENTS(words));

    if (!first || first == note)
        ms_report_add_remark(report, MS_SECTION_NOTES, MS_TONE_PLAIN, lead, note->text,
                             medium == MS_FOR_PICTURE ? NULL : note->advice);
}

static void add_remark(MsReport *report, const MsAssessment *assessment, const MsRemark *remark,
                       MsSection section, MsMedium medium)
{
    g_autofree char *lead = ms_remark_lead(assessment, remark);

    if (is_answer(remark) || ms_remark_is_finding(remark))
        ms_report_add_remark(report, section, remark->tone, lead, remark->text,
                             medium == MS_FOR_PICTURE ? NULL : remark->advice);
    else
        add_note(report, assessment, remark, medium);
}

static void add_sentence(GString *text, const char *sentence)
{
    if (!sentence || !*sentence || strstr(text->str, sentence))
        return;
    ms_join(text, " ", sentence);
    if (!g_str_has_suffix(sentence, "."))
        g_string_append_c(text, '.');
}

static void add_part(MsReport *report, const MsAssessment *assessment, const MsPartState *part,
                     MsMedium medium)
{
    g_autoptr(GString) text = g_string_new(NULL), advice = g_string_new(NULL);
    /* Beside a fault, what went well would only mislead, and so would milder advice. */
    MsState least = part->state == MS_STATE_FAULTY      ? MS_STATE_ATTENTION
                    : part->state >= MS_STATE_ATTENTION ? MS_STATE_FINE
                                                        : MS_STATE_ABSENT;
    MsState least_advised = part->state == MS_STATE_FAULTY ? MS_STATE_FAULTY : MS_STATE_IN_PART;
    guint n_reasons = 0;
    gsize state_length;

    add_sentence(text, _(ms_states[part->state].title));
    state_length = text->len;
    MS_EACH_IN (const MsRemark, remark, assessment->remarks) {
        if (remark->about != part || !is_answer(remark) || remark->state < least ||
            remark->is_outweighed)
            continue;
        n_reasons++;
        add_sentence(text, remark->text);
        if (remark->state >= least_advised && medium != MS_FOR_PICTURE)
            add_sentence(advice, remark->advice);
    }
    if (n_reasons == 0)
        return;
    ms_report_add_remark(report, MS_SECTION_VERDICT, ms_states[part->state].tone, part->name,
                         text->str, advice->str);
    ms_report_last_block(report, MS_SECTION_VERDICT)->state_length = state_length;
}

/*
 * GRUB's mask leaves out the top bit: with all 64, its search for the first bad range overflows and
 * never ends. memmap= is known only to kernels for x86.
 */
static void add_fence(MsReport *report, const MsRun *run, MsMedium medium)
{
    g_autoptr(GArray) pages = ms_errors_list_bad_pages(run->errors);
    g_autoptr(GString) ranges = g_string_new(NULL), masks = g_string_new(NULL);
    gboolean knows_memmap;
    MsTable *lines;

    if (pages->len == 0 || medium == MS_FOR_PICTURE)
        return;
    MS_EACH (guint64, page, pages) {
        g_string_append_printf(ranges, ",4K$0x%" G_GINT64_MODIFIER "x", *page);
        g_string_append_printf(masks, ",0x%016" G_GINT64_MODIFIER "x,0x7ffffffffffff000", *page);
    }
    g_string_prepend(g_string_erase(ranges, 0, 1), "memmap=");
    g_string_append(g_string_prepend(g_string_erase(masks, 0, 1), "GRUB_BADRAM=\""), "\"");
    knows_memmap = !ms_matches("^(aarch64|arm)", run->machine->architecture);
    lines = ms_table_new(2);
    if (knows_memmap)
        ms_table_add_fact(lines, _("On the kernel’s command line"), ranges->str);
    ms_table_add_fact(lines, _("Among GRUB’s settings"), masks->str);
    ms_report_add_text(
        report, MS_SECTION_VERDICT,
        run->errors->injected
            ? _("Were the fault real, either line would keep the system from using that memory:")
        : run->machine->hypervisor
            ? _("This is a virtual machine, so tell whoever runs its host. The addresses are its "
                "own, and these lines fence them off only until the host moves its memory:")
            : _("Until the module is replaced, either line keeps the system from using the bad "
                "memory. Memscope has changed nothing."));
    ms_report_take_facts(report, MS_SECTION_VERDICT, lines);
    if (knows_memmap)
        ms_report_add_text(report, MS_SECTION_VERDICT,
                           _("If the first goes into GRUB’s settings, write each $ as \\\\\\$, "
                             "or the system will not start."));
}

static int order_by_need(gconstpointer a, gconstpointer b, gpointer sign)
{
    MsState one = (*(MsPartState *const *)a)->state, other = (*(MsPartState *const *)b)->state;

    return GPOINTER_TO_INT(sign) *
           ((int)MAX(one, MS_STATE_IN_PART) - (int)MAX(other, MS_STATE_IN_PART));
}

/* What the window and the card lead with. */
static void add_answer(MsReport *report, const MsAssessment *assessment)
{
    g_autoptr(MsAnswer) answer = ms_answer_new(assessment);
    g_autoptr(MsTable) findings = ms_table_new(2);

    ms_report_add_headline(report, answer->tone, NULL, answer->headline, NULL);
    MS_EACH (MsAnswerRow, row, answer->rows) {
        if (!row->is_finding)
            continue;
        ms_table_add_row(findings);
        ms_table_add_detailed(findings, row->title, "", NULL)->tone = row->tone;
        ms_table_add(findings, row->cost);
    }
    if (findings->rows->len > 0)
        ms_report_take_facts(report, MS_SECTION_VERDICT, g_steal_pointer(&findings));
}

static void add_checkup(MsReport *report, const MsAssessment *assessment, MsMedium medium)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    const char *limits =
        _("A short test finds plain faults, but cannot prove that memory is stable. "
          "Errors that are rare or need heat may take an hour or more, and memory "
          "that other programs hold is not tested.");

    if (medium == MS_FOR_DOCUMENT)
        add_answer(report, assessment);
    g_ptr_array_extend(parts, assessment->parts, NULL, NULL);
    /* What needs a look stands where the eye lands. A terminal shows a few parts all at once. */
    if (medium != MS_FOR_TERMINAL || parts->len > FEW_PARTS)
        g_ptr_array_sort_with_data(parts, order_by_need,
                                   GINT_TO_POINTER(medium == MS_FOR_TERMINAL ? 1 : -1));
    MS_EACH_IN (const MsPartState, part, parts)
        add_part(report, assessment, part, medium);
    MS_EACH_IN (const MsRemark, remark, assessment->remarks)
        if (is_answer(remark) && !remark->about)
            add_remark(report, assessment, remark, MS_SECTION_VERDICT, medium);
    MS_EACH (MsTestVerdict, verdict, assessment->verdicts)
        add_fence(report, verdict->run, medium);
    ms_report_add_text(report, MS_SECTION_VERDICT, medium == MS_FOR_DOCUMENT ? limits : NULL);
    MS_EACH_IN (const MsRemark, remark, assessment->remarks)
        if (!is_answer(remark))
            add_remark(report, assessment, remark, MS_SECTION_NOTES, medium);
    if (medium != MS_FOR_TERMINAL)
        return;
    ms_report_add_remark(report, MS_SECTION_NOTES, MS_TONE_PLAIN, _("Note"), limits, NULL);
    add_answer(report, assessment);
}

/* Whether there is one test's verdict, and nothing graver. */
static gboolean is_sole_answer(const MsAssessment *assessment)
{
    return assessment->verdicts->len == 1 &&
           g_array_index(assessment->verdicts, MsTestVerdict, 0).state >= assessment->state;
}

/* A lone measurement with nothing amiss has no verdict. */
static void add_closing(MsReport *report, const MsAssessment *assessment)
{
    g_autoptr(MsAnswer) answer = ms_answer_new(assessment);

    if (assessment->result.name || assessment->verdicts->len > 0 ||
        assessment->state >= MS_STATE_ATTENTION)
        ms_report_add_headline(report, answer->tone, NULL, answer->headline, NULL);
}

static void add_verdict(MsReport *report, const MsAssessment *assessment,
                        const MsTestVerdict *verdict, MsMedium medium)
{
    const char *subject = ms_verdict_subject(assessment, verdict);
    g_autofree char *details = ms_verdict_details(verdict->run);

    ms_report_add_remark(report, MS_SECTION_VERDICT, verdict->tone, subject, verdict->headline,
                         NULL);
    if (medium == MS_FOR_PICTURE)
        return;
    ms_report_last_block(report, MS_SECTION_VERDICT)->is_headline = is_sole_answer(assessment);
    ms_report_add_text(report, MS_SECTION_VERDICT, details);
    ms_report_add_text(report, MS_SECTION_VERDICT, verdict->advice);
    add_fence(report, verdict->run, medium);
}

static void add_verdict_table(MsReport *report, const MsAssessment *assessment)
{
    g_autofree char *headline = ms_assessment_sum_up(assessment);
    const MsTestVerdict *gravest = &g_array_index(assessment->verdicts, MsTestVerdict, 0);

    ms_report_add_headline(report, assessment->tone, NULL, headline, NULL);
    ms_report_take_table(report, MS_SECTION_VERDICT, ms_tabulate_verdicts(assessment));
    ms_report_add_text(report, MS_SECTION_VERDICT,
                       gravest->state < MS_STATE_ATTENTION ? gravest->advice : NULL);
}

/* Verdicts and remarks are each ranked; a remark goes first only if it is the graver. */
void ms_report_add_assessment(MsReport *report, const MsAssessment *assessment, MsMedium medium)
{
    gboolean has_table = medium != MS_FOR_PICTURE && ms_assessment_tests_several_cards(assessment);
    guint n_told = 0;

    if (ms_result_is_check(&assessment->result)) {
        add_checkup(report, assessment, medium);
        return;
    }
    if (has_table && medium == MS_FOR_DOCUMENT)
        add_verdict_table(report, assessment);
    MS_EACH_IN (const MsRemark, remark, assessment->remarks) {
        for (; n_told < assessment->verdicts->len; n_told++) {
            const MsTestVerdict *verdict =
                &g_array_index(assessment->verdicts, MsTestVerdict, n_told);

            if (verdict->state < remark->state)
                break;
            if (!has_table || verdict->state >= MS_STATE_ATTENTION)
                add_verdict(report, assessment, verdict, medium);
        }
        if (!ms_remark_is_in_verdict(remark) && !remark->is_outweighed)
            add_remark(report, assessment, remark,
                       medium == MS_FOR_PICTURE && !remark->state ? MS_SECTION_NOTES
                                                                  : MS_SECTION_VERDICT,
                       medium);
    }
    if (has_table && medium == MS_FOR_TERMINAL)
        add_verdict_table(report, assessment);
    else if (medium == MS_FOR_TERMINAL && !is_sole_answer(assessment))
        add_closing(report, assessment);
}
