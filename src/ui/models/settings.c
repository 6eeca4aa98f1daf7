#include "ui/models/settings.h"

#include "config.h"
#include "engine/base/dict.h"
#include "engine/base/program.h"

static GSettingsSchemaSource *add_source(GSettingsSchemaSource *parent, const char *relative)
{
    g_autofree char *folder = ms_path_beside_program(relative);
    GSettingsSchemaSource *source =
        g_settings_schema_source_new_from_directory(folder, parent, FALSE, NULL);

    return source ? source : parent;
}

/* The schema lies beside the program in a build folder, and under its prefix once installed. */
static GSettings *open_settings(void)
{
    GSettingsSchemaSource *source = add_source(
        add_source(g_settings_schema_source_get_default(), "../share/glib-2.0/schemas"), ".");
    g_autoptr(GSettingsSchema) schema =
        source ? g_settings_schema_source_lookup(source, MS_APP_ID, TRUE) : NULL;

    if (!schema)
        g_message("The settings schema is not installed, so nothing will be remembered");
    return schema ? g_settings_new_full(schema, NULL, NULL) : NULL;
}

static GSettings *get_settings(void)
{
    static GSettings *settings;
    static gboolean opened;

    if (!opened)
        settings = open_settings();
    opened = TRUE;
    return settings;
}

void ms_settings_bind(const char *key, gpointer object, const char *property)
{
    if (get_settings())
        g_settings_bind(get_settings(), key, object, property, G_SETTINGS_BIND_DEFAULT);
}

static GVariant *load_all_options(void)
{
    return get_settings() ? g_settings_get_value(get_settings(), "options") : ms_dict_new();
}

void ms_settings_load_options(MsOptions *options)
{
    g_autoptr(GVariant) all = load_all_options();
    g_autoptr(GVariant) stored = ms_dict_child(all, options->set.name);

    ms_options_load(options, stored);
}

/* Defaults are left out, so that a later release's better ones apply. */
void ms_settings_save_options(const MsOptions *options)
{
    g_autoptr(GVariant) all = load_all_options();
    g_autoptr(GVariant) changed = ms_dict_new();

    for (const MsOption *const *option = options->set.options; *option; option++) {
        GVariant *value = ms_options_value(options, (*option)->name);

        if (!(*option)->fleeting && !ms_options_is_default(options, (*option)->name))
            ms_dict_set(&changed, (*option)->name, value);
    }
    ms_dict_set(&all, options->set.name, changed);
    if (get_settings())
        g_settings_set_value(get_settings(), "options", all);
}
