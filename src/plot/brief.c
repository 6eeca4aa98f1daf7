#include "plot/brief.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/grid.h"

#include <glib/gi18n.h>
#include <math.h>

#define TITLE_HEIGHT 26
#define ROW_HEIGHT 40
#define TABLE_GAP 12
#define MOST_COLUMNS 7
#define KIND_FIGURES 4
#define MARK_INDENT 16
#define LINE_GAP 3
#define MOST_LINES 4
#define MOST_BLOCKS 6
/* The host and one GPU. */
#define FEWEST_GROUPS 2

/* Shares of the whole width. Tables of unlike cores stand two abreast. */
typedef struct {
    double heading, kind_heading, kind_cell;
} Shares;

static const Shares for_figures = {0.2, 0.17, 0.078};
/* A change takes more room than a figure, and its rows give no capacity. */
static const Shares for_changes = {0.1, 0.115, 0.092};

/* Where a table's first row starts, from the top left corner of the grid. */
typedef struct {
    double x, y, heading_width, cell_width;
} Place;

/* NULL for a cell that is neither good nor bad news. */
static const MsColour *find_signal_colour(const MsCell *cell, const MsTheme *theme)
{
    if (cell->tone == MS_TONE_GOOD)
        return &theme->good;
    if (cell->tone == MS_TONE_WARNING)
        return &theme->warning;
    return cell->tone == MS_TONE_BAD ? &theme->bad : NULL;
}

static void draw_cell(const MsTable *table, guint row, guint column, MsCanvas *canvas, MsRect box)
{
    const MsCell *cell = ms_table_cell(table, row, column);
    gboolean is_heading = row == 0 || column == 0, at_left = column == 0;
    const MsColour *signal = find_signal_colour(cell, &canvas->theme);
    const MsColour *calm =
        cell->tone == MS_TONE_QUIET ? &canvas->theme.axis : &canvas->theme.curves[0];
    MsLabel label = {cell->text,
                     is_heading || signal ? MS_TEXT_STRONG : MS_TEXT_BODY,
                     at_left ? box.x : box.x + box.width / 2,
                     box.y + (*cell->detail ? 12 : box.height / 2),
                     at_left ? 0 : 0.5,
                     0.5,
                     .max_width = box.width - 4,
                     .colour = signal,
                     .small_from = cell->margin_start};

    if (row == 0 && column == 0)
        label.colour = &canvas->theme.curves[0];
    if (cell->run)
        ms_canvas_fill_rounded(canvas,
                               (MsRect){box.x + 2, box.y + 1, box.width - 4, box.height - 3}, 6,
                               signal ? *signal : *calm, signal ? 0.14 : 0.1);
    ms_canvas_write(canvas, &label);
    label.text = cell->detail;
    label.small_from = 0;
    label.style = MS_TEXT_SMALL;
    label.colour = signal ? &canvas->theme.text : NULL;
    label.y = box.y + 28;
    if (*cell->detail)
        ms_canvas_write(canvas, &label);
}

/* Fills a place for each table, and returns the height of them all. */
static double lay_out(const GPtrArray *tables, double width, Shares shares, Place *places)
{
    double heading_width = width * shares.heading,
           cell_width = (width - heading_width) / MOST_COLUMNS, bottom = 0;
    double second_kind_start = 1 - shares.kind_heading - KIND_FIGURES * shares.kind_cell;

    for (guint i = 0; i < tables->len; i++) {
        const MsTable *table = tables->pdata[i];
        gboolean stands_beside = i > 0 && !table->title && places[i - 1].x == 0;
        double y = stands_beside ? places[i - 1].y : bottom + (table->title ? TITLE_HEIGHT : 0);
        /* All cores together have no latency, whose place stays free so that columns line up. */
        double free_columns = KIND_FIGURES + 1.0 - table->n_columns;

        if (ms_grid_is_of_unlike_cores(table))
            places[i] = (Place){stands_beside ? width * second_kind_start : 0, y,
                                width * (shares.kind_heading + free_columns * shares.kind_cell),
                                width * shares.kind_cell};
        else if (stands_beside)
            places[i] = (Place){heading_width + 3.2 * cell_width, y, 0.8 * cell_width, cell_width};
        else
            places[i] = (Place){0, y, heading_width, cell_width};
        bottom = MAX(bottom, y + table->rows->len * ROW_HEIGHT + TABLE_GAP);
    }
    return bottom;
}

static void draw_table(const MsTable *table, MsCanvas *canvas, MsRect grid, Place place)
{
    double x = grid.x + place.x, y = grid.y + place.y;
    g_autofree char *title = table->title ? ms_one_line(table->title) : NULL;
    MsTone tone = ms_table_cell(table, 0, 0)->tone;
    MsColour colour =
        tone >= MS_TONE_WARNING ? ms_tone_colour(&canvas->theme, tone) : canvas->theme.curves[0];

    if (title)
        ms_canvas_write(canvas, &(MsLabel){title, MS_TEXT_STRONG, x, y - TITLE_HEIGHT + 2,
                                           .max_width = grid.width, .colour = &colour});
    for (guint row = 0; row < table->rows->len; row++)
        for (guint column = 0; column < table->n_columns; column++)
            draw_cell(
                table, row, column, canvas,
                (MsRect){column ? x + place.heading_width + (column - 1) * place.cell_width : x,
                         y + row * ROW_HEIGHT, column ? place.cell_width : place.heading_width,
                         ROW_HEIGHT});
}

/* Writes across the top of `bounds`, and takes that off. One that has a tone gets a mark in it. */
static void draw_line(const MsBlock *block, MsTextStyle style, MsCanvas *canvas, MsRect *bounds)
{
    gboolean is_marked = block->lead && block->tone != MS_TONE_PLAIN;
    g_autofree char *joined = ms_join_all(": ", (const char *[]){block->lead, block->text}, 2);
    g_autofree char *text = ms_one_line(joined);
    MsColour colour = ms_tone_colour(&canvas->theme, block->tone);
    double indent = is_marked ? MARK_INDENT : 0;
    MsLabel label = {text,
                     style,
                     bounds->x + indent,
                     bounds->y,
                     .max_width = bounds->width - indent,
                     .max_lines = MOST_LINES,
                     .colour = block->tone >= MS_TONE_WARNING ? &colour : NULL};

    if (is_marked)
        ms_canvas_draw_dot(canvas, bounds->x, bounds->y, style, colour);
    ms_rect_cut_top(bounds, ceil(ms_canvas_write(canvas, &label).height) + LINE_GAP);
}

static void draw_headline(const MsBlock *block, MsCanvas *canvas, MsRect *bounds)
{
    g_autofree char *text = ms_one_line(block->text);
    MsLabel label = {text,
                     MS_TEXT_TITLE,
                     bounds->x + MS_BADGE_INDENT,
                     .anchor_y = 0.5,
                     .max_width = bounds->width - MS_BADGE_INDENT,
                     .max_lines = MOST_LINES};
    double height = MAX(ceil(ms_canvas_measure(canvas, &label).height), MS_BADGE_SIZE);

    label.y = bounds->y + height / 2;
    ms_canvas_write(canvas, &label);
    ms_canvas_draw_badge(canvas, block->tone, bounds->x, label.y);
    ms_rect_cut_top(bounds, height + 3 * LINE_GAP);
}

/* Anything better than a warning keeps its place among its like. */
static MsTone urgency(MsTone tone)
{
    return MAX(tone, MS_TONE_GOOD);
}

/* The most urgent come first, and a fault is never left out. */
static void draw_lines(const GArray *blocks, guint first, MsTextStyle style, MsCanvas *canvas,
                       MsRect *bounds)
{
    guint count = blocks->len - first, drawn = 0;
    guint most = count > MOST_BLOCKS ? MOST_BLOCKS - 1 : count;

    for (MsTone tone = MS_TONE_BAD; tone >= MS_TONE_GOOD; tone--) {
        for (guint i = first; i < blocks->len && (drawn < most || tone == MS_TONE_BAD); i++) {
            const MsBlock *block = &g_array_index(blocks, MsBlock, i);

            if (urgency(block->tone) != tone)
                continue;
            draw_line(block, style, canvas, bounds);
            drawn++;
        }
    }
    if (drawn < count)
        ms_canvas_write_at_top(canvas, (MsLabel){.text = ms_format_rest(count - drawn).text},
                               LINE_GAP, bounds);
    ms_rect_cut_top(bounds, count > 0 ? TABLE_GAP : 0);
}

/* The tables of the host, of one GPU or of like ones: one with a title, and those without that
 * follow it. */
typedef struct {
    const MsBlock *first;
    guint n_tables;
    MsTone tone; /* the most urgent of its cells' */
} Group;

static int put_urgent_first(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    return (int)((const Group *)b)->tone - (int)((const Group *)a)->tone;
}

/* The host's, and then those that need a look. */
static GArray *rank_groups(const MsReport *brief)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(Group));

    MS_EACH (MsBlock, block, brief->sections[MS_SECTION_FIGURES]) {
        Group *group;

        if (block->table->title || groups->len == 0)
            g_array_append_vals(groups, &(Group){block, 0, groups->len ? MS_TONE_GOOD : MS_N_TONES},
                                1);
        group = &g_array_index(groups, Group, groups->len - 1);
        group->n_tables++;
        MS_EACH_IN (const GArray, row, block->table->rows)
            MS_EACH (MsCell, cell, row)
                group->tone = MAX(group->tone, cell->tone);
    }
    g_array_sort_with_data(groups, put_urgent_first, NULL);
    return groups;
}

static guint count_gpus_of_last(const GArray *groups, guint n_groups)
{
    guint count = 0;

    for (guint i = groups->len - n_groups; i < groups->len; i++)
        count += MAX(g_array_index(groups, Group, i).first->table->n_cards, 1);
    return count;
}

static void draw_grid(const MsReport *brief, guint n_left_out, MsCanvas *canvas, MsRect *bounds)
{
    g_autoptr(GArray) groups = rank_groups(brief);
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_autofree Place *places = g_new0(Place, brief->sections[MS_SECTION_FIGURES]->len);
    guint n_gpus = count_gpus_of_last(groups, n_left_out);
    g_autofree char *rest = g_strdup_printf(
        ngettext("The figures of %u more GPU are left out; a report or a taller picture has them.",
                 "The figures of %u more GPUs are left out; a report or a taller picture has them.",
                 n_gpus),
        n_gpus);
    double height;

    g_array_set_size(groups, groups->len - n_left_out);
    MS_EACH (Group, group, groups)
        for (guint i = 0; i < group->n_tables; i++)
            g_ptr_array_add(tables, group->first[i].table);
    height = lay_out(tables, bounds->width,
                     ms_brief_is_of_change(brief) ? for_changes : for_figures, places);
    for (guint i = 0; i < tables->len; i++)
        draw_table(tables->pdata[i], canvas, *bounds, places[i]);
    ms_rect_cut_top(bounds, height);
    if (n_left_out > 0)
        draw_line(&(MsBlock){.text = rest}, MS_TEXT_BODY, canvas, bounds);
}

gboolean ms_brief_is_of_change(const MsReport *brief)
{
    return g_array_index(brief->sections[MS_SECTION_PLOTS], MsBlock, 0).earlier != NULL;
}

void ms_brief_draw(const MsReport *brief, guint n_left_out, MsCanvas *canvas, MsRect *bounds)
{
    const GArray *verdict = brief->sections[MS_SECTION_VERDICT];
    gboolean has_headline = ms_report_leads_with_headline(brief);

    if (has_headline)
        draw_headline(&g_array_index(verdict, MsBlock, 0), canvas, bounds);
    draw_lines(verdict, has_headline ? 1 : 0, MS_TEXT_BODY, canvas, bounds);
    draw_grid(brief, n_left_out, canvas, bounds);
    draw_lines(brief->sections[MS_SECTION_NOTES], 0, MS_TEXT_SMALL, canvas, bounds);
}

/* Text wraps, so only drawing tells. */
double ms_brief_fit(const MsReport *brief, MsRect room, double body_pixels, guint *n_left_out)
{
    g_autoptr(MsCanvas) canvas = ms_canvas_new_scratch(body_pixels);
    g_autoptr(GArray) groups = rank_groups(brief);
    MsRect rest;

    for (*n_left_out = 0;; ++*n_left_out) {
        rest = room;
        ms_brief_draw(brief, *n_left_out, canvas, &rest);
        if (rest.height >= 0 || groups->len - *n_left_out <= FEWEST_GROUPS)
            break;
    }
    return rest.y - room.y;
}
