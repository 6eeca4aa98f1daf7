#include "engine/report/before-after.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/history/store.h"
#include "engine/report/change-sentence.h"
#include "engine/report/results-method.h"

#include <glib/gi18n.h>

/* The ways to name a result, the best first. Each may give NULL. */
static char *name_by_label(const MsResult *result)
{
    return ms_trimmed_or_null(result->label);
}

/* The history's files are named for no reader. */
static char *name_by_file(const MsResult *result)
{
    const char *source = ((const MsRun *)result->runs->pdata[0])->source;

    return source && !ms_store_holds_file(source) ? g_filename_display_basename(source) : NULL;
}

static char *(*const namers[])(const MsResult *) = {name_by_label, name_by_file,
                                                    ms_result_show_date};

static char *name_result(const MsResult *result, gsize first_namer)
{
    char *name = NULL;

    for (gsize i = first_namer; !name && i < G_N_ELEMENTS(namers); i++)
        name = namers[i](result);
    return name;
}

static char *name_several(const GPtrArray *baselines, guint count)
{
    const char *label = ((const MsResult *)baselines->pdata[0])->label;

    for (guint i = 1; i < baselines->len; i++)
        if (!g_str_equal(label, ((const MsResult *)baselines->pdata[i])->label))
            label = "";
    return *label ? g_strdup_printf(_("%s (median of %u)"), label, count)
                  : g_strdup_printf(_("Median of %u"), count);
}

/* By the first way that tells them apart. */
static void name_sides(MsBeforeAfter *change, const MsResult *old, const MsResult *now)
{
    for (gsize i = 0; i < G_N_ELEMENTS(namers); i++) {
        g_autofree char *before = name_result(old, i), *after = name_result(now, i);

        if (before && after && !g_str_equal(before, after)) {
            change->before = ms_one_line(before);
            change->after = ms_one_line(after);
            return;
        }
    }
    change->before = g_strdup(_("Before"));
    change->after = g_strdup(_("After"));
}

gboolean ms_before_after_covers(const MsBeforeAfter *change, const MsPair *pair)
{
    return pair->series && g_ptr_array_find(change->grid->series, pair->series, NULL);
}

static gboolean tells_of_errors(MsBreakage breakage)
{
    return breakage == MS_BREAKAGE_NEW_ERRORS || breakage == MS_BREAKAGE_MORE_ERRORS ||
           breakage == MS_BREAKAGE_NEW_ECC_ERRORS;
}

static MsBesideGrid look_beside_grid(const MsComparison *comparison, const MsBeforeAfter *change,
                                     const MsResult *result, gboolean is_sole_overview)
{
    MsBesideGrid beside = {0};

    MS_EACH (MsPair, pair, comparison->pairs) {
        if (pair->file != change->news->file ||
            !(is_sole_overview || g_ptr_array_find(result->runs, pair->run, NULL)))
            continue;
        if (ms_pair_methods_differ(pair) && !pair->breakage)
            beside.fails_as_strict = comparison->rules.strict;
        else if (!pair->series && tells_of_errors(pair->breakage))
            beside.errors = beside.errors ? MIN(beside.errors, pair->breakage) : pair->breakage;
        else if (!pair->series)
            beside.broken += pair->breakage != MS_BREAKAGE_NONE;
        else if (ms_before_after_covers(change, pair))
            continue;
        else if (ms_pair_is_regression(pair))
            beside.regressed++;
        else
            beside.improved += ms_pair_has_improvement(pair) != FALSE;
    }
    MS_EACH (MsMissing, missing, comparison->missing)
        if (missing->file == change->news->file)
            beside.fails_as_strict = comparison->rules.strict;
    return beside;
}

static MsTone choose_tone(const MsChangeGrid *grid, MsBesideGrid beside, gboolean is_disturbed)
{
    MS_EACH (MsMove, move, grid->moves)
        if (move->figure.shift == MS_SHIFT_WORSE)
            return MS_TONE_BAD;
    if (beside.errors || beside.broken > 0 || beside.regressed > 0 || beside.fails_as_strict)
        return MS_TONE_BAD;
    if (grid->moves->len == 0)
        return MS_TONE_PLAIN;
    return is_disturbed ? MS_TONE_WARNING : MS_TONE_GOOD;
}

static GStrv list_notes(const MsChangeGrid *grid, double tolerance_percent)
{
    g_autoptr(GStrvBuilder) notes = g_strv_builder_new();
    g_autofree char *noise =
        g_strdup_printf(_("≈ marks a change within noise or the tolerance of %s%%."),
                        ms_format_number(tolerance_percent).text);
    g_autofree char *signs = g_strjoin(
        " ", noise,
        grid->has_doubt ? _("? marks a figure that a curve leaves in doubt. Both curves are then "
                            "read over the same sizes, so it can differ from each result’s own.")
                        : NULL,
        NULL);

    MS_EACH (MsMove, move, grid->moves) {
        g_autofree char *words = ms_move_describe(move);
        g_autofree char *note = g_strdup_printf(_("At a size that has no cell: %s."), words);

        if (!move->has_cell)
            g_strv_builder_add(notes, note);
    }
    g_strv_builder_add(notes, signs);
    return g_strv_builder_end(notes);
}

/* The last of those that were paired most, as the others may be cut short or another machine's. */
static const MsResult *choose_baseline(const MsComparison *comparison, const GPtrArray *baselines,
                                       const MsResult *now)
{
    const MsResult *chosen = NULL;
    guint most = 0;

    MS_EACH_IN (const MsResult, baseline, baselines) {
        guint paired = 0;

        MS_EACH (MsPair, pair, comparison->pairs)
            paired += g_ptr_array_find(now->overview, pair->run, NULL) &&
                      g_ptr_array_find(baseline->overview, pair->baseline, NULL);
        if (paired >= most) {
            most = paired;
            chosen = baseline;
        }
    }
    return chosen;
}

static guint count_repeats(const MsComparison *comparison, const MsBeforeAfter *change)
{
    guint most = 0;

    MS_EACH (MsPair, pair, comparison->pairs)
        if (ms_before_after_covers(change, pair))
            most = MAX(most, pair->repeats);
    return most;
}

static gboolean was_disturbed(const MsComparison *comparison, const MsBeforeAfter *change)
{
    MS_EACH (MsPair, pair, comparison->pairs)
        if (ms_before_after_covers(change, pair) && ms_pair_was_disturbed(pair))
            return TRUE;
    return FALSE;
}

static const char *choose_caution(const MsComparison *comparison, const MsBeforeAfter *change)
{
    if (was_disturbed(comparison, change))
        return _("Other programs were busy during one of the measurements and may have caused "
                 "these changes; measure again on an idle machine.");
    return change->has_repeats
               ? NULL
               : _("A single baseline cannot show how much results vary by themselves.");
}

static MsBeforeAfter *compare_overview(const MsComparison *comparison, const GPtrArray *baselines,
                                       const MsFileNews *news, const MsResult *now,
                                       gboolean is_sole_overview)
{
    const MsResult *old = choose_baseline(comparison, baselines, now);
    double tolerance = comparison->rules.tolerance_percent;
    MsBeforeAfter *change = g_new0(MsBeforeAfter, 1);
    MsBesideGrid beside;
    guint repeats;

    change->news = news;
    change->runs = g_ptr_array_ref(now->overview);
    change->earlier = comparison->baselines;
    change->grid = ms_change_grid_new(comparison, old->overview, now->overview);
    repeats = count_repeats(comparison, change);
    change->has_repeats = repeats > 1;
    name_sides(change, old, now);
    if (change->has_repeats) {
        g_autofree char *name = name_several(baselines, repeats);

        g_free(change->before);
        change->before = ms_one_line(name);
    }
    change->title = g_strdup_printf("%s → %s", change->before, change->after);
    beside = look_beside_grid(comparison, change, now, is_sole_overview);
    change->sentence = ms_sum_up_changes(change->grid, beside, tolerance);
    change->caution = change->grid->moves->len > 0 ? choose_caution(comparison, change) : NULL;
    change->tone = choose_tone(change->grid, beside, was_disturbed(comparison, change));
    change->notes = list_notes(change->grid, tolerance);
    return change;
}

static void free_before_after(gpointer data)
{
    MsBeforeAfter *change = data;

    g_ptr_array_unref(change->runs);
    g_free(change->before);
    g_free(change->after);
    g_free(change->title);
    g_free(change->sentence);
    ms_change_grid_free(change->grid);
    g_strfreev(change->notes);
    g_free(change);
}

/* The MsResults that fill a grid. */
static GPtrArray *list_overviews(const GPtrArray *runs)
{
    GPtrArray *results = ms_results_from_runs(runs);

    for (guint i = results->len; i > 0; i--)
        if (((const MsResult *)results->pdata[i - 1])->overview->len == 0)
            g_ptr_array_remove_index(results, i - 1);
    return results;
}

GPtrArray *ms_list_before_after(const MsComparison *comparison)
{
    GPtrArray *changes = g_ptr_array_new_with_free_func(free_before_after);
    g_autoptr(GPtrArray) baselines = list_overviews(comparison->baselines);

    MS_EACH (MsFileNews, news, comparison->news) {
        g_autoptr(GPtrArray) overviews = list_overviews(news->runs);

        for (guint i = 0; baselines->len > 0 && i < overviews->len; i++)
            g_ptr_array_add(changes, compare_overview(comparison, baselines, news,
                                                      overviews->pdata[i], overviews->len == 1));
    }
    return changes;
}

char *ms_machine_change_describe(const MsMachineChange *change)
{
    const char *subject = change->slot ? change->slot : change->device;
    g_autoptr(GString) text = g_string_new(_(change->title));

    if (subject)
        g_string_append_printf(text, " (%s)", subject);
    if (change->old_shown && change->new_shown)
        g_string_append_printf(text, ": %s → %s", change->old_shown, change->new_shown);
    else
        g_string_append_printf(text, ": %s", change->old ? change->old_shown : change->new_shown);
    return ms_one_line(text->str);
}
