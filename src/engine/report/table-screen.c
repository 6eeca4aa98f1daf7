#include "engine/report/table-screen.h"

#include "engine/base/each.h"
#include "engine/base/wrap.h"

#define COLUMN_GAP 2
#define INDENT 2
/* A cell's text, and two lines of small print. */
#define N_TIERS 3
/* Of the room: text is not squeezed below the first, nor may a name hold more than the second. */
#define LEAST_TEXT_SHARE 0.2
#define MOST_NAME_SHARE 0.42
/* Prose is hard to read in fewer cells. */
#define LEAST_PROSE_WIDTH 30

/* One tier of a cell. */
typedef struct {
    char *text; /* clean; NULL if there is none */
    guint indent;
    gboolean is_apart; /* too wide for any column, so it gets a line to itself */
} Piece;

typedef struct {
    guint natural; /* with nothing wrapped */
    guint least;
    guint width; /* in the block at hand */
} Column;

typedef struct {
    MsScreen *screen;
    const MsTable *table;
    guint indent, room;
    GArray *pieces; /* by row, tier and column */
    Column *columns;
    guint from, to; /* the block at hand has the first column, and these */
} Layout;

static Piece *find_piece(const Layout *self, guint row, guint tier, guint column)
{
    return &g_array_index(self->pieces, Piece,
                          ((gsize)row * N_TIERS + tier) * self->table->n_columns + column);
}

static void clear_piece(gpointer piece)
{
    g_free(((Piece *)piece)->text);
}

static gboolean holds_text(const Layout *self, guint column)
{
    return column < self->table->left_columns;
}

/* The small print above figures breaks at its comma, to keep the table narrow. */
static void split_cell(Layout *self, guint row, guint column)
{
    const MsCell *cell = ms_table_cell(self->table, row, column);
    g_auto(GStrv) details =
        g_strsplit(cell->detail, ", ", row == 0 && !holds_text(self, column) ? N_TIERS - 1 : 1);

    for (guint tier = 0; tier <= g_strv_length(details); tier++) {
        const char *text = tier == 0 ? cell->text : details[tier - 1];

        if (*text)
            *find_piece(self, row, tier, column) =
                (Piece){ms_screen_clean(self->screen, text),
                        .indent = tier > 0 && column == 0 ? INDENT : 0};
    }
}

/* Names, each with its description. */
static gboolean is_glossary(const Layout *self)
{
    return self->table->n_columns == 2 && holds_text(self, 1);
}

static guint find_least_text_width(const Layout *self, guint column)
{
    if (column > 0 && is_glossary(self))
        return MIN(LEAST_PROSE_WIDTH, ms_screen_room(self->screen, self->indent + COLUMN_GAP));
    return (guint)(self->room * LEAST_TEXT_SHARE);
}

/* Text and headings wrap, but no figure does. Nor does a row's name, whose end would come after the
 * rest of its row. */
static void measure_column(Layout *self, guint index, guint most_unbroken)
{
    Column column = {0};

    for (guint line = 0; line < self->table->rows->len * N_TIERS; line++) {
        Piece *piece = find_piece(self, line / N_TIERS, line % N_TIERS, index);
        guint whole = piece->text ? piece->indent + ms_count_cells(piece->text, -1) : 0;
        gboolean is_name = index == 0 && line % N_TIERS == 0 && self->table->n_columns > 1 &&
                           (line > 0 || is_glossary(self));
        guint unbroken = whole > column.least && !is_name && (line == 0 || holds_text(self, index))
                             ? ms_count_unbroken_cells(piece->text) + piece->indent
                             : whole;

        piece->is_apart = unbroken > most_unbroken;
        if (piece->is_apart)
            continue;
        column.natural = MAX(column.natural, whole);
        column.least = MAX(column.least, unbroken);
    }
    if (holds_text(self, index))
        column.least = CLAMP(find_least_text_width(self, index), column.least, column.natural);
    self->columns[index] = column;
}

/* Whether the first column and those from `from` up to `to` can share a block. */
static gboolean can_fit(const Layout *self, guint from, guint to)
{
    guint width = self->columns[0].least;

    for (guint column = from; column < to; column++)
        width += COLUMN_GAP + self->columns[column].least;
    return width <= self->room;
}

/* What the other columns leave, unless that is so little that they had better part into blocks. */
static guint find_widest_name(const Layout *self)
{
    guint used = 0, left;

    for (guint column = 1; column < self->table->n_columns; column++)
        used += COLUMN_GAP + self->columns[column].least;
    left = self->room - MIN(used, self->room);
    return is_glossary(self) || left >= find_least_text_width(self, 0)
               ? left
               : (guint)(self->room * MOST_NAME_SHARE);
}

static void measure_columns(Layout *self)
{
    guint count = self->table->n_columns;

    for (guint column = 0; column < count; column++)
        measure_column(self, column, G_MAXUINT);
    if (can_fit(self, 1, count))
        return;
    measure_column(self, 0, find_widest_name(self));
    for (guint column = 1; column < count; column++)
        measure_column(
            self, column,
            ms_screen_room(self->screen, self->indent + self->columns[0].least + COLUMN_GAP));
}

static guint end_fullest_block(const Layout *self, guint from)
{
    guint to = from + 1;

    while (to < self->table->n_columns && can_fit(self, from, to + 1))
        to++;
    return to;
}

static guint count_blocks(const Layout *self, guint from)
{
    guint count = 0;

    for (; from < self->table->n_columns; from = end_fullest_block(self, from))
        count++;
    return count;
}

/* The blocks are as few as can be. They part between words and figures, or else evenly. */
static guint end_block(const Layout *self, guint from)
{
    guint count = count_blocks(self, from), words_end = self->table->left_columns, to;

    if (count <= 1)
        return self->table->n_columns;
    if (words_end > from + 1 && words_end <= end_fullest_block(self, from) &&
        count_blocks(self, words_end) < count)
        return words_end;
    to = from + (self->table->n_columns - from + count - 1) / count;
    to = MIN(to, end_fullest_block(self, from));
    while (count_blocks(self, to) >= count)
        to++;
    return to;
}

static guint next_column(const Layout *self, guint column)
{
    return column == 0 ? self->from : column + 1;
}

static guint count_lacking(const Column *column)
{
    return column->natural - column->width;
}

/* Spare room goes first to the columns that need least of it to be unwrapped. */
static void share_room(Layout *self)
{
    int spare = (int)self->room;

    for (guint column = 0; column < self->to; column = next_column(self, column)) {
        self->columns[column].width = self->columns[column].least;
        spare -= (int)self->columns[column].least + (column > 0 ? COLUMN_GAP : 0);
    }
    while (spare > 0) {
        Column *chosen = NULL;
        guint gift;

        for (guint column = 0; column < self->to; column = next_column(self, column)) {
            Column *each = &self->columns[column];

            if (count_lacking(each) > 0 &&
                (holds_text(self, column) || count_lacking(each) <= (guint)spare) &&
                (!chosen || count_lacking(each) < count_lacking(chosen)))
                chosen = each;
        }
        if (!chosen)
            return;
        gift = MIN(count_lacking(chosen), (guint)spare);
        chosen->width += gift;
        spare -= (int)gift;
    }
}

/* NULL if the block shows nothing there. Only the first has the small print under a row's name. */
static const Piece *find_shown(const Layout *self, guint row, guint tier, guint column)
{
    const Piece *piece = find_piece(self, row, tier, column);

    return piece->text && (column > 0 || tier == 0 || self->from == 1) ? piece : NULL;
}

static MsTone find_tone(const Layout *self, guint row, guint tier, guint column)
{
    return tier == 0 ? ms_table_cell(self->table, row, column)->tone : MS_TONE_PLAIN;
}

static void add_paragraph(const Layout *self, guint indent, const char *text, MsTone tone)
{
    g_autofree char *start = g_strnfill(self->indent + indent, ' ');

    ms_screen_add(self->screen, (MsParagraph){start, .marked = text, .tone = tone});
}

static void add_if_apart(const Layout *self, guint row, guint tier, guint column)
{
    const Piece *piece = find_shown(self, row, tier, column);

    if (piece && piece->is_apart)
        add_paragraph(self, column > 0 ? INDENT : piece->indent, piece->text,
                      find_tone(self, row, tier, column));
}

/* A name hangs, so that its second line does not pass for another row. */
static guint find_indent(const Layout *self, const Piece *piece, guint column, guint line)
{
    gboolean can_hang = column == 0 && line > 0 &&
                        ms_count_unbroken_cells(piece->text) + INDENT <= self->columns[0].width;

    return can_hang ? INDENT : piece->indent;
}

/* `wrapped` has the MsLineSpans of each column, or NULL. */
static void add_line(const Layout *self, guint row, guint tier, GArray **wrapped, guint line)
{
    guint written = 0, left = self->indent;

    for (guint column = 0; column < self->to; column = next_column(self, column)) {
        const Piece *piece = find_piece(self, row, tier, column);
        guint width = self->columns[column].width;

        if (wrapped[column] && line < wrapped[column]->len) {
            MsLineSpan span = g_array_index(wrapped[column], MsLineSpan, line);
            guint cells = ms_count_cells(piece->text + span.start, (gssize)(span.end - span.start));
            guint start = left + (holds_text(self, column) ? find_indent(self, piece, column, line)
                                                           : width - MIN(cells, width));

            ms_screen_put(self->screen, MAX(start, written) - written, piece->text + span.start,
                          span.end - span.start, find_tone(self, row, tier, column));
            written = MAX(start, written) + cells;
        }
        left += width + COLUMN_GAP;
    }
    ms_screen_end_line(self->screen);
}

static void add_tier(const Layout *self, guint row, guint tier)
{
    g_autofree GArray **wrapped = g_new0(GArray *, self->to);
    guint n_lines = 0;

    add_if_apart(self, row, tier, 0);
    for (guint column = 0; column < self->to; column = next_column(self, column)) {
        const Piece *piece = find_shown(self, row, tier, column);
        guint width = self->columns[column].width;

        if (!piece || piece->is_apart)
            continue;
        wrapped[column] = ms_wrap(piece->text, width - piece->indent,
                                  width - find_indent(self, piece, column, 1));
        n_lines = MAX(n_lines, wrapped[column]->len);
    }
    for (guint line = 0; line < n_lines; line++)
        add_line(self, row, tier, wrapped, line);
    for (guint column = 0; column < self->to; column = next_column(self, column)) {
        g_clear_pointer(&wrapped[column], g_array_unref);
        if (column > 0)
            add_if_apart(self, row, tier, column);
    }
}

static gboolean has_news(const Layout *self, guint row)
{
    for (guint column = self->from; column < self->to; column++)
        if (find_piece(self, row, 0, column)->text)
            return TRUE;
    return self->from == 1;
}

/* A row without cells parts the others into groups. */
static void add_row(const Layout *self, guint row)
{
    const GPtrArray *notes = self->from == 1 ? ms_table_notes(self->table, row) : NULL;

    if (((const GArray *)self->table->rows->pdata[row])->len == 0)
        ms_screen_add_gap(self->screen);
    for (guint tier = 0; tier < N_TIERS && has_news(self, row); tier++)
        add_tier(self, row, tier);
    for (guint i = 0; notes && i < notes->len; i++) {
        g_autofree char *text = ms_table_note_text(notes->pdata[i]);

        add_paragraph(self, INDENT, text, MS_TONE_PLAIN);
    }
}

static void add_blocks(Layout *self)
{
    self->from = 1;
    do {
        if (self->from > 1)
            ms_screen_add_gap(self->screen);
        self->to = end_block(self, self->from);
        share_room(self);
        for (guint row = 0; row < self->table->rows->len; row++)
            add_row(self, row);
        self->from = self->to;
    } while (self->from < self->table->n_columns);
}

void ms_screen_add_table(MsScreen *screen, const MsTable *table, guint indent)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, TRUE, sizeof(Piece));
    g_autofree Column *columns = g_new0(Column, table->n_columns);
    Layout layout = {
        screen, table, indent, ms_screen_room(screen, indent), pieces, .columns = columns};

    ms_screen_add_heading(screen, table->title);
    add_paragraph(&layout, 0, table->remark, MS_TONE_PLAIN);
    if (table->n_columns == 0)
        return;
    g_array_set_clear_func(pieces, clear_piece);
    g_array_set_size(pieces, table->rows->len * N_TIERS * table->n_columns);
    for (guint row = 0; row < table->rows->len; row++)
        for (guint column = 0; column < table->n_columns; column++)
            split_cell(&layout, row, column);
    measure_columns(&layout);
    add_blocks(&layout);
}
