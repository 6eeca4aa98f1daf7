#include "plot/chart-words.h"

#include "engine/assess/figures.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/model/resolved.h"
#include "engine/suites/picking.h"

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

/* One without a key, as from CSV, takes that of its namesake in another run. */
static const char *find_series_key(const MsCurve *curve, const GPtrArray *machines)
{
    if (curve->series->key || ms_run_is_imported(curve->run))
        return curve->series->key ? curve->series->key : curve->series->label;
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
    const MsDevice *gpu = run->machine->device;
    GArray *words = g_array_new(FALSE, FALSE, sizeof(MsWord));

    g_array_set_clear_func(words, clear_word);
    if (run->series->len > 1)
        add_word(words, curve->series->label, find_series_key(curve, machines));
    if (options)
        add_options(words, run, options);
    else if (!ms_run_is_imported(run))
        add_word(words, run->label, run->label);
    /* Machines are compared by their main GPUs, whatever numbers those have. */
    if (gpu && machines->len > 1 &&
        gpu->index != ms_machines_find(machines, run)->main_gpu->index) {
        g_autofree char *title = ms_run_number_gpu(run);
        g_autofree char *key = g_strdup_printf("gpu %d", ms_run_device_index(run));

        add_word(words, title, key);
    }
    return words;
}

char *ms_run_number_gpu(const MsRun *run)
{
    return g_strdup_printf(_("GPU %d"), ms_run_device_index(run));
}

gboolean ms_words_include(const char *text, const char *part)
{
    gsize length = strlen(part);

    for (const char *at = text; *at; at++)
        if ((at == text || !g_ascii_isalnum(at[-1])) &&
            g_ascii_strncasecmp(at, part, length) == 0 && !g_ascii_isalnum(at[length]))
            return TRUE;
    return FALSE;
}
