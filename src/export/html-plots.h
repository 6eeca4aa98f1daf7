/* The plots of one HTML page, as inline SVG that follows the page's colours and width. */
#pragma once

#include "engine/report/report.h"

typedef struct MsHtmlPlots MsHtmlPlots;

MsHtmlPlots *ms_html_plots_new(void);
void ms_html_plots_free(MsHtmlPlots *plots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsHtmlPlots, ms_html_plots_free)

/* The style sheet's variables for the colours, which the page shares with its plots. */
void ms_html_plots_append_colours(GString *out);

/* A figure for each plot of `block` that has a point. */
gboolean ms_html_plots_append(MsHtmlPlots *plots, const MsBlock *block, GString *out,
                              GError **error);

/* The shapes of the letters, which all the figures share. Call it once, after the last. */
void ms_html_plots_append_glyphs(const MsHtmlPlots *plots, GString *out);
