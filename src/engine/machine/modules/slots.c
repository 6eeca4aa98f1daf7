#include "engine/machine/modules/slots.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/machine/conditions.h"
#include "engine/machine/modules/makers.h"

#include <gudev/gudev.h>

#define MOST_SLOTS 1024
#define SLOWEST_DDR5 3600
#define MOST_DESKTOP_SLOTS 8

static const char *property(GUdevDevice *table, guint index, const char *name)
{
    g_autofree char *key = g_strdup_printf("MEMORY_DEVICE_%u_%s", index, name);

    return g_udev_device_get_property(table, key);
}

static const char *read_text(GUdevDevice *table, guint index, const char *name)
{
    static const char placeholders[] =
        "^(unknown|not specified|not available|undefined|none|n/a|empty|no ?dimm|<.*>|\\[.*\\]|"
        "(0x)?0+|f{4,}|.*(partnum|manufacturer|to be filled).*)$";
    g_autofree char *text = ms_trimmed_or_null(property(table, index, name));

    return text && !ms_matches(placeholders, text) ? ms_intern(ms_one_line(text)) : "";
}

/* Many tables give the maker's JEDEC code. */
static const char *read_maker(GUdevDevice *table, guint index)
{
    const char *maker = read_text(table, index, "MANUFACTURER");
    g_autofree char *digits = ms_find_group("^(?:0x)?([0-9a-f]{4})", maker);
    guint64 code = digits ? g_ascii_strtoull(digits, NULL, 16) : 0;
    const char *name = ms_name_maker((guint8)(code >> 8), (guint8)code);

    return name ? name : maker;
}

/* Panasonic puts the laptop's model and serial number there. */
static const char *read_part(GUdevDevice *table, guint index)
{
    const char *part = read_text(table, index, "PART_NUMBER");

    return ms_matches("^(CF|FZ)\\S+ +\\d[A-Z]{4}\\d{5}$", part) ? "" : part;
}

static guint64 read_number(GUdevDevice *table, guint index, const char *name, guint64 most)
{
    const char *text = property(table, index, name);
    guint64 number = 0;

    return text && g_ascii_string_to_unsigned(text, 10, 0, most, &number, NULL) ? number : 0;
}

/* A udev that is older than DDR5 has no name for it, nor for LPDDR5. */
static const char *guess_newer_type(const MsSlot *slot, const char *form)
{
    if (MAX(slot->rated_speed, slot->configured_speed) < SLOWEST_DDR5)
        return "";
    if (slot->data_bits == 16 || slot->data_bits == 32)
        return slot->is_soldered ? "LPDDR5" : "";
    return ms_matches("DIMM", form) ? "DDR5" : "";
}

/* Many a laptop calls its modules DIMMs. These are the types of case with a lid or a touch screen.
 */
static gboolean is_portable(GUdevDevice *table)
{
    return ms_matches("^(8|9|10|14|30|31|32)$",
                      g_udev_device_get_sysfs_attr(table, "chassis_type"));
}

static MsSlot read_slot(GUdevDevice *table, guint index)
{
    MsSlot slot = {0};
    const char *form = read_text(table, index, "FORM_FACTOR");
    const char *detail = read_text(table, index, "TYPE_DETAIL");
    const char *technology = read_text(table, index, "MEMORY_TECHNOLOGY");

    slot.locator = read_text(table, index, "LOCATOR");
    slot.bank = read_text(table, index, "BANK_LOCATOR");
    slot.size = read_number(table, index, "SIZE", G_GUINT64_CONSTANT(1) << 46);
    slot.type = read_text(table, index, "TYPE");
    slot.maker = read_maker(table, index);
    slot.part = read_part(table, index);
    slot.data_bits = read_number(table, index, "DATA_WIDTH", 4096);
    slot.rated_speed = read_number(table, index, "SPEED_MTS", 20000);
    slot.configured_speed = read_number(table, index, "CONFIGURED_SPEED_MTS", 20000);
    slot.rank = read_number(table, index, "RANK", 16);
    slot.is_soldered = ms_slot_is_low_power(&slot) || ms_matches("chip|die|other", form) ||
                       ms_matches("on ?board|motherboard|system board", slot.locator);
    slot.is_laptop_sized =
        g_str_equal(form, "SODIMM") || (g_str_equal(form, "DIMM") && is_portable(table));
    slot.is_desktop_sized = g_str_equal(form, "DIMM") && !slot.is_laptop_sized;
    slot.is_registered = ms_matches("\\bregistered|LRDIMM", detail);
    slot.is_persistent = ms_matches("non-volatile", slot.type) ||
                         ms_matches("non-volatile", detail) ||
                         ms_matches("NVDIMM|persistent", technology);
    /* Either sign alone is often false. */
    slot.has_ecc = ms_matches("^(72|80)$", property(table, index, "TOTAL_WIDTH")) &&
                   ms_matches("ECC", g_udev_device_get_property(table, "MEMORY_ARRAY_EC_TYPE"));
    if (g_strcmp0(property(table, index, "TYPE"), "<OUT OF SPEC>") == 0)
        slot.type = guess_newer_type(&slot, form);
    return slot;
}

/* Some tables list the chip that holds the firmware. */
static gboolean is_for_ram(GUdevDevice *table, guint index)
{
    const char *type = read_text(table, index, "TYPE");

    return !ms_matches("flash|ROM", type);
}

/* The count that the table states covers only one of its arrays. */
static guint count_entries(GUdevDevice *table)
{
    static const char prefix[] = "MEMORY_DEVICE_";
    guint64 count = 0;

    for (const char *const *key = g_udev_device_get_property_keys(table); key && *key; key++)
        if (g_str_has_prefix(*key, prefix))
            count = MAX(count, 1 + g_ascii_strtoull(*key + strlen(prefix), NULL, 10));
    return count <= MOST_SLOTS ? (guint)count : 0;
}

/* A hypervisor makes up slots that have no speed: all of them filled, or dozens. */
static gboolean has_real_module(const GArray *slots)
{
    gboolean has_module = FALSE, has_vacancy = FALSE;

    MS_EACH (MsSlot, slot, slots) {
        if (slot->size > 0 && (strstr(slot->type, "DDR") || slot->rated_speed > 0))
            return TRUE;
        has_module |= slot->size > 0 && slot->is_desktop_sized && !ms_slot_may_be_virtual(slot);
        has_vacancy |= slot->size == 0;
    }
    return has_module && has_vacancy && slots->len <= MOST_DESKTOP_SLOTS;
}

static char *name_slot(const GArray *slots, const MsSlot *slot)
{
    guint same_locator = 0, same_bank = 0, place = 0;
    GString *name = g_string_new(NULL);

    MS_EACH (MsSlot, other, slots) {
        if (!g_str_equal(other->locator, slot->locator))
            continue;
        same_locator++;
        same_bank += g_str_equal(other->bank, slot->bank);
        place = other == slot ? same_bank : place;
    }
    if (same_bank < same_locator || !*slot->locator)
        g_string_append(name, slot->bank);
    if (*slot->locator)
        ms_join(name, " ", slot->locator);
    if (same_bank > 1 || name->len == 0)
        g_string_append_printf(name, "%s#%u", name->len ? " " : "", place);
    return g_string_free(name, FALSE);
}

/* The name of the slot's channel within its socket, which the caller owns, or NULL. */
typedef char *(*Naming)(const MsSlot *slot, guint n_slots);

static char *find_in_names(const char *pattern, const MsSlot *slot)
{
    char *found = ms_find_group(pattern, slot->locator);

    return found ? found : ms_find_group(pattern, slot->bank);
}

static void add_part(GString *name, const char *prefix, const char *number)
{
    if (number)
        g_string_append_printf(name, "%s%s%s", name->len ? "-" : "", prefix, number);
}

/* "ChannelA-DIMM0", "P0_Node1_Channel2", "DIMM CHB4", "Controller1-ChannelA", "Controller1-DIMM0"
 */
static char *name_by_word(const MsSlot *slot, G_GNUC_UNUSED guint n_slots)
{
    g_autofree char *node = find_in_names("node[ _]?(\\d+)", slot);
    g_autofree char *controller = find_in_names("controller ?(\\d+)", slot);
    g_autofree char *channel =
        find_in_names("(?:channel|(?<![a-z])ch)[ _-]*([a-z]|\\d+)(?=dimm|[^a-z]|$)", slot);
    GString *name = g_string_new(NULL);

    add_part(name, "N", node);
    add_part(name, "MC", controller);
    add_part(name, "", channel);
    return g_string_free(name, !channel && !controller);
}

/* "DIMM_A1", "P1-DIMMB2", "DDR5-A1". In a bare "A1", the letter is the socket. */
static char *name_by_letter(const MsSlot *slot, G_GNUC_UNUSED guint n_slots)
{
    return ms_find_group("(?:DIMM|DDR\\d)[ _-]?(?:(?:P|CPU)\\d[ _-])?([a-z])\\d+$", slot->locator);
}

/* "DIMM A" and "DIMM B". With four such slots, the letters count slots. */
static char *name_pair_by_letter(const MsSlot *slot, guint n_slots)
{
    return n_slots == 2 ? ms_find_group("^(?:SO)?DIMM[ _-]?([ab])$", slot->locator) : NULL;
}

/* Intel's firmware gives each channel two banks, and a laptop has one slot on each channel. */
static char *name_pair_by_bank(const MsSlot *slot, guint n_slots)
{
    g_autofree char *bank = n_slots == 2 ? ms_find_group("^BANK ?([02])$", slot->bank) : NULL;

    return bank ? g_strdup(*bank == '0' ? "A" : "B") : NULL;
}

static void apply(Naming naming, GArray *slots)
{
    gboolean has_one_socket = TRUE;

    for (guint i = 0; i < slots->len; i++) {
        MsSlot *slot = ms_slot_at(slots, i);

        slot->socket = ms_intern(find_in_names("(?<![a-z])(?:P|CPU|PROC|Socket)[ _]?(\\d+)", slot));
        has_one_socket &=
            !slot->socket || g_strcmp0(slot->socket, ms_slot_at(slots, 0)->socket) == 0;
    }
    for (guint i = 0; i < slots->len; i++) {
        MsSlot *slot = ms_slot_at(slots, i);
        g_autofree char *within_socket = naming(slot, slots->len);
        GString *name = g_string_new(NULL);

        add_part(name, "P", has_one_socket ? NULL : slot->socket);
        add_part(name, "", within_socket);
        slot->channel = ms_intern(g_string_free(name, !within_socket));
    }
}

static gboolean is_plausible(const GArray *slots)
{
    guint n_named = 0;

    MS_EACH (MsSlot, slot, slots) {
        guint in_channel = 0;

        if (!slot->channel && slot->size > 0)
            return FALSE;
        if (!slot->channel)
            continue;
        n_named++;
        MS_EACH (MsSlot, other, slots) {
            if (g_strcmp0(other->channel, slot->channel) != 0)
                continue;
            /* Where one name is used twice, what tells the two apart may be the channel. */
            if (other != slot && other->size > 0 && slot->size > 0 &&
                g_str_equal(other->locator, slot->locator))
                return FALSE;
            in_channel++;
        }
        if (in_channel > MS_MOST_SLOTS_IN_CHANNEL)
            return FALSE;
    }
    /* Some firmware puts every slot on its first channel. */
    return n_named == 1 || ms_slots_count_channels(slots) > 1;
}

/* Sets `channel` in every filled slot, and in the empty ones that name it, or else in none. */
static void find_channels(GArray *slots)
{
    static const Naming namings[] = {name_by_word, name_by_letter, name_pair_by_letter,
                                     name_pair_by_bank};

    for (guint i = 0; i < G_N_ELEMENTS(namings); i++) {
        apply(namings[i], slots);
        if (is_plausible(slots))
            return;
    }
    for (guint i = 0; i < slots->len; i++)
        ms_slot_at(slots, i)->socket = ms_slot_at(slots, i)->channel = NULL;
}

GArray *ms_slots_read(void)
{
    g_autoptr(GUdevClient) client = g_udev_client_new(NULL);
    g_autoptr(GUdevDevice) table =
        g_udev_client_query_by_sysfs_path(client, "/sys/devices/virtual/dmi/id");
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(MsSlot));
    guint count = table ? count_entries(table) : 0;

    for (guint i = 0; i < count; i++)
        if (is_for_ram(table, i))
            g_array_append_vals(slots, (MsSlot[]){read_slot(table, i)}, 1);
    if (!has_real_module(slots))
        g_array_set_size(slots, 0);
    for (guint i = 0; i < slots->len; i++)
        ms_slot_at(slots, i)->name = ms_intern(name_slot(slots, ms_slot_at(slots, i)));
    find_channels(slots);
    return slots;
}

guint ms_slots_count_channels(const GArray *slots)
{
    g_autoptr(GHashTable) channels = g_hash_table_new(g_str_hash, g_str_equal);

    MS_EACH (MsSlot, slot, slots)
        if (slot->channel)
            g_hash_table_add(channels, (gpointer)slot->channel);
    return g_hash_table_size(channels);
}
