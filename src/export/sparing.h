/* The files that an export must not replace. Each function returns FALSE with the refusal. */
#pragma once

#include <glib.h>

/* Refuses to put runs without a point or a verdict in the place of a file that has contents. */
gboolean ms_export_check_worth(const char *path, const GPtrArray *runs, GError **error);

/* Refuses a file of the history, and one that any of the runs was read from. */
gboolean ms_export_spare_sources(const char *path, const GPtrArray *runs, GError **error);

/*
 * Refuses the file `input`, or if that is a folder, any file in it that is read. So an earlier
 * report may go. With `may_rewrite`, so may a result that would be saved again whole.
 */
gboolean ms_export_spare_input(const char *path, const char *input, gboolean may_rewrite,
                               GError **error);
