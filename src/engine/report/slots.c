#include "engine/report/slots.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"

#include <glib/gi18n.h>

/* Slot 2 comes before slot 10. */
static int order_names(const char *one, const char *other)
{
    return strverscmp(one ? one : "", other ? other : "");
}

static int order_slots(gconstpointer a, gconstpointer b)
{
    const MsModule *one = *(MsModule *const *)a, *other = *(MsModule *const *)b;
    int by_channel = order_names(one->channel, other->channel);

    return by_channel ? by_channel : order_names(one->slot, other->slot);
}

static void add_slot(MsTable *table, const MsModule *slot, gboolean has_spare_module)
{
    g_autofree char *move = slot->move_to ? g_strdup_printf(_("Move to %s"), slot->move_to) : NULL;
    const char *fill = has_spare_module ? _("Put it here") : _("Add one here");

    ms_table_add_row(table);
    ms_table_add(table, slot->slot ? slot->slot : "");
    ms_table_add_detailed(table, slot->size > 0 ? ms_format_size((double)slot->size).text : "",
                          move                 ? move
                          : slot->wants_module ? fill
                                               : "",
                          NULL)
        ->tone = move                 ? MS_TONE_WARNING
                 : slot->wants_module ? MS_TONE_GOOD
                                      : MS_TONE_PLAIN;
}

GPtrArray *ms_tabulate_slots(const MsMachine *machine)
{
    g_autoptr(GPtrArray) slots = g_ptr_array_new();
    GPtrArray *tables = ms_tables_new();
    const char *channel = NULL;
    MsTable *table = NULL;

    g_ptr_array_extend(slots, machine->modules, NULL, NULL);
    g_ptr_array_extend(slots, machine->empty_slots, NULL, NULL);
    g_ptr_array_sort(slots, order_slots);
    MS_EACH_IN (const MsModule, slot, slots) {
        if (!table || g_strcmp0(channel, slot->channel) != 0) {
            channel = slot->channel;
            table = ms_table_new(2);
            table->title = channel ? g_strdup_printf(_("Channel %s"), channel) : NULL;
            g_ptr_array_add(tables, table);
        }
        add_slot(table, slot, machine->modules->len > 1);
    }
    return tables;
}
