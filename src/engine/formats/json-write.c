#include "engine/formats/json-write.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/formats/unknown-keys.h"

#include <json-glib/json-glib.h>
#include <math.h>

const char *const ms_status_names[MS_N_STATUSES] = {"running", "complete", "cancelled", "failed"};
const char *const ms_event_names[MS_N_EVENT_KINDS] = {"start", "point",  "progress", "note",
                                                      "end",   "errors", "withdraw", "revised",
                                                      "trace", "finding"};
const char *const ms_error_names[MS_ERROR_FAILED + 1] = {
    [MS_ERROR_USAGE] = "usage",
    [MS_ERROR_BAD_FILE] = "bad-file",
    [MS_ERROR_UNAVAILABLE] = "unavailable",
    [MS_ERROR_FAILED] = "failed",
};

/* Sizes and counts are written as integers, which is how scripts will read them. */
static void set_position(JsonObject *object, const char *key, double position)
{
    if (position == floor(position) && fabs(position) <= (double)MS_LARGEST_EXACT)
        json_object_set_int_member(object, key, (gint64)position);
    else
        json_object_set_double_member(object, key, position);
}

static JsonArray *add_array(JsonObject *object, const char *key)
{
    JsonArray *array = json_array_new();

    json_object_set_array_member(object, key, array);
    return array;
}

static JsonObject *append_object(JsonArray *array)
{
    JsonObject *object = json_object_new();

    json_array_add_object_element(array, object);
    return object;
}

static JsonObject *add_object(JsonObject *parent, const char *key)
{
    JsonObject *object = json_object_new();

    json_object_set_object_member(parent, key, object);
    return object;
}

static void set_record(JsonObject *parent, const char *key, gconstpointer record)
{
    g_autoptr(GVariant) dict = ms_record_to_dict(record);

    json_object_set_member(parent, key, json_gvariant_serialize(dict));
}

static void write_figures(JsonObject *object, const MsPoint *point)
{
    json_object_set_double_member(object, "value", point->figures[MS_FIGURE_VALUE]);
    json_object_set_double_member(object, "low", point->low);
    json_object_set_double_member(object, "high", point->high);
    json_object_set_int_member(object, "samples", point->samples);
    for (int figure = MS_FIGURE_VALUE + 1; figure < MS_N_FIGURES; figure++)
        if (point->figures[figure] > 0)
            json_object_set_double_member(object, ms_figures[figure].key, point->figures[figure]);
}

static void write_point(JsonObject *object, const MsSeries *series, const MsPoint *point)
{
    set_position(object, "x", point->x);
    if (series->y_unit)
        set_position(object, "y", point->y);
    write_figures(object, point);
}

static void write_level(JsonObject *object, const MsLevel *level)
{
    json_object_set_string_member(object, "name", level->name);
    set_position(object, "from", level->from);
    set_position(object, "to", level->to);
    write_figures(object, &level->typical);
    if (level->reported > 0)
        set_position(object, "reported", level->reported);
    json_object_set_boolean_member(object, "uncertain", level->uncertain);
}

static void write_series(JsonObject *object, const MsRun *run, guint index)
{
    const MsSeries *series = run->series->pdata[index];
    JsonArray *marks, *points, *levels;

    if (series->key)
        json_object_set_string_member(object, "key", series->key);
    json_object_set_string_member(object, "label", series->label);
    json_object_set_string_member(object, "x_unit", series->x_unit);
    if (series->y_unit)
        json_object_set_string_member(object, "y_unit", series->y_unit);
    json_object_set_string_member(object, "unit", series->unit);
    marks = add_array(object, "marks");
    for (guint i = 0; i < series->marks->len; i++) {
        const MsMark *mark = &g_array_index(series->marks, MsMark, i);
        JsonObject *entry = append_object(marks);

        json_object_set_string_member(entry, "name", mark->name);
        set_position(entry, "x", mark->x);
        ms_restore_unknown_keys(run, (MsPlace){MS_IN_MARK, index, .name = mark->name}, entry);
    }
    points = add_array(object, "points");
    for (guint i = 0; i < series->points->len; i++) {
        const MsPoint *point = ms_series_point(series, i);
        JsonObject *entry = append_object(points);

        write_point(entry, series, point);
        ms_restore_unknown_keys(run, (MsPlace){MS_IN_POINT, index, .x = point->x, .y = point->y},
                                entry);
    }
    levels = add_array(object, "levels");
    for (guint i = 0; i < series->levels->len; i++) {
        const MsLevel *level = ms_series_level(series, i);
        JsonObject *entry = append_object(levels);

        write_level(entry, level);
        ms_restore_unknown_keys(run, (MsPlace){MS_IN_LEVEL, index, .name = level->name}, entry);
    }
    ms_restore_unknown_keys(run, (MsPlace){MS_IN_SERIES, .series = index}, object);
}

static void write_note(JsonObject *object, const MsRemark *note)
{
    json_object_set_string_member(object, "code", note->code);
    json_object_set_string_member(object, "text", note->text);
    if (note->advice)
        json_object_set_string_member(object, "advice", note->advice);
}

static void write_trace_names(JsonObject *object, const MsTrace *trace)
{
    if (trace->key)
        json_object_set_string_member(object, "key", trace->key);
    json_object_set_string_member(object, "label", trace->label);
    json_object_set_string_member(object, "unit", trace->unit);
}

static void write_trace_point(JsonObject *object, MsTracePoint point)
{
    set_position(object, "x", point.x);
    set_position(object, "value", point.value);
}

static void write_traces(JsonArray *list, const MsRun *run)
{
    for (guint i = 0; i < run->traces->len; i++) {
        const MsTrace *trace = run->traces->pdata[i];
        JsonObject *object = append_object(list);
        JsonArray *points;

        write_trace_names(object, trace);
        points = add_array(object, "points");
        MS_EACH (MsTracePoint, point, trace->points) {
            JsonObject *entry = append_object(points);

            write_trace_point(entry, *point);
            ms_restore_unknown_keys(
                run, (MsPlace){MS_IN_TRACE_POINT, i, .x = point->x, .y = point->value}, entry);
        }
        ms_restore_unknown_keys(run, (MsPlace){MS_IN_TRACE, .series = i}, object);
    }
}

static void write_remarks(JsonArray *list, const GPtrArray *remarks)
{
    for (guint i = 0; i < remarks->len; i++) {
        g_autoptr(GVariant) dict = ms_record_to_dict(remarks->pdata[i]);

        json_array_add_element(list, json_gvariant_serialize(dict));
    }
}

static void write_summary(JsonObject *object, const MsSummary *summary)
{
    JsonArray *figures = add_array(object, "figures");

    MS_EACH (MsSummaryFigure, figure, summary->figures) {
        JsonObject *entry = append_object(figures);

        json_object_set_string_member(entry, "key", figure->key);
        json_object_set_string_member(entry, "title", figure->title);
        json_object_set_double_member(entry, "value", figure->value);
        json_object_set_string_member(entry, "unit", figure->unit);
        json_object_set_string_member(entry, "detail", figure->detail);
    }
    if (summary->remark)
        json_object_set_string_member(object, "remark", summary->remark);
}

static void write_run(JsonObject *object, const MsRun *run)
{
    JsonArray *series;

    json_object_set_string_member(object, "id", run->id);
    json_object_set_string_member(object, "test", run->test);
    json_object_set_int_member(object, "method", run->method);
    json_object_set_string_member(object, "app_version", run->app_version);
    json_object_set_string_member(object, "started", run->started);
    json_object_set_double_member(object, "seconds", run->seconds);
    json_object_set_string_member(object, "label", run->label);
    json_object_set_string_member(object, "comment", run->comment);
    json_object_set_string_member(object, "status", ms_status_names[run->status]);
    if (run->opened_from)
        json_object_set_string_member(object, "opened_from", run->opened_from);
    if (run->suite)
        set_record(object, "suite", run->suite);
    json_object_set_member(object, "options", json_gvariant_serialize(run->options));
    json_object_set_member(object, "resolved", json_gvariant_serialize(run->resolved));
    set_record(object, "machine", run->machine);
    if (run->errors)
        set_record(object, "errors", run->errors);
    write_remarks(add_array(object, "notes"), run->notes);
    if (run->findings->len > 0)
        write_remarks(add_array(object, "findings"), run->findings);
    if (run->summary->figures->len > 0 || run->summary->remark)
        write_summary(add_object(object, "summary"), run->summary);
    series = add_array(object, "series");
    for (guint i = 0; i < run->series->len; i++)
        write_series(append_object(series), run, i);
    if (run->traces->len > 0)
        write_traces(add_array(object, "traces"), run);
    ms_restore_unknown_keys(run, (MsPlace){.kind = MS_IN_RUN}, object);
}

/* json-glib leaves some control characters as they are, and a terminal would act on them. */
static char *node_to_text(JsonNode *node, gboolean pretty)
{
    g_autofree char *text = json_to_string(node, pretty);
    GString *escaped = g_string_sized_new(strlen(text) + 1);

    for (const char *at = text; *at; at++) {
        gunichar character = g_ascii_isprint(*at) ? ' ' : g_utf8_get_char_validated(at, -1);

        if (character != ' ' && character != '\n' && ms_is_control(character)) {
            g_string_append_printf(escaped, "\\u%04x", character);
            at = g_utf8_next_char(at) - 1;
        } else {
            g_string_append_c(escaped, *at);
        }
    }
    return g_string_free(g_string_append_c(escaped, '\n'), FALSE);
}

static char *object_to_text(JsonObject *object, gboolean pretty)
{
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), object);

    return node_to_text(node, pretty);
}

char *ms_runs_to_json_with(const GPtrArray *runs, GVariant *assessments)
{
    g_autoptr(GVariant) sunk = assessments ? g_variant_ref_sink(assessments) : NULL;
    g_autoptr(JsonObject) root = json_object_new();
    JsonArray *list;

    json_object_set_string_member(root, "format", MS_FORMAT_NAME);
    json_object_set_int_member(root, "version", MS_FORMAT_VERSION);
    if (sunk)
        json_object_set_member(root, "assessments", json_gvariant_serialize(sunk));
    list = add_array(root, "runs");
    for (guint i = 0; i < runs->len; i++) {
        write_run(append_object(list), runs->pdata[i]);
        ms_restore_unknown_keys(runs->pdata[i], (MsPlace){.kind = MS_IN_FILE}, root);
    }
    return object_to_text(root, TRUE);
}

char *ms_runs_to_json(const GPtrArray *runs)
{
    return ms_runs_to_json_with(runs, NULL);
}

static void write_error(JsonObject *object, const GError *error)
{
    MsError code = error->domain == MS_ERROR && error->code < MS_ERROR_FAILED ? (MsError)error->code
                                                                              : MS_ERROR_FAILED;

    json_object_set_string_member(object, "code", ms_error_names[code]);
    json_object_set_string_member(object, "text", error->message);
}

char *ms_event_to_json_line(const MsEvent *event)
{
    g_autoptr(JsonObject) object = json_object_new();

    json_object_set_string_member(object, "event", ms_event_names[event->kind]);
    if (event->is_companion)
        json_object_set_boolean_member(object, "companion", TRUE);
    switch (event->kind) {
    case MS_EVENT_POINT:
        json_object_set_int_member(object, "series", event->series);
        write_point(object, event->run->series->pdata[event->series], event->point);
        break;
    case MS_EVENT_PROGRESS:
        json_object_set_double_member(object, "fraction", event->fraction);
        if (event->seconds_left >= 0)
            json_object_set_double_member(object, "seconds_left", event->seconds_left);
        if (event->run->suite)
            json_object_set_double_member(object, "suite_fraction", event->suite_fraction);
        if (event->run->suite && event->suite_seconds_left >= 0)
            json_object_set_double_member(object, "suite_seconds_left", event->suite_seconds_left);
        break;
    case MS_EVENT_NOTE:
        write_note(object, event->remark);
        break;
    case MS_EVENT_WITHDRAW:
        json_object_set_int_member(object, "series", event->series);
        set_position(object, "x", event->point->x);
        break;
    case MS_EVENT_ERRORS:
        set_record(object, "errors", event->run->errors);
        break;
    case MS_EVENT_TRACE:
        write_trace_names(object, event->trace);
        write_trace_point(object, event->reading);
        break;
    case MS_EVENT_FINDING:
        set_record(object, "finding", event->remark);
        break;
    default:
        json_object_set_string_member(object, "status", ms_status_names[event->run->status]);
        if (event->error)
            write_error(add_object(object, "error"), event->error);
        write_run(add_object(object, "run"), event->run);
    }
    return object_to_text(object, FALSE);
}

char *ms_dict_to_json(GVariant *dict, gboolean pretty)
{
    g_autoptr(JsonNode) node = json_gvariant_serialize(dict);

    return node_to_text(node, pretty);
}
