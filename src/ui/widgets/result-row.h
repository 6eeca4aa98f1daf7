/* One saved result in the list of them. */
#pragma once

#include "ui/models/history-entry.h"
#include "ui/widgets/columns.h"

#define MS_TYPE_RESULT_ROW (ms_result_row_get_type())
G_DECLARE_FINAL_TYPE(MsResultRow, ms_result_row, MS, RESULT_ROW, MsColumns)

/* Its property "entry" is what it shows. The list attends to the three widgets. */
struct _MsResultRow {
    MsColumns parent_instance;

    MsHistoryEntry *entry; /* or NULL */
    GtkCheckButton *tick;
    GtkWidget *machine, *menu_button;

    /*< private >*/
    GtkWidget *badge, *icon, *state;
};
