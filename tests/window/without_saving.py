"""Steps of a user who cannot write to their home. test_rough_handling.py runs them."""
import tempfile
from pathlib import Path

from desktop import Window, wait_for, xdotool

RUNS = 26

window = Window(Path("memscope").resolve(), Path.home(), GSETTINGS_BACKEND="memory")
window.open_page("CPU latency")
window.type_into("Sizes", "16K")
window.choose("Effort", 1, "Quick")
window.press("Run")
assert "Permission denied" in window.see("export it to keep it")
window.press("OK")
wait_for(lambda: not window.names("dialog"), "the dismissal")

# The dialog does not come back, and no run that is only here leaves the plot.
window.focus("Memscope")
xdotool("key", *["ctrl+r"] * (RUNS - 1))
wait_for(lambda: window.see("Plot of").count(";") == RUNS - 1, "every run")
window.find("Run", "push button")
assert not window.names("dialog")

with tempfile.TemporaryDirectory() as folder:
    window.press("Export…")
    window.press("Save As…")
    window.save_as(f"{folder}/kept.json")
    window.see_toast("Saved “kept.json”")
    assert Path(folder, "kept.json").read_text().count('"cpu-latency"') == RUNS
window.close(apart_from="recently used")  # GTK's own complaint about its file chooser's list
