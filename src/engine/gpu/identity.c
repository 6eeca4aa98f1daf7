#include "engine/gpu/identity.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/gpu/quirks.h"

#define UUID_BYTES 16

char *ms_spell_pci_address(guint domain, guint bus, guint slot, guint function)
{
    return g_strdup_printf("%04x:%02x:%02x.%x", domain, bus, slot, function);
}

char *ms_spell_uuid(const guint8 uuid[16])
{
    static const guint8 zeros[UUID_BYTES];

    return memcmp(uuid, zeros, UUID_BYTES) == 0 ? NULL : g_base64_encode(uuid, UUID_BYTES);
}

static gboolean are_alike(const MsDevice *one, const MsDevice *other)
{
    return one->api == other->api && g_strcmp0(one->full_name, other->full_name) == 0 &&
           g_strcmp0(one->platform, other->platform) == 0;
}

/* Indices depend on which drivers are loaded, but a name and a count of earlier twins do not. */
void ms_devices_add(GPtrArray *devices, MsDevice *device)
{
    for (guint i = 0; i < devices->len; i++)
        device->place += are_alike(devices->pdata[i], device) != FALSE;
    ms_device_correct(device);
    g_ptr_array_add(devices, device);
}

gboolean ms_devices_are_same(const MsDevice *one, const MsDevice *other)
{
    return are_alike(one, other) && one->place == other->place;
}

/* The best driver of each API, lent. */
typedef struct {
    MsDevice *by_api[MS_N_APIS];
} Card;

static int put_cards_first(gconstpointer a, gconstpointer b)
{
    const MsDevice *one = *(MsDevice *const *)a, *other = *(MsDevice *const *)b;

    return (int)ms_device_class(one) - (int)ms_device_class(other);
}

static void sort_from(GPtrArray *devices, guint first)
{
    g_autoptr(GPtrArray) rest = g_ptr_array_new();

    while (devices->len > first)
        g_ptr_array_add(rest, g_ptr_array_remove_index(devices, first));
    g_ptr_array_sort(rest, put_cards_first);
    g_ptr_array_extend(devices, rest, NULL, NULL);
}

static gboolean have_same(const char *one, const char *other)
{
    return one && other && g_str_equal(one, other);
}

static gboolean may_be_same_chip(const MsDevice *clover, const MsDevice *other)
{
    return other->vendor_id == clover->vendor_id && other->shares_ram == clover->shares_ram &&
           (!other->architecture || other->architecture == clover->architecture);
}

/* Clover tells neither UUID nor address, so its cards pair with other drivers' by kind and order.
 */
static void find_address_for_clover(const GPtrArray *devices, MsDevice *clover)
{
    g_autoptr(GPtrArray) addresses = g_ptr_array_new(), clovers = g_ptr_array_new();
    guint place = 0;

    MS_EACH_IN (MsDevice, other, devices) {
        if (!may_be_same_chip(clover, other))
            continue;
        if (ms_device_is_clover(other) &&
            !g_ptr_array_find_with_equal_func(clovers, other, (GEqualFunc)ms_devices_are_same,
                                              NULL))
            g_ptr_array_add(clovers, other);
        if (!ms_device_is_clover(other) && other->pci &&
            !g_ptr_array_find_with_equal_func(addresses, other->pci, g_str_equal, NULL))
            g_ptr_array_add(addresses, other->pci);
    }
    g_ptr_array_find_with_equal_func(clovers, clover, (GEqualFunc)ms_devices_are_same, &place);
    if (place < addresses->len)
        ms_set_text(&clover->pci, addresses->pdata[place]);
}

/* 0 if it is another card. The partitions of a card share an address, but also their driver. */
static guint rate_match(const Card *card, const MsDevice *device)
{
    guint rating = 0;

    for (MsApi api = 0; api < MS_N_APIS; api++) {
        const MsDevice *known = card->by_api[api];

        if (!known)
            continue;
        if (api == device->api && have_same(known->platform, device->platform))
            return ms_devices_are_same(known, device) ? 3 : 0;
        rating = MAX(rating, have_same(known->uuid, device->uuid)
                                 ? 2
                                 : (guint)have_same(known->pci, device->pci));
    }
    return rating;
}

static void add_to_cards(GArray *cards, MsDevice *device)
{
    guint best = cards->len, best_rating = 0;
    MsDevice **known;

    for (guint i = 0; i < cards->len; i++) {
        guint rating = rate_match(&g_array_index(cards, Card, i), device);

        if (rating > best_rating) {
            best = i;
            best_rating = rating;
        }
    }
    g_array_set_size(cards, MAX(cards->len, best + 1));
    known = &g_array_index(cards, Card, best).by_api[device->api];
    if (!*known || ms_device_rank(device) > ms_device_rank(*known))
        *known = device;
}

static void borrow_count(guint64 *own, guint64 others)
{
    *own = *own ? *own : others;
}

static void borrow_text(char **own, const char *others)
{
    if (!*own)
        *own = g_strdup(others);
}

/* What holds for the card whatever the API. Vulkan tells less of it. */
static void borrow_facts(MsDevice *device, const MsDevice *other)
{
    device->apis |= 1U << other->api;
    borrow_count(&device->compute_units, other->compute_units);
    borrow_count(&device->clock_mhz, other->clock_mhz);
    borrow_count(&device->cache, other->cache);
    borrow_count(&device->line, other->line);
    borrow_text(&device->opencl, other->opencl);
    borrow_text(&device->vulkan, other->vulkan);
    borrow_text(&device->pci, other->pci);
    device->architecture = device->architecture ? device->architecture : other->architecture;
    device->ecc |= other->ecc;
    device->shares_ram |= other->shares_ram;
}

static guint count_twins(const GPtrArray *devices, const MsDevice *device)
{
    guint count = 0;

    for (guint i = 0; i < devices->len; i++)
        count += have_same(((const MsDevice *)devices->pdata[i])->name, device->name);
    return count;
}

static MsDevice *describe_through(const Card *card, MsApi api, const MsDevice *best,
                                  const GPtrArray *earlier)
{
    MsDevice *device = ms_record_copy(card->by_api[api]);

    for (MsApi other = 0; other < MS_N_APIS; other++)
        if (card->by_api[other])
            borrow_facts(device, card->by_api[other]);
    borrow_text(&device->opencl, ""); /* scripts may count on the key */
    ms_set_text(&device->name, best->name);
    device->index = earlier->len;
    device->twin = count_twins(earlier, best);
    g_clear_pointer(&device->uuid, g_free);
    ms_record_mark_complete(device);
    return device;
}

static void add_card(MsInventory *inventory, const Card *card)
{
    const MsDevice *best = NULL;
    MsDevice *listed = NULL;

    for (MsApi api = 0; api < MS_N_APIS; api++)
        if (card->by_api[api] &&
            (!best || ms_device_rank(card->by_api[api]) > ms_device_rank(best)))
            best = card->by_api[api];
    for (MsApi api = 0; api < MS_N_APIS; api++) {
        MsDevice *device =
            card->by_api[api] ? describe_through(card, api, best, inventory->devices) : NULL;

        if (device)
            g_ptr_array_add(inventory->by_api, device);
        if (device && card->by_api[api] == best)
            listed = ms_device_copy_public(device);
    }
    g_ptr_array_add(inventory->devices, listed);
}

/* Only a maker's own OpenCL heeds the variables that confine a job to some of the cards. */
static gboolean is_hidden(const Card *card, const GPtrArray *found)
{
    const MsDevice *by_opencl = card->by_api[MS_API_OPENCL];
    const MsDevice *device = by_opencl ? by_opencl : card->by_api[MS_API_VULKAN];
    const char *visible = device ? ms_device_find_visible_list(device) : NULL;

    if (!visible || ms_device_is_makers_opencl(device))
        return FALSE;
    MS_EACH_IN (const MsDevice, other, found)
        if (other->vendor_id == device->vendor_id && other->type == MS_DEVICE_GPU &&
            ms_device_is_makers_opencl(other))
            return TRUE;
    return !*visible || *visible == '-';
}

void ms_inventory_merge(MsInventory *inventory, guint n_established)
{
    g_autoptr(GPtrArray) found = inventory->by_api;
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_autoptr(GArray) cards = g_array_new(FALSE, TRUE, sizeof(Card));

    g_ptr_array_extend(order, found, NULL, NULL);
    sort_from(order, n_established);
    for (guint i = 0; i < order->len; i++)
        if (ms_device_is_clover(order->pdata[i]))
            find_address_for_clover(order, order->pdata[i]);
    for (guint i = 0; i < order->len; i++)
        add_to_cards(cards, order->pdata[i]);
    inventory->by_api = ms_records_new();
    MS_EACH (Card, card, cards)
        if (!is_hidden(card, found))
            add_card(inventory, card);
}
