#include "cli/terminal.h"

#include "engine/base/wrap.h"

#include <sys/ioctl.h>
#include <unistd.h>

/* Of a terminal that does not tell, such as a serial console. */
#define USUAL_WIDTH 80
#define LEAST_WIDTH 20
#define ERASE_LINE "\r\033[K"

static _Atomic gboolean is_line_in_use;

static gboolean takes_escapes(FILE *stream)
{
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

/* 0 if it is no terminal. */
static guint ask_width(FILE *stream)
{
    struct winsize size;

    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col > 0 ? size.ws_col : USUAL_WIDTH;
}

MsScreen ms_screen_for(FILE *stream)
{
    const char *columns = g_getenv("COLUMNS"), *no_colour = g_getenv("NO_COLOR");
    guint64 width;

    if (!columns || !g_ascii_string_to_unsigned(columns, 10, 1, G_MAXUINT16, &width, NULL))
        width = ask_width(stream);
    return (MsScreen){width > 0 ? (guint)MAX(width, LEAST_WIDTH) : 0,
                      .has_colour = takes_escapes(stream) && !(no_colour && *no_colour)};
}

gboolean ms_progress_is_shown(void)
{
    return takes_escapes(stderr);
}

/* A line that wrapped could not be erased, and some terminals wrap once the last cell is filled. */
void ms_progress_show(const char *text)
{
    MsScreen screen = ms_screen_for(stderr);
    g_autofree char *clean = ms_screen_clean(&screen, text);
    guint room = MIN(screen.width, ask_width(stderr)) - 1;
    g_autoptr(GArray) lines = ms_wrap(clean, room, room);

    fprintf(stderr, ERASE_LINE "%.*s", (int)g_array_index(lines, MsLineSpan, 0).end, clean);
    is_line_in_use = TRUE;
}

void ms_progress_erase(void)
{
    if (is_line_in_use)
        fputs(ERASE_LINE, stderr);
    is_line_in_use = FALSE;
}
