#include "ui/widgets/report-view.h"

#include "plot/plot.h"
#include "ui/models/signals.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/grid-view.h"
#include "ui/widgets/plot-cards.h"
#include "ui/widgets/table-view.h"
#include "ui/widgets/tone.h"

#include <glib/gi18n.h>

#define SPACING 18
/* GTK lays out every block, seen or not, so the rest of a long section waits to be asked for. */
#define BLOCKS_AT_A_TIME 60
#define MOST_GRID_ROWS 16
#define MOST_PLOTS 24

struct _MsReportView {
    GtkBox parent_instance;

    MsDocument *document;
};

G_DEFINE_FINAL_TYPE(MsReportView, ms_report_view, GTK_TYPE_BOX)

static guint chosen_signal;

/* One section on its way into widgets. */
typedef struct {
    MsReportView *view;
    const GArray *blocks;
    guint next, end;
    GtkBox *box;
} Section;

static const MsBlock *peek(const Section *section)
{
    return section->next < section->end ? &g_array_index(section->blocks, MsBlock, section->next)
                                        : NULL;
}

/* A small table of figures that each lead to a run, such as an overview's. */
static gboolean is_grid(const MsBlock *block)
{
    const MsTable *table = block && block->kind == MS_BLOCK_TABLE ? block->table : NULL;

    if (!table || table->left_columns != 1 || table->rows->len > MOST_GRID_ROWS)
        return FALSE;
    for (guint i = 0; i < table->rows->len * table->n_columns; i++)
        if (ms_table_cell(table, i / table->n_columns, i % table->n_columns)->run)
            return TRUE;
    return FALSE;
}

static void on_figure_clicked(MsReportView *self, const char *id)
{
    g_signal_emit(self, chosen_signal, 0, id);
}

static GtkWidget *take_grids(Section *section)
{
    MsGridView *view = g_object_new(MS_TYPE_GRID_VIEW, NULL);
    g_autoptr(GPtrArray) tables = g_ptr_array_new();

    for (; is_grid(peek(section)); section->next++)
        g_ptr_array_add(tables, peek(section)->table);
    ms_grid_view_set_tables(view, tables);
    ms_listen(view, "figure-clicked", on_figure_clicked, section->view);
    return GTK_WIDGET(view);
}

static GtkWidget *take_remarks(Section *section)
{
    GtkWidget *list = ms_boxed_list_new();

    for (const MsBlock *block; (block = peek(section)) && block->kind == MS_BLOCK_REMARK;
         section->next++)
        gtk_list_box_append(GTK_LIST_BOX(list), ms_remark_row_new(block->tone, block->lead,
                                                                  block->text, block->advice));
    return list;
}

static GtkWidget *take_plots(Section *section)
{
    MsPlotCards *cards = g_object_new(MS_TYPE_PLOT_CARDS, NULL);
    GPtrArray *plots = g_ptr_array_new_with_free_func((GDestroyNotify)ms_plot_free);
    gboolean is_cut;

    for (const MsBlock *block; (block = peek(section)) && block->kind == MS_BLOCK_PLOTS;
         section->next++)
        g_ptr_array_extend_and_steal(plots, ms_plots_before_after(block->runs, block->earlier));
    is_cut = plots->len > MOST_PLOTS;
    g_ptr_array_set_size(plots, (int)MIN(plots->len, MOST_PLOTS));
    for (guint i = 0; i < plots->len; i++)
        ((MsPlot *)plots->pdata[i])->view.hide_remarks = TRUE;
    ms_plot_cards_set_plots(cards, plots);
    if (!is_cut)
        return GTK_WIDGET(cards);
    return ms_column_of(SPACING, NULL, cards,
                        ms_paragraph_new(_("An export as HTML holds more plots."), "dim-label"),
                        NULL);
}

/* It takes the focus, so that a screen reader comes to it. */
static GtkWidget *new_text(const char *text, const char *style)
{
    GtkWidget *label = ms_paragraph_new(text, style);

    gtk_label_set_selectable(GTK_LABEL(label), TRUE);
    return label;
}

/* Remarks and plots that follow each other share cards, and grids line up. NULL for what is left
 * out. */
static GtkWidget *take_blocks(Section *section)
{
    const MsBlock *block = peek(section);

    if (block->kind == MS_BLOCK_REMARK)
        return take_remarks(section);
    if (block->kind == MS_BLOCK_PLOTS)
        return take_plots(section);
    if (is_grid(block))
        return take_grids(section);
    section->next++;
    switch (block->kind) {
    case MS_BLOCK_HEADING:
        return new_text(block->text, block->depth ? "title-4" : "title-3");
    case MS_BLOCK_TABLE:
        return ms_table_view_new(block->table);
    case MS_BLOCK_FACTS:
        return ms_facts_view_new(block->table);
    case MS_BLOCK_DETAILS:
        return NULL; /* its test's page has every point */
    default:
        return new_text(block->text, NULL);
    }
}

static void fill(Section *section);

static void on_more(GtkWidget *button, Section *section)
{
    gtk_box_remove(section->box, button);
    fill(section);
}

static void fill(Section *section)
{
    GtkWidget *more;

    section->end = MIN(section->next + BLOCKS_AT_A_TIME, section->blocks->len);
    while (peek(section)) {
        GtkWidget *widget = take_blocks(section);

        if (widget)
            gtk_box_append(section->box, widget);
    }
    if (section->end == section->blocks->len)
        return;
    more = g_object_new(GTK_TYPE_BUTTON, "label", _("Show More"), "halign", GTK_ALIGN_END, NULL);
    g_signal_connect(more, "clicked", G_CALLBACK(on_more), section);
    gtk_box_append(section->box, more);
}

static void on_unfolded(Section *section)
{
    if (section->next == 0)
        fill(section);
}

/* A section with a `title` is folded. */
static void add_section(MsReportView *self, MsSection which, const char *title)
{
    const GArray *blocks = ms_document_get_report(self->document)->sections[which];
    GtkWidget *box, *expander;
    Section *section;

    if (blocks->len == 0)
        return;
    box = gtk_box_new(GTK_ORIENTATION_VERTICAL, which == MS_SECTION_NOTES ? SPACING / 2 : SPACING);
    section = g_new(Section, 1);
    *section = (Section){self, blocks, .box = GTK_BOX(box)};
    g_object_set_data_full(G_OBJECT(box), "section", section, g_free);
    if (!title) {
        fill(section);
        gtk_box_append(GTK_BOX(self), box);
        return;
    }
    expander = g_object_new(GTK_TYPE_EXPANDER, "label", title, "child", box, NULL);
    gtk_widget_add_css_class(gtk_expander_get_label_widget(GTK_EXPANDER(expander)), "heading");
    gtk_widget_set_margin_top(box, SPACING / 2);
    g_signal_connect_swapped(expander, "notify::expanded", G_CALLBACK(on_unfolded), section);
    gtk_box_append(GTK_BOX(self), expander);
}

void ms_report_view_set_document(MsReportView *view, MsDocument *document)
{
    ms_box_clear(view);
    g_set_object(&view->document, document);
    if (!document)
        return;
    add_section(view, MS_SECTION_VERDICT, NULL);
    add_section(view, MS_SECTION_FIGURES, NULL);
    add_section(view, MS_SECTION_PLOTS, NULL);
    add_section(view, MS_SECTION_NOTES, NULL);
    add_section(view, MS_SECTION_MACHINE, ms_section_title(MS_SECTION_MACHINE));
    add_section(view, MS_SECTION_METHOD, ms_section_title(MS_SECTION_METHOD));
}

static void finalize(GObject *object)
{
    g_clear_object(&MS_REPORT_VIEW(object)->document);
    G_OBJECT_CLASS(ms_report_view_parent_class)->finalize(object);
}

static void ms_report_view_class_init(MsReportViewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    chosen_signal = ms_signal_new(class, "run-chosen", G_TYPE_STRING);
}

static void ms_report_view_init(MsReportView *self)
{
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", SPACING, NULL);
}
