/* Results as JSON and as JSON lines. */
#pragma once

#include "engine/base/error.h"
#include "engine/formats/json.h"
#include "engine/model/event.h"

#define MS_FORMAT_NAME "memscope"
#define MS_COMPARISON_FORMAT_NAME "memscope-comparison"
#define MS_FORMAT_VERSION 1

extern const char *const ms_status_names[MS_N_STATUSES];
extern const char *const ms_event_names[MS_N_EVENT_KINDS];
extern const char *const ms_error_names[MS_ERROR_FAILED + 1];

/* The caller owns the text, which ends with a newline.  */
char *ms_runs_to_json(const GPtrArray *runs);

/* The same with what they come to, which it sinks. Reading leaves that out, to be worked out
 * afresh. */
char *ms_runs_to_json_with(const GPtrArray *runs, GVariant *assessments);
char *ms_event_to_json_line(const MsEvent *event);
