/* A suite as the window knows it: waiting, in progress, or finished here or elsewhere. */
#pragma once

#include "engine/suites/suite-run.h"
#include "ui/models/run-item.h"

#define MS_TYPE_SUITE_ITEM (ms_suite_item_get_type())
G_DECLARE_FINAL_TYPE(MsSuiteItem, ms_suite_item, MS, SUITE_ITEM, GObject)

/* Main thread only. Signals: "state-changed", "run-added" (MsRunItem), "progressed", "named". */
struct _MsSuiteItem {
    GObject parent_instance;
    MsSuite *suite; /* NULL for one that was not started here */
    MsItemState state;
    MsSuiteProgress progress;
    GError *error;      /* why nothing could be run, or NULL */
    GPtrArray *runs;    /* an MsRunItem for each run that has begun */
    GPtrArray *results; /* what was last lent */
};

/* Takes `suite`. */
MsSuiteItem *ms_suite_item_new(MsSuite *suite);

/* With copies of the runs, which are those of one suite. */
MsSuiteItem *ms_suite_item_new_finished(const GPtrArray *runs);

/* Of the suite, such as "check". Lent as by ms_suite_item_get_result(). */
const char *ms_suite_item_get_name(MsSuiteItem *item);

/* Borrowed; NULL if no run has this id. */
MsRunItem *ms_suite_item_find_run(MsSuiteItem *item, const char *id);

/* Its runs so far; NULL before the first. It is lent until the next call, or until they change. */
const MsResult *ms_suite_item_get_result(MsSuiteItem *item);

/* The same suite once more. The caller owns it. */
MsSuite *ms_suite_item_plan_again(MsSuiteItem *item);

/* For a finished suite. `note` may be NULL. */
void ms_suite_item_set_names(MsSuiteItem *item, const char *label, const char *note);

/* For the queue. The last takes `error`, which may be NULL, and orders the runs as `ended`. */
void ms_suite_item_set_state(MsSuiteItem *item, MsItemState state);
void ms_suite_item_add_run(MsSuiteItem *item, MsRunItem *run);
void ms_suite_item_set_progress(MsSuiteItem *item, MsSuiteProgress progress);
void ms_suite_item_finish(MsSuiteItem *item, const GPtrArray *ended, GError *error);
