#include "engine/assess/peers.h"

#include "engine/assess/verdict.h"
#include "engine/base/each.h"
#include "engine/base/statistics.h"
#include "engine/base/text.h"
#include "engine/curves/levels.h"
#include "engine/curves/margins.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

/* Turns the median deviation of a normal distribution into its standard deviation. */
#define DEVIATIONS_PER_MEDIAN_DEVIATION 1.4826
/* Normal noise of a known size passes the limit in fewer than one fleet of this many. */
#define FLEETS_PER_FALSE_ALARM 500.0

/* A few machines may agree by chance. Each of these widens their spread, and fades with more. */
#define EXTRA_DEVIATIONS_OF_FEW 4.0
#define LEAST_SPREAD_OF_FEW 0.3

/* Caches follow the clock, which differs between healthy parts by less than this. */
#define LEAST_SPREAD_OF_CACHES 0.2

/* Up to this multiple of its size, the last cache still serves a part of a sweep's accesses. */
#define TIMES_HELPING_CACHE 12

#define MOST_FIGURES_TOLD 3

static const MsPeers no_peers;

static void clear_figure(gpointer figure)
{
    if (((MsPeerFigure *)figure)->peers != &no_peers)
        g_rc_box_release((gpointer)((MsPeerFigure *)figure)->peers);
}

GArray *ms_peer_figures_new(void)
{
    GArray *figures = g_array_new(FALSE, FALSE, sizeof(MsPeerFigure));

    g_array_set_clear_func(figures, clear_figure);
    return figures;
}

char *ms_machine_name_class(const MsMachine *machine)
{
    /* Not the RAM: a machine that has lost a module must stay among its peers. */
    const MsMachine processor = {
        .cpu = machine->cpu, .architecture = machine->architecture, .cores = machine->cores};

    return machine->cpu || machine->architecture ? ms_machine_summary(&processor) : NULL;
}

/* Hypervisors give unlike processors one name, but seldom the same caches. */
const char *ms_machine_spell_model(const MsMachine *machine)
{
    g_autoptr(GString) model = g_string_new(machine->cpu ? machine->cpu : machine->architecture);

    MS_EACH_IN (const MsCache, cache, machine->caches)
        ms_join(model, " ", ms_format_size_exactly(cache->size).text);
    return g_intern_string(model->str);
}

/* Such a rate is higher than that of a sweep which went further, so they are no peers. */
static gboolean may_be_helped_by_cache(const MsKeyFigure *figure)
{
    const GArray *caches = figure->series->marks;

    return figure->level && !figure->is_of_cache && figure->better == MS_BETTER_HIGHER &&
           caches->len > 0 &&
           figure->level->to <
               TIMES_HELPING_CACHE * g_array_index(caches, MsMark, caches->len - 1).x;
}

static MsPeerFigure place_among_peers(const MsKeyFigure *figure)
{
    const MsRun *run = figure->run;
    const MsDevice *device = run->machine->device;
    g_autofree char *processor = ms_machine_name_class(run->machine);
    g_autofree char *hardware =
        processor ? g_strjoin(", ", processor, device ? device->name : NULL, NULL) : NULL;
    g_autofree char *set =
        g_strdup_printf("%s\n%s\n%s\n%s\n%u\n%g\n%d", hardware ? hardware : "",
                        ms_machine_spell_model(run->machine), figure->key, figure->unit,
                        run->method, figure->size, may_be_helped_by_cache(figure));
    MsPeerFigure placed = {*figure,
                           g_intern_string(run->test),
                           g_intern_string(hardware),
                           g_intern_string(set),
                           run->method,
                           MS_STANDING_NOT_JUDGED,
                           &no_peers};

    if (ms_run_find_remark(run, MS_NOTE_BAD_TIMING))
        placed.figure.uncertain = placed.figure.is_in_doubt = TRUE;
    return placed;
}

/* A latency shows it best. The cache ends somewhere before the next size. */
static void add_capacity(GArray *list, MsKeyFigure figure)
{
    const MsLevel *level = figure.level;
    const MsPoint *next = level ? ms_level_find_next_point(figure.series, level) : NULL;
    g_autofree char *key = NULL;
    MsPeerFigure placed;

    if (!next || !figure.is_of_cache || figure.is_in_doubt || figure.better != MS_BETTER_LOWER ||
        !isfinite(level->capacity_margin))
        return;
    key = g_strconcat(figure.key, ".size", NULL);
    figure.key = g_intern_string(key);
    figure.title = ms_level_capacity_title(level->name);
    figure.unit = g_intern_string(ms_unit_bytes.symbol);
    figure.value = level->to;
    figure.margin = level->capacity_margin + log(next->x / level->to);
    figure.better = MS_BETTER_HIGHER;
    placed = place_among_peers(&figure);
    g_array_append_val(list, placed);
}

void ms_peer_figures_add(GArray *list, const GArray *figures)
{
    MS_EACH (MsKeyFigure, figure, figures) {
        MsPeerFigure placed;

        if (figure->better == MS_BETTER_UNKNOWN || figure->value <= 0 ||
            !ms_run_find_test(figure->run) || ms_run_reach(figure->run) != MS_REACH_WHOLE)
            continue;
        placed = place_among_peers(figure);
        g_array_append_val(list, placed);
        add_capacity(list, *figure);
    }
}

/* Where even a halving would pass as usual, a figure within the spread proves nothing. */
gboolean ms_peers_disagree(const MsPeers *peers)
{
    return peers->spread >= G_LN2;
}

/* The more figures there are, the further out the most extreme of them lies by chance. */
static double count_deviations(guint count)
{
    return sqrt(2 * log(FLEETS_PER_FALSE_ALARM * count)) + EXTRA_DEVIATIONS_OF_FEW / (count - 2);
}

/* Only medians go into it, so that bad machines cannot hide by widening it. */
static MsPeers describe_machines(const GPtrArray *figures)
{
    guint count = figures->len;
    g_autofree double *values = g_new(double, count), *margins = g_new(double, count);
    MsPeers peers = {count, .are_enough = count >= MS_LEAST_PEERS};
    const MsPeerFigure *first = figures->pdata[0];
    double deviation;

    for (guint i = 0; i < count; i++) {
        const MsPeerFigure *figure = figures->pdata[i];

        values[i] = figure->figure.value;
        margins[i] = figure->figure.margin;
    }
    peers.median = ms_median(values, count);
    peers.margin = ms_median(margins, count);
    if (!peers.are_enough)
        return peers;
    for (guint i = 0; i < count; i++)
        values[i] = fabs(log(values[i] / peers.median));
    deviation = DEVIATIONS_PER_MEDIAN_DEVIATION * ms_median(values, count);
    peers.spread = fmax(fmax(deviation * count_deviations(count), peers.margin),
                        ms_margins_add_for_many(peers.margin, peers.margin, count - 1));
    peers.allowance = fmax(peers.spread, first->figure.is_of_cache ? LEAST_SPREAD_OF_CACHES : 0);
    peers.allowance = fmax(peers.allowance, LEAST_SPREAD_OF_FEW / (count - 1));
    return peers;
}

static int put_best_first(gconstpointer a, gconstpointer b)
{
    const MsKeyFigure *one = &(*(MsPeerFigure *const *)a)->figure,
                      *other = &(*(MsPeerFigure *const *)b)->figure;
    int order = (one->value > other->value) - (one->value < other->value);

    return one->better == MS_BETTER_LOWER ? order : -order;
}

/* Too few to tell their scatter from, so only the margins count. The standard is the middle of the
 * faster half, so that one bad card of two shows. */
static MsPeers describe_siblings(GPtrArray *figures)
{
    guint count = figures->len;
    MsPeers peers = {count, .are_enough = count >= 2};
    const MsKeyFigure *standard;

    g_ptr_array_sort(figures, put_best_first);
    standard = &((const MsPeerFigure *)figures->pdata[(count - 1) / 4])->figure;
    peers.median = standard->value;
    peers.margin = standard->margin;
    peers.spread = fmax(peers.margin, ms_margins_add_for_many(peers.margin, peers.margin, count));
    peers.allowance = fmax(peers.spread, standard->is_of_cache ? LEAST_SPREAD_OF_CACHES : 0);
    return peers;
}

/* The distance from the median, in one direction, that is within the tolerance or the allowance. */
static double find_allowance(const MsPeers *peers, double tolerance_percent, gboolean is_upwards)
{
    double tolerated_ratio = 1 + (is_upwards ? tolerance_percent : -tolerance_percent) / 100;

    return fmax(peers->allowance, fabs(log(fmax(tolerated_ratio, DBL_MIN))));
}

double ms_peer_figure_limit(const MsPeerFigure *figure, double tolerance_percent)
{
    gboolean is_upwards = figure->figure.better == MS_BETTER_LOWER;
    double allowed = find_allowance(figure->peers, tolerance_percent, is_upwards);
    double limit = figure->peers->median * exp(is_upwards ? allowed : -allowed);

    return is_upwards || tolerance_percent < 100 ? limit : 0;
}

static MsStanding find_standing(const MsPeerFigure *figure, double tolerance_percent)
{
    const MsPeers *peers = figure->peers;
    gboolean is_higher = figure->figure.value > peers->median;
    gboolean is_better = is_higher == (figure->figure.better == MS_BETTER_HIGHER);
    double distance = fabs(log(figure->figure.value / peers->median));
    double allowed = find_allowance(peers, tolerance_percent, is_higher);
    gboolean is_sure =
        distance > figure->figure.margin &&
        (!figure->figure.is_in_doubt || distance > allowed + log(MS_FACTOR_IF_IN_DOUBT));

    if (!peers->are_enough)
        return MS_STANDING_NOT_JUDGED;
    if (distance <= peers->spread)
        return ms_peers_disagree(peers) ? MS_STANDING_NOT_JUDGED : MS_STANDING_USUAL;
    if (is_better || distance <= allowed)
        return !is_sure ? MS_STANDING_USUAL : is_better ? MS_STANDING_FASTER : MS_STANDING_SLOWER;
    /* There are many caches, and other tenants share some, so a doubt about one is not worth a
     * word. */
    if (!is_sure)
        return figure->figure.is_of_cache ? MS_STANDING_NOT_JUDGED : MS_STANDING_IN_DOUBT;
    return MS_STANDING_ODD;
}

static void judge_set(GPtrArray *figures, MsPeerKind kind, double tolerance_percent)
{
    MsPeers peers =
        kind == MS_AMONG_SIBLINGS ? describe_siblings(figures) : describe_machines(figures);
    MsPeers *shared = g_rc_box_dup(sizeof peers, &peers);

    MS_EACH_IN (MsPeerFigure, figure, figures) {
        figure->peers = g_rc_box_acquire(shared);
        figure->standing = find_standing(figure, tolerance_percent);
    }
    g_rc_box_release(shared);
}

GPtrArray *ms_peer_figures_judge(const GPtrArray *lists, MsPeerKind kind, double tolerance_percent)
{
    g_autoptr(GHashTable) sets =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *firsts = g_ptr_array_new();

    MS_EACH_IN (const GArray, list, lists) {
        MS_EACH (MsPeerFigure, figure, list) {
            if (!figure->hardware)
                continue;
            if (!g_hash_table_contains(sets, figure->set)) {
                g_hash_table_insert(sets, (gpointer)figure->set, g_ptr_array_new());
                g_ptr_array_add(firsts, (gpointer)figure);
            }
            g_ptr_array_add(g_hash_table_lookup(sets, figure->set), (gpointer)figure);
        }
    }
    MS_EACH_IN (const MsPeerFigure, first, firsts)
        judge_set(g_hash_table_lookup(sets, first->set), kind, tolerance_percent);
    return firsts;
}

double ms_peer_figure_percent(const MsPeerFigure *figure)
{
    return 100 * (figure->figure.value / figure->peers->median - 1);
}

MsText ms_peer_figure_format_percent(const MsPeerFigure *figure)
{
    double percent = round(ms_peer_figure_percent(figure));
    MsText text;

    g_snprintf(text.text, sizeof text.text, "%c%.0f%%", percent < 0 ? '-' : '+', fabs(percent));
    return text;
}

static int put_furthest_first(gconstpointer a, gconstpointer b)
{
    double first = fabs(ms_peer_figure_percent(*(MsPeerFigure *const *)a));
    double second = fabs(ms_peer_figure_percent(*(MsPeerFigure *const *)b));

    return (first < second) - (first > second);
}

char *ms_peer_figure_format(const MsPeerFigure *figure, double value, double margin)
{
    if (ms_unit_find(figure->figure.unit) == &ms_unit_bytes)
        return g_strdup(ms_format_size(value).text);
    return g_strjoin(" ", ms_format_with_margin(value, margin, "").text, figure->figure.unit, NULL);
}

char *ms_peer_figures_describe(GPtrArray *figures)
{
    GString *text = g_string_new(NULL);
    guint n_told = MIN(figures->len, MOST_FIGURES_TOLD), more = figures->len - n_told;

    g_ptr_array_sort(figures, put_furthest_first);
    for (guint i = 0; i < n_told; i++) {
        const MsPeerFigure *each = figures->pdata[i];
        g_autofree char *own = ms_peer_figure_format(each, each->figure.value, each->figure.margin);
        g_autofree char *usual =
            ms_peer_figure_format(each, each->peers->median, each->peers->margin);

        ms_join(text, " ", each->figure.title);
        g_string_append_printf(text, _(": %s against %s (%s)."), own, usual,
                               ms_peer_figure_format_percent(each).text);
    }
    if (more > 0)
        g_string_append_printf(
            text, ngettext(" So is %u more figure.", " So are %u more figures.", more), more);
    return g_string_free(text, FALSE);
}
