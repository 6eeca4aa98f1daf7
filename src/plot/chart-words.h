/* What a curve is of, in words for titles and legends. Nothing outside this folder needs it. */
#pragma once

#include "engine/suites/machines.h"
#include "plot/plot.h"

/* One thing that sets a curve apart. */
typedef struct {
    char *title; /* "all cores" */
    char *key;   /* the same in every language, for a file's name */
} MsWord;

/* MsWords for its options, for which GPU it is, and for its series. The caller owns the array. */
GArray *ms_curve_list_words(const MsCurve *curve, const GPtrArray *machines);

/* "GPU 2", as verdicts and --device count. The caller owns the text. */
char *ms_run_number_gpu(const MsRun *run);

/* Whether `text` already says `part`, in either case. */
gboolean ms_words_include(const char *text, const char *part);

/*
 * Names each curve as its machine plus words. With `gives_title`, the words that all share become
 * the plot's title; without, a curve's words are its run's label, as lists of runs show it.
 */
void ms_plot_name_by_machines(MsPlot *plot, const GPtrArray *machines, gboolean gives_title);
