"""The GPU tests on lavapipe, under the validation layers. Every launch checks its own output."""
import json

import pytest

ONCE = "--sizes 16K,32K --repeats 1"
SMALL = "gpu-errors --size 300003B --retention 10ms --seed 1"
VALIDATION = """
khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
khronos_validation.validate_sync = true
khronos_validation.report_flags = error,warn,info
"""


@pytest.fixture
def validated(cli, lavapipe, tmp_path):
    (tmp_path / "vk_layer_settings.txt").write_text(VALIDATION)

    def measure(words, code=0, **environment):
        result = cli(f"run {words} --api vulkan --verbose --format json", code=code,
                     VK_INSTANCE_LAYERS="VK_LAYER_KHRONOS_validation",
                     **{**lavapipe, **environment})
        assert "SYNCHRONIZATION_VALIDATION" in result.stderr
        assert "Validation Error" not in result.stderr and "Validation Warning" not in result.stderr
        run, = json.loads(result.stdout)["runs"]
        assert run["resolved"]["api"] == "vulkan"
        return run
    return measure


def positions(run):
    return [point["x"] for point in run["series"][0]["points"]]


@pytest.mark.parametrize("flags, addressing", [
    ("--path vector", "pointer"), ("--addressing index --stride 8", "index"),
    *((f"--path {path}", "index") for path in ("scalar", "constant", "texture", "local"))])
def test_latency_paths(validated, flags, addressing):
    run = validated(f"gpu-latency --sizes 4K,32K --repeats 2 {flags}")
    assert (run["resolved"]["addressing"], positions(run)) == (addressing, [4096, 32768])


def test_tlb_reaches_beyond_the_largest_binding(validated):
    assert positions(validated("gpu-tlb --page-size 16M --sizes 160M --repeats 2")) == [10]


@pytest.mark.parametrize("flags", ["", "--op write", "--op copy", "--path local", "--path texture",
                                   "--op copy --group-size 64 --groups 2"])
def test_bandwidth(validated, flags):
    assert positions(validated(f"gpu-bandwidth --sizes 32K --repeats 3 {flags}")) == [32768]


def test_triad(validated):
    assert positions(validated("gpu-bandwidth --op triad --sizes 48K --repeats 3")) == [48 << 10]


@pytest.mark.parametrize("path", ["global", "local"])
def test_atomics(validated, path):
    run = validated(f"gpu-atomics --path {path} --max-groups 3 --repeats 1")
    assert positions(run) == [1, 2, 3]


@pytest.mark.parametrize("flags", ["", "--memory pageable", "--access mapped"])
@pytest.mark.parametrize("is_card", [False, True])
def test_transfers_arrive_whole(validated, faulty_vulkan, flags, is_card):
    """The sizes are no multiple of a word, and one fills several staging buffers."""
    run = validated(f"transfer --sizes 1001,17000001 --repeats 1 {flags}",
                    **(faulty_vulkan("", POSE_AS_DISCRETE="1") if is_card else {}))
    assert [len(series["points"]) for series in run["series"]] == [2] * 4
    assert ("zero-copy" in run["series"][0]["label"]) == ("mapped" in flags and not is_card)


@pytest.mark.parametrize("shape, last", [("1d", 130 * 16), ("2d", 130 * 130 * 16)])
def test_round_trip(validated, shape, last):
    run = validated(f"round-trip --shape {shape} --max-length 130 --repeats 1")
    assert positions(run)[-1] == last


def test_sound_memory_passes(validated):
    errors = validated(SMALL)["errors"]
    assert (errors["verdict"], errors["bytes_tested"], errors["iterations"]) == ("pass", 300000, 1)


@pytest.mark.parametrize("fault", ["flip:299996:22", "stuck-1:8:19", "alias:64:12"])
def test_both_apis_write_the_same_words_and_find_the_same_errors(cli, validated, fault):
    def findings(run):
        errors = run["errors"]
        return ([{**word, "seconds": 0} for word in errors["first"]],
                *(errors[key] for key in ("by_pattern", "by_bit", "map")))
    words = f"{SMALL} --inject-fault {fault}"
    assert findings(validated(words, code=1)) == findings(cli.measure(words, code=1))


def test_software_is_labelled_and_leaves_opencl_its_index(cli, lavapipe):
    old, new = cli.json("devices", **lavapipe)["devices"]
    assert (old["apis"], new["apis"], new["type"]) == (["opencl"], ["vulkan"], "cpu")
    assert set(old) <= set(new)
    assert cli.measure(f"gpu-latency {ONCE}", **lavapipe)["resolved"]["api"] == "opencl"
    run = cli.measure(f"gpu-latency {ONCE} --device 1", **lavapipe)
    assert run["label"].startswith("Software device") and run["resolved"]["api"] == "vulkan"
    assert "cpu-device" in [note["code"] for note in run["notes"]]


def test_a_card_is_the_default_before_software(cli, faulty_vulkan):
    run = cli.measure(f"gpu-latency {ONCE}", **faulty_vulkan("", POSE_AS_DISCRETE="1"))
    assert (run["machine"]["device"]["index"], run["machine"]["device"]["memory"]) == (1, 512 << 20)


@pytest.mark.parametrize("flags, code, message", [
    ("--api vulkan --device 0", 3, "with Vulkan; choose from 1 (llvmpipe)"),
    ("--api vulkan --build-options=-DX", 2, "OpenCL’s compiler"),
    ("--device 1 --path scalar --sizes 1G", 3, "largest binding")])
def test_bad_input(cli, lavapipe, flags, code, message):
    assert message in cli(f"run gpu-latency {flags}", code=code, **lavapipe).stderr


def test_without_a_driver_vulkan_is_refused(cli):
    assert "No device offers Vulkan" in cli("run gpu-latency --api vulkan", code=3).stderr


def test_the_loader_is_optional(cli, lavapipe, tmp_path):
    (tmp_path / "libvulkan.so.1").write_text("no library")
    found = cli.json("devices", LD_LIBRARY_PATH=str(tmp_path), **lavapipe)
    assert [device["apis"] for device in found["devices"]] == [["opencl"]]
    assert found["broken_drivers"] == []


def test_a_result_from_before_vulkan_counts_as_opencl(cli, lavapipe, tmp_path):
    cli(f"run gpu-latency {ONCE} --api opencl -o new.json")
    result = json.loads((tmp_path / "new.json").read_text())
    for part in ("options", "resolved"):
        del result["runs"][0][part]["api"]
    (tmp_path / "old.json").write_text(json.dumps(result))
    assert len(cli.json("compare old.json new.json")["pairs"]) == 1
    result["runs"][0]["options"]["api"], result["runs"][0]["resolved"]["api"] = "auto", "vulkan"
    (tmp_path / "new.json").write_text(json.dumps(result))
    assert "api: opencl → vulkan" in cli("compare old.json new.json").stdout


def test_a_chase_goes_through_several_allocations(cli, faulty_vulkan):
    """That driver's hold 2 MiB. Indices reach only one."""
    words = "gpu-tlb --api vulkan --page-size 256K --sizes 1M,9M --repeats 2"
    assert positions(cli.measure(words, **faulty_vulkan("small-buffers"))) == [4, 36]
    assert "largest buffer" in cli(f"run {words} --addressing index", code=3,
                                   **faulty_vulkan("small-buffers")).stderr


def test_nvidias_scalar_path_follows_pointers(validated, faulty_vulkan):
    run = validated(f"gpu-latency {ONCE} --path scalar",
                    **faulty_vulkan("", POSE_AS_DISCRETE="1", POSE_AS_NVIDIA="1"))
    assert run["resolved"]["addressing"] == "pointer"


@pytest.mark.parametrize("path, keys", [("global", ["uncontended", "contended"]),
                                        ("local", ["contended"])])
def test_adds_that_nvidias_compiler_slows_have_no_figure(cli, faulty_vulkan, path, keys):
    run = cli.measure(f"gpu-atomics --path {path} --max-groups 2 --repeats 1",
                      **faulty_vulkan("", POSE_AS_DISCRETE="1", POSE_AS_NVIDIA="1"))
    assert [series["key"] for series in run["series"] if series["unit"] == "Gop/s"] == keys
    assert all(series["points"] for series in run["series"] if series["unit"] == "Gop/s")
    assert ("no-figure" in [note["code"] for note in run["notes"]]) == (path == "local")


def test_a_card_copies_a_round_trip_by_kernel(validated, faulty_vulkan):
    run = validated("round-trip --max-length 300000 --repeats 1",
                    **faulty_vulkan("", POSE_AS_DISCRETE="1"))
    assert positions(run)[-1] == 300000 * 16


@pytest.mark.parametrize("engines, direction, uses_one", [
    (2, "to-device", True), (2, "to-host", True), (2, "on-device", False),
    (1, "to-device", True), (1, "to-host", False)])
def test_each_way_over_the_link_has_a_queue_of_its_own(cli, faulty_vulkan, engines, direction,
                                                       uses_one):
    result = cli(f"run transfer --direction {direction} --sizes 1001 --repeats 1 --verbose",
                 **faulty_vulkan("", POSE_AS_DISCRETE="1", POSE_COPY_ENGINES=str(engines)))
    assert ("for a copy engine" in result.stderr) == uses_one


def test_a_card_is_the_default_before_an_integrated_gpu(cli, faulty, faulty_vulkan):
    """Only the integrated one has OpenCL, so it is listed first."""
    laptop = {**faulty(""), **faulty_vulkan("", POSE_AS_DISCRETE="1"), "POSE_AS_INTEGRATED": "1"}
    assert [(device["type"], device.get("shares_ram", False))
            for device in cli.json("devices", **laptop)["devices"]] == [("gpu", True),
                                                                        ("gpu", False)]
    assert cli.measure(f"gpu-latency {ONCE}", **laptop)["machine"]["device"]["index"] == 1
    assert cli.measure(f"gpu-latency {ONCE} --api opencl",
                       **laptop)["machine"]["device"]["index"] == 0
