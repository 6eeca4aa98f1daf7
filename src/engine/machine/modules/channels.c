#include "engine/machine/modules/channels.h"

#include "engine/base/each.h"

#define MOST_SLOTS_IN_CHANNEL 3

/* The name of the slot's channel within its socket, which the caller owns, or NULL. */
typedef char *(*Naming)(const MsSlot *slot, guint n_slots);

/* What the pattern's first group matches, in capitals; NULL if it does not match. */
static char *find(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *group =
        g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;

    return group ? g_ascii_strup(group, -1) : NULL;
}

static char *find_in_names(const char *pattern, const MsSlot *slot)
{
    char *found = find(pattern, slot->locator);

    return found ? found : find(pattern, slot->bank);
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
    return find("(?:DIMM|DDR\\d)[ _-]?(?:(?:P|CPU)\\d[ _-])?([a-z])\\d+$", slot->locator);
}

/* "DIMM A" and "DIMM B". With four such slots, the letters count slots. */
static char *name_pair_by_letter(const MsSlot *slot, guint n_slots)
{
    return n_slots == 2 ? find("^(?:SO)?DIMM[ _-]?([ab])$", slot->locator) : NULL;
}

/* Intel's firmware gives each channel two banks, and a laptop has one slot on each channel. */
static char *name_pair_by_bank(const MsSlot *slot, guint n_slots)
{
    g_autofree char *bank = n_slots == 2 ? find("^BANK ?([02])$", slot->bank) : NULL;

    return bank ? g_strdup(*bank == '0' ? "A" : "B") : NULL;
}

static void forget_channels(GArray *slots)
{
    for (guint i = 0; i < slots->len; i++) {
        g_clear_pointer(&ms_slot_at(slots, i)->socket, g_free);
        g_clear_pointer(&ms_slot_at(slots, i)->channel, g_free);
    }
}

static void apply(Naming naming, GArray *slots)
{
    gboolean has_one_socket = TRUE;

    for (guint i = 0; i < slots->len; i++) {
        MsSlot *slot = ms_slot_at(slots, i);

        slot->socket = find_in_names("(?<![a-z])(?:P|CPU|PROC|Socket)[ _]?(\\d+)", slot);
        has_one_socket &=
            !slot->socket || g_strcmp0(slot->socket, ms_slot_at(slots, 0)->socket) == 0;
    }
    for (guint i = 0; i < slots->len; i++) {
        MsSlot *slot = ms_slot_at(slots, i);
        g_autofree char *within_socket = naming(slot, slots->len);
        GString *name = g_string_new(NULL);

        add_part(name, "P", has_one_socket ? NULL : slot->socket);
        add_part(name, "", within_socket);
        slot->channel = g_string_free(name, !within_socket);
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
        if (in_channel > MOST_SLOTS_IN_CHANNEL)
            return FALSE;
    }
    /* Some firmware puts every slot on its first channel. */
    return n_named == 1 || ms_slots_count_channels(slots) > 1;
}

void ms_slots_find_channels(GArray *slots)
{
    static const Naming namings[] = {name_by_word, name_by_letter, name_pair_by_letter,
                                     name_pair_by_bank};

    for (guint i = 0; i < G_N_ELEMENTS(namings); i++) {
        apply(namings[i], slots);
        if (is_plausible(slots))
            return;
        forget_channels(slots);
    }
}

guint ms_slots_count_channels(const GArray *slots)
{
    g_autoptr(GHashTable) channels = g_hash_table_new(g_str_hash, g_str_equal);

    MS_EACH (MsSlot, slot, slots)
        if (slot->channel)
            g_hash_table_add(channels, slot->channel);
    return g_hash_table_size(channels);
}
