#include "plot/plot.h"

#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/history/store.h"
#include "engine/report/run-words.h"

#include <glib/gi18n.h>
#include <math.h>

/* The name of a run, as far as it has been worked out. */
typedef struct {
    const MsRun *run;
    const char *side;
    GString *text;
} Name;

/* Something in which a run may differ from its `peers`, which are Names. It may be empty. */
typedef char *(*Trait)(const MsRun *run, const GPtrArray *peers);

static const MsRun *run_at(const GPtrArray *names, guint index)
{
    return ((const Name *)names->pdata[index])->run;
}

/* The cores are given only where the same processor has different numbers of them. */
static char *tell_processor(const MsRun *run, const GPtrArray *peers)
{
    g_autofree char *name = ms_run_name_processor(run);
    int cores = (int)MIN(run->machine->cores, G_MAXINT);

    for (guint i = 0; i < peers->len && *name && cores > 0; i++) {
        const MsMachine *other = run_at(peers, i)->machine;

        if (g_strcmp0(other->cpu, run->machine->cpu) == 0 && other->cores != run->machine->cores) {
            g_autofree char *count =
                g_strdup_printf(ngettext(", %d core", ", %d cores", (gulong)cores), cores);

            return g_strconcat(name, count, NULL);
        }
    }
    return g_steal_pointer(&name);
}

static char *tell_suite(const MsRun *run, G_GNUC_UNUSED const GPtrArray *peers)
{
    return g_strdup(ms_run_machine_label(run));
}

static char *tell_device(const MsRun *run, G_GNUC_UNUSED const GPtrArray *peers)
{
    return run->machine->device ? ms_run_name_hardware(run) : g_strdup("");
}

static char *tell_test(const MsRun *run, G_GNUC_UNUSED const GPtrArray *peers)
{
    const MsTest *test = ms_run_find_test(run);

    return g_strdup(test ? _(test->title) : "");
}

static gboolean differs_in(const MsOption *option, const MsRun *run, const GPtrArray *peers)
{
    g_autoptr(GVariant) own = g_variant_lookup_value(run->options, option->name, NULL);

    for (guint i = 0; own && i < peers->len; i++) {
        g_autoptr(GVariant) other =
            g_variant_lookup_value(run_at(peers, i)->options, option->name, NULL);

        if (other && !g_variant_equal(own, other))
            return TRUE;
    }
    return FALSE;
}

static char *tell_options(const MsRun *run, const GPtrArray *peers)
{
    const MsTest *test = ms_run_find_test(run);
    GString *text = g_string_new(NULL);

    for (const MsOption *const *option = test ? test->options : NULL; option && *option; option++) {
        if (!(*option)->incidental && differs_in(*option, run, peers)) {
            g_autofree char *value = ms_run_format_option(run, *option);

            ms_join(text, ", ", (*option)->name);
            g_string_append_printf(text, " %s", value);
        }
    }
    return g_string_free(text, FALSE);
}

/* In whole GiB, as what the kernel keeps for itself varies from boot to boot. */
static char *tell_memory(const MsRun *run, G_GNUC_UNUSED const GPtrArray *peers)
{
    double size = ceil((double)run->machine->ram / MS_GIB) * MS_GIB;

    return size > 0 ? g_strdup_printf(_("%s RAM"), ms_format_size(size).text) : g_strdup("");
}

static char *tell_date(const MsRun *run, G_GNUC_UNUSED const GPtrArray *peers)
{
    return ms_run_format_start(run, "%F");
}

/* With seconds if any two began in the same minute. */
static char *tell_time(const MsRun *run, const GPtrArray *peers)
{
    const gsize to_the_minute = strlen("2000-01-01T00:00");

    for (guint i = 0; i < peers->len; i++)
        for (guint j = 0; j < i; j++)
            if (strncmp(run_at(peers, i)->started, run_at(peers, j)->started, to_the_minute) == 0)
                return ms_run_format_start(run, "%T");
    return ms_run_format_start(run, "%R");
}

/* Only its folder's name, since a picture must not publish a path. A home's name is a user's. */
static char *tell_file(const MsRun *run, G_GNUC_UNUSED const GPtrArray *peers)
{
    g_autofree char *folder = run->source ? g_path_get_dirname(run->source) : NULL;

    if (!folder || !ms_run_is_imported(run) || g_str_equal(folder, ".") ||
        g_str_equal(folder, g_get_home_dir()) ||
        g_regex_match_simple("(^|/)home/[^/]+$", folder, G_REGEX_RAW, 0) ||
        ms_store_holds_file(run->source))
        return g_strdup("");
    return g_filename_display_basename(folder);
}

/* The trait of each of `peers`; NULL if it is the same for all. */
static GPtrArray *tell_each(const GPtrArray *peers, Trait trait)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    gboolean differs = FALSE;

    for (guint i = 0; i < peers->len && peers->len > 1; i++) {
        g_ptr_array_add(texts, trait(run_at(peers, i), peers));
        differs |= !g_str_equal(texts->pdata[0], texts->pdata[i]);
    }
    return differs ? g_steal_pointer(&texts) : NULL;
}

/* A GPU's label names it, and one that a user chose is enough. */
static gboolean needs_origin(const Name *name, Trait trait)
{
    return !ms_run_has_own_label(name->run) &&
           (trait == tell_suite ? !name->side : !name->run->machine->device);
}

static void drop_last(GString *list, const char *item)
{
    if (g_str_has_suffix(list->str, item))
        g_string_truncate(list, list->len - MIN(list->len, strlen(", ") + strlen(item)));
}

/*
 * For traits that matter even where the labels differ. If every run has it, it replaces a label
 * that only repeats the test's title.
 */
static void lead_with(const GPtrArray *names, Trait trait)
{
    g_autoptr(GPtrArray) texts = tell_each(names, trait);
    gboolean all_have_it = TRUE;

    for (guint i = 0; texts && i < names->len; i++)
        all_have_it &= *(const char *)texts->pdata[i] || !needs_origin(names->pdata[i], trait);
    for (guint i = 0; texts && i < names->len; i++) {
        Name *name = names->pdata[i];
        const char *words = texts->pdata[i], *label = name->run->label;
        const MsTest *test = ms_run_find_test(name->run);

        if (!*words || !needs_origin(name, trait))
            continue;
        if (all_have_it && test &&
            (g_str_equal(label, test->title) || g_str_equal(label, _(test->title))))
            drop_last(name->text, label);
        g_string_prepend(name->text, name->text->len > 0 ? ", " : "");
        g_string_prepend(name->text, words);
    }
}

/* Adds the trait to those names that are still alike, where it differs among them. */
static void tell_apart(const GPtrArray *names, Trait trait)
{
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    GHashTableIter each;
    gpointer group;

    MS_EACH_IN (Name, name, names) {
        g_autofree char *key = g_strjoin("\n", name->text->str, name->side, NULL);

        if (!g_hash_table_contains(groups, key))
            g_hash_table_insert(groups, g_strdup(key), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, key), name);
    }
    g_hash_table_iter_init(&each, groups);
    while (g_hash_table_iter_next(&each, NULL, &group)) {
        const GPtrArray *peers = group;
        g_autoptr(GPtrArray) texts = tell_each(peers, trait);

        for (guint i = 0; texts && i < peers->len; i++)
            if (*(const char *)texts->pdata[i])
                ms_join(((Name *)peers->pdata[i])->text, ", ", texts->pdata[i]);
    }
}

static void free_name(gpointer name)
{
    g_string_free(((Name *)name)->text, TRUE);
    g_free(name);
}

static const Name *find_name(const GPtrArray *names, const MsRun *run)
{
    for (guint i = names->len; i-- > 0;)
        if (run_at(names, i) == run)
            return names->pdata[i];
    return NULL;
}

static GPtrArray *name_runs(const MsPlot *plot)
{
    static const Trait traits[] = {tell_processor, tell_device, tell_suite, tell_test, tell_options,
                                   tell_memory,    tell_date,   tell_time,  tell_file};
    GPtrArray *names = g_ptr_array_new_with_free_func(free_name);

    MS_EACH (MsCurve, curve, plot->curves) {
        const MsRun *run = curve->run;
        const char *label = *run->label || run->series->len > 1 ? run->label : curve->series->label;

        if (!find_name(names, run))
            g_ptr_array_add(
                names, g_memdup2(&(Name){run, curve->side, g_string_new(label)}, sizeof(Name)));
    }
    lead_with(names, tell_suite);
    lead_with(names, tell_processor);
    for (gsize i = 0; i < G_N_ELEMENTS(traits); i++)
        tell_apart(names, traits[i]);
    return names;
}

/* "Before: before" would stutter. */
static char *join_parts(const char *first, const char *second)
{
    if (!first || !*first)
        return g_strdup(second);
    if (!*second || g_ascii_strcasecmp(first, second) == 0)
        return g_strdup(first);
    return g_strdup_printf("%s: %s", first, second);
}

/* An error test has many curves, and by itself says under its verdict what its label would. */
static gboolean goes_unnamed(const GPtrArray *names, const MsRun *run)
{
    const char *users_label = ms_dict_text(run->options, "label", "");

    return names->len == 1 && run->errors && run->series->len > 1 && !*users_label;
}

/* A map stands alone, so no legend tells whose it is. */
static char *name_map(const MsCurve *curve, const char *name)
{
    g_autofree char *machine = *ms_run_machine_label(curve->run)
                                   ? g_strdup(ms_run_machine_label(curve->run))
                                   : ms_run_name_hardware(curve->run);

    return join_parts(strstr(name, machine) ? NULL : machine, name);
}

void ms_plot_name_curves(MsPlot *plot)
{
    g_autoptr(GPtrArray) names = name_runs(plot);
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < plot->curves->len; i++) {
        MsCurve *curve = &g_array_index(plot->curves, MsCurve, i);
        char *name;
        guint count;

        g_free(curve->run_name);
        g_free(curve->name);
        curve->run_name = join_parts(curve->side, find_name(names, curve->run)->text->str);
        name = join_parts(goes_unnamed(names, curve->run) ? NULL : curve->run_name,
                          curve->run->series->len > 1 ? curve->series->label : "");
        if (curve->series->y_unit) {
            g_autofree char *own = name;

            name = name_map(curve, own);
        }
        count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name)) + 1;
        curve->name = count > 1 ? g_strdup_printf("%s (%u)", name, count) : g_strdup(name);
        g_hash_table_insert(uses, name, GUINT_TO_POINTER(count));
    }
}
