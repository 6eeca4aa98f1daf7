/* One saved result, as a list shows it: a lone run, or all the runs of a suite. */
#pragma once

#include "engine/compare/entrant.h"
#include "engine/history/catalog.h"

#include <gio/gio.h>

#define MS_TYPE_HISTORY_ENTRY (ms_history_entry_get_type())
G_DECLARE_FINAL_TYPE(MsHistoryEntry, ms_history_entry, MS, HISTORY_ENTRY, GObject)

/* It never changes, so any thread may read it; an edit replaces it. */
struct _MsHistoryEntry {
    GObject parent_instance;

    char **paths;       /* of its files, oldest first */
    char *id;           /* as in its MsResult; NULL if it is unreadable */
    char *suite_name;   /* NULL unless it is one suite */
    char *opened_from;  /* empty if its file is not known; NULL if it was measured here */
    GPtrArray *run_ids; /* of each run, */
    GPtrArray *homes;   /* and the MsTest on whose page it belongs */
    MsEntrant *trial;   /* its row in the tuning log; NULL unless it is one trial */
    gboolean is_readable, is_repeatable;
    gboolean lacks_runs; /* its suite planned more, and was not stopped */
    MsTone tone;         /* of its state */

    /* Each is a property too, which gives no more than a list can show. Any may be NULL. */
    char *title, *subtitle; /* the second has the comment, and what kind of result it is */
    char *state, *verdict;  /* a word or two; and the rest, or what is wrong with the file */
    char *figures, *machine;
    char *day, *time;  /* when it began */
    char *description; /* enough to tell it from the others */

    /*< private >*/
    gint64 unix_microseconds;
    int gravity;
    const char *first_key; /* interned; of the figure that leads, */
    double first_value;    /* and its value */
    char *title_key, *haystack;
};

/* An MsDescribeFunc. */
GObject *ms_history_entry_new(const MsSavedResult *saved);

/* An array that holds a reference to each of its entries. It starts with `entry`, if not NULL. */
GPtrArray *ms_history_entries_new(MsHistoryEntry *entry);

/* Whether it has each of the words of `search`, in any letter case. */
gboolean ms_history_entry_matches(const MsHistoryEntry *entry, const char *search);

/* The order of one of the properties "title", "state", "figures", "machine" and "day". */
int ms_history_entry_compare(const MsHistoryEntry *a, const MsHistoryEntry *b,
                             const char *property);

/* The runs of all the entries, in their order. Not for the main thread. The caller owns them. */
GPtrArray *ms_history_entries_load(const GPtrArray *entries, GCancellable *cancellable,
                                   GError **error);
