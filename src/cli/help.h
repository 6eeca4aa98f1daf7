/* A command's help, made from the declarations of its flags. */
#pragma once

#include "cli/request.h"

/* The usage, what the command does, and a row for each flag that can change what it gives. */
void ms_screen_add_help(MsScreen *screen, const MsRequest *request);

/* A row for each option: the flag with its syntax, and its help and default. */
void ms_screen_add_flags(MsScreen *screen, const MsOption *const *options);
