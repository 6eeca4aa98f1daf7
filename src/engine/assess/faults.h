/* What the wrong words of an error test come to: how many faults, and which pages are bad. */
#pragma once

#include "engine/model/errors.h"

/* "Errors: one bit is stuck". The caller owns it. */
char *ms_errors_count_faults(const MsErrors *errors);

/* Whether the errors are few enough to be all listed, and one of them is of this kind. */
gboolean ms_errors_have_fault(const MsErrors *errors, MsFaultKind kind);

#define MS_BAD_PAGE_BYTES 4096

/*
 * The physical addresses (guint64) of the pages that failed repeatedly. None if the errors are all
 * over the memory, as no fence helps then. The caller owns the array.
 */
GArray *ms_errors_list_bad_pages(const MsErrors *errors);
