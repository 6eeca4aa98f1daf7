#include "engine/benchmarks/table.h"

#include "engine/model/test.h"

#define ROW(name)                                                                                  \
    do {                                                                                           \
        extern const MsTest ms_test_##name;                                                        \
        ms_tests_add(&ms_test_##name);                                                             \
    } while (0)

/* In the order in which lists and menus show them. */
void ms_register_benchmarks(void)
{
    ROW(cpu_latency);
    ROW(cpu_bandwidth);
    ROW(cpu_scaling);
    ROW(cpu_loaded_latency);
    ROW(core_to_core);
    ROW(numa);
    ROW(ram_refresh);
    ROW(cpu_tlb);
    ROW(cpu_parallelism);
    ROW(cpu_forwarding);
    ROW(cpu_fetch);
    ROW(gpu_latency);
    ROW(gpu_bandwidth);
    ROW(transfer);
    ROW(round_trip);
    ROW(gpu_tlb);
    ROW(gpu_atomics);
    ROW(ram_errors);
    ROW(gpu_errors);
    ROW(gpu_tuning);
}
