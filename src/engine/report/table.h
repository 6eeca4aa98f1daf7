/* Rows of text cells. The terminal, the clipboard, pictures and the window all show this model. */
#pragma once

#include "engine/model/run.h"

typedef struct {
    char *text;
    char *detail;     /* small print under the text; may be empty */
    const MsRun *run; /* borrowed; where the figure comes from, or NULL */
    gboolean uncertain;
    MsTone tone;
    gsize margin_start;   /* the byte of `text` at which a margin begins, or 0 */
    GPtrArray *notes;     /* of a row's first cell: MsRemarks about the row, or NULL */
    gboolean is_private;  /* it names a file or a host, so a card gives its row's number instead */
    const char *stand_in; /* interned: what a card may say beside that number; or NULL */
} MsCell;

/* Owns its texts. Unless its maker says otherwise, the first row holds the headings. */
typedef struct {
    char *title, *remark; /* either may be NULL */
    guint left_columns;   /* this many are aligned left, the rest right */
    guint n_columns;      /* of the longest row */
    guint n_cards;        /* that have a row each; 0 in any other table */
    guint n_points;       /* rows after the headings that the later ones sum up; no card has them */
    GPtrArray *rows;      /* a GArray of MsCell for each */
} MsTable;

/* The caller owns every table that this file makes. */
MsTable *ms_table_new(guint left_columns);
void ms_table_free(MsTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsTable, ms_table_free)

/* An array that owns its tables. */
GPtrArray *ms_tables_new(void);

void ms_table_add_row(MsTable *table);

/* Each adds a cell to the last row. Only the last takes the text, which may then be NULL.
 * A cell that is returned is lent until the next is added. */
void ms_table_add(MsTable *table, const char *text);
MsCell *ms_table_add_detailed(MsTable *table, const char *text, const char *detail,
                              const MsRun *run);
void ms_table_take(MsTable *table, char *text);

/* Takes MsRemarks, from ms_records_new(), that are to stand with the last row. That has a cell. */
void ms_table_take_notes(MsTable *table, GPtrArray *notes);

/* A note's text and its advice. The caller owns it. */
char *ms_table_note_text(const MsRemark *note);

/* Lent; NULL if the row has none. */
const GPtrArray *ms_table_notes(const MsTable *table, guint row);

/* Adds a row of name and value, unless `text` is NULL or empty. */
void ms_table_add_fact(MsTable *table, const char *name, const char *text);

/* Lent. Beyond the end of a short row, the cell is empty. */
const MsCell *ms_table_cell(const MsTable *table, guint row, guint column);

/* A column for each field that has a title and some value, and a row for each record. */
MsTable *ms_table_of_records(const MsRecordType *type, const GPtrArray *records);

/* No headings, and a row of title and value for each field that has both. */
MsTable *ms_table_of_fields(gconstpointer record);
