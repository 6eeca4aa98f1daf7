#include "engine/memtest/rhythm.h"

#include "engine/base/clock.h"

/* A voltage regulator is weakest at a frequency of its own, so the rhythm tries many in turn. */
static const struct {
    gint64 step_us, n_turns; /* a turn is one step on and one off */
} beats[] = {{50, 200}, {100, 100}, {200, 50},  {500, 20},  {1000, 10}, {2000, 5},
             {5000, 2}, {10000, 1}, {20000, 1}, {50000, 1}, {100000, 1}};

/* A thread wakes too late to start together with the others, so it spins for the rest. */
#define WAKING_NS (300 * MS_MICROSECOND)

static gint64 length_ns(gsize beat)
{
    return 2 * beats[beat].step_us * beats[beat].n_turns * MS_MICROSECOND;
}

gint64 ms_rhythm_idle_ns(gint64 time_ns)
{
    gint64 whole_ns = 0, step_ns;
    gsize beat = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(beats); i++)
        whole_ns += length_ns(i);
    for (time_ns %= whole_ns; beat + 1 < G_N_ELEMENTS(beats) && time_ns >= length_ns(beat); beat++)
        time_ns -= length_ns(beat);
    step_ns = beats[beat].step_us * MS_MICROSECOND;
    time_ns %= 2 * step_ns;
    return time_ns < step_ns ? 0 : 2 * step_ns - time_ns;
}

gboolean ms_rhythm_await_load(gint64 origin_ns, gint64 longest_ns)
{
    gint64 now_ns = ms_now_ns(), idle_ns = ms_rhythm_idle_ns(now_ns - origin_ns);

    if (idle_ns > MAX(longest_ns, 0))
        return FALSE;
    if (idle_ns > WAKING_NS)
        g_usleep((gulong)((idle_ns - WAKING_NS) / MS_MICROSECOND));
    while (idle_ns > 0 && ms_now_ns() < now_ns + idle_ns)
        continue;
    return TRUE;
}
