#include "ui/models/run-item.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/run/job.h"
#include "ui/models/signals.h"

G_DEFINE_FINAL_TYPE(MsRunItem, ms_run_item, G_TYPE_OBJECT)

typedef enum {
    CHANGED_POINTS = 1 << 0, /* or the traces and findings that are drawn with them */
    CHANGED_NOTES = 1 << 1,  /* or findings */
    CHANGED_ERRORS = 1 << 2,
    CHANGED_ALL = CHANGED_POINTS | CHANGED_NOTES | CHANGED_ERRORS,
} Changes;

MsRunItem *ms_run_item_new_queued(const MsOptions *options)
{
    MsRunItem *item = g_object_new(MS_TYPE_RUN_ITEM, NULL);
    g_autofree char *label = ms_label_for(options);

    item->options = ms_options_copy(options);
    item->run = ms_run_new(options->test->id);
    ms_set_text(&item->run->label, label);
    return item;
}

MsRunItem *ms_run_item_new_finished(MsRun *run)
{
    MsRunItem *item = g_object_new(MS_TYPE_RUN_ITEM, NULL);

    item->run = run;
    item->state = MS_ITEM_FINISHED;
    return item;
}

GPtrArray *ms_run_items_new_finished(const GPtrArray *runs)
{
    GPtrArray *items = g_ptr_array_new_with_free_func(g_object_unref);

    MS_EACH_IN (const MsRun, run, runs)
        g_ptr_array_add(items, ms_run_item_new_finished(ms_run_copy(run)));
    return items;
}

void ms_run_item_set_visible(MsRunItem *item, gboolean visible)
{
    if (!item->visible == !visible)
        return;
    item->visible = !item->visible;
    g_signal_emit_by_name(item, "look-changed");
}

void ms_run_item_set_style(MsRunItem *item, int style)
{
    if (item->style == style)
        return;
    item->style = style;
    g_signal_emit_by_name(item, "look-changed");
}

void ms_run_item_annotate(MsRunItem *item, const char *label, const char *comment)
{
    ms_set_text(&item->run->label, label);
    ms_set_text(&item->run->comment, comment);
    item->is_named = TRUE;
    g_signal_emit_by_name(item, "renamed");
}

void ms_run_item_start(MsRunItem *item)
{
    item->state = MS_ITEM_RUNNING;
    g_signal_emit_by_name(item, "state-changed");
}

/* Plots borrow the run and its series, so these keep their addresses and trade their contents. */
static void trade_contents(MsRunItem *item, MsRun *other)
{
    MsRun *run = item->run, old_run = *run;

    if (item->is_named)
        ms_run_copy_names(other, run);
    for (guint i = 0; i < MIN(run->series->len, other->series->len); i++) {
        MsSeries *series = run->series->pdata[i], *other_series = other->series->pdata[i];
        MsSeries old_series = *series;

        *series = *other_series;
        *other_series = old_series;
        run->series->pdata[i] = other_series;
        other->series->pdata[i] = series;
    }
    *run = *other;
    *other = old_run;
}

/* `old` is what the run held before it was replaced as a whole, or NULL. */
static void announce(MsRunItem *self, const MsRun *old, Changes changes)
{
    if (old && old->series->len != self->run->series->len)
        g_signal_emit_by_name(self, "series-changed");
    if (old && !g_str_equal(old->label, self->run->label))
        g_signal_emit_by_name(self, "renamed");
    if (changes & CHANGED_POINTS)
        g_signal_emit_by_name(self, "points-changed");
    if (changes & CHANGED_NOTES)
        g_signal_emit_by_name(self, "notes-changed");
    if (changes & CHANGED_ERRORS && self->run->errors)
        g_signal_emit_by_name(self, "errors-changed");
}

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

static void free_update(MsRunUpdate *update)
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

static Changes apply(MsRunUpdate *update, MsRun *run)
{
    Changes changes =
        (update->points->len || update->readings->len || update->has_finding ? CHANGED_POINTS : 0) |
        (update->remarks->len ? CHANGED_NOTES : 0) | (update->errors ? CHANGED_ERRORS : 0);

    MS_EACH (PointChange, change, update->points) {
        if (change->is_withdrawn)
            ms_series_remove(run->series->pdata[change->series], change->point.x, change->point.y);
        else
            ms_series_put(run->series->pdata[change->series], &change->point);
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

void ms_run_item_update(MsRunItem *item, MsRunUpdate *update)
{
    Changes changes;

    if (update->run)
        trade_contents(item, update->run);
    changes = apply(update, item->run);
    announce(item, update->run, update->run ? CHANGED_ALL : changes);
    if (update->has_progress) {
        item->fraction = update->fraction;
        item->seconds_left = update->seconds_left;
    }
    free_update(update);
}

void ms_run_item_revise(MsRunItem *item, MsRun *run)
{
    trade_contents(item, run);
    announce(item, run, CHANGED_ALL);
    if (run->status != item->run->status)
        g_signal_emit_by_name(item, "state-changed");
    ms_run_free(run);
}

void ms_run_item_finish(MsRunItem *item, MsRun *run)
{
    trade_contents(item, run);
    item->state = MS_ITEM_FINISHED;
    announce(item, run, CHANGED_ALL);
    g_signal_emit_by_name(item, "state-changed");
    ms_run_free(run);
}

static void finalize(GObject *object)
{
    MsRunItem *self = MS_RUN_ITEM(object);

    g_clear_pointer(&self->run, ms_run_free);
    g_clear_pointer(&self->options, ms_options_free);
    G_OBJECT_CLASS(ms_run_item_parent_class)->finalize(object);
}

static void ms_run_item_class_init(MsRunItemClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    ms_signal_new(class, "state-changed", G_TYPE_NONE);
    ms_signal_new(class, "look-changed", G_TYPE_NONE);
    ms_signal_new(class, "renamed", G_TYPE_NONE);
    ms_signal_new(class, "series-changed", G_TYPE_NONE);
    ms_signal_new(class, "points-changed", G_TYPE_NONE);
    ms_signal_new(class, "notes-changed", G_TYPE_NONE);
    ms_signal_new(class, "errors-changed", G_TYPE_NONE);
}

static void ms_run_item_init(MsRunItem *self)
{
    self->seconds_left = -1;
    self->visible = TRUE;
    self->style = MS_NO_STYLE;
}
