/*
 * The saved results, as a list model that follows the files. One thread does all the reading and
 * writing, in the order in which it is asked for, and the application waits for the writing.
 * Main thread only, but for ms_history_warn().
 */
#pragma once

#include "ui/models/history-entry.h"

#define MS_TYPE_HISTORY (ms_history_get_type())
G_DECLARE_FINAL_TYPE(MsHistory, ms_history, MS, HISTORY, GObject)

/*
 * Signals: "loaded"; "listed" whenever the entries are whole and up to date; "written" when no more
 * writing waits; "not-saved" (message) for a new run; "failed" (message) for an edit or a deletion;
 * "not-opened" (message); "annotated" (MsRun) after a new label or comment; "suite-named" (its
 * first MsRun); and "deleted" (MsHistoryEntry). The history is lent for good.
 */
MsHistory *ms_history_get(void);

/* What was asked for. Each function says which fields it fills; all are lent. */
typedef struct {
    GPtrArray *entries; /* MsHistoryEntry */
    GPtrArray *runs;
    GHashTable *deleted; /* for ms_history_restore() */
    gconstpointer data;
} MsHistoryAnswer;

/* Comes later, and not at all if `owner`, a GObject, is gone by then. */
typedef void (*MsHistoryFunc)(gpointer owner, const MsHistoryAnswer *answer);

/* Lent. MsHistoryEntries, newest first. It fills as the files are read. */
GListModel *ms_history_entries(void);
void ms_history_load(void);
/* Far quicker, but the entries may lack other results, so it leads to "listed" and not "loaded". */
void ms_history_load_trials(void);
gboolean ms_history_is_loaded(void);

/* Entries: the latest that were measured here, newest first. It does not read the whole history. */
void ms_history_list_recent(gpointer owner, MsHistoryFunc func);

/* Runs: those that were cut off since the last start. */
void ms_history_list_cut_off(gpointer owner, MsHistoryFunc func);

/* The same entries and data, and all their runs. A failure brings "not-opened" instead. */
void ms_history_open(GPtrArray *entries, gpointer owner, MsHistoryFunc func, gconstpointer data);

/* The same for entries that may have gone since. There are then no runs, and nothing is said. */
void ms_history_recall(GPtrArray *entries, gpointer owner, MsHistoryFunc func);

/* For a run that has ended. It leaves out one with nothing in it. */
void ms_history_add(const MsRun *run);

/* For a run that has changed since it was added. */
void ms_history_revise(const MsRun *run);

/* Stores the run's label and comment. A NULL `path` is the run's own file, if it has one. */
void ms_history_annotate(const char *path, const MsRun *run);

/* Stores the label and note of the suite that the runs record, in the files of those that have one.
 */
void ms_history_name_suite(const GPtrArray *runs);

/*
 * Deletes each entry whole or not at all, and stops at the first that must stay. The answer has
 * those that went, if any did, and `deleted`, which the caller also gets a reference to at once.
 */
GHashTable *ms_history_delete(GPtrArray *entries, gpointer owner, MsHistoryFunc func);

/* It does nothing the second time. */
void ms_history_restore(GHashTable *deleted);

/* Any other writing: `work` has its turn in the history's thread, and `done` follows in this one.
 */
void ms_history_write(void (*work)(gpointer data), void (*done)(gpointer data), gpointer data);
gboolean ms_history_is_writing(void);

/* Brings "not-saved". For any thread. */
void ms_history_warn(const char *message);

/* Whether a run could not be saved since the window opened, be it only one from a file. */
gboolean ms_history_lacks_runs(void);

/* The runs that were measured, could not be saved, and have not been exported whole. Lent. */
const GPtrArray *ms_history_unsaved(void);
void ms_history_note_export(const GPtrArray *runs);
