import os

import pytest


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
def test_a_heat_map_is_measured_hovered_and_replaced_by_a_curve(open_window):
    window = open_window(tab="Cores")
    window.choose("Effort", 0, "Quick")
    window.press("Run")
    window.see("Done in")
    window.point_at(window.find("Plot of Core to core"), 0.7, 0.3)
    assert len(window.table_cells()) >= 6
    window.choose("Test", 1, "Scaling")
    window.type_into("Size", "8M")
    window.press("Run")
    window.see("Plot of Read")
    window.see("Other axes")
    window.close()
