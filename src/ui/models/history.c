#include "ui/models/history.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/history/store.h"
#include "engine/history/unfinished.h"
#include "ui/models/sections.h"
#include "ui/models/signals.h"

#include <glib/gi18n.h>

/* Few enough that a save never waits long for its turn. */
#define FILES_PER_BATCH 250
/* Enough for a few of the largest suites, and read while the window opens. */
#define RECENT_FILES 100
/* More are read only while all so far are imports. */
#define MOST_RECENT_FILES 1000

struct _MsHistory {
    GObject parent_instance;

    GThreadPool *thread;
    MsCatalog *catalog; /* that thread's */
    GListStore *entries;
    GPtrArray *unsaved;
    guint n_writes;       /* that have not been answered */
    MsCatalogScope scope; /* the widest that has been asked for */
    gboolean is_wanted, is_loaded, lacks_runs;
    gboolean is_updating, is_outdated;
};

G_DEFINE_FINAL_TYPE(MsHistory, ms_history, G_TYPE_OBJECT)

/* It owns its answer's arrays and table. Only `work` runs in the history's thread. */
typedef struct Job Job;
struct Job {
    void (*work)(Job *job);
    void (*done)(Job *job); /* may be NULL */
    gboolean writes;
    const char *error_signal; /* NULL if `error` is not to be told */
    gpointer owner;           /* a weak pointer */
    MsHistoryFunc func;
    MsHistoryAnswer answer;
    struct {
        void (*work)(gpointer data), (*done)(gpointer data);
        gpointer data;
    } other; /* for ms_history_write() */
    char *path;
    MsCatalogScope scope;
    gboolean is_complete;
    GError *error;
};

static void update_list(MsHistory *self);

/* With the window gone, nobody hears the signal. */
static void tell(MsHistory *self, const char *name, const char *message)
{
    g_autofree char *line = ms_one_line(message);
    guint signal = g_signal_lookup(name, MS_TYPE_HISTORY);

    if (!g_signal_has_handler_pending(self, signal, 0, FALSE))
        g_printerr("memscope: %s\n", line);
    self->lacks_runs |= g_str_equal(name, "not-saved");
    g_signal_emit(self, signal, 0, message);
}

static void end_write(MsHistory *self)
{
    update_list(self);
    if (--self->n_writes > 0)
        return;
    g_signal_emit_by_name(self, "written");
    if (g_application_get_default())
        g_application_release(g_application_get_default());
}

static gboolean finish_job(gpointer data)
{
    g_autofree Job *job = data;

    if (job->error && job->error_signal)
        tell(ms_history_get(), job->error_signal, job->error->message);
    if (job->done)
        job->done(job);
    if (job->owner && job->func)
        job->func(job->owner, &job->answer);
    if (job->writes)
        end_write(ms_history_get());
    g_clear_weak_pointer(&job->owner);
    g_clear_pointer(&job->answer.entries, g_ptr_array_unref);
    g_clear_pointer(&job->answer.runs, g_ptr_array_unref);
    g_clear_pointer(&job->answer.deleted, g_hash_table_unref);
    g_clear_error(&job->error);
    g_free(job->path);
    return G_SOURCE_REMOVE;
}

/* The answer arrives after any drawing that is due. */
static void do_job(gpointer job, G_GNUC_UNUSED gpointer data)
{
    ((Job *)job)->work(job);
    g_idle_add(finish_job, job);
}

static void start_job(Job plan)
{
    MsHistory *self = ms_history_get();
    Job *job = g_memdup2(&plan, sizeof plan);

    if (job->owner)
        g_object_add_weak_pointer(job->owner, &job->owner);
    if (job->writes && self->n_writes++ == 0 && g_application_get_default())
        g_application_hold(g_application_get_default());
    g_thread_pool_push(self->thread, job, NULL);
}

static void read_batch(Job *job)
{
    job->answer.entries = ms_catalog_update(ms_history_get()->catalog, job->scope, FILES_PER_BATCH,
                                            &job->is_complete);
}

static void on_batch_read(Job *job)
{
    MsHistory *self = ms_history_get();

    ms_list_store_become(self->entries, job->answer.entries);
    self->is_updating = FALSE;
    if (self->is_outdated || !job->is_complete)
        update_list(self);
    if (job->is_complete && job->scope == MS_CATALOG_ALL && !self->is_loaded) {
        self->is_loaded = TRUE;
        g_signal_emit_by_name(self, "loaded");
    }
    if (job->is_complete && self->n_writes == 0)
        g_signal_emit_by_name(self, "listed");
}

static void update_list(MsHistory *self)
{
    self->is_outdated = self->is_updating;
    if (!self->is_wanted || self->is_updating)
        return;
    self->is_updating = TRUE;
    start_job((Job){.work = read_batch, .done = on_batch_read, .scope = self->scope});
}

void ms_history_load(void)
{
    ms_history_get()->scope = MS_CATALOG_ALL;
    ms_history_load_trials();
}

void ms_history_load_trials(void)
{
    ms_history_get()->is_wanted = TRUE;
    update_list(ms_history_get());
}

gboolean ms_history_is_loaded(void)
{
    return ms_history_get()->is_loaded;
}

GListModel *ms_history_entries(void)
{
    return G_LIST_MODEL(ms_history_get()->entries);
}

static void read_recent(Job *job)
{
    GPtrArray *recent = job->answer.entries = ms_history_entries_new(NULL);

    for (guint n_read = 0; recent->len == 0 && !job->is_complete && n_read < MOST_RECENT_FILES;
         n_read += RECENT_FILES) {
        g_autoptr(GPtrArray) all = ms_catalog_update(ms_history_get()->catalog, MS_CATALOG_ALL,
                                                     RECENT_FILES, &job->is_complete);

        /* The rest of the oldest result, or of one that lacks runs, may be among the unread. */
        for (guint i = 0; i + !job->is_complete < all->len; i++) {
            MsHistoryEntry *entry = all->pdata[i];

            if (entry->is_readable && !entry->opened_from &&
                (job->is_complete || !entry->lacks_runs))
                g_ptr_array_add(recent, g_object_ref(entry));
        }
    }
}

void ms_history_list_recent(gpointer owner, MsHistoryFunc func)
{
    start_job((Job){read_recent, .owner = owner, .func = func});
}

static void collect_cut_off(Job *job)
{
    job->answer.runs = ms_unfinished_collect_abandoned();
}

void ms_history_list_cut_off(gpointer owner, MsHistoryFunc func)
{
    start_job((Job){collect_cut_off, .owner = owner, .func = func});
}

static void read_entries(Job *job)
{
    job->answer.runs = ms_history_entries_load(job->answer.entries, NULL, &job->error);
    if (job->error && job->error_signal)
        job->func = NULL;
}

void ms_history_open(GPtrArray *entries, gpointer owner, MsHistoryFunc func, gconstpointer data)
{
    start_job((Job){read_entries, .error_signal = "not-opened", .owner = owner, .func = func,
                    .answer = {g_ptr_array_ref(entries), .data = data}});
}

void ms_history_recall(GPtrArray *entries, gpointer owner, MsHistoryFunc func)
{
    start_job(
        (Job){read_entries, .owner = owner, .func = func, .answer = {g_ptr_array_ref(entries)}});
}

static GPtrArray *copy_alone(const MsRun *run)
{
    GPtrArray *runs = ms_runs_new();

    g_ptr_array_add(runs, ms_run_copy(run));
    return runs;
}

static void add_run(Job *job)
{
    if (!ms_unfinished_conclude(job->answer.runs->pdata[0], &job->error))
        g_prefix_error(&job->error, "%s",
                       _("The run is not in the history, so export it to keep it. "));
}

static void keep_if_unsaved(Job *job)
{
    if (job->error)
        g_ptr_array_extend_and_steal(ms_history_get()->unsaved, g_steal_pointer(&job->answer.runs));
}

void ms_history_add(const MsRun *run)
{
    start_job((Job){add_run, keep_if_unsaved, TRUE, "not-saved", .answer.runs = copy_alone(run)});
}

static void revise_run(Job *job)
{
    ms_store_revise(job->answer.runs->pdata[0], &job->error);
}

static void revise_unsaved(Job *job)
{
    MsRun **revised = (MsRun **)job->answer.runs->pdata;
    GPtrArray *unsaved = ms_history_get()->unsaved;

    for (guint i = 0; i < unsaved->len; i++) {
        MsRun *kept = unsaved->pdata[i];

        if (g_str_equal(kept->id, (*revised)->id)) {
            unsaved->pdata[i] = *revised;
            *revised = kept;
        }
    }
}

void ms_history_revise(const MsRun *run)
{
    start_job((Job){revise_run, revise_unsaved, TRUE, "not-saved", .answer.runs = copy_alone(run)});
}

static void annotate_run(Job *job)
{
    if (g_file_test(job->path, G_FILE_TEST_EXISTS))
        ms_store_annotate(job->path, job->answer.runs->pdata[0], &job->error);
}

void ms_history_annotate(const char *path, const MsRun *run)
{
    start_job((Job){annotate_run, revise_unsaved, TRUE, "failed", .answer.runs = copy_alone(run),
                    .path = path ? g_strdup(path) : ms_store_path(run)});
    g_signal_emit_by_name(ms_history_get(), "annotated", run);
}

static void name_suite(Job *job)
{
    MS_EACH_IN (const MsRun, run, job->answer.runs) {
        g_autofree char *path = ms_store_locate(run);

        if (g_file_test(path, G_FILE_TEST_EXISTS) && !ms_store_name_suite(path, run, &job->error))
            return;
    }
}

void ms_history_name_suite(const GPtrArray *runs)
{
    start_job((Job){name_suite, NULL, TRUE, "failed", .answer.runs = ms_runs_copy(runs)});
    g_signal_emit_by_name(ms_history_get(), "suite-named", runs->pdata[0]);
}

static void delete_entries(Job *job)
{
    g_autoptr(GPtrArray) asked = job->answer.entries;

    job->answer.entries = ms_history_entries_new(NULL);
    MS_EACH_IN (MsHistoryEntry, entry, asked)
        if (!job->error && ms_store_delete(entry->paths, job->answer.deleted, &job->error))
            g_ptr_array_add(job->answer.entries, g_object_ref(entry));
    if (g_hash_table_size(job->answer.deleted) == 0)
        job->func = NULL;
}

static void on_deleted(Job *job)
{
    MS_EACH_IN (MsHistoryEntry, entry, job->answer.entries)
        g_signal_emit_by_name(ms_history_get(), "deleted", entry);
}

GHashTable *ms_history_delete(GPtrArray *entries, gpointer owner, MsHistoryFunc func)
{
    GHashTable *deleted = ms_store_deleted_new();

    start_job((Job){delete_entries, on_deleted, TRUE, "failed", owner, func,
                    .answer = {g_ptr_array_ref(entries), .deleted = g_hash_table_ref(deleted)}});
    return deleted;
}

static void restore_files(Job *job)
{
    ms_store_restore(job->answer.deleted, &job->error);
}

void ms_history_restore(GHashTable *deleted)
{
    start_job(
        (Job){restore_files, NULL, TRUE, "failed", .answer.deleted = g_hash_table_ref(deleted)});
}

static void do_other_work(Job *job)
{
    job->other.work(job->other.data);
}

static void on_other_work_done(Job *job)
{
    job->other.done(job->other.data);
}

void ms_history_write(void (*work)(gpointer data), void (*done)(gpointer data), gpointer data)
{
    start_job((Job){do_other_work, on_other_work_done, TRUE, .other = {work, done, data}});
}

gboolean ms_history_is_writing(void)
{
    return ms_history_get()->n_writes > 0;
}

static gboolean pass_on_warning(gpointer message)
{
    tell(ms_history_get(), "not-saved", message);
    return G_SOURCE_REMOVE;
}

void ms_history_warn(const char *message)
{
    g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, pass_on_warning, g_strdup(message), g_free);
}

gboolean ms_history_lacks_runs(void)
{
    return ms_history_get()->lacks_runs;
}

static gboolean have_same_id(gconstpointer a, gconstpointer b)
{
    return g_str_equal(((const MsRun *)a)->id, ((const MsRun *)b)->id);
}

void ms_history_note_export(const GPtrArray *runs)
{
    GPtrArray *unsaved = ms_history_get()->unsaved;

    for (guint i = unsaved->len; i-- > 0;)
        if (g_ptr_array_find_with_equal_func((GPtrArray *)runs, unsaved->pdata[i], have_same_id,
                                             NULL))
            g_ptr_array_remove_index(unsaved, i);
}

const GPtrArray *ms_history_unsaved(void)
{
    return ms_history_get()->unsaved;
}

static void ms_history_class_init(G_GNUC_UNUSED MsHistoryClass *class)
{
    ms_signal_new(class, "loaded", G_TYPE_NONE);
    ms_signal_new(class, "listed", G_TYPE_NONE);
    ms_signal_new(class, "written", G_TYPE_NONE);
    ms_signal_new(class, "not-saved", G_TYPE_STRING);
    ms_signal_new(class, "failed", G_TYPE_STRING);
    ms_signal_new(class, "not-opened", G_TYPE_STRING);
    ms_signal_new(class, "annotated", G_TYPE_POINTER);
    ms_signal_new(class, "deleted", MS_TYPE_HISTORY_ENTRY);
    ms_signal_new(class, "suite-named", G_TYPE_POINTER);
}

static void ms_history_init(MsHistory *self)
{
    ms_store_keep_off_this_thread();
    self->thread = g_thread_pool_new(do_job, NULL, 1, FALSE, NULL);
    self->catalog = ms_catalog_new(ms_history_entry_new);
    self->entries = g_list_store_new(MS_TYPE_HISTORY_ENTRY);
    self->unsaved = ms_runs_new();
}

MsHistory *ms_history_get(void)
{
    static MsHistory *history;

    if (!history)
        history = g_object_new(MS_TYPE_HISTORY, NULL);
    return history;
}
