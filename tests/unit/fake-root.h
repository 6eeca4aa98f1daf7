/* Stand-ins for system files. The test runs with G_TEST_OPTION_ISOLATE_DIRS. */
#pragma once

#include <glib.h>

#define FAKE_ROOT (g_get_user_data_dir())

static inline void put(const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(FAKE_ROOT, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);

    g_mkdir_with_parents(folder, 0700);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}
