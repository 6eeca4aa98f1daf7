#include "engine/base/text.h"

static void assert_becomes(char *result, const char *expected)
{
    g_assert_cmpstr(result, ==, expected);
    g_free(result);
}

static void test_folders_go(void)
{
    static const char *const cases[][2] = {
        {"The driver “/etc/OpenCL/vendors/a.icd” crashed", "The driver “a.icd” crashed"},
        {"“/home/Ann Lee/My (old) runs, 2/a b.json” and “/b/c”", "“a b.json” and “c”"},
        {"»/home/Ann Lee/a.json« fehlt", "»a.json« fehlt"},
        {"“ann/runs/a.json” cannot be read", "“a.json” cannot be read"},
        {"open \"/home/Ann Lee/runs\" or '/home/Ann Lee/b'", "open \"runs\" or 'b'"},
        {"“/home/o'neil/a.json”, /home/o'neil/b.json", "“a.json”, b.json"},
        {"/home/ann/lib/a.so: no such file", "a.so: no such file"},
        {"in /home/Ann Lee/My Runs/new/a.json at 5 GB/s", "in a.json at 5 GB/s"},
        {"/tmp/out gave 5 GB/s.", "out gave 5 GB/s."},
        {"ICD=/home/ann/a.icd:/opt/b.icd (~/runs/c, ../ann/d)", "ICD=a.icd:b.icd (c, d)"},
        {"file:///home/ann/a.json /dev/shm/ann/b", "a.json b"},
        {"“/home/Ann Lee” holds no results", "“home” holds no results"},
        {"/home/ann/dev/sys/a.json", "a.json"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_becomes(ms_without_folders(cases[i][0]), cases[i][1]);
}

static void test_other_slashes_stay(void)
{
    static const char *const cases[] = {
        "41.2 GB/s, 6000 MT/s, read/write/copy, 3 / 4, 1/2/2027, 5 µs/page",
        "“XMP on/off” at “MiB/s” or “2/2.5 GB/s”",
        "see https://example.org/a/b.html?c=/d/e",
        "let your user open /dev/dri/renderD128 or “/dev/kfd”",
        "write 1 to /sys/kernel/mm/a; check that /sys and /proc/meminfo are there",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_becomes(ms_without_folders(cases[i]), cases[i]);
}

static void test_a_long_path(void)
{
    g_autoptr(GString) path = g_string_new("see '");

    for (int i = 0; i < 20000; i++)
        g_string_append(path, "/folder");
    g_string_append(path, "/a.json");
    assert_becomes(ms_without_folders(path->str), "see 'a.json");
}

static void test_shorten(void)
{
    assert_becomes(ms_shorten("äöü", 3), "äöü");
    assert_becomes(ms_shorten("äöüß", 3), "äö…");
    assert_becomes(ms_shorten("\xff"
                              "bcd",
                              3),
                   "\ufffdb…");
}

static void test_one_line(void)
{
    assert_becomes(ms_one_line("a\n\033\u2028b"), "a   b");
    assert_becomes(ms_one_line("\uffff\ufffe\ufdd0\U0001ffff\U0010fffe\U0001f600"),
                   "\ufffd\ufffd\ufffd\ufffd\ufffd\U0001f600");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/folders-go", test_folders_go);
    g_test_add_func("/text/other-slashes-stay", test_other_slashes_stay);
    g_test_add_func("/text/a-long-path", test_a_long_path);
    g_test_add_func("/text/shorten", test_shorten);
    g_test_add_func("/text/one-line", test_one_line);
    return g_test_run();
}
