"""Decides what an observation means. The rules settle an unclear sight, and never overrule a clear one."""

from dataclasses import dataclass
from typing import Any

from referee.deck import BACK
from referee.game import UNREAD, Move
from referee.match import Match
from referee.observations import CardDrawn, EdgeCrossed, Observation, PileSeen, Reading
from referee.suspicion import ALERT_FROM, weigh

Event = dict[str, Any]

SEEN_AFTER_TAP, TAPPED_AFTER_SEEN = 8.0, 4.0
"""Seconds within which a tap and a sight are the same move."""
CHORE_LAPSES = 45.0
PICKED_UP_WITHIN = 15.0


@dataclass(frozen=True)
class _Unpaired:
    t: float
    move: Move
    step: int
    tapped: bool


class Umpire:
    def __init__(self, match: Match, dealt: bool = False, top: Reading | None = None) -> None:
        """With `dealt`, the game starts by itself at the first sight of the starter."""
        self.match = match
        self.top = top
        self._dealt = dealt
        self._unpaired: list[_Unpaired] = []
        self._chore_since: float | None = None
        self._played_on_at: float | None = None
        """When a card was played on a pile that a caught player still had to pick up."""

    @property
    def starter(self) -> str:
        """The card that the camera sees on the discard pile."""
        face = self.top.face if self.top else None
        return face if face and face in self.match.now.game.counts else UNREAD

    def tap(self, move: Move, t: float) -> None:
        if seen := self._pair(move, t, tapped=True):
            if seen.move != move:
                self.match.correct(seen.step, move)
            return
        self.match.enter(move)
        self._unpaired.append(_Unpaired(t, move, self.match.now.steps[-1].id, tapped=True))

    def _pair(self, move: Move, t: float, tapped: bool) -> _Unpaired | None:
        """The same move as told by the other witness, if there is one. Each pairs off once."""
        standing = {step.id for step in self.match.now.steps}
        self._unpaired = [
            told
            for told in self._unpaired
            if told.step in standing
            and 0 <= t - told.t <= (SEEN_AFTER_TAP if told.tapped else TAPPED_AFTER_SEEN)
        ]
        for told in self._unpaired:
            same = told.move.player == move.player or (not tapped and told.move.card == move.card is not None)
            if told.tapped != tapped and told.move.verb == move.verb and same:
                self._unpaired.remove(told)
                return told
        return None

    def tick(self, t: float) -> bool:
        """Lets a chore lapse that was not seen done, so that the game is never stuck. True if one did."""
        if not self.match.now.chore:
            self._chore_since = None
        elif self._chore_since is None:
            self._chore_since = t
        elif t - self._chore_since > CHORE_LAPSES:
            self.match.finish_chore()
            return True
        return False

    def observe(self, seen: Observation) -> list[Event]:
        """Logs what `seen` means, and returns it as the events of `mothguard review`."""
        now = self.match.now
        if isinstance(seen, PileSeen):
            self.top = seen.top
            return self._pile(seen)
        if now.chore or now.phase in ("dealing", "over"):
            return []
        if isinstance(seen, EdgeCrossed):
            return self._trip(seen)
        if isinstance(seen, CardDrawn) and now.game.turn:
            if not seen.card_seen and seen.seat != now.game.turn:
                return []
            sure = seen.card_seen and seen.seat is not None
            return self._move(Move(seen.seat or now.game.turn, "draws"), seen, guessed=not sure)
        return []

    def _pile(self, seen: PileSeen) -> list[Event]:
        now, top = self.match.now, seen.top
        game = now.game
        if now.phase == "dealing":
            if self._dealt and top:
                self.match.start(self.starter)
                return [{"t": round(seen.t, 2), "event": "start", "card": self.match.now.game.state()["top"]}]
            return []
        if game.turn is None:
            return []
        if chore := now.chore:
            face = top.face if top else None
            if top is None or (chore.kind == "take-back" and face == game.top):
                self.match.finish_chore()
                return []
            if face is None or (face in chore.cards and not seen.brought):
                return []
            if chore.kind == "pick-up":
                self._played_on_at = seen.t
        if top is None:
            self._pile_gone(seen.t)
            return []
        if top.face == BACK:
            return []
        if top.face and game.top == UNREAD and seen.seat is None:
            self._name_top(top.face)
            return []
        if not self._is_play(seen, top.face):
            return []
        player = seen.seat or game.turn
        card = top.face or next((card for card in top.maybe if card in game.playable(player)), UNREAD)
        sure = top.face is not None and seen.seat is not None and (seen.brought or not seen.same_face)
        return self._move(Move(player, "plays", card), seen, guessed=not sure)

    def _pile_gone(self, t: float) -> None:
        """A caught player takes the pile as it is by then, with any card played after the verdict."""
        played_on_at, self._played_on_at = self._played_on_at, None
        catches = [step for step in self.match.now.steps if step.move.verb == "caught"]
        if catches and played_on_at is not None and t - played_on_at < PICKED_UP_WITHIN:
            self.match.postpone(catches[-1])

    def _is_play(self, seen: PileSeen, face: str | None) -> bool:
        game = self.match.now.game
        if face is not None and face == game.top and not seen.same_face:
            return False  # the camera has caught up with the log
        if seen.brought:
            return True
        # No card was seen to come, so the pile may just have been pushed, squared up or reshuffled.
        expected = seen.seat == game.turn and game.draw > 0
        if seen.same_face:
            return face is not None and expected
        could_be_uncovered = game.discard[-2:] if game.draw else game.discard
        return expected or (face is not None and face not in could_be_uncovered)

    def _name_top(self, face: str) -> None:
        plays = [step for step in self.match.now.steps if step.move.verb == "plays"]
        if plays:
            self.match.correct(plays[-1].id, Move(plays[-1].move.player, "plays", face))
        else:
            self.match.start(face)

    def _move(self, move: Move, seen: Observation, guessed: bool) -> list[Event]:
        if self._pair(move, seen.t, tapped=False):
            return []
        t = round(seen.t, 2)
        step = self.match.see(move, t, guessed, seen.picture)
        self._unpaired.append(_Unpaired(seen.t, move, step.id, tapped=False))
        event: Event = {
            "t": t,
            "event": move.verb.removesuffix("s"),
            "player": move.player,
            "guessed": guessed,
        }
        if move.card:
            event["card"] = None if move.card == UNREAD else move.card
        fouls = [
            {"t": t, "event": "foul", "player": f.player, "rule": f.rule, "says": f.says} for f in step.fouls
        ]
        return [event, *fouls]

    def _trip(self, trip: EdgeCrossed) -> list[Event]:
        game, suspicion = self.match.now.game, weigh(trip)
        if suspicion.score < ALERT_FROM or trip.seat == game.guard or trip.seat in game.left:
            return []
        t = round(trip.t, 2)
        self.match.suspect(trip.seat, t, suspicion.score, suspicion.why, trip.picture)
        return [
            {
                "t": t,
                "event": "suspicion",
                "player": trip.seat,
                "score": suspicion.score,
                "why": suspicion.why,
            }
        ]
