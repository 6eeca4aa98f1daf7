#include "engine/run/marks.h"

static int is_marked;

void ms_marks_add(void)
{
    g_atomic_int_set(&is_marked, TRUE);
}

gboolean ms_marks_take(void)
{
    return g_atomic_int_compare_and_exchange(&is_marked, TRUE, FALSE);
}

static void on_signal(G_GNUC_UNUSED int number)
{
    ms_marks_add();
}

void ms_marks_listen(int signal_number)
{
    sigaction(signal_number, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART},
              NULL);
}
