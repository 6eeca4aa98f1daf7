#include "engine/model/arguments.h"

#include "engine/base/each.h"
#include "engine/base/error.h"

#include <glib/gi18n.h>

typedef struct {
    MsOptions *request;
    const MsOption *option;
    GStrv texts; /* one for each time that the flag was given */
    gboolean present;
} Slot;

static void clear_slot(gpointer data)
{
    g_strfreev(((Slot *)data)->texts);
}

static GArray *list_slots(const MsSyntax *syntax)
{
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(Slot));

    g_array_set_clear_func(slots, clear_slot);
    for (MsOptions *const *request = syntax->requests; *request; request++) {
        for (const MsOption *const *option = (*request)->set.options; *option; option++) {
            Slot slot = {*request, *option, NULL, FALSE};

            g_array_append_val(slots, slot);
        }
    }
    return slots;
}

/* Values are taken as file names, which GLib leaves as they are whatever the locale. */
static void add_entry(GOptionContext *context, Slot *slot)
{
    gboolean is_flag = slot->option->type == MS_OPTION_FLAG;
    GOptionEntry entries[2] = {{
        .long_name = slot->option->name,
        .short_name = slot->option->letter,
        .arg = is_flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
        .arg_data = is_flag ? (gpointer)&slot->present : (gpointer)&slot->texts,
    }};

    g_option_context_add_main_entries(context, entries, NULL);
}

/* Unless the option is repeatable, the last value counts. */
static gboolean apply_slot(const Slot *slot, GError **error)
{
    const char *name = slot->option->name;

    if (slot->present)
        return ms_options_set(slot->request, name, "true", error);
    if (!slot->texts)
        return TRUE;
    if (slot->option->repeatable)
        return ms_options_set_all(slot->request, name, slot->texts, error);
    return ms_options_set(slot->request, name, slot->texts[g_strv_length(slot->texts) - 1], error);
}

static gboolean apply_slots(const GArray *slots, GPtrArray *given, GError **error)
{
    MS_EACH (Slot, slot, slots) {
        if (!apply_slot(slot, error)) {
            g_prefix_error(error, "--%s: ", slot->option->name);
            return FALSE;
        }
        if (given && (slot->present || slot->texts))
            g_ptr_array_add(given, (gpointer)slot->option);
    }
    return TRUE;
}

static void refuse(const GArray *slots, const char *cause, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < slots->len; i++)
        g_string_append_printf(names, " --%s", g_array_index(slots, Slot, i).option->name);
    g_set_error(error, MS_ERROR, MS_ERROR_USAGE, _("%s; the options here are%s"), cause,
                names->str);
}

GStrv ms_arguments_parse(const MsSyntax *syntax, char **words, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GArray) slots = list_slots(syntax);
    g_auto(GStrv) remaining = g_strdupv(words);
    g_auto(GStrv) operands = NULL;
    g_autoptr(GError) parse_error = NULL;
    gboolean help = FALSE;
    const GOptionEntry own_entries[] = {
        {"help", 'h', 0, G_OPTION_ARG_NONE, &help, NULL, NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };

    /* GLib's own help would call exit(). */
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, own_entries, NULL);
    for (guint i = 0; i < slots->len; i++)
        add_entry(context, &g_array_index(slots, Slot, i));

    if (!g_option_context_parse_strv(context, &remaining, &parse_error)) {
        refuse(slots, parse_error->message, error);
    } else if (help && syntax->help) {
        *syntax->help = TRUE;
    } else if (help) {
        refuse(slots, _("--help is not expected"), error);
    } else if (operands && !syntax->takes_operands) {
        g_autofree char *cause = g_strdup_printf(_("“%s” is not expected"), operands[0]);

        refuse(slots, cause, error);
    } else if (apply_slots(slots, syntax->given, error)) {
        return operands ? g_steal_pointer(&operands) : g_new0(char *, 1);
    }
    return NULL;
}

GStrv ms_arguments_split(const char *line, GError **error)
{
    GStrv words = NULL;

    if (!g_shell_parse_argv(line, NULL, &words, NULL))
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                    _("a quotation mark is not closed, or the line ends in “\\”; write each run "
                      "on one line"));
    return words;
}

MsOptions *ms_arguments_parse_test(char **words, GPtrArray *given, GError **error)
{
    g_autofree char *id = g_ascii_strdown(words[0], -1);
    const MsTest *test = ms_test_find(id, error);
    g_autoptr(MsOptions) options = test ? ms_options_new(test) : NULL;
    MsSyntax syntax = {.requests = (MsOptions *[]){options, NULL}, .given = given};
    g_auto(GStrv) operands = test ? ms_arguments_parse(&syntax, words, error) : NULL;

    return operands ? g_steal_pointer(&options) : NULL;
}

char *ms_arguments_spell(const MsOptions *options)
{
    GString *text = g_string_new(options->test->id);

    for (const MsOption *const *option = options->set.options; *option; option++) {
        g_autofree char *value = ms_options_format(options, (*option)->name);
        g_autofree char *word = g_regex_match_simple("^[\\w.,:+-]+$", value, 0, 0)
                                    ? g_strdup(value)
                                    : g_shell_quote(value);

        if (ms_options_is_default(options, (*option)->name))
            continue;
        g_string_append_printf(text, " --%s", (*option)->name);
        if ((*option)->type != MS_OPTION_FLAG)
            g_string_append_printf(text, " %s", word);
    }
    return g_string_free(text, FALSE);
}
