"""One game at a real table: the commands about its moves, each checked and then written to the log."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from referee.errors import InputError
from referee.game import UNREAD, Chore, ChoreKind, Move, Setup
from referee.match import roster
from referee.match.alerts import Alert
from referee.match.entries import (
    Body,
    CalledOff,
    ChoreDone,
    Confirmed,
    Corrected,
    Entry,
    HelpSet,
    Moved,
    Paused,
    Removed,
    Renamed,
    Revealed,
    Started,
    Ticked,
    Undone,
)
from referee.match.help_levels import Help
from referee.match.history import History, Phase, Step
from referee.match.log import Log
from referee.match.salvage import salvaged
from referee.messages import joined, message
from referee.rules.game_text import read_game, write_game
from referee.rules.registry import new_game
from referee.spelling import choose
from referee.verbs import Verb

WRONG_PHASE: dict[Phase, str] = {
    "dealing": message("phase.dealing", "The game has not started. Deal, then tap Start."),
    "playing": message("phase.playing", "Nobody has won yet. Play on."),
    "ending": message("phase.ending", "The game has ended. Undo the last move to play on."),
    "over": message("phase.over", "The game is over. Undo the win, or start a new game."),
}

MOVED_ON = message("game.moved-on", "That was not entered, because the game had just moved on. Look again.")

OVER_FOR_GOOD = message("game.over-for-good", "That game is over for good. Start a new one.")


class Match:
    def __init__(self, log: Log, number: int) -> None:
        self.log, self.number = log, number
        setup = log.setup(number)
        try:
            self._setup = read_game(setup).setup
        except InputError as error:
            raise InputError(f"Game {number} is damaged, and can only be deleted. Its {error}") from None
        self.entries = log.entries(number)
        self.now = salvaged(self._setup, self.entries)
        self.damaged = len(log.entry_numbers(number)) - len(self.entries) + (number in log.damaged_setups)
        """How many of its rows in the log could not be read."""
        self._tap: list[int] | None = None
        """The entries so far of a tap that takes several."""

    @classmethod
    def begin(cls, log: Log, setup: Setup, began: str) -> "Match":
        setup = new_game(setup).setup
        return cls(
            log, log.add_game(write_game(setup), began, roster.people_for(log, roster.everyone(setup)))
        )

    @property
    def identities(self) -> dict[str, str]:
        """For each name in this game, the id that stays with that person through all games."""
        names, details = roster.everyone(self.now.setup), self.log.details.get(self.number)
        people = (details and details.people) or roster.people_for(self.log, names)
        return {name: person.id for name, person in zip(names, people, strict=False)}

    def write(
        self, body: Body, picture: bytes | None = None, answers: int | None = None, chore: Chore | None = None
    ) -> int:
        entry = Entry(0, body, False, answers, chore, part_of=self._tap[0] if self._tap else None)
        self.entries.append(self.log.append(self.number, entry, picture))
        if self._tap is not None:
            self._tap.append(self.entries[-1].id)
        self.now = self.now.after(self.entries[-1]) or History(self._setup, self.entries)
        return self.entries[-1].id

    @contextmanager
    def one_tap(self) -> Iterator[None]:
        """One Undo takes back all that is written meanwhile."""
        outer, self._tap = self._tap, [] if self._tap is None else self._tap
        try:
            yield
        finally:
            self._tap = outer

    @property
    def revision(self) -> str:
        """Changes with the moves and the phase, and not with alerts. It is the same after a restart."""
        changes = Started | Moved | Corrected | Removed | CalledOff | Confirmed | Undone | Renamed | Revealed
        last = next((it.id for it in reversed(self.entries) if isinstance(it.body, changes)), 0)
        return f"{self.number}.{last}"

    @property
    def newest(self) -> int:
        """The id of the last entry that is no secret."""
        return next((it.id for it in reversed(self.entries) if it.id > 0), 0)

    def require(self, *phases: Phase) -> None:
        if self.now.phase not in phases:
            raise InputError(OVER_FOR_GOOD if self.now.revealed else WRONG_PHASE[self.now.phase])

    def _step(self, number: int) -> Step:
        try:
            return self.now.step(number)
        except KeyError:
            raise InputError(
                message("move.gone", "That move is no longer in the game. Pick another from the list.")
            ) from None

    def open_alert(self, number: int) -> Alert:
        alert = next((alert for alert in self.now.alerts if alert.id == number), None)
        if alert is None:
            raise InputError(message("alert.gone", "That alert has been answered already, or has lapsed."))
        return alert

    def start(self, starter: str = UNREAD) -> None:
        """Ends the deal. Later on, it corrects the starter."""
        self.require("dealing", "playing", "ending")
        self.write(Started(self.now.game.card(starter)))

    def enter(self, move: Move, before: int | None = None) -> None:
        """A move that a person tapped: now, or as one that was missed `before` another."""
        if before is not None:
            self.require("playing", "ending")
            self.write(Moved(move, "tap", before=self._step(before).id))
        elif move.verb == Verb.CAUGHT:
            self.catch(move.player)
        else:
            self.require("playing", *self._late(move))
            self.write(Moved(move, "tap"))

    def _late(self, *moves: Move) -> tuple[Phase, ...]:
        """The phases after the win, if these moves can be made then."""
        return ("ending", "over") if all(map(self.now.game.may_follow_the_end, moves)) else ()

    def catch(self, player: str, answers: int | None = None) -> None:
        self.require("playing", "ending")
        game, move = self.now.game, Move(player, Verb.CAUGHT)
        if player == game.guard:
            raise InputError(
                message(
                    "catch.guard", "{player} is the guard, and the guard cannot be caught.", player=player
                )
            )
        # The cheat came before the win: it costs a caught winner the win, and any other winner nothing.
        win = self.now.last_move if self.now.phase == "ending" else None
        if win and not win.move.player == game.winner == player:
            self.write(Moved(move, "tap", before=win.id), answers=answers)
        else:
            caught = Moved(move, "tap", instead_of=win.id if win else None)
            with self.one_tap():
                step = self.write(caught, answers=answers, chore=game.after_catch(player))
                # The last card goes with the pile, but that player has had their turn.
                if win and win.move.verb == Verb.PLAYS and self.now.game.turn == player:
                    self.write(Moved(Move(self.now.game.after(player), Verb.IS_NEXT), "tap", before=step))

    def see(
        self,
        move: Move,
        t: float,
        guessed: bool,
        picture: bytes | None,
        blind: bool = False,
        before: Step | None = None,
    ) -> Step:
        """A move that the camera saw: just now, or only after it had seen a later one."""
        seen = Moved(move, "camera", t, guessed, blind, before.id if before else None)
        return self._step(self.write(seen, picture))

    def correct(self, step: int, move: Move) -> None:
        self.require("playing", "ending", *self._late(move, self._step(step).move))
        self.write(Corrected(self._step(step).id, move, by="tap"))

    def remove(self, step: int) -> None:
        self.require("playing", "ending", *self._late(self._step(step).move))
        self.write(Removed(self._step(step).id))

    def undo_deed(self, entry: int, undone: bool = True) -> None:
        """Undoes or redoes the last thing done, if that is still this `entry`."""
        deed = self.now.undoing.to_undo if undone else self.now.undoing.to_redo
        if deed is None or deed.id != entry:
            raise InputError(MOVED_ON)
        self.write(Undone(entry, undone))

    def undo(self) -> None:
        """Removes the last move."""
        if self.now.revealed and not (self.now.game.has_ended and self._late(self.now.steps[-1].move)):
            raise InputError(OVER_FOR_GOOD)
        if self.now.phase == "over" and not self.now.game.has_ended:
            self.write(CalledOff(False))
            return
        if self.now.phase == "over" and not self._late(self.now.steps[-1].move):
            self.write(Confirmed(False))
        if not self.now.steps:
            raise InputError(message("undo.nothing", "There is nothing to undo yet."))
        self.remove(self.now.steps[-1].id)

    def undo_ending(self) -> None:
        """Undoes whatever has ended the game, which may be a correction, and what was done since."""
        self.require("ending")
        while self.now.phase == "ending" and (deed := self.now.undoing.to_undo):
            self.undo_deed(deed.id)

    def take_back(self, step: Step) -> None:
        """Removes a move, and has its cards put back."""
        game, move, chore = self.now.game, step.move, None
        if (usage := game.verbs.get(move.verb)) and usage.put_back:
            says = usage.put_back(move.player, "card" if move.card == UNREAD else str(move.card))
            chore = Chore(ChoreKind.TAKE_BACK, move.player, says, tuple(game.discard))
        self.write(Removed(step.id), chore=chore)

    def postpone(self, step: Step) -> None:
        """Makes an earlier move the latest."""
        self.write(Moved(step.move, step.by, instead_of=step.id))

    def tick_off(self, *players: str) -> None:
        if checklist := self.now.checklist:
            names = [choose(name, [task.player for task in checklist.tasks], "player") for name in players]
            if set(names) - checklist.ticked:
                self.write(Ticked(checklist.step.id, tuple(names)))

    def untick(self, player: str) -> None:
        if (checklist := self.now.checklist) and player in checklist.ticked:
            self.write(Ticked(checklist.step.id, (player,), done=False))

    def rename(self, names: Mapping[str, str], newcomers: Collection[str] = ()) -> None:
        """`newcomers` take over a seat. The other new names are corrections."""
        if names:
            roster.rename(self.log, self.number, names, newcomers)
            self.write(Renamed(tuple(names), tuple(names.values())))

    def finish_chore(self) -> None:
        if self.now.chore:
            self.write(ChoreDone())
        elif checklist := self.now.checklist:
            self.tick_off(*(task.player for task in checklist.tasks))

    def pause(self) -> None:
        self.require("playing", "ending")
        if not self.now.paused:
            self.write(Paused(True))

    def go_on(self, on_top: str | None) -> None:
        """Ends a pause. `on_top` is the card that the camera sees on the discard pile."""
        game, chore = self.now.game, None
        if on_top and game.top not in (on_top, UNREAD) and not self.now.chore:
            was = (
                message(
                    "pause.other-top",
                    "Before the pause the {card} lay on top, and now I see the {seen}.",
                    card=game.top,
                    seen=on_top,
                )
                if game.top
                else message(
                    "pause.was-empty",
                    "Before the pause the discard pile was empty, and now I see the {seen}.",
                    seen=on_top,
                )
            )
            says = joined(was, message("pause.put-right", "Put that right, or enter the moves."))
            chore = Chore(ChoreKind.CHECK, str(game.turn), says, (*game.discard, on_top))
        if self.now.paused:
            self.write(Paused(False), chore=chore)

    def set_help(self, wanted: Help, because: int | None = None) -> None:
        if wanted != self.now.help:
            self.write(HelpSet(wanted.level, wanted.sensitivity, because, wanted.camera_fouls))

    def call_off(self) -> None:
        """Ends the game with no winner."""
        self.require("playing")
        self.write(CalledOff(True))

    def confirm(self) -> None:
        self.require("ending")
        if self.now.alerts:
            raise InputError(
                message("alert.open", "Answer the open alerts first: a catch can still change who wins.")
            )
        self.write(Confirmed(True))

    def reveal(self) -> None:
        if self.now.phase != "over":
            raise InputError(WRONG_PHASE["playing"])
        if not self.now.revealed:
            self.write(Revealed())

    def text(self) -> str:
        return write_game(self.now.setup, [step.move for step in self.now.steps])

    def export(self) -> str:
        """As a file. Reading drops U+FEFF, which in an old log can be all that tells two names apart."""
        note = f"# Entries of the log that were damaged, and are left out: {self.damaged}\n"
        unwon = self.now.phase == "over" and not self.now.game.winner
        ending = "# The game ended with no winner.\n" if unwon else ""
        return self.text().replace("\ufeff", "\u2060") + ending + (note if self.damaged else "")

    def judged(self) -> dict[str, Any]:
        """What `mothguard referee --json` says of this game's text."""
        first = write_game(self.now.setup).count("\n") + 1
        fouls = [
            {"line": first + place, **vars(foul)} for place, step in self.now.marked for foul in step.fouls
        ]
        return self.now.game.state() | {"fouls": fouls}
