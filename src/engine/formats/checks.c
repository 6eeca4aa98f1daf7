#include "engine/formats/checks.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/formats/json-write.h"

#include <glib/gi18n.h>

/* Parsing takes memory by the value, not by the byte. These leave room for 1024 × 1024 points. */
#define MOST_JSON_VALUES 12000000
#define MOST_TABLE_CELLS 48000000
#define MOST_TABLE_LINES 2000000

gboolean ms_file_check_size(guint64 size_bytes, GError **error)
{
    return size_bytes <= MS_LARGEST_FILE_BYTES ||
           ms_fail(error, MS_ERROR_BAD_FILE, _("it is larger than %s, the limit for a result"),
                   ms_format_size(MS_LARGEST_FILE_BYTES).text);
}

/* A table may begin with a word in brackets. */
gboolean ms_text_is_json(const char *text, gsize length)
{
    const char *end = text + length;

    while (text < end && g_ascii_isspace(*text))
        text++;
    return text < end &&
           (*text == '{' || (*text == '[' && (text + 1 == end || !g_ascii_isalpha(text[1]))));
}

/* A value takes far more memory than text, so values are counted, generously, by what parts them.
 */
gboolean ms_file_check_text(const char *text, gsize length, GError **error)
{
    gsize counts[256] = {0}, blanks = 0;
    gboolean fits;

    if (length <= MOST_TABLE_LINES)
        return TRUE;
    for (gsize i = 0; i < length; i++) {
        counts[(guchar)text[i]]++;
        blanks += i > 0 && text[i - 1] == ' ' && text[i] != ' ';
    }
    if (ms_text_is_json(text, length))
        fits = counts[','] + counts['{'] + counts['['] <= MOST_JSON_VALUES;
    else
        fits =
            counts[','] + counts[';'] + counts['\t'] + counts['|'] + blanks <= MOST_TABLE_CELLS &&
            counts['\n'] <= MOST_TABLE_LINES;
    return ms_file_check_size(length, error) &&
           (fits || ms_fail(error, MS_ERROR_BAD_FILE, _("it has more values than a result may")));
}

gboolean ms_write_result_file(const char *path, const char *text, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    g_autoptr(GError) cause = NULL;

    if (!ms_file_check_text(text, strlen(text), &cause))
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("“%s” was not written, as it could not be opened again: %s; put fewer "
                         "runs in each file"),
                       name, cause->message);
    return ms_file_write(path, text, strlen(text), error);
}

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
    return errors->bad_bits > 0 || errors->first->len > 0 || errors->faults->len > 0 ||
           counts_any(errors->by_bit) || counts_any(errors->map) ||
           has_unreadable_field(&errors->record);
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
