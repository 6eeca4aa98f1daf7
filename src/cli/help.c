#include "cli/help.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/table-screen.h"

#include <glib/gi18n.h>

#define INDENT 2

/* All that a picture of the command may hold. */
static MsPictureContent find_content(const MsRequest *request)
{
    const MsTest *test = request->options ? request->options->test : NULL;

    if (!test)
        return request->exportable->has_no_axes ? MS_SHOWS_NO_AXES : MS_SHOWS_CURVES;
    return (test->shape == MS_SHAPE_MATRIX ? MS_SHOWS_MAP : MS_SHOWS_CURVES) &
           ~((test->hierarchy ? 0U : MS_HAS_LEVELS) | (test->has_marks ? 0U : MS_HAS_MARKS) |
             (test->counts_cycles ? 0U : MS_HAS_CYCLES));
}

/* NULL if there is nothing to choose. */
static char *spell_flag(const MsOption *option, MsPictureContent content)
{
    g_autoptr(GArray) choices = g_array_new(TRUE, TRUE, sizeof(MsChoice));
    g_autofree char *letter = option->letter ? g_strdup_printf("-%c, ", option->letter) : NULL;
    g_autofree char *syntax = NULL;
    MsOption narrowed = *option;

    for (const MsChoice *choice = option->choices; choice && choice->value; choice++)
        if (ms_picture_option_applies(option, choice->value, content))
            g_array_append_vals(choices, choice, 1);
    if (!ms_picture_option_applies(option, NULL, content) || (option->choices && choices->len < 2))
        return NULL;
    narrowed.choices = (const MsChoice *)choices->data;
    syntax = ms_option_syntax(&narrowed);
    return g_strchomp(g_strdup_printf("%s--%s %s", letter ? letter : "", option->name, syntax));
}

static char *explain(const MsOption *option)
{
    GString *text = g_string_new(option->leaves_out ? _("Leave out") : _(option->title));

    ms_join(text, ": ", _(option->help));
    if (option == &ms_picture_size_option)
        g_string_append_printf(text, " [%dx%d]", MS_PICTURE_DEFAULT_WIDTH,
                               MS_PICTURE_DEFAULT_HEIGHT);
    else if (*option->fallback && option->type != MS_OPTION_FLAG)
        g_string_append_printf(text, " [%s]", option->fallback);
    return g_string_free(text, FALSE);
}

/* Those that the syntax does not give. */
static char *list_names(const MsOption *option)
{
    g_autoptr(GPtrArray) offers = option->offer && option->type == MS_OPTION_TEXT
                                      ? ms_option_list_offers(option, NULL)
                                      : ms_offers_new();
    GString *names = g_string_new(NULL);

    MS_EACH_IN (const MsOffer, offer, offers)
        if (g_strcmp0(offer->value, option->keyword) != 0)
            ms_join(names, ", ", offer->value);
    return g_string_free(names, FALSE);
}

static void add_rows(MsTable *table, const MsOption *const *options, MsPictureContent content)
{
    for (const MsOption *const *option = options; *option; option++) {
        g_autofree char *flag = spell_flag(*option, content);
        g_autofree char *explanation = explain(*option), *names = list_names(*option);

        if (!flag)
            continue;
        ms_table_add_row(table);
        ms_table_add(table, flag);
        ms_table_add_detailed(table, explanation, names, NULL);
    }
}

void ms_screen_add_flags(MsScreen *screen, const MsOption *const *options)
{
    g_autoptr(MsTable) table = ms_table_new(2);

    add_rows(table, options, MS_SHOWS_CURVES);
    ms_screen_add_table(screen, table, INDENT);
}

void ms_screen_add_help(MsScreen *screen, const MsRequest *request)
{
    const MsOptions *groups[] = {request->options, request->output, request->picture};
    g_autofree char *usage = g_strdup_printf(_("Usage: memscope-cli %s"), request->usage);
    g_autoptr(MsTable) table = ms_table_new(2);

    for (gsize i = 0; i < G_N_ELEMENTS(groups); i++) {
        if (!groups[i])
            continue;
        ms_table_add_row(table);
        add_rows(table, groups[i]->set.options,
                 groups[i] == request->picture ? find_content(request) : MS_SHOWS_CURVES);
    }
    ms_screen_add_heading(screen, usage);
    ms_screen_add_gap(screen);
    ms_screen_add(screen, (MsParagraph){.hanging = "", .text = request->help});
    ms_screen_add_table(screen, table, INDENT);
}
