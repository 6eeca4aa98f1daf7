/* The few figures by which a machine is held against others. */
#pragma once

#include "engine/model/run.h"

/* The fewest machines among which there can be a majority. */
#define MS_LEAST_PEERS 3

/* What a figure tells of, the most telling first. */
typedef enum {
    MS_TOPIC_RAM_LATENCY,
    MS_TOPIC_RAM_BANDWIDTH,
    MS_TOPIC_GPU_BANDWIDTH,
    MS_TOPIC_LINK,
    MS_TOPIC_GPU_LATENCY,
    MS_TOPIC_OTHER,
    MS_N_TOPICS,
} MsTopic;

/* From worst to best. */
typedef enum {
    MS_STANDING_ODD,
    MS_STANDING_IN_DOUBT, /* as far out, but too noisy or uncertain to tell */
    MS_STANDING_NOT_JUDGED,
    MS_STANDING_USUAL,
    MS_STANDING_FASTER,
    MS_N_STANDINGS,
} MsStanding;

/* What like machines gave for one figure. Distances are logarithms of ratios. */
typedef struct {
    guint count;
    double median;
    double spread; /* how far from the median a healthy machine may lie */
} MsPeers;

/* Owns its texts. */
typedef struct {
    char *key;     /* equal for figures of like machines that measure the same */
    char *title;   /* "CPU bandwidth --op write, RAM" */
    char *machine; /* the processor and the device; NULL if the file does not say */
    char *test, *unit;
    guint method;
    MsTopic topic;
    guint n_cpus;
    gint64 device_index; /* -1 without a device */
    double value, low, high;
    gboolean uncertain;
    MsPeers peers; /* these two are set by peers.h */
    MsStanding standing;
} MsKeyFigure;

/* An array that owns its MsKeyFigures. */
GArray *ms_key_figures_new(void);

/* Adds one for each series, in place of any that an earlier run gave for the same. */
void ms_key_figures_add(GArray *figures, const MsRun *run);

/* Above 0 if the value is greater than the median of its peers. */
double ms_key_figure_percent(const MsKeyFigure *figure);

/* The processor and its cores, which make machines alike; NULL if not known. The caller owns it. */
char *ms_machine_name_class(const MsMachine *machine);
