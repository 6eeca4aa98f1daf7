/* What is said under an overview's grid. `runs` are as many of its runs as there are so far. */
#pragma once

#include "engine/model/run.h"

/* Each only once, the gravest first. The caller owns the array, whose MsRemarks are lent. */
GPtrArray *ms_overview_list_findings(const GPtrArray *runs);

/* The share of each known peak, and what is usual. The caller owns the texts. */
GStrv ms_overview_list_shares(const GPtrArray *runs);

/* The same, and then the notes, one of each kind. */
GStrv ms_overview_list_notes(const GPtrArray *runs);
