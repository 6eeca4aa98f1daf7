/* Text for a terminal, a pipe or the clipboard. Whatever is added is cleaned first, so the only
 * escape sequences on a screen are its own colours. */
#pragma once

#include "engine/model/codes.h"

/* All zero is plain text, with each sentence and each row on one line. */
typedef struct {
    guint width; /* in cells */
    gboolean has_colour;
    gboolean hides_folders;
    GString *text; /* NULL until something is added */
} MsScreen;

/* Any text may be NULL. The first two are the program's own. */
typedef struct {
    const char *start;   /* of the first line */
    const char *hanging; /* the start of the others; if NULL, two spaces further in */
    const char *marked;  /* the words that take the tone and the weight */
    const char *text;    /* what follows them at once */
    MsTone tone;
    gboolean is_bold;
} MsParagraph;

/* These three add nothing if there are no words. */
void ms_screen_add(MsScreen *screen, MsParagraph paragraph);
void ms_screen_add_text(MsScreen *screen, const char *text);
void ms_screen_add_heading(MsScreen *screen, const char *text);

/* One empty line, unless there is one already or nothing at all. */
void ms_screen_add_gap(MsScreen *screen);

/* Lines whose form matters to a program, and which are therefore never wrapped. */
void ms_screen_add_verbatim(MsScreen *screen, const char *lines);

/* Leaves the screen empty. The caller owns the text. */
char *ms_screen_take_text(MsScreen *screen);

/* The rest is for laying out tables. */

/* Anyone's text as this screen may show it. It may be NULL. The caller owns the result. */
char *ms_screen_clean(const MsScreen *screen, const char *text);

/* The cells that are left after `used` of them. */
guint ms_screen_room(const MsScreen *screen, guint used);

/* Adds `indent` spaces, and `length` bytes of a clean text. */
void ms_screen_put(MsScreen *screen, guint indent, const char *clean, gsize length, MsTone tone);
void ms_screen_end_line(MsScreen *screen);
