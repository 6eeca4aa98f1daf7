/* The gravest remark on a coloured ground, with the others a click away. Hidden if it has none. */
#pragma once

#include "engine/assess/assessment.h"

#include <gtk/gtk.h>

#define MS_TYPE_BANNER (ms_banner_get_type())
G_DECLARE_FINAL_TYPE(MsBanner, ms_banner, MS, BANNER, GtkBox)

/* For a lone run, all its notes and findings. For a suite, one note of each kind that may have bent
 * its figures, as its report has the rest. */
void ms_banner_set(MsBanner *banner, const MsAssessment *assessment);

/* `text` may be NULL. */
void ms_banner_set_text(MsBanner *banner, MsTone tone, const char *text);
