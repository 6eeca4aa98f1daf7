#include "engine/report/card-parts.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/gauges.h"
#include "engine/suites/run-words.h"

#include <glib/gi18n.h>
#include <math.h>

static void take_fact(MsTable *facts, const char *name, char *text)
{
    ms_table_add_fact(facts, name, text);
    g_free(text);
}

static char *multiply(guint64 count, const char *thing)
{
    return count > 1 ? g_strjoin(" × ", ms_format_number((double)count).text, thing, NULL)
                     : g_strdup(thing);
}

/* "2 × this; that" */
static char *tally(GPtrArray *things)
{
    g_autoptr(GPtrArray) kinds = ms_texts_new();

    MS_EACH_IN (const char, thing, things) {
        guint count = 0;

        MS_EACH_IN (const char, other, things)
            count += g_str_equal(thing, other);
        ms_texts_take_distinct(kinds, multiply(count, thing));
    }
    return ms_texts_join(kinds, "; ");
}

static char *describe_processor(const MsRun *run)
{
    const MsMachine *machine = run->machine;
    g_autofree char *name = ms_run_name_processor(run);
    g_autofree char *sockets = multiply(machine->packages, name);
    GString *text = g_string_new(*name ? sockets : NULL);

    if (*name && machine->cores > 0 && machine->cores < G_MAXINT)
        g_string_append_printf(text, ngettext(", %d core", ", %d cores", (gulong)machine->cores),
                               (int)machine->cores);
    if (machine->hypervisor)
        ms_join(text, ", ", _("in a virtual machine"));
    return g_string_free(text, FALSE);
}

static char *describe_modules(const MsMachine *machine)
{
    g_autoptr(GPtrArray) names = ms_texts_new();
    g_autofree char *kits = ms_machine_list_kits(machine), *modules = NULL;
    gboolean has_part = FALSE;

    MS_EACH_IN (const MsModule, module, machine->modules) {
        MsText size = ms_format_size((double)module->size);
        const char *words[] = {size.text, module->type, module->maker, module->part};

        g_ptr_array_add(names, ms_join_all(" ", words, G_N_ELEMENTS(words)));
        has_part |= module->part != NULL;
    }
    modules = tally(names);
    /* Where the firmware names no part, the modules' own EEPROMs may. */
    return ms_join_all(", ", (const char *[]){modules, has_part ? NULL : kits}, 2);
}

static char *describe_bus(const MsMachine *machine)
{
    GString *text = g_string_new(NULL);
    guint channels = (guint)MIN(machine->memory_channels, G_MAXINT);
    guint64 speed = ms_find_memory_speed(machine);

    if (speed > 0)
        g_string_printf(text, "%s %s", ms_format_number((double)speed).text, _("MT/s"));
    if (channels > 0) {
        ms_join(text, ", ", "");
        g_string_append_printf(text, ngettext("%u channel", "%u channels", channels), channels);
    }
    return g_string_free(text, FALSE);
}

static char *describe_gpus(const MsAssessment *assessment)
{
    g_autoptr(GPtrArray) gpus = ms_assessment_list_gpus(assessment), names = ms_texts_new();

    MS_EACH_IN (const MsPartState, gpu, gpus) {
        MsText size = ms_format_size((double)gpu->device->memory);
        const char *words[] = {gpu->device->name,
                               gpu->device->memory && !gpu->device->shares_ram ? size.text : NULL};

        g_ptr_array_add(names, ms_join_all(", ", words, G_N_ELEMENTS(words)));
    }
    return tally(names);
}

MsTable *ms_postcard_tabulate_hardware(const MsAssessment *assessment)
{
    const MsRun *first = assessment->result.runs->pdata[0];
    const MsMachine *machine = first->machine;
    MsTable *facts = ms_table_new(2);

    take_fact(facts, _("Processor"), describe_processor(first));
    ms_table_add_fact(facts, _("Mainboard"), machine->mainboard);
    if (machine->modules->len == 0 && machine->ram > 0)
        ms_table_add_fact(facts, _("Memory"), ms_format_size((double)machine->ram).text);
    take_fact(facts, _("Modules"), describe_modules(machine));
    take_fact(facts, _("Speed"), describe_bus(machine));
    take_fact(facts, _("GPU"), describe_gpus(assessment));
    if (!assessment->result.name && machine->device && machine->device->type == MS_DEVICE_CPU)
        ms_table_add_fact(facts, _("Device"), _("Software on the CPU, not a GPU"));
    return facts;
}

/* Of several, the least that any of them did. */
static void add_tested_gpus(MsTable *facts, const MsAssessment *assessment)
{
    const MsErrors *least = NULL;
    g_autofree char *name = NULL;
    double seconds = INFINITY;
    guint count = 0;

    MS_EACH (MsTestVerdict, verdict, assessment->verdicts) {
        const MsErrors *errors = verdict->run->errors;

        if (errors->memory == MS_MEMORY_RAM || errors->bytes_tested == 0)
            continue;
        least = least && least->share <= errors->share ? least : errors;
        seconds = MIN(seconds, errors->seconds);
        count++;
    }
    if (!least)
        return;
    name = count > 1 ? g_strdup_printf(_("%u GPUs tested"), count) : g_strdup(_("GPU tested"));
    take_fact(facts, name,
              g_strdup_printf(count > 1 ? _("Each at least %s, for %s") : _("%s, for %s"),
                              ms_format_coverage(least).text,
                              ms_format_duration(MAX(floor(seconds), 1)).text));
}

/* The answer has told how much the RAM's test, or the only one, covered. */
MsTable *ms_postcard_tabulate_tested(const MsAssessment *assessment)
{
    MsTable *facts = ms_table_new(2);

    if (ms_postcard_shows_gauges(assessment))
        return facts;
    if (assessment->verdicts->len > 1)
        add_tested_gpus(facts, assessment);
    MS_EACH (MsTestVerdict, verdict, assessment->verdicts)
        if (verdict->run->errors->memory == MS_MEMORY_RAM)
            take_fact(facts, _("Temperatures"), ms_describe_temperatures(verdict->run));
    return facts;
}
