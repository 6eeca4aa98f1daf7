"""The list of results, and where opened files go."""
import json

from desktop import box_of, clipboard, wait_for, xdotool
from saved import count_saved, fill_history, history, numbered_copies, save_each_run, saved_runs

TABLE = "Size (KiB),Latency (ns)\n4,1.5\n64,4\n4096,90\n"


def save_on_days(home, path, days, slower_on=None):
    history(home).mkdir(parents=True)
    for day, result in zip(days, numbered_copies(path, len(days))):
        run = result["runs"][0] = json.loads(json.dumps(result["runs"][0]))
        run["started"] = f"2026-03-{day:02}T12:00:00Z"
        for point in run["series"][0]["points"] if day == slower_on else []:
            point.update({key: point[key] * 2 for key in ("value", "low", "high", "cycles")})
        (history(home) / f"{run['id']}.json").write_text(json.dumps(result))


def act_on_two_results(open_window, home, fixtures, action):
    """The first and the last of three, which is the slower. One alone must not do."""
    save_on_days(home, fixtures / "releases/0.2.0/results/cpu-latency.json", [1, 2, 3], 3)
    window = open_window(page="Results")
    window.tick("Run no2.")
    window.see("1 selected")
    assert not window.is_enabled(action)
    window.tick("Run no0.")
    window.see("2 selected")
    window.press(action)
    return window


def test_it_opens_at_the_newest_day(open_window, tmp_path, fixtures):
    save_on_days(tmp_path, fixtures / "v1-curves.json", range(30, 0, -1))
    window = open_window(page="Results", TZ="UTC")
    newest, older = window.find("30 Mar 2026"), window.find("29 Mar 2026")
    wait_for(lambda: 0 < box_of(newest).y < box_of(older).y < window.height(), "the top")
    window.close()


def test_ticked_results_are_compared_and_deleted(open_window, tmp_path, fixtures):
    window = act_on_two_results(open_window, tmp_path, fixtures, "Compare")
    window.see("+100")
    window.focus("Comparison")
    xdotool("key", "Escape")
    window.press("Plot")
    assert window.see("Plot of").count("Run no") == 2
    window.focus("Memscope")
    xdotool("key", "Delete")  # means nothing on this page
    window.open_page("Results")
    assert count_saved(tmp_path) == 3
    xdotool("key", "Delete")
    wait_for(lambda: [run["label"] for run in saved_runs(tmp_path)] == ["Run no1."], "one left")

    def is_undone():
        """A key is lost if it comes just as the focused row goes."""
        xdotool("key", "ctrl+z")
        return count_saved(tmp_path) == 3
    wait_for(is_undone, "all three")
    window.close()


def wait_for_order(window, *numbers):
    def shown():
        labels = [label for label in window.widgets()
                  if label.role == "label" and label.name.startswith("Run no")]
        return [label.name for label in sorted(labels, key=lambda label: box_of(label).y)]
    wait_for(lambda: shown() == [f"Run no{number}." for number in numbers], f"the order {numbers}")


def test_columns_sort_by_pointer_and_by_keys(open_window, tmp_path, fixtures):
    save_on_days(tmp_path, fixtures / "releases/0.2.0/results/cpu-latency.json", [2, 3, 1], 3)
    window = open_window(page="Results")
    wait_for_order(window, 1, 0, 2)
    window.click("Sort by Name")
    wait_for_order(window, 0, 1, 2)
    xdotool("key", "space")
    wait_for_order(window, 2, 1, 0)
    xdotool("key", "Tab", "Tab", "space")  # the key figures, with the slow one last
    wait_for_order(window, 0, 2, 1)
    window.press("Sort by Date")
    wait_for_order(window, 1, 0, 2)
    window.close()


def test_states_sort_gravest_first_and_outlast_the_figures_when_narrow(open_window, tmp_path,
                                                                       fixtures):
    for number, name in enumerate(["ram-errors", "cpu-latency", "pass"]):
        result = json.loads((fixtures / f"releases/0.3.0/results/{name}.json").read_text())
        result["runs"][0]["label"] = f"Run no{number}."
        save_each_run(tmp_path, result)
    window = open_window(page="Results")
    window.press("Sort by State")
    wait_for_order(window, 0, 2, 1)
    assert {"Faulty", "Tested in part", "Measured"} <= set(window.names("label"))
    window.resize(640, 480)
    wait_for(lambda: window.width() <= 640, "a small window")
    menu, state = box_of(window.find("Result Menu")), box_of(window.find("Faulty"))
    assert 0 < state.x < menu.x <= 640 - menu.width
    window.close()


def test_a_menu_is_for_the_row_under_the_pointer_or_the_focus(open_window, tmp_path, fixtures):
    save_on_days(tmp_path, fixtures / "v1-curves.json", [1, 2, 3])
    window = open_window(page="Results")
    window.point_at(window.find("Run no1.", "label"))
    xdotool("click", 3)
    window.pick_from_menu("Delete")
    wait_for_order(window, 2, 0)
    window.tick("Run no0.")
    window.see("1 selected")
    xdotool("key", "shift+F10")
    window.pick_from_menu("Share")
    wait_for(lambda: window._count_windows() > 1, "the card")
    assert {run["label"] for run in saved_runs(tmp_path)} == {"Run no0.", "Run no2."}


def test_the_heading_ticks_all_that_the_search_finds(open_window, tmp_path, fixtures):
    save_on_days(tmp_path, fixtures / "v1-curves.json", range(1, 13))
    window = open_window(page="Results")
    window.type_into("Search", "run no1")
    wait_for_order(window, 11, 10, 1)
    window.click("Select All", "check box")
    window.see("3 selected")
    window.click("Select All", "check box")
    wait_for(lambda: "Compare" not in window.names("push button"), "no ticks")
    window.close()


def test_ticked_results_stand_side_by_side_and_are_copied(open_window, tmp_path, fixtures):
    window = act_on_two_results(open_window, tmp_path, fixtures, "Side by Side")
    wait_for(lambda: window.is_enabled("Copy Report"), "the table")
    window.press("Copy Report")
    wait_for(lambda: b"Run no2." in clipboard("UTF8_STRING"), "the copy")
    rows = [line for line in clipboard("UTF8_STRING").decode().splitlines() if line[:1] == "|"]
    assert len(rows) == 4 and "ns" in rows[0] and "Run no0." in rows[2] and "Run no2." in rows[3]
    window.close()


def test_a_table_opened_twice_is_stored_once_and_marked(open_window, tmp_path):
    (tmp_path / "other.csv").write_text(TABLE)
    for _ in range(2):
        window = open_window(tmp_path / "other.csv")
        window.see("Plot of other")
        window.open_page("Results")
        window.find("Imported", "label")
        window.close()
    assert [run["opened_from"] for run in saved_runs(tmp_path)] == ["other.csv"]


def test_a_file_opened_again_keeps_the_name_that_it_was_given(open_window, fixtures):
    window = open_window(fixtures / "v1-curves.json")
    window.see("Plot of CPU latency")
    window.name_saved_run("Mine", "with a comment")
    window.close()
    window = open_window(fixtures / "v1-curves.json")
    window.see_toast("already in Results")
    window.see("Plot of Mine")
    window.close()


def test_a_suite_adds_only_its_like_curve_to_the_plot_at_hand(open_window, root, fixtures):
    overview = fixtures / "releases/0.2.0/results/overview.json"
    window = open_window(root / "data/references/xeon-read.json", overview)
    window.see_toast("2 files: plotted 2 of 8 runs")
    assert window.shows_page("CPU bandwidth") and window.see("Plot of").count(";") == 1
    window.press("Only This")
    wait_for(lambda: ";" not in window.see("Plot of"), "one machine")
    window.close()


def test_runs_on_unlike_axes_open_in_the_list(open_window, tmp_path, fixtures):
    first, second = (json.loads((fixtures / name).read_text())
                     for name in ("v1-curves.json", "v1-matrix.json"))
    (tmp_path / "mixed.json").write_text(
        json.dumps({**first, "runs": first["runs"] + second["runs"]}))
    window = open_window(tmp_path / "mixed.json")
    window.see_toast("“mixed.json”: 2 runs added to Results")
    assert window.shows_page("Results")
    window.close()


def test_a_small_window_opens_results_under_the_pointer(open_window, tmp_path, root):
    """A row that asks for a layout during another leaves the whole window blank."""
    fill_history(tmp_path, root / "data/references/xeon-latency.json", 9)
    window = open_window(page="Tuning")
    window.see("No Trials Yet")
    window.resize(640, 480)
    wait_for(lambda: not window.names("page tab list"), "the sidebar to go")
    window.press("Sidebar", role=None)
    window.point_at(window.find_tab("Results"))
    xdotool("click", 1)
    wait_for(lambda: "Search" in window.read_pixels(window.find("Search")), "the page")
    window.close()
