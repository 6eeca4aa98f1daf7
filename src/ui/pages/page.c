#include "ui/pages/page.h"

G_DEFINE_ABSTRACT_TYPE(MsPage, ms_page, ADW_TYPE_BIN)

static const char *const control_keys[] = {[GTK_PACK_START] = "start", [GTK_PACK_END] = "end"};

void ms_page_set_controls(MsPage *page, GtkPackType side, GtkWidget *controls)
{
    g_object_set_data_full(G_OBJECT(page), control_keys[side], g_object_ref_sink(controls),
                           g_object_unref);
}

GtkWidget *ms_page_get_controls(MsPage *page, GtkPackType side)
{
    return g_object_get_data(G_OBJECT(page), control_keys[side]);
}

static void ms_page_class_init(G_GNUC_UNUSED MsPageClass *class)
{
}

static void ms_page_init(G_GNUC_UNUSED MsPage *self)
{
}
