/* What a unit means. Files hold only its symbol, which is looked up here and nowhere else. */
#pragma once

#include "engine/base/quantity.h"

typedef enum {
    MS_QUANTITY_OTHER,
    MS_QUANTITY_BYTES,
    MS_QUANTITY_TIME,
    MS_QUANTITY_RATE,
} MsQuantity;

typedef enum {
    MS_BETTER_UNKNOWN, /* no change in it counts as worse */
    MS_BETTER_LOWER,
    MS_BETTER_HIGHER,
} MsBetter;

/* How positions lie along an axis. */
typedef enum {
    MS_SPACING_EVEN,
    MS_SPACING_OCTAVES,
    MS_SPACING_PERCENTILES, /* ever wider towards 100 */
} MsSpacing;

/* A test may declare further units in its own file. */
typedef struct {
    const char *symbol;
    MsQuantity quantity; /* chooses formats, and whether values get a logarithmic axis */
    MsBetter better;
    MsSpacing spacing;
    const char *base; /* of a key figure's unit, as Prometheus spells it: "seconds" */
    double in_base;   /* how many of those it is */
} MsUnit;

extern const MsUnit ms_unit_bytes, ms_unit_pages, ms_unit_cpus, ms_unit_seconds,
    ms_unit_microseconds, ms_unit_nanoseconds, ms_unit_gb_per_second, ms_unit_celsius,
    ms_unit_watts, ms_unit_megahertz, ms_unit_percent;

/* The unit that Memscope or a test declares. Any other gets what its spelling makes
 * certain, which may be nothing. */
const MsUnit *ms_unit_find(const char *symbol);

/* `symbol` may be NULL, as a count's is. */
static inline gboolean ms_unit_is_size(const char *symbol)
{
    return symbol && ms_unit_find(symbol) == &ms_unit_bytes;
}

/* A position on an axis: a size in bytes with its prefix, anything else as the bare number. */
MsText ms_format_position(double position, const char *symbol);
