#include "cli/marks.h"

#include "engine/report/steps.h"
#include "engine/run/marks.h"

#include <glib/gi18n.h>
#include <poll.h>
#include <unistd.h>

void ms_marks_expect(const MsTest *test)
{
    if (test->has_steps)
        ms_marks_listen(SIGUSR1);
}

/* A read from the background would stop the process. */
static gboolean has_keyboard(void)
{
    return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

static gboolean was_enter_pressed(void)
{
    char typed[256];

    return has_keyboard() && poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) > 0 &&
           read(STDIN_FILENO, typed, sizeof typed) > 0;
}

char *ms_marks_follow(const MsEvent *event, guint64 *n_steps)
{
    const MsErrors *errors = event->run->errors;
    const MsTuningStep *last = ms_errors_last_step(errors);

    if (!last)
        return NULL;
    if (was_enter_pressed())
        ms_marks_add();
    if (last->number == *n_steps)
        return NULL;
    *n_steps = last->number;
    if (errors->steps->len > 1)
        return ms_step_describe(errors->steps->pdata[errors->steps->len - 2]);
    return has_keyboard() ? g_strdup(_("Raise the memory clock in another tool. Enter marks a "
                                       "step, and Ctrl-C ends the test."))
                          : NULL;
}
