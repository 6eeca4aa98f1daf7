/*
 * Preloaded, this raises the signal of an uncorrectable memory error as the RAM test locks its
 * memory: at an address in that memory if $BUS_ERROR is "inside", and else at one of its own.
 */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int mlock2(const void *memory, size_t size, unsigned flags)
{
    const char *place = getenv("BUS_ERROR");
    siginfo_t info = {.si_signo = SIGBUS, .si_code = BUS_MCEERR_AR};

    info.si_addr =
        place && strcmp(place, "inside") == 0 ? (char *)memory + size - 1 : (char *)&flags;
    return (int)syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), SIGBUS, &info);
}
