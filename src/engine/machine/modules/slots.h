/* The firmware's table of memory slots, as udev publishes it. Much of it may be wrong. */
#pragma once

#include <glib.h>

#define MS_MOST_SLOTS_IN_CHANNEL 3

/* Texts are interned. They are empty, and numbers 0, where the table is silent. Speeds are MT/s. */
typedef struct {
    const char *locator, *bank;
    const char *name; /* made from those two, and unlike that of any other slot */
    guint64 size;     /* 0 if the slot is empty */
    const char *type, *maker, *part;
    guint64 data_bits, rated_speed, configured_speed, rank;
    gboolean is_soldered, is_desktop_sized, is_laptop_sized, is_registered, is_persistent, has_ecc;

    /* Each is NULL where the names do not tell. */
    const char *socket, *channel;
} MsSlot;

/* Every MsSlot for RAM, in the table's order. Empty without a table. The caller owns the array. */
GArray *ms_slots_read(void);

static inline MsSlot *ms_slot_at(const GArray *slots, guint index)
{
    return &g_array_index(slots, MsSlot, index);
}

static inline gboolean ms_slot_is_low_power(const MsSlot *slot)
{
    return g_str_has_prefix(slot->type, "LPDDR");
}

/* What hypervisors call the modules that they make up. */
static inline gboolean ms_slot_may_be_virtual(const MsSlot *slot)
{
    return g_str_equal(slot->type, "RAM") || g_str_equal(slot->type, "DRAM");
}

/* How many different channels the slots name. */
guint ms_slots_count_channels(const GArray *slots);
