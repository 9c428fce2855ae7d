"""Replays a game's log entries into the moves that stand, the state, and the alerts still open."""

from dataclasses import dataclass, field, replace
from typing import Literal

from referee.game import UNREAD, Foul, Game, Move, Setup, Task
from referee.games import new_game
from referee.match.help_levels import Help
from referee.match.log import Entry

Phase = Literal["dealing", "playing", "ending", "over"]


@dataclass(eq=False)
class Step:
    """A move that stands. Its id is that of the entry which first told of it."""

    id: int
    move: Move
    by: Literal["camera", "tap"] = "tap"
    guessed: bool = False
    picture: int | None = None
    blind: bool = False
    """The camera saw the pile change but no hand, so it may have missed other moves too."""
    t: float | None = None
    """When the camera saw it."""
    fouls: list[Foul] = field(default_factory=list)
    called: list[Foul] = field(default_factory=list)
    """Nobody is blamed for what a move that the camera missed would explain."""


@dataclass(frozen=True)
class Checklist:
    """For a move that takes several people. No foul is called until it is done."""

    step: Step
    tasks: list[Task]
    ticked: set[str]


@dataclass(frozen=True)
class Alert:
    id: int
    kind: Literal["suspicion", "hint", "secret", "accusation", "foul", "question", "lost"]
    """A hint and a secret are suspicions of which the guard is told less, or nothing."""
    player: str
    says: str
    picture: int | None
    rules: tuple[str, ...] = ()
    pair: tuple[str, ...] = ()
    """For a hint: the two neighbours toward whom it points."""
    t: float = 0


@dataclass(frozen=True)
class Chore:
    """Something to do at the table. Nothing is judged meanwhile; a `put-back` only spares its player."""

    kind: Literal["pick-up", "take-back", "put-back", "check"]
    player: str
    says: str
    cards: tuple[str, ...]
    """The discard pile before the chore."""


class History:
    def __init__(self, setup: Setup, entries: list[Entry]) -> None:
        self.setup = setup
        self.steps: list[Step] = []
        self.chore: Chore | None = None
        self._started = self._confirmed = self._called_off = self.paused = False
        self._ticks: dict[int, set[str]] = {}
        self.help = Help()
        self.suspicions: list[Alert] = []
        """Answered or not, with the guard's own accusations."""
        self.verdicts: dict[int, Entry] = {}
        for entry in entries:
            self._read(entry)
        self.game = new_game(self.setup)
        self.checklist: Checklist | None = None
        for step in self.steps:
            before = self.game.checklist
            step.fouls = self.game.push(step.move)
            excused = self.game.excused if step.blind and step.guessed else ()
            step.called = [foul for foul in step.fouls if foul.rule not in excused]
            if self.game.checklist is not before:
                self.checklist = Checklist(step, self.game.checklist, self._ticks.get(step.id, set()))
        if self.checklist and (
            not self.game.turn or all(it.player in self.checklist.ticked for it in self.checklist.tasks)
        ):
            self.checklist = None

    def _read(self, entry: Entry) -> None:
        body, picture = entry.body, entry.id if entry.has_picture else None
        match entry.kind:
            case "start":
                self._started, self.setup = True, replace(self.setup, starter=body["starter"])
            case "suspicion" | "secret":
                pair = tuple(body.get("pair", ()))
                alert = Alert(
                    entry.id, "suspicion", body["player"], body["why"], picture, pair=pair, t=body["t"]
                )
                self.suspicions.append(_told(alert, self.help.level if entry.kind == "suspicion" else "off"))
            case "accusation":
                says = f"The guard accuses {body['player']}."
                self.suspicions.append(
                    Alert(entry.id, "accusation", body["player"], says, picture, t=body["t"])
                )
            case "lost":
                self.suspicions.append(
                    Alert(entry.id, "lost", body["player"], body["why"], picture, t=body["t"])
                )
            case "tick":
                self._ticks.setdefault(body["step"], set()).update(body["players"])
            case "pause":
                self.paused = body["paused"]
            case "call-off":
                self._called_off, self.paused, self.chore = body["called_off"], False, None
            case "help":
                self.help = Help(**body)
                self.suspicions = [_told(alert, self.help.level) for alert in self.suspicions]
            case "confirm":
                self._confirmed = body["confirmed"]
            case "done":
                self.chore = None
            case "correct":
                step = self.step(body["step"])
                step.move, step.guessed = Move(**body["move"]), body.get("guessed", False)
                step.by = body.get("by", step.by)
            case "remove":
                self.steps.remove(self.step(body["step"]))
                self.chore = None
                # Undoing a catch opens its alert again.
                self.verdicts = {alert: by for alert, by in self.verdicts.items() if by.id != body["step"]}
            case "move":
                place = self.steps.index(self.step(body["before"])) if "before" in body else len(self.steps)
                step = Step(entry.id, Move(**body["move"]), body["by"], body.get("guessed", False), picture)
                step.blind, step.t = body.get("blind", False), body.get("t")
                self.steps.insert(place, step)
                if "instead_of" in body:
                    self.steps.remove(self.step(body["instead_of"]))
                if step.move.verb == "plays":
                    self.chore = None
        # Any entry can also answer an alert or set a chore, so that one tap is one atomic write.
        if "answers" in body:
            self.verdicts[body["answers"]] = entry
        if "chore" in body:
            self.chore = Chore(**body["chore"] | {"cards": tuple(body["chore"]["cards"])})

    def step(self, number: int) -> Step:
        return {step.id: step for step in self.steps}[number]

    def game_before(self, step: Step | None) -> Game:
        """A game of its own, as it stood before that step, or as it stands now."""
        game = new_game(self.setup)
        for earlier in self.steps[: self.steps.index(step) if step else None]:
            game.push(earlier.move)
        return game

    @property
    def phase(self) -> Phase:
        if self._called_off:
            return "over"
        if not self._started:
            return "dealing"
        if self.game.turn is not None:
            return "playing"
        return "over" if self._confirmed else "ending"

    @property
    def alerts(self) -> list[Alert]:
        """Those not answered yet, the oldest first."""
        if self._called_off:
            return []
        caught = {step.move.player: step.id for step in self.steps if step.move.verb == "caught"}
        alerts = [
            alert
            for alert in self.suspicions
            if alert.kind == "hint" or (alert.kind != "secret" and alert.id > caught.get(alert.player, 0))
        ]
        for step in self.steps[: self.steps.index(self.checklist.step) if self.checklist else None]:
            player = step.move.player
            if (
                step.move.card == UNREAD
                and step.move.verb != "takes"
                and not (step.blind and step.move.verb == "discards")
            ):
                alerts.append(
                    Alert(step.id, "question", player, f"Which card did {player} play?", step.picture)
                )
            elif fouls := step.called:
                says, rules = " ".join(foul.says for foul in fouls), tuple(foul.rule for foul in fouls)
                alerts.append(Alert(step.id, "foul", fouls[0].player, says, step.picture, rules))
        return sorted(
            (alert for alert in alerts if alert.id not in self.verdicts), key=lambda alert: alert.id
        )


def _told(alert: Alert, level: str) -> Alert:
    """The suspicion with no more than `level` allows. What was once withheld stays so."""
    if level == "full" or alert.kind in ("accusation", "secret", "lost"):
        return alert
    return replace(alert, kind="hint" if level == "hint" and alert.pair else "secret")
