/* Results as a file, in the format that its name asks for. */
#pragma once

#include "engine/report/report.h"
#include "plot/picture.h"

/*
 * How one kind of subject, such as runs or a comparison, becomes each format. Any function may be
 * NULL, and its formats are then refused. The caller owns what they return.
 */
typedef struct {
    char *(*to_json)(gconstpointer subject);
    char *(*to_csv)(gconstpointer subject);
    MsReport *(*to_report)(gconstpointer subject); /* for HTML and Markdown */
    /* `options` are of the set ms_picture_options. */
    GBytes *(*to_picture)(gconstpointer subject, const MsOptions *options, MsPictureFormat format,
                          GError **error);
    gboolean is_read_back; /* so its JSON and CSV must stay within the readers' limits */
} MsExportable;

/* Its subject is a GPtrArray of MsRuns. */
extern const MsExportable ms_runs_exportable;

/* Its subject is an MsComparison. */
extern const MsExportable ms_comparison_exportable;

/* Its subject is an MsFleet. */
extern const MsExportable ms_fleet_exportable;

/* Whether `path` has the extension of a format that is on offer, and looks writable. */
gboolean ms_export_check(const char *path, const MsExportable *exportable, GError **error);

/* Refuses to put runs without a point or a verdict in the place of a file that has contents. */
gboolean ms_export_check_worth(const char *path, const GPtrArray *runs, GError **error);

/* Refuses a file of the history, and one that any of the runs was read from. */
gboolean ms_export_spare_sources(const char *path, const GPtrArray *runs, GError **error);

gboolean ms_export_is_picture(const char *path);

/* An existing file survives a failure. Only pictures need `picture_options`. */
gboolean ms_export(const char *path, const MsExportable *exportable, gconstpointer subject,
                   const MsOptions *picture_options, GError **error);
