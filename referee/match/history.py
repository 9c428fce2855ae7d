"""Replays a game's log entries into the moves that stand, the state, and the alerts still open."""

from dataclasses import dataclass, field, replace
from typing import Literal

from referee.game import UNREAD, Chore, Foul, Game, Move, Setup, Task
from referee.match.alerts import Alert, AlertKind
from referee.match.entries import (
    Accused,
    CalledOff,
    ChoreDone,
    Confirmed,
    Corrected,
    Entry,
    HelpSet,
    Lost,
    Moved,
    Paused,
    Removed,
    SecretlySuspected,
    Started,
    Suspected,
    Ticked,
    Witness,
)
from referee.match.help_levels import Help
from referee.messages import joined, message
from referee.rules.registry import new_game
from referee.verbs import Rule, Verb

Phase = Literal["dealing", "playing", "ending", "over"]


@dataclass(eq=False)
class Step:
    """A move that stands. Its id is that of the entry which first told of it."""

    id: int
    move: Move
    by: Witness = "tap"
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
            self.game.has_ended or all(it.player in self.checklist.ticked for it in self.checklist.tasks)
        ):
            self.checklist = None

    def _read(self, entry: Entry) -> None:
        picture = entry.id if entry.has_picture else None
        match entry.body:
            case Started(starter):
                self._started, self.setup = True, replace(self.setup, starter=starter)
            case Suspected(player, t, why, pair=pair) as body:
                kind = AlertKind.SECRET if isinstance(body, SecretlySuspected) else AlertKind.SUSPICION
                alert = Alert(entry.id, kind, player, why, picture, pair=pair, t=t)
                self.suspicions.append(alert.told_at(self.help.level))
            case Accused(player, t):
                says = message("alert.accused", "The guard accuses {player}.", player=player)
                self.suspicions.append(Alert(entry.id, AlertKind.ACCUSATION, player, says, picture, t=t))
            case Lost(player, t, why):
                self.suspicions.append(Alert(entry.id, AlertKind.LOST, player, why, picture, t=t))
            case Ticked(number, players):
                self._ticks.setdefault(number, set()).update(players)
            case Paused(paused):
                self.paused = paused
            case CalledOff(called_off):
                self._called_off, self.paused, self.chore = called_off, False, None
            case HelpSet(level, sensitivity):
                self.help = Help(level, sensitivity)
                self.suspicions = [alert.told_at(level) for alert in self.suspicions]
            case Confirmed(confirmed):
                self._confirmed = confirmed
            case ChoreDone():
                self.chore = None
            case Corrected(number, move, guessed, by):
                step = self.step(number)
                step.move, step.guessed, step.by = move, guessed, by or step.by
            case Removed(number):
                self.steps.remove(self.step(number))
                self.chore = None
                # Undoing a catch opens its alert again.
                self.verdicts = {alert: by for alert, by in self.verdicts.items() if by.id != number}
            case Moved() as it:
                place = len(self.steps) if it.before is None else self.steps.index(self.step(it.before))
                self.steps.insert(place, Step(entry.id, it.move, it.by, it.guessed, picture, it.blind, it.t))
                if it.instead_of is not None:
                    self.steps.remove(self.step(it.instead_of))
                if it.move.verb == Verb.PLAYS:
                    self.chore = None
        if entry.answers is not None:
            self.verdicts[entry.answers] = entry
        self.chore = entry.chore or self.chore

    @property
    def last_move(self) -> Step:
        """The last that was made before the game had ended."""
        return next(it for it in reversed(self.steps) if all(f.rule != Rule.GAME_OVER for f in it.fouls))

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
        if not self.game.has_ended:
            return "playing"
        return "over" if self._confirmed else "ending"

    @property
    def alerts(self) -> list[Alert]:
        """Those not answered yet, the oldest first."""
        if self._called_off:
            return []
        caught = {step.move.player: step.id for step in self.steps if step.move.verb == Verb.CAUGHT}
        alerts = [
            alert
            for alert in self.suspicions
            if alert.kind == AlertKind.HINT
            or (alert.kind != AlertKind.SECRET and alert.id > caught.get(alert.player, 0))
        ]
        for step in self.steps[: self.steps.index(self.checklist.step) if self.checklist else None]:
            player = step.move.player
            if step.move.card == UNREAD and self.game.asks_for_card(step.move, step.blind):
                alerts.append(
                    Alert(
                        step.id,
                        AlertKind.QUESTION,
                        player,
                        message("alert.which-card", "Which card did {player} play?", player=player),
                        step.picture,
                    )
                )
            elif fouls := step.called:
                says, rules = joined(*(foul.says for foul in fouls)), tuple(foul.rule for foul in fouls)
                alerts.append(Alert(step.id, AlertKind.FOUL, fouls[0].player, says, step.picture, rules))
        return sorted(
            (alert for alert in alerts if alert.id not in self.verdicts), key=lambda alert: alert.id
        )
