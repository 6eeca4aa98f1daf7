#include "export/html.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "plot/charts.h"
#include "plot/picture.h"
#include "plot/ranking.h"
#include "plot/spread.h"

#include <glib/gi18n.h>
#include <math.h>

/* A longer text may wrap in its cell; a figure and its unit must not. */
#define MOST_UNBROKEN_CHARACTERS 18
#define MARGIN 2
#define BODY_PIXELS 13
#define LEGEND_LINE_HEIGHT 20
#define MOST_LEGEND_LINES 12
#define VERDICT_HEIGHT 200
#define STRIPS_HEIGHT 170
#define SPREAD_WIDTH 400
#define MOST_RANKED_BARS 40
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

/* What the plots of one page share. */
typedef struct {
    guint n_drawings;
    GHashTable *glyph_numbers; /* by outline */
    GString *glyphs;
    GHashTable *glyph_ids; /* of the drawing in hand: from cairo's id to the number */
} Plots;

/* Each plot is drawn for both, since one that is merely scaled to a phone cannot be read. */
typedef struct {
    const char *css_class;
    int width, height;
    guint names_per_line; /* of the legend, roughly */
} Layout;

static const Layout layouts[] = {{"wide", 860, 400, 3}, {"narrow", 340, 290, 1}};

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
static void append_colours(GString *out)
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
    Plots *plots = data;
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
    const Plots *plots = data;
    g_autofree char *id = g_match_info_fetch(match, 0);
    guint glyph = GPOINTER_TO_UINT(g_hash_table_lookup(plots->glyph_ids, id));

    if (glyph > 0)
        g_string_append_printf(out, "g%u", glyph);
    else
        g_string_append_printf(out, "d%u-%s", plots->n_drawings, id);
    return FALSE;
}

/* What stands within cairo's <svg>, fit for the page. Cairo draws text as outlines. */
static char *adapt_svg(Plots *plots, GBytes *svg)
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
        picture->subject, canvas,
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

static gboolean append_svg(Plots *plots, const MsPicture *picture, MsDrawFunc draw,
                           const char *css_class, const char *escaped_name, GString *out,
                           GError **error)
{
    g_autoptr(GBytes) svg = ms_picture_render_with(picture, draw, MS_PICTURE_SVG, error);
    g_autofree char *body = svg ? adapt_svg(plots, svg) : NULL;

    if (body)
        g_string_append_printf(
            out,
            "<svg class=\"%s\" viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">%s</svg>\n",
            css_class, picture->width, picture->height, escaped_name, body);
    return body != NULL;
}

static gboolean append_drawing(Plots *plots, MsPlot *plot, const Layout *layout,
                               const char *escaped_name, GString *out, GError **error)
{
    MsPicture picture = {
        .subject = plot, .width = layout->width, .height = choose_height(plot, layout)};

    return append_svg(plots, &picture, draw_bare, layout->css_class, escaped_name, out, error);
}

/* "Latency: Random, GPU", for those who cannot see it. */
static char *name_plot(const MsPlot *plot, const char *title)
{
    g_autoptr(GString) name = g_string_new(title);

    for (guint i = 0; i < plot->curves->len; i++)
        ms_join(name, i == 0 ? ": " : "; ", ms_plot_curve(plot, i)->name);
    return ms_public_line(name->str);
}

static gboolean append_figure(Plots *plots, MsPlot *plot, GString *out, GError **error)
{
    g_autofree char *tests = ms_plot_make_title(plot);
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

/* Inline SVG that follows the page's colours and width, for each plot that has a point. */
static gboolean append_plots(Plots *plots, const MsBlock *block, GString *out, GError **error)
{
    g_autoptr(GPtrArray) all = ms_plots_of_block(block);

    for (guint i = 0; i < all->len; i++)
        if (ms_plot_has_points(all->pdata[i]) && !append_figure(plots, all->pdata[i], out, error))
            return FALSE;
    return TRUE;
}

static void draw_spread(const MsPicture *picture, cairo_t *cr)
{
    g_autoptr(MsCanvas) canvas = ms_canvas_new(cr, page_theme(), NULL, BODY_PIXELS);

    ms_spread_draw(picture->subject, canvas, (MsRect){0, 0, picture->width, picture->height});
}

static gboolean append_spreads(Plots *plots, const GPtrArray *spreads, GString *out, GError **error)
{
    g_string_append(out, "<div class=\"spreads\">\n");
    MS_EACH_IN (const MsSpread, spread, spreads) {
        MsPicture picture = {.subject = spread, .width = SPREAD_WIDTH, .height = MS_SPREAD_HEIGHT};
        g_autofree char *title = ms_public_markup(spread->title),
                        *words = ms_public_markup(spread->in_words);

        g_string_append_printf(out, "<figure>\n<figcaption>%s</figcaption>\n", title);
        if (!append_svg(plots, &picture, draw_spread, "spread", words, out, error))
            return FALSE;
        g_string_append(out, "</figure>\n");
    }
    g_string_append(out, "</div>\n");
    return TRUE;
}

static void draw_ranking(const MsPicture *picture, cairo_t *cr)
{
    g_autoptr(MsCanvas) canvas = ms_canvas_new(cr, page_theme(), NULL, BODY_PIXELS);

    ms_ranking_draw(picture->subject, canvas, (MsRect){0, 0, picture->width, picture->height});
}

/* `rankings` may be NULL. The table says the same to those who cannot see them. */
static gboolean append_rankings(Plots *plots, const GPtrArray *rankings, GString *out,
                                GError **error)
{
    for (guint i = 0; rankings && i < rankings->len; i++) {
        const MsRanking *ranking = rankings->pdata[i];
        g_autofree char *name = ms_public_markup(ranking->title);
        MsPicture picture = {.subject = ranking,
                             .height =
                                 (int)ms_ranking_height(MIN(ranking->bars->len, MOST_RANKED_BARS))};

        g_string_append(out, "<figure>\n");
        for (gsize j = 0; j < G_N_ELEMENTS(layouts); j++) {
            picture.width = layouts[j].width;
            if (!append_svg(plots, &picture, draw_ranking, layouts[j].css_class, name, out, error))
                return FALSE;
        }
        g_string_append(out, "</figure>\n");
    }
    return TRUE;
}

static const char rules[] =
    ":root{color-scheme:light dark;--text:#222;--dim:#5e5e5e;--rule:#8884;--tint:#8881}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--text:#e6e6e6;--dim:#aaa}}\n"
    "body{max-width:54rem;margin:0 auto;padding:1.5rem 1rem 3rem;background:var(--paper);"
    "color:var(--text);font:1rem/1.45 system-ui,sans-serif;overflow-wrap:break-word}\n"
    "@media screen{body:has(#figures thead th:nth-child(9),#side-by-side "
    "th:nth-child(8)){max-width:68rem}}\n"
    "h1{margin:0;font-size:1.75rem;line-height:1.2}\n"
    "h2{margin:2.2rem 0 .6rem;padding-bottom:.2rem;border-bottom:2px solid "
    "var(--rule);font-size:1.25rem}\n"
    "h3,h4{margin:1.6rem 0 .4rem;font-size:1.05rem}\n"
    "h4{font-size:1rem}\n"
    "p{margin:.5rem 0}\n"
    "header{margin-bottom:1.25rem}\n"
    "header p{margin:.25rem 0;color:var(--dim)}\n"
    ".brand{font-size:.8rem;letter-spacing:.08em;text-transform:uppercase}\n"
    ".good{--tone:var(--good)}.warning{--tone:var(--warning)}.bad{--tone:var(--bad)}"
    ".quiet{--tone:var(--dim)}\n"
    "#verdict .remark{padding:.55rem .8rem;border-left:4px solid var(--tone,var(--rule));"
    "border-radius:0 6px 6px 0;background:var(--tint)}\n"
    ".remark strong,td,th{color:var(--tone,inherit)}\n"
    "#notes .remark{display:list-item;margin-left:1.1rem}\n"
    ".advice{display:block;margin-top:.3rem;color:var(--dim)}\n"
    ".caption,figcaption{margin:1.2rem 0 .2rem;font-weight:600}\n"
    ".scroll{margin:.3rem 0 1rem;overflow-x:auto}\n"
    "table{border-collapse:collapse;font-size:.93rem;font-variant-numeric:tabular-nums}\n"
    "td,th{padding:.3rem .7rem;border-bottom:1px solid var(--rule);text-align:right;"
    "vertical-align:top;white-space:nowrap}\n"
    "th{font-weight:600}\n"
    ".facts th,details tbody th,th.long{font-weight:400}\n"
    "thead th{white-space:normal}thead small{white-space:nowrap}\n"
    "tr>:first-child{padding-left:0}tr>:last-child{padding-right:0}\n"
    ".left{text-align:left}\n"
    "table:has(.why){width:100%}tr:has(+.why)>*{border:0}\n"
    ".why td{padding:0 0 .5rem;text-align:left;white-space:normal}\n"
    ".why p{max-width:calc(100vw - 3rem);margin:.2rem 0;padding-left:.6rem;"
    "border-left:3px solid var(--tone,var(--rule))}.why .advice{margin:0}\n"
    ".spreads{display:grid;grid-template-columns:repeat(auto-fill,minmax(19rem,1fr));gap:0 2rem}\n"
    ".spreads figure{margin:0}.spreads figcaption{margin-top:.8rem;font-size:.93rem}\n"
    ".long{min-width:8em;white-space:normal;overflow-wrap:anywhere}\n"
    ".facts th{color:var(--dim);white-space:normal}\n"
    ".facts td,.facts th{padding-block:.15rem;border:0}\n"
    "#machine .facts{width:100%}\n"
    "#machine .facts tbody{display:block;columns:21rem;column-gap:2rem}\n"
    "#machine .facts tr{display:grid;grid-template-columns:minmax(0,9fr) minmax(0,10fr);"
    "break-inside:avoid}\n"
    "#machine .facts td{min-width:0;white-space:normal}\n"
    "small{display:block;color:var(--dim);font-size:.8em;font-weight:400}\n"
    "details{margin:.5rem 0 1rem}.scroll+details{margin-top:-.5rem}\n"
    "summary{color:var(--dim);font-size:.93rem;cursor:pointer}\n"
    "figure{margin:0 0 1.5rem}\n"
    "figure svg{display:block;width:100%;height:auto;image-rendering:pixelated}\n"
    "figure .narrow{display:none}\n"
    "#glyphs{position:absolute;width:0;height:0}\n"
    "@media screen and (max-width:36rem){h1{font-size:1.4rem}table{font-size:.85rem}"
    "td,th{padding-inline:.4rem}tbody th small{min-width:6.5em;white-space:normal}"
    "figure .wide{display:none}figure .narrow{display:block}}\n"
    /* The shadow shows only while there is more to scroll to, as the first layer then moves off. */
    "@media screen{.scroll{background:linear-gradient(var(--paper) 0 0) right/1.5rem 100% local "
    "no-repeat,linear-gradient(to left,#888a,#8880) right/1.2rem 100% no-repeat}"
    "tr>.left:first-child{position:sticky;left:0;background:var(--paper) padding-box}}\n"
    "@media print{:root{font-size:10pt}body{max-width:none;padding:0}details{display:none}"
    ".scroll{overflow:visible}td,th{white-space:normal}"
    "figure,tr,.remark,table:not(:has(tr:nth-child(20))){break-inside:avoid}"
    "h2,h3,h4,.caption{break-after:avoid}}\n";

static const char *const tone_classes[MS_N_TONES] = {"plain", "quiet", "good", "warning", "bad"};

static void append_text(GString *out, const char *text)
{
    g_autofree char *escaped = ms_public_markup(text);

    g_string_append(out, escaped);
}

/* Adds nothing if `text` is NULL or empty. */
static void append_between(GString *out, const char *start, const char *text, const char *end)
{
    if (!text || !*text)
        return;
    g_string_append(out, start);
    append_text(out, text);
    g_string_append(out, end);
}

static void append_remark(GString *out, const MsBlock *block)
{
    gboolean is_headline = !block->lead && block->tone >= MS_TONE_GOOD;

    g_string_append_printf(out, "<p class=\"remark %s\">", tone_classes[block->tone]);
    append_between(out, "<strong>", block->lead, ":</strong> ");
    append_between(out, is_headline ? "<strong>" : "", block->text, is_headline ? "</strong>" : "");
    append_between(out, " <span class=\"advice\">", block->advice, "</span>");
    g_string_append(out, "</p>\n");
}

/* A column's heading breaks at its commas, to keep the table narrow. */
static void append_detail(GString *out, const char *detail, gboolean is_of_heading)
{
    g_auto(GStrv) lines = g_strsplit(detail, ", ", is_of_heading ? -1 : 1);

    for (char **line = lines; *line; line++)
        append_between(out, " <small>", *line, "</small>");
}

/* `scope` is what the cell is the heading of, or NULL. */
static void append_cell(GString *out, const MsCell *cell, const char *scope, gboolean is_left)
{
    g_autoptr(GString) classes = g_string_new(is_left ? "left" : "");
    const char *tag = scope ? "th" : "td";

    if (g_utf8_strlen(cell->text, -1) > MOST_UNBROKEN_CHARACTERS)
        ms_join(classes, " ", "long");
    if (cell->tone != MS_TONE_PLAIN)
        ms_join(classes, " ", tone_classes[cell->tone]);
    g_string_append_printf(out, "<%s", tag);
    append_between(out, " scope=\"", scope, "\"");
    append_between(out, " class=\"", classes->str, "\"");
    g_string_append_c(out, '>');
    append_text(out, cell->text);
    append_detail(out, cell->detail, g_strcmp0(scope, "col") == 0);
    g_string_append_printf(out, "</%s>", tag);
}

static void append_row(GString *out, const MsTable *table, guint row, gboolean is_headings)
{
    g_string_append(out, is_headings ? "<thead><tr>" : "<tr>");
    for (guint column = 0; column < table->n_columns; column++)
        append_cell(out, ms_table_cell(table, row, column),
                    is_headings   ? "col"
                    : column == 0 ? "row"
                                  : NULL,
                    column < table->left_columns);
    g_string_append(out, is_headings ? "</tr></thead>\n" : "</tr>\n");
}

static void append_notes(GString *out, const MsTable *table, guint row)
{
    const GPtrArray *notes = ms_table_notes(table, row);

    if (!notes)
        return;
    g_string_append_printf(out, "<tr class=\"why\"><td colspan=\"%u\">", table->n_columns);
    MS_EACH_IN (const MsRemark, note, notes) {
        g_string_append_printf(out, "<p class=\"%s\">", tone_classes[note->tone]);
        append_text(out, note->text);
        append_between(out, " <span class=\"advice\">", note->advice, "</span>");
        g_string_append(out, "</p>");
    }
    g_string_append(out, "</td></tr>\n");
}

/* A wide table scrolls by itself, so that the page does not. */
static void append_table(GString *out, const MsTable *table, gboolean has_headings)
{
    append_between(out, "<p class=\"caption\">", table->title, "</p>\n");
    append_between(out, "<p>", table->remark, "</p>\n");
    g_string_append_printf(out, "<div class=\"scroll\"><table%s>\n",
                           has_headings ? "" : " class=\"facts\"");
    for (guint row = 0; row < table->rows->len; row++) {
        append_row(out, table, row, has_headings && row == 0);
        append_notes(out, table, row);
    }
    g_string_append(out, "</table></div>\n");
}

static gboolean append_block(GString *out, const MsBlock *block, Plots *plots, GError **error)
{
    switch (block->kind) {
    case MS_BLOCK_HEADING:
        append_between(out, block->depth ? "<h4>" : "<h3>", block->text,
                       block->depth ? "</h4>\n" : "</h3>\n");
        break;
    case MS_BLOCK_TEXT:
        append_between(out, "<p>", block->text, "</p>\n");
        break;
    case MS_BLOCK_REMARK:
        append_remark(out, block);
        break;
    case MS_BLOCK_TABLE:
    case MS_BLOCK_FACTS:
        append_table(out, block->table, block->kind == MS_BLOCK_TABLE);
        break;
    case MS_BLOCK_DETAILS:
        g_string_append(out, "<details>");
        append_between(out, "<summary>", block->text, "</summary>\n");
        append_table(out, block->table, TRUE);
        g_string_append(out, "</details>\n");
        break;
    case MS_BLOCK_PLOTS:
        return append_plots(plots, block, out, error);
    case MS_BLOCK_SPREADS:
        return append_spreads(plots, block->spreads, out, error);
    }
    return TRUE;
}

static gboolean append_section(GString *out, const MsReport *report, MsSection section,
                               Plots *plots, GError **error)
{
    static const char *const ids[MS_N_SECTIONS] = {"verdict", "side-by-side", "machine", "figures",
                                                   "plots",   "notes",        "method"};
    g_autoptr(GString) body = g_string_new(NULL);

    MS_EACH (MsBlock, block, report->sections[section])
        if (!append_block(body, block, plots, error))
            return FALSE;
    if (section == MS_SECTION_PLOTS && !append_rankings(plots, report->rankings, body, error))
        return FALSE;
    if (body->len == 0)
        return TRUE;
    g_string_append_printf(out, "<section id=\"%s\">\n", ids[section]);
    append_between(out, "<h2>", ms_section_title(section), "</h2>\n");
    g_string_append_printf(out, "%s</section>\n", body->str);
    return TRUE;
}

static void append_head(GString *out, const MsReport *report)
{
    g_string_append(out, "<!DOCTYPE html>\n");
    /* Translators: the code of your language, which tells a browser what a report is written in. */
    append_between(out, "<html lang=\"", _("en"), "\">\n");
    g_string_append(out,
                    "<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" "
                    "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
                    "<title>");
    append_between(out, "", report->title, " – ");
    g_string_append(out, "Memscope</title>\n<style>\n");
    append_colours(out);
    g_string_append_printf(out, "%s</style>\n</head>\n", rules);
}

char *ms_report_to_html(const MsReport *report, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) glyphs = g_string_new(NULL);
    Plots plots = {0, numbers, glyphs, ids};

    append_head(out, report);
    g_string_append(out, "<body>\n<header>\n<p class=\"brand\">Memscope</p>\n");
    append_between(out, "<h1>", report->title, "</h1>\n");
    append_between(out, "<p>", report->subtitle, "</p>\n");
    g_string_append(out, "</header>\n<main>\n");
    for (MsSection section = 0; section < MS_N_SECTIONS; section++)
        if (!append_section(out, report, section, &plots, error))
            return NULL;
    g_string_append(out, "</main>\n");
    if (glyphs->len > 0)
        g_string_append_printf(
            out, "<svg id=\"glyphs\" aria-hidden=\"true\"><defs>\n%s</defs></svg>\n", glyphs->str);
    g_string_append(out, "</body>\n</html>\n");
    return g_string_free(g_steal_pointer(&out), FALSE);
}
