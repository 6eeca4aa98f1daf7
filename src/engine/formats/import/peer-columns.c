#include "engine/formats/import/peer-columns.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_COLUMNS_LISTED 12

/* Every curve has left its L1 by this many KiB, and none by as many bytes. */
#define PAST_ANY_L1 1024
#define LEAST_STEP_RATIO 1.4
/* A curve in MiB has a step there too, but stops sooner. */
#define LONGEST_SWEEP_MIB 4096
/* The sizes of a sweep lie further apart than this, and a tool's rates for one size closer. */
#define LEAST_SWEEP_RATIO 4
/* Figures beyond these are more likely µs or MB/s than ns or GB/s. */
#define LEAST_USUAL_NS 0.2
#define MOST_USUAL_VALUE 1000

typedef struct {
    double size, value;
} Reading;

/* How well a column suits as values. Those of the best rank are read. */
typedef enum {
    RANK_NONE,
    RANK_ASIDE,
    RANK_CYCLES,
    RANK_OTHER_QUANTITY,
    RANK_UNNAMED,
    RANK_OTHER_KIND, /* than the user's, so its heading is wrong */
    RANK_DURATION,   /* a latency only because the user says so */
    RANK_EVIDENT,
} Rank;

G_GNUC_PRINTF(3, 4)
static void doubt(const MsPeerTable *table, guint hints, const char *format, ...)
{
    va_list arguments;

    table->doubts->wanted |= hints;
    va_start(arguments, format);
    if (!table->doubts->first)
        table->doubts->first =
            g_error_new_valist(MS_ERROR, MS_ERROR_UNCLEAR_TABLE, format, arguments);
    va_end(arguments);
}

char *ms_peer_table_list(const MsPeerTable *table, gboolean only_unused)
{
    GString *list = g_string_new(NULL);
    guint count = 0;

    for (const MsColumn *column = table->columns; column < table->end; column++) {
        g_autofree char *name = ms_one_line(
            *column->heading ? column->heading : ms_block_cell(table->block, 0, column->index));

        if ((only_unused && (column->is_used || column->most == 0)) ||
            ++count > MOST_COLUMNS_LISTED)
            continue;
        g_string_append(list, count > 1 ? ", " : "");
        g_string_append_printf(list, _("%u “%s”"), column->index + 1, name);
    }
    g_string_append(list, count > MOST_COLUMNS_LISTED ? ", …" : "");
    return g_string_free(list, FALSE);
}

static void doubt_column(const MsPeerTable *table, guint hints, const char *text)
{
    g_autofree char *list = ms_peer_table_list(table, FALSE);

    doubt(table, hints, "%s (%s)", text, list);
}

static void join_pairs(MsRow *row)
{
    guint kept = 1;

    for (guint i = 1; i + 1 < row->n_cells; i += 2) {
        g_autofree char *whole = row->cells[i], *decimals = row->cells[i + 1];

        row->cells[kept++] = g_strconcat(whole, ".", decimals, NULL);
    }
    row->cells[row->n_cells = kept] = NULL;
}

/* Some tools write "2,1,05" for 1.05 at size 2. That can also be a value and a count. */
static void mend_decimal_commas(const MsPeerTable *table)
{
    MsTextBlock *block = table->block;
    guint whole = block->headings ? g_strv_length(block->headings) : 2, split = 2 * whole - 1;
    gboolean is_sure = FALSE;
    const MsRow *longer = NULL, *odd = NULL;

    if (!ms_cell_is_figure(ms_block_cell(block, 0, 0)) ||
        (!block->headings && block->separator != ','))
        return;
    MS_EACH_IN (const MsRow, row, block->rows) {
        for (guint j = 1; j < row->n_cells; j++)
            if (strpbrk(row->cells[j], ".,") && ms_looks_numeric(row->cells[j]))
                return;
        if (row->n_cells > whole && ms_looks_numeric(row->cells[whole])) {
            longer = longer ? longer : row;
            odd = row->n_cells != split || block->separator != ',' ? row : odd;
            is_sure |= row->cells[2][0] == '0' && row->cells[2][1];
        }
        is_sure |= row->n_cells == whole && !ms_cell_is_missing(row->cells[1]);
    }
    if (longer && !odd && is_sure) {
        MS_EACH_IN (MsRow, row, block->rows)
            if (row->n_cells == split)
                join_pairs(row);
        block->n_columns = whole;
    } else if (longer && !table->hints->value_column) {
        doubt(table, MS_HINT_VALUE_COLUMN,
              _("the extra cells in line %u may be decimals or further columns; "
                "give every column a heading, or write decimal points"),
              (odd ? odd : longer)->line);
    }
}

static void survey_cell(const char *cell, char mark, MsColumn *column)
{
    double value = ms_cell_is_figure(cell) ? ms_read_number(ms_cell_number(cell).text, mark) : NAN;

    if (isnan(value))
        return;
    column->n_figures++;
    column->carried = *column->carried ? column->carried : ms_cell_unit(cell);
    column->has_zero |= value == 0;
    column->has_fractions |= strchr(cell, mark) != NULL;
    column->least = value > 0 ? MIN(column->least, value) : column->least;
    column->most = MAX(column->most, value);
}

static gboolean survey(MsPeerTable *table, GError **error)
{
    const MsTextBlock *block = table->block;
    MsMarks marks = {.separator = block->separator};

    MS_EACH_IN (const MsRow, row, block->rows)
        for (guint i = 0; i < row->n_cells; i++)
            if (ms_cell_is_figure(row->cells[i]))
                ms_marks_observe(&marks, ms_cell_number(row->cells[i]).text, row->line);
    table->mark = ms_marks_decide(&marks, error);
    table->columns = g_new(MsColumn, block->n_columns);
    table->end = table->columns + block->n_columns;
    for (guint i = 0; i < block->n_columns; i++)
        table->columns[i] = (MsColumn){i, ms_block_heading(block, i), "", .least = INFINITY};
    MS_EACH_IN (const MsRow, row, block->rows)
        for (guint i = 0; i < MIN(row->n_cells, block->n_columns); i++)
            survey_cell(row->cells[i], table->mark, &table->columns[i]);
    for (MsColumn *column = table->columns; column < table->end; column++) {
        column->unit = ms_heading_value_unit(column->heading);
        if (*column->carried && column->unit.state != MS_UNIT_KNOWN)
            column->unit = ms_parse_value_unit(column->carried);
        column->kind = column->unit.kind ? column->unit.kind : ms_heading_kind(column->heading);
    }
    return table->mark != 0;
}

/* By its number, its heading, or its heading without the unit if no other has that too. */
static MsColumn *find_named(const MsPeerTable *table, const char *name, GError **error)
{
    g_autofree char *list = ms_peer_table_list(table, FALSE);
    MsColumn *found = NULL;
    guint64 number = 0, n_alike = 0;

    g_ascii_string_to_unsigned(name, 10, 1, table->block->n_columns, &number, NULL);
    for (MsColumn *column = table->columns; column < table->end; column++) {
        g_autofree char *bare = ms_heading_name(column->heading);

        if (column->n_figures == 0)
            continue;
        if (number ? number == column->index + 1 : g_ascii_strcasecmp(name, column->heading) == 0)
            return column;
        if (g_ascii_strcasecmp(name, bare) == 0)
            found = n_alike++ == 0 ? column : NULL;
    }
    if (!found)
        g_set_error(error, MS_ERROR, MS_ERROR_UNCLEAR_TABLE,
                    _("it has no column “%s” with figures (%s)"), name, list);
    return found;
}

static gboolean says_sizes(const MsColumn *column)
{
    if (*column->carried)
        return ms_parse_size_unit(column->carried).state == MS_UNIT_KNOWN &&
               !ms_heading_has(column->heading, "strides?|offset");
    return column->n_figures > 0 && !column->kind && ms_heading_mentions_size(column->heading) &&
           !ms_heading_has(column->heading, "strides?|offset|threads|(work)?group|grid|cycles?");
}

/* The numbers of a matrix's rows are no sizes, and figures with decimals only if they lead. */
static gboolean could_be_sizes(const MsColumn *column)
{
    if (column->most == 0 || (column->has_zero && column->most < column->n_figures))
        return FALSE;
    if (!column->has_fractions)
        return TRUE;
    return !column->kind && !ms_heading_has(column->heading, "\\pL*time|rate") &&
           (column->index == 0 ||
            (!column[-1].n_figures && column->most >= LEAST_SWEEP_RATIO * column->least));
}

/* Tables side by side repeat their headings. `other` may be NULL. */
static gboolean are_twins(const MsColumn *column, const MsColumn *other)
{
    return other && *column->heading && g_ascii_strcasecmp(column->heading, other->heading) == 0;
}

/* Of several columns of sizes, those that never change are settings. `values` may be NULL. */
static MsColumn *choose_sizes(const MsPeerTable *table, const MsColumn *values)
{
    const MsTextBlock *block = table->block;
    const MsHints *hints = table->hints;
    MsColumn *named = NULL, *first = NULL;
    guint n_named = 0, n_changing = 0;
    gboolean is_other;

    for (MsColumn *column = table->columns; column < table->end; column++) {
        if (says_sizes(column) && !are_twins(column, named)) {
            named = (column->least < column->most ? n_changing++ : n_named) == 0 ? column : named;
            n_named++;
        }
        first = !first && column != values && could_be_sizes(column) ? column : first;
    }
    if (n_named == 1 || n_changing == 1 || (!named && !first))
        return named;
    is_other = !named && (first->unit.kind || ms_heading_is_aside(first->heading));
    if (named || is_other || (!hints->as && (block->headings || *block->jumble)))
        doubt_column(table,
                     MS_HINT_X_COLUMN |
                         (named || hints->as || hints->size_unit ? 0 : MS_HINT_SIZE_UNIT),
                     is_other ? _("it has no sizes, or does not say which column holds the sizes")
                              : _("it is not clear which column holds the sizes"));
    return named ? named : first;
}

static gboolean rivals_sizes(const MsPeerTable *table, const MsColumn *column)
{
    return are_twins(column, table->sizes) ||
           (says_sizes(table->sizes) && says_sizes(column) && column->least < column->most);
}

/* Values belong to the nearest sizes on their left, or on their right where sizes come last. Two
 * columns of sizes with no values between them are one table's. */
static MsColumn *find_own_sizes(const MsPeerTable *table, const MsColumn *values)
{
    const MsColumn *last = table->end - 1;
    int step = table->sizes == last || (table->columns->kind && rivals_sizes(table, last)) ? 1 : -1;
    MsColumn *nearest = NULL;

    for (int i = (int)values->index + step; i >= 0 && i <= (int)last->index; i += step) {
        MsColumn *column = &table->columns[i];

        if (column == table->sizes)
            return column;
        if (rivals_sizes(table, column))
            nearest = nearest ? nearest : column;
        else if (nearest && column->n_figures > 0 && !ms_heading_is_aside(column->heading))
            break;
    }
    return nearest ? nearest : table->sizes;
}

/* Under a header, figures need a name. Without one, whole numbers after decimals are counts. */
static gboolean is_aside(const MsPeerTable *table, const MsColumn *column)
{
    const MsColumn *next = table->sizes + 1;

    if (ms_heading_is_aside(column->heading) || says_sizes(column) || *column->carried == '%' ||
        are_twins(column, table->sizes))
        return TRUE;
    if (table->block->headings)
        return !*column->heading && !column->kind;
    return column > next && next->has_fractions && !column->has_fractions;
}

static Rank rank_values(const MsPeerTable *table, const MsColumn *column, MsKind as,
                        gboolean has_rate)
{
    const char *heading = column->heading;

    if (column->most == 0 && !column->kind)
        return RANK_NONE;
    if (is_aside(table, column))
        return RANK_ASIDE;
    if (column->unit.state == MS_UNIT_CYCLES)
        return RANK_CYCLES;
    if (!column->kind)
        return column->unit.state == MS_UNIT_UNCLEAR ? RANK_OTHER_QUANTITY : RANK_UNNAMED;
    /* The time that a whole run took is no latency, and beside a rate any time is likely that. */
    if (column->kind == MS_KIND_LATENCY && !ms_heading_has(heading, "latency|latenz|lat") &&
        (has_rate || column->unit.scale > 1e3 || ms_heading_has(heading, "total") ||
         (column->unit.scale > 1 && ms_heading_has(heading, "\\pL*time|duration|zeit"))))
        return as == MS_KIND_LATENCY ? RANK_DURATION : RANK_OTHER_QUANTITY;
    return as && column->kind != as ? RANK_OTHER_KIND : RANK_EVIDENT;
}

/* Adds the columns of values, or all that they might be. */
static void choose_values(const MsPeerTable *table)
{
    GPtrArray *chosen = table->values;
    const MsHints *hints = table->hints;
    MsKind as = hints->value_unit ? ms_parse_value_unit(hints->value_unit).kind : hints->as;
    gboolean has_rate = FALSE;
    Rank best = RANK_NONE;

    for (MsColumn *column = table->columns; column < table->end; column++)
        has_rate |= column->kind == MS_KIND_BANDWIDTH && !ms_heading_is_aside(column->heading);
    for (MsColumn *column = table->columns; column < table->end; column++) {
        Rank rank = rank_values(table, column, as, has_rate);

        if (column == table->sizes || rank < best ||
            (hints->x_column && find_own_sizes(table, column) != table->sizes))
            continue;
        if (rank > best)
            g_ptr_array_set_size(chosen, 0);
        g_ptr_array_add(chosen, column);
        best = rank;
    }
    if (best > RANK_UNNAMED || (best == RANK_UNNAMED && table->block->headings))
        return;
    if (best == RANK_ASIDE || chosen->len == 0 ||
        (best > RANK_CYCLES && !hints->as &&
         (chosen->len > 1 || (!as && ((MsColumn *)chosen->pdata[0])->kind))))
        doubt_column(table, MS_HINT_VALUE_COLUMN,
                     _("it is not clear which column holds the latencies or bandwidths"));
    else
        g_ptr_array_set_size(chosen, 1);
}

static gboolean choose_value_unit(const MsPeerTable *table, MsColumn *column, GError **error)
{
    const MsHints *hints = table->hints;
    const char *title = table->block->title;
    MsStatedUnit unit = column->unit, in_title = ms_heading_value_unit(title);
    MsKind titled = *table->block->jumble ? MS_KIND_UNKNOWN : ms_heading_kind(title);
    MsKind kind = hints->as ? hints->as : column->kind ? column->kind : titled;
    gboolean is_usual = kind == MS_KIND_LATENCY
                            ? column->least >= LEAST_USUAL_NS && column->least <= MOST_USUAL_VALUE
                            : column->most <= MOST_USUAL_VALUE;

    if (unit.state == MS_UNIT_UNSTATED &&
        ((kind && in_title.kind == kind) || in_title.state == MS_UNIT_CYCLES))
        unit = in_title;
    column->overruled = hints->value_unit || (unit.kind && unit.kind != kind);
    column->unit = hints->value_unit ? ms_parse_value_unit(hints->value_unit)
                                     : (MsStatedUnit){MS_UNIT_KNOWN, kind, .scale = 1};
    if (column->overruled || column->most == 0 ||
        (hints->as && (unit.state == MS_UNIT_UNSTATED || unit.state == MS_UNIT_POSSIBLE)))
        return TRUE;
    if (unit.state == MS_UNIT_CYCLES)
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("its values are in cycles; convert them to ns or GB/s"));
    if (unit.state == MS_UNIT_KNOWN)
        column->unit = unit;
    else if (!kind && unit.state == MS_UNIT_UNSTATED)
        doubt(table, MS_HINT_AS | (is_usual ? 0 : MS_HINT_VALUE_UNIT),
              _("it does not say whether it holds latency or bandwidth"));
    else if (!is_usual || unit.state != MS_UNIT_UNSTATED)
        doubt(table, MS_HINT_VALUE_UNIT,
              _("it is not clear what unit the values in column %u have"), column->index + 1);
    else
        ms_run_remark(table->run, MS_NOTE_UNIT_ASSUMED, "%s",
                      kind == MS_KIND_LATENCY
                          ? _("The file gives its latencies no unit; they were read as ns.")
                          : _("The file gives its bandwidths no unit; they were read as GB/s."));
    if (unit.may_be_bits)
        ms_run_remark(table->run, MS_NOTE_UNIT_ASSUMED,
                      _("The file writes its bandwidths’ unit in small letters; it was read as "
                        "bytes, not bits."));
    return TRUE;
}

/* Chips and Cheese's tools count KiB without saying so, and their users' sheets follow them. */
static gboolean are_evidently_kib(const MsPeerTable *table, const MsColumn *values)
{
    const MsColumn *sizes = values->sizes;
    Reading first = {INFINITY, NAN}, past_l1 = {0, NAN};
    double slowing;

    for (guint i = 0; i < table->block->rows->len; i++) {
        double size = ms_peer_table_read(table, i, sizes) / MS_KIB;
        double value = ms_peer_table_read(table, i, values);

        if (value > 0 && size < first.size)
            first = (Reading){size, value};
        if (value > 0 && size > past_l1.size && size <= PAST_ANY_L1)
            past_l1 = (Reading){size, value};
    }
    slowing = values->unit.kind == MS_KIND_BANDWIDTH ? first.value / past_l1.value
                                                     : past_l1.value / first.value;
    /* A bare excerpt of their output starts at 2 or 4. */
    if (!(slowing > LEAST_STEP_RATIO))
        return !table->block->headings && !*table->block->title &&
               (sizes->least == 2 || sizes->least == 4) && sizes->most <= PAST_ANY_L1;
    /* Microseconds are a link's, which slows within a few bytes. */
    return (says_sizes(sizes) || !table->block->headings) && values->unit.scale < 1e3 &&
           sizes->least >= 1 && sizes->most > LONGEST_SWEEP_MIB && sizes->most <= 4 * MS_MIB;
}

static gboolean may_assume_kib(const MsPeerTable *table, const MsColumn *values, MsUnitState stated)
{
    if (table->hints->as)
        return stated != MS_UNIT_UNCLEAR || !*values->sizes->heading;
    return stated == MS_UNIT_UNSTATED &&
           !(table->doubts->wanted & (MS_HINT_VALUE_COLUMN | MS_HINT_VALUE_UNIT)) &&
           are_evidently_kib(table, values);
}

static void choose_size_unit(const MsPeerTable *table, const MsColumn *values)
{
    const MsHints *hints = table->hints;
    MsColumn *column = values->sizes;
    MsStatedUnit unit =
        hints->size_unit
            ? ms_parse_size_unit(hints->size_unit)
            : ms_heading_size_unit(*column->heading ? column->heading : table->block->jumble);

    column->overruled = hints->size_unit != NULL;
    column->unit = (MsStatedUnit){MS_UNIT_KNOWN, .scale = MS_KIB};
    if (unit.state == MS_UNIT_KNOWN)
        column->unit = unit;
    else if (*column->carried && says_sizes(column))
        column->unit.scale = 1; /* as in 512, 1K, 2K */
    else if (g_ascii_strcasecmp(column->heading, "region") == 0)
        return;
    else if (may_assume_kib(table, values, unit.state))
        ms_run_remark(table->run, MS_NOTE_UNIT_ASSUMED,
                      _("The file gives its sizes no unit; they were read as KiB."));
    else
        doubt(table, MS_HINT_SIZE_UNIT, _("it is not clear what unit the sizes in column %u have"),
              column->index + 1);
}

gboolean ms_peer_table_interpret(MsPeerTable *table, GError **error)
{
    const MsHints *hints = table->hints;
    MsColumn *values = NULL;

    table->values = g_ptr_array_new();
    mend_decimal_commas(table);
    if (!survey(table, error) ||
        (hints->x_column && !(table->sizes = find_named(table, hints->x_column, error))) ||
        (hints->value_column && !(values = find_named(table, hints->value_column, error))))
        return FALSE;
    if (!table->sizes && !(table->sizes = choose_sizes(table, values)))
        return TRUE;
    if (values == table->sizes)
        return ms_fail(error, MS_ERROR_UNCLEAR_TABLE,
                       _("column %u holds the sizes; choose another for the values"),
                       values->index + 1);
    if (values)
        g_ptr_array_add(table->values, values);
    else
        choose_values(table);
    MS_EACH_IN (MsColumn, column, table->values)
        if (!choose_value_unit(table, column, error))
            return FALSE;
    MS_EACH_IN (MsColumn, column, table->values) {
        column->sizes = hints->x_column ? table->sizes : find_own_sizes(table, column);
        /* The first curve of each table speaks for its sizes. */
        if (!column->sizes->is_used)
            choose_size_unit(table, column);
        column->is_used = column->sizes->is_used = TRUE;
    }
    return TRUE;
}

void ms_peer_table_clear(MsPeerTable *table)
{
    g_free(table->columns);
    g_ptr_array_unref(table->values);
}

double ms_peer_table_read(const MsPeerTable *table, guint row, const MsColumn *column)
{
    const char *cell = ms_block_cell(table->block, row, column->index),
               *carried = ms_cell_unit(cell);
    MsStatedUnit unit = !*carried || column->overruled ? column->unit
                        : column->sizes                ? ms_parse_value_unit(carried)
                                                       : ms_parse_size_unit(carried);

    return unit.state == MS_UNIT_KNOWN && unit.kind == column->unit.kind
               ? ms_read_number(ms_cell_number(cell).text, table->mark) * unit.scale
               : NAN;
}
