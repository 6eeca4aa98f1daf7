/* A curve's name is its machine, and the words that set it apart there. */
#include "plot/chart-words.h"

#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/suites/run-words.h"
#include "plot/picture.h"

#include <glib/gi18n.h>

/* What the curves of a plot have in common, which is worked out once. */
typedef struct {
    const GPtrArray *machines;
    gboolean has_title;
    GPtrArray *runs;         /* each once */
    GPtrArray *words;        /* an array of MsWords for each curve */
    GHashTable *word_counts; /* by key: how many curves have it, of those that have a say */
    guint n_with_say;
    GHashTable *gpu_owners; /* by a GPU's name: the machine, or NULL if several have such a one */
    gboolean has_several_tests, has_several_owners, has_unlike_hardware;
} Survey;

static void clear_survey(Survey *survey)
{
    g_ptr_array_unref(survey->runs);
    g_hash_table_unref(survey->word_counts);
    g_hash_table_unref(survey->gpu_owners);
    g_ptr_array_unref(survey->words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, clear_survey)

static guint count_of(GHashTable *counts, const char *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
}

static void count_in(GHashTable *counts, char *key)
{
    g_hash_table_insert(counts, key, GUINT_TO_POINTER(count_of(counts, key) + 1));
}

static GPtrArray *list_runs(const MsPlot *plot)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *runs = g_ptr_array_new();

    MS_EACH (MsCurve, curve, plot->curves)
        if (g_hash_table_add(seen, (gpointer)curve->run))
            g_ptr_array_add(runs, (gpointer)curve->run);
    return runs;
}

/* Another tool's curve says nothing of its settings, and so agrees with any test's. */
static void survey_words(Survey *survey, const MsPlot *plot)
{
    const char *test = NULL;

    MS_EACH_IN (const MsRun, run, survey->runs) {
        if (!ms_run_is_imported(run)) {
            survey->has_several_tests |= test && !g_str_equal(test, run->test);
            test = run->test;
        }
    }
    MS_EACH (MsCurve, curve, plot->curves) {
        GArray *words = ms_curve_list_words(curve, survey->machines);

        g_ptr_array_add(survey->words, words);
        if (test && ms_run_is_imported(curve->run))
            continue;
        survey->n_with_say++;
        MS_EACH (MsWord, word, words)
            count_in(survey->word_counts, word->key);
    }
}

/* Without a title, a repeat is no other machine, as there are no colours of machines to explain. */
static const char *name_machine(const Survey *survey, const MsRun *run)
{
    const MsNamedMachine *machine = ms_machines_find(survey->machines, run);

    return survey->has_title ? machine->name : machine->short_name;
}

static void survey_owners(Survey *survey)
{
    const MsRun *first = survey->runs->pdata[0];
    g_autofree char *first_hardware = ms_run_name_hardware(first);

    MS_EACH_IN (const MsRun, run, survey->runs) {
        const char *name = name_machine(survey, run);
        g_autofree char *hardware = ms_run_name_hardware(run);
        const MsDevice *gpu = run->machine->device;
        gpointer owner;

        survey->has_several_owners |= !g_str_equal(name, name_machine(survey, first));
        survey->has_unlike_hardware |= g_strcmp0(hardware, first_hardware) != 0;
        if (gpu && gpu->name) {
            gboolean is_anothers =
                g_hash_table_lookup_extended(survey->gpu_owners, gpu->name, NULL, &owner) &&
                g_strcmp0(owner, name) != 0;

            g_hash_table_insert(survey->gpu_owners, gpu->name, is_anothers ? NULL : (gpointer)name);
        }
    }
}

static Survey survey_plot(const MsPlot *plot, const GPtrArray *machines, gboolean has_title)
{
    Survey survey = {machines,
                     has_title,
                     list_runs(plot),
                     g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                     g_hash_table_new(g_str_hash, g_str_equal),
                     .gpu_owners = g_hash_table_new(g_str_hash, g_str_equal)};

    survey_words(&survey, plot);
    survey_owners(&survey);
    return survey;
}

static gboolean is_shared(const Survey *survey, const MsWord *word)
{
    return count_of(survey->word_counts, word->key) >= survey->n_with_say;
}

/* "Before: before" would stutter. */
static char *join_parts(const char *first, const char *second)
{
    gboolean repeats = first && g_ascii_strcasecmp(first, second) == 0;

    return ms_join_all(": ", (const char *[]){first, repeats ? NULL : second}, 2);
}

/* "Lab, GPU 2 (H100)". Where it says which machine is meant, a GPU's name is enough. */
static char *name_gpu(const Survey *survey, const MsRun *run)
{
    const MsNamedMachine *machine = ms_machines_find(survey->machines, run);
    const char *model = run->machine->device->name;
    gboolean needs_machine = machine->has_label || !g_hash_table_lookup(survey->gpu_owners, model);
    gboolean is_one_of_own = survey->machines->len == 1 && machine->has_several_gpus;
    g_autofree char *number = machine->has_several_gpus ? ms_run_number_gpu(run) : NULL;
    g_autofree char *whose = ms_join_all(
        ", ", (const char *[]){needs_machine && !is_one_of_own ? machine->name : NULL, number}, 2);

    if (!*whose)
        return g_strdup(model);
    if (strstr(whose, model) || (is_one_of_own && g_hash_table_size(survey->gpu_owners) == 1))
        return g_steal_pointer(&whose);
    return g_strdup_printf("%s (%s)", whose, model);
}

/* A map stands alone, so it always says whose it is. A GPU's label names it. */
static char *name_owner(const Survey *survey, const MsCurve *curve)
{
    const MsRun *run = curve->run;
    const MsNamedMachine *machine = ms_machines_find(survey->machines, run);
    const char *gpu = run->machine->device ? run->machine->device->name : NULL;
    gboolean label_tells =
        ms_run_has_own_label(run) ||
        (gpu && !machine->has_label && g_hash_table_lookup(survey->gpu_owners, gpu));

    if (survey->has_title)
        return gpu ? name_gpu(survey, run) : g_strdup(machine->name);
    if (curve->series->y_unit)
        return g_strdup(machine->name);
    if (curve->side || !survey->has_several_owners || (label_tells && !*ms_run_machine_label(run)))
        return g_strdup("");
    /* Hardware that all have does not tell this run from those with a label. */
    return g_strdup(machine->has_label || survey->has_unlike_hardware ? machine->short_name : "");
}

/* Beside a machine's name, a label that is only the test's title says nothing. */
static const char *choose_label(const Survey *survey, const MsCurve *curve, const char *owner)
{
    const MsRun *run = curve->run;
    const MsTest *test = ms_run_find_test(run);
    gboolean is_title =
        test && (g_str_equal(run->label, test->title) || g_str_equal(run->label, _(test->title)));

    if (is_title && *owner && !survey->has_several_tests && !curve->series->y_unit)
        return "";
    return *run->label || run->series->len > 1 ? run->label : curve->series->label;
}

/* Those that not all curves have. Under a title, the series is one of them. */
static char *list_own_words(const Survey *survey, const MsCurve *curve, const GArray *words)
{
    const MsTest *test = ms_run_find_test(curve->run);
    GString *text = g_string_new(test && survey->has_several_tests ? _(test->title) : "");

    for (guint i = !survey->has_title && curve->run->series->len > 1; i < words->len; i++)
        if (!is_shared(survey, &g_array_index(words, MsWord, i)))
            ms_join(text, ", ", g_array_index(words, MsWord, i).title);
    return g_string_free(text, FALSE);
}

/* One that the user gave the run stands for its options, unless the machine goes by it. */
static gboolean keeps_label(const Survey *survey, const MsRun *run)
{
    return ms_run_has_own_label(run) && run->series->len == 1 &&
           !g_str_equal(run->label, run->test) && !ms_run_is_imported(run) &&
           !strstr(name_machine(survey, run), run->label);
}

static char *name_under_title(const Survey *survey, const MsCurve *curve, const GArray *words)
{
    g_autofree char *owner = name_owner(survey, curve);
    g_autofree char *own = keeps_label(survey, curve->run) ? g_strdup(curve->run->label)
                                                           : list_own_words(survey, curve, words);
    gboolean needs_owner = !*own || survey->has_several_owners ||
                           (curve->run->machine->device &&
                            ms_machines_find(survey->machines, curve->run)->has_several_gpus);

    return join_parts(needs_owner ? owner : NULL, own);
}

static char *name_by_label(const Survey *survey, const MsCurve *curve)
{
    g_autofree char *owner = name_owner(survey, curve);
    const char *label = choose_label(survey, curve, owner);
    g_autofree char *name = join_parts(ms_words_include(label, owner) ? NULL : owner, label);

    return join_parts(curve->side, name);
}

/* A label does not spell out every option, nor which of several like GPUs is meant. */
static void lengthen_alike(const Survey *survey, const GPtrArray *curves, char **names)
{
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < curves->len; i++)
        count_in(uses, g_strdup(names[i]));
    for (guint i = 0; i < curves->len; i++) {
        const MsCurve *curve = curves->pdata[i];
        g_autoptr(GArray) words = NULL;
        g_autofree char *before = NULL, *own = NULL, *gpu = NULL;

        if (count_of(uses, names[i]) == 1)
            continue;
        before = names[i];
        words = ms_curve_list_words(curve, survey->machines);
        own = list_own_words(survey, curve, words);
        if (curve->run->machine->device &&
            ms_machines_find(survey->machines, curve->run)->has_several_gpus)
            gpu = ms_run_number_gpu(curve->run);
        names[i] = ms_join_all(
            ", ", (const char *[]){before, own, gpu && !strstr(own, gpu) ? gpu : NULL}, 3);
    }
}

/* An error test has many curves, and by itself says under its verdict what its label would. */
static gboolean goes_unnamed(const Survey *survey, const MsRun *run)
{
    return survey->runs->len == 1 && run->errors && run->series->len > 1 &&
           !*ms_dict_text(run->options, "label", "");
}

/* Each run gets a name, which its curves follow with that of their series. */
static void name_runs(const Survey *survey, MsPlot *plot)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) firsts = g_ptr_array_new(), names = ms_texts_new();

    MS_EACH (MsCurve, curve, plot->curves) {
        if (!g_hash_table_contains(places, curve->run)) {
            g_hash_table_insert(places, (gpointer)curve->run, GUINT_TO_POINTER(names->len));
            g_ptr_array_add(firsts, (gpointer)curve);
            g_ptr_array_add(names, name_by_label(survey, curve));
        }
    }
    lengthen_alike(survey, firsts, (char **)names->pdata);
    if (names->len > 1)
        ms_runs_tell_apart(survey->runs, (char **)names->pdata);
    for (guint i = 0; i < plot->curves->len; i++) {
        MsCurve *curve = &g_array_index(plot->curves, MsCurve, i);

        ms_set_text(&curve->run_name,
                    names->pdata[GPOINTER_TO_UINT(g_hash_table_lookup(places, curve->run))]);
        g_free(curve->name);
        curve->name = join_parts(goes_unnamed(survey, curve->run) ? NULL : curve->run_name,
                                 curve->run->series->len > 1 ? curve->series->label : "");
    }
}

static void name_each_curve(const Survey *survey, MsPlot *plot)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new(), names = ms_texts_new();

    for (guint i = 0; i < plot->curves->len; i++) {
        g_ptr_array_add(runs, (gpointer)ms_plot_curve(plot, i)->run);
        g_ptr_array_add(names,
                        name_under_title(survey, ms_plot_curve(plot, i), survey->words->pdata[i]));
    }
    ms_runs_tell_apart(runs, (char **)names->pdata);
    for (guint i = 0; i < plot->curves->len; i++) {
        ms_set_text(&g_array_index(plot->curves, MsCurve, i).name, names->pdata[i]);
        ms_set_text(&g_array_index(plot->curves, MsCurve, i).run_name, names->pdata[i]);
    }
}

/* Another tool's map has no test to say what it is, so its axes do. */
static char *make_title(const Survey *survey, const MsPlot *plot)
{
    const MsCurve *first = ms_plot_curve(plot, 0);
    g_autofree char *tests = ms_plot_list_tests(plot), *settings = NULL, *title = NULL;
    g_autoptr(GPtrArray) shared = ms_texts_new();

    MS_EACH_IN (const GArray, words, survey->words)
        MS_EACH (MsWord, word, words)
            if (is_shared(survey, word) && !g_str_equal(word->title, tests))
                ms_texts_take_distinct(shared, ms_one_line(word->title));
    settings = ms_texts_join(shared, ", ");
    title = join_parts(ms_words_include(settings, tests) ? NULL : tests, settings);
    if (!first->series->y_unit || !ms_run_is_imported(first->run))
        return g_steal_pointer(&title);
    /* Translators: as in “Latency by CPU node and memory node”. */
    return g_strdup_printf(_("%1$s by %2$s and %3$s"), title, first->series->y_unit,
                           first->series->x_unit);
}

void ms_plot_name_by_machines(MsPlot *plot, const GPtrArray *machines, gboolean gives_title)
{
    g_auto(Survey) survey = survey_plot(plot, machines, gives_title);

    if (!gives_title) {
        name_runs(&survey, plot);
        return;
    }
    name_each_curve(&survey, plot);
    g_free(plot->title);
    plot->title = make_title(&survey, plot);
}

void ms_plot_name_curves(MsPlot *plot)
{
    g_autoptr(GPtrArray) runs = list_runs(plot), machines = ms_machines_of_runs(runs);

    if (runs->len > 0)
        ms_plot_name_by_machines(plot, machines, FALSE);
}
