/* What the list of results needs of one file, which is far less than its runs. */
#pragma once

#include "engine/model/run.h"

/* It never changes, and is shared by reference between threads. */
typedef struct {
    char *path;
    gint64 unix_microseconds;
    char *problem; /* why it cannot be read, or NULL */

    /* Of its first run. */
    char *id, *label, *comment, *test, *machine, *processor;
    char *summary;     /* the test, and how it ended */
    char *figures;     /* its headline, unless it belongs to a suite */
    char *opened_from; /* empty if its file is not known; NULL if it was measured here */
    const MsTest *home;
    gboolean is_repeatable;

    /* Of all its runs; there is one, unless a user put the file there. */
    guint n_runs, n_failed, n_planned;
    gboolean was_stopped, found_errors;
    char *suite_id, *suite_name, *suite_label; /* NULL unless it records a suite or holds one */
    MsRun *outline;                            /* enough of its run to tell what it belongs with */
} MsSavedFile;

/* A file that cannot be read has a `problem`. */
MsSavedFile *ms_saved_file_read(const char *path);
MsSavedFile *ms_saved_file_ref(MsSavedFile *file);
void ms_saved_file_unref(MsSavedFile *file);

/* An array that holds a reference to each of its files. */
GPtrArray *ms_saved_files_new(void);
