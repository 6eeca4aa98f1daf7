#pragma once

#include <glib.h>

/*
 * The folders of this process's control groups for `controller`, of either version, and of their
 * ancestors, whose limits bind too. In a container only some of them exist.
 */
GStrv ms_cgroup_folders(const char *root, const char *controller);
