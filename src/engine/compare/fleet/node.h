/* One file of a fleet, summed up. Its runs are not kept. */
#pragma once

#include "engine/assess/assessment.h"
#include "engine/assess/peers.h"

/* From worst to best. A node has the first that applies. */
typedef enum {
    MS_NODE_ERRORS,
    MS_NODE_PROBLEM,
    MS_NODE_UNFINISHED,
    MS_NODE_ODD,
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

/* Owns all that it holds. */
typedef struct {
    char *path;
    char *file;  /* the path in UTF-8 */
    char *label; /* may be empty */
    gboolean is_from_folder;
    MsNodeState state;
    char *refusal;  /* why it is unreadable or left out; else NULL */
    MsState health; /* of its assessments, by themselves */
    gboolean has_overview, has_bad_bits;
    gboolean has_lost_hardware; /* that like machines have */
    gboolean lacks_test;        /* for errors, which like machines have had */
    MsMachine *machine;         /* without a device; NULL if the file does not describe it */
    GPtrArray *devices;         /* MsDevice */
    GArray *figures;            /* MsPeerFigure, without their runs */
    GArray *outcomes;           /* MsNodeOutcome */
    GPtrArray
        *remarks; /* MsRemark: findings, and whatever else sets a state; without their parts */
    GArray *differences; /* MsMachineChange, from what is usual among like machines */
    double shortfall;    /* of its worst figure that is odd or in doubt; orders nodes of a state */
} MsNode;

MsNode *ms_node_new(const char *path);
void ms_node_free(MsNode *node);

void ms_node_sum_up(MsNode *node, const GPtrArray *runs);

/* Takes `reason`. */
void ms_node_refuse(MsNode *node, MsNodeState state, char *reason);

/* Sets the state, once the figures and the hardware have been held against the others'. */
void ms_node_settle(MsNode *node);

/* Whether any figure was judged; for a node without figures, whether it has a verdict. */
gboolean ms_node_is_judged(const MsNode *node);

/* The worst of its tests for errors, or NULL. Lent. */
const MsNodeOutcome *ms_node_find_verdict(const MsNode *node);

/* Whether a figure is odd, or hardware is missing. */
gboolean ms_node_is_odd(const MsNode *node);

/* The worst of its figures with that key, which may be NULL; or NULL. Lent. */
const MsPeerFigure *ms_node_find_figure(const MsNode *node, const char *key);
