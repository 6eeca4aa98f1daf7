/* What a test declares. Flags, option rows, validation and saved options all follow from it. */
#pragma once

#include "engine/model/codes.h"
#include "engine/model/machine.h"
#include "engine/model/option.h"
#include "engine/model/summary.h"
#include "engine/model/unit.h"

typedef struct MsJob MsJob;
typedef struct MsRun MsRun;
typedef struct MsDeviceHooks MsDeviceHooks;

typedef enum {
    MS_SHAPE_CURVES,
    MS_SHAPE_MATRIX,
    MS_SHAPE_VERDICT,
    MS_N_SHAPES,
} MsShape;

typedef struct {
    const char *title;
    const MsUnit *unit; /* NULL if the test has no such axis */
} MsAxis;

/* Which caches a curve over sizes passes through on its way to memory. */
typedef enum {
    MS_HIERARCHY_NONE, /* its plateaus are no levels */
    MS_HIERARCHY_CPU,
    MS_HIERARCHY_CPU_PREFETCHED, /* the levels beyond L2 may read too fast */
    MS_HIERARCHY_CPU_BYPASSED,   /* its stores go past the caches, which then show in no level */
    MS_HIERARCHY_GPU,
    MS_HIERARCHY_GPU_FROM_L2, /* a GPU's stores go through its first level */
} MsHierarchy;

typedef enum {
    MS_BUS_NONE,
    MS_BUS_RAM,
    MS_BUS_DEVICE_MEMORY,
    MS_BUS_LINK,
    MS_N_BUSES,
} MsBus;

/* The bus whose peak limits a series once its data has outgrown the caches. */
typedef struct {
    MsBus bus;
    gboolean is_both_ways; /* so that twice the peak is the limit */
    gboolean only_reads;
    gboolean is_flat_out; /* these options ask for all that the bus can give */
} MsBusUse;

/* Another test for memory errors, which runs at the same time if a flag asks for it. */
typedef struct {
    const char *flag; /* the name of that option */
    /* Options with which it goes on until it is stopped. The caller owns them. */
    MsOptions *(*plan)(const MsOptions *options);
} MsCompanion;

/* Key figures that follow a test's id, and share a unit. */
typedef struct {
    const char *keys;   /* a regular expression; NULL ends the list */
    const MsUnit *unit; /* NULL for that of the test's values */
} MsFigureKeys;

#define MS_FIGURE_KEYS(...) ((const MsFigureKeys[]){__VA_ARGS__, {NULL, NULL}})

/* Titles and help are untranslated. Of the functions, only `prepare` and `measure` are needed. */
typedef struct {
    const char *id;
    const char *title;
    const char *help; /* two sentences on what the test shows */
    MsShape shape;
    MsPart part; /* of the machine, that it measures */
    MsAxis x, y, value;
    MsAxis other_value; /* of those series that are not in `value` */
    /* Raised whenever a change makes figures incomparable with earlier ones. */
    guint method;
    const MsOption *const *options; /* ends with NULL */

    gboolean rests_steady_points; /* later passes skip the costly points that are steady */
    gboolean runs_in_worker;      /* so that a crash or a hang ends the run, not the program */
    gboolean counts_cycles;       /* its points have their figure by cycles too */
    gboolean has_marks;           /* its curves get some, such as the caches' sizes */
    gboolean ignores_cpu_state;   /* the CPU's governor and quota do not bend its figures */
    /* A soak for tuning: one steady load on a part of the memory, in steps, until it is stopped. */
    gboolean has_steps;
    const MsDeviceHooks *device;  /* NULL unless it needs one */
    const MsCompanion *companion; /* or NULL */
    const char *mishap_advice; /* follows the death of a worker that has no device; may be NULL */

    /* Both optional and quick: can this machine run the test, and with these options? */
    gboolean (*available)(GError **error);
    gboolean (*check)(const MsOptions *options, GError **error);

    /* NULL for a test whose curves have no levels. */
    MsHierarchy (*hierarchy)(const MsOptions *options, const MsMachine *machine);

    /*
     * What its figures are called after their level or part: "latency" in "ram.latency". It may
     * name an option, whose value then stands there. NULL puts the test's id first instead.
     */
    const char *figure_name;
    /* Else, unless it has levels or a sole series, what its summary and its series are called. A
     * limit's key is checked by this before anything runs. */
    const MsFigureKeys *figure_keys;

    /* NULL for a test that no peak applies to. `series_key` may be NULL. */
    MsBusUse (*bus)(const MsOptions *options, const char *series_key);

    /*
     * Optional; called for each series on this test's axes, whose marks it may set. The series has
     * points, but they may be few, or come from any file, even another tool's.
     */
    void (*summarise)(const MsRun *run, MsSeries *series, MsSummary *summary);
    gboolean is_judged_by_summary; /* single points vary too much between unchanged runs */
    /* Its matrices run from the CPUs of each NUMA node to the memory of each, so that the diagonal
     * gives the figures of the RAM node by node. */
    gboolean has_nodes;

    /* Fills an empty label, to tell this run from the test's others. NULL: the title. */
    void (*describe)(const MsOptions *options, GString *label);

    /*
     * `state` is `state_size` zeroed bytes. Prepare declares the series and takes resources, which
     * it gives to ms_job_own(). Measure returns TRUE when it is done or cancelled.
     */
    gsize state_size;
    gsize heap_bytes; /* what it and its result take from GLib besides, if that is megabytes */
    gboolean (*prepare)(MsJob *job, gpointer state, GError **error);
    gboolean (*measure)(MsJob *job, gpointer state, GError **error);
} MsTest;

/* The registry is filled once, before any thread starts, and keeps `test` for good. */
void ms_tests_add(const MsTest *test);

/* Every registered test. The list ends with NULL. */
const MsTest *const *ms_tests(void);

/* Their ids with commas between them. The caller owns the text. */
char *ms_tests_list_ids(void);

const MsTest *ms_test_find(const char *id, GError **error);

gboolean ms_test_is_available(const MsTest *test, GError **error);

/* An axis in that unit: the test's if it has one, else any test's, else NULL. `test` may be NULL.
 */
const MsAxis *ms_tests_find_axis(const MsTest *test, const char *symbol);

/* The translated title of that axis of the named test, or else `symbol` itself. */
const char *ms_axis_title(const char *test_id, const char *symbol);
