"""Which objects a list or a watch asks for."""
import re
from collections.abc import Callable
from typing import Any

from .status import Json, unsupported

Test = Callable[[Json], bool]
TERM = re.compile(r"(?P<absent>!)?(?P<key>[\w./-]+)"
                  r"(?:(?P<compare>!=|==?)(?P<value>[\w./:-]*)| (?P<among>in|notin) ?\((?P<values>[^)]*)\))?")


def selecting(namespace: str, query: dict[str, str]) -> Test:
    tests = [test_of(term, label) for term in terms(query.get("labelSelector", ""))]
    tests += [test_of(term, field) for term in terms(query.get("fieldSelector", ""))]
    if namespace:
        tests.append(lambda it: bool(it["metadata"]["namespace"] == namespace))
    return lambda it: all(test(it) for test in tests)


def terms(selector: str) -> list[str]:
    return [term.strip() for term in re.split(r",(?![^(]*\))", selector) if term]


def test_of(term: str, read: Callable[[Json, str], str | None]) -> Test:
    parts = TERM.fullmatch(term)
    if not parts:
        raise unsupported(f"selector like {term}")
    key = parts["key"]
    if not parts["compare"] and not parts["among"]:
        return lambda it: (read(it, key) is None) == bool(parts["absent"])
    values = {parts["value"]} if parts["compare"] else {value.strip() for value in parts["values"].split(",")}
    wanted = (parts["compare"] or parts["among"]) not in ("!=", "notin")
    return lambda it: (read(it, key) in values) == wanted


def label(tree: Json, key: str) -> str | None:
    value: str | None = tree["metadata"].get("labels", {}).get(key)
    return value


def field(tree: Any, path: str) -> str:
    for step in path.split("."):
        tree = tree.get(step, {})
    return str(tree or "")
