/* Files of runs held against a baseline's. */
#pragma once

#include "engine/assess/assessment.h"
#include "engine/compare/level-changes.h"
#include "engine/compare/machine-changes.h"
#include "engine/compare/summary-changes.h"
#include "engine/compare/tolerance.h"

typedef enum {
    MS_BY_AUTO,
    MS_BY_LEVELS,
    MS_BY_POINTS,
} MsJudgeBy;

typedef struct {
    MsJudgeBy by;
    double tolerance_percent;
    gboolean strict;      /* what is missing, or of another method, fails */
    gboolean last_counts; /* of the baseline's repeats, only the last */
} MsRules;

/* What a pair's figures were judged by. */
typedef enum {
    MS_BASIS_NONE,
    MS_BASIS_LEVELS,
    MS_BASIS_NEIGHBOURS, /* points that their neighbours bear out */
    MS_BASIS_POINTS,
    MS_BASIS_SUMMARY, /* alone; beside any other basis it is judged too */
} MsBasis;

/* What is wrong with a run as a whole. Those from new errors to more ECC errors are the memory's.
 */
typedef enum {
    MS_BREAKAGE_NONE,
    MS_BREAKAGE_NEW_ERRORS,
    MS_BREAKAGE_MORE_ERRORS,
    MS_BREAKAGE_FAULTY,
    MS_BREAKAGE_NEW_ECC_ERRORS,
    MS_BREAKAGE_MORE_ECC_ERRORS,
    MS_BREAKAGE_FAILED,
    MS_BREAKAGE_CUT_SHORT,
    MS_BREAKAGE_NOT_TESTED,
    MS_BREAKAGE_LESS_TESTED,
    MS_N_BREAKAGES,
} MsBreakage;

typedef struct {
    const char *name;  /* as files spell it */
    const char *title; /* untranslated */
} MsBreakageInfo;

/* Both texts are NULL for none. */
extern const MsBreakageInfo ms_breakages[MS_N_BREAKAGES];

/* One series against its counterpart, or one whole run against another. Borrows the runs. */
typedef struct {
    const char *file; /* borrowed; where `run` came from */
    MsRules rules;
    const MsRun *baseline; /* the last repeat; NULL for errors in a run that pairs with nothing */
    const MsRun *run;
    guint repeats;                        /* how many runs of the baseline it is held against */
    const MsSeries *counterpart, *series; /* NULL for a whole run */
    MsBasis basis;
    MsBreakage breakage;
    GArray *changes; /* MsChange; empty only for a whole run */
    GArray *levels;  /* MsLevelChange */
    GArray *summary; /* MsSummaryChange */
} MsPair;

/* Something of the baseline's that a file lacks. All is borrowed. */
typedef struct {
    const char *file;
    const MsRun *run;
    const MsSeries *series; /* NULL if it lacks the whole run */
    const MsLevel *level;   /* NULL unless it lacks only this level of the series */
} MsMissing;

/* What a file as a whole says of its machine that the baseline does not. */
typedef struct {
    const char *file;        /* borrowed */
    GPtrArray *runs;         /* all of the file's, borrowed */
    GPtrArray *unpaired;     /* those of them for which the baseline has nothing */
    GArray *machine_changes; /* MsMachineChange */
    GPtrArray *assessments;  /* MsAssessment */
    GPtrArray *findings;     /* MsRemarks of those, that the baseline lacks */
} MsFileNews;

typedef struct {
    MsRules rules;
    const GPtrArray *baselines; /* borrowed MsRuns */
    GPtrArray *assessments;     /* MsAssessment, of the baselines */
    GArray *pairs;              /* MsPair */
    GArray *missing;            /* MsMissing */
    GArray *news;               /* MsFileNews, one for each file */
} MsComparison;

MsComparison *ms_comparison_new(const GPtrArray *baselines, MsRules rules);
void ms_comparison_free(MsComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsComparison, ms_comparison_free)

/* Borrows `runs` and `file`. Returns its news, which is lent until the next call. */
const MsFileNews *ms_comparison_add(MsComparison *comparison, const GPtrArray *runs,
                                    const char *file);

guint ms_comparison_count_regressions(const MsComparison *comparison);

/* Faulty if anything regressed or a strict rule is broken, and else the worst of the files' states.
 */
MsState ms_comparison_state(const MsComparison *comparison);

/* Good only if nothing regressed, and nothing in the files needs a look. */
MsTone ms_comparison_tone(const MsComparison *comparison);

gboolean ms_pair_methods_differ(const MsPair *pair);
/* Whether other programs were busy during either run. */
gboolean ms_pair_was_disturbed(const MsPair *pair);
gboolean ms_pair_summary_regressed(const MsPair *pair);
gboolean ms_pair_is_regression(const MsPair *pair);
/* Whether any figure moved beyond its margins, either way and however little. */
gboolean ms_pair_has_changed(const MsPair *pair);

/* What a legend would call them. The caller owns the text. */
char *ms_pair_name(const MsPair *pair);
char *ms_missing_name(const MsMissing *missing);
