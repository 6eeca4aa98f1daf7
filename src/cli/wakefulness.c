#include "cli/wakefulness.h"

#include "cli/output.h"
#include "engine/base/text.h"

#include <gio/gio.h>
#include <gio/gunixfdlist.h>
#include <glib/gi18n.h>
#include <unistd.h>

struct MsWakefulness {
    GThread *thread;
    GCancellable *cancellable;
    GUnixFDList *lock; /* it lasts until its file is closed, and so ends with this process */
};

static gpointer ask_logind(gpointer data)
{
    MsWakefulness *self = data;
    g_autoptr(GDBusConnection) bus = g_bus_get_sync(G_BUS_TYPE_SYSTEM, self->cancellable, NULL);
    g_autoptr(GVariant) reply = NULL;
    g_autoptr(GError) error = NULL;

    if (!bus)
        return NULL;
    g_dbus_connection_set_exit_on_close(bus, FALSE);
    reply = g_dbus_connection_call_with_unix_fd_list_sync(
        bus, "org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager",
        "Inhibit", g_variant_new("(ssss)", "sleep", "Memscope", _("Testing memory"), "block"),
        G_VARIANT_TYPE("(h)"), G_DBUS_CALL_FLAGS_NONE, -1, NULL, &self->lock, self->cancellable,
        &error);
    /* That is the rule for a remote login. Scripts run on servers, which do not sleep. */
    if (!reply && isatty(STDERR_FILENO) &&
        ms_matches("AccessDenied|AuthorizationRequired", error->message))
        ms_print_problem(
            _("The system did not let the test hold off suspend. If this machine sleeps "
              "when idle, turn that off or run the test as root"));
    return NULL;
}

MsWakefulness *ms_wakefulness_new(void)
{
    MsWakefulness *self = g_new0(MsWakefulness, 1);

    self->cancellable = g_cancellable_new();
    self->thread = g_thread_try_new("logind", ask_logind, self, NULL);
    return self;
}

void ms_wakefulness_free(MsWakefulness *self)
{
    g_cancellable_cancel(self->cancellable);
    if (self->thread)
        g_thread_join(self->thread);
    g_clear_object(&self->lock);
    g_object_unref(self->cancellable);
    g_free(self);
}
