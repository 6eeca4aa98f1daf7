#include "engine/report/caveats.h"

#include "engine/base/each.h"
#include "engine/report/findings.h"

static MsCaveats new_caveats(void)
{
    return (MsCaveats){g_ptr_array_new_with_free_func(g_free), MS_TONE_PLAIN};
}

/* Takes `text`. */
static void add(MsCaveats *caveats, MsTone tone, char *text)
{
    if (caveats->texts->len == 0)
        caveats->tone = tone;
    g_ptr_array_add(caveats->texts, text);
}

static void add_of_tone(MsCaveats *caveats, const MsRun *run, MsTone tone, MsSeverity severity)
{
    for (guint i = 0; i < run->findings->len; i++)
        if (((const MsRemark *)run->findings->pdata[i])->severity == severity)
            add(caveats, tone, ms_finding_describe(run->findings->pdata[i]));
    MS_EACH_IN (const MsRemark, note, run->notes)
        if (ms_remark_tone(note) == tone)
            add(caveats, tone, g_strdup(note->text));
}

MsCaveats ms_run_list_caveats(const MsRun *run)
{
    MsCaveats caveats = new_caveats();

    add_of_tone(&caveats, run, MS_TONE_BAD, MS_SEVERITY_PROBLEM);
    add_of_tone(&caveats, run, MS_TONE_WARNING, MS_SEVERITY_WARNING);
    add_of_tone(&caveats, run, MS_TONE_PLAIN, MS_SEVERITY_INFO);
    return caveats;
}

MsCaveats ms_runs_list_bends(const GPtrArray *runs)
{
    g_autoptr(GHashTable) codes = g_hash_table_new(g_str_hash, g_str_equal);
    MsCaveats caveats = new_caveats();

    MS_EACH_IN (const MsRun, run, runs)
        MS_EACH_IN (const MsRemark, note, run->notes)
            if (ms_remark_tone(note) == MS_TONE_WARNING && g_hash_table_add(codes, note->code))
                add(&caveats, MS_TONE_WARNING, g_strjoin(": ", run->label, note->text, NULL));
    return caveats;
}

void ms_caveats_clear(MsCaveats *caveats)
{
    g_clear_pointer(&caveats->texts, g_ptr_array_unref);
}
