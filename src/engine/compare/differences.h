/* What two runs did differently. */
#pragma once

#include "engine/model/run.h"

/* Lines such as "threads: 1 → 2", for the test, its method, its options and the core's kind. */
GStrv ms_list_setup_differences(const MsRun *baseline, const MsRun *run);

/* Those, and then the same for the machine. */
GStrv ms_list_differences(const MsRun *baseline, const MsRun *run);

/* Whether the baseline could have raised it and did not, or has it only in a milder form. */
gboolean ms_finding_is_news(const MsRemark *finding, const MsRun *baseline);

/* How well two runs agree in their test and in the options that change what is measured. */
typedef enum {
    MS_UNLIKE,
    MS_ALIKE_AS_ASKED, /* "all" or "auto" came to something else, as on another machine */
    MS_ALIKE_AS_RUN,
} MsLikeness;

MsLikeness ms_runs_likeness(const MsRun *baseline, const MsRun *run);

/* Lines such as "threads: 1 → 2" for the options that make two runs of one test unlike. None if
 * either has only a label to go by. */
GStrv ms_list_unlike_options(const MsRun *baseline, const MsRun *run);

/* FALSE also where either does not say. */
gboolean ms_methods_differ(const MsRun *baseline, const MsRun *run);
