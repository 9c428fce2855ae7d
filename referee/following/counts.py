"""How far each count of cards may be off, by the camera's own doubt."""

from collections import Counter

from referee.following.readings import Hypothesis
from referee.game import Game


class CountDoubts:
    def __init__(self) -> None:
        self._fewer, self._more = Counter[str](), Counter[str]()

    def keep(self, best: Hypothesis, rivals: list[Hypothesis]) -> None:
        """These readings are dropped, and nothing has shown them to be wrong."""
        for player in best.game.players:
            gaps = [0, *(it.game.holds(player) - best.game.holds(player) for it in rivals)]
            self._fewer[player] -= min(gaps)
            self._more[player] += max(gaps)

    def forget(self, player: str) -> None:
        """That hand has been counted."""
        del self._fewer[player], self._more[player]

    def range(self, player: str, game: Game, readings: list[Hypothesis]) -> tuple[int, int]:
        held = game.holds(player)
        if not held:
            return 0, 0
        counts = [held, *(it.game.holds(player) for it in readings)]
        return max(min(counts) - self._fewer[player], 1), max(counts) + self._more[player]
