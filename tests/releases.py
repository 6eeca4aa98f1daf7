"""What a release offers to scripts, boiled down so that two releases can be compared.

An offer maps a subject (a flag, or the path of a JSON object) to the words that hold for it.
A later release may add subjects and words, and must keep every one.
"""
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

RELEASES = sorted((Path(__file__).parent / "fixtures/releases").iterdir())
APP = "org.memscope.Memscope"

# Scripts branch on the values of these keys. Of any other key only the type is promised.
FIXED_VALUES = {"format", "version", "test", "status", "event", "verdict", "pattern", "shape",
                "unit", "x_unit", "y_unit", "type", "default", "keyword", "regression"}
# Objects in these arrays are told apart by a key.
NAMED_BY = {"tests": "id", "options": "name", "choices": "value", "events": "event"}
TYPES = {str: "text", bool: "boolean", int: "number", float: "number", list: "array",
         dict: "object", type(None): "null"}


def json_offer(document):
    offer = defaultdict(set)

    def visit(path, key, value):
        if isinstance(value, list):
            for item in value:
                is_named = isinstance(item, dict) and NAMED_BY.get(key) in item
                visit(f"{path}[{item[NAMED_BY[key]] if is_named else ''}]", key, item)
        elif isinstance(value, dict):
            for name, child in value.items():
                is_fixed = name in FIXED_VALUES or path.endswith(".options")
                offer[path or "."].add(f"{name}={json.dumps(child, ensure_ascii=False)}"
                                       if is_fixed else f"{name}:{TYPES[type(child)]}")
                visit(f"{path}.{name}", name, child)
    visit("", "", document)
    return offer


def help_offer(text):
    offer = {"commands": set(re.findall(r"^  ([a-z]+) ", text, re.M))}
    for entry in re.split(r"\n(?=  -)", text)[1:]:
        short, flag, values = re.match(r"  (?:(-\w), )?(--[\w-]+)(?: (\S+))?", entry).groups()
        offer[flag] = {"takes a value" if values else "takes no value", *([short] if short else []),
                       *re.findall(r"\[\S+\]$", entry, re.M),
                       *(value for value in (values or "").split("|") if value.islower())}
    return offer


def offer_of(command, output):
    if "--help" in command:
        return help_offer(output)
    if "--format jsonl" in command:
        return json_offer({"events": [json.loads(line) for line in output.splitlines()]})
    if "--format json" in command:
        return json_offer(json.loads(output))
    if "--format csv" in command:
        columns = output.splitlines()[0].split(",")
        return {"columns": {f"{place}:{name}" for place, name in enumerate(columns, 1)}}
    return {}


def ranges_of(listing):
    """The least and the most that each numeric option takes."""
    return {f"{test['id']} --{option['name']}": [option["min"], option.get("max", 1 << 64)]
            for test in listing["tests"] for option in test["options"] if "min" in option}


def settings_of(programs):
    """The type of each key in the schema beside the programs."""
    def ask(*words):
        return subprocess.check_output(["gsettings", "--schemadir", programs, *words], text=True,
                                       env={"GSETTINGS_BACKEND": "memory"}).split()
    return {key: ask("range", APP, key)[-1] for key in sorted(ask("list-keys", APP))}
