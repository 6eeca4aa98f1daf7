#include "engine/model/membership.h"

static const MsField skip_fields[] = {
    MS_FIELD(MsSkip, test, MS_FIELD_TEXT),
    MS_FIELD(MsSkip, reason, MS_FIELD_TEXT),
    MS_FIELD(MsSkip, code, MS_FIELD_TEXT),
    MS_FIELD(MsSkip, request, MS_FIELD_TEXT),
    {0},
};

const MsRecordType ms_skip_type = {sizeof(MsSkip), skip_fields};

static const MsField fields[] = {
    MS_FIELD(MsMembership, id, MS_FIELD_TEXT),
    MS_FIELD(MsMembership, name, MS_FIELD_TEXT),
    MS_FIELD(MsMembership, label, MS_FIELD_TEXT),
    MS_FIELD(MsMembership, note, MS_FIELD_TEXT),
    MS_FIELD(MsMembership, part, MS_FIELD_TEXT),
    MS_FIELD(MsMembership, effort, MS_FIELD_TEXT),
    MS_FIELD(MsMembership, planned, MS_FIELD_COUNT, .zero = MS_ZERO_NEVER),
    MS_FIELD(MsMembership, duration, MS_FIELD_NUMBER, .zero = MS_ZERO_NEVER),
    MS_FIELD(MsMembership, skipped, MS_FIELD_RECORDS, .zero = MS_ZERO_NEVER,
             .item_type = &ms_skip_type),
    MS_FIELD(MsMembership, limits, MS_FIELD_RECORDS, .zero = MS_ZERO_NEVER,
             .item_type = &ms_limit_type),
    MS_FIELD(MsMembership, gpus, MS_FIELD_COUNT),
    {0},
};

const MsRecordType ms_membership_type = {sizeof(MsMembership), fields};
