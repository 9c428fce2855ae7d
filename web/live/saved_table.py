"""The table in the data folder, and whether the camera still sees it as it was set up."""

from pathlib import Path

from referee.errors import InputError
from referee.messages import message
from vision.sources.open_source import Frame
from vision.table.registration import Registration
from web.live import usual_view
from web.live.rematch import remember_choices
from web.live.table_view import TableView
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

    def hand_view_on(self, old: TableView | None, new: TableView, running: bool) -> None:
        """The camera may have moved since the table was drawn, which new eyes would not know."""
        if not (new.eyes and (layout := new.table.layout)):
            return
        view = usual_view.kept(self._settings, layout) if self.in_use else None
        if old and old.eyes and old.table.layout:
            # During a game a table is drawn on the picture as it was turned back.
            drawn_on_it = running and not old.eyes.registration.is_lost
            if drawn_on_it or usual_view.geometry(old.table.layout) == usual_view.geometry(layout):
                view = old.eyes.registration.kept or view
        if view:
            new.eyes.registration = Registration(view)

    def accept_view(self, frame: Frame | None, table: TableView | None) -> None:
        """If the view is not found in `frame`, the table lies in that as it was drawn."""
        if frame and table and table.eyes and (layout := table.table.layout):
            registration = Registration(table.eyes.registration.kept or layout)
            if not registration.update(frame.t, frame.picture):
                (registration := Registration(layout)).update(frame.t, frame.picture)
            table.eyes.registration = Registration(registration.kept or layout)
            if self.in_use:
                usual_view.remember(self._settings, frame.picture, layout, registration.kept)
        self.view_changed = False
