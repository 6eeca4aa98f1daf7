#include "ui/models/saved-file.h"

#include "engine/assess/outcome.h"
#include "engine/base/dict.h"
#include "engine/base/text.h"
#include "engine/formats/load.h"
#include "engine/history/unfinished.h"
#include "engine/model/test.h"
#include "engine/report/headline.h"
#include "engine/report/verdict.h"
#include "engine/suites/result.h"
#include "ui/models/overlays.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

static GDateTime *find_date(const char *path, const MsRun *run)
{
    GDateTime *started = run ? g_date_time_new_from_iso8601(run->started, NULL) : NULL;
    g_autoptr(GFile) file = started ? NULL : g_file_new_for_path(path);
    g_autoptr(GFileInfo) info = file ? g_file_query_info(file, "time::*", 0, NULL, NULL) : NULL;

    return info ? g_file_info_get_modification_date_time(info) : started;
}

static char *summarise(const MsRun *run)
{
    const MsTest *test = ms_test_find(run->test, NULL);
    g_autofree char *verdict = run->errors ? ms_verdict_headline(run) : NULL;
    const char *title = test ? _(test->title) : ms_run_is_imported(run) ? "" : run->test;
    GString *summary = g_string_new(g_str_equal(title, run->label) ? "" : title);

    if (verdict)
        ms_join(summary, " · ", verdict);
    if (run->status != MS_STATUS_COMPLETE && (!verdict || run->status != MS_STATUS_RUNNING))
        ms_join(summary, " · ", run->status == MS_STATUS_FAILED ? _("Failed") : _("Stopped"));
    return g_string_free(summary, FALSE);
}

static void note_first_run(MsSavedFile *file, const MsRun *run)
{
    file->id = g_strdup(run->id);
    file->label = ms_one_line(run->label);
    file->comment = ms_one_line(run->comment);
    file->test = g_strdup(run->test);
    file->machine = ms_machine_summary(run->machine);
    file->processor = g_strdup(run->machine->cpu ? run->machine->cpu : "");
    file->summary = summarise(run);
    file->figures = run->suite ? NULL : ms_run_describe_headline(run);
    file->home = ms_run_find_home(run);
    if (run->opened_from || ms_run_is_imported(run))
        file->opened_from = ms_one_line(run->opened_from ? run->opened_from : "");
    file->is_repeatable = ms_test_find(run->test, NULL) && g_variant_n_children(run->options) > 0;
}

static void note_outcome(MsSavedFile *file, const MsRun *run)
{
    file->n_runs++;
    file->n_planned = run->suite ? (guint)run->suite->planned : 0;
    file->n_failed += run->status == MS_STATUS_FAILED;
    file->was_stopped |= run->status == MS_STATUS_CANCELLED || ms_run_was_cut_off(run);
    file->found_errors |= ms_run_found_errors(run);
}

static void note_suite(MsSavedFile *file, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    const MsResult *result = results->pdata[0];

    if (results->len == 1 && result->name) {
        file->suite_id = g_strdup(result->id);
        file->suite_name = g_strdup(result->name);
        file->suite_label = g_strdup(result->label);
    }
    if (runs->len == 1) {
        const MsRun *run = runs->pdata[0];

        ms_set_text(&file->outline->test, run->test);
        ms_set_text(&file->outline->id, run->id);
        ms_set_text(&file->outline->app_version, run->app_version);
        ms_set_text(&file->outline->started, run->started);
        ms_dict_replace(&file->outline->options, g_variant_ref(run->options));
        file->outline->seconds = run->seconds;
        file->outline->machine->cpu = g_strdup(run->machine->cpu);
    }
}

MsSavedFile *ms_saved_file_read(const char *path)
{
    MsSavedFile *file = g_atomic_rc_box_new0(MsSavedFile);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) runs = ms_load_file(path, NULL, &error);
    MsRun *first = runs ? runs->pdata[0] : NULL;
    g_autoptr(GDateTime) date = find_date(path, first);

    file->path = g_strdup(path);
    file->outline = ms_run_new("");
    file->outline->source = g_strdup(path);
    if (date)
        file->unix_microseconds =
            g_date_time_to_unix(date) * G_USEC_PER_SEC + g_date_time_get_microsecond(date);
    if (!first) {
        file->problem = ms_one_line(error->message);
        return file;
    }
    if (ms_run_was_cut_off(first) && ms_claim_is_held(first))
        ms_remarks_drop(first->notes, MS_NOTE_CUT_OFF);
    note_first_run(file, first);
    for (guint i = 0; i < runs->len; i++)
        note_outcome(file, runs->pdata[i]);
    note_suite(file, runs);
    return file;
}

MsSavedFile *ms_saved_file_ref(MsSavedFile *file)
{
    return g_atomic_rc_box_acquire(file);
}

static void clear_file(gpointer data)
{
    MsSavedFile *file = data;

    ms_run_free(file->outline);
    g_free(file->path);
    g_free(file->problem);
    g_free(file->id);
    g_free(file->label);
    g_free(file->comment);
    g_free(file->test);
    g_free(file->machine);
    g_free(file->processor);
    g_free(file->summary);
    g_free(file->figures);
    g_free(file->opened_from);
    g_free(file->suite_id);
    g_free(file->suite_name);
    g_free(file->suite_label);
}

void ms_saved_file_unref(MsSavedFile *file)
{
    g_atomic_rc_box_release_full(file, clear_file);
}

GPtrArray *ms_saved_files_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)ms_saved_file_unref);
}
