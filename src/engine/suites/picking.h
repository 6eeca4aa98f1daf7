/* Choosing among runs by their tests and options. */
#pragma once

#include "engine/model/run.h"

/* What it was asked to do, even if it comes from CSV; NULL if that is not known. The caller owns
 * the options. */
MsOptions *ms_run_recall_options(const MsRun *run);

/* Its test and the options that change what is measured, as after "run". The caller owns the text.
 */
char *ms_run_spell_setup(const MsRun *run);

/*
 * Copies of the runs that match any of `requests`, each of which is "TEST [OPTION...]". Those of a
 * suite that is not picked whole leave it, so that nothing counts as missing. Fails if a request
 * matches no run.
 */
GPtrArray *ms_runs_pick(const GPtrArray *runs, char *const *requests, GError **error);
