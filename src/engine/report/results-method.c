#include "engine/report/results-method.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/model/arguments.h"

#include <glib/gi18n.h>
#include <math.h>

static MsText format_seconds(double seconds)
{
    return ms_format_duration(seconds < 10 ? ms_round_significant(seconds, 2) : round(seconds));
}

static GDateTime *parse_start(const MsRun *run)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();

    return g_date_time_new_from_iso8601(run->started, utc);
}

/* From the first start to the last end, as runs may go side by side. 0 if it is not known. */
static double find_duration(const GPtrArray *runs)
{
    g_autoptr(GDateTime) first = parse_start(runs->pdata[0]);
    double seconds = 0, overview_seconds = 0;

    MS_EACH_IN (const MsRun, run, runs) {
        g_autoptr(GDateTime) start = parse_start(run);
        GTimeSpan delay = first && start ? g_date_time_difference(start, first) : 0;

        seconds = MAX(seconds, (double)delay / G_TIME_SPAN_SECOND + run->seconds);
        /* Its rounds may come after the last run. */
        overview_seconds += run->suite && run->suite->part ? run->seconds : 0;
    }
    return MAX(seconds, overview_seconds);
}

static MsTable *tabulate_circumstances(const GPtrArray *runs)
{
    const MsRun *first = runs->pdata[0];
    g_autoptr(GDateTime) start = parse_start(first);
    g_autofree char *date = start ? g_date_time_format(start, "%F %R %Z") : NULL;
    double seconds = find_duration(runs);
    MsTable *facts = ms_table_new(2);

    ms_table_add_fact(facts, _("Date"), date);
    if (seconds > 0)
        ms_table_add_fact(facts, _("Duration"), format_seconds(seconds).text);
    if (!ms_run_is_imported(first))
        ms_table_add_fact(facts, "Memscope", first->app_version);
    return facts;
}

static MsTable *tabulate_requests(const GPtrArray *runs)
{
    MsTable *table = ms_table_new(2);

    ms_table_add_row(table);
    ms_table_add(table, _("Test"));
    ms_table_add(table, _("To repeat it"));
    ms_table_add(table, _("Method version"));
    ms_table_add(table, _("Duration"));
    MS_EACH_IN (const MsRun, run, runs) {
        g_autoptr(MsOptions) options = ms_run_load_options(run);

        ms_table_add_row(table);
        ms_table_add(table, options ? _(options->test->title) : run->label);
        ms_table_take(table, options ? ms_arguments_spell(options) : NULL);
        ms_table_add(table, run->method > 0 ? ms_format_number(run->method).text : "");
        ms_table_add(table, run->seconds > 0 ? format_seconds(run->seconds).text : "");
    }
    return table;
}

/* "9–11", or "41–44 (--effort thorough)". */
static void add_rounds(MsTable *facts, const MsResult *result)
{
    const MsMembership *suite = ((const MsRun *)result->runs->pdata[0])->suite;
    g_autoptr(GString) text = g_string_new(NULL);
    guint fewest = G_MAXUINT, most = 0;

    MS_EACH_IN (const MsRun, run, result->runs) {
        MS_EACH_IN (const MsSeries, series, run->series) {
            MS_EACH (MsLevel, level, series->levels) {
                fewest = level->typical.rounds > 0 ? MIN(fewest, level->typical.rounds) : fewest;
                most = MAX(most, level->typical.rounds);
            }
        }
    }
    if (most == 0)
        return;
    g_string_printf(text, "%u", fewest);
    if (most > fewest)
        g_string_append_printf(text, "–%u", most);
    if (suite && suite->effort)
        g_string_append_printf(text, " (--effort %s)", suite->effort);
    ms_table_add_fact(facts, _("Rounds of a key figure"), text->str);
}

void ms_result_add_method(MsReport *report, const MsResult *result)
{
    g_autoptr(MsTable) circumstances = tabulate_circumstances(result->runs);

    add_rounds(circumstances, result);
    if (circumstances->rows->len > 0)
        ms_report_take_facts(report, MS_SECTION_METHOD, g_steal_pointer(&circumstances));
    ms_report_take_table(report, MS_SECTION_METHOD, tabulate_requests(result->runs));
}

char *ms_run_show_date(const MsRun *run)
{
    g_autofree char *date = ms_run_format_start(run, "%F %T");

    return ms_trimmed_or_null(date);
}

/* Takes `facts`. `title` may be NULL. */
static void add_unless_empty(MsReport *report, const char *title, MsTable *facts)
{
    facts->title = g_strdup(title);
    if (facts->rows->len > 0)
        ms_report_take_facts(report, MS_SECTION_MACHINE, facts);
    else
        ms_table_free(facts);
}

void ms_table_add_machine_facts(MsTable *facts, const MsMachine *machine)
{
    g_autofree char *kinds = ms_core_kinds_describe(machine->core_kinds);

    MS_EACH_IN (const MsCache, cache, machine->caches) {
        g_autofree char *name = g_strdup_printf(_("%s cache"), cache->name ? cache->name : "?");
        g_autofree char *text = ms_cache_describe(cache);

        ms_table_add_fact(facts, name, text);
    }
    ms_table_add_fact(facts, _("Kinds of core"), kinds);
}

/* NULL unless it is the first of its like. */
static MsTable *tabulate_like_modules(const GPtrArray *all, const MsSpd *spd)
{
    g_autoptr(GString) addresses = g_string_new(NULL);
    gboolean has_seen_it = FALSE;
    MsTable *table;

    MS_EACH_IN (const MsSpd, other, all) {
        has_seen_it |= other == spd;
        if (!ms_spd_is_alike(other, spd))
            continue;
        if (!has_seen_it)
            return NULL;
        ms_join(addresses, ", ", other->address ? other->address : "?");
    }
    table = ms_table_of_fields(spd);
    table->title = g_strdup_printf(_("Module Data (SPD): %s"), addresses->str);
    table->remark = g_strdup(_("These timings are on offer; others may be in force."));
    MS_EACH_IN (const MsSpdProfile, profile, spd->profiles) {
        g_autofree char *text = ms_spd_profile_describe(profile);

        ms_table_add_fact(table, ms_spd_profile_title(profile), text);
    }
    return table;
}

GPtrArray *ms_tabulate_spd(const MsMachine *machine)
{
    GPtrArray *tables = ms_tables_new();

    MS_EACH_IN (const MsSpd, spd, machine->spd) {
        MsTable *table = tabulate_like_modules(machine->spd, spd);

        if (table)
            g_ptr_array_add(tables, table);
    }
    return tables;
}

void ms_result_add_machine(MsReport *report, const MsAssessment *assessment)
{
    const MsMachine *machine = ((const MsRun *)assessment->result.runs->pdata[0])->machine;
    MsTable *facts = ms_table_of_fields(machine);
    g_autoptr(GPtrArray) spd = ms_tabulate_spd(machine);
    const MsDevice *told = NULL;

    ms_table_add_machine_facts(facts, machine);
    add_unless_empty(report, NULL, facts);
    if (machine->modules->len > 0) {
        MsTable *modules = ms_table_of_records(&ms_module_type, machine->modules);

        modules->title = g_strdup(_("Memory Modules"));
        ms_report_take_table(report, MS_SECTION_MACHINE, modules);
    }
    while (spd->len > 0)
        ms_report_take_facts(report, MS_SECTION_MACHINE, g_ptr_array_steal_index(spd, 0));
    MS_EACH_IN (const MsPartState, part, assessment->parts) {
        g_autofree char *title = NULL;

        if (!part->device || part->device == told)
            continue;
        told = part->device;
        title = g_strdup_printf(_("Device %d: %s"), part->index, told->name ? told->name : "?");
        add_unless_empty(report, title, ms_table_of_fields(told));
    }
}
