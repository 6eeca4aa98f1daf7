#include "plot/card.h"

#include "engine/base/each.h"
#include "engine/base/text.h"

#include <math.h>

/* About the width of a forum's column, so that text is then seen at its natural size. */
#define NATURAL_WIDTH 720.0
#define BODY_PIXELS 15
#define MARGIN 24
#define PADDING 14
#define SECTION_GAP 16
#define LINE_GAP 4
#define COLUMN_GAP 18
#define TILE_GAP 8
#define TILE_PADDING 11
#define TILES_ABREAST 4
#define RADIUS 12
#define ROW_BADGE_SCALE 0.58
#define ROW_PADDING 9
#define MOST_LINES 3
#define MOST_COST_SHARE 0.48
#define MOST_NAME_SHARE 0.3

static MsRect inset(MsRect box, double padding)
{
    return (MsRect){box.x + padding, box.y + padding, box.width - 2 * padding,
                    box.height - 2 * padding};
}

static double height_of(MsCanvas *canvas, const MsLabel *label)
{
    return *label->text ? ms_canvas_measure(canvas, label).height : 0;
}

static void write_unless_empty(MsCanvas *canvas, const MsLabel *label)
{
    if (*label->text)
        ms_canvas_write(canvas, label);
}

static MsColour ink_for(const MsTheme *theme, MsTone tone)
{
    return tone == MS_TONE_PLAIN ? theme->text : ms_tone_colour(theme, tone);
}

static void draw_answer(const MsPostcard *card, MsCanvas *canvas, MsRect *bounds)
{
    MsRect inner = inset(*bounds, PADDING);
    MsLabel headline = {card->headline, MS_TEXT_TITLE, inner.x + MS_BADGE_INDENT,
                        .max_width = inner.width - MS_BADGE_INDENT, .max_lines = MOST_LINES + 1};
    MsLabel coverage = headline;
    double upper, lower, height;

    coverage.text = card->coverage;
    coverage.style = MS_TEXT_BODY;
    upper = height_of(canvas, &headline);
    lower = height_of(canvas, &coverage);
    height = MAX(upper + lower, MS_BADGE_SIZE) + 2 * PADDING;
    ms_canvas_fill_rounded(canvas, (MsRect){bounds->x, bounds->y, bounds->width, height}, RADIUS,
                           ms_tone_colour(&canvas->theme, card->tone), 0.11);
    ms_canvas_draw_badge(canvas, card->tone, inner.x, bounds->y + height / 2);
    headline.y = bounds->y + (height - upper - lower) / 2;
    coverage.y = headline.y + upper;
    ms_canvas_write(canvas, &headline);
    write_unless_empty(canvas, &coverage);
    ms_rect_cut_top(bounds, height + (card->findings->rows->len > 0 ? LINE_GAP : SECTION_GAP));
}

static void draw_small_badge(MsCanvas *canvas, MsTone tone, double middle_x, double middle_y)
{
    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, middle_x, middle_y);
    cairo_scale(canvas->cr, ROW_BADGE_SCALE, ROW_BADGE_SCALE);
    ms_canvas_draw_badge(canvas, tone, -MS_BADGE_SIZE / 2.0, 0);
    cairo_restore(canvas->cr);
}

/* Badges and titles line up with those of the answer. */
static void draw_findings(const MsPostcard *card, MsCanvas *canvas, MsRect *bounds)
{
    double left = bounds->x + PADDING + MS_BADGE_INDENT, right = ms_rect_right(*bounds) - PADDING;

    for (guint row = 0; row < card->findings->rows->len; row++) {
        const MsCell *cell = ms_table_cell(card->findings, row, 0);
        MsLabel cost = {cell->detail,
                        MS_TEXT_BODY,
                        right,
                        .anchor_x = 1,
                        .anchor_y = 0.5,
                        .max_width = (right - left) * MOST_COST_SHARE,
                        .max_lines = MOST_LINES,
                        .colour = &canvas->theme.dim_text};
        double taken = *cost.text ? ms_canvas_measure(canvas, &cost).width + COLUMN_GAP : 0;
        MsLabel title = {cell->text,
                         MS_TEXT_STRONG,
                         left,
                         .anchor_y = 0.5,
                         .max_width = right - left - taken,
                         .max_lines = MOST_LINES};
        double height = MAX(height_of(canvas, &title), height_of(canvas, &cost)) + 2 * ROW_PADDING;

        title.y = cost.y = bounds->y + height / 2;
        draw_small_badge(canvas, cell->tone, bounds->x + PADDING + MS_BADGE_SIZE / 2.0, title.y);
        ms_canvas_write(canvas, &title);
        write_unless_empty(canvas, &cost);
        ms_rect_cut_top(bounds, height);
        ms_canvas_rule(canvas, bounds->x, bounds->y, ms_rect_right(*bounds), bounds->y,
                       canvas->theme.grid);
    }
    ms_rect_cut_top(bounds, card->findings->rows->len > 0 ? SECTION_GAP : 0);
}

static double measure_column(const MsTable *table, guint column, MsCanvas *canvas)
{
    double width = 0;

    for (guint row = 0; row < table->rows->len; row++) {
        const MsCell *cell = ms_table_cell(table, row, column);

        width = MAX(width, ms_canvas_text_width(canvas, cell->text, MS_TEXT_STRONG));
        width = MAX(width, ms_canvas_text_width(canvas, cell->detail, MS_TEXT_SMALL));
    }
    return width;
}

/* Both of the card's tables of facts keep to one pair of columns. */
static void draw_facts(const MsPostcard *card, const MsTable *facts, MsCanvas *canvas,
                       MsRect *bounds)
{
    double names =
        MAX(measure_column(card->hardware, 0, canvas), measure_column(card->tested, 0, canvas));

    names = MIN(names, bounds->width * MOST_NAME_SHARE);
    for (guint row = 0; row < facts->rows->len; row++) {
        MsLabel name = {ms_table_cell(facts, row, 0)->text,
                        MS_TEXT_BODY,
                        bounds->x,
                        bounds->y,
                        .max_width = names,
                        .colour = &canvas->theme.dim_text};
        MsLabel value = {ms_table_cell(facts, row, 1)->text,
                         MS_TEXT_BODY,
                         bounds->x + names + COLUMN_GAP,
                         bounds->y,
                         .max_width = bounds->width - names - COLUMN_GAP,
                         .max_lines = MOST_LINES};

        ms_canvas_write(canvas, &name);
        ms_rect_cut_top(bounds, ms_canvas_write(canvas, &value).height + LINE_GAP);
    }
    ms_rect_cut_top(bounds, facts->rows->len > 0 ? SECTION_GAP - LINE_GAP : 0);
}

/* The number in large type, and what follows it in small. Both shrink to fit. */
static void draw_figure(const MsCell *cell, MsCanvas *canvas, MsRect *bounds)
{
    gsize split = cell->margin_start ? cell->margin_start : strlen(cell->text);
    g_autofree char *number = g_strndup(cell->text, split);
    MsColour colour = ink_for(&canvas->theme, cell->tone);
    double height = ms_canvas_line_height(canvas, MS_TEXT_TITLE), usual = canvas->body_pixels;
    double width = ms_canvas_text_width(canvas, number, MS_TEXT_TITLE) +
                   ms_canvas_text_width(canvas, cell->text + split, MS_TEXT_SMALL);
    MsLabel large = {number,           MS_TEXT_TITLE,
                     bounds->x,        bounds->y + height / 2,
                     .anchor_y = 0.5,  .max_width = bounds->width,
                     .colour = &colour};
    MsRect box;
    double baseline;

    canvas->body_pixels *= CLAMP((bounds->width - 2) / MAX(width, 1), 0.6, 1);
    box = ms_canvas_write(canvas, &large);
    baseline = box.y + ms_canvas_baseline(canvas, MS_TEXT_TITLE);
    write_unless_empty(canvas, &(MsLabel){cell->text + split, MS_TEXT_SMALL, ms_rect_right(box),
                                          baseline - ms_canvas_baseline(canvas, MS_TEXT_SMALL),
                                          .max_width = MAX(bounds->width - box.width, 1),
                                          .colour = &canvas->theme.text});
    canvas->body_pixels = usual;
    ms_rect_cut_top(bounds, height);
}

static double measure_small_print(const MsTable *group, guint first, guint column, MsCanvas *canvas,
                                  double width)
{
    double height = 0;

    for (guint row = first; row < MIN(first + TILES_ABREAST, group->rows->len); row++) {
        const MsCell *cell = ms_table_cell(group, row, column);

        height =
            MAX(height, height_of(canvas, &(MsLabel){column ? cell->detail : cell->text,
                                                     .max_width = width, .max_lines = MOST_LINES}));
    }
    return height;
}

/* One line of tiles, from the group's row `first` on. */
static void draw_tiles(const MsTable *group, guint first, MsCanvas *canvas, MsRect *bounds)
{
    guint abreast = CLAMP(group->rows->len, 2, TILES_ABREAST);
    double step = (bounds->width + TILE_GAP) / abreast, room = step - TILE_GAP - 2 * TILE_PADDING;
    double names = measure_small_print(group, first, 0, canvas, room);
    double height = names + ms_canvas_line_height(canvas, MS_TEXT_TITLE) +
                    measure_small_print(group, first, 1, canvas, room) + 2 * TILE_PADDING;

    for (guint row = first; row < MIN(first + TILES_ABREAST, group->rows->len); row++) {
        MsRect tile = {bounds->x + (row - first) * step, bounds->y, step - TILE_GAP, height};
        MsRect inner = inset(tile, TILE_PADDING);
        MsLabel small = {ms_table_cell(group, row, 0)->text,
                         MS_TEXT_SMALL,
                         inner.x,
                         inner.y,
                         .max_width = room,
                         .max_lines = MOST_LINES};

        ms_canvas_fill_rounded(canvas, tile, RADIUS, canvas->theme.curves[0], 0.1);
        ms_canvas_write(canvas, &small);
        ms_rect_cut_top(&inner, names);
        draw_figure(ms_table_cell(group, row, 1), canvas, &inner);
        small.text = ms_table_cell(group, row, 1)->detail;
        small.y = inner.y;
        write_unless_empty(canvas, &small);
    }
    ms_rect_cut_top(bounds, height + TILE_GAP);
}

static void draw_figures(const MsPostcard *card, MsCanvas *canvas, MsRect *bounds)
{
    MS_EACH_IN (const MsTable, group, card->figures) {
        ms_canvas_write_at_top(canvas, (MsLabel){group->title, .style = MS_TEXT_STRONG},
                               LINE_GAP + 2, bounds);
        for (guint first = 0; first < group->rows->len; first += TILES_ABREAST)
            draw_tiles(group, first, canvas, bounds);
        ms_rect_cut_top(bounds, SECTION_GAP - TILE_GAP);
    }
}

static double measure_table(const MsTable *table, MsCanvas *canvas)
{
    double width = -COLUMN_GAP;

    for (guint column = 0; column < table->n_columns; column++)
        width += measure_column(table, column, canvas) + COLUMN_GAP;
    return width;
}

/* `box` has no height; the cell's is returned. */
static double draw_cell(const MsTable *table, guint row, guint column, MsCanvas *canvas, MsRect box)
{
    const MsCell *cell = ms_table_cell(table, row, column);
    gboolean at_left = column < MAX(table->left_columns, 1);
    MsColour colour = ink_for(&canvas->theme, cell->tone);
    MsLabel label = {cell->text,
                     row == 0 || cell->tone >= MS_TONE_GOOD ? MS_TEXT_STRONG : MS_TEXT_BODY,
                     at_left ? box.x : ms_rect_right(box),
                     box.y,
                     at_left ? 0 : 1,
                     .colour = &colour};
    double height = ms_canvas_line_height(canvas, label.style);

    write_unless_empty(canvas, &label);
    label =
        (MsLabel){cell->detail, MS_TEXT_SMALL, label.x, box.y + height, .anchor_x = label.anchor_x};
    write_unless_empty(canvas, &label);
    return height + height_of(canvas, &label);
}

static void draw_table(const MsTable *table, MsCanvas *canvas, MsRect *bounds)
{
    g_autofree double *widths = g_new0(double, table->n_columns + 1);
    double gap = COLUMN_GAP +
                 (bounds->width - measure_table(table, canvas)) / MAX((int)table->n_columns - 1, 1);

    for (guint column = 0; column < table->n_columns; column++)
        widths[column] = measure_column(table, column, canvas);
    for (guint row = 0; row < table->rows->len; row++) {
        MsRect box = {bounds->x, bounds->y + (row > 0 ? ROW_PADDING - 2 : 0), 0, 0};
        double height = 0;

        for (guint column = 0; column < table->n_columns; column++) {
            double own;

            box.width = widths[column];
            own = draw_cell(table, row, column, canvas, box);
            height = MAX(height, own);
            box.x += box.width + gap;
        }
        ms_rect_cut_top(bounds, box.y - bounds->y + height + ROW_PADDING - 2);
        ms_canvas_rule(canvas, bounds->x, bounds->y, ms_rect_right(*bounds), bounds->y,
                       row == 0 ? canvas->theme.axis : canvas->theme.grid);
    }
    ms_rect_cut_top(bounds, table->rows->len > 0 ? SECTION_GAP : 0);
    if (table->remark)
        ms_canvas_write_at_top(canvas, (MsLabel){.text = table->remark}, SECTION_GAP, bounds);
}

/* Takes `gap` off too, unless the text is empty. */
static void draw_line(const char *text, MsTextStyle style, double gap, MsCanvas *canvas,
                      MsRect *bounds)
{
    if (*text)
        ms_canvas_write_at_top(canvas, (MsLabel){text, style, .max_lines = MOST_LINES + 1}, gap,
                               bounds);
}

/* Across the top of `bounds`, which it takes off. */
static void draw_card(const MsPostcard *card, const MsPicture *picture, MsCanvas *canvas,
                      MsRect *bounds)
{
    /* Where nothing was judged, the title leads. */
    gboolean has_verdict = card->tone != MS_TONE_PLAIN;

    draw_line(picture->title ? picture->title : card->title,
              has_verdict ? MS_TEXT_STRONG : MS_TEXT_TITLE, ROW_PADDING, canvas, bounds);
    if (has_verdict) {
        draw_answer(card, canvas, bounds);
    } else {
        draw_line(card->headline, MS_TEXT_BODY, SECTION_GAP, canvas, bounds);
        draw_line(card->coverage, MS_TEXT_BODY, SECTION_GAP, canvas, bounds);
    }
    draw_findings(card, canvas, bounds);
    if (picture->subtitle)
        draw_line(picture->subtitle, MS_TEXT_BODY, SECTION_GAP, canvas, bounds);
    else
        draw_facts(card, card->hardware, canvas, bounds);
    draw_figures(card, canvas, bounds);
    draw_table(card->table, canvas, bounds);
    draw_line(card->legend, MS_TEXT_SMALL, SECTION_GAP, canvas, bounds);
    draw_facts(card, card->tested, canvas, bounds);
    if (!picture->hide_footer)
        draw_line(card->footer, MS_TEXT_SMALL, SECTION_GAP, canvas, bounds);
}

/* With its margins. It is at least `least_width` wide. Text wraps, so only drawing tells. */
static MsRect measure(const MsPicture *picture, double least_width)
{
    const MsPostcard *card = picture->subject;
    MsCanvas *canvas = ms_canvas_new_scratch(BODY_PIXELS);
    double table_width = measure_table(card->table, canvas);
    MsRect rest = {0, 0, ceil(MAX(least_width - 2 * MARGIN, table_width)), 0};

    draw_card(card, picture, canvas, &rest);
    ms_canvas_free(canvas);
    return (MsRect){0, 0, rest.width + 2 * MARGIN, MAX(rest.y - SECTION_GAP, 0) + 2 * MARGIN};
}

/* In a picture of another shape it grows wider, or stands in the middle. */
static void draw_picture(const MsPicture *picture, cairo_t *cr)
{
    MsRect natural = measure(picture, NATURAL_WIDTH);
    double zoom = MIN(picture->width / natural.width, picture->height / natural.height);
    MsRect size = measure(picture, MIN(floor(picture->width / zoom), 2 * NATURAL_WIDTH));
    MsRect bounds;
    g_autoptr(MsCanvas) canvas = NULL;

    size = size.width < natural.width ? natural : size;
    size.x = MAX(picture->width / zoom - size.width, 0) / 2;
    size.y = MAX(picture->height / zoom - size.height, 0) / 2;
    bounds = inset(size, MARGIN);
    canvas = ms_picture_start(picture, cr, zoom, BODY_PIXELS);
    draw_card(picture->subject, picture, canvas, &bounds);
}

GBytes *ms_postcard_render(const MsPostcard *card, const MsOptions *options, MsPictureFormat format,
                           GError **error)
{
    g_autoptr(GPtrArray) no_plots = g_ptr_array_new();
    MsPicture picture = ms_picture_from_options(options, no_plots);

    picture.subject = card;
    if (!ms_picture_check_memory(0, error))
        return NULL;
    if (!picture.has_own_size) {
        MsRect natural = measure(&picture, NATURAL_WIDTH);

        picture.height = (int)ceil(picture.width * natural.height / natural.width);
    }
    return ms_picture_render_with(&picture, draw_picture, format, error);
}
