/* Finds the tables in another tool's output: their rows, their headings and their titles. */
#pragma once

#include "engine/base/quantity.h"
#include "engine/formats/sheet.h"

/* Rows of figures under one header. */
typedef struct {
    GPtrArray *rows; /* MsRows, at least one, lent by the MsBlocks */
    guint n_columns;
    GStrv headings;      /* NULL if there are none; there may be fewer than columns */
    const char *jumble;  /* a header whose words cannot be told to their columns, or "" */
    const char *title;   /* the nearest line above that names a kind, or "" */
    const char *caption; /* what sets it apart under a header that it shares, or "" */
    char separator;
} MsTextBlock;

typedef struct {
    GArray *rows;
    GStringChunk *lines;
    GPtrArray *blocks; /* at least one */
    gboolean has_broken_rows;
} MsBlocks;

/* The caller owns the result. */
MsBlocks *ms_blocks_find(const char *text, GError **error);
void ms_blocks_free(MsBlocks *blocks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsBlocks, ms_blocks_free)

/* Fails with the reason why a text gave no column of sizes. */
gboolean ms_blocks_refuse(const char *text, GError **error);

/* Both lend their text, which is empty if there is none. */
const char *ms_block_heading(const MsTextBlock *block, guint column);
const char *ms_block_cell(const MsTextBlock *block, guint row, guint column);

/* Whether the cell is a number, perhaps with a unit: "16 KiB", but not "16 K would be too much". */
gboolean ms_cell_is_figure(const char *cell);
gboolean ms_cell_is_missing(const char *cell);

/* What follows the cell's number, lent by the cell. */
const char *ms_cell_unit(const char *cell);

/* The cell without that. */
MsText ms_cell_number(const char *cell);
