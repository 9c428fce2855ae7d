"""The table in the data folder, and whether the camera still sees it as it was set up."""

from pathlib import Path

from referee.errors import InputError
from referee.messages import message
from vision.sources.open_source import Frame
from web.live import usual_view
from web.live.rematch import remember_choices
from web.storage.data_folder import TABLE
from web.storage.decks import DeckStore
from web.storage.settings import Settings
from web.storage.table_file import Table, write_table

UNSAVED = message("disk.table-unsaved", "The table cannot be saved. You can play: free some disk space.")


class SavedTable:
    def __init__(self, data: Path, settings: Settings, decks: DeckStore) -> None:
        self._path, self._settings, self._decks = data / TABLE, settings, decks
        self.in_use = False
        """False while the table is one from the command line."""
        self.view_changed = False
        """Before a game: the camera sees something else than this table."""
        self._unsaved: Table | None = None

    @property
    def warnings(self) -> list[str]:
        return [UNSAVED] if self._unsaved else []

    def keep(self, table: Table) -> None:
        if self.in_use:
            remember_choices(table, self._settings, self._decks)
            self._unsaved = table
            self.save()

    def save(self) -> None:
        """What a full disk has refused is tried again."""
        if self._unsaved:
            try:
                write_table(self._unsaved, self._path)
            except InputError:
                return
            self._unsaved = None

    def check_view(self, frame: Frame | None) -> None:
        self.view_changed = (
            self.in_use and frame is not None and usual_view.has_changed(self._settings, frame.picture)
        )

    def accept_view(self, frame: Frame | None) -> None:
        if self.in_use and frame:
            usual_view.remember(self._settings, frame.picture)
        self.view_changed = False
