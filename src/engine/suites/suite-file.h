/* A user's suite: a text file with a run on each line, or a result to repeat. */
#pragma once

#include "engine/suites/suite.h"

/* Plans a result's runs again, and those that it skipped, under its name but without its label. */
MsSuite *ms_suite_new_repeating(const MsResult *result);

/* Every error names the file, and the line if it has one. The caller owns the suite. */
MsSuite *ms_suite_load(const char *path, GError **error);
