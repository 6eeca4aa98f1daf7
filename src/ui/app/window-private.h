/* What window.c shares with window-pages.c and window-actions.c. */
#pragma once

#include "ui/app/window.h"
#include "ui/widgets/sidebar.h"
#include "ui/widgets/split.h"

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
    AdwBin *start_controls, *end_controls, *sidebar_toggle;
    AdwToastOverlay *toasts;
    GtkStack *stack;
};

void ms_window_install_actions(GtkWidgetClass *class);
void ms_window_start_reading_recent(MsWindow *window);

/* Takes `suite`, and turns to its page. */
void ms_window_start_suite(MsWindow *window, MsSuite *suite);

/* The id of the page that an item of the queue belongs on. */
const char *ms_page_for_item(gpointer item);
