#include "engine/model/limit.h"

#include "engine/base/each.h"

const char *const ms_bound_names[MS_N_BOUNDS + 1] = {"expect", "at-least", "at-most", NULL};

static const MsField fields[] = {
    MS_FIELD(MsLimit, bound, MS_FIELD_CHOICE, .zero = MS_ZERO_ALWAYS, .names = ms_bound_names),
    MS_FIELD(MsLimit, key, MS_FIELD_TEXT),
    MS_FIELD(MsLimit, value, MS_FIELD_NUMBER, .zero = MS_ZERO_ALWAYS),
    MS_FIELD(MsLimit, unit, MS_FIELD_TEXT),
    MS_FIELD(MsLimit, part, MS_FIELD_CHOICE, .zero = MS_ZERO_NEVER, .names = ms_part_names),
    MS_FIELD(MsLimit, line, MS_FIELD_COUNT, .zero = MS_ZERO_NEVER),
    {0},
};

const MsRecordType ms_limit_type = {sizeof(MsLimit), fields};

const MsLimit *ms_limits_find(const GPtrArray *limits, const char *key, MsBound bound)
{
    MS_EACH_IN (const MsLimit, limit, limits)
        if (g_strcmp0(limit->key, key) == 0 && (bound == MS_N_BOUNDS || limit->bound == bound))
            return limit;
    return NULL;
}
