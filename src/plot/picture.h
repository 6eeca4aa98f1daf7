/* Plots as a finished picture, with a title, the machine's name and a footer. */
#pragma once

#include "engine/report/report.h"
#include "plot/plot.h"

#define MS_PICTURE_DEFAULT_WIDTH 1600
#define MS_PICTURE_DEFAULT_HEIGHT 900
#define MS_PICTURE_LEAST_WIDTH 320
#define MS_PICTURE_LEAST_HEIGHT 200
#define MS_PICTURE_MOST_PIXELS 16384

typedef enum {
    MS_PICTURE_PNG,
    MS_PICTURE_SVG,
    MS_PICTURE_PDF
} MsPictureFormat;

typedef struct {
    const GPtrArray *plots; /* MsPlots, each with a curve; a panel for each */
    const char *title;      /* NULL: the tests' titles */
    const char *subtitle;   /* NULL: the machines */
    const MsReport *brief;  /* what stands above the plots, or NULL */
    gconstpointer subject;  /* in place of those, for an MsDrawFunc */
    guint n_charts;         /* of which the plots are the main ones, if there are more */
    int width, height;
    gboolean has_own_size; /* it was asked for */
    gboolean dark;
    gboolean hide_footer;
} MsPicture;

/* The titles of its tests, with commas between them. The caller owns the text. */
char *ms_plot_list_tests(const MsPlot *plot);

/* Its own title, or else those. The caller owns the text. */
char *ms_plot_make_title(const MsPlot *plot);

GBytes *ms_picture_render(const MsPicture *picture, MsPictureFormat format, GError **error);

/* The same for one plot. `options` are of the set ms_picture_options. */
GBytes *ms_picture_render_plot(const MsPlot *plot, const MsOptions *options, MsPictureFormat format,
                               GError **error);

/* The same for a brief and its plots. */
GBytes *ms_picture_render_brief(const MsReport *brief, const MsOptions *options,
                                MsPictureFormat format, GError **error);

/* The same, for a caller that lays the picture out itself. */
typedef void (*MsDrawFunc)(const MsPicture *picture, cairo_t *cr);
GBytes *ms_picture_render_with(const MsPicture *picture, MsDrawFunc draw, MsPictureFormat format,
                               GError **error);

/* For an MsDrawFunc: paints the ground, and magnifies all that follows. The caller owns the canvas.
 */
MsCanvas *ms_picture_start(const MsPicture *picture, cairo_t *cr, double zoom, double body_pixels);

/* Whether the process may take what fonts and that many pixels need. Rendering asks this itself. */
gboolean ms_picture_check_memory(guint64 n_pixels, GError **error);

/* What can be chosen about a picture, on the command line and in the export window. */
extern const MsOptionSet ms_picture_options;

/* One of those. Its "auto" is the default size, but for a card's height. */
extern const MsOption ms_picture_size_option;

/* What a picture holds, as a mask. A card and ranked figures have none of these. */
typedef enum {
    MS_HAS_VALUE_RANGE = 1 << 0,
    MS_HAS_SERIES = 1 << 1, /* as curves or as bars */
    MS_HAS_CURVES = 1 << 2,
    MS_HAS_LEVELS = 1 << 3,
    MS_HAS_MARKS = 1 << 4,
    MS_HAS_CYCLES = 1 << 5,

    MS_SHOWS_NO_AXES = 0,
    MS_SHOWS_MAP = MS_HAS_VALUE_RANGE | MS_HAS_CYCLES,
    MS_SHOWS_BARS = MS_SHOWS_MAP | MS_HAS_SERIES | MS_HAS_LEVELS,
    MS_SHOWS_CURVES = MS_SHOWS_BARS | MS_HAS_CURVES | MS_HAS_MARKS,
} MsPictureContent;

/* Whether an option, or its `choice` unless that is NULL, changes a picture of that. Those that do
 * not are accepted all the same, so that a script can give one set to every command. */
gboolean ms_picture_option_applies(const MsOption *option, const char *choice,
                                   MsPictureContent content);

/* A picture of `plots`, whose views it edits. It borrows them and the options. */
MsPicture ms_picture_from_options(const MsOptions *options, const GPtrArray *plots);
