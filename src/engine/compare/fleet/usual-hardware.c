#include "engine/compare/fleet/usual-hardware.h"

#include "engine/base/each.h"
#include "engine/compare/machine-changes.h"

#include <glib/gi18n.h>

/* Counts the votes for texts, each cast by some item. */
typedef struct {
    GHashTable *counts;
    gconstpointer leader; /* the item that gave the leading text its lead, or NULL */
    guint lead;
} Vote;

static Vote start_vote(void)
{
    return (Vote){.counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

/* Takes `text`, which is NULL to abstain. */
static void cast(Vote *vote, char *text, gconstpointer item)
{
    guint count = text ? GPOINTER_TO_UINT(g_hash_table_lookup(vote->counts, text)) + 1 : 0;

    if (text)
        g_hash_table_insert(vote->counts, text, GUINT_TO_POINTER(count));
    if (count > vote->lead) {
        vote->lead = count;
        vote->leader = item;
    }
}

static gconstpointer end_vote(Vote *vote)
{
    g_hash_table_unref(vote->counts);
    return vote->leader;
}

static char *spell_vote(gconstpointer record, const MsField *field)
{
    char *text;

    if (field->is_comparable && !field->is_comparable(record))
        return NULL;
    /* Sizes vary a little between machines that are built alike. */
    if (field->kind == MS_FIELD_BYTES && !ms_record_is_zero(record, field))
        return g_strdup_printf("%.2g", (double)G_STRUCT_MEMBER(guint64, record, field->offset));
    text = ms_record_spell(record, field);
    return text || !field->absence_is_value ? text : g_strdup("");
}

static gsize size_of(const MsField *field)
{
    if (field->kind == MS_FIELD_TEXT)
        return sizeof(char *);
    return field->kind == MS_FIELD_FLAG || field->kind == MS_FIELD_CHOICE ? sizeof(int)
                                                                          : sizeof(guint64);
}

/* Gives `usual` the commonest value of each fact. It borrows them from `records`. */
static void adopt_commonest(MsRecord *usual, const GPtrArray *records)
{
    for (const MsField *field = usual->type->fields; field->key; field++) {
        Vote vote = start_vote();
        const MsRecord *winner;

        for (guint i = 0; field->compared && i < records->len; i++)
            cast(&vote, spell_vote(records->pdata[i], field), records->pdata[i]);
        winner = end_vote(&vote);
        if (vote.lead == 0)
            continue;
        memcpy(G_STRUCT_MEMBER_P(usual, field->offset), G_STRUCT_MEMBER_P(winner, field->offset),
               size_of(field));
        usual->stated |= winner->stated & G_GUINT64_CONSTANT(1) << (field - usual->type->fields);
    }
}

static char *spell_modules(const MsMachine *machine)
{
    GString *text = g_string_new(NULL);

    MS_EACH_IN (const MsModule, module, machine->modules)
        g_string_append_printf(text, "%s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %s\n",
                               module->slot ? module->slot : "", module->size, module->speed,
                               module->part ? module->part : "");
    return g_string_free(text, text->len == 0);
}

static void compare_machines(const GPtrArray *nodes)
{
    g_autoptr(GPtrArray) machines = g_ptr_array_new();
    Vote modules = start_vote();
    const MsMachine *with_usual_modules;
    MsMachine usual;

    for (guint i = 0; i < nodes->len; i++) {
        MsMachine *machine = ((const MsNode *)nodes->pdata[i])->machine;

        g_ptr_array_add(machines, machine);
        cast(&modules, spell_modules(machine), machine);
    }
    with_usual_modules = end_vote(&modules);
    usual = *(with_usual_modules ? with_usual_modules : (const MsMachine *)machines->pdata[0]);
    adopt_commonest(&usual.record, machines);
    for (guint i = 0; i < nodes->len; i++)
        ms_machine_changes_add(((MsNode *)nodes->pdata[i])->differences, &usual,
                               machines->pdata[i]);
}

/* Takes `key`. */
static void add_to_group(GHashTable *groups, char *key, gpointer item)
{
    GPtrArray *group = g_hash_table_lookup(groups, key);

    if (!group) {
        group = g_ptr_array_new();
        g_hash_table_insert(groups, g_strdup(key), group);
    }
    g_ptr_array_add(group, item);
    g_free(key);
}

static GHashTable *new_groups(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

/* For each name, the usual MsDevice. The caller owns the table, whose devices borrow their texts.
 */
static GHashTable *find_usual_devices(const GPtrArray *nodes)
{
    GHashTable *usual_devices = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) groups = new_groups();
    GHashTableIter iter;
    GPtrArray *devices;

    for (guint i = 0; i < nodes->len; i++) {
        const GPtrArray *own = ((const MsNode *)nodes->pdata[i])->devices;

        for (guint j = 0; j < own->len; j++)
            add_to_group(groups, g_strdup(((const MsDevice *)own->pdata[j])->name), own->pdata[j]);
    }
    g_hash_table_iter_init(&iter, groups);
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&devices)) {
        MsDevice *usual = g_memdup2(devices->pdata[0], sizeof *usual);

        adopt_commonest(&usual->record, devices);
        usual->link_under_load = TRUE; /* only such links had a vote */
        g_hash_table_insert(usual_devices, usual->name, usual);
    }
    return usual_devices;
}

static void compare_devices(const GPtrArray *nodes)
{
    g_autoptr(GHashTable) usual_devices = find_usual_devices(nodes);

    MS_EACH_IN (MsNode, node, nodes) {
        MsMachine usual = *node->machine, own = *node->machine;

        for (guint j = 0; j < node->devices->len; j++) {
            own.device = node->devices->pdata[j];
            usual.device = g_hash_table_lookup(usual_devices, own.device->name);
            ms_machine_changes_add(node->differences, &usual, &own);
        }
    }
}

static char *spell_device_count(const MsNode *node)
{
    return node->has_overview ? g_strdup_printf("%u", node->devices->len) : NULL;
}

/* A GPU that has dropped off the bus leaves no figure to judge. Only overviews try them all. */
static void compare_device_counts(const GPtrArray *nodes)
{
    Vote vote = start_vote();
    const MsNode *usual;

    for (guint i = 0; i < nodes->len; i++)
        cast(&vote, spell_device_count(nodes->pdata[i]), nodes->pdata[i]);
    usual = end_vote(&vote);
    for (guint i = 0; usual && i < nodes->len; i++) {
        MsNode *node = nodes->pdata[i];

        if (node->has_overview && node->devices->len != usual->devices->len) {
            MsMachineChange change = {.key = "gpus",
                                      .title = N_("GPUs measured"),
                                      .old = spell_device_count(usual),
                                      .new = spell_device_count(node),
                                      .old_shown = spell_device_count(usual),
                                      .new_shown = spell_device_count(node)};

            g_array_append_val(node->differences, change);
        }
    }
}

/* A node that lost a processor or cores has too few like it, so it is held against the largest
 * class. */
static void adopt_strays(GHashTable *classes)
{
    g_autoptr(GPtrArray) strays = g_ptr_array_new();
    GPtrArray *alike, *largest = NULL;
    GHashTableIter iter;

    g_hash_table_iter_init(&iter, classes);
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&alike)) {
        if (alike->len < MS_LEAST_PEERS)
            g_ptr_array_extend(strays, alike, NULL, NULL);
        else if (!largest || alike->len > largest->len)
            largest = alike;
    }
    if (largest && strays->len < largest->len)
        g_ptr_array_extend(largest, strays, NULL, NULL);
}

void ms_nodes_compare_hardware(const GPtrArray *nodes)
{
    g_autoptr(GHashTable) classes = new_groups();
    GHashTableIter iter;
    GPtrArray *alike;

    MS_EACH_IN (MsNode, node, nodes)
        if (node->machine)
            add_to_group(classes, ms_machine_name_class(node->machine), node);
    adopt_strays(classes);
    g_hash_table_iter_init(&iter, classes);
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&alike)) {
        if (alike->len < MS_LEAST_PEERS)
            continue;
        compare_machines(alike);
        compare_devices(alike);
        compare_device_counts(alike);
    }
}
