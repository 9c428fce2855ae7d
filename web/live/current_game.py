"""The game that is on the table now."""

from referee.following.umpire import Umpire
from referee.match.entries import Entry
from referee.match.match import Match
from referee.observations import Observation, Reading
from web.live.practice import Practice
from web.live.rematch import Evening


class CurrentGame:
    def __init__(self, match: Match, dealt: bool = False, top: Reading | None = None) -> None:
        """`top` is what the camera saw on the discard pile before this game."""
        self.match, self.umpire = match, Umpire(match, dealt, top)
        self.evening = Evening(match.log, match.number)
        self.practice: Practice | None = None
        self._followed = len(match.entries)

    def judge(self, observations: list[Observation], t: float, ticks: bool) -> None:
        """Only the table's camera `ticks`: the floor's frames run on another clock."""
        for seen in observations:
            self.umpire.observe(seen)
        if ticks:
            self.umpire.tick(t)
        if self.practice and self.match.now.phase == "dealing":
            self.practice.observe(observations, t)

    def new_entries(self) -> list[Entry]:
        """Since the last call."""
        new, self._followed = self.match.entries[self._followed :], len(self.match.entries)
        return new

    def shown(self) -> list[object]:
        """What changes with anything of it that a page may see."""
        open_entries = sum(entry.id > 0 for entry in self.match.entries)
        practised = self.practice and self.practice.results()
        return [open_entries, self.umpire.on_top, self.umpire.follower.question, practised]
