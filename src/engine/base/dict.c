#include "engine/base/dict.h"

GVariant *ms_dict_new(void)
{
    return g_variant_ref_sink(g_variant_new("a{sv}", NULL));
}

void ms_dict_replace(GVariant **dict, GVariant *replacement)
{
    g_variant_unref(*dict);
    *dict = g_variant_take_ref(replacement);
}

gboolean ms_dict_entry(GVariant *dict, gsize index, MsEntry *entry)
{
    g_autoptr(GVariant) pair =
        index < g_variant_n_children(dict) ? g_variant_get_child_value(dict, index) : NULL;
    g_autoptr(GVariant) boxed = pair ? g_variant_get_child_value(pair, 1) : NULL;

    g_clear_pointer(&entry->held_key, g_variant_unref);
    g_clear_pointer(&entry->value, g_variant_unref);
    if (!pair)
        return FALSE;
    entry->held_key = g_variant_get_child_value(pair, 0);
    entry->key = g_variant_get_string(entry->held_key, NULL);
    entry->value = g_variant_get_variant(boxed);
    return TRUE;
}

void ms_dict_set(GVariant **dict, const char *key, GVariant *value)
{
    GVariantBuilder builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
    gboolean replaced = FALSE;
    MsEntry old = {0};

    for (gsize i = 0; ms_dict_entry(*dict, i, &old); i++) {
        gboolean matches = !replaced && g_str_equal(old.key, key);

        g_variant_builder_add(&builder, "{sv}", old.key, matches ? value : old.value);
        replaced |= matches;
    }
    if (!replaced)
        g_variant_builder_add(&builder, "{sv}", key, value);
    ms_dict_replace(dict, g_variant_builder_end(&builder));
}

void ms_dict_remove(GVariant **dict, const char *key)
{
    GVariant *rest = ms_dict_new();
    MsEntry entry = {0};

    for (gsize i = 0; ms_dict_entry(*dict, i, &entry); i++)
        if (!g_str_equal(entry.key, key))
            ms_dict_set(&rest, entry.key, entry.value);
    ms_dict_replace(dict, rest);
}

void ms_dict_set_text(GVariant **dict, const char *key, const char *text)
{
    if (text && *text)
        ms_dict_set(dict, key, g_variant_new_take_string(g_utf8_make_valid(text, -1)));
}

void ms_dict_set_count(GVariant **dict, const char *key, guint64 count)
{
    ms_dict_set(dict, key, g_variant_new_int64((gint64)MIN(count, G_MAXINT64)));
}

gboolean ms_value_is_number(GVariant *value)
{
    return g_variant_is_of_type(value, G_VARIANT_TYPE_INT64) ||
           g_variant_is_of_type(value, G_VARIANT_TYPE_DOUBLE);
}

double ms_value_number(GVariant *value)
{
    if (value && g_variant_is_of_type(value, G_VARIANT_TYPE_INT64))
        return (double)g_variant_get_int64(value);
    return value && g_variant_is_of_type(value, G_VARIANT_TYPE_DOUBLE) ? g_variant_get_double(value)
                                                                       : 0;
}

/* g_variant_lookup() would flatten the dictionary first. */
const char *ms_dict_text(GVariant *dict, const char *key, const char *otherwise)
{
    g_autoptr(GVariant) value = g_variant_lookup_value(dict, key, G_VARIANT_TYPE_STRING);

    return value ? g_intern_string(g_variant_get_string(value, NULL)) : otherwise;
}

double ms_dict_number(GVariant *dict, const char *key)
{
    g_autoptr(GVariant) value = g_variant_lookup_value(dict, key, NULL);

    return ms_value_number(value);
}

GVariant *ms_dict_child(GVariant *dict, const char *key)
{
    GVariant *child = g_variant_lookup_value(dict, key, G_VARIANT_TYPE_VARDICT);

    return child ? child : ms_dict_new();
}

GVariant *ms_list_get(GVariant *list, gsize index)
{
    g_autoptr(GVariant) boxed = g_variant_get_child_value(list, index);

    return g_variant_get_variant(boxed);
}

GVariant *ms_list_new(const GPtrArray *values)
{
    GVariantBuilder builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("av"));

    for (guint i = 0; i < values->len; i++)
        g_variant_builder_add(&builder, "v", values->pdata[i]);
    return g_variant_builder_end(&builder);
}

GPtrArray *ms_values_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
}

void ms_dict_set_indices(GVariant **dict, const char *key, const GArray *indices)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new();

    for (guint i = 0; i < indices->len; i++)
        g_ptr_array_add(list, g_variant_new_int64(g_array_index(indices, guint, i)));
    ms_dict_set(dict, key, ms_list_new(list));
}

GArray *ms_dict_indices(GVariant *dict, const char *key)
{
    g_autoptr(GVariant) list = g_variant_lookup_value(dict, key, G_VARIANT_TYPE("av"));
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(guint));

    for (gsize i = 0; list && i < g_variant_n_children(list); i++) {
        g_autoptr(GVariant) item = ms_list_get(list, i);
        guint index = (guint)CLAMP(ms_value_number(item), 0, G_MAXINT);

        g_array_append_val(indices, index);
    }
    return indices;
}
