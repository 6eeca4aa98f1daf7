/* Results in any format: on standard output, as a file, or for the clipboard. */
#pragma once

#include "engine/base/file.h"
#include "engine/compare/fleet/fleet.h"
#include "engine/report/card.h"
#include "plot/picture.h"

typedef char *(*MsToText)(gconstpointer subject);
typedef void (*MsToScreen)(gconstpointer subject, MsScreen *screen);
typedef MsFleet *(*MsToFleet)(gconstpointer subject);
typedef MsReport *(*MsToReport)(gconstpointer subject);
typedef MsPostcard *(*MsToPostcard)(gconstpointer subject);

/*
 * What one kind of subject, such as runs or a comparison, can be turned into. Any function may be
 * NULL, and the formats that need it are then not offered. The caller owns what they return.
 */
typedef struct {
    MsToScreen to_screen;
    MsToText to_json, to_json_lines, to_csv, to_ini;
    MsToPiece to_json_piece, to_json_line; /* in place of those two, where JSON may be huge */
    const char *csv_rows; /* what --rows calls those of `to_csv`, if there is `to_fleet` too */
    /* Its machines, for JUnit, Prometheus and the rows of figures. */
    MsToFleet to_fleet;
    MsToReport to_report;
    /* `options` are of the set ms_picture_options. */
    GBytes *(*to_picture)(gconstpointer subject, const MsOptions *options, MsPictureFormat format,
                          GError **error);
    MsToPostcard to_card; /* without it, the card is made from the report */
    gboolean (*prefers_card)(gconstpointer subject); /* as its picture, if no chart is asked for */
    gboolean has_no_axes;                            /* in its picture */
    gboolean is_read_back; /* so its data must stay within the readers' limits */
} MsExportable;

/* Their subjects are a GPtrArray of MsRuns, an MsComparison, an MsFleet, MsDrawnLimits and an
 * MsPostcard. */
extern const MsExportable ms_runs_exportable, ms_comparison_exportable, ms_fleet_exportable,
    ms_limits_exportable, ms_postcard_exportable;

typedef struct {
    const MsExportable *exportable;
    gconstpointer subject;
    const MsOptions *picture_options; /* only pictures need them */
    gboolean lists_figures;           /* CSV has a row for each key figure */
    gboolean as_card; /* text, reports and pictures give the short form; data stays whole */
    MsScreen screen;  /* an empty one, whose width and colours the format "table" takes */
} MsExport;

/* In the order in which the window offers them. */
typedef enum {
    MS_CONTENT_PICTURE,
    MS_CONTENT_REPORT,
    MS_CONTENT_DATA,
    MS_CONTENT_STATES, /* for another tool to act on, which must not be left with older ones */
    MS_N_CONTENTS
} MsFormatContent;

typedef struct MsFormat MsFormat;
struct MsFormat {
    const char *name;      /* as --format spells it */
    const char *extension; /* NULL if it is not for files */
    const char *title;     /* of one that is for files */
    MsFormatContent content;
    gboolean is_watched; /* a tool reads it at any time, so it gets nothing in mid-run */
    gsize needs;         /* the offset in MsExportable of the function that it is made from */
    GBytes *(*write)(const MsFormat *format, const MsExport *export, GError **error);
    gboolean is_printed; /* --format offers it */
    MsPictureFormat picture;
    gsize piece; /* the offset of an MsToPiece that may stand in for `needs`, or 0 */
    char *(*of_fleet)(const MsFleet *fleet);
};

/* The formats that `exportable` can be turned into. The caller owns the array. */
GPtrArray *ms_formats_list(const MsExportable *exportable);

/* ".json, .csv, …". The caller owns it. */
char *ms_formats_list_extensions(const MsExportable *exportable);

/* The format must be one that the subject can be turned into whole, and for the second no picture.
 */
GBytes *ms_export_to_bytes(const MsExport *export, const char *format_name, GError **error);
char *ms_export_to_text(const MsExport *export, const char *format_name, GError **error);

/* What its picture would show. */
MsPictureContent ms_export_picture_content(const MsExport *export);

/* Hands the text to `take`, in pieces if the subject has it so. Any format but a picture will do.
 */
gboolean ms_export_pass(const MsExport *export, const char *format_name,
                        gboolean (*take)(const char *text, GError **error), GError **error);

/* In the format that `path` asks for. An existing file survives a failure. */
gboolean ms_export_to_file(const MsExport *export, const char *path, GError **error);

/* Whether `path` has the extension of a format that is on offer, and looks writable. */
gboolean ms_export_check(const char *path, const MsExportable *exportable, GError **error);

/* The format that the name asks for, or NULL. */
const MsFormat *ms_format_of_path(const char *path);
