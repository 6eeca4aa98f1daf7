/* Sorts the cells of a map of store and load offsets into the usual cases, and words the result. */
#pragma once

#include "engine/model/series.h"
#include "engine/model/summary.h"

/* Offsets count from this far before the boundary, and end at it. */
#define MS_FORWARDING_OFFSETS 64

typedef struct {
    guint store_bytes, load_bytes;
    gboolean ends_at_page; /* else the boundary is only that of a line */
} MsForwardingSetup;

/* `map` has the store's offset as x and the load's as y, and its values are cycles. */
void ms_forwarding_summarise(const MsSeries *map, MsForwardingSetup setup, MsSummary *summary);
