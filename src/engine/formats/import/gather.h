/* What the readers of other tools' output share. */
#pragma once

#include "engine/formats/import/hints.h"
#include "engine/model/run.h"

/* The lines that are not empty, trimmed. The caller owns them. */
GStrv ms_gather_lines(const char *text);

/* The whole match and its groups, or NULL. The caller owns them. */
GStrv ms_gather_match(const GRegex *regex, const char *line);

/* A number with either decimal mark and no thousands separators; NaN for anything else. */
double ms_gather_number(const char *text);

/* Doubles, NaN for "-" and the like; NULL if the line holds any word. The caller owns them. */
GArray *ms_gather_figures(const char *line);

/* A new series in ns or GB/s, numbered if its label is taken; NULL if the run has far too many. */
MsSeries *ms_gather_series(MsRun *run, const char *label, const char *x_unit, MsKind kind);

/* The series over sizes with this label, which is added if need be. NULL likewise. */
MsSeries *ms_gather_find_curve(MsRun *run, const char *label, MsKind kind);

/* Appends the point. FALSE, with a note on the run, if it is no measurement or has no series. */
gboolean ms_gather_point(MsRun *run, MsSeries *series, double x, double y, double value);
void ms_gather_note_gap(MsRun *run);

typedef struct {
    const char *label, *x_unit, *y_unit;
    MsKind kind;
    double scale;
} MsMatrixLayout;

/* Reads the lines that start with a row's number; `header` has the columns' numbers. */
void ms_gather_matrix(MsRun *run, const MsMatrixLayout *layout, const char *header, char **lines);
