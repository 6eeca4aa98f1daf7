/* What is different about the machine from one run to another. */
#pragma once

#include "engine/model/machine.h"

/* What firmware and kernels keep of the RAM varies by less than this share, and a module is more.
 */
#define MS_RAM_VARIATION 0.05

/* Owns its texts, except for the key and the title. */
typedef struct {
    const char *key;             /* as files spell it */
    const char *title;           /* untranslated */
    char *slot;                  /* of a module, or NULL */
    char *device;                /* the name of the device that the fact is about, or NULL */
    char *old, *new;             /* exactly; one is NULL if a module was added or removed */
    char *old_shown, *new_shown; /* the same as people read them */
} MsMachineChange;

/* An array that owns its MsMachineChanges. */
GArray *ms_machine_changes_new(void);

/* Adds those that are not listed yet. A fact that either side lacks has not changed. */
void ms_machine_changes_add(GArray *changes, const MsMachine *baseline, const MsMachine *machine);

/* "Driver (a device's name): 550 → 560". The caller owns the text. */
char *ms_machine_change_describe(const MsMachineChange *change);
