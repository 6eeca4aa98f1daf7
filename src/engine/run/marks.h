/* The user's marks, each of which begins a new step in the test that this process runs. */
#pragma once

#include <glib.h>
#include <signal.h>

/* How a mark reaches a worker. Drivers that are built on LLVM take SIGUSR1 for themselves. */
#define MS_WORKER_MARK_SIGNAL SIGRTMIN

/* For any thread, and for a signal's handler. */
void ms_marks_add(void);

/* Whether there has been one since the last call. */
gboolean ms_marks_take(void);

/* From now on that signal is a mark. */
void ms_marks_listen(int signal_number);
