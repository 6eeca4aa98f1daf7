#include "cli/interrupt.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>

/* A handler may not cancel, so it wakes a thread that does. */
struct MsInterrupt {
    GCancellable *cancellable;
    GThread *thread; /* NULL if none could be started: signals then end the process as usual */
    int dismissed;
};

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
static sem_t signalled;

static void on_signal(G_GNUC_UNUSED int number)
{
    sem_post(&signalled);
}

static gpointer wait_for_signal(gpointer data)
{
    MsInterrupt *interrupt = data;

    while (sem_wait(&signalled) != 0 && errno == EINTR)
        continue;
    if (!g_atomic_int_get(&interrupt->dismissed))
        g_cancellable_cancel(interrupt->cancellable);
    return NULL;
}

/* A hang-up that nohup ignores stays ignored. */
static void handle_signals(void (*handler)(int))
{
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, previous;

        sigaction(signals[i], NULL, &previous);
        if (signals[i] != SIGHUP || previous.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

MsInterrupt *ms_interrupt_new(GCancellable *cancellable)
{
    MsInterrupt *interrupt = g_new0(MsInterrupt, 1);

    sem_init(&signalled, 0, 0);
    interrupt->cancellable = g_object_ref(cancellable);
    interrupt->thread = g_thread_try_new("interrupt", wait_for_signal, interrupt, NULL);
    if (interrupt->thread)
        handle_signals(on_signal);
    return interrupt;
}

void ms_interrupt_free(MsInterrupt *interrupt)
{
    if (interrupt->thread) {
        handle_signals(SIG_DFL);
        g_atomic_int_set(&interrupt->dismissed, TRUE);
        sem_post(&signalled);
        g_thread_join(interrupt->thread);
    }
    g_object_unref(interrupt->cancellable);
    g_free(interrupt);
}
