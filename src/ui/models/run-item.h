/* A run as the window knows it: waiting, in progress or finished, and how it is shown. */
#pragma once

#include "engine/model/event.h"
#include "engine/model/options.h"
#include "engine/model/run.h"

#include <glib-object.h>

#define MS_TYPE_RUN_ITEM (ms_run_item_get_type())
G_DECLARE_FINAL_TYPE(MsRunItem, ms_run_item, MS, RUN_ITEM, GObject)

typedef enum {
    MS_ITEM_QUEUED,
    MS_ITEM_RUNNING,
    MS_ITEM_FINISHED
} MsItemState;

#define MS_NO_STYLE (-1)

/*
 * Main thread only, and changed only by the functions below. Signals:
 *
 *   "state-changed"
 *   "look-changed"    `visible` or `style`
 *   "renamed"         the label or the comment
 *   "series-changed"  there are more or fewer series; borrowed ones must be fetched again
 *   "points-changed"  points, levels, marks or traces
 *   "notes-changed"   notes or findings
 *   "errors-changed"
 */
struct _MsRunItem {
    GObject parent_instance;
    MsRun *run;         /* at one address for the item's life; empty until the engine has started */
    MsOptions *options; /* NULL for a run that was not started here */
    MsItemState state;
    double fraction, seconds_left; /* the second is negative while unknown */
    gboolean visible;
    gboolean is_named; /* by the user, so that the engine's names no longer count */
    int style;         /* of the first series, with the others following; or MS_NO_STYLE */
};

MsRunItem *ms_run_item_new_queued(const MsOptions *options);

/* Takes `run`. */
MsRunItem *ms_run_item_new_finished(MsRun *run);

/* Such an item for a copy of each. The caller owns the array. */
GPtrArray *ms_run_items_new_finished(const GPtrArray *runs);

void ms_run_item_set_visible(MsRunItem *item, gboolean visible);

void ms_run_item_set_style(MsRunItem *item, int style);

void ms_run_item_annotate(MsRunItem *item, const char *label, const char *comment);

/*
 * What a run has reported lately, gathered on the engine's thread for the main one. It copies what
 * it needs of each event: the whole run only at the start and when it is revised.
 */
typedef struct MsRunUpdate MsRunUpdate;
MsRunUpdate *ms_run_update_new(void);
void ms_run_update_add(MsRunUpdate *update, const MsEvent *event);

/* A queued item's life, in this order. They take `update` and `run`. */
void ms_run_item_start(MsRunItem *item);
void ms_run_item_update(MsRunItem *item, MsRunUpdate *update);
void ms_run_item_finish(MsRunItem *item, MsRun *run);

/* The same for an item that has finished already. */
void ms_run_item_revise(MsRunItem *item, MsRun *run);
