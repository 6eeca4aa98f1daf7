/* What a card's own records say has gone wrong in its memory. */
#pragma once

#include "engine/model/device.h"

/* Adds an MsRemark for each kind of trouble. */
void ms_add_past_of_gpu(GPtrArray *findings, const MsDevice *device);
