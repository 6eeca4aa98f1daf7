#include "plot/picture.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"

#include <glib/gi18n.h>

static gboolean parse_picture_size(const char *text, MsPicture *picture, GError **error)
{
    g_auto(GStrv) sides = g_regex_split_simple("\\s*[xX×]\\s*", text, 0, 0);
    guint64 width, height;

    if (g_strv_length(sides) != 2 ||
        !g_ascii_string_to_unsigned(sides[0], 10, MS_PICTURE_LEAST_WIDTH, MS_PICTURE_MOST_PIXELS,
                                    &width, NULL) ||
        !g_ascii_string_to_unsigned(sides[1], 10, MS_PICTURE_LEAST_HEIGHT, MS_PICTURE_MOST_PIXELS,
                                    &height, NULL))
        return ms_fail(error, MS_ERROR_USAGE, _("“%s” is not a size from %dx%d to %dx%d"), text,
                       MS_PICTURE_LEAST_WIDTH, MS_PICTURE_LEAST_HEIGHT, MS_PICTURE_MOST_PIXELS,
                       MS_PICTURE_MOST_PIXELS);
    picture->width = (int)width;
    picture->height = (int)height;
    return TRUE;
}

static gboolean check_picture_size(const char *text, GError **error)
{
    return parse_picture_size(text, &(MsPicture){0}, error);
}

static gboolean parse_end(const char *text, double *end)
{
    char *rest;
    guint64 bytes;

    *end = g_ascii_strtod(text, &rest);
    if (rest != text && !*rest)
        return *end >= 0 && *end < 1e16;
    if (!ms_parse_size(text, &bytes, NULL))
        return FALSE;
    *end = (double)bytes;
    return TRUE;
}

static gboolean parse_range(const char *text, MsRange *range, GError **error)
{
    g_auto(GStrv) ends = g_regex_split_simple("\\s*(?:\\.\\.|[-–:])\\s*", text, 0, 0);

    return (g_strv_length(ends) == 2 && parse_end(ends[0], &range->min) &&
            parse_end(ends[1], &range->max) && range->max > range->min * 1.001 &&
            range->max > 1e-4) ||
           ms_fail(error, MS_ERROR_USAGE,
                   _("“%s” is not a range; write it like 4K-1G or 0-2.5, the lower end first"),
                   text);
}

static gboolean check_range(const char *text, GError **error)
{
    return parse_range(text, &(MsRange){0}, error);
}

#define TEXT_OPTION(flag, heading, text, check)                                                    \
    &(const MsOption)                                                                              \
    {                                                                                              \
        .name = (flag), .title = (heading), .help = (text), .type = MS_OPTION_TEXT,                \
        .fallback = "auto", .keyword = "auto", .check_text = (check), .wide = TRUE,                \
        .fleeting = TRUE                                                                           \
    }

#define PART_OPTION(flag, part, text)                                                              \
    &(const MsOption)                                                                              \
    {                                                                                              \
        MS_OPTION(FLAG, flag, part, text, "false"), .leaves_out = TRUE                             \
    }

static const MsOption dark_option = {
    MS_OPTION(FLAG, "dark", N_("Dark"), N_("On a dark ground"), "false")};

const MsOption ms_picture_size_option = {
    MS_KEYWORD_OPTION(TEXT, "picture-size", N_("Picture size"), N_("Such as 1200x675"), "auto"),
    .check_text = check_picture_size,
    .wide = TRUE,
};

static const MsOption units_option = {
    .name = "units",
    .title = N_("Units"),
    .help = N_("Of the values"),
    .type = MS_OPTION_CHOICE,
    .fallback = "auto",
    .choices = (const MsChoice[]){{"auto", N_("Auto")},
                                  {"time", N_("By time")},
                                  {"cycles", N_("By cycles")},
                                  {NULL, NULL}},
};

/* In the order of MsValueScale. */
static const MsOption scale_option = {
    .name = "scale",
    .title = N_("Scale"),
    .help = N_("Of the values"),
    .type = MS_OPTION_CHOICE,
    .fallback = "auto",
    .choices = (const MsChoice[]){{"auto", N_("Auto")},
                                  {"linear", N_("Linear")},
                                  {"log", N_("Logarithmic")},
                                  {NULL, NULL}},
};

static const MsOption chart_option = {
    .name = "chart",
    .title = N_("Chart"),
    .help = N_("Bars compare levels, and the card sums up"),
    .type = MS_OPTION_CHOICE,
    .fallback = "auto",
    .choices = (const MsChoice[]){{"auto", N_("Auto")},
                                  {"curves", N_("Curves")},
                                  {"bars", N_("Bars")},
                                  {"card", N_("Card")},
                                  {NULL, NULL}},
    .fleeting = TRUE,
};

const MsOptionSet ms_picture_options = {
    .name = "picture",
    .options =
        (const MsOption *const[]){
            TEXT_OPTION("title", N_("Title"), N_("Above the picture"), NULL),
            TEXT_OPTION("machine", N_("Machine"), N_("Under the title"), NULL),
            &ms_picture_size_option, &chart_option, &dark_option, &units_option, &scale_option,
            TEXT_OPTION("x-range", N_("Horizontal range"), N_("Such as 4K-1G"), check_range),
            TEXT_OPTION("y-range", N_("Vertical range"), N_("Such as 0-200"), check_range),
            PART_OPTION("no-legend", N_("Legend"), N_("The curves’ names")),
            PART_OPTION("no-labels", N_("Level labels"), N_("The levels’ names and values")),
            PART_OPTION("no-bands", N_("Spread"), N_("The pale band around each curve")),
            PART_OPTION("no-marks", N_("Cache sizes"), N_("A dashed line for each cache")),
            PART_OPTION("no-footer", N_("Footer"), N_("The date, the version and the settings")),
            NULL},
};

gboolean ms_picture_option_applies(const MsOption *option, const char *choice,
                                   MsPictureContent content)
{
    static const struct {
        const char *flag, *choice;
        MsPictureContent needs;
    } flags[] = {
        {"chart", "curves", MS_HAS_CURVES}, {"chart", "bars", MS_HAS_LEVELS},
        {"units", NULL, MS_HAS_CYCLES},     {"scale", NULL, MS_HAS_SERIES},
        {"x-range", NULL, MS_HAS_CURVES},   {"y-range", NULL, MS_HAS_VALUE_RANGE},
        {"no-legend", NULL, MS_HAS_SERIES}, {"no-labels", NULL, MS_HAS_CURVES | MS_HAS_LEVELS},
        {"no-bands", NULL, MS_HAS_CURVES},  {"no-marks", NULL, MS_HAS_MARKS},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(flags); i++)
        if (g_str_equal(flags[i].flag, option->name) && g_strcmp0(flags[i].choice, choice) == 0)
            return (flags[i].needs & content) == flags[i].needs;
    return TRUE;
}

/* A range of sizes is not meant for the chart over threads that is made along with the others. */
static gboolean suits_range(const MsPlot *plot, MsRange x)
{
    MS_EACH (MsCurve, curve, plot->curves)
        MS_EACH (MsPoint, point, curve->series->points)
            if (point->x >= x.min && point->x <= x.max)
                return TRUE;
    return !plot->view.is_one_of_many;
}

static void apply_to_view(const MsOptions *options, MsPlot *plot)
{
    const char *units = ms_options_text(options, "units");
    MsView *view = &plot->view;
    MsRange x;

    view->hide_advice = TRUE;
    view->hide_legend = ms_options_flag(options, "no-legend");
    view->hide_levels |= ms_options_flag(options, "no-labels");
    view->hide_bands |= ms_options_flag(options, "no-bands");
    view->hide_marks |= ms_options_flag(options, "no-marks");
    if (!ms_options_is_default(options, "chart"))
        view->as_bars = g_str_equal(ms_options_text(options, "chart"), "bars");
    if (!g_str_equal(units, "auto")) {
        view->figure = g_str_equal(units, "time")                   ? MS_FIGURE_VALUE
                       : ms_plot_has_figure(plot, MS_FIGURE_CYCLES) ? MS_FIGURE_CYCLES
                                                                    : MS_FIGURE_BYTES_PER_CYCLE;
        view->y = (MsRange){0};
    }
    if (ms_options_text(options, "x-range") &&
        parse_range(ms_options_text(options, "x-range"), &x, NULL) && suits_range(plot, x))
        view->x = x;
    if (ms_options_text(options, "y-range") &&
        parse_range(ms_options_text(options, "y-range"), &view->y, NULL) && view->y.min == 0)
        view->value_scale = MS_VALUES_LINEAR;
    if (!ms_options_is_default(options, "scale"))
        view->value_scale = ms_options_choice(options, "scale");
}

MsPicture ms_picture_from_options(const MsOptions *options, const GPtrArray *plots)
{
    const char *size = ms_options_text(options, "picture-size");
    MsPicture picture = {
        .plots = plots,
        .title = ms_options_text(options, "title"),
        .subtitle = ms_options_text(options, "machine"),
        .width = MS_PICTURE_DEFAULT_WIDTH,
        .height = MS_PICTURE_DEFAULT_HEIGHT,
        .dark = ms_options_flag(options, "dark"),
        .hide_footer = ms_options_flag(options, "no-footer"),
    };

    picture.has_own_size = size && parse_picture_size(size, &picture, NULL);
    for (guint i = 0; i < plots->len; i++)
        apply_to_view(options, plots->pdata[i]);
    return picture;
}
