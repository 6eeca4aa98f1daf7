/* Rows of text cells, laid out in columns for a terminal. */
#pragma once

#include <glib.h>

typedef struct MsGrid MsGrid;

/* The first `left_columns` are aligned left, the rest right. */
MsGrid *ms_grid_new(guint left_columns);
void ms_grid_free(MsGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsGrid, ms_grid_free)

void ms_grid_add_row(MsGrid *grid);
void ms_grid_add(MsGrid *grid, const char *cell);
void ms_grid_print(const MsGrid *grid, const char *indent, GString *out);
