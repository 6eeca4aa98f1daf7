#include "export/file-stem.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/suites/run-words.h"

/* Four such parts stay within the 255 bytes of a file's name. */
#define LONGEST_PART_BYTES 40

void ms_append_to_stem(GString *stem, const char *words, gsize most_bytes)
{
    gsize limit = stem->len + most_bytes;
    gboolean starts_word = TRUE;

    for (const char *at = words; *at && stem->len < limit; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);

        if (g_unichar_isalnum(letter)) {
            if (starts_word && stem->len > 0)
                g_string_append_c(stem, '-');
            g_string_append_unichar(stem, g_unichar_tolower(letter));
        }
        starts_word = !g_unichar_isalnum(letter);
    }
}

static void append_part(GString *stem, const char *words)
{
    ms_append_to_stem(stem, words, LONGEST_PART_BYTES);
}

/* Empty if it has no series. */
static const char *name_values(const MsRun *run)
{
    const MsSeries *first = run->series->len > 0 ? run->series->pdata[0] : NULL;

    return first ? ms_axis_title(run->test, first->unit) : "";
}

/* Their test; or else what they all measure, such as latency; or else their suite. */
static const char *find_subject(const GPtrArray *runs)
{
    const MsRun *first = runs->pdata[0];
    const char *suite = first->suite ? first->suite->name : NULL, *test = NULL;
    const char *values = name_values(first);
    gboolean share_test = TRUE;

    MS_EACH_IN (const MsRun, run, runs) {
        if (!run->suite || g_strcmp0(run->suite->name, suite) != 0)
            suite = NULL;
        if (!g_str_equal(name_values(run), values))
            values = "";
        if (ms_run_is_imported(run))
            continue;
        share_test &= !test || g_str_equal(test, run->test);
        test = run->test;
    }
    if (test && share_test)
        return test;
    return *values ? values : suite ? suite : "memscope";
}

/* A suite's runs go by one name, even if some of them tested a GPU. */
static char *name_owner(const MsRun *run, gboolean is_of_suite)
{
    if (*ms_run_machine_label(run))
        return g_strdup(ms_run_machine_label(run));
    if (is_of_suite)
        return ms_run_name_processor(run);
    return ms_run_has_own_label(run) ? g_strdup(run->label) : ms_run_name_hardware(run);
}

char *ms_suggest_file_stem(const char *subject, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) owners = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *latest = g_strdup("");
    GString *stem = g_string_new(NULL);

    MS_EACH_IN (const MsRun, run, runs) {
        g_autofree char *date = ms_run_format_start(run, "%F");

        ms_texts_take_distinct(owners, name_owner(run, run->suite && runs->len > 1));
        if (strcmp(date, latest) > 0) {
            g_free(latest);
            latest = g_steal_pointer(&date);
        }
    }
    append_part(stem, subject ? subject : find_subject(runs));
    for (guint i = 0; i < MIN(owners->len, 2); i++) {
        append_part(stem, i > 0 ? "vs" : "");
        append_part(stem, i > 0 && owners->len > 2 ? "others" : owners->pdata[i]);
    }
    append_part(stem, latest);
    return g_string_free(stem, FALSE);
}
