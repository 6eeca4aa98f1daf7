"""Options are offered in words, whatever their flags take."""


def test_efforts_are_offered_from_short_to_long(open_window):
    window = open_window()
    for index, title in enumerate(["Brief", "Quick", "Normal", "Thorough"]):
        window.choose("Effort", index, title)
    window.close()


def test_an_empty_entry_names_its_default(open_window):
    window = open_window()
    assert "Automatic" in window.read_pixels(window._entry("Sizes"))
    window.close()
