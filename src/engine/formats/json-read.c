#include "engine/formats/json-read.h"

#include "engine/base/dict.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/formats/checks.h"
#include "engine/formats/json-write.h"
#include "engine/formats/unknown-keys.h"

#include <glib/gi18n.h>
#include <math.h>

#define DEEPEST_NESTING 64

/* json-glib stops after the first value, and would hide whatever follows it. */
static gboolean check_end(const char *rest, GError **error)
{
    return !rest[strspn(rest, " \t\r\n")] ||
           ms_fail(error, MS_ERROR_BAD_FILE,
                   _("more follows the end of its JSON, as in joined files or JSON lines; keep "
                     "each result in a file of its own, and merge them with “memscope-cli show "
                     "FILE... -o all.json”"));
}

/* json-glib also takes single quotes and comments, which could hide brackets from this count. */
static gboolean check_structure(const char *text, gsize *n_keys, GError **error)
{
    gboolean quoted = FALSE;
    int depth = 0;

    for (const char *at = text; *at; at++) {
        if (quoted && at[0] == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (quoted)
            continue;
        else if (*at == '\'' || *at == '/' || *at == '#')
            return ms_fail(error, MS_ERROR_BAD_FILE, _("it is not valid JSON (a stray %c)"), *at);
        else if (*at == ':')
            ++*n_keys;
        else if ((*at == ']' || *at == '}') && --depth == 0)
            return check_end(at + 1, error);
        else if ((*at == '[' || *at == '{') && ++depth > DEEPEST_NESTING)
            return ms_fail(error, MS_ERROR_BAD_FILE, _("it is nested more than %d deep"),
                           DEEPEST_NESTING);
    }
    if (quoted || depth > 0)
        return ms_fail(error, MS_ERROR_BAD_FILE, _("it is cut short; get a complete copy"));
    return TRUE;
}

static void count_keys(G_GNUC_UNUSED JsonParser *parser, JsonObject *object, gpointer count)
{
    *(gsize *)count += json_object_get_size(object);
}

JsonObject *ms_json_parse_object(const char *text, GError **error)
{
    g_autoptr(JsonParser) parser = json_parser_new();
    g_autoptr(GError) cause = NULL;
    gsize n_keys_written = 0, n_keys_kept = 0;
    JsonNode *root;

    if (!check_structure(text, &n_keys_written, error))
        return NULL;
    g_signal_connect(parser, "object-end", G_CALLBACK(count_keys), &n_keys_kept);
    if (!json_parser_load_from_data(parser, text, -1, &cause)) {
        g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE, _("it is not valid JSON (%s)"),
                    cause->message);
        return NULL;
    }
    if (n_keys_kept != n_keys_written) {
        g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE,
                    _("an object has the same key twice, so that one value hides the other; get "
                      "an unedited copy"));
        return NULL;
    }
    root = json_parser_get_root(parser);
    if (root && JSON_NODE_HOLDS_OBJECT(root))
        return json_node_dup_object(root);
    g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE, _("it is JSON, but not a Memscope result"));
    return NULL;
}

static JsonNode *find_member(JsonObject *object, const char *key, GType type)
{
    JsonNode *node = object ? json_object_get_member(object, key) : NULL;

    return node && json_node_get_value_type(node) == type ? node : NULL;
}

const char *ms_json_text(JsonObject *object, const char *key, const char *otherwise)
{
    JsonNode *node = find_member(object, key, G_TYPE_STRING);

    return node ? json_node_get_string(node) : otherwise;
}

double ms_json_number(JsonObject *object, const char *key, double otherwise)
{
    JsonNode *node = find_member(object, key, G_TYPE_DOUBLE);

    if (!node)
        node = find_member(object, key, G_TYPE_INT64);
    return node && isfinite(json_node_get_double(node)) ? json_node_get_double(node) : otherwise;
}

JsonObject *ms_json_child(JsonObject *object, const char *key)
{
    JsonNode *node = find_member(object, key, JSON_TYPE_OBJECT);

    return node ? json_node_get_object(node) : NULL;
}

GVariant *ms_json_to_dict(JsonObject *object)
{
    g_autoptr(JsonNode) node = object ? json_node_init_object(json_node_alloc(), object) : NULL;
    GVariant *dict = node ? json_gvariant_deserialize(node, NULL, NULL) : NULL;

    return dict ? g_variant_ref_sink(dict) : ms_dict_new();
}

gpointer ms_json_to_record(const MsRecordType *type, JsonObject *object)
{
    g_autoptr(GVariant) dict = ms_json_to_dict(object);

    return ms_record_from_dict(type, dict);
}

typedef gboolean (*ReadFunc)(JsonObject *object, gpointer target, GError **error);

/* An absent list is an empty one. */
static gboolean read_each(JsonObject *parent, const char *key, ReadFunc read, gpointer target,
                          GError **error)
{
    JsonNode *node = find_member(parent, key, JSON_TYPE_ARRAY);
    JsonArray *array = node ? json_node_get_array(node) : NULL;

    if (!array && json_object_has_member(parent, key))
        return ms_fail(error, MS_ERROR_BAD_FILE, _("“%s” is not a list of objects"), key);
    for (guint i = 0; array && i < json_array_get_length(array); i++) {
        JsonNode *element = json_array_get_element(array, i);

        if (!JSON_NODE_HOLDS_OBJECT(element))
            return ms_fail(error, MS_ERROR_BAD_FILE, _("“%s” is not a list of objects"), key);
        if (!read(json_node_get_object(element), target, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_figures(JsonObject *object, double x, MsPoint *point, GError **error)
{
    double value = ms_json_number(object, "value", NAN);
    double samples = ms_json_number(object, "samples", 1);
    double rounds = ms_json_number(object, "rounds", 0);

    *point = (MsPoint){
        .x = x,
        .y = ms_json_number(object, "y", 0),
        .low = ms_json_number(object, "low", value),
        .high = ms_json_number(object, "high", value),
        .samples = (guint)CLAMP(samples, 1, G_MAXINT),
        .margin = ms_json_number(object, "margin", 0),
        .rounds = (guint)CLAMP(rounds, 0, G_MAXINT),
    };
    for (MsFigure figure = 0; figure < MS_N_FIGURES; figure++)
        point->figures[figure] = ms_json_number(object, ms_figures[figure].key, 0);
    return ms_point_check(point, error);
}

gboolean ms_point_from_json(JsonObject *object, MsPoint *point, GError **error)
{
    return read_figures(object, ms_json_number(object, "x", NAN), point, error);
}

static gboolean read_level(JsonObject *object, gpointer series, GError **error)
{
    JsonNode *uncertain = find_member(object, "uncertain", G_TYPE_BOOLEAN);
    MsLevel level = {.from = ms_json_number(object, "from", 0),
                     .to = ms_json_number(object, "to", 0),
                     .reported = ms_json_number(object, "reported", 0),
                     .uncertain = uncertain && json_node_get_boolean(uncertain)};
    const char *end;

    g_strlcpy(level.name, ms_json_text(object, "name", ""), sizeof level.name);
    g_utf8_validate(level.name, -1, &end);
    level.name[end - level.name] = 0;
    if (!read_figures(object, 0, &level.typical, error))
        return FALSE;
    g_array_append_val(((MsSeries *)series)->levels, level);
    return TRUE;
}

static gboolean read_point(JsonObject *object, gpointer series, GError **error)
{
    MsPoint point;

    if (!ms_point_from_json(object, &point, error))
        return FALSE;
    g_array_append_val(((MsSeries *)series)->points, point);
    return TRUE;
}

static gboolean read_mark(JsonObject *object, gpointer series, G_GNUC_UNUSED GError **error)
{
    ms_series_add_mark(series, ms_json_text(object, "name", ""), ms_json_number(object, "x", 0));
    return TRUE;
}

static gboolean read_series(JsonObject *object, gpointer run, GError **error)
{
    const char *key = ms_json_text(object, "key", NULL);
    const char *x_unit = ms_json_text(object, "x_unit", NULL);
    const char *y_unit = ms_json_text(object, "y_unit", NULL);
    const char *unit = ms_json_text(object, "unit", NULL);
    MsSeries *series;

    if (!x_unit || !unit)
        return ms_fail(error, MS_ERROR_BAD_FILE, _("a series lacks its “x_unit” or “unit”"));
    series = ms_run_add_series(run, ms_json_text(object, "label", ""), x_unit, unit);
    if (key)
        ms_set_text(&series->key, key);
    if (y_unit)
        ms_set_text(&series->y_unit, y_unit);
    if (!read_each(object, "marks", read_mark, series, error) ||
        !read_each(object, "levels", read_level, series, error) ||
        !read_each(object, "points", read_point, series, error))
        return FALSE;
    ms_series_settle(series);
    return TRUE;
}

static gboolean read_note(JsonObject *object, gpointer notes, G_GNUC_UNUSED GError **error)
{
    MsRemark *note = ms_json_to_record(&ms_note_type, object);

    note->text = note->text ? note->text : g_strdup("");
    g_ptr_array_add(notes, note);
    return TRUE;
}

static gboolean read_trace_point(JsonObject *object, gpointer points, GError **error)
{
    MsTracePoint point = {ms_json_number(object, "x", NAN), ms_json_number(object, "value", NAN)};

    if (!ms_trace_point_is_plausible(point))
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("a point of a trace has a missing or impossible “x” or “value”"));
    g_array_append_val(points, point);
    return TRUE;
}

static gboolean read_trace(JsonObject *object, gpointer traces, GError **error)
{
    MsTrace *trace =
        ms_trace_new(ms_json_text(object, "key", NULL), ms_json_text(object, "label", ""),
                     ms_json_text(object, "unit", ""));

    g_ptr_array_add(traces, trace);
    if (!read_each(object, "points", read_trace_point, trace->points, error))
        return FALSE;
    ms_trace_settle(trace);
    return TRUE;
}

static gboolean read_finding(JsonObject *object, gpointer findings, G_GNUC_UNUSED GError **error)
{
    g_ptr_array_add(findings, ms_json_to_record(&ms_finding_type, object));
    return TRUE;
}

static gboolean read_status(JsonObject *object, MsRun *run, GError **error)
{
    JsonNode *node = json_object_get_member(object, "status");
    g_autofree char *spelled = node ? json_to_string(node, FALSE) : NULL;

    run->status = MS_STATUS_COMPLETE;
    return !node || ms_status_parse(ms_json_text(object, "status", spelled), &run->status, error);
}

MsRun *ms_run_from_json(JsonObject *object, GError **error)
{
    g_autoptr(MsRun) run = ms_run_new("");
    double method = ms_json_number(object, "method", 0);

    if (!ms_json_text(object, "test", NULL)) {
        g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE, _("a run does not name its “test”"));
        return NULL;
    }
    ms_set_text(&run->id, ms_json_text(object, "id", run->id));
    ms_set_text(&run->test, ms_json_text(object, "test", ""));
    ms_set_text(&run->app_version, ms_json_text(object, "app_version", ""));
    ms_set_text(&run->started, ms_json_text(object, "started", ""));
    ms_set_text(&run->label, ms_json_text(object, "label", ""));
    ms_set_text(&run->comment, ms_json_text(object, "comment", ""));
    run->ensemble = ms_trimmed_or_null(ms_json_text(object, "ensemble", NULL));
    run->opened_from = ms_trimmed_or_null(ms_json_text(object, "opened_from", NULL));
    run->method = (guint)CLAMP(method, 0, G_MAXINT);
    run->seconds = ms_json_number(object, "seconds", 0);
    ms_dict_replace(&run->options, ms_json_to_dict(ms_json_child(object, "options")));
    ms_dict_replace(&run->resolved, ms_json_to_dict(ms_json_child(object, "resolved")));
    ms_record_free(run->machine);
    run->machine = ms_json_to_record(&ms_machine_type, ms_json_child(object, "machine"));
    if (ms_json_child(object, "suite"))
        run->suite = ms_json_to_record(&ms_membership_type, ms_json_child(object, "suite"));
    if (ms_json_child(object, "errors"))
        run->errors = ms_json_to_record(&ms_errors_type, ms_json_child(object, "errors"));
    if (!read_status(object, run, error) ||
        !read_each(object, "notes", read_note, run->notes, error) ||
        !read_each(object, "series", read_series, run, error) ||
        !read_each(object, "traces", read_trace, run->traces, error) ||
        !read_each(object, "findings", read_finding, run->findings, error))
        return NULL;
    ms_keep_unknown_keys(run, MS_IN_RUN, object);
    return g_steal_pointer(&run);
}

static gboolean read_run(JsonObject *object, gpointer runs, GError **error)
{
    MsRun *run = ms_run_from_json(object, error);

    if (run)
        g_ptr_array_add(runs, run);
    return run && ms_run_check_outcome(run, error);
}

GPtrArray *ms_runs_from_json(const char *text, GError **error)
{
    g_autoptr(JsonObject) root = ms_json_parse_object(text, error);
    g_autoptr(GPtrArray) runs = ms_runs_new();
    double version = ms_json_number(root, "version", 0);

    if (!root)
        return NULL;
    if (g_str_equal(ms_json_text(root, "format", ""), MS_COMPARISON_FORMAT_NAME))
        ms_refuse_comparison(error);
    else if (!g_str_equal(ms_json_text(root, "format", ""), MS_FORMAT_NAME) || version < 1)
        g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE, _("it is JSON, but not a Memscope result"));
    else if (version > MS_FORMAT_VERSION)
        g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE,
                    _("it has format version %s, from a newer Memscope; update this one"),
                    ms_format_number(version).text);
    else if (read_each(root, "runs", read_run, runs, error)) {
        /* They go with its first run, and so are written once. */
        if (runs->len > 0)
            ms_keep_unknown_keys(runs->pdata[0], MS_IN_FILE, root);
        return g_steal_pointer(&runs);
    }
    return NULL;
}
