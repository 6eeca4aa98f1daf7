/* A file on its way into the history. One thread at a time may use it. */
#pragma once

#include "engine/formats/import/hints.h"
#include "engine/suites/result.h"

typedef struct {
    char *path;
    GBytes *contents; /* kept for a question, since a pipe cannot be read again */
    MsHints hints;    /* with static texts */
    gboolean is_answered;
    GPtrArray *runs; /* NULL until it is read */
    guint n_stored;  /* the first so many have their final ids */
    guint n_new;     /* of those, the ones that the history lacked */
} MsImport;

MsImport *ms_import_new(const char *path);
void ms_import_free(MsImport *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsImport, ms_import_free)

/* Reads the file if it has not been, and stores some more of its runs. It blocks. */
gboolean ms_import_advance(MsImport *import, GError **error);
