/* Turns Ctrl-C, SIGTERM and SIGHUP into a cancel, so that the results so far are kept. */
#pragma once

#include <gio/gio.h>

typedef struct MsInterrupt MsInterrupt;

MsInterrupt *ms_interrupt_new(GCancellable *cancellable);
void ms_interrupt_free(MsInterrupt *interrupt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsInterrupt, ms_interrupt_free)
