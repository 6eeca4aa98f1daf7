/* One file of a fleet, summed up. Its runs are not kept. */
#pragma once

#include "engine/compare/fleet/figures.h"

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

typedef struct {
    const char *name;  /* as files spell it */
    const char *title; /* untranslated */
} MsNodeStateInfo;

extern const MsNodeStateInfo ms_node_states[MS_N_NODE_STATES];

/* A run that tested for errors, or did not finish. */
typedef struct {
    char *test;
    char *text; /* "RAM errors: Pass: no errors" */
    gboolean has_verdict;
    MsVerdict verdict;
    gboolean is_sliver, is_unfinished;
} MsNodeOutcome;

/* Owns all that it holds. */
typedef struct {
    char *path;
    char *file;  /* the path in UTF-8 */
    char *label; /* may be empty */
    gboolean is_from_folder;
    MsNodeState state;
    char *refusal; /* why it is unreadable or left out; else NULL */
    gboolean has_overview;
    MsMachine *machine;  /* without a device; NULL if the file does not describe it */
    GPtrArray *devices;  /* MsDevice */
    GArray *figures;     /* MsKeyFigure */
    GArray *outcomes;    /* MsNodeOutcome */
    GPtrArray *findings; /* MsRemark */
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

gboolean ms_node_has_standing(const MsNode *node, MsStanding standing);

/* Whether any figure was judged; for a node without figures, whether it has a verdict. */
gboolean ms_node_is_judged(const MsNode *node);

/* The worst of its tests for errors, or NULL. Lent. */
const MsNodeOutcome *ms_node_find_verdict(const MsNode *node);

/* Of that topic, one that is slow, or else the first of those on the most CPUs; or NULL. Lent. */
const MsKeyFigure *ms_node_find_telling_figure(const MsNode *node, MsTopic topic);
