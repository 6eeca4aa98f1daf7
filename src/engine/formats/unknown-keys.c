#include "engine/formats/unknown-keys.h"

#include "engine/formats/json-read.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define FIGURE_KEYS                                                                                \
    "value", "low", "high", "samples", "rounds", "margin", "cycles", "bytes_per_cycle",            \
        "instructions_per_cycle"

G_STATIC_ASSERT(MS_N_FIGURES == 4);

/* A kind of object in a result. */
typedef struct Kind {
    const char *list; /* the key of the list that holds them */
    const char *const *known;
    /* Reading sorts points and finds levels afresh, so those go by these keys, not their place. */
    const char *const *identity;
    const struct Kind *children[4];
} Kind;

static const Kind marks = {"marks", KEYS("name", "x"), .identity = KEYS("name")};
static const Kind levels = {"levels",
                            KEYS("name", "from", "to", "reported", "uncertain", FIGURE_KEYS),
                            .identity = KEYS("name")};
static const Kind points = {"points", KEYS("x", "y", FIGURE_KEYS), .identity = KEYS("x", "y")};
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
    JsonObject *object;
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

/* The object has been read or written, so its lists are of objects. */
static void walk(GHashTable *kept, Place place, void (*visit)(GHashTable *kept, const Place *place))
{
    for (const Kind *const *child = place.kind->children; *child; child++) {
        JsonNode *node = json_object_get_member(place.object, (*child)->list);
        JsonArray *list = node ? json_node_get_array(node) : NULL;

        for (guint i = 0; list && i < json_array_get_length(list); i++)
            walk(kept, (Place){*child, json_array_get_object_element(list, i), i, &place}, visit);
    }
    visit(kept, &place);
}

/* The writer leaves a run's traces and findings out while there are none, so an empty list is kept.
 */
static gboolean is_known(const Kind *kind, const char *key, JsonNode *value)
{
    return g_strv_contains(kind->known, key) ||
           (kind == &tops[MS_IN_RUN] && g_strv_contains(KEYS("traces", "findings"), key) &&
            json_array_get_length(json_node_get_array(value)) > 0);
}

static void keep(GHashTable *kept, const Place *place)
{
    g_autoptr(JsonObject) unknown = NULL;
    JsonObjectIter iter;
    const char *key;
    JsonNode *value;

    json_object_iter_init_ordered(&iter, place->object);
    while (json_object_iter_next_ordered(&iter, &key, &value)) {
        if (is_known(place->kind, key, value))
            continue;
        unknown = unknown ? unknown : json_object_new();
        json_object_set_member(unknown, key, json_node_copy(value));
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
        if (!json_object_has_member(place->object, key))
            json_object_set_member(place->object, key, json_gvariant_serialize(value));
}

void ms_keep_unknown_keys(MsRun *run, MsJsonPlace place, JsonObject *object)
{
    if (!run->unknown)
        run->unknown =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_variant_unref);
    walk(run->unknown, (Place){&tops[place], .object = object}, keep);
}

void ms_restore_unknown_keys(const MsRun *run, MsJsonPlace place, JsonObject *object)
{
    if (run->unknown && g_hash_table_size(run->unknown) > 0)
        walk(run->unknown, (Place){&tops[place], .object = object}, restore);
}
