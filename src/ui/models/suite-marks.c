#include "ui/models/suite-marks.h"

#include "engine/base/text.h"
#include "engine/history/store.h"

static MsMembership *ensure_membership(MsRun *run, const MsResult *result)
{
    if (!run->suite || !run->suite->id) {
        g_clear_pointer(&run->suite, ms_record_free);
        run->suite = ms_record_new(&ms_membership_type);
        run->suite->id = g_strdup(result->id);
        run->suite->name = g_strdup(result->name);
        run->suite->label = g_strdup("");
        run->suite->part = g_strdup(MS_SUITE_PART_OVERVIEW);
    }
    return run->suite;
}

void ms_mark_with_label(const MsResult *result, const char *label)
{
    g_autofree char *own_label = g_strdup(label);

    for (guint i = 0; i < result->runs->len; i++)
        ms_set_text(&ensure_membership(result->runs->pdata[i], result)->label, own_label);
}

void ms_mark_for_import(const MsResult *result)
{
    g_autoptr(GChecksum) suite_id = g_checksum_new(G_CHECKSUM_SHA256);
    gboolean clashes = FALSE;

    for (guint i = 0; i < result->runs->len; i++) {
        ensure_membership(result->runs->pdata[i], result);
        clashes |= ms_store_clashes(result->runs->pdata[i]);
    }
    for (guint i = 0; clashes && i < result->runs->len; i++) {
        MsRun *run = result->runs->pdata[i];

        ms_store_renumber(run);
        g_checksum_update(suite_id, (const guchar *)run->id, -1);
    }
    for (guint i = 0; clashes && i < result->runs->len; i++) {
        MsRun *run = result->runs->pdata[i];

        ms_set_text(&run->suite->id, g_checksum_get_string(suite_id));
        ms_store_renumber(run);
    }
}
