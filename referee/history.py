"""Replays a game's log entries into the moves that stand, the state, and the alerts still open."""

from dataclasses import dataclass, field, replace
from typing import Literal

from referee.game import UNREAD, Foul, Move, Setup
from referee.help import Help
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
    blind: bool = False
    """The camera saw the pile change but no hand, so it may have missed other moves too."""
    fouls: list[Foul] = field(default_factory=list)

    @property
    def called(self) -> list[Foul]:
        """Nobody is blamed for what a move that the camera missed would explain."""
        excused = ("too-low", "owes-card") if self.blind and self.guessed else ()
        return [foul for foul in self.fouls if foul.rule not in excused]


@dataclass(frozen=True)
class Alert:
    id: int
    kind: Literal["suspicion", "hint", "secret", "accusation", "foul", "question"]
    """A hint and a secret are suspicions of which the guard is told less, or nothing."""
    player: str
    says: str
    picture: int | None
    rules: tuple[str, ...] = ()
    pair: tuple[str, ...] = ()
    """For a hint: the two neighbours toward whom it points."""


@dataclass(frozen=True)
class Chore:
    """Something to do at the table. Nothing is judged meanwhile; a `put-back` only spares its player."""

    kind: Literal["pick-up", "take-back", "put-back"]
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
        self.help = Help()
        self.suspicions: list[Alert] = []
        """Answered or not, with the guard's own accusations."""
        self.verdicts: dict[int, Entry] = {}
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
            case "suspicion" | "secret":
                pair = tuple(body.get("pair", ()))
                alert = Alert(entry.id, "suspicion", body["player"], body["why"], picture, pair=pair)
                self.suspicions.append(_told(alert, self.help.level if entry.kind == "suspicion" else "off"))
            case "accusation":
                says = f"The guard accuses {body['player']}."
                self.suspicions.append(Alert(entry.id, "accusation", body["player"], says, picture))
            case "help":
                self.help = Help(**body)
                self.suspicions = [_told(alert, self.help.level) for alert in self.suspicions]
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
                self.verdicts = {alert: by for alert, by in self.verdicts.items() if by.id != body["step"]}
            case "move":
                place = self.steps.index(self.step(body["before"])) if "before" in body else len(self.steps)
                step = Step(entry.id, Move(**body["move"]), body["by"], body.get("guessed", False), picture)
                step.blind = body.get("blind", False)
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
        caught = {step.move.player: step.id for step in self.steps if step.move.verb == "caught"}
        alerts = [
            alert
            for alert in self.suspicions
            if alert.kind == "hint" or (alert.kind != "secret" and alert.id > caught.get(alert.player, 0))
        ]
        for step in self.steps:
            player = step.move.player
            if step.move.card == UNREAD:
                alerts.append(
                    Alert(step.id, "question", player, f"Which card did {player} play?", step.picture)
                )
            elif fouls := step.called:
                says = " ".join(foul.says for foul in fouls)
                alerts.append(
                    Alert(step.id, "foul", player, says, step.picture, tuple(f.rule for f in fouls))
                )
        return sorted(
            (alert for alert in alerts if alert.id not in self.verdicts), key=lambda alert: alert.id
        )


def _told(alert: Alert, level: str) -> Alert:
    """The suspicion with no more than `level` allows. What was once withheld stays so."""
    if level == "full" or alert.kind in ("accusation", "secret"):
        return alert
    return replace(alert, kind="hint" if level == "hint" and alert.pair else "secret")
