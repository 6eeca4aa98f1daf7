/* Holds each figure against the same figure of like parts: a machine's GPUs, or a fleet's nodes. */
#pragma once

#include "engine/assess/figures.h"

/* The fewest among which there can be a majority. */
#define MS_LEAST_PEERS 3

/* From worst to best. */
typedef enum {
    MS_STANDING_ODD,
    MS_STANDING_IN_DOUBT, /* as far out, but too noisy or uncertain to tell */
    MS_STANDING_NOT_JUDGED,
    MS_STANDING_SLOWER, /* beyond the margins, but within what is allowed */
    MS_STANDING_USUAL,
    MS_STANDING_FASTER,
    MS_N_STANDINGS,
} MsStanding;

typedef enum {
    MS_AMONG_MACHINES,
    /* They are few, and none is ever too fast. So the better half sets the standard, and two are
     * enough. */
    MS_AMONG_SIBLINGS,
} MsPeerKind;

/* What like parts gave for one figure. Distances are logarithms of ratios. */
typedef struct {
    guint count;
    gboolean are_enough; /* to judge by */
    double median;
    double margin;    /* the median of theirs */
    double spread;    /* how far from the median their margins and their scatter can explain */
    double allowance; /* how far a healthy part may lie, which is no less */
} MsPeers;

/* Its texts are interned. */
typedef struct {
    MsKeyFigure figure;
    const char *test;
    const char *hardware; /* for people; NULL if it is not known, which leaves it without peers */
    const char *set;      /* the same for all peers */
    guint method;
    MsStanding standing;
    const MsPeers *peers; /* shared, as a fleet holds hundreds of thousands of figures */
} MsPeerFigure;

/* An array of MsPeerFigures. Until it is judged, they may be copied out of it. */
GArray *ms_peer_figures_new(void);

/*
 * Adds to `list`, of MsPeerFigures, those MsKeyFigures that can be judged: their run is whole, and
 * one way is known to be better. The size of each cache comes with its latency. Like parts have one
 * processor, with like caches, and like devices.
 */
void ms_peer_figures_add(GArray *list, const GArray *figures);

/*
 * Sets the peers and the standing of the MsPeerFigures in `lists`, which holds GArrays. Returns one
 * of each set. The caller owns the array, which borrows them.
 */
GPtrArray *ms_peer_figures_judge(const GPtrArray *lists, MsPeerKind kind, double tolerance_percent);

/* Above 0 if the value is greater than the median of its peers. */
double ms_peer_figure_percent(const MsPeerFigure *figure);

/* "-12%" */
MsText ms_peer_figure_format_percent(const MsPeerFigure *figure);

/* A value of that figure, with its margin and unit. The caller owns the text. */
char *ms_peer_figure_format(const MsPeerFigure *figure, double value, double margin);

/* Sorts the MsPeerFigures, and gives the furthest out a sentence each. The caller owns the text. */
char *ms_peer_figures_describe(GPtrArray *figures);

/* The worst value that is not odd among its peers. */
double ms_peer_figure_limit(const MsPeerFigure *figure, double tolerance_percent);

/* Whether they lie so far apart that a part at half the speed would pass. */
gboolean ms_peers_disagree(const MsPeers *peers);

/* The processor and its cores; NULL if it is not known. The caller owns the text. */
char *ms_machine_name_class(const MsMachine *machine);

/* What processors of one model share, however many of their cores are at work. Interned. */
const char *ms_machine_spell_model(const MsMachine *machine);
