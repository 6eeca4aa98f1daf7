#include "engine/history/unfinished.h"

#include "engine/base/file.h"
#include "engine/formats/load.h"
#include "engine/history/store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

struct MsClaim {
    char *path;
    int descriptor;
};

/* The folder, if `id` is NULL. */
static char *locate(const char *id)
{
    return g_build_filename(g_get_user_data_dir(), "memscope", "unfinished", id, NULL);
}

MsClaim *ms_claim_new(const MsRun *run)
{
    g_autofree char *folder = locate(NULL);
    g_autofree char *path = locate(run->id);
    MsClaim *claim;

    if (g_mkdir_with_parents(folder, 0700) != 0 || !ms_file_write(path, "", 0, NULL))
        return NULL;
    claim = g_new(MsClaim, 1);
    claim->descriptor = open(path, O_RDWR | O_CLOEXEC);
    claim->path = g_steal_pointer(&path);
    flock(claim->descriptor, LOCK_EX);
    return claim;
}

void ms_claim_release(MsClaim *claim)
{
    g_unlink(claim->path);
    if (claim->descriptor >= 0)
        close(claim->descriptor);
    g_free(claim->path);
    g_free(claim);
}

static gboolean is_held(const char *id)
{
    g_autofree char *path = locate(id);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    gboolean is_locked;

    if (descriptor < 0)
        return FALSE;
    is_locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return is_locked;
}

gboolean ms_claim_is_held(const MsRun *run)
{
    return g_uuid_string_is_valid(run->id) && is_held(run->id);
}

static void collect(const char *id, GPtrArray *runs)
{
    g_autofree char *claim = locate(id);
    g_autofree char *record = ms_store_path_for_id(id);
    g_autoptr(GPtrArray) stored = g_unlink(claim) == 0 ? ms_load_file(record, NULL, NULL) : NULL;

    if (stored && ms_run_was_cut_off(stored->pdata[0]))
        g_ptr_array_add(runs, g_ptr_array_steal_index(stored, 0));
}

GPtrArray *ms_claims_collect_abandoned(void)
{
    g_autofree char *path = locate(NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    GPtrArray *runs = ms_runs_new();
    const char *id;

    while (folder && (id = g_dir_read_name(folder)))
        if (g_uuid_string_is_valid(id) && !is_held(id))
            collect(id, runs);
    return runs;
}
