#include "engine/gpu/probing.h"

#include "engine/base/dict.h"
#include "engine/base/error.h"
#include "engine/formats/json-write.h"
#include "engine/gpu/api.h"
#include "engine/gpu/peaks.h"
#include "engine/gpu/quirks.h"
#include "engine/run/serve.h"

#include <glib/gi18n.h>

/* A machine with many GPUs takes several seconds to wake them. */
#define PROBE_SECONDS 20

struct MsProbe {
    MsApi api;
    gboolean enables_rusticl;
    MsInventory *found;

    /* Of the latest try. */
    char *driver_file; /* borrowed; NULL for all drivers together */
    MsChild *child;
    GError *failure;
};

static void start_try(MsProbe *self, char *driver_file)
{
    g_autofree char *request = g_strdup_printf("{'api': <int64 %d>}", self->api);
    g_autoptr(GPtrArray) only = g_ptr_array_new();

    if (driver_file)
        g_ptr_array_add(only, driver_file);
    self->driver_file = driver_file;
    self->child = ms_child_new();
    g_clear_error(&self->failure);
    ms_child_discard_stderr(self->child);
    if (self->enables_rusticl)
        ms_rusticl_enable(self->child);
    if (ms_gpu_api(self->api)->ready_worker(self->child, only, &self->failure))
        ms_child_start(self->child, MS_PROBE_TASK, request, &self->failure);
}

static gboolean finish_try(MsProbe *self, GCancellable *cancellable)
{
    g_autoptr(MsChild) child = g_steal_pointer(&self->child);
    g_autoptr(JsonObject) answer =
        self->failure ? NULL : ms_child_read(child, PROBE_SECONDS, cancellable, &self->failure);
    g_autoptr(MsInventory) more = ms_json_to_record(&ms_inventory_type, answer);

    for (guint i = 0; i < more->by_api->len; i++)
        ((MsDevice *)more->by_api->pdata[i])->icd = g_strdup(self->driver_file);
    ms_inventory_move_findings(self->found, more);
    return answer != NULL;
}

static void blame(const MsProbe *self, const char *driver_file)
{
    const GError *cause = self->failure;
    g_autofree char *name = g_filename_display_basename(driver_file);

    ms_inventory_add_broken(
        self->found, driver_file,
        !g_error_matches(cause, MS_ERROR, MS_ERROR_MISHAP)
            ? g_strdup(cause->message)
            : g_strdup_printf(
                  _("The %s driver “%s” %s while listing its devices; update or remove it"),
                  ms_api_titles[self->api], name, cause->message));
}

static void find_culprit(MsProbe *self, GCancellable *cancellable)
{
    g_autoptr(GPtrArray) driver_files = ms_gpu_api(self->api)->list_drivers();

    if (driver_files->len < 2 || !g_error_matches(self->failure, MS_ERROR, MS_ERROR_MISHAP)) {
        blame(self, driver_files->len ? driver_files->pdata[0] : "?");
        return;
    }
    for (guint i = 0; i < driver_files->len && !g_cancellable_is_cancelled(cancellable); i++) {
        start_try(self, driver_files->pdata[i]);
        if (!finish_try(self, cancellable))
            blame(self, driver_files->pdata[i]);
    }
}

MsProbe *ms_probe_start(MsApi api, gboolean enables_rusticl)
{
    MsProbe *self = g_new(MsProbe, 1);

    *self = (MsProbe){api, enables_rusticl, .found = ms_record_new(&ms_inventory_type)};
    start_try(self, NULL);
    return self;
}

MsInventory *ms_probe_finish(MsProbe *probe, GCancellable *cancellable)
{
    g_autofree MsProbe *self = probe;

    if (!finish_try(self, cancellable))
        find_culprit(self, cancellable);
    g_clear_error(&self->failure);
    return self->found;
}

gboolean ms_probe_serve(GVariant *request, G_GNUC_UNUSED GCancellable *cancellable,
                        G_GNUC_UNUSED GError **error)
{
    MsApi api = ms_dict_number(request, "api") == MS_API_VULKAN ? MS_API_VULKAN : MS_API_OPENCL;
    g_autoptr(MsInventory) found = ms_gpu_api(api)->probe();
    g_autoptr(GVariant) dict = NULL;

    for (guint i = 0; i < found->by_api->len; i++)
        ms_device_find_peaks(found->by_api->pdata[i]);
    dict = ms_record_to_dict(found);
    ms_worker_answer(ms_dict_to_json(dict, FALSE));
    return TRUE;
}
