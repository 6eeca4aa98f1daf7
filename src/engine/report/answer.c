#include "engine/report/answer.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/gauges.h"
#include "engine/report/headline.h"

#include <glib/gi18n.h>
#include <math.h>

/* An answer on its way. Remarks or parts that say the same share a row. */
typedef struct {
    MsAnswer *answer;
    const MsAssessment *assessment; /* NULL for findings that need no measurement */
    const MsMachine *machine;
    gboolean is_live;
    gboolean has_several_gpus;
    guint n_findings, n_slowing;
} Draft;

static void clear_row(gpointer data)
{
    MsAnswerRow *row = data;

    g_free(row->title);
    g_free(row->cost);
    g_free(row->evidence);
    g_free(row->remedy);
}

static char *join_line(const char *separator, const GPtrArray *texts)
{
    g_autofree char *joined = ms_texts_join(texts, separator);

    return ms_one_line(joined);
}

static gboolean is_of_gpu(const MsPartState *part)
{
    return part && part->part >= MS_PART_GPU;
}

/* As short as tells it from the others; its whole name stands in the evidence. */
static char *name_briefly(const Draft *self, const MsPartState *part)
{
    if (!is_of_gpu(part))
        return g_strdup(part->name);
    if (!self->has_several_gpus && part->device && part->device->name)
        return ms_one_line(part->device->name);
    return ms_name_gpu(part->index, NULL);
}

static char *name_all(const GPtrArray *gpus)
{
    return gpus->len > 2 ? g_strdup_printf(ngettext("%u GPU", "%u GPUs", gpus->len), gpus->len)
                         : join_line(", ", gpus);
}

static gboolean gets_row(const Draft *self, const MsRemark *remark)
{
    gboolean is_gap =
        remark->state == MS_STATE_NOT_CHECKED && ms_remark_info(remark)->kind == MS_KIND_OF_OUTCOME;

    return !remark->is_outweighed && !(self->is_live && is_gap) &&
           (remark->state >= MS_STATE_ATTENTION || ms_remark_is_finding(remark));
}

/* To be cut short is one thing, however many parts it leaves unchecked. */
static gboolean share_row(const MsRemark *one, const MsRemark *other)
{
    return g_strcmp0(one->code, other->code) == 0 && one->state == other->state &&
           (one->about == other->about || one->state == MS_STATE_NOT_CHECKED ||
            g_str_equal(one->text, other->text));
}

static char *title_remark(const MsRemark *remark, const GPtrArray *gpus)
{
    const MsCodeInfo *info = ms_remark_info(remark);
    const char *title =
        info->title && remark->tone >= info->tone ? _(info->title) : ms_remark_title(remark);
    g_autofree char *subject = name_all(gpus);
    g_autofree char *link =
        *subject && remark->about->part == MS_PART_LINK && info->part != MS_PART_LINK
            ? g_strdup_printf(_("Link of %s"), subject)
            : NULL;
    g_autofree char *whole = ms_join_all(": ", (const char *[]){link ? link : subject, title}, 2);

    return ms_one_line(whole);
}

static char *cost_remark(const MsRemark *remark)
{
    const char *usual = ms_remark_info(remark)->cost;

    if (remark->cost)
        return ms_one_line(remark->cost);
    if (remark->count > 0)
        return g_strdup_printf(ngettext("%s error", "%s errors", remark->count),
                               ms_format_number((double)remark->count).text);
    return g_strdup(usual ? _(usual) : "");
}

static void add_evidence(GPtrArray *evidence, const MsRemark *remark, gboolean names_part)
{
    const char *words[] = {names_part && remark->about ? remark->about->name : NULL, remark->text};

    ms_texts_take_distinct(evidence, ms_join_all(": ", words, G_N_ELEMENTS(words)));
}

/* `alike` has at least one MsRemark. */
static void add_remarks_row(Draft *self, const GPtrArray *alike)
{
    const MsRemark *first = alike->pdata[0];
    const MsCodeInfo *info = ms_remark_info(first);
    g_autoptr(GPtrArray) gpus = ms_texts_new(), evidence = ms_texts_new(), remedy = ms_texts_new();
    gboolean is_only_of_gpus = TRUE;
    MsAnswerRow row = {first->tone, .is_finding = first->state >= MS_STATE_ATTENTION};

    MS_EACH_IN (const MsRemark, remark, alike) {
        gboolean has_index = is_of_gpu(remark->about) && remark->about->index >= 0;

        is_only_of_gpus &= has_index;
        if (has_index)
            ms_texts_take_distinct(gpus, name_briefly(self, remark->about));
        add_evidence(evidence, remark,
                     has_index ||
                         remark->about != ((const MsRemark *)alike->pdata[alike->len - 1])->about);
        ms_texts_take_distinct(remedy, g_strdup(remark->advice ? remark->advice : ""));
    }
    if (!is_only_of_gpus)
        g_ptr_array_set_size(gpus, 0);
    row.title = title_remark(first, gpus);
    row.cost = cost_remark(first);
    row.evidence = join_line(" ", evidence);
    row.remedy = join_line(" ", remedy);
    row.slots_of = info->is_of_slots ? (first->run ? first->run->machine : self->machine) : NULL;
    g_array_append_val(self->answer->rows, row);
    self->n_findings += row.is_finding;
    self->n_slowing += row.is_finding && info->only_slows;
}

static void add_remark_rows(Draft *self, const GPtrArray *remarks)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    MS_EACH_IN (MsRemark, remark, remarks) {
        GPtrArray *group = NULL;

        if (!gets_row(self, remark))
            continue;
        MS_EACH_IN (GPtrArray, each, groups)
            if (!group && share_row(each->pdata[0], remark))
                group = each;
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
        }
        g_ptr_array_add(group, remark);
    }
    MS_EACH_IN (const GPtrArray, group, groups)
        add_remarks_row(self, group);
}

static const MsTestVerdict *find_verdict(const MsAssessment *assessment, const MsPartState *part)
{
    MS_EACH (MsTestVerdict, verdict, assessment->verdicts)
        if (verdict->part == part)
            return verdict;
    return NULL;
}

/* "no errors, 93% of peak" */
static char *sum_up_part(const MsAssessment *assessment, const MsPartState *part)
{
    const MsKeyFigure *read = ms_assessment_find_figure(
        assessment, is_of_gpu(part) ? "gpu.memory.read" : "ram.read", part->index);
    g_autofree char *share = read ? ms_key_figure_describe_aside(read) : NULL;
    const char *words[] = {find_verdict(assessment, part) ? _("no errors") : NULL,
                           part->state != MS_STATE_FINE ? _(ms_states[part->state].title) : NULL,
                           share};

    return ms_join_all(", ", words, G_N_ELEMENTS(words));
}

/* A GPU's row also tells of its link. */
static void explain_part(const MsAssessment *assessment, const MsPartState *part,
                         GPtrArray *evidence, GPtrArray *remedy)
{
    MS_EACH_IN (const MsRemark, remark, assessment->remarks) {
        const MsPartState *about = remark->about;
        gboolean is_of_link =
            about && is_of_gpu(part) && about->part == MS_PART_LINK && about->index == part->index;

        if ((about != part && !is_of_link) || remark->state >= MS_STATE_ATTENTION ||
            ms_remark_info(remark)->kind != MS_KIND_OF_OUTCOME)
            continue;
        add_evidence(evidence, remark, is_of_gpu(part) && part->index >= 0);
        if (remark->state == MS_STATE_IN_PART && remark->advice)
            ms_texts_take_distinct(remedy, g_strdup(remark->advice));
    }
}

static gboolean fared_alike(const MsPartState *one, const MsPartState *other)
{
    return one == other ||
           (one->part == other->part && one->state == other->state && one->device &&
            other->device && g_strcmp0(one->device->name, other->device->name) == 0);
}

/* Like cards that fared alike share the row of the first. */
static void add_part_row(Draft *self, const MsPartState *part)
{
    g_autoptr(GPtrArray) names = ms_texts_new(), costs = ms_texts_new(), evidence = ms_texts_new(),
                         remedy = ms_texts_new();
    MsAnswerRow row = {.tone = ms_states[part->state].tone};

    MS_EACH_IN (const MsPartState, other, self->assessment->parts) {
        if (!fared_alike(part, other))
            continue;
        if (other != part && names->len == 0)
            return;
        g_ptr_array_add(names, name_briefly(self, other));
        ms_texts_take_distinct(costs, sum_up_part(self->assessment, other));
        explain_part(self->assessment, other, evidence, remedy);
    }
    row.title = name_all(names);
    row.cost = costs->len > 1 ? g_strdup(_(ms_states[part->state].title)) : join_line("", costs);
    row.evidence = join_line(" ", evidence);
    row.remedy = join_line(" ", remedy);
    g_array_append_val(self->answer->rows, row);
}

/* A part without a test for errors has only figures, which say nothing of how it fared. */
static void add_part_rows(Draft *self)
{
    MS_EACH_IN (const MsPartState, part, self->assessment->parts) {
        gboolean is_missing = part->state == MS_STATE_ABSENT && part->part == MS_PART_GPU &&
                              ms_result_is_check(&self->assessment->result);

        if (part->state < MS_STATE_ATTENTION &&
            (is_missing || find_verdict(self->assessment, part)))
            add_part_row(self, part);
    }
}

static char *count_findings(const Draft *self)
{
    static const char *const words[][2] = {
        {N_("One thing needs a look"), N_("One thing holds your memory back")},
        {N_("Two things need a look"), N_("Two things hold your memory back")},
        {N_("Three things need a look"), N_("Three things hold your memory back")},
        {N_("Several things need a look"), N_("Several things hold your memory back")}};

    return g_strdup(self->n_findings == 0 ? ""
                                          : _(words[MIN(self->n_findings, G_N_ELEMENTS(words)) - 1]
                                                   [self->n_slowing == self->n_findings]));
}

static char *name_worst_parts(const Draft *self)
{
    gboolean is_faulty = self->assessment->state == MS_STATE_FAULTY;
    g_autoptr(GPtrArray) names = ms_texts_new();
    const MsPartState *first = NULL;

    MS_EACH_IN (const MsPartState, part, self->assessment->parts) {
        if (part->state != self->assessment->state)
            continue;
        first = first ? first : part;
        ms_texts_take_distinct(names, name_briefly(self, part));
    }
    if (!first || names->len > 1)
        return g_strdup(is_faulty ? _("Several parts are faulty")
                                  : _("Several parts were not checked"));
    if (first->part == MS_PART_RAM)
        return g_strdup(is_faulty ? _("The RAM is faulty") : _("The RAM was not checked"));
    return g_strdup_printf(
        first->part == MS_PART_LINK
            ? (is_faulty ? _("The link of %s is faulty") : _("The link of %s was not checked"))
        : is_faulty ? _("%s is faulty")
                    : _("%s was not checked"),
        (const char *)names->pdata[0]);
}

static const MsTestVerdict *find_gravest_verdict(const MsAssessment *assessment)
{
    return assessment->verdicts->len > 0 ? &g_array_index(assessment->verdicts, MsTestVerdict, 0)
                                         : NULL;
}

/* A test speaks for itself, except within a check-up. */
static const MsTestVerdict *find_speaker(const MsAssessment *assessment)
{
    const MsTestVerdict *gravest = find_gravest_verdict(assessment);

    return gravest && gravest->state >= assessment->state &&
                   !ms_result_is_check(&assessment->result)
               ? gravest
               : NULL;
}

static char *word_verdict(const Draft *self, const MsTestVerdict *verdict)
{
    const GArray *all = self->assessment->verdicts;
    gboolean speaks_for_all =
        g_array_index(all, MsTestVerdict, all->len - 1).tone == verdict->tone &&
        verdict->state != MS_STATE_FAULTY;
    g_autofree char *subject =
        all->len == 1 || speaks_for_all ? NULL : name_briefly(self, verdict->part);
    g_autofree char *whole = ms_join_all(" · ", (const char *[]){subject, verdict->headline}, 2);

    return ms_one_line(whole);
}

static void write_headline(const Draft *self)
{
    const MsAssessment *assessment = self->assessment;
    const MsTestVerdict *speaker = find_speaker(assessment);
    MsAnswer *answer = self->answer;

    answer->tone = assessment->tone;
    if (speaker) {
        answer->headline = word_verdict(self, speaker);
    } else if (self->is_live && assessment->state != MS_STATE_FAULTY) {
        answer->tone = MS_TONE_QUIET;
        answer->headline =
            g_strdup(ms_result_is_check(&assessment->result) ? _("Checking…") : _("Measuring…"));
    } else if (assessment->cut_off && assessment->state == MS_STATE_NOT_CHECKED) {
        answer->headline = g_strdup(assessment->cut_off);
    } else if (assessment->state >= MS_STATE_NOT_CHECKED) {
        answer->headline = name_worst_parts(self);
    } else if (assessment->state == MS_STATE_ATTENTION) {
        answer->headline = count_findings(self);
    } else if (assessment->verdicts->len > 0) {
        answer->headline =
            g_strdup(assessment->state == MS_STATE_FINE ? _("No fault found")
                                                        : _("No fault found in what was tested"));
    } else {
        answer->headline = g_strdup(_("Measured, but not tested for errors"));
    }
}

/* Of the RAM, if that was tested. */
static char *describe_coverage(const MsAssessment *assessment)
{
    static const char *const formats[2][2] = {
        {N_("Tested %s of a GPU’s memory"), N_("No errors in %s of a GPU’s memory")},
        {N_("Tested %s of RAM"), N_("No errors in %s of RAM")}};
    const MsTestVerdict *shown = NULL;
    /* A test's own verdict has said that there were none. */
    gboolean is_clean = assessment->state < MS_STATE_NOT_CHECKED && !find_speaker(assessment);
    GString *text = g_string_new(NULL);

    MS_EACH (MsTestVerdict, verdict, assessment->verdicts)
        if (verdict->run->errors->bytes_tested > 0 &&
            (!shown || (verdict->part->part == MS_PART_RAM && shown->part != verdict->part)))
            shown = verdict;
    MS_EACH_IN (const MsRemark, remark, assessment->remarks)
        is_clean &= remark->count == 0;
    if (shown)
        g_string_printf(text, _(formats[shown->part->part == MS_PART_RAM][is_clean]),
                        ms_format_coverage(shown->run->errors).text);
    if (shown && shown->run->errors->seconds > 0)
        g_string_append_printf(text, _(", in %s"),
                               ms_format_duration(MAX(floor(shown->run->errors->seconds), 1)).text);
    return g_string_free(text, FALSE);
}

/* What is amiss is mended and checked again, and errors call for the test that found them. */
static MsNextStep choose_next_step(const MsAssessment *assessment)
{
    const MsTestVerdict *gravest = find_gravest_verdict(assessment);

    if (!ms_result_is_check(&assessment->result))
        return MS_NEXT_NOTHING;
    if (gravest && gravest->state == MS_STATE_FAULTY)
        return is_of_gpu(gravest->part) ? MS_NEXT_TEST_GPUS : MS_NEXT_TEST_RAM;
    return assessment->state >= MS_STATE_ATTENTION ? MS_NEXT_CHECK_AGAIN : MS_NEXT_TEST_RAM;
}

static MsAnswer *new_answer(void)
{
    MsAnswer *answer = g_new0(MsAnswer, 1);

    answer->rows = g_array_new(FALSE, FALSE, sizeof(MsAnswerRow));
    g_array_set_clear_func(answer->rows, clear_row);
    return answer;
}

static MsAnswer *answer_assessment(const MsAssessment *assessment, gboolean is_live)
{
    g_autoptr(GPtrArray) gpus = ms_assessment_list_gpus(assessment);
    Draft draft = {new_answer(), assessment, .is_live = is_live, .has_several_gpus = gpus->len > 1};

    add_remark_rows(&draft, assessment->remarks);
    if (!is_live)
        add_part_rows(&draft);
    write_headline(&draft);
    draft.answer->coverage = is_live ? g_strdup("") : describe_coverage(assessment);
    draft.answer->next_step = is_live ? MS_NEXT_NOTHING : choose_next_step(assessment);
    return draft.answer;
}

MsAnswer *ms_answer_new(const MsAssessment *assessment)
{
    return answer_assessment(assessment, FALSE);
}

MsAnswer *ms_answer_new_so_far(const MsAssessment *assessment)
{
    return answer_assessment(assessment, TRUE);
}

MsAnswer *ms_answer_new_of_findings(const GPtrArray *findings, const MsMachine *machine)
{
    Draft draft = {new_answer(), .machine = machine};

    add_remark_rows(&draft, findings);
    draft.answer->tone =
        findings->len > 0 ? ((const MsRemark *)findings->pdata[0])->tone : MS_TONE_PLAIN;
    draft.answer->headline = count_findings(&draft);
    draft.answer->coverage = g_strdup("");
    return draft.answer;
}

void ms_answer_free(MsAnswer *answer)
{
    g_free(answer->headline);
    g_free(answer->coverage);
    g_array_unref(answer->rows);
    g_free(answer);
}
