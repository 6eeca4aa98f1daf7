#include "engine/run/serve.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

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
