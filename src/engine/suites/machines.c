#include "engine/suites/machines.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/suites/picking.h"
#include "engine/suites/result.h"
#include "engine/suites/run-words.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    MsNamedMachine named;
    char *identity;
    GHashTable *setups; /* of its runs */
    GHashTable *by_run; /* the Machine of each run, which all of one array share */
    gboolean is_in_parts;
} Machine;

static void free_machine(gpointer data)
{
    Machine *machine = data;

    g_free(machine->named.name);
    g_ptr_array_unref(machine->named.runs);
    g_free(machine->named.short_name);
    g_hash_table_unref(machine->by_run);
    g_free(machine->identity);
    g_hash_table_unref(machine->setups);
    g_free(machine);
}

static const char *recall(const MsRun *run, MsOrigin what)
{
    return run->origin ? run->origin[what] : "";
}

/* What the kernel keeps for itself varies from boot to boot. */
static double count_whole_gib(const MsMachine *machine)
{
    return ceil((double)machine->ram / MS_GIB);
}

/* Nothing says where another tool ran. */
static char *identify_hardware(const MsRun *run)
{
    const MsMachine *machine = run->machine;

    return g_strdup_printf("%s\n%s\n%" G_GUINT64_FORMAT "\n%.0f\n%s",
                           machine->cpu ? machine->cpu : recall(run, MS_ORIGIN_PROCESSOR),
                           machine->mainboard ? machine->mainboard : "", machine->cores,
                           count_whole_gib(machine), ms_run_is_imported(run) ? run->id : "");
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

static void note_gpu(MsNamedMachine *machine, const MsDevice *gpu)
{
    const MsDevice *best = machine->main_gpu ? machine->main_gpu : gpu;

    machine->has_several_gpus |= gpu->index != best->index;
    if (ms_device_class(gpu) == ms_device_class(best)
            ? gpu->index <= best->index
            : ms_device_class(gpu) < ms_device_class(best))
        machine->main_gpu = gpu;
}

static gboolean are_parts_of_one(const MsRun *run, const MsRun *other)
{
    return *ms_run_machine_label(run) ||
           (!run->suite && !other->suite && !ms_run_has_own_label(run) && run->source &&
            g_strcmp0(run->source, other->source) == 0);
}

static void add_result(GPtrArray *machines, GHashTable *by_run, const MsResult *result)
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
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          .by_run = g_hash_table_ref(by_run)};
        g_ptr_array_add(machines, home);
    } else {
        home->named.has_repeats |= has_any(home, setups);
        home->is_in_parts |=
            are_parts_of_one(first, home->named.runs->pdata[home->named.runs->len - 1]);
    }
    MS_EACH_IN (MsRun, run, result->runs) {
        g_hash_table_insert(by_run, run, home);
        if (run->machine->device)
            note_gpu(&home->named, run->machine->device);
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

static char *tell_date(const GPtrArray *runs)
{
    return ms_run_format_start(runs->pdata[0], "%F");
}

static char *tell_time(const GPtrArray *runs)
{
    return ms_run_format_start(runs->pdata[0], "%T");
}

/* Only its name, since a picture must not publish a path. A home's name is a user's. */
static char *tell_folder(const GPtrArray *runs)
{
    const MsRun *run = runs->pdata[0];
    g_autofree char *file = ms_run_is_imported(run) ? ms_run_name_file(run) : NULL;
    g_autofree char *folder =
        file ? g_path_get_dirname(run->opened_from ? run->opened_from : run->source) : NULL;

    if (!folder || g_str_equal(folder, ".") || g_str_equal(folder, g_get_home_dir()) ||
        g_regex_match_simple("(^|/)home/[^/]+$", folder, G_REGEX_RAW, 0))
        return NULL;
    return g_filename_display_basename(folder);
}

static char *tell_cores(const GPtrArray *runs)
{
    int cores = (int)MIN(((const MsRun *)runs->pdata[0])->machine->cores, G_MAXINT);

    return cores > 0 ? g_strdup_printf(ngettext("%d core", "%d cores", (gulong)cores), cores)
                     : NULL;
}

static char *tell_memory(const GPtrArray *runs)
{
    double size = count_whole_gib(((const MsRun *)runs->pdata[0])->machine) * MS_GIB;

    return size > 0 ? g_strdup_printf(_("%s RAM"), ms_format_size(size).text) : NULL;
}

static GHashTable *new_groups(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

static void add_to_group(GHashTable *groups, const char *text, MsNamedMachine *machine)
{
    const char *key = text ? text : "";

    if (!g_hash_table_contains(groups, key))
        g_hash_table_insert(groups, g_strdup(key), g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(groups, key), machine);
}

static void lengthen_name(MsNamedMachine *machine, const char *words)
{
    g_autofree char *before = machine->name;

    machine->name = ms_join_all(", ", (const char *[]){before, words}, 2);
}

static gboolean lack_own_names(const GPtrArray *alike)
{
    return alike->len > 1 || !*((const MsNamedMachine *)alike->pdata[0])->name;
}

/* Adds the trait to the names of `peers`, unless it is the same for all. Those that are then still
 * alike go on to the next trait. */
static void tell_apart(const GPtrArray *peers, const Trait *trait)
{
    g_autoptr(GHashTable) groups = new_groups();
    GHashTableIter each;
    gpointer words, group;

    MS_EACH_IN (MsNamedMachine, machine, peers) {
        g_autofree char *told = (*trait)(machine->runs);

        add_to_group(groups, told, machine);
    }
    g_hash_table_iter_init(&each, groups);
    while (g_hash_table_iter_next(&each, &words, &group)) {
        const GPtrArray *alike = group;
        gboolean is_telling = alike->len < peers->len || peers->len == 1 || *trait == tell_label;

        MS_EACH_IN (MsNamedMachine, machine, alike) {
            machine->has_label |= *trait == tell_label && *(const char *)words;
            lengthen_name(machine, is_telling ? words : NULL);
        }
        if (trait[1] && lack_own_names(alike))
            tell_apart(alike, trait + 1);
    }
}

/* Without traits, it numbers them. */
static void tell_namesakes_apart(const GPtrArray *machines, const Trait *traits)
{
    g_autoptr(GHashTable) groups = new_groups();
    GHashTableIter each;
    gpointer group;

    MS_EACH_IN (MsNamedMachine, machine, machines)
        add_to_group(groups, machine->name, machine);
    g_hash_table_iter_init(&each, groups);
    while (g_hash_table_iter_next(&each, NULL, &group)) {
        const GPtrArray *alike = group;

        if (!lack_own_names(alike))
            continue;
        if (traits)
            tell_apart(alike, traits);
        for (guint i = 0; !traits && i < alike->len; i++)
            lengthen_name(alike->pdata[i], ms_format_number(i + 1).text);
    }
}

static void make_names_unique(const GPtrArray *machines)
{
    static const Trait traits[] = {tell_hardware, tell_file, tell_folder, tell_cores,
                                   tell_memory,   tell_date, tell_time,   NULL};

    tell_namesakes_apart(machines, traits);
    tell_namesakes_apart(machines, NULL);
}

void ms_runs_tell_apart(const GPtrArray *runs, char **names)
{
    g_autoptr(GPtrArray) each = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < runs->len; i++) {
        MsNamedMachine alone = {.name = names[i], .runs = g_ptr_array_new()};

        g_ptr_array_add(alone.runs, runs->pdata[i]);
        g_ptr_array_add(each, g_memdup2(&alone, sizeof alone));
    }
    make_names_unique(each);
    MS_EACH_IN (MsNamedMachine, alone, each) {
        *names++ = alone->name;
        g_ptr_array_unref(alone->runs);
    }
}

static int order_machines(gconstpointer a, gconstpointer b)
{
    return (int)(*(MsNamedMachine *const *)a)->number - (int)(*(MsNamedMachine *const *)b)->number;
}

GPtrArray *ms_machines_of_runs(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    g_autoptr(GHashTable) by_run = g_hash_table_new(NULL, NULL);
    GPtrArray *machines = g_ptr_array_new_with_free_func(free_machine);

    MS_EACH_IN (const MsResult, result, results)
        add_result(machines, by_run, result);
    g_ptr_array_sort(machines, order_machines);
    tell_apart(machines, (const Trait[]){tell_label, tell_hardware, tell_gpu, NULL});
    MS_EACH_IN (MsNamedMachine, machine, machines)
        machine->short_name = ms_one_line(machine->name);
    make_names_unique(machines);
    MS_EACH_IN (MsNamedMachine, machine, machines) {
        g_autofree char *name = machine->name;

        machine->name = ms_one_line(name);
    }
    return machines;
}

const MsNamedMachine *ms_machines_find(const GPtrArray *machines, const MsRun *run)
{
    return machines->len > 0
               ? g_hash_table_lookup(((const Machine *)machines->pdata[0])->by_run, run)
               : NULL;
}

gboolean ms_runs_are_parts_of_machines(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) machines = ms_machines_of_runs(runs);

    MS_EACH_IN (const Machine, machine, machines)
        if (machine->is_in_parts)
            return TRUE;
    return FALSE;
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

    for (guint i = 0; i < groups->len && names[i]; i++) {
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
