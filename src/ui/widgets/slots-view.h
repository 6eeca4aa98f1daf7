/* The memory slots, drawn by channel, with the module to move or the slot to fill. */
#pragma once

#include "engine/model/machine.h"

#include <gtk/gtk.h>

/* NULL if the slots are not known. */
GtkWidget *ms_slots_view_new(const MsMachine *machine);
