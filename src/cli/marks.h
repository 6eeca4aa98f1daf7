/* A tuning test in a terminal or a script: Enter and SIGUSR1 each mark a step. */
#pragma once

#include "engine/model/event.h"

/* Call it before the test starts, as that signal would end the process. */
void ms_marks_expect(const MsTest *test);

/*
 * Takes every event, and looks for Enter. Returns a line to keep on the screen, such as that of a
 * step which has ended, or NULL. The caller owns it. `*n_steps` starts at 0.
 */
char *ms_marks_follow(const MsEvent *event, guint64 *n_steps);
