/* The sources of sensors, and what they tell. Any call may block; one thread uses each source. */
#pragma once

#include "engine/model/device.h"
#include "engine/model/remark.h"
#include "engine/model/unit.h"

typedef struct {
    const char *key, *label; /* interned */
    const MsUnit *unit;
    double value;
} MsSensorValue;

/* What a source tells at one moment. */
typedef struct {
    GArray *values;  /* MsSensorValue */
    GTree *findings; /* MsRemark by code and sensor; each replaces the earlier one with its key */
    gboolean is_too_hot; /* to keep any part under load */
} MsSensorReading;

/* What is under test. */
typedef struct {
    GArray *cpus;  /* OS indices (guint) */
    MsDevice *gpu; /* or NULL */
} MsSensorScope;

typedef struct {
    /* The source's state, or NULL if it has nothing to tell on this machine. */
    gpointer (*open)(const MsSensorScope *scope);

    /* The first reading is the baseline: what it finds did not happen during the test. */
    void (*read)(gpointer state, MsSensorReading *reading);
    GDestroyNotify close;
    gboolean is_of_gpu;     /* it is opened for each GPU, and never without one */
    gboolean counts_errors; /* so its baseline should come before any load */
} MsSensorSource;

#define MS_N_SENSOR_SOURCES 6
extern const MsSensorSource *const ms_sensor_sources[MS_N_SENSOR_SOURCES];

MsSensorReading *ms_reading_new(void);
void ms_reading_free(MsSensorReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsSensorReading, ms_reading_free)

/* The rest is for the sources. */

/* Leaves out a value that no working sensor gives, and then returns FALSE. Of several values with
 * one key, the highest stays. */
gboolean ms_reading_add(MsSensorReading *reading, const char *key, const char *label,
                        const MsUnit *unit, double value);

/* Takes `finding`, and lends it back. Without `advice` it says how to cool that part. */
MsRemark *ms_reading_raise(MsSensorReading *reading, MsPart part, const char *sensor,
                           const char *advice, MsRemark *finding);

/* A GPU's traces, whoever made it. */
typedef enum {
    MS_GPU_TEMPERATURE,
    MS_GPU_HOTSPOT_TEMPERATURE,
    MS_GPU_MEMORY_TEMPERATURE,
    MS_GPU_POWER,
    MS_GPU_CLOCK,
    MS_GPU_MEMORY_CLOCK,
} MsGpuSensor;

#define MS_GPU_MEMORY_CLOCK_KEY "gpu-memory-clock"

void ms_reading_add_of_gpu(MsSensorReading *reading, MsGpuSensor sensor, double value);

/* A temperature, held against the device's critical limit. */
typedef struct {
    const char *key, *label; /* interned */
    MsPart part;
    double limit;         /* only a plausible one counts */
    gboolean has_alarmed; /* it reached the limit since the last reading */

    double hot_peak; /* the highest value at or over the limit, or 0 */
    MsSeverity severity;
    gboolean was_cool; /* ever */
    guint n_hot;       /* readings in a row */
} MsThermometer;

/* Limits that were never set read as 0, or as the register's largest value. */
gboolean ms_is_plausible_limit(double celsius);

MsThermometer ms_thermometer(const char *key, const char *label, MsPart part);
MsThermometer ms_gpu_thermometer(MsGpuSensor sensor);

/* Adds the value if it is plausible, and a finding while it is at the limit. */
void ms_thermometer_take(MsThermometer *thermometer, double celsius, MsSensorReading *reading);

/* How much of the time a processor has slowed itself down. It starts zeroed. */
typedef struct {
    gint64 first_ns, last_ns;
    double slowed_seconds;
    gboolean was_slowed, is_raised;
} MsThrottling;

/* Call one at every reading: the first with the seconds in all, the second with a GPU's flag. */
void ms_throttling_take(MsThrottling *throttling, MsPart part, double slowed_seconds,
                        MsSensorReading *reading);
void ms_throttling_take_flag(MsThrottling *throttling, gboolean is_slowed,
                             MsSensorReading *reading);

/* The number in a system file, or NAN. `folder` may be NULL. */
double ms_read_sensor_file(const char *folder, const char *name);

/* How far a counter has risen since it was first read. It starts zeroed. */
typedef struct {
    gboolean known;
    guint64 last, rise;
} MsCounter;

/* Whether it rose. A NAN is passed over, and a fall means that someone reset the counter. */
gboolean ms_counter_update(MsCounter *counter, double count);
