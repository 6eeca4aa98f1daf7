#pragma once

#include <glib.h>

#define MS_ERROR (g_quark_from_static_string("ms-error"))

/* Every message names the cause and, where there is one, the remedy. */
typedef enum {
    MS_ERROR_USAGE,         /* the request is wrong on any machine */
    MS_ERROR_BAD_FILE,      /* a file cannot be read or written */
    MS_ERROR_UNAVAILABLE,   /* this machine cannot do it */
    MS_ERROR_FAILED,        /* it broke while running; events report the later codes as this */
    MS_ERROR_UNCLEAR_TABLE, /* the user must say what another tool's table holds */
    MS_ERROR_MISHAP,        /* a worker crashed or hung; the text completes a sentence about it */
} MsError;

/* Sets `error` and returns FALSE, for `return ms_fail(...)`. */
#define ms_fail(error, code, ...) (g_set_error((error), MS_ERROR, (code), __VA_ARGS__), FALSE)
