"""Faults and limits of Vulkan drivers, played by tests/vulkan/faulty-driver.c."""
import pytest

ENDLESS = "gpu-latency --api vulkan --sizes 16K,32K --repeats 1000"
BRIEF = "gpu-latency --api vulkan --sizes 16K,32K --repeats 2"
SOAK = "gpu-errors --api vulkan --size 64K --patterns inversions --iterations 500"
IMPATIENT = {"MEMSCOPE_DRIVER_TIMEOUT": "8"}


@pytest.mark.parametrize("fault, words", [("crash-listing", "crashed"),
                                          ("hang-listing", "did not answer")])
@pytest.mark.slow
def test_a_broken_driver_is_named_and_hides_no_other(cli, faulty_vulkan, fault, words):
    environment = faulty_vulkan(fault, beside_healthy=True, **IMPATIENT)
    found = cli.json("devices", **environment)
    broken, = found["broken_drivers"]
    assert "Vulkan driver" in broken["text"] and "faulty.json" in broken["text"]
    assert words in broken["text"]
    assert [device["apis"] for device in found["devices"]] == [["opencl"], ["vulkan"]]


def test_tests_run_beside_a_broken_driver(cli, faulty_vulkan):
    run = cli.measure(f"{BRIEF} --device 1", **faulty_vulkan("crash-listing", beside_healthy=True))
    assert run["status"] == "complete"


@pytest.mark.parametrize("feature", ["shaderInt64", "bufferDeviceAddress"])
def test_a_missing_feature_is_named(cli, faulty_vulkan, feature):
    found = cli.json("devices", **faulty_vulkan(feature, POSE_AS_DISCRETE="1"))
    assert len(found["devices"]) == 1 and f"lacks {feature}" in found["no_gpu"]


@pytest.mark.parametrize("fault, words", [
    ("crash-later", "The Vulkan driver “llvmpipe” crashed"), ("hang-later", "did not answer"),
    ("skips-kernels", "wrong node"), ("lost", "probably reset"), ("lost-silently", "never ran")])
def test_points_survive_a_failure_in_mid_run(cli, faulty_vulkan, fault, words):
    run = cli.measure(ENDLESS, code=3, **faulty_vulkan(fault, **IMPATIENT))
    assert run["status"] == "failed" and words in run["notes"][-1]["text"]
    assert run["series"][0]["points"]


def test_copies_that_never_ran_are_no_figure(cli, faulty_vulkan):
    assert "never ran" in cli("run transfer --api vulkan --sizes 1M --repeats 1000 --no-verify",
                              code=3, **faulty_vulkan("lost-silently")).stderr


@pytest.mark.parametrize("fault", ["runs-nothing", "skips-kernels", "drops-group", "lost",
                                   "lost-silently"])
def test_a_pass_needs_proof(cli, faulty_vulkan, fault):
    errors = cli.measure(SOAK, code=3, **faulty_vulkan(fault))["errors"]
    assert (errors["verdict"], errors["bad_bits"]) == ("not-tested", 0)


@pytest.mark.parametrize("fault", ["few-groups", "small-buffers"])
def test_work_is_split_to_fit(cli, faulty_vulkan, fault):
    errors = cli.measure("gpu-errors --api vulkan --size 5M --patterns own-address "
                         "--inject-fault flip:5000000:1", code=1, **faulty_vulkan(fault))["errors"]
    assert (errors["bytes_tested"], errors["bad_bits"]) == (5 << 20, 3)
    errors = cli.measure("gpu-errors --api vulkan --size 5M --patterns march,copy "
                         "--inject-fault flip:5000000:1", code=1, **faulty_vulkan(fault))["errors"]
    assert errors["bad_bits"] == 18


@pytest.mark.parametrize("kind", ["card", "integrated"])
def test_intels_compressed_memory_is_left_alone(cli, faulty_vulkan, kind):
    """That driver aborts if anything is put there."""
    assert cli.measure("gpu-errors --api vulkan --size 1M --patterns inversions",
                       **faulty_vulkan("none", POSE_AS_DISCRETE="1", POSE_AS_XE2=kind)
                       )["errors"]["verdict"] == "pass"


def test_the_budget_limits_the_error_test(cli, faulty_vulkan):
    run = cli.measure("gpu-errors --patterns inversions",
                      **faulty_vulkan("mostly-taken", POSE_AS_DISCRETE="1"))
    assert run["errors"]["bytes_tested"] == 6 << 20


def test_a_refused_allocation_shortens_a_default_sweep(cli, faulty_vulkan):
    words = "gpu-latency --api vulkan --repeats 1 --steps 1"
    run = cli.measure(f"{words} --min-size 2M", **faulty_vulkan("full-memory"))
    assert run["series"][0]["points"][-1]["x"] == 4 << 20
    assert "smaller size" in cli(f"run {words} --sizes 8M", code=3,
                                 **faulty_vulkan("full-memory")).stderr


def test_without_timestamps_the_host_times(cli, faulty_vulkan):
    run = cli.measure(BRIEF, **faulty_vulkan("no-timestamps"))
    assert run["resolved"]["timer"] == "host" and run["series"][0]["points"]


@pytest.mark.alone
def test_timestamps_are_scaled_and_may_wrap(cli, faulty_vulkan):
    """A busy machine can spoil the check of the clock, but cannot fake it."""
    assert any(cli.measure(BRIEF, **faulty_vulkan("slow-ticks"))["resolved"]["timer"] == "events"
               for _ in range(30))
