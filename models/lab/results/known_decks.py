"""The tables about UNO and playing cards with nothing taught, by running the command as a user would."""

import csv
import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from models.lab.results.page import Rows, of
from models.lab.results.scored import printed
from referee.rules.registry import stands_for
from vision.images.geometry import Box, box_area, box_overlap

CARD_RANKS = Path(__file__).with_name("card_ranks.csv")
"""Model-labelled: the rank of each box of `test/cards`, in the order of its `boxes.csv`."""
LETTERS = {"J": "jack", "Q": "queen", "K": "king", "A": "ace"}
IN_FILE_NAMES = {"draw-2": "draw two", "wild-draw-4": "wild draw four"}
SAME_BOX = 0.5
CLIPS = {
    "real/pile": "52",
    **{f"room/moths-{view}": "uno" for view in ("overhead", "shelf", "low")},
    **{f"room/mbogo-{view}": "uno" for view in ("overhead", "shelf")},
}
Answers = list[tuple[str, str | None]]
"""What each card is, and what it was called."""


def _look(shared: Path, deck: str, photos: list[Path]) -> list[Any]:
    return printed(shared, "mothguard", "look", *photos, "--deck", deck, "--json")


def uno_answers(shared: Path, every: int = 1) -> Answers:
    """Each photo has one card, whose name is that of its folder, or its own."""
    photos, answers = sorted((shared / "data/test/faces-uno").rglob("*.jpg"))[::every], Answers()
    for photo, seen in zip(photos, _look(shared, "uno", photos), strict=True):
        name = photo.stem.rpartition("-")[0] if photo.parent.name == "strangers" else photo.parent.name
        name = name.removeprefix("red-")
        largest = max(seen["cards"], key=lambda it: box_area(it["box"]), default={"face": None})
        answers.append((stands_for("uno", IN_FILE_NAMES.get(name, name)), largest["face"]))
    return answers


def playing_card_answers(shared: Path, every: int = 1) -> tuple[Answers, int]:
    """For the cards that were found, and how many were not."""
    folder, boxes = shared / "data/test/cards", defaultdict[str, list[Box]](list)
    for row in csv.DictReader((folder / "boxes.csv").read_text().splitlines()):
        boxes[row["image"]].append((float(row["x0"]), float(row["y0"]), float(row["x1"]), float(row["y1"])))
    rows, answers, missed = list(csv.DictReader(CARD_RANKS.read_text().splitlines()))[::every], Answers(), 0
    for row, seen in zip(
        rows, _look(shared, "52", [folder / "images" / it["image"] for it in rows]), strict=True
    ):
        true, found = dict(enumerate(row["ranks"].split())), dict(enumerate(seen["cards"]))
        pairs = [(box_overlap(boxes[row["image"]][a], found[b]["box"]), a, b) for a in true for b in found]
        for overlap, a, b in sorted(pairs, reverse=True):
            if overlap >= SAME_BOX and a in true and b in found:
                rank = true.pop(a)
                answers.append((stands_for("52", LETTERS.get(rank, rank)), found.pop(b)["face"]))
        missed += len(true)
    return answers, missed


def shares(answers: Answers, missed: int = 0) -> tuple[float, float]:
    """Right, and wrong."""
    counts = Counter(said == true for true, said in answers if said is not None)
    return counts[True] / (len(answers) + missed), counts[False] / (len(answers) + missed)


def photos(shared: Path) -> Rows:
    def row(answers: Answers, missed: int = 0) -> tuple[object, ...]:
        return len(answers) + missed, *(f"{it:.1%}" for it in shares(answers, missed))

    yield "Real photos", "Cards", "Right", "Wrong"
    yield "UNO, one card a photo", *row(uno_answers(shared))
    answers, missed = playing_card_answers(shared)
    yield "Playing cards in clutter, many of them half covered", *row(answers, missed)
    yield "Those of them that the detector finds", *row(answers)


def clip_score(shared: Path, clip: str, deck: str | None) -> Any:
    """As `score.py clips` gives it, with `deck` in place of the one that was taught."""
    video = shared / "data" / f"{clip}.mp4"
    if deck is None:
        return printed(shared, sys.executable, "score.py", "clips", video)[0]
    table = re.sub(r"(?m)^deck = .*$", f"deck = {json.dumps(deck)}", video.with_suffix(".toml").read_text())
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".mp4", ".truth.jsonl"):
            Path(folder, video.stem + suffix).symlink_to(video.with_suffix(suffix))
        Path(folder, f"{video.stem}.toml").write_text(table)
        return printed(shared, sys.executable, "score.py", "clips", Path(folder, video.name))[0]


def clips(shared: Path) -> Rows:
    yield "Clip", "Deck", "Moves, nothing taught", "False moves", "Moves, taught", "False moves"
    for clip, deck in CLIPS.items():
        scores = [clip_score(shared, clip, it) for it in (deck, None)]
        cells = [(of(it["moves"] * it["moves_found"], it["moves"]), it["moves_false"]) for it in scores]
        yield f"`{clip}.mp4`", f"`{deck}`", *cells[0], *cells[1]
