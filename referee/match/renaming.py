"""A name that is corrected during a game changes in all that went before."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from referee.game import Chore, Move, Setup
from referee.match.entries import Entry, Renamed
from referee.messages import Part, from_parts, parts_of
from referee.spelling import fold

Names = Mapping[str, str]
NAME_FIELDS = ("player", "owner", "guard")
NAMES_FIELDS = ("players", "pair")
SENTENCE_FIELDS = ("why", "says")


def corrected_names(old: Setup, new: Setup) -> dict[str, str] | None:
    """What turns the one set-up into the other, or None if more than names differ."""
    if len(old.players) != len(new.players):
        return None
    pairs = zip((*old.players, old.guard), (*new.players, new.guard), strict=True)
    names = {was: now for was, now in pairs if was and now and was != now}
    # A name that moves to another seat is a change of seats.
    if {*names.values()} & {*old.players, old.guard} or {*names} & {*new.players, new.guard}:
        return None
    return names if _renamed(old, names) == new else None


def alike(names: Names) -> dict[str, str]:
    """Those that look like a slip in the spelling."""
    return {was: now for was, now in names.items() if get_close_matches(fold(was), [fold(now)])}


def true_corrections(before: Sequence[str], after: Sequence[str], claimed: Names) -> dict[str, str]:
    """Those that lead from a name that has gone to one that is new, which nobody else claims."""
    gone, new, wanted = {*before} - {*after}, {*after} - {*before}, list(claimed.values())
    return {was: now for was, now in claimed.items() if was in gone and now in new and wanted.count(now) == 1}


def with_last_names(setup: Setup, entries: list[Entry]) -> tuple[Setup, list[Entry]]:
    told: list[Entry] = []
    for entry in entries:
        if isinstance(entry.body, Renamed):
            names = dict(zip(entry.body.old, entry.body.new, strict=True))
            setup = _renamed(setup, names)
            told = [_renamed(replace(it, body=_renamed(it.body, names)), names) for it in told]
        told.append(entry)
    return setup, told


def _renamed(record: Any, names: Names) -> Any:
    changes: dict[str, Any] = {}
    for key, value in vars(record).items():
        if key in NAME_FIELDS:
            changes[key] = names.get(value, value)
        elif key in NAMES_FIELDS:
            changes[key] = tuple(names.get(name, name) for name in value)
        elif key in SENTENCE_FIELDS:
            changes[key] = from_parts([_reworded(part, names) for part in parts_of(value)])
        elif key == "personal":
            changes[key] = {names.get(name, name): rules for name, rules in value.items()}
        elif key == "choices":
            changes[key] = tuple(_renamed(it, names) for it in value)
        elif isinstance(value, Move | Chore):
            changes[key] = _renamed(value, names)
    return replace(record, **changes)


def _reworded(part: Part, names: Names) -> Part:
    was = part["values"].get("player", "")
    if was not in names:
        return part
    text = re.sub(rf"(?<!\w){re.escape(was)}(?!\w)", lambda _: names[was], part["text"], count=1)
    return {"id": part["id"], "values": part["values"] | {"player": names[was]}, "text": text}
