/* Every kind of remark that Memscope makes, declared once, and the states that they lead to. */
#pragma once

#include <glib.h>

/* Whether something is good news. Words must say it too, as not every view has colour. */
typedef enum {
    MS_TONE_PLAIN,
    MS_TONE_QUIET,
    MS_TONE_GOOD,
    MS_TONE_WARNING,
    MS_TONE_BAD,
    MS_N_TONES,
} MsTone;

typedef enum {
    MS_PART_OF_RUN, /* for a code: whichever part its run measures */
    MS_PART_NONE,   /* for a code: the machine as a whole */
    MS_PART_RAM,
    MS_PART_CPU,
    MS_PART_GPU,
    MS_PART_LINK,
    MS_N_PARTS,
} MsPart;

/* As files spell them. */
extern const char *const ms_part_names[MS_N_PARTS + 1];

/* From best to worst. docs/verdicts.md says what each means. */
typedef enum {
    MS_STATE_ABSENT,
    MS_STATE_FINE,
    MS_STATE_IN_PART,
    MS_STATE_ATTENTION,
    MS_STATE_NOT_CHECKED,
    MS_STATE_FAULTY,
    MS_N_STATES,
} MsState;

/* What a run must have known to raise a finding. Without that, its silence proves nothing. */
typedef enum {
    MS_NEEDS_NOTHING,
    MS_NEEDS_MODULES,
    MS_NEEDS_SENSORS,
    MS_NEEDS_PEAK,
    MS_NEEDS_LINK,
    MS_NEEDS_LOADED_LINK,
} MsNeeds;

/* What the cause of a remark does to a run's figures. */
typedef enum {
    MS_BENDS_NOTHING,
    MS_BENDS_SLIGHTLY,     /* too little to explain a figure that is far off */
    MS_BENDS_HOST_FIGURES, /* by any amount, but not those of a GPU's own memory */
    MS_BENDS_ALL_FIGURES,
} MsBends;

typedef enum {
    MS_CODE_UNKNOWN, /* of a later release, or of someone's own file */

    /* Notes, which are about a run. */
    MS_NOTE_BAD_TIMING,
    MS_NOTE_CLOCK_MOVED,
    MS_NOTE_COMPANION_ENDED,
    MS_NOTE_CPU_DEVICE,
    MS_NOTE_CPU_QUOTA,
    MS_NOTE_CUT_OFF,
    MS_NOTE_DEVICE_UNKNOWN,
    MS_NOTE_ECC,
    MS_NOTE_FAILED,
    MS_NOTE_FAULT_INJECTED,
    MS_NOTE_FITS_CACHE,
    MS_NOTE_FLAGS_IGNORED,
    MS_NOTE_FROM_ANOTHER_TOOL,
    MS_NOTE_HOST_TIMER,
    MS_NOTE_IMPOSSIBLE_FIGURE,
    MS_NOTE_INDEX_ADDRESSING,
    MS_NOTE_KNOWN_TOOL,
    MS_NOTE_MISSING_VALUES,
    MS_NOTE_NO_FIGURE,
    MS_NOTE_NO_HUGE_PAGES,
    MS_NOTE_NOT_PINNED,
    MS_NOTE_NOT_PLACED,
    MS_NOTE_NOT_TOGETHER,
    MS_NOTE_NOT_VERIFIED,
    MS_NOTE_ON_BATTERY,
    MS_NOTE_OTHER_LOAD,
    MS_NOTE_OVERHEATED,
    MS_NOTE_PARTS_LEFT_OUT,
    MS_NOTE_PEAK_WITHDRAWN,
    MS_NOTE_POWER_SAVING,
    MS_NOTE_SIZES_CUT,
    MS_NOTE_SLOW_PAGES,
    MS_NOTE_STATUS_UNKNOWN,
    MS_NOTE_SWAPPED,
    MS_NOTE_TINY_SIZE,
    MS_NOTE_UNIT_ASSUMED,
    MS_NOTE_VERDICT_UNKNOWN,
    MS_NOTE_VIRTUAL_MACHINE,
    MS_NOTE_WIDE_SPREAD,
    MS_NOTE_ZERO_COPY,

    /* Findings, which are about the machine. */
    MS_FINDING_BELOW_RATED,
    MS_FINDING_BROKEN_DRIVER,
    MS_FINDING_BUS_ERROR,
    MS_FINDING_CORRECTED_ERRORS,
    MS_FINDING_CORRUPTED_COPY,
    MS_FINDING_EARLIER_ERRORS,
    MS_FINDING_EMPTY_CHANNELS,
    MS_FINDING_FALLING_BANDWIDTH,
    MS_FINDING_GPU_RESET,
    MS_FINDING_HOT,
    MS_FINDING_LIMIT_BROKEN,
    MS_FINDING_LINK_REPLAYS,
    MS_FINDING_LOW_BANDWIDTH,
    MS_FINDING_MISSING_MEMORY,
    MS_FINDING_MIXED_KITS,
    MS_FINDING_NARROW_LINK,
    MS_FINDING_ODD_SIBLING,
    MS_FINDING_ONE_CHANNEL,
    MS_FINDING_RETIRED_PAGES,
    MS_FINDING_SLOW_LINK,
    MS_FINDING_THROTTLED,
    MS_FINDING_UNCORRECTABLE_ERRORS, /* before the run */
    MS_FINDING_UNCORRECTED_ERRORS,   /* during it */
    MS_FINDING_UNEVEN_CHANNELS,
    MS_FINDING_WRONG_RESULT,

    /* Outcomes, which an assessment reads from a result. Only CSV stores any. */
    MS_OUTCOME_BARELY_TESTED,
    MS_OUTCOME_LIMIT_UNCHECKED,
    MS_OUTCOME_LIMITS_KEPT,
    MS_OUTCOME_MEMORY_ERRORS,
    MS_OUTCOME_NO_ERRORS,
    MS_OUTCOME_PARTLY_TESTED,
    MS_OUTCOME_SHARE_OF_PEAK,
    MS_OUTCOME_SKIPPED,
    MS_OUTCOME_TOO_CLOSE,
    MS_OUTCOME_UNDER_WAY,
    MS_OUTCOME_UNFINISHED,

    MS_N_CODES,
} MsCode;

typedef enum {
    MS_KIND_OF_NOTE,
    MS_KIND_OF_FINDING,
    MS_KIND_OF_OUTCOME,
} MsCodeKind;

typedef struct {
    const char *name; /* as files spell it */
    MsCodeKind kind;
    MsTone tone;   /* a finding may be raised in a milder one */
    MsState state; /* the best that its part can then be in; a finding's severity counts too */
    MsPart part;
    MsNeeds needs;
    MsBends bends;
    const char *clause;  /* untranslated; a few words, for any code that can set a state */
    const char *advice;  /* untranslated; NULL if there is none, or if it depends on the case */
    const char *title;   /* untranslated; for one in the declared tone, if the clause will not do */
    const char *cost;    /* untranslated; a few words on what it takes away, for any case */
    gboolean only_slows; /* the memory is sound for all that */
    gboolean is_of_slots;      /* a drawing of the slots helps to mend it */
    gboolean rests_on_figures; /* whatever bends those may have caused it */
} MsCodeInfo;

extern const MsCodeInfo ms_codes[MS_N_CODES];

/* `name` may be NULL. */
MsCode ms_code_find(const char *name);
