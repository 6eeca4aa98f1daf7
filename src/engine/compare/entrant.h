/* What one result brings to a table of several. It outlives its runs, and never changes. */
#pragma once

#include "engine/assess/assessment.h"

/* What a result proves about its memory. */
typedef enum {
    MS_PROOF_NONE,      /* it was not meant to test for errors */
    MS_PROOF_STABLE,    /* every test ran whole, on most of the memory, without an error */
    MS_PROOF_IN_PART,   /* no errors, but in too little of the memory */
    MS_PROOF_RUNNING,   /* it goes on */
    MS_PROOF_STOPPED,   /* by the user */
    MS_PROOF_FAILED,    /* a run failed, overheated or had to be skipped */
    MS_PROOF_CORRECTED, /* ECC had to step in */
    MS_PROOF_CUT_OFF,   /* the program was killed, unless the machine froze */
    MS_PROOF_FROZE,     /* the machine has been started since */
    MS_PROOF_ERRORS,
    MS_N_PROOFS,
} MsProof;

/* As files spell them. */
extern const char *const ms_proof_names[MS_N_PROOFS];

/* Keys of what stands beside the key figures, and has no margin. */
#define MS_FACT_SPEED "speed"
#define MS_FACT_ERRORS "errors"
#define MS_FACT_TESTED "tested"
#define MS_FACT_TEMPERATURE "temperature"

typedef struct {
    char *id;      /* as in its MsResult */
    char *name;    /* on one line */
    char *note;    /* the user's; may be empty, or of several lines */
    char *machine; /* its processor and first GPU; may be empty */
    char *started; /* in ISO 8601; may be empty */
    gint64 unix_microseconds;
    gboolean has_label; /* else its name may be that of a file */
    gboolean is_trial;
    MsState state, standing; /* as in its assessment */
    MsProof proof;
    char *mishap;    /* how it was cut off or failed, in a sentence; else NULL */
    char *caveat;    /* what weakens the proof of a trial without errors; else NULL */
    GArray *figures; /* MsKeyFigure without its run. A `device` is its place among the result's. */
} MsEntrant;

/* Any thread may hold a reference. */
MsEntrant *ms_entrant_new(const MsAssessment *assessment);
MsEntrant *ms_entrant_ref(MsEntrant *entrant);
void ms_entrant_unref(MsEntrant *entrant);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsEntrant, ms_entrant_unref)

/* An array that holds a reference to each of its entrants. */
GPtrArray *ms_entrants_new(void);
