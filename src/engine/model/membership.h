/* What a run records of the suite that it belongs to. docs/file-format.md explains each field. */
#pragma once

#include "engine/model/limit.h"

/* The runs of this part fill the overview's grid. */
#define MS_SUITE_PART_OVERVIEW "overview"

/* A run that was left out because this machine cannot do it. */
typedef struct {
    MsRecord record;
    char *test, *reason;
    char *code;    /* of the finding that kept it from running; NULL if nothing is wrong */
    char *request; /* as it would stand after "run"; may be NULL */
} MsSkip;

/* The suite that a lone request for several cards makes, so that it has one answer. */
#define MS_SUITE_SEVERAL_GPUS "several-gpus"

/* The suite that tries one setting of the RAM, whose runs are saved even as they begin. */
#define MS_SUITE_TRIAL "trial"

/* In one that was read from a file, any text may be NULL. */
typedef struct {
    MsRecord record;
    char *id; /* shared by the suite's runs */
    char *name, *label;
    char *note;         /* the user's, perhaps of several lines; NULL if there is none */
    char *part;         /* NULL in a user's suite */
    char *effort;       /* a value of the option; NULL for the usual one */
    guint64 planned;    /* runs, as far as they were known when this one began */
    double duration;    /* seconds that the user allowed a check-up or a trial's test, or 0 */
    GPtrArray *skipped; /* MsSkip; the same in all its runs */
    GPtrArray *limits;  /* MsLimit; only its first run has them */
    guint64 gpus;       /* that were found; stated only if a limit asks */
} MsMembership;

extern const MsRecordType ms_skip_type, ms_membership_type;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsMembership, ms_record_free)
