/* The card: the short form of a result, to post. It names no file, host or PCI address, and quotes
 * no note. Its type is a postcard, as an MsCard is a graphics card. */
#pragma once

#include "engine/report/report.h"
#include "engine/report/screen.h"

/* All texts are plain and on one line, and any may be empty. It borrows nothing. */
typedef struct {
    char *title;
    MsTone tone;
    char *headline, *coverage;
    MsTable *findings;  /* a cell in each row, with a tone; its detail is what the thing costs */
    MsTable *hardware;  /* rows of name and value */
    GPtrArray *figures; /* titled MsTables, with a row of name and figure for each */
    MsTable *table;     /* with headings, or without any row; its remark tells of rows left out */
    char *legend;       /* of the table */
    MsTable *tested;    /* rows of name and value */
    char *footer;
} MsPostcard;

/* The caller owns what these functions return. */

/* Of one result, or of several side by side. */
MsPostcard *ms_postcard_of_runs(const GPtrArray *runs);

/* Of anything else: a report's verdict, and its first table. */
MsPostcard *ms_postcard_of_report(const MsReport *report);

void ms_postcard_free(MsPostcard *card);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsPostcard, ms_postcard_free)

/* Whether the runs make up one result whose picture is its card, unless another is asked for. */
gboolean ms_runs_prefer_card(const GPtrArray *runs);

void ms_postcard_to_screen(const MsPostcard *card, MsScreen *screen);
MsReport *ms_postcard_to_report(const MsPostcard *card);
