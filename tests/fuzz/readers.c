/* A libFuzzer target: whatever the readers accept must be writable, and must read back. */
#include "engine/benchmarks/table.h"
#include "engine/formats/csv-write.h"
#include "engine/formats/json-write.h"
#include "engine/formats/load.h"

#include <stdint.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    ms_register_benchmarks();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(GError) error = NULL;
    MsHints hints = {size % 3, size % 5 ? NULL : "2", size % 7 ? NULL : "3", size % 4 ? NULL : "B",
                     .value_unit = size % 11 ? NULL : "MB/s"};
    g_autoptr(GPtrArray) runs = ms_load_bytes(bytes, "input", &hints, &error);
    g_autoptr(GBytes) written = NULL;
    g_autoptr(GPtrArray) back = NULL;
    char *json;

    g_ptr_array_unref(ms_load_preview(bytes, 4));
    g_assert_true((runs == NULL) == (error != NULL));
    if (!runs)
        return 0;
    g_free(ms_runs_to_csv(runs));
    json = ms_runs_to_json(runs);
    written = g_bytes_new_take(json, strlen(json));
    back = ms_load_bytes(written, "output", NULL, &error);
    g_assert_no_error(error);
    return 0;
}
