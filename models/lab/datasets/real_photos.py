"""The real photos that training learns from, and the cards and hands cut out of them."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from models.lab.sprites.labels import CARD, HAND
from models.lab.sprites.paint import rounded
from vision.images.geometry import (
    Box,
    Picture,
    Points,
    box_around,
    box_overlap,
    quad_area,
    shared_area,
    short_side_first,
    straighten,
)
from vision.images.pixels import read_picture

SETS = ("cards", "hands-at-tables", "hands-close", "no-cards")
MORE_SETS = ("hands-open", "floors", "phones", "poker")
OTHER_CARDS = "IMG_2533.jpg"
HOLDINGS = Path(__file__).with_name("holdings.csv")


@dataclass
class Photo:
    name: str
    source: str
    picture: Picture
    kind: int
    """What the boxes hold: `CARD` or `HAND`."""
    boxes: list[Box]
    corners: Points | None = None
    """Model-labelled, where a lone card stands out clearly."""
    outlines: list[Points] = field(default_factory=list)
    """Of its hands, where the set has them."""
    wrists: list[Points] = field(default_factory=list)
    """Model-labelled: the wrist and the middle knuckle of some of its hands."""
    holds: dict[int, str] = field(default_factory=dict)
    """Model-labelled, for the outlines where it is clear: "fan", "card" or "nothing"."""

    @property
    def unlabelled(self) -> int | None:
        """The kind that may be in the picture without a box, and so must not be taught as background.

        A model looked through the other photos for the kind that their set leaves out, and found only
        the pile of another game's cards in `OTHER_CARDS`.
        """
        if self.source == "phones":
            return HAND
        return CARD if self.name.startswith("CARDS") or self.name == OTHER_CARDS else None


def is_held_out(source: str, name: str) -> bool:
    """One whole video, and a run of scenes from two other sets, are for validation."""
    if source == "cards":
        return "IMG_2488.jpg" <= name <= "IMG_2497.jpg"
    return name >= "115" if source == "no-cards" else name.startswith("CHESS")


def read_photos(train: Path, held_out: bool) -> list[Photo]:
    return [photo for source in SETS for photo in read_set(train / source, held_out)]


def read_set(folder: Path, held_out: bool | None = None) -> list[Photo]:
    boxes: dict[str, list[Box]] = defaultdict(list)
    with (folder / "boxes.csv").open(newline="") as rows:
        for row in csv.DictReader(rows):
            x0, y0, x1, y1 = (float(row[key]) for key in ("x0", "y0", "x1", "y1"))
            boxes[row["image"]].append((x0, y0, x1, y1))
    listing = folder / "outlines.json"
    outlines = json.loads(listing.read_text()) if listing.exists() else {}
    kind, photos = HAND if folder.name.startswith("hands") else CARD, []
    for path in sorted((folder / "images").iterdir()):
        if held_out in (None, is_held_out(folder.name, path.name)):
            drawn = [np.array(outline, np.float32).reshape(-1, 2) for outline in outlines.get(path.name, [])]
            drawn = [outline for outline in drawn if len(outline) > 2]
            photos.append(
                Photo(path.name, folder.name, read_picture(path), kind, boxes[path.name], None, drawn)
            )
    named = {photo.name: photo for photo in photos if photo.outlines}
    for row in csv.DictReader(HOLDINGS.read_text().splitlines()):
        if photo := named.get(row["image"]):
            photo.holds[int(row["outline"])] = row["holds"]
    return photos


def find_corners(photo: Photo) -> Points | None:
    """The lone card's corners by GrabCut, if they make a whole card that fills the labelled box."""
    if len(photo.boxes) != 1:
        return None
    x0, y0, x1, y1 = (int(edge) for edge in photo.boxes[0])
    left, top = max(x0 - 25, 0), max(y0 - 25, 0)
    near = photo.picture[top : y1 + 25, left : x1 + 25]
    mask = np.zeros(near.shape[:2], np.uint8)
    cv2.setRNGSeed(0)
    inside = (x0 - left - 3, y0 - top - 3, x1 - x0 + 6, y1 - y0 + 6)
    cv2.grabCut(near, mask, inside, np.zeros((1, 65)), np.zeros((1, 65)), 2, cv2.GC_INIT_WITH_RECT)
    outlines = cv2.findContours(mask & 1, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    outline = max(outlines, key=cv2.contourArea, default=None)
    if outline is None or len(hull := cv2.convexHull(outline)) < 4:
        return None
    quad = short_side_first(cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2) + (left, top)) + 0.5
    sides = np.linalg.norm(np.roll(quad, -1, axis=0) - quad, axis=1)
    whole = cv2.contourArea(outline) > 0.965 * quad_area(quad) and 0.6 < sides[0] / sides[1] < 0.85
    return quad if whole and box_overlap(box_around(quad), photo.boxes[0]) > 0.85 else None


def cut_cards(photos: list[Photo]) -> list[Picture]:
    """Sprites of the cards whose corners are known."""
    faces = (straighten(p.picture, p.corners, (126, 176)) for p in photos if p.corners is not None)
    # Cards from different photos must share one white, or their tint would tell them apart in a pile.
    return [
        rounded(cv2.transform(face, np.diag(232 / np.quantile(face, 0.8, axis=(0, 1)))), 7) for face in faces
    ]


def busyness(picture: Picture) -> float:
    """High for clutter, and low for a bare surface however grainy."""
    small = cv2.resize(picture, (12, 12), interpolation=cv2.INTER_AREA).astype(np.float32)
    return float(np.quantile(np.abs(small - cv2.medianBlur(small, 5)), 0.8))


def cut_scraps(photos: list[Photo], rng: np.random.Generator) -> list[Picture]:
    """The busiest pieces of the photos that show neither a card nor a hand."""
    scraps = []
    for photo in photos:
        height, width = photo.picture.shape[:2]
        for _ in range({"cards": 14, "hands-close": 1, "hands-open": 3}.get(photo.source, 0)):
            side = int(min(height, width) * rng.uniform(0.3, 0.5))
            x, y = int(rng.integers(width - side)), int(rng.integers(height - side))
            if not any(shared_area(box, (x, y, x + side, y + side)) for box in photo.boxes):
                scraps.append(photo.picture[y : y + side, x : x + side])
    return sorted(scraps, key=busyness)[len(scraps) // 2 :]


def cut_hands(photos: list[Photo]) -> list[Picture]:
    """Sprites of the hands that have an outline, turned so that the wrist is probably at the bottom."""
    hands = []
    for photo in photos:
        for outline in photo.outlines:
            points = outline.astype(np.int32)
            if len(points) < 8 or cv2.contourArea(points) < 3500:
                continue
            x, y, width, height = cv2.boundingRect(points)
            mask = np.zeros((height, width), np.uint8)
            cv2.fillPoly(mask, [points - (x, y)], 255)
            colours = photo.picture[y : y + height, x : x + width]
            if colours.shape[:2] != mask.shape or cv2.mean(colours, mask)[2] < 45:
                continue
            hand = np.dstack([colours, cv2.blur(mask, (3, 3))])
            # The camera is worn on the head: arms come in from the sides, or the wearer's from below.
            if width > height:
                hand = np.rot90(hand, 1 if x + width / 2 < photo.picture.shape[1] / 2 else 3)
            elif y + height < photo.picture.shape[0] * 0.85:
                hand = np.rot90(hand, 2)
            shrink = min(1.0, 160 / max(width, height))
            hands.append(cv2.resize(hand.copy(), None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA))
    return hands
