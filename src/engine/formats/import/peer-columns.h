/* Which columns of a table are its sizes and its values, and in what units. */
#pragma once

#include "engine/formats/import/headings.h"
#include "engine/formats/import/peer-blocks.h"

typedef struct {
    guint index;
    MsStatedUnit unit;    /* of the cells that carry none */
    gboolean overruled;   /* the user's unit also holds for those that do */
    gboolean assumed;     /* nothing states the unit, but the figures suit the usual one */
    gboolean may_be_bits; /* a rate in small letters, which is read as bytes */
} MsColumn;

/*
 * Both go by the hints, then by evidence in the table. Without any, the error is
 * MS_ERROR_UNCLEAR_TABLE. `mark` is the decimal mark. The caller owns the array of MsColumns.
 */
gboolean ms_choose_size_column(const MsTextBlock *block, char mark, const MsHints *hints,
                               MsColumn *column, GError **error);
GArray *ms_choose_value_columns(const MsTextBlock *block, char mark, const MsHints *hints,
                                guint size_column, GError **error);

/* The first cell of the column that is not missing, lent by the block; empty if all are. */
const char *ms_column_first_cell(const MsTextBlock *block, guint column);

/* NaN unless the cell starts with a number. */
double ms_cell_read(const char *cell, char mark);
