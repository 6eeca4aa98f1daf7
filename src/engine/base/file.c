#include "engine/base/file.h"

#include "engine/base/error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

static gboolean refuse(const char *path, const char *cause, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);

    return ms_fail(error, MS_ERROR_BAD_FILE,
                   _("“%s” cannot be written (%s); choose another place or make room"), name,
                   cause);
}

gboolean ms_file_check_writable(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *inside = g_build_filename(folder, ".", NULL);

    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return refuse(path, g_strerror(EISDIR), error);
    if (access(inside, W_OK | X_OK) != 0 || (access(path, W_OK) != 0 && errno != ENOENT))
        return refuse(path, g_strerror(errno), error);
    return TRUE;
}

gboolean ms_file_write(const char *path, gconstpointer data, gsize size, GError **error)
{
    g_autoptr(GError) cause = NULL;

    return g_file_set_contents_full(path, data, (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    0666, &cause) ||
           refuse(path, cause->message, error);
}
