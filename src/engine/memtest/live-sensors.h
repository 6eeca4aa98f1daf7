/* The sensors outside any test. A worker reads them, as some need a GPU's driver. */
#pragma once

#include "engine/run/child.h"
#include "engine/sensors/sensors.h"

/* It is lent `reading`, which has values only. */
typedef void (*MsReadingFunc)(const MsSensorReading *reading, gpointer data);

/* Blocks, and reports every two seconds, until it is cancelled or the worker fails. */
void ms_sensors_follow(MsReadingFunc report, gpointer data, GCancellable *cancellable,
                       GError **error);

/* In the worker. */
#define MS_SENSORS_TASK "sensors"
MsTaskFunc ms_sensors_serve;
