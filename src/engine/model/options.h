/* A valid value for each option of a test or of a set. A test's options are a request to run it. */
#pragma once

#include "engine/model/membership.h"
#include "engine/model/test.h"

struct MsOptions {
    const MsTest *test; /* NULL for a set */
    MsOptionSet set;
    GVariant **values;         /* in the order of the set */
    const MsMembership *suite; /* borrowed; what the run is to record, or NULL */
    const char *ensemble;      /* likewise */
    gboolean has_siblings;     /* other cards take the same test at the same time */
    guint round;               /* above 0 if it only measures some of an overview's figures again */
};

/* Both start from the defaults. */
MsOptions *ms_options_new(const MsTest *test);
MsOptions *ms_options_new_for_set(const MsOptionSet *set);

MsOptions *ms_options_copy(const MsOptions *options);
void ms_options_free(MsOptions *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsOptions, ms_options_free)

/* Back to the defaults. */
void ms_options_reset(MsOptions *options);

/* The declaration; NULL if there is no such option. */
const MsOption *ms_options_find(const MsOptions *options, const char *name);

/* On failure the old value stays. The message does not name the option. */
gboolean ms_options_set(MsOptions *options, const char *name, const char *text, GError **error);

/* The same for a repeatable option. `texts` ends with NULL. */
gboolean ms_options_set_all(MsOptions *options, const char *name, char *const *texts,
                            GError **error);

/* Takes over every value in the dictionary that is still valid, and says whether all were. */
gboolean ms_options_load(MsOptions *options, GVariant *stored);

/* The reverse. The caller owns the dictionary. */
GVariant *ms_options_to_dict(const MsOptions *options);

/* Whether the values go together on this machine, as far as can be told at once. */
gboolean ms_options_check(const MsOptions *options, GError **error);

/* The value as it would be typed. The caller owns it. */
char *ms_options_format(const MsOptions *options, const char *name);

/* Lent until that option is set; NULL if there is no such option. */
GVariant *ms_options_value(const MsOptions *options, const char *name);

/* The index of the chosen entry in the option's choices, and its translated title. */
guint ms_options_choice(const MsOptions *options, const char *name);
const char *ms_options_choice_title(const MsOptions *options, const char *name);

/* A count or a size; `otherwise` for the keyword, or if there is no such option. */
guint64 ms_options_number(const MsOptions *options, const char *name, guint64 otherwise);
double ms_options_seconds(const MsOptions *options, const char *name, double otherwise);

/* Lent until that option is set; NULL for the keyword, or if there is no such option. */
const char *ms_options_text(const MsOptions *options, const char *name);
gboolean ms_options_flag(const MsOptions *options, const char *name);

/* Those of a repeatable option that are not empty, in the order given. The caller owns them. */
GStrv ms_options_texts(const MsOptions *options, const char *name);

/* guint64 sizes in the order given; empty for the keyword. The caller owns the array. */
GArray *ms_options_sizes(const MsOptions *options, const char *name);

gboolean ms_options_is_default(const MsOptions *options, const char *name);
