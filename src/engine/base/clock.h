#pragma once

#include <glib.h>
#include <time.h>

#define MS_MICROSECOND G_GINT64_CONSTANT(1000)
#define MS_MILLISECOND G_GINT64_CONSTANT(1000000)
#define MS_SECOND G_GINT64_CONSTANT(1000000000)

static inline gint64 ms_now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * MS_SECOND + now.tv_nsec;
}

static inline double ms_seconds_since(gint64 then_ns)
{
    return (double)(ms_now_ns() - then_ns) / MS_SECOND;
}
