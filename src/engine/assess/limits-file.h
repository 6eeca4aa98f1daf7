/* The file in which a user states limits. docs/limits.md explains it. */
#pragma once

#include "engine/model/limit.h"
#include "engine/model/option.h"

extern const MsOption ms_option_limits;

/* At least one MsLimit, each with a key that some run can give. The caller owns the array. */
GPtrArray *ms_limits_load(const char *path, GError **error);
