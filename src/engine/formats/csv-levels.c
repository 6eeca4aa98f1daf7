#include "engine/formats/csv-levels.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/curves/levels.h"
#include "engine/model/unit.h"

#include <math.h>

#define DOUBT "?"
#define MOST_LEVELS 32

static const MsLevel *level_at(const GArray *levels, double size)
{
    MS_EACH (MsLevel, level, levels)
        if (level->from <= size && size <= level->to)
            return level;
    return NULL;
}

char *ms_csv_level_write(const MsSeries *series, const MsPoint *point)
{
    const MsLevel *level = level_at(series->levels, point->x);

    return level ? g_strconcat(level->name, level->uncertain ? DOUBT : "", NULL) : g_strdup("");
}

void ms_csv_level_read(MsSeries *series, const MsPoint *point, const char *cell)
{
    MsLevel read = {.from = point->x, .to = point->x, .uncertain = g_str_has_suffix(cell, DOUBT)};
    gsize length = strlen(cell) - read.uncertain;

    if (length == 0 || length >= sizeof read.name || series->levels->len > MOST_LEVELS)
        return;
    memcpy(read.name, cell, length);
    for (guint i = 0; i < series->levels->len; i++) {
        MsLevel *level = &g_array_index(series->levels, MsLevel, i);

        if (g_str_equal(level->name, read.name) && level->uncertain == read.uncertain) {
            level->from = fmin(level->from, point->x);
            level->to = fmax(level->to, point->x);
            return;
        }
    }
    g_array_append_val(series->levels, read);
}

char *ms_csv_caches_write(const MsSeries *series)
{
    GString *sizes = g_string_new(NULL);

    if (ms_unit_find(series->x_unit) == &ms_unit_bytes)
        MS_EACH (MsMark, mark, series->marks)
            ms_join(sizes, " ", ms_format_number(mark->x).text);
    return g_string_free(sizes, FALSE);
}

void ms_csv_caches_read(MsSeries *series, const char *cell)
{
    g_auto(GStrv) sizes = g_strsplit(cell, " ", MOST_LEVELS);
    guint64 bytes;

    for (guint i = 0; sizes[i]; i++) {
        g_autofree char *name = g_strdup_printf("L%u", i + 1);

        if (g_ascii_string_to_unsigned(sizes[i], 10, 1, G_MAXINT64, &bytes, NULL))
            ms_series_add_mark(series, name, (double)bytes);
    }
}

static void keep_what_was_claimed(GArray *found, const GArray *claimed)
{
    const MsLevel *previous = NULL;

    for (guint i = 0; i < found->len;) {
        MsLevel *level = &g_array_index(found, MsLevel, i);
        const MsLevel *claim = level_at(claimed, sqrt(level->from * level->to));

        if (!claim || claim == previous) {
            g_array_remove_index(found, i);
            continue;
        }
        if (g_ascii_strcasecmp(level->name, claim->name) != 0)
            g_strlcpy(level->name, claim->name, sizeof level->name);
        level->uncertain |= claim->uncertain;
        previous = claim;
        i++;
    }
}

void ms_csv_levels_settle(MsRun *run)
{
    g_autoptr(GPtrArray) claims = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    MS_EACH_IN (MsSeries, series, run->series) {
        g_ptr_array_add(claims, g_array_copy(series->levels));
        g_array_set_size(series->levels, 0);
    }
    ms_run_find_levels(run);
    for (guint i = 0; i < run->series->len; i++)
        keep_what_was_claimed(((MsSeries *)run->series->pdata[i])->levels, claims->pdata[i]);
}
