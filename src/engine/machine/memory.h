/* How much memory this process can take without swapping or being killed, and where it lies. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 bytes;
    const char *name; /* of the tightest limit, translated; completes "more than …" */
} MsMemoryRoom;

/* Leaves a margin. `root` is "/" except in tests. */
MsMemoryRoom ms_memory_room(const char *root);

/* How much of what is already mapped can still be touched, with next to no margin. */
guint64 ms_memory_available_bytes(const char *root);

/* For libraries that abort when an allocation or a thread is refused. */
gboolean ms_memory_check_process_limits(guint64 bytes, GError **error);

/* A sentence to follow a driver's failure, or NULL if the process has no memory limit. */
char *ms_memory_describe_process_limit(void);

/* The number after `key` at the start of a line of a /proc-style file; "kB" is applied. */
gboolean ms_find_field(const char *text, const char *key, guint64 *value);

/* The same from a file. An empty `key` reads a file that holds one number. */
guint64 ms_read_field(const char *folder, const char *name, const char *key, guint64 otherwise);

/*
 * The share of the pages of the mapping at `start` that lie on `node`, by the text of
 * /proc/self/numa_maps; -1 if it does not list any.
 */
double ms_numa_share(const char *numa_maps, gconstpointer start, guint node);
