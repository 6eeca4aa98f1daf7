#include "engine/formats/upgrade.h"

#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/model/resolved.h"

#include <glib/gi18n.h>
#include <math.h>

/* Seconds. Looking for devices could come between two runs of an overview. */
#define LONGEST_PAUSE 45
/* Overviews overlap in time only if they come from several machines. */
#define MOST_OVERLAPPING 64

/* Up to 0.3.0, one control character was written as it is, which JSON forbids. */
void ms_upgrade_json(GString *text)
{
    g_string_replace(text, "\x1f", "\\u001f", 0);
}

static gboolean is_before_0_3(const MsRun *run)
{
    return *run->app_version && strverscmp(run->app_version, "0.3") < 0;
}

/* A transfer has its directions for each device, and for their total if there are several. */
static char *find_transfer_key(const MsRun *run, guint index)
{
    static const char *const all[] = {"to-device", "to-host", "on-device", "both-ways"};
    const char *direction = ms_dict_text(run->options, "direction", "all");
    guint n_directions, n_owners, owner;

    n_directions = g_str_equal(direction, "all") ? G_N_ELEMENTS(all) : 1;
    n_owners = run->series->len / n_directions;
    owner = index / n_directions;
    if (n_directions > 1)
        direction = all[index % n_directions];
    if (n_owners <= 1)
        return g_strdup(owner == 0 ? direction : NULL);
    return owner + 1 == n_owners ? g_strconcat("total/", direction, NULL)
                                 : g_strdup_printf("%u/%s", owner, direction);
}

/* Series had no keys before 0.3.0. Only a transfer's are looked up by theirs. */
static void add_keys(MsRun *run)
{
    for (guint i = 0; i < run->series->len; i++) {
        MsSeries *series = run->series->pdata[i];

        if (!series->key)
            series->key = find_transfer_key(run, i);
    }
}

/* Up to 0.3.0, some facts stood only in sentences. Those came in English and German. */
static gboolean says(const char *text, const char *pattern)
{
    return text && g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

static void add_skip_codes(const MsMembership *suite)
{
    MS_EACH_IN (MsSkip, skip, suite->skipped)
        if (!skip->code &&
            says(skip->reason, "while listing its devices|während er seine Geräte auflistete"))
            skip->code = g_strdup(ms_codes[MS_FINDING_BROKEN_DRIVER].name);
}

/* It has a sentence for each memory. */
static guint64 count_repairs(const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new("(?:repaired|des Tests) ([0-9]+)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    guint64 count = 0;

    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *number = g_match_info_fetch(match, 1);

        count += g_ascii_strtoull(number, NULL, 10);
    }
    return count;
}

static void add_counts(const MsRun *run)
{
    MS_EACH_IN (MsRemark, finding, run->findings) {
        MsCode code =
            finding->count || !finding->text ? MS_CODE_UNKNOWN : ms_code_find(finding->code);

        if (code == MS_FINDING_CORRECTED_ERRORS)
            finding->count = count_repairs(finding->text);
        else if (code == MS_FINDING_UNCORRECTED_ERRORS)
            finding->count = 1; /* "an error" */
    }
}

static void add_finding(MsRun *run, MsCode code, const char *text)
{
    if (!ms_run_find_remark(run, code))
        ms_run_remark(run, code, "%s", text);
}

static void add_causes_of_failure(MsRun *run)
{
    const MsRemark *failure = ms_run_find_remark(run, MS_NOTE_FAILED);

    if (!failure || strverscmp(run->app_version, "0.3.0") > 0)
        return;
    /* The C library named the signal, in any language. */
    if (g_str_equal(run->test, "ram-errors") &&
        says(failure->text, "(crashed|abgestürzt) \\([^)]*bus"))
        add_finding(run, MS_FINDING_BUS_ERROR, _("A bus error hit the tested memory."));
    if (says(failure->text, "of data arrived changed|Daten kamen verändert an"))
        add_finding(run, MS_FINDING_CORRUPTED_COPY, _("Data arrived changed after a copy."));
}

/*
 * The overview of 0.2.0, whose runs did not record their suite: pairs of option and value, as they
 * would be typed. All else was left at its default.
 */
static const struct {
    const char *test;
    const char *settings[9];
} steps[] = {
    {"cpu-latency", {"repeats", "3"}},
    {"cpu-bandwidth", {"op", "read", "threads", "1", "steps", "2", "effort", "quick"}},
    {"cpu-bandwidth", {"op", "write", "threads", "1", "steps", "2", "effort", "quick"}},
    {"cpu-bandwidth", {"op", "copy", "threads", "1", "steps", "2", "effort", "quick"}},
    {"cpu-bandwidth", {"op", "read", "threads", "all", "steps", "2", "effort", "quick"}},
    {"cpu-bandwidth", {"op", "write", "threads", "all", "steps", "2", "effort", "quick"}},
    {"cpu-bandwidth", {"op", "copy", "threads", "all", "steps", "2", "effort", "quick"}},
    {"gpu-latency", {"effort", "quick"}},
    {"gpu-bandwidth", {"steps", "2", "effort", "quick"}},
    {"transfer", {"max-size", "256M", "effort", "quick"}},
};
#define FIRST_GPU_STEP 7

/* What may be such an overview, as far as it has been followed. */
typedef struct {
    MsRun *first;
    guint step;
    double start, end; /* of its last run, in Unix seconds */
} Overview;

static gboolean is_step(const MsRun *run, guint step)
{
    g_autoptr(MsOptions) options =
        g_str_equal(run->test, steps[step].test) ? ms_run_load_options(run) : NULL;
    g_autoptr(MsOptions) planned = options ? ms_options_new(options->test) : NULL;

    if (!options)
        return FALSE;
    for (const char *const *setting = steps[step].settings; *setting; setting += 2)
        ms_options_set(planned, setting[0], setting[1], NULL);
    for (guint i = 0; options->set.options[i]; i++)
        if (!options->set.options[i]->incidental && !options->set.options[i]->names_devices &&
            !g_variant_equal(options->values[i], planned->values[i]))
            return FALSE;
    return TRUE;
}

/* Of those that `next` could continue, the one that ended nearest to its start; or NULL. */
static Overview *find_overview(GArray *overviews, const Overview *next)
{
    Overview *best = NULL;

    for (guint i = MAX(overviews->len, MOST_OVERLAPPING) - MOST_OVERLAPPING; i < overviews->len;
         i++) {
        Overview *each = &g_array_index(overviews, Overview, i);
        /* Steps may be missing, as a run that failed was not saved. Each GPU starts over. */
        gboolean is_later =
            next->step > each->step || (next->step == FIRST_GPU_STEP && each->step > next->step);

        if (is_later && next->start >= each->start && next->start - each->end < LONGEST_PAUSE &&
            g_strcmp0(each->first->machine->cpu, next->first->machine->cpu) == 0 &&
            (!best || fabs(next->start - each->end) <= fabs(next->start - best->end)) &&
            (each->step > 0 || is_step(each->first, 0)))
            best = each;
    }
    return best;
}

static void join_overview(MsRun *run, const Overview *overview)
{
    if (run->suite)
        return;
    run->suite = ms_record_new(&ms_membership_type);
    run->suite->id = g_strdup(overview->first->id);
    run->suite->name = g_strdup("overview");
    run->suite->label = g_strdup("");
    run->suite->part = g_strdup(MS_SUITE_PART_OVERVIEW);
}

/* One run alone is no overview, so the first is marked along with the second. */
static void follow_overviews(GArray *overviews, MsRun *run, GDateTime *started)
{
    double start =
        (double)g_date_time_to_unix(started) + g_date_time_get_microsecond(started) / 1e6;
    Overview next = {run, 0, start, start + MAX(run->seconds, 0)}, *overview;

    if (g_str_equal(run->test, steps[0].test)) {
        g_array_append_val(overviews, next);
        return;
    }
    while (next.step < G_N_ELEMENTS(steps) && !is_step(run, next.step))
        next.step++;
    overview = next.step < G_N_ELEMENTS(steps) ? find_overview(overviews, &next) : NULL;
    if (!overview)
        return;
    join_overview(overview->first, overview);
    join_overview(run, overview);
    next.first = overview->first;
    *overview = next;
}

void ms_upgrade_suites(const GPtrArray *runs)
{
    g_autoptr(GArray) overviews = g_array_new(FALSE, FALSE, sizeof(Overview));

    MS_EACH_IN (MsRun, run, runs) {
        g_autoptr(GDateTime) started = !run->suite && is_before_0_3(run)
                                           ? g_date_time_new_from_iso8601(run->started, NULL)
                                           : NULL;

        if (started)
            follow_overviews(overviews, run, started);
    }
}

void ms_upgrade_runs(const GPtrArray *runs)
{
    MS_EACH_IN (MsRun, run, runs) {
        if (is_before_0_3(run) && g_str_equal(run->test, "transfer"))
            add_keys(run);
        if (run->suite)
            add_skip_codes(run->suite);
        add_counts(run);
        add_causes_of_failure(run);
    }
    ms_upgrade_suites(runs);
}
