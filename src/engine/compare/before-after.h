/* What a comparison comes to: which figures moved, and one overview against the baseline's. */
#pragma once

#include "engine/compare/comparison.h"

typedef enum {
    MS_SHIFT_NOISE,
    MS_SHIFT_BETTER,
    MS_SHIFT_WORSE,
    MS_SHIFT_NOT_JUDGED, /* which includes a figure that a side lacks */
} MsShift;

typedef struct {
    double old, new; /* 0 for a side that lacks it */
    MsShift shift;
    gboolean uncertain;
    gboolean is_regression;
    gboolean is_unproven;  /* no change of it would count */
    double hidden_percent; /* see ms_change_hidden_percent() */
    double margin;         /* the narrower of the two, which says how many digits they deserve */
} MsFigureChange;

/* Something that got better or worse. */
typedef struct {
    const char *title; /* interned: "RAM read bandwidth (all cores)" */
    const MsRun *run;
    MsFigureChange figure;
    gboolean is_at_size; /* and not a key figure */
} MsMove;

MsShift ms_change_shift(const MsChange *change);

/* Appends the pair's MsMoves. */
void ms_pair_add_moves(const MsPair *pair, GArray *moves);

/* Whether it has something to be judged by, and one method. */
gboolean ms_pair_is_judged(const MsPair *pair);

/* Of the figures that the pair was judged by, the most that a margin may hide, in percent. */
double ms_pair_hidden_percent(const MsPair *pair);

/* Those that moved, but are in too much doubt to count. */
guint ms_pair_count_unjudged_levels(const MsPair *pair);

/* Leaves those that a sentence should name, the largest first. */
void ms_moves_keep_largest(GArray *moves, guint count);

/* Borrows the comparison. */
typedef struct {
    const MsComparison *comparison;
    const MsFileNews *news; /* of the file that holds the later overview */
    const MsAssessment *old, *now;
    GArray *moves;       /* MsMove */
    GPtrArray *lost;     /* MsPartState: the GPUs that only the baseline has */
    gboolean has_shrunk; /* to fewer sockets or less RAM */
    MsBreakage errors;   /* the gravest in the memory */
    guint broken;        /* runs, in other ways */
    guint repeats;       /* the most baseline runs that a curve was held against */
    gboolean fails_as_strict, was_disturbed;
    MsTone tone;
} MsBeforeAfter;

/* An MsBeforeAfter for each overview in the files, if the baseline holds any. The caller owns the
 * array. */
GArray *ms_list_before_after(const MsComparison *comparison);

/* That of one of the later series; NULL if it has none. */
const MsPair *ms_comparison_find_pair(const MsComparison *comparison, const MsSeries *series);

/* Of the size of that cache. The pair may be NULL. */
MsFigureChange ms_judge_capacity(const MsPair *pair, const char *level);

/* The change of a level, or of a link's figure for NULL. The pair and either figure may be NULL. */
MsFigureChange ms_judge_figure(const MsPair *pair, const char *level, const MsKeyFigure *old,
                               const MsKeyFigure *now);
