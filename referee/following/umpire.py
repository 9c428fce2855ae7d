"""Decides what an observation means. The rules settle an unclear sight, and never overrule a clear one."""

import math

from referee.cheats.incidents import Incidents
from referee.cheats.scoring import Suspicion, as_last_card
from referee.following.duplicates import Duplicates, Told
from referee.following.pile_follower import PileFollower
from referee.game import UNREAD, Move
from referee.games.mbogo.follower import MbogoFollower
from referee.games.mbogo.rules import RESET
from referee.match.events import Event
from referee.match.match import Match
from referee.observations import CardGone, CardLanded, HandDown, Observation, PileSeen, Reading, TwoCardsLaid

CHORE_LAPSES, PUT_BACK_LAPSES = 45.0, 15.0
ALERT_LAPSES = 30.0
"""Seconds at the head of the queue, with nobody touching it."""
LAST_CARDS = 2
"""Two, as one may have vanished unseen."""


class Umpire:
    def __init__(self, match: Match, dealt: bool = False, top: Reading | None = None) -> None:
        """With `dealt`, the game starts by itself at the first sight of the piles."""
        self.match = match
        self.top = top
        self._dealt = dealt
        self._duplicates, self._incidents = Duplicates(match), Incidents()
        self.play = (MbogoFollower if match.now.game.played_to == "herds" else PileFollower)(
            match, self._duplicates
        )
        self._chore_since: float | None = None
        self._head: tuple[int, float] | None = None
        """The oldest alert that can lapse, and when its time began."""

    @property
    def on_top(self) -> str | None:
        """The card that the camera sees on the discard pile."""
        face = self.top.face if self.top else None
        return face if face in self.match.now.game.counts else None

    @property
    def starter(self) -> str:
        return (self.on_top if isinstance(self.play, PileFollower) else None) or UNREAD

    @property
    def laid_mbogo(self) -> str | None:
        """Who has laid the MBOGO card, while it is not yet clear what for."""
        return self.play.card.player if isinstance(self.play, MbogoFollower) else None

    def tap(self, move: Move, t: float) -> None:
        if seen := self._duplicates.pair(move, t, tapped=True):
            if seen.move != move:
                self.match.correct(seen.step, move)
            return
        self.match.enter(move)
        self._duplicates.note(Told(t, move, self.match.now.steps[-1].id, tapped=True))

    def tick(self, t: float) -> list[Event]:
        """Lets chores and alerts lapse, so that the game is never stuck, and raises what is due."""
        if self.match.now.paused:
            self._chore_since = self._head = None
            return []
        chore = self.match.now.chore
        if not chore:
            self._chore_since = None
        elif self._chore_since is None:
            self._chore_since = t
        elif t - self._chore_since > (PUT_BACK_LAPSES if chore.kind == "put-back" else CHORE_LAPSES):
            self.match.finish_chore()
        alerts = self.match.now.alerts
        head = next((alert for alert in alerts if alert.kind != "accusation"), None)
        if head is None or self._head is None or self._head[0] != head.id:
            self._head = (head.id, t) if head else None
        elif any(alert.kind == "accusation" for alert in alerts):
            self.hold()
        elif t - self._head[1] > ALERT_LAPSES:
            self.match.lapse(head)
        moves = self.play.tick(t) if isinstance(self.play, MbogoFollower) else []
        return moves + self._raise(self._incidents.due(t, self.match.now.help.alert_from))

    def finish(self, t: float) -> list[Event]:
        """What was still waiting for the table to settle when the video ended."""
        return (
            self.play.tick(t + 3) + self.play.report(math.inf) if isinstance(self.play, MbogoFollower) else []
        )

    def hold(self) -> None:
        """The guard is studying the alert, so its time starts again."""
        self._head = None

    def observe(self, seen: Observation) -> list[Event]:
        """Logs what `seen` means, and returns what is ready of it as the events of `mothguard review`."""
        now = self.match.now
        if isinstance(seen, PileSeen):
            self.top = seen.top
            if now.phase == "dealing" and self._dealt and (seen.top or isinstance(self.play, MbogoFollower)):
                self.match.start(self.starter)
                return [{"t": round(seen.t, 2), "event": "start", "card": self.match.now.game.state()["top"]}]
        if now.paused or now.phase in ("dealing", "over"):
            if isinstance(self.play, MbogoFollower):
                self.play.overlook(seen)
            return []
        if not isinstance(seen, CardGone | CardLanded | HandDown | TwoCardsLaid):
            events = self.play.observe(seen)
            self._incidents.played_at |= {it["player"]: seen.t for it in events if it["event"] == "play"}
            return events
        # After a reset, its player puts the MBOGO card away.
        just_reset = any(step.move.verb == RESET and seen.t - (step.t or 0) < 90 for step in now.steps[-2:])
        if now.checklist or just_reset or (now.chore and now.chore.kind != "put-back"):
            return []
        if not now.game.guarded and (
            isinstance(seen, TwoCardsLaid) or (isinstance(seen, CardGone) and seen.past_edge < -0.2)
        ):
            return []
        if isinstance(seen, CardGone) and self._likely_cards(seen.seat) <= LAST_CARDS:
            seen = as_last_card(seen)
        return self._raise(self._incidents.add(seen, now.help.alert_from))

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
        return now.game.holds(player) - max(suspected - int(now.game.state()["vanished"][player]), 0)

    def _raise(self, suspicions: list[Suspicion]) -> list[Event]:
        events: list[Event] = []
        for it in suspicions:
            now = self.match.now
            excused = now.chore and (now.chore.kind != "put-back" or now.chore.player == it.player)
            if excused or now.phase == "over" or it.player == now.game.guard or it.player in now.game.left:
                continue
            event = {"t": round(it.t, 2), "event": "lost", "player": it.player}
            if now.game.guarded:
                self.match.suspect(it)
                event |= {"event": "suspicion", "score": it.score, "why": it.why}
            else:
                self.match.lose(it)
            events.append(event)
        return events
