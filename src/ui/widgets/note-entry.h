/* A field for a note of several lines, such as the timings of a setting. */
#pragma once

#include <adwaita.h>

#define MS_TYPE_NOTE_ENTRY (ms_note_entry_get_type())
G_DECLARE_FINAL_TYPE(MsNoteEntry, ms_note_entry, MS, NOTE_ENTRY, AdwBin)

/* Shows `text`, unless the user has written something else than it last showed. */
void ms_note_entry_suggest(MsNoteEntry *entry, const char *text);

/* Without surrounding blanks. From then on it takes suggestions again. The caller owns it. */
char *ms_note_entry_copy_text(MsNoteEntry *entry);
