"""Reads text and TOML as people and Windows save them."""

import codecs
import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from referee.errors import InputError, NewerFormat

MOST_BYTES = 1_000_000


def fold(word: str) -> str:
    """What two spellings of one word have in common."""
    return unicodedata.normalize("NFC", " ".join(word.split()).casefold())


def choose(word: str, choices: Iterable[str], what: str) -> str:
    """The choice that `word` spells, whatever its case."""
    known = {fold(choice): choice for choice in choices}
    if fold(word) not in known:
        raise InputError(f"There is no {what} {word[:60]!r}. Choose from: {', '.join(known.values())}.")
    return known[fold(word)]


def whole_number(value: object, what: str, most: int) -> int:
    text = str(value).strip()
    if not (text.isdecimal() and len(text) < 10 and int(text) <= most):
        raise InputError(f"{what} must be a whole number from 0 to {most}, not {text[:60]!r}.")
    return int(text)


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
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif 0 in raw[:2]:
        encodings = ["utf-16-be" if raw[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8", "cp1252"]
    for encoding in encodings:
        try:
            text = raw.decode(encoding).rstrip("\x1a")
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{path} is not a text file. Save it as plain text in UTF-8.")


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
