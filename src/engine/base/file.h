#pragma once

#include <glib.h>

/* Whether ms_file_write() can be expected to work. Creates nothing. */
gboolean ms_file_check_writable(const char *path, GError **error);

/*
 * Atomic and durable: whatever happens, the file is either the old one or the new one. A symbolic
 * link is written through, and the file keeps its mode.
 */
gboolean ms_file_write(const char *path, gconstpointer data, gsize size, GError **error);

/* The piece with that index of a text that is too long to hold at once; NULL beyond the last. The
 * caller owns it. */
typedef char *(*MsToPiece)(gconstpointer subject, guint index);

/* ms_file_write() for such a text. */
gboolean ms_file_write_pieces(const char *path, MsToPiece to_piece, gconstpointer subject,
                              GError **error);

/* Whether `path` exists and is, by any name, the file `input` or a file in that folder. */
gboolean ms_file_is_among(const char *path, const char *input);

/* Its name in UTF-8, without the folder and the extension. The caller owns it. */
char *ms_file_stem(const char *path);

/* Adds the absolute paths that match `pattern` in `folder`, or `folder` itself if that is NULL. */
void ms_file_add_matches(GPtrArray *paths, const char *folder, const char *pattern);
