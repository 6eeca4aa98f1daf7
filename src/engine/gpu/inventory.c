#include "engine/gpu/inventory.h"

#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/formats/json.h"
#include "engine/gpu/api.h"
#include "engine/gpu/card.h"
#include "engine/gpu/identity.h"
#include "engine/gpu/quirks.h"
#include "engine/run/child.h"

#include <glib/gi18n.h>

/* A machine with many GPUs takes several seconds to wake them. */
#define PROBE_SECONDS 20

static const MsField idle_platform_fields[] = {MS_FIELD(MsIdlePlatform, name, MS_FIELD_TEXT), {0}};
const MsRecordType ms_idle_platform_type = {sizeof(MsIdlePlatform), idle_platform_fields};

static const MsField broken_driver_fields[] = {
    MS_FIELD(MsBrokenDriver, icd, MS_FIELD_TEXT),
    MS_FIELD(MsBrokenDriver, text, MS_FIELD_TEXT),
    MS_FIELD(MsBrokenDriver, outdated, MS_FIELD_FLAG, .zero = MS_ZERO_NEVER),
    {0},
};
static const MsRecordType broken_driver_type = {sizeof(MsBrokenDriver), broken_driver_fields};

static const MsField fields[] = {
    MS_FIELD(MsInventory, devices, MS_FIELD_RECORDS, .zero = MS_ZERO_ALWAYS,
             .item_type = &ms_device_type),
    MS_FIELD(MsInventory, by_api, MS_FIELD_RECORDS, .zero = MS_ZERO_NEVER,
             .item_type = &ms_device_type),
    MS_FIELD(MsInventory, idle_platforms, MS_FIELD_RECORDS, .zero = MS_ZERO_ALWAYS,
             .item_type = &ms_idle_platform_type),
    MS_FIELD(MsInventory, broken_drivers, MS_FIELD_RECORDS, .zero = MS_ZERO_ALWAYS,
             .item_type = &broken_driver_type),
    MS_FIELD(MsInventory, no_gpu, MS_FIELD_TEXT),
    MS_FIELD(MsInventory, may_have_gpu, MS_FIELD_FLAG, .zero = MS_ZERO_NEVER),
    {0},
};
const MsRecordType ms_inventory_type = {sizeof(MsInventory), fields};

#define WAIT_STEP_US (10 * G_TIME_SPAN_MILLISECOND)

static MsInventory *inventory;

const MsInventory *ms_inventory_peek(void)
{
    return g_atomic_pointer_get(&inventory);
}

void ms_inventory_adopt(MsInventory *found)
{
    g_atomic_pointer_set(&inventory, found);
}

MsBrokenDriver *ms_inventory_add_broken(MsInventory *found, const char *driver_file, char *text)
{
    MsBrokenDriver *entry = ms_record_new(&broken_driver_type);

    entry->icd = g_strdup(driver_file ? driver_file : "?");
    entry->text = g_utf8_make_valid(text, -1);
    g_ptr_array_add(found->broken_drivers, entry);
    g_free(text);
    return entry;
}

static void move_all(GPtrArray *to, GPtrArray *from)
{
    while (from->len > 0)
        g_ptr_array_add(to, g_ptr_array_steal_index(from, 0));
}

/* Has workers list the devices of one API, and finds out which driver is to blame if that fails. */
typedef struct {
    MsApi api;
    gboolean enables_rusticl;
    MsInventory *found; /* borrowed; it gets the devices in `by_api` */

    /* Of the latest try. */
    char *driver_file; /* borrowed; NULL for all drivers together */
    MsChild *child;
    GError *failure;
} Probe;

/* Does not wait, so several can be under way. */
static void start_try(Probe *self, char *driver_file)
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

static gboolean finish_try(Probe *self, GCancellable *cancellable)
{
    g_autoptr(MsChild) child = g_steal_pointer(&self->child);
    g_autoptr(json_t) answer =
        self->failure ? NULL : ms_child_read(child, PROBE_SECONDS, cancellable, &self->failure);
    g_autoptr(MsInventory) more = ms_json_to_record(&ms_inventory_type, answer);

    MS_EACH_IN (MsDevice, device, more->by_api)
        device->icd = g_strdup(self->driver_file);
    move_all(self->found->by_api, more->by_api);
    move_all(self->found->idle_platforms, more->idle_platforms);
    move_all(self->found->broken_drivers, more->broken_drivers);
    return answer != NULL;
}

static void blame(const Probe *self, const char *driver_file)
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

static void find_culprit(Probe *self, GCancellable *cancellable)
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

static void finish_probe(Probe *self, GCancellable *cancellable)
{
    if (!finish_try(self, cancellable))
        find_culprit(self, cancellable);
    g_clear_error(&self->failure);
}

gboolean ms_probe_serve(GVariant *request, G_GNUC_UNUSED GCancellable *cancellable,
                        G_GNUC_UNUSED GError **error)
{
    MsApi api = ms_dict_number(request, "api") == MS_API_VULKAN ? MS_API_VULKAN : MS_API_OPENCL;
    g_autoptr(MsInventory) found = ms_record_new(&ms_inventory_type);
    g_autoptr(GPtrArray) handles = g_ptr_array_new();
    g_autoptr(GVariant) dict = NULL;

    ms_gpu_api(api)->probe(found, handles);
    MS_EACH_IN (MsDevice, device, found->by_api)
        ms_device_ask_card(device);
    dict = ms_record_to_dict(found);
    ms_worker_answer(ms_dict_to_json(dict, FALSE));
    return TRUE;
}

static gboolean is_from_rusticl(gconstpointer device, G_GNUC_UNUSED gconstpointer unused)
{
    return ms_device_is_rusticl(device);
}

/* Puts first what OpenCL offers unasked, whose indices scripts may hold, and returns how many. */
static guint put_established_first(MsInventory *found, GCancellable *cancellable)
{
    g_autoptr(MsInventory) unasked = ms_record_new(&ms_inventory_type);
    Probe probe = {MS_API_OPENCL, .found = unasked};
    guint count;

    if (ms_rusticl_is_set_by_user() ||
        !g_ptr_array_find_with_equal_func(found->by_api, NULL, is_from_rusticl, NULL))
        return found->by_api->len;
    start_try(&probe, NULL);
    finish_probe(&probe, cancellable);
    count = unasked->by_api->len;
    move_all(unasked->by_api, found->by_api);
    move_all(found->by_api, unasked->by_api);
    return count;
}

static MsInventory *take_inventory(GCancellable *cancellable)
{
    g_autoptr(MsInventory) so_far = ms_record_new(&ms_inventory_type);
    g_autoptr(GPtrArray) driver_files = ms_gpu_api(MS_API_OPENCL)->list_drivers();
    Probe vulkan = {MS_API_VULKAN, .found = so_far};
    Probe opencl = {MS_API_OPENCL, .enables_rusticl = TRUE, .found = so_far};
    guint n_established;

    /* Each may take a second to wake a card, so both run at once. */
    start_try(&vulkan, NULL);
    start_try(&opencl, NULL);
    finish_probe(&opencl, cancellable);
    n_established = put_established_first(so_far, cancellable);
    finish_probe(&vulkan, cancellable);
    if (g_cancellable_is_cancelled(cancellable))
        return NULL;
    ms_inventory_merge(so_far, n_established);
    g_ptr_array_extend_and_steal(driver_files, ms_gpu_api(MS_API_VULKAN)->list_drivers());
    ms_explain_missing_gpus(so_far, "/", driver_files);
    return g_steal_pointer(&so_far);
}

const MsInventory *ms_inventory_load(GCancellable *cancellable)
{
    static GMutex probing;

    /* Another thread's probe may hang for a minute, and a cancel must not wait for that. */
    while (!ms_inventory_peek() && !g_cancellable_is_cancelled(cancellable)) {
        if (!g_mutex_trylock(&probing)) {
            g_usleep(WAIT_STEP_US);
            continue;
        }
        if (!ms_inventory_peek())
            ms_inventory_adopt(take_inventory(cancellable));
        g_mutex_unlock(&probing);
    }
    return ms_inventory_peek();
}

gboolean ms_inventory_may_hide_gpus(const MsInventory *found)
{
    MS_EACH_IN (const MsBrokenDriver, driver, found->broken_drivers)
        if (!driver->outdated)
            return TRUE;
    return FALSE;
}
