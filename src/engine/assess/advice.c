#include "engine/assess/advice.h"

#include "engine/assess/verdict.h"
#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/model/resolved.h"

#include <glib/gi18n.h>

/* Fewer alike than these may be chance. */
#define TELLING_AT_ONE_PLACE 3
#define TELLING_ON_ONE_CPU 6

#define LINE_BYTES 64
#define THOROUGH_SECONDS 3600

/* What all the listed words have in common. */
typedef struct {
    gboolean one_place, one_cpu, only_misread;
    guint n_lines;
} Likeness;

static Likeness compare_words(const GPtrArray *words)
{
    const MsBadWord *first = words->pdata[0];
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    Likeness like = {TRUE, TRUE, TRUE, 0};

    MS_EACH_IN (const MsBadWord, word, words) {
        like.one_place &= word->offset == first->offset;
        like.one_cpu &= word->cpu == first->cpu;
        like.only_misread &= word->reread == MS_REREAD_DIFFERS;
        like.n_lines += g_hash_table_add(lines, GSIZE_TO_POINTER(word->offset / LINE_BYTES));
    }
    return like;
}

/* A word is listed once for each pattern, however often it was read wrong. */
static guint64 count_bad_words(const MsErrors *errors)
{
    guint64 count = 0;

    for (guint i = 0; i < errors->by_pattern->len; i++)
        count += ((const MsPatternCount *)errors->by_pattern->pdata[i])->bad_words;
    return MAX(count, errors->first->len);
}

static char *advise_on_errors(const MsRun *run)
{
    const GPtrArray *words = run->errors->first;
    const MsBadWord *first = words->pdata[0];
    g_autoptr(GArray) cpus = ms_run_list_cpus(run);
    Likeness like = compare_words(words);
    guint64 n_bad_words = count_bad_words(run->errors);

    /* More may have followed the last save. */
    if (n_bad_words == 1 && !ms_run_was_cut_off(run))
        return g_strdup(_("One wrong word cannot tell a stray event from a fault. Test again for "
                          "longer; if another appears, turn off any overclock or memory profile "
                          "(XMP, EXPO) and repeat."));
    if (like.one_place && !like.only_misread && n_bad_words >= TELLING_AT_ONE_PLACE)
        return g_strdup(_("The same place failed again and again, which suggests a faulty "
                          "module. Test the modules one at a time, at their default settings."));
    if (like.only_misread && like.one_cpu && like.n_lines >= TELLING_ON_ONE_CPU && cpus->len > 1)
        return g_strdup_printf(
            _("Second reads gave other data, and one CPU did all the listed wrong "
              "reads. Test again without CPU %s; if that passes, suspect that "
              "core’s clock or voltage."),
            ms_format_number((double)first->cpu).text);
    if (like.only_misread)
        return g_strdup(_("Second reads gave other data, so reading went wrong. That suggests "
                          "clock, timings or voltage more than a faulty cell. Turn off any "
                          "overclock or memory profile (XMP, EXPO) and test again."));
    return g_strdup(_("Memory held wrong data. Turn off any overclock or memory profile (XMP, "
                      "EXPO) and test again; if errors remain, test the modules one at a time."));
}

static gboolean was_narrowed(const MsRun *run)
{
    static const char *const narrowing[] = {"patterns", "threads", "cpus"};
    g_autoptr(MsOptions) options = ms_run_load_options(run);

    for (gsize i = 0; options && i < G_N_ELEMENTS(narrowing); i++)
        if (ms_options_find(options, narrowing[i]) && !ms_options_is_default(options, narrowing[i]))
            return TRUE;
    return FALSE;
}

static char *advise_on_pass(const MsRun *run)
{
    GString *text = g_string_new(_("The test cannot see memory that the system and other programs "
                                   "hold, nor errors that ECC corrects without reporting them."));

    if (run->errors->seconds < THOROUGH_SECONDS)
        ms_join(text, " ", _("Errors that are rare or need heat may take an hour or more."));
    if (was_narrowed(run))
        ms_join(text, " ",
                _("It is strongest with all patterns on all CPUs, and this run chose its own."));
    return g_string_free(text, FALSE);
}

char *ms_run_advise(const MsRun *run)
{
    const MsErrors *errors = run->errors;
    gboolean is_ram = errors->memory == MS_MEMORY_RAM;

    if (errors->injected)
        return NULL;
    if (ms_run_found_errors(run) && !is_ram)
        return g_strdup(_("Remove any overclock, check the cooling, and test again. If errors "
                          "remain, the card needs repair."));
    if (ms_run_found_errors(run))
        return errors->first->len > 0 ? advise_on_errors(run) : NULL;
    /* A check-up says once what no short test can prove. */
    if (ms_run_is_of_checkup(run))
        return ms_run_tested_sliver(run)
                   ? g_strdup(_("Most of it was not tested; a longer check-up covers more."))
                   : NULL;
    return is_ram ? advise_on_pass(run) : NULL;
}
