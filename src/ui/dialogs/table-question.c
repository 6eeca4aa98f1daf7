#include "ui/dialogs/table-question.h"

#include "engine/formats/load.h"
#include "engine/model/unit.h"
#include "ui/widgets/controls.h"

#include <glib/gi18n.h>

#define PREVIEW_ROWS 4
#define MOST_COLUMNS 64
#define MOST_SERIES_SHOWN 4

/* Each answer reads the table again while the window waits, so a long one is cut. */
#define MOST_PREVIEW_BYTES (64 * MS_KIB)

static const char *const size_units[] = {"B", "KiB", "MiB", "GiB", NULL};
static const char *const value_units[] = {"ns",   "µs",    "ms",     "s",      "ps",
                                          "GB/s", "GiB/s", "MB/s",   "MiB/s",  "kB/s",
                                          "B/s",  "TB/s",  "Gbit/s", "Mbit/s", NULL};

typedef struct {
    char *path;
    GBytes *contents, *opening;
    MsTableAnswerFunc on_answer;
    GtkWindow *window;
    AdwComboRow *x_column, *size_unit, *value_column, *value_unit; /* each starts with Automatic */
    AdwBin *outcome;
    GtkWidget *open;
} Question;

static void free_question(gpointer data)
{
    Question *question = data;

    g_free(question->path);
    g_bytes_unref(question->contents);
    g_bytes_unref(question->opening);
    g_free(question);
}

static GBytes *take_opening_lines(GBytes *contents)
{
    gsize size;
    const char *text = g_bytes_get_data(contents, &size);
    gsize length = MIN(size, MOST_PREVIEW_BYTES);

    while (length < size && length > 0 && text[length - 1] != '\n')
        length--;
    return g_bytes_new_from_bytes(contents, 0, length > 0 ? length : size);
}

static const char *chosen_column(AdwComboRow *row)
{
    guint number = adw_combo_row_get_selected(row);

    return number > 0 ? g_intern_string(ms_format_number(number).text) : NULL;
}

static const char *chosen_unit(AdwComboRow *row, const char *const *units)
{
    guint number = adw_combo_row_get_selected(row);

    return number > 0 ? units[number - 1] : NULL;
}

static MsHints collect_hints(const Question *question)
{
    return (MsHints){.x_column = chosen_column(question->x_column),
                     .value_column = chosen_column(question->value_column),
                     .size_unit = chosen_unit(question->size_unit, size_units),
                     .value_unit = chosen_unit(question->value_unit, value_units)};
}

static GtkGrid *new_grid(void)
{
    return g_object_new(GTK_TYPE_GRID, "column-spacing", 24, "row-spacing", 3, "margin-start", 12,
                        "margin-end", 12, "margin-top", 12, "margin-bottom", 12, NULL);
}

static void put_cell(GtkGrid *grid, guint column, guint row, const char *text)
{
    GtkWidget *label = ms_label_new(text, row == 0 ? "heading" : "numeric");

    gtk_label_set_xalign(GTK_LABEL(label), 1);
    gtk_grid_attach(grid, label, (int)column, (int)row, 1, 1);
}

static GtkWidget *tabulate_run(const MsRun *run)
{
    GtkGrid *grid = new_grid();
    const MsSeries *first = run->series->pdata[0];
    guint n_rows = MIN(first->points->len, PREVIEW_ROWS);

    put_cell(grid, 0, 0, _("Size"));
    for (guint row = 0; row < n_rows; row++)
        put_cell(grid, 0, row + 1, ms_format_size(ms_series_point(first, row)->x).text);
    for (guint i = 0; i < MIN(run->series->len, MOST_SERIES_SHOWN); i++) {
        const MsSeries *series = run->series->pdata[i];
        gboolean is_time = ms_unit_find(series->unit)->quantity == MS_QUANTITY_TIME;

        put_cell(grid, i + 1, 0,
                 run->series->len > 1 ? series->label
                 : is_time            ? _("Latency")
                                      : _("Bandwidth"));
        for (guint row = 0; row < n_rows; row++) {
            const MsPoint *point = ms_series_find(series, ms_series_point(first, row)->x, 0);
            g_autofree char *text =
                point ? g_strdup_printf("%s %s",
                                        ms_format_figure(point->figures[MS_FIGURE_VALUE]).text,
                                        series->unit)
                      : g_strdup("–");

            put_cell(grid, i + 1, row + 1, text);
        }
    }
    return GTK_WIDGET(grid);
}

static GtkWidget *explain(const GError *error)
{
    g_autofree char *message = ms_fit_prose(error->message);

    return g_object_new(GTK_TYPE_LABEL, "label", message, "wrap", TRUE, "wrap-mode",
                        PANGO_WRAP_WORD_CHAR, "justify", GTK_JUSTIFY_CENTER, "margin-start", 24,
                        "margin-end", 24, NULL);
}

static void show_outcome(Question *question)
{
    g_autofree char *name = g_path_get_basename(question->path);
    g_autoptr(GError) error = NULL;
    MsHints hints = collect_hints(question);
    g_autoptr(GPtrArray) runs = ms_load_bytes(question->opening, name, &hints, &error);

    adw_bin_set_child(question->outcome, runs ? tabulate_run(runs->pdata[0]) : explain(error));
    gtk_widget_set_sensitive(question->open, runs != NULL);
}

static void on_open(Question *question)
{
    MsHints hints = collect_hints(question);

    question->on_answer(gtk_window_get_transient_for(question->window), question->path,
                        question->contents, &hints);
    gtk_window_close(question->window);
}

/* Also appends each column's title to `titles`. */
static GtkWidget *tabulate_file(GBytes *contents, GPtrArray *titles)
{
    g_autoptr(GPtrArray) rows = ms_load_preview(contents, PREVIEW_ROWS);
    GtkGrid *grid = new_grid();

    for (guint row = 0; row < rows->len; row++) {
        GStrv cells = rows->pdata[row];

        for (guint i = 0; cells[i] && i < MOST_COLUMNS; i++) {
            g_autofree char *cell = ms_fit_name(cells[i]);

            if (row == 0)
                g_ptr_array_add(titles, *cell ? g_strdup_printf("%u: %s", i + 1, cell)
                                              : g_strdup_printf(_("Column %u"), i + 1));
            put_cell(grid, i, row, row == 0 ? titles->pdata[i] : cell);
        }
    }
    return GTK_WIDGET(grid);
}

static void add_card(GtkBox *box, const char *title, GtkWidget *content)
{
    GtkWidget *group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);
    GtkWidget *card = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", content, "vscrollbar-policy",
                                   GTK_POLICY_NEVER, "height-request", 130, NULL);

    gtk_widget_add_css_class(card, "card");
    adw_preferences_group_add(ADW_PREFERENCES_GROUP(group), card);
    gtk_box_append(box, group);
}

static AdwComboRow *add_choice(Question *question, GtkWidget *group, const char *title,
                               const char *const *choices)
{
    g_autoptr(GtkStringList) list = gtk_string_list_new((const char *[]){_("Automatic"), NULL});
    AdwComboRow *row;

    gtk_string_list_splice(list, 1, 0, choices);
    row = g_object_new(ADW_TYPE_COMBO_ROW, "title", title, "model", list, NULL);
    adw_preferences_group_add(ADW_PREFERENCES_GROUP(group), GTK_WIDGET(row));
    g_signal_connect_swapped(row, "notify::selected", G_CALLBACK(show_outcome), question);
    return row;
}

static GtkWidget *build_page(Question *question)
{
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12,
                               "margin-start", 18, "margin-end", 18, "margin-top", 6,
                               "margin-bottom", 6, NULL);
    g_autoptr(GPtrArray) columns = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    GtkWidget *file = tabulate_file(question->opening, columns);
    const char *const *titles = (const char *const *)columns->pdata;
    GtkWidget *choices = adw_preferences_group_new();

    question->x_column = add_choice(question, choices, _("Size Column"), titles);
    question->size_unit = add_choice(question, choices, _("Size Unit"), size_units);
    question->value_column = add_choice(question, choices, _("Value Column"), titles);
    question->value_unit = add_choice(question, choices, _("Value Unit"), value_units);
    question->outcome = ADW_BIN(adw_bin_new());
    add_card(box, _("In the File"), file);
    gtk_box_append(box, choices);
    add_card(box, _("Read As"), GTK_WIDGET(question->outcome));
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", box, "hscrollbar-policy",
                        GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "vexpand", TRUE, NULL);
}

void ms_ask_about_table(GtkWindow *parent, const char *path, GBytes *contents,
                        MsTableAnswerFunc on_answer)
{
    Question *question = g_new(Question, 1);
    GtkWidget *box;

    *question = (Question){.path = g_strdup(path),
                           .contents = g_bytes_ref(contents),
                           .opening = take_opening_lines(contents),
                           .on_answer = on_answer};
    question->open = g_object_new(GTK_TYPE_BUTTON, "label", _("Import"), "halign", GTK_ALIGN_END,
                                  "margin-top", 12, "margin-bottom", 18, "margin-end", 18, NULL);
    gtk_widget_add_css_class(question->open, "suggested-action");
    g_signal_connect_swapped(question->open, "clicked", G_CALLBACK(on_open), question);
    box = ms_column_of(0, NULL, build_page(question), question->open, NULL);
    show_outcome(question);
    question->window = ms_sheet_new(parent, _("What Was Measured?"), box, 560, -1);
    g_object_set_data_full(G_OBJECT(question->window), "question", question, free_question);
    gtk_window_present(question->window);
}
