#include "cli/output.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/formats/json-write.h"
#include "export/sparing.h"
#include "plot/picture-options.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

static const MsOption format_option = {
    .name = "format",
    .title = N_("Format"),
    .help = N_("Of standard output"),
    .type = MS_OPTION_CHOICE,
    .fallback = "table",
    .choices = (const MsChoice[]){{"table", ""}, {"json", ""}, {NULL, NULL}},
};

const MsOptionSet ms_listing_flags = {
    .name = "memscope-cli",
    .options = (const MsOption *const[]){&format_option, NULL},
};

/* --format and -o, as the table of formats has them for one kind of subject. */
struct MsOutputFlags {
    MsOption format, output;
    const MsOption *list[3];
    MsChoice choices[];
};

static MsOutputFlags *declare_flags(const MsExportable *exportable)
{
    g_autoptr(GPtrArray) formats = ms_formats_list(exportable);
    g_autofree char *extensions = ms_formats_list_extensions(exportable);
    g_autofree char *help =
        g_strdup_printf(_("Also write a file (%s); may be repeated"), extensions);
    MsOutputFlags *flags = g_malloc0(sizeof *flags + (formats->len + 1) * sizeof(MsChoice));
    MsChoice *choice = flags->choices;

    MS_EACH_IN (const MsFormat, format, formats)
        if (format->is_printed)
            *choice++ = (MsChoice){format->name, ""};
    flags->format = format_option;
    flags->format.choices = flags->choices;
    flags->output = (MsOption){.name = "output",
                               .letter = 'o',
                               .title = N_("File"),
                               .help = g_intern_string(help),
                               .repeatable = TRUE,
                               .type = MS_OPTION_TEXT,
                               .fallback = ""};
    flags->list[0] = &flags->format;
    flags->list[1] = &flags->output;
    return flags;
}

MsOutput ms_output_new_for(const MsExportable *exportable)
{
    MsOutputFlags *declared = declare_flags(exportable);

    return (MsOutput){.flags =
                          ms_options_new_for_set(&(MsOptionSet){"memscope-cli", declared->list}),
                      .picture = ms_options_new_for_set(&ms_picture_options),
                      .declared = declared,
                      .exportable = exportable};
}

MsOutput ms_output_new(void)
{
    return ms_output_new_for(&ms_runs_exportable);
}

void ms_output_clear(MsOutput *output)
{
    ms_options_free(output->flags);
    ms_options_free(output->picture);
    g_free(output->declared);
}

gboolean ms_format_is(const MsOptions *flags, const char *name)
{
    return g_str_equal(ms_options_text(flags, "format"), name);
}

gboolean ms_print(const char *text, GError **error)
{
    g_autofree char *printable = ms_printable(text);

    if (fputs(printable, stdout) == EOF || fflush(stdout) == EOF)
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
    g_autofree char *printable = ms_printable_message(message);

    fprintf(stderr, "memscope-cli: %s\n", printable);
}

gboolean ms_output_check(const MsOutput *output, GError **error)
{
    g_auto(GStrv) paths = ms_options_texts(output->flags, "output");

    for (char **path = paths; *path; path++)
        if (!ms_export_check(*path, output->exportable, error))
            return FALSE;
    return TRUE;
}

gboolean ms_output_check_inputs(MsOutput *output, char **inputs, gboolean may_rewrite,
                                GError **error)
{
    g_auto(GStrv) paths = ms_options_texts(output->flags, "output");

    output->has_inputs = TRUE;
    if (!ms_output_check(output, error))
        return FALSE;
    for (char **path = paths; *path; path++)
        for (char **input = inputs; *input; input++)
            if (!ms_export_spare_input(*path, *input, may_rewrite, error))
                return FALSE;
    return TRUE;
}

static gboolean save_subject(const MsOutput *output, const char *path, gconstpointer subject,
                             GError **error)
{
    return ms_export_to_file(&(MsExport){output->exportable, subject, output->picture}, path,
                             error);
}

static gboolean save_runs(const MsOutput *output, const char *path, gconstpointer runs,
                          GError **error)
{
    g_autoptr(GError) refusal = NULL;

    if ((output->has_checkpoint && !ms_export_is_picture(path)) ||
        ms_export_check_worth(path, runs, output->has_inputs ? error : &refusal))
        return save_subject(output, path, runs, error);
    /* A measurement that came to nothing keeps the exit code that says why. */
    if (refusal)
        ms_print_problem(refusal->message);
    return refusal != NULL;
}

static gboolean save_checkpoint(const MsOutput *output, const char *path, gconstpointer runs,
                                GError **error)
{
    return (ms_export_is_picture(path) && !ms_export_check_worth(path, runs, NULL)) ||
           save_subject(output, path, runs, error);
}

typedef gboolean (*SaveFunc)(const MsOutput *output, const char *path, gconstpointer subject,
                             GError **error);

static gboolean save_each(const MsOutput *output, SaveFunc save, gconstpointer subject,
                          GError **error)
{
    g_auto(GStrv) paths = ms_options_texts(output->flags, "output");
    gboolean all_saved = TRUE;

    for (char **path = paths; *path; path++) {
        g_autoptr(GError) problem = NULL;

        if (save(output, *path, subject, &problem))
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

gboolean ms_output_checkpoint(MsOutput *output, const GPtrArray *runs, GError **error)
{
    output->has_checkpoint = TRUE;
    return save_each(output, save_checkpoint, runs, error);
}

gboolean ms_output_write(const MsOutput *output, gconstpointer subject, GError **error)
{
    /* Each is tried even if the other fails, so that the result lands somewhere. */
    gboolean saved =
        save_each(output, output->exportable == &ms_runs_exportable ? save_runs : save_subject,
                  subject, error);
    g_autofree char *text =
        ms_export_to_text(&(MsExport){output->exportable, subject, output->picture},
                          ms_options_text(output->flags, "format"), saved ? error : NULL);

    return text && ms_print(text, saved ? error : NULL) && saved;
}
