"""Replays a game's log entries into the moves that stand, the state, and the alerts still open."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import dropwhile, takewhile
from typing import Literal

from referee.game import UNREAD, Chore, Foul, Game, Move, Setup, Task
from referee.match.alerts import Alert, AlertKind
from referee.match.entries import (
    Accused,
    Answer,
    Answered,
    Asked,
    CalledOff,
    ChoreDone,
    Confirmed,
    Corrected,
    Counted,
    Entry,
    HelpSet,
    Judged,
    Lost,
    Moved,
    Paused,
    Place,
    Removed,
    Revealed,
    SecretlySuspected,
    Sighting,
    Started,
    Suspected,
    Ticked,
    Witness,
)
from referee.match.help_levels import Help
from referee.match.renaming import with_last_names
from referee.match.undoing import Undoing
from referee.messages import joined, message
from referee.rules.registry import new_game
from referee.verbs import Rule, Verb

Phase = Literal["dealing", "playing", "ending", "over"]
RECENT = 16
"""The last moves, before each of which the game is kept."""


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
    quiet: bool = False
    """A correction may have caused its fouls, so they are listed and raise no alert."""
    follows_correction: bool = False
    doubted: tuple[str, ...] = ()
    """As in `Moved`."""


@dataclass(frozen=True)
class Checklist:
    """For a move that takes several people. No foul is called until it is done."""

    step: Step
    tasks: list[Task]
    ticked: set[str]


class History:
    def __init__(self, setup: Setup, entries: list[Entry]) -> None:
        self.setup, self.told = with_last_names(setup, entries)
        self.undoing = Undoing(self.told)
        self.steps: list[Step] = []
        self.chore: Chore | None = None
        self._started = self._confirmed = self._called_off = self.paused = False
        self.revealed = False
        """Its secrets have been shown, and it is over for good."""
        self._ticks: dict[int, set[str]] = {}
        self.help = Help()
        self.suspicions: list[Alert] = []
        """Answered or not, with the guard's own accusations."""
        self.verdicts: dict[int, Entry] = {}
        self.counts: list[tuple[int, Counted]] = []
        """Each with its entry's id."""
        self.judged: dict[int, bool] = {}
        """Whether each suspicion was a cheat, as the family said after the game."""
        self.questions: dict[int, Asked] = {}
        """By their entries' ids, but for those that the game has overtaken."""
        self._asked_about: dict[int, tuple[int, ...]] = {}
        self._just_corrected = False
        self._doubted: set[int] = set()
        """The moves of which the guard said that the camera was wrong."""
        for entry in self.undoing.standing:
            self._read(entry)
        self.game = new_game(self.setup)
        self.checklist: Checklist | None = None
        self.marked: list[tuple[int, Step]] = []
        """The steps with a foul or an unread card, each with its place."""
        self._caught: dict[str, int] = {}
        self._games_before: dict[int, Game] = {}
        self._doubt_lasts = self._shaken = 0
        self._alerted = False
        for place in range(len(self.steps)):
            self._play(place)
        self._drop_finished_checklist()

    def after(self, entry: Entry) -> "History | None":
        """With one more entry, at a cost that does not grow with the game. None if it changes the past."""
        match entry.body:
            case Answered(Answer.CAMERA_WRONG):
                return None
            case Moved(before=None, instead_of=None) | Sighting() | Accused() | Asked() | Counted():
                pass
            case Answered() | ChoreDone() | Paused() | HelpSet(because=None):
                pass
            case _:
                return None
        new = copy.copy(self)
        vars(new).pop("alerts", None)
        # Whoever holds the old one still reads the game as it was.
        vars(new).update(
            {name: it.copy() for name, it in vars(new).items() if isinstance(it, list | dict | set)}
        )
        new.told.append(entry)
        new.undoing = self.undoing.after(entry)
        new._read(entry)
        if isinstance(entry.body, Moved):
            new._games_before = dict([*self._games_before.items(), (entry.id, self.game)][-RECENT:])
            new.game = self.game_before(None)
            new._play(len(self.steps))
            new._drop_finished_checklist()
        return new

    def _play(self, place: int) -> None:
        step, game = self.steps[place], self.game
        before, seats = game.checklist, len(game.players)
        step.fouls = game.push(step.move)
        excused = game.excused if step.blind and step.guessed else ()
        step.called = [foul for foul in step.fouls if foul.rule not in (*excused, *step.doubted)]
        # It takes a round before the log and the table agree again.
        self._doubt_lasts = seats + 1 if step.id in self._doubted else self._doubt_lasts - 1
        if self._doubt_lasts > 0 and step.by == "camera":
            step.called = []
        # After a correction one foul is shown, and no other until a round has gone well.
        if step.follows_correction:
            self._shaken, self._alerted = seats + 1, False
        if self._shaken > 0 and step.called and step.by == "camera":
            step.quiet, self._shaken, self._alerted = step.quiet or self._alerted, seats, True
        else:
            self._shaken -= 1
        if game.checklist is not before:
            self.checklist = Checklist(step, game.checklist, self._ticks.get(step.id, set()))
        if step.fouls or step.move.card == UNREAD:
            self.marked.append((place, step))
        if step.move.verb == Verb.CAUGHT:
            self._caught[step.move.player] = step.id

    def _drop_finished_checklist(self) -> None:
        if self.checklist and (
            self.game.has_ended or all(it.player in self.checklist.ticked for it in self.checklist.tasks)
        ):
            self.checklist = None

    def _read(self, entry: Entry) -> None:
        picture = entry.id if entry.has_picture else None
        match entry.body:
            case Started(starter):
                self._started, self.setup = True, replace(self.setup, starter=starter)
            case Suspected(player, t, why, pair=pair, after=after) as body:
                kind = AlertKind.SECRET if isinstance(body, SecretlySuspected) else AlertKind.SUSPICION
                after = entry.id if entry.id > 0 else after
                alert = Alert(entry.id, kind, player, why, picture, pair=pair, t=t, after=after)
                self.suspicions.append(alert.told_at(self.help.level))
            case Accused(player, t, binding):
                says = message("alert.accused", "The guard accuses {player}.", player=player)
                self.suspicions.append(
                    Alert(entry.id, AlertKind.ACCUSATION, player, says, picture, t=t, binding=binding)
                )
            case Lost(player, t, why):
                self.suspicions.append(Alert(entry.id, AlertKind.LOST, player, why, picture, t=t))
            case Asked() as asked:
                self.questions[entry.id] = asked
                self._asked_about[asked.step] = (*self._asked_about.get(asked.step, ()), entry.id)
            case Counted() as count if any(it.id == count.alert for it in self.suspicions):
                self.counts.append((entry.id, count))
            case Judged(number, cheated):
                self.judged[number] = cheated
            case Answered(Answer.SKIP):
                self._withdraw(entry.answers)
            case Answered(Answer.CAMERA_WRONG, also) if entry.answers:
                self._doubted |= {entry.answers, *also}
                self._hush_after(entry.answers)
            case Ticked(number, players, done):
                ticked = self._ticks.get(number, set())
                self._ticks[number] = ticked | {*players} if done else ticked - {*players}
            case Paused(paused):
                self.paused = paused
            case CalledOff(called_off):
                self._called_off, self.paused, self.chore = called_off, False, None
            case HelpSet(level, sensitivity, camera_fouls=camera_fouls):
                self.help = Help(level, sensitivity, camera_fouls)
                self.suspicions = [alert.told_at(level) for alert in self.suspicions]
            case Confirmed(confirmed):
                self._confirmed = confirmed
            case Revealed():
                self.revealed = True
            case ChoreDone():
                self.chore = None
            # The camera's better look at a move outlasts an Undo of that move.
            case Corrected(number, move, guessed, by, doubted) if self.find(number):
                step = self.step(number)
                if by == "tap" and step.move.card != UNREAD:
                    self._hush_after(number)
                elif by == "tap":
                    # A card that gets its name may show up a true foul.
                    step.follows_correction = True
                if by == "tap" or move != step.move:
                    self._overtake(step, Place.INSTEAD, entry)
                if step.move.verb == Verb.CAUGHT and move != step.move:
                    self.chore = None
                step.move, step.guessed, step.by = move, guessed, by or step.by
                step.doubted = doubted
            case Removed(number, "camera"):
                self.steps.remove(self.step(number))
            case Removed(number):
                self._hush_after(number)
                self.steps.remove(self.step(number))
                self.chore = None
                # Undoing a catch opens its alert again.
                self.verdicts = {alert: by for alert, by in self.verdicts.items() if by.id != number}
            case Moved() as it:
                place = len(self.steps) if it.before is None else self.steps.index(self.step(it.before))
                self.steps.insert(place, Step(entry.id, it.move, it.by, it.guessed, picture, it.blind, it.t))
                self.steps[place].doubted = it.doubted
                if it.before is None:
                    self.steps[place].follows_correction, self._just_corrected = self._just_corrected, False
                else:
                    self._overtake(self.steps[place + 1], Place.BEFORE, entry, it.move)
                    is_verdict = it.move.verb in (Verb.CAUGHT, Verb.CLEARED) or entry.part_of is not None
                    if it.by == "tap" and not is_verdict:
                        self._hush_after(entry.id)
                if place:
                    self._overtake(self.steps[place - 1], Place.AFTER, entry, it.move)
                if it.instead_of is not None:
                    self.steps.remove(self.step(it.instead_of))
                if it.move.verb == Verb.PLAYS:
                    self.chore = None
        if isinstance(entry.body, Answered):
            self.verdicts |= dict.fromkeys(entry.body.also, entry)
        if entry.answers is not None:
            self.verdicts[entry.answers] = entry
        self.chore = entry.chore or self.chore

    def _withdraw(self, number: int | None) -> None:
        """A cancelled accusation leaves no trace: its counts go, and a hint that it took up returns."""
        if any((it.id, it.kind) == (number, AlertKind.ACCUSATION) for it in self.suspicions):
            self.suspicions = [it for it in self.suspicions if it.id != number]
            self.counts = [(at, it) for at, it in self.counts if it.alert != number]
            self.verdicts = {alert: by for alert, by in self.verdicts.items() if by.id != number}

    def _hush_after(self, number: int) -> None:
        self._just_corrected = True
        for step in list(dropwhile(lambda it: it.id != number, self.steps))[1:]:
            step.quiet = True

    def _overtake(self, step: Step, place: Place, entry: Entry, move: Move | None = None) -> None:
        """Drops the questions that this entry settles without being their answer."""
        for number, asked in self.questions_on(step).items():
            offered = move is None or any(it.move and it.move.verb == move.verb for it in asked.choices)
            if asked.place == place and offered and number != entry.answers and number not in self.verdicts:
                del self.questions[number]

    def questions_on(self, step: Step) -> dict[int, Asked]:
        return {it: self.questions[it] for it in self._asked_about.get(step.id, ()) if it in self.questions}

    def foul_waits(self, step: Step) -> bool:
        """For the answer to a question about it."""
        return any(number not in self.verdicts for number in self._doubts_of(step))

    def _doubts_of(self, step: Step) -> list[int]:
        return [number for number, it in self.questions_on(step).items() if it.place != Place.AFTER]

    def answer_to(self, alert: int) -> Answer | None:
        """As it stands after any correction. None while it is open, or taken up by an accusation."""
        verdict = self.verdicts.get(alert)
        if verdict and isinstance(verdict.body, Moved):
            verbs = [step.move.verb for step in self.steps if step.id == verdict.id]
            return Answer.CAUGHT if (verbs or [verdict.body.move.verb]) == [Verb.CAUGHT] else Answer.INNOCENT
        return verdict.body.verdict if verdict and isinstance(verdict.body, Answered) else None

    @property
    def last_move(self) -> Step:
        """The last that was made before the game had ended."""

        def in_time() -> Iterator[Step]:
            return (
                it for it in reversed(self.steps) if all(foul.rule != Rule.GAME_OVER for foul in it.fouls)
            )

        return next((it for it in in_time() if not self.game.may_follow_the_end(it.move)), next(in_time()))

    def find(self, number: int) -> Step | None:
        return next((step for step in reversed(self.steps) if step.id == number), None)

    def step(self, number: int) -> Step:
        if step := self.find(number):
            return step
        raise KeyError(number)

    def game_before(self, step: Step | None) -> Game:
        """A game of its own, as it stood before that step, or as it stands now."""
        if known := self._games_before.get(step.id) if step else self.game:
            return known.copy()
        game = new_game(self.setup)
        for earlier in takewhile(lambda it: it is not step, self.steps):
            game.push(earlier.move)
        return game

    @property
    def phase(self) -> Phase:
        if self._called_off or self.revealed:
            return "over"
        if not self._started:
            return "dealing"
        if not self.game.has_ended:
            return "playing"
        return "over" if self._confirmed else "ending"

    @cached_property
    def alerts(self) -> list[Alert]:
        """Those not answered yet, the oldest first."""
        if self._called_off:
            return []
        alerts = [
            alert
            for alert in self.suspicions
            if alert.kind == AlertKind.HINT
            or (alert.kind != AlertKind.SECRET and alert.id > self._caught.get(alert.player, 0))
        ]
        until = self.steps.index(self.checklist.step) if self.checklist else len(self.steps)
        for step in (it for place, it in self.marked if place < until and it.id not in self.verdicts):
            player, fouls = step.move.player, step.called
            # Nobody is blamed aloud for what the guard could not say.
            doubts = [self.verdicts.get(number) for number in self._doubts_of(step)]
            if any(verdict is None or verdict.left_open for verdict in doubts):
                continue
            is_unread = step.move.card == UNREAD and UNREAD not in step.doubted
            if is_unread and self.game.asks_for_card(step.move, step.blind):
                alerts.append(
                    Alert(
                        step.id,
                        AlertKind.QUESTION,
                        player,
                        message("alert.which-card", "Which card did {player} play?", player=player),
                        step.picture,
                    )
                )
            elif fouls and not step.quiet:
                says, rules = joined(*(foul.says for foul in fouls)), tuple(foul.rule for foul in fouls)
                alerts.append(Alert(step.id, AlertKind.FOUL, fouls[0].player, says, step.picture, rules))
        for number, asked in self.questions.items():
            about = None if number in self.verdicts else self.find(asked.step)
            if about and (not asked.excuses or (about.fouls and not about.quiet)):
                alerts.append(Alert(number, AlertKind.CHOICE, asked.player, asked.says, about.picture))
        return sorted(
            (alert for alert in alerts if alert.id not in self.verdicts), key=lambda alert: alert.id
        )
