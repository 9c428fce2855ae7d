"""A table in the docs stands between two comments that name it, and is written from its rows."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

Rows = Iterable[Sequence[object]]
"""The first is the heading."""
Taker = Callable[[Path], Rows]
"""From the folder that holds `score.py` and `data`."""


def with_table(text: str, name: str, rows: Rows) -> str:
    heading, *body = ("| " + " | ".join(map(str, row)) + " |\n" for row in rows)
    table = "".join([heading, "|" + "---|" * (heading.count("|") - 1) + "\n", *body])
    before, opening, rest = text.partition(f"<!-- table: {name} -->\n")
    return f"{before}{opening}\n{table}\n{rest[rest.index('<!-- end -->') :]}"


def of(part: float, whole: float) -> str:
    return f"{round(part)} of {round(whole)}"
