"""What each player has chosen for themselves: a creature, a colour, and their help as the guard."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

from referee.match.help_levels import LEVELS, Help
from referee.spelling import choose
from web.storage.settings import Settings

LOOKS = {
    "creature": ("cat", "owl", "frog", "rabbit", "fish", "bear", "bee", "turtle"),
    "colour": ("orange", "blue", "green", "pink", "yellow", "purple", "teal", "red"),
}
USUAL = "usual"
"""As a player's help level: that of the table."""
OPTIONS = LOOKS | {"help": (USUAL, *LEVELS)}


class Players:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def _chosen(self, name: str) -> dict[str, str]:
        stored = self._settings.section("players").get(name)
        stored = stored if isinstance(stored, dict) else {}
        return {key: stored[key] for key, options in OPTIONS.items() if stored.get(key) in options}

    def _keep(self, changes: dict[str, dict[str, str]]) -> None:
        self._settings.set("players", self._settings.section("players") | changes)

    def at_table(self, names: Sequence[str]) -> dict[str, dict[str, str]]:
        """No two look alike, and whoever has not chosen gets what is left."""
        found = {name: {"help": self._chosen(name).get("help", USUAL)} for name in names}
        for key, options in LOOKS.items():
            free = list(options)
            for name in sorted(names, key=lambda name: (key not in self._chosen(name), name)):
                found[name][key] = next(it for it in chain([self._chosen(name).get(key)], free) if it in free)
                free.remove(found[name][key])
        return found

    def choose(self, names: Sequence[str], name: str, key: str, value: str) -> None:
        """Taking another's creature or colour is a swap."""
        name, key = choose(name, names, "player"), choose(key, OPTIONS, "choice")
        value, shown = choose(value, OPTIONS[key], key), self.at_table(names)
        for other in shown.values():
            if key in LOOKS and other[key] == value and other is not shown[name]:
                other[key] = shown[name][key]
        shown[name][key] = value
        self._keep(shown)

    def rename(self, everyone: Sequence[str], names: Mapping[str, str]) -> None:
        self._keep({names.get(name, name): chosen for name, chosen in self.at_table(everyone).items()})

    def help_for(self, guard: str | None, usual: Help) -> Help:
        level = self._chosen(guard or "").get("help", USUAL)
        return usual if level == USUAL else replace(usual, level=level)
