#include "export/html-style.h"

#include <math.h>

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

static MsColour colour_of(const MsTheme *theme, gsize variable)
{
    return G_STRUCT_MEMBER(MsColour, theme, variables[variable].offset);
}

void ms_html_append_colour(GString *out, MsColour colour)
{
    g_string_append_printf(out, "#%02lx%02lx%02lx", lround(255 * colour.red),
                           lround(255 * colour.green), lround(255 * colour.blue));
}

static void append_variables(GString *out, MsTheme theme)
{
    g_string_append(out, ":root{");
    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++) {
        g_string_append_printf(out, "%s:", variables[i].name);
        ms_html_append_colour(out, colour_of(&theme, i));
        g_string_append_c(out, ';');
    }
    g_string_append(out, "}");
}

/* Paper is always light. */
void ms_html_append_style(GString *out)
{
    append_variables(out, ms_theme(FALSE, FALSE));
    g_string_append(out, "\n@media screen and (prefers-color-scheme:dark){");
    append_variables(out, ms_theme(TRUE, FALSE));
    g_string_append_printf(out, "}\n%s", rules);
}

/* The black and white on a matrix's cells must stay as they are in the dark. */
MsTheme ms_html_theme(void)
{
    MsTheme theme = ms_theme(FALSE, FALSE);

    theme.background.blue = 254.0 / 255;
    theme.text.blue = theme.dim_text.blue = theme.grid.blue = theme.axis.blue = 1.0 / 255;
    return theme;
}

const char *ms_html_find_variable(MsColour colour)
{
    MsTheme theme = ms_html_theme();

    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++) {
        MsColour known = colour_of(&theme, i);

        if (fabs(known.red - colour.red) < HALF_A_STEP &&
            fabs(known.green - colour.green) < HALF_A_STEP &&
            fabs(known.blue - colour.blue) < HALF_A_STEP)
            return variables[i].name;
    }
    return NULL;
}
