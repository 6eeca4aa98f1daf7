/* Other tools' tables: a column of sizes and one or more of latencies or bandwidths. */
#pragma once

#include "engine/formats/import/hints.h"
#include "engine/model/run.h"

/* Adds series to `run`. */
gboolean ms_peer_table_read(const char *text, const MsHints *hints, MsRun *run, GError **error);
