"""A short libFuzzer run on the readers of files, and on the decoder of EEPROMs."""
import os
import subprocess

import pytest

from eeproms import ddr4, ddr5
from processes import output_of
from test_import import LAYOUTS
from test_other_tools import OUTPUTS

SECONDS = os.environ.get("MEMSCOPE_FUZZ_SECONDS", "20")


def fuzz(root, target, corpus, *more):
    build = root / "build/fuzz"
    if not (build / "build.ninja").exists():
        output_of("meson", "setup", build, root, "-Dtests=true", "-Dgui=false", "-Doptimization=1",
                  "-Db_sanitize=address,undefined", "-Db_lundef=false",
                  "-Dc_args=-fsanitize=fuzzer-no-link -fno-sanitize-recover=all",
                  env={**os.environ, "CC": "clang"})
    output_of("ninja", "-C", build, f"tests/fuzz-{target}")
    result = subprocess.run(
        [build / f"tests/fuzz-{target}", f"-max_total_time={SECONDS}", "-seed=1", corpus, *more],
        cwd=corpus.parent, capture_output=True, env={**os.environ, "G_SLICE": "always-malloc"})
    assert result.returncode == 0, result.stderr.decode(errors="replace")[-4000:]


# One test, since two at once would share the build.
@pytest.mark.slow
def test_readers_and_the_eeprom_decoder_survive_fuzzing(root, cli, fixtures, tmp_path):
    corpus, dumps = tmp_path / "corpus", tmp_path / "dumps"
    corpus.mkdir()
    for name, text in LAYOUTS.items():
        (corpus / name).write_text(text)
    for name, (text, _) in OUTPUTS.items():
        (corpus / name).write_text(text)
    cli("show", fixtures / "v1-matrix.json", "-o", corpus / "own.csv")
    fuzz(root, "readers", corpus, fixtures, "-max_len=10000")

    dumps.mkdir()
    profile = (4000, 18, 22, 22, 42, 1.35)
    (dumps / "ddr4").write_bytes(ddr4(xmp=[profile] * 2))
    (dumps / "xmp").write_bytes(ddr5(xmp=[profile] * 3))
    (dumps / "expo").write_bytes(ddr5(xmp=[profile], expo=[profile] * 2))
    fuzz(root, "spd", dumps, "-max_len=1100", "-runs=200000")
