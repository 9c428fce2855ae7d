"""How much help the table gives its guard. A guard who sees everything ruins the game."""

from dataclasses import dataclass

from referee.spelling import choose

LEVELS = ("full", "hint", "challenge", "off")
ALERT_FROM = {"low": 0.85, "normal": 0.65, "high": 0.4}
"""The least score that raises an alert, at each sensitivity."""


@dataclass(frozen=True)
class Help:
    level: str = "full"
    sensitivity: str = "normal"
    camera_fouls: bool = True
    """Whether the fouls of the moves that the camera books are called. Its alerts come either way."""

    @property
    def alert_from(self) -> float:
        return ALERT_FROM[self.sensitivity]

    def changed(self, level: object, sensitivity: object, camera_fouls: bool | None = None) -> "Help":
        """From what a person typed. None leaves a setting as it is."""
        return Help(
            choose(self.level if level is None else str(level), LEVELS, "help level"),
            choose(self.sensitivity if sensitivity is None else str(sensitivity), ALERT_FROM, "sensitivity"),
            self.camera_fouls if camera_fouls is None else camera_fouls,
        )
