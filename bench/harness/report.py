"""What a scenario found, for people and as JSON."""
import math
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field

from .api import Json

BEGAN = time.monotonic()


@dataclass(frozen=True)
class Target:
    """A figure that should not be above its limit."""

    name: str
    figure: float
    limit: float

    @property
    def met(self) -> bool:
        return self.figure <= self.limit


@dataclass(frozen=True)
class Report:
    title: str
    figures: Json
    tables: list[str]
    targets: list[Target] = field(default_factory=list)

    def as_json(self) -> Json:
        return {**self.figures, "targets": [{**asdict(target), "met": target.met} for target in self.targets]}

    def __str__(self) -> str:
        verdicts = [[it.name, it.figure, f"{it.limit:g}", "met" if it.met else "MISSED"] for it in self.targets]
        last = [table(["target", "figure", "at most", ""], verdicts)] if verdicts else []
        return "\n\n".join([self.title, *self.tables, *last])


def table(head: Sequence[object], rows: Sequence[Sequence[object]]) -> str:
    cells = [[f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row] for row in (head, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    return "\n".join("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in cells)


def side_by_side(corner: str, columns: Mapping[str, Mapping[str, object]]) -> str:
    """A row for each key of any column, but for those that hold more than one figure."""
    keys = dict.fromkeys(key for column in columns.values() for key, it in column.items() if not isinstance(it, dict))
    rows = [[key, *(column.get(key, "-") for column in columns.values())] for key in keys]
    return table([corner, *columns], rows) if rows else f"{corner}: none"


def percentile(samples: Sequence[float], percent: int) -> float:
    return sorted(samples)[math.ceil(len(samples) * percent / 100) - 1]


def say(progress: str) -> None:
    print(f"[{time.monotonic() - BEGAN:4.0f} s] {progress}", file=sys.stderr, flush=True)
