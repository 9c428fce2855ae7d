"""What a game's log can hold: one class for each kind of entry, and its stored form."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Literal

from referee.game import Chore, ChoreKind, Move
from referee.match.details import Command
from referee.messages import from_parts, parts_of

Witness = Literal["camera", "tap"]


class Answer(StrEnum):
    """To an alert."""

    CAUGHT = "caught"
    INNOCENT = "innocent"
    ACCIDENT = "accident"
    TAKE_BACK = "take-back"
    FOUND = "found"
    SKIP = "skip"
    LAPSED = "lapsed"
    CAMERA_WRONG = "camera-wrong"
    NO = "no"


class ChoiceForm(StrEnum):
    """How the page draws a choice: as a word, or as that part of its move."""

    YES = "yes"
    NO = "no"
    CARD = "card"
    PLAYER = "player"
    OWNER = "owner"


class Place(StrEnum):
    """Where a chosen move goes, from the move that the question is about."""

    BEFORE = "before"
    INSTEAD = "instead"
    AFTER = "after"


@dataclass(frozen=True)
class Choice:
    look: ChoiceForm
    move: Move | None = None
    """With none, nothing is booked; or, `INSTEAD` of a move, that move is removed."""

    def as_json(self) -> dict[str, Any]:
        return {"look": self.look, "move": self.move and self.move.as_json()}


@dataclass(frozen=True)
class Started:
    starter: str


@dataclass(frozen=True)
class Moved:
    move: Move
    by: Witness
    t: float | None = None
    guessed: bool = False
    blind: bool = False
    before: int | None = None
    instead_of: int | None = None
    doubted: tuple[str, ...] = ()
    """The rules whose fouls the camera is not sure of, and `UNREAD` while play may yet name the card."""


@dataclass(frozen=True)
class Corrected:
    step: int
    move: Move
    guessed: bool = False
    by: Witness | None = None
    doubted: tuple[str, ...] = ()


@dataclass(frozen=True)
class Removed:
    step: int
    by: Witness | None = None
    """The camera takes a guess back in silence, and that is nothing to undo."""


@dataclass(frozen=True)
class Sighting:
    """Of a card that seemed to leave the game."""

    player: str
    t: float
    why: str
    began: float = 0


@dataclass(frozen=True)
class Lost(Sighting):
    """In a game without cheating."""


@dataclass(frozen=True)
class Suspected(Sighting):
    score: float = 0
    pair: tuple[str, ...] = ()
    after: int | None = None
    """The newest entry before it. A secret's own id does not tell when it came."""


@dataclass(frozen=True)
class SecretlySuspected(Suspected):
    """Under a help level that tells the guard nothing."""


@dataclass(frozen=True)
class Accused:
    player: str
    t: float
    binding: bool = False
    """The guard gets the camera's opinion for it, so it cannot be taken back."""


@dataclass(frozen=True)
class Answered:
    verdict: Answer
    also: tuple[int, ...] = ()
    """Other alerts that get the same answer."""


@dataclass(frozen=True)
class Asked:
    """A question to the guard. Unanswered, the game stands as it is booked."""

    step: int
    player: str
    says: str
    place: Place
    choices: tuple[Choice, ...]
    guess: int | None = None
    """The choice that is booked already."""
    excuses: bool = False
    """It is asked only for the sake of the step's foul, and goes with that."""


@dataclass(frozen=True)
class Counted:
    """A hand, to settle an alert. It books nothing until the alert is answered."""

    alert: int
    player: str
    held: int
    should: int
    shown: int = 0
    """Of the cards that it `should` have, those that its player had just shown to be gone."""


@dataclass(frozen=True)
class Ticked:
    step: int
    players: tuple[str, ...]
    done: bool = True


@dataclass(frozen=True)
class ChoreDone:
    pass


@dataclass(frozen=True)
class Paused:
    paused: bool


@dataclass(frozen=True)
class HelpSet:
    level: str
    sensitivity: str
    because: int | None = None
    """The entry that brought in a guard who gets this level. It is undone with that entry."""
    camera_fouls: bool = True


@dataclass(frozen=True)
class CalledOff:
    called_off: bool


@dataclass(frozen=True)
class Confirmed:
    confirmed: bool


@dataclass(frozen=True)
class Revealed:
    """The game's secrets are shown, so it cannot go on."""


@dataclass(frozen=True)
class Judged:
    """What the family says of a suspicion that was left open, once they have all seen its replay."""

    alert: int
    cheated: bool


@dataclass(frozen=True)
class Undone:
    entry: int
    undone: bool = True
    """False redoes it."""


@dataclass(frozen=True)
class Renamed:
    old: tuple[str, ...]
    new: tuple[str, ...]


Body = (
    Started | Moved | Corrected | Removed | Lost | Suspected | Accused | Answered
    | Ticked | ChoreDone | Paused | HelpSet | CalledOff | Confirmed | Counted | Undone | Renamed | Asked
    | Revealed | Judged
)  # fmt: skip
KINDS: dict[str, type[Body]] = {
    "start": Started,
    "move": Moved,
    "correct": Corrected,
    "remove": Removed,
    "lost": Lost,
    "suspicion": Suspected,
    "secret": SecretlySuspected,
    "accusation": Accused,
    "verdict": Answered,
    "tick": Ticked,
    "done": ChoreDone,
    "pause": Paused,
    "help": HelpSet,
    "call-off": CalledOff,
    "confirm": Confirmed,
    "count": Counted,
    "undo": Undone,
    "rename": Renamed,
    "question": Asked,
    "reveal": Revealed,
    "judgement": Judged,
}
"""These names, and those of the fields, are stored in families' logs and never change."""


@dataclass(frozen=True)
class Entry:
    """Any entry can also answer an alert or set a chore, so that one tap is one atomic write."""

    id: int
    body: Body
    has_picture: bool = False
    answers: int | None = None
    chore: Chore | None = None
    command: Command | None = None
    part_of: int | None = None
    """The first entry of the same tap. It is undone and redone with that one."""

    @property
    def kind(self) -> str:
        return next(name for name, kind in KINDS.items() if kind is type(self.body))

    @property
    def left_open(self) -> bool:
        """It closes an alert without saying what happened."""
        return isinstance(self.body, Answered) and self.body.verdict in (Answer.LAPSED, Answer.SKIP)

    def as_json(self) -> dict[str, Any]:
        values = vars(self.body) | {"answers": self.answers, "command": self.command, "part_of": self.part_of}
        if isinstance(self.body, Moved | Corrected):
            values["move"] = self.body.move.as_json()
        if isinstance(self.body, Sighting):
            values["why_ids"] = parts_of(self.body.why)
        if isinstance(self.body, Asked):
            values["says_ids"] = parts_of(self.body.says)
            values["choices"] = [it.as_json() for it in self.body.choices]
        if self.chore:
            values |= {"chore": vars(self.chore), "chore_ids": parts_of(self.chore.says)}
        return {key: value for key, value in values.items() if value is not None}

    @classmethod
    def from_json(cls, number: int, kind: str, stored: dict[str, Any], has_picture: bool) -> "Entry":
        """Older logs have their sentences in English alone, with no ids."""
        values = {it.name: stored[it.name] for it in fields(KINDS[kind]) if it.name in stored}
        values |= {key: tuple(value) for key, value in values.items() if isinstance(value, list)}
        if "move" in values:
            values["move"] = Move(**values["move"])
        if "verdict" in values:
            values["verdict"] = Answer(values["verdict"])
        if "why_ids" in stored:
            values["why"] = from_parts(stored["why_ids"])
        if KINDS[kind] is Asked:
            values["says"], values["place"] = from_parts(stored["says_ids"]), Place(stored["place"])
            values["choices"] = tuple(
                Choice(ChoiceForm(it["look"]), it["move"] and Move(**it["move"])) for it in stored["choices"]
            )
        if chore := stored.get("chore"):
            says = from_parts(stored["chore_ids"]) if "chore_ids" in stored else chore["says"]
            chore = Chore(ChoreKind(chore["kind"]), chore["player"], says, tuple(chore["cards"]))
        command = Command(*stored["command"]) if "command" in stored else None
        body = KINDS[kind](**values)
        return cls(number, body, has_picture, stored.get("answers"), chore, command, stored.get("part_of"))
