#pragma once

#include <glib.h>

/*
 * "cpu-latency-amd-epyc-2026-12-30", for a file that holds these MsRuns. A NULL `subject` is their
 * suite or their test. It has only letters, digits and hyphens. The caller owns it.
 */
char *ms_suggest_file_stem(const char *subject, const GPtrArray *runs);
