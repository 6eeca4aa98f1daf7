/*
 * Structs whose fields are declared once, in a table from which files, tables and comparisons all
 * follow. Such a struct starts with an MsRecord, and owns its texts, arrays and nested records.
 */
#pragma once

#include <glib.h>

typedef struct MsRecordType MsRecordType;

typedef enum {
    MS_FIELD_TEXT,    /* char *, or NULL */
    MS_FIELD_COUNT,   /* guint64 */
    MS_FIELD_BYTES,   /* guint64 */
    MS_FIELD_NUMBER,  /* double */
    MS_FIELD_FLAG,    /* gboolean */
    MS_FIELD_CHOICE,  /* an enum, stored as one of `names` */
    MS_FIELD_CHOICES, /* a guint with a bit for each of `names`, stored as a list of them */
    MS_FIELD_COUNTS,  /* a GArray of guint64; never NULL */
    MS_FIELD_RECORD,  /* a pointer to a record of `item_type`, or NULL */
    MS_FIELD_RECORDS, /* a GPtrArray of records of `item_type`; never NULL */
} MsFieldKind;

/* When a field that is zero or empty is stored. Any other value always is. */
typedef enum {
    MS_ZERO_IF_STATED, /* if the record was read with it, or has been marked complete */
    MS_ZERO_ALWAYS,
    MS_ZERO_NEVER,
} MsZeroRule;

typedef struct {
    const char *key; /* NULL ends the table */
    gsize offset;
    const char *const *names; /* of a choice; ends with NULL */
    const char *const *words; /* untranslated; what tables show for `names`, if not those */
    const MsRecordType *item_type;
    int hex_digits; /* tables show it in hexadecimal */
    MsFieldKind kind;
    const char *title; /* untranslated; NULL keeps it out of tables */
    MsZeroRule zero;
    gboolean compared;         /* a comparison says so if it has changed */
    gboolean absence_is_value; /* it means "none", not "not known", unless the record is blank */
    gboolean (*is_comparable)(gconstpointer record); /* if set, it must hold on both sides */
} MsField;

/* The key is the member's name. Further arguments are the kind, and what else applies. */
#define MS_FIELD(Struct, member, ...)                                                              \
    {                                                                                              \
        .key = #member, .offset = offsetof(Struct, member), .kind = __VA_ARGS__                    \
    }

struct MsRecordType {
    gsize size;
    const MsField *fields; /* at most 64 */
};

typedef struct {
    const MsRecordType *type;
    guint64 stated;    /* a bit for each field whose zero is a value */
    GVariant *unknown; /* what it was read with and has no field for, or NULL */
} MsRecord;

/* The caller owns every record, array, dictionary and text that these functions return. */

/* A blank record: every field is zero, and none is stated. */
gpointer ms_record_new(const MsRecordType *type);
gpointer ms_record_copy(gconstpointer record);
void ms_record_free(gpointer record);

/* An array that owns its records. */
GPtrArray *ms_records_new(void);

/* Appends a copy of each of `records` to such an array. */
void ms_records_add_copies(GPtrArray *list, const GPtrArray *records);

/* From now on a zero means zero, not that nothing is known. */
void ms_record_mark_complete(gpointer record);

gboolean ms_record_is_blank(gconstpointer record);

gboolean ms_record_is_zero(gconstpointer record, const MsField *field);

/* A value that does not fit its field is kept with the unknown keys, and the field stays zero. */
gpointer ms_record_from_dict(const MsRecordType *type, GVariant *dict);
GVariant *ms_record_to_dict(gconstpointer record);

/* A floating list of dictionaries. */
GVariant *ms_records_to_list(const GPtrArray *records);

/* A field other than a list or record, as people read it or exactly; NULL if it has no value. */
char *ms_record_show(gconstpointer record, const MsField *field);
char *ms_record_spell(gconstpointer record, const MsField *field);

/* The same as ms_record_show(), for the field that `member` points to. */
char *ms_record_show_member(gconstpointer record, gconstpointer member);
