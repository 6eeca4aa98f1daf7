/* A document's picture, as large as there is room for. */
#pragma once

#include "ui/models/document.h"

#include <gtk/gtk.h>

#define MS_TYPE_PREVIEW (ms_preview_get_type())
G_DECLARE_FINAL_TYPE(MsPreview, ms_preview, MS, PREVIEW, GtkDrawingArea)

/* It copies `options`, which are of the set ms_picture_options, and draws when it is next seen. */
void ms_preview_show(MsPreview *preview, MsDocument *document, const MsOptions *options);

/* Makes a window no larger than its parent. `sidebar` shares a box with the preview, and goes under
 * that while the window is narrow. */
void ms_preview_window_fit(GtkWindow *window, GtkWidget *sidebar);
