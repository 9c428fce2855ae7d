"""Decides what an observation means. The rules settle an unclear sight, and never overrule a clear one."""

from dataclasses import dataclass
from typing import Any

from referee.deck import BACK
from referee.game import UNREAD, Move
from referee.incidents import Incidents
from referee.match import Match
from referee.observations import CardDrawn, CardGone, Observation, PileSeen, Reading
from referee.suspicion import Suspicion, as_last_card

Event = dict[str, Any]

SEEN_AFTER_TAP, TAPPED_AFTER_SEEN = 8.0, 4.0
"""Seconds within which a tap and a sight are the same move."""
CHORE_LAPSES, PUT_BACK_LAPSES = 45.0, 15.0
ALERT_LAPSES = 30.0
"""Seconds at the head of the queue, with nobody touching it."""
PICKED_UP_WITHIN = 15.0
LAST_CARDS = 2
"""Two, as one may have vanished unseen."""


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
        self._incidents = Incidents()
        self._lost_pile = False
        """The log has a discard pile, and the camera saw none: it is covered, or was picked up untold."""
        self._chore_since: float | None = None
        self._head: tuple[int, float] | None = None
        """The oldest alert that can lapse, and when its time began."""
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

    def tick(self, t: float) -> list[Event]:
        """Lets chores and alerts lapse, so that the game is never stuck, and raises what is due."""
        chore = self.match.now.chore
        if not chore:
            self._chore_since = None
        elif self._chore_since is None:
            self._chore_since = t
        elif t - self._chore_since > (PUT_BACK_LAPSES if chore.kind == "put-back" else CHORE_LAPSES):
            self.match.finish_chore()
        head = next((alert for alert in self.match.now.alerts if alert.kind != "accusation"), None)
        if head is None or self._head is None or self._head[0] != head.id:
            self._head = (head.id, t) if head else None
        elif any(alert.kind == "accusation" for alert in self.match.now.alerts):
            self.hold()
        elif t - self._head[1] > ALERT_LAPSES:
            self.match.lapse(head)
        return self._raise(self._incidents.due(t, self.match.now.help.alert_from))

    def hold(self) -> None:
        """The guard is studying the alert, so its time starts again."""
        self._head = None

    def observe(self, seen: Observation) -> list[Event]:
        """Logs what `seen` means, and returns it as the events of `mothguard review`."""
        now = self.match.now
        if isinstance(seen, PileSeen):
            self.top = seen.top
            events, self._lost_pile = self._pile(seen), seen.top is None and bool(now.game.discard)
            return events
        if (now.chore and now.chore.kind != "put-back") or now.phase in ("dealing", "over"):
            return []
        if isinstance(seen, CardGone) and self._likely_cards(seen.seat) <= LAST_CARDS:
            seen = as_last_card(seen)
        if not isinstance(seen, CardDrawn):
            return self._raise(self._incidents.add(seen, now.help.alert_from))
        if now.game.turn:
            # An empty draw pile is visited to put the shuffled cards there.
            if not seen.card_seen and (seen.seat != now.game.turn or not now.game.draw):
                return []
            sure = seen.card_seen and seen.seat is not None
            return self._move(Move(seen.seat or now.game.turn, "draws"), seen, guessed=not sure)
        return []

    def _likely_cards(self, player: str) -> int:
        """The count, less the cards that seemed to vanish and were not given back or booked since."""
        now = self.match.now
        suspected = sum(
            alert.player == player
            and alert.kind != "accusation"
            and (
                alert.id not in now.verdicts
                or now.verdicts[alert.id].body.get("verdict") in ("lapsed", "skip")
            )
            for alert in now.suspicions
        )
        return now.game.hands[player] - max(suspected - now.game.vanished[player], 0)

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
        if (chore := now.chore) and chore.kind != "put-back":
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
        blind = seen.seat is None or self._lost_pile
        sure = top.face is not None and seen.seat is not None and (seen.brought or not seen.same_face)
        return self._move(Move(player, "plays", card), seen, guessed=blind or not sure, blind=blind)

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
        expected = seen.seat == game.turn and game.draw > 0 and not seen.came_empty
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

    def _move(self, move: Move, seen: Observation, guessed: bool, blind: bool = False) -> list[Event]:
        if self._pair(move, seen.t, tapped=False):
            return []
        t = round(seen.t, 2)
        if move.verb == "plays":
            self._incidents.played_at[move.player] = seen.t
        self._catch_up(move, t)
        step = self.match.see(move, t, guessed, seen.picture, blind)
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
            {"t": t, "event": "foul", "player": f.player, "rule": f.rule, "says": f.says} for f in step.called
        ]
        return [event, *fouls]

    def _catch_up(self, move: Move, t: float) -> None:
        """After a blind spell the table knows whose turn it is. Those skipped are taken to have drawn."""
        steps = self.match.now.steps
        if steps and steps[-1].blind and steps[-1].guessed and move.player not in self.match.now.game.left:
            while (game := self.match.now.game).turn and (
                game.turn != move.player or (move.verb == "plays" and game.owes(move.player))
            ):
                self.match.see(Move(game.turn, "draws"), t, True, None)

    def _raise(self, suspicions: list[Suspicion]) -> list[Event]:
        events: list[Event] = []
        for it in suspicions:
            now = self.match.now
            excused = now.chore and (now.chore.kind != "put-back" or now.chore.player == it.player)
            if not (
                excused or now.phase == "over" or it.player == now.game.guard or it.player in now.game.left
            ):
                self.match.suspect(it)
                events.append(
                    {
                        "t": round(it.t, 2),
                        "event": "suspicion",
                        "player": it.player,
                        "score": it.score,
                        "why": it.why,
                    }
                )
        return events
