/* Makes and sets up GTK's own widgets. */
#pragma once

#include "ui/models/signals.h"

#include <adwaita.h>

#define MS_UI_RESOURCE(name) ("/org/memscope/Memscope/" name ".ui")

/*
 * Pango takes seconds to wrap one long word, and a label that cannot wrap widens the window. So
 * anyone's text is shown only through these two, which the functions below call. Prose loses the
 * middle of what is too long; a name becomes one short line. The caller owns the text.
 */
char *ms_fit_prose(const char *text);
char *ms_fit_name(const char *text);

/* `text` may be NULL. */
void ms_set_tooltip(gpointer widget, const char *text);

/* Holds a reference to `object` for the life of `owner`, and passes it on. */
gpointer ms_keep(gpointer owner, const char *key, gpointer object);

void ms_set_css_class(GtkWidget *widget, const char *name, gboolean present);

/* Unlike GTK's own setters, these cause no new layout if the text is the same. */
void ms_label_update(gpointer label, const char *text);
void ms_button_update(gpointer button, const char *label);

/* Flat, with `name` as its tooltip and for screen readers. */
GtkWidget *ms_icon_button_new(const char *icon, const char *name);

/* Sets title and subtitle as plain text. */
void ms_row_set_text(gpointer action_row, const char *title, const char *subtitle);

/* Labels of plain text, of which the second wraps. `style` is a CSS class, or NULL. */
GtkWidget *ms_label_new(const char *text, const char *style);
GtkWidget *ms_paragraph_new(const char *text, const char *style);

/* A GtkListBox as a card, without selection. */
GtkWidget *ms_boxed_list_new(void);

/* `children` ends with NULL. `style` is a CSS class, or NULL. */
GtkWidget *ms_box_of(GtkOrientation orientation, int spacing, const char *style,
                     const gpointer *children);

#define ms_row_of(spacing, style, ...)                                                             \
    ms_box_of(GTK_ORIENTATION_HORIZONTAL, spacing, style, (gpointer[]){__VA_ARGS__})
#define ms_column_of(spacing, style, ...)                                                          \
    ms_box_of(GTK_ORIENTATION_VERTICAL, spacing, style, (gpointer[]){__VA_ARGS__})

/* It scrolls up and down only, and takes the height that is left. */
GtkWidget *ms_scroller_new(GtkWidget *child);

/* The same for a page whose content is centred and no wider than `most_width`. */
GtkWidget *ms_page_scroller_new(GtkWidget *child, int most_width);

/* A label on one line, which is shortened if it must be. */
GtkWidget *ms_line_new(const char *text, const char *style);

/* Hides the label while `text` is NULL or empty. */
void ms_label_show(gpointer label, const char *text);

GtkWidget *ms_action_button_new(const char *label, const char *action);

/* `icon` and `text` may be NULL. The texts are plain. */
void ms_status_set(gpointer status_page, const char *icon, const char *title, const char *text);

/* The bin is then visible just while its child is. */
void ms_bin_hold(gpointer bin, GtkWidget *child);

void ms_box_clear(gpointer box);

void ms_set_accessible_name(gpointer widget, const char *name);

/* For a page of a stack: GTK 4.8 shows screen readers the hidden pages too. */
void ms_mute_while_hidden(gpointer page);

/* The window's own toasts, and those of its dialogs, then appear on `overlay`. */
void ms_window_take_toasts(GtkWindow *window, AdwToastOverlay *overlay);

/* Shows plain text over the window that `widget` belongs to. The toast is borrowed. */
AdwToast *ms_toast(GtkWidget *widget, const char *text);

/* A modal window with a header bar, which Escape closes. It opens no larger than its parent. */
GtkWindow *ms_sheet_new(GtkWindow *parent, const char *title, GtkWidget *content, int width,
                        int height);

AdwHeaderBar *ms_sheet_get_header(GtkWindow *sheet);
