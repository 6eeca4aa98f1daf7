/* What the way in which the memory is fitted and set up costs. It takes no measurement. */
#pragma once

#include "engine/model/remark.h"

/* MsRemarks about this machine. `processor` may be NULL. The caller owns the array. */
GPtrArray *ms_find_module_findings(const char *processor);
