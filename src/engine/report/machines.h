/* Which runs are of one machine, and what to call it. */
#pragma once

#include "engine/model/run.h"

/*
 * Results with the same hardware and label are one machine, as long as none repeats what another
 * measured. So a machine may come as several files, and a before and an after count as two.
 */
typedef struct {
    guint number;       /* from 1, in the order of the files; it decides the colour */
    char *name;         /* unlike any other's, and on one line */
    gboolean has_label; /* so the name is the user's */
    GPtrArray *runs;    /* borrowed; at least one */
} MsNamedMachine;

/* An array that owns its MsNamedMachines, by their numbers. */
GPtrArray *ms_machines_of_runs(const GPtrArray *runs);

const MsNamedMachine *ms_machines_find(const GPtrArray *machines, const MsRun *run);

/* Records each run's machine in it, so that this holds for any choice among the runs. */
void ms_runs_settle_machines(const GPtrArray *runs);

/* The same, with a name for each of ms_machines_of_runs(). Those with one name become one machine,
 * and an empty name changes nothing. */
void ms_runs_label_machines(const GPtrArray *runs, char *const *names);

/* The same for names with commas between them: one for each file, or else for each machine. */
gboolean ms_runs_label_from_list(const GPtrArray *runs, const char *list, GError **error);
