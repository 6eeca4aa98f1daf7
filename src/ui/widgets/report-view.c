#include "ui/widgets/report-view.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/table.h"
#include "plot/charts.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/grid-view.h"
#include "ui/widgets/plot-cards.h"
#include "ui/widgets/spread-cards.h"
#include "ui/widgets/tone.h"

#include <glib/gi18n.h>

#define SPACING 18
/* GTK lays out every block, seen or not, so the rest of a long section waits to be asked for. */
#define BLOCKS_AT_A_TIME 60
#define MOST_GRID_ROWS 16
#define MOST_PLOTS 24
#define ROWS_AT_A_TIME 100
#define TEXT_LINE_CHARS 44
#define HEADING_LINE_CHARS 12
#define NOTE_LINE_CHARS 120
/* Of the grid: the cells, and any notes under them. */
#define LINES_OF_ROW 2

typedef struct {
    const MsTable *table;
    guint next_row;
    GtkGrid *grid;
    GtkWidget *footer;
    GtkLabel *count;
} Rows;

/* Labels that wrap by themselves would be cut off in a view that scrolls sideways. */
static char *break_lines(const char *text, guint line_chars)
{
    char *broken = ms_fit_prose(text), *last_space = NULL;
    glong length = 0;

    for (char *at = broken; *at; at = g_utf8_next_char(at)) {
        length = *at == '\n' ? 0 : length + 1;
        last_space = *at == ' ' ? at : *at == '\n' ? NULL : last_space;
        if (length > line_chars && last_space) {
            *last_space = '\n';
            length = g_utf8_pointer_to_offset(last_space, at);
            last_space = NULL;
        }
    }
    return broken;
}

static GtkWidget *new_label(const char *text, gboolean is_left, guint line_chars)
{
    g_autofree char *lines = break_lines(text, line_chars);

    return g_object_new(GTK_TYPE_LABEL, "label", lines, "xalign", is_left ? 0.0 : 1.0, "justify",
                        is_left ? GTK_JUSTIFY_LEFT : GTK_JUSTIFY_RIGHT, NULL);
}

static GtkWidget *new_cell(const MsTable *table, guint row, guint column)
{
    const MsCell *cell = ms_table_cell(table, row, column);
    gboolean is_left = column < table->left_columns;
    GtkWidget *text =
        new_label(cell->text, is_left, row || is_left ? TEXT_LINE_CHARS : HEADING_LINE_CHARS);
    GtkWidget *detail;

    ms_set_tone(text, cell->tone);
    ms_set_css_class(text, "heading", row == 0);
    if (!*cell->detail)
        return text;
    detail = new_label(cell->detail, is_left, TEXT_LINE_CHARS);
    gtk_widget_set_css_classes(detail, (const char *[]){"caption", "dim-label", NULL});
    return ms_column_of(0, NULL, text, detail, NULL);
}

static char *speak_row(const MsTable *table, guint row, gboolean has_headings)
{
    GString *spoken = g_string_new(NULL);
    const GPtrArray *notes = ms_table_notes(table, row);

    for (guint column = 0; column < table->n_columns; column++) {
        const MsCell *cell = ms_table_cell(table, row, column);
        const MsCell *heading = has_headings && column ? ms_table_cell(table, 0, column) : NULL;
        g_autoptr(GString) words = g_string_new(heading ? heading->text : "");

        if (!*cell->text)
            continue;
        ms_join(words, " ", cell->text);
        if (heading && *heading->detail)
            ms_join(words, " ", heading->detail);
        if (*cell->detail)
            ms_join(words, " ", cell->detail);
        ms_join(spoken, ", ", words->str);
    }
    for (guint i = 0; notes && i < notes->len; i++)
        ms_join(spoken, i ? " " : ". ", ((const MsRemark *)notes->pdata[i])->text);
    return g_string_free(spoken, FALSE);
}

/* It lies behind the cells, takes the focus, and reads out the whole row. */
static void attach_stripe(GtkGrid *grid, const MsTable *table, guint row, gboolean has_headings)
{
    GtkWidget *stripe = g_object_new(ADW_TYPE_BIN, "accessible-role", GTK_ACCESSIBLE_ROLE_LIST_ITEM,
                                     "focusable", TRUE, NULL);
    g_autofree char *spoken = speak_row(table, row, has_headings);

    gtk_widget_add_css_class(stripe, "stripe");
    ms_set_css_class(stripe, "ruled", row > 0);
    ms_set_accessible_name(stripe, spoken);
    gtk_grid_attach(grid, stripe, 0, LINES_OF_ROW * (int)row, (int)MAX(table->n_columns, 1),
                    LINES_OF_ROW);
}

static void attach_cell(GtkGrid *grid, GtkWidget *cell, guint row, guint column)
{
    gtk_widget_add_css_class(cell, "table-cell");
    gtk_grid_attach(grid, cell, (int)column, LINES_OF_ROW * (int)row, 1, 1);
}

static void attach_notes(GtkGrid *grid, const MsTable *table, guint row)
{
    const GPtrArray *notes = ms_table_notes(table, row);
    GtkWidget *box = notes ? ms_column_of(2, "row-notes", NULL) : NULL;

    if (!notes)
        return;
    MS_EACH_IN (const MsRemark, note, notes) {
        gtk_box_append(GTK_BOX(box), new_label(note->text, TRUE, NOTE_LINE_CHARS));
        if (note->advice && *note->advice) {
            GtkWidget *advice = new_label(note->advice, TRUE, NOTE_LINE_CHARS);

            gtk_widget_add_css_class(advice, "dim-label");
            gtk_box_append(GTK_BOX(box), advice);
        }
    }
    gtk_grid_attach(grid, box, 0, LINES_OF_ROW * (int)row + 1, (int)table->n_columns, 1);
}

static void add_rows(Rows *rows)
{
    const MsTable *table = rows->table;
    guint end = MIN(MAX(rows->next_row, 1) + ROWS_AT_A_TIME, table->rows->len);
    g_autofree char *count =
        g_strdup_printf(_("These are the first %u of %u rows. An export holds them all."), end - 1,
                        table->rows->len - 1);

    for (guint row = rows->next_row; row < end; row++) {
        if (row > 0)
            attach_stripe(rows->grid, table, row, TRUE);
        for (guint column = 0; column < table->n_columns; column++) {
            GtkWidget *cell = new_cell(table, row, column);

            g_object_set(cell, "hexpand", TRUE, "valign", row ? GTK_ALIGN_START : GTK_ALIGN_END,
                         NULL);
            attach_cell(rows->grid, cell, row, column);
        }
        attach_notes(rows->grid, table, row);
    }
    rows->next_row = end;
    gtk_label_set_text(rows->count, count);
    gtk_widget_set_visible(rows->footer, end < table->rows->len);
}

static GtkGrid *new_grid(void)
{
    return g_object_new(GTK_TYPE_GRID, "accessible-role", GTK_ACCESSIBLE_ROLE_LIST, "css-classes",
                        (const char *[]){"report-table", NULL}, NULL);
}

/* `footer` may be NULL. */
static GtkWidget *frame(const MsTable *table, GtkWidget *card, GtkWidget *footer)
{
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 12));

    gtk_widget_add_css_class(card, "card");
    if (table->title)
        gtk_box_append(box, ms_paragraph_new(table->title, "title-4"));
    gtk_box_append(box, card);
    if (footer)
        gtk_box_append(box, footer);
    if (table->remark)
        gtk_box_append(box, ms_paragraph_new(table->remark, "dim-label"));
    return GTK_WIDGET(box);
}

static GtkWidget *new_table_card(const MsTable *table)
{
    Rows *rows = g_new(Rows, 1);
    GtkWidget *more = gtk_button_new_with_label(_("Show More"));
    GtkWidget *count = ms_paragraph_new("", "dim-label"), *card;

    *rows = (Rows){table, 0, new_grid(), ms_row_of(12, NULL, count, more, NULL), GTK_LABEL(count)};
    card = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "vscrollbar-policy", GTK_POLICY_NEVER,
                        "overlay-scrolling", FALSE, "focusable", FALSE, "child", rows->grid, NULL);
    gtk_widget_set_hexpand(count, TRUE);
    g_object_set_data_full(G_OBJECT(more), "rows", rows, g_free);
    g_signal_connect_swapped(more, "clicked", G_CALLBACK(add_rows), rows);
    add_rows(rows);
    return frame(table, card, rows->footer);
}

static GtkWidget *new_facts_card(const MsTable *table)
{
    GtkGrid *grid = new_grid();

    for (guint row = 0; row < table->rows->len; row++) {
        attach_stripe(grid, table, row, FALSE);
        for (guint column = 0; column < table->n_columns; column++) {
            const MsCell *cell = ms_table_cell(table, row, column);
            GtkWidget *label = column ? ms_paragraph_new(cell->text, NULL)
                                      : new_label(cell->text, TRUE, TEXT_LINE_CHARS);

            ms_set_tone(label, column ? cell->tone : MS_TONE_QUIET);
            g_object_set(label, "hexpand", column > 0, "yalign", 0.0, NULL);
            attach_cell(grid, label, row, column);
        }
    }
    return frame(table, GTK_WIDGET(grid), NULL);
}

/* One section on its way into widgets. */
typedef struct {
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

static GtkWidget *take_grids(Section *section)
{
    MsGridView *view = g_object_new(MS_TYPE_GRID_VIEW, NULL);
    g_autoptr(GPtrArray) tables = g_ptr_array_new();

    for (; is_grid(peek(section)); section->next++)
        g_ptr_array_add(tables, peek(section)->table);
    ms_grid_view_set_tables(view, tables);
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
    GPtrArray *plots = ms_plots_new();

    for (const MsBlock *block; (block = peek(section)) && block->kind == MS_BLOCK_PLOTS;
         section->next++)
        g_ptr_array_extend_and_steal(plots, ms_plots_of_block(block));
    if (plots->len <= MOST_PLOTS)
        return ms_plot_cards_new(plots);
    g_ptr_array_set_size(plots, MOST_PLOTS);
    return ms_column_of(SPACING, NULL, ms_plot_cards_new(plots),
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
        return new_table_card(block->table);
    case MS_BLOCK_FACTS:
        return new_facts_card(block->table);
    case MS_BLOCK_SPREADS:
        return ms_spread_cards_new(block->spreads);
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

static void add_section(GtkWidget *self, const MsReport *report, MsSection which, const char *fold)
{
    const GArray *blocks = report->sections[which];
    GtkWidget *box, *expander;
    Section *section;

    if (blocks->len == 0)
        return;
    box = gtk_box_new(GTK_ORIENTATION_VERTICAL, which == MS_SECTION_NOTES ? SPACING / 2 : SPACING);
    section = g_new(Section, 1);
    *section = (Section){blocks, .box = GTK_BOX(box)};
    g_object_set_data_full(G_OBJECT(box), "section", section, g_free);
    if (!fold) {
        fill(section);
        gtk_box_append(GTK_BOX(self), box);
        return;
    }
    expander = g_object_new(GTK_TYPE_EXPANDER, "label", fold, "child", box, NULL);
    gtk_widget_add_css_class(gtk_expander_get_label_widget(GTK_EXPANDER(expander)), "heading");
    gtk_widget_set_margin_top(box, SPACING / 2);
    g_signal_connect_swapped(expander, "notify::expanded", G_CALLBACK(on_unfolded), section);
    gtk_box_append(GTK_BOX(self), expander);
}

static GtkWidget *new_view(MsDocument *document, gboolean leads_with_verdict, gboolean has_plots)
{
    const MsReport *report = ms_document_get_report(document);
    GtkWidget *view = ms_column_of(SPACING, NULL, NULL);

    ms_keep(view, "document", document);
    if (leads_with_verdict)
        add_section(view, report, MS_SECTION_VERDICT, NULL);
    add_section(view, report, MS_SECTION_SIDE_BY_SIDE, NULL);
    add_section(view, report, MS_SECTION_FIGURES, NULL);
    if (has_plots)
        add_section(view, report, MS_SECTION_PLOTS, NULL);
    add_section(view, report, MS_SECTION_NOTES, NULL);
    if (!leads_with_verdict)
        add_section(view, report, MS_SECTION_VERDICT, _("Verdict in Full"));
    add_section(view, report, MS_SECTION_MACHINE, ms_section_title(MS_SECTION_MACHINE));
    add_section(view, report, MS_SECTION_METHOD, ms_section_title(MS_SECTION_METHOD));
    return view;
}

GtkWidget *ms_report_view_new(MsDocument *document)
{
    return new_view(document, TRUE, TRUE);
}

GtkWidget *ms_report_view_new_evidence(MsDocument *document, gboolean has_plots)
{
    return new_view(document, FALSE, has_plots);
}
