#include "engine/assess/assessment.h"

#include "engine/assess/limits.h"
#include "engine/assess/shares.h"
#include "engine/assess/siblings.h"
#include "engine/assess/verdict.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/model/resolved.h"

#include <glib/gi18n.h>

const MsStateInfo ms_states[MS_N_STATES] = {
    [MS_STATE_ABSENT] = {"absent", N_("not found"), MS_TONE_PLAIN},
    [MS_STATE_FINE] = {"fine", N_("fine"), MS_TONE_GOOD},
    [MS_STATE_IN_PART] = {"in-part", N_("tested in part"), MS_TONE_QUIET},
    [MS_STATE_ATTENTION] = {"attention", N_("look at this"), MS_TONE_WARNING},
    [MS_STATE_NOT_CHECKED] = {"not-checked", N_("not checked"), MS_TONE_WARNING},
    [MS_STATE_FAULTY] = {"faulty", N_("faulty"), MS_TONE_BAD},
};

const char *ms_standing_title(MsState standing)
{
    return standing == MS_STATE_ABSENT ? _("measured") : _(ms_states[standing].title);
}

static void free_part(gpointer part)
{
    g_free(((MsPartState *)part)->name);
    g_free(part);
}

static void clear_verdict(gpointer verdict)
{
    g_free(((MsTestVerdict *)verdict)->headline);
    g_free(((MsTestVerdict *)verdict)->advice);
}

char *ms_name_gpu(int index, const MsDevice *device)
{
    const char *facts[] = {device ? device->name : NULL, device ? device->pci : NULL};
    g_autofree char *aside = ms_join_all(", ", facts, G_N_ELEMENTS(facts));
    g_autoptr(GString) name =
        g_string_new(device && device->type == MS_DEVICE_CPU ? _("Software device") : _("GPU"));

    if (index >= 0)
        g_string_append_printf(name, " %d", index);
    if (*aside)
        g_string_append_printf(name, " (%s)", aside);
    return ms_one_line(name->str);
}

static char *name_part(const MsPartState *part)
{
    g_autofree char *gpu = NULL;

    if (part->part == MS_PART_GPU)
        return ms_name_gpu(part->index, part->device);
    if (part->part != MS_PART_LINK)
        return g_strdup(part->part == MS_PART_RAM ? _("RAM") : _("CPU"));
    gpu = ms_name_gpu(
        part->index,
        part->device ? &(MsDevice){.type = part->device->type, .pci = part->device->pci} : NULL);
    return g_strdup_printf(_("Link of %s"), gpu);
}

/* An idle link may save power, so the record of a run that copied over it is preferred. */
static const MsDevice *find_device(const MsResult *result, int index)
{
    const MsDevice *found = NULL;

    MS_EACH_IN (const MsRun, run, result->runs) {
        const MsTest *test = ms_run_find_test(run);

        if (run->machine->device && ms_run_device_index(run) == index &&
            (!found || (test && test->part == MS_PART_LINK && test->bus)))
            found = run->machine->device;
    }
    return found;
}

/* Adds the part, as absent, if it is not there yet. */
static MsPartState *get_part(MsAssessment *self, MsPart part, int index)
{
    MsPartState wanted = {part, part >= MS_PART_GPU ? index : -1, .state = MS_STATE_ABSENT};

    MS_EACH_IN (MsPartState, known, self->parts)
        if (known->part == part && known->index == wanted.index)
            return known;
    wanted.device = wanted.index >= 0 ? find_device(&self->result, index) : NULL;
    wanted.name = name_part(&wanted);
    g_ptr_array_add(self->parts, g_memdup2(&wanted, sizeof wanted));
    return self->parts->pdata[self->parts->len - 1];
}

static MsPartState *get_part_of_run(MsAssessment *self, const MsRun *run)
{
    MsPart part = ms_run_part(run), likely = run->machine->device ? MS_PART_GPU : MS_PART_RAM;

    return get_part(self, part ? part : likely, ms_run_device_index(run));
}

/* A GPU that uses the RAM, and software, copy over no link. */
static gboolean is_no_link(const MsPartState *part)
{
    return part->part == MS_PART_LINK && part->device &&
           (part->device->shares_ram || part->device->type == MS_DEVICE_CPU);
}

static gboolean is_in_grid(const MsAssessment *self, const MsRun *run)
{
    return g_ptr_array_find(self->result.overview, run, NULL);
}

/* The runs of a grid are one measurement, so the first note of a kind speaks for them all. */
static MsRemark *find_same(const MsAssessment *self, const MsRemark *remark)
{
    gboolean is_general = !ms_remark_is_finding(remark) && is_in_grid(self, remark->run);

    MS_EACH_IN (MsRemark, known, self->remarks)
        if (known->about == remark->about && g_strcmp0(known->code, remark->code) == 0 &&
            known->state == remark->state &&
            (g_str_equal(known->text, remark->text) ||
             (is_general && !remark->state && known->run != remark->run &&
              is_in_grid(self, known->run))))
            return known;
    return NULL;
}

static void weigh(MsRemark *remark)
{
    remark->tone = ms_remark_tone(remark);
    remark->state = ms_remark_state(remark);
}

/* Takes `remark`, which may be NULL. Returns it, or the earlier one that says the same. */
static const MsRemark *add_remark(MsAssessment *self, MsPartState *part, const MsRun *run,
                                  MsRemark *remark)
{
    g_autofree char *text = remark ? g_steal_pointer(&remark->text) : NULL;
    MsRemark *same;
    MsPart declared;

    if (!remark)
        return NULL;
    declared = ms_remark_part(remark);
    if (declared != MS_PART_OF_RUN)
        part = declared == MS_PART_NONE ? NULL : get_part(self, declared, part->index);
    remark->text = ms_without_folders(text ? text : remark->code ? remark->code : "");
    weigh(remark);
    remark->about = part;
    remark->run = run;
    /* A finding that is graver here than its code foresees must count against some part. */
    if (!part && run && remark->state)
        remark->about = part = get_part_of_run(self, run);
    if (part)
        part->state =
            MAX(MAX(part->state, remark->state), run && !is_no_link(part) ? MS_STATE_FINE : 0);
    same = find_same(self, remark);
    if (!same) {
        g_ptr_array_add(self->remarks, remark);
        return remark;
    }
    same->is_shared |= same->run != run && g_str_equal(same->text, remark->text);
    ms_record_free(remark);
    return same;
}

/* Positive if `a` is graver. What says that all is well comes after any doubt. */
static int compare_gravity(const MsRemark *a, const MsRemark *b)
{
    static const int weights[MS_N_TONES] = {
        [MS_TONE_QUIET] = 1, [MS_TONE_WARNING] = 2, [MS_TONE_BAD] = 3};

    if (a->state != b->state)
        return (int)a->state - (int)b->state;
    return weights[a->tone] - weights[b->tone];
}

static const MsRemark *graver(const MsRemark *a, const MsRemark *b)
{
    return !a || (b && compare_gravity(b, a) > 0) ? b : a;
}

/* A run that is going on here is not checked yet, which is no cause for alarm. In a file it is. */
static MsTone tone_of(const MsRemark *gravest, MsState state)
{
    gboolean is_live = gravest && ms_code_find(gravest->code) == MS_OUTCOME_UNDER_WAY &&
                       gravest->run && !gravest->run->source;

    return is_live ? MS_TONE_QUIET : ms_states[state].tone;
}

/* A transfer over several cards measures the link of each. */
static void add_figures(MsAssessment *self, const MsRun *run)
{
    guint first = self->figures->len;

    ms_key_figures_add(self->figures, run);
    for (guint i = first; i < self->figures->len; i++) {
        int index = g_array_index(self->figures, MsKeyFigure, i).device;
        MsPartState *link = index >= 0 && index != ms_run_device_index(run)
                                ? get_part(self, MS_PART_LINK, index)
                                : NULL;

        if (link)
            link->state = MAX(link->state, MS_STATE_FINE);
    }
}

/* Adds a run's own remarks. Returns the gravest of those about `part`, or NULL. */
static const MsRemark *add_own(MsAssessment *self, MsPartState *part, const MsRun *run,
                               const GPtrArray *remarks)
{
    const MsRemark *gravest = NULL;

    MS_EACH_IN (const MsRemark, remark, remarks) {
        const MsRemark *added = add_remark(self, part, run, ms_record_copy(remark));

        gravest = ms_remark_concerns(remark, part->part) ? graver(gravest, added) : gravest;
    }
    return gravest;
}

static void add_run(MsAssessment *self, const MsRun *run)
{
    MsPartState *part = get_part_of_run(self, run);
    const MsRemark *end, *gravest = NULL;

    if (!is_no_link(part) || !self->result.name)
        part->state = MAX(part->state, MS_STATE_FINE);
    end = add_remark(self, part, run, ms_run_judge_end(run));
    if (ms_run_found_errors(run))
        gravest = end;
    gravest = graver(gravest, add_own(self, part, run, run->findings));
    gravest = graver(gravest, add_own(self, part, run, run->notes));
    gravest = graver(gravest, end);
    add_remark(self, part, run, ms_run_judge_share(run, is_in_grid(self, run)));
    add_figures(self, run);
    if (run->errors && gravest) {
        /* What a pass cannot prove is beside the point once a fault or a mishap is known. */
        gboolean is_outweighed = !end || (end != gravest && gravest->state >= MS_STATE_NOT_CHECKED);
        MsTestVerdict verdict = {run,
                                 part,
                                 gravest->state,
                                 tone_of(gravest, gravest->state),
                                 ms_run_word_verdict(run, part->part, gravest),
                                 g_strdup(is_outweighed ? NULL : end->advice)};

        g_array_append_val(self->verdicts, verdict);
    }
}

/* There is always RAM to test, but a machine need not have a GPU or a second NUMA node. */
static void add_skip(MsAssessment *self, const MsSkip *skip)
{
    const MsTest *test = skip->test ? ms_test_find(skip->test, NULL) : NULL;
    MsPart part = test && test->part ? test->part : MS_PART_RAM;
    MsCode code = skip->code ? ms_code_find(skip->code) : MS_CODE_UNKNOWN;
    const char *reason = skip->reason ? skip->reason : "";

    if (ms_codes[code].kind != MS_KIND_OF_FINDING)
        code = skip->code || (part == MS_PART_RAM && test && test->shape == MS_SHAPE_VERDICT)
                   ? MS_NOTE_FAILED
                   : MS_OUTCOME_SKIPPED;
    add_remark(self, get_part(self, MIN(part, MS_PART_GPU), -1), NULL,
               ms_result_is_check(&self->result) || code != MS_OUTCOME_SKIPPED
                   ? ms_remark_new(code, "%s", reason)
                   : ms_remark_new(code, "%s: %s", skip->test ? skip->test : "?", reason));
}

static gboolean was_tested(MsAssessment *self, const MsPartState *part)
{
    MS_EACH_IN (const MsRun, run, self->result.runs)
        if ((run->errors || part->part == MS_PART_LINK) && get_part_of_run(self, run) == part)
            return TRUE;
    return FALSE;
}

static void demand_test(MsAssessment *self, MsPartState *part)
{
    if (part->state < MS_STATE_NOT_CHECKED && !is_no_link(part) && !was_tested(self, part))
        add_remark(
            self, part, NULL,
            ms_remark_new(MS_OUTCOME_UNFINISHED, _("The check-up ended before its test did.")));
}

/* A check-up owes a test of the RAM, and of each GPU and its link, or a word on why there is none.
 */
static void add_what_a_checkup_owes(MsAssessment *self)
{
    gboolean knows_of_gpus = FALSE;

    demand_test(self, get_part(self, MS_PART_RAM, -1));
    for (guint i = 0; i < self->parts->len; i++) {
        MsPartState *part = self->parts->pdata[i];

        knows_of_gpus |= part->part == MS_PART_GPU;
        if (part->part == MS_PART_GPU && part->index >= 0) {
            demand_test(self, part);
            demand_test(self, get_part(self, MS_PART_LINK, part->index));
        }
        if (part->part == MS_PART_LINK && part->state == MS_STATE_FINE &&
            !(part->device && part->device->link_under_load)) {
            MsRemark *unseen = ms_remark_new(
                MS_OUTCOME_PARTLY_TESTED,
                _("Copies work, but the link’s lanes and speed cannot be seen from here."));

            unseen->advice = g_strdup(_("Hold its figures against the card’s datasheet."));
            add_remark(self, part, NULL, unseen);
        }
    }
    if (!knows_of_gpus && ms_result_lacks_runs(&self->result))
        demand_test(self, get_part(self, MS_PART_GPU, -1));
}

static MsState find_worst_state(const MsAssessment *self)
{
    MsState worst = MS_STATE_ABSENT;

    MS_EACH_IN (const MsPartState, part, self->parts)
        worst = MAX(worst, part->state);
    return worst;
}

static void add_gaps(MsAssessment *self)
{
    const GPtrArray *runs = self->result.runs, *skipped = ms_result_skipped(&self->result);

    for (guint i = 0; skipped && i < skipped->len; i++)
        add_skip(self, skipped->pdata[i]);
    if (ms_result_is_check(&self->result))
        add_what_a_checkup_owes(self);
    if (ms_result_lacks_runs(&self->result) &&
        !ms_remarks_find(self->remarks, MS_OUTCOME_UNFINISHED))
        add_remark(
            self, get_part_of_run(self, runs->pdata[runs->len - 1]), NULL,
            ms_remark_new(MS_OUTCOME_UNFINISHED, _("Some of the suite’s runs are missing.")));
}

static void judge_siblings(MsAssessment *self)
{
    g_autoptr(GArray) siblings = ms_siblings_judge(self->figures);
    MsRemark *odd_node = ms_numa_nodes_judge(self->figures);

    if (odd_node)
        add_remark(self, get_part(self, MS_PART_RAM, -1), NULL, odd_node);
    MS_EACH_IN (MsPartState, part, self->parts) {
        if (part->index < 0 || is_no_link(part))
            continue;
        if (part->part == MS_PART_LINK)
            add_remark(self, part, NULL,
                       ms_link_judge_directions(
                           ms_assessment_find_figure(self, "link.to-device", part->index),
                           ms_assessment_find_figure(self, "link.to-host", part->index)));
        add_remark(self, part, NULL, ms_part_judge_by_siblings(part, self->parts, siblings));
    }
}

static int order_parts(gconstpointer a, gconstpointer b)
{
    const MsPartState *one = *(MsPartState *const *)a, *other = *(MsPartState *const *)b;

    /* A GPU that has no index comes last. */
    if (one->part >= MS_PART_GPU && other->part >= MS_PART_GPU && one->index != other->index)
        return (guint)one->index < (guint)other->index ? -1 : 1;
    return (int)one->part - (int)other->part;
}

static int order_remarks(gconstpointer a, gconstpointer b)
{
    return compare_gravity(*(MsRemark *const *)b, *(MsRemark *const *)a);
}

void ms_remarks_rank(GPtrArray *remarks)
{
    MS_EACH_IN (MsRemark, remark, remarks)
        weigh(remark);
    g_ptr_array_sort(remarks, order_remarks);
}

static int order_verdicts(gconstpointer a, gconstpointer b)
{
    return (int)((const MsTestVerdict *)b)->state - (int)((const MsTestVerdict *)a)->state;
}

/* A trial records that it was stopped, so one that merely ends early was cut off too. */
static void judge_cut_off(MsAssessment *self)
{
    const MsResult *result = &self->result;
    const MsRun *last = result->runs->pdata[result->runs->len - 1], *cut = NULL;
    gboolean has_ended_itself = ms_remarks_find(self->remarks, MS_NOTE_OVERHEATED) ||
                                last->status == MS_STATUS_CANCELLED ||
                                last->status == MS_STATUS_FAILED;

    MS_EACH_IN (const MsRun, run, result->runs)
        if (run->status == MS_STATUS_RUNNING && ms_run_find_remark(run, MS_NOTE_CUT_OFF))
            cut = run;
    MS_EACH_IN (MsRemark, remark, self->remarks)
        remark->is_outweighed |= cut && !ms_result_is_check(result) &&
                                 ms_code_find(remark->code) == MS_OUTCOME_UNFINISHED;
    if (!cut && ms_result_is_trial(result) && ms_result_lacks_runs(result) && !has_ended_itself &&
        last->status != MS_STATUS_RUNNING)
        cut = last;
    if (!cut)
        return;
    self->saw_machine_stop = ms_run_is_of_earlier_boot(cut);
    self->cut_off = cut->errors
                        ? ms_run_describe_cut_off(cut)
                        : g_strdup(self->saw_machine_stop
                                       ? _("The machine stopped before the error test began")
                                       : _("The trial was cut off before its error test began"));
}

static void clear_check(gpointer check)
{
    g_free(((MsLimitCheck *)check)->text);
}

GArray *ms_limit_checks_new(void)
{
    GArray *checks = g_array_new(FALSE, FALSE, sizeof(MsLimitCheck));

    g_array_set_clear_func(checks, clear_check);
    return checks;
}

static MsAssessment *begin(const MsResult *result)
{
    MsAssessment *self = g_new(MsAssessment, 1);

    *self = (MsAssessment){*result,
                           .parts = g_ptr_array_new_with_free_func(free_part),
                           .remarks = ms_records_new(),
                           .verdicts = g_array_new(FALSE, FALSE, sizeof(MsTestVerdict)),
                           .figures = g_array_new(FALSE, FALSE, sizeof(MsKeyFigure)),
                           .checks = ms_limit_checks_new()};
    g_ptr_array_ref(result->runs);
    g_ptr_array_ref(result->overview);
    g_array_set_clear_func(self->verdicts, clear_verdict);
    MS_EACH_IN (const MsRun, run, result->runs)
        add_run(self, run);
    judge_siblings(self);
    if (result->name)
        add_gaps(self);
    judge_cut_off(self);
    return self;
}

static gboolean is_same_gap(const MsLimitCheck *one, const MsLimitCheck *other)
{
    return !one->is_given && !other->is_given && one->part == other->part &&
           one->device == other->device;
}

/* A part's gaps are told together, and those of a GPU that is known to be missing not at all. */
static MsRemark *describe_gaps(const MsAssessment *self, const MsLimitCheck *first)
{
    g_autoptr(GPtrArray) keys = ms_texts_new();
    g_autofree char *list = NULL;

    MS_EACH (MsLimitCheck, check, self->checks) {
        if (first->part >= MS_PART_GPU && first->device < 0 && ms_limit_check_miscounts_gpus(check))
            return NULL;
        if (is_same_gap(first, check))
            ms_texts_take_distinct(keys, g_strdup(check->key));
    }
    list = ms_texts_join(keys, ", ");
    return ms_remark_new(MS_OUTCOME_LIMIT_UNCHECKED,
                         _("These limits are unchecked, as the result lacks their figures: %s."),
                         list);
}

/* That the part is also behind its like is then no news, but the advice for that still serves. */
static MsRemark *describe_breach(MsAssessment *self, const MsLimitCheck *check)
{
    MsRemark *breach = ms_remark_new(MS_FINDING_LIMIT_BROKEN, "%s", check->text);
    const MsPartState *part = get_part(self, check->part, check->device);

    MS_EACH_IN (MsRemark, remark, self->remarks) {
        if (remark->about == part && part->index >= 0 &&
            ms_code_find(remark->code) == MS_FINDING_ODD_SIBLING && !remark->is_outweighed) {
            remark->is_outweighed = TRUE;
            ms_remark_advise(breach, remark->advice);
        }
    }
    return breach;
}

static void tell_of_limits(MsAssessment *self)
{
    gboolean are_kept = self->checks->len > 0;

    MS_EACH (MsLimitCheck, check, self->checks) {
        MsRemark *remark;

        if (check->state == MS_STATE_FINE)
            continue;
        are_kept = FALSE;
        remark = check->state == MS_STATE_FAULTY ? describe_breach(self, check)
                 : check->is_given ? ms_remark_new(MS_OUTCOME_TOO_CLOSE, "%s", check->text)
                                   : describe_gaps(self, check);
        if (remark)
            add_remark(self, get_part(self, check->part, check->device), NULL, remark);
    }
    if (are_kept)
        add_remark(self, NULL, NULL,
                   ms_remark_new(MS_OUTCOME_LIMITS_KEPT, _("Every limit is kept.")));
}

static void conclude(MsAssessment *self)
{
    tell_of_limits(self);
    g_ptr_array_sort(self->parts, order_parts);
    g_ptr_array_sort(self->remarks, order_remarks);
    g_array_sort(self->verdicts, order_verdicts);
    self->state = find_worst_state(self);
    self->standing =
        self->state == MS_STATE_FINE && self->verdicts->len == 0 ? MS_STATE_ABSENT : self->state;
    self->tone = tone_of(self->remarks->len > 0 ? self->remarks->pdata[0] : NULL, self->standing);
}

MsAssessment *ms_assess(const MsResult *result)
{
    const MsMembership *suite = ((const MsRun *)result->runs->pdata[0])->suite;
    MsAssessment *self = begin(result);

    if (result->name && suite)
        ms_limits_check(suite->limits, &self, 1);
    conclude(self);
    return self;
}

MsAssessment *ms_assess_together(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new(), none = g_ptr_array_new();

    g_ptr_array_extend(own, (GPtrArray *)runs, NULL, NULL);
    return ms_assess(&(MsResult){
        .id = ((const MsRun *)runs->pdata[0])->id, .label = "", .runs = own, .overview = none});
}

MsAssessment *ms_assess_run(const MsRun *run)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();

    g_ptr_array_add(runs, (gpointer)run);
    return ms_assess_together(runs);
}

MsState ms_run_state(const MsRun *run)
{
    g_autoptr(MsAssessment) assessment = ms_assess_run(run);

    return assessment->state;
}

void ms_assessment_free(MsAssessment *assessment)
{
    g_ptr_array_unref(assessment->result.runs);
    g_ptr_array_unref(assessment->result.overview);
    g_ptr_array_unref(assessment->parts);
    g_ptr_array_unref(assessment->remarks);
    g_array_unref(assessment->verdicts);
    g_array_unref(assessment->figures);
    g_array_unref(assessment->checks);
    g_free(assessment->cut_off);
    g_free(assessment);
}

GPtrArray *ms_assess_runs(const GPtrArray *runs)
{
    return ms_assess_runs_against(runs, NULL);
}

GPtrArray *ms_assess_runs_against(const GPtrArray *runs, const GPtrArray *limits)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    GPtrArray *assessments = g_ptr_array_new_with_free_func((GDestroyNotify)ms_assessment_free);

    MS_EACH_IN (const MsResult, result, results)
        g_ptr_array_add(assessments, limits ? begin(result) : ms_assess(result));
    if (limits && assessments->len > 0) {
        ms_limits_check(limits, (MsAssessment **)assessments->pdata, assessments->len);
        MS_EACH_IN (MsAssessment, assessment, assessments)
            conclude(assessment);
    }
    return assessments;
}

GPtrArray *ms_assessment_list_gpus(const MsAssessment *assessment)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *gpus = g_ptr_array_new();

    MS_EACH_IN (MsPartState, part, assessment->parts)
        if (part->device && part->device->type != MS_DEVICE_CPU &&
            g_hash_table_add(seen, GINT_TO_POINTER(part->index)))
            g_ptr_array_add(gpus, part);
    return gpus;
}

MsState ms_assessments_state(const GPtrArray *assessments)
{
    MsState worst = MS_STATE_ABSENT;

    MS_EACH_IN (const MsAssessment, assessment, assessments)
        worst = MAX(worst, assessment->state);
    return worst;
}

const MsKeyFigure *ms_assessment_find_figure(const MsAssessment *assessment, const char *key,
                                             int device)
{
    MS_EACH (MsKeyFigure, figure, assessment->figures)
        if (figure->device == device && g_str_equal(figure->key, key))
            return figure;
    return NULL;
}

/* A check-up's answer is its states, a test's its verdict, and any other result's its figures. */
gboolean ms_note_changes_answer(const MsAssessment *assessment, const MsRemark *note)
{
    if (ms_remark_is_finding(note) || !note->run || note->state || note->tone != MS_TONE_WARNING)
        return FALSE;
    if (note->run->errors)
        return note->about != NULL;
    if (ms_remark_info(note)->bends != MS_BENDS_ALL_FIGURES)
        return FALSE;
    MS_EACH_IN (const MsRemark, remark, assessment->remarks)
        if (ms_remark_info(remark)->rests_on_figures)
            return TRUE;
    return !ms_result_is_check(&assessment->result);
}
