/* Delimited text as spreadsheets and people write it: rows of cells, and the numbers in them. */
#pragma once

#include <glib.h>

typedef struct {
    guint line;
    GStrv cells; /* at least one; trimmed unless quoted, and the last is not empty */
    guint n_cells;
    const char *source; /* where the row starts in the text that was split */
} MsRow;

/* MsRows, without the empty ones. A space as the separator stands for any run of blanks. */
GArray *ms_sheet_split(const char *text, char separator, GError **error);

/* The same rows one at a time, each lent, and with any empty columns before the table. It stops
 * when `take` fails. */
typedef gboolean (*MsRowFunc)(const MsRow *row, gpointer data, GError **error);
gboolean ms_sheet_scan(const char *text, char separator, MsRowFunc take, gpointer data,
                       GError **error);

/* Whether the text is digits with perhaps a sign, marks of either kind, and an exponent. */
gboolean ms_looks_numeric(const char *text);

/* Whether a file's decimal mark is the point or the comma. One cell seldom tells, so all get a say.
 */
typedef struct {
    char separator;
    struct {
        guint line; /* 0 if no cell says so */
        char text[32];
    } point, comma, doubtful;
} MsMarks;

void ms_marks_observe(MsMarks *marks, const char *text, guint line);

/* The mark, or 0 with an error that names the cell in doubt. */
char ms_marks_decide(const MsMarks *marks, GError **error);

/* NaN unless the text looks numeric. */
double ms_read_number(const char *text, char decimal_mark);
