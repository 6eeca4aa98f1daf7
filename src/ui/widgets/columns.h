/* One line of the list of results. All lines of one width have the same columns. */
#pragma once

#include <gtk/gtk.h>

#define MS_TYPE_COLUMNS (ms_columns_get_type())
G_DECLARE_DERIVABLE_TYPE(MsColumns, ms_columns, MS, COLUMNS, GtkWidget)

/*
 * Its children are the tick, name, state, figures, machine, date and menu. Where there is no room
 * for all that are visible, the machine is left out, and then the figures. Where there are no
 * figures, the state has their room too.
 */
struct _MsColumnsClass {
    GtkWidgetClass parent_class;
};
