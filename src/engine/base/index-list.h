#pragma once

#include <glib.h>

/* Reads a list as taskset does ("0,4-7", "0-14:2") into distinct guints, in the order given. */
GArray *ms_parse_index_list(const char *text, GError **error);
