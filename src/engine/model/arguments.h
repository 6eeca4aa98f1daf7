/* Options from the words of a command line, wherever that was written. */
#pragma once

#include "engine/model/options.h"

typedef struct {
    MsOptions *const *requests; /* each of their options is a flag; ends with NULL */
    gboolean takes_operands;
    gboolean *help;   /* set by --help, which then gives NULL; NULL refuses that flag */
    GPtrArray *given; /* gains the MsOption of each flag among the words; may be NULL */
} MsSyntax;

/* The first word names the command. Sets the options; the caller owns the operands. */
GStrv ms_arguments_parse(const MsSyntax *syntax, char **words, GError **error);

/* The words of a line as a shell would split them; NULL if it cannot. The caller owns them. */
GStrv ms_arguments_split(const char *line, GError **error);

/* A test's id and its options, as after "run". The caller owns them. Unless it is NULL,
 * `given` gains the MsOption of each flag among the words. */
MsOptions *ms_arguments_parse_test(char **words, GPtrArray *given, GError **error);

/* The test and the options that are not its defaults, as after "run". The caller owns the text. */
char *ms_arguments_spell(const MsOptions *options);
