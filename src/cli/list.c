/* The commands that tell what can be measured: list and devices. */
#include "cli/commands.h"

#include "cli/output.h"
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

static char *take_as_json(GVariant *dict)
{
    g_autoptr(GVariant) taken = dict;

    return ms_dict_to_json(taken, TRUE);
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

static char *tests_to_text(void)
{
    GString *text = g_string_new(NULL);

    for (const MsTest *const *test = ms_tests(); *test; test++) {
        g_autoptr(GError) why_not = NULL;

        g_string_append_printf(text, "%s%s: %s\n", text->len ? "\n" : "", (*test)->id,
                               _((*test)->title));
        if (!ms_test_is_available(*test, &why_not))
            g_string_append_printf(text, _("  Unavailable: %s\n"), why_not->message);
        ms_flags_describe((*test)->options, text);
    }
    return g_string_free(text, FALSE);
}

MsExit ms_command_list(char **arguments, GError **error)
{
    g_auto(MsRequest) request = {.usage = "list", _("Lists the tests and their options.")};

    if (ms_request_parse(&request, arguments, error) && ms_inventory_load(NULL))
        ms_print_taken(ms_format_is(&request, "json") ? take_as_json(tests_to_dict())
                                                      : tests_to_text(),
                       error);
    return MS_EXIT_DONE;
}

MsExit ms_command_devices(char **arguments, GError **error)
{
    g_auto(MsRequest) request = {.usage = "devices",
                                 _("Describes the hardware that can be measured.")};

    if (ms_request_parse(&request, arguments, error) && ms_hardware_load(NULL))
        ms_print_taken(ms_format_is(&request, "json") ? take_as_json(ms_hardware_to_dict())
                                                      : ms_hardware_to_text(),
                       error);
    return MS_EXIT_DONE;
}
