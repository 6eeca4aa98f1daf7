#include "engine/machine/nvml.h"

#include <dlfcn.h>
#include <math.h>

/* The library's own constants. Every function returns 0 for success. */
enum {
    SENSOR_GPU = 0,
    THRESHOLD_SLOWDOWN = 1,
    THRESHOLD_MEMORY = 2,
    CLOCK_GRAPHICS = 0,
    CLOCK_MEMORY = 2,
    ERRORS_CORRECTED = 0,
    ERRORS_UNCORRECTED = 1,
    COUNTER_VOLATILE = 0,
    COUNTER_AGGREGATE = 1,
    RETIRED_FOR_CORRECTED = 0,
    RETIRED_FOR_UNCORRECTED = 1,
    INSUFFICIENT_SIZE = 7,
    FIELD_MEMORY_TEMPERATURE = 82,
    FIELD_C2C_LINKS = 170,
    TYPE_UNSIGNED = 1,
    VIRTUALIZATION_VGPU = 2,
    NAME_BYTES = 96,
};

typedef struct {
    unsigned id, scope;
    long long timestamp, latency;
    int type, status;
    union {
        unsigned narrow;
        unsigned long long wide;
    } value;
} Field;

struct MsNvml {
    void *library, *card;
};

/* Drivers differ in which functions they have, so each is looked up where it is needed. */
static void *find(const MsNvml *self, const char *function)
{
    return dlsym(self->library, function);
}

static gboolean call(const MsNvml *self, const char *function)
{
    int (*run)(void) = find(self, function);

    return run && run() == 0;
}

static void *find_by_address(const MsNvml *self, const char *address)
{
    int (*get)(const char *, void **) = find(self, "nvmlDeviceGetHandleByPciBusId_v2");
    void *card = NULL;

    return address && get && get(address, &card) == 0 ? card : NULL;
}

static gboolean is_named(const MsNvml *self, void *card, const char *wanted)
{
    int (*get)(void *, char *, unsigned) = find(self, "nvmlDeviceGetName");
    char name[NAME_BYTES + 1] = "";

    return get && get(card, name, NAME_BYTES) == 0 && g_strcmp0(name, wanted) == 0;
}

/* For a sandbox that hides addresses: the only card, or the only one of that name. */
static void *find_only_candidate(const MsNvml *self, const char *name)
{
    int (*count)(unsigned *) = find(self, "nvmlDeviceGetCount_v2");
    int (*get)(unsigned, void **) = find(self, "nvmlDeviceGetHandleByIndex_v2");
    unsigned n_cards = 0, n_candidates = 0;
    void *candidate = NULL;

    if (!count || !get || count(&n_cards) != 0)
        return NULL;
    for (unsigned i = 0; i < n_cards; i++) {
        void *card = NULL;

        if (get(i, &card) == 0 && (n_cards == 1 || is_named(self, card, name))) {
            candidate = card;
            n_candidates++;
        }
    }
    return n_candidates == 1 ? candidate : NULL;
}

MsNvml *ms_nvml_open(const MsDevice *device)
{
    MsNvml nvml = {0};

    if (!device->vendor || !strcasestr(device->vendor, "NVIDIA"))
        return NULL;
    /* It stays loaded, as it may have threads of its own. */
    nvml.library = dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!nvml.library || !call(&nvml, "nvmlInit_v2"))
        return NULL;
    nvml.card = find_by_address(&nvml, device->pci);
    if (!nvml.card)
        nvml.card = find_only_candidate(&nvml, device->name);
    if (nvml.card)
        return g_memdup2(&nvml, sizeof nvml);
    call(&nvml, "nvmlShutdown");
    return NULL;
}

void ms_nvml_close(MsNvml *nvml)
{
    call(nvml, "nvmlShutdown");
    g_free(nvml);
}

static double ask(const MsNvml *self, const char *function)
{
    int (*get)(void *, unsigned *) = find(self, function);
    unsigned value = 0;

    return get && get(self->card, &value) == 0 ? (double)value : NAN;
}

static double ask_about(const MsNvml *self, const char *function, int subject)
{
    int (*get)(void *, int, unsigned *) = find(self, function);
    unsigned value = 0;

    return get && get(self->card, subject, &value) == 0 ? (double)value : NAN;
}

static double ask_field(const MsNvml *self, unsigned id)
{
    int (*get)(void *, int, Field *) = find(self, "nvmlDeviceGetFieldValues");
    Field field = {.id = id};

    if (!get || get(self->card, 1, &field) != 0 || field.status != 0)
        return NAN;
    return field.type == TYPE_UNSIGNED ? (double)field.value.narrow : (double)field.value.wide;
}

static double ask_errors(const MsNvml *self, int kind, int counter)
{
    int (*get)(void *, int, int, unsigned long long *) = find(self, "nvmlDeviceGetTotalEccErrors");
    unsigned long long count = 0;

    return get && get(self->card, kind, counter, &count) == 0 ? (double)count : NAN;
}

double ms_nvml_read(const MsNvml *nvml, MsNvmlFigure figure)
{
    switch (figure) {
    case MS_NVML_CELSIUS:
        return ask_about(nvml, "nvmlDeviceGetTemperature", SENSOR_GPU);
    case MS_NVML_SLOWDOWN_CELSIUS:
        return ask_about(nvml, "nvmlDeviceGetTemperatureThreshold", THRESHOLD_SLOWDOWN);
    case MS_NVML_MEMORY_CELSIUS:
        return ask_field(nvml, FIELD_MEMORY_TEMPERATURE);
    case MS_NVML_MEMORY_LIMIT_CELSIUS:
        return ask_about(nvml, "nvmlDeviceGetTemperatureThreshold", THRESHOLD_MEMORY);
    case MS_NVML_MILLIWATTS:
        return ask(nvml, "nvmlDeviceGetPowerUsage");
    case MS_NVML_MEGAHERTZ:
        return ask_about(nvml, "nvmlDeviceGetClockInfo", CLOCK_GRAPHICS);
    case MS_NVML_MEMORY_MEGAHERTZ:
        return ask_about(nvml, "nvmlDeviceGetClockInfo", CLOCK_MEMORY);
    case MS_NVML_CORRECTED_ERRORS:
        return ask_errors(nvml, ERRORS_CORRECTED, COUNTER_VOLATILE);
    case MS_NVML_UNCORRECTED_ERRORS:
        return ask_errors(nvml, ERRORS_UNCORRECTED, COUNTER_VOLATILE);
    case MS_NVML_MEMORY_BITS:
        return ask(nvml, "nvmlDeviceGetMemoryBusWidth");
    case MS_NVML_BEST_MEMORY_MEGAHERTZ:
        return ask_about(nvml, "nvmlDeviceGetMaxClockInfo", CLOCK_MEMORY);
    case MS_NVML_LINK_GENERATION:
        return ask(nvml, "nvmlDeviceGetCurrPcieLinkGeneration");
    case MS_NVML_LINK_LANES:
        return ask(nvml, "nvmlDeviceGetCurrPcieLinkWidth");
    case MS_NVML_BEST_LINK_GENERATION:
        return ask(nvml, "nvmlDeviceGetMaxPcieLinkGeneration");
    case MS_NVML_BEST_LINK_LANES:
        return ask(nvml, "nvmlDeviceGetMaxPcieLinkWidth");
    case MS_NVML_LINK_REPLAYS:
        return ask(nvml, "nvmlDeviceGetPcieReplayCounter");
    }
    return NAN;
}

/* Without room for their addresses, the driver tells only how many there are. */
static guint64 count_retired_pages(const MsNvml *self, int cause)
{
    int (*get)(void *, int, unsigned *, unsigned long long *) =
        find(self, "nvmlDeviceGetRetiredPages");
    unsigned long long unused;
    unsigned count = 0;
    int status = get ? get(self->card, cause, &count, &unused) : -1;

    return status == 0 || status == INSUFFICIENT_SIZE ? count : 0;
}

/* Ampere and later cards swap in spare rows. Earlier ones give up whole pages. */
MsGpuPast ms_nvml_read_past(const MsNvml *nvml)
{
    int (*get_rows)(void *, unsigned *, unsigned *, unsigned *, unsigned *) =
        find(nvml, "nvmlDeviceGetRemappedRows");
    unsigned corrected = 0, uncorrected = 0, pending = 0, failed = 0;
    MsGpuPast past = {
        (guint64)fmax(ask_errors(nvml, ERRORS_UNCORRECTED, COUNTER_VOLATILE), 0),
        .lifetime_uncorrectable =
            (guint64)fmax(ask_errors(nvml, ERRORS_UNCORRECTED, COUNTER_AGGREGATE), 0),
    };

    if (get_rows && get_rows(nvml->card, &corrected, &uncorrected, &pending, &failed) == 0) {
        past.retired = (guint64)corrected + uncorrected;
        past.retirement_pending = pending != 0;
        past.retirement_failed = failed != 0;
    } else {
        past.retired = count_retired_pages(nvml, RETIRED_FOR_CORRECTED) +
                       count_retired_pages(nvml, RETIRED_FOR_UNCORRECTED);
        past.retirement_pending = ask(nvml, "nvmlDeviceGetRetiredPagesPendingStatus") > 0;
    }
    return past;
}

gboolean ms_nvml_is_partitioned(const MsNvml *nvml)
{
    int (*get)(void *, unsigned *, unsigned *) = find(nvml, "nvmlDeviceGetMigMode");
    unsigned now = 0, after_reset = 0;

    return get && get(nvml->card, &now, &after_reset) == 0 && now != 0;
}

gboolean ms_nvml_is_virtual(const MsNvml *nvml)
{
    return ask(nvml, "nvmlDeviceGetVirtualizationMode") == VIRTUALIZATION_VGPU;
}

/* The first answer is a struct of one flag. Drivers that lack it may still count the links. */
gboolean ms_nvml_bypasses_pcie(const MsNvml *nvml)
{
    double enabled = ask(nvml, "nvmlDeviceGetC2cModeInfoV");

    return isnan(enabled) ? ask_field(nvml, FIELD_C2C_LINKS) > 0 : enabled > 0;
}

guint64 ms_nvml_read_reasons(const MsNvml *nvml)
{
    int (*get)(void *, unsigned long long *) = find(nvml, "nvmlDeviceGetCurrentClocksEventReasons");
    unsigned long long reasons = 0;

    if (!get)
        get = find(nvml, "nvmlDeviceGetCurrentClocksThrottleReasons");
    return get && get(nvml->card, &reasons) == 0 ? reasons : 0;
}
