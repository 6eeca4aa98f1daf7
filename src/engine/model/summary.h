/* The few figures that answer a test's question, where a curve alone leaves that to the reader. */
#pragma once

#include "engine/model/series.h"
#include "engine/model/unit.h"

typedef struct {
    char *key;    /* the same in every language and release */
    char *title;  /* translated */
    char *unit;   /* a symbol, as a series has */
    char *detail; /* translated small print; may be empty */
    double value;
    double low, high; /* its spread; both are the value where that is not known */
    double margin;    /* see curves/margins.h; its test may set it */
    MsBetter better;  /* as its unit says, unless its test knows otherwise */
    char *subject;    /* what was measured, by which comparisons pair; usually the key */
    guint series;     /* the place in its run of the series that it sums up */
    gboolean
        is_aside; /* the others lead to the answer without it, so a short view may leave it out */
} MsSummaryFigure;

/* Derived from the rest of a run, like its levels, and so never read from a file. */
typedef struct {
    GArray *figures; /* MsSummaryFigure, in the order to show them */
    char *remark;    /* translated sentences on what they mean or why there are none; or NULL */
    guint series;    /* the place in its run of the first series that it tells of */
} MsSummary;

/* The caller owns both. */
MsSummary *ms_summary_new(void);
MsSummary *ms_summary_copy(const MsSummary *summary);
void ms_summary_free(MsSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsSummary, ms_summary_free)

/* Copies the texts, and rounds the value like any figure. `detail` may be NULL. The figure is lent
 * until the next is added. */
MsSummaryFigure *ms_summary_add(MsSummary *summary, const char *key, const char *title,
                                double value, const char *unit, const char *detail);

/* The same for the value of a point, with its spread. */
MsSummaryFigure *ms_summary_add_point(MsSummary *summary, const char *key, const char *title,
                                      const MsPoint *point, const char *unit, const char *detail);

/* Appends a sentence to the remark. */
void ms_summary_remark(MsSummary *summary, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* NULL if no figure has that key. */
const MsSummaryFigure *ms_summary_find(const MsSummary *summary, const char *key);

/* "1.953 ±0.004 µs". The caller owns the text. */
char *ms_summary_figure_to_text(const MsSummaryFigure *figure);
