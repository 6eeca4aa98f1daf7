#include "engine/formats/unknown-keys.h"

#include "engine/formats/json-read.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SPREAD_KEYS "low", "high", "samples"

static const char *const *const known_keys[] = {
    [MS_IN_FILE] = KEYS("format", "version", "runs", "assessments"),
    [MS_IN_RUN] =
        KEYS("id", "test", "method", "app_version", "started", "seconds", "label", "comment",
             "status", "options", "resolved", "machine", "errors", "notes", "series"),
    [MS_IN_SERIES] = KEYS("key", "label", "x_unit", "y_unit", "unit", "marks", "points", "levels"),
    [MS_IN_MARK] = KEYS("name", "x"),
    [MS_IN_LEVEL] = KEYS("name", "from", "to", "reported", "uncertain", SPREAD_KEYS),
    [MS_IN_POINT] = KEYS("x", "y", SPREAD_KEYS),
    [MS_IN_TRACE] = KEYS("key", "label", "unit", "points"),
    [MS_IN_TRACE_POINT] = KEYS("x", "value"),
};

static gboolean is_known(MsPlace place, const char *key)
{
    gboolean has_figures = place.kind == MS_IN_LEVEL || place.kind == MS_IN_POINT;

    for (MsFigure figure = 0; has_figures && figure < MS_N_FIGURES; figure++)
        if (g_str_equal(key, ms_figures[figure].key))
            return TRUE;
    return g_strv_contains(known_keys[place.kind], key);
}

/* The writer leaves these lists out while they are empty, so an empty one is kept as unknown. */
static gboolean is_in_run(const MsRun *run, const char *key)
{
    return (g_str_equal(key, "traces") && run->traces->len > 0) ||
           (g_str_equal(key, "findings") && run->findings->len > 0);
}

static char *name_place(MsPlace place)
{
    return g_strdup_printf("%d %u %a %a %s", place.kind, place.series, place.x, place.y,
                           place.name ? place.name : "");
}

void ms_keep_unknown_keys(MsRun *run, MsPlace place, JsonObject *object)
{
    g_autoptr(JsonObject) unknown = NULL;
    JsonObjectIter iter;
    const char *key;
    JsonNode *node;

    json_object_iter_init_ordered(&iter, object);
    while (json_object_iter_next_ordered(&iter, &key, &node)) {
        if (is_known(place, key) || (place.kind == MS_IN_RUN && is_in_run(run, key)))
            continue;
        unknown = unknown ? unknown : json_object_new();
        json_object_set_member(unknown, key, json_node_copy(node));
    }
    if (!unknown)
        return;
    if (!run->unknown)
        run->unknown =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_variant_unref);
    g_hash_table_insert(run->unknown, name_place(place), ms_json_to_dict(unknown));
}

void ms_restore_unknown_keys(const MsRun *run, MsPlace place, JsonObject *object)
{
    g_autofree char *name = run->unknown ? name_place(place) : NULL;
    GVariant *unknown = name ? g_hash_table_lookup(run->unknown, name) : NULL;
    GVariantIter iter;
    const char *key;
    GVariant *value;

    if (!unknown)
        return;
    g_variant_iter_init(&iter, unknown);
    while (g_variant_iter_loop(&iter, "{&sv}", &key, &value))
        if (!json_object_has_member(object, key))
            json_object_set_member(object, key, json_gvariant_serialize(value));
}
