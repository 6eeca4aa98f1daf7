#include "engine/report/before-after.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/history/store.h"
#include "engine/report/results-method.h"
#include "engine/report/verdict.h"

#include <glib/gi18n.h>

#define MOST_NAMED 3
/* Percent. Of margins that hide more, it would mislead to say that nothing changed. */
#define MOST_HIDDEN_BY_NOISE 5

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

static char *name_by_date(const MsResult *result)
{
    return ms_run_show_date(result->runs->pdata[0]);
}

static char *(*const namers[])(const MsResult *) = {name_by_label, name_by_file, name_by_date};

static char *name_result(const MsResult *result, gsize first_namer)
{
    char *name = NULL;

    for (gsize i = first_namer; !name && i < G_N_ELEMENTS(namers); i++)
        name = namers[i](result);
    return name;
}

static char *name_several(const MsBeforeAfter *change)
{
    const char *label = change->old->result.label;

    MS_EACH_IN (const MsAssessment, each, change->comparison->assessments)
        if (each->result.overview->len > 0 && !g_str_equal(label, each->result.label))
            label = "";
    return *label ? g_strdup_printf(_("%s (median of %u)"), label, change->repeats)
                  : g_strdup_printf(_("Median of %u"), change->repeats);
}

/* By the first way that tells them apart. */
char *ms_before_after_title(const MsBeforeAfter *change)
{
    g_autofree char *several = change->repeats > 1 ? name_several(change) : NULL;

    for (gsize i = 0; i < G_N_ELEMENTS(namers); i++) {
        g_autofree char *before = name_result(&change->old->result, i);
        g_autofree char *after = name_result(&change->now->result, i);

        if (before && after && !g_str_equal(before, after))
            return g_strjoin(" → ", several ? several : before, after, NULL);
    }
    return g_strjoin(" → ", several ? several : _("Before"), _("After"), NULL);
}

/* "RAM latency fell 9%" */
static char *describe_move(const MsMove *move)
{
    const MsDevice *device = move->run->machine->device;
    g_autofree char *gpu = device ? ms_name_gpu((int)device->index, device) : NULL;
    g_autofree char *subject =
        gpu ? g_strdup_printf(_("%s of %s"), move->title, gpu) : g_strdup(move->title);

    return g_strdup_printf(move->figure.new < move->figure.old ? _("%s fell %s") : _("%s rose %s"),
                           subject,
                           ms_format_percent_change(move->figure.old, move->figure.new).text);
}

char *ms_moves_describe(GArray *moves)
{
    g_autoptr(GArray) largest = g_array_copy(moves);
    g_autoptr(GString) list = g_string_new(NULL);
    guint better = 0;

    ms_moves_keep_largest(largest, MOST_NAMED);
    for (guint i = 0; i < largest->len; i++) {
        g_autofree char *words = describe_move(&g_array_index(largest, MsMove, i));

        ms_join(list, i + 1 == largest->len ? _(" and ") : ", ", words);
    }
    MS_EACH (MsMove, move, moves)
        better += move->figure.shift == MS_SHIFT_BETTER;
    if (moves->len <= MOST_NAMED)
        return g_strdup(list->str);
    if (better == moves->len)
        return g_strdup_printf(_("%u figures got better, above all: %s"), better, list->str);
    if (better == 0)
        return g_strdup_printf(_("%u figures got worse, above all: %s"), moves->len, list->str);
    return g_strdup_printf(_("%u figures changed, %u for the better and %u for the worse: %s"),
                           moves->len, better, moves->len - better, list->str);
}

/* `format` takes the count. Nothing is said of none. */
static void join_count(GString *sentence, const char *format, guint count)
{
    g_autofree char *clause = g_strdup_printf(format, count);

    if (count > 0)
        ms_join(sentence, "; ", clause);
}

void ms_join_left_out(GString *sentence, guint count)
{
    join_count(
        sentence,
        ngettext("%u figure could not be compared", "%u figures could not be compared", count),
        count);
}

char *ms_describe_calm(double hidden_percent, gboolean is_alone)
{
    if (hidden_percent <= MOST_HIDDEN_BY_NOISE)
        return g_strdup(is_alone ? _("Nothing changed beyond noise")
                                 : _("nothing else changed beyond noise"));
    return g_strdup_printf(is_alone ? _("No change larger than %s is visible")
                                    : _("no other change larger than %s is visible"),
                           ms_format_hidden_percent(hidden_percent).text);
}

char *ms_before_after_sum_up(const MsBeforeAfter *change, const MsGrid *grid)
{
    g_autofree char *moves = ms_moves_describe(change->moves);
    g_autofree char *health = ms_assessment_sum_up(change->now);
    GString *sentence = g_string_new(change->errors ? _(ms_breakages[change->errors].title) : NULL);

    join_count(sentence, ngettext("%u run went wrong", "%u runs went wrong", change->broken),
               change->broken);
    if (change->now->state >= MS_STATE_ATTENTION)
        ms_join(sentence, "; ", health);
    if (change->has_shrunk)
        ms_join(sentence, "; ", _("RAM or a socket is missing"));
    MS_EACH_IN (const MsPartState, gpu, change->lost) {
        ms_join(sentence, "; ", "");
        g_string_append_printf(sentence, _("%s is missing"), gpu->name);
    }
    if (*moves)
        ms_join(sentence, "; ", moves);
    if (grid->judged > 0 && change->moves->len <= MOST_NAMED) {
        g_autofree char *calm = ms_describe_calm(grid->hidden_percent, sentence->len == 0);

        ms_join(sentence, "; ", calm);
    }
    ms_join_left_out(sentence, grid->left_out);
    if (sentence->len == 0)
        g_string_append(sentence, _("No figure could be compared"));
    if (change->fails_as_strict)
        ms_join(sentence, "; ", _("the strict comparison fails"));
    return g_string_free(g_string_append_c(sentence, '.'), FALSE);
}

const char *ms_before_after_caution(const MsBeforeAfter *change)
{
    if (change->moves->len > 0 && change->was_disturbed)
        return _("Other programs were busy during one of the measurements and may have caused "
                 "these changes.");
    return NULL;
}

void ms_before_after_add_notes(MsReport *report, MsSection section, const MsBeforeAfter *change,
                               const MsGrid *grid)
{
    g_autoptr(GString) signs = g_string_new(NULL);
    gboolean is_tolerated = FALSE;

    MS_EACH (MsMove, move, change->moves) {
        g_autofree char *words = describe_move(move);
        g_autofree char *note = g_strdup_printf(_("At a size that has no cell: %s."), words);

        is_tolerated |= move->figure.shift == MS_SHIFT_WORSE && !move->figure.is_regression;
        if (move->is_at_size && g_ptr_array_find(change->now->result.overview, move->run, NULL))
            ms_report_add_text(report, section, note);
    }
    g_string_assign(
        signs, _("≈ marks a change within the margins, and ± how large a loss those could hide."));
    if (is_tolerated) {
        ms_join(signs, " ", "");
        g_string_append_printf(
            signs, _("What got worse by no more than the tolerance of %s%% is no regression."),
            ms_format_number(change->comparison->rules.tolerance_percent).text);
    }
    if (grid->has_doubt)
        ms_join(signs, " ",
                _("? marks a figure that a curve leaves in doubt. Both curves may then be "
                  "read over the same sizes, so it can differ from each result’s own."));
    ms_report_add_text(report, section, signs->str);
}
