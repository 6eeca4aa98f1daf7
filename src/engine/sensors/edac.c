/* The errors that the memory controllers have counted. */
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/machine/conditions.h"
#include "engine/sensors/sensors.h"

#include <glib/gi18n.h>

/* Kernels differ in which bus they put the controllers on, but not in this folder. */
#define CONTROLLERS "/sys/devices/system/edac/mc"
#define MOST_PLACES 4

typedef struct {
    const char *folder; /* interned */
    MsCounter errors;
} Place;

typedef struct {
    GArray *controllers, *modules; /* Place, with its corrected errors */
    GArray *uncorrected;           /* the controllers again */
} Edac;

static int compare_folders(gconstpointer a, gconstpointer b)
{
    return strverscmp(((const Place *)a)->folder, ((const Place *)b)->folder);
}

static void add_places(GArray *places, const char *folder, const char *pattern)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    const char *name;

    while (dir && (name = g_dir_read_name(dir)))
        if (g_regex_match_simple(pattern, name, 0, 0))
            g_array_append_vals(
                places, &(Place){.folder = ms_intern(g_build_filename(folder, name, NULL))}, 1);
    g_array_sort(places, compare_folders);
}

static void close_edac(gpointer state)
{
    Edac *self = state;

    g_array_unref(self->controllers);
    g_array_unref(self->modules);
    g_array_unref(self->uncorrected);
    g_free(self);
}

static gpointer open_edac(G_GNUC_UNUSED const MsSensorScope *scope)
{
    Edac *self = g_new(Edac, 1);

    self->controllers = g_array_new(FALSE, FALSE, sizeof(Place));
    self->modules = g_array_new(FALSE, FALSE, sizeof(Place));
    self->uncorrected = g_array_new(FALSE, FALSE, sizeof(Place));
    add_places(self->controllers, CONTROLLERS, "^mc[0-9]+$");
    add_places(self->uncorrected, CONTROLLERS, "^mc[0-9]+$");
    MS_EACH (Place, controller, self->controllers)
        add_places(self->modules, controller->folder, "^(dimm|rank)[0-9]+$");
    if (self->controllers->len == 0)
        g_clear_pointer(&self, close_edac);
    return self;
}

/* Returns the rise of all since the start, and sets `*rose` if some of it is new. */
static guint64 update(GArray *places, const char *file, gboolean *rose)
{
    guint64 total = 0;

    for (guint i = 0; i < places->len; i++) {
        Place *place = &g_array_index(places, Place, i);

        *rose |= ms_counter_update(&place->errors, ms_read_sensor_file(place->folder, file));
        total += place->errors.rise;
    }
    return total;
}

static char *name_place(const Place *place)
{
    g_autofree char *text = ms_read_attribute(place->folder, "dimm_label");
    g_autofree char *label = ms_trimmed_or_null(text);

    return ms_one_line(label ? label : place->folder + strlen(CONTROLLERS "/"));
}

static int compare_worst_first(gconstpointer first, gconstpointer second)
{
    guint64 a = ((const Place *)first)->errors.rise, b = ((const Place *)second)->errors.rise;

    return (a < b) - (a > b);
}

/* "DIMM_A1: 3, DIMM_B1: 1" */
static char *list_worst(GArray *places)
{
    GString *list = g_string_new(NULL);

    g_array_sort(places, compare_worst_first);
    for (guint i = 0; i < MIN(places->len, MOST_PLACES + 1); i++) {
        const Place *place = &g_array_index(places, Place, i);
        g_autofree char *name = name_place(place);
        g_autofree char *item = g_strdup_printf("%s: %" G_GUINT64_FORMAT, name, place->errors.rise);

        if (place->errors.rise > 0)
            ms_join(list, ", ", i < MOST_PLACES ? item : "…");
    }
    return g_string_free(list, FALSE);
}

static void check_corrected(Edac *self, MsSensorReading *reading)
{
    gboolean rose = FALSE;
    guint64 counted = update(self->controllers, "ce_count", &rose);
    guint64 located = update(self->modules, "dimm_ce_count", &rose);
    gulong total = MAX(counted, located);
    g_autofree char *places = NULL;

    if (!rose)
        return;
    places = list_worst(located > 0 ? self->modules : self->controllers);
    ms_reading_raise(
        reading, MS_PART_RAM, "ram",
        _("Error correction hides these from the test. Return the RAM to its default "
          "speed and timings; if they go on, reseat the module, and then replace it."),
        ms_remark_new(
            MS_FINDING_CORRECTED_ERRORS,
            ngettext("The RAM’s error correction repaired %lu error during the test (%s).",
                     "The RAM’s error correction repaired %lu errors during the test (%s).", total),
            total, places))
        ->count = total;
}

/* One in the tested memory ends the worker, so these are in memory that it cannot see. */
static void check_uncorrected(Edac *self, MsSensorReading *reading)
{
    gboolean rose = FALSE;
    gulong total = update(self->uncorrected, "ue_count", &rose);

    if (rose)
        ms_reading_raise(reading, MS_PART_RAM, "ram", _(ms_codes[MS_FINDING_BUS_ERROR].advice),
                         ms_remark_new(MS_FINDING_UNCORRECTED_ERRORS,
                                       ngettext("The RAM had %lu error during the test that its "
                                                "error correction could not repair.",
                                                "The RAM had %lu errors during the test that its "
                                                "error correction could not repair.",
                                                total),
                                       total))
            ->count = total;
}

static void read_edac(gpointer state, MsSensorReading *reading)
{
    check_corrected(state, reading);
    check_uncorrected(state, reading);
}

const MsSensorSource ms_sensors_edac = {
    .open = open_edac,
    .read = read_edac,
    .close = close_edac,
    .counts_errors = TRUE,
};
