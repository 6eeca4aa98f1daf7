#include "export/export.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/base/text.h"
#include "engine/formats/limits.h"
#include "engine/history/store.h"
#include "export/report-html.h"
#include "export/report-markdown.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef enum {
    KIND_JSON,
    KIND_CSV,
    KIND_HTML,
    KIND_MARKDOWN,
    KIND_PICTURE
} Kind;

typedef struct {
    const char *extension;
    Kind kind;
    MsPictureFormat picture;
} Format;

static const Format formats[] = {
    {".json", KIND_JSON, 0},
    {".csv", KIND_CSV, 0},
    {".html", KIND_HTML, 0},
    {".md", KIND_MARKDOWN, 0},
    {".png", KIND_PICTURE, MS_PICTURE_PNG},
    {".svg", KIND_PICTURE, MS_PICTURE_SVG},
    {".pdf", KIND_PICTURE, MS_PICTURE_PDF},
};

static gboolean offers(const MsExportable *exportable, const Format *format)
{
    switch (format->kind) {
    case KIND_JSON:
        return exportable->to_json != NULL;
    case KIND_CSV:
        return exportable->to_csv != NULL;
    case KIND_PICTURE:
        return exportable->to_picture != NULL;
    default:
        return exportable->to_report != NULL;
    }
}

/* NULL if the name gives none. */
static const Format *find_format(const char *path)
{
    const char *extension = strrchr(path, '.');

    for (gsize i = 0; extension && i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
    return NULL;
}

static gboolean check_format(const char *path, const MsExportable *exportable, GError **error)
{
    const Format *format = find_format(path);
    g_autofree char *name = g_filename_display_name(path);
    g_autoptr(GString) offered = g_string_new(NULL);

    if (format && offers(exportable, format))
        return TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (offers(exportable, &formats[i]))
            ms_join(offered, ", ", formats[i].extension);
    return ms_fail(error, MS_ERROR_USAGE,
                   format
                       ? _("This cannot be saved in the format of “%s”; end the name in one of %s")
                       : _("The name “%s” gives no format; end it in one of %s"),
                   name, offered->str);
}

gboolean ms_export_check(const char *path, const MsExportable *exportable, GError **error)
{
    return check_format(path, exportable, error) && ms_file_check_writable(path, error);
}

static gboolean holds_something(const MsRun *run)
{
    return ms_run_count_points(run) > 0 ||
           (run->errors && run->errors->verdict != MS_VERDICT_NOT_TESTED);
}

gboolean ms_export_check_worth(const char *path, const GPtrArray *runs, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    GStatBuf status;

    for (guint i = 0; i < runs->len; i++)
        if (holds_something(runs->pdata[i]))
            return TRUE;
    return g_stat(path, &status) != 0 || status.st_size == 0 ||
           ms_fail(error, MS_ERROR_BAD_FILE,
                   _("“%s” was left as it is, because the new result holds nothing"), name);
}

gboolean ms_export_spare_sources(const char *path, const GPtrArray *runs, GError **error)
{
    MS_EACH_IN (const MsRun, run, runs)
        if (run->source && ms_file_is_among(path, run->source))
            return ms_file_refuse_input(path, error);
    return !ms_store_holds_file(path) || ms_file_refuse_input(path, error);
}

gboolean ms_export_is_picture(const char *path)
{
    const Format *format = find_format(path);

    return format && format->kind == KIND_PICTURE;
}

/* Takes `bytes`, which are NULL if the error is set. */
static gboolean write_bytes(const char *path, GBytes *bytes, GError **error)
{
    g_autoptr(GBytes) taken = bytes;

    return taken &&
           ms_file_write(path, g_bytes_get_data(taken, NULL), g_bytes_get_size(taken), error);
}

static gboolean write_data(const char *path, Kind kind, const MsExportable *exportable,
                           gconstpointer subject, GError **error)
{
    g_autofree char *text =
        kind == KIND_JSON ? exportable->to_json(subject) : exportable->to_csv(subject);

    return exportable->is_read_back ? ms_write_result_file(path, text, error)
                                    : ms_file_write(path, text, strlen(text), error);
}

static gboolean write_report(const char *path, Kind kind, const MsExportable *exportable,
                             gconstpointer subject, GError **error)
{
    g_autoptr(MsReport) report = exportable->to_report(subject);
    g_autofree char *text =
        kind == KIND_HTML ? ms_report_to_html(report, error) : ms_report_to_markdown(report);

    return text && ms_file_write(path, text, strlen(text), error);
}

gboolean ms_export(const char *path, const MsExportable *exportable, gconstpointer subject,
                   const MsOptions *picture_options, GError **error)
{
    const Format *format = find_format(path);

    if (!check_format(path, exportable, error))
        return FALSE;
    switch (format->kind) {
    case KIND_JSON:
    case KIND_CSV:
        return write_data(path, format->kind, exportable, subject, error);
    case KIND_PICTURE:
        return write_bytes(
            path, exportable->to_picture(subject, picture_options, format->picture, error), error);
    default:
        return write_report(path, format->kind, exportable, subject, error);
    }
}
