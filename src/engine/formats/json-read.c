#include "engine/formats/json-read.h"

#include "engine/base/dict.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/formats/checks.h"
#include "engine/formats/json-write.h"
#include "engine/formats/unknown-keys.h"
#include "engine/formats/upgrade.h"

#include <glib/gi18n.h>
#include <math.h>

typedef gboolean (*ReadFunc)(json_t *object, gpointer target, GError **error);

/* An absent list is an empty one. */
static gboolean read_each(json_t *parent, const char *key, ReadFunc read, gpointer target,
                          GError **error)
{
    json_t *list = json_object_get(parent, key);

    if (list && !json_is_array(list))
        return ms_fail(error, MS_ERROR_BAD_FILE, _("“%s” is not a list of objects"), key);
    for (gsize i = 0; i < json_array_size(list); i++) {
        if (!json_is_object(json_array_get(list, i)))
            return ms_fail(error, MS_ERROR_BAD_FILE, _("“%s” is not a list of objects"), key);
        if (!read(json_array_get(list, i), target, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_level(json_t *object, gpointer series, GError **error)
{
    MsLevel level = {.from = ms_json_number(object, "from", 0),
                     .to = ms_json_number(object, "to", 0),
                     .reported = ms_json_number(object, "reported", 0),
                     .uncertain = json_is_true(json_object_get(object, "uncertain"))};
    const char *end;

    g_strlcpy(level.name, ms_json_text(object, "name", ""), sizeof level.name);
    g_utf8_validate(level.name, -1, &end);
    level.name[end - level.name] = 0;
    if (!ms_figures_from_json(object, 0, &level.typical, error))
        return FALSE;
    g_array_append_val(((MsSeries *)series)->levels, level);
    return TRUE;
}

static gboolean read_point(json_t *object, gpointer series, GError **error)
{
    MsPoint point;

    if (!ms_point_from_json(object, &point, error))
        return FALSE;
    g_array_append_val(((MsSeries *)series)->points, point);
    return TRUE;
}

static gboolean read_mark(json_t *object, gpointer series, G_GNUC_UNUSED GError **error)
{
    ms_series_add_mark(series, ms_json_text(object, "name", ""), ms_json_number(object, "x", 0));
    return TRUE;
}

/* The last record of its kind that was read. Both are lent. */
typedef struct {
    const json_t *object;
    gconstpointer record;
} Precedent;

typedef struct {
    GPtrArray *runs;
    MsRun *run;        /* the one in hand */
    GPtrArray *lifted; /* see ms_json_lift_points(); may be NULL */
    Precedent machine, suite;
} Reading;

/* Most runs of a file repeat what the one before says. */
static gpointer read_record(const MsRecordType *type, json_t *object, Precedent *precedent)
{
    gpointer record = json_equal(object, precedent->object) ? ms_record_copy(precedent->record)
                                                            : ms_json_to_record(type, object);

    *precedent = (Precedent){object, record};
    return record;
}

/* Leaves an empty list, as these have no unknown keys. */
static void take_lifted_points(json_t *object, GPtrArray *lifted, MsSeries *series)
{
    json_t *list = json_object_get(object, "points"), *only = json_array_get(list, 0);
    guint64 index = (guint64)json_integer_value(only);

    if (!lifted || json_array_size(list) != 1 || !json_is_integer(only) || index >= lifted->len ||
        !lifted->pdata[index])
        return;
    g_array_unref(series->points);
    series->points = g_steal_pointer(&lifted->pdata[index]);
    json_array_clear(list);
}

static gboolean read_series(json_t *object, gpointer reading, GError **error)
{
    MsRun *run = ((Reading *)reading)->run;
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
    take_lifted_points(object, ((Reading *)reading)->lifted, series);
    if (!read_each(object, "marks", read_mark, series, error) ||
        !read_each(object, "levels", read_level, series, error) ||
        !read_each(object, "points", read_point, series, error))
        return FALSE;
    ms_series_settle(series);
    return TRUE;
}

static gboolean read_note(json_t *object, gpointer notes, G_GNUC_UNUSED GError **error)
{
    MsRemark *note = ms_json_to_record(&ms_note_type, object);

    note->text = note->text ? note->text : g_strdup("");
    g_ptr_array_add(notes, note);
    return TRUE;
}

static gboolean read_trace_point(json_t *object, gpointer points, GError **error)
{
    MsTracePoint point = {ms_json_number(object, "x", NAN), ms_json_number(object, "value", NAN)};

    if (!ms_trace_point_is_plausible(point))
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("a point of a trace has a missing or impossible “x” or “value”"));
    g_array_append_val(points, point);
    return TRUE;
}

static gboolean read_trace(json_t *object, gpointer traces, GError **error)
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

static gboolean read_finding(json_t *object, gpointer findings, G_GNUC_UNUSED GError **error)
{
    g_ptr_array_add(findings, ms_json_to_record(&ms_finding_type, object));
    return TRUE;
}

static gboolean read_status(json_t *object, MsRun *run, GError **error)
{
    json_t *node = json_object_get(object, "status");
    g_autofree char *spelled = node ? g_strchomp(ms_json_to_text(node, FALSE)) : NULL;

    run->status = MS_STATUS_COMPLETE;
    return !node || ms_status_parse(ms_json_text(object, "status", spelled), &run->status, error);
}

static MsRun *read_run_with(json_t *object, Reading *reading, GError **error)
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
    run->machine_label = ms_trimmed_or_null(ms_json_text(object, "machine_label", NULL));
    run->method = (guint)CLAMP(method, 0, G_MAXINT);
    run->seconds = ms_json_number(object, "seconds", 0);
    ms_dict_replace(&run->options, ms_json_to_dict(ms_json_child(object, "options")));
    ms_dict_replace(&run->resolved, ms_json_to_dict(ms_json_child(object, "resolved")));
    ms_record_free(run->machine);
    run->machine =
        read_record(&ms_machine_type, ms_json_child(object, "machine"), &reading->machine);
    if (ms_json_child(object, "suite"))
        run->suite =
            read_record(&ms_membership_type, ms_json_child(object, "suite"), &reading->suite);
    if (ms_json_child(object, "errors"))
        run->errors = ms_json_to_record(&ms_errors_type, ms_json_child(object, "errors"));
    reading->run = run;
    if (!read_status(object, run, error) ||
        !read_each(object, "notes", read_note, run->notes, error) ||
        !read_each(object, "series", read_series, reading, error) ||
        !read_each(object, "traces", read_trace, run->traces, error) ||
        !read_each(object, "findings", read_finding, run->findings, error))
        return NULL;
    ms_keep_unknown_keys(run, MS_IN_RUN, object);
    return g_steal_pointer(&run);
}

MsRun *ms_run_from_json(json_t *object, GError **error)
{
    return read_run_with(object, &(Reading){0}, error);
}

static gboolean read_run(json_t *object, gpointer reading, GError **error)
{
    MsRun *run = read_run_with(object, reading, error);

    if (run)
        g_ptr_array_add(((Reading *)reading)->runs, run);
    return run && ms_run_check_outcome(run, error);
}

static GPtrArray *read_file(const char *text, gsize length, GPtrArray *lifted, GError **error)
{
    g_autoptr(json_t) root = ms_json_parse_object(text, length, error);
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
    else if (read_each(root, "runs", read_run, &(Reading){runs, .lifted = lifted}, error)) {
        /* They go with its first run, and so are written once. */
        if (runs->len > 0)
            ms_keep_unknown_keys(runs->pdata[0], MS_IN_FILE, root);
        return g_steal_pointer(&runs);
    }
    return NULL;
}

static void free_points(gpointer points)
{
    if (points)
        g_array_unref(points);
}

GPtrArray *ms_runs_from_json(const char *text, gsize length, GError **error)
{
    g_autoptr(GPtrArray) lifted = g_ptr_array_new_with_free_func(free_points);
    g_autoptr(GString) rest = ms_json_lift_points(text, length, 1, lifted);
    g_autoptr(GPtrArray) runs = NULL;

    ms_upgrade_json(rest);
    runs = read_file(rest->str, rest->len, lifted, error);
    /* Points that no series took stood under someone's own key, which must be kept as it was. */
    for (guint i = 0; runs && i < lifted->len; i++) {
        if (lifted->pdata[i]) {
            ms_upgrade_json(g_string_append_len(g_string_truncate(rest, 0), text, (gssize)length));
            return read_file(rest->str, rest->len, NULL, error);
        }
    }
    return g_steal_pointer(&runs);
}
