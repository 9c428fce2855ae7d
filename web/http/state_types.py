"""The shape of the state's JSON. A key that ends in `_ids` has the parts by which a text is translated."""

from collections.abc import Mapping, Sequence
from typing import NotRequired, TypedDict

from referee.messages import Part

Move = Mapping[str, object]
"""As `Move.as_json` gives it."""


class Said(TypedDict):
    says: str
    says_ids: list[Part]


class Hunch(Said):
    player: str


class Task(Said):
    player: str
    done: bool


class Checklist(TypedDict):
    move: Move
    tasks: list[Task]


class Count(TypedDict):
    held: int
    means: str
    cards: int


class Hint(Said):
    id: int
    kind: str
    spot: NotRequired[list[float]]
    turned_ids: NotRequired[list[list[Part]]]
    answers: Sequence[str]


class Gotcha(TypedDict):
    id: int
    """Of the alert that has the replay."""
    player: str
    picture: int | None
    replay: str | None
    cards: list[str]
    """What the player picks up, beside the card that they tried to lose."""


class ShownAlert(Said):
    id: int
    kind: str
    player: str
    picture: int | None
    rules: Sequence[str]
    replay: str | None
    answers: Sequence[str]
    ago: NotRequired[int]
    binding: NotRequired[bool]
    move: NotRequired[Move]
    step: NotRequired[int]
    place: NotRequired[str]
    choices: NotRequired[Sequence[Mapping[str, object]]]
    guess: NotRequired[int | None]
    opinion: NotRequired[str]
    opinion_ids: NotRequired[list[Part]]
    should: NotRequired[int]
    count: NotRequired[Count]


class Deed(TypedDict):
    id: int
    kind: str
    move: NotRequired[Move]
    player: NotRequired[str]
    answer: NotRequired[str]


class Device(TypedDict):
    guard: bool
    laptop: bool
    tablets: int
    guard_here: bool


class Camera(TypedDict):
    trouble: str | None
    trouble_ids: list[Part]
    size: Sequence[int] | None
    working: list[str]
    table: str
    floor: str


class Status(TypedDict):
    """Of the laptop, with or without a game."""

    revision: int
    pairing: int
    camera: Camera
    warnings: list[str]
    warnings_ids: list[Part]
    recording: bool
    device: Device


class Play(TypedDict):
    """What the page needs of a game, beside the keys of `referee --json`."""

    phase: str
    paused: bool
    game: int
    game_revision: str
    undo: Deed | None
    redo: Deed | None
    table: Mapping[str, object]
    deck_edition: str
    stand_ins: Mapping[str, object]
    new_card: Mapping[str, object] | None
    people: dict[str, dict[str, str]]
    seats: list[str]
    """For each of the `players`: the name of their seat in the `table`."""
    handover: bool
    gotcha: Gotcha | None
    ranges: dict[str, tuple[int, int]]
    absent: list[str]
    next_guard: str | None
    story_edition: list[int]
    camera_fouls: bool
    view_changed: bool
    alerts_wait: bool
    hunches: list[Hunch]
    other_games: list[str]
    deal: int
    starter: str | None
    on_top: str | None
    cards: Sequence[str]
    advice: str
    advice_ids: list[Part]
    legal: Sequence[Move]
    chore: str | None
    chore_ids: list[Part]
    question: Mapping[str, object] | None
    checklist: Checklist | None
    moves: Sequence[Move]
    earlier_moves: int
    help: str
    sensitivity: str
    alerts: list[ShownAlert | Hint]
    wins: dict[str, int]
    look_for: int
    evening: Mapping[str, object] | None
    to_find: int
    keeps_secrets: bool
    practice: Mapping[str, object] | None
    blind_spots: Sequence[Mapping[str, object]]
    cards_seen: Mapping[str, tuple[int, int]]


State = dict[str, object]
"""`Status`, `Play`, and the keys that each game has of its own."""
