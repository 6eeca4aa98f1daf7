"""What a user gets from an installation: programs, desktop files, manual and translations."""
import os
import re
import shlex
import shutil
import subprocess

import pytest

from processes import output_of
from releases import APP

# One process takes all of these, so that the tree is built once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("packaging")]


@pytest.fixture(scope="module")
def installed(root, tmp_path_factory):
    """Installed from a `meson dist` tarball of this tree, first without the window, then with."""
    folder = tmp_path_factory.mktemp("install")
    clone = shutil.copytree(root, folder / "clone", ignore=shutil.ignore_patterns(".*", "build"))
    for words in ("init", "add .", "-c user.name=test -c user.email=test@invalid commit -m all"):
        output_of("git", *words.split(), cwd=clone)
    output_of("meson", "setup", "out", cwd=clone)
    output_of("meson", "dist", "-C", "out", "--no-tests", cwd=clone)
    shutil.unpack_archive(next(clone.glob("out/meson-dist/*.tar.xz")), folder / "unpacked")
    source = next((folder / "unpacked").iterdir())
    output_of("meson", "setup", "out", "--buildtype=plain", "-Dgui=false",
              f"--prefix={folder}/no window", cwd=source)
    output_of("meson", "install", "-C", "out", cwd=source)
    output_of("meson", "configure", "out", "-Dgui=true", f"--prefix={folder}/first place",
              cwd=source)
    output_of("meson", "install", "-C", "out", cwd=source)
    shutil.rmtree(clone)
    shutil.rmtree(folder / "unpacked")
    return folder


@pytest.fixture(scope="module")
def prefix(installed):
    """The whole installation, moved, with its sources gone."""
    return (installed / "first place").rename(installed / "elsewhere")


def test_the_installed_command_line_finds_its_worker_and_translations(prefix, german):
    text = output_of(prefix / "bin/memscope-cli", "run", "gpu-latency", "--sizes=16K",
                     "--repeats=2", cwd="/", env={**os.environ, **german, "LANGUAGE": "de"})
    assert "Größe" in text and "16 KiB" in text


def test_the_command_line_builds_alone(installed, prefix):
    assert os.listdir(installed / "no window/bin") == ["memscope-cli"]
    assert "gtk" not in output_of("ldd", installed / "no window/bin/memscope-cli")
    assert sorted(os.listdir(prefix / "bin")) == ["memscope", "memscope-cli"]


def test_the_menu_entry_names_the_program_where_it_was_installed(installed, prefix):
    entry = (prefix / f"share/applications/{APP}.desktop").read_text()
    assert shlex.split(re.search("^Exec=(.*)", entry, re.M)[1]) == [
        f"{installed}/first place/bin/memscope", "%F"]


def test_desktop_files_are_valid(prefix):
    share = prefix / "share"
    assert "error" not in output_of("desktop-file-validate", share / f"applications/{APP}.desktop")
    assert "Comment[de]" in (share / f"applications/{APP}.desktop").read_text()
    report = subprocess.run(["appstreamcli", "validate", "--no-net",
                             share / f"metainfo/{APP}.metainfo.xml"],
                            capture_output=True, text=True)
    assert "Validation" in report.stdout
    # The project has no home page.
    assert [line for line in report.stdout.splitlines()
            if re.match("[EW]:", line) and "url-homepage-missing" not in line] == []
    output_of("xmllint", "--noout", share / f"icons/hicolor/scalable/apps/{APP}.svg",
              share / f"icons/hicolor/symbolic/apps/{APP}-symbolic.svg")
    assert output_of("gsettings", "--schemadir", share / "glib-2.0/schemas", "get", APP,
                     "window-width", env={**os.environ, "GSETTINGS_BACKEND": "memory"}) == "1280\n"


def test_results_have_their_own_type_and_other_json_keeps_its(prefix, fixtures, tmp_path):
    def type_of(path):
        env = {**os.environ, "XDG_DATA_DIRS": f"{prefix}/share:/usr/share"}
        return output_of("gio", "info", "-a", "standard::content-type", path, env=env).split()[-1]
    (tmp_path / "other.json").write_text('{"name": "other"}')
    assert type_of(fixtures / "v1-curves.json") == "application/x-memscope+json"
    assert type_of(tmp_path / "other.json") == "application/json"


def test_the_manual_names_every_command_and_test(cli, prefix):
    page = subprocess.run(["man", "--warnings", "-l", prefix / "share/man/man1/memscope-cli.1"],
                          capture_output=True, text=True,
                          env={**cli.environment, "MANWIDTH": "400"})
    assert page.stderr == ""
    names = [*re.findall(r"^  (\w+)", cli("--help").stdout, re.M),
             *(test["id"] for test in cli.json("list")["tests"])]
    assert [name for name in names if name not in page.stdout] == []


@pytest.mark.parametrize("typed,offered", [
    ("ov", ["overview"]), ("run gpu-tl", ["gpu-tlb"]), ("run cpu-lat", ["cpu-latency"]),
    ("run cpu-fetch --pa", ["--pattern"]), ("run cpu-bandwidth --isa av", ["avx", "avx512"]),
    ("show --as l", ["latency"]), ("show a --only cpu-ban", ["cpu-bandwidth"]),
    ("show --chart-format s", ["svg"])])
def test_completion(cli, prefix, typed, offered):
    script = ('. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
              '_memscope_cli "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"')
    completion = prefix / "share/bash-completion/completions/memscope-cli"
    assert output_of("bash", "-c", script, completion,
                     cli.program, *typed.split(), env=cli.environment).split() == offered


def test_debian_packages_split_the_command_line_from_the_window(root, cli, tmp_path):
    """The script fails if lintian finds an error."""
    clone = shutil.copytree(root, tmp_path / "clone", ignore=shutil.ignore_patterns(".*", "build"))
    built = output_of(clone / "scripts/package", env={**os.environ, "DEB_BUILD_OPTIONS": "noopt"})
    window, alone = sorted(re.findall(r"^/.*\.deb$", built, re.M), key=lambda path: "-cli_" in path)
    assert cli("--version").stdout.endswith(" " + output_of("dpkg-deb", "-f", alone, "Version"))
    assert "gtk" not in output_of("dpkg-deb", "-f", alone, "Depends")
    assert "memscope-cli (= " in output_of("dpkg-deb", "-f", window, "Depends")
    for package in window, alone:
        output_of("dpkg-deb", "--extract", package, tmp_path / "root")
    assert "16 KiB" in output_of(tmp_path / "root/usr/bin/memscope-cli", "run", "gpu-latency",
                                 "--sizes=16K", "--repeats=2", env=cli.environment)
    assert (tmp_path / f"root/usr/share/applications/{APP}.desktop").exists()
