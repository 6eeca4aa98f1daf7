"""Asks a program about its widgets over the accessibility bus, and remembers nothing.

libatspi's objects are not used. They mirror the tree from the program's signals, and as dialogs
come and go that mirror can get a cycle, which crashes the process that holds it.
"""
import functools
import os
from collections import namedtuple
from dataclasses import dataclass

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, Gio, GLib  # noqa: E402

PATIENCE_SECONDS = int(os.environ.get("MEMSCOPE_TEST_PATIENCE", 90))
NO_WIDGET = "/org/a11y/atspi/null"

Box = namedtuple("Box", "x y width height")


def connect(address):
    """Unlike the shared connection, this one does not end the process when the bus goes."""
    return Gio.DBusConnection.new_for_address_sync(
        address, Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT
        | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION)


@functools.cache
def pack(signature, arguments):
    return GLib.Variant(f"({signature})", arguments)


def call(bus, owner, path, method, signature="", *arguments):
    """The answer stays a variant: unpacking one in Python takes longer than the call."""
    interface, name = method.rsplit(".", 1)
    return bus.call_sync(owner, path, interface, name, pack(signature, arguments), None,
                         Gio.DBusCallFlags.NONE, 1000 * PATIENCE_SECONDS).get_child_value(0)


def items_of(variant):
    return map(variant.get_child_value, range(variant.n_children()))


@functools.cache
def accessibility_bus():
    return connect(call(connect(os.environ["DBUS_SESSION_BUS_ADDRESS"]), "org.a11y.Bus",
                        "/org/a11y/bus", "org.a11y.Bus.GetAddress").get_string())


@dataclass(frozen=True)
class Accessible:
    """Any question raises GLib.Error once the widget has gone."""
    owner: str
    path: str

    def _call(self, method, *arguments):
        return call(accessibility_bus(), self.owner, self.path, f"org.a11y.atspi.{method}",
                    *arguments)

    def _get(self, interface, name):
        return call(accessibility_bus(), self.owner, self.path,
                    "org.freedesktop.DBus.Properties.Get",
                    "ss", f"org.a11y.atspi.{interface}", name).get_variant()

    @classmethod
    def _named_by(cls, reference):
        return cls(*(part.get_string() for part in items_of(reference)))

    @property
    def name(self):
        return self._get("Accessible", "Name").get_string()

    @property
    def role(self):
        return Atspi.role_get_name(Atspi.Role(self._call("Accessible.GetRole").get_uint32()))

    @property
    def parent(self):
        return self._named_by(self._get("Accessible", "Parent"))

    @property
    def text(self):
        length = self._get("Text", "CharacterCount").get_int32()
        return self._call("Text.GetText", "ii", 0, length).get_string()

    def children(self):
        return [child for child in map(self._named_by,
                                       items_of(self._call("Accessible.GetChildren")))
                if child.path != NO_WIDGET]

    def descendants(self):
        for child in self.children():
            yield child
            yield from child.descendants()

    def has_place(self):
        return "org.a11y.atspi.Component" in self._call("Accessible.GetInterfaces").get_strv()

    def box(self):
        extents = self._call("Component.GetExtents", "u", int(Atspi.CoordType.WINDOW))
        return Box(*(each.get_int32() for each in items_of(extents)))

    def has_state(self, name):
        word, bit = divmod(int(getattr(Atspi.StateType, name.upper())), 32)
        return bool(self._call("Accessible.GetState")[word] >> bit & 1)

    def activate(self):
        return self._call("Action.DoAction", "i", 0).get_boolean()

    def set_text(self, text):
        self._call("EditableText.SetTextContents", "s", text)


def find_application(pid):
    for application in Accessible("org.a11y.atspi.Registry",
                                  "/org/a11y/atspi/accessible/root").children():
        if pid == call(accessibility_bus(), "org.freedesktop.DBus", "/org/freedesktop/DBus",
                       "org.freedesktop.DBus.GetConnectionUnixProcessID", "s",
                       application.owner).get_uint32():
            return application
    return None
