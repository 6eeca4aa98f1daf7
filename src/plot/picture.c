#include "plot/picture.h"

#include "config.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/machine/memory.h"
#include "engine/model/test.h"
#include "engine/suites/result.h"
#include "plot/brief.h"
#include "plot/canvas.h"
#include "plot/chart-words.h"
#include "plot/charts.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>
#include <math.h>

/* Larger pictures are this one magnified, so that text keeps its share of the space. */
#define NATURAL_WIDTH 1000.0
#define NATURAL_HEIGHT 560.0
/* Wider, since a cell holds two figures. */
#define BEFORE_AFTER_WIDTH 1280.0
#define FRAME_HEIGHT 120
#define PLOTS_UNDER_GRID_HEIGHT 265

/* The curves under a grid are left out if they would shrink everything to less than this. */
#define LEAST_ZOOM_FOR_PLOTS 0.5
/* GPUs are left out of a grid that would shrink to less than this of its size, or of the page's. */
#define LEAST_ZOOM_FOR_GRID 0.55

#define STRIPS_HEIGHT 170
#define BODY_PIXELS 14
#define MARGIN 20
/* Fonts, and the threads that Pango loads them in. */
#define TEXT_BYTES (96 * MS_MIB)
#define SEPARATOR "  ·  "
#define OVERHANG 8 /* into the margin */
#define FOOTER_GAP 12
#define HEIGHT_FOR_EACH_FOOTER_LINE 170
#define MOST_FOOTER_LINES 3

static int compare_texts(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static char *describe_origin(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) dates = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) versions = ms_texts_new();
    g_autofree char *when = NULL, *which = NULL;

    MS_EACH_IN (const MsRun, run, runs) {
        ms_texts_take_distinct(dates, ms_run_format_start(run, "%F"));
        ms_texts_take_distinct(versions, g_strdup(ms_run_is_imported(run) ? "" : run->app_version));
    }
    g_ptr_array_sort(dates, compare_texts);
    g_ptr_array_sort(versions, compare_texts);
    if (dates->len > 2)
        g_ptr_array_remove_range(dates, 1, dates->len - 2);
    when = ms_texts_join(dates, " – ");
    which = ms_texts_join(versions, ", ");
    return g_strconcat(when, *when ? SEPARATOR : "", *which ? "Memscope" : _("Drawn by Memscope"),
                       " ", *which ? which : MS_VERSION, NULL);
}

/* What decides the figures, unless it was left to Memscope, and whatever else was changed. */
static gboolean is_worth_stating(const MsOption *option, const GPtrArray *values)
{
    const char *first = values->len > 0 ? values->pdata[0] : NULL;
    g_autoptr(GVariant) usual = ms_option_parse(option, option->fallback, NULL);
    g_autofree char *usual_text = ms_option_format(option, usual);

    if (!first || option->incidental || option->names_devices)
        return FALSE;
    return values->len > 1 || !g_str_equal(first, usual_text) ||
           (option->defining && option->type != MS_OPTION_FLAG && !g_str_equal(first, "auto"));
}

/* "cpu-latency: pages huge/small, walk random". */
static char *describe_settings(const MsTest *test, const GPtrArray *runs)
{
    g_autoptr(GString) settings = g_string_new(NULL);

    for (const MsOption *const *option = test->options; *option; option++) {
        g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);

        MS_EACH_IN (const MsRun, run, runs)
            if (ms_run_find_test(run) == test && ms_run_has_options(run))
                ms_texts_take_distinct(values, ms_run_format_option(run, *option));
        if (!is_worth_stating(*option, values))
            continue;
        ms_join(settings, ", ", (*option)->name);
        if ((*option)->type != MS_OPTION_FLAG || values->len > 1) {
            g_autofree char *list = ms_texts_join(values, "/");

            ms_join(settings, " ", list);
        }
    }
    return g_strjoin(": ", test->id, settings->len > 0 ? settings->str : NULL, NULL);
}

static GPtrArray *list_footer_parts(const MsPicture *picture)
{
    const GPtrArray *plots = picture->plots;
    GPtrArray *parts = ms_texts_new();
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    gboolean has_levels = FALSE, has_doubt = FALSE;

    MS_EACH_IN (const MsPlot, plot, plots)
        MS_EACH (MsCurve, curve, plot->curves)
            if (!g_ptr_array_find(runs, curve->run, NULL))
                g_ptr_array_add(runs, (gpointer)curve->run);
    g_ptr_array_add(parts, describe_origin(runs));
    if (picture->n_charts > plots->len)
        g_ptr_array_add(parts,
                        g_strdup_printf(_("%u of %u charts"), plots->len, picture->n_charts));
    MS_EACH_IN (const MsRun, run, runs) {
        const MsTest *test = ms_run_find_test(run);

        if (ms_run_is_imported(run))
            ms_texts_take_distinct(parts, g_strdup_printf(_("%s: from another tool"), run->label));
        else if (test && g_hash_table_add(tests, (gpointer)test))
            ms_texts_take_distinct(parts, describe_settings(test, runs));
        MS_EACH_IN (const MsSeries, series, run->series)
            MS_EACH (MsLevel, level, series->levels) {
                has_levels = TRUE;
                has_doubt |= ms_level_is_in_doubt(level);
            }
    }
    if (has_levels)
        g_ptr_array_add(parts, g_strdup(_("± holds 19 repeats in 20")));
    if (has_doubt)
        g_ptr_array_add(parts, g_strdup(_("? marks an uncertain level")));
    return parts;
}

/* Lines break between parts. The last takes all that are left. */
static GPtrArray *fill_lines(const GPtrArray *parts, MsCanvas *canvas, double width, guint most)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < parts->len; i++) {
        g_autofree char *part = ms_one_line(parts->pdata[i]);
        g_autofree char *longer =
            i > 0 ? g_strconcat(lines->pdata[lines->len - 1], SEPARATOR, part, NULL) : NULL;

        if (longer &&
            (lines->len == most || ms_canvas_text_width(canvas, longer, MS_TEXT_SMALL) <= width)) {
            g_ptr_array_remove_index(lines, lines->len - 1);
            g_ptr_array_add(lines, g_steal_pointer(&longer));
        } else {
            g_ptr_array_add(lines, g_steal_pointer(&part));
        }
    }
    return lines;
}

/* Writes along the bottom of `bounds`, and takes that off. */
static void draw_footer(const MsPicture *picture, MsCanvas *canvas, MsRect *bounds)
{
    guint most = (guint)CLAMP(bounds->height / HEIGHT_FOR_EACH_FOOTER_LINE, 1, MOST_FOOTER_LINES);
    g_autoptr(GPtrArray) parts = list_footer_parts(picture);
    g_autoptr(GPtrArray) lines = fill_lines(parts, canvas, bounds->width, most);
    MsLabel label = {.x = bounds->x,
                     .y = ms_rect_bottom(*bounds) + OVERHANG,
                     .anchor_y = 1,
                     .max_width = bounds->width,
                     .max_lines = (int)(most - lines->len + 1)};

    for (guint i = lines->len; i-- > 0;) {
        label.text = lines->pdata[i];
        label.y = ms_canvas_write(canvas, &label).y;
    }
    bounds->height = label.y - FOOTER_GAP - bounds->y;
}

/* Another tool's curve goes by its axis, which adds nothing beside a test's title. */
static void add_test_titles(GPtrArray *titles, const MsPlot *plot)
{
    gboolean has_test = FALSE;

    MS_EACH (MsCurve, curve, plot->curves)
        has_test |= ms_run_find_test(curve->run) != NULL;
    MS_EACH (MsCurve, curve, plot->curves) {
        const MsTest *test = ms_run_find_test(curve->run);

        if (test || !has_test)
            ms_texts_take_distinct(
                titles, g_strdup(test ? _(test->title)
                                      : ms_axis_title(curve->run->test, curve->series->unit)));
    }
}

char *ms_plot_list_tests(const MsPlot *plot)
{
    g_autoptr(GPtrArray) titles = ms_texts_new();

    add_test_titles(titles, plot);
    return ms_texts_join(titles, ", ");
}

char *ms_plot_make_title(const MsPlot *plot)
{
    return plot->title ? g_strdup(plot->title) : ms_plot_list_tests(plot);
}

static char *list_all_tests(const MsPicture *picture)
{
    g_autoptr(GPtrArray) titles = ms_texts_new();

    MS_EACH_IN (const MsPlot, plot, picture->plots)
        add_test_titles(titles, plot);
    return ms_texts_join(titles, ", ");
}

/* Where the legend has only a label, this says what it stands for. It does not repeat the legend.
 */
static char *describe_machine(const MsPlot *plot, const MsCurve *curve, gboolean is_alone)
{
    g_autofree char *hardware = ms_machine_summary(curve->run->machine);
    g_autofree char *label = ms_one_line(
        (plot->title || !curve->run->suite) && *hardware ? ms_run_machine_label(curve->run) : "");

    if (is_alone && plot->stem && !plot->view.hide_legend &&
        (curve->run->machine->device ? strstr(curve->name, hardware) != NULL
                                     : g_str_equal(hardware, curve->name)))
        return g_strdup("");
    return ms_join_all(
        ": ", (const char *[]){ms_words_include(hardware, label) ? NULL : label, hardware}, 2);
}

static char *list_machines(const MsPicture *picture)
{
    g_autoptr(GPtrArray) names = ms_texts_new();

    MS_EACH_IN (const MsPlot, plot, picture->plots)
        MS_EACH (MsCurve, curve, plot->curves)
            ms_texts_take_distinct(names, describe_machine(plot, curve, picture->plots->len == 1));
    return ms_texts_join(names, SEPARATOR);
}

/* NULL unless all that the picture shows is from one suite. */
static const MsMembership *find_suite(const MsPicture *picture)
{
    const MsMembership *suite = NULL;

    MS_EACH_IN (const MsPlot, plot, picture->plots) {
        MS_EACH (MsCurve, curve, plot->curves) {
            if (!curve->run->suite || (suite && g_strcmp0(suite->id, curve->run->suite->id) != 0))
                return NULL;
            suite = curve->run->suite;
        }
    }
    return suite;
}

static gboolean has_grid(const MsPicture *picture)
{
    return picture->brief && picture->brief->sections[MS_SECTION_FIGURES]->len > 0;
}

static const MsPlot *find_sole_plot(const MsPicture *picture)
{
    return picture->plots->len == 1 ? picture->plots->pdata[0] : NULL;
}

static char *default_title(const MsPicture *picture)
{
    const MsMembership *suite = find_suite(picture);
    g_autofree char *subject = suite && suite->name && picture->plots->len > 1
                                   ? g_strdup(ms_suite_title(suite->name))
                                   : list_all_tests(picture);
    g_autofree char *label = ms_one_line(suite && suite->label ? suite->label : "");

    if (has_grid(picture))
        return ms_one_line(picture->brief->title);
    if (find_sole_plot(picture) && find_sole_plot(picture)->title)
        return g_strdup(find_sole_plot(picture)->title);
    return g_strjoin(": ", subject, *label ? label : NULL, NULL);
}

/* Many charts with one title could not be told apart. */
static char *choose_title(const MsPicture *picture)
{
    const MsPlot *sole = find_sole_plot(picture);
    gboolean keeps_own = sole && sole->view.is_one_of_many;

    if (!picture->title)
        return default_title(picture);
    return g_strjoin(" – ", picture->title, keeps_own && *picture->title ? sole->title : NULL,
                     NULL);
}

static void draw_heading(const MsPicture *picture, MsCanvas *canvas, MsRect *bounds)
{
    g_autofree char *title = choose_title(picture);
    g_autofree char *subtitle = picture->subtitle   ? g_strdup(picture->subtitle)
                                : has_grid(picture) ? g_strdup("")
                                                    : list_machines(picture);
    /* A sentence that leads the brief is the headline. */
    MsTextStyle style = picture->brief && ms_report_leads_with_headline(picture->brief)
                            ? MS_TEXT_STRONG
                            : MS_TEXT_TITLE;

    if (*title)
        ms_canvas_write_at_top(canvas, (MsLabel){title, .style = style}, 2, bounds);
    if (*subtitle)
        ms_canvas_write_at_top(canvas, (MsLabel){subtitle, .max_lines = 2}, 0, bounds);
    ms_rect_cut_top(bounds, *title || *subtitle ? 10 : 0);
}

/* Among many panels of several tests, the title no longer tells which is which. */
static void draw_panel(const MsPicture *picture, const MsPlot *plot, const char *all,
                       MsCanvas *canvas, MsRect bounds)
{
    g_autofree char *own = ms_plot_make_title(plot);

    if (picture->plots->len > (plot->title ? 1 : 2) && (plot->title || !has_grid(picture)) &&
        !g_str_equal(own, all))
        ms_canvas_write_at_top(canvas, (MsLabel){own, .style = MS_TEXT_STRONG}, 2, &bounds);
    ms_plot_draw(plot, canvas, bounds);
}

static void draw_panels(const MsPicture *picture, MsCanvas *canvas, MsRect bounds)
{
    g_autofree char *all = list_all_tests(picture);
    guint columns = 1;
    while (columns * columns < picture->plots->len)
        columns++;
    if (has_grid(picture))
        columns = picture->plots->len;
    guint rows = (picture->plots->len + columns - 1) / columns;
    double width = floor((bounds.width + MARGIN) / columns),
           height = floor((bounds.height + MARGIN) / rows);

    for (guint i = 0; i < picture->plots->len; i++) {
        guint column = i % columns, row = i / columns;

        draw_panel(picture, picture->plots->pdata[i], all, canvas,
                   (MsRect){bounds.x + column * width, bounds.y + row * height, width - MARGIN,
                            height - MARGIN});
    }
}

/* Several panels are drawn smaller in any case. */
static double natural_height(const GPtrArray *plots)
{
    const MsRun *traced = plots->len == 1 ? ms_plot_traced_run(plots->pdata[0]) : NULL;

    return NATURAL_HEIGHT + (traced && traced->traces->len > 0 ? STRIPS_HEIGHT : 0);
}

typedef struct {
    double zoom;
    gboolean has_plots; /* a grid may leave no room for them */
    guint gpus_left_out;
} Fit;

static Fit fit_to_size(const MsPicture *picture)
{
    const MsReport *brief = picture->brief;
    double width = brief && ms_brief_is_of_change(brief) ? BEFORE_AFTER_WIDTH : NATURAL_WIDTH;
    double least_zoom = LEAST_ZOOM_FOR_GRID * MAX(picture->width / NATURAL_WIDTH, 1);
    MsRect room = {0, 0, width - 2 * MARGIN, picture->height / least_zoom - FRAME_HEIGHT};
    Fit fit = {0};
    double above = brief ? ms_brief_fit(brief, room, BODY_PIXELS, &fit.gpus_left_out) : 0;
    double crowding = picture->plots->len > 4 ? 1.9 : picture->plots->len > 1 ? 1.35 : 1;
    double widest = picture->width / width,
           tallest = picture->height / (above + FRAME_HEIGHT + PLOTS_UNDER_GRID_HEIGHT);

    fit.has_plots =
        picture->plots->len > 0 &&
        (!has_grid(picture) || (fit.gpus_left_out == 0 &&
                                tallest >= LEAST_ZOOM_FOR_PLOTS * picture->width / NATURAL_WIDTH));
    if (has_grid(picture))
        fit.zoom = MIN(widest, fit.has_plots ? tallest : picture->height / (above + FRAME_HEIGHT));
    else
        fit.zoom =
            MAX(MIN(widest, picture->height / (natural_height(picture->plots) + above / crowding)) /
                    crowding,
                above > 0 ? MIN(tallest, 0.75) : 0.75);
    return fit;
}

MsCanvas *ms_picture_start(const MsPicture *picture, cairo_t *cr, double zoom, double body_pixels)
{
    MsTheme theme = ms_theme(picture->dark, FALSE);

    ms_set_colour(cr, theme.background, 1);
    cairo_rectangle(cr, 0, 0, picture->width, picture->height);
    cairo_fill(cr);
    cairo_scale(cr, zoom, zoom);
    return ms_canvas_new(cr, theme, NULL, body_pixels);
}

static void draw_picture(const MsPicture *picture, cairo_t *cr)
{
    Fit fit = fit_to_size(picture);
    double zoom = fit.zoom;
    g_autoptr(MsCanvas) canvas = ms_picture_start(picture, cr, zoom, BODY_PIXELS);
    MsRect bounds = {MARGIN, MARGIN, floor(picture->width / zoom) - 2 * MARGIN,
                     floor(picture->height / zoom) - 2 * MARGIN};

    if (!picture->hide_footer)
        draw_footer(picture, canvas, &bounds);
    draw_heading(picture, canvas, &bounds);
    if (picture->brief)
        ms_brief_draw(picture->brief, fit.gpus_left_out, canvas, &bounds);
    if (fit.has_plots)
        draw_panels(picture, canvas, bounds);
}

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned int length)
{
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *create_surface(const MsPicture *picture, MsPictureFormat format,
                                       GByteArray *bytes)
{
    cairo_surface_t *surface;

    if (format == MS_PICTURE_PNG)
        return cairo_image_surface_create(CAIRO_FORMAT_RGB24, picture->width, picture->height);
    if (format == MS_PICTURE_PDF)
        return cairo_pdf_surface_create_for_stream(append_bytes, bytes, picture->width,
                                                   picture->height);
    surface =
        cairo_svg_surface_create_for_stream(append_bytes, bytes, picture->width, picture->height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    return surface;
}

gboolean ms_picture_check_memory(guint64 n_pixels, GError **error)
{
    if (ms_memory_check_process_limits(TEXT_BYTES + 4 * n_pixels, error))
        return TRUE;
    g_prefix_error(error, "%s", _("The picture needs more memory. "));
    return FALSE;
}

GBytes *ms_picture_render_with(const MsPicture *picture, MsDrawFunc draw, MsPictureFormat format,
                               GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    cairo_surface_t *surface;
    cairo_status_t status;
    cairo_t *cr;

    if (!picture->subject && picture->plots->len == 0 && !has_grid(picture) &&
        !(picture->brief && picture->brief->sections[MS_SECTION_VERDICT]->len > 0)) {
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                    _("There is nothing to plot; measure something first"));
        return NULL;
    }
    if (!ms_picture_check_memory(
            format == MS_PICTURE_PNG ? (guint64)picture->width * picture->height : 0, error))
        return NULL;
    surface = create_surface(picture, format, bytes);
    cr = cairo_create(surface);
    draw(picture, cr);
    status = cairo_status(cr);
    cairo_destroy(cr);
    if (status == CAIRO_STATUS_SUCCESS && format == MS_PICTURE_PNG)
        status = cairo_surface_write_to_png_stream(surface, append_bytes, bytes);
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
    g_set_error(error, MS_ERROR, MS_ERROR_FAILED,
                _("The picture cannot be drawn (%s); try a smaller one"),
                cairo_status_to_string(status));
    return NULL;
}

GBytes *ms_picture_render(const MsPicture *picture, MsPictureFormat format, GError **error)
{
    return ms_picture_render_with(picture, draw_picture, format, error);
}

GBytes *ms_picture_render_plot(const MsPlot *plot, const MsOptions *options, MsPictureFormat format,
                               GError **error)
{
    g_autoptr(GPtrArray) plots = ms_plots_new();
    MsPicture picture;

    g_ptr_array_add(plots, ms_plot_copy(plot));
    picture = ms_picture_from_options(options, plots);
    return ms_picture_render(&picture, format, error);
}

GBytes *ms_picture_render_brief(const MsReport *brief, const MsOptions *options,
                                MsPictureFormat format, GError **error)
{
    const MsBlock *block = &g_array_index(brief->sections[MS_SECTION_PLOTS], MsBlock, 0);
    guint n_charts;
    g_autoptr(GPtrArray) plots = ms_panels_of_block(block, &n_charts);
    MsPicture picture = ms_picture_from_options(options, plots);

    picture.brief = brief;
    picture.n_charts = n_charts;
    MS_EACH_IN (MsPlot, plot, plots) {
        plot->view.hide_remarks |= has_grid(&picture);
        plot->view.hide_verdicts =
            ms_report_leads_with_headline(brief) && !ms_brief_is_of_change(brief);
    }
    return ms_picture_render(&picture, format, error);
}
