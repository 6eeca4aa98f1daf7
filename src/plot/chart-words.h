/* What a curve is of, in words for titles and legends. Nothing outside this folder needs it. */
#pragma once

#include "engine/report/machines.h"
#include "plot/plot.h"

/* One thing that sets a curve apart. */
typedef struct {
    char *title; /* "all cores" */
    char *key;   /* the same in every language, for a file's name */
} MsWord;

/* MsWords for its options, for which GPU it is, and for its series. The caller owns the array. */
GArray *ms_curve_list_words(const MsCurve *curve, const GPtrArray *machines);

/* Whether the machine's runs are of more than one GPU. */
gboolean ms_machine_has_several_gpus(const MsNamedMachine *machine);

/* Gives the plot a title of what its curves share, and names each by its machine and the rest. */
void ms_plot_name_by_machines(MsPlot *plot, const GPtrArray *machines);
