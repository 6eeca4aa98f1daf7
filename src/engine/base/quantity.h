/* Sizes and figures as text. None of it depends on the locale. */
#pragma once

#include <glib.h>

#define MS_KIB G_GUINT64_CONSTANT(1024)
#define MS_MIB (1024 * MS_KIB)
#define MS_GIB (1024 * MS_MIB)

/* The largest whole number that every JSON reader keeps exactly. */
#define MS_LARGEST_EXACT (G_GUINT64_CONSTANT(1) << 53)

/* Returned by value, so that `ms_format_size(n).text` needs no freeing. */
typedef struct {
    char text[48];
} MsText;

/* "16K", "1.5 MiB", "1g" or a bare number of bytes. */
gboolean ms_parse_size(const char *text, guint64 *size_bytes, GError **error);

/* "0x40", up to `most`. */
gboolean ms_parse_hex(const char *text, guint64 most, guint64 *number);

/* "90", "500ms", "2s", "10m", "1.5h". */
gboolean ms_parse_duration(const char *text, double *seconds, GError **error);

/* Rounded for reading: "1.25 MiB". */
MsText ms_format_size(double size_bytes);

/* Rounded further: "21.3 of 24 GiB". */
MsText ms_format_size_out_of(double part_bytes, double whole_bytes);

/* Short, and read back unchanged by ms_parse_size(): "1.25M". */
MsText ms_format_size_exactly(guint64 size_bytes);

/* Four significant figures, without an exponent: "1.380", "4553". */
MsText ms_format_figure(double value);

/* "78.4", with no more digits than the margin supports. That is the logarithm of a factor, or 0 for
 * none. */
MsText ms_format_to_margin(double value, double margin);

/* "78.4 ±0.6", or "51 +38/-22" for a wide margin. `mark` follows the value. */
MsText ms_format_with_margin(double value, double margin, const char *mark);

/* As few digits as it takes: "1.38", "16384". */
MsText ms_format_number(double value);

/* "12 s", "3 min 20 s", "1 h 5 min". */
MsText ms_format_duration(double seconds);

double ms_round_significant(double value, int digits);

static inline guint64 ms_round_down(guint64 value, guint64 multiple)
{
    return value - value % multiple;
}

static inline guint64 ms_round_up(guint64 value, guint64 multiple)
{
    return ms_round_down(value + multiple - 1, multiple);
}

/* Reads a list as taskset does ("0,4-7", "0-14:2") into distinct guints, in the order given. */
GArray *ms_parse_index_list(const char *text, GError **error);
