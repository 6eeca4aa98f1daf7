/* Which curves of several results share a plot. Each function returns an array of ms_plots_new().
 */
#pragma once

#include "engine/report/report.h"
#include "plot/plot.h"

/*
 * A chart for each thing that was measured: a plot with a title and a stem, and a curve for each
 * machine, in that machine's colour. Each heat map, and each error test, has its own.
 */
GPtrArray *ms_charts_of_runs(const GPtrArray *runs);

/* For a block of plots in a document: curves share their axes where that gives no tangle. */
GPtrArray *ms_plots_of_block(const MsBlock *block);

/* The same for one picture, which may have room for only some of the `n_charts`. */
GPtrArray *ms_panels_of_block(const MsBlock *block, guint *n_charts);
