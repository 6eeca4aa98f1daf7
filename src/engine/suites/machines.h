/* Which runs are of one machine, and what to call it. */
#pragma once

#include "engine/model/run.h"

/*
 * Results with the same hardware and label are one machine, as long as none repeats what another
 * measured. So a machine may come as several files, and a before and an after count as two.
 */
typedef struct {
    guint number;         /* from 1, in the order of the files; it decides the colour */
    char *name;           /* unlike any other's, and on one line */
    gboolean has_label;   /* so the name is the user's */
    GPtrArray *runs;      /* borrowed; at least one */
    char *short_name;     /* by label and hardware alone, so a repeat has the same; may be empty */
    gboolean has_repeats; /* results were joined by their name though they measured the same */
    const MsDevice *main_gpu; /* a card before the graphics in the processor; or NULL */
    gboolean has_several_gpus;
} MsNamedMachine;

/* An array that owns its MsNamedMachines, by their numbers. */
GPtrArray *ms_machines_of_runs(const GPtrArray *runs);

const MsNamedMachine *ms_machines_find(const GPtrArray *machines, const MsRun *run);

/* Lengthens those of the `names` that are alike or empty by what sets their `runs` apart, as it is
 * done for machines. There is a name for each run, and it is replaced. */
void ms_runs_tell_apart(const GPtrArray *runs, char **names);

/* Whether some results are only parts of one machine's: they share its label, or are lone runs from
 * one file. */
gboolean ms_runs_are_parts_of_machines(const GPtrArray *runs);

/* Records each run's machine in it, so that this holds for any choice among the runs. */
void ms_runs_settle_machines(const GPtrArray *runs);

/* The same, with a name for each of ms_machines_of_runs(). Those with one name become one machine,
 * and an empty name changes nothing. */
void ms_runs_label_machines(const GPtrArray *runs, char *const *names);

/* The same for names with commas between them: one for each file, or else for each machine. */
gboolean ms_runs_label_from_list(const GPtrArray *runs, const char *list, GError **error);
