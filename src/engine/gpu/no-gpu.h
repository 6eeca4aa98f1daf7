/* What the system shows of GPUs that no driver offers. */
#pragma once

#include "engine/gpu/inventory.h"

/*
 * Completes an inventory whose devices are known: adds a driver that is denied access to its GPU,
 * and sets `no_gpu` and `may_have_gpu`. `root` is "/" except in tests.
 */
void ms_explain_missing_gpus(MsInventory *found, const char *root, const GPtrArray *driver_files);
