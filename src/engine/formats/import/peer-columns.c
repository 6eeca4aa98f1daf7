#include "engine/formats/import/peer-columns.h"

#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_COLUMNS_LISTED 12

#define FEWEST_CURVE_POINTS 3
#define LEAST_STEP_RATIO 1.4
/* Where the first size beyond an L1 lies, on CPUs and GPUs. */
#define LEAST_PAST_L1_KIB 16
#define MOST_PAST_L1_KIB 1024
/* Counted in MiB, an L3 ends at the same figures, but such a sweep stops sooner. */
#define LONGEST_SWEEP_MIB 4096

typedef struct {
    double size, value;
} Reading;

typedef struct {
    double least, most;
    gboolean has_fractions;
} Range;

double ms_cell_read(const char *cell, char mark)
{
    g_autofree char *number = ms_cell_number(cell);

    return ms_read_number(number, mark);
}

const char *ms_column_first_cell(const MsTextBlock *block, guint column)
{
    for (guint i = 0; i < block->rows->len; i++)
        if (!ms_cell_is_missing(ms_block_cell(block, i, column)))
            return ms_block_cell(block, i, column);
    return "";
}

/* What the column's cells carry after their numbers. */
static const char *unit_in_cells(const MsTextBlock *block, guint column)
{
    for (guint i = 0; i < block->rows->len; i++) {
        const char *cell = ms_block_cell(block, i, column);

        if (*ms_cell_unit(cell) && ms_cell_is_figure(cell))
            return ms_cell_unit(cell);
    }
    return "";
}

static Range find_range(const MsTextBlock *block, guint column, char mark)
{
    Range range = {INFINITY, 0, FALSE};

    for (guint i = 0; i < block->rows->len; i++) {
        double value = ms_cell_read(ms_block_cell(block, i, column), mark);

        if (value > 0)
            range = (Range){MIN(range.least, value), MAX(range.most, value),
                            range.has_fractions || value != floor(value)};
    }
    return range;
}

/* `doubt` is followed by the columns to choose from. */
static gboolean ask_for_column(const MsTextBlock *block, const char *doubt, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);

    for (guint i = 0; i < MIN(block->n_columns, MOST_COLUMNS_LISTED); i++) {
        const char *heading = ms_block_heading(block, i);
        g_autofree char *name = ms_one_line(*heading ? heading : ms_column_first_cell(block, i));
        g_autofree char *entry = g_strdup_printf(_("%u “%s”"), i + 1, name);

        ms_join(list, ", ", entry);
    }
    return ms_fail(error, MS_ERROR_UNCLEAR_TABLE, "%s (%s%s)", doubt, list->str,
                   block->n_columns > MOST_COLUMNS_LISTED ? ", …" : "");
}

static gboolean find_named(const MsTextBlock *block, const char *name, guint *index, GError **error)
{
    g_autofree char *doubt = g_strdup_printf(_("it has no column “%s”"), name);
    guint64 number;
    guint n_alike = 0;

    if (g_ascii_string_to_unsigned(name, 10, 1, block->n_columns, &number, NULL)) {
        *index = (guint)number - 1;
        return TRUE;
    }
    for (guint i = 0; i < block->n_columns; i++) {
        g_autofree char *bare = ms_heading_name(ms_block_heading(block, i));

        if (g_ascii_strcasecmp(name, ms_block_heading(block, i)) == 0) {
            *index = i;
            return TRUE;
        }
        if (g_ascii_strcasecmp(name, bare) == 0 && n_alike++ == 0)
            *index = i;
    }
    return n_alike == 1 || ask_for_column(block, doubt, error);
}

static gboolean holds_sizes(const MsTextBlock *block, guint column)
{
    const char *heading = ms_block_heading(block, column), *unit = unit_in_cells(block, column);

    if (*unit)
        return ms_parse_size_unit(unit).state == MS_UNIT_KNOWN &&
               !ms_heading_has(heading, "strides?|offset");
    return ms_heading_is_size(heading) && ms_cell_is_figure(ms_column_first_cell(block, column));
}

/* Without headings: a size and a value, and then nothing but bare numbers. */
static gboolean could_start_with_sizes(const MsTextBlock *block)
{
    for (guint i = block->first_figure + 2; i < block->n_columns; i++)
        if (!ms_looks_numeric(ms_column_first_cell(block, i)))
            return FALSE;
    return !*unit_in_cells(block, block->first_figure);
}

/* Of several columns of sizes, those that never change are settings. */
static gboolean find_sizes(const MsTextBlock *block, char mark, guint *index, GError **error)
{
    guint n_found = 0, n_changing = 0;

    for (guint i = 0; i < block->n_columns; i++) {
        Range range;

        if (!holds_sizes(block, i))
            continue;
        range = find_range(block, i, mark);
        if (range.least < range.most ? n_changing++ == 0 : n_found == 0)
            *index = i;
        n_found++;
    }
    if (n_found == 0 && !block->headings && !block->has_unmatched_header &&
        could_start_with_sizes(block)) {
        *index = block->first_figure;
        return TRUE;
    }
    return n_found == 1 || n_changing == 1 ||
           ask_for_column(block, _("it is not clear which column holds the sizes"), error);
}

static int compare_sizes(gconstpointer a, gconstpointer b)
{
    double one = ((const Reading *)a)->size, other = ((const Reading *)b)->size;

    return (one > other) - (one < other);
}

/* The first column of figures over the sizes, in their order. The caller owns the Readings. */
static GArray *sketch_curve(const MsTextBlock *block, guint sizes, char mark)
{
    GArray *curve = g_array_new(FALSE, FALSE, sizeof(Reading));
    guint values = block->first_figure;

    while (values < block->n_columns &&
           (values == sizes || ms_heading_is_aside(ms_block_heading(block, values)) ||
            !ms_cell_is_figure(ms_column_first_cell(block, values))))
        values++;
    for (guint i = 0; i < block->rows->len; i++) {
        Reading reading = {ms_cell_read(ms_block_cell(block, i, sizes), mark),
                           ms_cell_read(ms_block_cell(block, i, values), mark)};

        if (reading.size > 0 && reading.value > 0 && isfinite(reading.value))
            g_array_append_val(curve, reading);
    }
    g_array_sort(curve, compare_sizes);
    return curve;
}

/* The index at which the curve leaves its first plateau for good, up or down; 0 if it never does.
 */
static guint find_first_step(const GArray *curve)
{
    const Reading *at = (const Reading *)curve->data;
    double direction = curve->len > 0 && at[curve->len - 1].value < at[0].value ? -1 : 1;
    double best = INFINITY;

    for (guint i = 1; i < curve->len; i++) {
        double here = direction * log(at[i].value);
        double next = direction * log(at[MIN(i + 1, curve->len - 1)].value);

        best = MIN(best, direction * log(at[i - 1].value));
        if (MIN(here, next) - best > log(LEAST_STEP_RATIO))
            return i;
    }
    return 0;
}

/* Chips and Cheese's tools count KiB without saying so, and their users' sheets follow them. */
static gboolean are_evidently_kib(const MsTextBlock *block, guint column, char mark)
{
    Range range = find_range(block, column, mark);
    g_autoptr(GArray) curve = sketch_curve(block, column, mark);
    guint step = find_first_step(curve);
    double past_l1 = step ? g_array_index(curve, Reading, step).size : 0;

    if (block->has_unmatched_header || (block->separator == ' ' && block->headings) ||
        range.least < 1 || range.most > 4 * MS_MIB)
        return FALSE;
    /* Scripts pass bare excerpts of those tools' output, which starts at 2 or 4, with --as. */
    if (!step)
        return !block->headings && !*block->title && (range.least == 2 || range.least == 4) &&
               range.most <= MOST_PAST_L1_KIB;
    return curve->len >= FEWEST_CURVE_POINTS && past_l1 >= LEAST_PAST_L1_KIB &&
           past_l1 <= MOST_PAST_L1_KIB && range.most > LONGEST_SWEEP_MIB;
}

gboolean ms_choose_size_column(const MsTextBlock *block, char mark, const MsHints *hints,
                               MsColumn *column, GError **error)
{
    const char *heading;

    *column = (MsColumn){.overruled = hints->size_unit != NULL};
    if (hints->x_column ? !find_named(block, hints->x_column, &column->index, error)
                        : !find_sizes(block, mark, &column->index, error))
        return FALSE;
    heading = ms_block_heading(block, column->index);
    column->unit =
        hints->size_unit ? ms_parse_size_unit(hints->size_unit) : ms_heading_size_unit(heading);
    if (column->unit.state == MS_UNIT_UNSTATED && *unit_in_cells(block, column->index)) {
        column->unit = (MsStatedUnit){MS_UNIT_KNOWN, .scale = 1}; /* as in 512, 1K, 2K */
    } else if (column->unit.state == MS_UNIT_UNSTATED) {
        gboolean is_usual = g_ascii_strcasecmp(heading, "region") == 0;

        column->assumed = !is_usual;
        if (is_usual || (!hints->x_column && are_evidently_kib(block, column->index, mark)))
            column->unit = (MsStatedUnit){MS_UNIT_KNOWN, .scale = MS_KIB};
    }
    return column->unit.state == MS_UNIT_KNOWN ||
           ms_fail(error, MS_ERROR_UNCLEAR_TABLE,
                   _("it is not clear what unit the sizes in column %u have"), column->index + 1);
}

static MsStatedUnit stated_unit(const MsTextBlock *block, guint column)
{
    const char *in_cells = unit_in_cells(block, column);
    MsStatedUnit unit = ms_heading_value_unit(ms_block_heading(block, column));

    return *in_cells && unit.state != MS_UNIT_KNOWN ? ms_parse_value_unit(in_cells) : unit;
}

static gboolean could_hold_values(const MsTextBlock *block, guint column)
{
    const char *first = ms_column_first_cell(block, column);
    const char *heading = ms_block_heading(block, column);

    return (!*first || ms_cell_is_figure(first) || ms_heading_kind(heading)) &&
           !ms_heading_is_aside(heading) && !holds_sizes(block, column) &&
           (*heading || !block->headings) && !g_str_equal(unit_in_cells(block, column), "%");
}

/* The time that a whole run took is no latency, and beside a bandwidth any time is likely that. */
static MsKind evident_kind(const MsTextBlock *block, guint column, gboolean is_beside_rate)
{
    const char *heading = ms_block_heading(block, column);
    MsStatedUnit unit = stated_unit(block, column);
    MsKind kind = unit.kind ? unit.kind : ms_heading_kind(heading);

    if (unit.state == MS_UNIT_CYCLES)
        return MS_KIND_UNKNOWN;
    if (kind != MS_KIND_LATENCY || ms_heading_has(heading, "latency|latenz|lat"))
        return kind;
    if (is_beside_rate || unit.scale > 1e3 || ms_heading_has(heading, "total") ||
        (unit.scale > 1 && ms_heading_has(heading, "\\pL*time|duration|zeit")))
        return MS_KIND_UNKNOWN;
    return kind;
}

static void add_column(GArray *columns, guint index)
{
    g_array_append_val(columns, ((MsColumn){.index = index}));
}

/* A kind that the user names picks its columns; if there are none, the headings are wrong. */
static void add_evident(const MsTextBlock *block, const GArray *candidates, MsKind as,
                        GArray *columns)
{
    gboolean has_rate = FALSE, has_named = FALSE;

    for (guint i = 0; i < candidates->len; i++)
        has_rate |=
            evident_kind(block, g_array_index(candidates, guint, i), FALSE) == MS_KIND_BANDWIDTH;
    has_rate &= as != MS_KIND_LATENCY;
    for (guint i = 0; as && i < candidates->len; i++)
        has_named |= evident_kind(block, g_array_index(candidates, guint, i), has_rate) == as;
    for (guint i = 0; i < candidates->len; i++) {
        MsKind kind = evident_kind(block, g_array_index(candidates, guint, i), has_rate);

        if (has_named ? kind == as : kind != MS_KIND_UNKNOWN)
            add_column(columns, g_array_index(candidates, guint, i));
    }
}

/* Columns that name no kind: the only one, "Read" and "Write", or a fraction before counts. */
static void add_likely(const MsTextBlock *block, char mark, const GArray *candidates,
                       GArray *columns)
{
    gboolean are_operations = TRUE, are_value_and_counts = !block->headings;

    for (guint i = 0; i < candidates->len; i++) {
        guint index = g_array_index(candidates, guint, i);

        are_operations &= ms_heading_has(ms_block_heading(block, index),
                                         "read|write|copy|scale|add|triad|random|sequential");
        are_value_and_counts &= find_range(block, index, mark).has_fractions == (i == 0);
    }
    for (guint i = 0; i < candidates->len; i++)
        if (are_operations || (i == 0 && (candidates->len == 1 || are_value_and_counts)))
            add_column(columns, g_array_index(candidates, guint, i));
}

/* Whether the figures suit ns or GB/s, and not µs or MB/s. */
static gboolean suits_usual_unit(Range range, MsKind kind)
{
    return kind == MS_KIND_LATENCY ? range.least >= 0.2 && range.least <= 1000 : range.most <= 1000;
}

static gboolean choose_value_unit(const MsTextBlock *block, char mark, const MsHints *hints,
                                  MsColumn *column, GError **error)
{
    MsStatedUnit unit = stated_unit(block, column->index);
    MsStatedUnit in_title = ms_heading_value_unit(block->title);
    MsKind kind = unit.kind ? unit.kind : ms_heading_kind(ms_block_heading(block, column->index));

    kind = hints->as ? hints->as : kind ? kind : ms_heading_kind(block->title);
    if (unit.state == MS_UNIT_UNSTATED &&
        (in_title.kind == kind || in_title.state == MS_UNIT_CYCLES)) {
        unit = in_title;
        column->may_be_bits = ms_heading_may_mean_bits(block->title);
    }
    column->overruled = hints->value_unit || (unit.kind && unit.kind != kind);
    column->may_be_bits =
        !column->overruled &&
        (column->may_be_bits || ms_heading_may_mean_bits(ms_block_heading(block, column->index)) ||
         ms_heading_may_mean_bits(unit_in_cells(block, column->index)));
    column->unit = hints->value_unit ? ms_parse_value_unit(hints->value_unit) : unit;
    if (hints->value_unit || (unit.state == MS_UNIT_KNOWN && !column->overruled))
        return TRUE;
    if (unit.state == MS_UNIT_CYCLES)
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("its values are in cycles; convert them to ns or GB/s"));
    if (!kind)
        return ms_fail(error, MS_ERROR_UNCLEAR_TABLE,
                       _("it does not say whether it holds latency or bandwidth"));
    column->unit = (MsStatedUnit){MS_UNIT_KNOWN, kind, 1};
    column->assumed = !hints->as;
    return column->overruled ||
           (unit.state == MS_UNIT_UNSTATED &&
            (hints->as || suits_usual_unit(find_range(block, column->index, mark), kind))) ||
           ms_fail(error, MS_ERROR_UNCLEAR_TABLE,
                   _("it is not clear what unit the values in column %u have"), column->index + 1);
}

GArray *ms_choose_value_columns(const MsTextBlock *block, char mark, const MsHints *hints,
                                guint size_column, GError **error)
{
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(MsColumn));
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(guint));
    MsKind as = hints->value_unit ? ms_parse_value_unit(hints->value_unit).kind : hints->as;
    guint named = size_column;

    if (hints->value_column && !find_named(block, hints->value_column, &named, error))
        return NULL;
    if (named != size_column)
        add_column(columns, named);
    for (guint i = 0; !hints->value_column && i < block->n_columns; i++)
        if (i != size_column && could_hold_values(block, i))
            g_array_append_val(candidates, i);
    add_evident(block, candidates, as, columns);
    if (columns->len == 0)
        add_likely(block, mark, candidates, columns);
    /* A lone time that is not evidently a latency needs the user's word too. */
    if (columns->len == 0 ||
        (!as && !hints->value_column &&
         stated_unit(block, g_array_index(columns, MsColumn, 0).index).kind &&
         !evident_kind(block, g_array_index(columns, MsColumn, 0).index, FALSE))) {
        ask_for_column(block, _("it is not clear which column holds the latencies or bandwidths"),
                       error);
        return NULL;
    }
    for (guint i = 0; i < columns->len; i++)
        if (!choose_value_unit(block, mark, hints, &g_array_index(columns, MsColumn, i), error))
            return NULL;
    return g_steal_pointer(&columns);
}
