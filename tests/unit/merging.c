/* What the probes of real machines find, made into one device for each card. */
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/gpu/identity.h"

#define AMD 0x1002
#define NVIDIA 0x10de
#define NAVI "AMD Radeon RX 6800 (radeonsi, navi21, LLVM 19.1.7, DRM 3.49, 6.12.0)"

typedef struct {
    MsApi api;
    const char *platform, *name;
    guint vendor_id; /* 0 for a CPU */
    const char *pci, *uuid;
} Offer;

#define POCL                                                                                       \
    {                                                                                              \
        MS_API_OPENCL, "Portable Computing Language", "pthread", 0, NULL, NULL                     \
    }
#define LAVAPIPE                                                                                   \
    {                                                                                              \
        MS_API_VULKAN, "llvmpipe", "llvmpipe (LLVM 19.1.7, 256 bits)", 0, NULL, "soft"             \
    }
#define CLOVER                                                                                     \
    {                                                                                              \
        MS_API_OPENCL, "Clover", NAVI, AMD, NULL, NULL                                             \
    }
#define RUSTICL                                                                                    \
    {                                                                                              \
        MS_API_OPENCL, "rusticl", NAVI, AMD, "ffff:04:00.0", "mesa"                                \
    }
#define ROCM                                                                                       \
    {                                                                                              \
        MS_API_OPENCL, "AMD Accelerated Parallel Processing", "gfx1030", AMD, "ffff:04:00.0",      \
            "own"                                                                                  \
    }
#define RADV                                                                                       \
    {                                                                                              \
        MS_API_VULKAN, "radv", "AMD Radeon RX 6800 (RADV NAVI21)", AMD, "ffff:04:00.0", "mesa"     \
    }
#define CUDA(pci, uuid)                                                                            \
    {                                                                                              \
        MS_API_OPENCL, "NVIDIA CUDA", "RTX", NVIDIA, pci, uuid                                     \
    }
#define NVIDIA_VULKAN(pci, uuid)                                                                   \
    {                                                                                              \
        MS_API_VULKAN, "NVIDIA", "RTX", NVIDIA, pci, uuid                                          \
    }
#define OFFERS(...) ((const Offer[]){__VA_ARGS__, {.platform = NULL}})

static MsDevice *new_device(const Offer *offer)
{
    MsDevice *device = ms_record_new(&ms_device_type);

    device->api = offer->api;
    device->platform = g_strdup(offer->platform);
    device->full_name = g_strdup(offer->name);
    device->driver = g_strdup("1.0");
    device->vendor_id = offer->vendor_id;
    device->type = offer->vendor_id ? MS_DEVICE_GPU : MS_DEVICE_CPU;
    device->shares_ram = device->type == MS_DEVICE_CPU;
    device->pci = g_strdup(offer->pci);
    device->uuid = g_strdup(offer->uuid);
    device->memory = 256 * MS_MIB;
    device->max_buffer = MS_GIB;
    return device;
}

static MsInventory *merge(const Offer *offers, guint n_established)
{
    MsInventory *inventory = ms_record_new(&ms_inventory_type);

    for (; offers->platform; offers++)
        ms_devices_add(inventory->by_api, new_device(offers));
    ms_inventory_merge(inventory, n_established);
    return inventory;
}

/* `expected` has, for each card, its best platform and how many APIs reach it. */
static void assert_cards(const Offer *offers, guint n_established, const char *expected)
{
    g_autoptr(MsInventory) inventory = merge(offers, n_established);
    g_autoptr(GString) cards = g_string_new(NULL);

    for (guint i = 0; i < inventory->devices->len; i++) {
        const MsDevice *device = inventory->devices->pdata[i];

        g_assert_cmpuint(device->index, ==, i);
        g_assert_null(device->uuid);
        ms_join(cards, ", ", device->platform);
        g_string_append_printf(cards, " %d", __builtin_popcount(device->apis));
    }
    g_assert_cmpstr(cards->str, ==, expected);
}

static void test_each_card_once(void)
{
    assert_cards(OFFERS(CLOVER, RUSTICL), 2, "rusticl 1");
    assert_cards(OFFERS(RUSTICL, CLOVER, LAVAPIPE, RADV), 2, "radv 2, llvmpipe 1");
    assert_cards(OFFERS(RUSTICL, ROCM, RADV), 2, "AMD Accelerated Parallel Processing 2");
    assert_cards(OFFERS(CLOVER, CUDA("1", "a")), 2, "Clover 1, NVIDIA CUDA 1");
}

static void test_never_by_name(void)
{
    g_autoptr(MsInventory) pair = merge(
        OFFERS(CUDA(NULL, "a"), CUDA(NULL, "b"), NVIDIA_VULKAN("2", "b"), NVIDIA_VULKAN("1", "a")),
        2);
    const MsDevice *first_by_vulkan = pair->by_api->pdata[1];

    g_assert_cmpuint(pair->devices->len, ==, 2);
    g_assert_cmpstr(first_by_vulkan->pci, ==, "1");
    g_assert_cmpuint(first_by_vulkan->twin, ==, 0);
    g_assert_cmpuint(first_by_vulkan->place, ==, 1);
    assert_cards(OFFERS(CUDA(NULL, NULL), NVIDIA_VULKAN("1", "a")), 1, "NVIDIA CUDA 1, NVIDIA 1");
    /* Partitions of one card. */
    assert_cards(OFFERS(CUDA("1", "a"), CUDA("1", "b"), NVIDIA_VULKAN("1", "b")), 2,
                 "NVIDIA CUDA 1, NVIDIA CUDA 2");
}

static void test_indices_stay(void)
{
    assert_cards(OFFERS(POCL, LAVAPIPE, RADV), 1,
                 "Portable Computing Language 1, radv 1, llvmpipe 1");
    assert_cards(OFFERS(CLOVER, POCL, RUSTICL), 2, "rusticl 1, Portable Computing Language 1");
    assert_cards(OFFERS(CUDA("1", "a"), RUSTICL), 1, "NVIDIA CUDA 1, rusticl 1");
}

static void test_clover_beside_vulkan(void)
{
    assert_cards(OFFERS(CLOVER, RADV), 1, "radv 2");
    assert_cards(OFFERS(CLOVER, CLOVER, RADV), 2, "radv 2, Clover 1");
}

static void test_hidden_cards_stay_hidden(void)
{
    const Offer *offers =
        OFFERS(CUDA("2", "b"), NVIDIA_VULKAN("1", "a"), NVIDIA_VULKAN("2", "b"), RADV);

    g_setenv("CUDA_VISIBLE_DEVICES", "1", TRUE);
    assert_cards(offers, 1, "NVIDIA CUDA 2, radv 1");
    assert_cards(offers + 2, 0, "NVIDIA 1, radv 1");
    g_setenv("CUDA_VISIBLE_DEVICES", "", TRUE);
    assert_cards(offers + 1, 0, "radv 1");
    g_unsetenv("CUDA_VISIBLE_DEVICES");
}

static void test_amd_facts(void)
{
    static const struct {
        const char *name;
        MsArchitecture architecture;
        gboolean shares_ram;
    } chips[] = {
        {"AMD Radeon Graphics (radeonsi, renoir, ACO, DRM 3.49, 6.12.0)", MS_ARCHITECTURE_GCN,
         TRUE},
        {"AMD Radeon Graphics (gfx1150, LLVM 17.0.6, DRM 3.57, 6.8.0)", MS_ARCHITECTURE_RDNA, TRUE},
        {"AMD Radeon Graphics (RADV VANGOGH)", MS_ARCHITECTURE_RDNA, TRUE},
        {"AMD Radeon Graphics (RADV POLARIS10)", MS_ARCHITECTURE_GCN, FALSE},
        {"AMD Radeon Graphics (radeonsi, gfx1201, ACO, DRM 3.61, 6.14.0)", MS_ARCHITECTURE_RDNA,
         FALSE},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(chips); i++) {
        g_autoptr(MsInventory) inventory =
            merge(OFFERS({MS_API_OPENCL, "rusticl", chips[i].name, AMD, NULL, NULL}), 1);
        const MsDevice *device = inventory->devices->pdata[0];

        g_assert_cmpstr(device->name, ==, "AMD Radeon Graphics");
        g_assert_true(g_str_has_suffix(device->driver, strchr(chips[i].name, '(')));
        g_assert_cmpint(device->architecture, ==, chips[i].architecture);
        g_assert_cmpuint(device->line, ==,
                         chips[i].architecture == MS_ARCHITECTURE_RDNA ? 128 : 64);
        g_assert_cmpint(device->shares_ram, ==, chips[i].shares_ram);
        g_assert_cmpuint(device->memory, ==, chips[i].shares_ram ? 4 * MS_GIB : 256 * MS_MIB);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_unsetenv("CUDA_VISIBLE_DEVICES");
    g_unsetenv("ROCR_VISIBLE_DEVICES");
    g_test_add_func("/merging/each-card-once", test_each_card_once);
    g_test_add_func("/merging/never-by-name", test_never_by_name);
    g_test_add_func("/merging/indices-stay", test_indices_stay);
    g_test_add_func("/merging/clover-beside-vulkan", test_clover_beside_vulkan);
    g_test_add_func("/merging/hidden-cards-stay-hidden", test_hidden_cards_stay_hidden);
    g_test_add_func("/merging/amd-facts", test_amd_facts);
    return g_test_run();
}
