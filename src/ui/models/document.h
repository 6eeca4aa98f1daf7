/* Something to show as a report or to export, fixed as it was: runs, a table of them, a comparison
 * or a fleet. */
#pragma once

#include "engine/compare/fleet/fleet.h"
#include "export/side-by-side.h"

#define MS_TYPE_DOCUMENT (ms_document_get_type())
G_DECLARE_FINAL_TYPE(MsDocument, ms_document, MS, DOCUMENT, GObject)

/* It may be made in any thread, and then passed to the main one. */
struct _MsDocument {
    GObject parent_instance;

    const MsExportable *exportable;
    gpointer subject; /* for the exportable's functions */
    char *file_stem;  /* says what it is, of which machine and from when */
    GPtrArray *runs;  /* without those of a baseline; none for a fleet or a table */

    /*< private >*/
    GDestroyNotify free_subject;
    MsPlot *plot;
    GPtrArray *baselines;
    char *later_name, *folder;
    MsReport *report;
};

/* These two copy the runs. The picture of the second is the plot, which has a curve. */
MsDocument *ms_document_new_for_runs(const GPtrArray *runs);
MsDocument *ms_document_new_for_plot(const MsPlot *plot);

/* Its subject is a reference to `side_by_side`. */
MsDocument *ms_document_new_side_by_side(MsSideBySide *side_by_side);

/* It gives nothing of the runs but their card. */
MsDocument *ms_document_new_for_card(const GPtrArray *runs);

/* Takes both arrays of runs. It fails if no run has a counterpart in the baseline. */
MsDocument *ms_document_new_comparing(GPtrArray *baselines, GPtrArray *runs, GError **error);

/* Blocks while it reads the folder. `options` are ms_fleet_options. */
MsDocument *ms_document_new_for_fleet(const char *folder, const MsOptions *options,
                                      GCancellable *cancellable, GError **error);

/* Made when first asked for, and lent. */
const MsReport *ms_document_get_report(MsDocument *document);

/* Of its runs or its baseline's; NULL if there is none with this id. Lent. */
const MsRun *ms_document_find_run(MsDocument *document, const char *id);

/* The caller owns what these two return. `format` is "table" or "markdown". */
char *ms_document_to_text(MsDocument *document, const char *format);
GBytes *ms_document_to_png(MsDocument *document, const MsOptions *picture_options, GError **error);

MsPictureContent ms_document_picture_content(MsDocument *document,
                                             const MsOptions *picture_options);

/* In the format that `path` asks for, and never over what the document was read from. */
gboolean ms_document_save(MsDocument *document, const char *path, const MsOptions *picture_options,
                          GError **error);
