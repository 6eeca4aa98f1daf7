/* Saved results by day, newest first, each with a tick; and a question that asks for some. */
#pragma once

#include "ui/models/history-entry.h"
#include "ui/widgets/result-list.h"

#include <adwaita.h>

#define MS_TYPE_RESULT_LIST (ms_result_list_get_type())
G_DECLARE_FINAL_TYPE(MsResultList, ms_result_list, MS, RESULT_LIST, GtkBox)

typedef struct {
    /* Either may be NULL. `data` must outlast the list. */
    gboolean (*is_offered)(const MsHistoryEntry *entry, gconstpointer data);
    void (*add_buttons)(GtkBox *row, MsHistoryEntry *entry);
    gconstpointer data;
    const char *empty_title, *empty_text;
} MsResultListKind;

/*
 * It follows the text of `search`. Signals: "ticked", also when a ticked result is deleted; and
 * "activated" (MsHistoryEntry), in a list with buttons. In any other, a click turns the tick.
 */
MsResultList *ms_result_list_new(GtkEditable *search, MsResultListKind kind);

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
