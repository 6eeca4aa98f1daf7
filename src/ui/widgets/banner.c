#include "ui/widgets/banner.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/verdict.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tone.h"

#include <glib/gi18n.h>

struct _MsBanner {
    GtkBox parent_instance;

    GtkWidget *icon, *first, *rest, *more;
};

G_DEFINE_FINAL_TYPE(MsBanner, ms_banner, GTK_TYPE_BOX)

static void show(MsBanner *banner, const GPtrArray *texts, MsTone tone)
{
    g_autoptr(GString) rest = g_string_new(NULL);
    g_autofree char *more = NULL;

    gtk_widget_set_visible(GTK_WIDGET(banner), texts->len > 0);
    if (texts->len == 0)
        return;
    for (guint i = 1; i < texts->len; i++)
        ms_join(rest, "\n\n", texts->pdata[i]);
    more = g_strdup_printf(ngettext("%u More", "%u More", texts->len - 1), texts->len - 1);
    ms_label_update(GTK_LABEL(banner->first), texts->pdata[0]);
    ms_label_update(GTK_LABEL(banner->rest), rest->str);
    ms_button_update(banner->more, more);
    gtk_widget_set_visible(banner->more, texts->len > 1);
    if (texts->len == 1)
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(banner->more), FALSE);
    ms_image_show_tone(banner->icon, tone);
    ms_set_css_class(GTK_WIDGET(banner), "bent", tone == MS_TONE_WARNING);
    ms_set_css_class(GTK_WIDGET(banner), "broken", tone == MS_TONE_BAD);
}

void ms_banner_set(MsBanner *banner, const MsAssessment *assessment)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    MsTone tone = MS_TONE_PLAIN;

    MS_EACH_IN (const MsRemark, remark, assessment->remarks) {
        const MsCodeInfo *info = ms_remark_info(remark);
        gboolean has_bent = info->bends && !remark->state && remark->tone == MS_TONE_WARNING;

        if (assessment->result.name ? !has_bent || !g_hash_table_add(kinds, (gpointer)info)
                                    : info->kind == MS_KIND_OF_OUTCOME)
            continue;
        tone = texts->len == 0 ? remark->tone : tone;
        g_ptr_array_add(texts, ms_remark_describe(assessment, remark, TRUE));
    }
    show(banner, texts, tone);
}

void ms_banner_set_text(MsBanner *banner, MsTone tone, const char *text)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();

    if (text)
        g_ptr_array_add(texts, (gpointer)text);
    show(banner, texts, tone);
}

static void ms_banner_class_init(G_GNUC_UNUSED MsBannerClass *class)
{
}

static void ms_banner_init(MsBanner *self)
{
    GtkWidget *texts;

    self->icon = g_object_new(GTK_TYPE_IMAGE, "valign", GTK_ALIGN_START, "margin-top", 2,
                              "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    self->first = ms_paragraph_new("", NULL);
    self->rest = ms_paragraph_new("", NULL);
    self->more =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "valign", GTK_ALIGN_START, "has-frame", FALSE, NULL);
    texts = ms_column_of(15, NULL, self->first, self->rest, NULL);
    gtk_widget_set_hexpand(texts, TRUE);
    gtk_label_set_selectable(GTK_LABEL(self->first), TRUE);
    gtk_label_set_selectable(GTK_LABEL(self->rest), TRUE);
    g_object_bind_property(self->more, "active", self->rest, "visible", G_BINDING_SYNC_CREATE);
    g_object_set(self, "spacing", 10, "visible", FALSE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self), "caveats");
    gtk_box_append(GTK_BOX(self), self->icon);
    gtk_box_append(GTK_BOX(self), texts);
    gtk_box_append(GTK_BOX(self), self->more);
}
