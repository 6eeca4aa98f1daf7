#include "engine/curves/forwarding.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/statistics.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

/* A cell counts as forwarded only if it takes less than this share of a partial overlap. */
#define CLEARLY_FASTER 0.75
#define NEARLY_ALL 0.95

/* In the first four, neither access crosses the boundary. */
typedef enum {
    CASE_SAME_ADDRESS, /* and within the store; some cores take a short cut here */
    CASE_WITHIN,       /* the store holds all that the load wants */
    CASE_PARTLY,
    CASE_APART,
    CASE_WITHIN_ACROSS,
    CASE_PARTLY_ACROSS,
    CASE_STORE_ACROSS,
    CASE_LOAD_ACROSS,
    N_CASES,
} Case;

typedef struct {
    double cycles[MS_FORWARDING_OFFSETS * MS_FORWARDING_OFFSETS];
    guint count;
} Cells;

static Case classify(const MsPoint *cell, MsForwardingSetup setup)
{
    double store_end = cell->x + setup.store_bytes, load_end = cell->y + setup.load_bytes;
    gboolean overlaps = cell->y < store_end && cell->x < load_end;
    gboolean is_within = cell->y >= cell->x && load_end <= store_end;

    if (MAX(store_end, load_end) > MS_FORWARDING_OFFSETS) {
        if (overlaps)
            return is_within ? CASE_WITHIN_ACROSS : CASE_PARTLY_ACROSS;
        return store_end > MS_FORWARDING_OFFSETS ? CASE_STORE_ACROSS : CASE_LOAD_ACROSS;
    }
    if (!overlaps)
        return CASE_APART;
    if (!is_within)
        return CASE_PARTLY;
    return cell->x == cell->y ? CASE_SAME_ADDRESS : CASE_WITHIN;
}

/* Sorts the cells. 0 if there are none. */
static double typical(Cells *cells)
{
    return cells->count > 0 ? ms_median(cells->cycles, cells->count) : 0;
}

/* NULL if there are no cells. */
static MsSummaryFigure *add_case(MsSummary *summary, Cells *cells, const char *key,
                                 const char *title, const char *detail)
{
    MsSummaryFigure *figure;

    if (cells->count == 0)
        return NULL;
    figure = ms_summary_add(summary, key, title, ms_round_significant(typical(cells), 3),
                            N_("cycles"), detail);
    figure->low = cells->cycles[cells->count / 4];
    figure->high = cells->cycles[3 * cells->count / 4];
    return figure;
}

/* A case that lost or gained its name still pairs with the same cells of another run. */
static void pair_as(MsSummaryFigure *figure, const char *subject)
{
    if (figure)
        ms_set_text(&figure->subject, subject);
}

/* Sorts the cells, so that those that beat a failure come first. */
static guint count_forwarded(Cells *cells, double failed_cycles)
{
    guint kept = 0;

    ms_sort_doubles(cells->cycles, cells->count);
    while (kept < cells->count && cells->cycles[kept] < CLEARLY_FASTER * failed_cycles)
        kept++;
    return kept;
}

/* A few fast cells may be luck. */
static gboolean shows_forwarding(Cells *cells, double failed_cycles)
{
    return count_forwarded(cells, failed_cycles) > cells->count / 16;
}

static const char *explain_no_forwarding(double failed_cycles, gboolean at_same_address)
{
    if (failed_cycles == 0)
        return _("A load of one byte never overlaps the store partly, so there is no failure to "
                 "tell forwarding from.");
    if (at_same_address)
        return _("Only a load that starts where the store does is forwarded.");
    return _("A load within the store is no faster than one that overlaps "
             "it partly, so this core forwards both or neither.");
}

static void add_overlaps(MsSummary *summary, Cells *cases)
{
    Cells *same = &cases[CASE_SAME_ADDRESS];
    Cells *within = cases[CASE_WITHIN].count > 0 ? &cases[CASE_WITHIN] : same;
    double failed_cycles = typical(&cases[CASE_PARTLY]);
    guint n_within = within->count, n_forwarded = count_forwarded(within, failed_cycles);
    gboolean is_clear = shows_forwarding(within, failed_cycles);
    gboolean at_same_address = shows_forwarding(same, failed_cycles);
    gboolean fails = is_clear || at_same_address || n_within == 0;

    if (is_clear)
        within->count = n_forwarded;
    if (within != same)
        add_case(summary, same, "same-address", _("Same address"),
                 _("the load starts where the store does"));
    pair_as(add_case(summary, within, is_clear ? "forwarded" : "within-store",
                     is_clear ? _("Forwarded") : _("Within the store"),
                     _("the store holds all that the load wants")),
            "within-store");
    pair_as(add_case(summary, &cases[CASE_PARTLY], fails ? "failed" : "partial-overlap",
                     fails ? _("Failed") : _("Partial overlap"),
                     _("the store holds only a part of it")),
            "partial-overlap");
    if (n_within == 0)
        return;
    if (!is_clear) {
        ms_summary_remark(summary, "%s", explain_no_forwarding(failed_cycles, at_same_address));
        return;
    }
    ms_summary_remark(
        summary,
        _("A load that overlaps the store only partly takes %s times as long as one "
          "that is forwarded."),
        ms_format_number(ms_round_significant(failed_cycles / typical(within), 2)).text);
    if (n_forwarded < NEARLY_ALL * n_within)
        ms_summary_remark(summary, _("Of %u loads within the store, %u are forwarded."), n_within,
                          n_forwarded);
}

void ms_forwarding_summarise(const MsSeries *map, MsForwardingSetup setup, MsSummary *summary)
{
    g_autofree Cells *cases = g_new0(Cells, N_CASES);

    /* Part of a map would give some cases from a few untypical cells. */
    if (map->points->len != G_N_ELEMENTS(cases->cycles))
        return;
    MS_EACH (MsPoint, cell, map->points) {
        Cells *cells = &cases[classify(cell, setup)];

        cells->cycles[cells->count++] = cell->figures[MS_FIGURE_VALUE];
    }
    add_overlaps(summary, cases);
    add_case(summary, &cases[CASE_APART], "independent", _("Independent"),
             _("they do not overlap, so pairs run side by side"));
    add_case(
        summary,
        &cases[setup.load_bytes <= setup.store_bytes ? CASE_WITHIN_ACROSS : CASE_PARTLY_ACROSS],
        "across", setup.ends_at_page ? _("Across a page") : _("Across a line"),
        _("they overlap, and the wider one crosses the boundary"));
    add_case(summary, &cases[CASE_STORE_ACROSS], "split-store", _("Split store"),
             _("no overlap, but the store crosses it"));
    add_case(summary, &cases[CASE_LOAD_ACROSS], "split-load", _("Split load"),
             _("no overlap, but the load crosses it"));
}
