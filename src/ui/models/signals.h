/* Short forms for declaring signals, and for listening to them. */
#pragma once

#include <glib-object.h>

/* A signal without a result, with one argument of `argument_type` unless that is G_TYPE_NONE. */
static inline void ms_signal_new(gpointer class, const char *name, GType argument_type)
{
    g_signal_new(name, G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, argument_type != G_TYPE_NONE, argument_type);
}

/* Calls `callback` with `listener` first, for as long as the listener lives. */
#define ms_listen(source, signal, callback, listener)                                              \
    g_signal_connect_object(source, signal, G_CALLBACK(callback), listener, G_CONNECT_SWAPPED)
