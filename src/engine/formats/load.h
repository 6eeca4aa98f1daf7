/* Results from a file: Memscope's JSON or CSV, or another tool's table. */
#pragma once

#include "engine/formats/import/hints.h"
#include "engine/formats/json.h"
#include "engine/model/run.h"

/* At least one run. `hints` may be NULL. Every error names the file. */
GPtrArray *ms_load_file(const char *path, const MsHints *hints, GError **error);

/* The same from memory. `name` stands in errors, and labels another tool's run. */
GPtrArray *ms_load_bytes(GBytes *bytes, const char *name, const MsHints *hints, GError **error);

/* The contents, unless the file is far too large for a result. A zero follows them. */
GBytes *ms_read_result_file(const char *path, GError **error);

/* Those contents as text, without a byte order mark. The caller owns it. */
char *ms_decode_file(GBytes *bytes, const char *name, GError **error);

/* Those contents as a tree. Unless `lifted` is NULL, huge lists of points go there instead, as in
 * ms_json_lift_points(). The caller owns it. */
json_t *ms_load_json(GBytes *bytes, GPtrArray *lifted, GError **error);

/* The headings and first rows of another tool's table, as GStrvs of one length; empty if there is
 * no table. The caller owns the array. */
GPtrArray *ms_load_preview(GBytes *bytes, guint n_rows);

#define MS_LARGEST_TYPED_BYTES (1 << 20)

/* The text of a file that someone typed, such as a list of nodes. The caller owns it. */
char *ms_load_typed_file(const char *path, GError **error);

/* Puts its name before a message such as "line 3: …". Returns FALSE. */
gboolean ms_typed_file_blame(const char *path, GError **error);

/* Puts "line 3: " before a message. Returns FALSE. */
gboolean ms_typed_line_blame(guint64 line, GError **error);
