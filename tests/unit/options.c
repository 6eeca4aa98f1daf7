#include "engine/model/options.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/benchmarks/table.h"

static MsOptions *new_options(const char *test)
{
    return ms_options_new(ms_test_find(test, NULL));
}

static void assert_reads_as(const char *name, const char *typed, const char *expected)
{
    g_autoptr(MsOptions) options = new_options("cpu-bandwidth");
    g_autofree char *text = NULL;

    g_assert_true(ms_options_set(options, name, typed, NULL));
    text = ms_options_format(options, name);
    g_assert_cmpstr(text, ==, expected);
}

static void test_as_people_type(void)
{
    assert_reads_as("sizes", "16K,1.5MiB,1g", "16K,1.5M,1G");
    assert_reads_as("sizes", " 16 kb; 32 KiB 4096, ", "16K,32K,4K");
    assert_reads_as("op", "NT-Write", "nt-write");
    assert_reads_as("threads", " ALL", "all");
}

static void test_durations(void)
{
    static const char *const good[] = {"5400",       "1.5h",    "1h30m",     "1 h 30 min",
                                       "90 Minutes", "1,5 Std", "90 Minuten"};
    static const char *const bad[] = {"", "1h30", "h", "1:30", "1 30m", "2 weeks", "5,400s"};
    double seconds;

    for (gsize i = 0; i < G_N_ELEMENTS(good); i++) {
        g_assert_true(ms_parse_duration(good[i], &seconds, NULL));
        g_assert_cmpfloat(seconds, ==, 5400);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(ms_parse_duration(bad[i], &seconds, NULL));
}

static void test_bad_value_keeps_the_old(void)
{
    static const char *const bad[] = {
        "0", "-4K", "1e9", "16Q", "1,5M", "", "99999999999999999999G"};
    g_autoptr(MsOptions) options = new_options("cpu-latency");

    for (gsize i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_false(ms_options_set(options, "sizes", bad[i], &error));
        g_assert_error(error, MS_ERROR, MS_ERROR_USAGE);
        g_assert_true(ms_options_is_default(options, "sizes"));
    }
}

static void test_sizes_read_back(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int i = 0; i < 10000; i++) {
        guint64 size = (guint64)g_rand_int_range(random, 1, 99999)
                       << g_rand_int_range(random, 0, 34);
        guint64 back;

        g_assert_true(ms_parse_size(ms_format_size_exactly(size).text, &back, NULL));
        g_assert_cmpuint(back, ==, size);
    }
}

static void test_four_figures(void)
{
    g_assert_cmpstr(ms_format_figure(1.38).text, ==, "1.380");
    g_assert_cmpstr(ms_format_figure(9.9996).text, ==, "10.00");
    g_assert_cmpstr(ms_format_figure(32951.2).text, ==, "32950");
    g_assert_cmpstr(ms_format_figure(0.012345).text, ==, "0.01235");
}

static void test_declarations(void)
{
    for (const MsTest *const *test = ms_tests(); *test; test++) {
        g_autoptr(MsOptions) defaults = ms_options_new(*test);
        g_autoptr(MsOptions) loaded = ms_options_new(*test);
        g_autoptr(GVariant) stored = ms_options_to_dict(defaults);
        g_autoptr(GVariant) stored_again = NULL;

        g_assert_true(ms_options_load(loaded, stored));
        stored_again = ms_options_to_dict(loaded);
        g_assert_cmpvariant(stored_again, stored);
        for (const MsOption *const *option = (*test)->options; *option; option++) {
            g_assert_true(ms_options_find(defaults, (*option)->name) == *option);
            g_assert_cmpstr((*option)->help, >, "");
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ms_register_benchmarks();
    g_test_add_func("/options/as-people-type", test_as_people_type);
    g_test_add_func("/options/durations", test_durations);
    g_test_add_func("/options/bad-value-keeps-the-old", test_bad_value_keeps_the_old);
    g_test_add_func("/options/sizes-read-back", test_sizes_read_back);
    g_test_add_func("/options/four-figures", test_four_figures);
    g_test_add_func("/options/declarations", test_declarations);
    return g_test_run();
}
