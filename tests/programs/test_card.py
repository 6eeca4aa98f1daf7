"""The card: what it says, in which order, and what it never says."""
import json
import re

import pytest

import firmware
import made_up
from processes import output_of

MODULE = {"size": 16 << 30, "type": "DDR5", "speed": 4800, "maker": "Acme", "part": "K-6000"}
ONE_CHANNEL = {"code": "one-channel", "severity": "warning", "text": "One channel."}


def desktop(label="", gpus=1, name="check"):
    runs = made_up.checkup(gpus)
    for run in runs:
        run["suite"].update(name=name, label=label)
        run["machine"].update(mainboard="Acme B650", memory_channels=1,
                              modules=[{**MODULE, "slot": slot} for slot in ("A1", "A2")])
    runs[0]["findings"] = [ONE_CHANNEL]
    return runs


def picture_words(path):
    return " ".join(output_of("pdftotext", "-raw", path, "-").split())


def size_of(path):
    return tuple(map(int, output_of("identify", "-format", "%w %h", path).split()))


@pytest.fixture
def forms(cli, tmp_path):
    """A command's card as text, as a picture's words, as Markdown and as HTML."""
    def make(command, *more, code=0, endings=("pdf", "md", "html")):
        text = cli(command, "--card", *more, *(f"--output=card.{ending}" for ending in endings),
                   code=code).stdout
        return [text, *(picture_words(tmp_path / "card.pdf") if ending == "pdf" else
                        (tmp_path / f"card.{ending}").read_text() for ending in endings)]
    return make


def test_every_form_says_the_same_in_one_order(forms, tmp_path):
    texts = forms("show", made_up.save(tmp_path / "a.json", desktop("New build")))
    order = ("New build", "holds your memory back", "57.6 of 64 GiB", "one channel", "Example 16",
             "Acme B650", "2 × 16 GiB DDR5 Acme K-6000", "4800 MT/s, 1 channel", "Card, 16 GiB",
             "90 ±4 ns", "120 ±5 GB/s", "350 ±12 ns", "14.4 of 16 GiB, for 20 s", "2026-01-0")
    for text in texts:
        assert re.search(".*".join(map(re.escape, order)), text, re.S), text
    assert len(texts[0].splitlines()) <= 16


def test_it_holds_nothing_private(forms, tmp_path):
    runs = desktop(gpus=2, name="secret-suite")
    for run in runs:
        run.update(comment="secret comment")
        run["suite"].update(note="secret note")
    failed = made_up.pick(runs, "gpu-errors", 1)
    failed["errors"]["verdict"] = "not-tested"
    failed.update(status="failed", notes=[
        {"code": "failed", "text": "The driver “/home/secret/secret.icd” crashed"}])
    for text in forms("show", made_up.save(tmp_path / "secret.json", runs)):
        assert "GPU 1" in text and "secret" not in text and "0000:" not in text
        assert not any(run["id"] in text or run["suite"]["id"] in text for run in runs)


def test_the_gauges_of_a_gpu_have_no_address(forms, tmp_path):
    for text in forms("show", made_up.save(tmp_path / "a.json", [made_up.error_test(gpu=0)])):
        assert "GPU 0 (Card)" in text and "40 GB/s" in text and "0000:" not in text


def test_another_tools_result_is_not_named_after_its_file(forms, tmp_path):
    (tmp_path / "secret.csv").write_text("size (KiB),latency (ns)\n4,1.1\n64,3.2\n4096,14\n")
    for text in forms("show secret.csv"):
        assert "Another tool" in text and "secret" not in text


@pytest.mark.parametrize("command,code,words", [
    ("show", 0, "No. 2"), ("table", 0, "No. 2"), ("compare", 1, "RAM latency rose")])
def test_several_results_give_one_table_without_their_files(forms, tmp_path, command, code, words):
    slow = made_up.overview()
    made_up.scale(slow[0]["series"][0], 2, above=32 << 20)
    files = [made_up.save(tmp_path / f"secret-{index}.json", runs)
             for index, runs in enumerate((made_up.overview(), slow))]
    for text in forms(command, *files, code=code):
        assert words in text and "180" in text and "secret" not in text


def test_a_long_table_keeps_the_rows_with_news(forms, tmp_path):
    for index in range(15):
        runs = made_up.checkup()
        runs[-1]["errors"].update({"verdict": "errors", "bad_bits": 3} if index == 14 else {})
        made_up.save(tmp_path / f"nodes/secret-{index:02}.json", runs)
    table = forms("show", *sorted(tmp_path.glob("nodes/*")))[0]
    assert re.search(r"No\. 11 .*\nNo\. 15 +memory errors.*\nand 3 more\n", table)
    for text in forms("fleet nodes --all", code=1, endings=("md", "html")):
        assert "errors 1" in text and "No. 1" in text and "secret" not in text


def test_two_curves_are_compared_by_their_levels_alone(cli, tmp_path):
    files = [made_up.save(tmp_path / f"{name}.json", made_up.grid_runs(0)[:1]) for name in "ab"]
    text = cli("compare --card", *files).stdout
    assert re.findall(r"^ *(L\d|RAM|.*iB) ", text, re.M) == ["L1", "L2", "L3", "RAM"]


def test_like_gpus_give_the_figures_of_the_slowest(cli, tmp_path):
    runs = made_up.checkup(8)
    made_up.scale(made_up.pick(runs, "gpu-bandwidth", 5)["series"][0], 0.5)
    made_up.scale(made_up.pick(runs, "gpu-latency", 2)["series"][0], 2)
    text = cli("show --card", made_up.save(tmp_path / "a.json", runs)).stdout
    assert re.search(r"slowest of 8 × Card: Latency 700 .* Read 450 ", text)
    assert "8 GPUs tested" in text and len(text.splitlines()) <= 16


@pytest.mark.parametrize("name,is_card", [("check", True), ("trial", True), ("overview", False)])
def test_the_default_picture(cli, tmp_path, name, is_card):
    def draws_card(flags):
        cli(f"show a.json -o a.pdf {flags}")
        words = picture_words(tmp_path / "a.pdf")
        assert ("Acme B650" in words) != ("KiB" in words)
        return "Acme B650" in words
    made_up.save(tmp_path / "a.json", desktop(name=name))
    assert draws_card("") == is_card
    assert draws_card("--card") and draws_card("--chart card") and not draws_card("--chart curves")


def test_data_stays_whole(cli, tmp_path):
    made_up.save(tmp_path / "a.json", desktop())
    assert cli.json("show a.json --card -o b.json") == cli.json("show a.json")
    assert json.loads((tmp_path / "b.json").read_text()) == cli.json("show a.json")


def test_it_is_as_tall_as_it_needs_unless_a_size_is_asked_for(cli, tmp_path):
    def draw(runs, flags=""):
        cli(f"show -o a.png {flags}", made_up.save(tmp_path / "a.json", runs))
        return size_of(tmp_path / "a.png")
    short, tall = draw(desktop(gpus=0)), draw(desktop())
    assert short[0] == tall[0] == 1600 and short[1] < tall[1] < 2000
    assert draw(desktop("Long " * 5000))[1] < tall[1] + 100
    assert draw(desktop(), "--picture-size 1600x900") == (1600, 900)
    assert draw(desktop(), "--picture-size 320x2000 --dark") == (320, 2000)
    assert float(output_of("identify", "-format", "%[fx:mean]", tmp_path / "a.png")) < 0.3


def test_picture_options_apply(cli, tmp_path):
    cli("show -o a.pdf --title Mine --machine Desk --no-footer",
        made_up.save(tmp_path / "a.json", desktop()))
    words = picture_words(tmp_path / "a.pdf")
    assert words.startswith("Mine") and "Desk" in words
    assert not any(gone in words for gone in ("Check-up", "Example 16", "Memscope"))


def test_every_recorded_result_has_a_card(cli, fixtures):
    results = sorted(fixtures.glob("releases/*/results/*.json"))
    assert len(results) > 30
    for result in results:
        text = cli("show --card -o a.svg", result).stdout
        assert "Processor: " in text and len(text.splitlines()) <= 18, result


def test_a_measurement_ends_in_its_card(cli):
    text = cli("run ram-errors --size 4M --duration 1s --card --label Mine").stdout
    assert "Mine" in text and "Errors 0" in text and "Checks by pattern" not in text


@pytest.mark.parametrize("vendor,name,mainboard", [
    ("ASUSTeK COMPUTER INC.", "PRIME B650-PLUS", "ASUS PRIME B650-PLUS"),
    ("Gigabyte Technology Co., Ltd.", "X570 AORUS ELITE ", "Gigabyte X570 AORUS ELITE"),
    ("Dell Inc.", "0K240Y", "Dell 0K240Y"),
    ("Intel Corporation", "Intel NUC7", "Intel NUC7"),
    ("To be filled by O.E.M.", "X99-F8", "X99-F8"),
    ("Acme", "Default string", None),
    ("Acme", "Type2 - Board Product Name1", None),
    ("", "", None)])
def test_the_mainboard_is_named_as_people_do(cli, tmp_path, vendor, name, mainboard):
    files = {"board_vendor": vendor, "board_name": name, "board_serial": "SECRET",
             "board_asset_tag": "SECRET", "product_uuid": "SECRET"}
    replayed = firmware.replay(firmware.memory_table(firmware.pair()), tmp_path, {
        f"sys/class/dmi/id/{key}": f"{value}\n" for key, value in files.items()})
    run = cli.measure("cpu-latency --sizes 16K --repeats 1", **replayed)
    assert run["machine"].get("mainboard") == mainboard and "SECRET" not in json.dumps(run)


def test_a_comparisons_card_leads_with_its_gravest_change(cli):
    slower = made_up.checkup(1)
    made_up.scale(made_up.pick(slower, "transfer")["series"][0], 0.1)
    for name, runs in ("a", made_up.checkup(1)), ("b", made_up.checkup(1)), ("c", slower):
        made_up.save(cli.folder / f"{name}.json", runs)
    lines = cli("compare a.json b.json c.json --card", code=1).stdout.splitlines()
    assert "fell 90%" in lines[1] and any("-90% worse" in line for line in lines[2:])


@pytest.mark.parametrize("command, code", [("show", 0), ("table", 0), ("compare", 1)])
def test_an_imports_file_name_stays_off_the_card(cli, command, code):
    for name, factor in ("secret-a", 1), ("secret-b", 2):
        (cli.folder / f"{name}.csv").write_text("Size (KiB),Latency (ns)\n" + "".join(
            f"{1 << power},{factor * (1 if power < 6 else 4 if power < 11 else 90)}\n"
            for power in range(1, 21)))
    card = cli(f"{command} secret-a.csv secret-b.csv --card", code=code).stdout
    assert "Latency" in card and "secret" not in card
