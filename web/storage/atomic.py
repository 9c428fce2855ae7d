"""Writes a file whole or not at all."""

import os
from contextlib import suppress
from pathlib import Path

from referee.errors import InputError


def write_whole(path: Path, text: str) -> None:
    """Only its owner can read it, and a crash leaves the old file or the new one."""
    draft = path.with_suffix(".tmp")
    try:
        with open(
            draft, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)
        ) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise InputError(
            f"Cannot save {path}: {error.strerror}. Free some disk space, or pick another --data folder."
        ) from None
