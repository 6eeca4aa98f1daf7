#include "engine/formats/csv-outcome.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/formats/csv-write.h"
#include "engine/formats/json-write.h"
#include "engine/formats/outcome.h"
#include "engine/formats/sheet.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_FINDINGS 64

/* "warning:hot info:below-rated" */
static char *list_findings(const MsRun *run)
{
    GString *list = g_string_new(NULL);

    MS_EACH_IN (const MsRemark, finding, run->findings) {
        ms_join(list, " ", ms_severity_names[finding->severity]);
        g_string_append_printf(list, ":%s", finding->code ? finding->code : "");
    }
    return g_string_free(list, FALSE);
}

char *ms_csv_outcome_write(const MsRun *run)
{
    const MsDevice *device = run->machine->device;
    const MsErrors *errors = run->errors;
    const MsRemark *failure = ms_run_find_remark(run, MS_NOTE_FAILED);
    g_autofree char *reason = ms_one_line(failure ? failure->text : "");
    g_autofree char *findings = list_findings(run);
    GString *cells = g_string_new(NULL);

    g_string_printf(
        cells, "%s,%s,",
        ms_run_find_remark(run, MS_NOTE_STATUS_UNKNOWN) ? "" : ms_status_names[run->status],
        device && device->type != MS_DEVICE_UNKNOWN ? ms_device_type_names[device->type] : "");
    if (errors)
        g_string_append_printf(cells, "%s,%s,%s,%s,%s,%d,", ms_verdict_names[errors->verdict],
                               ms_format_number((double)errors->bad_bits).text,
                               ms_format_number((double)errors->bytes_tested).text,
                               ms_format_number(errors->share).text,
                               ms_format_number((double)errors->iterations).text,
                               errors->injected ? 1 : 0);
    else
        g_string_append(cells, ",,,,,,");
    ms_csv_append_text(cells, reason);
    g_string_append_printf(cells, ",%s,", errors ? ms_memory_kind_names[errors->memory] : "");
    ms_csv_append_text(cells, findings);
    return g_string_free(cells, FALSE);
}

/* -1 if it is not among them. */
static int find_name(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (g_ascii_strcasecmp(names[i], name) == 0)
            return i;
    return -1;
}

static gboolean read_verdict(MsRun *run, const char *const *cells, char decimal_mark,
                             GError **error)
{
    int verdict = find_name(ms_verdict_names, cells[MS_CSV_VERDICT]);
    double numbers[MS_N_CSV_OUTCOMES];

    if (verdict < 0)
        return ms_fail(error, MS_ERROR_BAD_FILE,
                       _("a run has the unknown verdict “%s”; get an unedited copy"),
                       cells[MS_CSV_VERDICT]);
    for (MsCsvOutcome i = MS_CSV_BAD_BITS; i <= MS_CSV_INJECTED; i++) {
        numbers[i] = ms_read_number(cells[i], decimal_mark);
        if (!(numbers[i] >= 0 && numbers[i] < (double)G_MAXINT64))
            return ms_fail(error, MS_ERROR_BAD_FILE,
                           _("a verdict lacks one of its counts; get an unedited copy"));
    }
    run->errors = ms_record_new(&ms_errors_type);
    run->errors->verdict = (MsVerdict)verdict;
    run->errors->bad_bits = (guint64)ceil(numbers[MS_CSV_BAD_BITS]);
    run->errors->bytes_tested = (guint64)numbers[MS_CSV_BYTES_TESTED];
    run->errors->share = numbers[MS_CSV_SHARE];
    run->errors->iterations = (guint64)numbers[MS_CSV_ITERATIONS];
    run->errors->injected = numbers[MS_CSV_INJECTED] > 0;
    if (find_name(ms_memory_kind_names, cells[MS_CSV_MEMORY]) == MS_MEMORY_RAM)
        run->errors->memory = MS_MEMORY_RAM;
    return TRUE;
}

static void read_findings(MsRun *run, const char *list)
{
    g_auto(GStrv) items = g_strsplit(list, " ", MOST_FINDINGS);

    for (char **item = items; *item; item++) {
        g_auto(GStrv) parts = g_strsplit(*item, ":", 2);
        int severity = g_strv_length(parts) == 2 ? find_name(ms_severity_names, parts[0]) : -1;

        MsRemark *finding;

        if (severity < 0)
            continue;
        finding = ms_record_new(&ms_finding_type);
        finding->code = g_strdup(parts[1]);
        finding->severity = (MsSeverity)severity;
        finding->text = g_strdup(parts[1]);
        ms_run_put_remark(run, finding);
    }
}

static void note_what_is_unknown(MsRun *run, gboolean has_status)
{
    const MsTest *test = ms_run_find_test(run);

    if (test && !has_status)
        ms_run_put_remark(
            run, ms_remark_new(MS_NOTE_STATUS_UNKNOWN,
                               _("The CSV file does not say whether this run was completed.")));
    if (test && test->shape == MS_SHAPE_VERDICT && !run->errors)
        ms_run_put_remark(
            run,
            ms_remark_new(MS_NOTE_VERDICT_UNKNOWN,
                          _("The CSV file holds no verdict, so this run may have found errors.")));
    if (test && test->device && test->hierarchy && !run->machine->device)
        ms_run_put_remark(
            run,
            ms_remark_new(MS_NOTE_DEVICE_UNKNOWN,
                          _("The CSV file does not say whether the device was a GPU, so its levels "
                            "are uncertain.")));
}

gboolean ms_csv_outcome_read(MsRun *run, const char *const *cells, char decimal_mark,
                             GError **error)
{
    int device_type = find_name(ms_device_type_names, cells[MS_CSV_DEVICE_TYPE]);

    run->status = MS_STATUS_COMPLETE;
    if (*cells[MS_CSV_STATUS] && !ms_status_parse(cells[MS_CSV_STATUS], &run->status, error))
        return FALSE;
    if (*cells[MS_CSV_VERDICT] && !read_verdict(run, cells, decimal_mark, error))
        return FALSE;
    if (device_type > MS_DEVICE_UNKNOWN) {
        run->machine->device = ms_record_new(&ms_device_type);
        run->machine->device->type = (MsDeviceType)device_type;
    }
    if (*cells[MS_CSV_FAILURE])
        ms_run_put_remark(run, ms_remark_new(MS_NOTE_FAILED, "%s", cells[MS_CSV_FAILURE]));
    read_findings(run, cells[MS_CSV_FINDINGS]);
    note_what_is_unknown(run, *cells[MS_CSV_STATUS] != 0);
    return ms_run_check_outcome(run, error);
}

void ms_csv_outcome_doubt_levels(MsRun *run)
{
    for (guint i = 0; ms_run_find_remark(run, MS_NOTE_DEVICE_UNKNOWN) && i < run->series->len;
         i++) {
        GArray *levels = ((MsSeries *)run->series->pdata[i])->levels;

        for (guint j = 0; j < levels->len; j++)
            g_array_index(levels, MsLevel, j).uncertain = TRUE;
    }
}
