/* One curve or matrix of a run. docs/file-format.md explains each field. */
#pragma once

#include <glib.h>

/* The ways one point can be expressed. */
typedef enum {
    MS_FIGURE_VALUE,
    MS_FIGURE_CYCLES,
    MS_FIGURE_BYTES_PER_CYCLE,
    MS_FIGURE_INSTRUCTIONS_PER_CYCLE,
    MS_N_FIGURES,
} MsFigure;

typedef struct {
    const char *key;
    const char *unit; /* untranslated; NULL for the value, whose unit the series gives */
} MsFigureInfo;

extern const MsFigureInfo ms_figures[MS_N_FIGURES];

#define MS_MARGIN_DIGITS 4
#define MS_WIDEST_MARGIN 5 /* a factor of 150, which says as much as any more */

typedef struct {
    double x;
    double y;                     /* matrices only */
    double figures[MS_N_FIGURES]; /* 0 where a figure does not apply */
    double low, high;             /* the spread of the value */
    guint samples;
    guint rounds;  /* in which an overview measured it, if it went back to it; else 0 */
    double margin; /* see curves/margins.h */
} MsPoint;

/* A position on the x axis worth showing, such as the size of a cache. */
typedef struct {
    char *name;
    double x;
} MsMark;

/* A plateau of a curve. */
typedef struct {
    char name[24];
    double from, to; /* the first and the last size on it */
    double reported; /* the size of the cache that the system reports, or 0 */
    MsPoint typical; /* the medians of its points; its x is the size that best stands for them */
    gboolean uncertain;
    gboolean is_only_uneven; /* its name is beyond doubt, and its margin tells the rest */
    double
        capacity_margin; /* like a point's, for `to`; infinite if neighbours may take all of it */
} MsLevel;

/* Whether it is shown with a question mark. */
static inline gboolean ms_level_is_in_doubt(const MsLevel *level)
{
    return level->uncertain && !level->is_only_uneven;
}

static inline void ms_level_doubt_if(MsLevel *level, gboolean has_cause)
{
    level->uncertain |= has_cause;
    level->is_only_uneven &= !has_cause;
}

typedef struct {
    char *key; /* the same in every language and release; NULL if its file has none */
    char *label;
    char *x_unit;
    char *y_unit; /* NULL except in a matrix */
    char *unit;
    GArray *points; /* MsPoint, ordered by x and then y */
    GArray *marks;  /* MsMark */
    GArray *levels; /* MsLevel, innermost first */
} MsSeries;

/* The caller owns both. Points and text that the other functions return are lent by the series. */
MsSeries *ms_series_new(const char *label, const char *x_unit, const char *unit);
MsSeries *ms_series_copy(const MsSeries *series);
void ms_series_free(MsSeries *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsSeries, ms_series_free)

/* Whether a point from outside holds figures that can be stored and drawn. */
gboolean ms_point_check(const MsPoint *point, GError **error);

/* The medians of at least one point, at the first one's position, with their values' quartiles as
 * its spread. */
MsPoint ms_points_sum_up(const MsPoint *points, guint count);

/* Orders points that were appended as they came. Several at one position become their median. */
void ms_series_settle(MsSeries *series);
int ms_point_compare_positions(gconstpointer a, gconstpointer b);

/* The index of the first point that is not before this position. */
guint ms_series_find_place(const MsSeries *series, double x, double y);

/* NULL if there is no point at exactly this position. */
const MsPoint *ms_series_find(const MsSeries *series, double x, double y);

/* Adds the point, or replaces the one at the same position. */
void ms_series_put(MsSeries *series, const MsPoint *point);

/* Does nothing if there is no point at exactly this position. */
void ms_series_remove(MsSeries *series, double x, double y);

/*
 * The point of a curve at `x`, or one interpolated between its neighbours, which has 0 samples.
 * FALSE outside the curve.
 */
gboolean ms_series_read_at(const MsSeries *series, double x, MsPoint *point);

void ms_series_add_mark(MsSeries *series, const char *name, double x);
gboolean ms_series_has_figure(const MsSeries *series, MsFigure figure);
gboolean ms_series_share_axes(const MsSeries *a, const MsSeries *b);

/* Translated. */
const char *ms_series_figure_unit(const MsSeries *series, MsFigure figure);

/* The spread of the value, scaled to `figure`. */
void ms_point_spread(const MsPoint *point, MsFigure figure, double *low, double *high);

static inline MsPoint *ms_series_point(const MsSeries *series, guint index)
{
    return &g_array_index(series->points, MsPoint, index);
}

/* The series must have one. */
static inline MsPoint *ms_series_last_point(const MsSeries *series)
{
    return ms_series_point(series, series->points->len - 1);
}

static inline const MsLevel *ms_series_level(const MsSeries *series, guint index)
{
    return &g_array_index(series->levels, MsLevel, index);
}
