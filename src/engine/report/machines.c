#include "engine/report/machines.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/compare/entrant.h"
#include "engine/report/run-words.h"
#include "engine/suites/picking.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    MsNamedMachine named;
    char *identity;
    GHashTable *setups; /* of its runs */
} Machine;

static void free_machine(gpointer data)
{
    Machine *machine = data;

    g_free(machine->named.name);
    g_ptr_array_unref(machine->named.runs);
    g_free(machine->identity);
    g_hash_table_unref(machine->setups);
    g_free(machine);
}

static const char *recall(const MsRun *run, MsOrigin what)
{
    return run->origin ? run->origin[what] : "";
}

/* The RAM is in whole GiB, as what the kernel keeps for itself varies from boot to boot. Nothing
 * says where another tool ran. */
static char *identify_hardware(const MsRun *run)
{
    const MsMachine *machine = run->machine;

    return g_strdup_printf("%s\n%s\n%" G_GUINT64_FORMAT "\n%.0f\n%s",
                           machine->cpu ? machine->cpu : recall(run, MS_ORIGIN_PROCESSOR),
                           machine->mainboard ? machine->mainboard : "", machine->cores,
                           ceil((double)machine->ram / MS_GIB),
                           ms_run_is_imported(run) ? run->id : "");
}

static char *identify(const MsRun *run)
{
    g_autofree char *hardware = identify_hardware(run);

    if (run->machine_number)
        return g_strdup(ms_format_number(run->machine_number).text);
    return g_strjoin("\n", hardware, ms_run_machine_label(run), recall(run, MS_ORIGIN_MACHINE),
                     NULL);
}

static gboolean has_any(const Machine *machine, const GPtrArray *setups)
{
    MS_EACH_IN (const char, setup, setups)
        if (g_hash_table_contains(machine->setups, setup))
            return TRUE;
    return FALSE;
}

/* Of those that could take the result, one from the same file comes first. */
static Machine *find_home(const GPtrArray *machines, const MsRun *run, const char *identity,
                          const GPtrArray *setups)
{
    Machine *home = NULL;

    MS_EACH_IN (Machine, machine, machines) {
        const MsRun *last = machine->named.runs->pdata[machine->named.runs->len - 1];

        if (g_str_equal(machine->identity, identity) &&
            (run->machine_number || !has_any(machine, setups)) &&
            (!home || (run->source && g_strcmp0(last->source, run->source) == 0)))
            home = machine;
    }
    return home;
}

static void add_result(GPtrArray *machines, const MsResult *result)
{
    const MsRun *first = result->runs->pdata[0];
    g_autofree char *identity = identify(first);
    g_autoptr(GPtrArray) setups = ms_texts_new();
    Machine *home;

    MS_EACH_IN (const MsRun, run, result->runs)
        g_ptr_array_add(setups, ms_run_spell_setup(run));
    home = find_home(machines, first, identity, setups);
    if (!home) {
        home = g_new(Machine, 1);
        *home = (Machine){{first->machine_number ? first->machine_number : machines->len + 1,
                           .runs = g_ptr_array_new()},
                          g_steal_pointer(&identity),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
        g_ptr_array_add(machines, home);
    }
    g_ptr_array_extend(home->named.runs, result->runs, NULL, NULL);
    MS_EACH_IN (const char, setup, setups)
        g_hash_table_add(home->setups, g_strdup(setup));
}

/* Something that may tell a machine from the others. It is empty or NULL if that is not known. */
typedef char *(*Trait)(const GPtrArray *runs);

/* The label of one run among several tells of that run, not of the machine. */
static char *tell_label(const GPtrArray *runs)
{
    const MsRun *first = runs->pdata[0];

    if (*ms_run_machine_label(first))
        return g_strdup(ms_run_machine_label(first));
    MS_EACH_IN (const MsRun, run, runs)
        if (!ms_run_has_own_label(run) || !g_str_equal(run->label, first->label))
            return g_strdup(recall(first, MS_ORIGIN_MACHINE));
    return g_strdup(first->label);
}

static char *tell_hardware(const GPtrArray *runs)
{
    MS_EACH_IN (const MsRun, run, runs)
        if (!run->machine->device)
            return ms_run_name_processor(run);
    return ms_run_name_hardware(runs->pdata[0]);
}

static char *tell_gpu(const GPtrArray *runs)
{
    MS_EACH_IN (const MsRun, run, runs)
        if (run->machine->device)
            return ms_run_name_hardware(run);
    return NULL;
}

static char *tell_file(const GPtrArray *runs)
{
    g_autofree char *name = ms_run_name_file(runs->pdata[0]);

    MS_EACH_IN (const MsRun, run, runs) {
        g_autofree char *other = ms_run_name_file(run);

        if (g_strcmp0(name, other) != 0)
            return NULL;
    }
    return g_steal_pointer(&name);
}

static char *tell_start(const GPtrArray *runs)
{
    return ms_run_format_start(runs->pdata[0], "%F %R");
}

/* Adds the trait to the names of `peers`, unless it is the same for all. Those that are then still
 * alike go on to the next trait. */
static void tell_apart(const GPtrArray *peers, const Trait *trait)
{
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    GHashTableIter each;
    gpointer words, group;
    guint count = 0;

    MS_EACH_IN (MsNamedMachine, machine, peers) {
        g_autofree char *told =
            *trait ? (*trait)(machine->runs) : g_strdup(ms_format_number(++count).text);
        const char *text = told ? told : "";

        if (!g_hash_table_contains(groups, text))
            g_hash_table_insert(groups, g_strdup(text), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, text), machine);
    }
    g_hash_table_iter_init(&each, groups);
    while (g_hash_table_iter_next(&each, &words, &group)) {
        const GPtrArray *alike = group;
        const MsNamedMachine *first = alike->pdata[0];

        MS_EACH_IN (MsNamedMachine, machine, alike) {
            g_autofree char *before = machine->name;
            gboolean is_telling = alike->len < peers->len || peers->len == 1;

            machine->has_label |= *trait == tell_label && *(const char *)words;
            machine->name = ms_join_all(
                ", ", (const char *[]){before, is_telling || *trait == tell_label ? words : NULL},
                2);
        }
        if (*trait && (alike->len > 1 || !*first->name))
            tell_apart(alike, trait + 1);
    }
}

static int order_machines(gconstpointer a, gconstpointer b)
{
    return (int)(*(MsNamedMachine *const *)a)->number - (int)(*(MsNamedMachine *const *)b)->number;
}

GPtrArray *ms_machines_of_runs(const GPtrArray *runs)
{
    static const Trait traits[] = {tell_label, tell_hardware, tell_gpu,
                                   tell_file,  tell_start,    NULL};
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    GPtrArray *machines = g_ptr_array_new_with_free_func(free_machine);

    MS_EACH_IN (const MsResult, result, results)
        add_result(machines, result);
    g_ptr_array_sort(machines, order_machines);
    tell_apart(machines, traits);
    MS_EACH_IN (MsNamedMachine, machine, machines) {
        g_autofree char *name = machine->name;

        machine->name = ms_one_line(name);
    }
    return machines;
}

const MsNamedMachine *ms_machines_find(const GPtrArray *machines, const MsRun *run)
{
    MS_EACH_IN (const MsNamedMachine, machine, machines)
        if (g_ptr_array_find(machine->runs, run, NULL))
            return machine;
    return NULL;
}

void ms_runs_settle_machines(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) machines = ms_machines_of_runs(runs);

    MS_EACH_IN (const MsNamedMachine, machine, machines)
        MS_EACH_IN (MsRun, run, machine->runs)
            run->machine_number = machine->number;
}

/* `names` has one for each of the `groups`, which are arrays of runs. */
static void label_groups(const GPtrArray *groups, char *const *names)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    guint count = 0;

    for (guint i = 0; i < groups->len; i++) {
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, names[i]));

        number = number && *names[i] ? number : ++count;
        g_hash_table_insert(numbers, names[i], GUINT_TO_POINTER(number));
        MS_EACH_IN (MsRun, run, (const GPtrArray *)groups->pdata[i]) {
            run->machine_number = number;
            if (!*names[i])
                continue;
            ms_set_text(run->suite ? &run->suite->label : &run->machine_label, names[i]);
            if (run->origin)
                ms_set_text(&run->origin[MS_ORIGIN_MACHINE], names[i]);
        }
    }
}

void ms_runs_label_machines(const GPtrArray *runs, char *const *names)
{
    g_autoptr(GPtrArray) machines = ms_machines_of_runs(runs);
    g_autoptr(GPtrArray) groups = g_ptr_array_new();

    MS_EACH_IN (const MsNamedMachine, machine, machines)
        g_ptr_array_add(groups, machine->runs);
    label_groups(groups, names);
}

/* An array of runs for each file; none if a file holds unlike hardware, which no one name fits. */
static GPtrArray *group_by_file(const GPtrArray *runs)
{
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    const MsRun *last = NULL;

    MS_EACH_IN (MsRun, run, runs) {
        gboolean is_same_file = last && g_strcmp0(last->source, run->source) == 0;
        g_autofree char *own = identify_hardware(run);
        g_autofree char *other = is_same_file ? identify_hardware(last) : NULL;

        if (other && !g_str_equal(own, other)) {
            g_ptr_array_set_size(files, 0);
            break;
        }
        if (!is_same_file)
            g_ptr_array_add(files, g_ptr_array_new());
        g_ptr_array_add(files->pdata[files->len - 1], run);
        last = run;
    }
    return files;
}

static gboolean refuse_count(guint n_names, const GPtrArray *machines, guint n_files,
                             GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, ngettext("%u name does not fit", "%u names do not fit", n_names),
                    n_names);
    g_string_append(text, "; ");
    if (n_files > 0 && n_files != machines->len)
        g_string_append_printf(
            text, _("give one for each file (%u), or for each of these machines (%u):"), n_files,
            machines->len);
    else
        g_string_append_printf(text, _("give one for each of these machines (%u):"), machines->len);
    MS_EACH_IN (const MsNamedMachine, machine, machines)
        ms_join(text, "\n  ", machine->name);
    return ms_fail(error, MS_ERROR_USAGE, "%s", text->str);
}

gboolean ms_runs_label_from_list(const GPtrArray *runs, const char *list, GError **error)
{
    g_auto(GStrv) names = g_regex_split_simple("(?<!\\\\),", list, 0, 0);
    g_autoptr(GPtrArray) machines = ms_machines_of_runs(runs), files = group_by_file(runs);
    guint count = g_strv_length(names);

    for (char **name = names; *name; name++) {
        g_autofree char *typed = *name;
        g_auto(GStrv) pieces = g_strsplit(typed, "\\,", -1);

        *name = g_strstrip(g_strjoinv(",", pieces));
        if (!**name)
            return ms_fail(error, MS_ERROR_USAGE, _("a name is empty; write them like A,B,C"));
    }
    if (count > 0 && count == files->len)
        label_groups(files, names);
    else if (count == machines->len)
        ms_runs_label_machines(runs, names);
    else
        return refuse_count(count, machines, files->len, error);
    return TRUE;
}
