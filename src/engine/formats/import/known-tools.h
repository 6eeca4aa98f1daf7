/* The tools whose output has a reader of its own. */
#pragma once

#include "engine/formats/import/hints.h"
#include "engine/model/run.h"

/* A log may hold several tools' output. FALSE if no reader finds anything of its own. */
gboolean ms_known_tools_read(const char *text, MsRun *run);

/* After that: FALSE if the text holds a table that was not read, or the run no point. */
gboolean ms_known_tools_conclude(const char *text, const MsHints *hints, MsRun *run,
                                 GError **error);
