/* Saved results in columns that sort, each with a tick; and a question that asks for some. */
#pragma once

#include "ui/models/history-entry.h"

#include <adwaita.h>

#define MS_TYPE_RESULT_LIST (ms_result_list_get_type())
G_DECLARE_FINAL_TYPE(MsResultList, ms_result_list, MS, RESULT_LIST, GtkBox)

/*
 * Properties: "n-ticked", and "menu-model" for each row's menu. A list with a menu has the signals
 * "activated" and "menu-opening", with the row's MsHistoryEntry. In any other, a click ticks.
 */

/* Shows only the results that have the words in `search`. */
void ms_result_list_search(MsResultList *list, GtkEditable *search);

/* Ticks just those that the search finds, or none. */
void ms_result_list_tick_all(MsResultList *list, gboolean is_ticked);

/* MsHistoryEntries, oldest first. The caller owns the array. */
GPtrArray *ms_result_list_ticked(MsResultList *list);

typedef struct {
    const char *title, *hint, *verb; /* translated */
    gboolean (*is_offered)(const MsHistoryEntry *entry, gconstpointer data);

    /* `entries` holds at least one MsHistoryEntry, oldest first, and is lent. */
    void (*on_picked)(GtkWindow *parent, GPtrArray *entries, gpointer data);
    gpointer data;            /* lasts as long as the question */
    GDestroyNotify free_data; /* may be NULL */
} MsPick;

/* Asks for one or more of the saved results. */
void ms_pick_results(GtkWindow *parent, MsPick pick);
