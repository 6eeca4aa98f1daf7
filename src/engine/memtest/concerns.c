#include "engine/memtest/concerns.h"

#include "engine/base/each.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

#define MOST_SENTENCES 4

static const struct {
    MsCode code;
    MsSeverity severity;
} findings[MS_N_CONCERN_KINDS] = {
    [MS_CONCERN_HOT] = {MS_FINDING_HOT, MS_SEVERITY_WARNING},
    [MS_CONCERN_THROTTLED] = {MS_FINDING_THROTTLED, MS_SEVERITY_WARNING},
    [MS_CONCERN_CORRECTED] = {MS_FINDING_CORRECTED_ERRORS, MS_SEVERITY_WARNING},
    [MS_CONCERN_UNCORRECTED] = {MS_FINDING_UNCORRECTED_ERRORS, MS_SEVERITY_PROBLEM},
};

/* Returns whether it is news. */
static gboolean remember(GArray *so_far, const MsConcern *concern)
{
    MsConcern copy = *concern;

    for (guint i = 0; i < so_far->len; i++) {
        MsConcern *known = &g_array_index(so_far, MsConcern, i);

        if (known->kind != concern->kind || !g_str_equal(known->key, concern->key))
            continue;
        if (g_str_equal(known->text, concern->text))
            return FALSE;
        ms_set_text(&known->text, concern->text);
        return TRUE;
    }
    copy.key = g_strdup(concern->key);
    copy.text = g_strdup(concern->text);
    g_array_append_val(so_far, copy);
    return TRUE;
}

void ms_concerns_report(GArray *so_far, const MsConcern *concern, MsJob *job)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) advice = g_string_new(NULL);
    guint count = 0;

    if (!remember(so_far, concern))
        return;
    MS_EACH (MsConcern, known, so_far) {
        if (known->kind != concern->kind)
            continue;
        if (++count <= MOST_SENTENCES)
            ms_join(text, " ", known->text);
        if (!strstr(advice->str, known->advice))
            ms_join(advice, " ", known->advice);
    }
    if (count > MOST_SENTENCES) {
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("In all, %u sensors report this."), count);
    }
    ms_job_put_remark(job,
                      ms_finding_new(findings[concern->kind].code, findings[concern->kind].severity,
                                     text->str, advice->str));
}
