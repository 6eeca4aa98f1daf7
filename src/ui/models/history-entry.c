#include "ui/models/history-entry.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/answer.h"
#include "engine/report/headline.h"
#include "engine/report/verdict.h"
#include "ui/models/overlays.h"

#include <glib/gi18n.h>

#define LONGEST_SHOWN 190

G_DEFINE_FINAL_TYPE(MsHistoryEntry, ms_history_entry, G_TYPE_OBJECT)

#define TEXT(member)                                                                               \
    {                                                                                              \
#member, G_STRUCT_OFFSET(MsHistoryEntry, member)                                           \
    }

static const struct {
    const char *name;
    glong offset;
} texts[] = {TEXT(title),   TEXT(subtitle), TEXT(state), TEXT(verdict),    TEXT(figures),
             TEXT(machine), TEXT(day),      TEXT(time),  TEXT(description)};

/* Returns the date as a search may spell it. */
static char *describe_start(MsHistoryEntry *self)
{
    g_autoptr(GDateTime) start =
        self->unix_microseconds
            ? g_date_time_new_from_unix_local(self->unix_microseconds / G_USEC_PER_SEC)
            : NULL;

    if (!start)
        return g_strdup(_("No Date"));
    /* Translators: a day, such as "5 Jan 2026". */
    self->day = g_date_time_format(start, _("%-d %b %Y"));
    self->time = g_date_time_format(start, "%T");
    return g_date_time_format(start, "%A %B %F %T");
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

/* The state has its own word, so a suite that needs a look says why. The caller owns the text. */
static char *give_reason(const MsAssessment *assessment)
{
    gboolean needs_look =
        assessment->state == MS_STATE_ATTENTION ||
        (assessment->state == MS_STATE_NOT_CHECKED && !assessment->saw_machine_stop);
    g_autoptr(MsAnswer) answer =
        needs_look && assessment->result.name ? ms_answer_new(assessment) : NULL;
    GString *titles;

    if (!answer || assessment->tone != MS_TONE_WARNING)
        return ms_assessment_sum_up(assessment);
    titles = g_string_new(NULL);
    MS_EACH (MsAnswerRow, row, answer->rows)
        if (row->is_finding)
            ms_join(titles, " · ", row->title);
    return g_string_free(titles, FALSE);
}

/* A file of another tool may be about no part of the machine. */
static void describe_state(MsHistoryEntry *self, const MsAssessment *gravest, gboolean names_it)
{
    g_autofree char *verdict = give_reason(gravest);
    g_autofree char *whose = names_it ? ms_result_title(&gravest->result) : NULL;
    g_autofree char *line = ms_join_all(" · ", (const char *[]){verdict, whose}, 2);
    const char *word = ms_standing_title(gravest->standing);
    g_autofree char *initial = g_utf8_strup(word, g_utf8_next_char(word) - word);

    self->state = g_strconcat(initial, g_utf8_next_char(word), NULL);
    self->verdict = ms_one_line(line);
    self->tone = gravest->tone;
    self->gravity = (int)gravest->standing;
}

/* An overview's figures start with its caches, which say the least about it. */
static const MsKeyFigure *find_first_figure(const MsAssessment *assessment)
{
    if (assessment->result.overview->len > 0)
        return ms_assessment_find_figure(assessment, "ram.latency", -1);
    return assessment->figures->len > 0 ? &g_array_index(assessment->figures, MsKeyFigure, 0)
                                        : NULL;
}

static void describe_figures(MsHistoryEntry *self, const MsAssessment *assessment)
{
    const MsKeyFigure *first = find_first_figure(assessment);

    self->figures = ms_describe_headline(assessment);
    self->first_key = first ? first->key : NULL;
    self->first_value = first ? first->value : 0;
}

/* A user's file of several results stands for its first, but has the verdict of its gravest. */
static void describe_result(MsHistoryEntry *self, const MsAssessment *assessment,
                            const MsAssessment *gravest)
{
    const MsResult *result = &assessment->result;
    const MsRun *first = result->runs->pdata[0];
    g_autofree char *title = ms_result_title(result);
    g_autofree char *count = result->name ? count_runs(self, result) : NULL;
    g_autofree char *machine = ms_machine_summary(first->machine);
    g_autofree char *subtitle = ms_join_all(
        " · ", (const char *[]){find_comment(result), count ? count : name_test(first)}, 2);

    self->id = g_strdup(result->id);
    self->title = ms_one_line(title);
    self->subtitle = ms_one_line(subtitle);
    self->machine = ms_one_line(machine);
    describe_state(self, gravest, gravest != assessment);
    describe_figures(self, assessment);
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
    if (self->suite_name && ms_result_is_trial(&first->result))
        self->trial = ms_entrant_new(first);
    MS_EACH_IN (const MsRun, run, runs) {
        g_ptr_array_add(self->run_ids, g_strdup(run->id));
        g_ptr_array_add(self->homes, (gpointer)ms_run_find_home(run));
        self->is_repeatable |= ms_run_find_test(run) && ms_run_has_options(run);
        g_string_append_printf(haystack, "%s\n%s\n%s\n", run->test, run->label, run->comment);
        if (run->suite && run->suite->note)
            g_string_append_printf(haystack, "%s\n", run->suite->note);
    }
    if (self->opened_from)
        g_string_append_printf(haystack, "%s\n%s\n", _("Imported"), self->opened_from);
}

GObject *ms_history_entry_new(const MsSavedResult *saved)
{
    MsHistoryEntry *self = g_object_new(MS_TYPE_HISTORY_ENTRY, NULL);
    g_autoptr(GString) haystack = g_string_new(NULL);
    g_autofree char *start = NULL, *name = NULL, *folded = NULL;

    self->paths = g_strdupv(saved->paths);
    self->unix_microseconds = saved->unix_microseconds;
    start = describe_start(self);
    if (saved->runs) {
        describe_runs(self, saved->runs, haystack);
    } else {
        self->title = g_strdup(_("Unreadable File"));
        self->state = g_strdup(_("Unreadable"));
        self->verdict = ms_public_line(saved->error->message);
        self->tone = MS_TONE_BAD;
        self->gravity = MS_N_STATES;
    }
    self->description = ms_join_all(
        ", ", (const char *[]){self->title, self->state, self->day, self->time, self->machine}, 5);
    g_string_append_printf(haystack, "%s\n%s\n%s\n%s", self->description, start,
                           self->subtitle ? self->subtitle : "", self->verdict);
    self->haystack = g_utf8_casefold(haystack->str, -1);
    name = ms_shorten(self->title, LONGEST_SHOWN);
    folded = g_utf8_casefold(name, -1);
    self->title_key = g_utf8_collate_key_for_filename(folded, -1);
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

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Only like figures can be ranked, so those stand together, and results without any come last. */
static int compare_figures(const MsHistoryEntry *a, const MsHistoryEntry *b)
{
    if (!a->first_key || !b->first_key)
        return ORDER(!a->first_key, !b->first_key);
    return a->first_key == b->first_key ? ORDER(a->first_value, b->first_value)
                                        : strcmp(a->first_key, b->first_key);
}

int ms_history_entry_compare(const MsHistoryEntry *a, const MsHistoryEntry *b, const char *property)
{
    if (g_str_equal(property, "title"))
        return strcmp(a->title_key, b->title_key);
    if (g_str_equal(property, "state"))
        return ORDER(a->gravity, b->gravity);
    if (g_str_equal(property, "figures"))
        return compare_figures(a, b);
    if (g_str_equal(property, "machine"))
        return g_strcmp0(a->machine, b->machine);
    return ORDER(a->unix_microseconds, b->unix_microseconds);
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

static void get_property(GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
    const char *text = G_STRUCT_MEMBER(char *, object, texts[id - 1].offset);

    g_value_take_string(value, ms_shorten(text ? text : "", LONGEST_SHOWN));
}

static void finalize(GObject *object)
{
    MsHistoryEntry *self = MS_HISTORY_ENTRY(object);

    g_strfreev(self->paths);
    g_ptr_array_unref(self->run_ids);
    g_ptr_array_unref(self->homes);
    g_clear_pointer(&self->trial, ms_entrant_unref);
    g_free(self->suite_name);
    g_free(self->opened_from);
    g_free(self->id);
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(G_STRUCT_MEMBER(char *, self, texts[i].offset));
    g_free(self->title_key);
    g_free(self->haystack);
    G_OBJECT_CLASS(ms_history_entry_parent_class)->finalize(object);
}

static void ms_history_entry_class_init(MsHistoryEntryClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    G_OBJECT_CLASS(class)->get_property = get_property;
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        g_object_class_install_property(
            G_OBJECT_CLASS(class), i + 1,
            g_param_spec_string(texts[i].name, NULL, NULL, "", G_PARAM_READABLE));
}

static void ms_history_entry_init(MsHistoryEntry *self)
{
    self->run_ids = g_ptr_array_new_with_free_func(g_free);
    self->homes = g_ptr_array_new();
}
