/* The suites that come with Memscope. */
#pragma once

#include "engine/suites/suite.h"

typedef struct {
    const char *name;
    const char *help; /* untranslated */
    void (*plan)(MsSuite *suite);
} MsBuiltInSuite;

/* For the check-up: how long all of it may take. */
extern const MsOption ms_option_check_duration;

/* For a trial: how long its error test takes. */
extern const MsOption ms_option_trial_duration;

/* In any letter case; NULL if there is none of that name. */
const MsBuiltInSuite *ms_built_in_suite_find(const char *name);

/* There must be one of that name. `seconds` is one of those durations, or 0 for the usual. */
MsSuite *ms_suite_new_built_in(const char *name, double seconds);
