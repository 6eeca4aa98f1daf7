#include "engine/model/remark.h"

#include "engine/base/each.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

#define FIELD(...) MS_FIELD(MsRemark, __VA_ARGS__)

const char *const ms_severity_names[MS_N_SEVERITIES + 1] = {"info", "warning", "problem", NULL};

static const MsField note_fields[] = {
    FIELD(code, MS_FIELD_TEXT),
    FIELD(text, MS_FIELD_TEXT),
    FIELD(advice, MS_FIELD_TEXT),
    {0},
};
const MsRecordType ms_note_type = {sizeof(MsRemark), note_fields};

static const MsField finding_fields[] = {
    FIELD(code, MS_FIELD_TEXT),
    FIELD(severity, MS_FIELD_CHOICE, .zero = MS_ZERO_ALWAYS, .names = ms_severity_names),
    FIELD(text, MS_FIELD_TEXT),
    FIELD(advice, MS_FIELD_TEXT),
    FIELD(cost, MS_FIELD_TEXT),
    FIELD(count, MS_FIELD_COUNT, .zero = MS_ZERO_NEVER),
    FIELD(part, MS_FIELD_CHOICE, .zero = MS_ZERO_NEVER, .names = ms_part_names),
    {0},
};
const MsRecordType ms_finding_type = {sizeof(MsRemark), finding_fields};

static const struct {
    MsTone tone;
    MsState state;
} severities[MS_N_SEVERITIES] = {
    [MS_SEVERITY_INFO] = {MS_TONE_QUIET, MS_STATE_ABSENT},
    [MS_SEVERITY_WARNING] = {MS_TONE_WARNING, MS_STATE_ATTENTION},
    [MS_SEVERITY_PROBLEM] = {MS_TONE_BAD, MS_STATE_FAULTY},
};

MsRemark *ms_remark_new(MsCode code, const char *format, ...)
{
    const MsCodeInfo *info = &ms_codes[code];
    gboolean is_finding = info->kind == MS_KIND_OF_FINDING;
    MsRemark *remark = ms_record_new(is_finding ? &ms_finding_type : &ms_note_type);
    g_autofree char *text = NULL;
    va_list arguments;

    va_start(arguments, format);
    text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    remark->code = g_strdup(info->name);
    ms_set_text(&remark->text, text);
    if (info->advice || is_finding)
        remark->advice = g_strdup(info->advice ? _(info->advice) : "");
    for (MsSeverity severity = 0; is_finding && severity < MS_N_SEVERITIES; severity++)
        if (severities[severity].tone == info->tone)
            remark->severity = severity;
    return remark;
}

MsRemark *ms_remark_advise(MsRemark *remark, const char *advice)
{
    g_free(remark->advice);
    remark->advice = advice ? g_utf8_make_valid(advice, -1) : NULL;
    return remark;
}

MsRemark *ms_finding_new(MsCode code, MsSeverity severity, const char *text, const char *advice)
{
    MsRemark *finding = ms_remark_new(code, "%s", text);

    finding->severity = severity;
    return advice ? ms_remark_advise(finding, advice) : finding;
}

MsRemark *ms_finding_set_cost(MsRemark *finding, const char *format, ...)
{
    va_list arguments;

    g_free(finding->cost);
    va_start(arguments, format);
    finding->cost = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return finding;
}

const MsCodeInfo *ms_remark_info(const MsRemark *remark)
{
    return &ms_codes[ms_code_find(remark->code)];
}

MsPart ms_remark_part(const MsRemark *remark)
{
    return remark->part != MS_PART_OF_RUN ? remark->part : ms_remark_info(remark)->part;
}

gboolean ms_remark_concerns(const MsRemark *remark, MsPart part)
{
    MsPart own = ms_remark_part(remark);

    return own == part || own == MS_PART_OF_RUN || own == MS_PART_NONE;
}

const char *ms_remark_clause(const MsRemark *remark)
{
    const char *clause = ms_remark_info(remark)->clause;

    return clause ? _(clause) : remark->code ? remark->code : "?";
}

const char *ms_remark_title(const MsRemark *remark)
{
    const char *clause = ms_remark_clause(remark);
    g_autoptr(GString) title = g_string_new(*clause ? g_utf8_next_char(clause) : "");

    g_string_prepend_unichar(title, g_unichar_totitle(g_utf8_get_char(clause)));
    return g_intern_string(title->str);
}

/* Lost data is a problem whatever a file says, and a severity that is not known is not harmless. */
static MsSeverity find_severity(const MsRemark *remark)
{
    GVariant *unknown = remark->record.unknown;

    if (!ms_remark_is_finding(remark))
        return MS_SEVERITY_INFO;
    if (ms_remark_info(remark)->state == MS_STATE_FAULTY)
        return MS_SEVERITY_PROBLEM;
    return unknown && g_variant_lookup(unknown, "severity", "*", NULL) ? MS_SEVERITY_WARNING
                                                                       : remark->severity;
}

MsTone ms_remark_tone(const MsRemark *remark)
{
    return ms_remark_is_finding(remark) ? severities[find_severity(remark)].tone
                                        : ms_remark_info(remark)->tone;
}

MsState ms_remark_state(const MsRemark *remark)
{
    return MAX(ms_remark_info(remark)->state, severities[find_severity(remark)].state);
}

const MsRemark *ms_remarks_put(GPtrArray *remarks, MsRemark *remark)
{
    for (guint i = 0; i < remarks->len; i++) {
        MsRemark *known = remarks->pdata[i];
        gboolean is_same = g_strcmp0(known->text, remark->text) == 0 &&
                           g_strcmp0(known->advice, remark->advice) == 0 &&
                           known->severity == remark->severity && known->count == remark->count;

        if (g_strcmp0(known->code, remark->code) != 0 || !(is_same || ms_remark_is_finding(remark)))
            continue;
        remarks->pdata[i] = is_same ? known : remark;
        ms_record_free(is_same ? remark : known);
        return is_same ? NULL : remarks->pdata[i];
    }
    g_ptr_array_add(remarks, remark);
    return remark;
}

const MsRemark *ms_remarks_find(const GPtrArray *remarks, MsCode code)
{
    MS_EACH_IN (const MsRemark, remark, remarks)
        if (g_strcmp0(remark->code, ms_codes[code].name) == 0)
            return remark;
    return NULL;
}

void ms_remarks_drop(GPtrArray *remarks, MsCode code)
{
    for (const MsRemark *found; (found = ms_remarks_find(remarks, code));)
        g_ptr_array_remove(remarks, (gpointer)found);
}
