/* What a machine is fitted with, in numbers that a limit can be set on. */
#pragma once

#include "engine/assess/assessment.h"

typedef struct {
    const char *key;
    const char *title; /* untranslated */
    const char *unit;  /* NULL for a count */
    MsPart part;
    gboolean is_of_each_gpu;
    gboolean is_exact; /* more is no better, so that "expect" means just that many */
} MsFitting;

/* Ends with a NULL key. */
extern const MsFitting ms_fittings[];

/* NULL if there is none. */
const MsFitting *ms_fitting_find(const char *key);

/* Appends an MsReading for each that the result tells. Its `high` is what the hardware may be sold
 * as, or may reach under load. */
void ms_fittings_read(const MsAssessment *assessment, GArray *readings);
