/* Where the running program's own files are, in a build folder or under any prefix. */
#pragma once

#include <glib.h>

char *ms_path_beside_program(const char *relative);

/* The first call in main(): readies the standard streams, translations, the heap and signals. */
void ms_program_start(void);

/* For a command that reads many files at once, whose threads would wait for each other in one heap.
 * Call it before any thread starts. */
void ms_program_allow_heaps(void);
