/* How a tuning test is cut into steps, and what they come to, on a clock that the test moves. */
#include "engine/benchmarks/table.h"
#include "engine/curves/peaks.h"
#include "engine/curves/tuning.h"
#include "engine/formats/json-read.h"
#include "engine/formats/json-write.h"
#include "engine/memtest/stepper.h"
#include "engine/run/marks.h"

typedef struct {
    MsJob job;
    MsTester tester;
    MsStepper *stepper;
    double seconds;
} Bench;

static void set_up(Bench *self, G_GNUC_UNUSED gconstpointer data)
{
    self->job.run = ms_run_new("gpu-tuning");
    self->job.run->machine->device = ms_record_new(&ms_device_type);
    self->job.run->machine->device->memory_peak = 1000;
    ms_run_resolve_size(self->job.run, 4 * MS_GIB);
    self->tester =
        (MsTester){&self->job, .extent.device_bytes = 1, .tally = ms_record_new(&ms_errors_type)};
    self->stepper = ms_stepper_new(&self->tester);
}

static void tear_down(Bench *self, G_GNUC_UNUSED gconstpointer data)
{
    ms_stepper_free(self->stepper);
    ms_record_free(self->tester.tally);
    ms_run_free(self->job.run);
}

static void move_clock(Bench *self, double seconds)
{
    self->seconds += seconds;
    self->job.stopwatch = (MsStopwatch){.counted_ns = (gint64)(self->seconds * MS_SECOND)};
}

/* Two points a second, `wobble` either side of `rate`, and then a reading of the clock. */
static void hold(Bench *self, guint seconds, double megahertz, double rate, double wobble)
{
    for (guint i = 0; i < 2 * seconds; i++) {
        move_clock(self, 0.5);
        ms_stepper_add_point(self->stepper, self->seconds - 0.5, rate + (i % 2 ? wobble : -wobble));
        move_clock(self, 0);
        if (i % 2)
            ms_stepper_add_clock(self->stepper, self->seconds, megahertz);
    }
}

static void mark(Bench *self)
{
    move_clock(self, 0);
    ms_marks_add();
    ms_stepper_attend(self->stepper);
}

static const GPtrArray *get_steps(const Bench *self)
{
    return self->job.run->errors->steps;
}

/* Each as clock:bandwidth:errors, and the best with a star. */
static void expect_steps(const Bench *self, const char *expected)
{
    const GPtrArray *steps = get_steps(self);
    g_autoptr(GString) found = g_string_new(NULL);

    for (guint i = 0; i < steps->len; i++) {
        const MsTuningStep *step = steps->pdata[i];

        g_string_append_printf(found, "%s%g:%g:%u%s", i ? " " : "", step->clock, step->bandwidth,
                               (guint)step->bad_words,
                               step == ms_steps_find_best(steps) ? "*" : "");
    }
    g_assert_cmpstr(found->str, ==, expected);
}

static const MsRemark *find_warning(const Bench *self)
{
    return ms_run_find_remark(self->job.run, MS_FINDING_FALLING_BANDWIDTH);
}

#define TEST(name) static void name(Bench *self, G_GNUC_UNUSED gconstpointer data)

TEST(ramp_jitter_and_blips_are_no_steps)
{
    ms_stepper_add_clock(self->stepper, 0, 405);
    hold(self, 1, 810, 70, 0);
    hold(self, 1, 5001, 430, 0);
    hold(self, 4, 10501, 900, 0);
    hold(self, 3, 10507, 900, 0);
    hold(self, 1, 5001, 900, 0);
    hold(self, 3, 0, 900, 0);
    hold(self, 4, 10501, 900, 0);
    expect_steps(self, "10501:900:0*");
}

TEST(a_moving_slider_is_one_step)
{
    hold(self, 6, 1250, 560, 0);
    hold(self, 1, 1260, 565, 0);
    hold(self, 2, 1280, 570, 0);
    hold(self, 6, 1300, 580, 0);
    expect_steps(self, "1250:560:0 1300:580:0*");
    g_assert_null(find_warning(self));
}

TEST(a_fall_at_a_higher_clock_warns)
{
    hold(self, 6, 10000, 900, 1);
    hold(self, 6, 10500, 940, 1);
    hold(self, 6, 11000, 920, 1);
    expect_steps(self, "10000:900:0 10500:940:0* 11000:920:0");
    g_assert_nonnull(strstr(find_warning(self)->text, "940.0 GB/s at 10500 MHz, but only 920.0"));
    hold(self, 6, 10500, 940, 1);
    g_assert_nonnull(find_warning(self));
}

TEST(noise_a_lower_clock_and_a_mark_do_not_warn)
{
    hold(self, 6, 10000, 900, 10);
    hold(self, 6, 10500, 880, 10);
    hold(self, 6, 9000, 800, 1);
    mark(self);
    hold(self, 6, 9000, 700, 1);
    g_assert_cmpuint(get_steps(self)->len, ==, 4);
    g_assert_null(find_warning(self));
}

TEST(a_warning_that_proves_wrong_is_withdrawn)
{
    hold(self, 6, 10000, 900, 0);
    hold(self, 5, 10500, 800, 0);
    g_assert_nonnull(find_warning(self));
    hold(self, 20, 10500, 940, 0);
    g_assert_null(find_warning(self));
}

TEST(errors_around_a_change_belong_to_the_higher_clock)
{
    hold(self, 6, 10000, 900, 0);
    self->tester.bad_words = 3;
    hold(self, 6, 11000, 980, 0);
    self->tester.bad_words = 5;
    hold(self, 6, 10500, 940, 0);
    hold(self, 6, 11200, 990, 0);
    expect_steps(self, "10000:900:0 11000:980:5 10500:940:0* 11200:990:0");
}

TEST(a_mark_and_a_change_make_one_step_in_either_order)
{
    hold(self, 6, 10000, 900, 0);
    mark(self);
    mark(self);
    hold(self, 6, 10200, 920, 0);
    hold(self, 1, 10400, 940, 0);
    mark(self);
    hold(self, 6, 10400, 940, 0);
    expect_steps(self, "10000:900:0 10200:920:0 10400:940:0*");
}

TEST(without_a_clock_a_fall_is_no_finding_and_there_is_no_peak)
{
    MsSeries *series = ms_run_add_series(self->job.run, "", "s", "GB/s");

    hold(self, 6, 0, 1100, 0);
    mark(self);
    hold(self, 6, 0, 1000, 0);
    expect_steps(self, "0:1100:0* 0:1000:0");
    g_assert_nonnull(ms_steps_find_better(get_steps(self), get_steps(self)->pdata[1]));
    ms_series_put(series, &(MsPoint){1, 0, {1100}, 1100, 1100, .samples = 1});
    ms_run_judge_by_peaks(self->job.run);
    g_assert_cmpuint(self->job.run->findings->len + self->job.run->notes->len, ==, 0);

    /* An overclock beats the card's own peak, and is held against that of its clock. */
    ((MsTuningStep *)get_steps(self)->pdata[0])->peak = 1200;
    ms_run_judge_by_peaks(self->job.run);
    g_assert_cmpuint(self->job.run->notes->len, ==, 0);
    g_assert_cmpfloat(ms_run_find_share(self->job.run).peak, ==, 1200);
}

TEST(the_step_of_a_freeze_is_never_the_best)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new(), loaded = NULL;
    g_autofree char *text = NULL;
    const MsRun *run;

    hold(self, 6, 10000, 900, 0);
    hold(self, 6, 11000, 980, 0);
    ms_run_mark_cut_off(self->job.run);
    g_ptr_array_add(runs, self->job.run);
    text = ms_runs_to_json(runs);
    loaded = ms_runs_from_json(text, strlen(text), NULL);
    run = loaded->pdata[0];
    g_assert_true(ms_errors_last_step(run->errors)->broke_off);
    g_assert_cmpfloat(ms_steps_find_best(run->errors->steps)->clock, ==, 10000);
}

TEST(a_long_session_keeps_its_first_and_best_steps)
{
    hold(self, 300, 1000, 500, 0);
    hold(self, 4, 1100, 600, 0);
    for (guint i = 0; i < 120; i++)
        hold(self, 4, 900 + 10 * (i % 2), 450, 0);
    g_assert_cmpuint(get_steps(self)->len, ==, 100);
    g_assert_cmpuint(ms_errors_last_step(self->job.run->errors)->number, ==, 122);
    g_assert_cmpfloat(((MsTuningStep *)get_steps(self)->pdata[0])->seconds, ==, 300);
    g_assert_cmpuint(ms_steps_find_best(get_steps(self))->number, ==, 2);
}

#define ADD(name) g_test_add("/steps/" #name, Bench, NULL, set_up, name, tear_down)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ms_register_benchmarks();
    ADD(ramp_jitter_and_blips_are_no_steps);
    ADD(a_moving_slider_is_one_step);
    ADD(a_fall_at_a_higher_clock_warns);
    ADD(noise_a_lower_clock_and_a_mark_do_not_warn);
    ADD(a_warning_that_proves_wrong_is_withdrawn);
    ADD(errors_around_a_change_belong_to_the_higher_clock);
    ADD(a_mark_and_a_change_make_one_step_in_either_order);
    ADD(without_a_clock_a_fall_is_no_finding_and_there_is_no_peak);
    ADD(the_step_of_a_freeze_is_never_the_best);
    ADD(a_long_session_keeps_its_first_and_best_steps);
    return g_test_run();
}
