/* JSON as Jansson's values: to and from text, dictionaries and records. */
#pragma once

#include "engine/base/record.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Refuses all but a single object without repeated keys or deep nesting. The caller owns it. */
json_t *ms_json_parse_object(const char *text, gsize length, GError **error);

/* Both give `otherwise` if the member is absent or of another type. The text is lent. */
const char *ms_json_text(const json_t *object, const char *key, const char *otherwise);
double ms_json_number(const json_t *object, const char *key, double otherwise);

/* Borrowed; NULL if the member is absent or no object. */
json_t *ms_json_child(const json_t *object, const char *key);

/* NULL leaves the key out. */
void ms_json_set_text(json_t *object, const char *key, const char *text);

/* The caller owns what the rest return. These two are empty for NULL. */
GVariant *ms_json_to_dict(json_t *object);
gpointer ms_json_to_record(const MsRecordType *type, json_t *object);

json_t *ms_json_from_value(GVariant *value);

/* The same, but it sinks `value`. */
json_t *ms_json_take_value(GVariant *value);

/* Both end with a newline, and hold nothing that a terminal would act on. */
char *ms_json_to_text(const json_t *json, gboolean pretty);
char *ms_dict_to_json(GVariant *dict, gboolean pretty);

/* Appends it as it is, on one line. */
void ms_json_append(GString *out, const json_t *json);
