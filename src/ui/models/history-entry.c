#include "ui/models/history-entry.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/headline.h"
#include "engine/report/verdict.h"
#include "ui/models/overlays.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(MsHistoryEntry, ms_history_entry, G_TYPE_OBJECT)

static void describe_start(MsHistoryEntry *self, gint64 unix_microseconds)
{
    g_autoptr(GDateTime) start =
        unix_microseconds ? g_date_time_new_from_unix_local(unix_microseconds / G_USEC_PER_SEC)
                          : NULL;

    /* Translators: a day, such as "Monday, 5 January 2026". */
    self->day = start ? g_date_time_format(start, _("%A, %-d %B %Y")) : g_strdup(_("No Date"));
    self->time = start ? g_date_time_format(start, "%F %T") : g_strdup("");
}

/* Empty if its label says the same. */
static const char *name_test(const MsRun *run)
{
    const MsTest *test = ms_run_find_test(run);
    const char *title = test ? _(test->title) : ms_run_is_imported(run) ? "" : run->test;

    return g_str_equal(title, run->label) ? "" : title;
}

static char *count_runs(MsHistoryEntry *self, const MsResult *result)
{
    const MsRun *last = result->runs->pdata[result->runs->len - 1];
    guint count = result->runs->len;

    self->lacks_runs = ms_result_lacks_runs(result) && last->status != MS_STATUS_CANCELLED &&
                       !ms_run_was_cut_off(last);
    return ms_result_lacks_runs(result)
               ? g_strdup_printf(_("%u of %u runs"), count, (guint)last->suite->planned)
               : g_strdup_printf(ngettext("%u run", "%u runs", count), count);
}

/* A comment that one of a suite's runs was given must not hide in it. */
static const char *find_comment(const MsResult *result)
{
    MS_EACH_IN (const MsRun, run, result->runs)
        if (*run->comment)
            return run->comment;
    return "";
}

static const MsAssessment *find_gravest(const GPtrArray *assessments)
{
    const MsAssessment *gravest = assessments->pdata[0];

    MS_EACH_IN (const MsAssessment, assessment, assessments)
        if (assessment->state > MAX(gravest->state, MS_STATE_FINE))
            gravest = assessment;
    return gravest;
}

/* A user's file of several results stands for its first, but has the verdict of its gravest. */
static void describe_result(MsHistoryEntry *self, const MsAssessment *assessment,
                            const MsAssessment *gravest)
{
    const MsResult *result = &assessment->result;
    const MsRun *first = result->runs->pdata[0];
    g_autofree char *title = ms_result_title(result);
    g_autofree char *verdict = ms_assessment_sum_up(gravest);
    g_autofree char *whose = gravest == assessment ? NULL : ms_result_title(&gravest->result);
    g_autofree char *count = result->name ? count_runs(self, result) : NULL;
    g_autofree char *machine = ms_machine_summary(first->machine);
    g_autofree char *remark =
        ms_join_all(" · ", (const char *[]){verdict, whose, find_comment(result)}, 3);
    const char *summary[] = {count ? count : name_test(first), machine};

    self->id = g_strdup(result->id);
    self->title = ms_one_line(title);
    self->summary = ms_join_all(" · ", summary, G_N_ELEMENTS(summary));
    self->figures = ms_describe_headline(assessment);
    self->tone = verdict ? gravest->tone : MS_TONE_PLAIN;
    self->remark = ms_one_line(remark);
    if (first->opened_from || ms_run_is_imported(first))
        self->opened_from = ms_one_line(first->opened_from ? first->opened_from : "");
}

static void describe_runs(MsHistoryEntry *self, const GPtrArray *runs, GString *haystack)
{
    g_autoptr(GPtrArray) assessments = ms_assess_runs(runs);
    const MsAssessment *first = assessments->pdata[0];

    describe_result(self, first, find_gravest(assessments));
    self->is_readable = TRUE;
    self->suite_name = g_strdup(assessments->len == 1 ? first->result.name : NULL);
    MS_EACH_IN (const MsRun, run, runs) {
        g_ptr_array_add(self->run_ids, g_strdup(run->id));
        g_ptr_array_add(self->homes, (gpointer)ms_run_find_home(run));
        self->is_repeatable |= ms_run_find_test(run) && ms_run_has_options(run);
        g_string_append_printf(haystack, "%s\n%s\n%s\n", run->test, run->label, run->comment);
    }
    if (self->opened_from)
        g_string_append_printf(haystack, "%s\n%s\n", _("Imported"), self->opened_from);
}

GObject *ms_history_entry_new(const MsSavedResult *saved)
{
    MsHistoryEntry *self = g_object_new(MS_TYPE_HISTORY_ENTRY, NULL);
    g_autoptr(GString) haystack = g_string_new(NULL);

    self->paths = g_strdupv(saved->paths);
    describe_start(self, saved->unix_microseconds);
    if (saved->runs) {
        describe_runs(self, saved->runs, haystack);
    } else {
        self->title = g_strdup(_("Unreadable File"));
        self->summary = g_strdup("");
        self->remark = ms_one_line(saved->error->message);
        self->tone = MS_TONE_BAD;
    }
    g_string_append_printf(haystack, "%s\n%s\n%s\n%s\n%s", self->title, self->day, self->time,
                           self->summary, self->remark);
    self->haystack = g_utf8_casefold(haystack->str, -1);
    return G_OBJECT(self);
}

GPtrArray *ms_history_entries_new(MsHistoryEntry *entry)
{
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_object_unref);

    if (entry)
        g_ptr_array_add(entries, g_object_ref(entry));
    return entries;
}

gboolean ms_history_entry_matches(const MsHistoryEntry *entry, const char *search)
{
    g_autofree char *folded = g_utf8_casefold(search, -1);
    g_auto(GStrv) words = g_strsplit(folded, " ", -1);

    for (char **word = words; *word; word++)
        if (!strstr(entry->haystack, *word))
            return FALSE;
    return TRUE;
}

GPtrArray *ms_history_entries_load(const GPtrArray *entries, GCancellable *cancellable,
                                   GError **error)
{
    g_autoptr(GPtrArray) all = ms_runs_new();

    MS_EACH_IN (const MsHistoryEntry, entry, entries) {
        GPtrArray *runs = g_cancellable_set_error_if_cancelled(cancellable, error)
                              ? NULL
                              : ms_saved_result_load(entry->paths, error);

        if (!runs)
            return NULL;
        g_ptr_array_extend_and_steal(all, runs);
    }
    return g_steal_pointer(&all);
}

static void finalize(GObject *object)
{
    MsHistoryEntry *self = MS_HISTORY_ENTRY(object);

    g_strfreev(self->paths);
    g_ptr_array_unref(self->run_ids);
    g_ptr_array_unref(self->homes);
    g_free(self->suite_name);
    g_free(self->opened_from);
    g_free(self->id);
    g_free(self->day);
    g_free(self->time);
    g_free(self->figures);
    g_free(self->title);
    g_free(self->summary);
    g_free(self->remark);
    g_free(self->haystack);
    G_OBJECT_CLASS(ms_history_entry_parent_class)->finalize(object);
}

static void ms_history_entry_class_init(MsHistoryEntryClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void ms_history_entry_init(MsHistoryEntry *self)
{
    self->run_ids = g_ptr_array_new_with_free_func(g_free);
    self->homes = g_ptr_array_new();
}
