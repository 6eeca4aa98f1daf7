#include "ui/dialogs/run-editor.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "ui/models/history.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/note-entry.h"

#include <glib/gi18n.h>

#define DELETED_KEY "deleted"

typedef struct {
    MsSuiteItem *suite; /* or else the next two */
    MsRun *run;
    char *path;
    GtkWindow *window;
    GtkEditable *name, *comment;
    MsNoteEntry *note;
} Editor;

static void free_editor(gpointer data)
{
    Editor *editor = data;

    g_clear_object(&editor->suite);
    g_clear_pointer(&editor->run, ms_run_free);
    g_free(editor->path);
    g_free(editor);
}

static void save_run(Editor *editor)
{
    if (*gtk_editable_get_text(editor->name))
        ms_set_text(&editor->run->label, gtk_editable_get_text(editor->name));
    ms_set_text(&editor->run->comment, gtk_editable_get_text(editor->comment));
    ms_history_annotate(editor->path, editor->run);
}

static void save_suite(Editor *editor)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_ref(ms_suite_item_get_result(editor->suite)->runs);
    g_autofree char *note = ms_note_entry_copy_text(editor->note);

    ms_suite_item_set_names(editor->suite, gtk_editable_get_text(editor->name), note);
    ms_history_name_suite(runs);
}

static void on_save(Editor *editor)
{
    if (editor->suite)
        save_suite(editor);
    else
        save_run(editor);
    gtk_window_close(editor->window);
}

static GtkEditable *add_entry(Editor *editor, GtkWidget *box, const char *title, const char *text,
                              const char *example)
{
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "text", text, "placeholder-text", example, NULL);

    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0,
                                              "margin-top", 6, NULL));
    gtk_box_append(GTK_BOX(box), entry);
    ms_set_accessible_name(entry, title);
    g_signal_connect_swapped(entry, "activate", G_CALLBACK(on_save), editor);
    return GTK_EDITABLE(entry);
}

static void present(Editor *editor, GtkWidget *from, const char *title, GtkWidget *box)
{
    GtkWidget *save = g_object_new(GTK_TYPE_BUTTON, "label", _("Save"), "halign", GTK_ALIGN_END,
                                   "margin-top", 12, NULL);

    gtk_widget_add_css_class(box, "sidebar-content");
    gtk_widget_add_css_class(save, "suggested-action");
    gtk_box_append(GTK_BOX(box), save);
    g_signal_connect_swapped(save, "clicked", G_CALLBACK(on_save), editor);
    editor->window = ms_sheet_new(GTK_WINDOW(gtk_widget_get_root(from)), title, box, 440, -1);
    g_object_set_data_full(G_OBJECT(editor->window), "editor", editor, free_editor);
    gtk_widget_grab_focus(GTK_WIDGET(editor->name));
    gtk_window_present(editor->window);
}

void ms_run_editor_show(GtkWidget *from, const MsRun *run, const char *path)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    Editor *editor = g_new0(Editor, 1);

    editor->run = ms_run_copy(run);
    editor->path = g_strdup(path);
    editor->name = add_entry(editor, box, _("Name"), run->label, "");
    editor->comment =
        add_entry(editor, box, _("Comment"), run->comment, _("DIMM speed, BIOS settings…"));
    present(editor, from, _("Name and Comment"), box);
}

void ms_suite_editor_show(GtkWidget *from, MsSuiteItem *suite)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    Editor *editor = g_new0(Editor, 1);
    const MsRun *first = ms_suite_item_get_result(suite)->runs->pdata[0];

    editor->suite = g_object_ref(suite);
    editor->name = add_entry(editor, box, _("Name"), ms_suite_item_get_result(suite)->label,
                             _("DIMM speed, BIOS settings…"));
    editor->note = g_object_new(MS_TYPE_NOTE_ENTRY, "margin-top", 6, "vexpand", TRUE, NULL);
    ms_note_entry_suggest(editor->note, first->suite->note ? first->suite->note : "");
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(editor->note));
    present(editor, from, _("Name Result"), box);
}

void ms_offer_undo(gpointer widget, const MsHistoryAnswer *answer)
{
    guint count = answer->entries->len;
    g_autofree char *text =
        count == 1
            ? g_strdup_printf(_("“%s” deleted"), MS_HISTORY_ENTRY(answer->entries->pdata[0])->title)
            : g_strdup_printf(ngettext("%u result deleted", "%u results deleted", count), count);
    AdwToast *toast = ms_toast(widget, text);

    adw_toast_set_button_label(toast, _("_Undo"));
    adw_toast_set_priority(toast, ADW_TOAST_PRIORITY_HIGH);
    g_object_set_data_full(G_OBJECT(toast), DELETED_KEY, g_hash_table_ref(answer->deleted),
                           (GDestroyNotify)g_hash_table_unref);
    g_signal_connect_swapped(toast, "button-clicked", G_CALLBACK(ms_history_restore),
                             answer->deleted);
}
