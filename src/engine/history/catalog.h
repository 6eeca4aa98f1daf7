/* The history's files as the results that they make up. One thread at a time may use it. */
#pragma once

#include "engine/suites/result.h"

#include <glib-object.h>

/* A lone run's file, a suite's files, or a file that a user put there, whatever it holds. */
typedef struct {
    char **paths; /* oldest first */
    gint64
        unix_microseconds; /* when it began, or else when it was written; 0 if neither is known */
    const GPtrArray *runs; /* NULL if it cannot be read, */
    const GError *error;   /* for this reason */
} MsSavedResult;

/* Gives what is to be kept of a result, which should be far less than its runs. */
typedef GObject *(*MsDescribeFunc)(const MsSavedResult *saved);

/* It lasts as long as the process. */
typedef struct MsCatalog MsCatalog;
MsCatalog *ms_catalog_new(MsDescribeFunc describe);

typedef enum {
    MS_CATALOG_TRIALS, /* other files may be passed over */
    MS_CATALOG_ALL,
} MsCatalogScope;

/*
 * Reads the newest `most_files` of those that are new or have changed, and returns the description
 * of every result so far, newest first. One whose files are unchanged keeps its description.
 * The caller owns the array.
 */
GPtrArray *ms_catalog_update(MsCatalog *catalog, MsCatalogScope scope, guint most_files,
                             gboolean *is_complete);

/* The runs of a saved result, in the order in which they were asked for. The caller owns them. */
GPtrArray *ms_saved_result_load(char **paths, GError **error);
