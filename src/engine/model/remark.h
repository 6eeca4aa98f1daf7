/* Something that the user is told: a note on a run, or a finding about the machine. */
#pragma once

#include "engine/base/record.h"
#include "engine/model/codes.h"

typedef enum {
    MS_SEVERITY_INFO,
    MS_SEVERITY_WARNING,
    MS_SEVERITY_PROBLEM,
    MS_N_SEVERITIES,
} MsSeverity;

/* As files spell them. */
extern const char *const ms_severity_names[MS_N_SEVERITIES + 1];

typedef struct MsPartState MsPartState;
typedef struct MsRun MsRun;

/* In one that was read from a file, any of the texts may be NULL. */
typedef struct {
    MsRecord record;
    char *code;
    MsSeverity severity; /* findings only */
    char *text;
    char *advice;
    char *cost;    /* of a finding: a few words with its figures, or NULL */
    guint64 count; /* of the errors that a finding tells of, or 0 */
    MsPart part;   /* of a finding, where neither its code nor its run tells */

    /* Never stored. An assessment sets these in its own copy. */
    MsTone tone;
    MsState state; /* the best that its part can be in; absent if it has no say in that */
    const MsPartState *about; /* NULL for the machine as a whole */
    const MsRun *run;         /* the first that said it; NULL if it is about the whole result */
    gboolean is_shared;       /* other runs say the same */
    gboolean is_outweighed;   /* a graver one tells of the same, so reports leave it out */
} MsRemark;

extern const MsRecordType ms_note_type, ms_finding_type;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsRemark, ms_record_free)

/* With the severity and the advice that its code declares. The caller owns it. */
MsRemark *ms_remark_new(MsCode code, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Replaces the declared advice, for a case that needs its own or, with NULL, none. Passes on
 * `remark`. */
MsRemark *ms_remark_advise(MsRemark *remark, const char *advice);

/* For a finding whose gravity and advice depend on the case. NULL keeps the declared advice. */
MsRemark *ms_finding_new(MsCode code, MsSeverity severity, const char *text, const char *advice);

/* Sets its cost, and passes on `finding`. */
MsRemark *ms_finding_set_cost(MsRemark *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline gboolean ms_remark_is_finding(const MsRemark *remark)
{
    return remark->record.type == &ms_finding_type;
}

const MsCodeInfo *ms_remark_info(const MsRemark *remark);
MsPart ms_remark_part(const MsRemark *remark);

/* For a remark of a run that tests `part`: FALSE if it is about another, such as a hot CPU. */
gboolean ms_remark_concerns(const MsRemark *remark, MsPart part);

/* A few words, within a sentence or by themselves. Translated, and not to be freed. */
const char *ms_remark_clause(const MsRemark *remark);
const char *ms_remark_title(const MsRemark *remark);

MsTone ms_remark_tone(const MsRemark *remark);

/* The best that its part can be in; MS_STATE_ABSENT if it has no say in that. */
MsState ms_remark_state(const MsRemark *remark);

/*
 * Takes `remark` into a list from ms_records_new(). A finding replaces the one with its code, and a
 * note stands once. Returns it, lent, or NULL if the list already said the same.
 */
const MsRemark *ms_remarks_put(GPtrArray *remarks, MsRemark *remark);

/* NULL if none has that code. */
const MsRemark *ms_remarks_find(const GPtrArray *remarks, MsCode code);

void ms_remarks_drop(GPtrArray *remarks, MsCode code);
