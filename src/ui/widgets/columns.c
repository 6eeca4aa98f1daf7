#include "ui/widgets/columns.h"

enum {
    TICK,
    NAME,
    STATE,
    FIGURES,
    MACHINE,
    DATE,
    MENU,
    N_COLUMNS
};

/* In pixels, with text of the usual size. Spare room is handed out by `share`. */
static const struct {
    int least_width, share;
} columns[N_COLUMNS] = {
    [TICK] = {28, 0},     [NAME] = {180, 4}, [STATE] = {140, 2}, [FIGURES] = {210, 5},
    [MACHINE] = {170, 1}, [DATE] = {104, 0}, [MENU] = {36, 0},
};

static const int dispensable[] = {MACHINE, FIGURES};

#define USUAL_DPI 96

G_DEFINE_TYPE(MsColumns, ms_columns, GTK_TYPE_WIDGET)

typedef struct {
    GtkWidget *cells[N_COLUMNS];
    int widths[N_COLUMNS]; /* 0 for one that is left out */
    int total_width;
} Layout;

static double find_text_scale(GtkWidget *widget)
{
    int dpi_1024ths;

    g_object_get(gtk_widget_get_settings(widget), "gtk-xft-dpi", &dpi_1024ths, NULL);
    return CLAMP(dpi_1024ths / 1024.0 / USUAL_DPI, 1, 1.25);
}

static Layout lay_out(GtkWidget *self, int width)
{
    GtkWidget *cell = gtk_widget_get_first_child(self);
    double scale = find_text_scale(self);
    Layout layout = {0};
    int shares = 0;

    for (int i = 0; i < N_COLUMNS; i++, cell = gtk_widget_get_next_sibling(cell)) {
        layout.cells[i] = cell;
        layout.widths[i] = gtk_widget_get_visible(cell) ? (int)(columns[i].least_width * scale) : 0;
        layout.total_width += layout.widths[i];
    }
    for (gsize i = 0; i < G_N_ELEMENTS(dispensable) && layout.total_width > width; i++) {
        layout.total_width -= layout.widths[dispensable[i]];
        layout.widths[dispensable[i]] = 0;
    }
    for (int i = 0; i < N_COLUMNS; i++)
        shares += layout.widths[i] ? columns[i].share : 0;
    for (int i = 0; i < N_COLUMNS; i++)
        if (layout.widths[i] && shares > 0)
            layout.widths[i] += MAX(width - layout.total_width, 0) * columns[i].share / shares;
    if (GTK_IS_LABEL(layout.cells[FIGURES]) &&
        !*gtk_label_get_text(GTK_LABEL(layout.cells[FIGURES]))) {
        layout.widths[STATE] += layout.widths[FIGURES];
        layout.widths[FIGURES] = 0;
    }
    return layout;
}

static void measure(GtkWidget *self, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, G_GNUC_UNUSED int *minimum_baseline,
                    G_GNUC_UNUSED int *natural_baseline)
{
    Layout layout = lay_out(self, orientation == GTK_ORIENTATION_VERTICAL ? for_size : 0);

    *minimum = orientation == GTK_ORIENTATION_HORIZONTAL ? layout.total_width : 0;
    for (int i = 0; orientation == GTK_ORIENTATION_VERTICAL && i < N_COLUMNS; i++) {
        int height = 0;

        if (layout.widths[i])
            gtk_widget_measure(layout.cells[i], orientation, layout.widths[i], NULL, &height, NULL,
                               NULL);
        *minimum = MAX(*minimum, height);
    }
    *natural = *minimum;
}

static void size_allocate(GtkWidget *self, int width, int height, G_GNUC_UNUSED int baseline)
{
    Layout layout = lay_out(self, width);
    gboolean is_mirrored = gtk_widget_get_direction(self) == GTK_TEXT_DIR_RTL;

    for (int i = 0, x = 0; i < N_COLUMNS; x += layout.widths[i++]) {
        GtkAllocation place = {is_mirrored ? width - x - layout.widths[i] : x, 0, layout.widths[i],
                               height};

        gtk_widget_set_child_visible(layout.cells[i], place.width > 0);
        if (place.width > 0)
            gtk_widget_size_allocate(layout.cells[i], &place, -1);
    }
}

static GtkSizeRequestMode get_request_mode(G_GNUC_UNUSED GtkWidget *self)
{
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void dispose(GObject *object)
{
    while (gtk_widget_get_first_child(GTK_WIDGET(object)))
        gtk_widget_unparent(gtk_widget_get_first_child(GTK_WIDGET(object)));
    G_OBJECT_CLASS(ms_columns_parent_class)->dispose(object);
}

static void ms_columns_class_init(MsColumnsClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WIDGET_CLASS(class)->measure = measure;
    GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
    GTK_WIDGET_CLASS(class)->get_request_mode = get_request_mode;
}

static void ms_columns_init(G_GNUC_UNUSED MsColumns *self)
{
}
