/* The rows for one test's options, made from its declaration. */
#pragma once

#include "engine/model/options.h"
#include "plot/picture.h"

#include <adwaita.h>

#define MS_TYPE_OPTIONS_PANEL (ms_options_panel_get_type())
G_DECLARE_FINAL_TYPE(MsOptionsPanel, ms_options_panel, MS, OPTIONS_PANEL, GtkBox)

/* Takes `options`, and gives them the values that were remembered. Signals: "changed", and
 * "choose-file" with the GtkEditable that wants a path. */
MsOptionsPanel *ms_options_panel_new(MsOptions *options);

/* The last valid value of every option. */
const MsOptions *ms_options_panel_options(MsOptionsPanel *panel);

/* Whether what the rows show can be run. */
gboolean ms_options_panel_check(MsOptionsPanel *panel, GError **error);

/* Goes back to the defaults, then takes what is valid of `stored` (which may be NULL). */
void ms_options_panel_load(MsOptionsPanel *panel, GVariant *stored);

/* Shows the options of a run that is repeated, but for its seed, which later runs should not have.
 */
void ms_options_panel_load_repeat(MsOptionsPanel *panel, const MsOptions *options);

/* As if the user had given it. The text must be valid. */
void ms_options_panel_set(MsOptionsPanel *panel, const char *name, const char *text);

/* Takes that option's row out, and returns the control without it, for the caller to place. */
GtkWidget *ms_options_panel_detach(MsOptionsPanel *panel, const char *name);

/* For when the machine's offers have changed. */
void ms_options_panel_refresh(MsOptionsPanel *panel);

/* For a panel of ms_picture_options: shows only the rows that change a picture of that. */
void ms_options_panel_suit_picture(MsOptionsPanel *panel, MsPictureContent content);
