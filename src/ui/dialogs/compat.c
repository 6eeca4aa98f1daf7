#include "ui/dialogs/compat.h"

#include "ui/widgets/controls.h"

#include <glib/gi18n.h>

typedef struct {
    GWeakRef owner;
    MsPathFunc on_path;
    MsFileChoice choice;
} Request;

/* Takes `files`, which may be NULL. */
static void deliver(Request *request, GListModel *files)
{
    g_autoptr(GtkWidget) owner = g_weak_ref_get(&request->owner);

    for (guint i = 0; owner && files && i < g_list_model_get_n_items(files); i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);
        g_autofree char *path = g_file_get_parse_name(file);

        request->on_path(owner, g_file_peek_path(file) ? g_file_peek_path(file) : path);
    }
    g_clear_object(&files);
    g_weak_ref_clear(&request->owner);
    g_free(request);
}

#if GTK_CHECK_VERSION(4, 10, 0)

static void on_opened(GObject *dialog, GAsyncResult *result, gpointer request)
{
    deliver(request, gtk_file_dialog_open_multiple_finish(GTK_FILE_DIALOG(dialog), result, NULL));
}

/* Takes `file`, which may be NULL. */
static void deliver_one(Request *request, GFile *file)
{
    GListStore *files = g_list_store_new(G_TYPE_FILE);

    if (file)
        g_list_store_append(files, file);
    g_clear_object(&file);
    deliver(request, G_LIST_MODEL(files));
}

static void on_opened_one(GObject *dialog, GAsyncResult *result, gpointer request)
{
    deliver_one(request, gtk_file_dialog_open_finish(GTK_FILE_DIALOG(dialog), result, NULL));
}

static void on_saved(GObject *dialog, GAsyncResult *result, gpointer request)
{
    deliver_one(request, gtk_file_dialog_save_finish(GTK_FILE_DIALOG(dialog), result, NULL));
}

static void on_folder_chosen(GObject *dialog, GAsyncResult *result, gpointer request)
{
    deliver_one(request,
                gtk_file_dialog_select_folder_finish(GTK_FILE_DIALOG(dialog), result, NULL));
}

static void show_chooser(GtkWindow *parent, const char *title, const char *suggested_name,
                         Request *request)
{
    g_autoptr(GtkFileDialog) dialog =
        g_object_new(GTK_TYPE_FILE_DIALOG, "title", title, "initial-name", suggested_name, NULL);

    if (request->choice == MS_CHOOSE_TARGET)
        gtk_file_dialog_save(dialog, parent, NULL, on_saved, request);
    else if (request->choice == MS_CHOOSE_FOLDER)
        gtk_file_dialog_select_folder(dialog, parent, NULL, on_folder_chosen, request);
    else if (request->choice == MS_CHOOSE_FILE)
        gtk_file_dialog_open(dialog, parent, NULL, on_opened_one, request);
    else
        gtk_file_dialog_open_multiple(dialog, parent, NULL, on_opened, request);
}

#else

static void on_response(GtkFileChooser *chooser, int response, Request *request)
{
    deliver(request, response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files(chooser) : NULL);
    g_object_unref(chooser);
}

static void show_chooser(GtkWindow *parent, const char *title, const char *suggested_name,
                         Request *request)
{
    GtkFileChooserAction action = request->choice == MS_CHOOSE_TARGET ? GTK_FILE_CHOOSER_ACTION_SAVE
                                  : request->choice == MS_CHOOSE_FOLDER
                                      ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                      : GTK_FILE_CHOOSER_ACTION_OPEN;
    GtkFileChooserNative *chooser = gtk_file_chooser_native_new(title, parent, action, NULL, NULL);

    if (suggested_name)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), suggested_name);
    if (request->choice == MS_CHOOSE_FILES)
        gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(chooser), TRUE);
    g_signal_connect(chooser, "response", G_CALLBACK(on_response), request);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

#endif

void ms_choose(GtkWidget *owner, MsFileChoice choice, const char *title, const char *suggested_name,
               MsPathFunc on_path)
{
    Request *request = g_new(Request, 1);

    g_weak_ref_init(&request->owner, owner);
    request->on_path = on_path;
    request->choice = choice;
    show_chooser(GTK_WINDOW(gtk_widget_get_root(owner)), title, suggested_name, request);
}

/* `answers` is pairs of id and label, and ends with NULL. The first is the one for Escape. */
static GObject *show_dialog(GtkWindow *parent, const char *heading, const char *body,
                            const char *const *answers)
{
    g_autofree char *fitted = ms_fit_prose(body);
#if ADW_CHECK_VERSION(1, 5, 0)
    AdwDialog *dialog = adw_alert_dialog_new(heading, fitted);

    for (const char *const *answer = answers; *answer; answer += 2)
        adw_alert_dialog_add_response(ADW_ALERT_DIALOG(dialog), answer[0], answer[1]);
    adw_dialog_present(dialog, GTK_WIDGET(parent));
#else
    GtkWidget *dialog = adw_message_dialog_new(parent, heading, fitted);

    for (const char *const *answer = answers; *answer; answer += 2)
        adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), answer[0], answer[1]);
    gtk_window_present(GTK_WINDOW(dialog));
#endif
    g_object_set(dialog, "close-response", answers[0], NULL);
    return G_OBJECT(dialog);
}

void ms_tell(GtkWindow *parent, const char *heading, const char *body)
{
    show_dialog(parent, heading, body, (const char *[]){"ok", _("_OK"), NULL});
}

GObject *ms_ask(GtkWindow *parent, const char *heading, const char *body,
                const char *const answers[4])
{
    return show_dialog(parent, heading, body,
                       (const char *[]){"cancel", _("_Cancel"), answers[0], answers[1], answers[2],
                                        answers[3], NULL});
}

GObject *ms_about_new(GtkWindow *parent)
{
#if ADW_CHECK_VERSION(1, 5, 0)
    AdwDialog *about = adw_about_dialog_new();

    adw_dialog_present(about, GTK_WIDGET(parent));
#else
    GtkWindow *about = g_object_new(ADW_TYPE_ABOUT_WINDOW, "transient-for", parent, NULL);

    gtk_window_present(about);
#endif
    return G_OBJECT(about);
}
