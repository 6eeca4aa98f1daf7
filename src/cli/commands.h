/* The commands of memscope-cli. `arguments` starts with the command's own name. */
#pragma once

#include "engine/model/codes.h"

#include <gio/gio.h>

typedef enum {
    MS_EXIT_DONE = 0,
    MS_EXIT_FOUND_PROBLEM = 1,
    MS_EXIT_BAD_REQUEST = 2,
    MS_EXIT_COULD_NOT_RUN = 3,
    MS_EXIT_INTERRUPTED = 130,
} MsExit;

static inline MsExit ms_exit_for(MsState state)
{
    if (state == MS_STATE_FAULTY)
        return MS_EXIT_FOUND_PROBLEM;
    return state == MS_STATE_NOT_CHECKED ? MS_EXIT_COULD_NOT_RUN : MS_EXIT_DONE;
}

/* With `error` set, its kind decides the exit code unless a problem was found. */
typedef MsExit MsCommandFunc(char **arguments, GError **error);

MsCommandFunc ms_command_list, ms_command_devices, ms_command_run, ms_command_overview,
    ms_command_check, ms_command_trial, ms_command_suite, ms_command_show, ms_command_table,
    ms_command_compare, ms_command_fleet, ms_command_limits;
