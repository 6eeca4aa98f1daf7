#pragma once

#include "engine/compare/side-by-side.h"
#include "export/export.h"

/* Its subject is an MsSideBySide. */
extern const MsExportable ms_side_by_side_exportable;
