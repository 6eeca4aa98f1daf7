/* What a result means. It is judged here, once, and every view only shows this. */
#pragma once

#include "engine/assess/figures.h"
#include "engine/suites/result.h"

typedef struct {
    const char *name;  /* as files spell it */
    const char *title; /* untranslated */
    MsTone tone;
} MsStateInfo;

extern const MsStateInfo ms_states[MS_N_STATES];

/* The word for a whole result's `standing`, translated. */
const char *ms_standing_title(MsState standing);

/* One part of the machine. */
struct MsPartState {
    MsPart part;
    int index;              /* of its device, or -1 */
    const MsDevice *device; /* or NULL */
    char *name;             /* "RAM", "Link of GPU 6 (0000:6c:00.0)" */
    MsState state;
};

/* What one test for memory errors comes to. */
typedef struct {
    const MsRun *run;
    const MsPartState *part;
    MsState state;
    MsTone tone;
    char *headline; /* "Pass: no errors" */
    char *advice;   /* or NULL */
} MsTestVerdict;

/* A key figure, or a number that tells of the hardware. It outlives its run. */
typedef struct {
    const char *key, *unit; /* interned or static; the unit is NULL for a count */
    int device;             /* its index, or -1 */
    double value, low, high;
} MsReading;

/* How one part stands against one limit. It outlives both. */
typedef struct {
    MsBound bound;
    const char *key, *unit; /* interned; the unit is NULL for a count */
    double limit;
    MsPart part;
    int device;        /* its index, or -1 */
    MsState state;     /* fine, not checked or faulty */
    gboolean is_given; /* the result has that figure */
    char *text;        /* why it is not fine, or NULL */
} MsLimitCheck;

/* An array of them, which owns their texts. */
GArray *ms_limit_checks_new(void);

static inline gboolean ms_limit_check_miscounts_gpus(const MsLimitCheck *check)
{
    return check->state == MS_STATE_FAULTY && g_str_equal(check->key, MS_LIMIT_GPUS);
}

/* Borrows the runs. */
typedef struct {
    MsResult result;
    MsState state;    /* the worst of its parts' */
    MsState standing; /* for people: the same, but absent where no error test backs a "fine" */
    MsTone tone;
    GPtrArray *parts;          /* MsPartState: the RAM, the CPU, and then each GPU and its link */
    GPtrArray *remarks;        /* MsRemark, the gravest first, each said once */
    GArray *verdicts;          /* MsTestVerdict, the gravest first */
    GArray *figures;           /* MsKeyFigure */
    GArray *checks;            /* MsLimitCheck */
    char *cut_off;             /* how its record ends in mid-test, in a sentence; else NULL */
    gboolean saw_machine_stop; /* and the machine has been started since */
} MsAssessment;

/* By the limits that it was measured under, if it has any. */
MsAssessment *ms_assess(const MsResult *result);

/* One run by itself, whatever suite it belongs to. */
MsAssessment *ms_assess_run(const MsRun *run);
/* Runs that were made at the same time, such as the tests of the RAM and a GPU, as one result. */
MsAssessment *ms_assess_together(const GPtrArray *runs);
MsState ms_run_state(const MsRun *run);

void ms_assessment_free(MsAssessment *assessment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsAssessment, ms_assessment_free)

/* An MsAssessment for each result that the runs make up. The caller owns the array. */
GPtrArray *ms_assess_runs(const GPtrArray *runs);

/* The same for the results of one machine, by these MsLimits in place of their own, unless that is
 * NULL. A limit need find its figure in only one of them. */
GPtrArray *ms_assess_runs_against(const GPtrArray *runs, const GPtrArray *limits);

/* An MsPartState with a device for each GPU that is not software. The caller owns the array. */
GPtrArray *ms_assessment_list_gpus(const MsAssessment *assessment);

/* The worst state of some MsAssessments. */
MsState ms_assessments_state(const GPtrArray *assessments);

/* NULL if it has no such figure. `device` is an index, or -1. */
const MsKeyFigure *ms_assessment_find_figure(const MsAssessment *assessment, const char *key,
                                             int device);

/* Whether the note tells of something that weakens a test, or bent a figure that the answer rests
 * on. */
gboolean ms_note_changes_answer(const MsAssessment *assessment, const MsRemark *note);

/* Ranks MsRemarks that belong to no result, and sets their tones. */
void ms_remarks_rank(GPtrArray *remarks);

/* "GPU 6 (its name, its PCI address)". `device` may be NULL. The caller owns the text. */
char *ms_name_gpu(int index, const MsDevice *device);
