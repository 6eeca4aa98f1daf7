#include "ui/models/import.h"

#include "engine/formats/load.h"
#include "engine/history/store.h"
#include "ui/models/suite-marks.h"

/* Few enough that the window answers between one batch and the next. */
#define RUNS_PER_BATCH 100

MsImport *ms_import_new(const char *path)
{
    MsImport *import = g_new0(MsImport, 1);

    import->path = g_strdup(path);
    return import;
}

void ms_import_free(MsImport *import)
{
    g_clear_pointer(&import->runs, g_ptr_array_unref);
    g_clear_pointer(&import->contents, g_bytes_unref);
    g_free(import->path);
    g_free(import);
}

static gboolean read_runs(MsImport *import, GError **error)
{
    g_autoptr(GPtrArray) results = NULL;

    if (!import->contents)
        import->contents = ms_read_result_file(import->path, error);
    if (import->contents)
        import->runs = ms_load_bytes(import->contents, import->path, &import->hints, error);
    if (!import->runs)
        return FALSE;
    results = ms_results_from_runs(import->runs);
    for (guint i = 0; i < results->len; i++)
        if (((const MsResult *)results->pdata[i])->name)
            ms_mark_for_import(results->pdata[i]);
    return TRUE;
}

gboolean ms_import_advance(MsImport *import, GError **error)
{
    if (!import->runs && !read_runs(import, error))
        return FALSE;
    for (int i = 0; i < RUNS_PER_BATCH && import->n_stored < import->runs->len; i++)
        import->n_new += ms_store_import(import->runs->pdata[import->n_stored++]);
    return TRUE;
}
