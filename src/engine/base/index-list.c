#include "engine/base/index-list.h"

#include "engine/base/error.h"

#include <glib/gi18n.h>

#define LARGEST_INDEX 65535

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
