#include "export/html.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "export/html-plots.h"

#include <glib/gi18n.h>

/* A longer text may wrap in its cell; a figure and its unit must not. */
#define MOST_UNBROKEN_CHARACTERS 18

static const char rules[] =
    ":root{color-scheme:light dark;--text:#222;--dim:#5e5e5e;--rule:#8884;--tint:#8881}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--text:#e6e6e6;--dim:#aaa}}\n"
    "body{max-width:54rem;margin:0 auto;padding:1.5rem 1rem 3rem;background:var(--paper);"
    "color:var(--text);font:1rem/1.45 system-ui,sans-serif;overflow-wrap:break-word}\n"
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
    g_autofree char *line = ms_public_line(text);
    g_autofree char *escaped = g_markup_escape_text(line, -1);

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

/* A wide table scrolls by itself, so that the page does not. */
static void append_table(GString *out, const MsTable *table, gboolean has_headings)
{
    append_between(out, "<p class=\"caption\">", table->title, "</p>\n");
    append_between(out, "<p>", table->remark, "</p>\n");
    g_string_append_printf(out, "<div class=\"scroll\"><table%s>\n",
                           has_headings ? "" : " class=\"facts\"");
    for (guint row = 0; row < table->rows->len; row++)
        append_row(out, table, row, has_headings && row == 0);
    g_string_append(out, "</table></div>\n");
}

static gboolean append_block(GString *out, const MsBlock *block, MsHtmlPlots *plots, GError **error)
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
        return ms_html_plots_append(plots, block, out, error);
    }
    return TRUE;
}

static gboolean append_section(GString *out, const MsReport *report, MsSection section,
                               MsHtmlPlots *plots, GError **error)
{
    static const char *const ids[MS_N_SECTIONS] = {"verdict", "machine", "figures",
                                                   "plots",   "notes",   "method"};
    g_autoptr(GString) body = g_string_new(NULL);

    MS_EACH (MsBlock, block, report->sections[section])
        if (!append_block(body, block, plots, error))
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
    ms_html_plots_append_colours(out);
    g_string_append_printf(out, "%s</style>\n</head>\n", rules);
}

char *ms_report_to_html(const MsReport *report, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(MsHtmlPlots) plots = ms_html_plots_new();

    append_head(out, report);
    g_string_append(out, "<body>\n<header>\n<p class=\"brand\">Memscope</p>\n");
    append_between(out, "<h1>", report->title, "</h1>\n");
    append_between(out, "<p>", report->subtitle, "</p>\n");
    g_string_append(out, "</header>\n<main>\n");
    for (MsSection section = 0; section < MS_N_SECTIONS; section++)
        if (!append_section(out, report, section, plots, error))
            return NULL;
    g_string_append(out, "</main>\n");
    ms_html_plots_append_glyphs(plots, out);
    g_string_append(out, "</body>\n</html>\n");
    return g_string_free(g_steal_pointer(&out), FALSE);
}
