#include "engine/report/screen.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/base/wrap.h"

#define HANGING_INDENT 2

static GString *text_of(MsScreen *screen)
{
    if (!screen->text)
        screen->text = g_string_new(NULL);
    return screen->text;
}

char *ms_screen_take_text(MsScreen *screen)
{
    text_of(screen);
    return g_string_free(g_steal_pointer(&screen->text), FALSE);
}

char *ms_screen_clean(const MsScreen *screen, const char *text)
{
    return (screen->hides_folders ? ms_public_line : ms_one_line)(text ? text : "");
}

guint ms_screen_room(const MsScreen *screen, guint used)
{
    return screen->width == 0 ? G_MAXINT : MAX(screen->width, used + 1) - used;
}

/* The terminal's own palette, which suits its background. */
static void put_styled(MsScreen *screen, const char *clean, gsize length, MsTone tone,
                       gboolean is_bold)
{
    static const char *const colours[MS_N_TONES] = {"", "90", "32", "33", "31"};
    gboolean is_styled = screen->has_colour && length > 0 && (is_bold || tone != MS_TONE_PLAIN);
    GString *out = text_of(screen);

    if (is_styled)
        g_string_append_printf(out, "\033[%s%s%sm", is_bold ? "1" : "",
                               is_bold && tone != MS_TONE_PLAIN ? ";" : "", colours[tone]);
    g_string_append_len(out, clean, (gssize)length);
    if (is_styled)
        g_string_append(out, "\033[0m");
}

void ms_screen_put(MsScreen *screen, guint indent, const char *clean, gsize length, MsTone tone)
{
    for (guint i = 0; i < indent; i++)
        g_string_append_c(text_of(screen), ' ');
    put_styled(screen, clean, length, tone, FALSE);
}

void ms_screen_end_line(MsScreen *screen)
{
    g_string_append_c(text_of(screen), '\n');
}

void ms_screen_add(MsScreen *screen, MsParagraph paragraph)
{
    g_autofree char *marked = ms_screen_clean(screen, paragraph.marked);
    g_autofree char *rest = ms_screen_clean(screen, paragraph.text);
    g_autofree char *text = g_strconcat(marked, rest, NULL);
    const char *start = paragraph.start ? paragraph.start : "";
    guint indent = ms_count_cells(start, -1);
    g_autofree char *further = g_strnfill(MAX(indent, strspn(start, " ") + HANGING_INDENT), ' ');
    const char *hanging = paragraph.hanging ? paragraph.hanging : further;
    g_autoptr(GArray) lines = ms_wrap(text, ms_screen_room(screen, indent),
                                      ms_screen_room(screen, ms_count_cells(hanging, -1)));
    gsize marked_length = strlen(marked);

    if (!*text)
        return;
    MS_EACH (MsLineSpan, line, lines) {
        gsize border = CLAMP(marked_length, line->start, line->end);

        g_string_append(text_of(screen), line->start == 0 ? start : hanging);
        put_styled(screen, text + line->start, border - line->start, paragraph.tone,
                   paragraph.is_bold);
        put_styled(screen, text + border, line->end - border, MS_TONE_PLAIN, FALSE);
        ms_screen_end_line(screen);
    }
}

void ms_screen_add_text(MsScreen *screen, const char *text)
{
    ms_screen_add(screen, (MsParagraph){.text = text});
}

void ms_screen_add_heading(MsScreen *screen, const char *text)
{
    ms_screen_add(screen, (MsParagraph){.marked = text, .is_bold = TRUE});
}

void ms_screen_add_gap(MsScreen *screen)
{
    const GString *out = text_of(screen);

    if (out->len > 1 && out->str[out->len - 2] != '\n')
        ms_screen_end_line(screen);
}

void ms_screen_add_verbatim(MsScreen *screen, const char *lines)
{
    g_autofree char *printable = ms_printable(lines);
    g_autofree char *public = screen->hides_folders ? ms_without_folders(printable) : NULL;

    g_string_append(text_of(screen), public ? public : printable);
}
