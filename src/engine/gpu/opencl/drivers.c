#include "engine/gpu/opencl/drivers.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/base/text.h"

#include "engine/base/each.h"
#include <dlfcn.h>
#include <glib/gi18n.h>
#include <unistd.h>

GPtrArray *ms_opencl_list_drivers(void)
{
    const char *chosen = g_getenv("OCL_ICD_VENDORS");
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    if (chosen && *chosen) {
        ms_file_add_matches(paths, chosen, g_str_has_suffix(chosen, ".icd") ? NULL : "*.icd");
    } else {
        ms_file_add_matches(paths, "/etc/OpenCL/vendors", "*.icd");
        ms_file_add_matches(paths, "/usr/lib", "*/GL/OpenCL/vendors/*.icd");
    }
    return paths;
}

void ms_opencl_name_unloadable(MsInventory *found)
{
    g_autoptr(GPtrArray) paths = ms_opencl_list_drivers();
    g_autoptr(GRegex) folders = g_regex_new("/[^:]*/", G_REGEX_RAW, 0, NULL);

    MS_EACH_IN (const char, listed, paths) {
        g_autofree char *library = ms_read_system_file(listed);
        g_autofree char *path = realpath(listed, NULL);
        g_autofree char *name = g_filename_display_basename(listed);
        const char *complaint = path && library && !dlopen(library, RTLD_LAZY) ? dlerror() : NULL;
        g_autofree char *cause = NULL;

        /* A driver for 32-bit programs often lies beside the others. */
        if (!complaint || strstr(complaint, "wrong ELF class"))
            continue;
        cause = g_regex_replace_literal(folders, complaint, -1, 0, "", 0, NULL);
        ms_inventory_add_broken(found, path,
                                g_strdup_printf(_("The OpenCL driver “%s” cannot be loaded (%s); "
                                                  "reinstall it, or remove that file"),
                                                name, cause));
    }
}

/* PoCL offers no device unless it can keep compiled kernels somewhere. */
static void provide_cache(MsChild *worker)
{
    g_mkdir_with_parents(g_get_user_cache_dir(), 0700);
    if (access(g_get_user_cache_dir(), W_OK) != 0 && ms_child_scratch_folder(worker, NULL))
        ms_child_set_variable(worker, "XDG_CACHE_HOME", ms_child_scratch_folder(worker, NULL));
}

/* Every loader takes a folder in OCL_ICD_VENDORS; only some take a file. */
static gboolean restrict_drivers(MsChild *worker, const GPtrArray *drivers, GError **error)
{
    const char *folder = ms_child_scratch_folder(worker, error);

    if (!folder)
        return FALSE;
    for (guint i = 0; i < drivers->len; i++) {
        g_autofree char *name = g_path_get_basename(drivers->pdata[i]);
        g_autoptr(GFile) link = g_file_new_build_filename(folder, name, NULL);

        if (!g_file_make_symbolic_link(link, drivers->pdata[i], NULL, error))
            return FALSE;
    }
    ms_child_set_variable(worker, "OCL_ICD_VENDORS", folder);
    ms_child_set_variable(worker, "OCL_ICD_FILENAMES", NULL);
    return TRUE;
}

gboolean ms_opencl_ready_worker(MsChild *worker, const GPtrArray *drivers, GError **error)
{
    g_autoptr(GError) cause = NULL;

    provide_cache(worker);
    return drivers->len == 0 || restrict_drivers(worker, drivers, &cause) ||
           ms_fail(error, MS_ERROR_UNAVAILABLE,
                   _("The drivers cannot be kept apart (%s); name a writable folder in TMPDIR"),
                   cause->message);
}
