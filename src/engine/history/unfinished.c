#include "engine/history/unfinished.h"

#include "engine/base/each.h"
#include "engine/base/file.h"
#include "engine/history/store.h"
#include "engine/model/resolved.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

/* This process's claims: for the id of each run, the descriptor that holds its lock. */
static GHashTable *claims;
G_LOCK_DEFINE_STATIC(claims);

/* The folder, if `id` is NULL. */
static char *locate(const char *id)
{
    return g_build_filename(g_get_user_data_dir(), "memscope", "unfinished", id, NULL);
}

/* A record is worth saving even if its claim cannot be made. */
static int make_claim(const char *id)
{
    g_autofree char *folder = locate(NULL);
    g_autofree char *path = locate(id);
    int descriptor = g_mkdir_with_parents(folder, 0700) == 0 && ms_file_write(path, "", 0, NULL)
                         ? open(path, O_RDWR | O_CLOEXEC)
                         : -1;

    flock(descriptor, LOCK_EX);
    return descriptor;
}

static void claim(const char *id)
{
    G_LOCK(claims);
    if (!claims)
        claims = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!g_hash_table_contains(claims, id))
        g_hash_table_insert(claims, g_strdup(id), GINT_TO_POINTER(make_claim(id)));
    G_UNLOCK(claims);
}

gboolean ms_unfinished_save(G_GNUC_UNUSED gpointer target, const GPtrArray *runs, GError **error)
{
    gboolean saved = TRUE;

    MS_EACH_IN (const MsRun, run, runs) {
        if (run->status == MS_STATUS_RUNNING) {
            claim(run->id);
            saved &= ms_store_replace(run, saved ? error : NULL);
        }
    }
    return saved;
}

gboolean ms_unfinished_conclude(const MsRun *run, GError **error)
{
    g_autofree char *path = locate(run->id);
    gpointer descriptor;
    gboolean is_claimed, saved;

    G_LOCK(claims);
    is_claimed = claims && g_hash_table_lookup_extended(claims, run->id, NULL, &descriptor) &&
                 g_hash_table_remove(claims, run->id);
    G_UNLOCK(claims);
    if (!is_claimed)
        return !ms_store_wants(run) || ms_store_add(run, error);
    saved = ms_store_replace(run, error);
    g_unlink(path);
    if (GPOINTER_TO_INT(descriptor) >= 0)
        close(GPOINTER_TO_INT(descriptor));
    return saved;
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

gboolean ms_unfinished_is_going(const MsRun *run)
{
    return g_uuid_string_is_valid(run->id) && is_held(run->id);
}

static void collect(const char *id, GPtrArray *runs)
{
    g_autofree char *path = locate(id);
    g_autofree char *record = ms_store_path_for_id(id);
    g_autoptr(GPtrArray) stored = g_unlink(path) == 0 ? ms_store_read(record, NULL) : NULL;

    if (!stored || !ms_run_find_remark(stored->pdata[0], MS_NOTE_CUT_OFF))
        return;
    /* The machine outlived the test, so no later restart may pass for a freeze. */
    if (!ms_run_is_of_earlier_boot(stored->pdata[0])) {
        ms_run_resolve_boot(stored->pdata[0], FALSE);
        ms_store_replace(stored->pdata[0], NULL);
    }
    /* A trial's figures have their row in its log. */
    if (ms_run_was_cut_off(stored->pdata[0]))
        g_ptr_array_add(runs, g_ptr_array_steal_index(stored, 0));
}

GPtrArray *ms_unfinished_collect_abandoned(void)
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
