/* What a run reports while it goes on. */
#pragma once

#include "engine/model/run.h"

typedef enum {
    MS_EVENT_START,
    MS_EVENT_POINT,
    MS_EVENT_PROGRESS,
    MS_EVENT_NOTE,
    MS_EVENT_END,
    MS_EVENT_ERRORS,   /* the run's `errors` have changed */
    MS_EVENT_WITHDRAW, /* the point at this x is gone */
    MS_EVENT_REVISED,  /* its levels or resolved values have changed */
    MS_EVENT_TRACE,    /* a trace has a new point, perhaps its first */
    MS_EVENT_FINDING,  /* it is new, or replaces the one with its code */
    MS_EVENT_ROUND,    /* an overview has revised a run that had ended */
    MS_N_EVENT_KINDS,
} MsEventKind;

/* Valid only during the callback. `run` already includes what the event announces. */
typedef struct {
    MsEventKind kind;
    const MsRun *run;
    guint series;                              /* point */
    const MsPoint *point;                      /* point */
    double fraction;                           /* progress */
    double seconds_left;                       /* progress; negative while unknown */
    double suite_fraction, suite_seconds_left; /* progress, likewise, if the run has a suite */
    const MsRemark *remark;                    /* note, finding */
    const GError *error;                       /* end or round, if the run failed */
    const MsTrace *trace;                      /* trace */
    MsTracePoint reading;                      /* trace */
    gboolean is_graver; /* finding: its code is new, or its severity has risen */

    /* Where several runs go on at once, as run/ensemble.h explains. */
    guint seat;
    gboolean is_companion;   /* its run goes on beside the one that was asked for */
    gboolean has_siblings;   /* other cards take the same test */
    gboolean tells_progress; /* its run's progress, or end, is that of them all */
} MsEvent;

typedef void (*MsEventFunc)(const MsEvent *event, gpointer user_data);
