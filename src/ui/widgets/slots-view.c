#include "ui/widgets/slots-view.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/slots.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tone.h"

#include <glib/gi18n.h>

#define MOST_ON_A_LINE 4
/* More than any mainboard has; a file may claim any number. */
#define MOST_SLOTS 128

static GtkWidget *new_slot(const MsTable *channel, guint row, GString *spoken)
{
    const MsCell *name = ms_table_cell(channel, row, 0), *content = ms_table_cell(channel, row, 1);
    const char *size = *content->text ? content->text : _("empty");
    GtkWidget *label = ms_line_new(name->text, NULL), *step = ms_line_new("", "caption-heading");
    GtkWidget *slot = ms_column_of(
        0, "slot",
        ms_row_of(12, NULL, label, ms_label_new(size, *content->text ? "heading" : NULL), NULL),
        step, NULL);
    g_autofree char *words =
        ms_join_all(" ", (const char *[]){name->text, size, content->detail}, 3);

    g_object_set(label, "hexpand", TRUE, "max-width-chars", 1, "ellipsize", PANGO_ELLIPSIZE_START,
                 NULL);
    gtk_label_set_max_width_chars(GTK_LABEL(step), 1);
    gtk_widget_set_vexpand(gtk_widget_get_first_child(slot), TRUE);
    gtk_widget_set_vexpand(slot, FALSE);
    ms_set_tooltip(slot, words);
    ms_label_show(step, content->detail);
    ms_set_css_class(slot, "filled", *content->text);
    ms_set_tone(slot, content->tone);
    ms_join(spoken, ", ", words);
    return slot;
}

static void add_group(GtkWidget *view, const MsTable *channel, guint first, guint end)
{
    GtkWidget *box = ms_column_of(
        4, NULL, channel->title ? ms_line_new(channel->title, "caption-heading") : NULL, NULL);
    GtkWidget *child = g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "child", box, NULL);
    g_autoptr(GString) spoken = g_string_new(channel->title);

    for (guint row = first; row < end; row++)
        gtk_box_append(GTK_BOX(box), new_slot(channel, row, spoken));
    ms_set_accessible_name(child, spoken->str);
    gtk_flow_box_append(GTK_FLOW_BOX(view), child);
}

GtkWidget *ms_slots_view_new(const MsMachine *machine)
{
    guint count = machine->modules->len + machine->empty_slots->len;
    g_autoptr(GPtrArray) channels =
        count > 0 && count <= MOST_SLOTS ? ms_tabulate_slots(machine) : NULL;
    guint n_groups = 0;
    GtkWidget *view;

    if (!channels)
        return NULL;
    view = g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "accessible-role",
                        GTK_ACCESSIBLE_ROLE_GROUP, "homogeneous", TRUE, "column-spacing", 18,
                        "row-spacing", 9, NULL);
    /* Slots whose channels are not known stand each by itself, so as to suggest none. */
    MS_EACH_IN (const MsTable, channel, channels) {
        guint step = channel->title ? channel->rows->len : 1;

        for (guint row = 0; row < channel->rows->len; row += step, n_groups++)
            add_group(view, channel, row, row + step);
    }
    gtk_flow_box_set_max_children_per_line(GTK_FLOW_BOX(view), MIN(n_groups, MOST_ON_A_LINE));
    gtk_widget_add_css_class(view, "slots");
    ms_set_accessible_name(view, _("Memory Slots"));
    return view;
}
