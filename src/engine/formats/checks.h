/* What a result file must satisfy, in any format. Errors say what is wrong but not where. */
#pragma once

#include "engine/base/quantity.h"
#include "engine/model/run.h"

/* Room for a matrix of 1024 CPUs, or for 10,000 curves. */
#define MS_LARGEST_FILE_BYTES (256 * MS_MIB)

/* Reading and writing share these limits, which bound memory. */
gboolean ms_file_check_size(guint64 size_bytes, GError **error);
gboolean ms_file_check_text(const char *text, gsize length, GError **error);

/* By how it begins. */
gboolean ms_text_is_json(const char *text, gsize length);

/* ms_file_write() for JSON or CSV, unless the file could not be opened again. */
gboolean ms_write_result_file(const char *path, const char *text, GError **error);

gboolean ms_status_parse(const char *name, MsStatus *status, GError **error);

/* Refuses a pass that the rest of the run contradicts. */
gboolean ms_run_check_outcome(const MsRun *run, GError **error);

/* Sets the error for a file that `compare` wrote, which holds no runs. Returns FALSE. */
gboolean ms_refuse_comparison(GError **error);
