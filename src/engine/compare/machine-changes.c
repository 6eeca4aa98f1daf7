#include "engine/compare/machine-changes.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

/* What firmware, kernel and drivers keep for themselves varies from one start to the next. */
#define LEAST_CHANGE_OF_SIZE 0.01

static void clear_change(gpointer data)
{
    MsMachineChange *change = data;

    g_free(change->slot);
    g_free(change->device);
    g_free(change->old);
    g_free(change->new);
    g_free(change->old_shown);
    g_free(change->new_shown);
}

GArray *ms_machine_changes_new(void)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(MsMachineChange));

    g_array_set_clear_func(changes, clear_change);
    return changes;
}

static gboolean is_same_change(const MsMachineChange *a, const MsMachineChange *b)
{
    return g_str_equal(a->key, b->key) && g_strcmp0(a->slot, b->slot) == 0 &&
           g_strcmp0(a->device, b->device) == 0 && g_strcmp0(a->old, b->old) == 0 &&
           g_strcmp0(a->new, b->new) == 0;
}

/* Takes the texts of `change`, which need not have those for people if they are the same. */
static void add(GArray *changes, MsMachineChange change)
{
    if (!change.old_shown && !change.new_shown) {
        change.old_shown = g_strdup(change.old);
        change.new_shown = g_strdup(change.new);
    }
    g_array_append_val(changes, change);
}

static gboolean texts_differ(const char *old, const char *new)
{
    return old && *old && new &&*new && !g_str_equal(old, new);
}

/* A machine that was read from CSV has nothing but the type of its device. */
static gboolean is_described(gconstpointer record)
{
    for (const MsField *field = ((const MsRecord *)record)->type->fields; field->key; field++)
        if (field->kind != MS_FIELD_RECORD && !ms_record_is_zero(record, field))
            return TRUE;
    return FALSE;
}

static gboolean fact_differs(gconstpointer baseline, gconstpointer record, const MsField *field)
{
    g_autofree char *old = ms_record_spell(baseline, field), *new = ms_record_spell(record, field);

    if (field->is_comparable && !(field->is_comparable(baseline) && field->is_comparable(record)))
        return FALSE;
    if (field->kind == MS_FIELD_BYTES) {
        double old_bytes = (double)G_STRUCT_MEMBER(guint64, baseline, field->offset);
        double new_bytes = (double)G_STRUCT_MEMBER(guint64, record, field->offset);

        return old_bytes > 0 && new_bytes > 0 &&
               ABS(new_bytes - old_bytes) >= LEAST_CHANGE_OF_SIZE * old_bytes;
    }
    if (field->absence_is_value && is_described(baseline) && is_described(record))
        return !g_str_equal(old ? old : "", new ? new : "");
    return texts_differ(old, new);
}

static char *show_fact(gconstpointer record, const MsField *field)
{
    char *text = ms_record_show(record, field);

    return text ? text : g_strdup("–");
}

/* `device` is NULL for the machine's own facts. Only a device's name has no title. */
static void compare_facts(GArray *changes, gconstpointer baseline, gconstpointer record,
                          const char *device)
{
    for (const MsField *field = ((const MsRecord *)record)->type->fields; field->key; field++)
        if (field->compared && fact_differs(baseline, record, field))
            add(changes, (MsMachineChange){.key = field->key,
                                           .title = field->title ? field->title : N_("Device"),
                                           .device = field->title ? g_strdup(device) : NULL,
                                           .old = ms_record_spell(baseline, field),
                                           .new = ms_record_spell(record, field),
                                           .old_shown = show_fact(baseline, field),
                                           .new_shown = show_fact(record, field)});
}

static void compare_speeds(GArray *changes, const MsMachine *baseline, const MsMachine *machine)
{
    guint64 old = ms_find_memory_speed(baseline), new = ms_find_memory_speed(machine);

    if (old > 0 && new > 0 && old != new)
        add(changes, (MsMachineChange){.key = "memory_speed",
                                       .title = N_("Memory speed (MT/s)"),
                                       .old = g_strdup(ms_format_number((double)old).text),
                                       .new = g_strdup(ms_format_number((double)new).text)});
}

/* Modules of one part number often come with other chips. Addresses vary from start to start. */
static void compare_kits(GArray *changes, const MsMachine *baseline, const MsMachine *machine)
{
    g_autofree char *old = ms_machine_list_kits(baseline), *new = ms_machine_list_kits(machine);

    if (texts_differ(old, new))
        add(changes, (MsMachineChange){.key = "spd",
                                       .title = N_("Memory kit"),
                                       .old = g_steal_pointer(&old),
                                       .new = g_steal_pointer(&new)});
}

static char *describe_module(const MsModule *module)
{
    const char *words[] = {module->type, module->maker, module->part};
    GString *text = g_string_new(module->size ? ms_format_size((double)module->size).text : NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        if (words[i])
            ms_join(text, " ", words[i]);
    return g_string_free(text, FALSE);
}

/* Either module may be NULL. */
static void add_module_change(GArray *changes, const char *slot, const MsModule *old,
                              const MsModule *new)
{
    add(changes, (MsMachineChange){.key = "module",
                                   .title = !old   ? N_("Module added")
                                            : !new ? N_("Module removed")
                                                   : N_("Module replaced"),
                                   .slot = g_strdup(slot),
                                   .old = old ? describe_module(old) : NULL,
                                   .new = new ? describe_module(new) : NULL});
}

/* Some boards give the slots of every channel the same names. */
static gboolean share_slot(gconstpointer a, gconstpointer b)
{
    const MsModule *old = a, *new = b;

    return !texts_differ(old->slot, new->slot) && !texts_differ(old->channel, new->channel);
}

/* Not by the maker, whose code one firmware spells out and the next does not. */
static gboolean is_unchanged(gconstpointer a, gconstpointer b)
{
    const MsModule *old = a, *new = b;

    return share_slot(old, new) && (!old->size || !new->size || old->size == new->size) &&
           !texts_differ(old->type, new->type) && !texts_differ(old->part, new->part);
}

/* Takes the first match out of `modules`; NULL if there is none. */
static const MsModule *take_match(GPtrArray *modules, const MsModule *module, GEqualFunc matches)
{
    guint index;

    return g_ptr_array_find_with_equal_func(modules, module, matches, &index)
               ? g_ptr_array_steal_index(modules, index)
               : NULL;
}

static void compare_modules(GArray *changes, const MsMachine *baseline, const MsMachine *machine)
{
    g_autoptr(GPtrArray) gone = g_ptr_array_new(), come = g_ptr_array_new();

    if (baseline->modules->len == 0 || machine->modules->len == 0)
        return;
    g_ptr_array_extend(come, machine->modules, NULL, NULL);
    for (guint i = 0; i < baseline->modules->len; i++)
        if (!take_match(come, baseline->modules->pdata[i], is_unchanged))
            g_ptr_array_add(gone, baseline->modules->pdata[i]);
    MS_EACH_IN (const MsModule, old, gone)
        add_module_change(changes, old->slot, old, take_match(come, old, share_slot));
    MS_EACH_IN (const MsModule, new, come)
        add_module_change(changes, new->slot, NULL, new);
}

/* Like changes within one machine all stay, as they are of several slots with one name. */
static void drop_known(GArray *changes, guint n_known)
{
    for (guint i = changes->len; i-- > n_known;) {
        gboolean is_known = FALSE;

        for (guint known = 0; known < n_known && !is_known; known++)
            is_known = is_same_change(&g_array_index(changes, MsMachineChange, known),
                                      &g_array_index(changes, MsMachineChange, i));
        if (is_known)
            g_array_remove_index(changes, i);
    }
}

void ms_machine_changes_add(GArray *changes, const MsMachine *baseline, const MsMachine *machine)
{
    guint n_known = changes->len;

    compare_modules(changes, baseline, machine);
    if (changes->len == n_known)
        compare_kits(changes, baseline, machine);
    compare_speeds(changes, baseline, machine);
    compare_facts(changes, baseline, machine, NULL);
    if (baseline->device && machine->device)
        compare_facts(changes, baseline->device, machine->device, machine->device->name);
    drop_known(changes, n_known);
}

char *ms_machine_change_describe(const MsMachineChange *change)
{
    const char *subject = change->slot ? change->slot : change->device;
    g_autoptr(GString) text = g_string_new(_(change->title));

    if (subject)
        g_string_append_printf(text, " (%s)", subject);
    if (change->old_shown && change->new_shown)
        g_string_append_printf(text, ": %s → %s", change->old_shown, change->new_shown);
    else
        g_string_append_printf(text, ": %s", change->old ? change->old_shown : change->new_shown);
    return ms_one_line(text->str);
}
