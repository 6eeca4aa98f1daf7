import pytest

from desktop import Window


@pytest.fixture
def open_window(build, tmp_path):
    """Every window of a test has the same home, as after a restart."""
    windows = []

    def start(*arguments, tab="Latency", **environment):
        windows.append(Window(build / "src/memscope", tmp_path, *arguments, **environment))
        if tab and not arguments:
            windows[-1].open_tab(tab)
        return windows[-1]
    yield start
    for window in windows:
        window.process.kill()
        window.process.wait()
