/* What the window asks of each of its pages. */
#pragma once

#include "ui/models/document.h"

#include <adwaita.h>

#define MS_TYPE_PAGE (ms_page_get_type())
G_DECLARE_DERIVABLE_TYPE(MsPage, ms_page, MS, PAGE, AdwBin)

/* Any of the functions may be NULL. */
struct _MsPageClass {
    AdwBinClass parent_class;

    /* Starts or queues what the page measures. */
    void (*run)(MsPage *page);

    /* What it shows, for the caller to export; NULL if that is nothing. */
    MsDocument *(*make_document)(MsPage *page);

    /* The finished result that it leads with, as runs that the caller owns; or NULL. */
    GPtrArray *(*copy_result)(MsPage *page);

    /* Leads with these MsRunItems, of which there is at least one. */
    void (*show_items)(MsPage *page, const GPtrArray *items);
    /* Shows these options, and starts or queues them. */
    void (*repeat)(MsPage *page, const MsOptions *options);
    /* Whether it has nothing to show, and so wants `recall` with its last saved result. */
    gboolean (*is_empty)(MsPage *page);
    void (*recall)(MsPage *page, const GPtrArray *runs);
    /* For when the devices have been found. */
    void (*refresh)(MsPage *page);
};

/* Widgets for the two ends of the window's header bar. An end may have none. */
void ms_page_set_controls(MsPage *page, GtkPackType side, GtkWidget *controls);
GtkWidget *ms_page_get_controls(MsPage *page, GtkPackType side);
