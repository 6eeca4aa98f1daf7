#include "engine/run/child.h"

#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/base/program.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/machine/memory.h"

#include <fcntl.h>
#include <ftw.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIME_TO_FINISH_NS (250 * MS_MILLISECOND)
#define POLL_MS 20
#define WATCHER_THREAD_BYTES (16 * MS_MIB)

struct MsChild {
    GSubprocessLauncher *launcher;
    GSubprocess *process;
    GString *unread;
    char *scratch_folder; /* NULL unless it was needed */
    gint64 stop_by_ns;    /* 0 until it is asked to finish */
};

/* In a group of its own, the child hears of Ctrl-C from its parent alone. */
static void tie_to_parent(gpointer parent)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != GPOINTER_TO_INT(parent))
        raise(SIGKILL);
}

MsChild *ms_child_new(void)
{
    MsChild *child = g_new0(MsChild, 1);

    child->launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    /* Named files are opened before the fork. After it, a preloaded open() may wait for ever on a
     * lock that another thread held. */
    g_subprocess_launcher_set_stdin_file_path(child->launcher, "/dev/null");
    child->unread = g_string_new(NULL);
    return child;
}

void ms_child_set_variable(MsChild *child, const char *name, const char *value)
{
    if (value)
        g_subprocess_launcher_setenv(child->launcher, name, value, TRUE);
    else
        g_subprocess_launcher_unsetenv(child->launcher, name);
}

void ms_child_discard_stderr(MsChild *child)
{
    g_subprocess_launcher_set_stderr_file_path(child->launcher, "/dev/null");
}

const char *ms_child_scratch_folder(MsChild *child, GError **error)
{
    if (!child->scratch_folder)
        child->scratch_folder = g_dir_make_tmp("memscope-XXXXXX", error);
    return child->scratch_folder;
}

gboolean ms_child_start(MsChild *child, const char *task, const char *request, GError **error)
{
    g_autofree char *program = ms_path_beside_program("memscope-cli");
    g_autoptr(GError) cause = NULL;

    if (!ms_memory_check_process_limits(WATCHER_THREAD_BYTES, error))
        return FALSE;
    g_subprocess_launcher_set_child_setup(child->launcher, tie_to_parent, GINT_TO_POINTER(getpid()),
                                          NULL);
    child->process = g_subprocess_launcher_spawn(child->launcher, &cause, program, "worker", task,
                                                 request, NULL);
    return child->process || ms_fail(error, MS_ERROR_UNAVAILABLE,
                                     _("The worker process cannot be started (%s); check that "
                                       "memscope-cli is installed beside Memscope"),
                                     cause->message);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return g_remove(path);
}

/* A process stuck in the kernel may never go, so nothing waits for it. GLib reaps it. */
void ms_child_free(MsChild *child)
{
    if (child->process)
        g_subprocess_force_exit(child->process);
    if (child->scratch_folder)
        nftw(child->scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_clear_object(&child->process);
    g_object_unref(child->launcher);
    g_string_free(child->unread, TRUE);
    g_free(child->scratch_folder);
    g_free(child);
}

static gboolean explain_exit(MsChild *child, GError **error)
{
    int status = g_subprocess_get_status(child->process);

    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return ms_fail(error, MS_ERROR_FAILED,
                       _("The worker process was killed, by another program or because the system "
                         "ran out of memory; try again, or choose a smaller size"));
    if (WIFSIGNALED(status))
        return ms_fail(error, MS_ERROR_MISHAP, _("crashed (%s)"), g_strsignal(WTERMSIG(status)));
    return ms_fail(error, MS_ERROR_MISHAP, _("ended its process (exit code %d)"),
                   WEXITSTATUS(status));
}

static gboolean take_input(MsChild *child)
{
    GInputStream *pipe = g_subprocess_get_stdout_pipe(child->process);
    struct pollfd wait = {g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(pipe)), POLLIN, 0};
    char chunk[16384];
    gssize length;

    if (poll(&wait, 1, POLL_MS) <= 0)
        return FALSE;
    length = g_input_stream_read(pipe, chunk, sizeof chunk, NULL, NULL);
    if (length > 0)
        g_string_append_len(child->unread, chunk, length);
    else
        g_usleep(POLL_MS * G_TIME_SPAN_MILLISECOND);
    return length > 0;
}

static gboolean await_line(MsChild *child, int seconds, GCancellable *cancellable, GError **error)
{
    /* Counted in polls, so that time spent suspended is not held against the child. */
    for (int idle_ms = 0; !strchr(child->unread->str, '\n');) {
        gboolean gone = !g_subprocess_get_identifier(child->process);
        gboolean received;

        if (g_cancellable_is_cancelled(cancellable) && !child->stop_by_ns) {
            child->stop_by_ns = ms_now_ns() + TIME_TO_FINISH_NS;
            g_subprocess_send_signal(child->process, SIGTERM);
        }
        received = take_input(child);
        if (child->stop_by_ns && !received && (gone || ms_now_ns() > child->stop_by_ns))
            return !g_cancellable_set_error_if_cancelled(cancellable, error);
        if (gone && !received)
            return explain_exit(child, error);
        idle_ms = received ? 0 : idle_ms + POLL_MS;
        if (idle_ms / 1000 >= seconds)
            return ms_fail(error, MS_ERROR_MISHAP, _("did not answer within %d s"), seconds);
    }
    return TRUE;
}

json_t *ms_child_read(MsChild *child, int usual_seconds, GCancellable *cancellable, GError **error)
{
    const char *setting = g_getenv("MEMSCOPE_DRIVER_TIMEOUT");
    g_autofree char *line = NULL;
    gint64 seconds = usual_seconds;
    json_t *object;

    if (setting)
        g_ascii_string_to_signed(setting, 10, 1, 86400, &seconds, NULL);
    if (!await_line(child, (int)seconds, cancellable, error))
        return NULL;
    line = g_strndup(child->unread->str, strcspn(child->unread->str, "\n"));
    g_string_erase(child->unread, 0, (gssize)strlen(line) + 1);
    object = ms_json_parse_object(line, strlen(line), NULL);
    if (!object)
        g_set_error(error, MS_ERROR, MS_ERROR_MISHAP, _("garbled the results"));
    return object;
}

void ms_child_send_signal(MsChild *child, int signal_number)
{
    g_subprocess_send_signal(child->process, signal_number);
}

static FILE *answers;
static int answers_fd = -1;

gboolean ms_worker_is_this_process(void)
{
    return answers != NULL;
}

gboolean ms_worker_parent_is_stopped(void)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", getppid());
    g_autofree char *status = answers ? ms_read_system_file(path) : NULL;

    return status && strstr(status, "\nState:\tT");
}

void ms_worker_answer(char *line)
{
    fputs(line, answers);
    fflush(answers);
    g_free(line);
}

void ms_worker_answer_in_handler(const char *line)
{
    G_GNUC_UNUSED gssize written = write(answers_fd, line, strlen(line));
}

gboolean ms_worker_serve(MsTaskFunc *task, const char *request, GCancellable *cancellable,
                         GError **error)
{
    g_autoptr(GVariant) dict = g_variant_parse(G_VARIANT_TYPE_VARDICT, request, NULL, NULL, NULL);
    gboolean served;

    if (!task || !dict)
        return ms_fail(error, MS_ERROR_USAGE, _("Only Memscope itself starts a worker; use run"));

    /* Drivers print to standard output, so the answers move out of their way. */
    answers_fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    answers = fdopen(answers_fd, "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    served = task(dict, cancellable, error);
    fclose(g_steal_pointer(&answers));
    return served;
}
