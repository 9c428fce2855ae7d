"""Writes a file whole or not at all."""

import os
import time
from contextlib import suppress
from pathlib import Path

from referee.errors import InputError

WAITS = 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8
"""Seconds between the tries at one rename."""


def rename(source: Path, target: Path) -> None:
    """Windows refuses this for as long as a virus scanner has a new file open, so it is tried again."""
    for wait in WAITS:
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(wait)
    return os.replace(source, target)


def write_whole(path: Path, text: str) -> None:
    """Only its owner can read it, and a crash leaves the old file or the new one."""
    draft = path.with_suffix(".tmp")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        rename(draft, path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise InputError(
            f"Cannot save {path}: {error.strerror}. Free some disk space, or pick another --data folder."
        ) from None
