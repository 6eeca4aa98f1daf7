/* A comparison as JSON, JSON lines and CSV. The caller owns the text. */
#pragma once

#include "engine/compare/comparison.h"

char *ms_comparison_to_json(const MsComparison *comparison);
char *ms_comparison_to_json_lines(const MsComparison *comparison);
char *ms_comparison_to_csv(const MsComparison *comparison);
