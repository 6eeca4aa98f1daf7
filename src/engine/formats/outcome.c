#include "engine/formats/outcome.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/formats/json-write.h"

#include <glib/gi18n.h>

gboolean ms_status_parse(const char *name, MsStatus *status, GError **error)
{
    for (*status = 0; *status < MS_N_STATUSES; ++*status)
        if (g_ascii_strcasecmp(name, ms_status_names[*status]) == 0)
            return TRUE;
    return ms_fail(error, MS_ERROR_BAD_FILE,
                   _("a run has the unknown status “%s”; get an unedited copy, or update "
                     "Memscope"),
                   name);
}

static gboolean counts_any(const GArray *counts)
{
    MS_EACH (guint64, count, counts)
        if (*count > 0)
            return TRUE;
    return FALSE;
}

/* A count that is negative or no number is kept as an unknown key, and its field reads zero. */
static gboolean has_unreadable_field(const MsRecord *record)
{
    for (const MsField *field = record->type->fields; record->unknown && field->key; field++) {
        g_autoptr(GVariant) value = g_variant_lookup_value(record->unknown, field->key, NULL);

        if (value)
            return TRUE;
    }
    return FALSE;
}

static gboolean may_count_errors(const MsErrors *errors)
{
    MS_EACH_IN (const MsPatternCount, count, errors->by_pattern)
        if (count->bad_words > 0 || count->bad_bits > 0 || has_unreadable_field(&count->record))
            return TRUE;
    return errors->bad_bits > 0 || errors->first->len > 0 || counts_any(errors->by_bit) ||
           counts_any(errors->map) || has_unreadable_field(&errors->record);
}

gboolean ms_run_check_outcome(const MsRun *run, GError **error)
{
    if (run->errors && run->errors->verdict == MS_VERDICT_NOT_TESTED && run->errors->bad_bits > 0)
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("a run counts bad bits, but its verdict is not “errors”; get an unedited "
                         "copy"));
    if (!run->errors || run->errors->verdict != MS_VERDICT_PASS)
        return TRUE;
    if (may_count_errors(run->errors))
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("a run says “pass”, but its counts of bad bits and bad words are not all "
                         "zero; get an unedited copy"));
    if (run->status == MS_STATUS_FAILED || ms_run_find_remark(run, MS_NOTE_FAILED))
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("a run says “pass”, but also that it failed; get an unedited copy"));
    return TRUE;
}

gboolean ms_refuse_comparison(GError **error)
{
    return ms_fail(error, MS_ERROR_BAD_FILE,
                   _("it is a comparison, not a result; open the files that were compared"));
}
