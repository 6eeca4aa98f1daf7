/* What the window does so that no result is lost. */
#pragma once

#include "ui/app/window.h"

/*
 * Puts each of its runs in the history and tells what cannot be saved or opened. A test with a
 * verdict may run for hours with nobody watching, so the machine is kept awake meanwhile, a
 * notification comes at the end, and the next start points to one that was cut off.
 */
void ms_window_keep_results(MsWindow *window);

/* TRUE if closing has to wait: for an answer, for the run to stop, or for the history. */
gboolean ms_window_delay_closing(MsWindow *window);
