/* What a module's own EEPROM states. These are the timings that it offers, not those in force. */
#pragma once

#include "engine/base/record.h"

typedef enum {
    MS_PROFILE_JEDEC,
    MS_PROFILE_XMP,
    MS_PROFILE_EXPO,
} MsSpdProfileKind;

/* The speed is MT/s, and the timings are clocks. */
typedef struct {
    MsRecord record;
    MsSpdProfileKind kind;
    guint64 speed, cl, trcd, trp, tras;
    double volts;
} MsSpdProfile;

/* Any text may be NULL. */
typedef struct {
    MsRecord record;
    char *address; /* on its bus: "0-0051" */
    char *type, *part, *maker, *chip_maker;
    guint64 ranks;
    GPtrArray *profiles; /* MsSpdProfile; in one of this machine, JEDEC's is the first */
} MsSpd;

extern const MsRecordType ms_spd_profile_type, ms_spd_type;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsSpdProfile, ms_record_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsSpd, ms_record_free)

/* "EXPO" */
const char *ms_spd_profile_title(const MsSpdProfile *profile);

/* "6000 MT/s, CL30-38-38-96, 1.35 V". The caller owns this text and the next. */
char *ms_spd_profile_describe(const MsSpdProfile *profile);

/* Its maker, its part number and whose chips it has. */
char *ms_spd_name_kit(const MsSpd *spd);

/* Whether they say the same, but for their addresses. */
gboolean ms_spd_is_alike(const MsSpd *a, const MsSpd *b);
