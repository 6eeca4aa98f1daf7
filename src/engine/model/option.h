/* One option of a test: its declaration, and its value to and from text. */
#pragma once

#include <glib.h>

typedef struct MsOptions MsOptions;

typedef enum {
    MS_OPTION_CHOICE,
    MS_OPTION_COUNT,
    MS_OPTION_SIZE,
    MS_OPTION_SIZE_LIST,
    MS_OPTION_DURATION,
    MS_OPTION_TEXT,
    MS_OPTION_FLAG,
    MS_N_OPTION_TYPES,
} MsOptionType;

typedef struct {
    const char *value;
    const char *title;
} MsChoice;

/* A value to pick from a list, as this machine and the other options stand. */
typedef struct {
    char *value;
    char *title;
    char *why_not; /* NULL if it can be used */
} MsOffer;

/* Titles and help are untranslated. */
typedef struct {
    const char *name;
    char letter; /* its short flag, or 0 */
    const char *title;
    const char *help;
    MsOptionType type;
    const char *fallback;      /* the default, as it would be typed */
    const char *keyword;       /* a word allowed in place of a value, such as "auto" */
    const char *other_keyword; /* a second one */
    const MsChoice *choices;   /* ends with a NULL value */
    guint64 min, max;          /* counts, sizes and seconds; a max of 0 is no limit */
    gboolean small_needs_unit; /* a size under 1 MiB is refused as a bare number */
    gboolean defining;         /* changes what is measured, not just how thoroughly */
    const char *resolved_as;   /* the key in a run's `resolved` for what it came to, or NULL */
    gboolean names_devices;    /* it came to the device that a run records */
    gboolean names_api;    /* it came to the API of that device, unless the run says otherwise */
    gboolean crosses_link; /* anything but its default makes the run one of the GPU's link */
    gboolean incidental;   /* a comparison does not mention that it differs */
    gboolean rare;         /* folded away in the window */
    gboolean wide;         /* its values are long */
    gboolean repeatable;   /* text whose flag may be given several times */
    gboolean names_input;  /* text that is the path of a file to read */
    gboolean fleeting;     /* the window does not remember it */
    gboolean
        leaves_out; /* a flag against what its title names; its switch is on while it is unset */

    /* Choices: whether this machine can use one, given the other options. */
    gboolean (*check_choice)(const MsOptions *options, guint choice, GError **error);
    /* Text: whether it is well formed. */
    gboolean (*check_text)(const char *text, GError **error);
    /* Other types: values worth listing, so that nobody has to type them. */
    void (*offer)(GPtrArray *offers);
    /* Text: values worth listing beside those that can only be typed. */
    void (*suggest)(GPtrArray *offers);
} MsOption;

/* How every declaration starts. */
#define MS_OPTION(kind, flag, heading, text, usual)                                                \
    .type = MS_OPTION_##kind, .name = (flag), .title = (heading), .help = (text),                  \
    .fallback = (usual)

/* The same where the default is a word in place of a value, such as "auto". */
#define MS_KEYWORD_OPTION(kind, flag, heading, text, word)                                         \
    MS_OPTION(kind, flag, heading, text, word), .keyword = (word)

#define MS_CHOICES(...) ((const MsChoice[]){__VA_ARGS__, {NULL, NULL}})

/* Options that belong to no test, such as those of a picture. */
typedef struct {
    const char *name;               /* under which the window remembers them */
    const MsOption *const *options; /* ends with NULL */
} MsOptionSet;

/* The caller owns what the functions below return. */

/* NULL with a message that says what would work, if `text` is no valid value. */
GVariant *ms_option_parse(const MsOption *option, const char *text, GError **error);

/* The text that ms_option_parse() turns back into `value`. */
char *ms_option_format(const MsOption *option, GVariant *value);

/* A value as it would be typed, for people: "Automatic", "1 MiB", "2 s". */
char *ms_option_describe(const MsOption *option, const char *text);

/* What stands after the flag in a usage line: "huge|small", "SIZE|auto". */
char *ms_option_syntax(const MsOption *option);

/* MsOffers, or NULL if the option is not picked from a list. */
GPtrArray *ms_option_list_offers(const MsOption *option, const MsOptions *options);
GPtrArray *ms_offers_new(void);
void ms_offers_add(GPtrArray *offers, const char *value, const char *title, const char *why_not);
