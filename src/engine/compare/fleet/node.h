/* One file of a fleet, summed up. Its runs are not kept. */
#pragma once

#include "engine/assess/assessment.h"
#include "engine/assess/peers.h"
#include "engine/compare/machine-changes.h"

/* From worst to best. A node has the first that applies. */
typedef enum {
    MS_NODE_ERRORS,
    MS_NODE_PROBLEM,
    MS_NODE_MISSING, /* it was expected, and has no file */
    MS_NODE_STALE,
    MS_NODE_UNFINISHED,
    MS_NODE_ODD,
    MS_NODE_UNDECIDED, /* a limit is too close to call, or lacks its figure */
    MS_NODE_UNREADABLE,
    MS_NODE_WARNING,
    MS_NODE_IN_DOUBT,
    MS_NODE_NOT_JUDGED,
    MS_NODE_DIFFERS,
    MS_NODE_FINE,
    MS_NODE_LEFT_OUT, /* the file is not meant as a result */
    MS_N_NODE_STATES,
} MsNodeState;

extern const MsStateInfo ms_node_states[MS_N_NODE_STATES];

/* What a figure tells of, the most telling first. */
typedef enum {
    MS_TOPIC_RAM_LATENCY,
    MS_TOPIC_RAM_BANDWIDTH,
    MS_TOPIC_GPU_BANDWIDTH,
    MS_TOPIC_LINK,
    MS_TOPIC_GPU_LATENCY,
    MS_TOPIC_OTHER,
    MS_N_TOPICS,
} MsTopic;

typedef struct {
    const char *name;   /* as files spell it */
    const char *prefix; /* of its figures' keys */
    const char *key;    /* of the figure that stands for it, in a fleet that has that */
    const char *title;  /* of that figure, untranslated */
} MsTopicInfo;

extern const MsTopicInfo ms_topics[MS_N_TOPICS];

MsTopic ms_topic_of(const MsKeyFigure *figure);

/* A run that tested for errors, or did not finish. */
typedef struct {
    const char *test;    /* interned */
    const char *verdict; /* as files spell it; NULL if it is no test for errors */
    char *text;          /* "RAM errors: Pass: no errors." */
    MsPart part;
    MsState state;
    gboolean is_unfinished;
} MsNodeOutcome;

typedef struct {
    MsPart part;
    int device; /* its index, or -1 */
    MsState state;
    char *reasons; /* why it is not fine; may be empty */
} MsNodePart;

/* Owns all that it holds. */
typedef struct {
    char *path;
    char *file;            /* the path in UTF-8 */
    char *label;           /* may be empty */
    char *name;            /* for data; no other node of its fleet has it */
    const char *suite;     /* interned: the name of its first result's suite, or else the test */
    gint64 start_s, end_s; /* Unix time of its result that ended first; 0 if that is not known */
    gboolean is_stale, is_unlisted;
    gboolean is_unchecked; /* in some part, whatever its limits say */
    gboolean is_from_folder;
    MsNodeState state;
    char *refusal;  /* why it is missing, unreadable or left out; else NULL */
    MsState health; /* of its assessments, by themselves */
    gboolean has_overview, has_bad_bits;
    gboolean has_lost_hardware; /* that like machines have */
    gboolean lacks_test;        /* for errors, which like machines have had */
    MsMachine *machine;         /* without a device; NULL if the file does not describe it */
    GPtrArray *devices;         /* MsDevice */
    GArray *figures;            /* MsPeerFigure, without their runs */
    GArray *readings;           /* MsReading: every key figure, judged or not */
    GArray *fittings;           /* MsReading */
    GArray *parts;              /* MsNodePart */
    GArray *checks;             /* MsLimitCheck */
    GArray *outcomes;           /* MsNodeOutcome */
    GPtrArray
        *remarks; /* MsRemark: findings, and whatever else sets a state; without their parts */
    GArray *differences; /* MsMachineChange, from what is usual among like machines */
    double shortfall;    /* of its worst figure that is odd or in doubt; orders nodes of a state */
} MsNode;

MsNode *ms_node_new(const char *path);
void ms_node_free(MsNode *node);

/* Of two that tell of the same, the later figure counts, and the worse state. */
void ms_node_add(MsNode *node, const MsAssessment *assessment);

/* Its processor and its first GPU; NULL if that is not known. The caller owns the text. */
char *ms_node_name_kind(const MsNode *node);

gboolean ms_node_has_limit_on_figure(const MsNode *node);

/* Whether that figure is known to be behind a like card's, or a broken limit names it or, for a
 * cache's, another of the same chip. */
gboolean ms_node_remarks_tell_of(const MsNode *node, const MsKeyFigure *figure);

/* Whether a broken limit names that difference in its hardware or, for NULL, any GPUs or RAM that
 * it lacks. */
gboolean ms_node_limits_tell_of_loss(const MsNode *node, const MsMachineChange *change);

/* Takes `reason`. */
void ms_node_refuse(MsNode *node, MsNodeState state, char *reason);

/* Sets the state, once the figures and the hardware have been held against the others'. */
void ms_node_settle(MsNode *node);

/* Whether any figure or limit was judged; for a node without figures, whether it has a verdict. */
gboolean ms_node_is_judged(const MsNode *node);

/* The worst of its tests for errors, or NULL. Lent. */
const MsNodeOutcome *ms_node_find_verdict(const MsNode *node);

/* Whether a figure is odd, or hardware is missing. */
gboolean ms_node_is_odd(const MsNode *node);

/* What the fleet makes of it, apart from its own results: faulty if it is odd, and not checked if
 * it is missing, unreadable, stale, or less tested than the others. */
MsState ms_node_standing(const MsNode *node);

/* The worst of its figures with that key, which may be NULL; or NULL. Lent. */
const MsPeerFigure *ms_node_find_figure(const MsNode *node, const char *key);
