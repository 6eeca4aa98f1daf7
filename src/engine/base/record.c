#include "engine/base/record.h"

#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

#define AT(Type, record, field) G_STRUCT_MEMBER(Type, record, (field)->offset)

static const MsField *fields_of(gconstpointer record)
{
    return ((const MsRecord *)record)->type->fields;
}

static const MsField *find_field(gconstpointer record, const char *key)
{
    for (const MsField *field = fields_of(record); field->key; field++)
        if (g_str_equal(field->key, key))
            return field;
    return NULL;
}

static guint64 bit_of(gconstpointer record, const MsField *field)
{
    return G_GUINT64_CONSTANT(1) << (field - fields_of(record));
}

gpointer ms_record_new(const MsRecordType *type)
{
    MsRecord *record = g_malloc0(type->size);

    record->type = type;
    for (const MsField *field = type->fields; field->key; field++) {
        if (field->kind == MS_FIELD_COUNTS)
            AT(GArray *, record, field) = g_array_new(FALSE, FALSE, sizeof(guint64));
        else if (field->kind == MS_FIELD_RECORDS)
            AT(GPtrArray *, record, field) = ms_records_new();
    }
    return record;
}

static void clear_field(gpointer record, const MsField *field)
{
    if (field->kind == MS_FIELD_TEXT)
        g_clear_pointer(&AT(char *, record, field), g_free);
    else if (field->kind == MS_FIELD_RECORD)
        g_clear_pointer(&AT(gpointer, record, field), ms_record_free);
    else if (field->kind == MS_FIELD_COUNTS)
        g_array_unref(AT(GArray *, record, field));
    else if (field->kind == MS_FIELD_RECORDS)
        g_ptr_array_unref(AT(GPtrArray *, record, field));
}

void ms_record_free(gpointer record)
{
    for (const MsField *field = fields_of(record); field->key; field++)
        clear_field(record, field);
    g_clear_pointer(&((MsRecord *)record)->unknown, g_variant_unref);
    g_free(record);
}

GPtrArray *ms_records_new(void)
{
    return g_ptr_array_new_with_free_func(ms_record_free);
}

void ms_records_add_copies(GPtrArray *list, const GPtrArray *records)
{
    MS_EACH_IN (const MsRecord, record, records)
        g_ptr_array_add(list, ms_record_copy(record));
}

void ms_record_mark_complete(gpointer record)
{
    for (const MsField *field = fields_of(record); field->key; field++)
        if (field->zero != MS_ZERO_NEVER)
            ((MsRecord *)record)->stated |= bit_of(record, field);
}

gboolean ms_record_is_zero(gconstpointer record, const MsField *field)
{
    switch (field->kind) {
    case MS_FIELD_COUNT:
    case MS_FIELD_BYTES:
        return AT(guint64, record, field) == 0;
    case MS_FIELD_NUMBER:
        return AT(double, record, field) == 0;
    case MS_FIELD_FLAG:
    case MS_FIELD_CHOICE:
    case MS_FIELD_CHOICES:
        return AT(int, record, field) == 0;
    case MS_FIELD_COUNTS:
        return AT(GArray *, record, field)->len == 0;
    case MS_FIELD_RECORDS:
        return AT(GPtrArray *, record, field)->len == 0;
    default:
        return AT(gpointer, record, field) == NULL;
    }
}

static gboolean has_value(gconstpointer record, const MsField *field)
{
    if (!ms_record_is_zero(record, field))
        return TRUE;
    if (field->kind == MS_FIELD_TEXT || field->kind == MS_FIELD_RECORD ||
        field->zero == MS_ZERO_NEVER)
        return FALSE;
    return field->zero == MS_ZERO_ALWAYS ||
           ((const MsRecord *)record)->stated & bit_of(record, field);
}

gboolean ms_record_is_blank(gconstpointer record)
{
    for (const MsField *field = fields_of(record); field->key; field++)
        if (has_value(record, field))
            return FALSE;
    return TRUE;
}

static void copy_field(gpointer copy, gconstpointer record, const MsField *field)
{
    switch (field->kind) {
    case MS_FIELD_TEXT:
        AT(char *, copy, field) = g_utf8_make_valid(AT(char *, record, field), -1);
        break;
    case MS_FIELD_COUNT:
    case MS_FIELD_BYTES:
        AT(guint64, copy, field) = AT(guint64, record, field);
        break;
    case MS_FIELD_NUMBER:
        AT(double, copy, field) = AT(double, record, field);
        break;
    case MS_FIELD_COUNTS:
        g_array_append_vals(AT(GArray *, copy, field), AT(GArray *, record, field)->data,
                            AT(GArray *, record, field)->len);
        break;
    case MS_FIELD_RECORD:
        AT(gpointer, copy, field) = ms_record_copy(AT(gpointer, record, field));
        break;
    case MS_FIELD_RECORDS:
        ms_records_add_copies(AT(GPtrArray *, copy, field), AT(GPtrArray *, record, field));
        break;
    default:
        AT(int, copy, field) = AT(int, record, field);
    }
}

gpointer ms_record_copy(gconstpointer record)
{
    const MsRecord *original = record;
    MsRecord *copy = ms_record_new(original->type);

    copy->stated = original->stated;
    copy->unknown = original->unknown ? g_variant_ref(original->unknown) : NULL;
    for (const MsField *field = fields_of(record); field->key; field++)
        if (!ms_record_is_zero(record, field))
            copy_field(copy, record, field);
    return copy;
}

static gboolean is_count(GVariant *value)
{
    return ms_value_is_number(value) && ms_value_number(value) >= 0;
}

static guint64 to_count(GVariant *value)
{
    return g_variant_is_of_type(value, G_VARIANT_TYPE_INT64)
               ? (guint64)g_variant_get_int64(value)
               : (guint64)MIN(ms_value_number(value), 9e18);
}

static gboolean is_dict(GVariant *value)
{
    return g_variant_is_of_type(value, G_VARIANT_TYPE_VARDICT);
}

/* The place of a text among the field's names; -1 for any other value. */
static int find_name(const MsField *field, GVariant *value)
{
    for (int i = 0; g_variant_is_of_type(value, G_VARIANT_TYPE_STRING) && field->names[i]; i++)
        if (g_str_equal(field->names[i], g_variant_get_string(value, NULL)))
            return i;
    return -1;
}

/* A field of several values takes all or none. An empty list of choices would not be saved. */
static gboolean read_list(gpointer record, const MsField *field, GVariant *list)
{
    g_autoptr(GPtrArray) items = ms_values_new();

    if (!g_variant_is_of_type(list, G_VARIANT_TYPE("av")))
        return FALSE;
    for (gsize i = 0; i < g_variant_n_children(list); i++)
        g_ptr_array_add(items, ms_list_get(list, i));
    MS_EACH_IN (GVariant, item, items)
        if (field->kind == MS_FIELD_CHOICES  ? find_name(field, item) < 0
            : field->kind == MS_FIELD_COUNTS ? !is_count(item)
                                             : !is_dict(item))
            return FALSE;
    MS_EACH_IN (GVariant, item, items) {
        if (field->kind == MS_FIELD_CHOICES)
            AT(guint, record, field) |= 1U << find_name(field, item);
        else if (field->kind == MS_FIELD_COUNTS)
            g_array_append_vals(AT(GArray *, record, field), &(guint64){to_count(item)}, 1);
        else
            g_ptr_array_add(AT(GPtrArray *, record, field),
                            ms_record_from_dict(field->item_type, item));
    }
    return field->kind != MS_FIELD_CHOICES || items->len > 0;
}

/* FALSE, with the field left alone, if the value does not fit it. */
static gboolean read_field(gpointer record, const MsField *field, GVariant *value)
{
    MsFieldKind kind = field->kind;

    if (kind == MS_FIELD_CHOICES || kind == MS_FIELD_COUNTS || kind == MS_FIELD_RECORDS)
        return read_list(record, field, value);
    if (kind == MS_FIELD_TEXT && g_variant_is_of_type(value, G_VARIANT_TYPE_STRING))
        AT(char *, record, field) = g_variant_dup_string(value, NULL);
    else if ((kind == MS_FIELD_COUNT || kind == MS_FIELD_BYTES) && is_count(value))
        AT(guint64, record, field) = to_count(value);
    else if (kind == MS_FIELD_NUMBER && ms_value_is_number(value))
        AT(double, record, field) = ms_value_number(value);
    else if (kind == MS_FIELD_FLAG && g_variant_is_of_type(value, G_VARIANT_TYPE_BOOLEAN))
        AT(gboolean, record, field) = g_variant_get_boolean(value);
    else if (kind == MS_FIELD_CHOICE && find_name(field, value) >= 0)
        AT(int, record, field) = find_name(field, value);
    else if (kind == MS_FIELD_RECORD && is_dict(value))
        AT(gpointer, record, field) = ms_record_from_dict(field->item_type, value);
    else
        return FALSE;
    return TRUE;
}

gpointer ms_record_from_dict(const MsRecordType *type, GVariant *dict)
{
    GVariantBuilder unknown = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
    MsRecord *record = ms_record_new(type);
    gboolean has_unknown = FALSE;
    MsEntry entry = {0};

    for (gsize i = 0; ms_dict_entry(dict, i, &entry); i++) {
        const MsField *field = find_field(record, entry.key);

        if (field && !(record->stated & bit_of(record, field)) &&
            read_field(record, field, entry.value)) {
            record->stated |= bit_of(record, field);
        } else {
            g_variant_builder_add(&unknown, "{sv}", entry.key, entry.value);
            has_unknown = TRUE;
        }
    }
    if (has_unknown)
        record->unknown = g_variant_ref_sink(g_variant_builder_end(&unknown));
    return record;
}

static GVariant *write_count(guint64 count)
{
    return g_variant_new_int64((gint64)MIN(count, G_MAXINT64));
}

GVariant *ms_records_to_list(const GPtrArray *records)
{
    g_autoptr(GPtrArray) items = ms_values_new();

    for (guint i = 0; i < records->len; i++)
        g_ptr_array_add(items, ms_record_to_dict(records->pdata[i]));
    return ms_list_new(items);
}

static GVariant *write_counts(const GArray *counts)
{
    g_autoptr(GPtrArray) items = ms_values_new();

    for (guint i = 0; i < counts->len; i++)
        g_ptr_array_add(items, g_variant_ref_sink(write_count(g_array_index(counts, guint64, i))));
    return ms_list_new(items);
}

static GVariant *write_choices(guint bits, const char *const *names)
{
    g_autoptr(GPtrArray) items = ms_values_new();

    for (guint i = 0; names[i]; i++)
        if (bits >> i & 1)
            g_ptr_array_add(items, g_variant_ref_sink(g_variant_new_string(names[i])));
    return ms_list_new(items);
}

static char *join_choices(guint bits, const char *const *names)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; bits >> i; i++)
        if (bits >> i & 1)
            ms_join(text, ", ", names[i]);
    return g_string_free(text, FALSE);
}

/* The reference may be floating. */
static GVariant *write_field(gconstpointer record, const MsField *field)
{
    switch (field->kind) {
    case MS_FIELD_TEXT:
        return g_variant_new_take_string(g_utf8_make_valid(AT(char *, record, field), -1));
    case MS_FIELD_NUMBER:
        return g_variant_new_double(AT(double, record, field));
    case MS_FIELD_FLAG:
        return g_variant_new_boolean(AT(gboolean, record, field));
    case MS_FIELD_CHOICE:
        return g_variant_new_string(field->names[AT(int, record, field)]);
    case MS_FIELD_CHOICES:
        return write_choices(AT(guint, record, field), field->names);
    case MS_FIELD_RECORD:
        return ms_record_to_dict(AT(gpointer, record, field));
    case MS_FIELD_COUNTS:
        return write_counts(AT(GArray *, record, field));
    case MS_FIELD_RECORDS:
        return ms_records_to_list(AT(GPtrArray *, record, field));
    default:
        return write_count(AT(guint64, record, field));
    }
}

/* A value that did not fit its field stands in for it, until the field is set. */
static void write_unknown(gconstpointer record, GVariantBuilder *builder)
{
    GVariantIter iter;
    const char *key;
    GVariant *value;

    g_variant_iter_init(&iter, ((const MsRecord *)record)->unknown);
    while (g_variant_iter_loop(&iter, "{&sv}", &key, &value)) {
        const MsField *field = find_field(record, key);

        if (!field || ms_record_is_zero(record, field))
            g_variant_builder_add(builder, "{sv}", key, value);
    }
}

GVariant *ms_record_to_dict(gconstpointer record)
{
    GVariantBuilder builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
    GVariant *unknown = ((const MsRecord *)record)->unknown;

    for (const MsField *field = fields_of(record); field->key; field++) {
        gboolean has_stand_in = unknown && ms_record_is_zero(record, field) &&
                                g_variant_lookup(unknown, field->key, "*", NULL);
        g_autoptr(GVariant) value = has_value(record, field) && !has_stand_in
                                        ? g_variant_take_ref(write_field(record, field))
                                        : NULL;

        if (value)
            g_variant_builder_add(&builder, "{sv}", field->key, value);
    }
    if (unknown)
        write_unknown(record, &builder);
    return g_variant_ref_sink(g_variant_builder_end(&builder));
}

char *ms_record_spell(gconstpointer record, const MsField *field)
{
    if (!has_value(record, field))
        return NULL;
    switch (field->kind) {
    case MS_FIELD_TEXT:
        return g_strdup(AT(char *, record, field));
    case MS_FIELD_COUNT:
        return g_strdup_printf("%" G_GUINT64_FORMAT, AT(guint64, record, field));
    case MS_FIELD_BYTES:
        return g_strdup(ms_format_size_exactly(AT(guint64, record, field)).text);
    case MS_FIELD_NUMBER:
        return g_strdup(ms_format_number(AT(double, record, field)).text);
    case MS_FIELD_FLAG:
        return g_strdup(AT(gboolean, record, field) ? "true" : "false");
    case MS_FIELD_CHOICE:
        return g_strdup(field->names[AT(int, record, field)]);
    case MS_FIELD_CHOICES:
        return join_choices(AT(guint, record, field), field->names);
    default:
        g_return_val_if_reached(NULL);
    }
}

char *ms_record_show(gconstpointer record, const MsField *field)
{
    if (!has_value(record, field))
        return NULL;
    if (field->hex_digits)
        return g_strdup_printf("0x%0*" G_GINT64_MODIFIER "x", field->hex_digits,
                               AT(guint64, record, field));
    if (field->kind == MS_FIELD_BYTES)
        return g_strdup(ms_format_size((double)AT(guint64, record, field)).text);
    if (field->kind == MS_FIELD_FLAG)
        return g_strdup(AT(gboolean, record, field) ? _("On") : _("Off"));
    if (field->kind == MS_FIELD_CHOICES && field->words)
        return join_choices(AT(guint, record, field), field->words);
    if (field->words)
        return g_strdup(_(field->words[AT(int, record, field)]));
    return ms_record_spell(record, field);
}

char *ms_record_show_member(gconstpointer record, gconstpointer member)
{
    for (const MsField *field = fields_of(record); field->key; field++)
        if (G_STRUCT_MEMBER_P(record, field->offset) == member)
            return ms_record_show(record, field);
    g_return_val_if_reached(NULL);
}
