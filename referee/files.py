"""Reads text and TOML as people and Windows save them."""

import math
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from referee.errors import InputError, NewerFormat
from referee.spelling import choose, fold, whole_number

MOST_BYTES = 1_000_000
PREFERRED = {"utf_8": 0, "cp1252": 1, "utf_16": 2, "utf_16_le": 2, "utf_16_be": 2}


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the name.") from None
    if len(raw) > MOST_BYTES:
        raise InputError(
            f"{path} is over {MOST_BYTES // 10**6} MB, far more than a game needs. Check the name."
        )
    # The library's own pick takes UTF-8 with many accents in its names for Windows-1252.
    readings = from_bytes(raw, cp_isolation=list(PREFERRED), threshold=math.inf)
    found = min(readings, key=lambda it: ("\0" in str(it), PREFERRED[it.encoding]), default=None)
    if found is None or "\0" in (text := str(found)):
        raise InputError(f"{path} is not a text file. Save it as plain text in UTF-8.")
    return text.rstrip("\x1a").replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path, version: int) -> dict[str, Any]:
    """The file's contents with folded keys. A file of a later version is refused."""
    text = read_text(path)
    try:
        try:
            contents = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            # Word processors curl quotes and harden spaces.
            contents = tomllib.loads(text.translate(str.maketrans("“”‘’\xa0", "\"\"'' ")))  # noqa: RUF001
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct that line.") from None
    try:
        folded = section(contents, "the file")
        if whole_number(folded.pop("version", version), "version", 10**6) > version:
            raise NewerFormat("It was written by a newer Mothguard. Update Mothguard to open it.")
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    return folded


def section(value: object, name: str, keys: Iterable[str] | None = None) -> dict[str, Any]:
    """A TOML table with folded keys, all of them among `keys`."""
    if not isinstance(value, dict):
        raise InputError(f"The section [{name}] is missing. Add it, with a `key = value` on each line.")
    folded = {
        fold(key) if keys is None else choose(key, keys, "setting"): item for key, item in value.items()
    }
    if len(folded) < len(value):
        raise InputError(f"A key stands twice in {name}, in other letter case. Remove one.")
    return folded
