"""What a later release or a user's script adds to a result survives a read and a save."""
import json

import pytest

VALUES = ["text", 7, -2.5, True, None, [], {}, [1, "two", None, [3]], {"a": {"b": [{"c": None}]}}]


def add_everywhere(node, counter):
    """Gives every object a key of its own, and returns how many there are."""
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else []
    for child in list(children):
        counter = add_everywhere(child, counter)
    if isinstance(node, dict):
        node[f"later_{counter}"] = VALUES[counter % len(VALUES)]
        counter += 1
    return counter


@pytest.mark.parametrize("shape", ["curves", "matrix", "verdict"])
def test_keys_at_every_depth_survive(cli, fixtures, tmp_path, shape):
    result = cli.json("show", fixtures / f"v1-{shape}.json")
    # These are worked out afresh, and never read.
    assessments = result.pop("assessments")
    summary = result["runs"][0].pop("summary", None)
    assert add_everywhere(result, 0) > len(VALUES)
    if summary:
        result["runs"][0]["summary"] = summary
    (tmp_path / "later.json").write_text(json.dumps(result))
    cli("show later.json -o saved.json")
    assert json.loads((tmp_path / "saved.json").read_text()) == {
        **result, "assessments": assessments}


def test_values_that_this_release_cannot_use_survive_and_claim_nothing(cli, fixtures, tmp_path):
    result = cli.json("show", fixtures / "v1-verdict.json")
    run = result["runs"][0]
    run["errors"].update(verdict="corrected", bad_bits=0, by_bit="see elsewhere")
    run["machine"].update(cores="many", device={"name": "X", "type": "fpga", "memory": -1})
    (tmp_path / "later.json").write_text(json.dumps(result))
    shown = cli.json("show later.json")
    assert shown["runs"] == result["runs"] and shown["assessments"][0]["state"] == "not-checked"
    assert "Not tested" in cli("show later.json").stdout
