"""The source keeps to the layout in docs/development.md."""
import re

import pytest

ENGINE = ("base model machine sensors curves formats run cpu gpu memtest benchmarks suites assess "
          "compare history report")
WINDOW = "models widgets dialogs pages app"
ORDER = ["kernels", *(f"engine/{name}" for name in ENGINE.split()), "plot", "export", "cli",
         *(f"ui/{name}" for name in WINDOW.split())]

# Each may appear only in these folders.
CONFINED = {
    "GLib": (r"<(glib|gio)\b|\bg_[a-z]+\(", ("engine/", "plot/", "export/", "cli/", "ui/")),
    "GTK": (r"<(gtk/|adwaita)", ("ui/",)),
    "cairo": (r"\bcairo_|<pango", ("plot/", "export/", "ui/")),
    "the command line": (r'#include "cli/', ("cli/",)),
    "OpenCL": (r"<CL/|\b(cl_[a-z]|CL_[A-Z]|MS_CL\b|cl[A-Z]\w+\()", ("engine/gpu/opencl/",)),
    "Vulkan": (r"<vulkan/|\b(Vk[A-Z]|VK_[A-Z]|MS_VK\b|ms_vk\b)", ("engine/gpu/vulkan/",)),
    "the table of tests": (r'#include "engine/benchmarks/',
                           ("engine/benchmarks/", "cli/main.c", "ui/app/main.c")),
}


@pytest.fixture(scope="module")
def sources(root):
    """The text of each C file without its comments, by its path below src."""
    return {str(path.relative_to(root / "src")): re.sub(r"/\*.*?\*/", "", path.read_text(), 0, re.S)
            for path in root.glob("src/**/*.[ch]")}


def rank(path):
    ranks = [index for index, folder in enumerate(ORDER) if path.startswith(folder + "/")]
    assert ranks, f"{path} is in no folder of the layout"
    return ranks[0]


def test_a_folder_includes_only_those_above_it(sources):
    includes = [(path, header) for path, text in sources.items()
                for header in re.findall(r'#include "(.+)"', text) if header in sources]
    assert {rank(path) for path, _ in includes} == set(range(len(ORDER)))
    assert [pair for pair in includes if rank(pair[1]) > rank(pair[0])] == []


def test_includes_name_their_folders(sources):
    """A relative path would get past the test above."""
    generated = re.compile(r"config\.h|.*-sources\.h")
    assert [(path, header) for path, text in sources.items()
            for header in re.findall(r'#include "(.+\.h)"', text)
            if header not in sources and not generated.fullmatch(header)] == []


@pytest.mark.parametrize("what", CONFINED)
def test_it_stays_in_its_folders(sources, what):
    pattern, folders = CONFINED[what]
    users = [path for path, text in sources.items() if re.search(pattern, text)]
    assert users and [path for path in users if not path.startswith(folders)] == []


VIEWS = ("engine/report/", "plot/", "export/", "cli/", "ui/")

# What a view would have to touch to judge a result for itself, and the files that may, with why.
EVIDENCE = {
    "a test's raw verdict": (r"\bMS_VERDICT_|errors->(verdict|bad_bits)\b|ms_run_found_errors",
                             {"export/comparison-data.c": "writes it as data",
                              "export/sparing.c": "keeps a file from an empty run"}),
    "a finding's severity": (r"\bMS_SEVERITY_|->severity\b|ms_remark_(tone|state)\(", {}),
    "a run's own remarks": (r"run\w*\)?->(notes|findings)\b|ms_run_find_remark",
                            {"ui/app/opening.c": "offers to read a table anew"}),
    "a particular code": (r"\bMS_(NOTE|FINDING|OUTCOME)_",
                          {"ui/app/opening.c": "offers to read a table anew"}),
    "the rules for one run": (r'engine/assess/verdict\.h', {}),
    "a failure": (r"\bMS_STATUS_FAILED\b", {"cli/measure.c": "saves no run that never began"}),
    "the end of a sentence": (r"""str(r?str|r?chr|cspn)\([^;()]*["']; ?["']\)""", {}),
}


@pytest.mark.parametrize("what", EVIDENCE)
def test_views_decide_nothing(sources, what):
    """They show states, tones and figures as an assessment or a comparison gives them."""
    pattern, allowed = EVIDENCE[what]
    assert [path for path, text in sources.items()
            if path.startswith(VIEWS) and re.search(pattern, text) and path not in allowed] == []


def test_no_array_is_forged_on_the_stack(sources):
    forgery = re.compile(r"\(GPtrArray\) ?\{|GPtrArray \w+ = \{")
    assert [path for path, text in sources.items() if forgery.search(text)] == []


def test_no_type_is_defined_twice(sources):
    names = [name for text in sources.values() for name in re.findall(r"^\} (Ms\w+);", text, re.M)]
    assert len(names) > 100 and [name for name in names if names.count(name) > 1] == []


def test_every_code_is_declared_and_documented(root, sources):
    codes = re.findall(r"^    MS_(?:NOTE|FINDING|OUTCOME)_(\w+),", sources["engine/model/codes.h"],
                       re.M)
    rows = re.findall(r'\[MS_[A-Z]+_(\w+)\] =\s*\{\w+\("([\w-]+)"\)',
                      sources["engine/model/codes.c"])
    assert len(codes) > 50 and rows == [(code, code.lower().replace("_", "-")) for code in codes]
    manual = (root / "docs/file-format.md").read_text()
    assert [name for _, name in rows if f"`{name}`" not in manual] == []


def test_only_its_own_file_and_suites_know_a_tests_id(cli, sources):
    for test in cli.json("list")["tests"]:
        knowers = [path for path, text in sources.items()
                   if f'"{test["id"]}"' in text
                   and not path.startswith(("engine/suites/", "engine/formats/upgrade.c"))]
        assert knowers == [f"engine/benchmarks/{test['id']}.c"]
