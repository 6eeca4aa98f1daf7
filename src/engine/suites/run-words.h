/* A few words on a run, for legends, footers and file names. The caller owns each text. */
#pragma once

#include "engine/model/run.h"

/* "Intel Xeon Gold 6338", without trade marks. Empty if the run does not say. */
char *ms_run_name_processor(const MsRun *run);

/* The device that it tested, or else the processor. */
char *ms_run_name_hardware(const MsRun *run);

/* Whether its label was chosen by someone, and not made from its options. */
gboolean ms_run_has_own_label(const MsRun *run);

/* The stem of the file that the user knows it by, or NULL. */
char *ms_run_name_file(const MsRun *run);
