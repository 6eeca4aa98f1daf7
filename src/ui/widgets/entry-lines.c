#include "ui/widgets/entry-lines.h"

#include "engine/base/text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tone.h"

#include <glib/gi18n.h>

static GtkWidget *new_line(const char *text, const char *style)
{
    GtkWidget *label = ms_line_new("", style);

    ms_label_show(label, text);
    gtk_widget_set_tooltip_text(label, text);
    return label;
}

static GtkWidget *new_title(const MsHistoryEntry *entry)
{
    const char *opened_from = entry->opened_from;
    GtkWidget *badge =
        g_object_new(GTK_TYPE_LABEL, "label", _("Imported"), "visible", opened_from != NULL,
                     "tooltip-text", opened_from, "valign", GTK_ALIGN_CENTER, NULL);

    gtk_widget_add_css_class(badge, "tag");
    return ms_row_of(9, NULL, new_line(entry->title, "heading"), badge, NULL);
}

GtkWidget *ms_entry_lines_new(const MsHistoryEntry *entry)
{
    g_autoptr(GString) summary = g_string_new(entry->time);
    GtkWidget *remark = new_line(entry->remark, "body"), *lines;

    if (*entry->summary)
        ms_join(summary, " · ", entry->summary);
    ms_set_tone(remark, entry->tone);
    lines = ms_column_of(2, NULL, new_title(entry), new_line(entry->figures, "numeric"), remark,
                         new_line(summary->str, "small-print"), NULL);
    g_object_set(lines, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
    return lines;
}
