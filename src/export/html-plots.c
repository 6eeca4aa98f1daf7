#include "export/html-plots.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "plot/change-plots.h"
#include "plot/picture.h"

#include <math.h>

#define MARGIN 2
#define BODY_PIXELS 13
#define LEGEND_LINE_HEIGHT 20
#define MOST_LEGEND_LINES 12
#define VERDICT_HEIGHT 200
#define STRIPS_HEIGHT 170
#define HALF_A_STEP (0.5 / 255)

static const struct {
    const char *name;
    gsize offset;
} variables[] = {
    {"--paper", offsetof(MsTheme, background)}, {"--ink", offsetof(MsTheme, text)},
    {"--good", offsetof(MsTheme, good)},        {"--warning", offsetof(MsTheme, warning)},
    {"--bad", offsetof(MsTheme, bad)},          {"--c0", offsetof(MsTheme, curves[0])},
    {"--c1", offsetof(MsTheme, curves[1])},     {"--c2", offsetof(MsTheme, curves[2])},
    {"--c3", offsetof(MsTheme, curves[3])},     {"--c4", offsetof(MsTheme, curves[4])},
    {"--c5", offsetof(MsTheme, curves[5])},     {"--c6", offsetof(MsTheme, curves[6])},
    {"--c7", offsetof(MsTheme, curves[7])},
};

struct MsHtmlPlots {
    guint n_drawings;
    GHashTable *glyph_numbers; /* by outline */
    GString *glyphs;
    GHashTable *glyph_ids; /* of the drawing in hand: from cairo's id to the number */
};

/* Each plot is drawn for both, since one that is merely scaled to a phone cannot be read. */
typedef struct {
    const char *css_class;
    int width, height;
    guint names_per_line; /* of the legend, roughly */
} Layout;

static const Layout layouts[] = {{"wide", 860, 400, 3}, {"narrow", 340, 290, 1}};

MsHtmlPlots *ms_html_plots_new(void)
{
    MsHtmlPlots *plots = g_new(MsHtmlPlots, 1);

    *plots = (MsHtmlPlots){0, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           g_string_new(NULL),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return plots;
}

void ms_html_plots_free(MsHtmlPlots *plots)
{
    g_hash_table_unref(plots->glyph_numbers);
    g_hash_table_unref(plots->glyph_ids);
    g_string_free(plots->glyphs, TRUE);
    g_free(plots);
}

static MsColour colour_of(const MsTheme *theme, gsize variable)
{
    return G_STRUCT_MEMBER(MsColour, theme, variables[variable].offset);
}

/* "#0072b2" */
static void append_colour(GString *out, MsColour colour)
{
    g_string_append_printf(out, "#%02lx%02lx%02lx", lround(255 * colour.red),
                           lround(255 * colour.green), lround(255 * colour.blue));
}

static void append_variables(GString *out, MsTheme theme)
{
    g_string_append(out, ":root{");
    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++) {
        g_string_append_printf(out, "%s:", variables[i].name);
        append_colour(out, colour_of(&theme, i));
        g_string_append_c(out, ';');
    }
    g_string_append(out, "}");
}

/* Paper is always light. */
void ms_html_plots_append_colours(GString *out)
{
    append_variables(out, ms_theme(FALSE, FALSE));
    g_string_append(out, "\n@media screen and (prefers-color-scheme:dark){");
    append_variables(out, ms_theme(TRUE, FALSE));
    g_string_append(out, "}\n");
}

/* Each colour is unlike any that a plot makes up itself, since the black and white on a matrix's
 * cells must stay as they are in the dark. */
static MsTheme page_theme(void)
{
    MsTheme theme = ms_theme(FALSE, FALSE);

    theme.background.blue = 254.0 / 255;
    theme.text.blue = theme.dim_text.blue = theme.grid.blue = theme.axis.blue = 1.0 / 255;
    return theme;
}

/* The style sheet's variable for a colour of that theme, or NULL. Alpha does not count. */
static const char *find_variable(MsColour colour)
{
    MsTheme theme = page_theme();

    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++) {
        MsColour known = colour_of(&theme, i);

        if (fabs(known.red - colour.red) < HALF_A_STEP &&
            fabs(known.green - colour.green) < HALF_A_STEP &&
            fabs(known.blue - colour.blue) < HALF_A_STEP)
            return variables[i].name;
    }
    return NULL;
}

/* The functions from here to adapt_svg() each rewrite one match, and return FALSE to go on. */

static gboolean drop(G_GNUC_UNUSED const GMatchInfo *match, G_GNUC_UNUSED GString *out,
                     G_GNUC_UNUSED gpointer data)
{
    return FALSE;
}

static double fetch_percent(const GMatchInfo *match, int group)
{
    g_autofree char *text = g_match_info_fetch(match, group);

    return g_ascii_strtod(text, NULL) / 100;
}

static gboolean name_colour(const GMatchInfo *match, GString *out, G_GNUC_UNUSED gpointer data)
{
    MsColour colour = {fetch_percent(match, 1), fetch_percent(match, 2), fetch_percent(match, 3),
                       1};
    const char *variable = find_variable(colour);

    if (variable)
        g_string_append_printf(out, "var(%s)", variable);
    else
        append_colour(out, colour);
    return FALSE;
}

static gboolean share_glyph(const GMatchInfo *match, G_GNUC_UNUSED GString *out, gpointer data)
{
    MsHtmlPlots *plots = data;
    g_autofree char *outline = g_match_info_fetch_named(match, "outline");
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(plots->glyph_numbers, outline));

    if (number == 0) {
        number = g_hash_table_size(plots->glyph_numbers) + 1;
        g_string_append_printf(plots->glyphs, "<g id=\"g%u\">%s</g>\n", number, outline);
        g_hash_table_insert(plots->glyph_numbers, g_steal_pointer(&outline),
                            GUINT_TO_POINTER(number));
    }
    g_hash_table_insert(plots->glyph_ids, g_match_info_fetch_named(match, "id"),
                        GUINT_TO_POINTER(number));
    return FALSE;
}

/* Cairo numbers its ids afresh in each drawing, but a page has only one set of them. */
static gboolean rename_id(const GMatchInfo *match, GString *out, gpointer data)
{
    const MsHtmlPlots *plots = data;
    g_autofree char *id = g_match_info_fetch(match, 0);
    guint glyph = GPOINTER_TO_UINT(g_hash_table_lookup(plots->glyph_ids, id));

    if (glyph > 0)
        g_string_append_printf(out, "g%u", glyph);
    else
        g_string_append_printf(out, "d%u-%s", plots->n_drawings, id);
    return FALSE;
}

/* What stands within cairo's <svg>, fit for the page. Cairo draws text as outlines. */
static char *adapt_svg(MsHtmlPlots *plots, GBytes *svg)
{
    static const struct {
        const char *pattern;
        GRegexEvalCallback rewrite;
    } steps[] = {
        {"<\\?xml[^>]*>|</?svg[^>]*>|xlink:|\\n", drop},
        {"rgb\\(([\\d.]+)%, ?([\\d.]+)%, ?([\\d.]+)%\\)", name_colour},
        /* Digits that nobody can see, except in a transformation, which multiplies them. */
        {"matrix\\([^)]*\\)(*SKIP)(*FAIL)|(?<=\\.\\d\\d)\\d+", drop},
        {" fill-rule=\"nonzero\"| (fill|stroke)-opacity=\"1\"", drop},
        {"<(g|symbol)[^>]* id=\"(?<id>glyph[-\\d]+)\">(?<outline>.*?)</\\1>", share_glyph},
        {"(?<= id=\"|href=\"#|url\\(#)[\\w-]+", rename_id},
    };
    char *text = g_strndup(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));

    plots->n_drawings++;
    g_hash_table_remove_all(plots->glyph_ids);
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        /* As bytes, or else the whole text would be validated again for each match. */
        g_autoptr(GRegex) regex = g_regex_new(steps[i].pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *before = text;

        text = g_regex_replace_eval(regex, before, -1, 0, 0, steps[i].rewrite, plots, NULL);
    }
    return text;
}

static void draw_bare(const MsPicture *picture, cairo_t *cr)
{
    g_autoptr(MsCanvas) canvas = ms_canvas_new(cr, page_theme(), NULL, BODY_PIXELS);

    canvas->saves_bytes = TRUE;
    ms_plot_draw(
        picture->plots->pdata[0], canvas,
        (MsRect){MARGIN, MARGIN, picture->width - 2 * MARGIN, picture->height - 2 * MARGIN});
}

static int choose_height(const MsPlot *plot, const Layout *layout)
{
    const MsRun *traced = ms_plot_traced_run(plot);
    guint legend_lines = MIN(plot->curves->len / layout->names_per_line, MOST_LEGEND_LINES);

    if (ms_plot_featured_curve(plot)->series->y_unit)
        return layout->height * 5 / 4;
    return layout->height + (int)legend_lines * LEGEND_LINE_HEIGHT +
           (traced && traced->errors ? VERDICT_HEIGHT : 0) +
           (traced && traced->traces->len > 0 ? STRIPS_HEIGHT : 0);
}

static gboolean append_drawing(MsHtmlPlots *plots, MsPlot *plot, const Layout *layout,
                               const char *escaped_name, GString *out, GError **error)
{
    g_autoptr(GPtrArray) sole = g_ptr_array_new();
    MsPicture picture = {sole, .width = layout->width, .height = choose_height(plot, layout)};
    g_autoptr(GBytes) svg = NULL;
    g_autofree char *body = NULL;

    g_ptr_array_add(sole, plot);
    svg = ms_picture_render_with(&picture, draw_bare, MS_PICTURE_SVG, error);
    if (!svg)
        return FALSE;
    body = adapt_svg(plots, svg);
    g_string_append_printf(
        out, "<svg class=\"%s\" viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">%s</svg>\n",
        layout->css_class, picture.width, picture.height, escaped_name, body);
    return TRUE;
}

/* "Latency: Random, GPU", for those who cannot see it. */
static char *name_plot(const MsPlot *plot, const char *title)
{
    g_autoptr(GString) name = g_string_new(title);

    for (guint i = 0; i < plot->curves->len; i++)
        ms_join(name, i == 0 ? ": " : "; ", ms_plot_curve(plot, i)->name);
    return ms_public_line(name->str);
}

static gboolean append_figure(MsHtmlPlots *plots, MsPlot *plot, GString *out, GError **error)
{
    g_autofree char *tests = ms_plot_list_tests(plot);
    g_autofree char *title = ms_public_line(tests);
    g_autofree char *name = name_plot(plot, title);
    g_autofree char *escaped_title = g_markup_escape_text(title, -1);
    g_autofree char *escaped_name = g_markup_escape_text(name, -1);

    plot->view.hide_remarks = TRUE;
    g_string_append_printf(out, "<figure>\n<figcaption>%s</figcaption>\n", escaped_title);
    for (gsize i = 0; i < G_N_ELEMENTS(layouts); i++)
        if (!append_drawing(plots, plot, &layouts[i], escaped_name, out, error))
            return FALSE;
    g_string_append(out, "</figure>\n");
    return TRUE;
}

static gboolean has_points(const MsPlot *plot)
{
    MS_EACH (MsCurve, curve, plot->curves)
        if (curve->series->points->len > 0)
            return TRUE;
    return FALSE;
}

gboolean ms_html_plots_append(MsHtmlPlots *plots, const MsBlock *block, GString *out,
                              GError **error)
{
    g_autoptr(GPtrArray) all = ms_plots_before_after(block->runs, block->earlier);

    for (guint i = 0; i < all->len; i++)
        if (has_points(all->pdata[i]) && !append_figure(plots, all->pdata[i], out, error))
            return FALSE;
    return TRUE;
}

void ms_html_plots_append_glyphs(const MsHtmlPlots *plots, GString *out)
{
    if (plots->glyphs->len > 0)
        g_string_append_printf(out,
                               "<svg id=\"glyphs\" aria-hidden=\"true\"><defs>\n%s</defs></svg>\n",
                               plots->glyphs->str);
}
