#include "cli/live.h"

#include "cli/output.h"
#include "engine/base/quantity.h"
#include "engine/formats/json-write.h"
#include "engine/report/verdict.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static void show_progress(const MsLive *self, const MsEvent *event)
{
    double fraction = self->suite.count ? self->suite.fraction : event->fraction;
    double seconds_left = self->suite.count ? self->suite.seconds_left : event->seconds_left;

    if (event->kind == MS_EVENT_END)
        fputs(ERASE_LINE, stderr);
    if (event->kind != MS_EVENT_PROGRESS)
        return;
    fputs(ERASE_LINE, stderr);
    if (self->suite.count)
        fprintf(stderr, "%u/%u ", self->suite.index + 1, self->suite.count);
    fprintf(stderr, "%s %3d%%  ", event->run->test, (int)(fraction * 100));
    if (seconds_left >= 0)
        fprintf(stderr, _("%s left"), ms_format_duration(seconds_left).text);
    if (event->run->errors) {
        g_autoptr(MsAssessment) assessment = ms_assess_run(event->run);
        g_autofree char *headline = ms_assessment_sum_up(assessment);

        fprintf(stderr, "  %s", headline);
    }
}

/* Nobody should wait out a soak to learn that it has failed. */
static void announce_errors(MsLive *self, const MsRun *run)
{
    g_autofree char *sentence = self->announced_errors ? NULL : ms_verdict_describe_first(run);

    if (!sentence)
        return;
    self->announced_errors = TRUE;
    fprintf(stderr, "%s%s\n", isatty(STDERR_FILENO) ? ERASE_LINE : "", sentence);
}

/* A finding that is only brought up to date, or calls for nothing, waits for the result. */
static void announce_finding(const MsEvent *event)
{
    g_autoptr(MsAssessment) assessment = ms_assess_run(event->run);
    const MsRemark *finding =
        ms_remarks_find(assessment->remarks, ms_code_find(event->remark->code));
    g_autofree char *line = finding ? ms_remark_describe(assessment, finding, TRUE) : NULL;

    if (line && event->is_graver && finding->state >= MS_STATE_ATTENTION)
        fprintf(stderr, "%s%s\n", isatty(STDERR_FILENO) ? ERASE_LINE : "", line);
}

void ms_live_show(const MsEvent *event, gpointer live)
{
    MsLive *self = live;

    /* The end event has all that a revision would tell a script. */
    if (self->json_lines && !self->write_error && event->kind != MS_EVENT_REVISED) {
        g_autofree char *line = ms_event_to_json_line(event);

        if (!ms_print(line, &self->write_error))
            g_cancellable_cancel(self->cancellable);
    }
    if (event->kind == MS_EVENT_ERRORS && !self->json_lines)
        announce_errors(self, event->run);
    if (event->kind == MS_EVENT_FINDING && !self->json_lines)
        announce_finding(event);
    if (isatty(STDERR_FILENO) &&
        !(self->json_lines && (event->is_companion || isatty(STDOUT_FILENO))))
        show_progress(self, event);
}
