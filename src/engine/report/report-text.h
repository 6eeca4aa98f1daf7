/* A report for a terminal. */
#pragma once

#include "engine/report/report.h"
#include "engine/report/screen.h"

/* The figures, the notes, the verdict and last its headline, which is then what stays in sight. */
void ms_screen_add_report(MsScreen *screen, const MsReport *report);
