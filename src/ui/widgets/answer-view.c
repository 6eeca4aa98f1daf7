#include "ui/widgets/answer-view.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/slots-view.h"
#include "ui/widgets/tone.h"

/* The report has any that are left. */
#define MOST_ROWS 40

struct _MsAnswerHeadline {
    GtkBox parent_instance;
    GtkWidget *badge, *text, *detail;
};

G_DEFINE_FINAL_TYPE(MsAnswerHeadline, ms_answer_headline, GTK_TYPE_BOX)

void ms_answer_headline_show(MsAnswerHeadline *headline, MsTone tone, const char *text,
                             const char *detail)
{
    ms_image_show_tone(headline->badge, tone);
    ms_label_update(headline->text, text);
    ms_label_show(headline->detail, detail);
    gtk_widget_set_visible(GTK_WIDGET(headline), *text);
}

static void ms_answer_headline_class_init(MsAnswerHeadlineClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class,
                                                MS_UI_RESOURCE("widgets/answer-headline"));
    gtk_widget_class_bind_template_child(widget_class, MsAnswerHeadline, badge);
    gtk_widget_class_bind_template_child(widget_class, MsAnswerHeadline, text);
    gtk_widget_class_bind_template_child(widget_class, MsAnswerHeadline, detail);
}

static void ms_answer_headline_init(MsAnswerHeadline *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

G_DECLARE_FINAL_TYPE(MsAnswerRowView, ms_answer_row_view, MS, ANSWER_ROW_VIEW, GtkListBoxRow)

/* Unlike libadwaita's expander row, it has a button, which a screen reader can press in GTK 4.8. */
struct _MsAnswerRowView {
    GtkListBoxRow parent_instance;
    GtkWidget *toggle, *icon, *title, *cost, *evidence, *remedy;
    AdwBin *slots;
};

G_DEFINE_FINAL_TYPE(MsAnswerRowView, ms_answer_row_view, GTK_TYPE_LIST_BOX_ROW)

static void ms_answer_row_view_class_init(MsAnswerRowViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class, MS_UI_RESOURCE("widgets/answer-row"));
    gtk_widget_class_bind_template_child(widget_class, MsAnswerRowView, toggle);
    gtk_widget_class_bind_template_child(widget_class, MsAnswerRowView, icon);
    gtk_widget_class_bind_template_child(widget_class, MsAnswerRowView, title);
    gtk_widget_class_bind_template_child(widget_class, MsAnswerRowView, cost);
    gtk_widget_class_bind_template_child(widget_class, MsAnswerRowView, evidence);
    gtk_widget_class_bind_template_child(widget_class, MsAnswerRowView, remedy);
    gtk_widget_class_bind_template_child(widget_class, MsAnswerRowView, slots);
}

static void ms_answer_row_view_init(MsAnswerRowView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static MsAnswerRowView *new_row(const MsAnswerRow *row)
{
    MsAnswerRowView *self = g_object_new(ms_answer_row_view_get_type(), NULL);
    GtkWidget *slots = row->slots_of ? ms_slots_view_new(row->slots_of) : NULL;

    g_object_set_data_full(G_OBJECT(self), "title", g_strdup(row->title), g_free);
    ms_label_update(self->title, row->title);
    adw_bin_set_child(self->slots, slots);
    gtk_widget_set_visible(GTK_WIDGET(self->slots), slots != NULL);
    /* A fault's remedy is the answer, so nobody has to look for it. */
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->toggle), row->tone == MS_TONE_BAD);
    return self;
}

static void fill_row(MsAnswerRowView *self, const MsAnswerRow *row)
{
    g_autofree char *spoken = g_strjoin(", ", row->title, *row->cost ? row->cost : NULL, NULL);

    ms_image_show_tone(self->icon, row->tone);
    ms_label_show(self->cost, row->cost);
    ms_label_show(self->evidence, row->evidence);
    ms_label_show(self->remedy, row->remedy);
    ms_set_accessible_name(self->toggle, spoken);
}

struct _MsAnswerRows {
    AdwBin parent_instance;
    GtkListBox *list;
};

G_DEFINE_FINAL_TYPE(MsAnswerRows, ms_answer_rows, ADW_TYPE_BIN)

/* Its place from `first` on, or -1. */
static int find_row(const MsAnswerRows *self, int first, const char *title)
{
    GtkListBoxRow *row;

    for (int i = first; (row = gtk_list_box_get_row_at_index(self->list, i)); i++)
        if (g_str_equal(g_object_get_data(G_OBJECT(row), "title"), title))
            return i;
    return -1;
}

static void remove_row(const MsAnswerRows *self, int index)
{
    gtk_list_box_remove(self->list, GTK_WIDGET(gtk_list_box_get_row_at_index(self->list, index)));
}

void ms_answer_rows_show(MsAnswerRows *rows, const MsAnswer *answer)
{
    int count = answer ? (int)MIN(answer->rows->len, MOST_ROWS) : 0;

    for (int i = 0; i < count; i++) {
        const MsAnswerRow *row = &g_array_index(answer->rows, MsAnswerRow, i);
        int place = find_row(rows, i, row->title);

        if (place < 0)
            gtk_list_box_insert(rows->list, GTK_WIDGET(new_row(row)), i);
        for (; place > i; place--)
            remove_row(rows, i);
        fill_row(MS_ANSWER_ROW_VIEW(gtk_list_box_get_row_at_index(rows->list, i)), row);
    }
    while (gtk_list_box_get_row_at_index(rows->list, count))
        remove_row(rows, count);
    gtk_widget_set_visible(GTK_WIDGET(rows), count > 0);
}

static void ms_answer_rows_class_init(G_GNUC_UNUSED MsAnswerRowsClass *class)
{
}

static void ms_answer_rows_init(MsAnswerRows *self)
{
    self->list = GTK_LIST_BOX(ms_boxed_list_new());
    gtk_widget_set_overflow(GTK_WIDGET(self->list), GTK_OVERFLOW_HIDDEN);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->list));
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}
