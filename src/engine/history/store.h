/* The history: a folder of result files, one for each run. */
#pragma once

#include "engine/model/run.h"

/* The paths of all the files, good and bad, by the time they were written. */
GPtrArray *ms_store_list(void);

/* Whether `path` is, by any name, one of them. */
gboolean ms_store_holds_file(const char *path);

/* Where the run is, or would be, kept. */
char *ms_store_path(const MsRun *run);
char *ms_store_path_for_id(const char *id);

/* The same, unless the run was read from a file in the history that has another name. */
char *ms_store_locate(const MsRun *run);

/* FALSE for a run with nothing in it, unless a suite would look whole without it. */
gboolean ms_store_wants(const MsRun *run);
gboolean ms_store_has(const MsRun *run);

/* Whether the history has other figures, or a bad file, under the run's id. */
gboolean ms_store_clashes(const MsRun *run);

/* Replaces its id with one that follows from its contents, so that every copy gets the same. */
void ms_store_renumber(MsRun *run);

/*
 * Adds a run from a file, notes the file's name in it, and returns whether it was new. It is
 * renumbered if it clashes or brought no id. One that is there already takes the stored names.
 */
gboolean ms_store_import(MsRun *run);

/* Leaves a file that is already there as it is. */
gboolean ms_store_add(const MsRun *run, GError **error);

/* For a run that is saved again as it goes on. */
gboolean ms_store_replace(const MsRun *run, GError **error);

/* For a run that changed after it was saved. It stays deleted if it is, and keeps its names. */
gboolean ms_store_revise(const MsRun *run, GError **error);

/* Writes the run's label and comment into the file, and leaves the rest as it is. */
gboolean ms_store_annotate(const char *path, const MsRun *run, GError **error);

/* The same for the label of the run's suite. A run that was saved without its suite gains it. */
gboolean ms_store_name_suite(const char *path, const MsRun *run, GError **error);
