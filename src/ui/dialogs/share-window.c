#include "ui/dialogs/share-window.h"

#include "ui/dialogs/export-window.h"

void ms_share_window_present(GtkWindow *parent, const GPtrArray *runs)
{
    g_autoptr(MsDocument) document = ms_document_new_for_runs(runs);

    ms_export_window_show(parent, document);
}
