/* How much memory this process can take without swapping or being killed. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 bytes;
    const char *name; /* of the tightest limit, translated; completes "more than …" */
} MsMemoryRoom;

/* Leaves a margin. `root` is "/" except in tests. */
MsMemoryRoom ms_memory_room(const char *root);

/* The number after `key` at the start of a line of a /proc-style file; "kB" is applied. */
gboolean ms_find_field(const char *text, const char *key, guint64 *value);
