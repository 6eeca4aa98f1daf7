#include "cli/output.h"

#include "cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/formats/json-write.h"
#include "export/sparing.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

static gboolean flush(gboolean is_written, GError **error)
{
    if (!is_written || fflush(stdout) == EOF)
        return ms_fail(error, MS_ERROR_BAD_FILE, _("Standard output cannot be written: %s"),
                       g_strerror(errno));
    return TRUE;
}

static gboolean print_screen_text(const char *text, GError **error)
{
    return flush(fputs(text, stdout) != EOF, error);
}

gboolean ms_print_screen(MsScreen *screen, GError **error)
{
    g_autofree char *text = ms_screen_take_text(screen);

    return print_screen_text(text, error);
}

gboolean ms_print(const char *text, GError **error)
{
    gboolean is_written = TRUE;

    /* Line by line, as a copy of it all may be hundreds of megabytes. */
    for (gsize length; is_written && *text; text += length) {
        g_autofree char *line =
            g_strndup(text, length = strcspn(text, "\n") + (strchr(text, '\n') != NULL));
        g_autofree char *printable = ms_printable(line);

        is_written = fputs(printable, stdout) != EOF;
    }
    return flush(is_written, error);
}

gboolean ms_print_taken(char *text, GError **error)
{
    g_autofree char *taken = text;

    return ms_print(taken, error);
}

gboolean ms_print_event(const MsEvent *event, GError **error)
{
    return ms_print_taken(ms_event_to_json_line(event), error);
}

void ms_print_news(MsParagraph paragraph)
{
    MsScreen screen = ms_screen_for(stderr);
    g_autofree char *text = NULL;

    ms_screen_add(&screen, paragraph);
    text = ms_screen_take_text(&screen);
    ms_progress_erase();
    fputs(text, stderr);
}

void ms_print_problem(const char *message)
{
    g_autofree char *printable = ms_printable_message(message);
    g_auto(GStrv) lines = g_strsplit(printable, "\n", -1);

    for (char **line = lines; *line; line++)
        ms_print_news((MsParagraph){
            .marked = line == lines ? "memscope-cli: " : NULL, *line, .is_bold = TRUE});
}

void ms_print_problem_line(char *problem)
{
    g_autofree char *taken = problem, *line = ms_one_line(taken);

    ms_print_problem(line);
}

static gboolean spare_named_inputs(const MsOptions *options, const char *path, GError **error)
{
    for (const MsOption *const *option = options->set.options; *option; option++) {
        const char *input =
            (*option)->names_input ? ms_options_text(options, (*option)->name) : NULL;

        if (input && !ms_export_spare_input(path, input, FALSE, error))
            return FALSE;
    }
    return TRUE;
}

gboolean ms_output_check(const MsRequest *request, GError **error)
{
    g_auto(GStrv) paths = ms_options_texts(request->output, "output");

    for (char **path = paths; *path; path++)
        if (!ms_export_check(*path, request->exportable, error) ||
            !spare_named_inputs(request->options, *path, error))
            return FALSE;
    return TRUE;
}

gboolean ms_output_check_inputs(MsRequest *request, gboolean may_rewrite, GError **error)
{
    g_auto(GStrv) paths = ms_options_texts(request->output, "output");

    request->has_inputs = TRUE;
    if (!ms_output_check(request, error))
        return FALSE;
    for (char **path = paths; *path; path++)
        for (char **input = request->operands; *input; input++)
            if (!ms_export_spare_input(*path, *input, may_rewrite && !ms_lists_figures(request),
                                       error))
                return FALSE;
    return TRUE;
}

static MsExport make_export(const MsRequest *request, gconstpointer subject)
{
    return (MsExport){request->exportable,
                      subject,
                      request->picture,
                      ms_lists_figures(request),
                      ms_options_flag(request->output, "card"),
                      ms_screen_for(stdout)};
}

static gboolean save_subject(const MsRequest *request, const char *path, gconstpointer subject,
                             GError **error)
{
    MsExport export = make_export(request, subject);

    return ms_export_to_file(&export, path, error);
}

static gboolean save_runs(const MsRequest *request, const char *path, gconstpointer runs,
                          GError **error)
{
    MsFormatContent content = ms_format_of_path(path)->content;
    g_autoptr(GError) refusal = NULL;

    if ((request->has_checkpoint && content != MS_CONTENT_PICTURE) ||
        content == MS_CONTENT_STATES ||
        ms_export_check_worth(path, runs, request->has_inputs ? error : &refusal))
        return save_subject(request, path, runs, error);
    /* A measurement that came to nothing keeps the exit code that says why. */
    if (refusal)
        ms_print_problem(refusal->message);
    return refusal != NULL;
}

static gboolean save_checkpoint(const MsRequest *request, const char *path, gconstpointer runs,
                                GError **error)
{
    const MsFormat *format = ms_format_of_path(path);

    return format->is_watched ||
           (format->content == MS_CONTENT_PICTURE && !ms_export_check_worth(path, runs, NULL)) ||
           save_subject(request, path, runs, error);
}

typedef gboolean (*SaveFunc)(const MsRequest *request, const char *path, gconstpointer subject,
                             GError **error);

static gboolean save_each(const MsRequest *request, SaveFunc save, gconstpointer subject,
                          GError **error)
{
    g_auto(GStrv) paths = ms_options_texts(request->output, "output");
    gboolean all_saved = TRUE;

    for (char **path = paths; *path; path++) {
        g_autoptr(GError) problem = NULL;

        if (save(request, *path, subject, &problem))
            continue;
        if (all_saved)
            g_propagate_error(error, g_steal_pointer(&problem));
        /* Checkpoints come again and again, and one warning is enough for them. */
        else if (problem && save != save_checkpoint)
            ms_print_problem(problem->message);
        all_saved = FALSE;
    }
    return all_saved;
}

gboolean ms_output_checkpoint(MsRequest *request, const GPtrArray *runs, GError **error)
{
    request->has_checkpoint = TRUE;
    return save_each(request, save_checkpoint, runs, error);
}

gboolean ms_output_save(const MsRequest *request, gconstpointer subject, GError **error)
{
    return save_each(request, request->exportable == &ms_runs_exportable ? save_runs : save_subject,
                     subject, error);
}

gboolean ms_output_write(const MsRequest *request, gconstpointer subject, GError **error)
{
    /* Each is tried even if the other fails, so that the result lands somewhere. */
    gboolean saved = ms_output_save(request, subject, error);
    MsExport export = make_export(request, subject);

    return ms_export_pass(&export, ms_options_text(request->output, "format"),
                          ms_format_is(request, "table") ? print_screen_text : ms_print,
                          saved ? error : NULL) &&
           saved;
}
