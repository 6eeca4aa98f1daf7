#include "engine/suites/run-words.h"

#include "engine/base/dict.h"
#include "engine/base/file.h"
#include "engine/base/text.h"

char *ms_run_name_processor(const MsRun *run)
{
    static GRegex *filler;
    const char *cpu = run->machine->cpu ? run->machine->cpu : run->machine->architecture;

    if (g_once_init_enter(&filler))
        g_once_init_leave(&filler,
                          g_regex_new("\\((R|TM)\\)| +(CPU|Processor|\\d+-Cores?)\\b| with .*",
                                      G_REGEX_CASELESS, 0, NULL));
    return cpu ? g_strstrip(g_regex_replace_literal(filler, cpu, -1, 0, "", 0, NULL))
               : g_strdup("");
}

char *ms_run_name_hardware(const MsRun *run)
{
    const MsDevice *device = run->machine->device;

    return device && device->name ? g_strdup(device->name) : ms_run_name_processor(run);
}

/* A sole series keeps the label that the options gave, so a run that differs was renamed. */
gboolean ms_run_has_own_label(const MsRun *run)
{
    const char *asked = ms_dict_text(run->options, "label", "");

    return *run->label &&
           (*asked || ms_run_is_imported(run) ||
            (run->series->len == 1 &&
             !g_str_equal(run->label, ((const MsSeries *)run->series->pdata[0])->label)));
}

/* The history names its files after their runs, which tells nobody anything. */
char *ms_run_name_file(const MsRun *run)
{
    char *stem = run->opened_from ? ms_file_stem(run->opened_from)
                 : run->source    ? ms_file_stem(run->source)
                                  : NULL;

    if (g_strcmp0(stem, run->id) == 0 || ms_matches("^[0-9a-f]{64}$", stem))
        g_clear_pointer(&stem, g_free);
    return stem;
}
