"""What each player has chosen for themselves: a creature, a colour, their help, and what a catch costs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

from referee.game import Setup
from referee.games import GAMES
from referee.match.help_levels import LEVELS, Help
from referee.spelling import choose
from web.storage.settings import Settings

LOOKS = {
    "creature": ("cat", "owl", "frog", "rabbit", "fish", "bear", "bee", "turtle"),
    "colour": ("orange", "blue", "green", "pink", "yellow", "purple", "teal", "red"),
}
USUAL = "usual"
"""As a player's help level or house rule: that of the table."""
OWN_RULES = {"catch_limit": (USUAL, "1", "2", "3", "5", "8")}
SETTINGS = {"help": (USUAL, *LEVELS)} | OWN_RULES
OPTIONS = LOOKS | SETTINGS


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
        found = {name: {key: self._chosen(name).get(key, USUAL) for key in SETTINGS} for name in names}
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

    def with_own_rules(self, setup: Setup) -> Setup:
        rules = OWN_RULES.keys() & GAMES[setup.game].options.keys()
        own = {
            name: {rule: int(it) for rule, it in self._chosen(name).items() if rule in rules and it != USUAL}
            for name in setup.players
        }
        return replace(setup, personal={name: it for name, it in own.items() if it})

    def help_for(self, guard: str | None, usual: Help) -> Help:
        level = self._chosen(guard or "").get("help", USUAL)
        return usual if level == USUAL else replace(usual, level=level)
