"""`devices` leads with the memory, and says only what the firmware tells."""
import pytest

from firmware import memory_table, module, pair, replay, vacant


def lines_for(cli, slots):
    return cli("devices", **replay(memory_table(slots), cli.folder)).stdout.splitlines()


@pytest.mark.parametrize("slots,summary,detail", [
    (pair(type="DDR5", speed=6000), "16 GiB DDR5 at 6000 MT/s, 2 channels",
     "2 modules · at most 96 GB/s"),
    ([module("ChannelA", speed=3200), vacant("ChannelB")], "8 GiB DDR4 at 3200 MT/s, 1 channel",
     "1 module · at most 25.6 GB/s")])
def test_the_first_lines_sum_up_the_modules(cli, slots, summary, detail):
    lines = lines_for(cli, slots)
    assert lines[0] == summary and lines[1].startswith(detail)
    assert lines.index("Memory Modules") < lines.index("This Machine")


def test_without_a_table_only_the_size_is_given(cli):
    assert lines_for(cli, [])[0].endswith("iB of RAM")


def test_findings_come_after_the_lists(cli):
    lines = lines_for(cli, [module("ChannelA", part_number="F4-3600C16-8GVKC", speed=2133),
                            vacant("ChannelB")])
    first = lines.index("Memory Modules")
    assert any("All memory is on one channel" in line for line in lines[-2:])
    assert lines[first + 1].endswith("runs at 2133 MT/s · sold for 3600 MT/s")
