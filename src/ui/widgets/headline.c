#include "ui/widgets/headline.h"

#include "engine/assess/assessment.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/table.h"
#include "engine/report/verdict.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tone.h"

#include <glib/gi18n.h>

#define MOST_ON_A_LINE 12
#define DETAIL_WIDTH_CHARS 18

MsHeading ms_heading_make(const char *rename_tooltip)
{
    MsHeading self = {.title = ms_line_new("", "title-3"),
                      .subtitle = ms_line_new("", "dim-label"),
                      .rename = ms_icon_button_new("document-edit-symbolic", rename_tooltip),
                      .compare = ms_action_button_new(_("Compare With…"), "win.compare")};
    GtkWidget *names = ms_column_of(0, "names", ms_row_of(3, NULL, self.title, self.rename, NULL),
                                    self.subtitle, NULL);

    g_object_set(names, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
    self.box = ms_row_of(6, NULL, names, self.compare,
                         ms_action_button_new(_("Export…"), "win.export"), NULL);
    return self;
}

void ms_heading_set(const MsHeading *heading, const char *title, const char *subtitle,
                    gboolean is_finished)
{
    g_autofree char *title_line = ms_one_line(title);
    g_autofree char *subtitle_line = ms_one_line(subtitle);

    ms_label_update(heading->title, title_line);
    ms_label_show(heading->subtitle, subtitle_line);
    gtk_widget_set_visible(heading->rename, is_finished);
    gtk_widget_set_visible(heading->compare, is_finished);
}

MsTiles ms_tiles_make(void)
{
    MsTiles self = {.remark = ms_paragraph_new("", "caption")};

    self.flow =
        g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "accessible-role",
                     GTK_ACCESSIBLE_ROLE_GROUP, "column-spacing", 6, "row-spacing", 6, NULL);
    self.box = ms_column_of(6, NULL, self.flow, self.remark, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self.flow), "tiles");
    gtk_widget_set_visible(self.box, FALSE);
    return self;
}

static GtkWidget *new_tile(void)
{
    GtkWidget *detail = ms_paragraph_new("", "caption");

    g_object_set(detail, "max-width-chars", DETAIL_WIDTH_CHARS, "wrap-mode", PANGO_WRAP_WORD, NULL);
    return ms_column_of(0, "tile", ms_line_new("", "caption-heading"),
                        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "css-classes",
                                     (const char *[]){"title-3", "numeric", NULL}, NULL),
                        detail, NULL);
}

static void fill_tile(const MsTiles *self, GtkFlowBoxChild *tile, const MsCell *name,
                      const MsCell *figure)
{
    GtkWidget *first = gtk_widget_get_first_child(gtk_flow_box_child_get_child(tile));
    GtkWidget *second = gtk_widget_get_next_sibling(first);
    g_autofree char *spoken = g_strdup_printf("%s: %s", name->text, figure->text);

    ms_label_update(first, name->text);
    ms_label_update(second, figure->text);
    ms_label_show(gtk_widget_get_next_sibling(second), self->is_compact ? NULL : figure->detail);
    ms_set_accessible_name(tile, spoken);
}

/* Tiles are kept, as a live run sets them ten times a second. */
void ms_tiles_set(const MsTiles *tiles, const MsTable *table)
{
    int count = (int)table->rows->len;

    while (gtk_flow_box_get_child_at_index(tiles->flow, count))
        gtk_flow_box_remove(tiles->flow,
                            GTK_WIDGET(gtk_flow_box_get_child_at_index(tiles->flow, count)));
    for (int i = 0; i < count; i++) {
        if (!gtk_flow_box_get_child_at_index(tiles->flow, i))
            gtk_flow_box_append(tiles->flow, new_tile());
        fill_tile(tiles, gtk_flow_box_get_child_at_index(tiles->flow, i),
                  ms_table_cell(table, i, 0), ms_table_cell(table, i, 1));
    }
    gtk_flow_box_set_max_children_per_line(tiles->flow, CLAMP(count, 1, MOST_ON_A_LINE));
    gtk_widget_set_visible(GTK_WIDGET(tiles->flow), count > 0);
    ms_label_show(tiles->remark, tiles->is_compact && count > 0 ? NULL : table->remark);
    gtk_widget_set_visible(tiles->box, count > 0 || table->remark);
}

MsBanner ms_banner_make(void)
{
    MsBanner self = {.first = ms_paragraph_new("", NULL), .rest = ms_paragraph_new("", NULL)};
    GtkWidget *texts = ms_column_of(15, NULL, self.first, self.rest, NULL);

    self.icon = g_object_new(GTK_TYPE_IMAGE, "valign", GTK_ALIGN_START, "margin-top", 2,
                             "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    self.more =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "valign", GTK_ALIGN_START, "has-frame", FALSE, NULL);
    self.box = ms_row_of(10, "caveats", self.icon, texts, self.more, NULL);
    gtk_widget_set_hexpand(texts, TRUE);
    gtk_label_set_selectable(GTK_LABEL(self.first), TRUE);
    gtk_label_set_selectable(GTK_LABEL(self.rest), TRUE);
    g_object_bind_property(self.more, "active", self.rest, "visible", G_BINDING_SYNC_CREATE);
    gtk_widget_set_visible(self.box, FALSE);
    return self;
}

static void fill_banner(const MsBanner *banner, const GPtrArray *texts, MsTone tone)
{
    g_autoptr(GString) rest = g_string_new(NULL);
    g_autofree char *more = NULL;

    gtk_widget_set_visible(banner->box, texts->len > 0);
    if (texts->len == 0)
        return;
    /* Each is fitted by itself, so that many short ones all stay. */
    for (guint i = 1; i < texts->len; i++) {
        g_autofree char *text = ms_fit_prose(texts->pdata[i]);

        ms_join(rest, "\n\n", text);
    }
    more = g_strdup_printf(ngettext("%u More", "%u More", texts->len - 1), texts->len - 1);
    ms_label_update(banner->first, texts->pdata[0]);
    if (!g_str_equal(gtk_label_get_text(GTK_LABEL(banner->rest)), rest->str))
        gtk_label_set_text(GTK_LABEL(banner->rest), rest->str);
    ms_button_update(banner->more, more);
    gtk_widget_set_visible(banner->more, texts->len > 1);
    if (texts->len == 1)
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(banner->more), FALSE);
    ms_image_show_tone(banner->icon, tone);
    ms_set_css_class(banner->box, "bent", tone == MS_TONE_WARNING);
    ms_set_css_class(banner->box, "broken", tone == MS_TONE_BAD);
}

void ms_banner_set(const MsBanner *banner, const MsAssessment *assessment)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    MsTone tone = MS_TONE_PLAIN;

    MS_EACH_IN (const MsRemark, remark, assessment->remarks) {
        const MsCodeInfo *info = ms_remark_info(remark);

        if (assessment->result.name || assessment->verdicts->len > 0
                ? !ms_note_changes_answer(assessment, remark) ||
                      !g_hash_table_add(kinds, (gpointer)info)
                : info->kind == MS_KIND_OF_OUTCOME)
            continue;
        tone = texts->len == 0 ? remark->tone : tone;
        g_ptr_array_add(texts, ms_remark_describe(assessment, remark, TRUE));
    }
    fill_banner(banner, texts, tone);
}

void ms_banner_set_text(const MsBanner *banner, MsTone tone, const char *text)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();

    if (text)
        g_ptr_array_add(texts, (gpointer)text);
    fill_banner(banner, texts, tone);
}
