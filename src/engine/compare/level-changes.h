/* How the levels of one curve differ from those of a baseline's repeats. */
#pragma once

#include "engine/compare/changes.h"

/* How much a change of a level can prove. */
typedef enum {
    MS_EVIDENCE_NONE, /* a cache that neither curve shows for sure, or that neighbours may have
                         taken */
    MS_EVIDENCE_THIN, /* the curves were read at the same sizes, for want of two sure levels */
    MS_EVIDENCE_FIRM,
} MsEvidence;

typedef struct {
    const char *name; /* borrowed from a series */
    double from, to;  /* the sizes that it spans in either curve */
    MsEvidence evidence;
    MsChange change;
    MsChange capacity;       /* of a cache, in bytes; all 0 unless both sides show where it ends */
    gboolean has_lost_sizes; /* they are now plainly slower, even if the margin explains that */
} MsLevelChange;

/* MsLevelChanges for the levels that both have, figure against figure. The caller owns them. */
GArray *ms_level_changes_by_name(const MsSeries *baseline, const MsSeries *series);

/* The same against MsSeries, for every level of either side that lies in the range of both. */
GArray *ms_level_changes_against(const GPtrArray *baselines, const MsSeries *series);
