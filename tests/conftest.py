import json
import os
import platform
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("MEMSCOPE_BUILD", "build/test")

# The machine's GPU, heat and earlier errors must not change what the tests see.
os.environ["OCL_ICD_VENDORS"] = "/etc/OpenCL/vendors/pocl.icd"
os.environ.pop("OCL_ICD_FILENAMES", None)
os.environ["VK_DRIVER_FILES"] = os.environ["VK_ICD_FILENAMES"] = "/nonexistent.json"
os.environ.pop("RUSTICL_ENABLE", None)
os.environ["MEMSCOPE_IGNORE_UNUSABLE_GPUS"] = "1"
os.environ["MEMSCOPE_IGNORE_SENSORS"] = "1"
os.environ["POCL_CACHE_DIR"] = str(ROOT / "build/pocl-cache")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    cases = Counter()
    for item in items:
        if marker := item.get_closest_marker("mostly_slow"):
            if cases[item.function] % marker.args[0]:
                item.add_marker("slow")
            cases[item.function] += 1
    # Long tests start first, so that no core is left idle while the last of them ends.
    items.sort(key=lambda item: (not item.get_closest_marker("slow"),
                                 item.path.parent.name != "window"))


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


@pytest.fixture
def oclgrind(cli, tmp_path):
    """Runs a test on the simulator, and expects it to log no complaint."""
    def measure(words, **settings):
        log = tmp_path / "oclgrind.log"
        run = cli.measure(words, prefix=["oclgrind", "--data-races", "--check-api", "--log", log],
                          MEMSCOPE_DRIVER_TIMEOUT="600", **settings)
        assert run["machine"]["device"]["platform"] == "Oclgrind"
        assert log.read_text()[:2000] == ""
        return run
    return measure


@pytest.fixture
def faulty(tmp_path):
    """Gives the environment for a driver with a fault, alone or beside a healthy one."""
    def install(fault, beside_healthy=False):
        vendors = tmp_path / "vendors"
        vendors.mkdir(exist_ok=True)
        healthy = Path("/etc/OpenCL/vendors/pocl.icd").read_text().strip()
        (vendors / "faulty.icd").write_text(f"{BUILD}/tests/libfaulty-driver.so\n")
        if beside_healthy:
            (vendors / "pocl.icd").write_text(healthy)
        return {"OCL_ICD_VENDORS": str(vendors), "FAULT": fault, "FAULT_WRAPS": healthy}
    return install


def vulkan_drivers(*manifests):
    return dict.fromkeys(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"], ":".join(map(str, manifests)))


@pytest.fixture(scope="session")
def lavapipe():
    """The environment in which Mesa's software is the only Vulkan driver."""
    folder = Path("/usr/share/vulkan/icd.d")
    return vulkan_drivers(next(path for path in (folder / f"lvp_icd.{platform.machine()}.json",
                                                 folder / "lvp_icd.json") if path.exists()))


@pytest.fixture
def faulty_vulkan(lavapipe, tmp_path):
    """The same as `faulty`, for Vulkan."""
    def install(fault, beside_healthy=False, **more):
        healthy = lavapipe["VK_DRIVER_FILES"]
        manifest = json.loads(Path(healthy).read_text())
        library = manifest["ICD"]["library_path"]
        manifest["ICD"]["library_path"] = str(BUILD / "tests/libfaulty-vulkan.so")
        (tmp_path / "faulty.json").write_text(json.dumps(manifest))
        return {**vulkan_drivers(tmp_path / "faulty.json", *[healthy] * beside_healthy),
                "FAULT": fault, "FAULT_WRAPS_VULKAN": library, **more}
    return install


@pytest.fixture
def guest():
    """A user who is not root and cannot write to the home folder, with programs in reach."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "home").mkdir(mode=0o555)
        for file in ("memscope", "memscope-cli", "gschemas.compiled"):
            shutil.copy(BUILD / "src" / file, folder)
        as_nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
        yield SimpleNamespace(
            programs=folder, home=folder / "home", prefix=as_nobody if os.geteuid() == 0 else [],
            environment={"PATH": os.environ["PATH"], "HOME": str(folder / "home"),
                         "LC_ALL": "C.UTF-8", "OCL_ICD_VENDORS": os.environ["OCL_ICD_VENDORS"],
                         "MEMSCOPE_IGNORE_UNUSABLE_GPUS": "1",
                         **vulkan_drivers(os.environ["VK_DRIVER_FILES"])})


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "tests/fixtures"


@pytest.fixture(scope="session")
def samples():
    if "MEMSCOPE_SAMPLES_DIR" not in os.environ:
        pytest.skip("MEMSCOPE_SAMPLES_DIR does not name a folder of other tools' results")
    return Path(os.environ["MEMSCOPE_SAMPLES_DIR"])


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(scope="session")
def german(tmp_path_factory):
    """An environment whose decimal separator is a comma. Its words stay English."""
    folder = tmp_path_factory.mktemp("locale")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    environment = {"LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8", "LANGUAGE": "en"}
    assert subprocess.check_output(["locale", "decimal_point"], env=environment) == b",\n"
    return environment
