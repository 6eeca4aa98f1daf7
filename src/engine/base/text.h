/* Small helpers for text. The caller owns what they return. */
#pragma once

#include <glib.h>

/* Appends `item` to a list under construction, after `separator` unless it is the first. */
void ms_join(GString *list, const char *separator, const char *item);

/* The same for a whole list at once. Items that are NULL or empty are left out. */
char *ms_join_all(const char *separator, const char *const *items, gsize count);

/* An array that owns its texts. */
GPtrArray *ms_texts_new(void);

/* Takes `text` into such an array, unless it is empty or there already. */
void ms_texts_take_distinct(GPtrArray *texts, char *text);

static inline char *ms_texts_join(const GPtrArray *texts, const char *separator)
{
    return ms_join_all(separator, (const char *const *)texts->pdata, texts->len);
}

/* Whether the regular expression occurs in `text`, in any letter case. `text` may be NULL. */
gboolean ms_matches(const char *pattern, const char *text);

/* What its first group then matches, in capitals; NULL if it does not occur. */
char *ms_find_group(const char *pattern, const char *text);

/* Whichever system ended them. */
GStrv ms_split_lines(const char *text);

/* The trimmed text of a small system file, or NULL. */
char *ms_read_system_file(const char *path);

/* Whether a terminal would act on it: C0, C1, DEL, line separators and changes of direction. */
gboolean ms_is_control(gunichar character);

/*
 * Anyone's text, fit for one line of a terminal, a cell, a picture or markup. Control characters
 * become spaces, and what cairo or XML refuse (bad UTF-8, noncharacters) becomes U+FFFD.
 */
char *ms_one_line(const char *text);

/* For a terminal: only control characters are replaced, and line breaks and tabs stay. */
char *ms_printable(const char *text);

/* The same for a message: its own line breaks stay, but not those in the text that it quotes. */
char *ms_printable_message(const char *message);

/* A copy in valid UTF-8 of at most `most_characters`, the last of which is “…” if it was cut. */
char *ms_shorten(const char *text, guint most_characters);

/*
 * Prose in which each path is cut down to its file's name, since folders give away users' names.
 * URLs stay, and so do the paths that advice needs: those in /dev, /proc and /sys. For a text
 * that is one path, use g_filename_display_basename().
 */
char *ms_without_folders(const char *text);

/* ms_one_line() without folders: what a report or a picture may show of anyone's text. */
char *ms_public_line(const char *text);

/* The same for XML or HTML, in an attribute or between tags. */
char *ms_public_markup(const char *text);

/* A copy in valid UTF-8 without surrounding blanks; NULL if nothing is left, or `text` is NULL. */
char *ms_trimmed_or_null(const char *text);

/* Frees `*field`, and sets it to a copy of `text` in valid UTF-8. */
void ms_set_text(char **field, const char *text);
