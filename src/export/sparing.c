#include "export/sparing.h"

#include "engine/assess/assessment.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/formats/csv-write.h"
#include "engine/formats/folder.h"
#include "engine/formats/json-write.h"
#include "engine/formats/load.h"
#include "engine/history/store.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

static gboolean refuse_input(const char *path, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);

    return ms_fail(error, MS_ERROR_USAGE,
                   _("“%s” is an input, which would be lost; write to another name"), name);
}

static gboolean holds_something(const MsRun *run)
{
    return ms_run_count_points(run) > 0 || ms_run_state(run) == MS_STATE_FAULTY ||
           (run->errors && run->errors->verdict != MS_VERDICT_NOT_TESTED);
}

gboolean ms_export_check_worth(const char *path, const GPtrArray *runs, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    GStatBuf status;

    for (guint i = 0; i < runs->len; i++)
        if (holds_something(runs->pdata[i]))
            return TRUE;
    return g_stat(path, &status) != 0 || status.st_size == 0 ||
           ms_fail(error, MS_ERROR_BAD_FILE,
                   _("“%s” was left as it is, because the new result holds nothing"), name);
}

gboolean ms_export_spare_sources(const char *path, const GPtrArray *runs, GError **error)
{
    MS_EACH_IN (const MsRun, run, runs)
        if (run->source && ms_file_is_among(path, run->source))
            return refuse_input(path, error);
    return !ms_store_holds_file(path) || refuse_input(path, error);
}

/* Levels and assessments are not data: they are found afresh whenever a file is opened. */
static gboolean holds(json_t *saved, json_t *original)
{
    const char *key;
    json_t *value;

    if (json_is_number(saved) && json_is_number(original) && saved->type != original->type)
        return json_number_value(saved) == json_number_value(original);
    if (!json_is_object(original) && !json_is_array(original))
        return json_equal(saved, original);
    if (!saved || saved->type != original->type ||
        json_array_size(saved) != json_array_size(original))
        return FALSE;
    for (gsize i = 0; i < json_array_size(original); i++)
        if (!holds(json_array_get(saved, i), json_array_get(original, i)))
            return FALSE;
    json_object_foreach (original, key, value)
        if (!g_str_equal(key, "levels") && !g_str_equal(key, "assessments") &&
            !holds(json_object_get(saved, key), value))
            return FALSE;
    return TRUE;
}

static gboolean are_same_points(const GPtrArray *lists, const GPtrArray *others)
{
    for (guint i = 0; i < MIN(lists->len, others->len); i++) {
        const GArray *one = lists->pdata[i], *other = others->pdata[i];

        if (one->len != other->len ||
            memcmp(one->data, other->data, one->len * sizeof(MsPoint)) != 0)
            return FALSE;
    }
    return lists->len == others->len;
}

static json_t *load_as_saved(const GPtrArray *runs, GPtrArray *lifted)
{
    char *text = ms_runs_to_json(runs);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));

    return ms_load_json(bytes, lifted, NULL);
}

static gboolean json_survives(GBytes *bytes, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) saved_points =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) points = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(json_t) saved = load_as_saved(runs, saved_points);
    g_autoptr(json_t) original = ms_load_json(bytes, points, NULL);

    return saved && original && holds(saved, original) && are_same_points(saved_points, points);
}

/* A line may gain cells at its end, as an earlier release had fewer columns. */
static gboolean csv_survives(const char *text, const GPtrArray *runs)
{
    g_autofree char *saved_text = ms_runs_to_csv(runs);
    const char *saved = saved_text;

    while (*text) {
        gsize length = strcspn(text, "\n");

        if (strncmp(saved, text, length) != 0 || !saved[length] || !strchr(",\n", saved[length]))
            return FALSE;
        text += length + (text[length] == '\n');
        saved = strchr(saved + length, '\n') + 1;
    }
    return TRUE;
}

/* TRUE for Memscope's JSON or CSV, named as such, if saving what is read from it keeps it all. */
static gboolean rewriting_loses_nothing(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    g_autoptr(GBytes) bytes = ms_read_result_file(path, NULL);
    g_autoptr(GPtrArray) runs = bytes ? ms_load_bytes(bytes, path, NULL, NULL) : NULL;
    const char *text = runs ? g_bytes_get_data(bytes, NULL) : NULL;

    if (!text || strlen(text) != g_bytes_get_size(bytes))
        return FALSE;
    if (g_str_has_suffix(lower, ".json"))
        return json_survives(bytes, runs);
    return g_str_has_suffix(lower, ".csv") && csv_survives(text, runs);
}

static gboolean is_read(const char *path, const char *input)
{
    g_autoptr(GArray) files = NULL;

    if (!g_file_test(input, G_FILE_TEST_IS_DIR))
        return ms_file_is_among(path, input) && ms_file_examine(input).role != MS_FILE_REPORT;
    files = ms_folder_list(input, NULL);
    MS_EACH (MsListedFile, file, files)
        if (ms_file_is_worth_reading(file) && ms_file_is_among(path, file->path))
            return TRUE;
    return FALSE;
}

gboolean ms_export_spare_input(const char *path, const char *input, gboolean may_rewrite,
                               GError **error)
{
    return !is_read(path, input) || (may_rewrite && rewriting_loses_nothing(path)) ||
           refuse_input(path, error);
}
