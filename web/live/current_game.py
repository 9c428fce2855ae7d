"""The game that is on the table now."""

from referee.following.umpire import Umpire
from referee.match.entries import Entry, Moved, Undone
from referee.match.guarding import opinion
from referee.match.history import Step
from referee.match.match import Match
from referee.match.roster import everyone
from referee.messages import message
from referee.observations import Observation, Reading
from referee.verbs import Verb
from web.live.practice import Practice
from web.live.rematch import Evening

HANDOVER_LAPSES, GOTCHA_LAPSES = 60.0, 45.0
GOTCHA_STAYS = 15.0
"""Seconds, also if the others play on: the slow replay is seen to its end."""
DAMAGED = message(
    "data.game-damaged",
    "This game's log is damaged, so a move may be missing. Check the cards.",
)


class CurrentGame:
    def __init__(self, match: Match, dealt: bool = False, top: Reading | None = None) -> None:
        """`top` is what the camera saw on the discard pile before this game."""
        self.match, self.umpire = match, Umpire(match, dealt, top)
        self.evening = Evening(match.log, match.number)
        self.practice: Practice | None = None
        self._followed = len(match.entries)
        self._guard = match.now.game.guard
        self.handover: float | None = None
        """Since when the tablet has been on its way to a new guard."""
        self._gotcha: tuple[int, float] | None = None
        """The catch that is being shown to the table, and since when."""

    @property
    def people(self) -> list[str]:
        return everyone(self.match.now.setup)

    @property
    def warnings(self) -> list[str]:
        return [DAMAGED] if self.match.damaged and self.match.now.phase != "over" else []

    @property
    def hunches(self) -> dict[str, str]:
        """Why, for each player. Only full help shows them."""
        now = self.match.now
        shown = now.help.level == "full" and now.game.guarded and now.phase == "playing" and not now.paused
        return {player: it.why for player, it in self.umpire.hunches.items()} if shown else {}

    @property
    def gotcha(self) -> Step | None:
        now = self.match.now
        step = now.find(self._gotcha[0]) if self._gotcha and now.phase == "playing" else None
        return step if step and step.move.verb == Verb.CAUGHT else None

    def play_on(self) -> None:
        """The catch has been seen, and the tablet is where it should be."""
        self.handover = self._gotcha = None

    @property
    def holds_alerts(self) -> bool:
        """A catch is dealt with first: the cards are picked up, and the tablet is handed on."""
        now = self.match.now
        picking_up = now.chore and now.steps and now.steps[-1].move.verb == Verb.CAUGHT
        return now.phase == "playing" and (self.handover is not None or bool(picking_up or self.gotcha))

    def guard_has_changed(self, t: float) -> bool:
        """Since the last call. That begins a handover, unless it came of an Undo."""
        was, self._guard = self._guard, self.match.now.game.guard
        if was != self._guard:
            body = self.match.entries[-1].body
            self.handover = None if isinstance(body, Undone) and body.undone else t
        return was != self._guard

    def judge(self, observations: list[Observation], t: float, ticks: bool) -> None:
        """Only the table's camera `ticks`: the floor's frames run on another clock."""
        for seen in observations:
            self.umpire.observe(seen)
        if self.handover is not None and t - self.handover > HANDOVER_LAPSES:
            self.handover = None
        if self._gotcha:
            (catch, since), steps = self._gotcha, self.match.now.steps
            played_on = any(it.move.verb == Verb.PLAYS and it.id > catch for it in steps)
            if t - since > (GOTCHA_STAYS if played_on else GOTCHA_LAPSES):
                self.play_on()
        if self.holds_alerts:
            self.umpire.hold()
        if ticks:
            self.umpire.tick(t)
        if self.practice and self.match.now.phase == "dealing":
            self.practice.observe(observations, t)

    def new_entries(self, t: float) -> list[Entry]:
        """Since the last call. An alert that ends in a catch is shown to the table."""
        new, self._followed = self.match.entries[self._followed :], len(self.match.entries)
        for entry in new:
            verb = entry.body.move.verb if isinstance(entry.body, Moved) else None
            if verb == Verb.CAUGHT and entry.answers is not None:
                self._gotcha = entry.id, t
        return new

    @property
    def ranges(self) -> dict[str, tuple[int, int]]:
        """The fewest and the most cards of each hand that the camera is not sure of."""
        ranges = {player: self.umpire.count_range(player) for player in self.match.now.game.players}
        return {player: (low, high) for player, (low, high) in ranges.items() if low != high}

    def shown(self) -> list[object]:
        """What changes with anything of it that a page may see."""
        practised = self.practice and self.practice.results()
        return [
            self.match.newest,
            [opinion(self.match.now, it) for it in self.match.now.alerts],
            self.umpire.on_top,
            self.umpire.follower.question,
            practised,
            self.hunches,
            self.handover,
            self._gotcha,
            self.ranges,
            self.umpire.absent,
        ]
