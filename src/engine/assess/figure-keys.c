#include "engine/assess/figure-keys.h"

#include "engine/assess/figures.h"
#include "engine/base/dict.h"
#include "engine/base/text.h"

#define CACHE "l[0-4]|l1\\.5|l2-far|infinity-cache|cache"
#define CPU_PLACE "(" CACHE "|ram|at-[\\d.]+[kmgt]?)"
#define GPU_PLACE "(" CPU_PLACE "|memory)"

/* "latency", the value of the option that names its figures, or every value for "all". */
static char *spell_measures(const MsOptions *options)
{
    const MsOption *option = ms_options_find(options, options->test->figure_name);
    const char *value =
        option ? ms_options_text(options, option->name) : options->test->figure_name;
    GString *measures = g_string_new(NULL);

    if (!option || !g_str_equal(value, "all"))
        g_string_append(measures, value);
    else
        for (const MsChoice *choice = option->choices; choice->value; choice++)
            if (!g_str_equal(choice->value, value))
                ms_join(measures, "|", choice->value);
    return g_string_free(measures, FALSE);
}

/* Takes `start`, a regular expression for all of the key but what the run's options add. */
static gboolean gives(const MsRun *run, char *start, const char *key)
{
    g_autofree char *taken = start, *ending = ms_run_spell_key_ending(run);
    g_autofree char *literal = g_regex_escape_string(ending, -1);
    g_autofree char *pattern = g_strdup_printf("^(%s)%s(\\.\\d+)?$", taken, literal);

    return ms_matches(pattern, key);
}

static MsFigureKind foresee_named(const MsRun *run, const MsOptions *options, const char *key)
{
    g_autofree char *measures = spell_measures(options);
    MsPart part = ms_run_part(run);
    g_autoptr(GString) bare = g_string_new(key);
    const char *place = part == MS_PART_LINK  ? "link(\\." GPU_PLACE ")?"
                        : part == MS_PART_GPU ? "gpu\\." GPU_PLACE
                                              : CPU_PLACE;

    if (part == MS_PART_LINK && !g_string_replace(bare, ".together", "", 1))
        g_string_replace(bare, ".total", "", 1);
    if (!gives(run, g_strdup_printf("%s\\.(%s)", place, measures), bare->str))
        return (MsFigureKind){0};
    return (MsFigureKind){options->test->value.unit,
                          ms_matches("^(" CACHE ")\\.", key) ? MS_PART_CPU : part};
}

MsFigureKind ms_options_foresee_figure(const MsOptions *options, const char *key)
{
    const MsTest *test = options->test;
    const MsFigureKeys plain[] = {{.keys = test->hierarchy ? GPU_PLACE : "main"}, {0}};
    g_autoptr(MsRun) run = ms_run_new(test->id);

    if (test->shape == MS_SHAPE_VERDICT && !test->figure_keys)
        return (MsFigureKind){0};
    ms_dict_replace(&run->options, ms_options_to_dict(options));
    if (test->figure_name)
        return foresee_named(run, options, key);
    for (const MsFigureKeys *each = test->figure_keys ? test->figure_keys : plain; each->keys;
         each++)
        if (gives(run, g_strdup_printf("%s\\.(%s)", test->id, each->keys), key) ||
            (test->has_nodes &&
             gives(run, g_strdup_printf("ram\\.(%s)" MS_KEY_OF_NODE "\\d+", each->keys), key)))
            return (MsFigureKind){each->unit ? each->unit : test->value.unit, ms_run_part(run)};
    return (MsFigureKind){0};
}

/* The reverse of how a key is spelt. A wrong guess only fails to give that key again. */
static void set_from_key(MsOptions *options, const MsOption *option, const char *key)
{
    g_autofree char *pattern = g_strdup_printf("\\.%s-([^.]+(\\.\\d+[kmgt])?)", option->name);
    g_autofree char *capitals = ms_find_group(pattern, key);
    g_autofree char *value = capitals ? g_ascii_strdown(capitals, -1) : NULL;

    if (value) {
        ms_options_set(options, option->name, value, NULL);
    } else if (option->crosses_link && g_str_has_prefix(key, "link.")) {
        ms_options_set(options, option->name, option->choices[1].value, NULL);
    } else if (options->test->figure_name && g_str_equal(option->name, "threads")) {
        ms_options_set(options, option->name, ms_matches("\\.one(\\.|$)", key) ? "1" : "all", NULL);
    } else if (g_strcmp0(option->name, options->test->figure_name) == 0) {
        g_auto(GStrv) words = g_strsplit(key, ".", -1);

        for (const MsChoice *choice = option->choices; choice->value; choice++)
            if (g_strv_contains((const char *const *)words, choice->value))
                ms_options_set(options, option->name, choice->value, NULL);
    }
}

MsFigureKind ms_tests_foresee_figure(const char *key)
{
    g_autofree char *lower = g_ascii_strdown(key, -1);
    MsFigureKind kind = {0};

    for (const MsTest *const *test = ms_tests(); *test && !kind.unit; test++) {
        g_autoptr(MsOptions) options = ms_options_new(*test);

        for (const MsOption *const *option = (*test)->options; *option; option++)
            if ((*option)->defining)
                set_from_key(options, *option, lower);
        kind = ms_options_foresee_figure(options, lower);
    }
    return kind;
}
