#include "engine/base/file.h"

#include "engine/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_LINKS 40

static gboolean refuse(const char *path, const char *cause, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);

    return ms_fail(error, MS_ERROR_BAD_FILE,
                   _("“%s” cannot be written (%s); choose another place or make room"), name,
                   cause);
}

/* Where a chain of symbolic links ends, whether or not a file is there. */
static char *follow_links(const char *path)
{
    char *target = g_strdup(path);

    for (int hops = 0; hops < MOST_LINKS; hops++) {
        g_autofree char *link = g_file_read_link(target, NULL);
        g_autofree char *folder = g_path_get_dirname(target);

        if (!link)
            break;
        g_free(target);
        target = g_path_is_absolute(link) ? g_strdup(link) : g_build_filename(folder, link, NULL);
    }
    return target;
}

/* Writing renames a new file into place, which would do away with a device or a pipe. */
static gboolean check_replaceable(const char *path, GError **error)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return errno == ENOENT || refuse(path, g_strerror(errno), error);
    return S_ISREG(status.st_mode) ||
           refuse(path, S_ISDIR(status.st_mode) ? g_strerror(EISDIR) : _("it is no ordinary file"),
                  error);
}

gboolean ms_file_check_writable(const char *path, GError **error)
{
    g_autofree char *target = follow_links(path);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *inside = g_build_filename(folder, ".", NULL);

    if (!check_replaceable(path, error))
        return FALSE;
    if (access(inside, W_OK | X_OK) != 0 || (access(path, W_OK) != 0 && errno != ENOENT))
        return refuse(path, g_strerror(errno), error);
    return TRUE;
}

typedef gboolean (*ReplaceFunc)(const char *target, int mode, gconstpointer contents,
                                GError **error);

static gboolean write_with(ReplaceFunc replace, const char *path, gconstpointer contents,
                           GError **error)
{
    g_autofree char *target = follow_links(path);
    g_autoptr(GError) cause = NULL;
    struct stat old;
    gboolean existed = stat(target, &old) == 0;
    mode_t mode = existed ? old.st_mode & 0777 : 0666;

    if (!check_replaceable(path, error))
        return FALSE;
    if (!replace(target, (int)mode, contents, &cause))
        return refuse(path, cause->message, error);
    /* The umask may have narrowed the mode. Not every user or file system allows these two. */
    if (existed && (chmod(target, mode) != 0 || chown(target, old.st_uid, old.st_gid) != 0))
        g_debug("The mode or owner of a file was not kept: %s", g_strerror(errno));
    return TRUE;
}

static gboolean replace_whole(const char *target, int mode, gconstpointer contents, GError **error)
{
    const GOutputVector *whole = contents;

    return g_file_set_contents_full(target, whole->buffer, (gssize)whole->size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    mode, error);
}

gboolean ms_file_write(const char *path, gconstpointer data, gsize size, GError **error)
{
    return write_with(replace_whole, path, &(GOutputVector){data, size}, error);
}

typedef struct {
    MsToPiece to_piece;
    gconstpointer subject;
} Pieces;

/* GIO's streams write in place where they cannot rename, and into a new file at once. */
static gboolean replace_in_pieces(const char *target, int mode, gconstpointer contents,
                                  GError **error)
{
    const Pieces *pieces = contents;
    g_autofree char *temporary = g_strconcat(target, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, mode);
    gboolean is_written = descriptor >= 0;

    for (guint i = 0; is_written; i++) {
        g_autofree char *piece = pieces->to_piece(pieces->subject, i);

        if (!piece)
            break;
        is_written = dprintf(descriptor, "%s", piece) >= 0;
    }
    is_written = (is_written && fsync(descriptor) == 0 && rename(temporary, target) == 0) ||
                 ms_fail(error, MS_ERROR_BAD_FILE, "%s", g_strerror(errno));
    if (descriptor >= 0 && !is_written)
        unlink(temporary);
    if (descriptor >= 0)
        close(descriptor);
    return is_written;
}

gboolean ms_file_write_pieces(const char *path, MsToPiece to_piece, gconstpointer subject,
                              GError **error)
{
    return write_with(replace_in_pieces, path, &(Pieces){to_piece, subject}, error);
}

static gboolean is_same_file(const struct stat *file, const char *path)
{
    struct stat other;

    return stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

gboolean ms_file_is_among(const char *path, const char *input)
{
    g_autoptr(GDir) folder = g_dir_open(input, 0, NULL);
    struct stat file;
    const char *name;

    if (stat(path, &file) != 0)
        return FALSE;
    while (folder && (name = g_dir_read_name(folder))) {
        g_autofree char *entry = g_build_filename(input, name, NULL);

        if (is_same_file(&file, entry))
            return TRUE;
    }
    return is_same_file(&file, input);
}

void ms_file_add_matches(GPtrArray *paths, const char *folder, const char *pattern)
{
    g_autofree char *whole = g_build_filename(folder, pattern, NULL);
    glob_t matches = {0};

    glob(whole, 0, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        g_autofree char *path = g_canonicalize_filename(matches.gl_pathv[i], NULL);

        if (!g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    globfree(&matches);
}

char *ms_file_stem(const char *path)
{
    char *name = g_filename_display_basename(path), *extension = strrchr(name, '.');

    if (extension && extension != name)
        *extension = 0;
    return name;
}
