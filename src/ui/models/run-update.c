#include "ui/models/run-update.h"

#include "engine/base/each.h"

typedef struct {
    guint series;
    MsPoint point;
    gboolean is_withdrawn;
} PointChange;

struct MsRunUpdate {
    MsRun *run;
    GArray *points;       /* PointChange */
    GPtrArray *readings;  /* MsTrace, each with one new point */
    GPtrArray *remarks;   /* MsRemark */
    gboolean has_finding; /* which plots show, unlike a note */
    MsErrors *errors;
    gboolean has_progress;
    double fraction, seconds_left;
};

MsRunUpdate *ms_run_update_new(void)
{
    MsRunUpdate *update = g_new0(MsRunUpdate, 1);

    update->points = g_array_new(FALSE, FALSE, sizeof(PointChange));
    update->readings = g_ptr_array_new_with_free_func((GDestroyNotify)ms_trace_free);
    update->remarks = ms_records_new();
    return update;
}

static void forget_changes(MsRunUpdate *update)
{
    g_clear_pointer(&update->run, ms_run_free);
    g_array_set_size(update->points, 0);
    g_ptr_array_set_size(update->readings, 0);
    g_ptr_array_set_size(update->remarks, 0);
    update->has_finding = FALSE;
    g_clear_pointer(&update->errors, ms_record_free);
}

void ms_run_update_free(MsRunUpdate *update)
{
    forget_changes(update);
    g_array_unref(update->points);
    g_ptr_array_unref(update->readings);
    g_ptr_array_unref(update->remarks);
    g_free(update);
}

static void add_reading(MsRunUpdate *update, const MsEvent *event)
{
    MsTrace *reading = ms_trace_new(event->trace->key, event->trace->label, event->trace->unit);

    ms_trace_put(reading, event->reading);
    g_ptr_array_add(update->readings, reading);
}

void ms_run_update_add(MsRunUpdate *update, const MsEvent *event)
{
    switch (event->kind) {
    case MS_EVENT_START:
    case MS_EVENT_REVISED:
        forget_changes(update);
        update->run = ms_run_copy(event->run);
        break;
    case MS_EVENT_POINT:
    case MS_EVENT_WITHDRAW:
        g_array_append_val(update->points, ((PointChange){event->series, *event->point,
                                                          event->kind == MS_EVENT_WITHDRAW}));
        break;
    case MS_EVENT_TRACE:
        add_reading(update, event);
        break;
    case MS_EVENT_NOTE:
    case MS_EVENT_FINDING:
        ms_remarks_put(update->remarks, ms_record_copy(event->remark));
        update->has_finding |= event->kind == MS_EVENT_FINDING;
        break;
    case MS_EVENT_ERRORS:
        g_clear_pointer(&update->errors, ms_record_free);
        update->errors = ms_record_copy(event->run->errors);
        break;
    case MS_EVENT_PROGRESS:
        update->has_progress = TRUE;
        update->fraction = event->fraction;
        update->seconds_left = event->seconds_left;
        break;
    default:
        break;
    }
}

MsRun *ms_run_update_steal_run(MsRunUpdate *update)
{
    return g_steal_pointer(&update->run);
}

static void change_point(MsSeries *series, const PointChange *change)
{
    const MsPoint *point = &change->point;

    if (!change->is_withdrawn)
        ms_series_put(series, point);
    else
        ms_series_remove(series, point->x, point->y);
}

MsRunChanges ms_run_update_apply(MsRunUpdate *update, MsRun *run)
{
    MsRunChanges changes =
        (update->points->len || update->readings->len || update->has_finding ? MS_CHANGED_POINTS
                                                                             : 0) |
        (update->remarks->len ? MS_CHANGED_NOTES : 0) | (update->errors ? MS_CHANGED_ERRORS : 0);

    for (guint i = 0; i < update->points->len; i++) {
        const PointChange *change = &g_array_index(update->points, PointChange, i);

        change_point(run->series->pdata[change->series], change);
    }
    MS_EACH_IN (const MsTrace, reading, update->readings)
        ms_trace_put(ms_run_ensure_trace(run, reading->key, reading->label, reading->unit),
                     *ms_trace_point(reading, 0));
    for (guint i = 0; i < update->remarks->len; i++)
        ms_run_put_remark(run, ms_record_copy(update->remarks->pdata[i]));
    if (update->errors) {
        g_clear_pointer(&run->errors, ms_record_free);
        run->errors = g_steal_pointer(&update->errors);
    }
    return changes;
}

gboolean ms_run_update_get_progress(const MsRunUpdate *update, double *fraction,
                                    double *seconds_left)
{
    if (update->has_progress) {
        *fraction = update->fraction;
        *seconds_left = update->seconds_left;
    }
    return update->has_progress;
}
