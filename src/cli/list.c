/* The commands that tell what can be measured: list and devices. */
#include "cli/commands.h"

#include "cli/help.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/formats/json-write.h"
#include "engine/gpu/inventory.h"
#include "engine/report/hardware.h"

#include <glib/gi18n.h>

static const char *const shape_names[MS_N_SHAPES] = {"curves", "matrix", "verdict"};
static const char *const type_names[MS_N_OPTION_TYPES] = {"choice",   "count", "size", "size-list",
                                                          "duration", "text",  "flag"};

static GVariant *list_choices(const MsOption *option, const MsOptions *defaults)
{
    g_autoptr(GPtrArray) offers = ms_option_list_offers(option, defaults);
    g_autoptr(GPtrArray) list = ms_values_new();

    MS_EACH_IN (const MsOffer, offer, offers) {
        GVariant *entry = ms_dict_new();

        ms_dict_set_text(&entry, "value", offer->value);
        ms_dict_set_text(&entry, "title", offer->title);
        ms_dict_set_text(&entry, "unavailable", offer->why_not);
        g_ptr_array_add(list, entry);
    }
    return ms_list_new(list);
}

static GVariant *option_to_dict(const MsOption *option, const MsOptions *defaults)
{
    GVariant *entry = ms_dict_new();

    ms_dict_set_text(&entry, "name", option->name);
    ms_dict_set_text(&entry, "type", type_names[option->type]);
    ms_dict_set_text(&entry, "title", _(option->title));
    ms_dict_set_text(&entry, "help", _(option->help));
    ms_dict_set(&entry, "default", ms_options_value(defaults, option->name));
    ms_dict_set_text(&entry, "keyword", option->keyword);
    if (option->min)
        ms_dict_set_count(&entry, "min", option->min);
    if (option->max)
        ms_dict_set_count(&entry, "max", option->max);
    if (option->choices || (option->offer && option->type == MS_OPTION_TEXT))
        ms_dict_set(&entry, "choices", list_choices(option, defaults));
    ms_dict_set(&entry, "defining", g_variant_new_boolean(option->defining));
    return entry;
}

static GVariant *test_to_dict(const MsTest *test)
{
    g_autoptr(MsOptions) defaults = ms_options_new(test);
    g_autoptr(GPtrArray) options = ms_values_new();
    g_autoptr(GError) why_not = NULL;
    GVariant *entry = ms_dict_new();

    ms_dict_set_text(&entry, "id", test->id);
    ms_dict_set_text(&entry, "title", _(test->title));
    ms_dict_set_text(&entry, "help", _(test->help));
    ms_dict_set_text(&entry, "shape", shape_names[test->shape]);
    ms_dict_set_text(&entry, "x_unit", test->x.unit->symbol);
    ms_dict_set_text(&entry, "y_unit", test->y.unit ? test->y.unit->symbol : NULL);
    ms_dict_set_text(&entry, "unit", test->value.unit->symbol);
    ms_dict_set_count(&entry, "method", test->method);
    ms_dict_set(&entry, "available", g_variant_new_boolean(ms_test_is_available(test, &why_not)));
    ms_dict_set_text(&entry, "unavailable", why_not ? why_not->message : NULL);
    for (const MsOption *const *option = test->options; *option; option++)
        g_ptr_array_add(options, option_to_dict(*option, defaults));
    ms_dict_set(&entry, "options", ms_list_new(options));
    return entry;
}

static GVariant *tests_to_dict(void)
{
    g_autoptr(GPtrArray) tests = ms_values_new();
    GVariant *root = ms_dict_new();

    for (const MsTest *const *test = ms_tests(); *test; test++)
        g_ptr_array_add(tests, test_to_dict(*test));
    ms_dict_set(&root, "tests", ms_list_new(tests));
    return root;
}

static void tests_to_screen(MsScreen *screen)
{
    for (const MsTest *const *test = ms_tests(); *test; test++) {
        g_autofree char *heading = g_strjoin(": ", (*test)->id, _((*test)->title), NULL);
        g_autoptr(GError) why_not = NULL;

        ms_screen_add_gap(screen);
        ms_screen_add_heading(screen, heading);
        if (!ms_test_is_available(*test, &why_not))
            ms_screen_add(screen, (MsParagraph){"  ", .marked = _("Unavailable: "),
                                                why_not->message, MS_TONE_WARNING});
        ms_screen_add_flags(screen, (*test)->options);
    }
}

static void print_listing(const MsRequest *request, GVariant *(*to_dict)(void),
                          void (*to_screen)(MsScreen *screen), GError **error)
{
    g_autoptr(GVariant) dict = ms_format_is(request, "json") ? to_dict() : NULL;
    MsScreen screen = ms_screen_for(stdout);

    if (dict) {
        ms_print_taken(ms_dict_to_json(dict, TRUE), error);
        return;
    }
    to_screen(&screen);
    ms_print_screen(&screen, error);
}

MsExit ms_command_list(char **arguments, GError **error)
{
    g_auto(MsRequest) request = {.usage = "list", _("Lists the tests and their options.")};

    if (ms_request_parse(&request, arguments, error) && ms_inventory_load(NULL))
        print_listing(&request, tests_to_dict, tests_to_screen, error);
    return MS_EXIT_DONE;
}

MsExit ms_command_devices(char **arguments, GError **error)
{
    g_auto(MsRequest) request = {.usage = "devices",
                                 _("Describes the hardware that can be measured.")};

    if (ms_request_parse(&request, arguments, error) && ms_hardware_load(NULL))
        print_listing(&request, ms_hardware_to_dict, ms_hardware_to_screen, error);
    return MS_EXIT_DONE;
}
