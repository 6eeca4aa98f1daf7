/* A scratch folder that stands in for the root of the file system, or for a home. */
#pragma once

#include <ftw.h>
#include <glib.h>
#include <stdio.h>

static char *fake_root;

static inline void put(const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(fake_root, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);

    g_mkdir_with_parents(folder, 0700);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static inline int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                               G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

static inline void run_in_fake_root(gconstpointer test)
{
    fake_root = g_dir_make_tmp("memscope-test-XXXXXX", NULL);
    ((GTestFunc)test)();
    nftw(fake_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_free(fake_root);
}

static inline void add_test_in_fake_root(const char *path, GTestFunc test)
{
    g_test_add_data_func(path, (gconstpointer)test, run_in_fake_root);
}
