#include "engine/curves/tuning.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"

#include <glib/gi18n.h>
#include <math.h>

/* Under the smallest notch of a slider: 25 MHz in 14,000, or 4 in 1250. */
#define JITTER_SHARE 0.0015
#define JITTER_MEGAHERTZ 2

/* Fewer say too little of a step's noise. */
#define FEWEST_JUDGED_POINTS 6

gboolean ms_clocks_differ(double one_megahertz, double other_megahertz)
{
    return fabs(one_megahertz - other_megahertz) >
           fmax(JITTER_SHARE * fmin(one_megahertz, other_megahertz), JITTER_MEGAHERTZ);
}

static gboolean has_lower_clock(const MsTuningStep *step, const MsTuningStep *other)
{
    return step->clock > 0 && step->clock < other->clock &&
           ms_clocks_differ(step->clock, other->clock);
}

static gboolean has_failed(const MsTuningStep *step)
{
    return step->bad_words > 0 || step->broke_off;
}

const MsTuningStep *ms_steps_find_first_failing(const GPtrArray *steps)
{
    const MsTuningStep *first = NULL;

    MS_EACH_IN (const MsTuningStep, step, steps)
        if (has_failed(step) && (!first || has_lower_clock(step, first)))
            first = step;
    return first;
}

const MsTuningStep *ms_steps_find_best(const GPtrArray *steps)
{
    const MsTuningStep *failing = ms_steps_find_first_failing(steps), *best = NULL;

    MS_EACH_IN (const MsTuningStep, step, steps) {
        gboolean is_sound = !has_failed(step) &&
                            (!failing || failing->clock == 0 || has_lower_clock(step, failing));

        if (is_sound && (step->points >= MS_FEWEST_STEP_POINTS || steps->len == 1) &&
            step->bandwidth > (best ? best->bandwidth : 0))
            best = step;
    }
    return best;
}

static gboolean is_surely_faster(const MsTuningStep *step, const MsTuningStep *other)
{
    return MIN(step->points, other->points) >= FEWEST_JUDGED_POINTS && other->bandwidth > 0 &&
           log(step->bandwidth / other->bandwidth) > step->noise + other->noise;
}

const MsTuningStep *ms_steps_find_better(const GPtrArray *steps, const MsTuningStep *step)
{
    const MsTuningStep *better = NULL;

    MS_EACH_IN (const MsTuningStep, other, steps)
        if ((step->clock > 0 ? has_lower_clock(other, step) : other->number < step->number) &&
            is_surely_faster(other, step) && (!better || other->bandwidth > better->bandwidth))
            better = other;
    return better;
}

char *ms_steps_advise(const GPtrArray *steps)
{
    const MsTuningStep *failing = ms_steps_find_first_failing(steps);

    if (!failing)
        return g_strdup(_("This was one pattern on a part of the memory. Confirm the clock that "
                          "you keep with the GPU’s error test."));
    if (!ms_steps_find_best(steps))
        return g_strdup(
            _("Lower the memory clock. If errors remain at its default, the card needs repair."));
    if (failing->clock == 0)
        return g_strdup_printf(
            _("It first failed in step %u. Stay well below its clock, and confirm "
              "that with the GPU’s error test."),
            (guint)failing->number);
    return g_strdup_printf(_("It first failed at %s MHz. Stay well below that, and confirm it with "
                             "the GPU’s error test."),
                           ms_format_number(failing->clock).text);
}

MsRemark *ms_steps_judge(const GPtrArray *steps)
{
    const MsTuningStep *fallen = NULL, *better;
    MsRemark *finding;

    MS_EACH_IN (const MsTuningStep, step, steps)
        if (step->clock > 0 && (!fallen || step->clock < fallen->clock) &&
            ms_steps_find_better(steps, step))
            fallen = step;
    if (!fallen)
        return NULL;
    better = ms_steps_find_better(steps, fallen);
    finding = ms_remark_new(
        MS_FINDING_FALLING_BANDWIDTH,
        _("Bandwidth falls as the memory clock rises: %s GB/s at %s MHz, but only %s at %s MHz."),
        ms_format_figure(better->bandwidth).text, ms_format_number(better->clock).text,
        ms_format_figure(fallen->bandwidth).text, ms_format_number(fallen->clock).text);
    return ms_finding_set_cost(
        finding, _("%s%% less at %s MHz"),
        ms_format_number(ms_round_significant(100 * (1 - fallen->bandwidth / better->bandwidth), 2))
            .text,
        ms_format_number(fallen->clock).text);
}
