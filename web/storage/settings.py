"""The settings file in the data folder."""

import json
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from referee.errors import InputError, NewerFormat
from referee.files import read_text
from web.storage.atomic import rename, write_whole
from web.storage.data_folder import SETTINGS, is_spare, set_aside

VERSION = 1
UNPAIRED = "settings-unpaired.json"
"""What the file is renamed to if its secret is revoked on a full disk. A new name needs no room."""


class Settings:
    """What is remembered beside the table: the pairing secret, the cameras, each game's deck and rules."""

    def __init__(self, folder: Path, warnings: list[str]) -> None:
        self._path, self._unpaired = folder / SETTINGS, folder / UNPAIRED
        self._lock, self._unsaved = threading.RLock(), False
        self._values: dict[str, Any] = {}
        path = self._path if self._path.exists() else self._unpaired
        if not path.exists():
            return
        try:
            values = json.loads(read_text(path))
            if values["version"] > VERSION:
                raise NewerFormat(f"{path} was written by a newer Mothguard. Update Mothguard to open it.")
            self._values = values if path == self._path else values | {"secret": None, "laptop_secret": None}
        except NewerFormat:
            raise
        except (InputError, ValueError, TypeError, KeyError, RecursionError):
            warnings.append(set_aside(path))

    def text(self, key: str) -> str | None:
        return value if isinstance(value := self._values.get(key), str) else None

    def section(self, key: str) -> dict[str, Any]:
        return value if isinstance(value := self._values.get(key), dict) else {}

    def set(self, key: str, value: object) -> None:
        """With no room on the disk it holds all the same, and `save` tries again."""
        with self._lock:
            self._values, self._unsaved = self._values | {"version": VERSION, key: value}, True
            self.save()

    def save(self) -> None:
        with self._lock, suppress(InputError, OSError):
            if self._unsaved:
                write_whole(self._path, json.dumps(self._values, indent=2) + "\n")
                self._unsaved = False
                self._unpaired.unlink(missing_ok=True)

    def replace_secrets(self, **secrets: str) -> bool:
        """False if a restart would bring the old ones back."""
        with self._lock:
            self._values, self._unsaved = self._values | {"version": VERSION, **secrets}, True
            self.save()
            if self._unsaved:
                with suppress(OSError):
                    rename(self._path, self._unpaired)
            return not is_spare(self._path.parent) and not (self._unsaved and self._path.exists())
