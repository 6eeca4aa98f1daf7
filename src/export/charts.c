#include "export/charts.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "export/file-stem.h"

#include <errno.h>
#include <glib/gi18n.h>

/* With a number, an extension and a temporary file's ending, it stays within a name's 255 bytes. */
#define LONGEST_STEM_BYTES 160

const MsOption ms_chart_format_option = {
    MS_OPTION(CHOICE, "chart-format", N_("Format"), N_("Of the files of --charts"), "png"),
    .choices = MS_CHOICES({"png", "PNG"}, {"svg", "SVG"}, {"pdf", "PDF"})};

gboolean ms_charts_check_options(const MsOptions *options, GError **error)
{
    return !g_str_equal(ms_options_text(options, "chart"), "card") ||
           ms_fail(error, MS_ERROR_USAGE,
                   _("The card is one picture, not a folder of charts; choose curves or bars"));
}

/* `taken` holds the names so far, and owns this one too. */
static const char *name_file(const MsPlot *chart, const char *extension, GHashTable *taken)
{
    g_autoptr(GString) stem = g_string_new(NULL);
    char *name;

    ms_append_to_stem(stem, chart->stem, LONGEST_STEM_BYTES);
    if (stem->len == 0)
        g_string_assign(stem, "chart");
    name = g_strdup_printf("%s.%s", stem->str, extension);
    for (guint number = 2; g_hash_table_contains(taken, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s-%u.%s", stem->str, number, extension);
    }
    g_hash_table_add(taken, name);
    return name;
}

GPtrArray *ms_charts_list_paths(const GPtrArray *charts, const char *folder, const char *format)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *paths = ms_texts_new();

    MS_EACH_IN (const MsPlot, chart, charts)
        g_ptr_array_add(paths, g_build_filename(folder, name_file(chart, format, taken), NULL));
    return paths;
}

static gboolean make_folder(const char *folder, GError **error)
{
    g_autofree char *name = g_filename_display_name(folder);

    return g_mkdir_with_parents(folder, 0777) == 0 ||
           ms_fail(error, MS_ERROR_BAD_FILE,
                   _("The folder “%s” cannot be made (%s); choose another place"), name,
                   g_strerror(errno));
}

gboolean ms_charts_save(const GPtrArray *charts, const char *folder, const char *format,
                        const MsOptions *options, GPtrArray *written, GError **error)
{
    g_autoptr(GPtrArray) paths = ms_charts_list_paths(charts, folder, format);

    if (charts->len == 0)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("There is nothing to plot; measure something first"));
    if (!make_folder(folder, error))
        return FALSE;
    for (guint i = 0; i < charts->len; i++) {
        MsPlot *chart = charts->pdata[i];
        const char *path = paths->pdata[i];
        g_autoptr(GBytes) picture = NULL;

        chart->view.is_one_of_many = charts->len > 1;
        picture = ms_picture_render_plot(chart, options, ms_format_of_path(path)->picture, error);
        if (!picture ||
            !ms_file_write(path, g_bytes_get_data(picture, NULL), g_bytes_get_size(picture), error))
            return FALSE;
        g_ptr_array_add(written, g_strdup(path));
    }
    return TRUE;
}
