"""Made-up trials, as a tuner would collect them."""
import made_up

MEASURES = ("latency", "read", "write", "copy")


def trial(label, minute, latency=70, read=60, speed=6000, note=None, celsius=51):
    grid = [made_up.run("cpu-latency", made_up.host_curve("ns", 1, 4, 12, latency))]
    for op, share in (("read", 1), ("write", 0.8), ("copy", 0.9)):
        rates = (share * read * factor for factor in (16, 8, 3, 1))
        grid.append(made_up.run("cpu-bandwidth", made_up.host_curve("GB/s", *rates), op=op,
                                threads="all"))
    test = made_up.error_test()
    test["options"]["duration"] = 20.0
    test["traces"] = [{"key": f"module-{number}-temperature", "label": f"Module {number}",
                       "unit": "°C", "points": [{"x": 1, "value": 40}, {"x": 9, "value": value}]}
                      for number, value in ((1, celsius - 3), (2, celsius))]
    runs = made_up.as_suite("trial", grid, [test])
    for run in runs:
        run["started"] = f"2026-01-02T10:{minute:02}:{runs.index(run):02}Z"
        run["machine"]["modules"] = [{"slot": "A2", "size": 32 * made_up.GIB, "speed": speed}]
        run["suite"].update(label=label, **({"note": note} if note else {}))
    return runs


def with_errors(runs):
    runs[-1]["errors"].update(verdict="errors", bad_bits=5, by_pattern=[
        {"pattern": "random", "checks": 1, "bad_words": 3, "bad_bits": 5}])
    return runs


def stopped(runs):
    runs[-1]["status"] = "cancelled"
    runs[-1]["errors"]["seconds"] = 4
    return runs


def frozen(runs):
    """In the last of these runs, and before this machine was started."""
    runs[-1].update(status="running", resolved={"boot": "former"},
                    notes=[{"code": "cut-off", "text": "Saved in mid-test."}])
    if "errors" in runs[-1]:
        runs[-1]["errors"].update(verdict="not-tested", seconds=12)
    return runs


def eight_settings():
    return [trial("Stock", 1, 88, 48, 4800, celsius=44),
            trial("EXPO", 2, 74, 55, note="CL30-38-38\nVDD 1.35"),
            trial("Tight", 3, 66, 62, note="CL28-36-36\ntRFC 500"),
            trial("Tight, again", 4, 66.3, 61.8),
            with_errors(trial("6400", 5, 58, 66, 6400, celsius=58)),
            frozen(trial("6600", 6, 57, 68, 6600, celsius=61)),
            frozen(trial("6800", 7, 56, 70, 6800)[:2]),
            stopped(trial("6200", 8, 59, 64, 6200, note="CL30\nVDD 1.40"))]
