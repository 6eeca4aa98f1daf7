#include "ui/dialogs/help.h"

#include "config.h"
#include "engine/base/each.h"
#include "engine/report/hardware.h"
#include "ui/dialogs/compat.h"
#include "ui/models/manual.h"
#include "ui/widgets/controls.h"

#include <glib/gi18n.h>

#define CONTENTS "README.md"
#define READER_KEY "reader"
#define TEXT_WIDTH 780
#define CELL_WIDTH_CHARS 50
#define LEAST_CELL_CHARS 11

/* Those with no action are the plot's own, and work while it has the focus. */
static const struct {
    const char *title, *action;
    const char *keys[3];
} shortcuts[] = {
    {N_("Run"), "win.run", {"<Control>r", "F5"}},
    {N_("Stop all"), "win.stop", {"<Control>period"}},
    {N_("Open results"), "win.open", {"<Control>o"}},
    {N_("Export"), "win.export", {"<Control>e"}},
    {N_("Copy the picture"), "win.copy-plot", {"<Control><Shift>c"}},
    {N_("Next page"), "win.turn(1)", {"<Control>Page_Down"}},
    {N_("Previous page"), "win.turn(-1)", {"<Control>Page_Up"}},
    {N_("Show or hide the sidebar"), "win.sidebar", {"F9"}},
    {N_("Help on this page"), "win.help", {"F1"}},
    {N_("Keyboard shortcuts"), "win.shortcuts", {"<Control>question"}},
    {N_("Close"), "window.close", {"<Control>w", "<Control>q"}},
    {N_("Read the curves"), NULL, {"Left", "Right"}},
    {N_("Zoom"), NULL, {"plus", "minus"}},
    {N_("Pan"), NULL, {"<Shift>Left", "<Shift>Right"}},
    {N_("Reset the zoom"), NULL, {"0"}},
};

void ms_install_shortcuts(GtkApplication *application)
{
    for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++)
        if (shortcuts[i].action)
            gtk_application_set_accels_for_action(application, shortcuts[i].action,
                                                  shortcuts[i].keys);
}

static GtkWidget *new_key(const char *accelerator)
{
    g_autofree char *text = NULL;
    GdkModifierType modifiers;
    GtkWidget *label;
    guint key;

    gtk_accelerator_parse(accelerator, &key, &modifiers);
    text = gtk_accelerator_get_label(key, modifiers);
    label = g_object_new(GTK_TYPE_LABEL, "label", text, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_widget_add_css_class(label, "keycap");
    return label;
}

void ms_show_shortcuts(GtkWindow *parent)
{
    AdwPreferencesPage *page = g_object_new(ADW_TYPE_PREFERENCES_PAGE, "vexpand", TRUE, NULL);
    AdwPreferencesGroup *groups[] = {
        g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", _("General"), NULL),
        g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", _("In a Plot"), NULL)};

    for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
        GtkWidget *row = adw_action_row_new();

        ms_row_set_text(row, _(shortcuts[i].title), NULL);
        for (const char *const *key = shortcuts[i].keys; *key; key++)
            adw_action_row_add_suffix(ADW_ACTION_ROW(row), new_key(*key));
        adw_preferences_group_add(groups[!shortcuts[i].action], row);
    }
    adw_preferences_page_add(page, groups[0]);
    adw_preferences_page_add(page, groups[1]);
    gtk_window_present(ms_sheet_new(parent, _("Keyboard Shortcuts"), GTK_WIDGET(page), 520, 580));
}

static char *describe_hardware(void)
{
    MsScreen screen = {0};

    ms_hardware_to_screen(&screen);
    return ms_screen_take_text(&screen);
}

void ms_show_about(GtkWindow *parent)
{
    g_autofree char *hardware_text = describe_hardware();
    g_autofree char *debug_info = g_strdup_printf(
        "Memscope %s%s\nGTK %u.%u.%u, libadwaita %u.%u.%u\n\n%s", MS_VERSION,
        g_file_test("/.flatpak-info", G_FILE_TEST_EXISTS) ? " (Flatpak)" : "",
        gtk_get_major_version(), gtk_get_minor_version(), gtk_get_micro_version(),
        adw_get_major_version(), adw_get_minor_version(), adw_get_micro_version(), hardware_text);
    GObject *about = ms_about_new(parent);

    g_object_set(about, "application-name", "Memscope", "application-icon", MS_APP_ID, "version",
                 MS_VERSION, "developer-name", _("The Memscope authors"), "comments",
                 _("Measure caches, RAM and GPU memory"), "license-type", GTK_LICENSE_MIT_X11,
                 "translator-credits", _("translator-credits"), "debug-info", debug_info,
                 "debug-info-filename", "memscope-debug.txt", NULL);
}

typedef struct {
    GPtrArray *trail; /* addresses, the shown one last */
    AdwBin *page;
    GtkWidget *back;
} Reader;

static GtkWindow *open_window; /* a weak pointer */

static void go_to(Reader *reader, char *address);

static gboolean on_link(GtkLabel *label, const char *link, Reader *reader)
{
    G_GNUC_UNUSED g_autoptr(GtkLabel) kept = g_object_ref(label);

    if (g_uri_peek_scheme(link))
        return FALSE;
    go_to(reader, ms_manual_follow(reader->trail->pdata[reader->trail->len - 1], link));
    return TRUE;
}

static GtkWidget *new_text(Reader *reader, const char *markup, const char *style)
{
    GtkWidget *label = ms_paragraph_new("", style);

    g_object_set(label, "use-markup", TRUE, "label", markup, "selectable", TRUE, "yalign", 0.0,
                 "hexpand", !style, NULL);
    g_signal_connect(label, "activate-link", G_CALLBACK(on_link), reader);
    return label;
}

static void add_row(Reader *reader, GtkGrid *table, int row, char *const *cells)
{
    for (int column = 0; cells[column]; column++) {
        GtkWidget *cell = new_text(reader, cells[column], row == 0 ? "heading" : "ruled");
        int length = (int)g_utf8_strlen(gtk_label_get_text(GTK_LABEL(cell)), -1);

        g_object_set(cell, "max-width-chars", CELL_WIDTH_CHARS, "width-chars",
                     MIN(length, LEAST_CELL_CHARS), "hexpand", !cells[column + 1], NULL);
        gtk_widget_add_css_class(cell, "table-cell");
        gtk_grid_attach(table, cell, column, row, 1, 1);
    }
}

static GtkWidget *new_passage(Reader *reader, const MsPassage *passage)
{
    GtkWidget *bullet;

    switch (passage->kind) {
    case MS_PASSAGE_HEADING:
        return new_text(reader, passage->markup[0],
                        passage->depth == 1   ? "title-1"
                        : passage->depth == 2 ? "title-2"
                                              : "title-4");
    case MS_PASSAGE_ITEM:
        bullet = g_object_new(GTK_TYPE_LABEL, "label", passage->markup[0], "yalign", 0.0,
                              "width-chars", 2, NULL);
        return ms_row_of(6, NULL, bullet, new_text(reader, passage->markup[1], NULL), NULL);
    case MS_PASSAGE_CODE:
        return new_text(reader, passage->markup[0], "code");
    case MS_PASSAGE_ROW:
        return g_object_new(GTK_TYPE_GRID, "css-classes", (const char *[]){"card", NULL}, NULL);
    default:
        return new_text(reader, passage->markup[0], NULL);
    }
}

/* The heading has no place until a frame has laid it out. */
static gboolean scroll_to(GtkWidget *heading, G_GNUC_UNUSED GdkFrameClock *clock, gpointer scroller)
{
    graphene_rect_t bounds;

    if (gtk_widget_get_height(heading) == 0 ||
        !gtk_widget_compute_bounds(heading, scroller, &bounds))
        return G_SOURCE_CONTINUE;
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(scroller), bounds.origin.y);
    return G_SOURCE_REMOVE;
}

static void show_passages(Reader *reader, const GArray *passages, const char *anchor)
{
    GtkWidget *column = ms_column_of(12, "manual", NULL), *widget = NULL;
    GtkWidget *scroller = ms_page_scroller_new(column, TEXT_WIDTH);
    int row = 0;

    g_object_set(scroller, "hscrollbar-policy", GTK_POLICY_AUTOMATIC, NULL);
    MS_EACH (MsPassage, passage, passages) {
        row = passage->kind == MS_PASSAGE_ROW && GTK_IS_GRID(widget) ? row + 1 : 0;
        if (row == 0) {
            widget = new_passage(reader, passage);
            gtk_box_append(GTK_BOX(column), widget);
        }
        if (passage->kind == MS_PASSAGE_ROW)
            add_row(reader, GTK_GRID(widget), row, passage->markup);
        if (anchor && g_strcmp0(passage->anchor, anchor) == 0)
            gtk_widget_add_tick_callback(widget, scroll_to, scroller, NULL);
    }
    adw_bin_set_child(reader->page, scroller);
    /* So that the keys scroll it. */
    gtk_widget_grab_focus(scroller);
}

/* Takes `address`. One that is not in the manual changes nothing.
 */
static void go_to(Reader *reader, char *address)
{
    g_autoptr(GArray) passages = ms_manual_read(address);
    const char *hash = strchr(address, '#');

    if (!passages) {
        g_free(address);
        return;
    }
    g_ptr_array_add(reader->trail, address);
    gtk_widget_set_sensitive(reader->back, reader->trail->len > 1);
    show_passages(reader, passages, hash ? hash + 1 : NULL);
}

static void on_back(Reader *reader)
{
    g_ptr_array_remove_index(reader->trail, reader->trail->len - 1);
    go_to(reader, g_ptr_array_steal_index(reader->trail, reader->trail->len - 1));
}

static void on_contents(Reader *reader)
{
    go_to(reader, g_strdup(CONTENTS));
}

static void free_reader(gpointer data)
{
    g_ptr_array_unref(((Reader *)data)->trail);
    g_free(data);
}

static GtkWindow *new_window(GtkWindow *parent)
{
    Reader *reader = g_new(Reader, 1);
    GtkWidget *contents = gtk_button_new_with_label(_("Contents"));
    GtkWindow *window;

    *reader = (Reader){g_ptr_array_new_with_free_func(g_free), ADW_BIN(adw_bin_new()),
                       ms_icon_button_new("go-previous-symbolic", _("Back"))};
    window = ms_sheet_new(parent, _("Help"), GTK_WIDGET(reader->page), 860, 720);
    gtk_window_set_modal(window, FALSE);
    adw_header_bar_pack_start(ms_sheet_get_header(window), reader->back);
    adw_header_bar_pack_start(ms_sheet_get_header(window), contents);
    g_signal_connect_swapped(reader->back, "clicked", G_CALLBACK(on_back), reader);
    g_signal_connect_swapped(contents, "clicked", G_CALLBACK(on_contents), reader);
    g_object_set_data_full(G_OBJECT(window), READER_KEY, reader, free_reader);
    return window;
}

void ms_manual_window_show(GtkWindow *parent, const char *topic)
{
    char *address = ms_manual_find(topic);

    if (!open_window || !gtk_widget_get_visible(GTK_WIDGET(open_window)))
        g_set_weak_pointer(&open_window, new_window(parent));
    go_to(g_object_get_data(G_OBJECT(open_window), READER_KEY),
          address ? address : g_strdup(CONTENTS));
    gtk_window_present(open_window);
}
