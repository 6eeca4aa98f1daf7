/* Holds off suspend through logind, as a desktop sleeps when nobody touches it for a while. */
#pragma once

typedef struct MsWakefulness MsWakefulness;

/* Does not wait for logind, and does nothing where there is none. */
MsWakefulness *ms_wakefulness_new(void);
void ms_wakefulness_free(MsWakefulness *self);
