#include "plot/grid-drawing.h"

#include "engine/base/text.h"
#include "engine/report/findings.h"
#include "engine/report/overview-grid.h"
#include "engine/report/overview-notes.h"
#include "plot/run-words.h"

#define TITLE_HEIGHT 26
#define ROW_HEIGHT 40
#define NOTE_HEIGHT 17
#define TABLE_GAP 12
#define MOST_COLUMNS 7
#define KIND_FIGURES 4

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
                     .colour = signal};

    if (row == 0 && column == 0)
        label.colour = &canvas->theme.curves[0];
    if (cell->run) {
        ms_canvas_trace_rounded(canvas,
                                (MsRect){box.x + 2, box.y + 1, box.width - 4, box.height - 3}, 6);
        ms_set_colour(canvas->cr, signal ? *signal : *calm, signal ? 0.14 : 0.1);
        cairo_fill(canvas->cr);
    }
    ms_canvas_write(canvas, &label);
    label.text = cell->detail;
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

        if (ms_overview_is_of_unlike_cores(table))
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

    if (title)
        ms_canvas_write(canvas,
                        &(MsLabel){title, MS_TEXT_STRONG, x, y - TITLE_HEIGHT + 2,
                                   .max_width = grid.width, .colour = &canvas->theme.curves[0]});
    for (guint row = 0; row < table->rows->len; row++)
        for (guint column = 0; column < table->n_columns; column++)
            draw_cell(
                table, row, column, canvas,
                (MsRect){column ? x + place.heading_width + (column - 1) * place.cell_width : x,
                         y + row * ROW_HEIGHT, column ? place.cell_width : place.heading_width,
                         ROW_HEIGHT});
}

static gboolean ends_in_advice(const char *line, const GPtrArray *runs)
{
    static const MsCode codes[] = {MS_NOTE_OTHER_LOAD, MS_NOTE_WIDE_SPREAD};

    for (guint i = 0; i < runs->len; i++) {
        for (gsize j = 0; j < G_N_ELEMENTS(codes); j++) {
            const MsRemark *note = ms_run_find_remark(runs->pdata[i], codes[j]);

            if (note && strstr(note->text, "; ") && g_str_has_suffix(line, note->text))
                return TRUE;
        }
    }
    return FALSE;
}

/* A line for each finding and note, without advice. */
static GStrv list_remarks(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) findings = ms_overview_list_findings(runs);
    g_auto(GStrv) notes = ms_overview_list_notes(runs);
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();

    for (guint i = 0; i < findings->len; i++) {
        g_autofree char *words = ms_finding_describe_briefly(findings->pdata[i]);
        g_autofree char *line = ms_one_line(words);

        g_strv_builder_add(lines, line);
    }
    for (char **note = notes; *note; note++) {
        g_autofree char *line =
            ends_in_advice(*note, runs) ? ms_drop_remedy(*note) : g_strdup(*note);

        g_strv_builder_add(lines, line);
    }
    return g_strv_builder_end(lines);
}

static void draw_tables(const GPtrArray *tables, Shares shares, MsCanvas *canvas, MsRect *bounds)
{
    g_autofree Place *places = g_new0(Place, tables->len);
    double height = lay_out(tables, bounds->width, shares, places);

    for (guint i = 0; i < tables->len; i++)
        draw_table(tables->pdata[i], canvas, *bounds, places[i]);
    ms_rect_cut_top(bounds, height);
}

void ms_grid_draw_changes(const GPtrArray *tables, MsCanvas *canvas, MsRect *bounds)
{
    draw_tables(tables, for_changes, canvas, bounds);
}

void ms_grid_draw(const GPtrArray *runs, MsCanvas *canvas, MsRect *bounds)
{
    g_autoptr(GPtrArray) tables = ms_overview_tabulate(runs);
    g_auto(GStrv) notes = list_remarks(runs);

    draw_tables(tables, for_figures, canvas, bounds);
    for (char **note = notes; *note; note++) {
        ms_canvas_write(
            canvas,
            &(MsLabel){.text = *note, .x = bounds->x, .y = bounds->y, .max_width = bounds->width});
        ms_rect_cut_top(bounds, NOTE_HEIGHT);
    }
    ms_rect_cut_top(bounds, TABLE_GAP);
}

double ms_grid_height(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) tables = ms_overview_tabulate(runs);
    g_auto(GStrv) notes = list_remarks(runs);
    g_autofree Place *places = g_new0(Place, tables->len);

    return lay_out(tables, 1, for_figures, places) + g_strv_length(notes) * NOTE_HEIGHT + TABLE_GAP;
}
