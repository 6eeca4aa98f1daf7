/* Several results as rows: which figures they share, which trial is best, and what is no change. */
#pragma once

#include "engine/compare/entrant.h"

typedef struct {
    MsKeyFigure kind; /* the first row's that has it, for its key, device, title and unit */
    gboolean is_fact; /* one of the MS_FACT keys */
    gboolean is_main; /* among the few that people are shown; data has all */
    GPtrArray *cells; /* for each row, its MsKeyFigure or NULL */
    guint n_filled;
    const MsKeyFigure *reference; /* the best trial's, or else the best there is; may be NULL */
} MsFigureColumn;

/* It never changes, so any thread may hold a reference. */
typedef struct {
    GPtrArray *rows;       /* MsEntrant */
    GPtrArray *columns;    /* MsFigureColumn, the main ones first */
    guint n_main;          /* columns */
    gboolean has_trials;   /* any */
    const MsEntrant *best; /* the fastest stable trial, or NULL */
} MsSideBySide;

/* The rows are the MsEntrants, in their order. */
MsSideBySide *ms_side_by_side_new(const GPtrArray *entrants);

/* A row for each result that the runs make up; trials stand as they were made. It keeps nothing of
 * the runs. */
MsSideBySide *ms_side_by_side_of_runs(const GPtrArray *runs);

/* The same rows with the best in `column` first: a figure's key or its short name, "name", "date"
 * or "result". Fails if there is no such column. */
MsSideBySide *ms_side_by_side_sorted(const MsSideBySide *table, const char *column, GError **error);

MsSideBySide *ms_side_by_side_ref(MsSideBySide *table);
void ms_side_by_side_unref(MsSideBySide *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsSideBySide, ms_side_by_side_unref)

/* Negative if the first row is better in that column. A row that lacks the figure is worst. */
int ms_figure_column_order(const MsFigureColumn *column, guint row, guint other);

/* Negative if the first came out better: the best trial, then the stable ones, and errors last. */
int ms_side_by_side_order_results(const MsSideBySide *table, guint row, guint other);

/* Whether the row's figure differs from the column's reference by no more than their margins. */
gboolean ms_figure_column_is_tied(const MsFigureColumn *column, guint row);

/* Its key, and which card's if not the first: "gpu.memory.read@2". The caller owns it. */
char *ms_figure_column_spell(const MsFigureColumn *column);
