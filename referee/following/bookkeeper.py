"""Keeps the log at the decoder's best reading. Unsure is silent, and a person's word is final."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from referee.following import costs
from referee.following.counts import CountDoubts
from referee.following.decoder import Decoder
from referee.following.duplicates import Duplicates, Told
from referee.following.follower import Follower
from referee.following.readings import Booking
from referee.game import UNREAD, Move
from referee.match.entries import (
    Choice,
    ChoiceForm,
    Corrected,
    Entry,
    Moved,
    Place,
    Removed,
    Renamed,
    Started,
    Undone,
)
from referee.match.events import Event, seen_moves, step_events
from referee.match.history import Step
from referee.match.questions import ask
from referee.observations import Observation
from referee.verbs import Verb

ASKS_AFTER, SETTLES_AFTER = 2, 5
"""Turns. With three players, a skip and a change of direction differ only from the second turn after them."""
MOST_UNSETTLED = 30
"""Moves, however few turns they make."""
NO = 1


@dataclass
class _Written:
    booking: Booking
    step: int
    doubted: tuple[str, ...]
    asked: bool = False


class Bookkeeper:
    def __init__(self, follower: Follower) -> None:
        self._follower, self._match = follower, follower.match
        self._decoder, self._duplicates = Decoder(follower, self._match.now.game), Duplicates(self._match)
        self._counts = CountDoubts()
        self._written: list[_Written] = []
        """The best reading's bookings."""
        self._entries = len(self._match.entries)
        self._events: list[Event] = []
        self._was_patient, self._t = False, 0.0
        self.played_at: dict[str, float] = {}

    def observe(self, seen: Observation) -> None:
        self._heed_people(seen.t)
        self._decode(self._follower.sift(seen), seen.t)

    def tick(self, t: float) -> None:
        self._heed_people(t)
        self._decode(self._follower.due(t), t)

    def finish(self, t: float) -> None:
        self._heed_people(t)
        self._decode(self._follower.finish(t), t)
        self._close(t)

    def _close(self, t: float) -> None:
        """The best reading is final."""
        self._counts.keep(self._decoder.best, self._decoder.within(costs.THINKABLE))
        self._report(len(self._written))
        self._decoder.restart(self._match.now.game, t)

    def events(self) -> list[Event]:
        """Of the moves that have settled since the last call."""
        events, self._events = self._events, []
        return events

    def count_range(self, player: str) -> tuple[int, int]:
        """The fewest and the most cards that the camera's own doubt allows."""
        self._heed_people(self._t)
        return self._counts.range(player, self._match.now.game, self._decoder.within(costs.THINKABLE))

    def tap(self, move: Move, t: float) -> None:
        if seen := self._duplicates.pair(move, t, tapped=True):
            if seen.move != move or self._match.now.step(seen.step).guessed:
                self._match.correct(seen.step, move)
            return
        for told in self._as_meant(move):
            self._match.enter(told)
        self._duplicates.note(Told(t, move, self._match.now.steps[-1].id, tapped=True))

    def _as_meant(self, move: Move) -> list[Move]:
        """What the camera may have miscounted has not vanished, and is no foul."""
        if move.verb != Verb.SHOWS or self._match.now.phase != "playing":
            return [move]
        (fewest, most), shown = self.count_range(move.player), move.count or 0
        nearest = max(shown, fewest)
        if nearest > most or nearest == self._match.now.game.holds(move.player):
            return [move]
        return [Move(move.player, Verb.HAS, count=nearest), *[move] * (nearest != shown)]

    def _heed_people(self, t: float) -> None:
        """They acted on the best reading, so the others go."""
        self._t, new = t, self._match.entries[self._entries :]
        self._entries += len(new)
        if not any(map(self._overrules, new)):
            return
        self._close(t)
        for entry in new:
            if isinstance(entry.body, Moved) and entry.body.move.verb in (Verb.SHOWS, Verb.HAS):
                self._counts.forget(entry.body.move.player)
        self._follower.restart()

    def _overrules(self, entry: Entry) -> bool:
        is_about_a_move = entry.answers in self._match.now.questions or any(
            it.step == entry.answers for it in self._written
        )
        changes = Started | Moved | Corrected | Removed | Undone | Renamed
        return isinstance(entry.body, changes) or (is_about_a_move and not entry.left_open)

    def _decode(self, observations: list[Observation], t: float) -> None:
        is_patient = self._follower.is_patient
        if not observations and is_patient == self._was_patient:
            return
        self._was_patient = is_patient
        self._heed_people(t)  # the follower may have named the starter
        for seen in observations:
            if not self._was_tapped(seen):
                self._decoder.extend(seen)
                self._follower.decoded(seen)
        self._write(t)
        self._ask()
        self._settle()
        self._entries = len(self._match.entries)

    def _was_tapped(self, seen: Observation) -> bool:
        moves = [it for it in self._follower.explanations(self._decoder.best, seen) if len(it.bookings) == 1]
        plainest = min(moves, key=lambda it: it.cost, default=None)
        return bool(plainest and self._duplicates.pair(plainest.bookings[0].move, seen.t, tapped=False))

    def _write(self, t: float) -> None:
        old, new = self._written, self._decoder.best.bookings
        blocks = SequenceMatcher(None, [it.booking.key for it in old], [it.key for it in new], False)
        kept = {b + at: old[a + at] for a, b, size in blocks.get_matching_blocks() for at in range(size)}
        for gone in (it for it in reversed(old) if it not in kept.values()):
            self._match.write(Removed(gone.step, by="camera"))
        self._written = []
        for place, booking in enumerate(new):
            move, written = booking.move, kept.get(place)
            doubted = self._doubted(place)
            if written is None:
                before = next((it.step for at, it in kept.items() if at > place), None)
                moved = Moved(
                    move, "camera", round(booking.t, 2), booking.guessed, False, before, None, doubted
                )
                written = _Written(booking, self._match.write(moved, booking.picture), doubted)
                self._duplicates.note(Told(t, move, written.step, tapped=False))
            elif (move, booking.guessed, doubted) != (
                written.booking.move,
                written.booking.guessed,
                written.doubted,
            ):
                self._match.write(Corrected(written.step, move, booking.guessed, doubted=doubted))
            if move.verb == Verb.PLAYS:
                self.played_at[move.player] = booking.t
            self._written.append(_Written(booking, written.step, doubted, written.asked))

    def _doubted(self, place: int) -> tuple[str, ...]:
        best, follower = self._decoder.best, self._follower
        booking, likely = best.bookings[place], self._decoder.within(costs.LIKELY)
        is_silent = not self._match.now.help.camera_fouls or (
            follower.is_patient and not best.turns_since(place)
        )
        so_far = best.fouls_until(place + 1)
        doubted = [
            foul.rule
            for foul in booking.fouls
            if is_silent
            or foul.rule in (*follower.unprovable, *(best.game.excused if booking.blind else ()))
            or any(it.fouls[foul.player, foul.rule] < so_far[foul.player, foul.rule] for it in likely)
        ]
        if booking.move.card == UNREAD:
            # Once it is covered, its name makes no difference any more.
            is_on_top = all(it.move.card is None for it in best.bookings[place + 1 :])
            doubted += [UNREAD] * (booking.unseen or not is_on_top or best.turns_since(place) < ASKS_AFTER)
        return tuple(doubted)

    def _ask(self) -> None:
        """About a foul that one unseen move would explain, if play has not told which it was."""
        best = self._decoder.best
        for place, written in enumerate(self._written):
            is_open = any(foul.rule in written.doubted for foul in written.booking.fouls)
            if written.asked or not is_open or best.turns_since(place) < ASKS_AFTER:
                continue
            written.asked = True
            move = self._excuse(written.booking) if self._match.now.help.camera_fouls else None
            if move and (says := self._follower.question_about(move)):
                choices = Choice(ChoiceForm.YES, move), Choice(ChoiceForm.NO)
                step = self._match.now.step(written.step)
                ask(self._match, step, move.player, says, Place.BEFORE, choices, NO, excuses=True)

    def _excuse(self, booking: Booking) -> Move | None:
        for reading in self._decoder.within(costs.LIKELY):
            for hidden, then in pairwise(reading.bookings):
                if hidden.unseen and (then.key, then.move, then.fouls) == (booking.key, booking.move, ()):
                    return hidden.move
        return None

    def _settle(self) -> None:
        best = self._decoder.best
        old = sum(best.turns_since(place) >= SETTLES_AFTER for place in range(len(best.bookings)))
        if count := max(old, len(best.bookings) - MOST_UNSETTLED):
            self._counts.keep(best, [it for it in self._decoder.settle(count) if it.cost < costs.THINKABLE])
            self._report(count)

    def _report(self, count: int) -> None:
        settled, self._written = self._written[:count], self._written[count:]
        for it in settled:
            booking, step = it.booking, self._match.now.find(it.step)
            called = [foul for foul in booking.fouls if foul.rule not in it.doubted]
            told = Step(
                it.step, booking.move, guessed=booking.guessed, called=step.called if step else called
            )
            events = step_events(told, round(booking.t, 2))
            self._events += events if events[0]["event"] in seen_moves() else []
