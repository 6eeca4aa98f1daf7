/* The files and folders that a command is given to read. */
#pragma once

#include "cli/commands.h"
#include "cli/request.h"

extern const MsOption ms_as_option, ms_x_column_option, ms_value_column_option, ms_size_unit_option,
    ms_value_unit_option;

/* What the user can say about another tool's table. */
#define MS_READING_OPTIONS                                                                         \
    &ms_as_option, &ms_x_column_option, &ms_value_column_option, &ms_size_unit_option,             \
        &ms_value_unit_option

/* NULL after printing the problem, so that the other files can still be read. */
GPtrArray *ms_read_operand(const char *path, const MsOptions *flags);

/* NULL after printing the problem, if nothing is left. What is no result counts as unreadable. */
GPtrArray *ms_read_folder(const char *path, const MsOptions *flags, guint *unreadable);

/* `too_few` is the error for fewer than `least` files. Only runs can be saved as they were read. */
gboolean ms_parse_inputs(MsRequest *request, char **arguments, guint least, const char *too_few,
                         GError **error);

/* Adds what can be read to `runs`, and prints what is wrong with the rest. */
MsExit ms_read_operands(const MsRequest *request, gboolean takes_folders, GPtrArray *runs);
