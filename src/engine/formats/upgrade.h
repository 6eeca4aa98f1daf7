/*
 * All that is known of earlier releases. Their runs gain here what today's would have recorded, so
 * that no other code can tell them apart. No stored value is changed or dropped.
 */
#pragma once

#include "engine/model/run.h"

/* For the text of a JSON file, before it is parsed. */
void ms_upgrade_json(GString *text);

/* For the runs of one file, as they were read. */
void ms_upgrade_runs(const GPtrArray *runs);

/*
 * The part of that which tells what belongs together, for runs that were gathered from several
 * files and stand oldest first. It needs only their ids, tests, releases, times, options and CPUs.
 */
void ms_upgrade_suites(const GPtrArray *runs);
