#include "ui/pages/gpu-tuning-view.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/gpu/choice.h"
#include "engine/gpu/inventory.h"
#include "engine/report/results-method.h"
#include "engine/report/steps.h"
#include "engine/run/marks.h"
#include "ui/dialogs/share-window.h"
#include "ui/models/history.h"
#include "ui/models/settings.h"
#include "ui/widgets/answer-view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/gauges.h"
#include "ui/widgets/plot-view.h"
#include "ui/widgets/tone.h"

#include <glib/gi18n.h>

/* The value axis spans at least this much either way, so that a steady curve looks it. */
#define LEAST_AIR 0.02
#define LEAST_SECONDS_SHOWN 30

struct _MsGpuTuningView {
    MsPage parent_instance;

    MsRunQueue *queue;
    MsOptions *options;
    gboolean is_listing;
    MsRunItem *item; /* or NULL */
    MsRun *drawn;    /* its curve alone, which the plot borrows; or NULL */
    MsPlot *plot;

    GtkWidget *content, *icon, *title, *sentence, *controls, *status, *share, *mark, *start;
    GtkWidget *result, *remark;
    GtkDropDown *devices;
    MsGauges *gauges;
    MsAnswerRows *warnings;
    MsPlotView *plot_view;
    GtkListBox *steps;
    guint n_columns; /* of its rows */
};

G_DEFINE_FINAL_TYPE(MsGpuTuningView, ms_gpu_tuning_view, MS_TYPE_PAGE)

static gboolean is_going(const MsGpuTuningView *self)
{
    return self->item && self->item->state != MS_ITEM_FINISHED;
}

static gboolean has_finished_steps(const MsGpuTuningView *self)
{
    return self->item && !is_going(self) && ms_errors_last_step(self->item->run->errors);
}

static void show_introduction(MsGpuTuningView *self)
{
    const MsInventory *inventory = ms_inventory_peek();
    const char *no_gpu = inventory ? inventory->no_gpu : NULL;

    gtk_image_set_from_icon_name(GTK_IMAGE(self->icon),
                                 no_gpu ? "dialog-question-symbolic" : "ms-tuning-symbolic");
    ms_label_update(self->title, no_gpu ? _("No GPU") : _("Find the Best Memory Clock"));
    ms_label_update(self->sentence,
                    no_gpu ? no_gpu
                           : _("Start, and then raise the GPU’s memory clock a little every ten "
                               "seconds in another tool, as Memscope never sets one."));
}

static char *describe_status(const MsRunItem *item)
{
    const MsTuningStep *last = ms_errors_last_step(item->run->errors);
    g_autofree char *date = NULL;

    if (item->state == MS_ITEM_QUEUED)
        return g_strdup(_("Waiting"));
    if (item->state == MS_ITEM_RUNNING)
        return g_strdup(last ? ms_format_duration(floor(item->run->errors->seconds)).text
                             : _("Preparing…"));
    date = ms_run_show_date(item->run);
    return ms_join_all(" · ", (const char *[]){date, item->run->label}, 2);
}

static void show_controls(MsGpuTuningView *self)
{
    const MsInventory *inventory = ms_inventory_peek();
    g_autofree char *status = self->item ? describe_status(self->item) : g_strdup("");

    gtk_widget_set_visible(self->result, self->item != NULL);
    gtk_widget_set_valign(self->content, self->item ? GTK_ALIGN_FILL : GTK_ALIGN_CENTER);
    gtk_widget_set_halign(self->controls, self->item ? GTK_ALIGN_FILL : GTK_ALIGN_CENTER);
    gtk_widget_set_visible(self->controls, self->item || !inventory || inventory->devices->len > 0);
    gtk_widget_set_visible(self->mark, is_going(self));
    gtk_widget_set_visible(self->share, has_finished_steps(self));
    gtk_widget_set_sensitive(self->mark,
                             is_going(self) && ms_errors_last_step(self->item->run->errors));
    gtk_widget_set_sensitive(self->start, inventory && inventory->devices->len > 0);
    ms_button_update(self->start, ms_run_queue_is_busy(self->queue) ? _("Queue") : _("Start"));
    ms_label_update(self->status, status);
}

/* A gain of one percent has to show, so the axis does not start at zero. */
static MsRange fit_values(const MsSeries *series)
{
    MsRange range = {G_MAXDOUBLE, 0};
    double air;

    MS_EACH (MsPoint, point, series->points)
        range = (MsRange){MIN(range.min, point->low), MAX(range.max, point->high)};
    air = MAX(LEAST_AIR * range.max, (range.max - range.min) / 10);
    return range.max > 0 ? (MsRange){MAX(range.min - air, 0), range.max + air} : (MsRange){0};
}

/* Without its verdict and its sensors, of which the gauges tell. */
static void show_curve(MsGpuTuningView *self, const MsRun *run)
{
    gboolean has_curve =
        run && run->series->len > 0 && (is_going(self) || ms_run_count_points(run) > 0);

    g_array_set_size(self->plot->curves, 0);
    g_clear_pointer(&self->drawn, ms_run_free);
    if (has_curve) {
        const MsSeries *series;

        self->drawn = ms_run_copy(run);
        series = self->drawn->series->pdata[0];
        ms_run_summarise(self->drawn);
        g_clear_pointer(&self->drawn->errors, ms_record_free);
        g_clear_pointer(&self->drawn->machine->device, ms_record_free);
        g_ptr_array_set_size(self->drawn->traces, 0);
        ms_plot_add(self->plot, self->drawn, series, 0);
        self->plot->view.y = fit_values(series);
        self->plot->view.x.max =
            is_going(self) && run->errors->seconds < LEAST_SECONDS_SHOWN ? LEAST_SECONDS_SHOWN : 0;
    }
    ms_plot_view_set_plot(self->plot_view, self->plot);
    gtk_widget_set_visible(GTK_WIDGET(self->plot_view), has_curve);
}

static GtkWidget *new_step_row(guint n_columns, gboolean is_heading)
{
    GtkWidget *cells = ms_row_of(6, "fact", NULL);

    for (guint i = 0; i < n_columns; i++) {
        gboolean is_words = i + 1 == n_columns;
        int width = is_words ? 16 : i == 0 ? 5 : 7;
        GtkWidget *cell = ms_line_new("", is_heading ? "heading" : NULL);

        g_object_set(cell, "hexpand", i > 0, "xalign", i == 0 ? 0.0 : 1.0, "width-chars", width,
                     "max-width-chars", width, NULL);
        gtk_box_append(GTK_BOX(cells), cell);
    }
    return g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", cells, "activatable", FALSE, "focusable",
                        !is_heading, NULL);
}

/* Rows are filled in place, so that the focus stays. */
static void fill_step_row(GtkListBoxRow *list_row, const MsTable *table, guint row)
{
    GtkWidget *label = gtk_widget_get_first_child(gtk_list_box_row_get_child(list_row));
    g_autoptr(GString) spoken = g_string_new(NULL);
    gboolean is_new = FALSE;

    for (guint column = 0; label; column++, label = gtk_widget_get_next_sibling(label)) {
        const MsCell *cell = ms_table_cell(table, row, column);

        is_new |= !g_str_equal(gtk_label_get_text(GTK_LABEL(label)), cell->text);
        ms_label_update(label, cell->text);
        ms_set_tone(label, cell->tone);
        if (*cell->text)
            g_string_append_printf(spoken, "%s%s %s", column ? ", " : "",
                                   ms_table_cell(table, 0, column)->text, cell->text);
    }
    if (is_new && row > 0)
        ms_set_accessible_name(list_row, spoken->str);
}

/* The latest comes first, so that it stays in sight. `table` may be NULL. */
static void show_steps(MsGpuTuningView *self, const MsTable *table)
{
    int count = table ? (int)table->rows->len : 0;
    GtkListBoxRow *row;

    while ((row = gtk_list_box_get_row_at_index(
                self->steps, table && table->n_columns == self->n_columns ? count : 0)))
        gtk_list_box_remove(self->steps, GTK_WIDGET(row));
    for (int i = 0; i < count; i++) {
        if (!gtk_list_box_get_row_at_index(self->steps, i))
            gtk_list_box_append(self->steps, new_step_row(table->n_columns, i == 0));
        fill_step_row(gtk_list_box_get_row_at_index(self->steps, i), table, i ? count - i : 0);
    }
    self->n_columns = table ? table->n_columns : 0;
    gtk_widget_set_visible(GTK_WIDGET(self->steps), count > 0);
    ms_label_show(self->remark,
                  table && table->remark ? table->remark
                  : count == 2 && is_going(self)
                      ? _("Raise the memory clock in another tool, and a new step begins.")
                      : NULL);
}

static void show_warnings(MsGpuTuningView *self, const MsRun *run)
{
    g_autoptr(MsAssessment) assessment = run ? ms_assess_run(run) : NULL;
    g_autoptr(MsAnswer) answer = !run             ? NULL
                                 : is_going(self) ? ms_answer_new_so_far(assessment)
                                                  : ms_answer_new(assessment);

    ms_answer_rows_show(self->warnings, answer);
}

static void show_all(MsGpuTuningView *self)
{
    const MsRun *run = self->item && self->item->run->errors ? self->item->run : NULL;
    g_autoptr(MsTable) steps = run ? ms_tabulate_steps(run) : NULL;
    g_autoptr(MsTable) gauges = steps || is_going(self) ? ms_tabulate_tuning_gauges(run) : NULL;

    show_controls(self);
    ms_gauges_show(self->gauges, gauges);
    show_warnings(self, run);
    show_curve(self, run);
    show_steps(self, steps);
}

/* `item` may be NULL. */
static void follow(MsGpuTuningView *self, MsRunItem *item)
{
    static const char *const signals[] = {"state-changed", "renamed", "points-changed",
                                          "notes-changed", "errors-changed"};

    if (self->item)
        g_signal_handlers_disconnect_by_data(self->item, self);
    g_set_object(&self->item, item);
    for (gsize i = 0; item && i < G_N_ELEMENTS(signals); i++)
        ms_listen(item, signals[i], show_all, self);
    show_all(self);
}

/* A test that is going on keeps the page, as only here can it be marked. */
static void show_items(MsPage *page, const GPtrArray *items)
{
    MsGpuTuningView *self = MS_GPU_TUNING_VIEW(page);
    MsRunItem *item = items->pdata[items->len - 1];

    if (!is_going(self))
        follow(self, item);
    else if (item != self->item)
        ms_toast(GTK_WIDGET(self), _("Stop the test to see another result here"));
}

static gboolean is_empty(MsPage *page)
{
    return !MS_GPU_TUNING_VIEW(page)->item;
}

static void recall(MsPage *page, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) items = ms_run_items_new_finished(runs);

    if (is_empty(page))
        show_items(page, items);
}

static void on_deleted(MsGpuTuningView *self, MsHistoryEntry *entry)
{
    if (self->item && !is_going(self) && g_strcmp0(entry->id, self->item->run->id) == 0)
        follow(self, NULL);
}

static void on_annotated(MsGpuTuningView *self, const MsRun *run)
{
    if (self->item && g_str_equal(run->id, self->item->run->id))
        ms_run_item_annotate(self->item, run->label, run->comment);
}

static void on_started(MsGpuTuningView *self, MsRunItem *item)
{
    if (item != self->item && item->options && item->options->test->has_steps)
        follow(self, item);
}

static void on_dropped(MsGpuTuningView *self, gpointer item)
{
    if (item == self->item)
        follow(self, NULL);
}

static void repeat(MsPage *page, const MsOptions *options)
{
    MsGpuTuningView *self = MS_GPU_TUNING_VIEW(page);
    g_autoptr(MsRunItem) item = ms_run_item_new_queued(options);

    if (!is_going(self))
        follow(self, item);
    ms_run_queue_add(self->queue, item);
    gtk_widget_grab_focus(self->mark);
}

static void run(MsPage *page)
{
    MsGpuTuningView *self = MS_GPU_TUNING_VIEW(page);

    if (!is_going(self) && gtk_widget_get_sensitive(self->start))
        repeat(page, self->options);
}

static GPtrArray *copy_result(MsPage *page)
{
    MsGpuTuningView *self = MS_GPU_TUNING_VIEW(page);
    GPtrArray *runs = has_finished_steps(self) ? ms_runs_new() : NULL;

    if (runs)
        g_ptr_array_add(runs, ms_run_copy_alone(self->item->run));
    return runs;
}

static MsDocument *make_document(MsPage *page)
{
    g_autoptr(GPtrArray) runs = copy_result(page);

    return runs ? ms_document_new_for_runs(runs) : NULL;
}

static void on_share(MsGpuTuningView *self)
{
    g_autoptr(GPtrArray) runs = copy_result(MS_PAGE(self));

    ms_share_window_present(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))), runs);
}

static void on_device_chosen(MsGpuTuningView *self)
{
    if (self->is_listing)
        return;
    ms_options_set(self->options, ms_option_device.name,
                   ms_format_number(gtk_drop_down_get_selected(self->devices)).text, NULL);
    ms_settings_save_options(self->options);
}

/* A card that was chosen once may have gone. */
static void list_devices(MsGpuTuningView *self, const MsInventory *inventory)
{
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
    const MsDevice *chosen;

    if (!ms_choose_device(self->options, NULL))
        ms_options_reset(self->options);
    chosen = ms_choose_device(self->options, NULL);
    MS_EACH_IN (const MsDevice, device, inventory->devices) {
        g_autofree char *name = ms_device_short_name(device);
        /* Like cards differ only in their index. */
        g_autofree char *numbered = g_strdup_printf("%u: %s", (guint)device->index, name);

        gtk_string_list_take(names, ms_fit_name(inventory->devices->len > 1 ? numbered : name));
    }
    self->is_listing = TRUE;
    gtk_drop_down_set_model(self->devices, G_LIST_MODEL(names));
    gtk_drop_down_set_selected(self->devices, chosen ? (guint)chosen->index : 0);
    self->is_listing = FALSE;
}

static void refresh(MsPage *page)
{
    MsGpuTuningView *self = MS_GPU_TUNING_VIEW(page);
    const MsInventory *inventory = ms_inventory_peek();

    if (inventory)
        list_devices(self, inventory);
    gtk_widget_set_visible(GTK_WIDGET(self->devices), inventory && inventory->devices->len > 0);
    show_introduction(self);
    show_controls(self);
}

MsPage *ms_gpu_tuning_view_new(MsRunQueue *queue)
{
    MsGpuTuningView *self = g_object_new(MS_TYPE_GPU_TUNING_VIEW, NULL);
    gpointer current = ms_run_queue_get_current(queue);

    self->queue = g_object_ref(queue);
    ms_listen(queue, "started", on_started, self);
    ms_listen(queue, "dropped", on_dropped, self);
    ms_listen(queue, "busy-changed", show_controls, self);
    ms_listen(ms_history_get(), "deleted", on_deleted, self);
    ms_listen(ms_history_get(), "annotated", on_annotated, self);
    refresh(MS_PAGE(self));
    show_all(self);
    if (MS_IS_RUN_ITEM(current))
        on_started(self, current);
    return MS_PAGE(self);
}

static void dispose(GObject *object)
{
    MsGpuTuningView *self = MS_GPU_TUNING_VIEW(object);
    gpointer sources[] = {self->item, self->queue, ms_history_get()};

    self->is_listing = TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(sources); i++)
        if (sources[i])
            g_signal_handlers_disconnect_by_data(sources[i], self);
    G_OBJECT_CLASS(ms_gpu_tuning_view_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    MsGpuTuningView *self = MS_GPU_TUNING_VIEW(object);

    ms_plot_free(self->plot);
    g_clear_pointer(&self->drawn, ms_run_free);
    g_clear_object(&self->item);
    g_clear_object(&self->queue);
    ms_options_free(self->options);
    G_OBJECT_CLASS(ms_gpu_tuning_view_parent_class)->finalize(object);
}

static void ms_gpu_tuning_view_class_init(MsGpuTuningViewClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    MS_PAGE_CLASS(class)->run = run;
    MS_PAGE_CLASS(class)->make_document = make_document;
    MS_PAGE_CLASS(class)->copy_result = copy_result;
    MS_PAGE_CLASS(class)->show_items = show_items;
    MS_PAGE_CLASS(class)->repeat = repeat;
    MS_PAGE_CLASS(class)->is_empty = is_empty;
    MS_PAGE_CLASS(class)->recall = recall;
    MS_PAGE_CLASS(class)->refresh = refresh;
    g_type_ensure(MS_TYPE_GAUGES);
    g_type_ensure(MS_TYPE_ANSWER_ROWS);
    g_type_ensure(MS_TYPE_PLOT_VIEW);
    gtk_widget_class_set_template_from_resource(widget, MS_UI_RESOURCE("pages/gpu-tuning-view"));
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, content);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, icon);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, title);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, sentence);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, controls);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, devices);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, status);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, share);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, mark);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, start);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, result);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, gauges);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, warnings);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, plot_view);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, steps);
    gtk_widget_class_bind_template_child(widget, MsGpuTuningView, remark);
    gtk_widget_class_bind_template_callback(widget, on_device_chosen);
    gtk_widget_class_bind_template_callback(widget, on_share);
    gtk_widget_class_bind_template_callback(widget, ms_marks_add);
    gtk_widget_class_bind_template_callback(widget, run);
}

static void ms_gpu_tuning_view_init(MsGpuTuningView *self)
{
    const MsTest *const *test = ms_tests();

    while (!(*test)->has_steps)
        test++;
    self->options = ms_options_new(*test);
    ms_settings_load_options(self->options);
    self->plot = ms_plot_new();
    self->plot->view = (MsView){.hide_legend = TRUE, .hide_remarks = TRUE};
    gtk_widget_init_template(GTK_WIDGET(self));
}
