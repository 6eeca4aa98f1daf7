#include "engine/assess/limits-file.h"

#include "engine/assess/figure-keys.h"
#include "engine/assess/fittings.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/formats/import/headings.h"
#include "engine/formats/load.h"
#include "engine/formats/sheet.h"

#include <glib/gi18n.h>
#include <math.h>

/* Far more than a result has figures; each is stored with the result and checked on reading. */
#define MOST_LIMITS 500
#define MOST_CHARACTERS_QUOTED 60
#define ANY_GROUP "limits"

const MsOption ms_option_limits = {
    MS_KEYWORD_OPTION(TEXT, "limits", N_("Limits"),
                      N_("A file of the hardware expected, and of floors and ceilings"), "none"),
    .names_input = TRUE, .wide = TRUE, .fleeting = TRUE};

typedef struct {
    GPtrArray *limits;
    GPtrArray *values; /* of each, as typed; one alone seldom tells the decimal mark */
    MsBound bound;     /* MS_N_BOUNDS before the first section */
    MsMarks marks;
} Reader;

/* "At_Least" and "at least" mean "at-least". */
static char *tidy_name(const char *name)
{
    g_autofree char *brief = ms_shorten(name, MOST_CHARACTERS_QUOTED * 2);

    return g_strdelimit(g_strstrip(g_ascii_strdown(brief, -1)), " _", '-');
}

/* "3 000", "GB/s". Lanes and generations are often written "x16" and "Gen5". */
static GStrv split_value(const char *text)
{
    return g_regex_split_simple(
        "^(?:x|gen ?)?([-+.,\\d](?:[.,' \\x{a0}\\x{202f}]?\\d)*(?:e[-+]?\\d+)?)\\s*", text,
        G_REGEX_CASELESS, 0);
}

static gboolean read_section(Reader *reader, const char *name, GError **error)
{
    g_autofree char *tidy = tidy_name(name);

    for (reader->bound = 0; reader->bound < MS_N_BOUNDS; reader->bound++)
        if (g_str_equal(tidy, ms_bound_names[reader->bound]))
            return TRUE;
    return ms_fail(error, MS_ERROR_USAGE,
                   _("there is no section [%s]; write [expect], [at-least] or [at-most]"), tidy);
}

static gboolean refuse_key(const MsLimit *limit, GError **error)
{
    g_autoptr(GString) keys = g_string_new(NULL);

    for (const MsFitting *fitting = ms_fittings; fitting->key; fitting++)
        ms_join(keys, ", ", fitting->key);
    if (limit->bound == MS_BOUND_EXPECT)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("[expect] has no key “%s”; choose one of %s, and put figures under "
                         "[at-least] or [at-most]"),
                       limit->key, keys->str);
    return ms_fail(error, MS_ERROR_USAGE,
                   _("no test gives a figure “%s”; write a key such as ram.latency or "
                     "gpu.memory.read, as “memscope-cli limits” lists them for a result"),
                   limit->key);
}

static gboolean identify(MsLimit *limit, GError **error)
{
    const MsFitting *fitting = ms_fitting_find(limit->key);
    MsFigureKind figure = fitting || limit->bound == MS_BOUND_EXPECT
                              ? (MsFigureKind){0}
                              : ms_tests_foresee_figure(limit->key);

    if (!fitting && !figure.unit)
        return refuse_key(limit, error);
    limit->part = fitting ? fitting->part : figure.part;
    limit->unit = g_strdup(fitting ? fitting->unit : figure.unit->symbol);
    return TRUE;
}

static gboolean read_entry(Reader *reader, const char *key, const char *value, guint line,
                           GError **error)
{
    g_autoptr(MsLimit) limit = ms_record_new(&ms_limit_type);
    g_auto(GStrv) parts = split_value(value);
    const MsLimit *earlier;

    limit->key = tidy_name(key);
    limit->bound = reader->bound;
    limit->line = line;
    if (reader->bound == MS_N_BOUNDS)
        return ms_fail(
            error, MS_ERROR_USAGE,
            _("“%s” stands in no section; put it under [expect], [at-least] or [at-most]"),
            limit->key);
    earlier = ms_limits_find(reader->limits, limit->key, limit->bound);
    if (earlier)
        return ms_fail(error, MS_ERROR_USAGE, _("line %u has already set “%s”; remove one of them"),
                       (guint)earlier->line, limit->key);
    if (reader->limits->len == MOST_LIMITS)
        return ms_fail(error, MS_ERROR_USAGE, _("a file holds at most %d limits"), MOST_LIMITS);
    if (!identify(limit, error))
        return FALSE;
    if (g_strv_length(parts) > 1)
        ms_marks_observe(&reader->marks, parts[1], line);
    g_ptr_array_add(reader->limits, g_steal_pointer(&limit));
    g_ptr_array_add(reader->values, ms_shorten(value, MOST_CHARACTERS_QUOTED));
    return TRUE;
}

/* Without its comment, and without the quotes and blanks that YAML or a web page would bring. After
 * ";", a second limit is no comment. */
static char *strip_line(const char *text)
{
    const char *semicolon = strchr(text, ';');
    gboolean is_comment =
        semicolon && (semicolon == text + strspn(text, " \t") || !strchr(semicolon, '='));
    GString *bare = g_string_new_len(text, (gssize)strcspn(text, is_comment ? "#;" : "#"));

    g_string_replace(bare, "\u00a0", " ", 0);
    g_string_replace(bare, "\"", "", 0);
    return g_strstrip(g_string_free(bare, FALSE));
}

/* Unlike a section or a limit that lacks its signs. */
static gboolean is_title(const char *text)
{
    g_autofree char *word = ms_find_group("^([\\w.-]+)[\\s:]+\\d", text);
    g_autofree char *key = word ? tidy_name(word) : NULL;

    return !ms_matches("^\\[|=|^(expect|at.?(least|most))\\W*$", text) &&
           !(key && (ms_fitting_find(key) || strchr(key, '.')));
}

/* GKeyFile tells no line numbers and lets a later value win, so it gets one line at a time. */
static gboolean read_line(Reader *reader, const char *text, guint line, GError **error)
{
    g_autofree char *bare = strip_line(text);
    g_autofree char *data = g_strconcat(*bare == '[' ? "" : "[" ANY_GROUP "]\n", bare, NULL);
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *group = NULL, *value = NULL;
    g_auto(GStrv) keys = NULL;

    if (!*bare || (reader->bound == MS_N_BOUNDS && is_title(bare)))
        return TRUE;
    if (g_key_file_load_from_data(file, data, (gsize)-1, G_KEY_FILE_KEEP_TRANSLATIONS, NULL))
        group = g_key_file_get_start_group(file);
    if (group && *bare == '[')
        return read_section(reader, group, error);
    keys = group ? g_key_file_get_keys(file, group, NULL, NULL) : NULL;
    if (!keys || !*keys)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("this is neither a section nor a limit; write it like “[at-most]” or "
                         "“ram.latency = 150”"));
    value = g_key_file_get_value(file, group, *keys, NULL);
    return read_entry(reader, *keys, value, line, error);
}

/* How many of the limit's own unit that one is; 0 if it measures something else. */
static double find_scale(const char *own_unit, const char *unit)
{
    MsStatedUnit own = ms_parse_value_unit(own_unit ? own_unit : ""),
                 typed = ms_parse_value_unit(unit);

    if (own.state == MS_UNIT_KNOWN && *unit)
        return typed.state == MS_UNIT_KNOWN && typed.kind == own.kind ? typed.scale / own.scale : 0;
    return !*unit || (own_unit && g_ascii_strcasecmp(own_unit, unit) == 0);
}

static gboolean read_size(MsLimit *limit, double number, const char *unit, GError **error)
{
    g_autofree char *text = g_strconcat(ms_format_number(number).text, unit, NULL);
    guint64 size_bytes;

    if (!ms_parse_size(text, &size_bytes, error))
        return FALSE;
    limit->value = (double)size_bytes;
    return size_bytes >= MS_MIB ||
           ms_fail(error, MS_ERROR_USAGE, _("“%s” needs its unit; write it like 512G"), limit->key);
}

static gboolean read_value(MsLimit *limit, const char *text, char decimal_mark, GError **error)
{
    g_auto(GStrv) parts = split_value(text);
    double number = g_strv_length(parts) > 1 ? ms_read_number(parts[1], decimal_mark) : NAN, scale;
    const char *unit = g_strv_length(parts) > 2 ? parts[2] : "";

    if (!(number >= 0 && number <= (double)MS_LARGEST_EXACT))
        return ms_fail(error, MS_ERROR_USAGE,
                       _("“%s” is no limit for “%s”; write a number of 0 or more"), text,
                       limit->key);
    if (ms_unit_is_size(limit->unit))
        return read_size(limit, number, unit, error);
    scale = find_scale(limit->unit, unit);
    limit->value = ms_round_significant(number * scale, 12);
    if (!limit->unit && (scale == 0 || number != floor(number)))
        return ms_fail(error, MS_ERROR_USAGE,
                       _("“%s” is a count; write a whole number without a unit"), limit->key);
    return scale > 0 ||
           ms_fail(error, MS_ERROR_USAGE, _("“%s” is not a unit of “%s”; write %s, or no unit"),
                   unit, limit->key, limit->unit);
}

static gboolean check_leaves_room(const GPtrArray *limits, const MsLimit *limit, GError **error)
{
    const MsLimit *floor = ms_limits_find(limits, limit->key, MS_BOUND_AT_LEAST);

    return limit->bound != MS_BOUND_AT_MOST || !floor || floor->value <= limit->value ||
           ms_fail(error, MS_ERROR_USAGE,
                   _("this ceiling lies below the floor in line %u; change one of them"),
                   (guint)floor->line);
}

static gboolean read_text(Reader *reader, const char *text, GError **error)
{
    g_auto(GStrv) lines = ms_split_lines(text);
    char decimal_mark;

    for (guint i = 0; lines[i]; i++)
        if (!read_line(reader, lines[i], i + 1, error))
            return ms_typed_line_blame(i + 1, error);
    decimal_mark = ms_marks_decide(&reader->marks, error);
    for (guint i = 0; decimal_mark && i < reader->limits->len; i++) {
        MsLimit *limit = reader->limits->pdata[i];

        if (!read_value(limit, reader->values->pdata[i], decimal_mark, error))
            return ms_typed_line_blame(limit->line, error);
    }
    MS_EACH_IN (const MsLimit, limit, reader->limits)
        if (decimal_mark && !check_leaves_room(reader->limits, limit, error))
            return ms_typed_line_blame(limit->line, error);
    return decimal_mark &&
           (reader->limits->len > 0 ||
            ms_fail(error, MS_ERROR_USAGE,
                    _("no limit is set; “memscope-cli limits” draws a file from good results")));
}

GPtrArray *ms_limits_load(const char *path, GError **error)
{
    g_autofree char *text = ms_load_typed_file(path, error);
    g_autoptr(GPtrArray) limits = ms_records_new(), values = ms_texts_new();

    if (!text || (!read_text(&(Reader){limits, values, .bound = MS_N_BOUNDS}, text, error) &&
                  !ms_typed_file_blame(path, error)))
        return NULL;
    return g_steal_pointer(&limits);
}
