#include "engine/machine/modules/memory-bus.h"

#include "engine/base/each.h"
#include "engine/machine/modules/platform.h"

#define MODULE_BITS_WITH_ECC 72
#define SLOWEST_DDR4 1600

/* A lower figure is more often the clock, which is half the rate, than the truth. */
static const struct {
    const char *type;
    guint64 least, most;
} usual_speeds[] = {
    {"DDR2", 533, 1200},    {"DDR3", 1066, 3200},   {"DDR4", 1866, 5400},    {"DDR5", 3600, 12000},
    {"LPDDR3", 1333, 2134}, {"LPDDR4", 2133, 4267}, {"LPDDR5", 4266, 10667},
};

static gboolean is_usual_speed(const char *type, guint64 speed)
{
    for (guint i = 0; i < G_N_ELEMENTS(usual_speeds); i++)
        if (g_str_equal(usual_speeds[i].type, type))
            return speed >= usual_speeds[i].least && speed <= usual_speeds[i].most;
    return FALSE;
}

static gboolean is_about(guint64 a, guint64 b)
{
    return MAX(a, b) - MIN(a, b) <= 2;
}

guint64 ms_slot_running_speed(const MsSlot *slot)
{
    guint64 speed = slot->configured_speed;

    if (!is_about(2 * speed, slot->rated_speed))
        return is_usual_speed(slot->type, speed) ? speed : 0;
    /* Half the rated speed is the clock for certain only where no such module runs so slowly. */
    if (g_str_equal(slot->type, "DDR4") && speed < SLOWEST_DDR4 && !slot->is_registered &&
        is_usual_speed(slot->type, slot->rated_speed))
        return slot->rated_speed;
    return 0;
}

static guint64 find_speed(const GArray *filled)
{
    guint64 speed = ms_slot_running_speed(ms_slot_at(filled, 0));

    MS_EACH (MsSlot, slot, filled)
        if (!is_about(ms_slot_running_speed(slot), speed))
            return 0;
    return speed;
}

/* Each entry is a channel, but many tables give half or four times its width. */
static void find_low_power_width(MsMemoryBus *bus)
{
    guint64 bits = 0;

    MS_EACH (MsSlot, slot, bus->filled) {
        if (slot->data_bits != ms_slot_at(bus->filled, 0)->data_bits)
            return;
        bits += slot->data_bits;
    }
    if (bits == (bus->processor_bits ? bus->processor_bits : MS_USUAL_BUS_BITS) &&
        bus->filled->len > 1) {
        bus->channels = bus->filled->len;
        bus->bits = (guint)bits;
    }
}

/* A table's only entry may stand for all the soldered chips, or be a hypervisor's invention. */
static gboolean has_lone_module(const MsMemoryBus *bus)
{
    const MsSlot *slot = ms_slot_at(bus->filled, 0);

    return bus->filled->len == 1 && (bus->slots->len > 1 || (*slot->locator && !slot->is_soldered));
}

static void find_module_width(MsMemoryBus *bus)
{
    guint channels = has_lone_module(bus) ? 1 : ms_slots_count_channels(bus->filled);
    gboolean is_proved = TRUE;

    MS_EACH (MsSlot, slot, bus->filled) {
        /* Intel numbers the controllers of its laptops and desktops, none of which has more. */
        if (channels > MS_USUAL_BUS_BITS / MS_MODULE_BITS && strstr(slot->locator, "Controller"))
            return;
        is_proved &= slot->data_bits == MS_MODULE_BITS || slot->data_bits == MODULE_BITS_WITH_ECC;
    }
    /* Several narrower entries may be the halves of one channel. */
    bus->channels = is_proved || has_lone_module(bus) ? channels : 0;
    bus->bits = is_proved ? channels * MS_MODULE_BITS : 0;
}

static gboolean is_of_one_type(const GArray *filled)
{
    MS_EACH (MsSlot, slot, filled)
        if (slot->is_persistent || !g_str_equal(slot->type, ms_slot_at(filled, 0)->type))
            return FALSE;
    return filled->len > 0 && strstr(ms_slot_at(filled, 0)->type, "DDR");
}

MsMemoryBus *ms_memory_bus_read(const MsMachine *machine)
{
    MsMemoryBus *bus = g_new0(MsMemoryBus, 1);

    bus->machine = machine;
    bus->slots = ms_slots_read();
    bus->filled = g_array_new(FALSE, FALSE, sizeof(MsSlot));
    MS_EACH (MsSlot, slot, bus->slots)
        if (slot->size > 0)
            g_array_append_vals(bus->filled, slot, 1);
    bus->processor_bits = ms_processor_bus_bits(machine->cpu);
    if (!is_of_one_type(bus->filled)) {
        /* One module beside empty slots is on one channel, whatever it is. */
        bus->channels = bus->filled->len == 1 && bus->slots->len > 1 &&
                        !ms_slot_may_be_virtual(ms_slot_at(bus->filled, 0));
        return bus;
    }
    bus->speed = find_speed(bus->filled);
    if (ms_slot_is_low_power(ms_slot_at(bus->filled, 0)))
        find_low_power_width(bus);
    else
        find_module_width(bus);
    /* The firmware of a processor with one channel often lists a second all the same. */
    if (bus->processor_bits == MS_MODULE_BITS && bus->bits > MS_MODULE_BITS)
        bus->channels = bus->bits = 0;
    return bus;
}

void ms_memory_bus_free(MsMemoryBus *bus)
{
    g_array_unref(bus->filled);
    g_array_unref(bus->slots);
    g_free(bus);
}
