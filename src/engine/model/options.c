#include "engine/model/options.h"

#include "engine/base/dict.h"
#include "engine/base/error.h"

#include <glib/gi18n.h>

static guint count_options(const MsOptionSet *set)
{
    guint count = 0;

    while (set->options[count])
        count++;
    return count;
}

void ms_options_reset(MsOptions *options)
{
    for (guint i = 0; options->set.options[i]; i++) {
        const MsOption *option = options->set.options[i];

        g_clear_pointer(&options->values[i], g_variant_unref);
        options->values[i] = ms_option_parse(option, option->fallback, NULL);
        if (!options->values[i])
            g_critical("%s declares an invalid default for %s", options->set.name, option->name);
    }
}

MsOptions *ms_options_new_for_set(const MsOptionSet *set)
{
    MsOptions *options = g_new(MsOptions, 1);

    *options = (MsOptions){NULL, *set, .values = g_new0(GVariant *, count_options(set))};
    ms_options_reset(options);
    return options;
}

MsOptions *ms_options_new(const MsTest *test)
{
    MsOptions *options = ms_options_new_for_set(&(MsOptionSet){test->id, test->options});

    options->test = test;
    return options;
}

MsOptions *ms_options_copy(const MsOptions *options)
{
    MsOptions *copy = g_memdup2(options, sizeof *options);

    copy->values = g_new(GVariant *, count_options(&options->set));
    for (guint i = 0; options->set.options[i]; i++)
        copy->values[i] = g_variant_ref(options->values[i]);
    return copy;
}

void ms_options_free(MsOptions *options)
{
    for (guint i = 0; options->set.options[i]; i++)
        g_variant_unref(options->values[i]);
    g_free(options->values);
    g_free(options);
}

/* The index of the list's closing NULL if there is no such option. */
static guint index_of(const MsOptions *options, const char *name)
{
    guint index = 0;

    while (options->set.options[index] && !g_str_equal(options->set.options[index]->name, name))
        index++;
    return index;
}

const MsOption *ms_options_find(const MsOptions *options, const char *name)
{
    return options->set.options[index_of(options, name)];
}

GVariant *ms_options_value(const MsOptions *options, const char *name)
{
    guint index = index_of(options, name);

    return options->set.options[index] ? options->values[index] : NULL;
}

static GVariant *find_value_of_type(const MsOptions *options, const char *name, const char *type)
{
    GVariant *value = ms_options_value(options, name);

    return value && g_variant_is_of_type(value, G_VARIANT_TYPE(type)) ? value : NULL;
}

gboolean ms_options_set(MsOptions *options, const char *name, const char *text, GError **error)
{
    guint index = index_of(options, name);
    GVariant *value;

    if (!options->set.options[index])
        return ms_fail(error, MS_ERROR_USAGE, _("%s has no option “%s”"), options->set.name, name);
    value = ms_option_parse(options->set.options[index], text, error);
    if (!value)
        return FALSE;
    g_variant_unref(options->values[index]);
    options->values[index] = value;
    return TRUE;
}

gboolean ms_options_set_all(MsOptions *options, const char *name, char *const *texts,
                            GError **error)
{
    guint index = index_of(options, name);
    g_autoptr(GPtrArray) values = ms_values_new();

    for (; *texts; texts++) {
        GVariant *value = ms_option_parse(options->set.options[index], *texts, error);

        if (!value)
            return FALSE;
        g_ptr_array_add(values, value);
    }
    g_variant_unref(options->values[index]);
    options->values[index] = g_variant_ref_sink(ms_list_new(values));
    return TRUE;
}

gboolean ms_options_load(MsOptions *options, GVariant *stored)
{
    gboolean all_valid = TRUE;
    MsEntry entry = {0};

    for (gsize i = 0; ms_dict_entry(stored, i, &entry); i++) {
        guint index = index_of(options, entry.key);
        const MsOption *option = options->set.options[index];
        g_autofree char *text = option && !g_variant_equal(entry.value, options->values[index])
                                    ? ms_option_format(option, entry.value)
                                    : NULL;

        if (text && !ms_options_set(options, option->name, text, NULL))
            all_valid = FALSE;
    }
    return all_valid;
}

GVariant *ms_options_to_dict(const MsOptions *options)
{
    GVariantBuilder builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);

    for (guint i = 0; options->set.options[i]; i++)
        g_variant_builder_add(&builder, "{sv}", options->set.options[i]->name, options->values[i]);
    return g_variant_ref_sink(g_variant_builder_end(&builder));
}

gboolean ms_options_check(const MsOptions *options, GError **error)
{
    const MsTest *test = options->test;

    if (test && !ms_test_is_available(test, error))
        return FALSE;
    for (const MsOption *const *option = options->set.options; *option; option++)
        if ((*option)->check_choice &&
            !(*option)->check_choice(options, ms_options_choice(options, (*option)->name), error))
            return FALSE;
    return !test || !test->check || test->check(options, error);
}

char *ms_options_format(const MsOptions *options, const char *name)
{
    return ms_option_format(ms_options_find(options, name), ms_options_value(options, name));
}

guint ms_options_choice(const MsOptions *options, const char *name)
{
    const MsChoice *choices = ms_options_find(options, name)->choices;
    const char *value = g_variant_get_string(ms_options_value(options, name), NULL);
    guint index = 0;

    while (!g_str_equal(choices[index].value, value))
        index++;
    return index;
}

const char *ms_options_choice_title(const MsOptions *options, const char *name)
{
    return _(ms_options_find(options, name)->choices[ms_options_choice(options, name)].title);
}

guint64 ms_options_number(const MsOptions *options, const char *name, guint64 otherwise)
{
    GVariant *value = find_value_of_type(options, name, "x");

    return value ? (guint64)g_variant_get_int64(value) : otherwise;
}

double ms_options_seconds(const MsOptions *options, const char *name, double otherwise)
{
    GVariant *value = find_value_of_type(options, name, "d");

    return value ? g_variant_get_double(value) : otherwise;
}

const char *ms_options_text(const MsOptions *options, const char *name)
{
    GVariant *value = find_value_of_type(options, name, "s");
    const char *text = value ? g_variant_get_string(value, NULL) : NULL;

    return text && g_strcmp0(text, ms_options_find(options, name)->keyword) != 0 ? text : NULL;
}

gboolean ms_options_flag(const MsOptions *options, const char *name)
{
    GVariant *value = find_value_of_type(options, name, "b");

    return value && g_variant_get_boolean(value);
}

GStrv ms_options_texts(const MsOptions *options, const char *name)
{
    GVariant *list = find_value_of_type(options, name, "av");
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();

    for (gsize i = 0; list && i < g_variant_n_children(list); i++) {
        g_autoptr(GVariant) item = NULL;

        g_variant_get_child(list, i, "v", &item);
        if (*g_variant_get_string(item, NULL))
            g_strv_builder_add(texts, g_variant_get_string(item, NULL));
    }
    return g_strv_builder_end(texts);
}

GArray *ms_options_sizes(const MsOptions *options, const char *name)
{
    GVariant *list = find_value_of_type(options, name, "av");
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(guint64));

    for (gsize i = 0; list && i < g_variant_n_children(list); i++) {
        g_autoptr(GVariant) item = NULL;
        guint64 size;

        g_variant_get_child(list, i, "v", &item);
        size = (guint64)g_variant_get_int64(item);
        g_array_append_val(sizes, size);
    }
    return sizes;
}

gboolean ms_options_is_default(const MsOptions *options, const char *name)
{
    const MsOption *option = ms_options_find(options, name);
    g_autoptr(GVariant) fallback = ms_option_parse(option, option->fallback, NULL);

    return g_variant_equal(ms_options_value(options, name), fallback);
}
