"""Drives the real window as a user would: by accessible name, pointer and keys."""
import contextlib
import math
import os
import subprocess
import tempfile
import time
from pathlib import Path

from gi.repository import GLib
from Xlib import X, display
from Xlib.error import BadWindow
from Xlib.protocol.event import ClientMessage

from accessible import PATIENCE_SECONDS, find_application

# Every widget costs several calls on the bus, so the insides of these are left out of a search.
CLOSED_ROLES = ("tree table", "table", "page tab list")
TOAST_DEPTH = 10
PLACES = ("Check-up", "Overview", "Stability", "Tuning", "Hardware", "Results")


def poll(condition, seconds):
    """The first true result of `condition`, or None if there is none in time."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        asked = time.monotonic()
        try:
            result = condition()
        except GLib.Error:  # a widget went away while it was being read
            result = None
        if result:
            return result
        # Asking is work for the window, which needs time for what is awaited too.
        time.sleep(0.03 + min(time.monotonic() - asked, 0.5) / 2)
    return None


def wait_for(condition, what):
    result = poll(condition, PATIENCE_SECONDS)
    assert result, f"gave up waiting for {what}"
    return result


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], check=True, capture_output=True,
                          text=True).stdout


def clipboard(kind):
    return subprocess.run(["xclip", "-o", "-selection", "clipboard", "-t", kind],
                          capture_output=True, timeout=60).stdout


def box_of(widget):
    return widget.box()


def is_toplevel(window_id):
    """Tooltips and menus are windows too, and have the application's title."""
    with contextlib.closing(display.Display()) as connection, contextlib.suppress(BadWindow):
        window = connection.create_resource_object("window", window_id)
        return not window.get_attributes().override_redirect
    return False


class Window:
    def __init__(self, program, home, *arguments, **environment):
        self._kinds = {}
        self._has_confirmed = False
        self._log_folder = tempfile.TemporaryDirectory()
        self.log = Path(self._log_folder.name) / "memscope.log"
        folders = {f"XDG_{kind}_HOME": str(home / kind.lower())
                   for kind in ("CONFIG", "DATA", "CACHE")}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [program, *map(str, arguments)], stderr=log, cwd=home,
                env={**os.environ, **folders, "HOME": str(home), "GDK_BACKEND": "x11",
                     "GSK_RENDERER": "cairo", "GSETTINGS_BACKEND": "keyfile",
                     "GDK_DEBUG": "gl-disable", "ADW_DISABLE_PORTAL": "1", **environment})
        self.application = wait_for(self._find_application, "the window")
        wait_for(lambda: any(self._role(widget).endswith("button") for widget in self.widgets()),
                 "the header bar")
        self.focus("Memscope")

    def _find_application(self):
        assert self.process.poll() is None, self.log.read_text()
        return find_application(self.process.pid)

    def _walk(self, node, depth=math.inf):
        for child in node.children():
            if self._is_hidden(child):
                continue
            yield child
            if self._role(child) not in CLOSED_ROLES and depth > 1:
                yield from self._walk(child, depth - 1)

    def _kind(self, node):
        """The role, and whether there is a place on the screen. Neither ever changes."""
        if node.path not in self._kinds:
            self._kinds[node.path] = node.role, node.has_place()
        return self._kinds[node.path]

    def _role(self, node):
        return self._kind(node)[0]

    def _is_hidden(self, node):
        if not self._kind(node)[1]:
            return False
        box = box_of(node)
        return box.width <= 0 or box.height <= 0

    def widgets(self, depth=math.inf):
        assert self.process.poll() is None, self.log.read_text()
        return self._walk(self.application, depth)

    def names(self, role=None):
        return wait_for(lambda: [[widget.name for widget in self.widgets()
                                  if role in (None, self._role(widget))]], "the widgets")[0]

    def find(self, name, role=None, whole=True):
        def matches(said):
            # GTK 4.8 says some labels twice.
            return said in (name, f"{name} {name}", f"_{name} {name}") if whole else name in said

        def search():
            for widget in self.widgets():
                if role in (None, self._role(widget)) and matches(widget.name):
                    return [widget]
            return None
        return wait_for(search, f"“{name}”")[0]

    def see(self, text):
        return self.find(text, whole=False).name

    def see_toast(self, text):
        """A search of the whole window can take longer than a toast stays."""
        wait_for(lambda: any(text in widget.name for widget in self.widgets(TOAST_DEPTH)),
                 f"the toast “{text}”")

    def press(self, name, role="push button"):
        self.find(name, role).activate()

    def find_tab(self, name):
        """Unfolds the further tests if it is not among the six places."""
        if name not in PLACES and self.names("page tab list") == ["Pages"]:
            self.press("More Tests", role=None)

        def search():
            return [tab for tabs in self.widgets() if self._role(tabs) == "page tab list"
                    for tab in tabs.children()
                    if self._role(tab) == "page tab" and tab.name == name]
        return wait_for(search, f"the page “{name}”")[0]

    def shows_page(self, name):
        return self.find_tab(name).has_state("selected")

    def open_page(self, name, stays_open=True):
        """In a small window, the sidebar closes over the choice."""
        self.find_tab(name).activate()
        wait_for(lambda: self.shows_page(name) if stays_open else not self.names("page tab list"),
                 f"the page “{name}” to open")

    def run_when_ready(self):
        wait_for(lambda: self.is_enabled("Run"), "Run")
        self.press("Run")

    def wait_for_points(self):
        wait_for(lambda: not self.see("Running · ").endswith(" 0 points"), "points")

    def table_cells(self):
        if "Values" not in self.names():
            self.press("Table", role=None)
        return wait_for(lambda: [[cell.name for cell in self.find("Values").descendants()
                                  if self._role(cell) == "label"]], "the cells")[0]

    def is_enabled(self, name, role="push button"):
        return self.find(name, role).has_state("sensitive")

    def _entry(self, name):
        def search():
            return next(([widget] for widget in self.widgets()
                         if self._role(widget) in ("text", "entry") and widget.name == name), None)
        return wait_for(search, f"“{name}”")[0]

    def type_into(self, name, text):
        self._entry(name).set_text(text)

    def text_of(self, name):
        return self._entry(name).text

    def _find_window_id(self, title):
        found = subprocess.run(["xdotool", "search", "--onlyvisible", "--name", f"^{title}$"],
                               capture_output=True, text=True).stdout.split()
        return next((window for window in map(int, reversed(found)) if is_toplevel(window)), None)

    def _window_id(self, title):
        return wait_for(lambda: self._find_window_id(title), f"the window “{title}”")

    def focus(self, title):
        self.front = self._window_id(title)
        xdotool("windowfocus", "--sync", self.front)

    def point_at(self, widget, across=0.5, down=0.5):
        box = box_of(widget)
        xdotool("mousemove", "--window", self.front, int(box.x + box.width * across),
                int(box.y + box.height * down))

    def click(self, name, role=None):
        self.point_at(self.find(name, role))
        xdotool("click", 1)

    def shows_choice(self, row, title):
        return title in [child.name for child in self._walk(self.find(row, "combo box"))]

    def choose(self, row, index, title):
        """A combo row has no action, so its list is worked by keys, again if they came early."""
        box = self.find(row, "combo box")

        def is_open():
            return sum(self._role(child) == "list item" for child in self._walk(box)) > 1

        def attempt():
            if not is_open():
                self.click(row, "combo box")
            if not poll(is_open, 3):
                return False
            xdotool("key", "Home", *["Down"] * index, "Return")
            return poll(lambda: not is_open(), 3) and self.shows_choice(row, title)
        wait_for(attempt, f"“{title}” in “{row}”")

    def count_results(self):
        return self.names("push button").count("Result Menu")

    def pick_from_menu(self, item):
        """By its first letter, as a menu item has no action."""
        self.find(item, "menu item", whole=False)
        xdotool("key", item[0].lower())
        wait_for(lambda: not self.names("menu item"), "the menu to close")

    def act_on_result(self, item):
        """From the menu of the first row in Results."""
        self.press("Result Menu")
        self.pick_from_menu(item)

    def name_saved_run(self, name, comment):
        self.open_page("Results")
        self.act_on_result("Name and Comment")
        self.type_into("Name", name)
        self.type_into("Comment", comment)
        self.press("Save")
        self.see(comment)

    def tick(self, title):
        """In a list of saved results. A check box has no action."""
        self.point_at(self.find(f"{title}, ", "check box", whole=False))
        xdotool("click", 1)

    def pick_results(self, dialog, verb, *titles):
        self.focus(dialog)
        for title in titles:
            self.tick(title)
        wait_for(lambda: self.is_enabled(verb), "a tick")
        self.press(verb)
        wait_for(lambda: not self._find_window_id(dialog), f"“{dialog}” to close")

    def add_curves(self, *titles):
        self.focus("Memscope")
        self.click("Add Curves")
        self.find("Results…", "menu item", whole=False)
        xdotool("key", "r")
        self.pick_results("Add Curves", "Add to Plot", *titles)
        self.focus("Memscope")

    def resize(self, width, height):
        xdotool("windowsize", self._window_id("Memscope"), width, height)

    def title(self):
        """Of the page, in a window so small that the header bar has the first label."""
        return next(widget.name for widget in self.widgets()
                    if self._role(widget) == "label" and self._role(widget.parent) != "push button")

    def width(self):
        return box_of(self.find("Memscope", "frame")).width

    def height(self):
        return box_of(self.find("Memscope", "frame")).height

    def save_as(self, path):
        self.focus("Save")
        self.type_into("Name:", str(path))
        wait_for(lambda: self.is_enabled("Save"), "Save")
        self.press("Save")

    def pick_path(self, title, path):
        """In the dialog for opening a file or a folder."""
        self.focus(title)
        xdotool("key", "ctrl+l")
        xdotool("type", path)

        def is_answered():
            xdotool("key", "Return")
            return poll(lambda: not self._find_window_id(title), 3)
        wait_for(is_answered, f"“{title}” to close")

    def read_pixels(self, widget):
        """The words that are drawn in a widget, for what has no accessible name."""
        box = box_of(widget)
        area = f"{box.width}x{box.height}+{box.x}+{box.y}"
        shot = subprocess.check_output(["import", "-window", str(self.front), "-crop", area,
                                        "ppm:-"])
        picture = subprocess.check_output(
            ["convert", "-", "-colorspace", "gray", "-resize", "250%", "-depth", "8", "pgm:-"],
            input=shot)
        return subprocess.run(["tesseract", "-", "-", "--psm", "11"], input=picture, check=True,
                              capture_output=True,
                              env={**os.environ, "OMP_THREAD_LIMIT": "1"}).stdout.decode()

    def screenshot(self, path):
        time.sleep(0.5)
        subprocess.run(["import", "-window", "root", "-trim", "+repage", path], check=True)

    def _exit_once_confirmed(self):
        if self.process.poll() is not None:
            return [self.process.returncode]
        # GTK leaks a question about a window that has just gone, so ask only while a dialog waits.
        if not self._has_confirmed and self._count_windows() > 1:
            for widget in self._walk(self.application):
                if self._role(widget) == "push button" and "Stop and Close" in widget.name:
                    self._has_confirmed = widget.activate()
                    break
        return None

    def _count_windows(self):
        found = subprocess.run(["xdotool", "search", "--onlyvisible", "--pid",
                                str(self.process.pid)], capture_output=True, text=True)
        return len(found.stdout.split())

    def close(self, apart_from=None):
        """Asks as a window manager would, and expects a clean exit with nothing logged."""
        connection = display.Display()
        window = connection.create_resource_object("window", self._window_id("Memscope"))
        window.send_event(ClientMessage(
            window=window, client_type=connection.intern_atom("WM_PROTOCOLS"),
            data=(32, [connection.intern_atom("WM_DELETE_WINDOW"), X.CurrentTime, 0, 0, 0])))
        connection.sync()
        connection.close()
        code = wait_for(self._exit_once_confirmed, "the exit")[0]
        complaints = [line for line in self.log.read_text().splitlines()
                      if any(word in line for word in ("WARNING", "CRITICAL", "ERROR"))
                      and not (apart_from and apart_from in line)]
        assert (code, complaints) == (0, []), self.log.read_text()
