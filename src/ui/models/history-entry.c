#include "ui/models/history-entry.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/formats/load.h"
#include "engine/formats/upgrade.h"
#include "engine/report/checkup.h"
#include "engine/report/headline.h"
#include "engine/run/companion.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(MsHistoryEntry, ms_history_entry, G_TYPE_OBJECT)

static GDateTime *find_start(const MsSavedFile *first)
{
    return first->unix_microseconds
               ? g_date_time_new_from_unix_local(first->unix_microseconds / G_USEC_PER_SEC)
               : NULL;
}

static void describe_start(MsHistoryEntry *self)
{
    g_autoptr(GDateTime) start = find_start(ms_history_entry_first(self));

    /* Translators: a day, such as "Monday, 5 January 2026". */
    self->day = start ? g_date_time_format(start, _("%A, %-d %B %Y")) : g_strdup(_("No Date"));
    self->time = start ? g_date_time_format(start, "%F %T") : g_strdup("");
}

static char *summarise(const MsSavedFile *first, const char *contents)
{
    GString *summary = g_string_new(contents);

    if (first->machine && *first->machine)
        ms_join(summary, " · ", first->machine);
    return g_string_free(summary, FALSE);
}

static void describe_run(MsHistoryEntry *self)
{
    const MsSavedFile *file = ms_history_entry_first(self);

    self->title = g_strdup(file->problem ? _("Unreadable File") : file->label);
    self->summary = summarise(file, file->summary);
    self->figures = g_strdup(file->figures);
    self->remark = g_strdup(file->problem ? file->problem : file->comment);
    self->tone = file->problem ? MS_TONE_BAD : MS_TONE_PLAIN;
}

static char *count_runs(MsHistoryEntry *self)
{
    const GPtrArray *files = self->files;
    GString *text = g_string_new(NULL);
    guint n_runs = 0, n_failed = 0, n_planned = 0;
    gboolean was_stopped = FALSE;

    MS_EACH_IN (const MsSavedFile, file, files) {
        n_runs += file->n_runs;
        n_failed += file->n_failed;
        n_planned = MAX(n_planned, file->n_planned);
        was_stopped |= file->was_stopped;
    }
    self->lacks_runs = n_runs < n_planned && !was_stopped;
    if (n_runs < n_planned)
        g_string_printf(text, _("%u of %u runs"), n_runs, n_planned);
    else
        g_string_printf(text, ngettext("%u run", "%u runs", n_runs), n_runs);
    if (n_failed > 0) {
        g_string_append(text, " · ");
        g_string_append_printf(text, ngettext("%u failed", "%u failed", n_failed), n_failed);
    }
    if (was_stopped)
        ms_join(text, " · ", _("Stopped"));
    return g_string_free(text, FALSE);
}

/* Errors must not hide in a suite, and nor should a comment that one of its runs was given. */
static void remark_on_suite(MsHistoryEntry *self)
{
    const char *comment = "";

    MS_EACH_IN (const MsSavedFile, file, self->files) {
        if (file->found_errors) {
            self->remark = g_strdup(file->n_runs == 1 ? file->summary : _("Errors were found"));
            self->tone = MS_TONE_BAD;
            return;
        }
        if (!*comment)
            comment = file->comment;
    }
    self->remark = g_strdup(comment);
}

const char *ms_history_entry_suite_name(const MsHistoryEntry *entry)
{
    const MsSavedFile *first = ms_history_entry_first(entry);

    if (!entry->is_suite)
        return NULL;
    return first->suite_id ? first->suite_name : MS_SUITE_OVERVIEW;
}

static void describe_suite(MsHistoryEntry *self)
{
    const MsSavedFile *first = ms_history_entry_first(self);
    MsResult named = {.name = ms_history_entry_suite_name(self),
                      .label = first->suite_id ? first->suite_label : ""};
    g_autofree char *title = ms_result_title(&named);
    g_autofree char *count = count_runs(self);

    self->title = ms_one_line(title);
    self->summary = summarise(first, count);
    self->awaits_judging = TRUE;
    remark_on_suite(self);
}

static void gather_haystack(MsHistoryEntry *self)
{
    g_autoptr(GString) all = g_string_new(NULL);
    const char *opened_from = ms_history_entry_first(self)->opened_from;

    g_string_printf(all, "%s\n%s\n%s\n%s\n%s", self->title, self->day, self->time, self->summary,
                    self->remark);
    if (opened_from)
        g_string_append_printf(all, "\n%s\n%s", _("Imported"), opened_from);
    for (guint i = 0; self->is_readable && i < self->files->len; i++) {
        const MsSavedFile *file = self->files->pdata[i];

        g_string_append_printf(all, "\n%s", file->test);
        if (self->is_suite)
            g_string_append_printf(all, "\n%s\n%s", file->label, file->comment);
    }
    g_free(self->haystack);
    self->haystack = g_utf8_casefold(all->str, -1);
}

MsHistoryEntry *ms_history_entry_new(GPtrArray *files)
{
    MsHistoryEntry *self = g_object_new(MS_TYPE_HISTORY_ENTRY, NULL);
    const MsSavedFile *first = files->pdata[0];

    self->files = g_ptr_array_ref(files);
    self->id = g_strdup(first->suite_id ? first->suite_id : first->id);
    self->is_readable = !first->problem;
    self->is_suite = first->suite_id || files->len > 1;
    for (guint i = 0; i < files->len; i++)
        self->is_repeatable |= ((const MsSavedFile *)files->pdata[i])->is_repeatable;
    describe_start(self);
    if (self->is_suite)
        describe_suite(self);
    else
        describe_run(self);
    gather_haystack(self);
    return self;
}

/* Every part, the worst first. A bare "not checked" says nothing of a machine without a GPU. */
static void remark_on_health(MsHistoryEntry *self, const GArray *parts)
{
    g_autoptr(GString) text = g_string_new(NULL);
    MsHealth worst = MS_HEALTH_FINE;

    for (MsHealth health = MS_N_HEALTHS; health-- > 0;) {
        MS_EACH (MsPartHealth, part, parts) {
            if (part->health != health)
                continue;
            worst = MAX(worst, health);
            ms_join(text, " · ", part->name);
            g_string_append_printf(text, ": %s", ms_health_title(health));
        }
    }
    g_free(self->remark);
    self->remark = ms_one_line(text->str);
    self->tone = ms_health_tone(worst);
}

MsHistoryEntry *ms_history_entry_new_judged(const MsHistoryEntry *entry)
{
    MsHistoryEntry *self = ms_history_entry_new(entry->files);
    g_autoptr(GPtrArray) runs = ms_history_entry_load(entry, NULL);
    g_autoptr(GPtrArray) results = runs ? ms_results_from_runs(runs) : NULL;
    const MsResult *result = results ? results->pdata[0] : NULL;
    g_autoptr(GArray) parts =
        result && ms_result_is_check(result) ? ms_checkup_judge(result) : NULL;

    self->awaits_judging = FALSE;
    if (result)
        self->figures = ms_result_describe_headline(result);
    if (parts)
        remark_on_health(self, parts);
    gather_haystack(self);
    return self;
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

GPtrArray *ms_history_entry_load(const MsHistoryEntry *entry, GError **error)
{
    g_autoptr(GPtrArray) all = ms_runs_new();

    for (guint i = 0; i < entry->files->len; i++) {
        GPtrArray *runs = ms_load_file(((MsSavedFile *)entry->files->pdata[i])->path, NULL, error);

        if (!runs)
            return NULL;
        g_ptr_array_extend_and_steal(all, runs);
    }
    ms_upgrade_suites(all);
    for (guint i = 1; entry->files->len > 1 && i < all->len; i++) {
        if (ms_run_is_companion_of(all->pdata[i - 1], all->pdata[i])) {
            g_ptr_array_insert(all, (int)i, g_ptr_array_steal_index(all, i - 1));
            i++;
        }
    }
    return g_steal_pointer(&all);
}

GPtrArray *ms_history_entries_load(const GPtrArray *entries, GCancellable *cancellable,
                                   GError **error)
{
    g_autoptr(GPtrArray) all = ms_runs_new();

    for (guint i = 0; i < entries->len; i++) {
        GPtrArray *runs = g_cancellable_set_error_if_cancelled(cancellable, error)
                              ? NULL
                              : ms_history_entry_load(entries->pdata[i], error);

        if (!runs)
            return NULL;
        g_ptr_array_extend_and_steal(all, runs);
    }
    return g_steal_pointer(&all);
}

static void finalize(GObject *object)
{
    MsHistoryEntry *self = MS_HISTORY_ENTRY(object);

    g_ptr_array_unref(self->files);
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

static void ms_history_entry_init(G_GNUC_UNUSED MsHistoryEntry *self)
{
}
