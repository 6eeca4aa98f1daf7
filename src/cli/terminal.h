/* What standard output and standard error can show. */
#pragma once

#include "engine/report/screen.h"

#include <stdio.h>

/* An empty screen with the width and the colours that suit `stream`. */
MsScreen ms_screen_for(FILE *stream);

/* Whether standard error has a line that can be written over. */
gboolean ms_progress_is_shown(void);

/* As much of `text` as fits on that line, in place of what was there. */
void ms_progress_show(const char *text);
void ms_progress_erase(void);
