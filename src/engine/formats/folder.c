#include "engine/formats/folder.h"

#include "engine/formats/json-write.h"

#include <stdio.h>

#define DATA_NAME "(?i)\\.(json|csv)$"
/* GLib and rsync add six random characters. A node's name, as in "a.json.node01", has no capital.
 */
#define LEFTOVER_NAME                                                                              \
    "(~|#|(?i)\\.(tmp|temp|part|partial|bak|orig|swp))$|(?i:\\.(json|csv))\\.(?=.*[A-Z])[[:alnum:" \
    "]]{6}$"

#define DATA_REPORT_START                                                                          \
    "^(" MS_FLEET_CSV_START "|" MS_COMPARISON_CSV_START "|" MS_FIGURES_CSV_HEADER                  \
    "|" MS_TABLE_CSV_START "|# HELP " MS_METRIC_PREFIX "|" MS_LIMITS_START ")"                     \
    "|\"(" MS_FLEET_FORMAT_NAME "|" MS_COMPARISON_FORMAT_NAME "|" MS_TABLE_FORMAT_NAME ")\""
#define DOCUMENT_START "^(<!DOCTYPE html|<\\?xml|%PDF|\\x89PNG)"

typedef struct {
    char text[128];
} Opening;

/* As bytes, since neither a name nor an opening need be UTF-8. */
static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* Empty if the file cannot be read, which loading it will explain. */
static Opening read_opening(const char *path)
{
    Opening opening = {0};
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;

    if (file) {
        opening.text[fread(opening.text, 1, sizeof opening.text - 1, file)] = 0;
        fclose(file);
    }
    return opening;
}

/* A web page under a result's name is a download that failed, and must be complained of. */
MsListedFile ms_file_examine(const char *path)
{
    Opening opening = read_opening(path);
    gboolean is_report = matches(DATA_REPORT_START, opening.text) ||
                         (matches(DOCUMENT_START, opening.text) && !matches(DATA_NAME, path));

    return (MsListedFile){(char *)path, is_report ? MS_FILE_REPORT : MS_FILE_RESULT,
                          g_file_test(path, G_FILE_TEST_EXISTS) &&
                              !g_file_test(path, G_FILE_TEST_IS_REGULAR)};
}

static MsFileRole guess_role(const char *path, const char *name)
{
    Opening opening = read_opening(path);

    if (matches(LEFTOVER_NAME, name))
        return MS_FILE_LEFTOVER;
    if (matches("(?i)\\.md$", name) && g_str_has_prefix(opening.text, "# "))
        return MS_FILE_REPORT;
    return matches(DATA_NAME, name) || *g_strchug(opening.text) == '{' ? MS_FILE_RESULT
                                                                       : MS_FILE_UNKNOWN;
}

static void clear_file(gpointer file)
{
    g_free(((MsListedFile *)file)->path);
}

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strcmp(((const MsListedFile *)a)->path, ((const MsListedFile *)b)->path);
}

GArray *ms_folder_list(const char *folder, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    GArray *files = g_array_new(FALSE, FALSE, sizeof(MsListedFile));

    g_array_set_clear_func(files, clear_file);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        MsListedFile file;

        if (*name == '.')
            continue;
        file = ms_file_examine(g_build_filename(folder, name, NULL));
        if (file.role != MS_FILE_REPORT)
            file.role = guess_role(file.path, name);
        g_array_append_val(files, file);
    }
    g_array_sort(files, compare_paths);
    return files;
}
