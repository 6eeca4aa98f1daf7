/* Every kernel against a C reference. Free of GLib, so that it cross-compiles; prints TAP. */
#include "kernels/chase.h"
#include "kernels/code.h"
#include "kernels/kernels.h"
#include "kernels/random.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define GUARD_BYTES 65536
#define ROOM_BYTES 196608
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static const char *const op_names[] = {"read", "write",   "copy",     "add",
                                       "flip", "nt-read", "nt-write", "nt-copy"};
static const char *const isa_names[] = {"scalar", "mmx",  "sse",      "avx",
                                        "avx512", "neon", "rep-byte", "rep-dword"};
static uint8_t *data, *source, *expected;
static int n_checks, n_failures;

/* ROOM_BYTES between two stretches that fault. */
static uint8_t *map_guarded(void)
{
    uint8_t *start =
        mmap(NULL, ROOM_BYTES + 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    mprotect(start + GUARD_BYTES, ROOM_BYTES, PROT_READ | PROT_WRITE);
    return start + GUARD_BYTES;
}

static void report(bool passed, const char *subject, const char *detail)
{
    printf("%s %d - %s %s\n", passed ? "ok" : "not ok", ++n_checks, subject, detail);
    n_failures += !passed;
}

static void flip_block(uint8_t *block, unsigned width)
{
    uint8_t before[MS_KERNEL_FLIP_BYTES];

    memcpy(before, block, sizeof before);
    for (size_t at = 0; at < sizeof before; at += width)
        memcpy(block + at, before + sizeof before - width - at, width);
}

static uint64_t reference_lap(const MsKernel *kernel, uint8_t *to, const uint8_t *from, size_t span)
{
    uint64_t sum = 0;

    for (size_t at = 0; at < span; at++) {
        if (ms_op_only_reads(kernel->op))
            sum ^= at % 8 ? 0 : *(uint64_t *)(to + at);
        else if (ms_op_copies(kernel->op))
            to[at] = from[at];
        else if (kernel->op == MS_OP_WRITE || kernel->op == MS_OP_NT_WRITE)
            to[at] = from[at % kernel->width_bytes];
        else if (kernel->op == MS_OP_ADD && at % 8 == 0)
            *(double *)(to + at) += 1.0;
        else if (kernel->op == MS_OP_FLIP && at % MS_KERNEL_FLIP_BYTES == 0)
            flip_block(to + at, kernel->width_bytes);
    }
    return sum;
}

/* check-accesses.c covers the reads that return nothing. */
static bool returns_sum(const MsKernel *kernel)
{
    return ms_op_only_reads(kernel->op) && !ms_isa_is_x86_vector(kernel->isa);
}

static bool matches_once(const MsKernel *kernel, MsOrder order, size_t offset, size_t span,
                         uint64_t laps)
{
    uint64_t wanted = 0, got;

    ms_random_fill(source, ROOM_BYTES, span + laps);
    ms_random_fill(data, ROOM_BYTES, ~(span + laps));
    if (kernel->op == MS_OP_ADD)
        ms_random_to_doubles(data, ROOM_BYTES);
    memcpy(expected, data, ROOM_BYTES);
    for (uint64_t lap = 0; lap < laps; lap++)
        wanted ^= reference_lap(kernel, expected + offset, source + offset, span);
    got = kernel->run(data + offset, source + offset, span, laps, order);
    return memcmp(data, expected, ROOM_BYTES) == 0 && (!returns_sum(kernel) || got == wanted);
}

/* Each span lies once against the lower guard and once against the upper. */
static bool matches_reference(const MsKernel *kernel, MsOrder order)
{
    static const size_t spans[] = {256, 768, 1024, 4096, 5120, 12544, 135424, ROOM_BYTES};

    for (size_t i = 0; i < COUNT(spans); i++)
        for (uint64_t laps = 1; laps <= 3; laps++)
            if (!matches_once(kernel, order, 0, spans[i], laps) ||
                !matches_once(kernel, order, ROOM_BYTES - spans[i], spans[i], laps))
                return false;
    return true;
}

static bool reads_every_byte(const MsKernel *kernel, MsOrder order)
{
    const size_t span = 3072;

    memset(data, 0, span);
    for (size_t at = 0; at < span; at++) {
        data[at] = 0xa5;
        if (kernel->run(data, NULL, span, 1, order) != *(uint64_t *)(data + at / 8 * 8))
            return false;
        data[at] = 0;
    }
    return true;
}

static void check_kernel(const MsKernel *kernel)
{
    bool counts_both_ways =
        ms_op_copies(kernel->op) || kernel->op == MS_OP_ADD || kernel->op == MS_OP_FLIP;
    bool passed = kernel->traffic == (counts_both_ways ? 2U : 1U);

    if (!ms_feature_available(kernel->feature)) {
        printf("ok %d - %s %s # SKIP needs %s\n", ++n_checks, op_names[kernel->op],
               isa_names[kernel->isa], ms_feature_name(kernel->feature));
        return;
    }
    for (MsOrder order = 0; order < ms_kernel_count_orders(kernel); order++)
        passed = passed && matches_reference(kernel, order) &&
                 (!returns_sum(kernel) || reads_every_byte(kernel, order));
    report(passed, op_names[kernel->op], isa_names[kernel->isa]);
}

static void check_chases(void)
{
    const uintptr_t length = 101, stride = 7, loads = 5 * MS_CHASE_UNROLL;
    uintptr_t *words = (uintptr_t *)data;
    uintptr_t many[] = {(uintptr_t)&words[0], (uintptr_t)&words[1], (uintptr_t)&words[2]};

    for (uintptr_t i = 0; i < length; i++)
        words[i] = (i + stride) % length;
    report(ms_chase_index(words, 0, loads) == loads * stride % length, "chase", "index");
    for (uintptr_t i = 0; i < length; i++)
        words[i] = (uintptr_t)&words[words[i]];
    report(ms_chase_pointer((uintptr_t)words, loads) == (uintptr_t)&words[loads * stride % length],
           "chase", "pointer");
    ms_chase_many(many, 3, 4);
    report(many[0] == (uintptr_t)&words[4 * stride] && many[2] == (uintptr_t)&words[2 + 4 * stride],
           "chase", "many");
    report(ms_chain_adds(loads) == loads, "clock", "adds");
}

/* The code ends against the guard, so running past its end would fault. */
static void check_code(MsCodePattern pattern)
{
    const size_t length = 5 * MS_CODE_BLOCK_BYTES;
    uint8_t *room = map_guarded(), *code = room + ROOM_BYTES - length;
    bool stayed_inside;

    ms_code_write(pattern, code, length);
    stayed_inside = code[-1] == 0;
    __builtin___clear_cache((char *)code, (char *)code + length);
    mprotect(room, ROOM_BYTES, PROT_READ | PROT_EXEC);
    ms_code_call(code, 3);
    report(stayed_inside, "code", (const char *[]){"nop8", "nop4", "nop4-k8", "branch16"}[pattern]);
}

int main(void)
{
    size_t count;
    const MsKernel *kernels = ms_kernels(&count);

    data = map_guarded();
    source = map_guarded();
    expected = map_guarded();
    for (size_t i = 0; i < count; i++)
        check_kernel(&kernels[i]);
    check_chases();
    for (MsCodePattern pattern = 0; pattern < MS_N_CODE_PATTERNS; pattern++)
        if (ms_code_bytes_per_instruction(pattern))
            check_code(pattern);
    printf("1..%d\n", n_checks);
    return n_failures > 0;
}
