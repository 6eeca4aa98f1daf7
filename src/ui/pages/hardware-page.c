#include "ui/pages/hardware-page.h"

#include "engine/base/text.h"
#include "engine/report/hardware.h"
#include "ui/widgets/accessible.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/findings-view.h"
#include "ui/widgets/sensors-view.h"

#include <glib/gi18n.h>

#define MOST_WIDTH 860
#define NAME_WIDTH_CHARS 20

struct _MsHardwarePage {
    MsPage parent_instance;

    MsRunQueue *queue; /* the window's */
};

G_DEFINE_FINAL_TYPE(MsHardwarePage, ms_hardware_page, MS_TYPE_PAGE)

/* The value has most of the row, so that it wraps only between words, and only if it must. */
static GtkWidget *new_fact_row(const char *name, const char *text)
{
    GtkWidget *title = ms_paragraph_new(name, "dim-label"), *value = ms_paragraph_new(text, NULL);
    GtkWidget *row = g_object_new(ADW_TYPE_PREFERENCES_ROW, "activatable", FALSE, "child",
                                  ms_row_of(12, "fact", title, value, NULL), NULL);
    g_autofree char *spoken = g_strjoin(": ", name, text, NULL);

    g_object_set(title, "width-chars", NAME_WIDTH_CHARS, "max-width-chars", NAME_WIDTH_CHARS,
                 "yalign", 0.0, NULL);
    g_object_set(value, "hexpand", TRUE, "selectable", TRUE, "focusable", FALSE, "max-width-chars",
                 1, NULL);
    ms_set_accessible_name(row, spoken);
    return row;
}

/* A table with headings is too wide for a small window, so each cell carries its heading along. */
static GtkWidget *new_record_row(const MsTable *table, guint index)
{
    g_autoptr(GString) facts = g_string_new(ms_table_cell(table, index, 1)->text);

    for (guint column = 2; column < table->n_columns; column++) {
        if (!*ms_table_cell(table, index, column)->text)
            continue;
        ms_join(facts, " · ", ms_table_cell(table, 0, column)->text);
        g_string_append_printf(facts, ":\u00a0%s", ms_table_cell(table, index, column)->text);
    }
    return new_fact_row(ms_table_cell(table, index, 0)->text, facts->str);
}

static AdwPreferencesGroup *new_findings_group(void)
{
    g_autoptr(GPtrArray) findings = ms_hardware_list_findings();
    MsFindingsView *view = g_object_new(MS_TYPE_FINDINGS_VIEW, NULL);
    AdwPreferencesGroup *group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", _("Findings"),
                                              "visible", findings->len > 0, NULL);

    ms_findings_view_set(view, findings);
    adw_preferences_group_add(group, GTK_WIDGET(view));
    return group;
}

static AdwPreferencesGroup *new_group(const MsTable *section)
{
    g_autofree char *title = g_markup_escape_text(section->title, -1);
    g_autofree char *remark = g_markup_escape_text(section->remark ? section->remark : "", -1);
    AdwPreferencesGroup *group =
        g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", title, "description", remark, NULL);
    gboolean has_headings = section->n_columns > 2;

    for (guint i = has_headings; i < section->rows->len; i++)
        adw_preferences_group_add(group, has_headings
                                             ? new_record_row(section, i)
                                             : new_fact_row(ms_table_cell(section, i, 0)->text,
                                                            ms_table_cell(section, i, 1)->text));
    return group;
}

static void refresh(MsPage *page)
{
    g_autoptr(GPtrArray) sections = ms_hardware_tabulate();
    GtkWidget *content = ms_column_of(24, "page", new_findings_group(),
                                      ms_sensors_view_new(MS_HARDWARE_PAGE(page)->queue), NULL);

    for (guint i = 0; i < sections->len; i++)
        gtk_box_append(GTK_BOX(content), GTK_WIDGET(new_group(sections->pdata[i])));
    adw_bin_set_child(ADW_BIN(page), ms_page_scroller_new(content, MOST_WIDTH));
}

MsHardwarePage *ms_hardware_page_new(MsRunQueue *queue)
{
    MsHardwarePage *self = g_object_new(MS_TYPE_HARDWARE_PAGE, NULL);

    self->queue = queue;
    refresh(MS_PAGE(self));
    return self;
}

static void ms_hardware_page_class_init(MsHardwarePageClass *class)
{
    MS_PAGE_CLASS(class)->refresh = refresh;
}

static void ms_hardware_page_init(G_GNUC_UNUSED MsHardwarePage *self)
{
}
