/* Where the running program's own files are, in a build folder or under any prefix. */
#pragma once

#include <glib.h>

char *ms_path_beside_program(const char *relative);

/* Takes the user's locale and finds the translations. */
void ms_start_translating(void);
