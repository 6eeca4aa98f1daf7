/* The history: a folder of result files, one for each run. */
#pragma once

#include "engine/model/run.h"

/* From now on, to read or write the history in this thread is a mistake, which is logged. */
void ms_store_keep_off_this_thread(void);

/* The caller owns the path. */
char *ms_store_folder(void);

/* The paths of all the files, good and bad, by the time they were written. */
GPtrArray *ms_store_list(void);

/* The runs in one of them. The caller owns them. */
GPtrArray *ms_store_read(const char *path, GError **error);

/* Whether `path` is, by any name, one of them. */
gboolean ms_store_holds_file(const char *path);

/* Where the run is, or would be, kept. */
char *ms_store_path(const MsRun *run);
char *ms_store_path_for_id(const char *id);

/* The same, unless the run was read from a file in the history that has another name. */
char *ms_store_locate(const MsRun *run);

/* FALSE for a run with nothing in it, unless a suite would look whole without it. */
gboolean ms_store_wants(const MsRun *run);

/* What its file would hold. The caller owns the text. */
char *ms_store_spell(const MsRun *run);

/* Readies a file's runs for importing: a suite gets new ids throughout if any of its runs clashes
 * with a stored one, so that two never mix. */
void ms_store_keep_suites_apart(const GPtrArray *runs);

/*
 * Adds a run from a file, notes the file's name in it, and returns whether it was new, saved or
 * not. It is
 * renumbered if it clashes or brought no id. One that is there already takes the stored names.
 */
gboolean ms_store_import(MsRun *run, GError **error);

/* Leaves a file that is already there as it is. */
gboolean ms_store_add(const MsRun *run, GError **error);

/* For a run that is saved again as it goes on. */
gboolean ms_store_replace(const MsRun *run, GError **error);

/* For a run that changed after it was saved. It stays deleted if it is, and keeps its names. */
gboolean ms_store_revise(const MsRun *run, GError **error);

/* Writes the run's label and comment into the file, and leaves the rest as it is. */
gboolean ms_store_annotate(const char *path, const MsRun *run, GError **error);

/* The same for the label and note of the run's suite. A run that was saved without its suite gains
 * it. */
gboolean ms_store_name_suite(const char *path, const MsRun *run, GError **error);

/* Deletes all of the files or none, and keeps their contents in a table from the first function. */
GHashTable *ms_store_deleted_new(void);
gboolean ms_store_delete(char **paths, GHashTable *deleted, GError **error);

/* Puts back all that it can, and takes those out of the table. `error` must not be NULL. */
void ms_store_restore(GHashTable *deleted, GError **error);
