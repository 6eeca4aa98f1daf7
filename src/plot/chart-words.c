#include "plot/chart-words.h"

#include "engine/assess/figures.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/model/resolved.h"
#include "engine/report/run-words.h"
#include "engine/suites/picking.h"
#include "plot/picture.h"

#include <glib/gi18n.h>

static void clear_word(gpointer word)
{
    g_free(((MsWord *)word)->title);
    g_free(((MsWord *)word)->key);
}

static void add_word(GArray *words, const char *title, const char *key)
{
    g_array_append_vals(words, &(MsWord){g_strdup(title), g_strdup(key)}, 1);
}

static void add_setting(GArray *words, const MsRun *run, const MsOptions *options,
                        const MsOption *option, const char *value)
{
    g_autofree char *told = ms_option_describe(option, value), *title = NULL, *key = NULL;

    if (option->choices) {
        /* Translators: a choice and the name of its flag, as in “Small pages”. */
        title = g_strdup_printf(_("%1$s %2$s"), ms_options_choice_title(options, option->name),
                                option->name);
        key = g_strjoin(" ", value, option->name, NULL);
    } else if (g_strcmp0(value, ms_run_core_kind(run)) == 0) {
        title = ms_core_kind_title(value);
        key = g_strconcat(value, " cores", NULL);
    } else {
        title = g_strjoin(" ", _(option->title), told, NULL);
        key = g_strjoin(" ", option->name, value, NULL);
    }
    add_word(words, title, key);
}

/* Defaults go without saying, but for the option that names a test's figures and the cores that
 * share in that. */
static void add_options(GArray *words, const MsRun *run, const MsOptions *options)
{
    const char *figure_name = options->test->figure_name;
    gboolean has_variants = figure_name && ms_options_find(options, figure_name);

    for (const MsOption *const *each = options->set.options; *each; each++) {
        const MsOption *option = *each;
        g_autofree char *value = ms_options_format(options, option->name);
        gboolean is_usual = ms_options_is_default(options, option->name);
        gboolean counts_cores = g_str_equal(option->name, "threads") && (has_variants || !is_usual);

        if (!option->defining || option->names_devices)
            continue;
        if (g_strcmp0(option->name, figure_name) == 0) {
            if (run->series->len == 1)
                add_word(words, ms_options_choice_title(options, option->name), value);
        } else if (counts_cores && g_str_equal(value, "all")) {
            add_word(words, _("all cores"), "all cores");
        } else if (counts_cores && g_str_equal(value, "1")) {
            add_word(words, _("one core"), "one core");
        } else if (!is_usual) {
            add_setting(words, run, options, option, value);
        }
    }
}

/* A card comes before the graphics in the processor, whatever their indices. */
static guint find_gpu_place(const MsNamedMachine *machine, const MsDevice *device)
{
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_int64_hash, g_int64_equal);

    MS_EACH_IN (const MsRun, run, machine->runs) {
        MsDevice *other = run->machine->device;

        if (other && (ms_device_class(other) == ms_device_class(device)
                          ? other->index < device->index
                          : ms_device_class(other) < ms_device_class(device)))
            g_hash_table_add(earlier, &other->index);
    }
    return g_hash_table_size(earlier);
}

gboolean ms_machine_has_several_gpus(const MsNamedMachine *machine)
{
    MS_EACH_IN (const MsRun, run, machine->runs)
        if (run->machine->device && find_gpu_place(machine, run->machine->device) > 0)
            return TRUE;
    return FALSE;
}

/* One without a key, as from CSV, takes that of its namesake in another run. */
static const char *find_series_key(const MsCurve *curve, const GPtrArray *machines)
{
    if (curve->series->key)
        return curve->series->key;
    MS_EACH_IN (const MsNamedMachine, machine, machines)
        MS_EACH_IN (const MsRun, run, machine->runs)
            MS_EACH_IN (const MsSeries, other, run->series)
                if (other->key && g_str_equal(run->test, curve->run->test) &&
                    g_str_equal(other->label, curve->series->label))
                    return other->key;
    return curve->series->label;
}

GArray *ms_curve_list_words(const MsCurve *curve, const GPtrArray *machines)
{
    const MsRun *run = curve->run;
    g_autoptr(MsOptions) options = ms_run_recall_options(run);
    guint place = run->machine->device && machines->len > 1
                      ? find_gpu_place(ms_machines_find(machines, run), run->machine->device)
                      : 0;
    g_autofree char *gpu = g_strdup_printf(_("GPU no. %u"), place + 1);
    g_autofree char *gpu_key = g_strdup_printf("gpu %u", place + 1);
    GArray *words = g_array_new(FALSE, FALSE, sizeof(MsWord));

    g_array_set_clear_func(words, clear_word);
    if (run->series->len > 1)
        add_word(words, curve->series->label, find_series_key(curve, machines));
    if (options)
        add_options(words, run, options);
    else if (!ms_run_is_imported(run))
        add_word(words, run->label, run->label);
    if (place > 0)
        add_word(words, gpu, gpu_key);
    return words;
}

/* Another tool's curve says nothing of its settings, and so agrees with any. */
static gboolean is_shared(const MsPlot *plot, const GPtrArray *lists, const char *key)
{
    gboolean has_test = FALSE;

    MS_EACH (MsCurve, curve, plot->curves)
        has_test |= !ms_run_is_imported(curve->run);
    for (guint i = 0; i < lists->len; i++) {
        gboolean has_it = FALSE;

        MS_EACH (MsWord, word, (const GArray *)lists->pdata[i])
            has_it |= g_str_equal(word->key, key);
        if (!has_it && !(has_test && ms_run_is_imported(ms_plot_curve(plot, i)->run)))
            return FALSE;
    }
    return TRUE;
}

/* Its name is left to the line under the title, if all have the same. */
static char *number_gpu(const MsPlot *plot, const MsRun *run)
{
    g_autofree char *name = ms_run_name_hardware(run);

    MS_EACH (MsCurve, curve, plot->curves) {
        g_autofree char *other = ms_run_name_hardware(curve->run);

        if (!g_str_equal(name, other))
            return g_strdup_printf(_("Device %d: %s"), ms_run_device_index(run), name);
    }
    return g_strdup_printf(_("Device %d"), ms_run_device_index(run));
}

/* Where it says which machine is meant, a GPU's name is what a reader wants to see. */
static gboolean gpu_tells_machine(const MsPlot *plot, const MsCurve *curve,
                                  const GPtrArray *machines)
{
    const MsNamedMachine *machine = ms_machines_find(machines, curve->run);
    const MsDevice *device = curve->run->machine->device;

    if (!device || !device->name || machine->has_label)
        return FALSE;
    MS_EACH (MsCurve, other, plot->curves)
        if (other->run->machine->device &&
            g_strcmp0(other->run->machine->device->name, device->name) == 0 &&
            ms_machines_find(machines, other->run) != machine)
            return FALSE;
    return TRUE;
}

static char *name_owner(const MsPlot *plot, const MsCurve *curve, const GPtrArray *machines)
{
    const MsNamedMachine *machine = ms_machines_find(machines, curve->run);

    if (machines->len == 1 && curve->run->machine->device && ms_machine_has_several_gpus(machine))
        return number_gpu(plot, curve->run);
    return gpu_tells_machine(plot, curve, machines) ? ms_run_name_hardware(curve->run)
                                                    : g_strdup(machine->name);
}

static gboolean shows_other_test(const MsPlot *plot, const MsRun *run)
{
    MS_EACH (MsCurve, curve, plot->curves)
        if (!ms_run_is_imported(curve->run) && !g_str_equal(curve->run->test, run->test))
            return TRUE;
    return FALSE;
}

static char *name_curve(const MsPlot *plot, guint index, const GPtrArray *lists,
                        const GPtrArray *owners)
{
    const MsRun *run = ms_plot_curve(plot, index)->run;
    const MsTest *test = ms_run_find_test(run);
    g_autoptr(GString) rest =
        g_string_new(test && shows_other_test(plot, run) ? _(test->title) : "");
    gboolean shares_owner = TRUE;

    MS_EACH (MsWord, word, (const GArray *)lists->pdata[index])
        if (!is_shared(plot, lists, word->key))
            ms_join(rest, ", ", word->title);
    MS_EACH_IN (const char, owner, owners)
        shares_owner &= g_str_equal(owner, owners->pdata[index]);
    return ms_join_all(
        ": ", (const char *[]){shares_owner && rest->len ? NULL : owners->pdata[index], rest->str},
        2);
}

/* A machine may have measured the same thing twice. */
static char *tell_from_namesakes(const MsRun *run, const char *name, const GPtrArray *names)
{
    g_autofree char *start = ms_run_format_start(run, "%F %T");
    guint count = 0;

    MS_EACH_IN (const char, other, names)
        count += g_str_equal(other, name);
    return ms_join_all(", ", (const char *[]){name, count > 1 ? start : NULL}, 2);
}

static char *make_title(const MsPlot *plot, const GPtrArray *lists)
{
    g_autofree char *tests = ms_plot_list_tests(plot), *settings = NULL;
    g_autoptr(GPtrArray) shared = ms_texts_new();
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);

    MS_EACH_IN (const GArray, words, lists)
        MS_EACH (MsWord, word, words)
            if (g_hash_table_add(keys, word->key) && is_shared(plot, lists, word->key) &&
                !g_str_equal(word->title, tests))
                ms_texts_take_distinct(shared, ms_one_line(word->title));
    settings = ms_texts_join(shared, ", ");
    return ms_join_all(": ", (const char *[]){tests, settings}, 2);
}

void ms_plot_name_by_machines(MsPlot *plot, const GPtrArray *machines)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) owners = ms_texts_new(), names = ms_texts_new();

    MS_EACH (MsCurve, curve, plot->curves) {
        g_ptr_array_add(lists, ms_curve_list_words(curve, machines));
        g_ptr_array_add(owners, name_owner(plot, curve, machines));
    }
    for (guint i = 0; i < plot->curves->len; i++)
        g_ptr_array_add(names, name_curve(plot, i, lists, owners));
    for (guint i = 0; i < plot->curves->len; i++) {
        MsCurve *curve = &g_array_index(plot->curves, MsCurve, i);

        g_free(curve->name);
        g_free(curve->run_name);
        curve->name = tell_from_namesakes(curve->run, names->pdata[i], names);
        curve->run_name = g_strdup(curve->name);
    }
    g_free(plot->title);
    plot->title = make_title(plot, lists);
}
