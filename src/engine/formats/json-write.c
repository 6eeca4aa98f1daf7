#include "engine/formats/json-write.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/formats/json-points.h"
#include "engine/formats/unknown-keys.h"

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

static void set_number(json_t *object, const char *key, double number)
{
    json_object_set_new(object, key, json_real(number));
}

static void set_integer(json_t *object, const char *key, gint64 integer)
{
    json_object_set_new(object, key, json_integer(integer));
}

static json_t *add_array(json_t *object, const char *key)
{
    json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

static json_t *append_object(json_t *array)
{
    json_array_append_new(array, json_object());
    return json_array_get(array, json_array_size(array) - 1);
}

static json_t *add_object(json_t *parent, const char *key)
{
    json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

/* Sinks `value`. */
static void set_value(json_t *parent, const char *key, GVariant *value)
{
    json_object_set_new(parent, key, ms_json_take_value(value));
}

static void set_record(json_t *parent, const char *key, gconstpointer record)
{
    g_autoptr(GVariant) dict = record ? ms_record_to_dict(record) : NULL;

    if (dict)
        set_value(parent, key, dict);
}

static void write_level(json_t *object, const MsLevel *level)
{
    ms_json_set_text(object, "name", level->name);
    ms_json_set_position(object, "from", level->from);
    ms_json_set_position(object, "to", level->to);
    ms_figures_to_json(object, &level->typical);
    if (level->reported > 0)
        ms_json_set_position(object, "reported", level->reported);
    json_object_set_new(object, "uncertain", json_boolean(level->uncertain));
}

/* A run without options, as from CSV, has nothing else to find its margins from. */
static json_t *list_points(const MsRun *run, const MsSeries *series, GArray *late_points)
{
    MsLatePoints late = {series, .with_margins = !ms_run_has_options(run)};
    json_t *list;

    if (!ms_run_has_unknown_keys_in_points(run))
        return ms_json_defer_points(late_points, late);
    list = json_array();
    MS_EACH (MsPoint, point, series->points)
        json_array_append_new(list, ms_late_point_to_json(late, point));
    return list;
}

static void write_series(json_t *object, const MsRun *run, const MsSeries *series,
                         GArray *late_points)
{
    json_t *marks, *levels;

    ms_json_set_text(object, "key", series->key);
    ms_json_set_text(object, "label", series->label);
    ms_json_set_text(object, "x_unit", series->x_unit);
    ms_json_set_text(object, "y_unit", series->y_unit);
    ms_json_set_text(object, "unit", series->unit);
    marks = add_array(object, "marks");
    MS_EACH (MsMark, mark, series->marks) {
        json_t *entry = append_object(marks);

        ms_json_set_text(entry, "name", mark->name);
        ms_json_set_position(entry, "x", mark->x);
    }
    json_object_set_new(object, "points", list_points(run, series, late_points));
    levels = add_array(object, "levels");
    MS_EACH (MsLevel, level, series->levels)
        write_level(append_object(levels), level);
}

static void write_note(json_t *object, const MsRemark *note)
{
    ms_json_set_text(object, "code", note->code);
    ms_json_set_text(object, "text", note->text);
    ms_json_set_text(object, "advice", note->advice);
}

static void write_trace_names(json_t *object, const MsTrace *trace)
{
    ms_json_set_text(object, "key", trace->key);
    ms_json_set_text(object, "label", trace->label);
    ms_json_set_text(object, "unit", trace->unit);
}

static void write_trace_point(json_t *object, MsTracePoint point)
{
    ms_json_set_position(object, "x", point.x);
    ms_json_set_position(object, "value", point.value);
}

static void write_traces(json_t *list, const MsRun *run)
{
    MS_EACH_IN (const MsTrace, trace, run->traces) {
        json_t *object = append_object(list);
        json_t *points;

        write_trace_names(object, trace);
        points = add_array(object, "points");
        MS_EACH (MsTracePoint, point, trace->points)
            write_trace_point(append_object(points), *point);
    }
}

static void write_summary(json_t *object, const MsSummary *summary)
{
    json_t *figures = add_array(object, "figures");

    MS_EACH (MsSummaryFigure, figure, summary->figures) {
        json_t *entry = append_object(figures);

        ms_json_set_text(entry, "key", figure->key);
        ms_json_set_text(entry, "title", figure->title);
        set_number(entry, "value", figure->value);
        ms_json_set_text(entry, "unit", figure->unit);
        ms_json_set_text(entry, "detail", figure->detail);
    }
    ms_json_set_text(object, "remark", summary->remark);
}

static void write_run(json_t *object, const MsRun *run, GArray *late_points)
{
    json_t *series;

    ms_json_set_text(object, "id", run->id);
    ms_json_set_text(object, "test", run->test);
    set_integer(object, "method", run->method);
    ms_json_set_text(object, "app_version", run->app_version);
    ms_json_set_text(object, "started", run->started);
    set_number(object, "seconds", run->seconds);
    ms_json_set_text(object, "label", run->label);
    ms_json_set_text(object, "comment", run->comment);
    ms_json_set_text(object, "status", ms_status_names[run->status]);
    ms_json_set_text(object, "ensemble", run->ensemble);
    ms_json_set_text(object, "opened_from", run->opened_from);
    ms_json_set_text(object, "machine_label", run->machine_label);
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
        write_series(append_object(series), run, each, late_points);
    if (run->traces->len > 0)
        write_traces(add_array(object, "traces"), run);
    ms_restore_unknown_keys(run, MS_IN_RUN, object);
}

char *ms_runs_to_json_with(const GPtrArray *runs, GVariant *assessments)
{
    g_autoptr(json_t) root = json_object();
    g_autoptr(GArray) late_points = g_array_new(FALSE, FALSE, sizeof(MsLatePoints));
    json_t *list;

    ms_json_set_text(root, "format", MS_FORMAT_NAME);
    set_integer(root, "version", MS_FORMAT_VERSION);
    if (assessments)
        set_value(root, "assessments", assessments);
    list = add_array(root, "runs");
    for (guint i = 0; i < runs->len; i++) {
        write_run(append_object(list), runs->pdata[i], late_points);
        ms_restore_unknown_keys(runs->pdata[i], MS_IN_FILE, root);
    }
    return ms_json_to_text_with_points(root, late_points, TRUE);
}

char *ms_runs_to_json(const GPtrArray *runs)
{
    return ms_runs_to_json_with(runs, NULL);
}

static void write_error(json_t *object, const GError *error)
{
    MsError code = error->domain == MS_ERROR && error->code < MS_ERROR_FAILED ? (MsError)error->code
                                                                              : MS_ERROR_FAILED;

    ms_json_set_text(object, "code", ms_error_names[code]);
    ms_json_set_text(object, "text", error->message);
}

static void write_suite_progress(json_t *object, const MsEvent *event)
{
    if (event->run->suite)
        set_number(object, "suite_fraction", event->suite_fraction);
    if (event->run->suite && event->suite_seconds_left >= 0)
        set_number(object, "suite_seconds_left", event->suite_seconds_left);
}

char *ms_event_to_json_line(const MsEvent *event)
{
    g_autoptr(json_t) object = json_object();
    g_autoptr(GArray) late_points = g_array_new(FALSE, FALSE, sizeof(MsLatePoints));

    ms_json_set_text(object, "event", ms_event_names[event->kind]);
    if (event->is_companion)
        json_object_set_new(object, "companion", json_true());
    if (event->has_siblings)
        set_integer(object, "device", (gint64)event->run->machine->device->index);
    switch (event->kind) {
    case MS_EVENT_POINT:
        set_integer(object, "series", event->series);
        ms_point_to_json(object, event->run->series->pdata[event->series], event->point);
        break;
    case MS_EVENT_PROGRESS:
        set_number(object, "fraction", event->fraction);
        if (event->seconds_left >= 0)
            set_number(object, "seconds_left", event->seconds_left);
        write_suite_progress(object, event);
        break;
    case MS_EVENT_NOTE:
        write_note(object, event->remark);
        break;
    case MS_EVENT_WITHDRAW:
        set_integer(object, "series", event->series);
        ms_json_set_position(object, "x", event->point->x);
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
        ms_json_set_text(object, "status", ms_status_names[event->run->status]);
        if (event->error)
            write_error(add_object(object, "error"), event->error);
        write_run(add_object(object, "run"), event->run, late_points);
    }
    return ms_json_to_text_with_points(object, late_points, FALSE);
}
