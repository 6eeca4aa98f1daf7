#include "cli/output.h"

#include "engine/base/error.h"
#include "engine/results/csv-write.h"
#include "engine/results/json-write.h"
#include "engine/results/table.h"
#include "plot/export.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

static const MsOption listing_format_option = {
    .name = "format",
    .title = N_("Format"),
    .help = N_("Of standard output"),
    .type = MS_OPTION_CHOICE,
    .fallback = "table",
    .choices = (const MsChoice[]){{"table", ""}, {"json", ""}, {NULL, NULL}},
};

const MsTest ms_listing_flags = {
    .id = "memscope-cli",
    .options = (const MsOption *const[]){&listing_format_option, NULL},
};

static const MsOption result_format_option = {
    .name = "format",
    .title = N_("Format"),
    .help = N_("Of standard output"),
    .type = MS_OPTION_CHOICE,
    .fallback = "table",
    .choices =
        (const MsChoice[]){{"table", ""}, {"json", ""}, {"csv", ""}, {"jsonl", ""}, {NULL, NULL}},
};

static const MsOption output_option = {
    .name = "output",
    .title = N_("File"),
    .help = N_("Also write a .json, .csv, .png, .svg or .pdf file"),
    .type = MS_OPTION_TEXT,
    .fallback = "",
};

static const MsOption title_option = {
    .name = "title",
    .title = N_("Title"),
    .help = N_("Of a picture"),
    .type = MS_OPTION_TEXT,
    .fallback = "auto",
    .keyword = "auto",
};

static gboolean parse_picture_size(const char *text, MsPicture *picture, GError **error)
{
    g_auto(GStrv) sides = g_regex_split_simple("\\s*[xX×]\\s*", text, 0, 0);
    guint64 width, height;

    if (g_strv_length(sides) != 2 ||
        !g_ascii_string_to_unsigned(sides[0], 10, MS_PICTURE_LEAST_WIDTH, MS_PICTURE_MOST_PIXELS,
                                    &width, NULL) ||
        !g_ascii_string_to_unsigned(sides[1], 10, MS_PICTURE_LEAST_HEIGHT, MS_PICTURE_MOST_PIXELS,
                                    &height, NULL))
        return ms_fail(error, MS_ERROR_USAGE, _("“%s” is not a size from %dx%d to %dx%d"), text,
                       MS_PICTURE_LEAST_WIDTH, MS_PICTURE_LEAST_HEIGHT, MS_PICTURE_MOST_PIXELS,
                       MS_PICTURE_MOST_PIXELS);
    picture->width = (int)width;
    picture->height = (int)height;
    return TRUE;
}

static gboolean check_picture_size(const char *text, GError **error)
{
    return parse_picture_size(text, &(MsPicture){0}, error);
}

static const MsOption picture_size_option = {
    .name = "picture-size",
    .title = N_("Picture size"),
    .help = N_("Width and height in pixels"),
    .type = MS_OPTION_TEXT,
    .fallback = G_STRINGIFY(MS_PICTURE_DEFAULT_WIDTH) "x" G_STRINGIFY(MS_PICTURE_DEFAULT_HEIGHT),
    .check_text = check_picture_size,
};

static const MsOption dark_option = {
    .name = "dark",
    .title = N_("Dark"),
    .help = N_("Draw a picture on a dark ground"),
    .type = MS_OPTION_FLAG,
    .fallback = "false",
};

const MsTest ms_result_flags = {
    .id = "memscope-cli",
    .options = (const MsOption *const[]){&result_format_option, &output_option, &title_option,
                                         &picture_size_option, &dark_option, NULL},
};

gboolean ms_print(const char *text, GError **error)
{
    if (fputs(text, stdout) == EOF || fflush(stdout) == EOF)
        return ms_fail(error, MS_ERROR_BAD_FILE, _("Standard output cannot be written: %s"),
                       g_strerror(errno));
    return TRUE;
}

gboolean ms_print_dict(GVariant *dict, GError **error)
{
    g_autofree char *json = ms_dict_to_json(dict, TRUE);

    return ms_print(json, error);
}

void ms_print_problem(const char *message)
{
    fprintf(stderr, "memscope-cli: %s\n", message);
}

gboolean ms_output_check(const MsOptions *flags, GError **error)
{
    const char *path = ms_options_text(flags, "output");

    return !*path || ms_export_check(path, error);
}

gboolean ms_output_save(const MsOptions *flags, const GPtrArray *runs, GError **error)
{
    const char *path = ms_options_text(flags, "output");
    g_autoptr(GPtrArray) plots = NULL;
    MsPicture picture = {.title = ms_options_text(flags, "title"),
                         .dark = ms_options_flag(flags, "dark")};

    if (!*path)
        return TRUE;
    picture.plots = plots = ms_plots_for_runs(runs);
    return parse_picture_size(ms_options_text(flags, "picture-size"), &picture, error) &&
           ms_export(path, runs, &picture, error);
}

gboolean ms_output_write(const MsOptions *flags, const GPtrArray *runs, GError **error)
{
    static char *(*const writers[])(const GPtrArray *) = {ms_runs_to_table, ms_runs_to_json,
                                                          ms_runs_to_csv};
    MsFormat format = ms_output_format(flags);
    g_autofree char *text = format == MS_FORMAT_JSONL ? g_strdup("") : writers[format](runs);

    /* Each is tried even if the other fails, so that the result lands somewhere. */
    gboolean saved = ms_output_save(flags, runs, error);

    return ms_print(text, saved ? error : NULL) && saved;
}
