/* The few figures that stand for a run, under keys that are the same on every machine. */
#pragma once

#include "engine/base/quantity.h"
#include "engine/model/run.h"

/* Its texts are interned, so a copy outlives the run if it leaves the last four members alone. */
typedef struct {
    const char *key;   /* "ram.read.one" */
    const char *title; /* "RAM read bandwidth (one core)" */
    const char *name;  /* enough among the figures of its run: "RAM" */
    const char *unit;
    const char *kin; /* shared with the same figure of like NUMA nodes; else NULL */
    double value;
    double margin; /* see curves/margins.h */
    double size;   /* where a sweep ended, if that gave the figure; else 0 */
    int device;    /* its index, or -1 */
    MsBetter better;
    gboolean uncertain;   /* as files say it of a level */
    gboolean is_in_doubt; /* in a way that its margin does not tell, so it gets a question mark */
    gboolean is_of_cache;
    double odd_percent; /* how far it lies from that of like parts, if that makes it odd; else 0 */

    const MsRun *run;
    const MsSeries *series;
    const MsLevel *level; /* or NULL */
    const char *detail;   /* small print, or NULL */
} MsKeyFigure;

/* One of the few that short views show. */
typedef struct {
    const char *key;
    MsPart part;
    const char *title, *name; /* untranslated: "RAM read", and among those of its memory "Read" */
} MsMainFigure;

/* The RAM's, a GPU's and its link's, in the order in which to show them. Ends with a NULL key. */
extern const MsMainFigure ms_main_figures[];

/* NULL if the key is none of those. */
const MsMainFigure *ms_main_figure_find(const char *key);

/* Stands in a key before the number of a NUMA node. */
#define MS_KEY_OF_NODE ".node-"

/* A figure that is in doubt may lie this much further out than its margin tells. */
#define MS_FACTOR_IF_IN_DOUBT 1.2

/* The ends of its margin. */
double ms_key_figure_low(const MsKeyFigure *figure);
double ms_key_figure_high(const MsKeyFigure *figure);

/* "158 ±16", or "158? ±16". */
MsText ms_key_figure_format(const MsKeyFigure *figure);

/* Appends MsKeyFigures: those of its summary, and else each series' levels or one of its points. */
void ms_key_figures_add(GArray *figures, const MsRun *run);

/* The figure that has that name in `series`, or its first for NULL. NULL if there is none. */
const MsKeyFigure *ms_key_figures_find(const GArray *figures, const MsSeries *series,
                                       const char *name);

/* The title of what `series` measures at `place`, a level's title or a position; or as a whole, for
 * NULL. Interned. */
const char *ms_figure_title(const MsRun *run, const MsSeries *series, const char *place);

/* What the run's options add to each of its keys: ".one.pages-small". The caller owns the text. */
char *ms_run_spell_key_ending(const MsRun *run);

/* The index of the device that a run used or, if it failed at once, was asked to use; else -1. */
int ms_run_device_index(const MsRun *run);
