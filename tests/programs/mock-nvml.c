/*
 * Stands in for libnvidia-ml.so.1. Card N is the folder $MOCK_NVML/N, with a file for each answer.
 * A missing file means "not supported", and while the file "hang" exists no answer comes.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum {
    SUCCESS = 0,
    NOT_SUPPORTED = 3,
    NOT_FOUND = 6,
    INSUFFICIENT_SIZE = 7,
    DRIVER_NOT_LOADED = 9
};
enum {
    MOST_CARDS = 4,
    TEXT_BYTES = 96
};

typedef struct {
    unsigned id, scope;
    long long timestamp, latency;
    int type, status;
    unsigned value, upper_half;
} Field;

static char cards[MOST_CARDS];

static bool read_text(const char *card, const char *name, char text[TEXT_BYTES])
{
    char path[4096];
    FILE *file;
    bool found;

    snprintf(path, sizeof path, "%s/%d/%s", getenv("MOCK_NVML"), (int)(card - cards), name);
    file = fopen(path, "r");
    if (!file)
        return false;
    found = fgets(text, TEXT_BYTES, file) != NULL;
    fclose(file);
    return found;
}

static int read_wide(const char *card, const char *name, unsigned long long *value)
{
    char text[TEXT_BYTES];

    while (read_text(card, "hang", text))
        usleep(100000);
    if (!read_text(card, name, text))
        return NOT_SUPPORTED;
    *value = strtoull(text, NULL, 10);
    return SUCCESS;
}

static int read_narrow(const char *card, const char *name, unsigned subject, unsigned *value)
{
    char numbered[TEXT_BYTES];
    unsigned long long wide = 0;
    int status;

    snprintf(numbered, sizeof numbered, "%s-%u", name, subject);
    status = read_wide(card, numbered, &wide);
    *value = (unsigned)wide;
    return status;
}

int nvmlInit_v2(void)
{
    char text[TEXT_BYTES];

    return read_text(cards, "name", text) ? SUCCESS : DRIVER_NOT_LOADED;
}

int nvmlShutdown(void)
{
    return SUCCESS;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    char text[TEXT_BYTES];

    for (*count = 0; *count < MOST_CARDS && read_text(cards + *count, "name", text);)
        ++*count;
    return SUCCESS;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, char **card)
{
    *card = cards + index;
    return SUCCESS;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, char **card)
{
    char text[TEXT_BYTES];

    for (*card = cards; *card < cards + MOST_CARDS; ++*card)
        if (read_text(*card, "address", text) && strcmp(text, address) == 0)
            return SUCCESS;
    return NOT_FOUND;
}

int nvmlDeviceGetName(const char *card, char *name, unsigned room)
{
    return room >= TEXT_BYTES && read_text(card, "name", name) ? SUCCESS : NOT_SUPPORTED;
}

int nvmlDeviceGetTemperature(const char *card, unsigned sensor, unsigned *celsius)
{
    return read_narrow(card, "temperature", sensor, celsius);
}

int nvmlDeviceGetTemperatureThreshold(const char *card, unsigned kind, unsigned *celsius)
{
    return read_narrow(card, "threshold", kind, celsius);
}

int nvmlDeviceGetClockInfo(const char *card, unsigned kind, unsigned *megahertz)
{
    return read_narrow(card, "clock", kind, megahertz);
}

int nvmlDeviceGetPowerUsage(const char *card, unsigned *milliwatts)
{
    return read_narrow(card, "power", 0, milliwatts);
}

int nvmlDeviceGetMaxClockInfo(const char *card, unsigned kind, unsigned *megahertz)
{
    return read_narrow(card, "best-clock", kind, megahertz);
}

int nvmlDeviceGetMigMode(const char *card, unsigned *now, unsigned *after_reset)
{
    *after_reset = 1;
    return read_narrow(card, "mig", 0, now);
}

int nvmlDeviceGetMemoryBusWidth(const char *card, unsigned *value)
{
    return read_narrow(card, "bits", 0, value);
}

int nvmlDeviceGetVirtualizationMode(const char *card, unsigned *value)
{
    return read_narrow(card, "virtualization", 0, value);
}

int nvmlDeviceGetC2cModeInfoV(const char *card, unsigned *value)
{
    return read_narrow(card, "c2c", 0, value);
}

int nvmlDeviceGetCurrPcieLinkGeneration(const char *card, unsigned *value)
{
    return read_narrow(card, "generation", 0, value);
}

int nvmlDeviceGetCurrPcieLinkWidth(const char *card, unsigned *value)
{
    return read_narrow(card, "lanes", 0, value);
}

int nvmlDeviceGetMaxPcieLinkGeneration(const char *card, unsigned *value)
{
    return read_narrow(card, "best-generation", 0, value);
}

int nvmlDeviceGetMaxPcieLinkWidth(const char *card, unsigned *value)
{
    return read_narrow(card, "best-lanes", 0, value);
}

int nvmlDeviceGetPcieReplayCounter(const char *card, unsigned *value)
{
    return read_narrow(card, "replays", 0, value);
}

int nvmlDeviceGetFieldValues(const char *card, int count, Field *fields)
{
    for (Field *field = fields; field < fields + count; field++) {
        field->status = read_narrow(card, "field", field->id, &field->value);
        field->type = 1;
        field->upper_half = UINT32_MAX;
    }
    return SUCCESS;
}

int nvmlDeviceGetTotalEccErrors(const char *card, int uncorrected, int aggregate,
                                unsigned long long *count)
{
    if (aggregate)
        return uncorrected ? read_wide(card, "lifetime", count) : NOT_SUPPORTED;
    return read_wide(card, uncorrected ? "uncorrected" : "corrected", count);
}

int nvmlDeviceGetRemappedRows(const char *card, unsigned *corrected, unsigned *uncorrected,
                              unsigned *pending, unsigned *failed)
{
    read_narrow(card, "rows", 1, uncorrected);
    read_narrow(card, "pending", 0, pending);
    read_narrow(card, "failed", 0, failed);
    return read_narrow(card, "rows", 0, corrected);
}

int nvmlDeviceGetRetiredPages(const char *card, unsigned cause, unsigned *count,
                              const void *addresses)
{
    unsigned room = addresses ? *count : 0;
    int status = read_narrow(card, "pages", cause, count);

    return status == SUCCESS && *count > room ? INSUFFICIENT_SIZE : status;
}

int nvmlDeviceGetRetiredPagesPendingStatus(const char *card, unsigned *pending)
{
    return read_narrow(card, "pending", 0, pending);
}

/* The older of its two names. */
int nvmlDeviceGetCurrentClocksThrottleReasons(const char *card, unsigned long long *reasons)
{
    return read_wide(card, "reasons", reasons);
}
