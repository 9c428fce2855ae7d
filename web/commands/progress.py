"""Progress bars. They go to standard error, and only to a terminal."""

from collections.abc import Iterator, Sequence
from typing import NoReturn, TypeVar

from tqdm import tqdm

Thing = TypeVar("Thing")


def progress(total: float | None, unit: str) -> "tqdm[NoReturn]":
    shape = "{percentage:3.0f}% {bar} {n}/{total} {unit}, {remaining} to go" if total else "{n} {unit}"
    return tqdm(total=round(total) if total else None, unit=unit, bar_format=shape, disable=None, leave=False)


def say(line: str) -> None:
    """Prints above the bar."""
    tqdm.write(line)


def counted(things: Sequence[Thing], unit: str) -> Iterator[Thing]:
    with progress(len(things), unit) as bar:
        for thing in things:
            yield thing
            bar.update()
