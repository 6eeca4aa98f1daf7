#include "ui/pages/run-view.h"

#include "engine/assess/assessment.h"
#include "engine/base/each.h"
#include "engine/report/headline.h"
#include "plot/plot.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/plot-view.h"
#include "ui/widgets/value-table.h"

#include <glib/gi18n.h>

#define LEAST_PLOT_HEIGHT 200
#define MOST_KINDS 4
#define AXES_KEY "axes"

struct _MsRunView {
    GtkBox parent_instance;

    MsPlotModel *model;
    MsPlot *plot; /* borrowed from the model */

    GtkWidget *tools, *better, *reset_zoom;
    GtkToggleButton *table_switch;
    GtkStack *stack;
    AdwStatusPage *no_plot;
    MsPlotView *plot_view;
    MsValueTable *table; /* NULL until it is first asked for */

    GtkWidget *unit_box, *kind_box;
    GtkToggleButton *units[MS_N_FIGURES];
    GtkToggleButton *kinds[MOST_KINDS]; /* for a run with series in several units */
    GtkWidget *menu;
    GtkCheckButton *logarithmic, *labels, *bands, *marks, *bars;
    gboolean updating;
};

G_DEFINE_FINAL_TYPE(MsRunView, ms_run_view, GTK_TYPE_BOX)

static gboolean is_first_of_its_unit(const MsRun *run, guint index)
{
    for (guint i = 0; i < index; i++)
        if (ms_series_share_axes(run->series->pdata[i], run->series->pdata[index]))
            return FALSE;
    return TRUE;
}

/* Kinds go by their units, unless two have the same. */
static const char *name_kind(const MsRun *run, const MsSeries *series)
{
    MS_EACH_IN (const MsSeries, one, run->series)
        MS_EACH_IN (const MsSeries, other, run->series)
            if (g_str_equal(one->unit, other->unit) && !ms_series_share_axes(one, other))
                return series->label;
    return series->unit;
}

static void show_kinds(MsRunView *self, const MsCurve *curve)
{
    guint count = 0;

    for (guint i = 0; curve && i < curve->run->series->len && count < MOST_KINDS; i++) {
        const MsSeries *series = curve->run->series->pdata[i];

        if (!is_first_of_its_unit(curve->run, i))
            continue;
        ms_button_update(self->kinds[count], name_kind(curve->run, series));
        g_object_set_data_full(G_OBJECT(self->kinds[count]), AXES_KEY, ms_series_spell_axes(series),
                               g_free);
        gtk_toggle_button_set_active(self->kinds[count++],
                                     ms_series_share_axes(series, curve->series));
    }
    for (guint i = 0; i < MOST_KINDS; i++)
        gtk_widget_set_visible(GTK_WIDGET(self->kinds[i]), i < count);
    gtk_widget_set_visible(self->kind_box, count > 1);
}

static gboolean has_marks(const MsPlot *plot)
{
    MS_EACH (MsCurve, curve, plot->curves)
        if (curve->series->marks->len > 0)
            return TRUE;
    return FALSE;
}

static void show_check(GtkCheckButton *check, gboolean is_on, gboolean applies)
{
    gtk_check_button_set_active(check, is_on);
    gtk_widget_set_sensitive(GTK_WIDGET(check), applies);
}

static void show_menu(MsRunView *self, const MsPlot *plot)
{
    gboolean has_levels = ms_plot_has_levels(plot), has_curves = !ms_plot_shows_bars(plot);

    gtk_widget_set_visible(self->menu,
                           plot->curves->len > 0 && !ms_plot_curve(plot, 0)->series->y_unit);
    gtk_check_button_set_active(self->logarithmic, ms_plot_is_logarithmic(plot));
    show_check(self->labels, !plot->view.hide_levels, has_curves && has_levels);
    show_check(self->bands, !plot->view.hide_bands, has_curves);
    show_check(self->marks, !plot->view.hide_marks, has_curves && has_marks(plot));
    show_check(self->bars, plot->view.as_bars, has_levels);
}

static void show_bar(MsRunView *self)
{
    const MsPlot *plot = self->plot;
    guint n_units = 0;

    self->updating = TRUE;
    for (MsFigure figure = 0; plot->curves->len > 0 && figure < MS_N_FIGURES; figure++) {
        GtkToggleButton *button = self->units[figure];
        gboolean offered = ms_plot_has_figure(plot, figure);

        ms_button_update(button, ms_series_figure_unit(ms_plot_curve(plot, 0)->series, figure));
        gtk_widget_set_visible(GTK_WIDGET(button), offered);
        n_units += offered != FALSE;
    }
    gtk_widget_set_visible(self->unit_box, n_units > 1);
    show_kinds(self, plot->curves->len ? ms_plot_curve(plot, plot->curves->len - 1) : NULL);
    gtk_toggle_button_set_active(self->units[ms_plot_shown_figure(plot)], TRUE);
    show_menu(self, plot);
    self->updating = FALSE;
}

static void on_toggled(MsRunView *self, GtkToggleButton *button)
{
    if (self->updating || !gtk_toggle_button_get_active(button))
        return;
    for (MsFigure figure = 0; figure < MS_N_FIGURES; figure++)
        if (button == self->units[figure])
            self->plot->view.figure = figure;
    if (gtk_widget_get_parent(GTK_WIDGET(button)) == self->kind_box)
        g_strlcpy(self->plot->view.axes, g_object_get_data(G_OBJECT(button), AXES_KEY),
                  sizeof self->plot->view.axes);
    self->plot->view.y = (MsRange){0};
    ms_plot_model_choose_curves(self->model);
}

static GtkToggleButton *add_toggle(MsRunView *self, GtkWidget *box, const char *label)
{
    GtkWidget *button = gtk_toggle_button_new_with_label(label);

    g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_toggled), self);
    gtk_box_append(GTK_BOX(box), button);
    return GTK_TOGGLE_BUTTON(button);
}

static GtkWidget *add_toggle_group(MsRunView *self, GtkToggleButton **buttons, guint count)
{
    GtkWidget *box = ms_row_of(0, "linked", NULL);

    gtk_widget_set_visible(box, FALSE);
    gtk_box_append(GTK_BOX(self->tools), box);
    for (guint i = 0; i < count; i++) {
        buttons[i] = add_toggle(self, box, "");
        if (i > 0)
            gtk_toggle_button_set_group(buttons[i], buttons[0]);
    }
    return box;
}

static void on_checked(MsRunView *self, GtkCheckButton *check)
{
    MsView *view = &self->plot->view;

    if (self->updating)
        return;
    view->hide_levels = !gtk_check_button_get_active(self->labels);
    view->hide_bands = !gtk_check_button_get_active(self->bands);
    view->hide_marks = !gtk_check_button_get_active(self->marks);
    view->as_bars = gtk_check_button_get_active(self->bars);
    if (check == self->logarithmic)
        view->value_scale = gtk_check_button_get_active(check) ? MS_VALUES_LOG : MS_VALUES_LINEAR;
    if (check == self->bars || check == self->logarithmic)
        view->y = (MsRange){0};
    ms_plot_model_choose_curves(self->model);
}

static GtkCheckButton *add_check(MsRunView *self, GtkWidget *box, const char *label)
{
    GtkWidget *check = gtk_check_button_new_with_label(label);

    g_signal_connect_swapped(check, "toggled", G_CALLBACK(on_checked), self);
    gtk_box_append(GTK_BOX(box), check);
    return GTK_CHECK_BUTTON(check);
}

static void add_menu(MsRunView *self)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);

    self->labels = add_check(self, box, _("Figures of Each Level"));
    self->bands = add_check(self, box, _("Spread of the Samples"));
    self->marks = add_check(self, box, _("Cache Sizes"));
    gtk_box_append(GTK_BOX(box), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
    self->logarithmic = add_check(self, box, _("Logarithmic Scale"));
    self->bars = add_check(self, box, _("Levels as Bars"));
    self->menu = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "view-reveal-symbolic",
                              "tooltip-text", _("Show in Plot"), "visible", FALSE, "popover",
                              g_object_new(GTK_TYPE_POPOVER, "child", box, NULL), NULL);
    ms_set_accessible_name(self->menu, _("Show in Plot"));
    gtk_box_append(GTK_BOX(self->tools), self->menu);
}

static void add_view_controls(MsRunView *self)
{
    self->kind_box = add_toggle_group(self, self->kinds, MOST_KINDS);
    self->unit_box = add_toggle_group(self, self->units, MS_N_FIGURES);
    add_menu(self);
}

/* A run that failed before its first point takes the plot's place, so that it is not overlooked. */
static gboolean explain_missing_plot(MsRunView *self)
{
    MsRunItem *focus = self->model->runs->focus;
    gboolean has_failed = focus && focus->state == MS_ITEM_FINISHED &&
                          ms_run_state(focus->run) >= MS_STATE_NOT_CHECKED;

    if (has_failed && focus->visible && !ms_can_be_plotted(focus))
        ms_status_set(self->no_plot, "dialog-warning-symbolic", _("Could Not Measure"), NULL);
    else if (self->plot->curves->len > 0)
        return FALSE;
    else if (focus && focus->state != MS_ITEM_FINISHED)
        ms_status_set(self->no_plot, NULL,
                      focus->state == MS_ITEM_QUEUED ? _("Waiting") : _("Preparing…"), NULL);
    else
        ms_status_set(self->no_plot, NULL, _("Nothing to Plot"),
                      _("Tick a run among the curves, or start another."));
    return TRUE;
}

static void choose_view(MsRunView *self)
{
    gboolean is_empty = explain_missing_plot(self);
    gboolean wants_table = gtk_toggle_button_get_active(self->table_switch);

    if (wants_table && !self->table) {
        self->table = ms_value_table_new(self->model);
        gtk_stack_add_child(self->stack, GTK_WIDGET(self->table));
        ms_mute_while_hidden(self->table);
    }
    gtk_widget_set_visible(self->tools, !is_empty);
    gtk_stack_set_visible_child(self->stack, is_empty      ? GTK_WIDGET(self->no_plot)
                                             : wants_table ? GTK_WIDGET(self->table)
                                                           : GTK_WIDGET(self->plot_view));
}

static void on_zoomed(MsRunView *self)
{
    const MsView *view = &self->plot->view;

    gtk_widget_set_visible(self->reset_zoom,
                           view->x.max > view->x.min || view->y.max > view->y.min);
}

static void on_curves_changed(MsRunView *self)
{
    const MsCurve *featured = ms_plot_featured_curve(self->plot);

    ms_plot_view_set_plot(self->plot_view, self->plot);
    show_bar(self);
    ms_label_show(self->better, featured ? ms_describe_better(featured->series->unit) : NULL);
    on_zoomed(self);
    choose_view(self);
}

/* Points decide which units are on offer, and whether the scale is logarithmic. */
static void on_points_changed(MsRunView *self)
{
    gtk_widget_queue_draw(GTK_WIDGET(self->plot_view));
    show_bar(self);
}

static GtkWidget *new_switch(MsRunView *self)
{
    GtkWidget *plot =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _("Plot"), "active", TRUE, NULL);

    self->table_switch =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _("Table"), "group", plot, NULL);
    ms_listen(self->table_switch, "toggled", choose_view, self);
    return ms_row_of(0, "linked", plot, self->table_switch, NULL);
}

static void make_tools(MsRunView *self)
{
    self->tools = ms_row_of(6, "plot-bar", new_switch(self), NULL);
    self->better = ms_line_new("", "dim-label");
    self->reset_zoom = ms_icon_button_new("zoom-fit-best-symbolic", _("Reset Zoom"));
    add_view_controls(self);
    gtk_box_append(GTK_BOX(self->tools), self->reset_zoom);
    gtk_box_append(GTK_BOX(self->tools), self->better);
    g_object_set(self->better, "hexpand", TRUE, "xalign", 1.0, NULL);
    ms_listen(self->reset_zoom, "clicked", ms_plot_view_reset_zoom, self->plot_view);
}

GtkWidget *ms_run_view_new(MsPlotModel *model)
{
    MsRunView *self = g_object_new(MS_TYPE_RUN_VIEW, "orientation", GTK_ORIENTATION_VERTICAL,
                                   "overflow", GTK_OVERFLOW_HIDDEN, NULL);

    self->model = ms_keep(self, "model", model);
    self->plot = model->plot;
    self->plot->view.hide_remarks = TRUE; /* the headline has them */
    self->plot_view = g_object_new(MS_TYPE_PLOT_VIEW, NULL);
    self->no_plot = ADW_STATUS_PAGE(adw_status_page_new());
    self->stack =
        g_object_new(GTK_TYPE_STACK, "vexpand", TRUE, "height-request", LEAST_PLOT_HEIGHT, NULL);
    make_tools(self);
    gtk_widget_add_css_class(GTK_WIDGET(self->no_plot), "compact");
    gtk_stack_add_child(self->stack, GTK_WIDGET(self->no_plot));
    gtk_stack_add_child(self->stack, GTK_WIDGET(self->plot_view));
    ms_mute_while_hidden(self->no_plot);
    ms_mute_while_hidden(self->plot_view);
    gtk_widget_add_css_class(GTK_WIDGET(self), "plot-card");
    gtk_box_append(GTK_BOX(self), self->tools);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->stack));
    ms_listen(self->plot_view, "zoomed", on_zoomed, self);
    ms_listen(model, "curves-changed", on_curves_changed, self);
    ms_listen(model, "points-changed", on_points_changed, self);
    on_curves_changed(self);
    return GTK_WIDGET(self);
}

static void ms_run_view_class_init(G_GNUC_UNUSED MsRunViewClass *class)
{
}

static void ms_run_view_init(G_GNUC_UNUSED MsRunView *self)
{
}
