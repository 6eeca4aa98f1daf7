/* The dialogs that differ between GTK 4.8 and later releases. */
#pragma once

#include <adwaita.h>

/* Not called if the user cancels, or if `owner` is gone by then. */
typedef void (*MsPathFunc)(gpointer owner, const char *path);

typedef enum {
    MS_CHOOSE_FILES,
    MS_CHOOSE_FILE,
    MS_CHOOSE_FOLDER,
    MS_CHOOSE_TARGET,
} MsFileChoice;

/* `suggested_name` is for a target, and else NULL. */
void ms_choose(GtkWidget *owner, MsFileChoice choice, const char *title, const char *suggested_name,
               MsPathFunc on_path);

/* A message too long or too important for a toast. */
void ms_tell(GtkWindow *parent, const char *heading, const char *body);

/*
 * Shows a question with Cancel and one or two answers, and returns the dialog. Its "response"
 * signal carries "cancel" or the id of an answer. `answers` is id, label, and another pair or
 * NULLs.
 */
GObject *ms_ask(GtkWindow *parent, const char *heading, const char *body,
                const char *const answers[4]);

/* An about dialog, already shown, whose properties are still to be set. */
GObject *ms_about_new(GtkWindow *parent);
