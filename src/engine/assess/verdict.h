/* What one run comes to: how far it got and, in a test for memory errors, what it proves. */
#pragma once

#include "engine/model/run.h"

/* From best to worst. */
typedef enum {
    MS_REACH_WHOLE,
    MS_REACH_CUT_SHORT,
    MS_REACH_NOTHING, /* it failed, measured nothing or tested nothing */
} MsReach;

MsReach ms_run_reach(const MsRun *run);

gboolean ms_run_is_of_checkup(const MsRun *run);

/* The remark on how it ended, which the caller owns; NULL if its own notes say all. */
MsRemark *ms_run_judge_end(const MsRun *run);

/* The rest take a run whose `errors` is set. */

/* Whether it covers too little of the memory to speak for it. */
gboolean ms_run_tested_sliver(const MsRun *run);

/* "The machine stopped at 03:12, 4 h 10 min into the test". The caller owns it. */
char *ms_run_describe_cut_off(const MsRun *run);

/* "Pass: no errors". `gravest` sets the state of `part`, which it tests. The caller owns it. */
char *ms_run_word_verdict(const MsRun *run, MsPart part, const MsRemark *gravest);
