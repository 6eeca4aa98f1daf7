#include "engine/compare/fleet/usual-hardware.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/compare/machine-changes.h"

#include <glib/gi18n.h>
#include <math.h>

/* Where one machine in this many has an amount of hardware, it was built so: faults are rarer. */
#define BUILT_SO_ONE_IN 3

/* Counts the votes for texts, each cast by some item. */
typedef struct {
    GHashTable *counts;
    gconstpointer leader; /* the item that gave the leading text its lead, or NULL */
    guint lead;
    char *text;
} Vote;

static Vote start_vote(void)
{
    return (Vote){.counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

/* Takes `text`, which is NULL to abstain. The greater wins a tie, as hardware is lost more often
 * than gained, and the order of files must not decide. */
static void cast(Vote *vote, char *text, gconstpointer item)
{
    guint count;

    if (!text)
        return;
    count = GPOINTER_TO_UINT(g_hash_table_lookup(vote->counts, text)) + 1;
    if (!vote->text || count > vote->lead ||
        (count == vote->lead && strverscmp(text, vote->text) > 0)) {
        vote->lead = count;
        vote->leader = item;
        ms_set_text(&vote->text, text);
    }
    g_hash_table_insert(vote->counts, text, GUINT_TO_POINTER(count));
}

static gconstpointer end_vote(Vote *vote)
{
    g_hash_table_unref(vote->counts);
    g_free(vote->text);
    return vote->leader;
}

static char *spell_vote(gconstpointer record, const MsField *field)
{
    char *text;

    if (field->is_comparable && !field->is_comparable(record))
        return NULL;
    /* Sizes vary a little between machines that are built alike. */
    if (field->kind == MS_FIELD_BYTES && !ms_record_is_zero(record, field))
        return g_strdup(
            ms_format_number(
                ms_round_significant((double)G_STRUCT_MEMBER(guint64, record, field->offset), 2))
                .text);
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
    g_autofree char *kits = ms_machine_list_kits(machine);
    GString *text = g_string_new(kits);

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
    MS_EACH_IN (MsNode, node, nodes)
        ms_machine_changes_add(node->differences, &usual, node->machine);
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

/* Each of these three is negative if the node does not say. */
static double count_sockets(const MsNode *node)
{
    return node->machine->packages > 0 ? (double)node->machine->packages : -1;
}

static double count_ram(const MsNode *node)
{
    return node->machine->ram > 0 ? (double)node->machine->ram : -1;
}

/* Only an overview tries them all, and a broken driver may hide any number. */
static double count_gpus(const MsNode *node)
{
    return node->has_overview && !node->is_unchecked ? node->devices->len : -1.0;
}

/* The machines that have one amount of something. */
typedef struct {
    double amount;
    guint count;
} Tally;

static Tally *find_tally(GArray *tallies, double amount, double variation)
{
    MS_EACH (Tally, tally, tallies)
        if (fabs(tally->amount - amount) <= variation * amount)
            return (Tally *)tally;
    g_array_append_vals(tallies, &(Tally){amount, 0}, 1);
    return &g_array_index(tallies, Tally, tallies->len - 1);
}

/* Its own, unless that is rare. Then it is the commonest greater amount that is no rarer, or for
 * want of one the commonest of all. */
static double find_expected(const GArray *tallies, Tally own, guint total)
{
    Tally greater = {0}, commonest = own;

    if (own.count >= MS_LEAST_PEERS && BUILT_SO_ONE_IN * own.count >= total)
        return own.amount;
    MS_EACH (Tally, tally, tallies) {
        if (tally->amount > own.amount && tally->count >= MAX(MAX(own.count, 2), greater.count))
            greater = *tally;
        if (tally->count > commonest.count)
            commonest = *tally;
    }
    return greater.count > 0 ? greater.amount : commonest.amount;
}

static void add_gpu_difference(MsNode *node, double expected)
{
    MsText usual = ms_format_number(expected), own = ms_format_number(count_gpus(node));
    MsMachineChange change = {.key = "gpus",
                              .title = N_("GPUs measured"),
                              .old = g_strdup(usual.text),
                              .new = g_strdup(own.text),
                              .old_shown = g_strdup(usual.text),
                              .new_shown = g_strdup(own.text)};

    g_array_append_val(node->differences, change);
}

/* Hardware that has dropped out leaves no figure to judge. */
static void find_losses(const GPtrArray *nodes, double (*count)(const MsNode *), double variation)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(Tally));
    guint total = 0;

    MS_EACH_IN (const MsNode, node, nodes) {
        total += count(node) >= 0;
        if (count(node) >= 0)
            find_tally(tallies, count(node), variation)->count++;
    }
    MS_EACH_IN (MsNode, node, nodes) {
        Tally own = count(node) >= 0 ? *find_tally(tallies, count(node), variation) : (Tally){0};
        double expected = own.count > 0 ? find_expected(tallies, own, total) : own.amount;

        node->has_lost_hardware |= expected > own.amount;
        if (count == count_gpus && expected != own.amount)
            add_gpu_difference(node, expected);
    }
}

static gboolean has_test_of(const MsNode *node, MsPart part)
{
    guint count = 0;

    MS_EACH (MsNodeOutcome, outcome, node->outcomes)
        count += outcome->part == part;
    return count >= (part == MS_PART_GPU ? node->devices->len : 1);
}

/* Files without figures are left out, as a node's tests may each have a file of their own. */
static gboolean could_have_test_of(const MsNode *node, MsPart part)
{
    return node->figures->len > 0 && (part == MS_PART_RAM || node->devices->len > 0);
}

static void demand_usual_test(const GPtrArray *nodes, MsPart part)
{
    guint could = 0, have = 0;

    MS_EACH_IN (const MsNode, node, nodes) {
        could += could_have_test_of(node, part);
        have += could_have_test_of(node, part) && has_test_of(node, part);
    }
    MS_EACH_IN (MsNode, node, nodes)
        node->lacks_test |=
            2 * have > could && could_have_test_of(node, part) && !has_test_of(node, part);
}

static void compare_like_machines(const GPtrArray *nodes)
{
    if (nodes->len < MS_LEAST_PEERS)
        return;
    compare_machines(nodes);
    compare_devices(nodes);
    find_losses(nodes, count_gpus, 0);
    find_losses(nodes, count_sockets, 0);
    find_losses(nodes, count_ram, MS_RAM_VARIATION);
}

static const MsMachine *first_machine(const GPtrArray *nodes)
{
    return ((const MsNode *)nodes->pdata[0])->machine;
}

static int put_commonest_first(gconstpointer a, gconstpointer b)
{
    const GPtrArray *one = a, *other = b;

    if (one->len != other->len)
        return one->len > other->len ? -1 : 1;
    return first_machine(one)->cores > first_machine(other)->cores ? -1 : 1;
}

/* `nodes` have one model of processor. Those that lost a socket, and any with too few like them,
 * are held against the commonest kind. */
static void compare_within_model(const GPtrArray *nodes)
{
    g_autoptr(GHashTable) classes = new_groups();
    g_autoptr(GList) groups = NULL;
    GPtrArray *commonest;

    MS_EACH_IN (MsNode, node, nodes)
        add_to_group(classes, ms_machine_name_class(node->machine), node);
    groups = g_list_sort(g_hash_table_get_values(classes), put_commonest_first);
    if (!groups)
        return;
    commonest = groups->data;
    for (GList *each = groups->next; each; each = each->next) {
        GPtrArray *alike = each->data;

        if (alike->len < MS_LEAST_PEERS ||
            first_machine(alike)->packages < first_machine(commonest)->packages)
            g_ptr_array_extend(commonest, alike, NULL, NULL);
        else
            compare_like_machines(alike);
    }
    compare_like_machines(commonest);
}

void ms_nodes_compare_hardware(const GPtrArray *nodes)
{
    g_autoptr(GHashTable) models = new_groups();
    GHashTableIter iter;
    GPtrArray *alike;

    MS_EACH_IN (MsNode, node, nodes)
        if (node->machine)
            add_to_group(models, g_strdup(ms_machine_spell_model(node->machine)), node);
    g_hash_table_iter_init(&iter, models);
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&alike))
        compare_within_model(alike);
    demand_usual_test(nodes, MS_PART_RAM);
    demand_usual_test(nodes, MS_PART_GPU);
}
