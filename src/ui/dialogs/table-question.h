/* Asks how to read a table whose headings do not say, and shows what each answer makes of it. */
#pragma once

#include "engine/formats/import/hints.h"

#include <adwaita.h>

/* Not called if the user cancels. `path` and `contents` are lent; the hints' texts are static. */
typedef void (*MsTableAnswerFunc)(GtkWindow *parent, const char *path, GBytes *contents,
                                  const MsHints *hints);

void ms_ask_about_table(GtkWindow *parent, const char *path, GBytes *contents,
                        MsTableAnswerFunc on_answer);
