/* Watches a card's PCIe link through a transfer test. */
#pragma once

#include "engine/gpu/card.h"
#include "engine/gpu/link.h"
#include "engine/sensors/sensors.h"

typedef struct {
    const MsLink *link;  /* NULL until the watch has started */
    MsPciPath path;      /* the best that was seen under load */
    double fastest_rate; /* of that load, in GB/s */
    MsCounter replays;
    gint64 start_ns;
} MsLinkWatch;

/* Copies until the link is awake. `watch` starts zeroed; the buffers hold `largest_bytes`. */
gboolean ms_link_watch_start(MsLinkWatch *watch, MsLink *link, gsize largest_bytes, GError **error);

/* Gives the run the link's peak and the findings. Does nothing to a watch that never started. */
void ms_link_watch_finish(MsLinkWatch *watch);
