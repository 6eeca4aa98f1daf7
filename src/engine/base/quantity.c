#include "engine/base/quantity.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>
#include <math.h>

/* From here on, a factor reaches half as far again upwards as downwards. */
#define LOPSIDED_MARGIN 0.4

#define LARGEST_INDEX 65535

static const char size_prefixes[] = "KMGTPE";

/* Splits "1.5 MiB" into 1.5 and "mib". Signs, exponents and hexadecimal are not numbers here. */
static char *split_quantity(const char *text, double *number)
{
    g_autofree char *clean = g_strstrip(g_ascii_strdown(text, -1));
    gsize digits = strspn(clean, "0123456789.");
    g_autofree char *head = g_strndup(clean, digits);
    char *end;

    *number = g_ascii_strtod(head, &end);
    if (end == head || *end)
        return NULL;
    return g_strchug(g_strdup(clean + digits));
}

static double size_multiplier(const char *unit)
{
    const char *prefix = *unit ? strchr(size_prefixes, g_ascii_toupper(*unit)) : NULL;

    if (g_strv_contains((const char *const[]){"", "b", "bytes", NULL}, unit))
        return 1;
    if (prefix && g_strv_contains((const char *const[]){"", "b", "ib", "i", NULL}, unit + 1))
        return pow(1024, (double)(prefix - size_prefixes + 1));
    return 0;
}

gboolean ms_parse_hex(const char *text, guint64 most, guint64 *number)
{
    return g_ascii_strncasecmp(text, "0x", 2) == 0 &&
           g_ascii_string_to_unsigned(text + 2, 16, 0, most, number, NULL);
}

gboolean ms_parse_size(const char *text, guint64 *size_bytes, GError **error)
{
    double number;
    g_autofree char *unit = split_quantity(text, &number);
    double multiplier = unit ? size_multiplier(unit) : 0;

    if (multiplier == 0)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("“%s” is not a size; write it like 4096, 16K, 1.5MiB or 1G"), text);
    if (number * multiplier > (double)MS_LARGEST_EXACT)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("“%s” is too large for any machine; choose a size that fits in memory"),
                       text);
    *size_bytes = (guint64)round(number * multiplier);
    return TRUE;
}

/* In English or German; 0 if it is no unit of time. */
static double seconds_in(const char *unit)
{
    static const struct {
        const char *pattern;
        double seconds;
    } units[] = {{"^ms$", 1e-3},
                 {"^(s|secs?|seconds?|sek|sekunden?)$", 1},
                 {"^(m|mins?|minute[sn]?)$", 60},
                 {"^(h|hrs?|hours?|std|stunden?)$", 3600},
                 {"^(d|days?|tage?)$", 86400}};

    for (gsize i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_regex_match_simple(units[i].pattern, unit, G_REGEX_RAW, 0))
            return units[i].seconds;
    return 0;
}

/* A bare number is seconds. Otherwise it is a sum such as "1 h 30 min", with a unit in each part.
 */
gboolean ms_parse_duration(const char *text, double *seconds, GError **error)
{
    g_autoptr(GRegex) joint = g_regex_new("([a-zA-Z])\\s*([0-9])", G_REGEX_RAW, 0, NULL);
    g_autofree char *lines = g_regex_replace(joint, text, -1, 0, "\\1\n\\2", 0, NULL);
    g_auto(GStrv) parts = g_strsplit(lines, "\n", -1);
    gboolean is_valid = parts[0] != NULL;
    double sum = 0;

    for (char **part = parts; is_valid && *part; part++) {
        double number;
        g_autofree char *unit = NULL;
        double each;

        /* Before three digits, a comma might as well set off thousands. */
        if (!ms_matches(",\\d{3}", *part))
            g_strdelimit(*part, ",", '.');
        unit = split_quantity(*part, &number);
        each = unit ? seconds_in(*unit || parts[1] ? unit : "s") : 0;

        is_valid = each > 0;
        sum += number * each;
    }
    if (!is_valid)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("“%s” is not a duration; write it like 500ms, 30s, 10m or 2h"), text);
    *seconds = sum;
    return TRUE;
}

/* Divides `size` down to its unit, which it returns. */
static MsText choose_size_unit(double *size)
{
    MsText unit = {"B"};

    for (int power = 0; fabs(*size) >= 1024 && size_prefixes[power]; power++) {
        *size /= 1024;
        unit = (MsText){{size_prefixes[power], 'i', 'B'}};
    }
    return unit;
}

static MsText format_size(double size, int digits)
{
    MsText unit = choose_size_unit(&size);
    MsText result = ms_format_number(ms_round_significant(size, digits));

    g_strlcat(result.text, " ", sizeof result.text);
    g_strlcat(result.text, unit.text, sizeof result.text);
    return result;
}

MsText ms_format_size(double size_bytes)
{
    return format_size(size_bytes, 4);
}

MsText ms_format_size_out_of(double part_bytes, double whole_bytes)
{
    MsText part = format_size(part_bytes, 3), whole = format_size(whole_bytes, 3), result;

    if (g_str_equal(strchr(part.text, ' '), strchr(whole.text, ' ')))
        *strchr(part.text, ' ') = 0;
    g_snprintf(result.text, sizeof result.text, _("%s of %s"), part.text, whole.text);
    return result;
}

MsText ms_format_size_exactly(guint64 size_bytes)
{
    for (int power = 4; power > 0; power--) {
        guint64 unit = G_GUINT64_CONSTANT(1) << (10 * power);

        if (size_bytes >= unit && size_bytes % (unit / 4) == 0) {
            MsText result = ms_format_number((double)size_bytes / (double)unit);

            g_strlcat(result.text, (char[]){size_prefixes[power - 1], 0}, sizeof result.text);
            return result;
        }
    }
    return ms_format_number((double)size_bytes);
}

MsText ms_format_figure(double value)
{
    double rounded = ms_round_significant(value, 4);
    int magnitude = rounded == 0 ? 0 : (int)floor(log10(fabs(rounded)));
    char format[] = {'%', '.', (char)('0' + CLAMP(3 - magnitude, 0, 9)), 'f', 0};
    MsText result;

    g_ascii_formatd(result.text, sizeof result.text, magnitude > 15 ? "%.3e" : format, rounded);
    return result;
}

/* To a multiple of 10^place. */
static MsText format_to_place(double value, int place)
{
    char format[] = {'%', '.', (char)('0' + CLAMP(-place, 0, 9)), 'f', 0};
    MsText result;

    g_ascii_formatd(result.text, sizeof result.text, format,
                    round(value / pow(10, place)) * pow(10, place));
    return result;
}

static gboolean is_showable(double half_width)
{
    return half_width > 1e-9 && half_width < 1e15;
}

/* One digit of the margin, or two if the first is a 1 or a 2. The value keeps two of its own. */
static int find_last_place(double value, double half_width)
{
    return (int)fmin(floor(log10(half_width / 2.95)), floor(log10(value)) - 1);
}

MsText ms_format_to_margin(double value, double margin)
{
    double half_width = value * sinh(margin);

    return is_showable(half_width) ? format_to_place(value, find_last_place(value, half_width))
                                   : ms_format_figure(value);
}

MsText ms_format_with_margin(double value, double margin, const char *mark)
{
    double half_width = value * sinh(margin);
    MsText figure = ms_format_to_margin(value, margin), result;
    int place = is_showable(half_width) ? find_last_place(value, half_width) : 0;

    if (!is_showable(half_width))
        g_snprintf(result.text, sizeof result.text, "%s%s", figure.text, mark);
    else if (margin < LOPSIDED_MARGIN)
        g_snprintf(result.text, sizeof result.text, "%s%s ±%s", figure.text, mark,
                   format_to_place(half_width, place).text);
    else
        g_snprintf(result.text, sizeof result.text, "%s%s +%s/-%s", figure.text, mark,
                   format_to_place(value * expm1(margin), place).text,
                   format_to_place(-value * expm1(-margin), place).text);
    return result;
}

MsText ms_format_number(double value)
{
    MsText result;

    g_ascii_formatd(result.text, sizeof result.text, "%.15g", value);
    if (g_ascii_strtod(result.text, NULL) != value)
        g_ascii_dtostr(result.text, sizeof result.text, value);
    return result;
}

MsText ms_format_duration(double seconds)
{
    int whole = (int)MIN(ceil(seconds), G_MAXINT);
    MsText result;

    if (whole < 60)
        g_snprintf(result.text, sizeof result.text, "%d s", whole);
    else if (whole < 3600)
        g_snprintf(result.text, sizeof result.text, whole % 60 ? "%d min %d s" : "%d min",
                   whole / 60, whole % 60);
    else
        g_snprintf(result.text, sizeof result.text, whole / 60 % 60 ? "%d h %d min" : "%d h",
                   whole / 3600, whole / 60 % 60);
    return result;
}

double ms_round_significant(double value, int digits)
{
    char format[8], text[G_ASCII_DTOSTR_BUF_SIZE];

    g_snprintf(format, sizeof format, "%%.%dg", digits);
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, value), NULL);
}

static gboolean parse_index(char *text, guint64 min, guint64 *index)
{
    return g_ascii_string_to_unsigned(g_strstrip(text), 10, min, LARGEST_INDEX, index, NULL);
}

static gboolean parse_range(char *text, guint64 *first, guint64 *last, guint64 *step)
{
    char *dash = strchr(text, '-');
    char *colon = dash ? strchr(dash, ':') : NULL;

    if (dash)
        *dash = 0;
    if (colon)
        *colon = 0;
    *step = 1;
    return parse_index(text, 0, first) && parse_index(dash ? dash + 1 : text, *first, last) &&
           (!colon || parse_index(colon + 1, 1, step));
}

GArray *ms_parse_index_list(const char *text, GError **error)
{
    g_auto(GStrv) ranges = g_strsplit(text, ",", -1);
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree guint8 *seen = g_malloc0(LARGEST_INDEX + 1);
    gboolean valid = ranges[0] != NULL;

    for (char **range = ranges; valid && *range; range++) {
        guint64 first = 0, last = 0, step;

        valid = parse_range(*range, &first, &last, &step);
        for (guint index = (guint)first; valid && index <= last; index += (guint)step) {
            if (!seen[index])
                g_array_append_val(indices, index);
            seen[index] = TRUE;
        }
    }
    if (valid)
        return g_steal_pointer(&indices);
    g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                _("“%s” is not a list of numbers; write it like 0,4-7"), text);
    return NULL;
}
