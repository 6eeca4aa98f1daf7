#include "engine/formats/unknown-keys.h"

#include "engine/formats/json-points.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A kind of object in a result. */
typedef struct Kind {
    const char *list; /* the key of the list that holds them */
    const char *const *known;
    /* Reading sorts points and finds levels afresh, so those go by these keys, not their place. */
    const char *const *identity;
    const struct Kind *children[4];
} Kind;

static const Kind marks = {"marks", KEYS("name", "x"), .identity = KEYS("name")};
static const Kind levels = {
    "levels", KEYS("name", "from", "to", "reported", "uncertain", MS_POINT_FIGURE_KEYS),
    .identity = KEYS("name")};
static const Kind points = {"points", KEYS("x", "y", MS_POINT_FIGURE_KEYS),
                            .identity = KEYS("x", "y")};
static const Kind readings = {"points", KEYS("x", "value"), .identity = KEYS("x", "value")};
static const Kind series = {
    "series", KEYS("key", "label", "x_unit", "y_unit", "unit", "marks", "points", "levels"),
    .children = {&marks, &levels, &points}};
static const Kind traces = {"traces", KEYS("key", "label", "unit", "points"),
                            .children = {&readings}};
static const Kind tops[] = {
    [MS_IN_FILE] = {"file", .known = KEYS("format", "version", "runs", "assessments")},
    [MS_IN_RUN] = {"run",
                   KEYS("id", "test", "method", "app_version", "started", "seconds", "ensemble",
                        "label", "comment", "status", "options", "resolved", "machine", "errors",
                        "notes", "series"),
                   .children = {&series, &traces}},
};

typedef struct Place {
    const Kind *kind;
    json_t *object;
    guint index; /* in its list */
    const struct Place *parent;
} Place;

static char *name_place(const Place *place)
{
    GString *name = g_string_new(NULL);

    for (; place; place = place->parent) {
        g_string_append_printf(name, "/%s %u", place->kind->list,
                               place->kind->identity ? 0 : place->index);
        for (const char *const *key = place->kind->identity; key && *key; key++)
            g_string_append_printf(name, " %a%s", ms_json_number(place->object, *key, 0),
                                   ms_json_text(place->object, *key, ""));
    }
    return g_string_free(name, FALSE);
}

/* The object has been read or written, so any list in it is of objects. */
static void walk(GHashTable *kept, Place place, void (*visit)(GHashTable *kept, const Place *place))
{
    for (const Kind *const *child = place.kind->children; *child; child++) {
        json_t *list = json_object_get(place.object, (*child)->list);

        for (guint i = 0; i < json_array_size(list); i++)
            walk(kept, (Place){*child, json_array_get(list, i), i, &place}, visit);
    }
    visit(kept, &place);
}

/* The writer leaves these out while it has none, so then what the file had is kept. */
static gboolean is_known(const Kind *kind, const char *key, const json_t *value)
{
    if (kind == &tops[MS_IN_RUN] && g_strv_contains(KEYS("traces", "findings", "suite"), key))
        return json_array_size(value) > 0 || json_is_object(value);
    return g_strv_contains(kind->known, key);
}

static void keep(GHashTable *kept, const Place *place)
{
    g_autoptr(json_t) unknown = NULL;
    const char *key;
    json_t *value;

    json_object_foreach (place->object, key, value) {
        if (is_known(place->kind, key, value))
            continue;
        unknown = unknown ? unknown : json_object();
        json_object_set(unknown, key, value);
    }
    if (unknown)
        g_hash_table_insert(kept, name_place(place), ms_json_to_dict(unknown));
}

static void restore(GHashTable *kept, const Place *place)
{
    g_autofree char *name = name_place(place);
    GVariant *unknown = g_hash_table_lookup(kept, name), *value;
    GVariantIter iter;
    const char *key;

    if (!unknown)
        return;
    g_variant_iter_init(&iter, unknown);
    while (g_variant_iter_loop(&iter, "{&sv}", &key, &value))
        if (!json_object_get(place->object, key))
            json_object_set_new(place->object, key, ms_json_from_value(value));
}

void ms_keep_unknown_keys(MsRun *run, MsJsonPlace place, json_t *object)
{
    if (!run->unknown)
        run->unknown =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_variant_unref);
    walk(run->unknown, (Place){&tops[place], .object = object}, keep);
}

void ms_restore_unknown_keys(const MsRun *run, MsJsonPlace place, json_t *object)
{
    if (run->unknown && g_hash_table_size(run->unknown) > 0)
        walk(run->unknown, (Place){&tops[place], .object = object}, restore);
}

static gboolean is_in_point(gpointer name, G_GNUC_UNUSED gpointer value,
                            G_GNUC_UNUSED gpointer data)
{
    return g_str_has_prefix(name, "/points ");
}

gboolean ms_run_has_unknown_keys_in_points(const MsRun *run)
{
    return run->unknown && g_hash_table_find(run->unknown, is_in_point, NULL);
}
