/* A page's runs, as a list model of MsRunItems, oldest first. */
#pragma once

#include "ui/models/run-item.h"

#include <gio/gio.h>

/* More curves than this cannot be told apart, so each further run unticks the oldest. */
#define MS_MOST_TICKED_RUNS 24

#define MS_TYPE_RUN_LIST (ms_run_list_get_type())
G_DECLARE_FINAL_TYPE(MsRunList, ms_run_list, MS, RUN_LIST, GObject)

/*
 * Changed only by the functions below. Signals:
 *
 *   "arranged"             the items, their state, look or series, the focus or the baseline
 *                          changed; it comes once, after all the other signals of that change
 *   "measured" (item)      its points changed
 *   "comparisons-changed"  all of them did
 *   "focus-moved"
 *   "removed" (item)
 *   "crowded"              older runs were unticked to make room
 */
struct _MsRunList {
    GObject parent_instance;
    GPtrArray *items;
    MsRunItem *focus;        /* whose axes the plot takes; or NULL */
    MsRunItem *baseline;     /* or NULL */
    GHashTable *comparisons; /* MsRunItem → text */
    guint open_changes;
};

MsRunList *ms_run_list_new(void);

/* NULL if no run here has this id. */
MsRunItem *ms_run_list_find(MsRunList *list, const char *id);

/* The item gets the focus when it starts, or at once if no other has it. */
void ms_run_list_add(MsRunList *list, MsRunItem *item);

/* Ticks each item, after adding it unless its run is here already. The focus goes to the gravest
 * that is faulty or not checked, or else to the last. */
void ms_run_list_show(MsRunList *list, MsRunItem *const *items, guint count);

/* The same, and unticks all others. */
void ms_run_list_show_only(MsRunList *list, MsRunItem *const *items, guint count);
void ms_run_list_remove(MsRunList *list, MsRunItem *item);

/* The focus if that is ticked, and else the last item that is; or NULL. */
MsRunItem *ms_run_list_get_featured(MsRunList *list);
void ms_run_list_set_baseline(MsRunList *list, MsRunItem *item);

/*
 * How the item fares against the baseline; NULL without one, for the baseline itself, and until
 * the item has finished. It is worked out when first asked for, and lent until either run changes.
 */
const char *ms_run_list_get_comparison(MsRunList *list, MsRunItem *item);
