#include "engine/gpu/inventory.h"
#include "fake-root.h"

#include <sys/resource.h>
#include <unistd.h>

/* With a working GPU at `working_pci`, unless that is NULL. */
static MsInventory *explain(const char *driver_file, const char *working_pci)
{
    g_autoptr(GPtrArray) driver_files = g_ptr_array_new();
    MsInventory *found = ms_record_new(&ms_inventory_type);

    if (working_pci) {
        MsDevice *device = ms_record_new(&ms_device_type);

        device->type = MS_DEVICE_GPU;
        device->pci = g_strdup(working_pci);
        g_ptr_array_add(found->devices, device);
    }
    g_ptr_array_add(driver_files, (gpointer)driver_file);
    ms_explain_missing_gpus(found, fake_root, driver_files);
    return found;
}

static void assert_advice(const char *driver_file, const char *expected)
{
    g_autoptr(MsInventory) found = explain(driver_file, NULL);

    if (!strstr(found->no_gpu, expected))
        g_assert_cmpstr(found->no_gpu, ==, expected);
    g_assert_cmpint(found->may_have_gpu, ==, !strstr(expected, "no AMD"));
    g_assert_cmpuint(found->broken_drivers->len, ==, strstr(expected, "render") != NULL);
}

static void test_each_cause(void)
{
    g_autofree char *node = g_build_filename(fake_root, "dev/dri/renderD129", NULL);

    put("sys/bus/pci/devices/0000:00:1f.0/class", "0x060100\n");
    put("sys/bus/pci/devices/0000:00:1f.0/vendor", "0x8086\n");
    assert_advice("pocl.icd", "no AMD, Intel or NVIDIA GPU");
    put("sys/bus/pci/devices/0000:03:00.0/class", "0x030000\n");
    put("sys/bus/pci/devices/0000:03:00.0/vendor", "0x1002\n");
    assert_advice("pocl.icd", "load its kernel driver");
    put("dev/dri/renderD128", "");
    assert_advice("pocl.icd", "install mesa-vulkan-drivers");
    assert_advice("radeon_icd.x86_64.json", "No driver recognises the AMD GPU");
    assert_advice("amdocl64.icd", "No driver recognises the AMD GPU");
    put(".flatpak-info", "");
    assert_advice("rusticl.icd", "native build");

    /* Root may open any file, but not one that leads nowhere. */
    g_assert_cmpint(symlink("nowhere", node), ==, 0);
    assert_advice("rusticl.icd", "renderD129; join the “render” group");
}

static void test_a_denied_card_counts_unless_it_is_reached(void)
{
    g_autofree char *node = g_build_filename(fake_root, "dev/dri/renderD128", NULL);
    g_autofree char *card = g_build_filename(fake_root, "sys/class/drm/renderD128/device", NULL);
    g_autoptr(MsInventory) same = NULL;
    g_autoptr(MsInventory) other = NULL;

    put("dev/dri/card0", "");
    put("sys/class/drm/renderD128/dev", "226:128\n");
    g_assert_cmpint(symlink("nowhere", node), ==, 0);
    g_assert_cmpint(symlink("../../../0000:03:00.0", card), ==, 0);
    same = explain("nvidia.icd", "0000:03:00.0");
    other = explain("nvidia.icd", "0000:41:00.0");
    g_assert_cmpuint(same->broken_drivers->len, ==, 0);
    g_assert_cmpuint(other->broken_drivers->len, ==, 1);
    g_assert_null(other->no_gpu);
}

static void test_a_limit_follows_the_real_reason(void)
{
    g_autoptr(MsInventory) unlimited = explain("pocl.icd", NULL);
    g_autoptr(MsInventory) limited = NULL;
    struct rlimit before;

    getrlimit(RLIMIT_AS, &before);
    setrlimit(RLIMIT_AS, &(struct rlimit){MIN(before.rlim_cur, (rlim_t)1 << 50), before.rlim_max});
    limited = explain("pocl.icd", NULL);
    setrlimit(RLIMIT_AS, &before);
    g_assert_true(g_str_has_prefix(limited->no_gpu, unlimited->no_gpu));
    g_assert_nonnull(strstr(limited->no_gpu + strlen(unlimited->no_gpu), "“ulimit -"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_unsetenv("MEMSCOPE_IGNORE_UNUSABLE_GPUS");
    add_test_in_fake_root("/no-gpu/each-cause", test_each_cause);
    add_test_in_fake_root("/no-gpu/a-denied-card-counts-unless-it-is-reached",
                          test_a_denied_card_counts_unless_it_is_reached);
    add_test_in_fake_root("/no-gpu/a-limit-follows-the-real-reason",
                          test_a_limit_follows_the_real_reason);
    return g_test_run();
}
