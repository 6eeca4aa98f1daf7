/* Several runs, one after another, as one result. */
#pragma once

#include "engine/suites/result.h"

typedef struct MsSuite MsSuite;

/* A run that is planned. */
typedef struct {
    MsOptions *options;
    const char *part;     /* static, or NULL */
    guint line;           /* in a user's file, or 0 */
    double seconds;       /* how long it is expected to take by itself */
    gboolean needs_gpu;   /* it repeats a GPU's run, and software may since have got that index */
    const char *ensemble; /* interned, or NULL; neighbours that share it become one step */
    guint weight; /* if not 0, its duration is so many shares of the time that the others leave */
} MsStep;

/* Owns all that it holds. */
struct MsSuite {
    char *name;
    char *label;        /* the user's; may be empty */
    char *note;         /* likewise, and perhaps of several lines */
    GArray *steps;      /* MsStep */
    GPtrArray *skipped; /* MsSkip */
    /* May be NULL. Adds the steps that depend on which devices there are, once that is known. */
    void (*plan_devices)(MsSuite *suite);
    const char *gpu_test; /* static: the first that it wants of a GPU, and so skips for a broken
                             driver; NULL if it wants none */
    gboolean starts_before_devices; /* its first steps need neither a device nor a check */
    double seconds;         /* that the user has allowed a check-up or a trial's test, or 0 */
    double planned_seconds; /* for all of it, if any step has a weight */
    const char *effort;     /* static: a value of ms_option_effort; NULL for the usual one */
    GPtrArray *limits;      /* MsLimit */
    /* NULL without limits. Whether a figure of the run has to be measured again to decide one. */
    gboolean (*is_too_close)(const MsRun *run, const GPtrArray *limits);
};

MsSuite *ms_suite_new(const char *name);
MsSuite *ms_suite_copy(const MsSuite *suite);
void ms_suite_free(MsSuite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsSuite, ms_suite_free)

/* Takes `options`. Returns the step, which is lent until the next is added. */
MsStep *ms_suite_add(MsSuite *suite, MsOptions *options);

/* The same from a test's id, and pairs of option and value that end with NULL. */
MsStep *ms_suite_add_test(MsSuite *suite, const char *test, ...) G_GNUC_NULL_TERMINATED;

/* Records a run that this machine cannot do. Returns the record, which is lent. */
MsSkip *ms_suite_skip(MsSuite *suite, const char *test, const char *reason);
