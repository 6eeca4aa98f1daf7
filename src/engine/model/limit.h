/* What a user demands of a machine: some hardware, or a floor or a ceiling for a key figure. */
#pragma once

#include "engine/base/record.h"
#include "engine/model/codes.h"

/* The key of the one fact that no run records by itself. */
#define MS_LIMIT_GPUS "gpus"

typedef enum {
    MS_BOUND_EXPECT,
    MS_BOUND_AT_LEAST,
    MS_BOUND_AT_MOST,
    MS_N_BOUNDS,
} MsBound;

/* As the sections of a limits file, and results, spell them. */
extern const char *const ms_bound_names[MS_N_BOUNDS + 1];

/* In one that was read from a result, either text may be NULL. */
typedef struct {
    MsRecord record;
    MsBound bound;
    char *key;
    double value;
    char *unit; /* of the figure or the fact; NULL for a count */
    MsPart part;
    guint64 line; /* of its file */
} MsLimit;

extern const MsRecordType ms_limit_type;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsLimit, ms_record_free)

/* The one of these MsLimits that has that key and, unless it is MS_N_BOUNDS, that bound; or NULL.
 */
const MsLimit *ms_limits_find(const GPtrArray *limits, const char *key, MsBound bound);
