"""Hands the game what the two cameras see, and the passing of time when they see nothing."""

from collections.abc import Callable
from functools import cached_property

from referee.observations import Observation
from vision.networks.detector import Detector
from vision.sources.open_source import Frame
from vision.zones.floor_camera import FloorCamera
from web.live.camera_thread import CameraThread
from web.live.current_game import CurrentGame
from web.live.recorder import Recorder
from web.live.revisions import Revisions
from web.live.table_view import TableView
from web.storage import recordings


class Watching:
    def __init__(
        self,
        revisions: Revisions,
        recorder: Recorder,
        detector: Callable[[], Detector],
        on_judged: Callable[[], None],
    ) -> None:
        self._revisions, self._recorder = revisions, recorder
        self._detector, self._on_judged = detector, on_judged
        self.table_camera = CameraThread("vision", self.see)
        self.floor_camera = CameraThread("floor", self._see_floor)
        self.view: TableView | None = None
        self.game: CurrentGame | None = None

    @cached_property
    def _floor(self) -> FloorCamera:
        return FloorCamera(self._detector())

    @property
    def paused(self) -> bool:
        return self.game is not None and self.game.match.now.paused

    @property
    def is_looking(self) -> bool:
        """At a game that is being played, which then needs the whole laptop."""
        running = self.game is not None and self.game.match.now.phase in ("playing", "ending")
        return running and not self.paused and bool(self.view and self.view.eyes)

    def see(self, frame: Frame) -> None:
        if view := self.view:
            observations = view.look(frame, not self.paused)
            if view.eyes:
                view.blind_seats.update(view.eyes, self.is_looking)
                self._judge(observations, frame.t)
                self._recorder.film(recordings.VIDEO, view.eyes.frame)

    def _see_floor(self, frame: Frame) -> None:
        frame = Frame(self.table_camera.now, frame.picture)
        self._judge(list(self._floor.update(frame.t, frame.picture)), frame.t, ticks=False)
        self._recorder.film(recordings.FLOOR, frame)

    def tick(self) -> None:
        """So that alerts lapse also while no frames come."""
        if self.table_camera.idle or not (self.view and self.view.eyes):
            self._judge([], self.table_camera.now)

    def _judge(self, observations: list[Observation], t: float, ticks: bool = True) -> None:
        with self._revisions.lock:
            if self.game and not self._revisions.closed:
                self.game.judge(observations, t, ticks)
                if self.view and self.view.learner:
                    self.view.learner.notice(observations, self.game.umpire)
                self._on_judged()

    def close(self) -> None:
        self.table_camera.close()
        self.floor_camera.close()
