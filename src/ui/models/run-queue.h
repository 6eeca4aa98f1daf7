/* Does runs and suites one at a time, each in a thread. The main loop never waits for it. */
#pragma once

#include "ui/models/suite-item.h"

#define MS_TYPE_RUN_QUEUE (ms_run_queue_get_type())
G_DECLARE_FINAL_TYPE(MsRunQueue, ms_run_queue, MS, RUN_QUEUE, GObject)

/*
 * Signals: "busy-changed"; "started" and "finished" (MsRunItem), also for each run of a suite and
 * of an ensemble; "revised" (MsRunItem) if the end of its suite has changed a finished run;
 * "joined" (MsRunItem) just before a further run of an ensemble starts outside a suite. "changed"
 * says that other items run or wait, "progressed" that the running one got further, and "dropped"
 * (item) that one will not be run after all.
 */
MsRunQueue *ms_run_queue_new(void);

/* `item` is an MsRunItem or an MsSuiteItem. */
void ms_run_queue_add(MsRunQueue *queue, gpointer item);

/* Whether the suite with this id is running now. */
gboolean ms_run_queue_is_running_suite(MsRunQueue *queue, const char *id);

/* Cancels the item if it is running, with its suite or ensemble, or drops it if it is waiting. */
void ms_run_queue_withdraw(MsRunQueue *queue, gpointer item);
void ms_run_queue_withdraw_all(MsRunQueue *queue);

/* Both are lent. The first is NULL while the queue is idle. */
gpointer ms_run_queue_get_current(MsRunQueue *queue);
const GList *ms_run_queue_get_waiting(MsRunQueue *queue);

gboolean ms_run_queue_is_busy(MsRunQueue *queue);
