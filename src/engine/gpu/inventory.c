#include "engine/gpu/inventory.h"

#include "engine/gpu/api.h"
#include "engine/gpu/merging.h"
#include "engine/gpu/no-gpu.h"
#include "engine/gpu/probing.h"
#include "engine/gpu/quirks.h"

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

void ms_inventory_move_findings(MsInventory *found, MsInventory *more)
{
    move_all(found->by_api, more->by_api);
    move_all(found->idle_platforms, more->idle_platforms);
    move_all(found->broken_drivers, more->broken_drivers);
}

static gboolean is_from_rusticl(gconstpointer device, G_GNUC_UNUSED gconstpointer unused)
{
    return ms_device_is_rusticl(device);
}

/* Puts first what OpenCL offers unasked, whose indices scripts may hold, and returns how many. */
static guint put_established_first(MsInventory *found, GCancellable *cancellable)
{
    g_autoptr(MsInventory) unasked = NULL;
    guint count;

    if (ms_rusticl_is_set_by_user() ||
        !g_ptr_array_find_with_equal_func(found->by_api, NULL, is_from_rusticl, NULL))
        return found->by_api->len;
    unasked = ms_probe_finish(ms_probe_start(MS_API_OPENCL, FALSE), cancellable);
    count = unasked->by_api->len;
    move_all(unasked->by_api, found->by_api);
    move_all(found->by_api, unasked->by_api);
    return count;
}

static MsInventory *take_inventory(GCancellable *cancellable)
{
    /* Each may take a second to wake a card, so both run at once. */
    MsProbe *of_vulkan = ms_probe_start(MS_API_VULKAN, FALSE);
    g_autoptr(MsInventory) so_far =
        ms_probe_finish(ms_probe_start(MS_API_OPENCL, TRUE), cancellable);
    guint n_established = put_established_first(so_far, cancellable);
    g_autoptr(MsInventory) vulkan = ms_probe_finish(of_vulkan, cancellable);
    g_autoptr(GPtrArray) driver_files = ms_gpu_api(MS_API_OPENCL)->list_drivers();

    if (g_cancellable_is_cancelled(cancellable))
        return NULL;
    ms_inventory_move_findings(so_far, vulkan);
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
