/* The errors that the memory controllers have counted, and the pages that the kernel gave up. */
#include "engine/sensors/edac.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/machine/conditions.h"
#include "engine/machine/memory.h"
#include "engine/machine/modules/slots.h"
#include "engine/sensors/sensors.h"

#include <glib/gi18n.h>
#include <unistd.h>

/* Kernels differ in which bus they put the controllers on, but not in this folder. */
#define CONTROLLERS "/sys/devices/system/edac/mc"
#define MOST_PLACES 4

/* Stray particles flip a few bits a year in a large machine; a weak cell does so again and again.
 */
#define TELLING_EARLIER_ERRORS 10

typedef struct {
    const char *folder; /* interned */
    MsCounter errors;
} Place;

typedef struct {
    GArray *controllers, *modules; /* Place, with its corrected errors */
    GArray *uncorrected;           /* the controllers again */
    gboolean tells_past;           /* only a test of the RAM answers for that */
    gboolean has_baseline;
    guint64 retired_bytes;
} Edac;

static int compare_folders(gconstpointer a, gconstpointer b)
{
    return strverscmp(((const Place *)a)->folder, ((const Place *)b)->folder);
}

/* With `from_zero`, the first reading finds all errors since the machine started to be a rise. */
static void add_places(GArray *places, const char *folder, const char *pattern, gboolean from_zero)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    const char *name;

    while (dir && (name = g_dir_read_name(dir)))
        if (g_regex_match_simple(pattern, name, 0, 0))
            g_array_append_vals(
                places,
                &(Place){ms_intern(g_build_filename(folder, name, NULL)), {.known = from_zero}}, 1);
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

static gpointer open_edac(const MsSensorScope *scope)
{
    Edac *self = g_new0(Edac, 1);

    self->tells_past = scope->gpu == NULL;
    self->controllers = g_array_new(FALSE, FALSE, sizeof(Place));
    self->modules = g_array_new(FALSE, FALSE, sizeof(Place));
    self->uncorrected = g_array_new(FALSE, FALSE, sizeof(Place));
    add_places(self->controllers, CONTROLLERS, "^mc[0-9]+$", self->tells_past);
    add_places(self->uncorrected, CONTROLLERS, "^mc[0-9]+$", self->tells_past);
    MS_EACH (Place, controller, self->controllers)
        add_places(self->modules, controller->folder, "^(dimm|rank)[0-9]+$", self->tells_past);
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

static void raise_count(MsSensorReading *reading, gulong count, const char *advice,
                        MsRemark *finding)
{
    ms_reading_raise(reading, MS_PART_RAM, "ram", advice, finding)->count = count;
}

static void raise_earlier_corrected(gulong total, const char *places, MsSensorReading *reading)
{
    MsRemark *finding = ms_remark_new(
        MS_FINDING_EARLIER_ERRORS,
        ngettext(
            "Since the machine started, the RAM’s error correction has repaired %lu error (%s).",
            "Since the machine started, the RAM’s error correction has repaired %lu errors (%s).",
            total),
        total, places);

    if (total < TELLING_EARLIER_ERRORS)
        finding->severity = MS_SEVERITY_INFO;
    raise_count(reading, total,
                total < TELLING_EARLIER_ERRORS
                    ? _("So few may be stray events. Look again in some days.")
                    : _("Such a module often fails later. Return the RAM to its default speed and "
                        "timings; if the errors go on, reseat the module, and then replace it."),
                finding);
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
    if (!self->has_baseline)
        raise_earlier_corrected(total, places, reading);
    else
        raise_count(
            reading, total,
            _("Error correction hides these from the test. Return the RAM to its default "
              "speed and timings; if they go on, reseat the module, and then replace it."),
            ms_remark_new(
                MS_FINDING_CORRECTED_ERRORS,
                ngettext("The RAM’s error correction repaired %lu error during the test (%s).",
                         "The RAM’s error correction repaired %lu errors during the test (%s).",
                         total),
                total, places));
}

/* One in the tested memory ends the worker, so these are in memory that it cannot see. */
static void check_uncorrected(Edac *self, MsSensorReading *reading)
{
    gboolean rose = FALSE;
    gulong total = update(self->uncorrected, "ue_count", &rose);

    if (!rose)
        return;
    raise_count(reading, total, _(ms_codes[MS_FINDING_BUS_ERROR].advice),
                self->has_baseline
                    ? ms_remark_new(MS_FINDING_UNCORRECTED_ERRORS,
                                    ngettext("The RAM had %lu error during the test that its "
                                             "error correction could not repair.",
                                             "The RAM had %lu errors during the test that its "
                                             "error correction could not repair.",
                                             total),
                                    total)
                    : ms_remark_new(MS_FINDING_UNCORRECTABLE_ERRORS,
                                    ngettext("Since the machine started, the RAM has had %lu error "
                                             "that its error correction could not repair.",
                                             "Since the machine started, the RAM has had %lu "
                                             "errors that its error correction could not repair.",
                                             total),
                                    total));
}

/* The kernel may absorb corrected errors until it retires their page, so this can be all that
 * shows. */
static void check_retired(Edac *self, MsSensorReading *reading)
{
    guint64 bytes = ms_read_field("/proc", "meminfo", "HardwareCorrupted:", 0);

    if (bytes <= self->retired_bytes)
        return;
    self->retired_bytes = bytes;
    raise_count(reading, bytes / (guint64)getpagesize(),
                _("Find the module in the kernel’s log (journalctl -k). If this comes back after a "
                  "restart, replace it."),
                ms_remark_new(MS_FINDING_RETIRED_PAGES,
                              _("Since the machine started, the kernel has taken %s of RAM out of "
                                "use because of errors."),
                              ms_format_size((double)bytes).text));
}

static void forget_rises(GArray *places)
{
    for (guint i = 0; i < places->len; i++)
        g_array_index(places, Place, i).errors.rise = 0;
}

static void read_edac(gpointer state, MsSensorReading *reading)
{
    Edac *self = state;

    check_corrected(self, reading);
    check_uncorrected(self, reading);
    if (self->tells_past)
        check_retired(self, reading);
    if (self->has_baseline)
        return;
    forget_rises(self->controllers);
    forget_rises(self->modules);
    forget_rises(self->uncorrected);
    self->has_baseline = TRUE;
}

const MsSensorSource ms_sensors_edac = {
    .open = open_edac,
    .read = read_edac,
    .close = close_edac,
    .counts_errors = TRUE,
};

void ms_add_past_of_ram(GPtrArray *findings)
{
    g_autoptr(MsSensorReading) reading = ms_reading_new();
    Edac *self = open_edac(&(MsSensorScope){0});

    read_edac(self, reading);
    close_edac(self);
    for (GTreeNode *node = g_tree_node_first(reading->findings); node;
         node = g_tree_node_next(node))
        g_ptr_array_add(findings, ms_record_copy(g_tree_node_value(node)));
}

MsRemark *ms_note_ecc_of_ram(const GArray *slots)
{
    if (g_file_test(CONTROLLERS "/mc0", G_FILE_TEST_IS_DIR))
        return ms_remark_advise(
            ms_remark_new(MS_NOTE_ECC, _("ECC corrects single bad bits before this test can see "
                                         "them. The kernel may ask for its count only every five "
                                         "minutes, and may keep the first errors to itself.")),
            _("Test for an hour, and look at the hardware’s findings again later."));
    MS_EACH (MsSlot, slot, slots)
        if (slot->has_ecc)
            return ms_remark_advise(
                ms_remark_new(MS_NOTE_ECC, _("ECC corrects single bad bits before this test can "
                                             "see them, and no driver here counts them.")),
                _("Look in the firmware’s event log, or load the EDAC driver for this processor."));
    return NULL;
}
