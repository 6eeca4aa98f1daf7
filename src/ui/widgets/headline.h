/* The parts with which a result opens. Each lends the widgets of its `box`. */
#pragma once

#include "engine/assess/assessment.h"
#include "engine/report/table.h"

#include <gtk/gtk.h>

/* A result's name and date. The other buttons activate "win.compare" and "win.export". */
typedef struct {
    GtkWidget *box, *title, *subtitle, *rename, *compare;
} MsHeading;

MsHeading ms_heading_make(const char *rename_tooltip);

/* Only a finished result can be named or compared. */
void ms_heading_set(const MsHeading *heading, const char *title, const char *subtitle,
                    gboolean is_finished);

/* A few named figures in large type, side by side. It hides while there are none. */
typedef struct {
    GtkWidget *box, *remark;
    GtkFlowBox *flow;
    gboolean is_compact; /* leaves out the small print, from the next figures on */
} MsTiles;

MsTiles ms_tiles_make(void);

/* `table` has a row of name and figure for each, and may have a remark. */
void ms_tiles_set(const MsTiles *tiles, const MsTable *table);

/* The gravest remark on a coloured ground, with the others a click away. Hidden if it has none. */
typedef struct {
    GtkWidget *box, *icon, *first, *rest, *more;
} MsBanner;

MsBanner ms_banner_make(void);

/* For a lone measurement, all its notes and findings. Else one note of each kind that may change
 * its answer, as its report has the rest. */
void ms_banner_set(const MsBanner *banner, const MsAssessment *assessment);

/* `text` may be NULL. */
void ms_banner_set_text(const MsBanner *banner, MsTone tone, const char *text);
