from desktop import wait_for, xdotool

TABS = ["Overview", "Latency", "Bandwidth", "Cores", "Transfers", "Errors", "History"]
CONTROLS = ("push button", "toggle button", "check box", "combo box", "text", "entry", "page tab")


def test_it_works_by_keyboard_and_asks_before_closing(open_window):
    window = open_window(tab=None)
    xdotool("key", "ctrl+Next")
    window.see("Shows how long one load takes")
    xdotool("key", "ctrl+r")
    window.wait_for_points()
    xdotool("key", "ctrl+w")
    window.see("Stop Measuring?")
    window.press("Cancel")
    wait_for(lambda: not window.names("dialog"), "the question to go")
    window.focus("Memscope")
    xdotool("key", "ctrl+period")
    window.find("Run", "push button")
    xdotool("key", "ctrl+question")
    window.see("Reset the zoom")
    window.focus("Keyboard Shortcuts")
    xdotool("key", "Escape")
    wait_for(lambda: "Reset the zoom" not in window.names(), "the list to go")
    window.close()


def test_controls_have_names_and_every_tab_fits_800_by_600(open_window, fixtures):
    window = open_window(fixtures / "v1-curves.json", fixtures / "v1-verdict.json",
                         ADW_DEBUG_HIGH_CONTRAST="1")
    window.resize(800, 600)
    for tab in TABS:
        window.open_tab(tab)
        assert [(widget.getRoleName(), widget.parent.name) for widget in window.widgets()
                if widget.getRoleName() in CONTROLS and widget.name[:3] in ("", "Gtk", "Adw")] == []
    wait_for(lambda: window.width() <= 800, "the window to shrink")
    window.close()


def test_german_fits_too(open_window, german, fixtures):
    window = open_window(fixtures / "v1-curves.json", **{**german, "LANGUAGE": "de"})
    window.resize(800, 600)
    window.see("Diagramm: CPU latency")
    window.find("Starten", "push button")
    wait_for(lambda: window.width() <= 800, "the window to shrink")
    window.close()
