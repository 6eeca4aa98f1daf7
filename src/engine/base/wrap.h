/* Text in the cells of a terminal. It must be valid UTF-8 without control characters. */
#pragma once

#include <glib.h>

/* Of the first `length` bytes, or of all if that is -1. */
guint ms_count_cells(const char *text, gssize length);

/* The cells of the longest stretch that is better not broken, such as “4.66 ±0.18 GB/s”. */
guint ms_count_unbroken_cells(const char *text);

/* In bytes. */
typedef struct {
    gsize start, end;
} MsLineSpan;

/*
 * The MsLineSpans of `text`, at least one, broken at words. Only a path, or a setting to be copied,
 * may be wider than its room. The caller owns the array.
 */
GArray *ms_wrap(const char *text, guint first_room, guint later_room);
