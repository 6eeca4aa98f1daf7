/* Holds the like cards, and the like NUMA nodes, of one machine against each other. */
#pragma once

#include "engine/assess/assessment.h"

/* Cards of one model. Either may be NULL. */
gboolean ms_cards_are_alike(const MsDevice *one, const MsDevice *other);

/* Sets `odd_percent` in the MsKeyFigures. Returns them as MsPeerFigures, which the caller owns. */
GArray *ms_siblings_judge(GArray *figures);

/* A finding, which the caller owns, if that GPU or link falls behind its like among `parts`. */
MsRemark *ms_part_judge_by_siblings(const MsPartState *part, const GPtrArray *parts,
                                    const GArray *siblings);

/* A finding, which the caller owns, if a NUMA node among the MsKeyFigures falls behind its like. */
MsRemark *ms_numa_nodes_judge(GArray *figures);
