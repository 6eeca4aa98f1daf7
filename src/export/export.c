#include "export/export.h"

#include "engine/assess/assessment-data.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/base/text.h"
#include "engine/formats/checks.h"
#include "engine/formats/csv-write.h"
#include "engine/formats/json-write.h"
#include "engine/model/arguments.h"
#include "engine/report/comparison.h"
#include "engine/report/fleet-report.h"
#include "engine/report/report-text.h"
#include "engine/report/results.h"
#include "export/comparison-data.h"
#include "export/fleet-data.h"
#include "export/html.h"
#include "export/junit.h"
#include "export/limits-text.h"
#include "export/markdown.h"
#include "export/prometheus.h"
#include "plot/card.h"

#include <glib/gi18n.h>

/* Takes `text`, which is NULL after a failure. Its final zero stays, just beyond the bytes. */
static GBytes *take_text(char *text)
{
    return text ? g_bytes_new_take(text, strlen(text)) : NULL;
}

/* For a format that each kind of subject writes in its own way. */
static GBytes *write_own(const MsFormat *format, const MsExport *export,
                         G_GNUC_UNUSED GError **error)
{
    return take_text(G_STRUCT_MEMBER(MsToText, export->exportable, format->needs)(export->subject));
}

static GBytes *write_fleet(const MsFormat *format, const MsExport *export,
                           G_GNUC_UNUSED GError **error)
{
    g_autoptr(MsFleet) fleet = export->exportable->to_fleet(export->subject);

    return take_text(format->of_fleet(fleet));
}

static GBytes *write_csv(const MsFormat *format, const MsExport *export, GError **error)
{
    return (export->lists_figures ? write_fleet : write_own)(format, export, error);
}

/* It may well be pasted into a terminal, or a forum. */
static GBytes *write_text(G_GNUC_UNUSED const MsFormat *format, const MsExport *export,
                          G_GNUC_UNUSED GError **error)
{
    MsScreen screen = export->screen;

    screen.hides_folders = TRUE;
    export->exportable->to_screen(export->subject, &screen);
    return take_text(ms_screen_take_text(&screen));
}

static GBytes *write_html(G_GNUC_UNUSED const MsFormat *format, const MsExport *export,
                          GError **error)
{
    g_autoptr(MsReport) report = export->exportable->to_report(export->subject);

    return take_text(ms_report_to_html(report, error));
}

static GBytes *write_markdown(G_GNUC_UNUSED const MsFormat *format, const MsExport *export,
                              G_GNUC_UNUSED GError **error)
{
    g_autoptr(MsReport) report = export->exportable->to_report(export->subject);

    return take_text(ms_report_to_markdown(report));
}

static GBytes *write_picture(const MsFormat *format, const MsExport *export, GError **error)
{
    return export->exportable->to_picture(export->subject, export->picture_options, format->picture,
                                          error);
}

#define FROM(function) offsetof(MsExportable, function)

/* The first is what standard output gets by default. */
static const MsFormat formats[] = {
    {"table", NULL, NULL, MS_CONTENT_REPORT, .needs = FROM(to_screen), write_text,
     .is_printed = TRUE},
    {"json", ".json", "JSON", MS_CONTENT_DATA, .needs = FROM(to_json), write_own,
     .is_printed = TRUE, .piece = FROM(to_json_piece)},
    {"csv", ".csv", "CSV", MS_CONTENT_DATA, .needs = FROM(to_csv), write_csv, .is_printed = TRUE,
     .of_fleet = ms_fleet_to_figure_rows},
    {"jsonl", NULL, NULL, MS_CONTENT_DATA, .needs = FROM(to_json_lines), write_own,
     .is_printed = TRUE, .piece = FROM(to_json_line)},
    {"html", ".html", "HTML", MS_CONTENT_REPORT, .needs = FROM(to_report), .write = write_html},
    {"markdown", ".md", "Markdown", MS_CONTENT_REPORT, .needs = FROM(to_report),
     .write = write_markdown},
    {"png", ".png", "PNG", MS_CONTENT_PICTURE, .needs = FROM(to_picture), write_picture,
     .picture = MS_PICTURE_PNG},
    {"svg", ".svg", "SVG", MS_CONTENT_PICTURE, .needs = FROM(to_picture), write_picture,
     .picture = MS_PICTURE_SVG},
    {"pdf", ".pdf", "PDF", MS_CONTENT_PICTURE, .needs = FROM(to_picture), write_picture,
     .picture = MS_PICTURE_PDF},
    {"junit", ".xml", "JUnit", MS_CONTENT_STATES, .needs = FROM(to_fleet), write_fleet,
     .of_fleet = ms_fleet_to_junit},
    {"prometheus", ".prom", "Prometheus", MS_CONTENT_STATES, .needs = FROM(to_fleet), write_fleet,
     .is_watched = TRUE, .of_fleet = ms_fleet_to_prometheus},
    {"ini", ".ini", "INI", MS_CONTENT_DATA, .needs = FROM(to_ini), .write = write_own},
};

static MsToPiece find_pieces(const MsExportable *exportable, const MsFormat *format)
{
    return format->piece ? G_STRUCT_MEMBER(MsToPiece, exportable, format->piece) : NULL;
}

static gboolean offers(const MsExportable *exportable, const MsFormat *format)
{
    return G_STRUCT_MEMBER(GCallback, exportable, format->needs) || find_pieces(exportable, format);
}

GPtrArray *ms_formats_list(const MsExportable *exportable)
{
    GPtrArray *list = g_ptr_array_new();

    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (offers(exportable, &formats[i]))
            g_ptr_array_add(list, (gpointer)&formats[i]);
    return list;
}

char *ms_formats_list_extensions(const MsExportable *exportable)
{
    g_autoptr(GPtrArray) offered = ms_formats_list(exportable);
    GString *list = g_string_new(NULL);

    MS_EACH_IN (const MsFormat, format, offered)
        if (format->extension)
            ms_join(list, ", ", format->extension);
    return g_string_free(list, FALSE);
}

const MsFormat *ms_format_of_path(const char *path)
{
    const char *extension = strrchr(path, '.');

    for (gsize i = 0; extension && i < G_N_ELEMENTS(formats); i++)
        if (formats[i].extension && g_ascii_strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
    return NULL;
}

static gboolean check_format(const char *path, const MsExportable *exportable, GError **error)
{
    const MsFormat *format = ms_format_of_path(path);
    g_autofree char *name = g_filename_display_name(path);
    g_autofree char *offered = ms_formats_list_extensions(exportable);

    return (format && offers(exportable, format)) ||
           ms_fail(error, MS_ERROR_USAGE,
                   format
                       ? _("This cannot be saved in the format of “%s”; end the name in one of %s")
                       : _("The name “%s” gives no format; end it in one of %s"),
                   name, offered);
}

static const MsFormat *find_format(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_str_equal(formats[i].name, name))
            return &formats[i];
    g_assert_not_reached();
}

static gboolean wants_card(const MsExport *export, const MsFormat *format)
{
    const MsExportable *exportable = export->exportable;
    const char *chart;

    if (format->content != MS_CONTENT_PICTURE)
        return export->as_card && format->content == MS_CONTENT_REPORT;
    chart = ms_options_text(export->picture_options, "chart");
    if (!ms_options_is_default(export->picture_options, "chart"))
        return g_str_equal(chart, "card");
    return export->as_card ||
           (exportable->prefers_card && exportable->prefers_card(export->subject));
}

MsPictureContent ms_export_picture_content(const MsExport *export)
{
    if (export->exportable->has_no_axes || wants_card(export, find_format("png")))
        return MS_SHOWS_NO_AXES;
    return g_str_equal(ms_options_text(export->picture_options, "chart"), "bars") ? MS_SHOWS_BARS
                                                                                  : MS_SHOWS_CURVES;
}

static MsPostcard *make_card(const MsExport *export)
{
    g_autoptr(MsReport) report = NULL;

    if (export->exportable->to_card)
        return export->exportable->to_card(export->subject);
    report = export->exportable->to_report(export->subject);
    return ms_postcard_of_report(report);
}

static GBytes *write_in(const MsFormat *format, const MsExport *export, GError **error)
{
    g_autoptr(MsPostcard) card = NULL;

    if (export->exportable == &ms_postcard_exportable || !wants_card(export, format))
        return format->write(format, export, error);
    card = make_card(export);
    return format->write(format,
                         &(MsExport){&ms_postcard_exportable, card, export->picture_options,
                                     .screen = export->screen},
                         error);
}

GBytes *ms_export_to_bytes(const MsExport *export, const char *format_name, GError **error)
{
    return write_in(find_format(format_name), export, error);
}

char *ms_export_to_text(const MsExport *export, const char *format_name, GError **error)
{
    GBytes *bytes = ms_export_to_bytes(export, format_name, error);
    gsize size;

    /* Nothing else holds them, so this is the very text that they were made of. */
    return bytes ? g_bytes_unref_to_data(bytes, &size) : NULL;
}

gboolean ms_export_pass(const MsExport *export, const char *format_name,
                        gboolean (*take)(const char *text, GError **error), GError **error)
{
    MsToPiece to_piece = find_pieces(export->exportable, find_format(format_name));

    for (guint i = 0; to_piece || i == 0; i++) {
        g_autofree char *text =
            to_piece ? to_piece(export->subject, i) : ms_export_to_text(export, format_name, error);

        if (!text)
            return to_piece != NULL;
        if (!take(text, error))
            return FALSE;
    }
    return TRUE;
}

gboolean ms_export_to_file(const MsExport *export, const char *path, GError **error)
{
    const MsFormat *format = ms_format_of_path(path);
    g_autoptr(GBytes) bytes = NULL;

    if (!check_format(path, export->exportable, error))
        return FALSE;
    if (find_pieces(export->exportable, format))
        return ms_file_write_pieces(path, find_pieces(export->exportable, format), export->subject,
                                    error);
    bytes = write_in(format, export, error);
    if (!bytes)
        return FALSE;
    if (format->content == MS_CONTENT_DATA && export->exportable->is_read_back)
        return ms_write_result_file(path, g_bytes_get_data(bytes, NULL), error);
    return ms_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

gboolean ms_export_check(const char *path, const MsExportable *exportable, GError **error)
{
    return check_format(path, exportable, error) && ms_file_check_writable(path, error);
}

static GBytes *runs_to_picture(gconstpointer runs, const MsOptions *options, MsPictureFormat format,
                               GError **error)
{
    g_autoptr(MsReport) brief = ms_brief_of_runs(runs);

    return ms_picture_render_brief(brief, options, format, error);
}

static char *runs_to_json(gconstpointer runs)
{
    g_autoptr(GPtrArray) assessments = ms_assess_runs(runs);

    return ms_runs_to_json_with(runs, ms_assessments_to_list(assessments));
}

/* One from CSV passes on what it was read with. */
static void record_origin(MsRun *run, const char *machine)
{
    g_autoptr(MsOptions) options = ms_run_has_options(run) ? ms_run_load_options(run) : NULL;
    const MsDevice *device = run->machine->device;

    if (run->origin)
        return;
    run->origin = g_new0(char *, MS_N_ORIGINS + 1);
    run->origin[MS_ORIGIN_MACHINE] = g_strdup(machine);
    run->origin[MS_ORIGIN_PROCESSOR] = g_strdup(run->machine->cpu ? run->machine->cpu : "");
    run->origin[MS_ORIGIN_DEVICE] = g_strdup(device && device->name ? device->name : "");
    run->origin[MS_ORIGIN_OPTIONS] = options ? ms_arguments_spell(options) : g_strdup("");
}

static char *runs_to_csv(gconstpointer runs)
{
    g_autoptr(GPtrArray) copies = ms_runs_copy(runs);
    g_autoptr(GPtrArray) results = ms_results_from_runs(copies);

    MS_EACH_IN (const MsResult, result, results) {
        g_autofree char *machine = ms_result_name_machine(result);

        MS_EACH_IN (MsRun, run, result->runs)
            record_origin(run, machine);
    }
    ms_runs_record_what_suites_tell(copies);
    return ms_runs_to_csv(copies);
}

/* The JSON lines of runs are their events, which are printed as they happen. */
static char *no_more_lines(G_GNUC_UNUSED gconstpointer runs)
{
    return g_strdup("");
}

const MsExportable ms_runs_exportable = {
    .to_screen = (MsToScreen)ms_runs_to_screen,
    .to_json = runs_to_json,
    .to_json_lines = no_more_lines,
    .to_csv = runs_to_csv,
    .csv_rows = "points",
    .to_fleet = (MsToFleet)ms_fleet_of_runs,
    .to_report = (MsToReport)ms_report_of_runs,
    .to_picture = runs_to_picture,
    .to_card = (MsToPostcard)ms_postcard_of_runs,
    .prefers_card = (gboolean(*)(gconstpointer))ms_runs_prefer_card,
    .is_read_back = TRUE,
};

static void comparison_to_screen(gconstpointer comparison, MsScreen *screen)
{
    g_autoptr(MsReport) report = ms_report_of_comparison(comparison);

    ms_screen_add_report(screen, report);
}

static GBytes *comparison_to_picture(gconstpointer comparison, const MsOptions *options,
                                     MsPictureFormat format, GError **error)
{
    g_autoptr(MsReport) brief = ms_brief_of_comparison(comparison);

    return ms_picture_render_brief(brief, options, format, error);
}

const MsExportable ms_comparison_exportable = {
    .to_screen = comparison_to_screen,
    .to_json = (MsToText)ms_comparison_to_json,
    .to_json_lines = (MsToText)ms_comparison_to_json_lines,
    .to_csv = (MsToText)ms_comparison_to_csv,
    .to_report = (MsToReport)ms_report_of_comparison,
    .to_picture = comparison_to_picture,
};

const MsExportable ms_fleet_exportable = {
    .to_screen = (MsToScreen)ms_fleet_to_screen,
    .to_json_piece = (MsToPiece)ms_fleet_json_piece,
    .to_json_line = (MsToPiece)ms_fleet_json_line,
    .to_csv = (MsToText)ms_fleet_to_csv,
    .csv_rows = "nodes",
    .to_fleet = (MsToFleet)ms_fleet_ref,
    .to_report = (MsToReport)ms_report_of_fleet,
};

const MsExportable ms_limits_exportable = {
    .to_screen = (MsToScreen)ms_drawn_limits_to_screen,
    .to_ini = (MsToText)ms_drawn_limits_to_text,
};

static GBytes *card_to_picture(gconstpointer card, const MsOptions *options, MsPictureFormat format,
                               GError **error)
{
    return ms_postcard_render(card, options, format, error);
}

const MsExportable ms_postcard_exportable = {
    .to_screen = (MsToScreen)ms_postcard_to_screen,
    .to_report = (MsToReport)ms_postcard_to_report,
    .to_picture = card_to_picture,
    .has_no_axes = TRUE,
};
