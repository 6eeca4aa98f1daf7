/* A result at a glance: one headline, and a short row for each thing that was found. */
#pragma once

#include "engine/assess/assessment.h"

typedef struct {
    MsTone tone;
    char *title;               /* "All memory is on one channel" */
    char *cost;                /* "half the bandwidth"; may be empty */
    char *evidence;            /* in sentences; may be empty */
    char *remedy;              /* likewise */
    gboolean is_finding;       /* it needs a look; any other row says how a part fared */
    const MsMachine *slots_of; /* borrowed: the machine whose slots explain it, or NULL */
} MsAnswerRow;

typedef enum {
    MS_NEXT_NOTHING,
    MS_NEXT_CHECK_AGAIN,
    MS_NEXT_TEST_RAM,
    MS_NEXT_TEST_GPUS,
} MsNextStep;

/* All texts are plain, and on one line. */
typedef struct {
    MsTone tone;
    char *headline; /* "Two things hold your memory back" */
    char *coverage; /* "No errors in 21 of 24 GiB, in 1 min"; may be empty */
    GArray *rows;   /* MsAnswerRow, the gravest first */
    MsNextStep next_step;
} MsAnswer;

/* The caller owns it. It borrows the runs, but not the assessment. */
MsAnswer *ms_answer_new(const MsAssessment *assessment);
/* The same while the result is still being measured, when what it lacks is no news. */
MsAnswer *ms_answer_new_so_far(const MsAssessment *assessment);
/* From ranked findings that need no measurement. It borrows the machine. Without one that needs a
 * look, the headline is empty. */
MsAnswer *ms_answer_new_of_findings(const GPtrArray *findings, const MsMachine *machine);
void ms_answer_free(MsAnswer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsAnswer, ms_answer_free)
