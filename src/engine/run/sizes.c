#include "engine/run/sizes.h"

#include "engine/base/error.h"
#include "engine/base/quantity.h"

#include <glib/gi18n.h>

#define LEAST_SIZE 256
#define USUAL_LINE_BYTES 64

const MsOption ms_option_sizes = {
    MS_KEYWORD_OPTION(SIZE_LIST, "sizes", N_("Sizes"),
                      N_("Only these amounts of data, such as 16 KiB, 1 GiB"), "auto"),
    .min = LEAST_SIZE};

const MsOption ms_option_min_size = {MS_KEYWORD_OPTION(SIZE, "min-size", N_("Smallest size"),
                                                       N_("Where the curve starts, such as 4 KiB"),
                                                       "auto"),
                                     .min = LEAST_SIZE, .rare = TRUE};

const MsOption ms_option_max_size = {MS_KEYWORD_OPTION(SIZE, "max-size", N_("Largest size"),
                                                       N_("Where the curve ends, such as 256 MiB"),
                                                       "auto"),
                                     .min = LEAST_SIZE, .rare = TRUE};

const MsOption ms_option_steps = {
    MS_KEYWORD_OPTION(COUNT, "steps", N_("Steps"),
                      N_("How many points to measure each time the size doubles"), "auto"),
    .min = 1, .max = 32, .rare = TRUE};

static void keep_between(GArray *sizes, guint64 min, guint64 max)
{
    for (guint i = sizes->len; i-- > 0;)
        if (g_array_index(sizes, guint64, i) < min || g_array_index(sizes, guint64, i) > max)
            g_array_remove_index(sizes, i);
}

static GArray *listed_sizes(const MsOptions *options)
{
    GArray *sizes = ms_options_sizes(options, "sizes");

    keep_between(sizes, ms_options_number(options, "min-size", 0),
                 ms_options_number(options, "max-size", G_MAXUINT64));
    return sizes;
}

gboolean ms_sizes_check(const MsOptions *options, GError **error)
{
    guint64 min = ms_options_number(options, "min-size", 0);
    guint64 max = ms_options_number(options, "max-size", G_MAXUINT64);
    g_autoptr(GArray) listed = listed_sizes(options);

    if (min > max)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("The smallest size (%s) is above the largest (%s); swap them"),
                       ms_format_size((double)min).text, ms_format_size((double)max).text);
    if (listed->len == 0 && !ms_options_is_default(options, "sizes"))
        return ms_fail(error, MS_ERROR_USAGE,
                       _("None of the listed sizes lies between the smallest and the largest "
                         "size; widen that range"));
    return TRUE;
}

gboolean ms_sizes_check_stride(const MsOptions *options, GError **error)
{
    guint64 stride = ms_options_number(options, "stride", 0);

    return stride % 8 == 0 ||
           ms_fail(error, MS_ERROR_USAGE, _("The stride must be a multiple of 8 bytes, such as %s"),
                   ms_format_size_exactly(ms_round_up(stride, 8)).text);
}

gboolean ms_stride_shows_levels(const MsOptions *options, guint64 line_bytes)
{
    guint64 line = line_bytes ? line_bytes : USUAL_LINE_BYTES;
    guint64 stride = ms_options_number(options, "stride", line);

    return stride >= line && stride <= 2 * line;
}

static int compare_sizes(gconstpointer a, gconstpointer b)
{
    guint64 left = *(const guint64 *)a, right = *(const guint64 *)b;

    return (left > right) - (left < right);
}

gboolean ms_sizes_refuse(guint64 size_bytes, const MsSizeRules *rules, GError **error)
{
    if (rules->limit < rules->smallest)
        return ms_fail(error, MS_ERROR_UNAVAILABLE,
                       _("Even the smallest size is more than %s; make room"), rules->limit_name);
    return ms_fail(error, MS_ERROR_UNAVAILABLE,
                   _("A size of %s is more than %s; choose at most %s"),
                   ms_format_size((double)size_bytes).text, rules->limit_name,
                   ms_format_size((double)rules->limit).text);
}

gboolean ms_sizes_fit(GArray *sizes, const MsSizeRules *rules, GError **error)
{
    guint kept = 0;

    g_array_sort(sizes, compare_sizes);
    if (rules->limit < rules->smallest)
        return ms_sizes_refuse(rules->smallest, rules, error);
    if (g_array_index(sizes, guint64, 0) < rules->smallest)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("A size of %s is too small for these options; the least is %s"),
                       ms_format_size((double)g_array_index(sizes, guint64, 0)).text,
                       ms_format_size((double)rules->smallest).text);
    if (ms_sizes_largest(sizes) > rules->limit)
        return ms_sizes_refuse(ms_sizes_largest(sizes), rules, error);
    for (guint i = 0; i < sizes->len; i++) {
        guint64 size = ms_round_down(g_array_index(sizes, guint64, i), rules->granule);

        if (kept == 0 || size != g_array_index(sizes, guint64, kept - 1))
            g_array_index(sizes, guint64, kept++) = size;
    }
    g_array_set_size(sizes, kept);
    return TRUE;
}

/* Even steps within each octave give round sizes: 16, 20, 24, 28, 32, 40 KiB. */
static GArray *steps_through(const MsSizeRules *rules, guint64 steps, guint64 min, guint64 max)
{
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(guint64));
    guint64 octave = rules->default_min, size = 0;

    while (octave > min && octave > steps)
        octave /= 2;
    for (; size < max; octave *= 2) {
        for (guint step = 0; step < steps && size < max; step++) {
            size = octave + octave * step / steps;
            if (size >= min)
                g_array_append_val(sizes, size);
        }
    }
    return sizes;
}

static GArray *default_sizes(MsJob *job, const MsSizeRules *rules)
{
    guint64 asked_max = ms_options_number(job->options, "max-size", 0);
    guint64 min =
        ms_options_number(job->options, "min-size",
                          asked_max ? MIN(asked_max, rules->default_min) : rules->default_min);
    GArray *sizes =
        steps_through(rules, ms_options_number(job->options, "steps", rules->steps_per_octave), min,
                      asked_max ? asked_max : MAX(rules->default_max, min));

    if (asked_max) {
        keep_between(sizes, min, asked_max);
        g_array_append_val(sizes, asked_max);
    } else if (ms_sizes_largest(sizes) > rules->limit) {
        keep_between(sizes, min, rules->limit);
        if (rules->default_max == rules->limit)
            g_array_append_val(sizes, rules->limit);
        if (sizes->len > 0 && rules->default_max > rules->limit)
            ms_job_remark(job, MS_NOTE_SIZES_CUT,
                          _("The sweep ends at %s, as larger sizes are more than %s."),
                          ms_format_size((double)ms_sizes_largest(sizes)).text, rules->limit_name);
    }
    g_array_append_val(sizes, min);
    return sizes;
}

GArray *ms_sizes_plan(MsJob *job, const MsSizeRules *rules, GError **error)
{
    gboolean is_listed = !ms_options_is_default(job->options, "sizes");
    GArray *sizes = is_listed ? listed_sizes(job->options) : default_sizes(job, rules);

    return ms_sizes_fit(ms_job_own_array(job, sizes), rules, error) ? sizes : NULL;
}
