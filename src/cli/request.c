#include "cli/request.h"

#include "cli/help.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/model/arguments.h"

#include <glib/gi18n.h>

static const MsOption format_option = {
    .name = "format",
    .title = N_("Format"),
    .help = N_("Of standard output"),
    .type = MS_OPTION_CHOICE,
    .fallback = "table",
    .choices = (const MsChoice[]){{"table", ""}, {"json", ""}, {NULL, NULL}},
};

static const MsOptionSet listing_flags = {"memscope-cli",
                                          (const MsOption *const[]){&format_option, NULL}};

static const MsOption card_option = {
    MS_OPTION(FLAG, "card", N_("Card"), N_("The short form, to post; data stays whole"), "false")};

/* --format, -o, --rows and --card, as the table of formats has them for one kind of subject. */
typedef struct {
    MsOption format, output, rows;
    const MsOption *list[5];
    MsChoice row_choices[3];
    MsChoice choices[];
} OutputFlags;

static OutputFlags *declare_flags(const MsExportable *exportable)
{
    g_autoptr(GPtrArray) formats = ms_formats_list(exportable);
    g_autofree char *extensions = ms_formats_list_extensions(exportable);
    g_autofree char *help =
        g_strdup_printf(_("Also write a file (%s); may be repeated"), extensions);
    OutputFlags *flags = g_malloc0(sizeof *flags + (formats->len + 1) * sizeof(MsChoice));
    MsChoice *choice = flags->choices;
    const MsOption **next = flags->list;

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
    flags->row_choices[0] = (MsChoice){exportable->csv_rows, ""};
    flags->row_choices[1] = (MsChoice){"figures", ""};
    flags->rows = (MsOption){MS_OPTION(CHOICE, "rows", N_("Rows"),
                                       N_("Of CSV; figures gives one for each key figure"),
                                       exportable->csv_rows),
                             .choices = flags->row_choices};
    *next++ = &flags->format;
    *next++ = &flags->output;
    if (exportable->csv_rows)
        *next++ = &flags->rows;
    if (exportable->to_report)
        *next = &card_option;
    return flags;
}

/* Whoever asks for rows wants CSV somewhere. */
static void give_rows_a_place(MsRequest *request)
{
    g_auto(GStrv) paths = ms_options_texts(request->output, "output");

    for (char **path = paths; *path; path++)
        if (ms_matches("\\.csv$", *path))
            return;
    if (ms_lists_figures(request) && ms_options_is_default(request->output, "format"))
        ms_options_set(request->output, "format", "csv", NULL);
}

gboolean ms_request_parse(MsRequest *request, char **arguments, GError **error)
{
    OutputFlags *declared = request->exportable ? declare_flags(request->exportable) : NULL;
    MsOptions *all[4] = {request->options}, **next = all + (request->options != NULL);
    MsScreen screen = ms_screen_for(stdout);
    gboolean wants_help = FALSE;

    request->declarations = declared;
    *next++ = request->output = ms_options_new_for_set(
        declared ? &(MsOptionSet){"memscope-cli", declared->list} : &listing_flags);
    if (declared && request->exportable->to_picture)
        *next = request->picture = ms_options_new_for_set(&ms_picture_options);
    request->given = g_ptr_array_new();
    request->operands = ms_arguments_parse(
        &(MsSyntax){all, request->takes_operands, &wants_help, request->given}, arguments, error);
    give_rows_a_place(request);
    if (!wants_help)
        return request->operands != NULL;
    ms_screen_add_help(&screen, request);
    ms_print_screen(&screen, error);
    return FALSE;
}

void ms_request_clear(MsRequest *request)
{
    g_clear_pointer(&request->options, ms_options_free);
    g_clear_pointer(&request->output, ms_options_free);
    g_clear_pointer(&request->picture, ms_options_free);
    g_strfreev(request->operands);
    g_clear_pointer(&request->given, g_ptr_array_unref);
    g_free(request->declarations);
}

gboolean ms_format_is(const MsRequest *request, const char *name)
{
    return g_str_equal(ms_options_text(request->output, "format"), name);
}

gboolean ms_lists_figures(const MsRequest *request)
{
    return g_strcmp0(ms_options_text(request->output, "rows"), "figures") == 0;
}
