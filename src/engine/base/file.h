#pragma once

#include <glib.h>

/* Whether ms_file_write() can be expected to work. Creates nothing. */
gboolean ms_file_check_writable(const char *path, GError **error);

/* Atomic and durable: whatever happens, the file is either the old one or the new one. */
gboolean ms_file_write(const char *path, gconstpointer data, gsize size, GError **error);
