import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("MEMSCOPE_BUILD", "build/test")


class Cli:
    program = BUILD / "src/memscope-cli"

    def __init__(self, folder):
        self.folder = folder
        self.environment = {**os.environ, "LC_ALL": "C.UTF-8"}

    def start(self, words, *more, prefix=(), **environment):
        return subprocess.Popen(
            [*prefix, self.program, *words.split(), *map(str, more)], cwd=self.folder, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, env={**self.environment, **environment})

    def __call__(self, words, *more, code=0, **settings):
        process = self.start(words, *more, **settings)
        out, err = process.communicate(timeout=600)
        assert process.returncode == code, out + err
        assert "CRITICAL" not in err and "WARNING" not in err
        return subprocess.CompletedProcess(process.args, code, out, err)

    def json(self, words, *more, **settings):
        return json.loads(self(words, *more, "--format", "json", **settings).stdout)

    def measure(self, words, *more, **settings):
        return self.json("run " + words, *more, **settings)["runs"][0]


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(scope="session")
def german(tmp_path_factory):
    """An environment whose decimal separator is a comma."""
    folder = tmp_path_factory.mktemp("locale")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    environment = {"LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=environment) == b",\n"
    return environment
