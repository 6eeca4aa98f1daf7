#include "engine/model/option.h"

#include "engine/base/dict.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

static guint64 largest_allowed(const MsOption *option)
{
    return option->max ? option->max : MS_LARGEST_EXACT;
}

static char *list_choices(const MsOption *option, const char *separator)
{
    GString *list = g_string_new(NULL);

    for (const MsChoice *choice = option->choices; choice->value; choice++)
        ms_join(list, separator, choice->value);
    return g_string_free(list, FALSE);
}

static GVariant *parse_choice(const MsOption *option, const char *text, GError **error)
{
    g_autofree char *choices = list_choices(option, ", ");

    for (const MsChoice *choice = option->choices; choice->value; choice++)
        if (g_ascii_strcasecmp(text, choice->value) == 0)
            return g_variant_new_string(choice->value);
    g_set_error(error, MS_ERROR, MS_ERROR_USAGE, _("“%s” is not one of %s"), text, choices);
    return NULL;
}

static GVariant *parse_count(const MsOption *option, const char *text, GError **error)
{
    guint64 count;

    if (g_ascii_string_to_unsigned(text, 10, option->min, largest_allowed(option), &count, NULL))
        return g_variant_new_int64((gint64)count);
    g_set_error(error, MS_ERROR, MS_ERROR_USAGE, _("“%s” is not a whole number from %s to %s"),
                text, ms_format_number((double)option->min).text,
                ms_format_number((double)largest_allowed(option)).text);
    return NULL;
}

static gboolean lacks_unit(const MsOption *option, const char *text, guint64 size)
{
    return option->small_needs_unit && size < MS_MIB && !g_ascii_isalpha(text[strlen(text) - 1]);
}

static GVariant *parse_size(const MsOption *option, const char *text, GError **error)
{
    guint64 size;

    if (!ms_parse_size(text, &size, error))
        return NULL;
    if (lacks_unit(option, text, size))
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                    _("“%s” has no unit, so it counts bytes; for mebibytes write %sM"), text, text);
    else if (size < option->min)
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                    _("“%s” is too small; the least is %s (a bare number is bytes, and fractions "
                      "take a point: 1.5M)"),
                    text, ms_format_size((double)option->min).text);
    else if (size > largest_allowed(option))
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE, _("“%s” is too large; the most is %s"), text,
                    ms_format_size((double)option->max).text);
    else
        return g_variant_new_int64((gint64)size);
    return NULL;
}

static GVariant *parse_size_list(const MsOption *option, const char *text, GError **error)
{
    /* A space separates two sizes but may also stand before a unit. */
    g_auto(GStrv) items = g_regex_split_simple("\\s*[,;]\\s*|\\s+(?=[0-9])", text, 0, 0);
    g_autoptr(GPtrArray) sizes = ms_values_new();

    for (char **item = items; *item; item++) {
        GVariant *size;

        if (!**item)
            continue;
        size = parse_size(option, *item, error);
        if (!size)
            return NULL;
        g_ptr_array_add(sizes, g_variant_ref_sink(size));
    }
    if (sizes->len > 0)
        return ms_list_new(sizes);
    g_set_error(error, MS_ERROR, MS_ERROR_USAGE, _("the list is empty; write it like 16K,1.5M,1G"));
    return NULL;
}

static GVariant *parse_duration(const MsOption *option, const char *text, GError **error)
{
    double seconds;

    if (!ms_parse_duration(text, &seconds, error))
        return NULL;
    if (seconds > 0 && seconds <= (double)largest_allowed(option))
        return g_variant_new_double(seconds);
    g_set_error(error, MS_ERROR, MS_ERROR_USAGE, _("“%s” must be above 0 and at most %s"), text,
                ms_format_duration((double)largest_allowed(option)).text);
    return NULL;
}

static GVariant *parse_text(const MsOption *option, const char *text, GError **error)
{
    if (option->check_text && !option->check_text(text, error))
        return NULL;
    return g_variant_new_string(text);
}

static GVariant *parse_flag(G_GNUC_UNUSED const MsOption *option, const char *text, GError **error)
{
    if (g_str_equal(text, "true") || g_str_equal(text, "false"))
        return g_variant_new_boolean(g_str_equal(text, "true"));
    g_set_error(error, MS_ERROR, MS_ERROR_USAGE, _("“%s” is not one of %s"), text, "true, false");
    return NULL;
}

static const struct {
    const char *placeholder;
    GVariant *(*parse)(const MsOption *option, const char *text, GError **error);
} types[MS_N_OPTION_TYPES] = {
    [MS_OPTION_CHOICE] = {NULL, parse_choice},
    [MS_OPTION_COUNT] = {"N", parse_count},
    [MS_OPTION_SIZE] = {"SIZE", parse_size},
    [MS_OPTION_SIZE_LIST] = {"SIZE,...", parse_size_list},
    [MS_OPTION_DURATION] = {"TIME", parse_duration},
    [MS_OPTION_TEXT] = {"TEXT", parse_text},
    [MS_OPTION_FLAG] = {"", parse_flag},
};

GVariant *ms_option_parse(const MsOption *option, const char *text, GError **error)
{
    g_autofree char *clean = g_strstrip(g_utf8_make_valid(text, -1));
    GVariant *value;

    if (option->keyword && g_ascii_strcasecmp(clean, option->keyword) == 0)
        value = g_variant_new_string(option->keyword);
    else if (option->other_keyword && g_ascii_strcasecmp(clean, option->other_keyword) == 0)
        value = g_variant_new_string(option->other_keyword);
    else
        value = types[option->type].parse(option, clean, error);
    return value ? g_variant_ref_sink(value) : NULL;
}

static char *format_list(const MsOption *option, GVariant *list)
{
    GString *text = g_string_new(NULL);

    for (gsize i = 0; i < g_variant_n_children(list); i++) {
        g_autoptr(GVariant) item = NULL;
        g_autofree char *item_text = NULL;

        g_variant_get_child(list, i, "v", &item);
        item_text = ms_option_format(option, item);
        ms_join(text, ",", item_text);
    }
    return g_string_free(text, FALSE);
}

static char *format_size(const MsOption *option, guint64 size)
{
    MsText exact = ms_format_size_exactly(size);

    return g_strconcat(exact.text, lacks_unit(option, exact.text, size) ? "B" : "", NULL);
}

char *ms_option_format(const MsOption *option, GVariant *value)
{
    gboolean is_size = option->type == MS_OPTION_SIZE || option->type == MS_OPTION_SIZE_LIST;

    if (g_variant_is_of_type(value, G_VARIANT_TYPE_STRING))
        return g_variant_dup_string(value, NULL);
    if (g_variant_is_of_type(value, G_VARIANT_TYPE("av")))
        return format_list(option, value);
    /* Tools that rewrite JSON turn 2.0 into 2. */
    if (ms_value_is_number(value) && option->type == MS_OPTION_DURATION)
        return g_strconcat(ms_format_number(ms_value_number(value)).text, "s", NULL);
    if (g_variant_is_of_type(value, G_VARIANT_TYPE_DOUBLE))
        return g_strdup(ms_format_number(g_variant_get_double(value)).text);
    if (g_variant_is_of_type(value, G_VARIANT_TYPE_INT64) && is_size)
        return format_size(option, (guint64)g_variant_get_int64(value));
    return g_variant_print(value, FALSE);
}

char *ms_option_describe(const MsOption *option, const char *text)
{
    static const MsChoice keywords[] = {{"auto", N_("Automatic")}, {"none", N_("None")},
                                        {"never", N_("Never")},    {"forever", N_("No limit")},
                                        {"any", N_("No limit")},   {"random", N_("Random")}};
    g_autoptr(GVariant) value = ms_option_parse(option, text, NULL);

    for (gsize i = 0; g_strcmp0(text, option->keyword) == 0 && i < G_N_ELEMENTS(keywords); i++)
        if (g_str_equal(text, keywords[i].value))
            return g_strdup(_(keywords[i].title));
    if (value && ms_value_is_number(value) && option->type == MS_OPTION_SIZE)
        return g_strdup(ms_format_size(ms_value_number(value)).text);
    if (value && ms_value_is_number(value) && option->type == MS_OPTION_DURATION)
        return g_strdup(ms_format_duration(ms_value_number(value)).text);
    return g_strdup(text);
}

char *ms_option_syntax(const MsOption *option)
{
    if (option->type == MS_OPTION_CHOICE)
        return list_choices(option, "|");
    if (option->names_input)
        return g_strdup("FILE");
    return g_strjoin("|", types[option->type].placeholder, option->keyword, option->other_keyword,
                     NULL);
}

static void free_offer(gpointer data)
{
    MsOffer *offer = data;

    g_free(offer->value);
    g_free(offer->title);
    g_free(offer->why_not);
    g_free(offer);
}

GPtrArray *ms_offers_new(void)
{
    return g_ptr_array_new_with_free_func(free_offer);
}

void ms_offers_add(GPtrArray *offers, const char *value, const char *title, const char *why_not)
{
    MsOffer *offer = g_new(MsOffer, 1);

    *offer = (MsOffer){g_strdup(value), g_strdup(title), g_strdup(why_not)};
    g_ptr_array_add(offers, offer);
}

GPtrArray *ms_option_list_offers(const MsOption *option, const MsOptions *options)
{
    GPtrArray *offers;

    if (!option->choices && !option->offer)
        return NULL;
    offers = ms_offers_new();
    if (option->offer)
        option->offer(offers);
    for (guint i = 0; option->choices && option->choices[i].value; i++) {
        g_autoptr(GError) error = NULL;

        if (option->check_choice)
            option->check_choice(options, i, &error);
        ms_offers_add(offers, option->choices[i].value, _(option->choices[i].title),
                      error ? error->message : NULL);
    }
    return offers;
}
