/* What the window remembers from one start to the next. */
#pragma once

#include "engine/model/options.h"

#include <gtk/gtk.h>

void ms_settings_bind(const char *key, gpointer object, const char *property);

/* Gives `options` the values that were last saved for their set. */
void ms_settings_load_options(MsOptions *options);
void ms_settings_save_options(const MsOptions *options);
