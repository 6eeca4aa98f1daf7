#include "plot/footer.h"

#include "config.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "plot/run-words.h"

#include <glib/gi18n.h>

#define SEPARATOR "  ·  "
#define OVERHANG 8 /* into the margin */
#define GAP 12
#define HEIGHT_FOR_EACH_LINE 170
#define MOST_LINES 3

/* Takes `text` into a list of texts, unless it is empty or there already. */
static void take_distinct(GPtrArray *texts, char *text)
{
    if (*text && !g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, text);
    else
        g_free(text);
}

static void append_all(GString *out, const GPtrArray *texts, const char *separator)
{
    for (guint i = 0; i < texts->len; i++)
        g_string_append_printf(out, "%s%s", i > 0 ? separator : "", (const char *)texts->pdata[i]);
}

static int compare_texts(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static char *describe_origin(const GPtrArray *runs)
{
    GString *out = g_string_new(NULL);
    g_autoptr(GPtrArray) dates = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) versions = g_ptr_array_new_with_free_func(g_free);

    MS_EACH_IN (const MsRun, run, runs) {
        take_distinct(dates, ms_run_format_start(run, "%F"));
        take_distinct(versions, g_strdup(ms_run_is_imported(run) ? "" : run->app_version));
    }
    g_ptr_array_sort(dates, compare_texts);
    g_ptr_array_sort(versions, compare_texts);
    if (dates->len > 2)
        g_ptr_array_remove_range(dates, 1, dates->len - 2);
    append_all(out, dates, " – ");
    ms_join(out, SEPARATOR, versions->len > 0 ? "Memscope " : _("Drawn by Memscope"));
    append_all(out, versions, ", ");
    if (versions->len == 0)
        g_string_append(out, " " MS_VERSION);
    return g_string_free(out, FALSE);
}

/* What decides the figures, unless it was left to Memscope, and whatever else was changed. */
static gboolean is_worth_stating(const MsOption *option, const GPtrArray *values)
{
    const char *first = values->len > 0 ? values->pdata[0] : NULL;
    g_autoptr(GVariant) usual = ms_option_parse(option, option->fallback, NULL);
    g_autofree char *usual_text = ms_option_format(option, usual);

    if (!first || option->incidental || option->names_devices)
        return FALSE;
    return values->len > 1 || !g_str_equal(first, usual_text) ||
           (option->defining && option->type != MS_OPTION_FLAG && !g_str_equal(first, "auto"));
}

/* "cpu-latency: pages huge/small, walk random". */
static char *describe_settings(const MsTest *test, const GPtrArray *runs)
{
    g_autoptr(GString) settings = g_string_new(NULL);

    for (const MsOption *const *option = test->options; *option; option++) {
        g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);

        for (guint i = 0; i < runs->len; i++)
            if (ms_run_find_test(runs->pdata[i]) == test)
                take_distinct(values, ms_run_format_option(runs->pdata[i], *option));
        if (!is_worth_stating(*option, values))
            continue;
        ms_join(settings, ", ", (*option)->name);
        if ((*option)->type != MS_OPTION_FLAG || values->len > 1) {
            g_string_append_c(settings, ' ');
            append_all(settings, values, "/");
        }
    }
    return g_strjoin(": ", test->id, settings->len > 0 ? settings->str : NULL, NULL);
}

static gboolean has_doubt(const MsRun *run)
{
    for (guint i = 0; i < run->series->len; i++)
        MS_EACH (MsLevel, level, ((const MsSeries *)run->series->pdata[i])->levels)
            if (level->uncertain)
                return TRUE;
    return FALSE;
}

static GPtrArray *list_parts(const GPtrArray *runs)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);

    g_ptr_array_add(parts, describe_origin(runs));
    for (guint i = 0; i < runs->len; i++) {
        const MsRun *run = runs->pdata[i];
        const MsTest *test = ms_run_find_test(run);

        if (ms_run_is_imported(run))
            take_distinct(parts, g_strdup_printf(_("%s: from another tool"), run->label));
        else if (test && g_hash_table_add(tests, (gpointer)test))
            take_distinct(parts, describe_settings(test, runs));
    }
    for (guint i = 0; i < runs->len; i++)
        if (has_doubt(runs->pdata[i]))
            take_distinct(parts, g_strdup(_("? marks an uncertain level")));
    return parts;
}

/* Lines break between parts. The last takes all that are left. */
static GPtrArray *fill_lines(const GPtrArray *parts, MsCanvas *canvas, double width, guint most)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < parts->len; i++) {
        g_autofree char *part = ms_one_line(parts->pdata[i]);
        g_autofree char *longer =
            i > 0 ? g_strconcat(lines->pdata[lines->len - 1], SEPARATOR, part, NULL) : NULL;

        if (longer &&
            (lines->len == most || ms_canvas_text_width(canvas, longer, MS_TEXT_SMALL) <= width)) {
            g_ptr_array_remove_index(lines, lines->len - 1);
            g_ptr_array_add(lines, g_steal_pointer(&longer));
        } else {
            g_ptr_array_add(lines, g_steal_pointer(&part));
        }
    }
    return lines;
}

void ms_footer_draw(const GPtrArray *runs, MsCanvas *canvas, MsRect *bounds)
{
    guint most = (guint)CLAMP(bounds->height / HEIGHT_FOR_EACH_LINE, 1, MOST_LINES);
    g_autoptr(GPtrArray) parts = list_parts(runs);
    g_autoptr(GPtrArray) lines = fill_lines(parts, canvas, bounds->width, most);
    MsLabel label = {.x = bounds->x,
                     .y = ms_rect_bottom(*bounds) + OVERHANG,
                     .anchor_y = 1,
                     .max_width = bounds->width,
                     .max_lines = (int)(most - lines->len + 1)};

    for (guint i = lines->len; i-- > 0;) {
        label.text = lines->pdata[i];
        label.y = ms_canvas_write(canvas, &label).y;
    }
    bounds->height = label.y - GAP - bounds->y;
}
