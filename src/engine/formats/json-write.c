#include "engine/formats/json-write.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/formats/unknown-keys.h"

#include <math.h>

const char *const ms_status_names[MS_N_STATUSES] = {"running", "complete", "cancelled", "failed"};
const char *const ms_event_names[MS_N_EVENT_KINDS] = {"start", "point",   "progress", "note",
                                                      "end",   "errors",  "withdraw", "revised",
                                                      "trace", "finding", "round"};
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

/* NULL leaves the key out. */
static void set_text(JsonObject *object, const char *key, const char *text)
{
    if (text)
        json_object_set_string_member(object, key, text);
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

/* Sinks `value`. */
static void set_value(JsonObject *parent, const char *key, GVariant *value)
{
    g_autoptr(GVariant) sunk = g_variant_ref_sink(value);

    json_object_set_member(parent, key, json_gvariant_serialize(sunk));
}

static void set_record(JsonObject *parent, const char *key, gconstpointer record)
{
    g_autoptr(GVariant) dict = record ? ms_record_to_dict(record) : NULL;

    if (dict)
        set_value(parent, key, dict);
}

static void write_figures(JsonObject *object, const MsPoint *point)
{
    json_object_set_double_member(object, "value", point->figures[MS_FIGURE_VALUE]);
    json_object_set_double_member(object, "low", point->low);
    json_object_set_double_member(object, "high", point->high);
    json_object_set_int_member(object, "samples", point->samples);
    if (point->rounds > 0)
        json_object_set_int_member(object, "rounds", point->rounds);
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
    set_text(object, "name", level->name);
    set_position(object, "from", level->from);
    set_position(object, "to", level->to);
    write_figures(object, &level->typical);
    if (level->reported > 0)
        set_position(object, "reported", level->reported);
    json_object_set_boolean_member(object, "uncertain", level->uncertain);
}

/* A run without options, as from CSV, has nothing else to find its margins from. */
static void write_series(JsonObject *object, const MsSeries *series, gboolean with_margins)
{
    JsonArray *marks, *points, *levels;

    set_text(object, "key", series->key);
    set_text(object, "label", series->label);
    set_text(object, "x_unit", series->x_unit);
    set_text(object, "y_unit", series->y_unit);
    set_text(object, "unit", series->unit);
    marks = add_array(object, "marks");
    MS_EACH (MsMark, mark, series->marks) {
        JsonObject *entry = append_object(marks);

        set_text(entry, "name", mark->name);
        set_position(entry, "x", mark->x);
    }
    points = add_array(object, "points");
    MS_EACH (MsPoint, point, series->points) {
        JsonObject *entry = append_object(points);

        write_point(entry, series, point);
        if (with_margins && point->margin > 0)
            json_object_set_double_member(entry, "margin",
                                          ms_round_significant(point->margin, MS_MARGIN_DIGITS));
    }
    levels = add_array(object, "levels");
    MS_EACH (MsLevel, level, series->levels)
        write_level(append_object(levels), level);
}

static void write_note(JsonObject *object, const MsRemark *note)
{
    set_text(object, "code", note->code);
    set_text(object, "text", note->text);
    set_text(object, "advice", note->advice);
}

static void write_trace_names(JsonObject *object, const MsTrace *trace)
{
    set_text(object, "key", trace->key);
    set_text(object, "label", trace->label);
    set_text(object, "unit", trace->unit);
}

static void write_trace_point(JsonObject *object, MsTracePoint point)
{
    set_position(object, "x", point.x);
    set_position(object, "value", point.value);
}

static void write_traces(JsonArray *list, const MsRun *run)
{
    MS_EACH_IN (const MsTrace, trace, run->traces) {
        JsonObject *object = append_object(list);
        JsonArray *points;

        write_trace_names(object, trace);
        points = add_array(object, "points");
        MS_EACH (MsTracePoint, point, trace->points)
            write_trace_point(append_object(points), *point);
    }
}

static void write_summary(JsonObject *object, const MsSummary *summary)
{
    JsonArray *figures = add_array(object, "figures");

    MS_EACH (MsSummaryFigure, figure, summary->figures) {
        JsonObject *entry = append_object(figures);

        set_text(entry, "key", figure->key);
        set_text(entry, "title", figure->title);
        json_object_set_double_member(entry, "value", figure->value);
        set_text(entry, "unit", figure->unit);
        set_text(entry, "detail", figure->detail);
    }
    set_text(object, "remark", summary->remark);
}

static void write_run(JsonObject *object, const MsRun *run)
{
    JsonArray *series;

    set_text(object, "id", run->id);
    set_text(object, "test", run->test);
    json_object_set_int_member(object, "method", run->method);
    set_text(object, "app_version", run->app_version);
    set_text(object, "started", run->started);
    json_object_set_double_member(object, "seconds", run->seconds);
    set_text(object, "label", run->label);
    set_text(object, "comment", run->comment);
    set_text(object, "status", ms_status_names[run->status]);
    set_text(object, "ensemble", run->ensemble);
    set_text(object, "opened_from", run->opened_from);
    set_record(object, "suite", run->suite);
    set_value(object, "options", run->options);
    set_value(object, "resolved", run->resolved);
    set_record(object, "machine", run->machine);
    set_record(object, "errors", run->errors);
    set_value(object, "notes", ms_records_to_list(run->notes));
    if (run->findings->len > 0)
        set_value(object, "findings", ms_records_to_list(run->findings));
    if (run->summary->figures->len > 0 || run->summary->remark)
        write_summary(add_object(object, "summary"), run->summary);
    series = add_array(object, "series");
    MS_EACH_IN (const MsSeries, each, run->series)
        write_series(append_object(series), each, !ms_run_has_options(run));
    if (run->traces->len > 0)
        write_traces(add_array(object, "traces"), run);
    ms_restore_unknown_keys(run, MS_IN_RUN, object);
}

/* json-glib leaves some control characters as they are, and a terminal would act on them. It also
 * writes 1e-08 as "1e-08.0", which is no JSON. */
char *ms_json_to_text(JsonNode *node, gboolean pretty)
{
    g_autofree char *text = json_to_string(node, pretty);
    GString *escaped = g_string_sized_new(strlen(text) + 1);
    gboolean is_in_string = FALSE, is_in_exponent = FALSE;

    for (const char *at = text; *at; at++) {
        gunichar character = g_ascii_isprint(*at) ? ' ' : g_utf8_get_char_validated(at, -1);

        is_in_string ^= *at == '"';
        is_in_exponent =
            !is_in_string && (*at == 'e' || (is_in_exponent && strchr("+-.0123456789", *at)));
        if (*at == '\\') {
            g_string_append_len(escaped, at++, 2);
        } else if (is_in_exponent && *at == '.') {
            at++;
        } else if (character != ' ' && character != '\n' && ms_is_control(character)) {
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

    return ms_json_to_text(node, pretty);
}

char *ms_runs_to_json_with(const GPtrArray *runs, GVariant *assessments)
{
    g_autoptr(JsonObject) root = json_object_new();
    JsonArray *list;

    set_text(root, "format", MS_FORMAT_NAME);
    json_object_set_int_member(root, "version", MS_FORMAT_VERSION);
    if (assessments)
        set_value(root, "assessments", assessments);
    list = add_array(root, "runs");
    for (guint i = 0; i < runs->len; i++) {
        write_run(append_object(list), runs->pdata[i]);
        ms_restore_unknown_keys(runs->pdata[i], MS_IN_FILE, root);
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

    set_text(object, "code", ms_error_names[code]);
    set_text(object, "text", error->message);
}

static void write_suite_progress(JsonObject *object, const MsEvent *event)
{
    if (event->run->suite)
        json_object_set_double_member(object, "suite_fraction", event->suite_fraction);
    if (event->run->suite && event->suite_seconds_left >= 0)
        json_object_set_double_member(object, "suite_seconds_left", event->suite_seconds_left);
}

char *ms_event_to_json_line(const MsEvent *event)
{
    g_autoptr(JsonObject) object = json_object_new();

    set_text(object, "event", ms_event_names[event->kind]);
    if (event->is_companion)
        json_object_set_boolean_member(object, "companion", TRUE);
    if (event->has_siblings)
        json_object_set_int_member(object, "device", (gint64)event->run->machine->device->index);
    switch (event->kind) {
    case MS_EVENT_POINT:
        json_object_set_int_member(object, "series", event->series);
        write_point(object, event->run->series->pdata[event->series], event->point);
        break;
    case MS_EVENT_PROGRESS:
        json_object_set_double_member(object, "fraction", event->fraction);
        if (event->seconds_left >= 0)
            json_object_set_double_member(object, "seconds_left", event->seconds_left);
        write_suite_progress(object, event);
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
        if (event->kind == MS_EVENT_ROUND)
            write_suite_progress(object, event);
        set_text(object, "status", ms_status_names[event->run->status]);
        if (event->error)
            write_error(add_object(object, "error"), event->error);
        write_run(add_object(object, "run"), event->run);
    }
    return object_to_text(object, FALSE);
}

char *ms_dict_to_json(GVariant *dict, gboolean pretty)
{
    g_autoptr(JsonNode) node = json_gvariant_serialize(dict);

    return ms_json_to_text(node, pretty);
}
