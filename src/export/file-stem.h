#pragma once

#include <glib.h>

/*
 * "cpu-latency-amd-epyc-2026-12-30", for a file that holds these MsRuns. A NULL `subject` is their
 * suite or their test. It has only letters, digits and hyphens. The caller owns it.
 */
char *ms_suggest_file_stem(const char *subject, const GPtrArray *runs);

/* Anyone's words in small letters with hyphens between them, and nothing else of the text. */
void ms_append_to_stem(GString *stem, const char *words, gsize most_bytes);
