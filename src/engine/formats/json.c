#include "engine/formats/json.h"

#include "engine/base/dict.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

#define DEEPEST_NESTING 64

static gboolean refuse_nesting(GError **error)
{
    return ms_fail(error, MS_ERROR_BAD_FILE, _("it is nested more than %d deep"), DEEPEST_NESTING);
}

/* A text that ends within a word or a number is reported as if that were misspelt. */
static gboolean explain(const json_error_t *cause, gsize length, GError **error)
{
    enum json_error_code code = json_error_code(cause);
    g_autofree char *words = g_utf8_make_valid(cause->text, -1);

    if (code == json_error_stack_overflow)
        return refuse_nesting(error);
    if (code == json_error_duplicate_key)
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("an object has the same key twice, so that one value hides the other; get "
                         "an unedited copy"));
    if (code == json_error_end_of_input_expected)
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("more follows the end of its JSON, as in joined files or JSON lines; keep "
                         "each result in a file of its own, and merge them with “memscope-cli show "
                         "FILE... -o all.json”"));
    if (code == json_error_premature_end_of_input || (gsize)cause->position >= length)
        return ms_fail(error, MS_ERROR_BAD_FILE, _("it is cut short; get a complete copy"));
    return ms_fail(error, MS_ERROR_BAD_FILE, _("it is not valid JSON (line %d: %s)"), cause->line,
                   words);
}

static gboolean nests_deeper(json_t *json, int levels)
{
    const char *key;
    json_t *child;

    if (levels == 0)
        return json_is_object(json) || json_is_array(json);
    for (gsize i = 0; i < json_array_size(json); i++)
        if (nests_deeper(json_array_get(json, i), levels - 1))
            return TRUE;
    json_object_foreach (json, key, child)
        if (nests_deeper(child, levels - 1))
            return TRUE;
    return FALSE;
}

json_t *ms_json_parse_object(const char *text, gsize length, GError **error)
{
    json_error_t cause;
    g_autoptr(json_t) root =
        json_loadb(text, length, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &cause);

    if (!root)
        explain(&cause, length, error);
    else if (nests_deeper(root, DEEPEST_NESTING))
        refuse_nesting(error);
    else if (!json_is_object(root))
        g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE, _("it is JSON, but not a Memscope result"));
    else
        return g_steal_pointer(&root);
    return NULL;
}

const char *ms_json_text(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : otherwise;
}

double ms_json_number(const json_t *object, const char *key, double otherwise)
{
    const json_t *member = json_object_get(object, key);

    return json_is_number(member) ? json_number_value(member) : otherwise;
}

json_t *ms_json_child(const json_t *object, const char *key)
{
    json_t *member = json_object_get(object, key);

    return json_is_object(member) ? member : NULL;
}

void ms_json_set_text(json_t *object, const char *key, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

    if (valid)
        json_object_set_new(object, key, json_string(valid));
}

static GVariant *to_value(json_t *json);

static GVariant *members_to_value(json_t *object)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    const char *key;
    json_t *child;

    json_object_foreach (object, key, child)
        g_ptr_array_add(entries, g_variant_new_dict_entry(g_variant_new_string(key),
                                                          g_variant_new_variant(to_value(child))));
    return g_variant_new_array(G_VARIANT_TYPE("{sv}"), (GVariant **)entries->pdata, entries->len);
}

static GVariant *items_to_value(json_t *array)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    for (gsize i = 0; i < json_array_size(array); i++)
        g_ptr_array_add(items, to_value(json_array_get(array, i)));
    return ms_list_new(items);
}

/* Floating. */
static GVariant *to_value(json_t *json)
{
    switch (json_typeof(json)) {
    case JSON_OBJECT:
        return members_to_value(json);
    case JSON_ARRAY:
        return items_to_value(json);
    case JSON_STRING:
        return g_variant_new_string(json_string_value(json));
    case JSON_INTEGER:
        return g_variant_new_int64(json_integer_value(json));
    case JSON_REAL:
        return g_variant_new_double(json_real_value(json));
    case JSON_NULL:
        return g_variant_new_maybe(G_VARIANT_TYPE_VARIANT, NULL);
    default:
        return g_variant_new_boolean(json_is_true(json));
    }
}

GVariant *ms_json_to_dict(json_t *object)
{
    return g_variant_ref_sink(members_to_value(object));
}

gpointer ms_json_to_record(const MsRecordType *type, json_t *object)
{
    g_autoptr(GVariant) dict = ms_json_to_dict(object);

    return ms_record_from_dict(type, dict);
}

static json_t *from_child(GVariant *container, gsize index)
{
    g_autoptr(GVariant) child = g_variant_get_child_value(container, index);

    return ms_json_from_value(child);
}

static json_t *from_array(GVariant *array)
{
    gboolean is_dict = g_variant_is_of_type(array, G_VARIANT_TYPE_DICTIONARY);
    json_t *json = is_dict ? json_object() : json_array();

    for (gsize i = 0; i < g_variant_n_children(array); i++) {
        g_autoptr(GVariant) item = g_variant_get_child_value(array, i);
        g_autoptr(GVariant) key = is_dict ? g_variant_get_child_value(item, 0) : NULL;

        if (key)
            json_object_set_new(json, g_variant_get_string(key, NULL), from_child(item, 1));
        else
            json_array_append_new(json, ms_json_from_value(item));
    }
    return json;
}

json_t *ms_json_from_value(GVariant *value)
{
    switch (g_variant_classify(value)) {
    case G_VARIANT_CLASS_ARRAY:
        return from_array(value);
    case G_VARIANT_CLASS_VARIANT:
        return from_child(value, 0);
    case G_VARIANT_CLASS_STRING:
        return json_string(g_variant_get_string(value, NULL));
    case G_VARIANT_CLASS_INT64:
        return json_integer(g_variant_get_int64(value));
    case G_VARIANT_CLASS_DOUBLE:
        return json_real(g_variant_get_double(value));
    case G_VARIANT_CLASS_BOOLEAN:
        return json_boolean(g_variant_get_boolean(value));
    default:
        g_warn_if_fail(g_variant_is_of_type(value, G_VARIANT_TYPE_MAYBE));
        return json_null();
    }
}

json_t *ms_json_take_value(GVariant *value)
{
    g_autoptr(GVariant) sunk = g_variant_ref_sink(value);

    return ms_json_from_value(sunk);
}

static int append_piece(const char *piece, size_t size, void *out)
{
    g_string_append_len(out, piece, (gssize)size);
    return 0;
}

/* A piece is whole characters. JSON lets those controls stand that lie above the space. */
static int append_printable_piece(const char *piece, size_t size, void *out)
{
    for (const char *at = piece; at < piece + size; at = g_utf8_next_char(at)) {
        if ((guchar)*at < 0x7f)
            g_string_append_c(out, *at);
        else if (ms_is_control(g_utf8_get_char(at)))
            g_string_append_printf(out, "\\u%04x", g_utf8_get_char(at));
        else
            g_string_append_unichar(out, g_utf8_get_char(at));
    }
    return 0;
}

void ms_json_append(GString *out, const json_t *json)
{
    json_dump_callback(json, append_piece, out, JSON_COMPACT | JSON_ENCODE_ANY);
}

char *ms_json_to_text(const json_t *json, gboolean pretty)
{
    GString *out = g_string_new(NULL);

    json_dump_callback(json, append_printable_piece, out,
                       JSON_ENCODE_ANY | (pretty ? JSON_INDENT(2) : JSON_COMPACT));
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}

char *ms_dict_to_json(GVariant *dict, gboolean pretty)
{
    g_autoptr(json_t) json = ms_json_from_value(dict);

    return ms_json_to_text(json, pretty);
}
