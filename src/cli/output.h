/* Where results go: standard output in one of four formats, and a file. */
#pragma once

#include "engine/options.h"
#include "engine/results/run.h"

/* --format table|json, for commands that give no results. */
extern const MsTest ms_listing_flags;
extern const MsOption ms_option_result_format, ms_option_output;
#define MS_RESULT_FLAGS &ms_option_result_format, &ms_option_output

typedef enum {
    MS_FORMAT_TABLE,
    MS_FORMAT_JSON,
    MS_FORMAT_CSV,
    MS_FORMAT_JSONL
} MsFormat;

static inline MsFormat ms_output_format(const MsOptions *flags)
{
    return ms_options_choice(flags, "format");
}

/* Writes UTF-8 to standard output and flushes it. */
gboolean ms_print(const char *text, GError **error);
gboolean ms_print_dict(GVariant *dict, GError **error);

/* A line on standard error. */
void ms_print_problem(const char *message);

/* Whether the file, if there is one, can be written; call it before measuring. */
gboolean ms_output_check(const MsOptions *flags, GError **error);

/* Prints the runs (unless their events were the output) and writes the file. */
gboolean ms_output_write(const MsOptions *flags, const GPtrArray *runs, GError **error);
