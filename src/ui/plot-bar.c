#include "ui/plot-bar.h"

#include <glib/gi18n.h>

struct _MsPlotBar {
    GtkBox parent_instance;

    MsPlot *plot;
    GtkWidget *unit_box;
    GtkToggleButton *units[MS_N_FIGURES];
    GtkToggleButton *logarithmic;
    gboolean updating;
};

G_DEFINE_FINAL_TYPE(MsPlotBar, ms_plot_bar, GTK_TYPE_BOX)

static guint changed_signal;

void ms_plot_bar_set_plot(MsPlotBar *bar, MsPlot *plot)
{
    guint n_units = 0;

    bar->plot = plot;
    bar->updating = TRUE;
    for (MsFigure figure = 0; plot->curves->len > 0 && figure < MS_N_FIGURES; figure++) {
        GtkToggleButton *button = bar->units[figure];
        gboolean offered = ms_plot_has_figure(plot, figure);

        gtk_button_set_label(GTK_BUTTON(button),
                             ms_series_figure_unit(ms_plot_curve(plot, 0)->series, figure));
        gtk_widget_set_visible(GTK_WIDGET(button), offered);
        n_units += offered != FALSE;
    }
    gtk_widget_set_visible(bar->unit_box, n_units > 1);
    gtk_toggle_button_set_active(bar->units[ms_plot_shown_figure(plot)], TRUE);
    gtk_toggle_button_set_active(bar->logarithmic, ms_plot_is_logarithmic(plot));
    bar->updating = FALSE;
}

static void on_toggled(MsPlotBar *self, GtkToggleButton *button)
{
    gboolean active = gtk_toggle_button_get_active(button);

    if (self->updating || !self->plot || (!active && button != self->logarithmic))
        return;
    if (button == self->logarithmic)
        self->plot->view.value_scale = active ? MS_VALUES_LOG : MS_VALUES_LINEAR;
    for (MsFigure figure = 0; figure < MS_N_FIGURES; figure++)
        if (button == self->units[figure])
            self->plot->view.figure = figure;
    self->plot->view.y = (MsRange){0};
    g_signal_emit(self, changed_signal, 0);
}

static GtkToggleButton *add_toggle(MsPlotBar *self, GtkWidget *box, const char *label)
{
    GtkWidget *button = gtk_toggle_button_new_with_label(label);

    g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_toggled), self);
    gtk_box_append(GTK_BOX(box), button);
    return GTK_TOGGLE_BUTTON(button);
}

static void ms_plot_bar_init(MsPlotBar *self)
{
    gtk_box_set_spacing(GTK_BOX(self), 12);
    self->unit_box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_widget_add_css_class(self->unit_box, "linked");
    gtk_box_append(GTK_BOX(self), self->unit_box);
    for (MsFigure figure = 0; figure < MS_N_FIGURES; figure++) {
        self->units[figure] = add_toggle(self, self->unit_box, "");
        if (figure > 0)
            gtk_toggle_button_set_group(self->units[figure], self->units[0]);
    }
    self->logarithmic = add_toggle(self, GTK_WIDGET(self), _("Log"));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->logarithmic), _("Logarithmic Values"));
}

static void ms_plot_bar_class_init(G_GNUC_UNUSED MsPlotBarClass *class)
{
    changed_signal = g_signal_new("changed", MS_TYPE_PLOT_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}
