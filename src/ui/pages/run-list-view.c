#include "ui/pages/run-list-view.h"

#include "engine/base/quantity.h"
#include "engine/machine/facts.h"
#include "engine/report/results-method.h"
#include "engine/report/verdict.h"
#include "engine/suites/run-words.h"
#include "ui/dialogs/run-editor.h"
#include "ui/models/plot-model.h"
#include "ui/models/sections.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tone.h"

#include <glib/gi18n.h>

#define MOST_HEIGHT 250
#define MOST_SWATCHES 3

G_DECLARE_FINAL_TYPE(MsRunRow, ms_run_row, MS, RUN_ROW, GtkBox)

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

static char *describe_status(const MsRunRow *self, const char *verdict)
{
    const MsRun *run = self->item->run;
    guint count = ms_run_count_points(run);
    g_autofree char *points = g_strdup_printf(ngettext("%u point", "%u points", count), count);
    g_autofree char *date = self->item->options ? NULL : ms_run_show_date(run);

    if (self->item->state == MS_ITEM_QUEUED)
        return g_strdup(_("Queued"));

    if (self->item->state == MS_ITEM_RUNNING)
        return g_strdup_printf(_("Running · %s"), points);
    if (self->off_plot)
        return g_strdup(_("In other units; click to show"));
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
    gboolean is_judged = self->item->state == MS_ITEM_FINISHED;
    g_autoptr(MsAssessment) assessment = is_judged ? ms_assess_run(self->item->run) : NULL;
    g_autofree char *verdict = assessment ? ms_assessment_sum_up(assessment) : NULL;
    g_autofree char *status = describe_status(self, verdict);

    ms_label_update(self->status, status);
    ms_set_tone(GTK_WIDGET(self->status), verdict ? assessment->tone : MS_TONE_QUIET);
}

static void show_name(MsRunRow *self)
{
    const MsRun *run = self->item->run;
    const char *suite_label = ms_run_machine_label(run);
    g_autofree char *names = g_strjoin(", ", run->label, *suite_label ? suite_label : NULL, NULL);
    g_autofree char *label = ms_fit_name(names);

    gtk_label_set_text(self->name, label);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->name), label);
}

static void show_comparison(MsRunRow *self)
{
    gboolean is_baseline = self->item == self->runs->baseline;
    const char *text;

    if (!self->item)
        return;
    text = is_baseline      ? _("Baseline")
           : self->off_plot ? NULL
                            : ms_run_list_get_comparison(self->runs, self->item);
    gtk_toggle_button_set_active(self->baseline, is_baseline);
    ms_label_show(self->comparison, text);
    ms_set_tooltip(self->comparison, text);
}

static void show_state(MsRunRow *self)
{
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.edit",
                                  self->item->state == MS_ITEM_FINISHED);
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
    gtk_check_button_set_active(self->shown, self->item->visible);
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
    int style = item ? item->style : MS_NO_STYLE;
    guint count = style == MS_NO_STYLE ? 0 : MIN(item->run->series->len, MOST_SWATCHES);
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
        ms_run_list_set_baseline(self->runs,
                                 self->item == self->runs->baseline ? NULL : self->item);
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
        ms_run_list_show_only(self->runs, &self->item, 1);
}

static void on_edit(GtkWidget *widget, G_GNUC_UNUSED const char *action,
                    G_GNUC_UNUSED GVariant *parameter)
{
    if (MS_RUN_ROW(widget)->item)
        ms_run_editor_show(widget, MS_RUN_ROW(widget)->item->run, NULL);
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

static GtkWidget *new_row(MsPlotModel *model)
{
    MsRunRow *self = g_object_new(ms_run_row_get_type(), NULL);

    self->model = g_object_ref(model);
    self->runs = model->runs;
    ms_listen(model, "curves-changed", on_curves_changed, self);
    ms_listen(self->runs, "comparisons-changed", show_comparison, self);
    ms_listen(self->runs, "arranged", show_focus, self);
    return GTK_WIDGET(self);
}

static void set_row_item(MsRunRow *row, MsRunItem *item)
{
    if (row->item) {
        g_signal_handlers_disconnect_by_data(row->item, row);
        gtk_menu_button_popdown(row->menu_button);
    }
    g_set_object(&row->item, item);
    if (!item)
        return;
    ms_listen(item, "renamed", show_name, row);
    ms_listen(item, "state-changed", show_state, row);
    ms_listen(item, "points-changed", show_status, row);
    ms_listen(item, "look-changed", show_look, row);
    row->off_plot = ms_plot_model_is_off_plot(row->model, item);
    show_name(row);
    show_focus(row);
    show_state(row);
    show_look(row);
}

static void finalize_row(GObject *object)
{
    g_clear_object(&MS_RUN_ROW(object)->item);
    g_object_unref(MS_RUN_ROW(object)->model);
    G_OBJECT_CLASS(ms_run_row_parent_class)->finalize(object);
}

static void ms_run_row_class_init(MsRunRowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize_row;
    gtk_widget_class_install_action(widget_class, "run.edit", NULL, on_edit);
    gtk_widget_class_install_action(widget_class, "run.only", NULL, on_only);
    gtk_widget_class_install_action(widget_class, "run.colour", "i", on_colour);
    gtk_widget_class_install_action(widget_class, "run.remove", NULL, on_remove);
    gtk_widget_class_set_template_from_resource(widget_class, MS_UI_RESOURCE("pages/run-row"));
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

struct _MsRunListView {
    AdwBin parent_instance;

    MsPlotModel *model;
    GListModel *rows; /* the list's */
    GtkWidget *list;
    guint scroll_tick;
    gboolean is_laid_out; /* since the focus last moved */
};

G_DEFINE_FINAL_TYPE(MsRunListView, ms_run_list_view, ADW_TYPE_BIN)

static const char *name_this_machine(void)
{
    static char *name;
    g_autoptr(MsMachine) machine = name ? NULL : ms_machine_facts();

    if (!name)
        name = ms_machine_summary(machine);
    return name;
}

/* A run that was started here knows its machine only once it has begun. */
static char *name_machine(gpointer item)
{
    g_autofree char *name = MS_RUN_ITEM(item)->options
                                ? g_strdup(name_this_machine())
                                : ms_machine_summary(MS_RUN_ITEM(item)->run->machine);

    return ms_fit_name(*name ? name : _("Unknown Machine"));
}

static void on_only_machine(GtkWidget *button, GtkLabel *heading)
{
    MsRunListView *self = MS_RUN_LIST_VIEW(gtk_widget_get_ancestor(button, MS_TYPE_RUN_LIST_VIEW));
    MsRunList *runs = self->model->runs;
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    for (guint i = 0; i < runs->items->len; i++) {
        g_autofree char *machine = name_machine(runs->items->pdata[i]);

        if (g_str_equal(machine, gtk_label_get_text(heading)))
            g_ptr_array_add(items, runs->items->pdata[i]);
    }
    ms_run_list_show_only(runs, (MsRunItem **)items->pdata, items->len);
}

static GtkWidget *new_heading(const char *machine)
{
    GtkWidget *label = ms_line_new(machine, "caption-heading");
    GtkWidget *only =
        g_object_new(GTK_TYPE_BUTTON, "label", _("Only This"), "has-frame", FALSE, NULL);

    g_object_set(label, "hexpand", TRUE, "tooltip-text", machine, NULL);
    g_signal_connect_object(only, "clicked", G_CALLBACK(on_only_machine), label, 0);
    return ms_row_of(6, "machine-heading", label, only, NULL);
}

static void bind_row(MsRunListView *self, GtkListItem *list_item)
{
    gpointer item = gtk_list_item_get_item(list_item);
    GtkWidget *row = gtk_list_item_get_child(list_item);

    gtk_list_item_set_activatable(list_item, MS_IS_RUN_ITEM(item));
    if (!MS_IS_RUN_ITEM(item)) {
        gtk_list_item_set_child(list_item, new_heading(gtk_string_object_get_string(item)));
        return;
    }
    if (!MS_IS_RUN_ROW(row)) {
        row = new_row(self->model);
        gtk_list_item_set_child(list_item, row);
    }
    set_row_item(MS_RUN_ROW(row), item);
}

static void unbind_row(G_GNUC_UNUSED GtkListItemFactory *factory, GtkListItem *list_item)
{
    if (MS_IS_RUN_ROW(gtk_list_item_get_child(list_item)))
        set_row_item(MS_RUN_ROW(gtk_list_item_get_child(list_item)), NULL);
}

static void on_activated(MsRunListView *self, guint position)
{
    g_autoptr(GObject) item = g_list_model_get_item(self->rows, position);

    if (MS_IS_RUN_ITEM(item))
        ms_run_list_show(self->model->runs, (MsRunItem **)&item, 1);
}

static gboolean scroll_to_focus(GtkWidget *list, G_GNUC_UNUSED GdkFrameClock *clock, gpointer data)
{
    MsRunListView *self = data;
    MsRunItem *focus = self->model->runs->focus;
    guint position;

    /* A new row has no place until a frame has laid it out. */
    if (!self->is_laid_out) {
        self->is_laid_out = TRUE;
        return G_SOURCE_CONTINUE;
    }
    if (focus && g_list_store_find(G_LIST_STORE(self->rows), focus, &position))
        gtk_widget_activate_action(list, "list.scroll-to-item", "u", position);
    self->scroll_tick = 0;
    return G_SOURCE_REMOVE;
}

static void follow_focus(MsRunListView *self)
{
    self->is_laid_out = FALSE;
    if (!self->scroll_tick && gtk_widget_get_mapped(self->list))
        self->scroll_tick = gtk_widget_add_tick_callback(self->list, scroll_to_focus, self, NULL);
}

GtkWidget *ms_run_list_view_new(MsPlotModel *model)
{
    MsRunListView *view = g_object_new(MS_TYPE_RUN_LIST_VIEW, NULL);
    MsRunList *runs = model->runs;
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();

    view->model = g_object_ref(model);
    view->rows = ms_sections_new(G_LIST_MODEL(runs), name_machine);
    ms_listen(factory, "bind", bind_row, view);
    g_signal_connect(factory, "unbind", G_CALLBACK(unbind_row), NULL);
    view->list = gtk_list_view_new(GTK_SELECTION_MODEL(gtk_no_selection_new(view->rows)), factory);
    gtk_list_view_set_single_click_activate(GTK_LIST_VIEW(view->list), TRUE);
    gtk_widget_add_css_class(view->list, "run-list");
    ms_set_accessible_name(view->list, _("Runs"));
    ms_listen(view->list, "activate", on_activated, view);
    ms_listen(view->list, "map", follow_focus, view);
    ms_listen(runs, "focus-moved", follow_focus, view);
    adw_bin_set_child(ADW_BIN(view),
                      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                   "propagate-natural-height", TRUE, "max-content-height",
                                   MOST_HEIGHT, "child", view->list, NULL));
    return GTK_WIDGET(view);
}

static void dispose(GObject *object)
{
    MsRunListView *self = MS_RUN_LIST_VIEW(object);

    if (self->model)
        g_signal_handlers_disconnect_by_data(self->model->runs, self);
    G_OBJECT_CLASS(ms_run_list_view_parent_class)->dispose(object);
    g_clear_object(&self->model);
}

static void ms_run_list_view_class_init(MsRunListViewClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void ms_run_list_view_init(G_GNUC_UNUSED MsRunListView *self)
{
}
