#include "engine/memtest/live-sensors.h"

#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/formats/json.h"
#include "engine/gpu/inventory.h"
#include "engine/machine/topology.h"

#define INTERVAL_MS 2000
#define PATIENCE_SECONDS 30

typedef struct {
    const MsSensorSource *source;
    gpointer state;
    const MsDevice *gpu; /* or NULL */
} OpenSource;

static void close_source(gpointer data)
{
    const OpenSource *open = data;

    open->source->close(open->state);
}

/* The sources of that GPU, or without one those of the host. */
static void open_sources(GArray *opened, MsSensorScope scope)
{
    for (guint i = 0; i < MS_N_SENSOR_SOURCES; i++) {
        const MsSensorSource *source = ms_sensor_sources[i];
        OpenSource open = {source,
                           source->is_of_gpu == (scope.gpu != NULL) ? source->open(&scope) : NULL,
                           scope.gpu};

        if (open.state)
            g_array_append_val(opened, open);
    }
}

static void read_source(const OpenSource *open, GPtrArray *values)
{
    g_autoptr(MsSensorReading) reading = ms_reading_new();

    open->source->read(open->state, reading);
    MS_EACH (MsSensorValue, value, reading->values) {
        g_autofree char *label = open->gpu ? g_strjoin(": ", open->gpu->name, value->label, NULL)
                                           : g_strdup(value->label);
        GVariant *entry = ms_dict_new();

        ms_dict_set_text(&entry, "label", label);
        ms_dict_set_text(&entry, "unit", value->unit->symbol);
        ms_dict_set(&entry, "value", g_variant_new_double(value->value));
        g_ptr_array_add(values, entry);
    }
}

static void answer(const GArray *opened)
{
    g_autoptr(GPtrArray) values = ms_values_new();
    g_autoptr(GVariant) line = ms_dict_new();

    MS_EACH (OpenSource, open, opened)
        read_source(open, values);
    ms_dict_set(&line, "values", ms_list_new(values));
    ms_worker_answer(ms_dict_to_json(line, FALSE));
}

gboolean ms_sensors_serve(GVariant *request, GCancellable *cancellable, GError **error)
{
    g_autoptr(MsInventory) inventory = ms_record_from_dict(&ms_inventory_type, request);
    const MsTopology *topology = ms_topology_get(error);
    g_autoptr(GArray) cpus = topology ? ms_topology_place(topology, NULL, 0, error) : NULL;
    g_autoptr(GArray) opened = g_array_new(FALSE, FALSE, sizeof(OpenSource));
    GPollFD stop;

    if (!cpus)
        return FALSE;
    g_array_set_clear_func(opened, close_source);
    open_sources(opened, (MsSensorScope){cpus, NULL});
    MS_EACH_IN (MsDevice, gpu, inventory->devices)
        open_sources(opened, (MsSensorScope){cpus, gpu});
    if (!g_cancellable_make_pollfd(cancellable, &stop))
        return TRUE;
    do
        answer(opened);
    while (g_poll(&stop, 1, INTERVAL_MS) == 0);
    g_cancellable_release_fd(cancellable);
    return TRUE;
}

static void pass_on(json_t *line, MsReadingFunc report, gpointer data)
{
    json_t *values = json_object_get(line, "values");
    g_autoptr(MsSensorReading) reading = ms_reading_new();

    for (guint i = 0; i < json_array_size(values); i++) {
        json_t *value = json_array_get(values, i);
        g_autofree char *key = g_strdup_printf("%u", i);

        ms_reading_add(reading, key, ms_json_text(value, "label", ""),
                       ms_unit_find(ms_json_text(value, "unit", "")),
                       ms_json_number(value, "value", 0));
    }
    report(reading, data);
}

void ms_sensors_follow(MsReadingFunc report, gpointer data, GCancellable *cancellable,
                       GError **error)
{
    const MsInventory *inventory = ms_inventory_peek();
    g_autoptr(GVariant) devices = inventory ? ms_record_to_dict(inventory) : ms_dict_new();
    g_autofree char *request = g_variant_print(devices, TRUE);
    g_autoptr(MsChild) child = ms_child_new();
    json_t *line;

    if (!ms_child_start(child, MS_SENSORS_TASK, request, error))
        return;
    while (!g_cancellable_is_cancelled(cancellable) &&
           (line = ms_child_read(child, PATIENCE_SECONDS, cancellable, error))) {
        pass_on(line, report, data);
        json_decref(line);
    }
}
