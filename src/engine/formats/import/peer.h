/* The output of other tools. The caller owns both results. */
#pragma once

#include "engine/formats/import/hints.h"
#include "engine/model/run.h"

/* The hints are for tables; a known tool needs none. */
MsRun *ms_peer_read(const char *text, const char *label, const MsHints *hints, GError **error);

/* See ms_load_preview(). */
GPtrArray *ms_peer_preview(const char *text, guint n_rows);
