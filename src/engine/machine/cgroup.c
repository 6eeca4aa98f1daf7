#include "engine/machine/cgroup.h"

#include "engine/base/text.h"

static void add_ancestry(GStrvBuilder *folders, const char *root, const char *mount, char *group)
{
    for (char *cut = group + strlen(group); cut; cut = strrchr(group, '/')) {
        g_autofree char *folder = NULL;

        *cut = 0;
        folder = g_build_filename(root, "sys/fs/cgroup", mount, group, NULL);
        g_strv_builder_add(folders, folder);
    }
}

GStrv ms_cgroup_folders(const char *root, const char *controller)
{
    g_autofree char *path = g_build_filename(root, "proc/self/cgroup", NULL);
    g_autofree char *text = ms_read_system_file(path);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        g_auto(GStrv) controllers =
            g_strv_length(fields) == 3 ? g_strsplit(fields[1], ",", -1) : NULL;

        if (controllers &&
            (!*controllers || g_strv_contains((const char *const *)controllers, controller)))
            add_ancestry(folders, root, *controllers ? controller : "", fields[2]);
    }
    return g_strv_builder_end(folders);
}
