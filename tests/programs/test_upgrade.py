"""The runs of earlier releases gain on loading what today's would have recorded."""
import json

import pytest


@pytest.fixture
def old(fixtures):
    return lambda name: json.loads((fixtures / f"releases/0.2.0/results/{name}.json").read_text())


@pytest.fixture
def load(cli, tmp_path):
    def runs(result):
        (tmp_path / "old.json").write_text(json.dumps(result))
        return cli.json("show", tmp_path / "old.json")["runs"]
    return runs


def keys_of(run):
    return [series.get("key") for series in run["series"]]


def test_a_transfers_series_get_their_keys_in_any_language(old, load):
    result = old("transfer")
    for number, series in enumerate(result["runs"][0]["series"]):
        series["label"] = f"Courbe {number}"
    assert keys_of(load(result)[0]) == ["to-device", "to-host", "on-device", "both-ways"]


def test_a_transfer_of_one_direction_on_two_devices(old, load):
    result = old("transfer")
    result["runs"][0]["options"]["direction"] = "to-host"
    del result["runs"][0]["series"][3]
    run, = load(result)
    assert keys_of(run) == ["0/to-host", "1/to-host", "total/to-host"]


def test_an_overview_gets_its_suite(old, load):
    result = old("overview")
    assert {(run["suite"]["id"], run["suite"]["name"], run["suite"]["part"])
            for run in load(result)} == {(result["runs"][0]["id"], "overview", "overview")}
    result["runs"][0]["options"]["repeats"] = 5
    assert not any("suite" in run for run in load(result))


@pytest.mark.parametrize("reason, code", [
    ("The OpenCL driver “a.icd” crashed (Aborted) while listing its devices; update or remove it",
     "broken-driver"),
    ("Der Vulkan-Treiber »a« hat nicht binnen 9 s geantwortet, während er seine Geräte auflistete",
     "broken-driver"),
    ("No GPU", None)])
def test_a_skip_tells_of_a_broken_driver(old, load, reason, code):
    result = old("cpu-latency")
    result["runs"][0].update(app_version="0.3.0", suite={
        "id": "1", "name": "check", "skipped": [{"test": "gpu-errors", "reason": reason}]})
    assert load(result)[0]["suite"]["skipped"][0].get("code") == code


@pytest.mark.parametrize("code, text, count", [
    ("corrected-errors", "The RAM’s error correction repaired 12 errors during the test (mc0: 12). "
     "The GPU’s error correction repaired 1 error during the test.", 13),
    ("corrected-errors", "Die Fehlerkorrektur der GPU hat während des Tests 7 Fehler behoben.", 7),
    ("uncorrected-errors", "The RAM had an error during the test that its error correction could "
     "not repair.", 1)])
def test_ecc_findings_get_their_counts(old, load, code, text, count):
    result = old("gpu-errors")
    result["runs"][0].update(app_version="0.3.0",
                             findings=[{"code": code, "severity": "warning", "text": text}])
    assert load(result)[0]["findings"][0]["count"] == count


@pytest.mark.parametrize("test, text, codes", [
    ("ram-errors", "The worker process crashed (Bus error). A crash here can", ["bus-error"]),
    ("ram-errors", "Der Arbeitsprozess ist abgestürzt (Bus-Zugriffsfehler).", ["bus-error"]),
    ("ram-errors", "The worker process crashed (Aborted). A crash here can itself be a memory "
     "error: a bus error is how one shows", []),
    ("transfer", "1 MiB of data arrived changed; check the card’s seating", ["corrupted-copy"]),
    ("round-trip", "1 MiB Daten kamen verändert an; prüfen Sie Sitz", ["corrupted-copy"])])
def test_a_failure_that_lost_data_gets_its_finding(old, load, test, text, codes):
    result = old("transfer")
    result["runs"][0].update(test=test, app_version="0.3.0", status="failed", series=[],
                             notes=[{"code": "failed", "text": text}])
    assert [finding["code"] for finding in load(result)[0].get("findings", [])] == codes
