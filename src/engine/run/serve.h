/* The inside of a worker: it does one task, and answers in JSON lines on standard output. */
#pragma once

#include <gio/gio.h>

typedef gboolean MsTaskFunc(GVariant *request, GCancellable *cancellable, GError **error);

/* `request` is the text that the parent gave to ms_child_start(). */
gboolean ms_worker_serve(MsTaskFunc *task, const char *request, GCancellable *cancellable,
                         GError **error);

/* Sends a line to the parent. Takes `line`. */
void ms_worker_answer(char *line);

/* The same from a signal handler, of a `line` that is short enough to arrive in one piece. */
void ms_worker_answer_in_handler(const char *line);

gboolean ms_worker_is_this_process(void);

/* Whether a signal has stopped the process that this worker serves. FALSE outside a worker. */
gboolean ms_worker_parent_is_stopped(void);
