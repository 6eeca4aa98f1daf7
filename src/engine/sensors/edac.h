/* What the kernel knows of the RAM's errors, outside a test. */
#pragma once

#include "engine/model/remark.h"

/* Adds an MsRemark for each kind of trouble that the RAM has had since the machine started. */
void ms_add_past_of_ram(GPtrArray *findings);

/* A note on what ECC hides from a test, or NULL for RAM without it. The caller owns it. */
MsRemark *ms_note_ecc_of_ram(const GArray *slots);
