"""The settings file in the data folder."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from referee.errors import InputError, NewerFormat
from referee.files import read_text
from web.storage.atomic import write_whole
from web.storage.data_folder import SETTINGS, set_aside

VERSION = 1


class Settings:
    """What is remembered beside the table: the pairing secret, the cameras, each game's deck and rules."""

    def __init__(self, folder: Path, warnings: list[str]) -> None:
        self._path = folder / SETTINGS
        self._values: dict[str, Any] = {}
        if not self._path.exists():
            return
        try:
            values = json.loads(read_text(self._path))
            if values["version"] > VERSION:
                raise NewerFormat(
                    f"{self._path} was written by a newer Mothguard. Update Mothguard to open it."
                )
            self._values = values
        except NewerFormat:
            raise
        except (InputError, ValueError, TypeError, KeyError, RecursionError):
            warnings.append(set_aside(self._path))

    def text(self, key: str) -> str | None:
        return value if isinstance(value := self._values.get(key), str) else None

    def section(self, key: str) -> dict[str, Any]:
        return value if isinstance(value := self._values.get(key), dict) else {}

    def set(self, key: str, value: object) -> None:
        """With no room on the disk it still holds until Mothguard stops."""
        self._values = self._values | {"version": VERSION, key: value}
        with suppress(InputError):
            write_whole(self._path, json.dumps(self._values, indent=2) + "\n")
