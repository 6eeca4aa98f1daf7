#include "engine/curves/in-flight.h"

/* A core with 100 ns of latency, whose one-chain point came out `disturbance` times too slow. */
static double derive(double most_in_flight, double disturbance)
{
    g_autoptr(MsSeries) series = ms_series_new("", "chains", "ns");

    for (guint chains = 1; chains <= 64; chains++) {
        double ns = 100 / MIN(chains, most_in_flight) * (chains == 1 ? disturbance : 1);

        ms_series_put(series, &(MsPoint){chains, .figures = {ns}});
    }
    return ms_misses_in_flight(series);
}

static void test_a_sound_curve(void)
{
    g_assert_cmpfloat(derive(16, 1), ==, 16);
    g_assert_cmpfloat(derive(1, 1), ==, 1);
    g_assert_cmpfloat(derive(10, 1.1), ==, 11);
}

static void test_an_impossible_figure_is_withheld(void)
{
    g_assert_cmpfloat(derive(16, 500), ==, 0);
    g_assert_cmpfloat(derive(16, 2), ==, 0);
    g_assert_cmpfloat(derive(64, 1.25), ==, 0);
    g_assert_cmpfloat(derive(1, 0.5), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/in-flight/a-sound-curve", test_a_sound_curve);
    g_test_add_func("/in-flight/an-impossible-figure-is-withheld",
                    test_an_impossible_figure_is_withheld);
    return g_test_run();
}
