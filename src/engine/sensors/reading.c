#include "engine/sensors/reading.h"

#include "engine/base/text.h"

#include <math.h>

/* Sensors that are absent or broken give values such as 0, 127, 255 and -128. */
#define COLDEST_CELSIUS (-60)
#define HOTTEST_CELSIUS 126
#define MOST_WATTS 5000
#define MOST_MEGAHERTZ 30000
#define LARGEST_COUNT 1e15

static void clear_value(gpointer data)
{
    MsSensorValue *value = data;

    g_free(value->key);
    g_free(value->label);
}

static void clear_concern(gpointer data)
{
    MsConcern *concern = data;

    g_free(concern->key);
    g_free(concern->text);
}

GArray *ms_concerns_new(void)
{
    GArray *concerns = g_array_new(FALSE, FALSE, sizeof(MsConcern));

    g_array_set_clear_func(concerns, clear_concern);
    return concerns;
}

MsReading *ms_reading_new(void)
{
    MsReading *reading = g_new(MsReading, 1);

    reading->values = g_array_new(FALSE, FALSE, sizeof(MsSensorValue));
    g_array_set_clear_func(reading->values, clear_value);
    reading->concerns = ms_concerns_new();
    return reading;
}

void ms_reading_free(MsReading *reading)
{
    g_array_unref(reading->values);
    g_array_unref(reading->concerns);
    g_free(reading);
}

static gboolean is_plausible(const MsUnit *unit, double value)
{
    if (unit == &ms_unit_celsius)
        return value >= COLDEST_CELSIUS && value <= HOTTEST_CELSIUS && value != 0;
    return value >= 0 && value <= (unit == &ms_unit_watts ? MOST_WATTS : MOST_MEGAHERTZ);
}

gboolean ms_reading_add(MsReading *reading, const char *key, const char *label, const MsUnit *unit,
                        double value)
{
    MsSensorValue added = {.unit = unit, .value = round(value * 10) / 10};

    if (!is_plausible(unit, value))
        return FALSE;
    for (guint i = 0; i < reading->values->len; i++) {
        MsSensorValue *other = &g_array_index(reading->values, MsSensorValue, i);

        if (g_str_equal(other->key, key)) {
            other->value = MAX(other->value, added.value);
            return TRUE;
        }
    }
    added.key = g_strdup(key);
    added.label = g_strdup(label);
    g_array_append_val(reading->values, added);
    return TRUE;
}

void ms_reading_raise(MsReading *reading, MsConcernKind kind, const char *key, const char *advice,
                      const char *format, ...)
{
    MsConcern concern = {.kind = kind, .key = g_strdup(key), .advice = advice};
    va_list arguments;

    va_start(arguments, format);
    concern.text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_array_append_val(reading->concerns, concern);
}

double ms_read_sensor_file(const char *folder, const char *name)
{
    g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    g_autofree char *text = path ? ms_read_system_file(path) : NULL;
    gint64 number;

    if (!text || !g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &number, NULL))
        return NAN;
    return (double)number;
}

gboolean ms_counter_update(MsCounter *counter, double count)
{
    guint64 step;

    if (!(count >= 0 && count <= LARGEST_COUNT))
        return FALSE;
    step = counter->known && (guint64)count > counter->last ? (guint64)count - counter->last : 0;
    counter->known = TRUE;
    counter->last = (guint64)count;
    counter->rise += step;
    return step > 0;
}
