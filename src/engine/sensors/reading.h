/* What a source of sensors tells at one moment. */
#pragma once

#include "engine/model/unit.h"

typedef struct {
    char *key, *label;
    const MsUnit *unit;
    double value;
} MsSensorValue;

typedef enum {
    MS_CONCERN_HOT,
    MS_CONCERN_THROTTLED,
    MS_CONCERN_CORRECTED,
    MS_CONCERN_UNCORRECTED,
    MS_N_CONCERN_KINDS,
} MsConcernKind;

/* It replaces an earlier one of the same kind and key. */
typedef struct {
    MsConcernKind kind;
    char *key, *text;
    const char *advice; /* static and translated */
} MsConcern;

typedef struct {
    GArray *values;   /* MsSensorValue */
    GArray *concerns; /* MsConcern */
} MsReading;

MsReading *ms_reading_new(void);
void ms_reading_free(MsReading *reading);

/* Leaves out a value that no working sensor gives, and then returns FALSE. Of several values with
 * one key, the highest stays. */
gboolean ms_reading_add(MsReading *reading, const char *key, const char *label, const MsUnit *unit,
                        double value);

void ms_reading_raise(MsReading *reading, MsConcernKind kind, const char *key, const char *advice,
                      const char *format, ...) G_GNUC_PRINTF(5, 6);

/* An array that owns its MsConcerns. */
GArray *ms_concerns_new(void);

/* The number in a system file, or NAN. `folder` may be NULL. */
double ms_read_sensor_file(const char *folder, const char *name);

/* How far a counter has risen since it was first read. It starts zeroed. */
typedef struct {
    gboolean known;
    guint64 last, rise;
} MsCounter;

/* Whether it rose. A NAN is passed over, and a fall means that someone reset the counter. */
gboolean ms_counter_update(MsCounter *counter, double count);
