#include "engine/formats/import/peers/table.h"

const MsPeer ms_peers[] = {
    {"bandwidthTest", "bandwidthTest-", ms_read_bandwidth_test},
    {"ramlat", "size:\\s+\\d+x(32|64|PTR)", ms_read_ramlat},
    {"Intel MLC", "^\\s*(Measuring|Inject\\s+Latency)\\s", ms_read_mlc},
    {"rocm-bandwidth-test", "Avg BW\\(GB/s\\)|copy peak bandwidth GB/s",
     ms_read_rocm_bandwidth_test},
    {"lmbench lat_mem_rd", "^\\s*\"?stride=\\d", ms_read_lat_mem_rd},
    {"lmbench bw_mem", "^\\s*(f?rd|f?wr|rdwr|f?cp|bzero|bcopy)\\s+\\d", ms_read_bw_mem},
    {"core-to-core-latency", "^\"?[\\d.,]+\"?[,;\\t][,;\\t \"]*\\r?$",
     ms_read_core_to_core_latency},
    {"core-to-core-latency", "^\\h*Num cores: \\d", ms_read_core_to_core_printed},
    {NULL, NULL, NULL},
};
