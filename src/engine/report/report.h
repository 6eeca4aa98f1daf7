/* One model of a report. The terminal, Markdown, HTML and the window all show it. */
#pragma once

#include "engine/report/table.h"

/* In a document's order. A terminal gives the figures, the notes and then the verdict. */
typedef enum {
    MS_SECTION_VERDICT,      /* the answer, and the findings */
    MS_SECTION_SIDE_BY_SIDE, /* the table and the plots of several machines */
    MS_SECTION_MACHINE,
    MS_SECTION_FIGURES,
    MS_SECTION_PLOTS,
    MS_SECTION_NOTES,
    MS_SECTION_METHOD,
    MS_N_SECTIONS,
} MsSection;

typedef enum {
    MS_BLOCK_HEADING,
    MS_BLOCK_TEXT,
    MS_BLOCK_REMARK,
    MS_BLOCK_TABLE,
    MS_BLOCK_FACTS,   /* a table of names and values, without headings */
    MS_BLOCK_DETAILS, /* a long table that HTML folds away under `text`, and others leave out */
    MS_BLOCK_PLOTS,
    MS_BLOCK_SPREADS,
} MsBlockKind;

/* All texts are plain, and may be anyone's. */
typedef struct {
    MsBlockKind kind;
    char *text;
    MsTone tone;          /* remark */
    char *lead, *advice;  /* remark: the words before and after the text; either may be NULL */
    MsTable *table;       /* table, facts, details */
    GPtrArray *runs;      /* plots: the runs to draw, which it borrows */
    GPtrArray *earlier;   /* plots: those of them from before a change, or NULL */
    GPtrArray *spreads;   /* spreads: MsSpread */
    guint depth;          /* heading: how many others it stands under */
    gsize state_length;   /* remark: the bytes at the start of its text that name a state */
    gboolean is_headline; /* it answers for the whole, so a terminal ends with it */
} MsBlock;

/* Borrows the runs that it tells of. */
typedef struct {
    char *title;
    char *subtitle;                  /* may be NULL */
    GArray *sections[MS_N_SECTIONS]; /* MsBlock */
    GPtrArray *rankings;             /* MsRanking, which it owns, to draw as its plots; or NULL */
} MsReport;

MsReport *ms_report_new(const char *title, const char *subtitle);
void ms_report_free(MsReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsReport, ms_report_free)

/* Translated; NULL for the verdict, which follows the title at once. */
const char *ms_section_title(MsSection section);

/* These three add nothing if `text` is NULL or empty. */
void ms_report_add_heading(MsReport *report, MsSection section, const char *text);
void ms_report_add_text(MsReport *report, MsSection section, const char *text);
void ms_report_add_remark(MsReport *report, MsSection section, MsTone tone, const char *lead,
                          const char *text, const char *advice);

/* The same for a remark in the verdict that is a headline. */
void ms_report_add_headline(MsReport *report, MsTone tone, const char *lead, const char *text,
                            const char *advice);
gboolean ms_report_leads_with_headline(const MsReport *report);

/* Lent until the next is added. The section has one. */
MsBlock *ms_report_last_block(MsReport *report, MsSection section);

void ms_report_take_table(MsReport *report, MsSection section, MsTable *table);
void ms_report_take_facts(MsReport *report, MsSection section, MsTable *table);
void ms_report_take_details(MsReport *report, MsSection section, const char *summary,
                            MsTable *table);

/* Series that share their axes share a plot. */
void ms_report_add_plots(MsReport *report, const GPtrArray *runs);

/* The same, with the runs that are among `baselines` told from the others. */
void ms_report_add_change_plots(MsReport *report, const GPtrArray *runs,
                                const GPtrArray *baselines);

/* Takes an array that owns its MsSpreads. */
void ms_report_take_spreads(MsReport *report, GPtrArray *spreads);

/* Moves the blocks of one section to the start of another. */
void ms_report_move_section(MsReport *report, MsSection from, MsSection to);

/* Moves the blocks of `part` here, under `heading` in each section that has some, and frees it. */
void ms_report_take_part(MsReport *report, const char *heading, MsReport *part);
