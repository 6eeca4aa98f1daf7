import os
import re

import pytest

from desktop import wait_for


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
@pytest.mark.slow
def test_a_heat_map_is_measured_and_summed_up(open_window):
    window = open_window(page="Core to core")
    window.choose("Effort", 1, "Quick")
    window.press("Run")
    window.see("Done in")
    assert window.see("Plot of ").endswith(": Core to core")
    assert len(window.table_cells()) >= 6
    window.see(" ns")
    window.close()


def test_hovering_reads_out_the_cell_under_the_pointer(open_window, fixtures):
    window = open_window(fixtures / "v1-matrix.json")
    plot = window.find("Plot of Two pairs of cores")

    def readouts():
        return re.findall(r"CPU ?(\d)\W+CPU ?(\d)\W+([\d.]+) ?ns", window.read_pixels(plot))
    for place, expected in [((0.6, 0.35), [("1", "2", "73.25")]),
                            ((0.36, 0.8), [("3", "1", "74.25")]),
                            ((0.36, 0.35), [])]:  # the diagonal is empty
        window.point_at(plot, *place)
        wait_for(lambda: readouts() == expected, f"the readout {expected}")
    window.close()
