#include "ui/widgets/run-row.h"

#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/report/results-method.h"
#include "engine/report/verdict.h"
#include "plot/run-words.h"
#include "ui/models/signals.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/controls.h"

#include <glib/gi18n.h>

#define MOST_SWATCHES 3

struct _MsRunRow {
    GtkBox parent_instance;

    MsPlotModel *model;
    MsRunList *runs; /* borrowed from the model */
    MsRunItem *item;
    gboolean off_plot;

    GtkCheckButton *shown;
    GtkDrawingArea *swatch;
    GtkLabel *name, *status, *comparison;
    GtkMenuButton *menu_button;
    GtkToggleButton *baseline;
};

G_DEFINE_FINAL_TYPE(MsRunRow, ms_run_row, GTK_TYPE_BOX)

static guint edit_signal;

static char *describe_status(const MsRunRow *self)
{
    const MsRun *run = ms_run_item_get_run(self->item);
    guint count = ms_run_count_points(run);
    g_autofree char *points = g_strdup_printf(ngettext("%u point", "%u points", count), count);
    gboolean is_judged = run->errors || ms_run_item_get_state(self->item) == MS_ITEM_FINISHED;
    g_autoptr(MsAssessment) assessment = is_judged ? ms_assess_run(run) : NULL;
    g_autofree char *verdict = assessment ? ms_assessment_sum_up(assessment) : NULL;
    g_autofree char *date = ms_run_item_get_options(self->item) ? NULL : ms_run_show_date(run);

    if (ms_run_item_get_state(self->item) == MS_ITEM_QUEUED)
        return g_strdup(_("Queued"));
    if (run->errors)
        return g_steal_pointer(&verdict);
    if (ms_run_item_get_state(self->item) == MS_ITEM_RUNNING)
        return g_strdup_printf(_("Running · %s"), points);
    if (self->off_plot)
        return g_strdup(_("Other axes; click to show"));
    if (verdict)
        return g_strjoin(" · ", verdict, points, NULL);
    if (date)
        return g_steal_pointer(&date);
    if (run->seconds > 0)
        return g_strdup_printf(_("Done in %s · %s"), ms_format_duration(run->seconds).text, points);
    return g_steal_pointer(&points);
}

static void show_status(MsRunRow *self)
{
    g_autofree char *status = describe_status(self);

    ms_label_update(self->status, status);
}

static void show_name(MsRunRow *self)
{
    const MsRun *run = ms_run_item_get_run(self->item);
    const char *suite_label = ms_run_suite_label(run);
    g_autofree char *names = g_strjoin(", ", run->label, *suite_label ? suite_label : NULL, NULL);
    g_autofree char *label = ms_one_line(names);

    gtk_label_set_text(self->name, label);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->name), label);
}

static void show_comparison(MsRunRow *self)
{
    gboolean is_baseline = self->item == ms_run_list_get_baseline(self->runs);
    const char *text;

    if (!self->item)
        return;
    text = is_baseline      ? _("Baseline")
           : self->off_plot ? NULL
                            : ms_run_list_get_comparison(self->runs, self->item);
    gtk_toggle_button_set_active(self->baseline, is_baseline);
    ms_label_update(self->comparison, text ? text : "");
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->comparison), text);
    gtk_widget_set_visible(GTK_WIDGET(self->comparison), text && *text);
}

static void show_state(MsRunRow *self)
{
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.edit",
                                  ms_run_item_get_state(self->item) == MS_ITEM_FINISHED);
    show_status(self);
    show_comparison(self);
}

static void show_focus(MsRunRow *self)
{
    ms_set_css_class(GTK_WIDGET(self), "featured",
                     self->item == ms_run_list_get_featured(self->runs));
}

static void show_look(MsRunRow *self)
{
    gtk_check_button_set_active(self->shown, ms_run_item_get_visible(self->item));
    gtk_widget_queue_draw(GTK_WIDGET(self->swatch));
}

static void on_curves_changed(MsRunRow *self)
{
    if (!self->item || self->off_plot == ms_plot_model_is_off_plot(self->model, self->item))
        return;
    self->off_plot = !self->off_plot;
    show_state(self);
}

static void draw_swatch(G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, G_GNUC_UNUSED int width,
                        int height, gpointer data)
{
    MsRunItem *item = MS_RUN_ROW(data)->item;
    int style = item ? ms_run_item_get_style(item) : MS_NO_STYLE;
    guint count =
        style == MS_NO_STYLE ? 0 : MIN(ms_run_item_get_run(item)->series->len, MOST_SWATCHES);
    MsTheme theme = ms_current_theme();

    for (guint i = 0; i < count; i++)
        ms_style_draw_swatch(cr, &theme, (guint)style + i, 0,
                             height / 2.0 + (i - (count - 1) / 2.0) * 10);
}

static void on_toggled(MsRunRow *self)
{
    if (self->item)
        ms_run_item_set_visible(self->item, gtk_check_button_get_active(self->shown));
}

static void on_baseline_clicked(MsRunRow *self)
{
    if (self->item)
        ms_run_list_set_baseline(
            self->runs, self->item == ms_run_list_get_baseline(self->runs) ? NULL : self->item);
}

static void on_remove(GtkWidget *widget, G_GNUC_UNUSED const char *action,
                      G_GNUC_UNUSED GVariant *parameter)
{
    ms_run_list_remove(MS_RUN_ROW(widget)->runs, MS_RUN_ROW(widget)->item);
}

static void on_only(GtkWidget *widget, G_GNUC_UNUSED const char *action,
                    G_GNUC_UNUSED GVariant *parameter)
{
    MsRunRow *self = MS_RUN_ROW(widget);

    if (self->item)
        ms_run_list_show_only(self->runs, &(GPtrArray){(gpointer *)&self->item, 1});
}

static void on_edit(GtkWidget *widget, G_GNUC_UNUSED const char *action,
                    G_GNUC_UNUSED GVariant *parameter)
{
    if (MS_RUN_ROW(widget)->item)
        g_signal_emit(widget, edit_signal, 0, MS_RUN_ROW(widget)->item);
}

static void on_colour(GtkWidget *widget, G_GNUC_UNUSED const char *action, GVariant *colour)
{
    if (MS_RUN_ROW(widget)->item)
        ms_run_item_set_style(MS_RUN_ROW(widget)->item, g_variant_get_int32(colour));
}

/* The menu weighs more than the rest of a row, so it is made when it is first opened. */
static void create_menu(GtkMenuButton *button, G_GNUC_UNUSED gpointer data)
{
    g_autoptr(GMenu) menu = g_menu_new();
    g_autoptr(GMenu) colours = g_menu_new();

    if (gtk_menu_button_get_popover(button))
        return;
    for (int i = 0; i < MS_N_CURVE_COLOURS; i++) {
        g_autofree char *action = g_strdup_printf("run.colour(%d)", i);

        g_menu_append(colours, _(ms_curve_colour_names[i]), action);
    }
    g_menu_append(menu, _("_Only This"), "run.only");
    g_menu_append(menu, _("_Name and Comment…"), "run.edit");
    g_menu_append_submenu(menu, _("_Colour"), G_MENU_MODEL(colours));
    g_menu_append(menu, _("_Remove From Plot"), "run.remove");
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

GtkWidget *ms_run_row_new(MsPlotModel *model)
{
    MsRunRow *self = g_object_new(MS_TYPE_RUN_ROW, NULL);

    self->model = g_object_ref(model);
    self->runs = ms_plot_model_get_runs(model);
    ms_listen(model, "curves-changed", on_curves_changed, self);
    ms_listen(self->runs, "comparisons-changed", show_comparison, self);
    ms_listen(self->runs, "arranged", show_focus, self);
    return GTK_WIDGET(self);
}

void ms_run_row_set_item(MsRunRow *row, MsRunItem *item)
{
    if (row->item) {
        g_signal_handlers_disconnect_by_data(row->item, row);
        gtk_menu_button_popdown(row->menu_button);
    }
    g_set_object(&row->item, item);
    if (!item)
        return;
    ms_listen(item, "notify::label", show_name, row);
    ms_listen(item, "notify::state", show_state, row);
    ms_listen(item, "points-changed", show_status, row);
    ms_listen(item, "errors-changed", show_status, row);
    ms_listen(item, "notify::visible", show_look, row);
    ms_listen(item, "notify::style", show_look, row);
    row->off_plot = ms_plot_model_is_off_plot(row->model, item);
    show_name(row);
    show_focus(row);
    show_state(row);
    show_look(row);
}

static void finalize(GObject *object)
{
    g_clear_object(&MS_RUN_ROW(object)->item);
    g_object_unref(MS_RUN_ROW(object)->model);
    G_OBJECT_CLASS(ms_run_row_parent_class)->finalize(object);
}

static void ms_run_row_class_init(MsRunRowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    edit_signal = ms_signal_new(class, "edit", MS_TYPE_RUN_ITEM);
    gtk_widget_class_install_action(widget_class, "run.edit", NULL, on_edit);
    gtk_widget_class_install_action(widget_class, "run.only", NULL, on_only);
    gtk_widget_class_install_action(widget_class, "run.colour", "i", on_colour);
    gtk_widget_class_install_action(widget_class, "run.remove", NULL, on_remove);
    gtk_widget_class_set_template_from_resource(widget_class, MS_UI_RESOURCE("widgets/run-row"));
    gtk_widget_class_bind_template_child(widget_class, MsRunRow, shown);
    gtk_widget_class_bind_template_child(widget_class, MsRunRow, swatch);
    gtk_widget_class_bind_template_child(widget_class, MsRunRow, name);
    gtk_widget_class_bind_template_child(widget_class, MsRunRow, status);
    gtk_widget_class_bind_template_child(widget_class, MsRunRow, comparison);
    gtk_widget_class_bind_template_child(widget_class, MsRunRow, menu_button);
    gtk_widget_class_bind_template_child(widget_class, MsRunRow, baseline);
    gtk_widget_class_bind_template_callback(widget_class, on_baseline_clicked);
    gtk_widget_class_bind_template_callback(widget_class, on_toggled);
}

static void ms_run_row_init(MsRunRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_content_width(self->swatch, MS_SWATCH_WIDTH);
    gtk_drawing_area_set_draw_func(self->swatch, draw_swatch, self, NULL);
    ms_redraw_on_theme_change(GTK_WIDGET(self->swatch));
    gtk_menu_button_set_create_popup_func(self->menu_button, create_menu, NULL, NULL);
}
