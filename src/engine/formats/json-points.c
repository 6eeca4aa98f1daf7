#include "engine/formats/json-points.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"

#include <math.h>

#define POINTS_KEY "\"points\""

G_STATIC_ASSERT(MS_N_FIGURES == 4);

gboolean ms_figures_from_json(const json_t *object, double x, MsPoint *point, GError **error)
{
    double value = ms_json_number(object, "value", NAN);
    double samples = ms_json_number(object, "samples", 1);
    double rounds = ms_json_number(object, "rounds", 0);

    *point = (MsPoint){
        .x = x,
        .y = ms_json_number(object, "y", 0),
        .low = ms_json_number(object, "low", value),
        .high = ms_json_number(object, "high", value),
        .samples = (guint)CLAMP(samples, 1, G_MAXINT),
        .margin = ms_json_number(object, "margin", 0),
        .rounds = (guint)CLAMP(rounds, 0, G_MAXINT),
    };
    for (MsFigure figure = 0; figure < MS_N_FIGURES; figure++)
        point->figures[figure] = ms_json_number(object, ms_figures[figure].key, 0);
    return ms_point_check(point, error);
}

gboolean ms_point_from_json(const json_t *object, MsPoint *point, GError **error)
{
    return ms_figures_from_json(object, ms_json_number(object, "x", NAN), point, error);
}

void ms_json_set_position(json_t *object, const char *key, double position)
{
    gboolean is_whole = position == floor(position) && fabs(position) <= (double)MS_LARGEST_EXACT;

    json_object_set_new(object, key,
                        is_whole ? json_integer((json_int_t)position) : json_real(position));
}

void ms_figures_to_json(json_t *object, const MsPoint *point)
{
    json_object_set_new(object, "value", json_real(point->figures[MS_FIGURE_VALUE]));
    json_object_set_new(object, "low", json_real(point->low));
    json_object_set_new(object, "high", json_real(point->high));
    json_object_set_new(object, "samples", json_integer(point->samples));
    if (point->rounds > 0)
        json_object_set_new(object, "rounds", json_integer(point->rounds));
    for (int figure = MS_FIGURE_VALUE + 1; figure < MS_N_FIGURES; figure++)
        if (point->figures[figure] > 0)
            json_object_set_new(object, ms_figures[figure].key, json_real(point->figures[figure]));
}

void ms_point_to_json(json_t *object, const MsSeries *series, const MsPoint *point)
{
    ms_json_set_position(object, "x", point->x);
    if (series->y_unit)
        ms_json_set_position(object, "y", point->y);
    ms_figures_to_json(object, point);
}

/* Moves on past blanks and `sign`, if that comes next. */
static gboolean pass(const char **at, const char *end, char sign)
{
    const char *next = *at;

    while (next < end && (*next == ' ' || *next == '\n' || *next == '\r' || *next == '\t'))
        next++;
    if (next == end || *next != sign)
        return FALSE;
    *at = next + 1;
    return TRUE;
}

static gboolean has_only_known_keys(json_t *object)
{
    static const char *const known[] = {"x", "y", MS_POINT_FIGURE_KEYS, NULL};
    const char *key;
    json_t *value;

    json_object_foreach (object, key, value)
        if (!g_strv_contains(known, key))
            return FALSE;
    return TRUE;
}

/* Only points with a spread are taken, as a trace's readings look like those without. */
static gboolean take_point(const char **at, const char *end, GArray *points)
{
    json_error_t progress;
    g_autoptr(json_t) object = json_loadb(
        *at, (gsize)(end - *at), JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &progress);
    MsPoint point;

    if (!json_object_get(object, "low") || !has_only_known_keys(object) ||
        !ms_point_from_json(object, &point, NULL))
        return FALSE;
    g_array_append_val(points, point);
    *at += progress.position;
    return TRUE;
}

/* NULL unless all of the list could be taken. */
static GArray *take_points(const char **at, const char *end)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(MsPoint));

    do
        if (!take_point(at, end, points))
            return NULL;
    while (pass(at, end, ','));
    return pass(at, end, ']') ? g_steal_pointer(&points) : NULL;
}

GString *ms_json_lift_points(const char *text, gsize length, guint least, GPtrArray *lifted)
{
    const char *end = text + length, *copied = text, *at = text;
    GString *rest = g_string_new(NULL);

    /* A quote within a text has a backslash before it, so these letters always end a text. */
    while ((at = memmem(at, (gsize)(end - at), POINTS_KEY, strlen(POINTS_KEY)))) {
        const char *first;
        g_autoptr(GArray) points = NULL;

        at += strlen(POINTS_KEY);
        if (!pass(&at, end, ':') || !pass(&at, end, '['))
            continue;
        first = at;
        points = take_points(&at, end);
        if (!points || points->len < least)
            continue;
        g_string_append_len(rest, copied, first - copied);
        g_string_append_printf(rest, "%u]", lifted->len);
        for (; (first = memchr(first, '\n', (gsize)(at - first))); first++)
            g_string_append_c(rest, '\n');
        g_ptr_array_add(lifted, g_steal_pointer(&points));
        copied = at;
    }
    return g_string_append_len(rest, copied, end - copied);
}

json_t *ms_late_point_to_json(MsLatePoints late, const MsPoint *point)
{
    json_t *object = json_object();

    ms_point_to_json(object, late.series, point);
    if (late.with_margins && point->margin > 0)
        json_object_set_new(object, "margin",
                            json_real(ms_round_significant(point->margin, MS_MARGIN_DIGITS)));
    return object;
}

/* No text that was read or typed can hold a zero, so none can be taken for this. */
#define STAND_IN "\"\\u0000\""

json_t *ms_json_defer_points(GArray *all, MsLatePoints late)
{
    g_array_append_val(all, late);
    return json_stringn("", 1);
}

/* `indent` is that of the list's key, and negative for all on one line. */
static void append_points(GString *out, MsLatePoints late, int indent)
{
    g_autofree char *line_start = indent < 0 ? NULL : g_strdup_printf("\n%*s", indent, "");
    const GArray *points = late.series->points;

    g_string_append_c(out, '[');
    for (guint i = 0; i < points->len; i++) {
        g_autoptr(json_t) object = ms_late_point_to_json(late, ms_series_point(late.series, i));

        g_string_append(out, i > 0 ? "," : "");
        if (line_start)
            g_string_append(g_string_append(out, line_start), "  ");
        ms_json_append(out, object);
    }
    g_string_append(out, line_start && points->len > 0 ? line_start : "");
    g_string_append_c(out, ']');
}

static int find_indent(const char *text, const char *at)
{
    return (int)strspn((const char *)memrchr(text, '\n', (gsize)(at - text)) + 1, " ");
}

char *ms_json_to_text_with_points(const json_t *json, const GArray *all, gboolean pretty)
{
    g_autofree char *frame = ms_json_to_text(json, pretty);
    GString *out = g_string_new(NULL);
    const char *rest = frame;

    MS_EACH (MsLatePoints, late, all) {
        const char *place = strstr(rest, STAND_IN);

        g_string_append_len(out, rest, place - rest);
        append_points(out, *late, pretty ? find_indent(frame, place) : -1);
        rest = place + strlen(STAND_IN);
    }
    return g_string_free(g_string_append(out, rest), FALSE);
}
