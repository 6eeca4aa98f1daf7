/*
 * Free-form values are GVariant dictionaries: immutable, so threads can share them, and made only
 * of what JSON holds: b, x, d, s, av and a{sv}. What has fixed keys is a record instead.
 * Unless it is interned, the caller owns each result, except a floating one that it passes on.
 */
#pragma once

#include <glib.h>

GVariant *ms_dict_new(void);

/* Takes ownership of `replacement`. */
void ms_dict_replace(GVariant **dict, GVariant *replacement);

/* Replaces `*dict` by a copy with `key` set, in its old place if it had one. Sinks `value`. */
void ms_dict_set(GVariant **dict, const char *key, GVariant *value);

void ms_dict_remove(GVariant **dict, const char *key);

/* NULL or empty text leaves the key out. */
void ms_dict_set_text(GVariant **dict, const char *key, const char *text);
void ms_dict_set_count(GVariant **dict, const char *key, guint64 count);

/* For a loop that runs to its end. */
typedef struct {
    const char *key;
    GVariant *value;
    GVariant *held_key;
} MsEntry;

/* Clears `entry`, which starts zeroed, and fills it with that one; FALSE beyond the last. GLib's
 * own loop would first flatten the dictionary, which makes every later look at it slow. */
gboolean ms_dict_entry(GVariant *dict, gsize index, MsEntry *entry);

/* A list of guints. Reading gives an empty one if it is absent. */
void ms_dict_set_indices(GVariant **dict, const char *key, const GArray *indices);
GArray *ms_dict_indices(GVariant *dict, const char *key);

/* Interned; `otherwise` if it is absent or no text. */
const char *ms_dict_text(GVariant *dict, const char *key, const char *otherwise);

/* 0 if absent or not a number. */
double ms_dict_number(GVariant *dict, const char *key);

/* The dictionary under `key`, or an empty one. */
GVariant *ms_dict_child(GVariant *dict, const char *key);

gboolean ms_value_is_number(GVariant *value);

/* 0 unless it is a number. */
double ms_value_number(GVariant *value);

/* A floating list of the GVariants in `values`. */
GVariant *ms_list_new(const GPtrArray *values);
GVariant *ms_list_get(GVariant *list, gsize index);

/* An array that owns its GVariants. */
GPtrArray *ms_values_new(void);
