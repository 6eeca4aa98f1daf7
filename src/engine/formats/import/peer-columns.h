/*
 * Which columns of a table are its sizes and its values, and in what units.
 *
 * A hint decides first, then a column's heading or cells, then the table's title. What is still
 * open is filled in only if the user has named the kind (the first two columns, in KiB and in ns or
 * GB/s), or if the figures admit no other reading. Anything else is a doubt.
 */
#pragma once

#include "engine/formats/import/headings.h"
#include "engine/formats/import/peer-blocks.h"
#include "engine/model/run.h"

typedef struct MsColumn {
    guint index;
    const char *heading;
    const char *carried; /* the unit after its cells' numbers, or "" */
    guint n_figures;
    double least, most; /* of those above 0 */
    gboolean has_zero, has_fractions;
    MsKind kind;
    MsStatedUnit unit;      /* of the cells that carry none */
    gboolean overruled;     /* the user's unit also holds for those that do */
    struct MsColumn *sizes; /* NULL unless it is read as values */
    gboolean is_used;
} MsColumn;

typedef struct {
    guint wanted; /* each MsHint that is needed to settle them all */
    GError *first;
} MsDoubts;

typedef struct {
    MsTextBlock *block;
    const MsHints *hints;
    MsDoubts *doubts;
    MsRun *run; /* gets a note on each assumption */
    char mark;  /* the decimal one */
    MsColumn *columns, *end;
    MsColumn *sizes; /* NULL if the table has none; the first, of tables side by side */
    GPtrArray *values;
} MsPeerTable;

/* Fills in what follows `run`, with a guess for each doubt. FALSE if no further hint would help. */
gboolean ms_peer_table_interpret(MsPeerTable *table, GError **error);
void ms_peer_table_clear(MsPeerTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MsPeerTable, ms_peer_table_clear)

/* The numbers and names of all columns, or of the unused ones with figures. The caller owns it. */
char *ms_peer_table_list(const MsPeerTable *table, gboolean only_unused);

/* In bytes, ns or GB/s. NaN if the cell is no figure, or one of another kind than its column. */
double ms_peer_table_read(const MsPeerTable *table, guint row, const MsColumn *column);
