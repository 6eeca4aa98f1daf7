/* A `memscope-cli worker` process from both ends: one task, answered in lines of JSON. */
#pragma once

#include "engine/formats/json.h"

#include <gio/gio.h>

typedef struct MsChild MsChild;

MsChild *ms_child_new(void);

/* Kills the child if it is still there. */
void ms_child_free(MsChild *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsChild, ms_child_free)

/* These three come before the start. A NULL `value` removes the variable. */
void ms_child_set_variable(MsChild *child, const char *name, const char *value);
void ms_child_discard_stderr(MsChild *child);

/* The path of a folder that is removed with `child`, which also owns the text. */
const char *ms_child_scratch_folder(MsChild *child, GError **error);

/* The child dies with the calling thread. */
gboolean ms_child_start(MsChild *child, const char *task, const char *request, GError **error);

/*
 * The next line, which the caller owns. A cancel asks the child to finish and gives it a moment to;
 * after that the error is G_IO_ERROR_CANCELLED. A crash, silence or nonsense is an MS_ERROR_MISHAP.
 */
json_t *ms_child_read(MsChild *child, int usual_seconds, GCancellable *cancellable, GError **error);

void ms_child_send_signal(MsChild *child, int signal_number);

/* The rest is for the worker, which answers on standard output. */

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
