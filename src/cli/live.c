#include "cli/live.h"

#include "cli/output.h"
#include "engine/base/units.h"
#include "engine/results/json-write.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static void show_progress(const MsEvent *event)
{
    if (event->kind == MS_EVENT_END)
        fputs(ERASE_LINE, stderr);
    if (event->kind != MS_EVENT_PROGRESS)
        return;
    fprintf(stderr, ERASE_LINE "%s %3d%%  ", event->run->test, (int)(event->fraction * 100));
    if (event->seconds_left >= 0)
        fprintf(stderr, _("%s left"), ms_format_duration(event->seconds_left).text);
}

void ms_live_show(const MsEvent *event, gpointer live)
{
    MsLive *self = live;

    if (self->json_lines && !self->write_error) {
        g_autofree char *line = ms_event_to_json_line(event);

        if (!ms_print(line, &self->write_error))
            g_cancellable_cancel(self->cancellable);
    }
    if (isatty(STDERR_FILENO) && !(self->json_lines && isatty(STDOUT_FILENO)))
        show_progress(event);
}
