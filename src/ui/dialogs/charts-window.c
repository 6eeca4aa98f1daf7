#include "ui/dialogs/charts-window.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/suites/machines.h"
#include "export/charts.h"
#include "plot/charts.h"
#include "ui/dialogs/compat.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/options-panel.h"
#include "ui/widgets/preview.h"

#include <glib/gi18n.h>

#define MS_TYPE_CHARTS_WINDOW (ms_charts_window_get_type())
G_DECLARE_FINAL_TYPE(MsChartsWindow, ms_charts_window, MS, CHARTS_WINDOW, AdwWindow)

#define NAME_CHARS 14
#define LONGEST_LIST 120
#define MOST_MACHINES_UNFOLDED 4

struct _MsChartsWindow {
    AdwWindow parent_instance;

    GPtrArray *runs;   /* as they were saved */
    GPtrArray *named;  /* copies of them, with the names that were typed */
    GPtrArray *charts; /* of those */
    GPtrArray *names;  /* GtkEditable, for each machine */
    GPtrArray *ticks;  /* GtkCheckButton, for each chart */
    MsOptionsPanel *panel;
    char *folder; /* the last one chosen */

    GtkWidget *sidebar, *save;
    GtkExpander *machines;
    GtkListBox *machine_list, *chart_list;
    AdwBin *panel_bin;
    MsPreview *preview;
    GtkDropDown *format;
    GtkLabel *problem;
};

G_DEFINE_FINAL_TYPE(MsChartsWindow, ms_charts_window, ADW_TYPE_WINDOW)

/* It borrows the charts. */
static GPtrArray *list_ticked(const MsChartsWindow *self)
{
    GPtrArray *ticked = g_ptr_array_new();

    for (guint i = 0; i < self->ticks->len; i++)
        if (gtk_check_button_get_active(self->ticks->pdata[i]))
            g_ptr_array_add(ticked, self->charts->pdata[i]);
    return ticked;
}

static void update(MsChartsWindow *self)
{
    GtkListBoxRow *row = self->ticks->len ? gtk_list_box_get_selected_row(self->chart_list) : NULL;
    const MsOptions *options = ms_options_panel_options(self->panel);
    g_autoptr(GPtrArray) ticked = list_ticked(self);
    g_autofree char *label =
        g_strdup_printf(ngettext("Save %u Chart…", "Save %u Charts…", ticked->len), ticked->len);
    g_autoptr(MsDocument) document = NULL;
    g_autoptr(GError) problem = NULL;
    MsPlot *chart;

    if (ms_options_panel_check(self->panel, &problem))
        ms_charts_check_options(options, &problem);
    ms_label_show(self->problem, problem ? problem->message : NULL);
    ms_button_update(self->save, label);
    gtk_widget_set_sensitive(self->save, !problem && ticked->len > 0);
    if (!row || problem)
        return;
    chart = self->charts->pdata[gtk_list_box_row_get_index(row)];
    chart->view.is_one_of_many = ticked->len > 1;
    document = ms_document_new_for_plot(chart);
    ms_options_panel_suit_picture(self->panel, ms_document_picture_content(document, options));
    ms_preview_show(self->preview, document, options);
}

static void add_chart_row(MsChartsWindow *self)
{
    GtkWidget *row = adw_action_row_new();
    GtkWidget *tick =
        g_object_new(GTK_TYPE_CHECK_BUTTON, "active", TRUE, "valign", GTK_ALIGN_CENTER, NULL);

    adw_action_row_add_prefix(ADW_ACTION_ROW(row), tick);
    gtk_list_box_append(self->chart_list, row);
    g_ptr_array_add(self->ticks, tick);
    ms_listen(tick, "toggled", update, self);
}

static void word_chart_row(MsChartsWindow *self, guint index)
{
    const MsPlot *chart = self->charts->pdata[index];
    g_autoptr(GPtrArray) names = ms_texts_new();
    g_autofree char *all = NULL, *curves = NULL;

    MS_EACH (MsCurve, curve, chart->curves)
        ms_texts_take_distinct(names, g_strdup(curve->name));
    all = ms_texts_join(names, " · ");
    curves = ms_shorten(all, LONGEST_LIST / 2);
    ms_row_set_text(gtk_list_box_get_row_at_index(self->chart_list, (int)index), chart->title,
                    curves);
    ms_set_accessible_name(self->ticks->pdata[index], chart->title);
}

/* The ticks stay, unless joining two machines under one name has changed which charts there are. */
static void list_charts(MsChartsWindow *self)
{
    if (self->ticks->len != self->charts->len) {
        g_ptr_array_set_size(self->ticks, 0);
        for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->chart_list, 0));)
            gtk_list_box_remove(self->chart_list, GTK_WIDGET(row));
        while (self->ticks->len < self->charts->len)
            add_chart_row(self);
        gtk_list_box_select_row(self->chart_list,
                                gtk_list_box_get_row_at_index(self->chart_list, 0));
    }
    for (guint i = 0; i < self->charts->len; i++)
        word_chart_row(self, i);
}

static void make_charts(MsChartsWindow *self)
{
    g_autoptr(GPtrArray) names = ms_texts_new();

    MS_EACH_IN (GtkEditable, entry, self->names)
        g_ptr_array_add(names, g_strstrip(g_strdup(gtk_editable_get_text(entry))));
    g_clear_pointer(&self->charts, g_ptr_array_unref);
    g_clear_pointer(&self->named, g_ptr_array_unref);
    self->named = ms_runs_copy(self->runs);
    ms_runs_label_machines(self->named, (char **)names->pdata);
    self->charts = ms_charts_of_runs(self->named);
    list_charts(self);
    update(self);
}

static void add_machine_row(MsChartsWindow *self, const MsNamedMachine *machine)
{
    g_autofree char *date = ms_run_format_start(machine->runs->pdata[0], "%F %R");
    g_autofree char *spoken = g_strdup_printf(_("Name of Machine %u"), machine->number);
    GtkWidget *row = adw_action_row_new();
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "placeholder-text", _("Name"), "width-chars", NAME_CHARS,
                     "max-width-chars", NAME_CHARS, "valign", GTK_ALIGN_CENTER, NULL);

    ms_row_set_text(row, machine->name, date);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), entry);
    ms_set_accessible_name(entry, spoken);
    gtk_list_box_append(self->machine_list, row);
    g_ptr_array_add(self->names, entry);
    ms_listen(entry, "changed", make_charts, self);
}

/* All, unless all are ticked already. */
static void on_tick_all(MsChartsWindow *self)
{
    g_autoptr(GPtrArray) ticked = list_ticked(self);

    MS_EACH_IN (GtkCheckButton, tick, self->ticks)
        gtk_check_button_set_active(tick, ticked->len < self->ticks->len);
}

static const char *get_format(const MsChartsWindow *self)
{
    return ms_chart_format_option.choices[gtk_drop_down_get_selected(self->format)].value;
}

/* After a failure the window stays, so that another place can be tried. */
static void save(MsChartsWindow *self)
{
    g_autoptr(GPtrArray) ticked = list_ticked(self), written = ms_texts_new();
    g_autofree char *name = g_filename_display_basename(self->folder);
    g_autofree char *done =
        g_strdup_printf(ngettext("Saved %u chart in “%s”", "Saved %u charts in “%s”", ticked->len),
                        ticked->len, name);
    g_autoptr(GError) error = NULL;

    if (!ms_charts_save(ticked, self->folder, get_format(self),
                        ms_options_panel_options(self->panel), written, &error)) {
        ms_label_show(self->problem, error->message);
        return;
    }
    ms_toast(GTK_WIDGET(self), done);
    gtk_window_close(GTK_WINDOW(self));
}

static gboolean save_if_open(gpointer self)
{
    if (gtk_widget_get_visible(self))
        save(self);
    return G_SOURCE_REMOVE;
}

/* Saving closes the window, which libadwaita's question must not outlive. */
static void on_replace(MsChartsWindow *self)
{
    g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, save_if_open, g_object_ref(self), g_object_unref);
}

static void ask_to_replace(MsChartsWindow *self, const GPtrArray *names)
{
    g_autofree char *heading =
        g_strdup_printf(ngettext("Replace %u File?", "Replace %u Files?", names->len), names->len);
    g_autofree char *folder = g_filename_display_basename(self->folder);
    g_autofree char *all = ms_texts_join(names, ", "), *list = ms_shorten(all, LONGEST_LIST);
    g_autofree char *body = g_strdup_printf(_("“%s” already holds %s"), folder, list);

    ms_listen(ms_ask(GTK_WINDOW(self), heading, body, (const char *[4]){"replace", _("_Replace")}),
              "response::replace", on_replace, self);
}

static void save_to(gpointer data, const char *folder)
{
    MsChartsWindow *self = data;
    g_autoptr(GPtrArray) ticked = list_ticked(self), in_the_way = ms_texts_new();
    g_autoptr(GPtrArray) paths = ms_charts_list_paths(ticked, folder, get_format(self));

    ms_set_text(&self->folder, folder);
    MS_EACH_IN (const char, path, paths)
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            g_ptr_array_add(in_the_way, g_filename_display_basename(path));
    if (in_the_way->len > 0)
        ask_to_replace(self, in_the_way);
    else
        save(self);
}

static void on_save(MsChartsWindow *self)
{
    ms_choose(GTK_WIDGET(self), MS_CHOOSE_FOLDER, _("Folder for the Charts"), NULL, save_to);
}

/* The first charts must be in sight, whatever stands above them. */
static void leave_room_for_charts(MsChartsWindow *self)
{
    GtkOrientable *body = GTK_ORIENTABLE(gtk_widget_get_parent(self->sidebar));
    gboolean is_wide = gtk_orientable_get_orientation(body) == GTK_ORIENTATION_HORIZONTAL;

    gtk_widget_set_vexpand(GTK_WIDGET(self->preview), is_wide);
    gtk_expander_set_expanded(self->machines,
                              is_wide && self->names->len <= MOST_MACHINES_UNFOLDED);
}

void ms_charts_window_show(GtkWindow *parent, const GPtrArray *runs)
{
    MsChartsWindow *self = g_object_new(MS_TYPE_CHARTS_WINDOW, "transient-for", parent, NULL);
    g_autoptr(GPtrArray) machines = ms_machines_of_runs(runs);

    self->runs = ms_runs_copy(runs);
    MS_EACH_IN (const MsNamedMachine, machine, machines)
        add_machine_row(self, machine);
    ms_listen(self->chart_list, "row-selected", update, self);
    ms_listen(self->panel, "changed", update, self);
    make_charts(self);
    if (self->charts->len == 0) {
        ms_toast(GTK_WIDGET(parent), _("There is nothing to plot; measure something first"));
        gtk_window_destroy(GTK_WINDOW(self));
        return;
    }
    ms_preview_window_fit(GTK_WINDOW(self), self->sidebar);
    leave_room_for_charts(self);
    ms_listen(gtk_widget_get_parent(self->sidebar), "notify::orientation", leave_room_for_charts,
              self);
    gtk_window_present(GTK_WINDOW(self));
}

/* The list reports a new selection as it loses its rows. */
static void dispose(GObject *object)
{
    MsChartsWindow *self = MS_CHARTS_WINDOW(object);

    if (self->chart_list)
        g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->chart_list), self);
    G_OBJECT_CLASS(ms_charts_window_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    MsChartsWindow *self = MS_CHARTS_WINDOW(object);

    g_ptr_array_unref(self->charts);
    g_ptr_array_unref(self->named);
    g_ptr_array_unref(self->runs);
    g_ptr_array_unref(self->names);
    g_ptr_array_unref(self->ticks);
    g_free(self->folder);
    G_OBJECT_CLASS(ms_charts_window_parent_class)->finalize(object);
}

static void ms_charts_window_class_init(MsChartsWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_type_ensure(MS_TYPE_PREVIEW);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                MS_UI_RESOURCE("dialogs/charts-window"));
    gtk_widget_class_bind_template_child(widget_class, MsChartsWindow, sidebar);
    gtk_widget_class_bind_template_child(widget_class, MsChartsWindow, save);
    gtk_widget_class_bind_template_child(widget_class, MsChartsWindow, machines);
    gtk_widget_class_bind_template_child(widget_class, MsChartsWindow, machine_list);
    gtk_widget_class_bind_template_child(widget_class, MsChartsWindow, chart_list);
    gtk_widget_class_bind_template_child(widget_class, MsChartsWindow, panel_bin);
    gtk_widget_class_bind_template_child(widget_class, MsChartsWindow, preview);
    gtk_widget_class_bind_template_child(widget_class, MsChartsWindow, format);
    gtk_widget_class_bind_template_child(widget_class, MsChartsWindow, problem);
    gtk_widget_class_bind_template_callback(widget_class, on_save);
    gtk_widget_class_bind_template_callback(widget_class, on_tick_all);
}

static void ms_charts_window_init(MsChartsWindow *self)
{
    g_autoptr(GtkStringList) formats = gtk_string_list_new(NULL);

    gtk_widget_init_template(GTK_WIDGET(self));
    self->names = g_ptr_array_new();
    self->ticks = g_ptr_array_new();
    self->panel = ms_options_panel_new(ms_options_new_for_set(&ms_picture_options));
    adw_bin_set_child(self->panel_bin, GTK_WIDGET(self->panel));
    for (const MsChoice *choice = ms_chart_format_option.choices; choice->value; choice++)
        gtk_string_list_append(formats, choice->title);
    gtk_drop_down_set_model(self->format, G_LIST_MODEL(formats));
}
