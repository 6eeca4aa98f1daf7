#include "engine/formats/sheet.h"

#include "engine/base/error.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_ROWS 2000000
#define MOST_CELLS 4096

typedef struct {
    const char *at;
    guint line;
    char separator;
} Scanner;

static gboolean is_line_end(char c)
{
    return !c || c == '\n' || c == '\r';
}

static gboolean is_separator(const Scanner *scanner, char c)
{
    return c == scanner->separator || (scanner->separator == ' ' && c == '\t');
}

static void skip_blanks(Scanner *scanner)
{
    while (*scanner->at == ' ' || (*scanner->at == '\t' && scanner->separator != '\t'))
        scanner->at++;
}

/* NULL if the quote is never closed. */
static char *take_quoted(Scanner *scanner)
{
    g_autoptr(GString) cell = g_string_new(NULL);

    for (scanner->at++; *scanner->at; scanner->at++) {
        if (*scanner->at == '"' && *++scanner->at != '"')
            return g_string_free(g_steal_pointer(&cell), FALSE);
        scanner->line += *scanner->at == '\n';
        g_string_append_c(cell, *scanner->at);
    }
    return NULL;
}

static char *take_cell(Scanner *scanner)
{
    g_autofree char *quoted = NULL;
    g_autofree char *rest = NULL;
    const char *start;

    skip_blanks(scanner);
    if (*scanner->at == '"' && !(quoted = take_quoted(scanner)))
        return NULL;
    for (start = scanner->at; !is_line_end(*scanner->at) && !is_separator(scanner, *scanner->at);)
        scanner->at++;
    rest = g_strchomp(g_strndup(start, (gsize)(scanner->at - start)));
    return quoted ? g_strconcat(quoted, rest, NULL) : g_steal_pointer(&rest);
}

static gboolean take_row(Scanner *scanner, GArray *rows, GError **error)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    MsRow row = {scanner->line, NULL, 0, scanner->at};

    do {
        char *cell = take_cell(scanner);

        if (!cell)
            return ms_fail(error, MS_ERROR_BAD_FILE, _("a quote in line %u is never closed"),
                           row.line);
        g_ptr_array_add(cells, cell);
        row.n_cells = *cell ? cells->len : row.n_cells;
        if (cells->len > MOST_CELLS || rows->len > MOST_ROWS)
            return ms_fail(error, MS_ERROR_BAD_FILE, _("it has far more cells than a result does"));
    } while (!is_line_end(*scanner->at) && *scanner->at++);
    scanner->at += *scanner->at == '\r';
    scanner->at += *scanner->at == '\n';
    scanner->line++;
    if (row.n_cells > 0) {
        g_ptr_array_set_size(cells, (int)row.n_cells);
        g_ptr_array_add(cells, NULL);
        row.cells = (GStrv)g_ptr_array_free(g_steal_pointer(&cells), FALSE);
        g_array_append_val(rows, row);
    }
    return TRUE;
}

static void clear_row(gpointer row)
{
    g_strfreev(((MsRow *)row)->cells);
}

static guint count_leading_gaps(const MsRow *row)
{
    guint count = 0;

    while (!*row->cells[count])
        count++;
    return count;
}

/* A table need not start in a sheet's first column, though its title may. */
static void drop_margin(GArray *rows)
{
    guint margin = G_MAXUINT;

    for (guint i = 0; i < rows->len; i++)
        if (g_array_index(rows, MsRow, i).n_cells > 1)
            margin = MIN(margin, count_leading_gaps(&g_array_index(rows, MsRow, i)));
    for (guint i = 0; i < rows->len; i++) {
        MsRow *row = &g_array_index(rows, MsRow, i);

        if (row->n_cells <= margin)
            continue;
        for (guint j = 0; j < margin; j++)
            g_free(row->cells[j]);
        row->n_cells -= margin;
        memmove(row->cells, row->cells + margin, (row->n_cells + 1) * sizeof *row->cells);
    }
}

GArray *ms_sheet_split(const char *text, char separator, GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(MsRow));
    Scanner scanner = {text, 1, separator};

    g_array_set_clear_func(rows, clear_row);
    while (*scanner.at)
        if (!take_row(&scanner, rows, error))
            return NULL;
    drop_margin(rows);
    return g_steal_pointer(&rows);
}

gboolean ms_sheet_scan(const char *text, char separator, MsRowFunc take, gpointer data,
                       GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(MsRow));
    Scanner scanner = {text, 1, separator};

    g_array_set_clear_func(rows, clear_row);
    for (; *scanner.at; g_array_set_size(rows, 0))
        if (!take_row(&scanner, rows, error) ||
            (rows->len > 0 && !take((const MsRow *)rows->data, data, error)))
            return FALSE;
    return TRUE;
}

gboolean ms_looks_numeric(const char *text)
{
    static GRegex *number;
    gsize n_digits = strspn(text, "0123456789");
    const char *rest = text + n_digits + (text[n_digits] == '.');

    /* Most cells are plain numbers or plain words, and a long table has millions. */
    if (n_digits > 0 && !rest[strspn(rest, "0123456789")])
        return strlen(text) < 64;
    if (!*text || g_ascii_isalpha(*text))
        return FALSE;
    if (g_once_init_enter(&number))
        g_once_init_leave(&number,
                          g_regex_new("^\\s*[-+]?(?:(?:\\d++|\\d{1,3}(?:[ "
                                      "'\\x{a0}\\x{202f}]\\d{3})++)(?:[.,]\\d*+)?|[.,]\\d++"
                                      "|\\d{1,3}(?:,\\d{3})++(?:\\.\\d++)?|\\d{1,3}(?:\\.\\d{3})++("
                                      "?:,\\d++)?)(?:[eE][-+]?\\d++)?\\s*$",
                                      0, 0, NULL));
    return strlen(text) < 64 && g_regex_match(number, text, 0, NULL);
}

void ms_marks_observe(MsMarks *marks, const char *text, guint line)
{
    const char *first = strpbrk(text, ".,"), *last = first, *digits = text + strspn(text, " +-");
    typeof(marks->point) *says;
    gboolean could_group;

    if (!first || !ms_looks_numeric(text))
        return;
    while (strpbrk(last + 1, ".,"))
        last = strpbrk(last + 1, ".,");
    could_group = first - digits >= 1 && first - digits <= 3 && *digits != '0' &&
                  strspn(last + 1, "0123456789") == 3 && !strpbrk(text, "eE");
    if (first != last)
        says = (*last == '.') == (*first != *last) ? &marks->point : &marks->comma;
    else if (could_group && (*last == ',' || marks->separator == ';'))
        says = &marks->doubtful;
    else if (could_group)
        return; /* a point, unless another cell says otherwise */
    else
        says = *last == '.' ? &marks->point : &marks->comma;
    if (!says->line) {
        says->line = line;
        g_strlcpy(says->text, text, sizeof says->text);
    }
}

char ms_marks_decide(const MsMarks *marks, GError **error)
{
    if (marks->point.line && marks->comma.line)
        g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE,
                    _("line %u has a decimal point (%s) and line %u a decimal comma (%s); use one "
                      "of them throughout"),
                    marks->point.line, marks->point.text, marks->comma.line, marks->comma.text);
    else if (marks->doubtful.line && !marks->point.line && !marks->comma.line)
        g_set_error(error, MS_ERROR, MS_ERROR_BAD_FILE,
                    _("“%s” in line %u may be a fraction or thousands; save it without thousands "
                      "separators, or with another number of decimals"),
                    marks->doubtful.text, marks->doubtful.line);
    else
        return marks->comma.line ? ',' : '.';
    return 0;
}

double ms_read_number(const char *text, char decimal_mark)
{
    char plain[64];
    gsize length = 0;

    if (!ms_looks_numeric(text))
        return NAN;
    for (; *text; text++)
        if (*text == decimal_mark || g_ascii_isalnum(*text) || *text == '-')
            plain[length++] = *text == decimal_mark ? '.' : *text;
    plain[length] = 0;
    return g_ascii_strtod(plain, NULL);
}
