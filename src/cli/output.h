/* Where results go: standard output and files. */
#pragma once

#include "engine/model/options.h"
#include "engine/model/run.h"
#include "export/export.h"

/* --format table|json, for commands that give no results. */
extern const MsOptionSet ms_listing_flags;

typedef struct MsOutputFlags MsOutputFlags;

/* For commands that give results. */
typedef struct {
    MsOptions *flags; /* --format and -o */
    MsOptions *picture;
    MsOutputFlags *declared;
    const MsExportable *exportable;
    gboolean has_inputs;
    gboolean has_checkpoint; /* whatever was in the files is gone */
} MsOutput;

/* The first is for runs, the second for any other subject. */
MsOutput ms_output_new(void);
MsOutput ms_output_new_for(const MsExportable *exportable);
void ms_output_clear(MsOutput *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MsOutput, ms_output_clear)

/* Whether --format is `name`. */
gboolean ms_format_is(const MsOptions *flags, const char *name);

/* Writes UTF-8 to standard output and flushes it. Control characters become spaces. */
gboolean ms_print(const char *text, GError **error);
gboolean ms_print_dict(GVariant *dict, GError **error);

/* A message on standard error, likewise without control characters. */
void ms_print_problem(const char *message);

/* Whether every file can be written; call it before measuring. */
gboolean ms_output_check(const MsOutput *output, GError **error);

/*
 * The same for a command that reads `inputs`, which are files or folders: a file must be none of
 * them, unless the command `may_rewrite` its runs and nothing is lost by that.
 */
gboolean ms_output_check_inputs(MsOutput *output, char **inputs, gboolean may_rewrite,
                                GError **error);

/* Saves runs that are still going, even if they hold nothing yet. A picture waits for a point. */
gboolean ms_output_checkpoint(MsOutput *output, const GPtrArray *runs, GError **error);

/*
 * Prints the subject (unless it is runs whose events were the output) and writes every file, even
 * after one has failed. Failures after the first are printed.
 */
gboolean ms_output_write(const MsOutput *output, gconstpointer subject, GError **error);
