/* The window, and what the files of this folder do for it. */
#pragma once

#include "ui/models/contents.h"
#include "ui/models/history-entry.h"
#include "ui/pages/test-page.h"
#include "ui/widgets/sidebar.h"
#include "ui/widgets/split.h"

#define MS_TYPE_WINDOW (ms_window_get_type())
G_DECLARE_FINAL_TYPE(MsWindow, ms_window, MS, WINDOW, AdwApplicationWindow)

struct _MsWindow {
    AdwApplicationWindow parent_instance;

    MsRunQueue *queue;
    GCancellable *closing;
    GHashTable *pages;       /* those that have been made, by their MsPageInfo */
    const MsPageInfo *shown; /* NULL until the first page is */
    GPtrArray *recent;       /* see ms_history_list_recent(); NULL until it is read */
    gboolean wants_resuming;

    MsSplit *split;
    MsSidebar *sidebar;
    GtkWidget *side_pane, *main_pane;
    AdwHeaderBar *header;
    AdwWindowTitle *title;
    GtkToggleButton *tune_ram, *tune_gpu; /* in its place */
    AdwBin *start_controls, *end_controls, *sidebar_toggle;
    AdwToastOverlay *toasts;
    GtkStack *stack;
};

/* Returns the page, which is lent. */
MsPage *ms_window_turn_to(MsWindow *window, const char *id);

/* Lent; NULL unless a test's page is showing. */
MsTestPage *ms_window_get_test_page(MsWindow *window);

/* Turns to the page that the run belongs on, and puts a copy there unless it has one. */
void ms_window_show_run(MsWindow *window, const MsRun *run);

/* The same for several. The gravest ends in front, or the last among equals. */
void ms_window_show_runs(MsWindow *window, const GPtrArray *runs);
void ms_window_show_item(MsWindow *window, MsRunItem *item);
void ms_window_show_suite(MsWindow *window, MsSuiteItem *suite);

/* From every page. */
void ms_window_remove_run(MsWindow *window, const MsRun *run);

/* Turns to the last result, or to the check-up, unless another page is turned to first. */
void ms_window_resume(MsWindow *window);

void ms_window_install_actions(GtkWidgetClass *class);

/* Takes `suite`, and turns to its page. */
void ms_window_start_suite(MsWindow *window, MsSuite *suite);

/* The id of the page that an item of the queue belongs on. */
const char *ms_page_for_item(gpointer item);

/* opening.c */

/*
 * Reads in the background, asks what the file holds if it must, then saves and shows its runs and
 * says what it added. Files take turns, in the order in which they were opened.
 */
void ms_open_file(MsWindow *window, const char *path);
void ms_open_gfile(MsWindow *window, GFile *file);
void ms_accept_dropped_files(MsWindow *window);

/* Puts a copy of each on the plot, unless it is there. */
void ms_overlay_runs(MsTestPage *page, const GPtrArray *runs);

/* Overlays the MsHistoryEntries on the page of the first lone run, or else of a suite's first. */
void ms_overlay_entries(MsWindow *window, GPtrArray *entries);

/* Asks for saved results, and overlays what suits the page. */
void ms_overlay_saved(MsTestPage *page);

/* reports.c */

/* Takes the runs of one result, asks for a baseline among the saved ones, and compares them. */
void ms_compare_with_saved(MsWindow *window, GPtrArray *runs);

/* Both are lent MsHistoryEntries, oldest first. The first holds the newest of each kind against
 * the earlier ones. */
void ms_compare_entries(MsWindow *window, GPtrArray *entries);
void ms_report_entries(MsWindow *window, GPtrArray *entries);

/* Asks for a folder with a result from each machine. */
void ms_screen_fleet(MsWindow *window);

/* saving.c */

/*
 * Puts each of its runs in the history and tells what cannot be saved or opened. A test with a
 * verdict may run for hours with nobody watching, so the machine is kept awake meanwhile, a
 * notification comes at the end, and the next start points to one that was cut off.
 */
void ms_window_keep_results(MsWindow *window);

/* TRUE if closing has to wait: for an answer, for the run to stop, or for the history. */
gboolean ms_window_delay_closing(MsWindow *window);
