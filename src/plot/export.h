/* Results as a file, in the format that its name asks for. */
#pragma once

#include "plot/picture.h"

/* Whether `path` has a known extension and looks writable. */
gboolean ms_export_check(const char *path, GError **error);

/* Data formats hold `runs`; pictures show `picture`. An existing file survives a failure. */
gboolean ms_export(const char *path, const GPtrArray *runs, const MsPicture *picture,
                   GError **error);
