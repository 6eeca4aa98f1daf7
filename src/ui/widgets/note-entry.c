#include "ui/widgets/note-entry.h"

#include "ui/widgets/controls.h"

#include <glib/gi18n.h>

#define HEIGHT 64
#define PADDING 8

struct _MsNoteEntry {
    AdwBin parent_instance;

    GtkTextBuffer *buffer;
    GtkWidget *placeholder;
};

G_DEFINE_FINAL_TYPE(MsNoteEntry, ms_note_entry, ADW_TYPE_BIN)

void ms_note_entry_suggest(MsNoteEntry *entry, const char *text)
{
    if (gtk_text_buffer_get_modified(entry->buffer))
        return;
    gtk_text_buffer_set_text(entry->buffer, text, -1);
    gtk_text_buffer_set_modified(entry->buffer, FALSE);
}

char *ms_note_entry_copy_text(MsNoteEntry *entry)
{
    char *text;

    g_object_get(entry->buffer, "text", &text, NULL);
    gtk_text_buffer_set_modified(entry->buffer, FALSE);
    return g_strstrip(text);
}

static void on_changed(MsNoteEntry *self)
{
    gtk_widget_set_visible(self->placeholder, gtk_text_buffer_get_char_count(self->buffer) == 0);
}

static void ms_note_entry_class_init(G_GNUC_UNUSED MsNoteEntryClass *class)
{
}

static void ms_note_entry_init(MsNoteEntry *self)
{
    GtkWidget *view = g_object_new(GTK_TYPE_TEXT_VIEW, "accepts-tab", FALSE, "wrap-mode",
                                   GTK_WRAP_WORD_CHAR, "top-margin", PADDING, "bottom-margin",
                                   PADDING, "left-margin", PADDING, "right-margin", PADDING, NULL);
    GtkWidget *scroller =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, "min-content-height", HEIGHT,
                     "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    GtkWidget *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", scroller, NULL);

    self->buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(view));
    self->placeholder = ms_line_new(_("Note: timings, voltages…"), "dim-label");
    g_object_set(self->placeholder, "valign", GTK_ALIGN_START, "margin-start", PADDING,
                 "margin-top", PADDING, "can-target", FALSE, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(overlay), self->placeholder);
    gtk_widget_add_css_class(scroller, "card");
    ms_set_accessible_name(view, _("Your note"));
    ms_listen(self->buffer, "changed", on_changed, self);
    adw_bin_set_child(ADW_BIN(self), overlay);
}
