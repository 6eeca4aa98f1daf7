#include "engine/formats/load.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/curves/levels.h"
#include "engine/curves/margins.h"
#include "engine/formats/checks.h"
#include "engine/formats/folder.h"
#include "engine/formats/import/peer.h"
#include "engine/formats/json-points.h"
#include "engine/formats/json-read.h"
#include "engine/formats/own-csv.h"
#include "engine/formats/upgrade.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define POINTS_TOO_MANY_FOR_A_TREE 100000
#define HTML_START "<!DOCTYPE html"

static void name_file(GError **error, const char *path)
{
    g_autofree char *name = g_filename_display_name(path);

    g_prefix_error(error, _("“%s” cannot be read: "), name);
}

/* A pipe has no size, so the limit is also kept while reading. */
static gboolean read_bounded(FILE *file, GByteArray *bytes, GError **error)
{
    struct stat status = {0};
    guint8 chunk[65536];
    gsize length;

    fstat(fileno(file), &status);
    while ((guint64)status.st_size <= MS_LARGEST_FILE_BYTES &&
           bytes->len <= MS_LARGEST_FILE_BYTES &&
           (length = fread(chunk, 1, sizeof chunk, file)) > 0)
        g_byte_array_append(bytes, chunk, (guint)length);
    if (ferror(file))
        return ms_fail(error, MS_ERROR_BAD_FILE, "%s", g_strerror(errno));
    return ms_file_check_size(MAX((guint64)status.st_size, bytes->len), error);
}

GBytes *ms_read_result_file(const char *path, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    FILE *file = fopen(path, "rbe");
    gboolean read = file ? read_bounded(file, bytes, error)
                         : ms_fail(error, MS_ERROR_BAD_FILE, "%s", g_strerror(errno));

    if (file)
        fclose(file);
    if (!read)
        name_file(error, path);
    /* A zero stays just beyond the bytes. */
    g_byte_array_append(bytes, (const guint8 *)"", 1);
    g_byte_array_set_size(bytes, bytes->len - 1);
    return read ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}

static GPtrArray *read_peer(const char *text, const char *name, const MsHints *hints,
                            GError **error)
{
    g_autofree char *label = ms_file_stem(name);
    GPtrArray *runs;
    MsRun *run;

    run = ms_peer_read(text, label, hints ? hints : &(MsHints){0}, error);
    if (!run)
        return NULL;
    runs = ms_runs_new();
    g_ptr_array_add(runs, run);
    return runs;
}

/* Within a file's bytes, as a result may be too large to copy. */
typedef struct {
    const char *start; /* NULL after an error */
    gsize length;
    gboolean has_zero; /* just beyond its end */
} Text;

/* Leaves out the byte order mark. */
static Text decode(GBytes *bytes, GError **error)
{
    gsize size, skipped;
    const char *data = g_bytes_get_data(bytes, &size), *end;

    if (size == 0)
        return (Text){.start = ""};
    /* A file that ends within a character is cut short, which its reader will say. */
    if (!g_utf8_validate_len(data, size, &end) &&
        (*data != '{' || g_utf8_get_char_validated(end, data + size - end) != (gunichar)-2 ||
         !*end)) {
        g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE,
                    _("its encoding is not UTF-8; save it as UTF-8 text"));
        return (Text){0};
    }
    skipped = size >= 3 && memcmp(data, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    return (Text){data + skipped, .length = (gsize)(end - data) - skipped};
}

static GPtrArray *read_text(Text whole, const char *name, const MsHints *hints, GError **error)
{
    gboolean is_json = ms_text_is_json(whole.start, whole.length);
    g_autofree char *copy = is_json || whole.has_zero ? NULL : g_strndup(whole.start, whole.length);
    const char *text = copy ? copy : whole.start;
    char separator = is_json ? 0 : ms_own_csv_find_separator(text);
    GPtrArray *runs = is_json     ? ms_runs_from_json(whole.start, whole.length, error)
                      : separator ? ms_own_csv_read(text, separator, error)
                                  : read_peer(text, name, hints, error);

    if (!runs)
        return NULL;
    ms_upgrade_runs(runs);
    MS_EACH_IN (MsRun, run, runs) {
        /* CSV has settled its levels, and has no notes to tell a record that was cut off from an
         * export in mid-run. */
        if (separator)
            ms_run_mark_cut_off(run);
        else
            ms_run_find_levels(run);
        ms_run_sum_up(run);
        run->source = g_strdup(name);
    }
    return runs;
}

char *ms_decode_file(GBytes *bytes, const char *name, GError **error)
{
    Text text = decode(bytes, error);

    if (!text.start)
        name_file(error, name);
    return g_strndup(text.start, text.length);
}

json_t *ms_load_json(GBytes *bytes, GPtrArray *lifted, GError **error)
{
    Text text = decode(bytes, error);
    g_autoptr(GString) copy =
        lifted && text.start
            ? ms_json_lift_points(text.start, text.length, POINTS_TOO_MANY_FOR_A_TREE, lifted)
            : g_string_new_len(text.start, (gssize)text.length);

    ms_upgrade_json(copy);
    return text.start ? ms_json_parse_object(copy->str, copy->len, error) : NULL;
}

GPtrArray *ms_load_preview(GBytes *bytes, guint n_rows)
{
    g_autofree char *text = ms_decode_file(bytes, "", NULL);

    return ms_peer_preview(text ? text : "", n_rows);
}

static gboolean starts_with(Text text, const char *start)
{
    return text.length >= strlen(start) &&
           g_ascii_strncasecmp(text.start, start, strlen(start)) == 0;
}

static gboolean check_text(Text text, GError **error)
{
    if (text.length == 0)
        return ms_fail(error, MS_ERROR_BAD_FILE, _("it is empty; save the result again"));
    if (starts_with(text, HTML_START))
        return ms_fail(
            error, MS_ERROR_BAD_FILE,
            _("it is a web page, and reports cannot be read back; use the result’s JSON file"));
    if (starts_with(text, MS_FIGURES_CSV_HEADER))
        return ms_fail(
            error, MS_ERROR_BAD_FILE,
            _("it lists only key figures, and cannot be read back; use the result’s JSON file"));
    return ms_file_check_text(text.start, text.length, error);
}

static GPtrArray *load(Text text, const char *name, const MsHints *hints, GError **error)
{
    g_autoptr(GPtrArray) runs =
        text.start && check_text(text, error) ? read_text(text, name, hints, error) : NULL;

    if (runs && runs->len > 0)
        return g_steal_pointer(&runs);
    if (runs)
        g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE, _("it holds no results"));
    name_file(error, name);
    return NULL;
}

GPtrArray *ms_load_bytes(GBytes *bytes, const char *name, const MsHints *hints, GError **error)
{
    return load(decode(bytes, error), name, hints, error);
}

GPtrArray *ms_load_file(const char *path, const MsHints *hints, GError **error)
{
    g_autoptr(GBytes) bytes = ms_read_result_file(path, error);
    Text text = bytes ? decode(bytes, error) : (Text){0};

    text.has_zero = TRUE;
    return bytes ? load(text, path, hints, error) : NULL;
}

char *ms_load_typed_file(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = ms_read_result_file(path, error);

    if (!bytes || g_bytes_get_size(bytes) <= MS_LARGEST_TYPED_BYTES)
        return bytes ? ms_decode_file(bytes, path, error) : NULL;
    g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE,
                _("it is over 1 MiB; check that it is the file that you mean"));
    name_file(error, path);
    return NULL;
}

gboolean ms_typed_file_blame(const char *path, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);

    g_prefix_error(error, _("In “%s”, "), name);
    return FALSE;
}

gboolean ms_typed_line_blame(guint64 line, GError **error)
{
    g_prefix_error(error, _("line %u: "), (guint)line);
    return FALSE;
}
