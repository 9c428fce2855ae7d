"""Replays a game's log entries into the moves that stand, the state, and the alerts still open."""

from dataclasses import dataclass, field, replace
from typing import Literal

from referee.game import UNREAD, Foul, Move, Setup
from referee.log import Entry
from referee.moths import Moths

Phase = Literal["dealing", "playing", "ending", "over"]


@dataclass
class Step:
    """A move that stands. Its id is that of the entry which first told of it."""

    id: int
    move: Move
    by: Literal["camera", "tap"] = "tap"
    guessed: bool = False
    picture: int | None = None
    fouls: list[Foul] = field(default_factory=list)


@dataclass(frozen=True)
class Alert:
    id: int
    kind: Literal["suspicion", "foul", "question"]
    player: str
    says: str
    picture: int | None
    rules: tuple[str, ...] = ()


@dataclass(frozen=True)
class Chore:
    """Something to do at the table, during which nothing is judged."""

    kind: Literal["pick-up", "take-back"]
    player: str
    says: str
    cards: tuple[str, ...]
    """The discard pile before the chore."""


class History:
    def __init__(self, setup: Setup, entries: list[Entry]) -> None:
        self.setup = setup
        self.steps: list[Step] = []
        self.chore: Chore | None = None
        self._started = self._confirmed = False
        self._suspicions: list[Alert] = []
        self._verdicts: dict[int, Entry] = {}
        for entry in entries:
            self._read(entry)
        self.game = Moths(self.setup)
        for step in self.steps:
            step.fouls = self.game.push(step.move)

    def _read(self, entry: Entry) -> None:
        body, picture = entry.body, entry.id if entry.has_picture else None
        match entry.kind:
            case "start":
                self._started, self.setup = True, replace(self.setup, starter=body["starter"])
            case "suspicion":
                self._suspicions.append(Alert(entry.id, "suspicion", body["player"], body["why"], picture))
            case "confirm":
                self._confirmed = body["confirmed"]
            case "done":
                self.chore = None
            case "correct":
                step = self.step(body["step"])
                step.move, step.guessed = Move(**body["move"]), False
            case "remove":
                self.steps.remove(self.step(body["step"]))
                self.chore = None
                # Undoing a catch opens its alert again.
                self._verdicts = {alert: by for alert, by in self._verdicts.items() if by.id != body["step"]}
            case "move":
                place = self.steps.index(self.step(body["before"])) if "before" in body else len(self.steps)
                step = Step(entry.id, Move(**body["move"]), body["by"], body.get("guessed", False), picture)
                self.steps.insert(place, step)
                if "instead_of" in body:
                    self.steps.remove(self.step(body["instead_of"]))
                if step.move.verb == "plays":
                    self.chore = None
        # Any entry can also answer an alert or set a chore, so that one tap is one atomic write.
        if "answers" in body:
            self._verdicts[body["answers"]] = entry
        if "chore" in body:
            self.chore = Chore(**body["chore"] | {"cards": tuple(body["chore"]["cards"])})

    def step(self, number: int) -> Step:
        return {step.id: step for step in self.steps}[number]

    @property
    def phase(self) -> Phase:
        if not self._started:
            return "dealing"
        if self.game.turn is not None:
            return "playing"
        return "over" if self._confirmed else "ending"

    @property
    def alerts(self) -> list[Alert]:
        """Those not answered yet, the oldest first."""
        alerts = list(self._suspicions)
        for step in self.steps:
            player = step.move.player
            if step.move.card == UNREAD:
                alerts.append(
                    Alert(step.id, "question", player, f"Which card did {player} play?", step.picture)
                )
            elif step.fouls:
                says = " ".join(foul.says for foul in step.fouls)
                alerts.append(
                    Alert(step.id, "foul", player, says, step.picture, tuple(f.rule for f in step.fouls))
                )
        return sorted(
            (alert for alert in alerts if alert.id not in self._verdicts), key=lambda alert: alert.id
        )
